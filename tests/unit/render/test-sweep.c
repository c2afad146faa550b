/* Holds the columns that painters get against a plain scan of every row. */

#include "wk-test.h"

#include <math.h>

#include "wk-sweep.h"

#define WIDTH 173
#define N_VIEWS 12

typedef void (*Check) (const WkTrace *trace, const WkLane *lane, const WkColumns *columns);

static int
load_trace (void **state)
{
  *state = wk_test_simulate ("--seed 5 --frames 400");
  return 0;
}

static int
free_trace (void **state)
{
  wk_trace_unref (*state);
  return 0;
}

/* From the whole trace down to microseconds. */
static void
check_lanes (const WkTrace *trace, WkRowKind kind, Check check)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  WkRange bounds = wk_view_bounds (trace);
  guint checked = 0;

  for (guint i = 0; i < N_VIEWS; i++)
    {
      WkTime edges[WIDTH + 1];
      WkViewport viewport = wk_viewport_make (
          wk_view_zoom (bounds, bounds, g_rand_double (random), pow (0.3, i)), WIDTH);
      WkColumns columns = wk_columns_make (&viewport, edges);

      for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
        if (wk_track_info (trace->tracks[lane->track].type)->rows == kind)
          {
            check (trace, lane, &columns);
            checked++;
          }
    }
  assert_true (checked > 0);
}

static int
first_column (const WkTrace *trace, const WkColumns *columns, WkRow row)
{
  return MAX (0, wk_viewport_column (columns->viewport, wk_row_start (trace, row)));
}

static int
last_column (const WkTrace *trace, const WkColumns *columns, WkRow row)
{
  return MIN (WIDTH - 1, wk_viewport_column (columns->viewport, wk_row_end (trace, row)));
}

static void
check_slices (const WkTrace *trace, const WkLane *lane, const WkColumns *columns)
{
  WkWinner winners[WIDTH];
  WkSpan spans[WIDTH];
  WkSpanSweep sweep = { .min_width = 4, .winners = winners, .spans = spans };
  gboolean any = wk_sweep_spans (columns, trace, lane, &sweep);
  float longest[WIDTH];
  guint span = 0;

  for (int x = 0; x < WIDTH; x++)
    longest[x] = -1;
  for (WkRow row = lane->first; row < lane->end; row++)
    {
      int first = first_column (trace, columns, row);
      int last = last_column (trace, columns, row);

      for (int x = first; x <= last; x++)
        longest[x] =
            MAX (longest[x], (float) (wk_row_end (trace, row) - wk_row_start (trace, row)));
      if (last - first >= sweep.min_width)
        {
          while (span < sweep.n_spans && spans[span].row != row)
            span++;
          assert_true (span < sweep.n_spans);
        }
    }

  for (int x = 0; x < WIDTH; x++)
    {
      assert_int_equal (any && winners[x].key != WK_NONE, longest[x] >= 0);
      /* A summary that straddles two columns lends its longest row to both. */
      if (longest[x] >= 0)
        assert_true (winners[x].weight == longest[x] ||
                     (winners[x].weight > longest[x] &&
                      winners[x].weight <= (float) columns->viewport->column_time));
    }
}

static void
slices_fill_exactly_the_columns_that_they_touch (void **state)
{
  check_lanes (*state, WK_ROW_SLICE, check_slices);
}

static void
check_blurred_slices (const WkTrace *trace, const WkLane *lane, const WkColumns *sharp)
{
  WkColumns blurred = { sharp->viewport, sharp->edges, WK_MAX_BLUR };
  WkWinner winners[WIDTH];
  WkSpan spans[WIDTH];
  WkSpanSweep sweep = { .min_width = 4, .winners = winners, .spans = spans };
  gboolean any = wk_sweep_spans (&blurred, trace, lane, &sweep);

  for (int x = 0; x < WIDTH; x++)
    {
      const WkTime reach = WK_MAX_BLUR * sharp->viewport->column_time;
      WkRange column = { sharp->edges[x], sharp->edges[x + 1] };
      WkRows touching = wk_lane_rows_in (trace, lane, column);
      WkRows near =
          wk_lane_rows_in (trace, lane, (WkRange){ column.start - reach, column.end + reach });
      gboolean filled = any && winners[x].key != WK_NONE;

      if (touching.first < touching.end)
        assert_true (filled);
      else if (filled && wk_lane_row_at (trace, lane, column.start - 1) == WK_NONE)
        assert_true (near.end - near.first >= 1U << WK_PYRAMID_BASE_BITS);
    }
}

static void
blur_hides_no_slice_and_closes_gaps_only_in_a_crowd (void **state)
{
  check_lanes (*state, WK_ROW_SLICE, check_blurred_slices);
}

