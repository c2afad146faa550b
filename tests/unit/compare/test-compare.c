/* Small traces, each made for one rule. */

#include "compare-support.h"
#include "wk-counterparts.h"
#include "wk-script.h"

static void
stems_lose_running_numbers_and_keep_words (void **state)
{
  static const struct
  {
    const char *name;
    WkStemRule rule;
    const char *stem;
  } cases[] = {
    { "Choreographer#doFrame 12345", WK_STEM_NAME, "Choreographer#doFrame *" },
    { "Choreographer#doFrame -1", WK_STEM_NAME, "Choreographer#doFrame *" },
    { "Drawing 0.00 0 1080.50x2400", WK_STEM_NAME, "Drawing * * *x*" },
    { "View@1fa9c3b at 0x7ffe12 View@abcdefa", WK_STEM_NAME, "View@* at * View@*" },
    { "sha256 of ViewPager2, decade, job20481", WK_STEM_NAME,
      "sha256 of ViewPager2, decade, job*" },
    { "第3帧", WK_STEM_NAME, "第*帧" },
    { "binder:1308_1A", WK_STEM_THREAD, "binder:*_*" },
    { "hwuiTask0", WK_STEM_THREAD, "hwuiTask*" },
    { "pool-1-thread-12", WK_STEM_THREAD, "pool-*-thread-*" },
    { "frame 12", WK_STEM_EXACT, "frame 12" },
  };
  g_autoptr (GString) stem = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      wk_stem_text (cases[i].name, cases[i].rule, stem);
      assert_string_equal (stem->str, cases[i].stem);
    }
}

/* A loop of "frame N", which has 200 µs of its own and a "child". Times are microseconds. */
typedef struct
{
  int count;
  int period;
  int child;
  int tid;
  int once; /* the length of one slice "once" on another thread, or 0 */
  int end;  /* or 0 for the end of the loop */
} Loop;

static WkTrace *
load_loop (Loop loop)
{
  WkScript script = WK_SCRIPT_INIT;
  const int tid = loop.tid != 0 ? loop.tid : 100;

  script.comm = "demo";
  for (int i = 0; i < loop.count; i++)
    {
      g_autofree char *name = g_strdup_printf ("frame %d", tid + i);
      const int start = i * loop.period;
      const int child = loop.child + 10 * (i % 2);

      wk_script_slice (&script, start, start + 200 + child, tid, name);
      wk_script_slice (&script, start + 100, start + 100 + child, tid, "child");
    }
  if (loop.once > 0)
    wk_script_slice (&script, 1, 1 + loop.once, tid + 1, "once");
  wk_script_counter (&script, loop.end > 0 ? loop.end : loop.count * loop.period, tid, "end", 1);
  return wk_script_load (&script);
}

static WkComparison *
compare_loops (Loop before, Loop after)
{
  g_autoptr (WkTrace) first = load_loop (before);
  g_autoptr (WkTrace) second = load_loop (after);

  return compare (request_of (first, second));
}

static void
a_parent_does_not_grow_with_its_child_and_ids_do_not_matter (void **state)
{
  g_autoptr (WkComparison) comparison =
      compare_loops ((Loop){ 64, 4000, 1000 }, (Loop){ 64, 4000, 1500, .tid = 700 });
  const WkChange *child = first_change (comparison, WK_COMPARE_SLICE);
  const WkChange *parent = find_change (comparison, WK_COMPARE_SLICE, "frame *");
  g_autofree char *headline = wk_comparison_headline (comparison, WK_ALL_COMPARE_TABLES);

  assert_string_equal (headline, "Regression: “child” in demo, +32 ms (+50%).");
  assert_string_equal (wk_change_verdict (child), "Slower");
  assert_int_equal (child->change, 64 * 500 * WK_USEC);
  assert_int_equal (child->sides[WK_BEFORE].mean, 1005 * WK_USEC);
  assert_int_equal (child->sides[WK_BEFORE].deviation, 5040); /* 5 µs × √(64 / 63) */
  assert_int_equal (child->sides[WK_AFTER].longest, 1510 * WK_USEC);
  assert_int_equal (parent->outcome, WK_OUTCOME_NOISE);
  assert_int_equal (parent->change, 0);
  assert_int_equal (parent->sides[WK_AFTER].total - parent->sides[WK_BEFORE].total, child->change);
}

