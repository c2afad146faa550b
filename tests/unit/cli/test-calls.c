/* The command `calls`, and the table call_summary. */

#include "cli-support.h"

#define N_ROUND_TRIPS 4
#define DEEP 10000

#define CALL(tid, name, ts, dur)                                                                   \
  "{\"ph\":\"X\",\"pid\":1,\"tid\":" #tid ",\"name\":\"" name "\",\"ts\":" #ts ",\"dur\":" #dur    \
  ",\"tts\":0,\"tdur\":" #dur "}"

static const char calls[] =
    "[" CALL (1, "app.Main.run", 0, 100) "," CALL (1, "java.util.List.sort", 10, 60) "," CALL (
        1, "app.Item.compare", 20, 30) "," CALL (1,
                                                 "app.Item.compare",
                                                 80,
                                                 10) "," CALL (2, "app.Pool.run", 0, 5) "]";

static char *
output_of (const char *content, const char *arguments)
{
  g_auto (Run) run = run_on (content, arguments);

  if (run.status != 0)
    fail_msg ("%s: %s", arguments, run.err);
  return g_steal_pointer (&run.out);
}

static void
assert_prints (const char *content, const char *arguments, const char *expected)
{
  g_autofree char *out = output_of (content, arguments);

  assert_string_equal (out, expected);
}

static void
top_down_is_an_indented_table (void **state)
{
  assert_prints (
      calls, "calls $T --tid 1 --from 0ns --to 40us",
      "Total (ms)        %  Self (ms)       %  Children (ms)       %  Calls  Function\n"
      "     0.040  100.00%      0.010  25.00%          0.030  75.00%      1  app.Main.run\n"
      "     0.030   75.00%      0.010  25.00%          0.020  50.00%      1    "
      "java.util.List.sort\n"
      "     0.020   50.00%      0.020  50.00%          0.000   0.00%      1      "
      "app.Item.compare\n");
}

static void
bottom_up_splits_a_function_among_its_callers (void **state)
{
  assert_prints (calls,
                 "calls $T --view bottom-up --csv --depth 2 --min-percent 5% | head -4 | cut -d, "
                 "-f1-4,6-8,10,14",
                 "id,parent_id,depth,name,origin,unit,total,self,calls\n"
                 "0,,0,app.Item.compare,app,ns,40000,40000,2\n"
                 "1,0,1,java.util.List.sort,library,ns,30000,30000,1\n"
                 "2,0,1,app.Main.run,app,ns,10000,10000,1\n");
  assert_prints (
      calls,
      "calls $T --view bottom-up --csv --depth 1 --sort total --packages java | cut -d, -f4,6",
      "name,origin\napp.Main.run,library\njava.util.List.sort,app\napp.Item.compare,library\napp."
      "Pool.run,library\n");
}

static void
stacks_can_be_focused_hidden_cut_and_inverted (void **state)
{
  assert_prints (calls, "calls $T --view folded --focus sort",
                 "java.util.List.sort 30000\njava.util.List.sort;app.Item.compare 30000\n");
  assert_prints (calls, "calls $T --view folded --hide 'java.*' --hide Pool.run",
                 "app.Main.run 60000\napp.Main.run;app.Item.compare 40000\n");
  assert_prints (calls, "calls $T --view folded --depth 1",
                 "app.Main.run 100000\napp.Pool.run 5000\n");
  assert_prints (calls, "calls $T --view folded --min-percent 50",
                 "app.Main.run 40000\napp.Main.run;java.util.List.sort 60000\n");
  assert_prints ("a;b 1.5\nb 2\n", "calls $T --view folded --invert", "b 2\nb;a 1.5\n");
  assert_prints ("a;b 3\n", "calls $T --view dtrace",
                 "\n              b\n              a\n                3\n");
}

static char *
make_random_calls (guint32 seed)
{
  static const char *const names[] = { "main", "walk",          "解析", "draw frame 2",
                                       "47",   "op<int>(a, b)", "m`f" };
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  GString *json = g_string_new ("[");
  int now = 0;

  for (int step = 0, depth = 0; step < 300 || depth > 0; step++)
    {
      const gboolean ends = depth > 0 && (step >= 300 || g_rand_boolean (random));

      now += g_rand_int_range (random, 0, 5);
      depth += ends ? -1 : 1;
      g_string_append_printf (
          json, "%s{\"pid\":1,\"tid\":1,\"ts\":%d,\"ph\":\"%c\",\"name\":\"%s\"}\n",
          step > 0 ? "," : "", now, ends ? 'E' : 'B',
          ends ? "" : names[g_rand_int_range (random, 0, G_N_ELEMENTS (names))]);
    }
  return g_string_free (g_string_append (json, "]"), FALSE);
}

