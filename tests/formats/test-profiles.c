/* Sampled spans, simpleperf's protobuf, and profiles that are long, deep or cut. */

#include "../tracegen/sim-proto.h"
#include "wk-details.h"
#include "wk-event-reader.h"
#include "wk-pack.h"
#include "wk-sql-test.h"
#include "wk-variants.h"

#define DEEP 10000
#define N_DAMAGED 80

static WkTrace *
load_bytes (const char *bytes, gsize size, GError **error)
{
  g_autoptr (GBytes) content = g_bytes_new (bytes, size);

  return wk_variants_load (content, error);
}

static WkTrace *
load (const GString *content)
{
  g_autoptr (GError) error = NULL;
  WkTrace *trace = load_bytes (content->str, content->len, &error);

  if (trace == NULL)
    fail_msg ("%s", error->message);
  return trace;
}

static WkTrackId
spans_of (const WkTrace *trace, gint64 tid)
{
  return wk_trace_thread_track (trace, wk_trace_find_thread (trace, tid, WK_SEC),
                                WK_TRACK_THREAD_SAMPLED);
}

/* Each is "name start-end", in microseconds after 1 s, lane by lane. */
static void
assert_spans (const WkTrace *trace, gint64 tid, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);
  const WkLane *lane;

  for (guint level = 0; (lane = wk_trace_lane (trace, spans_of (trace, tid), level)) != NULL;
       level++)
    for (WkRow row = lane->first; row < lane->end; row++)
      g_string_append_printf (text, "%s %d-%d;",
                              wk_trace_string (trace, trace->data[row].slice.name),
                              (int) ((wk_row_start (trace, row) - WK_SEC) / WK_USEC),
                              (int) ((wk_row_end (trace, row) - WK_SEC) / WK_USEC));
  assert_string_equal (text->str, expected);
}

static char *
describe_first_span (WkTrace *trace, gint64 tid, guint level)
{
  const WkSelection span = { WK_SELECTION_ROW,
                             wk_trace_lane (trace, spans_of (trace, tid), level)->first };
  g_autoptr (WkDetails) details = wk_details_new (trace, &span, NULL);

  return wk_details_to_text (details);
}

/* ---- perf script ---- */

/* @stack has a letter for each frame, the outermost first. */
static void
add_perf (GString *out, int tid, int microseconds, const char *event, const char *stack)
{
  g_string_append_printf (out, "app %5d 1.%06d: %s: \n", tid, microseconds, event);
  for (gsize i = strlen (stack); i-- > 0;)
    g_string_append_printf (out, "\t%16zx %c+0x1 (/lib/%c.so)\n", i + 1, stack[i], stack[i]);
  g_string_append_c (out, '\n');
}

static void
spans_end_at_gaps_and_switches (void **state)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (WkTrace) trace = NULL;
  g_autofree char *details = NULL;

  add_perf (text, 5, 0, "100000 cpu-clock", "mf");
  add_perf (text, 5, 50, "1 page-faults", "x");
  add_perf (text, 5, 100, "100000 cpu-clock", "mf");
  add_perf (text, 5, 290, "100000 cpu-clock", "m");
  add_perf (text, 5, 490, "100000 cpu-clock", "mg");
  g_string_append (text, "app     5 1.000520: PERF_RECORD_SWITCH OUT preempt\n");
  add_perf (text, 5, 590, "100000 cpu-clock", "mg");
  add_perf (text, 0, 900, "100000 cpu-clock", "i");
  trace = load (text);

  assert_spans (trace, 5, "m 0-390;m 490-520;m 590-690;f 0-290;g 490-520;g 590-690;");
  assert_spans (trace, 0, "");
  assert_int_equal (trace->summary->n_slices, 0);
  wk_assert_rows (trace, "SELECT count(*) FROM slice UNION ALL SELECT count(*) FROM track", "0;0;");
  details = describe_first_span (trace, 5, 0);
  wk_assert_contains (details, "Sampled span: m");
  wk_assert_contains (details, "Event: cpu-clock\n  Samples: 3\n  In its own code: 1 (");
  wk_assert_contains (details, "Module: /lib/m.so");
}

