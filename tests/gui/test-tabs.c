#include <glib/gstdio.h>

#include "wk-cache.h"
#include "wk-file-watch.h"
#include "wk-gui-pane.h"
#include "wk-recent.h"
#include "wk-settings.h"

/* The titles of all windows' tabs, with spaces between and a star after the current one. */
static gboolean
tabs_are (const char *expected)
{
  g_autoptr (GPtrArray) pages = wk_window_list_pages (gui.window);
  g_autoptr (GString) titles = g_string_new (NULL);

  wk_gui_follow_tab ();
  for (guint i = 0; i < pages->len; i++)
    {
      g_autofree char *title = wk_page_dup_title (pages->pdata[i]);

      g_string_append_printf (titles, "%s%s%s", i > 0 ? " " : "", title,
                              pages->pdata[i] == gui.page ? "*" : "");
    }
  return g_str_equal (titles->str, expected);
}

static void
keys_turn_move_close_and_reopen_tabs (void **state)
{
  static const char *const steps[][2] = {
    { "ctrl+Tab", "a* b c" },       { "ctrl+shift+Tab", "a b c*" },
    { "ctrl+Prior", "a b* c" },     { "ctrl+shift+Prior", "b* a c" },
    { "ctrl+w", "a* c" },           { "ctrl+shift+t", "a c b*" },
    { "ctrl+t", "a c b New Tab*" }, { "ctrl+w ctrl+w ctrl+w", "a*" },
    { "ctrl+w", "New Tab*" },       { "ctrl+shift+t", "a*" },
  };

  wk_gui_open_as ("a");
  wk_gui_open_as ("b");
  wk_gui_open_as ("c");
  for (guint i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      wk_gui_press (steps[i][0]);
      wk_gui_wait (tabs_are (steps[i][1]));
    }
}

static void
each_tab_has_its_own_view_and_gets_the_keys (void **state)
{
  WkSession *right;
  WkRange whole;

  wk_gui_open_as ("left");
  wk_gui_open_as ("right");
  right = gui.session;
  whole = wk_gui_view ();
  wk_gui_press ("ctrl+Tab");
  wk_gui_wait (tabs_are ("left* right"));
  wk_gui_press ("w ctrl+Down");
  wk_gui_wait (wk_gui_view ().start > whole.start);
  assert_true (gtk_widget_is_focus (GTK_WIDGET (gui.timeline)));
  assert_int_equal (wk_session_get_view (right).start, whole.start);
}

static void
a_tab_moves_to_a_window_of_its_own_with_its_trace (void **state)
{
  const WkTrace *trace;
  WkPage *moved;

  wk_gui_open_as ("stays");
  wk_gui_open_as ("goes");
  moved = gui.page;
  trace = wk_gui_trace ();
  wk_gui_activate ("detach-tab");
  wk_gui_wait (tabs_are ("stays* goes"));
  assert_ptr_not_equal (wk_window_of (moved), gui.window);
  assert_ptr_equal (wk_session_get_trace (wk_page_get_session (moved)), trace);
  wk_gui_wait (wk_page_is_settled (moved));
  assert_true (gtk_widget_is_focus (GTK_WIDGET (wk_page_get_timeline (moved))));
  assert_string_equal (gtk_window_get_title (GTK_WINDOW (wk_window_of (moved))), "goes");
}

/* Hands the window what a file manager's drop would. */
static void
drop (const char *first, const char *second)
{
  g_autoptr (GFile) one = g_file_new_for_path (first);
  g_autoptr (GFile) other = g_file_new_for_path (second);
  g_autoptr (GListModel) controllers =
      gtk_widget_observe_controllers (wk_gui_find_widget (ADW_TYPE_TOAST_OVERLAY));
  g_autoptr (GObject) target = g_list_model_get_item (controllers, 0);
  g_auto (GValue) value = G_VALUE_INIT;
  gboolean taken = FALSE;

  g_value_init (&value, GDK_TYPE_FILE_LIST);
  g_value_take_boxed (&value, gdk_file_list_new_from_array ((GFile *[]){ one, other }, 2));
  g_signal_emit_by_name (target, "drop", &value, 0.0, 0.0, &taken);
  assert_true (taken);
}

static void
a_drop_opens_new_files_and_turns_to_open_ones (void **state)
{
  const char *old = wk_gui_open_as ("old");
  g_autofree char *new = wk_test_write ("new", wk_gui_small_trace (), -1);

  drop (new, old);
  wk_gui_wait (tabs_are ("old* new") || tabs_are ("old new*"));
}

static gboolean
is_listed (const char *name)
{
  GtkWidget *label = wk_gui_find_label (name);

  return label != NULL && gtk_widget_get_ancestor (label, GTK_TYPE_LIST_BOX) != NULL;
}

static void
recent_traces_open_from_the_start_page_and_by_typing (void **state)
{
  g_autofree char *gone = wk_test_path ("gone.txt");

  wk_gui_open_as ("first <b>&_.txt");
  wk_gui_open_as ("gone.txt");
  wk_gui_open_as ("last.txt");
  wk_gui_press ("ctrl+w ctrl+w");
  wk_gui_wait (tabs_are ("first <b>&_.txt*"));
  assert_int_equal (g_unlink (gone), 0);
  wk_gui_press ("ctrl+w");
  /* A closed tab's label fades for a while. */
  wk_gui_wait (tabs_are ("New Tab*") && wk_gui_find_label ("gone.txt") == NULL &&
               is_listed ("last.txt") && is_listed ("first <b>&_.txt"));

  wk_gui_click_label ("first <b>&_.txt");
  wk_gui_wait (tabs_are ("first <b>&_.txt*") && wk_gui_status_is ("ready"));

  wk_gui_press ("ctrl+k");
  wk_gui_wait (wk_gui_find_label ("last.txt"));
  wk_gui_type ("LAST");
  wk_gui_press ("Return");
  wk_gui_wait (tabs_are ("first <b>&_.txt last.txt*"));
}

