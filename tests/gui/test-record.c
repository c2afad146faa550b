/* Android is the stand-in adb. This computer is never recorded: the linker puts a function of this
 * file in the back end's place, and tests/capture/kernel tests the real one. */

#include "wk-gui-pane.h"
#include "wk-local-recording.h"
#include "wk-record-dialog-private.h"
#include "wk-settings.h"
#include "wk-stand-in.h"

static WkRecordDialog *dialog;
static char *folder;
static char *asked_of_this_computer;

__typeof__ (wk_local_record) __wrap_wk_local_record;

gboolean
__wrap_wk_local_record (const WkLocalOptions *options,
                        const WkRecordingControl *control,
                        WkRecordingResult *result,
                        GError **error)
{
  g_autofree char *events = g_strjoinv (",", (GStrv) options->events);
  g_autofree char *command = g_strjoinv ("|", (GStrv) options->command);

  asked_of_this_computer =
      g_strdup_printf ("%s %s %d", events, command, (int) (options->limits.duration / WK_SEC));
  result->path = wk_stand_in_path ("trace");
  wk_recording_result_add_note (result, "The command <failed>.");
  return TRUE;
}

static int
set_up (void **state)
{
  g_autofree char *uri = NULL;

  wk_stand_in_reset (34);
  g_free (folder);
  folder = wk_stand_in_path ("new folder");
  uri = g_filename_to_uri (folder, NULL, NULL);
  g_settings_set_string (wk_settings_get (), "record-folder", uri);
  return wk_gui_set_up (state);
}

static void
open_dialog (void)
{
  wk_gui_press ("ctrl+shift+r");
  wk_gui_wait (wk_gui_find_widget (WK_TYPE_RECORD_DIALOG));
  dialog = WK_RECORD_DIALOG (wk_gui_find_widget (WK_TYPE_RECORD_DIALOG));
  wk_gui_focus (dialog);
}

static void
click (gpointer widget)
{
  wk_gui_wait (gtk_widget_is_sensitive (widget));
  wk_gui_click (wk_gui_widget_point (widget));
}

static void
fill (gpointer widget, const char *text)
{
  gtk_widget_grab_focus (widget);
  wk_gui_press ("ctrl+a");
  wk_gui_type (text);
}

static void
record_until_stopped (void)
{
  fill (dialog->seconds, "0");
  click (dialog->record_button);
  wk_gui_wait (g_str_equal (adw_status_page_get_title (dialog->progress_page), "Recording"));
  assert_true (wk_stand_in_is_recording ());
}

static void
wait_for_the_trace (void)
{
  wk_gui_wait (wk_gui_status_is ("ready"));
  wk_gui_follow_tab ();
  wk_gui_find_slice ("on the phone");
  assert_null (wk_gui_find_widget (WK_TYPE_RECORD_DIALOG));
  assert_true (wk_stand_in_is_tidy ());
}

static void
assert_config_holds (const char *part)
{
  g_autofree char *config = wk_stand_in_read ("config");

  if (strstr (config, part) == NULL)
    fail_msg ("“%s” is not in:\n%s", part, config);
}

static void
the_choices_are_recorded_opened_and_remembered (void **state)
{
  open_dialog ();
  wk_gui_wait (wk_gui_find_label ("Pixel 6a"));
  click (dialog->apps_button);
  wk_gui_wait (wk_gui_find_label ("com.android.systemui"));
  wk_gui_type ("ple.app");
  wk_gui_press ("Return");
  wk_gui_wait (g_str_equal (gtk_editable_get_text (dialog->app_row), "com.example.app"));
  wk_gui_focus (dialog);
  adw_combo_row_set_selected (dialog->symptom_row, wk_symptom_find ("frames") - wk_symptoms);
  adw_combo_row_set_selected (dialog->policy_row, WK_POLICY_RING);
  fill (dialog->seconds, "1");
  fill (dialog->buffer, "8");
  wk_gui_press ("alt+r");

  wait_for_the_trace ();
  assert_config_holds ("duration_ms: 1000\nbuffers { size_kb: 8192 fill_policy: RING_BUFFER }");
  assert_config_holds ("atrace_apps: \"com.example.app\"");
  assert_int_equal (wk_test_count_files (folder), 1);

  wk_gui_focus (gui.window);
  open_dialog ();
  wk_gui_wait (wk_gui_find_label ("Dropped frames"));
  assert_string_equal (gtk_editable_get_text (dialog->app_row), "com.example.app");
}