static void
a_longer_recording_is_no_regression (void **state)
{
  g_autoptr (WkComparison) steady = compare_loops ((Loop){ 64, 4000, 1000, .once = 9000 },
                                                   (Loop){ 192, 4000, 1000, .once = 9000 });
  g_autoptr (WkComparison) padded =
      compare_loops ((Loop){ 64, 4000, 1000 }, (Loop){ 64, 4000, 1000, .end = 900000 });
  g_autoptr (GPtrArray) notes = wk_comparison_notes (steady);

  assert_int_equal (first_change (steady, WK_COMPARE_SLICE)->change, 0);
  assert_true (find_change (steady, WK_COMPARE_SLICE, "child")->scale == 3);
  assert_true (find_change (steady, WK_COMPARE_SLICE, "once")->scale == 1);
  assert_nothing_confirmed (steady);
  assert_non_null (strstr (notes->pdata[0], "3.00 times as long"));
  assert_int_equal (first_change (padded, WK_COMPARE_SLICE)->change, 0);
  assert_nothing_confirmed (padded);
}

static void
with_nearly_equal_lengths_a_change_is_the_plain_difference (void **state)
{
  g_autoptr (WkComparison) comparison =
      compare_loops ((Loop){ 64, 4000, 1000 }, (Loop){ 64, 4120, 1500 });

  assert_int_equal (first_change (comparison, WK_COMPARE_SLICE)->change, 64 * 500 * WK_USEC);
}

static void
the_same_work_makes_no_allowance_for_length (void **state)
{
  g_autoptr (WkTrace) before = load_loop ((Loop){ 64, 4000, 1000 });
  g_autoptr (WkTrace) after = load_loop ((Loop){ 192, 4000, 1000 });
  WkCompareRequest request = request_of (before, after);
  g_autoptr (WkComparison) comparison = NULL;

  request.same_work = TRUE;
  comparison = compare (request);
  assert_string_equal (wk_change_verdict (first_change (comparison, WK_COMPARE_SLICE)),
                       "More often");
  assert_int_equal (first_change (comparison, WK_COMPARE_SLICE)->change, 128 * 1005 * WK_USEC);
}

static void
a_rate_that_rose_shows_in_a_shorter_recording (void **state)
{
  g_autoptr (WkComparison) comparison =
      compare_loops ((Loop){ 400, 8000, 1000 }, (Loop){ 200, 2000, 1000 });

  assert_string_equal (wk_change_verdict (find_change (comparison, WK_COMPARE_SLICE, "child")),
                       "More often");
}

static void
a_full_loop_that_slowed_down_is_slower_though_its_sum_is_the_same (void **state)
{
  g_autoptr (WkComparison) comparison =
      compare_loops ((Loop){ 128, 10300, 10000 }, (Loop){ 64, 20600, 20000 });
  const WkChange *child = first_change (comparison, WK_COMPARE_SLICE);

  assert_string_equal (wk_change_verdict (child), "Slower");
  assert_int_equal (child->change, 64 * 10 * WK_MSEC);
}

static void
a_sum_that_tripled_is_not_called_faster (void **state)
{
  g_autoptr (WkComparison) comparison = compare_loops ((Loop){ 20, 1300, 1000, .end = 4000000 },
                                                       (Loop){ 120, 1300, 500, .end = 4000000 });

  assert_int_equal (find_change (comparison, WK_COMPARE_SLICE, "child")->outcome,
                    WK_OUTCOME_TOO_FEW);
}

static void
one_occurrence_gets_no_verdict_and_a_small_change_is_noise (void **state)
{
  g_autoptr (WkComparison) comparison = compare_loops ((Loop){ 64, 4000, 1000, .once = 1000 },
                                                       (Loop){ 64, 4000, 1050, .once = 200000 });
  const WkChange *once = first_change (comparison, WK_COMPARE_SLICE);

  assert_string_equal (once->name, "once");
  assert_int_equal (once->outcome, WK_OUTCOME_TOO_FEW);
  assert_int_equal (once->change, 199 * WK_MSEC);
  assert_nothing_confirmed (comparison);
}

