#include "wk-gui-pane.h"
#include "wk-locks.h"
#include "wk-statistics-pane.h"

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

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (rows_of_frames_locks_and_binder_lead_to_their_instances),
  };

  return wk_gui_run_tests (tests);
}
