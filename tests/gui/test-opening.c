#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "wk-dat-writer.h"
#include "wk-gui-pane.h"
#include "wk-labels.h"
#include "wk-list-pane.h"
#include "wk-load.h"

static void
a_trace_opens_whole_under_its_name_and_size (void **state)
{
  g_autofree char *path = wk_test_write ("a <b>& c.txt", wk_gui_small_trace (), -1);

  wk_gui_open (path);
  assert_non_null (wk_gui_find_label ("a <b>& c.txt"));
  assert_non_null (wk_gui_find_label ("100 ms · 2 CPUs"));
  assert_int_equal (wk_gui_view ().start, wk_gui_ms (0));
  assert_int_equal (wk_gui_view ().end, wk_gui_ms (100) + 1);
  assert_null (wk_gui_find_label ("skipped"));
}

static void
the_empty_page_opens_the_example (void **state)
{
  wk_gui_click_label ("Simulated Example");
  wk_gui_wait (wk_gui_status_is ("ready"));
  assert_true (wk_gui_trace ()->n_frames > 0);
}

static void
a_second_trace_gets_a_tab_of_its_own (void **state)
{
  const WkTrace *first;

  wk_gui_open_text (wk_gui_small_trace ());
  first = wk_gui_trace ();
  wk_gui_activate ("open-example");
  assert_ptr_not_equal (wk_window_get_page (gui.window), gui.page);
  assert_ptr_equal (wk_gui_trace (), first);
}

static void
the_error_page_names_the_cause_and_what_opens (void **state)
{
  g_autofree char *letter = wk_test_write ("letter <i>.txt", "Dear diary,\nnothing.\n", -1);
  g_autofree char *empty = wk_test_write ("empty.txt", "", -1);
  g_autofree char *missing = wk_test_path ("missing.txt");
  const char *const paths[] = { letter, empty, missing };

  for (guint i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      g_autoptr (GError) error = NULL;

      assert_null (wk_load (paths[i], NULL, NULL, &error));
      wk_window_open_path (gui.window, paths[i]);
      wk_gui_wait (wk_gui_status_is ("error"));
      wk_gui_wait (wk_gui_find_label (error->message));
      assert_non_null (wk_gui_find_label (wk_load_formats_hint (error)));
    }

  assert_true (g_file_set_contents (missing, wk_gui_small_trace (), -1, NULL));
  wk_gui_click_label ("Try Again");
  wk_gui_wait (wk_gui_status_is ("ready"));
}

static void
skipped_lines_are_counted_and_the_first_is_shown (void **state)
{
  g_autofree char *text = g_strconcat (wk_gui_small_trace (), "garbled <one>\ngarbled two\n", NULL);
  GtkWidget *notice;

  wk_gui_open_text (text);
  notice = wk_gui_find_label ("not trace events: 2.");
  assert_non_null (notice);
  assert_null (wk_gui_find_label ("garbled <one>"));

  wk_gui_click (wk_gui_widget_point (gtk_widget_get_next_sibling (notice)));
  wk_gui_wait (wk_gui_find_label ("garbled <one>"));
}

static void
cancel_stops_a_load_that_waits_for_data (void **state)
{
  g_autofree char *path = wk_test_path ("pipe");
  int writer;

  assert_int_equal (mkfifo (path, S_IRWXU), 0);
  writer = open (path, O_RDWR | O_CLOEXEC);
  wk_window_open_path (gui.window, path);
  wk_gui_click_label ("Cancel");
  wk_gui_wait (wk_gui_status_is ("empty"));
  close (writer);

  wk_gui_open_text (wk_gui_small_trace ());
}

/* ---- Previews. One may be gone in a moment, so these act in the signal that tells of it. ---- */

typedef struct
{
  void (*act) (void);
} PreviewHook;

static void
on_status_changed (PreviewHook *hook)
{
  if (wk_gui_status_is ("preview") && hook->act != NULL)
    g_steal_pointer (&hook->act) ();
}

static void
open_large_trace (void (*at_preview) (void))
{
  static PreviewHook hook;
  g_autofree char *path = wk_gui_simulate ("--seed 2 --size 80M");
  static struct timespec times[2];

  /* A new modification time, so that no index is kept for it. */
  times[1].tv_sec++;
  assert_int_equal (utimensat (AT_FDCWD, path, times, 0), 0);

  hook.act = at_preview;
  g_signal_connect_swapped (gui.window, "action-state-changed::status",
                            G_CALLBACK (on_status_changed), &hook);
  wk_window_open_path (gui.window, path);
  wk_gui_wait (hook.act == NULL);
}

static void
cancel (void)
{
  wk_gui_activate ("cancel-loading");
}

static void
check_the_bar (void)
{
  assert_non_null (wk_gui_find_label (wk_time_ftrace (wk_gui_trace ()->summary->bounds.end).text));
}

static void
an_untouched_preview_gives_way_to_the_whole_trace (void **state)
{
  open_large_trace (check_the_bar);
  wk_gui_wait (wk_gui_status_is ("ready"));
  assert_int_equal (wk_gui_trace ()->summary->extent, WK_EXTENT_WHOLE);
  assert_int_equal (wk_gui_view ().end, wk_trace_range (wk_gui_trace ()).end);
  assert_null (wk_gui_find_label ("The rest is loading"));
}

