#include "wk-test.h"

#include "wk-navigate.h"

#define MARK(us, text) "app-10 (10) [000] .... 1.000" us ": tracing_mark_write: " text "\n"

/* Returns how many slices have a child. */
static guint
check_first_children (const WkTrace *trace)
{
  g_autofree WkRow *first = g_new (WkRow, trace->n_rows);
  guint n_parents = 0;

  memset (first, 0xff, trace->n_rows * sizeof (WkRow));
  for (WkRow row = 0; row < trace->n_rows; row++)
    {
      WkRow parent = wk_row_parent (trace, row);

      if (parent != WK_NONE && (first[parent] == WK_NONE ||
                                wk_row_start (trace, row) < wk_row_start (trace, first[parent])))
        first[parent] = row;
    }
  for (WkRow row = 0; row < trace->n_rows; row++)
    {
      assert_int_equal (wk_row_first_child (trace, row), first[row]);
      n_parents += first[row] != WK_NONE;
    }
  return n_parents;
}

static void
the_first_child_is_the_earliest_slice_with_that_parent (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 5 --frames 20");

  assert_true (check_first_children (trace) > 0);
}

static void
an_instant_on_an_edge_belongs_to_its_own_parent (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (
      MARK ("001", "B|10|a") MARK ("002", "I|10|last in a") MARK ("002", "E|10")
          MARK ("002", "B|10|childless") MARK ("003", "E|10") MARK ("003", "B|10|c")
              MARK ("003", "I|10|first in c") MARK ("004", "E|10"));

  assert_int_equal (check_first_children (trace), 2);
}

static void
children_are_found_among_async_slices_that_overlap (void **state)
{
  g_autoptr (WkTrace) trace =
      wk_test_load_text (MARK ("001", "G|10|track|a|1") MARK ("002", "G|10|track|b|2")
                             MARK ("003", "G|10|track|in a|1") MARK ("004", "G|10|track|in b|2")
                                 MARK ("005", "H|10|track|1") MARK ("006", "H|10|track|2")
                                     MARK ("007", "H|10|track|1") MARK ("008", "H|10|track|2"));

  assert_int_equal (check_first_children (trace), 2);
}

static void
stepping_along_a_lane_visits_all_but_the_idle_task (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 5 --frames 20");

  for (guint32 i = 0; i < trace->n_lanes; i++)
    {
      WkRow previous = WK_NONE;

      for (WkRow row = trace->lanes[i].first; row < trace->lanes[i].end; row++)
        {
          if (wk_row_kind (trace, row) == WK_ROW_SCHED &&
              trace->data[row].sched.utid == WK_UTID_IDLE)
            continue;
          assert_int_equal (wk_row_previous (trace, row), previous);
          if (previous != WK_NONE)
            assert_int_equal (wk_row_next (trace, previous), row);
          previous = row;
        }
      if (previous != WK_NONE)
        assert_int_equal (wk_row_next (trace, previous), WK_NONE);
    }
}

static void
every_kind_of_selection_leads_to_its_time_thread_and_track (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (MARK ("001", "B|10|a") MARK ("005", "E|10"));
  WkUtid utid = wk_trace_event (trace, 0).utid;
  WkTrackId track = wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SLICES);
  const WkSelection selections[] = {
    { WK_SELECTION_ROW, wk_trace_lane (trace, track, 0)->first },
    { WK_SELECTION_THREAD, utid },
    { WK_SELECTION_PROCESS, trace->threads[utid].upid },
    { WK_SELECTION_EVENT, 1 },
  };
  WkRange range;

  for (guint i = 0; i < G_N_ELEMENTS (selections); i++)
    {
      assert_true (wk_selection_get_range (trace, &selections[i], &range));
      assert_int_equal (range.start - WK_SEC,
                        selections[i].kind == WK_SELECTION_EVENT ? 5000 : 1000);
      assert_int_equal (range.end - WK_SEC, 5000);
      assert_int_equal (wk_selection_get_thread (trace, &selections[i]), utid);
      assert_int_equal (wk_selection_get_track (trace, &selections[i]), track);
    }
  assert_false (wk_selection_get_range (trace, &(WkSelection){ 0 }, &range));
  assert_int_equal (wk_selection_get_track (trace, &(WkSelection){ 0 }), WK_NONE);
}

static void
a_copy_keeps_its_tracks_and_regions_compare_by_them (void **state)
{
  WkSelection region = { WK_SELECTION_REGION, .range = { 1, 2 } };
  g_auto (WkSelection) first = { 0 };
  g_auto (WkSelection) second = region;

  region.tracks = g_array_append_vals (g_array_new (FALSE, FALSE, 4), &(WkTrackId){ 7 }, 1);
  wk_selection_copy (&first, &region);
  wk_selection_clear (&region);
  wk_selection_copy (&first, &first);
  assert_false (wk_selection_equal (&first, &second));

  second.tracks = g_array_copy (first.tracks);
  assert_true (wk_selection_equal (&first, &second));
  g_array_index (second.tracks, WkTrackId, 0) = 8;
  assert_false (wk_selection_equal (&first, &second));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (the_first_child_is_the_earliest_slice_with_that_parent),
    cmocka_unit_test (an_instant_on_an_edge_belongs_to_its_own_parent),
    cmocka_unit_test (children_are_found_among_async_slices_that_overlap),
    cmocka_unit_test (stepping_along_a_lane_visits_all_but_the_idle_task),
    cmocka_unit_test (every_kind_of_selection_leads_to_its_time_thread_and_track),
    cmocka_unit_test (a_copy_keeps_its_tracks_and_regions_compare_by_them),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
