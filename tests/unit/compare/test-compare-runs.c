/* Whole simulated and real runs. */

#include "compare-support.h"
#include "wk-sql-test.h"

#define APP "org.example.simulated"

static WkTrace *
simulate (int seed, int frames, const char *more)
{
  g_autofree char *arguments =
      g_strdup_printf ("--format perfetto-compact --seed %d --frames %d %s", seed, frames, more);

  return wk_test_simulate (arguments);
}

static void
runs_that_differ_by_seed_and_length_alone_get_no_verdict (void **state)
{
  static const int lengths[] = { 100, 30, 400, 100 };
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify) wk_trace_unref);

  for (int seed = 1; seed <= 8; seed++)
    g_ptr_array_add (runs, simulate (seed, lengths[seed % 4], ""));
  for (guint i = 0; i < runs->len; i++)
    for (guint j = 0; j < runs->len; j++)
      {
        g_autoptr (WkComparison) comparison = compare (request_of (runs->pdata[i], runs->pdata[j]));

        assert_nothing_confirmed (comparison);
      }
}

/* In the first, the composer's CPU is slow for long stretches. */
static void
a_drift_within_one_run_gets_no_verdict (void **state)
{
  g_autoptr (WkTrace) before = simulate (106, 400, "");
  g_autoptr (WkTrace) after = simulate (114, 400, "");
  g_autoptr (WkComparison) comparison = compare (request_of (before, after));

  assert_nothing_confirmed (comparison);
}

/* The runs also differ by seed, so other slices change by more than these do, by chance. */
static void
a_planted_regression_ranks_first (void **state)
{
  static const char *const sections[] = { "measure", "RV Scroll", "flush commands",
                                          "ImageDecoder#decodeBitmap" };
  g_autoptr (WkTrace) before = simulate (1, 100, "");

  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      g_autofree char *plant = g_strdup_printf ("--slow-down '%s' --by 60", sections[i]);
      g_autoptr (WkTrace) after = simulate (2 + (int) i, 100 + 20 * (int) i, plant);
      g_autoptr (WkComparison) forwards = compare (request_of (before, after));
      g_autoptr (WkComparison) backwards = compare (request_of (after, before));
      const WkChange *first = first_change (forwards, WK_COMPARE_SLICE);

      assert_string_equal (first->name, sections[i]);
      assert_string_equal (first->process, APP);
      assert_string_equal (wk_change_verdict (first), "Slower");
      assert_string_equal (first_change (backwards, WK_COMPARE_SLICE)->name, sections[i]);
      assert_string_equal (wk_change_verdict (first_change (backwards, WK_COMPARE_SLICE)),
                           "Faster");
    }
}

static void
a_large_regression_shows_in_frames_causes_and_threads (void **state)
{
  g_autoptr (WkTrace) before = simulate (1, 200, "");
  g_autoptr (WkTrace) after = simulate (2, 200, "--slow-down measure --by 12000");
  g_autoptr (WkComparison) comparison = compare (request_of (before, after));

  assert_int_equal (find_change (comparison, WK_COMPARE_FRAME, "p50")->outcome, WK_OUTCOME_WORSE);
  assert_int_equal (find_change (comparison, WK_COMPARE_LATE, "all")->outcome, WK_OUTCOME_WORSE);
  assert_int_equal (find_change (comparison, WK_COMPARE_LATE, "own_work")->outcome,
                    WK_OUTCOME_WORSE);
  assert_int_equal (first_change (comparison, WK_COMPARE_THREAD)->outcome, WK_OUTCOME_WORSE);
  assert_true (g_str_has_suffix (APP, first_change (comparison, WK_COMPARE_THREAD)->thread));
}

/* ---- Against SQL ---- */

