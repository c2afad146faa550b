#include "wk-coloring.h"
#include "wk-gui-pane.h"
#include "wk-histogram-chart.h"
#include "wk-histogram-pane.h"
#include "wk-phone.h"
#include "wk-results-pane.h"
#include "wk-statistics-pane.h"

#define N_SLICES 5000

static gboolean
is_selected (double milliseconds)
{
  return wk_gui_selected_row () != WK_NONE &&
         wk_row_start (wk_gui_trace (), wk_gui_selected_row ()) == wk_gui_ms (milliseconds);
}

static gboolean
shows_slice (const char *name)
{
  WkLayout *layout = wk_timeline_get_layout (gui.timeline);
  const WkSelection slice = { WK_SELECTION_ROW, wk_gui_find_slice (name) };

  return wk_layout_item_box (layout, wk_layout_selection_item (layout, &slice)).height > 0;
}

/* Slice i starts i milliseconds after wk_gui_ms (0), and reads the file "fi.png". */
static void
open_reads (void)
{
  g_autoptr (GString) text = g_string_new ("[");

  for (guint i = 0; i < N_SLICES; i++)
    g_string_append_printf (text,
                            "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"Read\",\"ts\":%u000,"
                            "\"dur\":500,\"args\":{\"file\":\"f%u.png\"}},\n",
                            100000 + i, i);
  wk_gui_open_text (text->str);
}

static void
an_expression_finds_arguments_and_a_wrong_one_says_where (void **state)
{
  open_reads ();
  wk_gui_press ("slash alt+r");
  wk_gui_type ("f12(3|4");
  wk_gui_wait (wk_gui_find_label ("error at character 7"));
  wk_gui_type (")[.]");
  wk_gui_wait (wk_gui_find_label ("2 matches"));
  assert_null (wk_gui_find_label ("error at character"));

  wk_gui_press ("ctrl+Return");
  wk_gui_show_pane ("results", WK_TYPE_RESULTS_PANE);
  wk_gui_click_cell ("Read · args.file=f124.png");
  wk_gui_wait (is_selected (124) && wk_gui_find_label ("2 of 2"));

  wk_gui_activate ("toggle-search-arguments");
  wk_gui_wait (wk_gui_find_label ("No matches") && wk_table_get_n_rows (wk_gui_table ()) == 0);
}

static void
the_list_and_the_timeline_follow_each_other (void **state)
{
  open_reads ();
  wk_gui_press ("slash");
  wk_gui_type ("read");
  wk_gui_wait (wk_gui_find_label ("5000 matches"));
  wk_gui_press ("ctrl+Return");
  wk_gui_show_pane ("results", WK_TYPE_RESULTS_PANE);
  wk_gui_wait (wk_gui_cell ("Read"));
  wk_gui_press ("End Up");
  wk_gui_wait (is_selected (N_SLICES - 2) && wk_gui_find_label ("4999 of 5000"));

  wk_gui_press ("ctrl+f Return Return");
  wk_gui_wait (is_selected (0) && wk_table_get_cursor (wk_gui_table ()) == 0);
  wk_gui_press ("alt+Left");
  wk_gui_wait (is_selected (N_SLICES - 1) && wk_gui_find_label ("5000 of 5000"));

  wk_gui_press ("alt+c");
  wk_gui_wait (wk_gui_find_label ("No matches"));
  wk_gui_press ("Escape");
  wk_gui_wait (wk_gui_find_label ("Results") == NULL);
}

static void
a_line_of_the_log_is_found (void **state)
{
  g_autofree char *path = wk_phone_write (0);

  wk_gui_open (path);
  wk_gui_activate ("find('fence is')");
  wk_gui_wait (wk_gui_find_label ("1 of 1"));
  assert_int_equal (wk_row_kind (wk_gui_trace (), wk_gui_selected_row ()), WK_ROW_LOG);
}

static WkColor
overview_color (double milliseconds)
{
  const WkScene *scene = wk_timeline_get_scene (gui.timeline);

  return wk_gui_color_at (wk_gui_timeline_point (wk_scene_x_of (scene, wk_gui_ms (milliseconds)),
                                                 wk_scene_geometry (scene)->ruler_y - 6));
}

static void
matches_mark_the_overview_and_can_choose_the_tracks (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_press ("slash");
  wk_gui_type ("serve <");
  wk_gui_wait (wk_gui_find_label ("1 match"));
  wk_gui_settle ();
  wk_gui_wait (overview_color (32) == wk_palette_get (FALSE)->match);
  assert_int_not_equal (overview_color (60), wk_palette_get (FALSE)->match);

  wk_gui_press ("alt+t");
  wk_gui_wait (!shows_slice ("draw"));
  wk_gui_settle ();
  wk_gui_row_point (wk_gui_find_slice ("serve <b>&"));
  wk_gui_press ("Escape");
  wk_gui_wait (shows_slice ("draw"));
}

