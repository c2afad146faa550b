/* Which sources a trace has, and the rules of each. */

#include "wk-call-tree.h"
#include "wk-error.h"
#include "wk-test.h"

static WkVisit
append_node (WkCallTree *tree, const WkCallNode *node, gpointer text)
{
  const WkCalls *calls = wk_call_tree_calls (tree);
  const WkMeasure *measure = &wk_calls_info (calls)->measure;
  const gint64 unit = measure->unit == WK_UNIT_NANOSECONDS ? WK_USEC : 1;

  if (node->parent != NULL)
    g_string_append_printf (text, "%.*s%s %s/%s;", (int) node->depth - 1, ">>>>>>>>",
                            wk_calls_name (calls, node->name),
                            wk_measure_plain (measure, node->self / unit).text,
                            wk_measure_plain (measure, node->total / unit).text);
  return WK_VISIT_DESCEND;
}

/* @expected is Top Down, as "outer self/total;>inner self/total;". Times are in microseconds. */
static WkCallsInfo
assert_tree (WkTrace *trace, const WkCallRequest *request, const char *expected)
{
  g_autoptr (WkCalls) calls = wk_calls_new (trace, request, NULL, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  assert_true (
      wk_calls_walk (calls, WK_TREE_TOP_DOWN, WK_CALLS_BY_TOTAL, append_node, text, NULL, NULL));
  assert_string_equal (text->str, expected);
  return *wk_calls_info (calls);
}

static void
assert_sources (const GPtrArray *sources, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < sources->len; i++)
    {
      const WkCallSource *source = sources->pdata[i];

      g_string_append (text, source->id);
      for (guint j = 0; j < source->n_measures; j++)
        g_string_append_printf (text, " %s/%s", source->measures[j].id,
                                wk_unit_id (source->measures[j].unit));
      g_string_append_c (text, ';');
    }
  assert_string_equal (text->str, expected);
}

static GArray *
array_of (guint32 id)
{
  return g_array_append_val (g_array_new (FALSE, FALSE, sizeof id), id);
}

/* ---- Slices ---- */

#define SLICE(tid, name, ts, more)                                                                 \
  "{\"pid\":1,\"tid\":" #tid ",\"name\":\"" name "\",\"ts\":" #ts "," more "}"