G_GNUC_PRINTF (3, 4)
static void
expect (WkTrace *trace, WkAmount found, const char *format, ...)
{
  g_autofree char *wanted = g_strdup_printf ("%" G_GINT64_FORMAT ";", (gint64) found);
  g_autofree char *sql = NULL;
  g_autofree char *answer = NULL;
  va_list arguments;

  va_start (arguments, format);
  sql = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  answer = wk_sql_test_ask (trace, sql, NULL);
  if (!g_str_equal (answer, wanted))
    fail_msg ("%s gives %s and not %s", sql, answer, wanted);
}

static WkAmount
add_up (const WkComparison *comparison, WkCompareTable table, WkSide side, const char *name)
{
  guint count;
  const WkChange *rows = wk_comparison_rows (comparison, table, &count);
  WkAmount sum = 0;

  for (guint i = 0; i < count; i++)
    if (name == NULL || g_str_equal (rows[i].name, name))
      sum += rows[i].sides[side].figure;
  return sum;
}

static void
check_sums (const WkComparison *comparison, WkSide side)
{
  WkTrace *trace = wk_comparison_request (comparison)->traces[side];
  const WkRange range = wk_comparison_request (comparison)->ranges[side];
  g_autofree char *clip = g_strdup_printf ("max(0, min(c.ts + c.dur, %" G_GINT64_FORMAT
                                           ") - max(c.ts, %" G_GINT64_FORMAT "))",
                                           range.end, range.start);
  const WkChange *frames = find_change (comparison, WK_COMPARE_SLICE, "traversal");
  const char *of_states = "FROM thread_state c WHERE dur >= 0 AND";

  expect (trace, frames->sides[side].total,
          "SELECT sum(%s) FROM slice c WHERE name = 'traversal' AND dur >= 0", clip);
  expect (trace, frames->sides[side].count,
          "SELECT count(*) FROM slice c WHERE name = 'traversal' AND dur >= 0 AND %s > 0", clip);
  expect (trace, frames->sides[side].total - frames->sides[side].figure,
          "SELECT sum(%s) FROM slice c JOIN slice p ON p.id = c.parent_id "
          "WHERE p.name = 'traversal' AND p.dur >= 0",
          clip);
  for (WkCompareTable table = WK_COMPARE_PROCESS; table <= WK_COMPARE_THREAD; table++)
    expect (trace, add_up (comparison, table, side, NULL),
            "SELECT sum(%s) FROM sched c JOIN thread USING (utid) WHERE dur >= 0 AND tid != 0",
            clip);
  expect (trace, add_up (comparison, WK_COMPARE_STATE, side, "runnable"),
          "SELECT sum(%s) %s state IN ('R', 'R+')", clip, of_states);
  expect (trace, add_up (comparison, WK_COMPARE_STATE, side, "io"),
          "SELECT coalesce(sum(%s), 0) %s io_wait = 1", clip, of_states);
  expect (trace, add_up (comparison, WK_COMPARE_STATE, side, NULL),
          "SELECT sum(%s) %s state != 'Running'", clip, of_states);
}

static void
check_frames (const WkComparison *comparison, WkSide side)
{
  static const int percents[] = { 50, 90, 95, 99 };
  WkTrace *trace = wk_comparison_request (comparison)->traces[side];
  const WkRange range = wk_comparison_request (comparison)->ranges[side];
  g_autofree char *frames =
      g_strdup_printf ("FROM frame WHERE drawn AND dur >= 0 AND ts >= %" G_GINT64_FORMAT
                       " AND ts < %" G_GINT64_FORMAT,
                       range.start, range.end);
  guint count;
  const WkChange *late = wk_comparison_rows (comparison, WK_COMPARE_LATE, &count);

  for (guint i = 0; i < G_N_ELEMENTS (percents); i++)
    {
      g_autofree char *name = g_strdup_printf ("p%d", percents[i]);

      expect (trace, find_change (comparison, WK_COMPARE_FRAME, name)->sides[side].figure,
              "SELECT CAST(round(percentile(dur, %d)) AS INTEGER) %s", percents[i], frames);
    }
  assert_true (count > 1);
  for (guint i = 0; i < count; i++)
    {
      expect (trace, late[i].sides[side].count, "SELECT count(*) %s", frames);
      expect (trace, late[i].sides[side].figure,
              "SELECT count(*) %s AND late AND '%s' IN (cause, 'all')", frames, late[i].name);
    }
}

