#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "wk-gui-pane.h"
#include "wk-list-pane.h"
#include "wk-statistics-pane.h"

#define MARK(ms, text) "app-10 (10) [000] .... 100." ms "000: tracing_mark_write: " text "\n"

static const char odd_names[] = "# tracer: nop\n" MARK ("000", "B|10|=1+2,\"<b>|*")
    MARK ("010", "E|10") MARK ("020", "B|10|plain") MARK ("022", "E|10");

/* Answers the file chooser with @path, as typing it would. */
static void
choose (const char *path)
{
  const gboolean exists = g_file_test (path, G_FILE_TEST_EXISTS);
  GtkWidget *dialog;

  wk_gui_wait ((dialog = wk_gui_find_widget (GTK_TYPE_FILE_CHOOSER_DIALOG)) != NULL);
  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), path);
  gtk_dialog_response (GTK_DIALOG (dialog), GTK_RESPONSE_ACCEPT);
  if (exists)
    wk_gui_click_label ("Replace");
  wk_gui_wait (wk_gui_find_widget (GTK_TYPE_FILE_CHOOSER_DIALOG) == NULL);
}

/* Returns the file's path, once it is there. */
static char *
save_as (const char *name)
{
  g_autofree char *toast = g_strconcat ("Saved ", name, NULL);
  char *path = wk_test_path (name);

  choose (path);
  wk_gui_wait (wk_gui_find_label (toast) != NULL);
  return path;
}

static char *
read_saved (const char *name)
{
  g_autofree char *path = save_as (name);
  char *text;

  assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

/* Returns what @action puts on the clipboard, as @type. */
static GValue
copy (const char *action, GType type)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (GTK_WIDGET (gui.window));
  g_autoptr (GdkContentProvider) old = NULL;
  GValue value = G_VALUE_INIT;

  g_set_object (&old, gdk_clipboard_get_content (clipboard));
  wk_gui_activate (action);
  wk_gui_wait (gdk_clipboard_get_content (clipboard) != old);
  assert_true (gdk_content_provider_get_value (gdk_clipboard_get_content (clipboard),
                                               g_value_init (&value, type), NULL));
  return value;
}

static void
assert_copies (const char *action, const char *part)
{
  g_auto (GValue) value = copy (action, G_TYPE_STRING);

  if (strstr (g_value_get_string (&value), part) == NULL)
    fail_msg ("“%s” is not in:\n%s", part, g_value_get_string (&value));
}

static void
select_region (double from, double to)
{
  wk_session_select (gui.session, &(WkSelection){ WK_SELECTION_REGION,
                                                  .range = { wk_gui_ms (from), wk_gui_ms (to) } });
}

static void
the_selection_is_exported_and_opens (void **state)
{
  g_autofree char *path = NULL;

  wk_gui_open_text (odd_names);
  select_region (4, 8);
  wk_gui_press ("ctrl+e");
  wk_gui_wait (wk_gui_find_label ("4 ms from +4 ms") != NULL);
  wk_gui_click_label ("Export…");
  path = save_as ("part.json.gz");

  wk_gui_open (path);
  assert_string_equal (wk_trace_string (wk_gui_trace (), wk_gui_trace ()->summary->wrappings),
                       "gzip");
  assert_int_equal (wk_gui_trace ()->summary->n_slices, 1);
  assert_int_equal (wk_row_duration (wk_gui_trace (), wk_gui_find_slice ("=1+2,\"<b>|*")),
                    4 * WK_MSEC + 2 * WK_USEC);

  wk_gui_activate ("export");
  wk_gui_wait (wk_gui_find_widget (ADW_TYPE_COMBO_ROW) != NULL);
  adw_combo_row_set_selected (ADW_COMBO_ROW (wk_gui_find_widget (ADW_TYPE_COMBO_ROW)), 1);
  wk_gui_wait (wk_gui_find_label ("Only a trace that was ftrace text") != NULL);
  assert_false (gtk_widget_is_sensitive (wk_gui_find_label ("Export…")));
  wk_gui_click_label ("Cancel");
  wk_gui_wait (wk_gui_find_widget (ADW_TYPE_COMBO_ROW) == NULL);
}

