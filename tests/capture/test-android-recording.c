#include <signal.h>

#include "wk-android-recording.h"
#include "wk-capture-test.h"

#define OTHER_PHONE                                                                                \
  "adb-1A2B (2)._adb-tls-connect._tcp device product:p model:Mi_9 device:d transport_id:2\n"

/* @printed is a path, and then perhaps a newline. */
static void
assert_is_the_trace (char *printed)
{
  g_autoptr (WkTrace) trace = wk_test_load (g_strchomp (printed));

  assert_int_equal (trace->summary->bounds.end - trace->summary->bounds.start, 250 * WK_MSEC);
  assert_true (wk_stand_in_is_tidy ());
}

/* Records until it runs, and then does @act. */
static Run
interrupt (const char *arguments, void (*act) (GSubprocess *process))
{
  g_autofree char *line =
      g_strconcat ("exec env --default-signal=INT \"$WK_CLI\" record -t 0 ", arguments, NULL);
  g_autoptr (GSubprocess) process =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL, "sh",
                        "-c", line, NULL);
  g_autoptr (GString) said = g_string_new (NULL);
  char byte;
  Run run;

  while (!g_str_has_suffix (said->str, "keeps the trace.\n"))
    {
      if (g_input_stream_read (g_subprocess_get_stderr_pipe (process), &byte, 1, NULL, NULL) != 1)
        fail_msg ("It did not record:\n%s", said->str);
      g_string_append_c (said, byte);
    }
  assert_true (wk_stand_in_is_recording ());
  act (process);
  assert_true (g_subprocess_communicate_utf8 (process, NULL, NULL, &run.out, &run.err, NULL));
  run.status = g_subprocess_get_if_exited (process) ? g_subprocess_get_exit_status (process) : -1;
  return run;
}

static void
press_ctrl_c (GSubprocess *process)
{
  g_subprocess_send_signal (process, SIGINT);
}

static void
unplug (GSubprocess *process)
{
  wk_stand_in_write ("devices", "");
}

static void
a_recording_arrives_byte_for_byte_and_leaves_nothing_behind (void **state)
{
  g_autofree char *simulated = wk_test_simulate_file ("--format perfetto");
  g_autofree char *remote = wk_stand_in_path ("trace");
  g_autoptr (GMappedFile) sent = g_mapped_file_new (simulated, FALSE, NULL);

  assert_int_equal (g_rename (simulated, remote), 0);
  g_auto (Run) run = run_well ("record -t 100ms --symptom frames --app com.example.app");
  g_autoptr (GMappedFile) got = g_mapped_file_new (g_strchomp (run.out), FALSE, NULL);

  assert_true (
      g_regex_match_simple ("^com\\.example\\.app-\\d{8}-\\d{6}\\.pftrace$", run.out, 0, 0));
  assert_int_equal (g_mapped_file_get_length (got), g_mapped_file_get_length (sent));
  assert_memory_equal (g_mapped_file_get_contents (got), g_mapped_file_get_contents (sent),
                       g_mapped_file_get_length (sent));
  assert_lacks (run.err, "warning");
  assert_true (wk_stand_in_is_tidy ());
  assert_int_equal (wk_test_count_files ("."), 1);
}

