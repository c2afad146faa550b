/* Runs the commands why and report. */

#include <json-glib/json-glib.h>

#include "cli-support.h"

#define MARK(ms, text) "<b>app-10 (10) [000] .... 1." ms "000: tracing_mark_write: " text "\n"
#define SWITCH(ms, from, state, to)                                                                \
  "<b>app-" from " (10) [000] .... 1." ms "000: sched_switch: prev_comm=<b>app prev_pid=" from     \
  " prev_prio=120 prev_state=" state " ==> next_comm=<b>app next_pid=" to " next_prio=120\n"
#define SYSTEM(ms, text)                                                                           \
  "system_server-20 (20) [001] .... 1." ms "000: tracing_mark_write: " text "\n"

/* clang-format off */
/* Of two frames, one sleeps for 30 of its 40 ms. */
#define FRAMES \
  "# tracer: nop\n" \
  SWITCH ("000", "0", "R", "10") \
  MARK ("010", "B|10|Choreographer#doFrame") \
  MARK ("011", "B|10|<script>\"&\033[2J") \
  SWITCH ("012", "10", "S", "0") SWITCH ("042", "0", "R", "10") \
  MARK ("043", "E|10") \
  MARK ("048", "B|10|queueBuffer") MARK ("049", "E|10") MARK ("050", "E|10") \
  MARK ("100", "B|10|Choreographer#doFrame") \
  MARK ("101", "B|10|queueBuffer") MARK ("102", "E|10") MARK ("103", "E|10")

static const char frames[] = FRAMES;
static const char with_startup[] =
  FRAMES SYSTEM ("200", "S|20|launching: demo|0") SYSTEM ("700", "F|20|launching: demo|0");
/* clang-format on */

static JsonObject *
object_at (JsonObject *parent, const char *key, guint place)
{
  return json_array_get_object_element (json_object_get_array_member (parent, key), place);
}

static void
the_text_ranks_findings_and_gives_the_id_that_why_takes (void **state)
{
  g_auto (Run) report = run_on (frames, "report $T");
  const char *option = strstr (report.out, "--frame ");
  g_autofree char *command = NULL;

  assert_int_equal (report.status, 0);
  assert_holds (report.out, "1 of 2 frames late (50.0%)");
  assert_holds (report.out, "23.3 ms  1 late frame in <b>app 10: Sleep\n");
  assert_null (strchr (report.out, '\033'));
  assert_non_null (option);
  command = g_strconcat ("why $T ", option, NULL);

  g_auto (Run) why = run_on (frames, command);
  assert_holds (why.out, "40 ms against a budget of 16.7 ms: 30 ms asleep in “<script>");
  assert_null (strchr (why.out, '\033'));
}

static void
why_splits_a_span_into_reasons_that_add_up (void **state)
{
  g_auto (Run) run = run_on (frames, "why $T --tid 10 --from +10ms --to +50ms --json");
  g_autoptr (JsonNode) root = json_from_string (run.out, NULL);
  JsonObject *why = json_node_get_object (root);

  assert_string_equal (json_object_get_string_member (why, "cause"), "sleep");
  assert_int_equal (json_object_get_int_member (why, "dur"), 40 * WK_MSEC);
  assert_int_equal (json_object_get_int_member (object_at (why, "reasons", 0), "dur"),
                    30 * WK_MSEC);
  assert_int_equal (json_object_get_int_member (object_at (why, "reasons", 1), "dur"),
                    10 * WK_MSEC);
}