#define WHOLE(tid, name, ts, dur) SLICE (tid, name, ts, "\"ph\":\"X\",\"dur\":" #dur)
#define TIMED(name, ts, dur, tdur)                                                                 \
  SLICE (1, name, ts, "\"ph\":\"X\",\"tts\":0,\"dur\":" #dur ",\"tdur\":" #tdur)

static void
an_unfinished_call_counts_as_far_as_it_is_drawn (void **state)
{
  g_autoptr (WkTrace) trace =
      wk_test_load_text ("[" SLICE (1, "open", 10, "\"ph\":\"B\"") "," WHOLE (
          1, "inner", 20, 5) "," WHOLE (2, "other", 0, 100) "]");
  g_autoptr (GPtrArray) sources = wk_call_sources_new (trace);
  const WkCallRequest request = wk_call_request (trace, sources->pdata[0]);
  const WkCallsInfo info = assert_tree (trace, &request, "other 100/100;open 85/90;>inner 5/5;");
  g_autoptr (WkCalls) calls = wk_calls_new (trace, &request, NULL, NULL);
  g_autofree char *caveats = wk_calls_caveats (calls);

  assert_sources (sources, "slices wall/ns;");
  assert_int_equal (info.whole, 100 * WK_USEC);
  assert_true (info.whole_is_range && info.coarse);
  assert_string_equal (caveats, "1 call did not finish, and counts as far as it is drawn.");
}

static void
a_slice_that_partly_overlaps_is_an_outermost_call (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text ("[" WHOLE (1, "a", 0, 50) "," WHOLE (
      1, "b", 10, 10) "," WHOLE (1, "c", 40, 30) "," WHOLE (1, "d", 55, 5) "]");
  g_autoptr (GPtrArray) sources = wk_call_sources_new (trace);
  const WkCallRequest request = wk_call_request (trace, sources->pdata[0]);

  assert_tree (trace, &request, "a 40/50;>b 10/10;c 25/30;>d 5/5;");
}

static void
thread_time_passes_through_calls_without_it_and_is_prorated (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (
      "[" TIMED ("a", 0, 100, 50) "," WHOLE (1, "b", 40, 60) "," TIMED ("c", 50, 40, 30) "]");
  g_autoptr (GPtrArray) sources = wk_call_sources_new (trace);
  WkCallRequest request = wk_call_request (trace, sources->pdata[0]);

  assert_sources (sources, "slices wall/ns thread/ns;");
  request.measure = WK_MEASURE_THREAD;
  assert_int_equal (assert_tree (trace, &request, "a 20/50;>b 0/30;>>c 30/30;").n_untimed, 1);
  request.range.end = 10 * WK_USEC;
  assert_int_equal (assert_tree (trace, &request, "a 5/5;").n_estimated, 1);
}

static void
a_function_is_found_whatever_the_width_and_composition_of_its_letters (void **state)
{
  g_autoptr (WkTrace) trace =
      wk_test_load_text ("[" WHOLE (1, "cafe\\u0301(int)", 0, 5) "," WHOLE (1, "tea", 5, 3) "]");
  g_autoptr (GPtrArray) sources = wk_call_sources_new (trace);
  const WkCallRequest request = wk_call_request (trace, sources->pdata[0]);
  g_autoptr (WkCalls) calls = wk_calls_new (trace, &request, NULL, NULL);
  g_autoptr (WkCallSearch) search = wk_call_search_new (calls, "CAFÉ（", NULL, NULL);

  assert_int_equal (wk_call_search_total (search), 5 * WK_USEC);
}

static void
a_process_has_its_threads_calls_and_its_own_slices (void **state)
{
  g_autoptr (WkTrace) trace =
      wk_test_load_text ("[" WHOLE (1, "a", 0, 5) "," WHOLE (2, "b", 0, 3) "," SLICE (
          1, "load", 1,
          "\"ph\":\"b\",\"cat\":\"c\",\"id2\":{\"local\":1}") "," SLICE (1, "load", 9,
                                                                         "\"ph\":\"e\",\"cat\":"
                                                                         "\"c\",\"id2\":{\"local\":"
                                                                         "1}") "]");
  g_autoptr (GPtrArray) sources = wk_call_sources_new (trace);
  const WkUtid second = wk_trace_find_thread (trace, 2, 0);
  g_autoptr (GArray) process = array_of (trace->threads[second].upid);
  g_autoptr (GArray) tracks =
      array_of (wk_trace_thread_track (trace, second, WK_TRACK_THREAD_SLICES));
  g_autoptr (GArray) threads = NULL;
  g_autoptr (GArray) processes = NULL;
  WkCallRequest request = wk_call_request (trace, sources->pdata[0]);

  assert_sources (sources, "slices wall/ns;async wall/ns;");
  assert_ptr_equal (wk_call_sources_of_track (sources, trace, g_array_index (tracks, WkTrackId, 0)),
                    request.source);
  request.processes = process;
  assert_tree (trace, &request, "a 5/5;b 3/3;");
  wk_call_owners_of (trace, tracks, &threads, &processes);
  request.threads = threads;
  assert_tree (trace, &request, "b 3/3;");
  request.source = wk_call_sources_find (sources, "async");
  assert_tree (trace, &request, "load 8/8;");
  request.processes = processes;
  assert_tree (trace, &request, "");
}

static void
kinds_of_track_are_never_added_together (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 3 --frames 4");
  g_autoptr (GPtrArray) sources = wk_call_sources_new (trace);
  const WkCallRequest request = wk_call_request (trace, sources->pdata[0]);
  g_autoptr (WkCalls) calls = wk_calls_new (trace, &request, NULL, NULL);
  WkTime outermost = 0;

  assert_string_equal (request.source->id, "slices");
  assert_non_null (wk_call_sources_find (sources, "binder"));
  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    {
      const WkLane *lane =
          wk_trace_lane (trace, wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SLICES), 0);

      for (WkRow row = lane != NULL ? lane->first : 0; lane != NULL && row < lane->end; row++)
        outermost += wk_row_end (trace, row) - wk_row_start (trace, row);
    }
  assert_true (outermost > 0);
  assert_int_equal (wk_calls_info (calls)->total, outermost);
}

