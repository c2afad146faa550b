#include "wk-compare-window.h"
#include "wk-flame-chart.h"
#include "wk-gui-pane.h"

#define BEFORE "--format systrace --seed 1"
#define AFTER "--format systrace --seed 2 --slow-down measure"

static WkCompareWindow *window;

static void
await_window (void)
{
  wk_gui_wait (wk_gui_find_widget (WK_TYPE_COMPARE_WINDOW) != NULL);
  window = WK_COMPARE_WINDOW (wk_gui_find_widget (WK_TYPE_COMPARE_WINDOW));
  wk_gui_focus (GTK_WIDGET (window));
  wk_gui_wait (wk_compare_window_get_comparison (window) != NULL);
  wk_gui_look_in (WK_TYPE_COMPARE_WINDOW);
}

static void
compare_with (const char *path)
{
  g_action_group_activate_action (G_ACTION_GROUP (gui.window), "compare-with",
                                  g_variant_new_string (path));
}

static void
compare_files (const char *before, const char *after)
{
  wk_gui_open (after);
  compare_with (before);
  await_window ();
}

static void
compare_runs (void)
{
  g_autofree char *before = wk_gui_simulate (BEFORE);
  g_autofree char *after = wk_gui_simulate (AFTER);

  compare_files (before, after);
  wk_gui_wait (wk_gui_cell ("Slower") != NULL);
}

static WkSession *
session_of (WkSide side)
{
  return wk_compare_window_get_session (window, side);
}

static WkRange
selected (WkSide side)
{
  WkRange range = { -1, -1 };

  wk_session_get_selected_range (session_of (side), &range);
  return range;
}

static void
settle (void)
{
  wk_gui_wait (wk_timeline_is_settled (wk_compare_window_get_timeline (window, WK_BEFORE)) &&
               wk_timeline_is_settled (wk_compare_window_get_timeline (window, WK_AFTER)));
}

/* The two times lie one above the other, in views of one length. */
static void
assert_aligned (WkTime before, WkTime after)
{
  const WkRange upper = wk_session_get_view (session_of (WK_BEFORE));
  const WkRange lower = wk_session_get_view (session_of (WK_AFTER));

  assert_int_equal (before - upper.start, after - lower.start);
  assert_int_equal (before - upper.end, after - lower.end);
}

static gboolean
shows_selection (WkSide side)
{
  const WkScene *scene = wk_timeline_get_scene (wk_compare_window_get_timeline (window, side));
  const WkRange range = selected (side);

  for (int y = 0; scene != NULL && y < wk_scene_spec (scene)->height; y++)
    if (wk_scene_hit (scene, wk_scene_x_of (scene, (range.start + range.end) / 2), y, NULL).row ==
        wk_session_get_selection (session_of (side))->id)
      return TRUE;
  return FALSE;
}