static void
every_version_of_android_records_in_its_own_way (void **state)
{
  static const struct
  {
    guint level;
    const char *file; /* of the stand-in */
    const char *holds;
  } cases[] = {
    { 23, "atrace", "-c\n-b\n8192\n-a\ncom.example.app\nsched\nfreq\n" },
    { 28, "atrace", "dalvik\ninput\nres\n" },
    { 29, "config", "linux.ftrace" },
    { 30, "config", "sampling_frequency: 100" },
    { 31, "config", "callstack_sampling" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      wk_stand_in_reset (cases[i].level);
      g_auto (Run) run = run_well ("record -t 100ms --app com.example.app");
      g_autofree char *given = wk_stand_in_read (cases[i].file);

      assert_holds (given, cases[i].holds);
      assert_int_equal (strstr (run.err, "records with atrace") != NULL, cases[i].level < 29);
      assert_is_the_trace (run.out);
    }
}

static void
what_the_device_lacks_is_told_before_it_records (void **state)
{
  wk_stand_in_offer ("linux.process_stats linux.perf");
  g_auto (Run) run = run_well ("record -t 100ms --app com.example.release");
  g_autofree char *config = wk_stand_in_read ("config");

  *strstr (run.err, "Recording.") = '\0';
  assert_holds (run.err,
                "lacks the data source linux.ftrace, so the trace will have no CPU tracks");
  assert_holds (run.err, "setprop ctl.start traced_probes");
  assert_holds (run.err, "lacks the data source android.surfaceflinger.frametimeline");
  assert_holds (run.err, "lacks these atrace categories: camera.");
  assert_holds (run.err, "com.example.release is not debuggable");
  assert_lacks (run.err, "linux.perf");
  assert_lacks (config, "linux.ftrace");
  assert_fails ("", "record --symptom frames", 1, "none of the data sources");
}

static void
a_config_of_ones_own_reaches_perfetto_unchanged (void **state)
{
  const char *own = "duration_ms: 100\ndata_sources { config { name: \"my.source\" } } # '$HOME'\n";
  g_auto (Run) run = run_on (own, "record --config - <$T");
  g_autofree char *config = wk_stand_in_read ("config");

  assert_string_equal (config, own);
  assert_holds (run.err, "lacks the data source my.source.");
  assert_is_the_trace (run.out);

  assert_fails ("data_sources { config { name: \"linux.ftrace\" } }\nno_such_field: 1",
                "record --config $T", 1,
                "-:2:1 error: No field named \"no_such_field\" in proto TraceConfig\nThe trace "
                "config is invalid, bailing out.\n");
  assert_true (wk_stand_in_is_tidy ());
  wk_stand_in_reset (26);
  assert_fails (own, "record --config $T", 1, "atrace, which takes no config");
}

static void
names_reach_the_devices_shell_as_they_are (void **state)
{
  const char *process = "com.example.app:a b';touch x;'\"$(touch x)`touch x`*\\0047\\c";
  g_autofree char *quoted = g_shell_quote (process);
  g_autofree char *arguments = g_strconcat ("record -t 100ms --app ", quoted, NULL);

  wk_stand_in_reset (26);
  g_auto (Run) run = run_well (arguments);
  g_autofree char *given = wk_stand_in_read ("atrace");

  assert_holds (given, process);
  assert_is_the_trace (run.out);
  assert_fails ("", "record --app 'a; touch x'", 1, "“a; touch x” is not installed");
  assert_null (wk_stand_in_read ("x"));
}

static void
ctrl_c_stops_it_and_keeps_the_trace (void **state)
{
  for (guint level = 26; level <= 34; level += 8)
    {
      wk_stand_in_reset (level);
      g_auto (Run) run = interrupt ("", press_ctrl_c);

      assert_int_equal (run.status, 0);
      assert_is_the_trace (run.out);
    }
}

static void
a_recording_outlives_unplugging_and_is_recovered (void **state)
{
  for (guint level = 26; level <= 34; level += 8)
    {
      wk_stand_in_reset (level);
      g_auto (Run) run = interrupt ("", unplug);

      assert_int_equal (run.status, 1);
      assert_holds (run.err, "Pixel 6a (28291JEGR04312) was disconnected.\nCheck the cable");
      assert_holds (run.err, "record --recover");
      assert_true (wk_stand_in_is_recording ());

      wk_stand_in_write ("devices", WK_PIXEL);
      g_auto (Run) again = run_well ("record --recover");
      assert_is_the_trace (again.out);
      assert_fails ("", "record --recover", 1, "No recording was left");
    }
}

static void
unplugging_during_the_copy_keeps_the_part_and_the_whole (void **state)
{
  wk_stand_in_write ("cut-after", "18");
  g_auto (Run) run = run_on ("", "record -t 100ms -o out.pftrace");

  assert_int_equal (run.status, 1);
  assert_string_equal (run.out, "out.pftrace\n");
  assert_holds (run.err, "The part that had arrived was kept.");
  assert_file_holds ("out.pftrace", "# tracer: nop\n app");

  wk_stand_in_write ("devices", WK_PIXEL);
  g_auto (Run) again = run_well ("record --recover -o out.pftrace");
  assert_is_the_trace (again.out);
}

static void
a_part_replaces_no_file_and_a_link_is_written_through (void **state)
{
  assert_true (g_file_set_contents ("good.pftrace", "yesterday's", -1, NULL));
  assert_int_equal (symlink ("good.pftrace", "latest"), 0);
  wk_stand_in_write ("cut-after", "18");
  g_auto (Run) run = run_on ("", "record -t 100ms -o good.pftrace");

  assert_int_equal (run.status, 1);
  assert_file_holds ("good.pftrace", "yesterday's");
  assert_file_holds ("good-2.pftrace", "# tracer: nop\n app");

  wk_stand_in_write ("devices", WK_PIXEL);
  g_auto (Run) again = run_well ("record --recover -o latest");
  assert_holds (again.out, "/good.pftrace\n");
  assert_is_the_trace (again.out);
  assert_true (g_file_test ("latest", G_FILE_TEST_IS_SYMLINK));
}

static void
recover_once_it_runs (const WkRecordingProgress *progress, gpointer stop)
{
  if (progress->phase != WK_RECORDING_RUNNING || g_cancellable_is_cancelled (stop))
    return;
  assert_fails ("", "record --recover", 1, "No recording was left");
  g_cancellable_cancel (stop);
}

static void
a_running_recording_is_no_leftover (void **state)
{
  g_autoptr (GCancellable) stop = g_cancellable_new ();
  const WkRecordingControl control = { stop, NULL, recover_once_it_runs, stop };
  const WkAndroidOptions options = { NULL,
                                     { .folder = "." },
                                     { NULL, wk_symptoms, NULL, { 0, 8 } } };
  g_auto (WkRecordingResult) result = { 0 };

  assert_true (wk_android_record (&options, &control, &result, NULL));
  assert_true (result.size > 0);
}

static void
cancel_once_it_runs (const WkRecordingProgress *progress, gpointer cancellable)
{
  if (progress->phase == WK_RECORDING_RUNNING)
    g_cancellable_cancel (cancellable);
}

static void
cancelling_leaves_nothing_on_either_side (void **state)
{
  g_autoptr (GCancellable) cancel = g_cancellable_new ();
  const WkRecordingControl control = { NULL, cancel, cancel_once_it_runs, cancel };
  const WkAndroidOptions options = { NULL,
                                     { .folder = "." },
                                     { NULL, wk_symptoms, NULL, { 0, 8 } } };
  g_auto (WkRecordingResult) result = { 0 };
  g_autoptr (GError) error = NULL;

  assert_false (wk_android_record (&options, &control, &result, &error));
  assert_true (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
  assert_false (result.is_on_device);
  assert_true (wk_stand_in_is_tidy ());
  assert_int_equal (wk_test_count_files ("."), 0);
}

static void
stop_at_once (const WkRecordingProgress *progress, gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
}

static void
stop_ends_the_wait_for_an_adb_that_hangs (void **state)
{
  g_autoptr (GCancellable) stop = g_cancellable_new ();
  const WkRecordingControl control = { stop, NULL, stop_at_once, stop };
  const WkAndroidOptions options = { NULL,
                                     { .folder = "." },
                                     { NULL, wk_symptoms, NULL, { 0, 8 } } };
  g_auto (WkRecordingResult) result = { 0 };
  g_autoptr (GError) error = NULL;

  wk_stand_in_write ("hang", "");
  assert_false (wk_android_record (&options, &control, &result, &error));
  assert_true (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
}

static void
remove_the_folder (GSubprocess *process)
{
  assert_int_equal (g_rmdir ("folder"), 0);
  press_ctrl_c (process);
}

static void
a_trace_that_cannot_be_saved_stays_on_the_device (void **state)
{
  assert_int_equal (g_mkdir ("folder", 0700), 0);
  g_auto (Run) run = interrupt ("-o folder/a.pftrace", remove_the_folder);

  assert_int_equal (run.status, 1);
  assert_holds (run.err, "Could not write folder/a.pftrace");
  assert_holds (run.err, "record --recover");

  g_auto (Run) again = run_well ("record --recover");
  assert_is_the_trace (again.out);
}

static void
each_kind_of_trouble_with_devices_has_its_message_and_remedy (void **state)
{
  static const char *const cases[][2] = {
    { "", "No Android device is connected.\nPlug one in" },
    { WK_PIXEL OTHER_PHONE,
      "Several devices are connected:\n  Pixel 6a (28291JEGR04312)\n"
      "  Mi 9 (adb-1A2B (2)._adb-tls-connect._tcp)\nChoose one with --serial." },
    { "A1                     unauthorized usb:1-4 transport_id:1\n",
      "A1 has not authorised this computer.\nUnlock it" },
    { "A1                     no permissions (missing udev rules? user is in the plugdev group); "
      "see "
      "[http://developer.android.com/tools/device.html] usb:1-4 transport_id:1\n",
      "no permission to use the USB device A1.\nInstall udev rules" },
    { "emulator-5554\toffline\n", "emulator-5554 is not ready: adb lists it as “offline”.\nWait" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      wk_stand_in_write ("devices", cases[i][0]);
      assert_fails ("", "record", 1, cases[i][1]);
      assert_fails ("", "sources", 1, cases[i][1]);
      assert_fails ("", "pull --last com.example.app", 1, cases[i][1]);
    }
  g_setenv ("ADB", "/nonexistent", TRUE);
  assert_fails ("", "record", 1, "The program adb was not found.\nInstall");
}

static void
one_of_several_devices_is_chosen_by_its_serial (void **state)
{
  wk_stand_in_write ("devices", WK_PIXEL OTHER_PHONE);
  g_auto (Run) by_option = run_well ("record -t 100ms -s 'adb-1A2B (2)._adb-tls-connect._tcp'");
  g_setenv ("ANDROID_SERIAL", "28291JEGR04312", TRUE);
  g_auto (Run) by_variable = run_well ("record -t 100ms");

  assert_true (g_str_has_prefix (by_option.out, "Mi_9-"));
  assert_true (g_str_has_prefix (by_variable.out, "Pixel_6a-"));
  assert_fails ("", "record -s B2", 1, "“B2” is not connected. These are:\n  Pixel 6a");
}

static void
a_failure_leaves_the_file_that_was_there (void **state)
{
  assert_fails ("", "record -o missing/a.pftrace", 1, "Could not write missing/a.pftrace");
  assert_fails ("", "record --symptom memory", 1, "one app at a time.\nChoose an app.");
  assert_null (wk_stand_in_read ("config"));

  assert_true (g_file_set_contents ("a.pftrace", "before", -1, NULL));
  wk_stand_in_write ("trace", "");
  assert_fails ("", "record -t 100ms -o a.pftrace", 1, "The device recorded nothing.");
  assert_file_holds ("a.pftrace", "before");
  assert_int_equal (wk_test_count_files ("."), 1);
  assert_true (wk_stand_in_is_tidy ());
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    capture_test (a_recording_arrives_byte_for_byte_and_leaves_nothing_behind),
    capture_test (every_version_of_android_records_in_its_own_way),
    capture_test (what_the_device_lacks_is_told_before_it_records),
    capture_test (a_config_of_ones_own_reaches_perfetto_unchanged),
    capture_test (names_reach_the_devices_shell_as_they_are),
    capture_test (ctrl_c_stops_it_and_keeps_the_trace),
    capture_test (a_recording_outlives_unplugging_and_is_recovered),
    capture_test (unplugging_during_the_copy_keeps_the_part_and_the_whole),
    capture_test (a_part_replaces_no_file_and_a_link_is_written_through),
    capture_test (a_running_recording_is_no_leftover),
    capture_test (cancelling_leaves_nothing_on_either_side),
    capture_test (stop_ends_the_wait_for_an_adb_that_hangs),
    capture_test (a_trace_that_cannot_be_saved_stays_on_the_device),
    capture_test (each_kind_of_trouble_with_devices_has_its_message_and_remedy),
    capture_test (one_of_several_devices_is_chosen_by_its_serial),
    capture_test (a_failure_leaves_the_file_that_was_there),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