static void
the_interval_is_the_commonest_gap (void **state)
{
  static const int times[] = { 0, 250, 500, 750, 9000, 30000, 70000, 70250, 150000 };
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (WkTrace) trace = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (times); i++)
    add_perf (text, 5, times[i], "777 cycles", "m");
  add_perf (text, 6, 200000, "1 page-faults", "x");
  add_perf (text, 7, 300000, "1 page-faults", "");
  trace = load (text);
  assert_spans (trace, 5, "m 0-1000;m 9000-9250;m 30000-30250;m 70000-70500;m 150000-150250;");
  assert_spans (trace, 6, "x 200000-201000;");
  assert_spans (trace, 7, "");
}

/* At each sample's time, its thread's spans are its stack. */
static void
spans_hold_their_samples (void **state)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (WkEventReader) reader = NULL;
  int time = 0;

  for (guint i = 0; i < 4000; i++)
    {
      char stack[8] = "";

      for (int depth = g_rand_int_range (rand, 1, sizeof stack); depth-- > 0;)
        stack[depth] = g_rand_int_range (rand, 0, 4) > 0 ? 'a' : 'b';
      time += g_rand_int_range (rand, 1, 200);
      add_perf (text, g_rand_int_range (rand, 5, 8), time, "200000 cpu-clock", stack);
    }
  trace = load (text);
  reader = wk_event_reader_new (trace);
  assert_int_equal (trace->n_samples, 4000);
  for (const WkSample *sample = trace->samples; sample < trace->samples + trace->n_samples;
       sample++)
    {
      const WkTrackId track = wk_trace_thread_track (trace, sample->owner, WK_TRACK_THREAD_SAMPLED);
      guint depth = 0;
      guint n_fields;

      while (wk_lane_row_at (trace, wk_trace_lane (trace, track, depth), sample->time) != WK_NONE)
        depth++;
      /* Its lines are found again, across blocks too. */
      assert_non_null (wk_event_reader_fields (reader, sample->event, &n_fields, NULL));
      assert_int_equal (n_fields, depth + 1);
      for (WkCallsiteId at = sample->callsite; at != WK_NONE; at = trace->callsites[at].parent)
        {
          const WkRow row =
              wk_lane_row_at (trace, wk_trace_lane (trace, track, --depth), sample->time);

          assert_int_equal (trace->data[row].slice.name, trace->callsites[at].name);
        }
      assert_int_equal (depth, 0);
    }
}

static void
a_very_deep_stack_is_kept_whole (void **state)
{
  static const char *const forms[][3] = {
    { "", "a_function_with_quite_a_long_name;", "leaf 1\n" },
    { "\n              m`leaf\n", "              m`a_function_with_quite_a_long_name+0x1\n",
      "  1\n" },
    { "a 5 1.000000: cycles: \n\t1 leaf (m)\n", "\t2 a_function_with_quite_a_long_name (m)\n", "" },
  };

  for (guint form = 0; form < G_N_ELEMENTS (forms); form++)
    {
      g_autoptr (GString) text = g_string_new (forms[form][0]);
      g_autoptr (WkTrace) trace = NULL;

      for (guint i = 1; i < DEEP; i++)
        g_string_append (text, forms[form][1]);
      trace = load (g_string_append (text, forms[form][2]));
      assert_int_equal (trace->n_callsites, DEEP);
      assert_int_equal (trace->n_samples, 1);
      assert_int_equal (trace->samples[0].callsite, DEEP - 1);
      wk_assert_rows (trace, "SELECT count(*) FROM stats WHERE value > 0", "0;");
    }
}

static void
a_perf_sample_cut_inside_a_frame_is_dropped (void **state)
{
  g_autoptr (GString) text = g_string_new (NULL);
  gsize whole;

  add_perf (text, 5, 0, "cycles", "mf");
  whole = text->len;
  add_perf (text, 5, 10, "cycles", "mg");
  for (gsize size = whole + 1; size < text->len; size++)
    {
      g_autoptr (WkTrace) trace = load_bytes (text->str, size, NULL);
      const char last = text->str[size - 1];

      assert_non_null (trace);
      if (last == '\n' || last == ')')
        continue;
      assert_int_equal (trace->n_samples, 1);
      assert_int_equal (trace->summary->faults[WK_FAULT_CUT_FILE].count, 1);
    }
}