static void
folded_and_dtrace_stacks_read_back_as_the_same_trees (void **state)
{
  static const char *const writes[] = { "calls $T --from +101us --to +457us --view folded",
                                        "calls $T --from +101us --to +457us --view dtrace" };

  for (guint32 seed = 0; seed < N_ROUND_TRIPS; seed++)
    {
      g_autofree char *json = make_random_calls (seed);
      g_autofree char *folded = output_of (json, writes[0]);
      g_autofree char *inverted =
          output_of (json, "calls $T --from +101us --to +457us --view folded --invert");

      assert_holds (folded, ";");
      for (guint i = 0; i < G_N_ELEMENTS (writes); i++)
        {
          g_autofree char *written = output_of (json, writes[i]);

          assert_prints (written, "calls $T --no-cache --view folded", folded);
          assert_prints (written, "calls $T --no-cache --view folded --invert", inverted);
        }
    }
}

static void
a_name_cannot_break_a_folded_line (void **state)
{
  assert_prints ("[" CALL (1, "#1", 0, 2) "," CALL (1, "a;b\\nc", 0, 1) "]",
                 "calls $T --view folded", "_#1 1000\n_#1;a:b\\nc 1000\n");
}

typedef struct
{
  GString *titles;
  GString *widths;
  guint n_scripts;
} Picture;

static void
on_element (GMarkupParseContext *context,
            const char *name,
            const char **keys,
            const char **values,
            gpointer user_data,
            GError **error)
{
  Picture *picture = user_data;

  picture->n_scripts += g_str_equal (name, "script");
  if (g_str_equal (name, "rect") && g_str_equal (keys[0], "x") && strchr (values[2], '.') != NULL)
    g_string_append_printf (picture->widths, "%s+%s ", values[0], values[2]);
}

static void
on_text (GMarkupParseContext *context,
         const char *text,
         gsize length,
         gpointer user_data,
         GError **error)
{
  if (g_strcmp0 (g_markup_parse_context_get_element (context), "title") == 0)
    g_string_append_printf (((Picture *) user_data)->titles, "%.*s|", (int) length, text);
}

static void
assert_flame (const char *content, const char *arguments, const char *titles, const char *widths)
{
  static const GMarkupParser parser = { on_element, NULL, on_text };
  g_autofree char *svg = output_of (content, arguments);
  g_autoptr (GString) found_titles = g_string_new (NULL);
  g_autoptr (GString) found_widths = g_string_new (NULL);
  Picture picture = { found_titles, found_widths };
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&parser, 0, &picture, NULL);

  assert_true (g_markup_parse_context_parse (context, svg, -1, NULL) &&
               g_markup_parse_context_end_parse (context, NULL));
  assert_int_equal (picture.n_scripts, 1);
  assert_holds (found_titles->str, titles);
  assert_string_equal (found_widths->str, widths);
}

static void
a_flame_graphs_widths_follow_time_and_names_stay_text (void **state)
{
  assert_flame ("a;</title><script>\"&]]> 3\na;\x1b\xef\xbf\xbf 1\n",
                "calls $T --width 420 --title '<b>' -o $T.svg && cat $T.svg",
                "<b>|All (4, 100.00%)|a (4, 100.00%)|</title><script>\"&]]> (3, "
                "75.00%)|\\x1b\\uffff (1, 25.00%)|",
                "10.00+400.00 10.00+400.00 10.00+300.00 310.00+100.00 ");
  assert_flame (calls, "calls $T --view flame --invert --tid 1 --width 1020 --depth 1 --dark",
                "app.Item.compare (40 µs, 40.00%, 2 calls)|",
                "10.00+1000.00 10.00+400.00 410.00+300.00 710.00+300.00 ");
}

static void
a_matrix_report_is_chosen_from_the_list (void **state)
{
  static const char log[] =
      "{\"cost\":30,\"scene\":\"Home\",\"stack\":\"0,7,1,30\\n1,8,2,10\\n\"}\n"
      "{\"cost\":900,\"scene\":\"Cart\",\"stack\":\"0,7,1,900\\n1,9,1,800\\n\"}\n";

  assert_prints (log, "calls $T --view reports --csv | cut -d, -f1,2,6",
                 "report,cost,scene\n2,900000000,Cart\n1,30000000,Home\n");
  assert_prints (log, "calls $T --report 1 --csv | cut -d, -f8,9,14",
                 "total,total_share,calls\n30000000,1,1\n10000000,0.3333333333333333,2\n");
  assert_fails (log, "calls $T --report 3", 2, "--view reports");
}

