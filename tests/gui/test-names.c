/* Names full of markup, controls and bad bytes, in every pane. GTK warns of such markup, which ends
 * the test; so it is left to check that nothing was taken out of a name. */

#include "wk-compare-window.h"
#include "wk-details-pane.h"
#include "wk-details.h"
#include "wk-gui-pane.h"
#include "wk-load-test.h"
#include "wk-page-compare.h"
#include "wk-sample-traces.h"

#define RIGHT_TO_LEFT_OVERRIDE 0x202e
#define FILE_NAME WK_ODD_NAME_START "_$(odd)_*\x1b\xff"

static gboolean
check_text (const char *text)
{
  if (text == NULL)
    return FALSE;
  assert_true (g_utf8_validate (text, -1, NULL));
  if (strstr (text, "$(odd)*") != NULL || strstr (text, "odd,&lt;") != NULL)
    fail_msg ("A name was altered in “%s”", text);
  return strstr (text, WK_ODD_NAME_START) != NULL;
}

static gboolean
check_shown (const char *text)
{
  if (text != NULL && g_utf8_strchr (text, -1, RIGHT_TO_LEFT_OVERRIDE) != NULL)
    fail_msg ("A name turns the rest of “%s” around", text);
  return check_text (text);
}

/* Checks all that is mapped in @widget, and returns whether any of it shows the name. */
static gboolean
shows_name (GtkWidget *widget, gboolean (*check) (const char *text))
{
  gboolean shows = FALSE;

  if (widget == NULL || !gtk_widget_get_mapped (widget))
    return FALSE;
  check (gtk_widget_get_tooltip_text (widget));
  if (GTK_IS_LABEL (widget))
    shows = check (gtk_label_get_text (GTK_LABEL (widget)));
  else if (GTK_IS_INSCRIPTION (widget))
    shows = check (gtk_inscription_get_text (GTK_INSCRIPTION (widget)));
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    shows |= shows_name (child, check);
  return shows;
}

static gboolean
is_shown_in (const char *type)
{
  return g_type_from_name (type) != 0 &&
         shows_name (wk_gui_find_widget (g_type_from_name (type)), check_shown);
}

static void
look_at (const char *action, const char *type)
{
  wk_gui_activate (action);
  wk_gui_wait (is_shown_in (type));
}

static void
look_at_and_leave (const char *action, const char *type)
{
  look_at (action, type);
  if (GTK_IS_WINDOW (wk_gui_find_widget (g_type_from_name (type))))
    gtk_window_destroy (GTK_WINDOW (wk_gui_find_widget (g_type_from_name (type))));
  else
    gtk_popover_popdown (GTK_POPOVER (wk_gui_find_widget (g_type_from_name (type))));
}

static char *
write_sample (const char *sample)
{
  g_autoptr (GBytes) content = wk_sample_new (sample, WK_ODD_NAME);

  return wk_test_write_bytes (FILE_NAME, content);
}

static void
open_sample (const char *sample)
{
  g_autofree char *path = write_sample (sample);

  wk_gui_open (path);
  assert_true (is_shown_in ("AdwWindowTitle"));
}

static void
look_at_each_row (void)
{
  WkTrace *trace = wk_gui_trace ();
  guint n_named = 0;

  wk_gui_show_pane ("details", WK_TYPE_DETAILS_PANE);
  for (WkRow row = 0; row < trace->n_rows; row++)
    {
      const WkSelection selection = { WK_SELECTION_ROW, row };
      const WkRowKind kind = wk_row_kind (trace, row);
      g_autoptr (WkDetails) details = kind != WK_ROW_LOAD && kind != WK_ROW_WAKE
                                          ? wk_details_new (trace, &selection, NULL)
                                          : NULL;
      g_autofree char *text = details != NULL ? wk_details_to_text (details) : NULL;

      if (!check_text (text))
        continue;
      wk_session_select (gui.session, &(WkSelection){ WK_SELECTION_NONE });
      wk_gui_wait (!is_shown_in ("WkDetailsPane"));
      wk_session_select (gui.session, &selection);
      wk_gui_wait (is_shown_in ("WkDetailsPane"));
      n_named++;
    }
  assert_true (n_named > 0);
}

