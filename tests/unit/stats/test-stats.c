/* The definitions of docs/statistics.md, on traces small enough to work out on paper. */

#include "stats-test.h"

#include "wk-result-track.h"

/* Times are microseconds after second 1. */
#define AT(us) (WK_SEC + (us) *WK_USEC)
#define MARK(us, text) "app-10 (10) [000] .... 1.000" us ": tracing_mark_write: " text "\n"
#define SWITCH(cpu, us, from, state, to)                                                           \
  "t" from "-" from " (" from ") [00" cpu "] d... 1.000" us ": sched_switch: prev_comm=t" from     \
  " prev_pid=" from " prev_prio=120 prev_state=" state " ==> next_comm=t" to " next_pid=" to       \
  " next_prio=120\n"

static const WkRange always = { 0, WK_TIME_MAX };

static void
assert_table (const WkStats *stats, const char *ids, const char *expected)
{
  g_autoptr (GString) table = g_string_new (NULL);

  for (guint row = 0; row < wk_stats_n_rows (stats); row++)
    {
      g_autofree char *text = row_text (stats, row, ids);

      g_string_append_printf (table, "%s%s", row > 0 ? " " : "", text);
    }
  assert_string_equal (table->str, expected);
}

static void
assert_stats (
    WkTrace *trace, WkStatsKind kind, WkRange range, const char *ids, const char *expected)
{
  g_autoptr (WkStats) stats = wk_stats_new (trace, kind, range, NULL, NULL, NULL);

  assert_table (stats, ids, expected);
}

/* clang-format off */
static const char nested[] =
  MARK ("000", "B|10|outer")
  MARK ("010", "B|10|inner") MARK ("030", "E|10")
  MARK ("040", "I|10|tick")
  MARK ("050", "B|10|outer") MARK ("080", "E|10")
  MARK ("100", "E|10")
  MARK ("200", "B|10|open")
  MARK ("210", "B|10|inner") MARK ("215", "E|10")
  MARK ("900", "I|10|tick");

static const char scheduled[] =
  SWITCH ("0", "000", "0", "R", "11")
  SWITCH ("1", "020", "0", "R", "12")
  SWITCH ("0", "100", "11", "D", "0")
  SWITCH ("1", "120", "12", "S", "0")
  "t0-0 (0) [000] d... 1.000300: sched_wakeup: comm=t11 pid=11 prio=120 target_cpu=000\n"
  "t0-0 (0) [000] d... 1.000300: sched_blocked_reason: pid=11 iowait=1 caller=read_page+0x1/0x2\n"
  SWITCH ("0", "310", "0", "R", "11")
  SWITCH ("0", "350", "11", "D", "0")
  "t0-0 (0) [000] d... 1.000380: sched_wakeup: comm=t11 pid=11 prio=120 target_cpu=001\n"
  SWITCH ("1", "390", "0", "R", "11")
  "t0-0 (0) [000] d... 1.000400: cpu_idle: state=0 cpu_id=0\n";
/* clang-format on */

static void
a_recursive_slice_counts_twice_in_total_and_once_in_self_time (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (nested);

  assert_stats (trace, WK_STATS_SLICE, (WkRange){ AT (0), AT (100) }, "name count total self max",
                "outer|2|130000|80000|100000 inner|1|20000|20000|20000 tick|1|0|0|0");
}

static void
a_slice_counts_with_its_part_inside_the_region (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (nested);

  assert_stats (trace, WK_STATS_SLICE, (WkRange){ AT (25), AT (40) }, "name total self clipped",
                "outer|15000|10000|1 inner|5000|5000|1");
  assert_stats (trace, WK_STATS_SLICE, (WkRange){ AT (40), AT (50) }, "name count total",
                "outer|1|10000 tick|1|0");
  assert_stats (trace, WK_STATS_SLICE, (WkRange){ AT (25), AT (25) }, "name", "");
}

static void
an_unfinished_slice_has_no_figure_but_its_number (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (nested);
  WkRange range = { AT (150), AT (300) };
  g_autoptr (WkStats) stats = wk_stats_new (trace, WK_STATS_SLICE, range, NULL, NULL, NULL);
  g_autoptr (WkStats) instances = wk_stats_new_instances (stats, 1, NULL, NULL);

  assert_table (stats, "name count total self mean median p95 max unfinished",
                "inner|1|5000|5000|5000|5000|5000|5000|0 open|0|||||||1");
  assert_table (instances, "start dur inside tid", "200000|-1||10");
}

static void
percentiles_lie_between_the_nearest_ranks (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (nested);

  assert_stats (trace, WK_STATS_SLICE, always, "name mean median p95",
                "outer|65000|65000|96500 inner|12500|12500|19250 tick|0|0|0 open|||");
}

static void
cpu_time_leaves_out_the_idle_task_and_reports_the_last_run_apart (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (scheduled);

  assert_stats (trace, WK_STATS_CPU, always, "cpu cpu_time utilization count unfinished_time",
                "0|140000|0.35|2|0 1|100000|0.25|1|10000");
  assert_stats (trace, WK_STATS_THREAD, (WkRange){ AT (80), AT (330) }, "tid cpu_time share count",
                "11|40000|0.5|2 12|40000|0.5|1");
}

