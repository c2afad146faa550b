#include <json-glib/json-glib.h>
#include <stdio.h>

#include "cli-support.h"

/* In the shell text below, $B is a simulated run, and $A another in which "measure" is slower. */
static int
set_up (void **state)
{
  static const char *const runs[][3] = {
    { "B", "before.html", "--format systrace --seed 1" },
    { "A", "after.html", "--format systrace --seed 2 --slow-down measure" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (runs); i++)
    {
      g_autofree char *made = wk_test_simulate_file (runs[i][2]);
      g_autofree char *path = wk_test_path (runs[i][1]);

      assert_int_equal (rename (made, path), 0);
      g_setenv (runs[i][0], path, TRUE);
    }
  return 0;
}

static void
the_text_leads_with_the_regression (void **state)
{
  g_auto (Run) run = run_on ("", "compare $B $A");

  assert_holds (run.out, "Before: before.html · ");
  assert_holds (run.out, "\nRegression: “measure” in org.example.simulated, +");
  assert_holds (run.out, "Process\nSlower ");
  assert_holds (run.out, "100 → 100");
  assert_holds (run.out, "95th percentile");
  assert_holds (run.out, "--all prints them");
  assert_string_equal (run.err, "");
  assert_int_equal (run.status, 0);
}

static void
json_and_csv_have_the_same_rows (void **state)
{
  g_auto (Run) json = run_on ("", "compare $B $A --json --by slice --by frame --process 4200");
  g_auto (Run) csv =
      run_on ("", "compare $B - --csv --by slice --by frame --process org.example.simulated < $A");
  g_auto (GStrv) lines = g_strsplit (csv.out, "\n", -1);
  g_autoptr (JsonNode) root = json_from_string (json.out, NULL);
  JsonArray *rows = json_object_get_array_member (json_node_get_object (root), "rows");
  JsonArray *first = json_array_get_array_element (rows, 0);
  g_autofree char *start = g_strdup_printf (
      "slice,measure,ample.simulated,org.example.simulated,worse,duration,ns,%" G_GINT64_FORMAT ",",
      json_array_get_int_element (first, 7));

  assert_holds (lines[0],
                "table,name,thread,process,verdict,ground,unit,change,change_share,before,after,");
  assert_holds (lines[1], start);
  assert_int_equal (g_strv_length (lines), json_array_get_length (rows) + 2);
  assert_null (strstr (csv.out, ",system_server,"));
  assert_null (strstr (csv.out, "\nthread,"));
}

static void
assert_status (const char *arguments, int status, const char *said)
{
  g_auto (Run) run = run_on ("", arguments);

  assert_holds (run.err, said);
  assert_int_equal (run.status, status);
}

static void
a_budget_fails_on_confirmed_regressions_only (void **state)
{
  assert_status ("compare $B $A --max-regression 50%", 3, "50% was exceeded: “measure”");
  assert_status ("compare $B $A --max-regression 10ms", 3, "10ms was exceeded: “measure”");
  assert_status ("compare $B $A --max-regression 200%", 0, "");
  assert_status ("compare $B $A --max-regression 1s", 0, "");
  assert_status ("compare $A $B --max-regression 0%", 0, "");
  assert_status ("compare $A $B --max-regression 0% --strict", 3, "was exceeded");
  assert_status ("compare $B $A --max-regression 0% --by startup", 0, "was not checked");
}

static void
regions_are_of_both_sides_or_of_one (void **state)
{
  g_auto (Run) one =
      run_on ("", "compare - --before-to +500ms --after-from +500ms --after-to +1.5s < $B");
  g_auto (Run) two = run_on ("", "compare $B $A --from +1s --to +1.5s --after-to +1.25s");

  assert_holds (one.out,
                "Before: - · 500 ms from +0 ns\nAfter: - · 1 s from +500 ms\nAfter is 2.00 times");
  assert_holds (two.out, "before.html · 500 ms from +1 s\nAfter: after.html · 250 ms from +1 s\n");
}

static void
the_flame_graph_is_xml_with_both_sides_and_names_stay_text (void **state)
{
  static const GMarkupParser parser = { NULL };
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&parser, 0, NULL, NULL);
  G_GNUC_UNUSED g_autofree char *before =
      wk_test_write ("before.folded", "main;<b>&x 10\nmain;idle 30\n", -1);
  g_auto (Run) run =
      run_on ("main;<b>&x 25\nmain;idle 20\n",
              "compare ${T%/*}/before.folded $T --flame $T.svg > $T.out && cat $T.svg");

  assert_true (g_markup_parse_context_parse (context, run.out, -1, NULL) &&
               g_markup_parse_context_end_parse (context, NULL));
  assert_holds (run.out, "<title>before.folded → trace.txt</title>");
  assert_holds (run.out,
                "<title>&lt;b&gt;&amp;x (Total: 10 → 25 (+15); Self: 10 → 25 (+15))</title>");
  assert_holds (run.out, "#f66151\t&lt;b&gt;&amp;x\n");
}

static void
what_makes_no_sense_is_refused (void **state)
{
  assert_fails ("", "compare $B", 2, "Give two traces");
  assert_fails ("", "compare $B $A $B", 2, "Give two traces");
  assert_fails ("", "compare $B $A --by cpu", 2, "one of: slice, frame");
  assert_fails ("", "compare $B $A --max-regression 5", 2, "such as 20% or 5ms");
  assert_fails ("", "compare $B $A --max-regression -5ms", 2, "such as 20% or 5ms");
  assert_fails ("", "compare $B $A --strict", 2, "goes with --max-regression");
  assert_fails ("", "compare $B $A --process nobody", 2, "Neither trace has");
  assert_fails ("", "compare $B $A --after-from +99s", 2, "After: That time is outside");
  assert_fails ("", "compare $B $A --flame $A", 2, "would overwrite");
  assert_fails ("", "compare $B $A --flame $T.svg --source heap", 2, "takes one of: slices");
  assert_fails ("main;f 1\n", "compare $B $T --flame $T.svg", 1, "no kind of call stack in common");
  assert_fails ("", "compare $B $T.absent", 1, "After: ");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (the_text_leads_with_the_regression),
    cmocka_unit_test (json_and_csv_have_the_same_rows),
    cmocka_unit_test (a_budget_fails_on_confirmed_regressions_only),
    cmocka_unit_test (regions_are_of_both_sides_or_of_one),
    cmocka_unit_test (the_flame_graph_is_xml_with_both_sides_and_names_stay_text),
    cmocka_unit_test (what_makes_no_sense_is_refused),
  };

  return cmocka_run_group_tests (tests, set_up, NULL);
}