static void
two_tabs_are_ranked_filtered_copied_and_swapped (void **state)
{
  g_autofree char *before = wk_gui_simulate (BEFORE);
  g_autofree char *after = wk_gui_simulate (AFTER);
  g_auto (GStrv) lines = NULL;

  wk_gui_open (before);
  wk_gui_open (after);
  wk_gui_press ("ctrl+d");
  wk_gui_wait (wk_gui_find_label ("Compare Traces") != NULL);
  wk_gui_focus (wk_gui_find_label ("Compare Traces"));
  wk_gui_press ("Return");
  await_window ();
  wk_gui_wait (wk_gui_find_label ("Regression: “measure” in org.example.simulated") != NULL);
  wk_gui_wait (wk_gui_cell ("Slower") != NULL);
  lines = wk_gui_copy_table ();
  assert_true (g_str_has_prefix (lines[0], "Name\tVerdict\tChange (ms)"));
  assert_true (g_str_has_prefix (lines[1], "measure\tSlower\t"));

  wk_gui_press ("Return");
  wk_gui_wait (wk_gui_find_label ("Aligned on: “measure”") != NULL);
  wk_gui_press ("Escape");
  gtk_drop_down_set_selected (GTK_DROP_DOWN (wk_gui_pane_widget (GTK_TYPE_DROP_DOWN)), 1);
  wk_gui_wait (wk_gui_cell ("Slower") != NULL);
  assert_string_equal (wk_comparison_request (wk_compare_window_get_comparison (window))->process,
                       "org.example.simulated");

  wk_gui_press ("x");
  wk_gui_wait (wk_gui_cell ("Faster") != NULL);
  assert_non_null (wk_gui_find_label ("No regression. Improved: “measure”"));

  wk_gui_press ("ctrl+Page_Down");
  wk_gui_wait (wk_gui_cell ("95th percentile") != NULL);
  wk_gui_press ("ctrl+f");
  wk_gui_type ("MEDIAN x");
  wk_gui_wait (wk_gui_find_label ("No row matches") != NULL);
  wk_gui_press ("BackSpace BackSpace");
  wk_gui_wait (wk_table_get_n_rows (wk_gui_table ()) == 1 && wk_gui_cell ("Median") != NULL);
}

static void
save_table_as (const char *path)
{
  GtkWidget *dialog;

  g_action_group_activate_action (G_ACTION_GROUP (window), "save-table-csv", NULL);
  wk_gui_wait ((dialog = wk_gui_find_widget (GTK_TYPE_FILE_CHOOSER_DIALOG)) != NULL);
  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), path);
  gtk_dialog_response (GTK_DIALOG (dialog), GTK_RESPONSE_ACCEPT);
}

static void
a_table_is_saved_with_every_digit (void **state)
{
  g_autofree char *path = wk_test_path ("changes.csv");
  g_autofree char *text = NULL;

  compare_runs ();
  save_table_as (path);
  wk_gui_wait (wk_gui_find_label ("Saved changes.csv") != NULL);
  assert_ptr_equal (gtk_widget_get_root (wk_gui_find_label ("Saved changes.csv")), window);
  assert_true (g_file_get_contents (path, &text, NULL, NULL));
  assert_true (g_regex_match_simple ("^Name,Verdict,.*\\Rmeasure,Slower,\\d+\\.\\d{6},", text,
                                     G_REGEX_MULTILINE, 0));
  assert_true (g_regex_match_simple (",Noise,-\\d+\\.\\d{6},-", text, 0, 0));
}

static void
a_row_leads_to_timelines_that_move_together (void **state)
{
  WkRange view;

  compare_runs ();
  wk_gui_press ("ctrl+f");
  wk_gui_type ("flush comm");
  wk_gui_wait (wk_table_get_n_rows (wk_gui_table ()) == 1);
  wk_gui_click_cell ("flush commands");
  wk_gui_press ("Return");
  wk_gui_wait (wk_gui_find_label ("Aligned on: “flush commands”") != NULL);
  wk_gui_wait (shows_selection (WK_BEFORE) && shows_selection (WK_AFTER));
  assert_aligned (selected (WK_BEFORE).start, selected (WK_AFTER).start);

  view = wk_session_get_view (session_of (WK_BEFORE));
  wk_gui_press ("s d");
  settle ();
  assert_int_not_equal (wk_session_get_view (session_of (WK_BEFORE)).start, view.start);
  assert_aligned (selected (WK_BEFORE).start, selected (WK_AFTER).start);

  /* The next one on one side only, and then the other side's of the same number. */
  wk_gui_press ("Left shift+l");
  assert_aligned (selected (WK_BEFORE).start, selected (WK_AFTER).start);
  wk_gui_press ("Up l");
  wk_gui_wait (wk_gui_find_label ("Aligned on: DrawFrames") != NULL);
  assert_aligned (selected (WK_BEFORE).start, selected (WK_AFTER).start);
  assert_int_equal (wk_session_get_trace (session_of (WK_BEFORE))
                        ->data[wk_session_get_selection (session_of (WK_BEFORE))->id]
                        .depth,
                    0);

  g_action_group_activate_action (G_ACTION_GROUP (window), "align-frame", NULL);
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    assert_int_equal (selected (side).start,
                      wk_session_get_trace (session_of (side))->frames[0].start);

  wk_gui_press ("x 0");
  settle ();
  assert_aligned (selected (WK_BEFORE).start, selected (WK_AFTER).start);
  wk_gui_press ("y");
  wk_gui_follow_tab ();
  assert_ptr_equal (wk_gui_trace (), wk_session_get_trace (session_of (WK_BEFORE)));
  assert_int_equal (wk_gui_selected_row (), wk_session_get_selection (session_of (WK_BEFORE))->id);
}