static void
a_matrix_row_counts_all_its_calls (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text ("0,7,1,100\n1,8,12,60\n1,9,1,10\n1,8,3,20\n");
  g_autoptr (GPtrArray) sources = wk_call_sources_new (trace);
  const WkCallRequest request = wk_call_request (trace, sources->pdata[0]);
  g_autoptr (WkCalls) calls = wk_calls_new (trace, &request, NULL, NULL);
  g_autoptr (WkCallTree) tree = wk_call_tree_new (calls, WK_TREE_TOP_DOWN, NULL, NULL);
  guint count;
  const WkCallNode *outer = wk_call_tree_children (tree, wk_call_tree_root (tree), &count);
  const WkCallNode *node = wk_call_tree_children (tree, outer, &count);

  assert_int_equal (node->calls, 15);
  assert_int_equal (node->total, 80 * WK_MSEC);
  assert_int_equal (wk_calls_info (calls)->whole, 100 * WK_MSEC);
}

/* ---- Profiles ---- */

static void
an_event_of_cpu_time_is_the_default_and_spans_are_no_source (void **state)
{
  g_autoptr (WkTrace) trace =
      wk_test_load_text ("app 1/1 [000] 1.000000: 1 page-faults:\n\t 10 touch (/app)\n\n"
                         "app 1/1 [000] 1.001000: 1 page-faults:\n\t 10 touch (/app)\n\n"
                         "app 1/1 [000] 1.002000: 250000 cpu-clock:\n\t 10 spin (/app)\n\n");
  g_autoptr (GPtrArray) sources = wk_call_sources_new (trace);
  WkCallRequest request = wk_call_request (trace, sources->pdata[0]);

  assert_sources (
      sources, "samples:cpu-clock samples/samples events/ns;samples:page-faults samples/samples;");
  assert_tree (trace, &request, "spin 1/1;");
  request.measure = WK_MEASURE_EVENTS;
  assert_tree (trace, &request, "spin 250/250;");
}

static void
weights_with_decimals_add_up_exactly (void **state)
{
  g_autoptr (WkTrace) trace =
      wk_test_load_text ("main;a 0.1\nmain;b 0.2\nmain 1000000000.000001\n");
  g_autoptr (GPtrArray) sources = wk_call_sources_new (trace);
  WkCallRequest request = wk_call_request (trace, sources->pdata[0]);
  g_autoptr (GArray) hidden = array_of (wk_trace_find_string (trace, "main"));
  WkCallsInfo info;

  request.range = (WkRange){ 5, 6 };
  assert_tree (trace, &request, "main 1000000000.000001/1000000000.300001;>b 0.2/0.2;>a 0.1/0.1;");
  request.hidden = hidden;
  info = assert_tree (trace, &request, "b 0.2/0.2;a 0.1/0.1;");
  assert_string_equal (wk_measure_plain (&info.measure, info.whole).text, "1000000000.300001");
}

/* Three callsites, 0 for main, 1 for main;a and 2 for main;b, and processes 1 and 2. */
static WkTrace *
load_with_samples (WkProfileKind kind, const WkSample *samples, guint count)
{
  static WkCallsite callsites[3];
  static WkProfile profile;
  WkTrace *trace = wk_test_load_text ("[" WHOLE (1, "main", 0, 1) "," WHOLE (
      1, "a", 1, 1) ",{\"ph\":\"X\",\"pid\":2,\"tid\":2,\"ts\":0,\"dur\":1,\"name\":\"b\"}]");

  callsites[0] = (WkCallsite){ wk_trace_find_string (trace, "main"), 0, WK_NONE };
  callsites[1] = (WkCallsite){ wk_trace_find_string (trace, "a") };
  callsites[2] = (WkCallsite){ wk_trace_find_string (trace, "b") };
  profile = (WkProfile){ kind, .n_samples = count };
  assert_true (trace->n_processes > 2);
  trace->callsites = callsites;
  trace->n_callsites = G_N_ELEMENTS (callsites);
  trace->profiles = &profile;
  trace->n_profiles = 1;
  trace->samples = samples;
  trace->n_samples = count;
  return trace;
}