static void
waiting_for_io_is_a_state_of_its_own (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (scheduled);

  assert_stats (trace, WK_STATS_THREAD_STATE, (WkRange){ AT (120), AT (390) },
                "tid state io_wait total unfinished_time",
                "11|D|1|180000|0 11|Running|0|40000|0 11|D|0|30000|0 11|R|0|20000|0 "
                "12|S|0|0|270000");
}

static void
a_counters_mean_is_weighted_by_time_from_its_first_value (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (MARK ("000", "I|10|start") MARK (
      "100", "C|10|queue|-1") MARK ("400", "C|10|queue|9") MARK ("500", "I|10|end"));

  assert_stats (trace, WK_STATS_COUNTER, always, "name pid count min max mean",
                "queue|10|2|-1|9|1.5");
  assert_stats (trace, WK_STATS_COUNTER, (WkRange){ AT (200), AT (400) }, "count min max mean",
                "1|-1|-1|-1");
  assert_stats (trace, WK_STATS_COUNTER, (WkRange){ AT (0), AT (100) }, "name", "");
}

static void
a_counter_of_64_bit_integers_keeps_every_digit (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (MARK ("000", "C|10|big|9223372036854775807") MARK (
      "100", "C|10|big|9223372036854775801") MARK ("300", "C|10|big|9223372036854775802"));

  assert_stats (trace, WK_STATS_COUNTER, always, "min max mean",
                "9223372036854775801|9223372036854775807|9223372036854775803");
}

static void
small_reals_survive_beside_huge_ones_that_cancel (void **state)
{
  static const double values[] = { 0.5, 1e30, -1e30, 0.5 };
  g_autoptr (WkTrace) base = wk_test_load_text (nested);
  g_autoptr (WkResultTrack) track = wk_result_track_new (base, "reals", NULL);
  g_autoptr (WkTrace) trace = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    wk_result_track_add_value (track, AT (i), values[i]);
  trace = wk_result_track_finish (track, NULL, NULL);
  assert_stats (trace, WK_STATS_COUNTER, (WkRange){ AT (0), AT (4) }, "min max mean",
                "-1e+30|1e+30|0.25");
}

static void
sorting_again_starts_from_the_first_order (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (nested);
  g_autoptr (WkStats) stats = wk_stats_new (trace, WK_STATS_SLICE, always, NULL, NULL, NULL);
  g_autoptr (WkStats) by_name =
      wk_stats_new_sorted (stats, column_called (stats, "name"), FALSE, NULL, NULL);
  g_autoptr (WkStats) by_count =
      wk_stats_new_sorted (by_name, column_called (stats, "count"), TRUE, NULL, NULL);
  g_autoptr (WkStats) instances = wk_stats_new_instances (by_name, 0, NULL, NULL);

  assert_table (by_name, "name", "inner open outer tick");
  assert_table (by_count, "name", "outer inner tick open");
  assert_table (instances, "start dur", "10000|20000 210000|5000");
}

static void
an_id_that_the_trace_gives_as_text_has_no_number (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (
      "[{\"ph\":\"X\",\"pid\":\"Browser\",\"tid\":\"UI\",\"ts\":1,\"dur\":5,\"name\":\"draw\"}]");
  g_autoptr (WkStats) sums = wk_stats_new (trace, WK_STATS_SLICE, always, NULL, NULL, NULL);
  g_autoptr (WkStats) slices = wk_stats_new_instances (sums, 0, NULL, NULL);

  assert_table (slices, "thread tid process pid", "UI||Browser|");
}

static void
a_cancelled_scan_gives_no_table (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (nested);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  g_cancellable_cancel (cancellable);
  for (WkStatsKind kind = 0; kind < WK_N_STATS_KINDS; kind++)
    {
      g_autoptr (GError) error = NULL;

      assert_null (wk_stats_new (trace, kind, always, NULL, cancellable, &error));
      assert_true (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_recursive_slice_counts_twice_in_total_and_once_in_self_time),
    cmocka_unit_test (a_slice_counts_with_its_part_inside_the_region),
    cmocka_unit_test (an_unfinished_slice_has_no_figure_but_its_number),
    cmocka_unit_test (percentiles_lie_between_the_nearest_ranks),
    cmocka_unit_test (cpu_time_leaves_out_the_idle_task_and_reports_the_last_run_apart),
    cmocka_unit_test (waiting_for_io_is_a_state_of_its_own),
    cmocka_unit_test (a_counters_mean_is_weighted_by_time_from_its_first_value),
    cmocka_unit_test (a_counter_of_64_bit_integers_keeps_every_digit),
    cmocka_unit_test (small_reals_survive_beside_huge_ones_that_cancel),
    cmocka_unit_test (sorting_again_starts_from_the_first_order),
    cmocka_unit_test (an_id_that_the_trace_gives_as_text_has_no_number),
    cmocka_unit_test (a_cancelled_scan_gives_no_table),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
