/* The store's searches and its pyramid, against plain scans of a simulated trace's rows. */

#include <math.h>

#include "wk-runs.h"
#include "wk-test.h"

#define TRIES_PER_LANE 12

static int
set_up (void **state)
{
  *state = wk_test_simulate ("--seed 9 --frames 60");
  return 0;
}

static int
tear_down (void **state)
{
  wk_trace_unref (*state);
  return 0;
}

/* A time on, or just beside, the edge of one of @lane's rows. */
static WkTime
pick_time (const WkTrace *trace, const WkLane *lane, GRand *rand)
{
  WkRow row = lane->first + g_rand_int (rand) % (lane->end - lane->first);

  return (g_rand_boolean (rand) ? wk_row_start : wk_row_end) (trace, row) +
         g_rand_int_range (rand, -1, 2);
}

static WkRange
pick_range (const WkTrace *trace, const WkLane *lane, GRand *rand)
{
  WkTime a = pick_time (trace, lane, rand);
  WkTime b = pick_time (trace, lane, rand);

  return (WkRange){ MIN (a, b), MAX (a, b) };
}

static gboolean
is_in (const WkTrace *trace, WkRow row, WkRange range)
{
  return wk_range_overlap (range, wk_row_start (trace, row), wk_row_end (trace, row)) > 0 ||
         (wk_row_start (trace, row) >= range.start && wk_row_start (trace, row) < range.end);
}

static void
lanes_tile_the_rows_in_order_and_each_row_finds_its_lane (void **state)
{
  const WkTrace *trace = *state;
  WkRow row = 0;

  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    {
      assert_int_equal (lane->first, row);
      assert_true (lane->end > lane->first);
      assert_ptr_equal (wk_trace_lane (trace, lane->track, lane->level), lane);
      for (; row < lane->end; row++)
        {
          assert_ptr_equal (wk_row_lane (trace, row), lane);
          assert_true (wk_row_start (trace, row) <= wk_row_end (trace, row));
          assert_true (row == lane->first ||
                       wk_row_end (trace, row - 1) <= wk_row_start (trace, row));
        }
    }
  assert_int_equal (row, trace->n_rows);
  assert_true (row > 10000);
}

static void
check_time (const WkTrace *trace, const WkLane *lane, WkTime time)
{
  WkRow from = lane->first;
  WkRow at = WK_NONE;

  for (WkRow row = lane->first; row < lane->end; row++)
    {
      from += wk_row_start (trace, row) < time;
      if (wk_row_start (trace, row) <= time && time < wk_row_end (trace, row))
        at = row;
    }
  assert_int_equal (wk_lane_first_from (trace, lane, time), from);
  assert_int_equal (wk_lane_row_at (trace, lane, time), at);
}

static void
a_time_or_a_range_finds_the_rows_that_a_scan_does (void **state)
{
  const WkTrace *trace = *state;
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    {
      check_time (trace, lane, G_MININT64);
      check_time (trace, lane, G_MAXINT64);
      for (int i = 0; i < TRIES_PER_LANE; i++)
        {
          WkRange range = pick_range (trace, lane, rand);
          WkRows rows = wk_lane_rows_in (trace, lane, range);

          check_time (trace, lane, pick_time (trace, lane, rand));
          for (WkRow row = lane->first; row < lane->end; row++)
            assert_int_equal (row >= rows.first && row < rows.end, is_in (trace, row, range));
        }
    }
}

static void
a_row_finds_the_arrows_that_a_scan_does (void **state)
{
  const WkTrace *trace = *state;
  g_autofree guint *n_out = g_new0 (guint, trace->n_rows);
  g_autofree guint *n_in = g_new0 (guint, trace->n_rows);

  assert_true (trace->n_flows > 0);
  for (guint i = 0; i < trace->n_flows; i++)
    {
      n_out[trace->flows[i].from]++;
      n_in[trace->flows[i].to]++;
    }
  for (WkRow row = 0; row < trace->n_rows; row++)
    {
      guint count;
      const WkFlow *flows = wk_row_flows_out (trace, row, &count);

      assert_int_equal (count, n_out[row]);
      assert_true (count == 0 || (flows[0].from == row && flows[count - 1].from == row));
      flows = wk_row_flows_in (trace, row, &count);
      assert_int_equal (count, n_in[row]);
      assert_true (count == 0 || (flows[0].to == row && flows[count - 1].to == row));
    }
}

/* ---- The pyramid ---- */

static void
assert_close (double found, double expected)
{
  if (fabs (found - expected) > expected * 1e-5)
    fail_msg ("%f should be %f", found, expected);
}

