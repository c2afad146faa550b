#include <glib/gstdio.h>

#include "../unit/cli/cli-support.h"
#include "wk-error.h"
#include "wk-event-reader.h"
#include "wk-load.h"
#include "wk-matrix-reports.h"
#include "wk-pack.h"
#include "wk-sql-test.h"
#include "wk-tables.h"
#include "wk-variants.h"

#define CALLS "SELECT name, ts / 1000000, dur / 1000000, depth FROM slice ORDER BY arg_set_id"
#define REPORTS                                                                                    \
  "SELECT ts / 1000000, dur / 1000000, cost / 1000000, kind, scene, stack_key, time_ms "           \
  "FROM matrix_report"
#define SKIPPED                                                                                    \
  "SELECT name, value FROM stats WHERE value > 0 AND name NOT IN ('no_mapping', 'other_lines') "   \
  "ORDER BY name"

#define TREE "android.os.Handler.dispatchMessage|0|800|0;7|0|700|1;8|0|600|2;9|700|90|1;"

#define BARE "0,1048574,1,800\n1,7,1,700\n2,8,3,600\n1,9,1,90\n"
#define STACK "0,1048574,1,800\\n1,7,1,700\\n2,8,3,600\\n1,9,1,90\\n"
#define JSON_AT(time)                                                                              \
  "{\"machine\":\"BEST\",\"detail\":\"NORMAL\",\"cost\":805,\"scene\":\"a.\\u4e3b\",\"stack\":"    \
  "\"" STACK "\",\"stackKey\":\"8|\",\"threadStack\":\"|*\\t\\tat a{\\\"b\\\"}}\\n\","             \
  "\"memory\":{\"vm_size\":1},\"tag\":\"Trace_EvilMethod\",\"process\":\"a.app\",\"time\":" time   \
  "}"
#define JSON JSON_AT ("1581129760409")
#define ISSUE "tag[Trace_EvilMethod]type[0];key[null];content[" JSON "]\n"
#define PRINTED                                                                                    \
  "-\n>>>>>>>>>>>>>>>>>>>>> maybe happens Jankiness!(805ms) <<<<<<<<<<<<<<<<<<<<<\n"               \
  "|* [Status]\n|*\t\tScene: a.主\n|*\t\tPriority: 10\tNice: -10\n|*\t\tStackKey: 8|\n"           \
  "|*\t\tTraceStack:\n|*\t\t[id count cost]\n|*\t\t1048574 1 800\n|*\t\t.7 1 700\n"                \
  "|*\t\t..8 3 600\n|*\t\t.9 1 90\n=================================================\n"

#define JSON_REPORT "0|800|805|NORMAL|a.主|8||1581129760409;"
#define PRINTED_REPORT "0|800|805|NORMAL|a.主|8||NULL;"
#define BARE_REPORT "0|800|800|NULL|NULL|NULL|NULL;"

#define MAPPING "7,1,a.B run (I)V\n8,256,a/B$1 native\n9,-1,a.K my test ()V\n10,1,a.B unused ()V\n"

static void
expect_one (const char *text, const char *report)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (text);

  assert_string_equal (wk_trace_string (trace, trace->summary->format), "matrix");
  wk_assert_rows (trace, CALLS, TREE);
  wk_assert_rows (trace, REPORTS, report);
  wk_assert_rows (trace, SKIPPED, "");
}

static char *
replace (const char *text, const char *old, const char *new)
{
  GString *out = g_string_new (text);

  g_string_replace (out, old, new, 0);
  return g_string_free (out, FALSE);
}

static char *
surround_lines (const char *text, const char *prefix, const char *suffix)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  GString *out = g_string_new (NULL);

  for (char **line = lines; line[1] != NULL; line++)
    g_string_append_printf (out, "%s%s%s\n", prefix, *line, suffix);
  return g_string_free (out, FALSE);
}

