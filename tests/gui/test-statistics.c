#include "wk-gui-pane.h"
#include "wk-locks.h"
#include "wk-phone.h"
#include "wk-statistics-pane.h"
#include "wk-tab-strip.h"

/* Chooses @tab for the whole trace, opens the row with @cell, and goes to its first instance. */
static WkRow
visit_first (const char *tab, const char *cell)
{
  GtkWidget *pane;

  wk_session_select (gui.session, &(WkSelection){ WK_SELECTION_REGION,
                                                  .range = wk_trace_range (wk_gui_trace ()) });
  wk_gui_show_pane ("statistics", WK_TYPE_STATISTICS_PANE);
  pane = wk_gui_find_widget (WK_TYPE_STATISTICS_PANE);
  wk_gui_click_label (tab);
  wk_gui_click_cell (cell);
  wk_gui_press ("Return");
  wk_gui_wait (wk_gui_find_label (" instance") != NULL);
  wk_table_select_row (wk_gui_table (), 0);
  wk_gui_press ("Return");
  wk_gui_wait (wk_gui_selected_row () != WK_NONE);
  gtk_widget_activate_action (pane, "statistics.back", NULL);
  return wk_gui_selected_row ();
}

static void
rows_of_frames_locks_and_binder_lead_to_their_instances (void **state)
{
  g_autofree char *path = wk_gui_simulate ("--frames 100 --format systrace");
  const WkTrace *trace;

  wk_gui_open (path);
  trace = wk_gui_trace ();
  /* Its sentences hold the tabs' titles too. */
  wk_gui_wait (wk_gui_find_label ("late frames in") != NULL);
  wk_gui_activate ("toggle-findings");
  wk_gui_wait (wk_gui_find_label ("late frames in") == NULL);
  assert_int_equal (wk_row_kind (trace, visit_first ("Frames", "4200")), WK_ROW_FRAME);
  assert_true (wk_slice_is_lock_wait (trace, visit_first ("Locks", "4200")));
  assert_int_equal (wk_row_track (trace, visit_first ("Binder", "system_server"))->type,
                    WK_TRACK_THREAD_BINDER);
}

static WkTrackId
first_track_of (WkTrackType type)
{
  WkTrackId track = 0;

  while (wk_gui_trace ()->tracks[track].type != type)
    track++;
  return track;
}

static void
drag_along (WkTrackId track)
{
  wk_gui_drag (1, wk_gui_track_point (track, WK_PHONE_MS (12)),
               wk_gui_track_point (track, WK_PHONE_MS (44)));
}

static void
a_drag_opens_what_suits_its_track (void **state)
{
  g_autofree char *path = wk_phone_write (0);
  const WkTrace *trace;

  wk_gui_open (path);
  trace = wk_gui_trace ();
  drag_along (trace->processes[trace->frames->upid].timeline[WK_ACTUAL]);
  wk_gui_wait (wk_gui_find_widget (WK_TYPE_STATISTICS_PANE) != NULL);
  wk_gui_look_in (WK_TYPE_STATISTICS_PANE);
  wk_gui_wait (wk_gui_cell ("com.example.app") != NULL);

  wk_gui_activate ("escape");
  drag_along (first_track_of (WK_TRACK_LOG));
  wk_gui_wait (wk_gui_find_label ("6 lines") != NULL);
}

static void
the_pane_says_when_it_sums_all_tracks (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_session_select (gui.session, &(WkSelection){ WK_SELECTION_REGION,
                                                  .range = { wk_gui_ms (10), wk_gui_ms (30) } });
  wk_gui_show_pane ("statistics", WK_TYPE_STATISTICS_PANE);
  wk_gui_wait (wk_gui_find_label ("20 ms on all tracks, from 10 ms to 30 ms") != NULL);

  wk_gui_drag (1, wk_gui_track_point (first_track_of (WK_TRACK_CPU_SCHED), wk_gui_ms (55)),
               wk_gui_track_point (first_track_of (WK_TRACK_CPU_SCHED), wk_gui_ms (90)));
  wk_gui_wait (wk_gui_find_label ("ms, from") != NULL);
  assert_null (wk_gui_find_label ("on all tracks"));
}

static void
a_right_click_on_a_track_outside_the_region_selects_its_row (void **state)
{
  g_autofree char *path = wk_phone_write (0);
  WkRow row;

  wk_gui_open (path);
  row = wk_gui_find_slice ("DrawFrames 8");
  drag_along (wk_gui_trace ()->processes[wk_gui_trace ()->frames->upid].frames);
  wk_gui_wait (wk_gui_selection ()->kind == WK_SELECTION_REGION);
  wk_gui_point_at (wk_gui_row_point (row));
  wk_gui_xdotool ("click 3");
  wk_gui_wait (wk_gui_selected_row () == row);
  wk_gui_press ("Escape");
}

static gboolean
is_in_sight (GtkWidget *strip, const char *label)
{
  GtkWidget *widget = wk_gui_find_label (label);
  GtkWidget *scroller = gtk_widget_get_next_sibling (gtk_widget_get_first_child (strip));
  graphene_rect_t bounds;

  return widget != NULL && gtk_widget_compute_bounds (widget, scroller, &bounds) &&
         bounds.origin.x >= 0 &&
         bounds.origin.x + bounds.size.width <= (float) gtk_widget_get_width (scroller);
}

static void
tabs_that_do_not_fit_get_arrows_and_the_active_one_stays_in_sight (void **state)
{
  GtkWidget *strip;
  GtkWidget *back;

  wk_gui_open_text (wk_gui_small_trace ());
  strip = gtk_widget_get_ancestor (wk_gui_find_label ("Notes"), WK_TYPE_TAB_STRIP);
  back = gtk_widget_get_first_child (strip);
  assert_false (gtk_widget_get_mapped (back));

  gtk_widget_set_margin_end (strip, gtk_widget_get_width (strip) - 400);
  wk_gui_wait (gtk_widget_get_mapped (back) && !is_in_sight (strip, "Notes"));
  wk_gui_activate ("show-notes");
  wk_gui_wait (!is_in_sight (strip, "Details") && gtk_widget_get_sensitive (back));
  wk_gui_click (wk_gui_widget_point (back));
  wk_gui_click (wk_gui_widget_point (back));
  wk_gui_wait (is_in_sight (strip, "Details"));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (rows_of_frames_locks_and_binder_lead_to_their_instances),
    wk_gui_test (a_drag_opens_what_suits_its_track),
    wk_gui_test (the_pane_says_when_it_sums_all_tracks),
    wk_gui_test (a_right_click_on_a_track_outside_the_region_selects_its_row),
    wk_gui_test (tabs_that_do_not_fit_get_arrows_and_the_active_one_stays_in_sight),
  };

  return wk_gui_run_tests (tests);
}