static void
check_counter_run (const WkTrace *trace, const WkRun *run)
{
  double min = INFINITY;
  double max = -INFINITY;

  for (WkRow row = run->first; row < run->first + run->count; row++)
    {
      min = fmin (min, wk_row_value (&trace->data[row]));
      max = fmax (max, wk_row_value (&trace->data[row]));
    }
  assert_true (run->node.values.min == min && run->node.values.max == max);
}

static void
check_state_run (const WkTrace *trace, const WkRun *run)
{
  double sums[WK_STATE_CLASS_ASLEEP + 1] = { 0 };

  for (WkRow row = run->first; row < run->first + run->count; row++)
    sums[wk_state_class (&trace->data[row])] +=
        (double) (wk_row_end (trace, row) - wk_row_start (trace, row));
  for (guint i = 0; i < WK_STATE_CLASS_ASLEEP; i++)
    assert_close (run->node.states[i], sums[i]);
}

static void
check_span_run (const WkTrace *trace, WkRowKind kind, const WkRun *run)
{
  const WkRow chosen = run->node.spans.row;
  gboolean any_late = FALSE;
  double longest = 0;
  double busy = 0;

  for (WkRow row = run->first; row < run->first + run->count; row++)
    {
      const WkRowData *data = &trace->data[row];
      double length = (double) (wk_row_end (trace, row) - wk_row_start (trace, row));

      if (kind == WK_ROW_SCHED && data->sched.utid == WK_UTID_IDLE)
        continue;
      any_late |= (data->flags & WK_ROW_LATE) != 0;
      longest = fmax (longest, length);
      busy += kind == WK_ROW_LOAD ? length * data->load : length;
    }
  assert_close (run->node.spans.busy, busy);
  assert_in_range (chosen, run->first, run->first + run->count - 1);
  if (any_late)
    assert_true (trace->data[chosen].flags & WK_ROW_LATE);
  else if (longest > 0)
    assert_close ((double) (wk_row_end (trace, chosen) - wk_row_start (trace, chosen)), longest);
}

static void
check_run (const WkTrace *trace, const WkRun *run, WkTime width)
{
  const WkRowKind kind = wk_row_kind (trace, run->first);

  assert_int_equal (run->node.start, wk_row_start (trace, run->first));
  assert_int_equal (run->node.end, wk_row_end (trace, run->first + run->count - 1));
  assert_true (run->count == 1 || run->node.end - run->node.start <= width);
  if (kind == WK_ROW_COUNTER)
    check_counter_run (trace, run);
  else if (kind == WK_ROW_STATE)
    check_state_run (trace, run);
  else
    check_span_run (trace, kind, run);
}

static GArray *
walk (const WkTrace *trace, const WkLane *lane, WkRange range, WkTime width)
{
  GArray *runs = g_array_new (FALSE, FALSE, sizeof (WkRun));
  WkRunWalk walk;
  WkRun batch[5];
  guint count;

  wk_run_walk_init (&walk, trace, lane, range, width);
  while ((count = wk_run_walk_next (&walk, batch, G_N_ELEMENTS (batch))) > 0)
    g_array_append_vals (runs, batch, count);
  return runs;
}

static void
runs_cover_a_lane_once_and_sum_up_their_rows (void **state)
{
  const WkTrace *trace = *state;
  guint longest = 0;

  assert_true (trace->n_digests > 0);
  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    for (WkTime width = WK_USEC; width <= 10 * WK_SEC; width *= 10)
      {
        g_autoptr (GArray) runs = walk (trace, lane, wk_trace_range (trace), width);
        WkRow next = lane->first;

        for (guint i = 0; i < runs->len; i++)
          {
            const WkRun *run = &g_array_index (runs, WkRun, i);

            assert_int_equal (run->first, next);
            check_run (trace, run, width);
            next += run->count;
            longest = MAX (longest, run->count);
          }
        assert_int_equal (next, lane->end);
      }
  assert_true (longest >= 512);
}

static void
a_range_has_just_those_runs_of_the_whole_lane_that_hold_its_rows (void **state)
{
  const WkTrace *trace = *state;
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    for (int attempt = 0; attempt < TRIES_PER_LANE; attempt++)
      {
        const WkTime width = WK_USEC << g_rand_int_range (rand, 4, 20);
        const WkRange range = pick_range (trace, lane, rand);
        const WkRows rows = wk_lane_rows_in (trace, lane, range);
        g_autoptr (GArray) all = walk (trace, lane, wk_trace_range (trace), width);
        g_autoptr (GArray) part = walk (trace, lane, range, width);
        guint count = 0;

        for (guint i = 0; i < all->len; i++)
          {
            const WkRun *run = &g_array_index (all, WkRun, i);

            if (MAX (run->first, rows.first) >= MIN (run->first + run->count, rows.end))
              continue;
            assert_true (count < part->len);
            assert_memory_equal (&g_array_index (part, WkRun, count++), run, sizeof *run);
          }
        assert_int_equal (part->len, count);
      }
}