static void
export_as (const char *typed)
{
  g_autofree char *path = wk_test_path (typed);
  GtkWidget *dialog;

  wk_gui_activate ("export");
  wk_gui_click_label ("Export…");
  wk_gui_wait ((dialog = wk_gui_find_widget (GTK_TYPE_FILE_CHOOSER_DIALOG)) != NULL);
  g_object_add_weak_pointer (G_OBJECT (dialog), (gpointer *) &dialog);
  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), path);
  gtk_dialog_response (GTK_DIALOG (dialog), GTK_RESPONSE_ACCEPT);
  wk_gui_wait (dialog == NULL);
}

static void
a_bare_name_gets_its_extension_and_replaces_nothing_unasked (void **state)
{
  g_autofree char *taken = wk_test_write ("taken.json.gz", "old", -1);
  g_autofree char *picture = wk_test_path ("picture");
  g_autofree char *offered = NULL;
  g_autofree char *content = NULL;
  GtkWidget *dialog;

  wk_gui_open_text (odd_names);
  export_as ("typed.gz");
  wk_gui_wait (wk_gui_find_label ("Saved typed.json.gz") != NULL);
  export_as ("v1.2");
  wk_gui_wait (wk_gui_find_label ("Saved v1.2.json.gz") != NULL);
  wk_gui_activate ("save-view-svg");
  choose (picture);
  wk_gui_wait (wk_gui_find_label ("Saved picture.svg") != NULL);

  export_as ("taken");
  wk_gui_wait ((dialog = wk_gui_find_widget (GTK_TYPE_FILE_CHOOSER_DIALOG)) != NULL);
  offered = gtk_file_chooser_get_current_name (GTK_FILE_CHOOSER (dialog));
  assert_string_equal (offered, "taken.json.gz");
  assert_true (g_file_get_contents (taken, &content, NULL, NULL));
  assert_string_equal (content, "old");
  g_free (save_as ("taken.json.gz"));
}