static void
the_recent_list_is_short_and_has_no_path_twice (void **state)
{
  g_autoptr (GArray) list = NULL;

  for (int i = 0; i < 40; i++)
    {
      g_autofree char *path = g_strdup_printf ("/traces/\xff%d", i);

      wk_recent_add (path, NULL);
    }
  wk_recent_add ("/traces/../traces/\xff"
                 "35",
                 "/mapping");
  list = wk_recent_list ();
  assert_int_equal (list->len, 30);
  assert_string_equal (g_array_index (list, WkRecent, 0).mapping, "/mapping");
  assert_string_equal (g_array_index (list, WkRecent, 5).path, "/traces/\xff"
                                                               "34");
}

static void
a_changed_file_is_offered_and_reloads_in_place (void **state)
{
  const char *path = wk_gui_open_as ("growing.txt");
  g_autofree char *longer =
      g_strconcat (wk_gui_small_trace (),
                   "app-100 (100) [000] .... 100.200000: tracing_mark_write: B|100|new\n", NULL);

  wk_session_set_view (gui.session, (WkRange){ wk_gui_ms (10), wk_gui_ms (20) });
  assert_null (wk_gui_find_label ("has changed"));
  assert_true (g_file_set_contents (path, longer, -1, NULL));
  wk_gui_wait (wk_gui_find_label ("has changed"));
  assert_int_equal (wk_gui_trace ()->summary->bounds.end, wk_gui_ms (100));

  wk_gui_click_label ("Reload");
  wk_gui_wait (wk_gui_trace ()->summary->bounds.end == wk_gui_ms (200));
  assert_null (wk_gui_find_label ("has changed"));
  assert_int_equal (wk_gui_view ().start, wk_gui_ms (10));

  wk_gui_settle ();
  assert_int_equal (g_unlink (path), 0);
  wk_gui_wait (wk_gui_find_label ("moved or deleted"));
  assert_null (wk_gui_find_label ("Reload"));
}

static void
count_change (gpointer count)
{
  ++*(guint *) count;
}

static void
a_change_between_a_loads_start_and_its_watch_is_noticed (void **state)
{
  const gint64 began = g_get_real_time () - G_TIME_SPAN_MINUTE;
  guint n_changes = 0;
  WkFileWatch *watch =
      wk_file_watch_new (wk_gui_open_as ("early.txt"), began, count_change, &n_changes);

  wk_gui_wait (n_changes == 1);
  assert_int_equal (wk_file_watch_get_state (watch), WK_FILE_CHANGED);
  wk_file_watch_free (watch);
}

static void
preferences_show_and_clear_the_cache_under_an_open_trace (void **state)
{
  g_autoptr (GArray) recent = NULL;
  GtkWidget *label;

  wk_cache_clear ();
  wk_gui_open_as ("cached.txt");
  assert_true (wk_cache_measure ().size > 0);
  wk_gui_press ("ctrl+comma");
  wk_gui_wait (wk_gui_find_label ("1 trace takes"));

  label = wk_gui_find_label ("Clear Cache");
  gtk_widget_activate (gtk_widget_get_ancestor (label, GTK_TYPE_BUTTON));
  wk_gui_wait (wk_gui_find_label ("Empty"));
  assert_int_equal (wk_cache_measure ().n_indexes, 0);
  recent = wk_recent_list ();
  assert_int_equal (recent->len, 1);

  gtk_window_destroy (GTK_WINDOW (gtk_widget_get_root (label)));
  wk_gui_activate ("find('measure')");
  wk_gui_wait (wk_gui_selected_row () == wk_gui_find_slice ("measure"));
}

static void
the_main_menu_opens_by_its_key_each_time (void **state)
{
  for (guint i = 0; i < 2; i++)
    {
      wk_gui_press ("F10");
      wk_gui_wait (wk_gui_find_label ("About Wakeline"));
      wk_gui_press ("Escape");
      wk_gui_wait (wk_gui_find_label ("About Wakeline") == NULL);
      wk_gui_focus (gui.window);
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (keys_turn_move_close_and_reopen_tabs),
    wk_gui_test (each_tab_has_its_own_view_and_gets_the_keys),
    wk_gui_test (a_tab_moves_to_a_window_of_its_own_with_its_trace),
    wk_gui_test (a_drop_opens_new_files_and_turns_to_open_ones),
    wk_gui_test (recent_traces_open_from_the_start_page_and_by_typing),
    wk_gui_test (the_recent_list_is_short_and_has_no_path_twice),
    wk_gui_test (a_changed_file_is_offered_and_reloads_in_place),
    wk_gui_test (a_change_between_a_loads_start_and_its_watch_is_noticed),
    wk_gui_test (preferences_show_and_clear_the_cache_under_an_open_trace),
    wk_gui_test (the_main_menu_opens_by_its_key_each_time),
  };

  return wk_gui_run_tests (tests);
}