static void
a_report_reads_the_same_in_every_wrapper_and_prefix (void **state)
{
  static const char *const forms[][2] = {
    { BARE, BARE_REPORT },
    { JSON "\n", JSON_REPORT },
    { "report issue content: " ISSUE, JSON_REPORT },
    { PRINTED, PRINTED_REPORT },
  };
  static const char *const prefixes[][2] = {
    { "", "" },
    { "02-08 10:42:40.409  4321  4400 W Matrix.EvilMethodTracer: ", "" },
    { "02-08 10:42:40.409 W/Jank    ( 4321): ", "" },
    { "W/Jank    ( 4321): ", "" },
    { "W/Jank    : ", "" },
    { "W( 4321) ", "  (Jank)" },
    { "W( 4321: 4400) ", "" },
    { "         1581129760.409  4321  4400 W Jank    : ", "" },
    { "\033[38;5;166m02-08 10:42:40.409  4321  4400 W Jank    : ", "\033[0m" },
    { "2020-02-08 10:42:40.409 4321-4400/a.app W/Jank: ", "" },
    { "2020-02-08 10:42:40.409  4321-4400  Jank     a.app      W  ", "" },
    { "[ 02-08 10:42:40.409  4321: 4400 W/Jank ]\n", "\n" },
  };

  for (guint form = 0; form < G_N_ELEMENTS (forms); form++)
    for (guint i = 0; i < G_N_ELEMENTS (prefixes); i++)
      {
        g_autofree char *text = surround_lines (forms[form][0], prefixes[i][0], prefixes[i][1]);

        expect_one (text, forms[form][1]);
      }
}

static void
a_report_is_found_in_any_shape_of_json (void **state)
{
  g_autofree char *slashed = replace (JSON, "\\", "\\\\");
  g_autofree char *escaped = replace (slashed, "\"", "\\\"");
  g_autofree char *nested = g_strdup_printf ("{\"time\":5,\"content\":\"%s\"}", escaped);
  g_autofree char *doubled = replace (JSON, "\"", "\"\"");
  g_autofree char *csv = g_strdup_printf ("id,report\n1,\"%s\"\n", doubled);
  g_autofree char *spaced = replace (JSON, "\":", "\" : ");
  g_autofree char *pretty = replace (spaced, ",\"", ",\n  \"");
  g_autofree char *broken = replace (JSON "\n", "0\\n", "0\n");
  g_autofree char *prefixed = surround_lines (broken, "I/Jank: ", "");
  g_autofree char *unended = replace (JSON, "90\\n", "90");
  const char *const texts[] = { nested, csv, pretty, broken, prefixed, unended, "[" JSON "]" };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    expect_one (texts[i], JSON_REPORT);
}

static void
a_report_is_found_in_android_studios_export (void **state)
{
  g_autofree char *tabbed = replace (PRINTED, "\t", "\\t");
  g_autofree char *lined = replace (tabbed, "\n", "\\n");
  g_autofree char *message = replace (lined, ">", "\\u003e");
  g_autofree char *text = g_strdup_printf (
      "{\n\"logcatMessages\": [\n{\n\"header\": {\n\"tag\": \"Jank\"\n},\n\"message\": \"%s\"\n}]}",
      message);

  expect_one (text, PRINTED_REPORT);
}

static void
a_log_reads_the_same_however_it_is_packed (void **state)
{
  const char *const texts[] = { BARE, ISSUE, PRINTED };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GBytes) content = wk_pack_string (texts[i]);

      wk_variants_check (content);
    }
}

static void
reports_follow_one_another_and_repeats_count_once (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (
      "02-08 10:42:40.409  1  2 I View: bounds 0,0,1080,1920\n"
      "02-08 10:42:40.409  1  2 I View: margins 0,16,8,8\n" PRINTED ISSUE ISSUE
      "I/Net: {\"time\":1,\"cost\":2}\n" JSON_AT (
          "1581129770000") "\n"
                           "{\"detail\":\"LAG\",\"threadStack\":\"at "
                           "a.B.run\",\"tag\":\"Trace_EvilMethod\"}\n"
                           "02-08 10:43:00.000  1  2 W Matrix.StartupTracer: stackKey:5| \n"
                           "|*\t\tTraceStack:\n|*\t\t5 1 900\n|*\t\t6 1 100\n"
                           ">>>>> maybe happens ANR(5000 ms)! <<<<<\n|*\t\tScene: b\n|*\t\t1048574 "
                           "1 4990\n==========\n");
  g_autoptr (GArray) order = wk_matrix_reports_by_cost (trace);
  const guint32 expected[] = { 3, 2, 0, 1 };

  wk_assert_rows (trace, REPORTS,
                  JSON_REPORT
                  "800|800|805|NORMAL|a.主|8||1581129770000;1600|1000|1000|STARTUP|NULL|5||NULL;"
                  "2600|4990|5000|ANR|b|NULL|NULL;");
  wk_assert_rows (trace, "SELECT logged, line, key_method FROM matrix_report WHERE id = 2",
                  "02-08 10:43:00.000|21|5;");
  wk_assert_rows (trace, "SELECT DISTINCT process_name, thread_name FROM thread_slice",
                  "a.app|main;");
  wk_assert_rows (trace, SKIPPED, "reports_repeated|2;reports_without_stack|1;");
  assert_memory_equal (order->data, expected, sizeof expected);
  assert_ptr_equal (wk_event_matrix_report (trace, 9), &trace->matrix_reports[2]);
  assert_int_equal (trace->summary->clock, WK_CLOCK_SYNTHETIC);
}

