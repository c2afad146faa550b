/* Runs the real program: what all commands share, then info and stats. */

#include "cli-support.h"

#include <json-glib/json-glib.h>
#include <signal.h>
#include <sys/wait.h>

#define MARK(us, text) "app-10 (10) [000] .... 1.000" us ": tracing_mark_write: " text "\n"
#define OTHER(us, text) "其他-21 (20) [001] .... 1.000" us ": tracing_mark_write: " text "\n"

/* clang-format off */
static const char trace_text[] =
  "# tracer: nop\n"
  MARK ("000", "B|10|draw") MARK ("100", "E|10")
  MARK ("200", "B|10|绘制") MARK ("250", "E|10")
  OTHER ("300", "B|20|=1+\"1\",\033[2J") OTHER ("320", "E|20")
  OTHER ("400", "C|20|big|9223372036854775807")
  MARK ("500", "C|10|small|1");
/* clang-format on */

static void
assert_prints (const char *arguments, const char *expected)
{
  g_auto (Run) run = run_on (trace_text, arguments);

  assert_string_equal (run.err, "");
  assert_string_equal (run.out, expected);
  assert_int_equal (run.status, 0);
}

static void
help_names_the_commands_and_their_options (void **state)
{
  g_auto (Run) all = run_on ("", "--help");
  g_auto (Run) stats = run_on ("", "stats --help");
  g_auto (Run) version = run_on ("", "--version");

  assert_holds (all.out, "  render ");
  assert_holds (stats.out, "--process=NAME|PID");
  assert_true (g_str_has_prefix (version.out, "wakeline-cli 0."));
  assert_int_equal (all.status + stats.status + version.status, 0);
}