/* The view of the upper one must begin before time zero. */
static void
timelines_stay_aligned_beyond_the_ends_of_a_trace (void **state)
{
  g_autofree char *before =
      wk_test_write ("early.json",
                     "[{\"ph\":\"X\",\"name\":\"work\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":900},"
                     "{\"ph\":\"C\",\"name\":\"n\",\"pid\":1,\"ts\":5,\"args\":{\"v\":3}}]",
                     -1);
  g_autofree char *after = wk_test_write (
      "late.json",
      "[{\"ph\":\"X\",\"name\":\"wait\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":10},"
      "{\"ph\":\"X\",\"name\":\"work\",\"pid\":1,\"tid\":1,\"ts\":5000,\"dur\":500}]",
      -1);

  compare_files (before, after);
  wk_gui_click_cell ("work");
  wk_gui_press ("Return");
  wk_gui_press ("0");
  settle ();
  assert_int_equal (wk_session_get_view (session_of (WK_BEFORE)).start, -5 * WK_MSEC);
  assert_aligned (0, 5 * WK_MSEC);
  wk_gui_wait (shows_selection (WK_BEFORE) && shows_selection (WK_AFTER));
}

static void
the_flame_graph_opens_on_the_regression (void **state)
{
  WkFlameChart *chart;
  const GArray *boxes;
  guint n_found = 0;

  compare_runs ();
  wk_gui_press ("ctrl+2");
  wk_gui_wait (wk_gui_pane_widget (WK_TYPE_FLAME_CHART) != NULL);
  chart = WK_FLAME_CHART (wk_gui_pane_widget (WK_TYPE_FLAME_CHART));
  wk_gui_wait (wk_flame_chart_is_zoomed (chart) && wk_flame_chart_get_boxes (chart) != NULL);
  boxes = wk_flame_chart_get_boxes (chart);
  for (guint i = 0; i < boxes->len; i++)
    {
      const WkCallNode *node = g_array_index (boxes, WkFlameBox, i).node;

      if (g_str_equal (wk_trace_string (wk_session_get_trace (session_of (WK_AFTER)), node->name),
                       "measure"))
        n_found += node->calls;
    }
  assert_int_equal (n_found, 100);

  wk_gui_press ("j");
  wk_gui_wait (wk_gui_find_label ("Aligned on: “Choreographer#doFrame *”") != NULL);
}