/* Holds the whole of @trace, and a region that cuts through rows, to SQL. */
static void
check_against_sql (WkTrace *trace)
{
  WkCompareRequest request = request_of (trace, trace);
  g_autoptr (WkComparison) comparison = NULL;

  request.ranges[WK_AFTER].start += 303 * WK_MSEC;
  request.ranges[WK_AFTER].end -= 411 * WK_MSEC;
  comparison = compare (request);
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      check_sums (comparison, side);
      check_frames (comparison, side);
    }
}

static void
the_figures_of_a_simulated_run_are_those_of_sql (void **state)
{
  g_autoptr (WkTrace) trace = simulate (3, 100, "");

  check_against_sql (trace);
}

static void
one_process_leaves_out_the_others (void **state)
{
  g_autoptr (WkTrace) trace = simulate (3, 30, "");
  WkCompareRequest request = request_of (trace, trace);
  g_autoptr (WkComparison) comparison = NULL;

  request.process = "system_server";
  comparison = compare (request);
  expect (trace, add_up (comparison, WK_COMPARE_THREAD, WK_AFTER, NULL),
          "SELECT sum(dur) FROM sched JOIN thread USING (utid) JOIN process p USING (upid) "
          "WHERE dur >= 0 AND p.name = 'system_server'");
  assert_int_equal (add_up (comparison, WK_COMPARE_FRAME, WK_AFTER, NULL), 0);
}

static void
the_figures_of_a_real_run_are_those_of_sql (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_shared ("corpus/systrace/list-jank.html.gz");

  check_against_sql (trace);
}

static void
the_phases_of_a_real_start_add_up_to_it (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_shared ("corpus/perfetto/pixel6a-startup.pftrace");
  g_autoptr (WkComparison) comparison = compare (request_of (trace, trace));

  expect (trace, add_up (comparison, WK_COMPARE_STARTUP, WK_AFTER, "all"),
          "SELECT sum(dur) FROM startup");
  expect (trace, add_up (comparison, WK_COMPARE_STARTUP, WK_AFTER, NULL),
          "SELECT 2 * sum(dur) FROM startup");
  assert_nothing_confirmed (comparison);
}

static void
a_busy_phone_against_an_idle_one_is_not_called_noise (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_shared ("corpus/perfetto/android12-perf-log.pftrace");
  const WkTime start = trace->summary->bounds.start;
  WkCompareRequest request = request_of (trace, trace);

  request.ranges[WK_BEFORE] = (WkRange){ start + 33250 * WK_MSEC, start + 36730 * WK_MSEC };
  request.ranges[WK_AFTER] = (WkRange){ start + 37058 * WK_MSEC, start + 38016 * WK_MSEC };

  g_autoptr (WkComparison) comparison = compare (request);
  g_autofree char *headline = wk_comparison_headline (comparison, WK_ALL_COMPARE_TABLES);

  assert_true (g_pattern_match_simple ("No change is confirmed. Large*(−*%).", headline));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (runs_that_differ_by_seed_and_length_alone_get_no_verdict),
    cmocka_unit_test (a_drift_within_one_run_gets_no_verdict),
    cmocka_unit_test (a_planted_regression_ranks_first),
    cmocka_unit_test (a_large_regression_shows_in_frames_causes_and_threads),
    cmocka_unit_test (the_figures_of_a_simulated_run_are_those_of_sql),
    cmocka_unit_test (one_process_leaves_out_the_others),
    cmocka_unit_test (the_figures_of_a_real_run_are_those_of_sql),
    cmocka_unit_test (the_phases_of_a_real_start_add_up_to_it),
    cmocka_unit_test (a_busy_phone_against_an_idle_one_is_not_called_noise),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