static void
stop_keeps_the_trace_and_discard_does_not (void **state)
{
  open_dialog ();
  record_until_stopped ();
  wk_gui_click_label ("Discard");
  wk_gui_wait (wk_record_dialog_shows (dialog, "form"));
  assert_true (wk_stand_in_is_tidy ());
  assert_int_equal (wk_test_count_files (folder), 0);

  record_until_stopped ();
  wk_gui_wait (g_strcmp0 (gtk_progress_bar_get_text (dialog->bar), "0:00") > 0);
  wk_gui_press ("Return");
  wait_for_the_trace ();
}

static void
closing_the_window_saves_the_recording (void **state)
{
  g_autoptr (GTask) task = NULL;

  open_dialog ();
  record_until_stopped ();
  task = g_object_ref (dialog->task);
  gtk_window_destroy (GTK_WINDOW (gui.window));
  wk_gui_wait (g_task_get_completed (task));
  assert_int_equal (wk_test_count_files (folder), 1);
  assert_true (wk_stand_in_is_tidy ());
}

static void
the_form_follows_the_device_and_flags_what_it_lacks (void **state)
{
  wk_stand_in_write ("devices", "");
  open_dialog ();
  wk_gui_wait (wk_gui_find_label ("No Android device is connected.\nPlug one in"));
  assert_false (gtk_widget_is_sensitive (dialog->record_button));

  wk_stand_in_write ("devices", "A<1> unauthorized transport_id:2\n");
  wk_gui_wait (wk_gui_find_label ("A<1> has not authorised this computer."));

  wk_stand_in_offer ("linux.ftrace linux.process_stats");
  wk_stand_in_write ("devices", "A<1> unauthorized transport_id:2\n" WK_PIXEL);
  wk_gui_wait (wk_gui_find_label ("lacks the data source linux.perf"));
  assert_true (gtk_widget_is_sensitive (dialog->record_button));

  adw_combo_row_set_selected (dialog->device_row, 0);
  wk_gui_wait (wk_gui_find_label ("has not authorised"));
  assert_false (gtk_widget_is_sensitive (dialog->record_button));
}

static void
an_edited_config_is_used_until_it_is_reset (void **state)
{
  open_dialog ();
  wk_gui_click_label ("Edit…");
  wk_gui_wait (wk_record_dialog_shows (dialog, "config"));
  wk_gui_type ("no_such_field: 1 ");
  wk_gui_press ("Escape");
  wk_gui_wait (wk_gui_find_label ("Your Own Config"));
  assert_false (gtk_widget_is_sensitive (GTK_WIDGET (dialog->symptom_row)));

  click (dialog->record_button);
  wk_gui_wait (wk_gui_find_label ("No field named \"no_such_field\""));
  assert_config_holds ("no_such_field: 1 duration_ms: 10000\n");

  wk_gui_click_label ("Back");
  click (dialog->reset_button);
  wk_gui_wait (gtk_widget_is_sensitive (GTK_WIDGET (dialog->symptom_row)));
}

static void
what_unplugging_left_on_the_device_is_fetched (void **state)
{
  open_dialog ();
  record_until_stopped ();
  wk_stand_in_write ("devices", "");
  wk_gui_wait (wk_gui_find_label ("was disconnected."));
  assert_non_null (wk_gui_find_label ("still on the device"));

  wk_gui_click_label ("Back");
  wk_stand_in_write ("devices", WK_PIXEL);
  wk_gui_click_label ("Fetch");
  wait_for_the_trace ();
}

static void
this_computer_is_recorded_around_a_command (void **state)
{
  open_dialog ();
  wk_gui_click_label ("This Computer");
  wk_gui_click_label ("Interrupts");
  fill (dialog->command_row, "make 'a b");
  wk_gui_wait (!gtk_widget_is_sensitive (dialog->record_button));
  wk_gui_type ("'");
  click (dialog->record_button);

  wk_gui_wait (wk_gui_find_label ("The command <failed>."));
  assert_string_equal (asked_of_this_computer, "sched,power,irq make|a b 0");
  wk_gui_click_label ("Open Trace");
  wait_for_the_trace ();
}

#define record_test(function) cmocka_unit_test_setup_teardown (function, set_up, wk_gui_tear_down)

int
main (void)
{
  const struct CMUnitTest tests[] = {
    record_test (the_choices_are_recorded_opened_and_remembered),
    record_test (stop_keeps_the_trace_and_discard_does_not),
    record_test (closing_the_window_saves_the_recording),
    record_test (the_form_follows_the_device_and_flags_what_it_lacks),
    record_test (an_edited_config_is_used_until_it_is_reset),
    record_test (what_unplugging_left_on_the_device_is_fetched),
    record_test (this_computer_is_recorded_around_a_command),
  };

  return wk_gui_run_tests (tests);
}