static void
the_track_filter_takes_a_name_or_an_id (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_press ("ctrl+l");
  wk_gui_type ("200");
  wk_gui_wait (wk_gui_find_label ("1 of ") && !shows_slice ("draw") && shows_slice ("serve <b>&"));
  wk_gui_type ("x");
  wk_gui_wait (wk_gui_find_label ("No tracks match") && !shows_slice ("serve <b>&"));
  wk_gui_settle ();
  wk_gui_type (", APP");
  wk_gui_wait (shows_slice ("draw") && !shows_slice ("serve <b>&"));
  wk_gui_press ("Return Escape");
  wk_gui_wait (shows_slice ("draw") && shows_slice ("serve <b>&"));
}

static void
a_bar_of_the_histogram_leads_to_its_slice (void **state)
{
  GtkWidget *chart;
  WkPoint point;

  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_click (wk_gui_row_point (wk_gui_find_slice ("draw")));
  wk_gui_click_label ("Histogram");
  wk_gui_show_pane ("histogram", WK_TYPE_HISTOGRAM_PANE);
  wk_gui_wait (wk_gui_find_label ("Median 6 ms") && wk_gui_find_label ("P95 7.8 ms"));

  wk_gui_press ("End Return");
  wk_gui_wait (is_selected (72));
  wk_gui_press ("Left Return");
  wk_gui_wait (is_selected (54) && wk_gui_find_label ("1 slice from 6 ms to under 6.2 ms"));

  chart = wk_gui_find_widget (WK_TYPE_HISTOGRAM_CHART);
  point = wk_gui_widget_point (chart);
  point.x += (int) wk_histogram_chart_bin_x (WK_HISTOGRAM_CHART (chart), 0) -
             gtk_widget_get_width (chart) / 2;
  wk_gui_click (point);
  wk_gui_wait (is_selected (10));
  wk_gui_click_label ("Show All");
  wk_gui_click_cell ("8.000");
  wk_gui_wait (is_selected (72));
}

static void
statistics_opens_the_histogram_of_its_region (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_press ("shift+h");
  wk_gui_wait (wk_gui_find_label ("Select a slice"));
  wk_gui_activate ("select-region((int64 100000000000, int64 100065000000))");
  wk_gui_show_pane ("statistics", WK_TYPE_STATISTICS_PANE);
  wk_gui_click_cell ("draw");
  wk_gui_press ("shift+h");
  wk_gui_wait (wk_gui_find_label ("Slices 2") && wk_gui_find_label ("Longest 6 ms"));
  wk_gui_click_label ("Selected Region");
  wk_gui_wait (wk_gui_find_label ("Slices 3") && wk_gui_find_label ("Longest 8 ms"));
}

static void
the_search_the_filter_and_the_histogram_outlast_a_reload (void **state)
{
  g_autoptr (WkTrace) old = NULL;

  wk_gui_open_text (wk_gui_small_trace ());
  old = wk_trace_ref (wk_gui_trace ());
  wk_gui_activate ("find('draw')");
  wk_gui_wait (wk_gui_find_label ("1 of 3"));
  wk_gui_activate ("track-filter('app')");
  wk_gui_activate ("histogram('draw')");
  wk_gui_wait (wk_gui_find_label ("Slices 3") && !shows_slice ("serve <b>&"));

  wk_gui_activate ("reload");
  wk_gui_wait (wk_gui_trace () != old && wk_gui_status_is ("ready"));
  wk_gui_settle ();
  wk_gui_wait (wk_gui_find_label ("1 of 3") && wk_gui_find_label ("Slices 3") &&
               !shows_slice ("serve <b>&"));
  wk_gui_show_pane ("histogram", WK_TYPE_HISTOGRAM_PANE);
  wk_gui_click_cell ("8.000");
  wk_gui_wait (is_selected (72) && wk_gui_find_label ("3 of 3"));
}

static WkPoint
beside (double milliseconds, int pixels)
{
  WkPoint point = wk_gui_row_point (wk_gui_find_slice ("draw"));
  const WkScene *scene = wk_timeline_get_scene (gui.timeline);

  point.x = wk_gui_timeline_point (wk_scene_x_of (scene, wk_gui_ms (milliseconds)) + pixels, 0).x;
  return point;
}

static void
edges_snap_to_slices_unless_control_is_held (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_point_at (beside (10, -3));
  wk_gui_xdotool ("mousedown 1");
  wk_gui_point_at (beside (60, 3));
  wk_gui_wait (wk_gui_color_at (beside (60, 0)) == wk_palette_get (FALSE)->mark);
  wk_gui_xdotool ("mouseup 1");
  wk_gui_wait (wk_gui_selection ()->kind == WK_SELECTION_REGION);
  assert_int_equal (wk_gui_selection ()->range.start, wk_gui_ms (10));
  assert_int_equal (wk_gui_selection ()->range.end, wk_gui_ms (60));

  wk_gui_settle ();
  wk_gui_drag (1, beside (60, 0), beside (80, -3));
  wk_gui_wait (wk_gui_selection ()->range.end == wk_gui_ms (80));

  wk_gui_xdotool ("keydown ctrl");
  wk_gui_drag (1, beside (80, 0), beside (72, 3));
  wk_gui_xdotool ("keyup ctrl");
  assert_in_range (wk_gui_selection ()->range.end, wk_gui_ms (72) + 1, wk_gui_ms (73));
  assert_int_equal (wk_gui_selection ()->range.start, wk_gui_ms (10));
}