static void
a_native_heap_holds_what_is_not_freed_by_the_end (void **state)
{
  /* The time, bytes, blocks, callsite and process. */
  static const WkSample samples[] = {
    { 10, 100, 4, 1, 1 },     { 10, 50, 1, 2, 1 },   { 10, -25, -1, 1, 1 },
    { 15, 7, 1, WK_NONE, 2 }, { 20, -50, -1, 2, 1 }, { 20, 30, 2, 1, 1 },
  };
  g_autoptr (WkTrace) trace =
      load_with_samples (WK_PROFILE_NATIVE_HEAP, samples, G_N_ELEMENTS (samples));
  g_autoptr (GPtrArray) sources = wk_call_sources_new (trace);
  WkCallRequest request = wk_call_request (trace, sources->pdata[0]);
  g_autoptr (GArray) first = array_of (1);

  assert_sources (sources, "native-heap unreleased/bytes unreleased-count/count allocated/bytes "
                           "allocated-count/count;slices wall/ns;");
  assert_int_equal (request.source->n_dumps, 3);
  assert_tree (trace, &request, "main 0/105;>a 105/105;[no stack] 7/7;");
  request.processes = first;
  request.range = (WkRange){ 10, 11 };
  assert_tree (trace, &request, "main 0/125;>a 75/75;>b 50/50;");
  request.range = (WkRange){ 20, 21 };
  request.measure = WK_MEASURE_UNRELEASED_COUNT;
  assert_tree (trace, &request, "main 0/5;>a 5/5;");
  request.measure = WK_MEASURE_ALLOCATED;
  assert_tree (trace, &request, "main 0/30;>a 30/30;");
  request.range.start = 0;
  request.measure = WK_MEASURE_ALLOCATED_COUNT;
  assert_tree (trace, &request, "main 0/7;>a 6/6;>b 1/1;");
}

static void
a_java_heap_is_each_processs_last_dump (void **state)
{
  static const WkSample samples[] = {
    { 10, 100, 4, 1, 1 }, { 15, 8, 1, 2, 2 }, { 20, 60, 3, 1, 1 }, { 20, 16, 1, 0, 1 }
  };
  static const WkHeapClass classes[] = { { 10, 1, 0, 4, 100, 100 },
                                         { 20, 1, 0, 3, 60, 60 },
                                         { 20, 1, 0, 1, 16, 76 } };
  g_autoptr (WkTrace) trace =
      load_with_samples (WK_PROFILE_JAVA_HEAP, samples, G_N_ELEMENTS (samples));
  g_autoptr (GPtrArray) sources = wk_call_sources_new (trace);
  WkCallRequest request = wk_call_request (trace, sources->pdata[0]);
  g_autoptr (GArray) last = NULL;
  g_autoptr (GArray) earlier = NULL;

  trace->heap_classes = classes;
  trace->n_heap_classes = G_N_ELEMENTS (classes);
  assert_tree (trace, &request, "main 16/84;>a 60/60;>b 8/8;");
  last = wk_heap_classes_new (trace, &request);
  assert_int_equal (last->len, 2);
  assert_int_equal (g_array_index (last, WkHeapClass, 0).retained, 76);

  request.range.end = 20;
  request.measure = WK_MEASURE_OBJECTS;
  assert_tree (trace, &request, "main 0/5;>a 4/4;>b 1/1;");
  earlier = wk_heap_classes_new (trace, &request);
  assert_int_equal (earlier->len, 1);
  assert_int_equal (g_array_index (earlier, WkHeapClass, 0).size, 100);
}