/* Two bursts of frames, each of which binds @n_binds items. */
static WkTrace *
load_flings (int n_frames, int n_binds)
{
  WkScript script = WK_SCRIPT_INIT;

  for (int i = 0; i < n_frames; i++)
    {
      const int start = i * 8000 + (i >= n_frames / 2) * 2000000;

      wk_script_slice (&script, start, start + 2000, 100, "frame");
      for (int j = 0; j < n_binds; j++)
        wk_script_slice (&script, start + 100 + j * 400, start + 400 + j * 400, 100, "bind");
    }
  return wk_script_load (&script);
}

static void
more_calls_in_each_frame_show_though_frames_come_in_bursts (void **state)
{
  g_autoptr (WkTrace) usual = load_flings (160, 1);
  g_autoptr (WkTrace) longer = load_flings (220, 1);
  g_autoptr (WkTrace) doubled = load_flings (160, 2);
  g_autoptr (WkComparison) same = compare (request_of (usual, longer));
  g_autoptr (WkComparison) more = compare (request_of (usual, doubled));

  assert_nothing_confirmed (same);
  assert_string_equal (first_change (more, WK_COMPARE_SLICE)->name, "bind");
  assert_string_equal (wk_change_verdict (first_change (more, WK_COMPARE_SLICE)), "More often");
}

static void
the_counterpart_is_the_occurrence_of_the_same_number (void **state)
{
  g_autoptr (WkTrace) before = load_loop ((Loop){ 8, 4000, 1000 });
  g_autoptr (WkTrace) after = load_loop ((Loop){ 5, 3000, 1000, .tid = 700, .once = 50 });
  const WkCompareRequest request = request_of (before, after);
  const WkRow third = wk_find_thread_row (before, 100, WK_TRACK_THREAD_SLICES, AT (8000));
  const WkRow last = wk_find_thread_row (before, 100, WK_TRACK_THREAD_SLICES, AT (28000));
  const WkRow once = wk_find_thread_row (after, 701, WK_TRACK_THREAD_SLICES, AT (1));

  assert_string_equal (
      wk_slice_name (after, wk_find_counterpart (&request, WK_BEFORE, third, NULL)), "frame 702");
  assert_string_equal (wk_slice_name (after, wk_find_counterpart (&request, WK_BEFORE, last, NULL)),
                       "frame 704");
  assert_int_equal (wk_find_counterpart (&request, WK_AFTER, once, NULL), WK_NONE);
}

static void
exact_names_keep_numbers_apart (void **state)
{
  g_autoptr (WkTrace) trace = load_loop ((Loop){ 8, 4000, 1000 });
  WkCompareRequest request = request_of (trace, trace);
  g_autoptr (WkComparison) comparison = NULL;

  request.exact_names = TRUE;
  comparison = compare (request);
  assert_int_equal (find_change (comparison, WK_COMPARE_SLICE, "frame 103")->sides[WK_AFTER].count,
                    1);
}

static void
a_table_that_one_side_lacks_is_not_judged (void **state)
{
  g_autoptr (WkTrace) before = load_loop ((Loop){ 64, 4000, 1000 });
  g_autoptr (WkTrace) after = wk_test_simulate ("--frames 15");
  g_autoptr (WkComparison) comparison = compare (request_of (before, after));
  g_autoptr (GPtrArray) notes = wk_comparison_notes (comparison);

  assert_int_equal (first_change (comparison, WK_COMPARE_THREAD)->outcome, WK_OUTCOME_UNJUDGED);
  assert_non_null (strstr (notes->pdata[notes->len - 1], "Before has no data for these"));
}

/* Cold starts, in which bindApplication takes about @bind microseconds. */
static WkTrace *
load_starts (int count, int bind)
{
  WkScript script = WK_SCRIPT_INIT;

  for (int i = 0; i < count; i++)
    {
      const int start = i * 1000000;
      const int bound = start + 10000 + bind + 100 * (i % 2);

      wk_script_event (&script, start + 2000, 0, 300,
                       "tracing_mark_write: S|300|launching: t100|%d", i);
      wk_script_slice (&script, start + 10000, bound, 100, "bindApplication");
      wk_script_slice (&script, bound, bound + 9000, 100, "activityStart");
      wk_script_slice (&script, bound + 9000, bound + 12000, 100, "activityResume");
      wk_script_event (&script, bound + 12000, 0, 300,
                       "tracing_mark_write: F|300|launching: t100|%d", i);
    }
  return wk_script_load (&script);
}