static void
a_raw_recording_is_refused_with_the_command_that_converts_it (void **state)
{
  char header[104] = "PERFILE2h";
  g_autoptr (GError) of_perf = NULL;
  g_autoptr (GError) of_simpleperf = NULL;

  assert_null (load_bytes (header, sizeof header, &of_perf));
  wk_assert_contains (of_perf->message, "“perf script ");
  header[88] = 2;
  assert_null (load_bytes (header, sizeof header, &of_simpleperf));
  wk_assert_contains (of_simpleperf->message, "“simpleperf report-sample --protobuf ");
}

/* ---- simpleperf ---- */

/* Its stack is main, and then @symbol. */
static void
add_sample (GString *out, int microseconds, int event, int symbol)
{
  g_autoptr (GString) sample = g_string_new (NULL);
  g_autoptr (GString) frame = g_string_new (NULL);

  sim_proto_number (sample, 1, WK_SEC + microseconds * WK_USEC);
  sim_proto_number (sample, 2, 71);
  for (guint i = 0; i < 2; i++)
    {
      sim_proto_number (frame, 2, 0);
      sim_proto_number (frame, 3, i == 0 ? symbol : 0);
      sim_proto_take (sample, 3, frame);
    }
  sim_proto_number (sample, 4, event == 0 ? 100 * WK_USEC : 1);
  sim_proto_number (sample, 5, event);
  sim_proto_take_record (out, 1, sample);
}

static void
add_switch (GString *out, int microseconds, gboolean is_on)
{
  g_autoptr (GString) change = g_string_new (NULL);

  sim_proto_number (change, 1, is_on);
  sim_proto_number (change, 2, WK_SEC + microseconds * WK_USEC);
  sim_proto_number (change, 3, 71);
  sim_proto_take_record (out, 6, change);
}

static GString *
make_simpleperf (void)
{
  GString *out = g_string_new_len ("SIMPLEPERF\x01", 12);
  g_autoptr (GString) part = g_string_new (NULL);

  sim_proto_text (part, 1, "cpu-clock");
  sim_proto_text (part, 1, "sched:sched_switch");
  sim_proto_number (part, 6, TRUE);
  sim_proto_take_record (out, 5, part);
  add_sample (out, 0, 0, 1);
  add_sample (out, 60, 1, 2);
  add_switch (out, 61, FALSE);
  add_switch (out, 5060, TRUE);
  add_sample (out, 5100, 0, -1);
  add_switch (out, 5150, FALSE);
  sim_proto_number (part, 2, 9);
  sim_proto_take_record (out, 2, part);
  sim_proto_text (part, 2, "/lib/libapp.so");
  sim_proto_text (part, 3, "main");
  sim_proto_text (part, 3, "work");
  sim_proto_text (part, 3, "wait");
  sim_proto_take_record (out, 3, part);
  sim_proto_number (part, 1, 71);
  sim_proto_number (part, 2, 70);
  sim_proto_text (part, 3, "RenderThread");
  sim_proto_take_record (out, 4, part);
  return g_string_append_len (out, "\0\0\0", 4);
}

static void
simpleperfs_time_off_the_cpu_is_a_span (void **state)
{
  g_autoptr (GString) content = make_simpleperf ();
  g_autoptr (WkTrace) trace = load (content);
  g_autoptr (WkEventReader) reader = wk_event_reader_new (trace);
  g_autofree char *details = describe_first_span (trace, 71, 0);

  assert_spans (trace, 71, "main 0-5150;work 0-60;wait 60-5100;[libapp.so] 5100-5150;");
  assert_string_equal (wk_event_reader_line (reader, 1, NULL), "off-cpu: main;wait 5000000");
  wk_assert_rows (trace,
                  "SELECT thread.name, pid FROM thread JOIN process USING (upid) WHERE tid = 71",
                  "RenderThread|70;");
  wk_assert_rows (trace, "SELECT name, value FROM stats WHERE value > 0", "samples_lost|9;");
  wk_assert_contains (details, "Samples: 3\n");
  wk_assert_contains (details, "Off the CPU: 1\n");
}