static void
wrong_usage_exits_with_2_and_says_what_is_wrong (void **state)
{
  static const char *const cases[][2] = {
    { "", "Usage" },
    { "frobnicate $T", "frobnicate" },
    { "info", "FILE" },
    { "info $T extra", "extra" },
    { "info $T --csv", "--csv" },
    { "stats $T", "--by" },
    { "stats $T --by colour", "counter" },
    { "stats $T --by cpu --json --csv", "not both" },
    { "stats $T --by cpu --from soon", "soon" },
    { "stats $T --by cpu --from +2us --to +1us", "earlier" },
    { "stats $T --by cpu --to 120ms", "from 1.000000 to 1.000500" },
    { "stats $T --by cpu --tid main", "main" },
    { "stats $T --by cpu --tid 99", "no thread 99" },
    { "stats $T --by cpu --process 没有", "no process “没有”" },
    { "stats $T --by cpu --process app --tid 21", "no thread 21" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_fails (trace_text, cases[i][0], 2, cases[i][1]);
}

static void
a_file_that_cannot_be_loaded_exits_with_1_and_says_what_can (void **state)
{
  assert_fails ("", "info $T", 1, "empty");
  assert_fails ("Dear diary,\n", "info $T", 1, "trace.txt");
  assert_fails ("Dear diary,\n", "stats $T --by cpu --json", 1, "ftrace");
  assert_fails ("", "info $T.absent", 1, "No such file");
  assert_fails ("", "info /", 1, "ftrace");
}

static void
binary_data_that_powershell_saved_as_text_is_refused_with_that_cause (void **state)
{
  static const char recoded[] = "\xff\xfe\r\0\n\0\x02\0@\0\x01\0\0\0\xe7\0";
  g_autofree char *path = wk_test_write ("recoded.pftrace", recoded, sizeof recoded - 1);
  g_autofree char *quoted = g_shell_quote (path);
  g_autofree char *arguments = g_strconcat ("info ", quoted, NULL);

  assert_fails ("", arguments, 1, "PowerShell");
}

static void
times_and_ids_may_be_negative (void **state)
{
  g_auto (Run) run =
      run_on ("[{\"ph\":\"X\",\"name\":\"a\",\"pid\":-1,\"tid\":-7,\"ts\":-5000,\"dur\":4000},"
              "{\"ph\":\"X\",\"name\":\"a\",\"pid\":-1,\"tid\":7,\"ts\":-5000,\"dur\":4000}]",
              "stats $T --by slice --csv --process -1 --tid -7 --from -3ms --to -0.0025");

  assert_string_equal (run.err, "");
  assert_holds (run.out, "\na,1,500000,");
}

static void
a_failed_write_exits_with_1 (void **state)
{
  assert_fails (trace_text, "info $T >/dev/full", 1, "standard output");
  assert_fails (trace_text, "stats $T --by slice --csv >/dev/full", 1, "standard output");
  assert_fails (trace_text, "--help >/dev/full", 1, "standard output");
}

static void
info_counts_what_the_trace_holds (void **state)
{
  static const struct
  {
    const char *key;
    gint64 value;
  } expected[] = {
    { "start_ts", 1000000000 }, { "end_ts", 1000500000 }, { "events", 8 },   { "cpus", 2 },
    { "processes", 2 },         { "slices", 3 },          { "counters", 2 },
  };
  g_auto (Run) run = run_on (trace_text, "info - --json <$T");
  g_autoptr (JsonNode) root = json_from_string (run.out, NULL);
  JsonObject *info = json_node_get_object (root);

  for (guint i = 0; i < G_N_ELEMENTS (expected); i++)
    assert_int_equal (json_object_get_int_member (info, expected[i].key), expected[i].value);
  assert_string_equal (json_object_get_string_member (info, "format"), "ftrace");
  assert_int_equal (json_array_get_length (json_object_get_array_member (info, "warnings")), 0);
  assert_true (json_array_get_length (json_object_get_array_member (info, "missing")) > 0);
}

static void
a_garbled_line_is_a_warning_that_shows_it_harmlessly (void **state)
{
  const char *garbled = MARK ("000", "B|10|draw") "no \033[2J event\n" MARK ("100", "E|10");
  g_auto (Run) text = run_on (garbled, "info $T");
  g_auto (Run) json = run_on (garbled, "info $T --json");
  g_auto (Run) stats = run_on (garbled, "stats $T --by slice --csv");

  assert_holds (text.out, "no \\x1b[2J event");
  assert_holds (json.out, "no \\u001b[2J event");
  assert_holds (stats.err, "no \\x1b[2J event");
  assert_holds (stats.out, "draw,1,100000,");
  assert_int_equal (text.status + json.status + stats.status, 0);
}

static void
text_lines_up_with_wide_characters_and_spells_out_control_bytes (void **state)
{
  assert_prints ("stats $T --by slice | sed 's/  Self.*//; s/\\(\\.[0-9]*\\) .*/\\1/'",
                 "Name            Count  Total (ms)\n"
                 "draw                1       0.100\n"
                 "绘制                1       0.050\n"
                 "=1+\"1\",\\x1b[2J      1       0.020\n");
}

static void
csv_quotes_and_defuses_a_formula (void **state)
{
  assert_prints ("stats $T --by slice --csv --tid 21",
                 "name,count,total,self,mean,median,p95,max,clipped,unfinished\n"
                 "\"'=1+\"\"1\"\",\\x1b[2J\",1,20000,20000,20000,20000,20000,20000,0,0\n");
}

static void
json_keeps_text_and_64_bit_integers_as_they_are (void **state)
{
  g_auto (Run) slices = run_on (trace_text, "stats $T --by slice --json --process 20");
  g_auto (Run) counters = run_on (trace_text, "stats $T --by counter --json --process 20");
  g_autoptr (JsonNode) root = json_from_string (slices.out, NULL);
  JsonArray *rows = json_object_get_array_member (json_node_get_object (root), "rows");

  assert_int_equal (json_array_get_length (rows), 1);
  assert_string_equal (json_array_get_string_element (json_array_get_array_element (rows, 0), 0),
                       "=1+\"1\",\033[2J");
  assert_holds (counters.out, "9223372036854775807, 9223372036854775807, 9223372036854775807");
  assert_null (strstr (counters.out, "small"));
}

static void
an_empty_table_still_has_its_columns (void **state)
{
  assert_prints ("stats $T --by cpu --json",
                 "{\"columns\": [\"cpu\", \"cluster\", \"cpu_time\", \"share\", \"utilization\", "
                 "\"count\", \"unfinished_time\"], \"rows\": []}\n");
}

static void
a_time_may_be_a_timestamp_a_number_with_a_unit_or_an_offset (void **state)
{
  const char *clipped = "name,count,total\ndraw,1,30000\n绘制,1,10000\n";

  assert_prints ("stats $T --by slice --csv --from 1.00007 --to +210us | cut -d, -f1-3", clipped);
  assert_prints (
      "stats $T --by slice --csv --from +0.07ms --to 1000210000ns --process app | cut -d, -f1-3",
      clipped);
}

static void
a_table_longer_than_the_measured_rows_is_whole (void **state)
{
  g_autoptr (GString) many = g_string_new (NULL);
  g_auto (Run) run = { 0 };

  for (guint i = 0; i < 2500; i++)
    g_string_append_printf (many, MARK ("000", "I|10|name%04u"), i);
  run = run_on (many->str,
                "stats $T --by slice | awk '{ n[length]++ } END { for (i in n) print n[i] }'");
  assert_string_equal (run.out, "2501\n");
}

static void
restore_interrupt (gpointer user_data)
{
  signal (SIGINT, SIG_DFL);
}

static void
ctrl_c_ends_a_load_that_waits_for_input (void **state)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_PIPE);
  g_autoptr (GSubprocess) child = NULL;

  g_subprocess_launcher_set_child_setup (launcher, restore_interrupt, NULL, NULL);
  child = g_subprocess_launcher_spawn (launcher, NULL, g_getenv ("WK_CLI"), "info", "-", NULL);

  /* More than a pipe holds, so that the program is reading by the end. */
  for (guint i = 0; i < 2000; i++)
    assert_true (g_output_stream_write_all (g_subprocess_get_stdin_pipe (child), trace_text,
                                            strlen (trace_text), NULL, NULL, NULL));
  g_subprocess_send_signal (child, SIGINT);
  assert_true (g_subprocess_wait (child, NULL, NULL));
  assert_true (g_subprocess_get_if_signaled (child));
  assert_int_equal (g_subprocess_get_term_sig (child), SIGINT);
}