/* Function N weighs N + 1 under "a", and as much again under "b". */
static void
trees_too_wide_for_the_heap_are_exact_and_in_order (void **state)
{
  const guint n_functions = 70000;
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (GPtrArray) sources = NULL;
  g_autoptr (WkCalls) calls = NULL;
  WkCallRequest request;

  for (guint i = 0; i < n_functions; i++)
    g_string_append_printf (text, "a;f%u %u\nb;f%u %u\n", i, i + 1, i, i + 1);
  trace = wk_test_load_text (text->str);
  sources = wk_call_sources_new (trace);
  request = wk_call_request (trace, sources->pdata[0]);
  calls = wk_calls_new (trace, &request, NULL, NULL);
  for (WkTreeShape shape = WK_TREE_TOP_DOWN; shape <= WK_TREE_INVERTED; shape++)
    {
      g_autoptr (WkCallTree) tree = wk_call_tree_new (calls, shape, NULL, NULL);
      guint count;
      const WkCallNode *nodes = wk_call_tree_children (tree, wk_call_tree_root (tree), &count);
      const gint64 n_callers = shape == WK_TREE_TOP_DOWN ? 1 : 2;

      if (shape == WK_TREE_TOP_DOWN)
        nodes = wk_call_tree_children (tree, nodes, &count);
      assert_int_equal (count, n_functions + (shape == WK_TREE_BOTTOM_UP ? 2 : 0));
      for (guint i = 0; i < n_functions; i++)
        {
          const WkCallNode *node = &nodes[count - 1 - i];

          assert_int_equal (g_ascii_strtoll (wk_calls_name (calls, node->name) + 1, NULL, 10), i);
          assert_int_equal (node->total, n_callers * (i + 1));
        }
    }
}

static void
a_sum_that_does_not_fit_is_refused (void **state)
{
  static const WkSample samples[] = { { 0, G_MAXINT64, 1, 1 }, { 0, 1, 1, 2 } };
  g_autoptr (WkTrace) trace =
      load_with_samples (WK_PROFILE_STACKS, samples, G_N_ELEMENTS (samples));
  g_autoptr (GPtrArray) sources = wk_call_sources_new (trace);
  const WkCallRequest request = wk_call_request (trace, sources->pdata[0]);
  g_autoptr (GError) error = NULL;

  assert_null (wk_calls_new (trace, &request, NULL, &error));
  assert_true (g_error_matches (error, WK_ERROR, WK_ERROR_LIMIT));
}

static void
values_are_written_in_their_unit (void **state)
{
  const WkMeasure time = { .unit = WK_UNIT_NANOSECONDS };
  const WkMeasure bytes = { .unit = WK_UNIT_BYTES };
  const WkMeasure weight = { .unit = WK_UNIT_WEIGHT, .decimals = 3 };

  assert_string_equal (wk_measure_column (&time, 10001 * WK_MSEC, TRUE).text, "10001.000");
  assert_string_equal (wk_measure_column (&time, 5, FALSE).text, "0.000005");
  assert_string_equal (wk_measure_exact (&time, 10001 * WK_MSEC).text, "10.001 s");
  assert_string_equal (wk_measure_exact (&bytes, 1536).text, "1536 bytes");
  assert_true (g_str_has_prefix (wk_measure_brief (&bytes, 1536).text, "1.5"));
  assert_string_equal (wk_measure_brief (&(WkMeasure){ .unit = WK_UNIT_SAMPLES }, 1).text,
                       "1 sample");
  assert_string_equal (wk_measure_column (&weight, 2500, FALSE).text, "2.500");
  assert_string_equal (wk_measure_plain (&weight, 2500).text, "2.5");
  assert_string_equal (wk_measure_plain (&weight, 0).text, "0");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (an_unfinished_call_counts_as_far_as_it_is_drawn),
    cmocka_unit_test (a_slice_that_partly_overlaps_is_an_outermost_call),
    cmocka_unit_test (thread_time_passes_through_calls_without_it_and_is_prorated),
    cmocka_unit_test (a_function_is_found_whatever_the_width_and_composition_of_its_letters),
    cmocka_unit_test (a_process_has_its_threads_calls_and_its_own_slices),
    cmocka_unit_test (kinds_of_track_are_never_added_together),
    cmocka_unit_test (a_matrix_row_counts_all_its_calls),
    cmocka_unit_test (an_event_of_cpu_time_is_the_default_and_spans_are_no_source),
    cmocka_unit_test (weights_with_decimals_add_up_exactly),
    cmocka_unit_test (a_native_heap_holds_what_is_not_freed_by_the_end),
    cmocka_unit_test (a_java_heap_is_each_processs_last_dump),
    cmocka_unit_test (trees_too_wide_for_the_heap_are_exact_and_in_order),
    cmocka_unit_test (a_sum_that_does_not_fit_is_refused),
    cmocka_unit_test (values_are_written_in_their_unit),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