static void
startups_are_compared_by_the_mean_of_each_phase (void **state)
{
  g_autoptr (WkTrace) before = load_starts (6, 20000);
  g_autoptr (WkTrace) after = load_starts (8, 50000);
  g_autoptr (WkTrace) single = load_starts (1, 50000);
  g_autoptr (WkComparison) many = compare (request_of (before, after));
  g_autoptr (WkComparison) few = compare (request_of (before, single));
  const WkChange *bind = find_change (many, WK_COMPARE_STARTUP, "bindApplication");

  assert_int_equal (wk_find_first_startup (wk_comparison_request (many), WK_AFTER),
                    after->startups[0].launch);
  assert_int_equal (bind->outcome, WK_OUTCOME_WORSE);
  assert_int_equal (bind->sides[WK_BEFORE].figure, 20050 * WK_USEC);
  assert_int_equal (bind->change, 30 * WK_MSEC);
  assert_string_equal (bind->thread, "cold");
  assert_int_equal (find_change (many, WK_COMPARE_STARTUP, "all")->change, 30 * WK_MSEC);
  assert_int_equal (find_change (many, WK_COMPARE_STARTUP, "activityStart")->outcome,
                    WK_OUTCOME_NOISE);
  assert_int_equal (first_change (many, WK_COMPARE_STARTUP_CAUSE)->change, 30 * WK_MSEC);
  assert_int_equal (first_change (few, WK_COMPARE_STARTUP)->outcome, WK_OUTCOME_TOO_FEW);
}

