#include "wk-details-pane.h"
#include "wk-gui.h"
#include "wk-sql-pane.h"
#include "wk-statistics-pane.h"

static WkTrackId
track_of (gint64 tid, WkTrackType type)
{
  WkUtid utid = wk_trace_find_thread (wk_gui_trace (), tid, wk_gui_ms (40));

  return wk_trace_thread_track (wk_gui_trace (), utid, type);
}

static WkRow
state_at (gint64 tid, double milliseconds)
{
  const WkLane *lane = wk_trace_lane (wk_gui_trace (), track_of (tid, WK_TRACK_THREAD_STATE), 0);

  return wk_lane_row_at (wk_gui_trace (), lane, wk_gui_ms (milliseconds));
}

static void
open_and_click (const char *slice)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_click (wk_gui_row_point (wk_gui_find_slice (slice)));
  assert_int_equal (wk_gui_selected_row (), wk_gui_find_slice (slice));
}

static void
assert_near_ms (WkTime time, double milliseconds)
{
  assert_in_range (time, wk_gui_ms (milliseconds - 0.2), wk_gui_ms (milliseconds + 0.2));
}

static gboolean
region_has (WkTrackId track)
{
  const GArray *tracks = wk_gui_selection ()->tracks;

  assert_non_null (tracks);
  for (guint i = 0; i < tracks->len; i++)
    if (g_array_index (tracks, WkTrackId, i) == track)
      return TRUE;
  return FALSE;
}

static void
drag_over_app (double from, double to)
{
  wk_gui_drag (1, wk_gui_track_point (track_of (100, WK_TRACK_THREAD_STATE), wk_gui_ms (from)),
               wk_gui_track_point (track_of (100, WK_TRACK_THREAD_SLICES), wk_gui_ms (to)));
}

static void
a_click_selects_a_slice_and_escape_clears_it (void **state)
{
  open_and_click ("measure");
  assert_non_null (wk_gui_find_widget (WK_TYPE_DETAILS_PANE));
  wk_gui_press ("Escape");
  assert_int_equal (wk_gui_selection ()->kind, WK_SELECTION_NONE);
}

static void
keys_step_to_neighbours_parents_and_children (void **state)
{
  static const struct
  {
    const char *key;
    double start;
  } steps[] = {
    { "period", 10 }, { "Right", 54 }, { "Up", 52 },  { "comma", 2 },
    { "Left", 2 },    { "Down", 4 },   { "Down", 4 },
  };

  open_and_click ("measure");
  for (guint i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      wk_gui_press (steps[i].key);
      assert_int_equal (wk_row_start (wk_gui_trace (), wk_gui_selected_row ()),
                        wk_gui_ms (steps[i].start));
    }
}

static void
f_zooms_to_the_selection_and_a_step_then_only_pans (void **state)
{
  WkRange fitted;

  open_and_click ("draw");
  wk_gui_press ("f");
  fitted = wk_gui_view ();
  assert_in_range (fitted.start, wk_gui_ms (9), wk_gui_ms (10));
  assert_in_range (fitted.end, wk_gui_ms (14), wk_gui_ms (15));

  wk_gui_press ("period");
  assert_in_range (wk_gui_ms (54), wk_gui_view ().start, wk_gui_view ().end);
  assert_int_equal (wk_gui_view ().end - wk_gui_view ().start, fitted.end - fitted.start);
}

static void
a_wakeup_is_followed_into_a_collapsed_process_and_back (void **state)
{
  WkLayout *layout;
  WkItemId server;

  wk_gui_open_text (wk_gui_small_trace ());
  layout = wk_timeline_get_layout (gui.timeline);
  server = wk_layout_process_item (
      layout, wk_gui_trace ()->threads[wk_row_thread (wk_gui_trace (), state_at (200, 40))].upid);
  wk_layout_set_expanded (layout, server, FALSE);
  wk_session_set_view (gui.session, (WkRange){ wk_gui_ms (1), wk_gui_ms (99) });
  wk_gui_click (wk_gui_row_point (state_at (100, 45)));
  assert_int_equal (wk_gui_selected_row (), state_at (100, 45));

  wk_gui_press ("bracketleft");
  assert_int_equal (wk_gui_selected_row (), state_at (200, 40));
  assert_true (wk_layout_is_expanded (layout, server));
  wk_gui_row_point (wk_gui_selected_row ());
  assert_int_equal (wk_gui_view ().start, wk_gui_ms (1));

  /* Forward leads to the run that the wakeup began, from where the chain goes on. */
  wk_gui_press ("bracketright");
  assert_int_equal (wk_gui_selected_row (), state_at (100, 55));
  wk_gui_press ("alt+Left");
  assert_int_equal (wk_gui_selected_row (), state_at (200, 40));
}