static void
a_deep_stack_prints_in_every_view (void **state)
{
  g_autoptr (GString) stack = g_string_new ("f");

  for (int i = 1; i < DEEP; i++)
    g_string_append_printf (stack, ";f%d", i % 3);
  g_string_append (stack, " 1\n");
  assert_prints (stack->str, "calls $T --view folded", stack->str);
  assert_prints (stack->str, "calls $T | tail -1 | grep -o '\\[.*'", "[9999] f0\n");
  assert_prints (stack->str, "calls $T --view bottom-up --depth 0 --csv | wc -l", "29999\n");
  assert_prints (stack->str, "calls $T --view flame --invert | grep -c '^<g><title>'", "10001\n");
}

static void
a_flame_graph_of_too_many_frames_keeps_the_shallow_ones (void **state)
{
  g_autoptr (GString) json = g_string_new (NULL);
  g_auto (Run) run = { 0 };

  /* Inverted, it has 1,100 chains of 550 frames on average. */
  for (int i = 0; i < 1100; i++)
    g_string_append_printf (
        json, "%c{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":%d,\"name\":\"f%d\"}",
        i > 0 ? ',' : '[', i, 2 * (1100 - i), i);
  run = run_on (
      g_string_append (json, "]")->str,
      "calls $T --view flame --invert --width 400 | grep -c -e '^1\t' -e 'Matched: at least'");
  assert_string_equal (run.out, "1101\n");
  assert_holds (run.err, "500,000 frames");
}

static void
what_makes_no_sense_is_refused_with_a_way_out (void **state)
{
  assert_fails (calls, "calls $T --view up", 2, "bottom-up");
  assert_fails (calls, "calls $T --view folded --json", 2, "--json does not apply");
  assert_fails (calls, "calls $T --measure allocated", 2, "slices (wall, thread)");
  assert_fails (calls, "calls $T --focus run", 2, "app.Pool.run");
  assert_fails (calls, "calls $T --focus COMP", 2, "app.Item.compare");
  assert_fails (calls, "calls $T --depth -1", 2, "--depth");
  assert_fails (calls, "calls $T --min-percent nan", 2, "--min-percent");
  assert_fails (calls, "calls $T --dump 1", 2, "--view dumps");
  assert_fails (calls, "calls $T --view classes", 2, "android.java_hprof");
  assert_fails (calls, "calls $T -o $T", 2, "overwrite");
  assert_fails (calls, "calls $T -o $T/none", 1, "none");
  assert_fails ("a;b 1\n", "calls $T --from 0ns", 2, "no times");
  assert_fails ("[{\"ph\":\"C\",\"pid\":1,\"ts\":1,\"name\":\"n\",\"args\":{\"v\":1}}]", "calls $T",
                1, "no slices");
}

static void
call_summary_has_the_roots_of_bottom_up (void **state)
{
  assert_prints (calls, "query $T --csv \"SELECT * FROM call_summary WHERE self > 30000\"",
                 "source,unit,name,self,total,calls\nslices,ns,app.Item.compare,40000,40000,2\n");
  assert_prints (calls,
                 "query $T --csv \"SELECT sum(t.self) AS s FROM call_summary('thread') t JOIN "
                 "call_summary USING (name)\"",
                 "s\n105000\n");
  assert_prints ("a;a 0.1\na 0.2\n", "query $T --csv 'SELECT total, calls FROM call_summary'",
                 "total,calls\n0.3,\n");
  assert_fails (calls, "query $T \"SELECT * FROM call_summary('size')\"", 1, "size");
}

static void
the_flame_graph_shortens_names_as_the_window_does (void **state)
{
  g_auto (Run) run =
      run_on ("java.util.List.sort;android::Parcel::write 1\n", "calls $T --view flame");

  assert_holds (run.out, "\tjava.util.List.sort\tList.sort\tsort\n");
  assert_holds (run.out, "\tandroid::Parcel::write\tParcel::write\twrite\n");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (top_down_is_an_indented_table),
    cmocka_unit_test (bottom_up_splits_a_function_among_its_callers),
    cmocka_unit_test (stacks_can_be_focused_hidden_cut_and_inverted),
    cmocka_unit_test (folded_and_dtrace_stacks_read_back_as_the_same_trees),
    cmocka_unit_test (a_name_cannot_break_a_folded_line),
    cmocka_unit_test (a_flame_graphs_widths_follow_time_and_names_stay_text),
    cmocka_unit_test (a_matrix_report_is_chosen_from_the_list),
    cmocka_unit_test (a_deep_stack_prints_in_every_view),
    cmocka_unit_test (a_flame_graph_of_too_many_frames_keeps_the_shallow_ones),
    cmocka_unit_test (what_makes_no_sense_is_refused_with_a_way_out),
    cmocka_unit_test (call_summary_has_the_roots_of_bottom_up),
    cmocka_unit_test (the_flame_graph_shortens_names_as_the_window_does),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