static void
check_values (const WkTrace *trace, const WkLane *lane, const WkColumns *columns)
{
  WkExtremes swept[WIDTH];
  WkExtremes scanned[WIDTH];
  WkExtremes whole = { INFINITY, -INFINITY };
  gboolean any = wk_sweep_values (columns, trace, lane, swept, NULL);

  for (int x = 0; x < WIDTH; x++)
    scanned[x] = whole;
  for (WkRow row = lane->first; row < lane->end; row++)
    {
      double value = wk_row_value (&trace->data[row]);

      whole = (WkExtremes){ MIN (whole.min, value), MAX (whole.max, value) };
      for (int x = first_column (trace, columns, row); x <= last_column (trace, columns, row); x++)
        scanned[x] = (WkExtremes){ MIN (scanned[x].min, value), MAX (scanned[x].max, value) };
    }

  assert_true (wk_lane_extremes (trace, lane).min == whole.min);
  assert_true (wk_lane_extremes (trace, lane).max == whole.max);
  for (int x = 0; x < WIDTH; x++)
    {
      assert_int_equal (any && swept[x].min <= swept[x].max, scanned[x].min <= scanned[x].max);
      if (!any)
        continue;
      assert_true (swept[x].min <= scanned[x].min && swept[x].max >= scanned[x].max);
      if (x > 0 && x < WIDTH - 1)
        assert_true (swept[x].max <=
                     MAX (scanned[x].max, MAX (scanned[x - 1].max, scanned[x + 1].max)));
    }
}

static void
a_counter_keeps_every_spike_within_a_column_of_its_place (void **state)
{
  check_lanes (*state, WK_ROW_COUNTER, check_values);
}

/* Sums that run from the left edge may be off by what one summary can carry over each end. */
static void
assert_sums_agree (const WkColumns *columns, const double *swept, const double *scanned)
{
  double slack = 2.01 * (double) (columns->viewport->column_time + 1);
  double difference = 0;

  for (int x = 0; x < WIDTH; x++)
    {
      difference += swept[x] - scanned[x];
      assert_true (fabs (difference) <= slack);
      assert_true (scanned[x] == 0 || swept[x] > 0);
    }
}

static void
scan_time (const WkTrace *trace, const WkColumns *columns, WkRow row, double *sums)
{
  for (int x = first_column (trace, columns, row); x <= last_column (trace, columns, row); x++)
    sums[x] += (double) wk_range_overlap ((WkRange){ columns->edges[x], columns->edges[x + 1] },
                                          wk_row_start (trace, row), wk_row_end (trace, row));
}

static void
check_states (const WkTrace *trace, const WkLane *lane, const WkColumns *columns)
{
  WkShares shares[WIDTH] = { 0 };
  WkSpan spans[WIDTH];
  WkSpanSweep sweep = { .min_width = 4, .spans = spans };

  wk_sweep_states (columns, trace, lane, shares, &sweep);
  for (WkStateClass wanted = 0; wanted < WK_STATE_CLASS_ASLEEP; wanted++)
    {
      double swept[WIDTH];
      double scanned[WIDTH] = { 0 };

      for (WkRow row = lane->first; row < lane->end; row++)
        if (wk_state_class (&trace->data[row]) == wanted)
          scan_time (trace, columns, row, scanned);
      for (int x = 0; x < WIDTH; x++)
        swept[x] = shares[x].time[wanted];
      assert_sums_agree (columns, swept, scanned);
    }
}

static void
states_are_shared_out_by_time (void **state)
{
  check_lanes (*state, WK_ROW_STATE, check_states);
}

static void
check_load (const WkTrace *trace, const WkLane *lane, const WkColumns *columns)
{
  float busy[WIDTH] = { 0 };
  double swept[WIDTH];
  double scanned[WIDTH] = { 0 };

  wk_sweep_busy (columns, trace, lane, 1, busy);
  for (WkRow row = lane->first; row < lane->end; row++)
    if (trace->data[row].sched.utid != WK_UTID_IDLE)
      scan_time (trace, columns, row, scanned);
  for (int x = 0; x < WIDTH; x++)
    swept[x] = busy[x];
  assert_sums_agree (columns, swept, scanned);
}

static void
a_cpus_load_leaves_out_the_idle_task (void **state)
{
  check_lanes (*state, WK_ROW_SCHED, check_load);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (slices_fill_exactly_the_columns_that_they_touch),
    cmocka_unit_test (blur_hides_no_slice_and_closes_gaps_only_in_a_crowd),
    cmocka_unit_test (a_counter_keeps_every_spike_within_a_column_of_its_place),
    cmocka_unit_test (states_are_shared_out_by_time),
    cmocka_unit_test (a_cpus_load_leaves_out_the_idle_task),
  };

  return cmocka_run_group_tests (tests, load_trace, free_trace);
}