static void
a_cancelled_preview_is_usable_and_the_rest_keeps_the_place (void **state)
{
  g_autofree char *name = NULL;
  g_autofree char *name_after = NULL;
  WkRange view, selected, selected_after;
  WkRow row;
  WkLayout *layout;

  open_large_trace (cancel);
  assert_true (wk_gui_status_is ("partial"));
  row = wk_gui_trace ()->frames[wk_gui_trace ()->n_frames / 2].ui_slice;
  wk_session_go_to (gui.session, &(WkSelection){ WK_SELECTION_ROW, row });
  wk_gui_settle ();
  wk_gui_press ("f p");
  view = wk_gui_view ();
  name = wk_row_label (wk_gui_trace (), row);
  assert_true (wk_session_get_selected_range (gui.session, &selected));

  wk_gui_click_label ("Load the Rest");
  wk_gui_wait (wk_gui_status_is ("ready"));
  wk_gui_settle ();
  assert_memory_equal (&view, &wk_scene_spec (wk_timeline_get_scene (gui.timeline))->view,
                       sizeof view);
  assert_true (wk_session_get_selected_range (gui.session, &selected_after));
  assert_memory_equal (&selected, &selected_after, sizeof selected);
  name_after = wk_row_label (wk_gui_trace (), wk_gui_selected_row ());
  assert_string_equal (name, name_after);
  layout = wk_timeline_get_layout (gui.timeline);
  assert_true (
      wk_layout_is_pinned (layout, wk_layout_selection_item (layout, wk_gui_selection ())));
}

/* ---- Dialogs ---- */

static void
each_dialog_opens_with_its_content (void **state)
{
  static const char *const dialogs[][2] = {
    { "properties", "sched_wakeup" },
    { "shortcuts", "Follow Arrow Back" },
    { "about", "Legal" },
  };

  wk_gui_open_text (wk_gui_small_trace ());
  for (guint i = 0; i < G_N_ELEMENTS (dialogs); i++)
    {
      wk_gui_activate (dialogs[i][0]);
      wk_gui_wait (wk_gui_find_label (dialogs[i][1]));
      gtk_window_destroy (GTK_WINDOW (gtk_widget_get_root (wk_gui_find_label (dialogs[i][1]))));
    }
}

static void
no_pane_or_bar_needs_a_wide_window (void **state)
{
  static const char *const actions[] = { "search", "show-details", "show-statistics", "show-events",
                                         "show-sql" };
  const int narrow = 560;

  wk_gui_open_text (wk_gui_small_trace ());
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      int width;

      wk_gui_activate (actions[i]);
      wk_gui_settle ();
      gtk_widget_measure (GTK_WIDGET (gui.window), GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL,
                          NULL, NULL);
      assert_in_range (width, 1, narrow);
    }
}

static void
a_trace_dat_that_crashes_its_library_opens_with_a_warning (void **state)
{
  WkDatWriter *writer = wk_dat_writer_new ((WkDatLayout){ .version = 6 });
  const guint16 type = wk_dat_writer_add_format (
      writer, "test", "e", WK_DAT_FIELD ("u64 a", 8, 8, 0) WK_DAT_FIELD ("u64 b", 16, 8, 0),
      "\"%s\", __print_hex(REC->a, REC->b)");
  g_autoptr (GBytes) file = NULL;
  g_autofree char *path = NULL;

  /* The second asks for far more bytes than the file has. */
  wk_dat_writer_add (writer, (WkDatRecord){ .type = type, .n_numbers = 2, .numbers = { 1, 1 } });
  wk_dat_writer_add (writer,
                     (WkDatRecord){ .type = type, .n_numbers = 2, .numbers = { 1, G_MAXINT } });
  file = wk_dat_writer_finish (writer);
  path = wk_test_write ("trace.dat", g_bytes_get_data (file, NULL), g_bytes_get_size (file));

  wk_gui_open (path);
  assert_int_equal (wk_gui_trace ()->n_events, 1);
  assert_non_null (wk_gui_find_label ("damaged"));
}

static void
a_trace_with_no_tracks_opens_on_its_events (void **state)
{
  g_autofree char *path = wk_test_write ("function.txt",
                                         "# tracer: function\n"
                                         "a-5 [000] .... 1.000010: vfs_read <-ksys_read\n"
                                         "a-5 [000] .... 1.000020: fput <-ksys_read\n",
                                         -1);

  wk_window_open_path (gui.window, path);
  wk_gui_wait (wk_gui_status_is ("ready"));
  wk_gui_wait (wk_gui_find_widget (WK_TYPE_LIST_PANE) != NULL);
  assert_false (gtk_widget_get_mapped (GTK_WIDGET (gui.timeline)));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (a_trace_opens_whole_under_its_name_and_size),
    wk_gui_test (the_empty_page_opens_the_example),
    wk_gui_test (a_second_trace_gets_a_tab_of_its_own),
    wk_gui_test (the_error_page_names_the_cause_and_what_opens),
    wk_gui_test (skipped_lines_are_counted_and_the_first_is_shown),
    wk_gui_test (a_trace_dat_that_crashes_its_library_opens_with_a_warning),
    wk_gui_test (cancel_stops_a_load_that_waits_for_data),
    wk_gui_test (an_untouched_preview_gives_way_to_the_whole_trace),
    wk_gui_test (a_cancelled_preview_is_usable_and_the_rest_keeps_the_place),
    wk_gui_test (each_dialog_opens_with_its_content),
    wk_gui_test (no_pane_or_bar_needs_a_wide_window),
    wk_gui_test (a_trace_with_no_tracks_opens_on_its_events),
  };

  return wk_gui_run_tests (tests);
}
