#include "wk-android-config.h"
#include "wk-capture-test.h"
#include "wk-config-text.h"

static void
assert_values (const char *config, const char *path, const char *expected)
{
  g_auto (GStrv) values = wk_config_text_values (config, path);
  g_autofree char *joined = g_strjoinv (" ", values);

  assert_string_equal (joined, expected);
}

static void
each_symptom_gets_its_data_sources_and_process_names (void **state)
{
#define FRAMES "android.surfaceflinger.frametimeline"
  static const char *const expected[][2] = {
    { "unknown", "linux.ftrace " FRAMES " linux.perf linux.sys_stats" },
    { "frames", "linux.ftrace " FRAMES },
    { "startup", "linux.ftrace " FRAMES " linux.perf" },
    { "main-thread", FRAMES " linux.perf" },
    { "cpu", "linux.perf" },
    { "stalls", "linux.ftrace linux.perf" },
    { "preemption", "linux.ftrace" },
    { "wakeups", "linux.ftrace" },
    { "binder", "linux.ftrace linux.perf" },
    { "background", "linux.ftrace linux.perf" },
    { "battery", "linux.perf linux.sys_stats android.power" },
    { "uneven", "linux.perf linux.sys_stats android.power" },
    { "memory", "android.heapprofd android.java_hprof" },
    { "logging", "linux.perf android.log" },
  };

  assert_int_equal (wk_n_symptoms, G_N_ELEMENTS (expected));
  for (guint i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      const WkAndroidRequest request = { "a", wk_symptom_find (expected[i][0]), NULL, { 0, 1 } };
      g_autofree char *config = wk_android_config_new (&request, NULL);
      g_autofree char *names = g_strconcat ("linux.process_stats ", expected[i][1], NULL);

      assert_values (config, "data_sources.config.name", names);
    }
}

static void
the_options_are_in_the_config (void **state)
{
  g_auto (Run) stop =
      run_well ("record --print-config --app com.example.app --categories 'gfx, view'");
  g_auto (Run) ring = run_well ("record --print-config --policy ring -t 0 -b 16MB");
  g_auto (Run) long_trace = run_well ("record --print-config --policy long -t 1.5m");

  assert_string_equal (stop.err, "");
  assert_values (stop.out, "duration_ms", "10000");
  assert_values (stop.out, "buffers.fill_policy", "DISCARD DISCARD");
  assert_values (stop.out, "data_sources.config.ftrace_config.atrace_categories", "gfx view");
  assert_values (stop.out, "data_sources.config.ftrace_config.atrace_apps", "com.example.app");
  assert_values (stop.out,
                 "data_sources.config.perf_event_config.callstack_sampling.scope.target_cmdline",
                 "com.example.app");
  assert_values (ring.out, "duration_ms", "");
  assert_values (ring.out, "buffers.size_kb", "16384 4096");
  assert_values (ring.out, "buffers.fill_policy", "RING_BUFFER RING_BUFFER");
  assert_values (ring.out, "write_into_file", "");
  assert_values (long_trace.out, "duration_ms", "90000");
  assert_values (long_trace.out, "write_into_file", "true");
  assert_int_equal (wk_test_count_files ("."), 0);
}

static void
a_config_is_printed_without_a_device (void **state)
{
  wk_stand_in_write ("devices", "");
  g_auto (Run) run = run_well ("record --print-config --symptom cpu");

  assert_holds (run.err, "for the newest Android");
  assert_values (run.out, "data_sources.config.name", "linux.process_stats linux.perf");
  assert_fails ("", "record --print-config -s gone", 1, "No Android device");
}

static void
a_name_stays_one_string_in_the_config (void **state)
{
  const WkAndroidRequest request = {
    "a\" } duration_ms: 1 %s #\n\\", wk_symptom_find ("frames"), NULL, { 0, 1 }
  };
  g_autofree char *config = wk_android_config_new (&request, NULL);

  assert_holds (config, "atrace_apps: \"a\\\" } duration_ms: 1 %s #\\n\\\\\"\n");
  assert_values (config, "duration_ms", "");
}