/* A pipe that nobody reads keeps the export waiting, however quick the machine is. */
static void
a_long_export_can_be_cancelled (void **state)
{
  g_autofree char *trace = wk_gui_simulate ("--frames 20");
  g_autofree char *path = wk_test_path ("slow.json");
  char bytes[4096];
  int fd;

  wk_gui_open (trace);
  wk_gui_activate ("zoom-to-fit");
  wk_gui_activate ("export");
  wk_gui_click_label ("Export…");
  assert_int_equal (mkfifo (path, 0600), 0);
  fd = open (path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  choose (path);
  wk_gui_wait (wk_gui_find_label ("Saving…") != NULL);
  wk_gui_click_label ("Cancel");
  wk_gui_wait (read (fd, bytes, sizeof bytes) == 0 &&
               wk_gui_find_label ("slow.json was not saved") != NULL);
  close (fd);
}

/* Returns at how many of @points @picture is far from @colors. */
static guint
count_strays (GdkPixbuf *picture, const WkPoint *points, const WkColor *colors, guint count)
{
  guint n_strays = 0;

  for (guint i = 0; i < count; i++)
    {
      const guint8 *pixel = gdk_pixbuf_read_pixels (picture) +
                            (gsize) points[i].y * gdk_pixbuf_get_rowstride (picture) +
                            (gsize) points[i].x * gdk_pixbuf_get_n_channels (picture);
      int distance = 0;

      for (guint channel = 0; channel < 3; channel++)
        distance += ABS (pixel[channel] - (int) (colors[i] >> (16 - 8 * channel) & 0xff));
      n_strays += distance > 6;
    }
  return n_strays;
}

static void
a_picture_is_what_the_screen_shows (void **state)
{
  g_autofree char *png = NULL;
  g_autofree char *svg = NULL;
  g_autofree char *pdf = NULL;
  g_autoptr (GdkPixbuf) picture = NULL;
  g_autoptr (GdkPixbuf) drawing = NULL;
  g_autoptr (GError) error = NULL;
  g_auto (GValue) copied = G_VALUE_INIT;
  WkPoint points[3];
  WkColor colors[3];

  wk_gui_open_text (odd_names);
  select_region (4, 15);
  wk_gui_settle ();
  /* In a slice beside the region, and in the region in a slice and between two. */
  for (guint i = 0; i < G_N_ELEMENTS (points); i++)
    {
      const WkPoint corner = wk_gui_timeline_point (0, 0);
      const WkRow slice = wk_gui_find_slice ("plain");
      const WkTrackId track = wk_row_lane (wk_gui_trace (), slice)->track;
      const WkPoint point = wk_gui_track_point (track, wk_gui_ms ((double[]){ 2, 9, 13 }[i]));

      colors[i] = wk_gui_color_at (point);
      points[i] = (WkPoint){ point.x - corner.x, point.y - corner.y };
    }
  assert_int_not_equal (colors[0], colors[1]);

  wk_gui_press ("ctrl+shift+e");
  png = save_as ("view.png");
  picture = gdk_pixbuf_new_from_file (png, NULL);
  assert_int_equal (gdk_pixbuf_get_width (picture),
                    gtk_widget_get_width (GTK_WIDGET (gui.timeline)));
  assert_int_equal (count_strays (picture, points, colors, G_N_ELEMENTS (points)), 0);

  wk_gui_activate ("save-view-svg");
  svg = save_as ("view.svg");
  drawing = gdk_pixbuf_new_from_file (svg, &error);
  g_assert_no_error (error);
  assert_int_equal (count_strays (drawing, points, colors, G_N_ELEMENTS (points)), 0);

  wk_gui_activate ("save-view-png");
  pdf = read_saved ("view.PDF");
  assert_true (g_str_has_prefix (pdf, "%PDF-"));

  copied = copy ("copy-view", GDK_TYPE_TEXTURE);
  assert_int_equal (gdk_texture_get_height (g_value_get_object (&copied)),
                    gdk_pixbuf_get_height (picture));
}

static void
a_table_is_copied_with_its_names_as_text (void **state)
{
  wk_gui_open_text (odd_names);
  select_region (0, 22);
  wk_gui_show_pane ("statistics", WK_TYPE_STATISTICS_PANE);
  wk_gui_click_cell ("plain");
  assert_copies ("copy-table-csv", "\n\"'=1+2,\"\"<b>|*\",");
  assert_copies ("copy-table-markdown", "| --: |\n| =1+2,\"\\<b\\>\\|\\* | ");

  wk_session_select (gui.session,
                     &(WkSelection){ WK_SELECTION_ROW, .id = wk_gui_find_slice ("plain") });
  wk_gui_activate ("focus-timeline");
  wk_gui_activate ("show-details");
  wk_gui_wait (wk_gui_find_label ("Duration") != NULL);
  assert_copies ("copy-table-csv", "Section,Field,Value,Remark\nSlice,Name,plain,\n");
}

static void
every_event_is_saved_from_the_table_s_menu (void **state)
{
  g_autofree char *trace = wk_gui_simulate ("--frames 30");
  g_autofree char *text = NULL;
  guint n_lines = 0;

  wk_gui_open (trace);
  wk_gui_show_pane ("events", WK_TYPE_LIST_PANE);
  wk_gui_wait (wk_gui_table () != NULL &&
               wk_table_get_n_rows (wk_gui_table ()) == wk_gui_trace ()->n_events);
  gtk_widget_grab_focus (GTK_WIDGET (wk_gui_table ()));
  wk_gui_press ("shift+F10");
  wk_gui_click_label ("Save as CSV…");
  text = read_saved ("events.csv");
  for (const char *at = text; (at = strchr (at, '\n')) != NULL; at++)
    n_lines++;
  assert_int_equal (n_lines, wk_gui_trace ()->n_events + 1);
}

static void
causes_and_findings_are_tables_too (void **state)
{
  g_autofree char *trace = wk_gui_simulate ("--frames 100 --format systrace");
  g_autofree char *text = NULL;

  wk_gui_open (trace);
  wk_gui_wait (wk_gui_find_label ("late frames in") != NULL);
  wk_gui_point_at (wk_gui_widget_point (wk_gui_find_label ("late frames in")));
  wk_gui_xdotool ("click 3");
  wk_gui_click_label ("Save as Markdown…");
  text = read_saved ("findings.md");
  assert_true (g_str_has_prefix (text, "| Lost (ms) | Total (ms) | Count | Finding | Details |\n"));
  assert_non_null (strstr (text, "late frames in"));

  wk_gui_activate ("focus-timeline");
  wk_gui_activate ("next-late-frame");
  wk_gui_activate ("show-why");
  wk_gui_wait (wk_gui_find_label ("against a budget") != NULL);
  assert_copies ("copy-table-csv", "Time (ms),Share,Depth,Reason\n");
}

static void
an_export_does_not_replace_the_mapping (void **state)
{
  static const char names[] = "7,1,com.example.Main onCreate ()V\n";
  g_autofree char *mapping = wk_test_write ("names.json", names, -1);
  g_autofree char *log = wk_test_write ("matrix.txt", "0,1048574,1,800\n1,7,1,700\n", -1);
  g_autoptr (GFile) file = g_file_new_for_path (log);
  g_autofree char *content = NULL;

  wk_window_open (gui.window, file, mapping);
  wk_gui_wait (wk_gui_status_is ("ready"));
  wk_gui_activate ("export");
  wk_gui_click_label ("Export…");
  choose (mapping);
  wk_gui_wait (wk_gui_find_label ("would overwrite names.json") != NULL);
  wk_gui_click_label ("Close");
  assert_true (g_file_get_contents (mapping, &content, NULL, NULL));
  assert_string_equal (content, names);
}

static void
a_profile_is_offered_as_sqlite_alone (void **state)
{
  GtkWidget *format;

  wk_gui_open_text (
      "a 5 1.000000: 1 cpu-clock:\n\t1 f (m)\n\na 5 1.001000: 1 cpu-clock:\n\t1 f (m)\n\n");
  wk_gui_activate ("export");
  wk_gui_wait ((format = wk_gui_find_widget (ADW_TYPE_COMBO_ROW)) != NULL);
  assert_non_null (wk_gui_find_label ("Holds the tables of the SQL pane"));
  adw_combo_row_set_selected (ADW_COMBO_ROW (format), 0);
  wk_gui_wait (wk_gui_find_label ("only SQLite can hold") != NULL);
  assert_false (gtk_widget_is_sensitive (wk_gui_find_label ("Export…")));
  wk_gui_click_label ("Cancel");
  wk_gui_wait (wk_gui_find_widget (ADW_TYPE_COMBO_ROW) == NULL);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (the_selection_is_exported_and_opens),
    wk_gui_test (a_bare_name_gets_its_extension_and_replaces_nothing_unasked),
    wk_gui_test (a_long_export_can_be_cancelled),
    wk_gui_test (an_export_does_not_replace_the_mapping),
    wk_gui_test (a_picture_is_what_the_screen_shows),
    wk_gui_test (a_table_is_copied_with_its_names_as_text),
    wk_gui_test (every_event_is_saved_from_the_table_s_menu),
    wk_gui_test (causes_and_findings_are_tables_too),
    wk_gui_test (a_profile_is_offered_as_sqlite_alone),
  };

  /* The file chooser names the program in the list of recent files. */
  g_set_prgname ("wakeline");
  return wk_gui_run_tests (tests);
}