/* So many that each has only a few rows in each spilled buffer, and none stays among the recent. */
static void
thousands_of_threads_that_take_turns_each_get_their_rows_in_order (void **state)
{
  enum
  {
    N_THREADS = 20000,
    N_TURNS = 8
  };
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (WkTrace) trace = NULL;

  for (guint i = 0; i <= N_THREADS * N_TURNS; i++)
    {
      const guint prev = i > 0 ? 1 + (i - 1) % N_THREADS : 0;

      g_string_append_printf (
          text,
          "t-%u [000] 1.%06u: sched_switch: prev_comm=t prev_pid=%u prev_prio=1 "
          "prev_state=S ==> next_comm=t next_pid=%u next_prio=1\n",
          prev, i, prev, i < N_THREADS * N_TURNS ? 1 + i % N_THREADS : 0);
    }
  trace = wk_test_load_text (text->str);
  assert_int_equal (trace->n_threads, N_THREADS + 1);
  for (WkUtid utid = 1; utid <= N_THREADS; utid++)
    {
      const WkLane *lane =
          wk_trace_lane (trace, wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_STATE), 0);

      assert_int_equal (lane->end - lane->first, 2 * N_TURNS);
      for (guint i = 0; i < 2 * N_TURNS; i++)
        assert_int_equal (wk_row_start (trace, lane->first + i),
                          WK_SEC +
                              (trace->threads[utid].tid - 1 + i / 2 * N_THREADS + i % 2) * WK_USEC);
    }
}

static void
append_turn (GString *text, guint *time, guint tid)
{
  static const char *const markers[] = { "B|1|outer", "B|1|inner", "E|1", "E|1" };

  g_string_append_printf (text,
                          "o-0 [000] 1.%06u: sched_waking: comm=t pid=%u prio=1 target_cpu=000\n",
                          (*time)++, tid);
  for (gsize i = 0; i < G_N_ELEMENTS (markers); i++)
    g_string_append_printf (text, "t-%u [000] 1.%06u: tracing_mark_write: %s\n", tid, (*time)++,
                            markers[i]);
}

/* Threads are looked up some records before they are needed, and an id may be freed in between. */
static void
among_thousands_of_threads_each_life_of_an_id_has_its_own_nested_slices (void **state)
{
  enum
  {
    N_IDS = 10000,
    N_TURNS = 3
  };
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (WkTrace) trace = NULL;
  guint time = 0;

  for (guint i = 0; i < N_IDS * N_TURNS; i++)
    {
      const guint tid = 1 + i % N_IDS;

      append_turn (text, &time, tid);
      g_string_append_printf (text, "o-0 [000] 1.%06u: sched_process_free: comm=t pid=%u prio=1\n",
                              time++, tid);
      append_turn (text, &time, tid);
    }
  trace = wk_test_load_text (text->str);
  assert_int_equal (trace->n_threads, 1 + N_IDS * (N_TURNS + 1));
  for (WkUtid utid = 1; utid < trace->n_threads; utid++)
    {
      const WkTrackId track = wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SLICES);
      const WkLane *outer = wk_trace_lane (trace, track, 0);
      const WkLane *inner = wk_trace_lane (trace, track, 1);
      const gboolean is_first_or_last = utid <= 2 * N_IDS ? utid % 2 == 1 : utid > N_IDS * N_TURNS;

      assert_int_equal (outer->end - outer->first, is_first_or_last ? 1 : 2);
      assert_int_equal (inner->end - inner->first, outer->end - outer->first);
      for (guint i = 0; i < inner->end - inner->first; i++)
        {
          assert_int_equal (trace->data[outer->first + i].slice.parent, WK_NONE);
          assert_int_equal (trace->data[inner->first + i].slice.parent, outer->first + i);
          assert_int_equal (wk_row_start (trace, inner->first + i),
                            wk_row_start (trace, outer->first + i) + WK_USEC);
        }
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (thousands_of_threads_that_take_turns_each_get_their_rows_in_order),
    cmocka_unit_test (among_thousands_of_threads_each_life_of_an_id_has_its_own_nested_slices),
    cmocka_unit_test (lanes_tile_the_rows_in_order_and_each_row_finds_its_lane),
    cmocka_unit_test (a_time_or_a_range_finds_the_rows_that_a_scan_does),
    cmocka_unit_test (a_row_finds_the_arrows_that_a_scan_does),
    cmocka_unit_test (runs_cover_a_lane_once_and_sum_up_their_rows),
    cmocka_unit_test (a_range_has_just_those_runs_of_the_whole_lane_that_hold_its_rows),
  };

  return cmocka_run_group_tests (tests, set_up, tear_down);
}