static void
simpleperf_cut_anywhere_keeps_its_whole_samples (void **state)
{
  g_autoptr (GString) content = make_simpleperf ();
  guint32 n_samples = 0;

  for (gsize size = strlen ("SIMPLEPERF"); size < content->len; size++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (WkTrace) trace = load_bytes (content->str, size, &error);

      if (trace == NULL)
        {
          assert_int_equal (n_samples, 0);
          wk_assert_contains (error->message, "cut short");
          continue;
        }
      assert_in_range (trace->n_samples, n_samples, n_samples + 1);
      assert_int_equal (trace->summary->faults[WK_FAULT_CUT_FILE].count, 1);
      n_samples = trace->n_samples;
    }
  assert_int_equal (n_samples, 3);
}

/* Whatever opens has events that can be decoded, and spans that can be described. */
static void
a_damaged_profile_gives_an_error_or_readable_events (void **state)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (GString) perf =
      g_string_new ("  a 5/6 [001] 1.000000: 9 e: x=1      7f5e186350b5 f (/a (b))\n  a.c:1\n");
  g_autoptr (GString) simpleperf = make_simpleperf ();
  g_autoptr (GString) folded = g_string_new ("a;b_[k] 1.5e-3 2\na;_Z1fv 2 0.25\na;c 3 4\n");
  g_autoptr (GString) dtrace =
      g_string_new ("  key\n              a`f+0x1\n  7\n\n              a`g\n  k  2\n");
  const GString *inputs[] = { perf, simpleperf, folded, dtrace };

  add_perf (perf, 5, 0, "100 cpu-clock", "mf");
  add_perf (perf, 5, 0, "100 cpu-clock", "mg");
  for (guint i = 0; i < N_DAMAGED; i++)
    {
      static const char bytes[] = "\n\t  :;.()[]/-019e\xff";
      const GString *input = inputs[i % G_N_ELEMENTS (inputs)];
      g_autofree char *damaged = g_memdup2 (input->str, input->len);
      g_autoptr (GError) error = NULL;
      g_autoptr (WkTrace) trace = NULL;
      g_autoptr (WkEventReader) reader = NULL;
      guint n_fields;

      for (int n = g_rand_int_range (rand, 1, 6); n > 0; n--)
        damaged[g_rand_int_range (rand, 0, (int) input->len)] =
            bytes[g_rand_int_range (rand, 0, sizeof bytes - 1)];
      trace = load_bytes (damaged, input->len, &error);
      assert_true ((trace == NULL) == (error != NULL));
      if (trace == NULL)
        continue;
      reader = wk_event_reader_new (trace);
      for (WkEventId event = 0; event < trace->n_events; event++)
        {
          assert_non_null (wk_event_reader_line (reader, event, NULL));
          assert_non_null (wk_event_reader_fields (reader, event, &n_fields, NULL));
        }
      for (WkRow row = 0; row < trace->n_rows; row++)
        {
          g_autoptr (WkDetails) details =
              wk_details_new (trace, &(WkSelection){ WK_SELECTION_ROW, row }, NULL);

          assert_non_null (details);
        }
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (spans_end_at_gaps_and_switches),
    cmocka_unit_test (the_interval_is_the_commonest_gap),
    cmocka_unit_test (spans_hold_their_samples),
    cmocka_unit_test (a_very_deep_stack_is_kept_whole),
    cmocka_unit_test (a_perf_sample_cut_inside_a_frame_is_dropped),
    cmocka_unit_test (a_raw_recording_is_refused_with_the_command_that_converts_it),
    cmocka_unit_test (simpleperfs_time_off_the_cpu_is_a_span),
    cmocka_unit_test (simpleperf_cut_anywhere_keeps_its_whole_samples),
    cmocka_unit_test (a_damaged_profile_gives_an_error_or_readable_events),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