static void
the_selection_is_compared_with_the_mark_and_outlives_its_tab (void **state)
{
  g_autofree char *path = wk_gui_simulate (BEFORE);
  WkRange ranges[WK_N_SIDES];
  WkTime start;

  wk_gui_open (path);
  start = wk_gui_trace ()->summary->bounds.start;
  ranges[WK_BEFORE] = (WkRange){ start, start + 500 * WK_MSEC };
  ranges[WK_AFTER] = (WkRange){ start + 600 * WK_MSEC, start + 1600 * WK_MSEC };
  wk_session_select (gui.session,
                     &(WkSelection){ WK_SELECTION_REGION, .range = ranges[WK_BEFORE] });
  wk_gui_press ("m ctrl+shift+m");
  wk_gui_wait (wk_gui_find_label ("then select another") != NULL);
  wk_session_select (gui.session, &(WkSelection){ WK_SELECTION_REGION, .range = ranges[WK_AFTER] });
  wk_gui_press ("ctrl+shift+m");
  await_window ();
  assert_memory_equal (wk_comparison_request (wk_compare_window_get_comparison (window))->ranges,
                       ranges, sizeof ranges);
  assert_non_null (wk_gui_find_label ("After is 2.00 times as long"));
  assert_aligned (ranges[WK_BEFORE].start, ranges[WK_AFTER].start);

  wk_gui_activate ("new-tab");
  wk_gui_activate ("close-other-tabs");
  g_action_group_activate_action (G_ACTION_GROUP (window), "same-work", NULL);
  wk_gui_wait (wk_compare_window_get_comparison (window) != NULL);
  assert_null (wk_gui_find_label ("After is 2.00 times as long"));
  wk_gui_press ("ctrl+3");
  wk_gui_press ("y");
  wk_gui_wait (wk_gui_find_label ("tab was closed") != NULL);
}

static void
profiles_open_on_the_flame_graph (void **state)
{
  g_autofree char *before = wk_test_write ("before.folded", "main;parse 10\nmain;draw 30\n", -1);
  g_autofree char *after = wk_test_write ("after.folded", "main;parse 25\nmain;draw 30\n", -1);

  wk_window_open_path (gui.window, after);
  wk_gui_wait (wk_gui_status_is ("ready"));
  compare_with (before);
  await_window ();
  wk_gui_wait (wk_gui_find_label ("none of it is tested against noise") != NULL);
  wk_gui_press ("ctrl+3 x");
  wk_gui_wait (wk_gui_find_label ("Before: after.folded") != NULL &&
               wk_gui_find_label ("Widths are After") != NULL);
}

static void
a_file_that_is_no_trace_shows_its_error_and_no_comparison (void **state)
{
  g_autofree char *path = wk_test_write ("notes.txt", "Not a trace at all.\n", -1);

  wk_gui_open_text (wk_gui_small_trace ());
  compare_with (path);
  wk_gui_wait (wk_gui_status_is ("error"));
  assert_null (wk_gui_find_widget (WK_TYPE_COMPARE_WINDOW));
}

static void
a_window_that_closes_while_it_compares_is_freed (void **state)
{
  WkCompareRequest request = { 0 };

  wk_gui_open_text (wk_gui_small_trace ());
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      request.traces[side] = wk_gui_trace ();
      request.ranges[side] = wk_trace_range (wk_gui_trace ());
    }
  window = wk_compare_window_new (gtk_window_get_application (GTK_WINDOW (gui.window)), &request);
  g_object_add_weak_pointer (G_OBJECT (window), (gpointer *) &window);
  gtk_window_present (GTK_WINDOW (window));
  gtk_window_close (GTK_WINDOW (window));
  wk_gui_wait (window == NULL);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (two_tabs_are_ranked_filtered_copied_and_swapped),
    wk_gui_test (a_table_is_saved_with_every_digit),
    wk_gui_test (a_row_leads_to_timelines_that_move_together),
    wk_gui_test (timelines_stay_aligned_beyond_the_ends_of_a_trace),
    wk_gui_test (the_flame_graph_opens_on_the_regression),
    wk_gui_test (the_selection_is_compared_with_the_mark_and_outlives_its_tab),
    wk_gui_test (profiles_open_on_the_flame_graph),
    wk_gui_test (a_file_that_is_no_trace_shows_its_error_and_no_comparison),
    wk_gui_test (a_window_that_closes_while_it_compares_is_freed),
  };

  /* A file chooser needs it for the list of recent files. */
  g_set_prgname ("wakeline");
  return wk_gui_run_tests (tests);
}