static void
select_all (void)
{
  wk_session_select (gui.session, &(WkSelection){ WK_SELECTION_REGION,
                                                  .range = wk_trace_range (wk_gui_trace ()) });
}

static void
a_late_frame_s_names_stay_text (void **state)
{
  open_sample ("android.txt");
  wk_gui_wait (is_shown_in ("WkFindingsPane"));
  look_at_each_row ();

  wk_gui_activate ("focus-timeline");
  wk_session_select (
      gui.session, &(WkSelection){ WK_SELECTION_ROW, wk_gui_find_slice ("Choreographer#doFrame") });
  look_at ("show-why", "WkWhyPane");
  wk_gui_activate ("select-child");
  look_at ("show-histogram", "WkHistogramPane");
  wk_gui_point_at (wk_gui_row_point (wk_gui_selected_row ()));
  wk_gui_activate ("keep-mark");
  wk_gui_press ("Return");
  look_at ("show-notes", "WkNotesPane");

  select_all ();
  look_at ("show-statistics", "WkStatisticsPane");
  look_at ("show-events", "WkListPane");
  wk_gui_activate ("find('odd')");
  look_at ("show-results", "WkResultsPane");
  look_at_and_leave ("notices", "GtkPopover");
}

static void
a_hidden_track_s_name_stays_text_in_its_menu (void **state)
{
  open_sample ("android.txt");
  wk_gui_click (wk_gui_row_point (wk_gui_find_slice ("Choreographer#doFrame")));
  wk_gui_activate ("hide-track");
  wk_gui_click_label ("1 hidden track");
  wk_gui_wait (is_shown_in ("GtkPopoverMenu"));
}

static void
the_names_of_perfetto_s_sources_stay_text (void **state)
{
  open_sample ("perfetto.textproto");
  look_at_each_row ();
  look_at ("show-log", "WkListPane");
  select_all ();
  look_at ("show-top-down", "WkCallsPane");
  look_at_and_leave ("properties", "AdwWindow");
  wk_gui_activate ("show-sql");
  wk_gui_type ("SELECT msg FROM android_logs");
  wk_gui_press ("ctrl+Return");
  wk_gui_wait (is_shown_in ("WkSqlPane"));
}

static void
json_s_keys_and_ids_stay_text (void **state)
{
  open_sample ("trace.json");
  look_at_each_row ();
  look_at_and_leave ("properties", "AdwWindow");
}

static void
a_profile_s_names_stay_text (void **state)
{
  open_sample ("perf.txt");
  look_at_each_row ();
  select_all ();
  look_at ("show-bottom-up", "WkCallsPane");
}

static void
a_file_s_name_stays_text_in_a_comparison_and_in_an_error (void **state)
{
  g_autofree char *path = write_sample ("android.txt");
  g_autofree char *other = wk_test_write ("b" FILE_NAME, "# tracer: nop\n" WK_ODD_NAME "\n", -1);
  g_autofree char *before = wk_sample_write ("android.txt", WK_ODD_NAME);
  g_autoptr (GFile) file = g_file_new_for_path (before);

  wk_gui_open (path);
  wk_page_compare_with (gui.page, file);
  wk_gui_wait (is_shown_in ("WkCompareWindow") && wk_gui_find_label ("No change") != NULL);
  gtk_window_destroy (GTK_WINDOW (wk_gui_find_widget (WK_TYPE_COMPARE_WINDOW)));

  wk_window_open_path (gui.window, other);
  wk_gui_wait (wk_gui_find_label ("line 2: " WK_ODD_NAME_START) != NULL);
  assert_true (shows_name (GTK_WIDGET (gui.window), check_shown));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (a_late_frame_s_names_stay_text),
    wk_gui_test (a_hidden_track_s_name_stays_text_in_its_menu),
    wk_gui_test (the_names_of_perfetto_s_sources_stay_text),
    wk_gui_test (json_s_keys_and_ids_stay_text),
    wk_gui_test (a_profile_s_names_stay_text),
    wk_gui_test (a_file_s_name_stays_text_in_a_comparison_and_in_an_error),
  };

  return wk_gui_run_tests (tests);
}
