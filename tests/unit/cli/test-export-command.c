/* Runs the command export. */

#include "cli-support.h"

#define MARK(ms, text) "app-10 (10) [000] .... 1." ms "000: tracing_mark_write: " text "\n"

static const char trace[] = "# tracer: nop\n" MARK ("000", "B|10|draw") MARK ("010", "E|10");
static const char json[] = "[{\"ph\":\"X\",\"ts\":1,\"dur\":2,\"name\":\"a\"}]";

static void
a_range_goes_through_a_pipe_with_its_figures (void **state)
{
  g_auto (Run) run =
      run_on (trace, "export - --no-cache -o - --format JSON --from +2ms --to +5ms <$T "
                     "| \"$WK_CLI\" stats - --no-cache --by slice --csv "
                     "--from 1.002 --to 1.005");

  assert_holds (run.out, "\ndraw,1,3000000,");
  assert_string_equal (run.err, "");
}

static void
the_name_tells_the_format_unless_the_option_does (void **state)
{
  g_auto (Run) named = run_on (trace, "export $T -o $T.CSV.gz && gzip -dc $T.CSV.gz");
  g_auto (Run) told = run_on (trace, "export $T -o $T.json --format ftrace && cat $T.json");

  assert_holds (named.out, "\nslice,1000000000,10000000,draw,");
  assert_true (g_str_has_prefix (told.out, "# tracer: nop\n"));
}

static void
the_idle_tasks_sections_keep_its_name (void **state)
{
  g_auto (Run) run = run_on ("# tracer: nop\n"
                             "<idle>-0 (-----) [000] d.h. 1.000000: tracing_mark_write: B|0|irq\n"
                             "<idle>-0 (-----) [000] d.h. 1.000100: tracing_mark_write: E|0\n",
                             "export $T -o - --format json | \"$WK_CLI\" query - --csv "
                             "'SELECT name, thread_name FROM thread_slice'");

  assert_holds (run.out, "\nirq,swapper");
}

static void
wrong_usage_is_named (void **state)
{
  assert_fails (trace, "export $T", 2, "with -o");
  assert_fails (trace, "export $T -o $T.html", 2, "json, ftrace, sqlite or csv");
  assert_fails (trace, "export $T -o $T.json --format xml", 2, "json, ftrace, sqlite or csv");
  assert_fails (trace, "export $T -o $T.json --process 11", 2, "no process “11”");
  assert_fails (json, "export $T -o - --format ftrace", 2, "Only a trace that was ftrace text");
  assert_fails ("main;draw 5\nmain;wait 2\n", "export $T -o $T.json", 2, "only SQLite");
}

static void
the_trace_is_never_written_over (void **state)
{
  assert_fails (trace, "export $T -o $T", 2, "would overwrite trace.txt");
  assert_fails (trace,
                "--version >/dev/null; ln -sf $T $T.link.txt; \"$WK_CLI\" export $T -o $T.link.txt",
                2, "would overwrite trace.txt");
  assert_fails (trace, "export $T -o - --format csv >>$T", 2, "would overwrite trace.txt");
}

static void
a_failed_write_names_the_file_and_the_cause (void **state)
{
  assert_fails (trace, "export $T -o /dev/full --format json", 1, "No space left on device");
  assert_fails (trace, "export $T -o $T.none/a.csv", 1, "a.csv: No such file or directory");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_range_goes_through_a_pipe_with_its_figures),
    cmocka_unit_test (the_name_tells_the_format_unless_the_option_does),
    cmocka_unit_test (the_idle_tasks_sections_keep_its_name),
    cmocka_unit_test (wrong_usage_is_named),
    cmocka_unit_test (the_trace_is_never_written_over),
    cmocka_unit_test (a_failed_write_names_the_file_and_the_cause),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