static void
a_row_has_its_count_and_its_arguments (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (ISSUE);
  g_autoptr (WkEventReader) reader = wk_event_reader_new (trace);
  guint64 calls = 0;

  for (WkRow row = 0; row < trace->n_rows; row++)
    calls += wk_row_calls (trace, row);
  assert_int_equal (calls, 6);
  wk_assert_rows (
      trace, "SELECT key, display_value FROM slice JOIN args USING (arg_set_id) WHERE depth = 2",
      "method|8;method_id|8;count|3;cost_ms|600;report_id|0;");
  wk_assert_rows (trace, "SELECT extract_arg(arg_set_id, 'scene') FROM slice WHERE depth = 0",
                  "a.主;");
  assert_string_equal (wk_event_reader_line (reader, 2, NULL),
                       "matrix_call: 8 method_id=8 count=3 cost_ms=600");
}

static void
a_trimmed_stack_is_mended_and_the_mending_counted (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (
      "0,1,1,100\n1,2,1,70\n4,3,1,40\n3,4,1,35\n1,5,0,0\n1,6,1,-5\n1,7,1\n1,8,1,30\n0,1,1,0\n");
  g_autoptr (WkTrace) rootless = wk_test_load_text ("2,1,1,10\n3,2,1,5\n1,3,1,7\n");

  wk_assert_rows (trace, CALLS,
                  "1|0|105|0;2|0|75|1;3|0|40|2;4|40|35|2;5|75|0|1;6|75|0|1;8|75|30|1;1|105|0|0;");
  wk_assert_rows (trace, "SELECT extract_arg(arg_set_id, 'cost_ms') FROM slice WHERE name = '2'",
                  "70;");
  wk_assert_rows (trace, SKIPPED, "callers_missing|2;callers_stretched|2;unreadable_lines|1;");
  wk_assert_rows (rootless, CALLS, "1|0|10|0;2|0|5|1;3|10|7|0;");
}

static void
a_line_cut_by_logcat_keeps_its_whole_rows (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (
      "I/Jank: content[{\"cost\":9,\"stack\":\"0,1048574,1,9\\n1,7,1,5\\n1,8,1,1\n"
      "I/Net: {\"time\":1}\nI/Jank: " JSON "\n");

  wk_assert_rows (trace, REPORTS,
                  "0|9|9|NULL|NULL|NULL|NULL;9|800|805|NORMAL|a.主|8||1581129760409;");
  wk_assert_rows (trace, "SELECT count(*) FROM slice", "6;");
  wk_assert_rows (trace, SKIPPED, "reports_cut|1;");
}

static void
a_log_cut_anywhere_keeps_its_whole_rows (void **state)
{
  const char *const texts[] = { BARE, ISSUE, PRINTED };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      guint32 n_rows = 0;

      for (gsize size = 1; size < strlen (texts[i]); size++)
        {
          g_autoptr (GBytes) part = g_bytes_new_static (texts[i], size);
          g_autoptr (GError) error = NULL;
          g_autoptr (WkTrace) trace = wk_variants_load (part, &error);

          if (trace == NULL)
            {
              assert_int_equal (n_rows, 0);
              assert_int_equal (error->domain, WK_ERROR);
              continue;
            }
          assert_in_range (trace->n_rows, n_rows, n_rows + 1);
          n_rows = trace->n_rows;
          /* Bare rows have no end to miss. */
          if (i > 0 && n_rows < 4)
            assert_int_equal (trace->summary->faults[WK_FAULT_CUT_FILE].count, 1);
        }
      assert_int_equal (n_rows, 4);
    }
}