static void
a_file_with_no_times_leads_to_calls (void **state)
{
  const char *stacks = "main;draw 5\nmain;parse 2\n";
  g_auto (Run) info = run_on (stacks, "info \"$T\"");
  g_auto (Run) json = run_on (stacks, "info --json \"$T\"");
  g_auto (Run) stats = run_on (stacks, "stats --by slice \"$T\"");
  g_auto (Run) report = run_on (stacks, "report \"$T\"");
  g_auto (Run) render = run_on (stacks, "render \"$T\" -o \"$T.svg\" && cat \"$T.svg\"");

  assert_holds (render.out, "<image");
  assert_holds (info.out, "Stacks       2\n");
  assert_null (strstr (info.out, "Duration"));
  assert_holds (json.out, "\"none\"");
  assert_holds (stats.err, "wakeline-cli calls");
  assert_int_equal (stats.status, 0);
  assert_holds (report.out, "stacks with no times");
  assert_holds (report.out, "wakeline-cli calls");
  assert_fails (stacks, "why --tid 1 \"$T\"", 1, "wakeline-cli calls");
  assert_fails (stacks, "stats --by slice --from +1ms \"$T\"", 2, "has no times");
}

static void
an_index_keeps_no_words_of_the_language_that_it_was_built_in (void **state)
{
  g_auto (Run) run =
      run_on ("[{\"ph\":\"i\",\"ts\":1},{\"ts\":2},{\"ph\":\"i\",\"ts\":3}]",
              "--version >/dev/null; export XDG_CACHE_HOME=$2; "
              "{ gzip <$T; echo junk; } >$T.gz; LANGUAGE=zh_CN \"$WK_CLI\" info $T.gz >&2; "
              "\"$WK_CLI\" info $T.gz");

  assert_holds (run.out, "It has no “ph”.");
  assert_holds (run.out, "The gzip data ends at byte ");
  /* The catalog may not be built, and some C libraries translate nothing in the C.UTF-8 locale. */
  if (strstr (run.err, "Format") != NULL)
    {
      run_clear (&run); /* a skip jumps past the cleanup */
      skip ();
    }
  assert_holds (run.err, "gzip 数据在第 ");
  assert_null (strstr (run.err, "It has no"));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (help_names_the_commands_and_their_options),
    cmocka_unit_test (wrong_usage_exits_with_2_and_says_what_is_wrong),
    cmocka_unit_test (a_file_that_cannot_be_loaded_exits_with_1_and_says_what_can),
    cmocka_unit_test (binary_data_that_powershell_saved_as_text_is_refused_with_that_cause),
    cmocka_unit_test (times_and_ids_may_be_negative),
    cmocka_unit_test (a_failed_write_exits_with_1),
    cmocka_unit_test (info_counts_what_the_trace_holds),
    cmocka_unit_test (a_file_with_no_times_leads_to_calls),
    cmocka_unit_test (a_garbled_line_is_a_warning_that_shows_it_harmlessly),
    cmocka_unit_test (an_index_keeps_no_words_of_the_language_that_it_was_built_in),
    cmocka_unit_test (text_lines_up_with_wide_characters_and_spells_out_control_bytes),
    cmocka_unit_test (csv_quotes_and_defuses_a_formula),
    cmocka_unit_test (json_keeps_text_and_64_bit_integers_as_they_are),
    cmocka_unit_test (an_empty_table_still_has_its_columns),
    cmocka_unit_test (a_time_may_be_a_timestamp_a_number_with_a_unit_or_an_offset),
    cmocka_unit_test (a_table_longer_than_the_measured_rows_is_whole),
    cmocka_unit_test (ctrl_c_ends_a_load_that_waits_for_input),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
