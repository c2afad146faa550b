#include "wk-gui-pane.h"
#include "wk-log-pane.h"
#include "wk-phone.h"

#define N_CHATTY 3000

static void
open_log (guint n_chatty)
{
  g_autofree char *path = wk_phone_write (n_chatty);

  wk_gui_open (path);
  wk_gui_show_pane ("log", WK_TYPE_LIST_PANE);
  wk_gui_wait (wk_gui_cell ("started (cold)"));
}

static gboolean
can_show_log (void)
{
  return g_action_group_get_action_enabled (G_ACTION_GROUP (gui.window), "show-log");
}

static void
only_a_trace_with_a_log_has_the_pane (void **state)
{
  g_autofree char *path = wk_phone_write (0);

  wk_gui_open (path);
  wk_gui_press ("alt+6");
  wk_gui_wait (wk_gui_find_label ("6 lines") && wk_gui_find_label ("Log"));

  assert_true (g_file_set_contents (path, wk_gui_small_trace (), -1, NULL));
  wk_gui_activate ("reload");
  wk_gui_wait (wk_gui_status_is ("ready") && !can_show_log ());
  wk_gui_wait (wk_gui_find_label ("Details") && wk_gui_find_label ("Log") == NULL);
  assert_null (wk_gui_find_label ("6 lines"));
  wk_test_remove (path);
}

static void
text_level_and_tag_narrow_the_lines (void **state)
{
  open_log (0);
  assert_true (gtk_widget_has_css_class (wk_gui_cell ("ÉCHEC <b>&"), "error"));
  wk_gui_fill (GTK_TYPE_SEARCH_ENTRY, "(COLD");
  wk_gui_wait (wk_gui_find_label ("1 of 6 lines") && wk_gui_cell ("started (cold)"));
  wk_gui_type ("x");
  wk_gui_click_label ("Clear Filters");

  wk_gui_tick ("All Levels", "Warning");
  wk_gui_wait (wk_gui_find_label ("2 of 6 lines") && wk_gui_cell ("fence is late"));
  assert_true (gtk_widget_has_css_class (wk_gui_cell ("fence is late"), "warning"));
  wk_gui_tick ("All Tags", "Main");
  wk_gui_wait (wk_gui_find_label ("1 of 6 lines") && wk_gui_cell ("Skipped 1 frame"));
}

static void
a_line_and_its_mark_select_each_other (void **state)
{
  WkRows log;

  open_log (N_CHATTY);
  log = wk_trace_log (wk_gui_trace ());
  wk_session_set_view (gui.session, (WkRange){ WK_PHONE_MS (0), WK_PHONE_MS (3) });
  wk_gui_click_cell ("fence is late");
  assert_int_equal (wk_gui_selected_row (), log.first + 2);
  wk_gui_press ("Return");
  wk_gui_wait (wk_gui_view ().end > WK_PHONE_MS (4));

  wk_session_select (gui.session, &(WkSelection){ WK_SELECTION_ROW, log.end - 1 });
  wk_gui_wait (wk_gui_cell ("line 2999"));
  assert_int_equal (wk_table_get_cursor (wk_gui_table ()), WK_PHONE_LOG_LINES + N_CHATTY - 1);
}

static void
the_list_follows_the_view (void **state)
{
  open_log (N_CHATTY);
  wk_session_set_view (gui.session, (WkRange){ WK_PHONE_MS (101), WK_PHONE_MS (102) });
  wk_gui_wait (wk_gui_cell ("line 1000"));
  wk_gui_click_label ("Visible Range");
  wk_gui_wait (wk_gui_find_label ("1000 of 3006 lines"));
}

static void
a_copy_has_every_line (void **state)
{
  g_auto (GStrv) lines = NULL;

  open_log (N_CHATTY);
  lines = wk_gui_copy_table ();
  assert_int_equal (g_strv_length (lines), 1 + WK_PHONE_LOG_LINES + N_CHATTY);
  assert_true (g_pattern_match_simple (
      "4.000\t*:21.004\tsurfaceflinger 200\tWarning\tDisplay\tfence is late", lines[3]));
  assert_true (g_str_has_suffix (lines[WK_PHONE_LOG_LINES + N_CHATTY], "Fatal\tchatty\tline 2999"));
}

static void
the_same_text_is_not_searched_again (void **state)
{
  open_log (0);
  g_signal_emit_by_name (wk_gui_pane_widget (GTK_TYPE_SEARCH_ENTRY), "search-changed");
  wk_table_select_row (wk_gui_table (), 2);
  wk_gui_settle ();
  assert_int_equal (wk_table_get_cursor (wk_gui_table ()), 2);
}

static void
the_properties_name_the_build_and_the_sources (void **state)
{
  open_log (0);
  wk_gui_activate ("properties");
  wk_gui_wait (wk_gui_find_label ("example/phone:14") && wk_gui_find_label ("android.log"));
  assert_non_null (wk_gui_find_label ("6 packets"));
  wk_gui_press ("Escape");
  wk_gui_wait (wk_gui_find_label ("android.log") == NULL);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (only_a_trace_with_a_log_has_the_pane),
    wk_gui_test (text_level_and_tag_narrow_the_lines),
    wk_gui_test (a_line_and_its_mark_select_each_other),
    wk_gui_test (the_list_follows_the_view),
    wk_gui_test (a_copy_has_every_line),
    wk_gui_test (the_same_text_is_not_searched_again),
    wk_gui_test (the_properties_name_the_build_and_the_sources),
  };

  return wk_gui_run_tests (tests);
}