static void
many_deep_or_late_reports_are_all_read (void **state)
{
  g_autoptr (GString) array = g_string_new ("[");
  g_autoptr (GString) late = g_string_new (NULL);
  g_autoptr (GString) deep = g_string_new ("{\"stack\":\"");
  g_autoptr (WkTrace) many = NULL;
  g_autoptr (WkTrace) tall = NULL;

  for (guint i = 0; i < 3000; i++)
    {
      g_string_append_printf (array, JSON_AT ("%u") ",", i + 1);
      g_string_append (late, "02-08 10:42:40.409  1  2 I Chatty: nothing; to see 12\n");
    }
  for (guint i = 0; i < 30000; i++)
    g_string_append_printf (deep, "%u,%u,1,%u\\n", i, i + 1, 30000 - i);
  many = wk_test_load_text (g_string_append (array, "]")->str);
  wk_assert_rows (many, "SELECT count(*), sum(dur) / 1000000, sum(time_ms) FROM matrix_report",
                  "3000|2400000|4501500;");
  wk_assert_rows (many, SKIPPED, "");
  tall = wk_test_load_text (g_string_append (deep, "\"}")->str);
  wk_assert_rows (tall, "SELECT count(*) FROM slice WHERE dur / 1000000 + depth = 30000", "30000;");
  expect_one (g_string_append (late, ISSUE)->str, JSON_REPORT);
}

static void
expect_refusal (const char *text, const char *cause)
{
  g_autoptr (GBytes) content = wk_pack_string (text);
  g_autoptr (GError) error = NULL;

  assert_null (wk_variants_load (content, &error));
  wk_assert_contains (error->message, cause);
}

static void
what_is_no_matrix_log_is_refused_with_its_cause (void **state)
{
  expect_refusal (MAPPING, "method mapping, not a trace");
  expect_refusal ("02-08 10:42:40.409  1  2 I Chatty: hello\n", "no Matrix report");
  expect_refusal ("{\"stack\":\"\",\"tag\":\"Trace_EvilMethod\"}\n", "has a method stack");
  expect_refusal ("0,1048574,1,9\r1,7,1,5\r", "carriage returns");
  expect_refusal ("a,b,c,d\n10,20,30,40\n", "not a trace");
  expect_refusal ("n,x,y,z\n0,1,2,3\n1,2,3,4\n2,5,6,7\n", "not a trace");
  expect_refusal ("10,20,30,40\n11,21,31,41\n", "not a trace");
}

/* ---- Mappings ---- */

#define NAMES                                                                                      \
  "SELECT name, extract_arg(arg_set_id, 'signature') FROM slice WHERE depth > 0 ORDER BY 1"
#define NAMED "a.B$1.native|NULL;a.B.run|(I)V;a.K.my test|()V;"

static WkTrace *
load_with (const char *path, const char *mapping)
{
  WkTrace *trace = wk_load (path, &(WkLoadOptions){ .mapping = mapping }, NULL, NULL);

  assert_non_null (trace);
  return trace;
}

static void
expect_names (const char *path, const char *mapping, const char *names, gboolean was_cached)
{
  g_autoptr (WkTrace) trace = load_with (path, mapping);

  wk_assert_rows (trace, NAMES, names);
  assert_int_equal (trace->files->folder != NULL, was_cached);
}

static void
an_index_is_kept_for_each_mapping_until_that_changes (void **state)
{
  g_autofree char *log = wk_test_write ("jank.log", BARE, -1);
  g_autofree char *other = wk_test_write ("other.txt", "7,1,x.Y z ()V\nrubbish\n", -1);
  g_autofree char *beside = NULL;
  g_autoptr (WkTrace) bare = load_with (log, NULL);
  g_autoptr (WkTrace) wrong = load_with (log, other);

  assert_null (wk_trace_mapping (bare));
  assert_int_equal (bare->summary->faults[WK_FAULT_NO_MAPPING].count, 3);
  assert_string_equal (wk_trace_mapping (wrong), other);
  assert_int_equal (wrong->summary->faults[WK_FAULT_NO_MAPPING].count, 0);
  wk_assert_rows (wrong, SKIPPED, "unmapped_ids|2;unreadable_mapping_lines|1;");

  beside = wk_test_write ("METHODMAPPING.TXT", MAPPING, -1);
  expect_names (log, NULL, NAMED, FALSE);
  expect_names (log, NULL, NAMED, TRUE);
  expect_names (log, other, "8|NULL;9|NULL;x.Y.z|()V;", TRUE);
  g_free (wk_test_write ("other.txt", "8,1,x.Y w\n", -1));
  expect_names (log, other, "7|NULL;9|NULL;x.Y.w|NULL;", FALSE);
  assert_int_equal (g_remove (beside), 0);
  expect_names (log, NULL, "7|NULL;8|NULL;9|NULL;", TRUE);
}