static void
a_drag_selects_a_region_whose_edges_can_be_moved (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  drag_over_app (60, 10);
  assert_int_equal (wk_gui_selection ()->kind, WK_SELECTION_REGION);
  assert_near_ms (wk_gui_selection ()->range.start, 10);
  assert_near_ms (wk_gui_selection ()->range.end, 60);
  assert_true (region_has (track_of (100, WK_TRACK_THREAD_SLICES)));
  assert_false (region_has (track_of (200, WK_TRACK_THREAD_SLICES)));
  assert_non_null (wk_gui_find_widget (WK_TYPE_STATISTICS_PANE));

  drag_over_app (60, 80);
  assert_near_ms (wk_gui_selection ()->range.start, 10);
  assert_near_ms (wk_gui_selection ()->range.end, 80);
  assert_true (region_has (track_of (100, WK_TRACK_THREAD_STATE)));
}

static void
a_drag_on_the_ruler_selects_all_tracks (void **state)
{
  const WkScene *scene;
  double y;

  wk_gui_open_text (wk_gui_small_trace ());
  scene = wk_timeline_get_scene (gui.timeline);
  y = (wk_scene_geometry (scene)->ruler_y + wk_scene_geometry (scene)->pinned_y) / 2.0;
  wk_gui_drag (1, wk_gui_timeline_point (wk_scene_x_of (scene, wk_gui_ms (25)), y),
               wk_gui_timeline_point (wk_scene_x_of (scene, wk_gui_ms (75)), y));
  assert_int_equal (wk_gui_selection ()->kind, WK_SELECTION_REGION);
  assert_near_ms (wk_gui_selection ()->range.start, 25);
  assert_null (wk_gui_selection ()->tracks);
}

static void
escape_gives_up_a_drag_and_keeps_the_selection (void **state)
{
  open_and_click ("measure");
  wk_gui_point_at (wk_gui_track_point (track_of (100, WK_TRACK_THREAD_STATE), wk_gui_ms (30)));
  wk_gui_xdotool ("mousedown 1 mousemove_relative 100 0");
  wk_gui_xdotool ("key Escape mouseup 1");
  assert_int_equal (wk_gui_selected_row (), wk_gui_find_slice ("measure"));
}

static void
a_mark_is_replaced_by_the_next_unless_it_is_kept (void **state)
{
  open_and_click ("measure");
  wk_gui_press ("shift+m Return period m period m");
  assert_int_equal (wk_gui_mark (), wk_gui_ms (54));

  wk_gui_press ("Escape Escape");
  assert_int_equal (wk_gui_mark (), -1);
  assert_int_equal (wk_notes_count (wk_session_get_notes (gui.session)), 1);
  assert_int_equal (wk_session_get_note (gui.session)->range.start, wk_gui_ms (4));
}

static void
a_click_leaves_the_sql_pane_on_top (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_press ("alt+5");
  wk_gui_click (wk_gui_row_point (wk_gui_find_slice ("draw")));
  assert_int_equal (wk_gui_selected_row (), wk_gui_find_slice ("draw"));
  assert_non_null (wk_gui_find_widget (WK_TYPE_SQL_PANE));
}

static void
q_hides_the_pane_and_shows_it_again (void **state)
{
  int height;

  wk_gui_open_text (wk_gui_small_trace ());
  height = gtk_widget_get_height (GTK_WIDGET (gui.timeline));
  wk_gui_press ("q");
  wk_gui_wait (gtk_widget_get_height (GTK_WIDGET (gui.timeline)) > height);
  assert_null (wk_gui_find_widget (WK_TYPE_DETAILS_PANE));
  wk_gui_press ("q");
  wk_gui_wait (gtk_widget_get_height (GTK_WIDGET (gui.timeline)) == height);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (a_click_selects_a_slice_and_escape_clears_it),
    wk_gui_test (keys_step_to_neighbours_parents_and_children),
    wk_gui_test (f_zooms_to_the_selection_and_a_step_then_only_pans),
    wk_gui_test (a_wakeup_is_followed_into_a_collapsed_process_and_back),
    wk_gui_test (a_drag_selects_a_region_whose_edges_can_be_moved),
    wk_gui_test (a_drag_on_the_ruler_selects_all_tracks),
    wk_gui_test (escape_gives_up_a_drag_and_keeps_the_selection),
    wk_gui_test (a_mark_is_replaced_by_the_next_unless_it_is_kept),
    wk_gui_test (a_click_leaves_the_sql_pane_on_top),
    wk_gui_test (q_hides_the_pane_and_shows_it_again),
  };

  return wk_gui_run_tests (tests);
}