static void
wrong_usage_exits_with_2_and_says_what_is_wrong (void **state)
{
  static const char *const cases[][2] = {
    { "why $T", "--tid" },
    { "why $T --frame 0", "the id 0" },
    { "why $T --frame 99999999999", "the id 99999999999" },
    { "why $T --frame 1 --tid 10", "--frame" },
    { "report", "FILE" },
    { "report $T --json --html", "not both" },
    { "report $T.other $T -o $T", "overwrite" },
    { "report $T --process nobody", "nobody" },
    { "report $T --max-late-frames -1", "whole number" },
    { "report $T --max-late-share 5", "5%" },
    { "report $T --max-late-share 101%", "5%" },
    { "report $T --max-late-share nan", "5%" },
    { "report $T --max-startup 500", "500ms" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_fails (frames, cases[i][0], 2, cases[i][1]);
}

static void
only_a_budget_that_is_exceeded_exits_with_3_and_it_is_named (void **state)
{
  static const char *const cases[][2] = {
    { "--max-late-frames 1 --max-late-share 50% --max-startup 500ms", NULL },
    { "--max-late-frames 0", "--max-late-frames was exceeded: 1 against 0" },
    { "--max-late-share 0.499 --json", "--max-late-share was exceeded: 50% against 49.9%" },
    { "--max-startup 499ms", "--max-startup was exceeded: 500 ms against 499 ms" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *command = g_strconcat ("report $T ", cases[i][0], NULL);
      g_auto (Run) run = run_on (with_startup, command);

      assert_int_equal (run.status, cases[i][1] != NULL ? 3 : 0);
      assert_holds (run.out, "Sleep");
      if (cases[i][1] != NULL)
        assert_holds (run.err, cases[i][1]);
      else
        assert_string_equal (run.err, "");
    }
}

static void
a_budget_with_nothing_to_measure_is_a_warning (void **state)
{
  g_auto (Run) run = run_on (with_startup, "report $T --process 20 --max-late-frames 0");

  assert_holds (run.err, "--max-late-frames was not checked: no frame was drawn");
  assert_int_equal (run.status, 0);
}

static void
a_trace_that_fails_to_load_does_not_stop_the_rest (void **state)
{
  g_auto (Run) run = run_on (frames, "report $T.absent $T --json --max-late-frames 0");
  g_autoptr (JsonNode) root = json_from_string (run.out, NULL);
  JsonObject *failed = object_at (json_node_get_object (root), "traces", 0);
  JsonObject *loaded = object_at (json_node_get_object (root), "traces", 1);
  JsonObject *finding = object_at (loaded, "findings", 0);

  assert_int_equal (run.status, 1);
  assert_holds (run.err, "No such file");
  assert_holds (json_object_get_string_member (failed, "error"), "No such file");
  assert_int_equal (json_object_get_int_member (loaded, "late_frames"), 1);
  assert_true (json_object_get_boolean_member (object_at (loaded, "budgets", 0), "exceeded"));
  assert_string_equal (json_object_get_string_member (finding, "cause"), "sleep");
  assert_int_equal (json_object_get_int_member (object_at (finding, "instances", 0), "dur"),
                    40 * WK_MSEC);
  assert_fails (frames, "report $T.absent", 1, "No such file");
  assert_fails (frames, "report $T -o $T.absent/report.html", 1, "report.html");
}

static void
a_pid_that_the_trace_gives_as_text_is_null (void **state)
{
  g_auto (Run) run =
      run_on ("[{\"ph\":\"X\",\"pid\":\"Browser\",\"ts\":1,\"dur\":5,\"name\":\"queueBuffer\"}]",
              "info $T --json");
  g_autoptr (JsonNode) root = json_from_string (run.out, NULL);
  JsonObject *app = json_object_get_object_member (json_node_get_object (root), "app");

  assert_string_equal (json_object_get_string_member (app, "name"), "Browser");
  assert_true (json_object_get_null_member (app, "pid"));
}

static void
the_page_holds_its_pictures_and_the_traces_text_stays_text (void **state)
{
  g_auto (Run) run = run_on (frames, "report $T \"$T<i>\" -o $T.html; cat $T.html");

  assert_true (g_str_has_prefix (run.out, "<!DOCTYPE html>"));
  assert_holds (run.out, "&lt;script&gt;&quot;&amp;");
  assert_holds (run.out, "src=\"data:image/png;base64,iVBOR");
  assert_holds (run.out, "dark)\" srcset=\"data:image/png;base64,iVBOR");
  assert_holds (run.out, "<a href=\"#trace-1\">");
  assert_false (g_regex_match_simple ("<script|<b>|<i>|\033|https?:", run.out, 0, 0));
}

static void
the_page_spells_out_a_newline_in_a_name_as_the_text_does (void **state)
{
  g_auto (Run) run = run_on (frames, "report $T \"$T\n\t\033&#x41;\" --html");

  assert_holds (run.out, "trace.txt\\n\\t\\x1b&amp;#x41;</h2>");
}

static void
a_dash_is_never_taken_for_a_file_to_write (void **state)
{
  g_auto (Run) run = run_on (frames, "report $T --html -o -");

  assert_true (g_str_has_prefix (run.out, "<!DOCTYPE html>"));
  assert_fails (frames, "compare $T $T --flame -", 2, "takes a file");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (the_text_ranks_findings_and_gives_the_id_that_why_takes),
    cmocka_unit_test (why_splits_a_span_into_reasons_that_add_up),
    cmocka_unit_test (wrong_usage_exits_with_2_and_says_what_is_wrong),
    cmocka_unit_test (only_a_budget_that_is_exceeded_exits_with_3_and_it_is_named),
    cmocka_unit_test (a_budget_with_nothing_to_measure_is_a_warning),
    cmocka_unit_test (a_trace_that_fails_to_load_does_not_stop_the_rest),
    cmocka_unit_test (a_pid_that_the_trace_gives_as_text_is_null),
    cmocka_unit_test (the_page_holds_its_pictures_and_the_traces_text_stays_text),
    cmocka_unit_test (the_page_spells_out_a_newline_in_a_name_as_the_text_does),
    cmocka_unit_test (a_dash_is_never_taken_for_a_file_to_write),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