static void
a_mapping_reads_the_same_however_it_is_packed (void **state)
{
  const WkPack packs[] = { wk_pack_gzip, wk_pack_zip, wk_pack_terminal, wk_pack_utf16le };
  g_autofree char *log = wk_test_write ("forms.log", BARE, -1);

  assert_false (wk_load_is_mapping (log, NULL));
  for (guint i = 0; i < G_N_ELEMENTS (packs); i++)
    {
      g_autoptr (GBytes) packed = packs[i](wk_pack_string ("\n# build 12\n" MAPPING));
      g_autofree char *path = wk_test_write ("packed", g_bytes_get_data (packed, NULL),
                                             (gssize) g_bytes_get_size (packed));

      assert_true (wk_load_is_mapping (path, NULL));
      expect_names (log, path, NAMED, FALSE);
    }
}

static void
a_mapping_in_the_same_archive_is_used (void **state)
{
  g_autoptr (GBytes) both =
      wk_pack_archive ("zip", "", "methodMapping.txt", wk_pack_string (MAPPING), "jank.log",
                       wk_pack_string (BARE), NULL);
  g_autoptr (WkTrace) trace = wk_variants_load (both, NULL);

  assert_non_null (trace);
  wk_assert_rows (trace, NAMES, NAMED);
}

static void
the_command_line_takes_a_mapping_and_lists_the_reports (void **state)
{
  g_autofree char *mapping = wk_test_write ("trace.txt.map", MAPPING, -1);
  g_auto (Run) text = run_on (ISSUE, "info $T --mapping $T.map");
  g_auto (Run) json = run_on (ISSUE, "info $T --json");
  g_auto (Run) piped = run_on (ISSUE, "query - 'SELECT name FROM slice' --mapping $T.map < $T");
  g_auto (Run) report = run_on (ISSUE, "report $T --mapping $T.map");
  g_auto (Run) unnamed = run_on (ISSUE, "report $T");

  assert_holds (report.out, "1 slow call on main");
  assert_holds (report.out, "wakeline-cli calls");
  assert_null (strstr (report.out, "incomplete"));
  assert_holds (unnamed.out, "incomplete");
  assert_holds (text.out, "805 ms  --from +0ms --to +800ms  NORMAL  2020-02-0");
  assert_true (g_regex_match_simple (":40 [-+]\\d{4}", text.out, 0, 0));
  assert_holds (text.out, "a.主  a.B$1.native");
  assert_holds (text.out, mapping);
  assert_holds (json.out, "1581129760409");
  assert_holds (json.out, "--mapping");
  assert_holds (piped.out, "a.B.run");
  assert_holds (piped.err, "the gaps between them are not");
  assert_fails (ISSUE, "info $T --mapping $T.absent", 1, "Cannot use the mapping");
  assert_fails (ISSUE, "info $T --mapping $T", 1, "id,access,class");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_report_reads_the_same_in_every_wrapper_and_prefix),
    cmocka_unit_test (a_report_is_found_in_any_shape_of_json),
    cmocka_unit_test (a_report_is_found_in_android_studios_export),
    cmocka_unit_test (a_log_reads_the_same_however_it_is_packed),
    cmocka_unit_test (reports_follow_one_another_and_repeats_count_once),
    cmocka_unit_test (a_row_has_its_count_and_its_arguments),
    cmocka_unit_test (a_trimmed_stack_is_mended_and_the_mending_counted),
    cmocka_unit_test (a_line_cut_by_logcat_keeps_its_whole_rows),
    cmocka_unit_test (a_log_cut_anywhere_keeps_its_whole_rows),
    cmocka_unit_test (many_deep_or_late_reports_are_all_read),
    cmocka_unit_test (what_is_no_matrix_log_is_refused_with_its_cause),
    cmocka_unit_test (an_index_is_kept_for_each_mapping_until_that_changes),
    cmocka_unit_test (a_mapping_reads_the_same_however_it_is_packed),
    cmocka_unit_test (a_mapping_in_the_same_archive_is_used),
    cmocka_unit_test (the_command_line_takes_a_mapping_and_lists_the_reports),
  };
  g_autofree char *cache = wk_test_path ("cache");

  g_setenv ("XDG_CACHE_HOME", cache, TRUE);
  return cmocka_run_group_tests (tests, NULL, NULL);
}