static void
a_cancelled_comparison_fails (void **state)
{
  g_autoptr (WkTrace) trace = load_loop ((Loop){ 8, 4000, 1000 });
  const WkCompareRequest request = request_of (trace, trace);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  assert_null (wk_comparison_new (&request, cancellable, &error));
  assert_true (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
}

/* ---- The flame graph ---- */

static WkFlameDiff *
diff_of (const WkComparison *comparison)
{
  g_autoptr (GPtrArray) sources = wk_compare_sources_new (wk_comparison_request (comparison));

  assert_int_equal (sources->len, 1);
  return wk_flame_diff_new (comparison, sources->pdata[0], NULL, NULL);
}

static const WkCallNode *
child_of (WkFlameDiff *diff, const WkCallNode *parent, const char *name)
{
  WkCallTree *tree = wk_flame_diff_tree (diff);
  guint count;
  const WkCallNode *children =
      wk_call_tree_children (tree, parent != NULL ? parent : wk_call_tree_root (tree), &count);

  for (guint i = 0; i < count; i++)
    if (g_str_equal (wk_flame_diff_name (diff, &children[i]), name))
      return &children[i];
  fail_msg ("There is no stack “%s”", name);
  abort ();
}

static void
the_flame_merges_stems_and_is_hot_only_where_confirmed (void **state)
{
  g_autoptr (WkComparison) comparison =
      compare_loops ((Loop){ 64, 4000, 1000, .once = 1000 },
                     (Loop){ 128, 4000, 1500, .tid = 700, .once = 200000 });
  g_autoptr (WkFlameDiff) diff = diff_of (comparison);
  const WkCallNode *frame = child_of (diff, NULL, "frame *");
  const WkStackChange child = wk_flame_diff_get (diff, child_of (diff, frame, "child"));

  assert_int_equal (frame->calls, 128);
  assert_int_equal (wk_flame_diff_get (diff, frame).total_change, 128 * 500 * WK_USEC);
  assert_true (wk_flame_diff_get (diff, frame).heat == 0);
  assert_int_equal (child.self, 64 * 1005 * WK_USEC);
  assert_true (child.heat == 1);
  assert_true (wk_flame_diff_get (diff, child_of (diff, NULL, "once")).heat == WK_UNCONFIRMED_HEAT);
}

static void
folded_stacks_match_by_whole_stack_and_in_one_unit (void **state)
{
  g_autoptr (WkTrace) before =
      wk_test_load_text ("main;f1;leaf 10\nmain;f2;leaf 40\nmain;gone 5\n");
  g_autoptr (WkTrace) after =
      wk_test_load_text ("main;f2;leaf 20.5\nmain;f1;leaf 30\nmain;new 1\n");
  g_autoptr (WkComparison) comparison = compare (request_of (before, after));
  g_autoptr (WkFlameDiff) diff = diff_of (comparison);
  const WkCallNode *top = child_of (diff, NULL, "main");
  const WkCallNode *shrunk = child_of (diff, child_of (diff, top, "f2"), "leaf");
  g_autofree char *text = wk_flame_diff_describe (diff, shrunk, "; ");
  g_autofree char *of_top = wk_flame_diff_describe (diff, top, "; ");

  assert_string_equal (text, "Total: 40 → 20.5 (−19.5); Self: 40 → 20.5 (−19.5)");
  assert_string_equal (of_top, "Total: 55 → 51.5 (−3.5); Self: 0 → 0 (+0)");
  assert_true (wk_flame_diff_get (diff, shrunk).heat < -0.9);
  assert_true (wk_flame_diff_get (diff, child_of (diff, child_of (diff, top, "f1"), "leaf")).heat ==
               1);
  assert_int_equal (wk_flame_diff_get (diff, child_of (diff, top, "new")).total, 0);
}

static WkTrace *
load_interrupts (gboolean with_soft_ones)
{
  WkScript script = WK_SCRIPT_INIT;

  for (int at = 0; at < 64000; at += 1000)
    {
      wk_script_event (&script, at, 0, 100, "irq_handler_entry: irq=5 name=timer");
      if (with_soft_ones)
        {
          wk_script_event (&script, at + 100, 1, 200, "softirq_entry: vec=7 [action=SCHED]");
          wk_script_event (&script, at + 400, 1, 200, "softirq_exit: vec=7 [action=SCHED]");
        }
      wk_script_event (&script, at + 500, 0, 100, "irq_handler_exit: irq=5 ret=handled");
    }
  return wk_script_load (&script);
}

static void
kernel_events_that_one_side_did_not_record_are_no_improvement (void **state)
{
  g_autoptr (WkTrace) before = load_interrupts (TRUE);
  g_autoptr (WkTrace) after = load_interrupts (FALSE);
  g_autoptr (WkComparison) comparison = compare (request_of (before, after));
  g_autoptr (GPtrArray) notes = wk_comparison_notes (comparison);

  assert_int_equal (find_change (comparison, WK_COMPARE_OTHER_SLICE, "SCHED")->outcome,
                    WK_OUTCOME_UNJUDGED);
  assert_nothing_confirmed (comparison);
  assert_string_equal (notes->pdata[0],
                       "After has no data for these, so they are not judged: Soft interrupts.");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (stems_lose_running_numbers_and_keep_words),
    cmocka_unit_test (a_parent_does_not_grow_with_its_child_and_ids_do_not_matter),
    cmocka_unit_test (a_longer_recording_is_no_regression),
    cmocka_unit_test (with_nearly_equal_lengths_a_change_is_the_plain_difference),
    cmocka_unit_test (the_same_work_makes_no_allowance_for_length),
    cmocka_unit_test (a_rate_that_rose_shows_in_a_shorter_recording),
    cmocka_unit_test (a_full_loop_that_slowed_down_is_slower_though_its_sum_is_the_same),
    cmocka_unit_test (a_sum_that_tripled_is_not_called_faster),
    cmocka_unit_test (one_occurrence_gets_no_verdict_and_a_small_change_is_noise),
    cmocka_unit_test (more_calls_in_each_frame_show_though_frames_come_in_bursts),
    cmocka_unit_test (the_counterpart_is_the_occurrence_of_the_same_number),
    cmocka_unit_test (exact_names_keep_numbers_apart),
    cmocka_unit_test (a_table_that_one_side_lacks_is_not_judged),
    cmocka_unit_test (startups_are_compared_by_the_mean_of_each_phase),
    cmocka_unit_test (a_cancelled_comparison_fails),
    cmocka_unit_test (the_flame_merges_stems_and_is_hot_only_where_confirmed),
    cmocka_unit_test (folded_stacks_match_by_whole_stack_and_in_one_unit),
    cmocka_unit_test (kernel_events_that_one_side_did_not_record_are_no_improvement),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