static void
the_palette_and_the_actions_change_the_colours (void **state)
{
  GActionGroup *application = G_ACTION_GROUP (gtk_window_get_application (GTK_WINDOW (gui.window)));
  g_autoptr (GVariant) by = NULL;

  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_press ("ctrl+shift+p");
  wk_gui_wait (wk_gui_find_label ("Color by Duration"));
  wk_gui_type ("color duration");
  wk_gui_wait (wk_gui_find_label ("Color by Name") == NULL);
  wk_gui_press ("Return");
  wk_gui_wait (wk_gui_color_at (beside (10, 3)) == wk_palette_get (FALSE)->ramp[3]);
  by = g_action_group_get_action_state (application, "color-by");
  assert_string_equal (g_variant_get_string (by, NULL), "duration");

  g_action_group_activate_action (application, "color-by", g_variant_new_string ("name"));
  wk_gui_activate ("toggle-color-blind");
  wk_gui_wait (wk_gui_color_at (beside (10, 3)) ==
               wk_palette_name (wk_palette_choose (FALSE, TRUE), "draw"));
}

static int
scroll (void)
{
  wk_gui_settle ();
  return wk_scene_spec (wk_timeline_get_scene (gui.timeline))->scroll;
}

static void
going_back_returns_to_the_same_tracks_in_one_step (void **state)
{
  g_autoptr (GString) text = g_string_new ("[");
  int before, after;

  for (guint i = 1; i < 300; i++)
    g_string_append_printf (
        text, "{\"ph\":\"X\",\"pid\":1,\"tid\":%u,\"name\":\"%s\",\"ts\":0,\"dur\":9},\n", i,
        i == 200 ? "needle" : "hay");
  wk_gui_open_text (text->str);
  wk_gui_activate ("page-down");
  before = scroll ();
  wk_gui_activate ("find('needle')");
  wk_gui_wait (wk_gui_find_label ("1 of 1"));
  wk_gui_press ("Return Return");
  after = scroll ();
  assert_true (before > 0 && after > before);

  wk_gui_press ("alt+Left");
  assert_int_equal (wk_gui_selection ()->kind, WK_SELECTION_NONE);
  assert_int_equal (scroll (), before);
  wk_gui_press ("alt+Right");
  assert_int_equal (wk_gui_selected_row (), wk_gui_find_slice ("needle"));
  assert_int_equal (scroll (), after);
}

static int
place_in_palette (const char *title)
{
  return gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (
      gtk_widget_get_ancestor (wk_gui_find_label (title), GTK_TYPE_LIST_BOX_ROW)));
}

static void
the_palette_prefers_the_starts_of_words (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_press ("ctrl+shift+p");
  wk_gui_wait (wk_gui_find_label ("Reload"));
  wk_gui_type ("ex");
  wk_gui_wait (wk_gui_find_label ("Reload") == NULL);
  assert_true (place_in_palette ("Expand All Groups") < place_in_palette ("Select Next"));
  assert_true (place_in_palette ("Export…") < place_in_palette ("Search: Regular Expression"));
}

static void
panes_that_were_never_shown_know_the_last_region (void **state)
{
  const WkRange range = { wk_gui_ms (0), wk_gui_ms (65) };

  wk_gui_open_text (wk_gui_small_trace ());
  wk_session_select (gui.session, &(WkSelection){ WK_SELECTION_REGION, .range = range });
  wk_session_select (gui.session, &(WkSelection){ WK_SELECTION_ROW, wk_gui_find_slice ("draw") });
  wk_gui_show_pane ("statistics", WK_TYPE_STATISTICS_PANE);
  wk_gui_wait (wk_gui_cell ("measure"));
  wk_gui_activate ("histogram('draw')");
  wk_gui_click_label ("Selected Region");
  wk_gui_wait (wk_gui_find_label ("Slices 2"));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (an_expression_finds_arguments_and_a_wrong_one_says_where),
    wk_gui_test (the_list_and_the_timeline_follow_each_other),
    wk_gui_test (a_line_of_the_log_is_found),
    wk_gui_test (matches_mark_the_overview_and_can_choose_the_tracks),
    wk_gui_test (the_track_filter_takes_a_name_or_an_id),
    wk_gui_test (a_bar_of_the_histogram_leads_to_its_slice),
    wk_gui_test (statistics_opens_the_histogram_of_its_region),
    wk_gui_test (the_search_the_filter_and_the_histogram_outlast_a_reload),
    wk_gui_test (edges_snap_to_slices_unless_control_is_held),
    wk_gui_test (the_palette_and_the_actions_change_the_colours),
    wk_gui_test (going_back_returns_to_the_same_tracks_in_one_step),
    wk_gui_test (the_palette_prefers_the_starts_of_words),
    wk_gui_test (panes_that_were_never_shown_know_the_last_region),
  };

  return wk_gui_run_tests (tests);
}