static void
a_config_is_read_however_it_is_laid_out (void **state)
{
  const char *config =
      "# data_sources { config { name: \"comment\" } }\n"
      "data_sources:{config{name:\"a#1\";chrome_config{name:\"inner\"}}},\n"
      "data_sources { config { name: \"b\" } } data_sources { config: { name: \"c\"\n"
      "  ftrace_config { atrace_categories: \"x\",atrace_categories:\"y\" duration_ms: 3 } } }\n"
      "duration_ms\n:\t42 }} name: \"open";

  assert_values (config, "data_sources.config.name", "a#1 b c");
  assert_values (config, "data_sources.config.ftrace_config.atrace_categories", "x y");
  assert_values (config, "duration_ms", "42");
}

static void
a_config_file_reads_the_same_however_it_was_saved (void **state)
{
  const char *windows = "\xef\xbb\xbf# 配置\r\nduration_ms: 5\r\n";
  gsize size;
  g_autofree char *wide = g_convert (windows, -1, "UTF-16LE", "UTF-8", NULL, &size, NULL);
  g_autofree char *narrow_path = wk_test_write ("narrow.txt", windows, -1);
  g_autofree char *wide_path = wk_test_write ("wide.txt", wide, size);
  g_autofree char *from_narrow = wk_config_text_load (narrow_path, NULL, NULL);
  g_autofree char *from_wide = wk_config_text_load (wide_path, NULL, NULL);

  assert_string_equal (from_narrow, "# 配置\nduration_ms: 5\n");
  assert_string_equal (from_wide, from_narrow);
  assert_fails ("\x0a\x03\x08\x01\x10", "record --config $T", 1, "is not a text config");
  assert_fails ("duration_ms: 5\n", "record --config $T", 1, "names no data source");
  assert_fails ("", "record --config nowhere.txt", 1, "nowhere.txt: ");
  assert_fails ("a", "record --config $T -o $T", 2, "would overwrite trace.txt");
}

static void
sources_lists_each_once_with_its_producers (void **state)
{
  wk_stand_in_offer ("track_event linux.ftrace");
  g_auto (Run) run = run_well ("sources --csv");

  g_strdelimit (run.out, "\r", '\n');
  assert_holds (run.out, "source,linux.ftrace,perfetto.traced_probes\n");
  assert_holds (run.out, "source,track_event,\"perfetto.traced_probes, com.example.app\"\n");
  assert_holds (run.out, "category,binder_driver,Events\n");
}

static void
sources_says_when_a_device_does_not_list_them (void **state)
{
  wk_stand_in_reset (29);
  g_auto (Run) ten = run_well ("sources");
  wk_stand_in_reset (23);
  g_auto (Run) six = run_well ("sources --json");

  assert_holds (ten.err, "those of Android 10");
  assert_holds (ten.out, "linux.ftrace");
  assert_holds (six.err, "records with atrace");
  assert_holds (six.out, "\"Events\"");
  assert_lacks (six.out, "linux.ftrace");
}

static void
options_that_make_no_sense_are_refused (void **state)
{
  static const char *const cases[][2] = {
    { "record --symptom slow", "no symptom “slow”" },
    { "record -t soon", "--duration takes" },
    { "record -t 169h", "--duration takes" },
    { "record -t -1s", "--duration takes" },
    { "record -b 0", "--buffer takes" },
    { "record -b 4096", "--buffer takes" },
    { "record --policy round", "--policy takes" },
    { "record -o -", "--output takes" },
    { "record com.example.app", "named with --app" },
    { "record --config $T -t 5", "--duration does not go with --config" },
    { "record --recover --print-config", "--print-config does not go with --recover" },
    { "sources phone", "Unexpected argument" },
    { "pull com.example.app", "Choose one of" },
    { "pull --last --all com.example.app", "Choose one of" },
    { "pull --count 0 com.example.app", "--count takes" },
    { "pull --last", "Name one package" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_fails ("", cases[i][0], 2, cases[i][1]);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (each_symptom_gets_its_data_sources_and_process_names),
    capture_test (the_options_are_in_the_config),
    capture_test (a_config_is_printed_without_a_device),
    cmocka_unit_test (a_name_stays_one_string_in_the_config),
    cmocka_unit_test (a_config_is_read_however_it_is_laid_out),
    capture_test (a_config_file_reads_the_same_however_it_was_saved),
    capture_test (sources_lists_each_once_with_its_producers),
    capture_test (sources_says_when_a_device_does_not_list_them),
    capture_test (options_that_make_no_sense_are_refused),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
