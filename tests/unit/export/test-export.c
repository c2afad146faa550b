/* What each format holds, and what an export leaves on the disk. */

#include <glib/gstdio.h>
#include <json-glib/json-glib.h>
#include <sqlite3.h>

#include "export-support.h"
#include "wk-sql-query.h"

#define AT(ms) (WK_SEC + (ms) *WK_MSEC)
#define LINE(task, ms, event) task " [000] .... 1." ms "000: " event "\n"
#define APP "app-10 (10)"
#define SERVER "server-20 (20)"
#define MARK(task, ms, text) LINE (task, ms, "tracing_mark_write: " text)
#define SWITCH(task, ms, from, state, to)                                                          \
  LINE (task, ms,                                                                                  \
        "sched_switch: prev_comm=" from " prev_prio=120 prev_state=" state " ==> next_comm=" to    \
        " next_prio=120")

/* clang-format off */
/* From 20 ms to 40 ms, all that goes on began before and ends after. */
static const char crossing[] =
  "# tracer: nop\n"
  SWITCH ("<idle>-0 (-----)", "000", "swapper prev_pid=0", "R", "app next_pid=10")
  LINE (APP, "001", "cpu_frequency: state=300000 cpu_id=0")
  MARK (APP, "002", "C|10|queue|7")
  MARK (APP, "003", "S|10|load|5")
  MARK (APP, "004", "B|10|=\"a\",\t<b>\\|\033\xffz")
  LINE (APP, "005", "binder_transaction: transaction=1 dest_node=2 dest_proc=20 dest_thread=0 reply=0 flags=0x10 code=0x1")
  SWITCH (APP, "006", "app prev_pid=10", "D", "server next_pid=20")
  LINE (SERVER, "007", "binder_transaction_received: transaction=1")
  MARK (SERVER, "008", "B|20|serve")
  MARK (SERVER, "009", "C|20|depth|1")
  MARK (SERVER, "050", "E|20")
  LINE (SERVER, "051", "binder_transaction: transaction=3 dest_node=0 dest_proc=10 dest_thread=10 reply=1 flags=0x0 code=0x0")
  LINE (SERVER, "052", "sched_blocked_reason: pid=10 iowait=1 caller=read_page+0x1/0x2")
  LINE (SERVER, "052", "sched_waking: comm=app pid=10 prio=120 target_cpu=000")
  SWITCH (SERVER, "053", "server prev_pid=20", "S", "app next_pid=10")
  LINE (APP, "054", "binder_transaction_received: transaction=3")
  MARK (APP, "055", "E|10")
  MARK (APP, "056", "F|10|load|5");

static const char losing[] =
  "# tracer: nop\n"
  SWITCH ("<idle>-0 (-----)", "000", "swapper prev_pid=0", "R", "app next_pid=10")
  MARK (APP, "010", "B|10|outer") MARK (APP, "011", "B|10|never ended") MARK (APP, "012", "E|10|outer")
  "CPU:0 [LOST 12 EVENTS]\n"
  SWITCH (SERVER, "030", "server prev_pid=20", "S", "app next_pid=10")
  MARK (APP, "031", "B|10|later") MARK (APP, "032", "E|10")
  SWITCH (APP, "040", "app prev_pid=10", "S", "server next_pid=20");

/* "b" is reached twice and leads on, which is more than bind_id can say. */
static const char flowing[] =
  "[{'ph':'X','pid':1,'tid':1,'ts':-10.5,'dur':30,'name':'a','cat':'c','args':{'p':[{'x':1.5}],'ok':true,'s':'7\\n'}},"
  "{'ph':'X','pid':1,'tid':2,'ts':10,'dur':5,'tdur':4,'name':'d'},"
  "{'ph':'X','pid':'gpu','tid':'q','ts':30,'dur':10,'name':'b'},"
  "{'ph':'X','pid':'gpu','tid':'q','ts':30,'dur':2,'name':'inside b'},"
  "{'ph':'X','pid':1,'tid':1,'ts':50,'dur':10,'name':'c'},"
  "{'ph':'s','pid':1,'tid':1,'ts':0,'id':1},{'ph':'f','bp':'e','pid':'gpu','tid':'q','ts':35,'id':1},"
  "{'ph':'s','pid':1,'tid':2,'ts':11,'id':2},{'ph':'f','bp':'e','pid':'gpu','tid':'q','ts':36,'id':2},"
  "{'ph':'s','pid':'gpu','tid':'q','ts':37,'id':3},{'ph':'f','bp':'e','pid':1,'tid':1,'ts':51,'id':3},"
  "{'ph':'C','pid':1,'ts':1,'name':'heap','args':{'used':9007199254740993}}]";
/* clang-format on */

static const WkRange middle = { AT (20), AT (40) };
static const char *const traces[] = { "part.json", "part.txt" };

/* Rows are on lines, and cells between bars. */
static char *
ask (WkTrace *trace, const char *sql)
{
  g_autoptr (WkSqlQuery) query = wk_sql_query_new (trace, sql, NULL);
  GString *text = g_string_new (NULL);
  const WkCell *row;

  assert_true (wk_sql_query_start (query, NULL));
  while (wk_sql_query_next (query, &row, NULL) && row != NULL)
    for (guint i = 0; i < wk_sql_query_n_columns (query); i++)
      {
        wk_cell_append_plain (&row[i], text);
        g_string_append_c (text, i + 1 < wk_sql_query_n_columns (query) ? '|' : '\n');
      }
  return g_string_free (text, FALSE);
}

static void
assert_answer (WkTrace *trace, const char *sql, const char *expected)
{
  g_autofree char *answer = ask (trace, sql);

  assert_string_equal (answer, expected);
}

static void
assert_same_answer (WkTrace *trace, WkTrace *copy, const char *sql)
{
  g_autofree char *expected = ask (trace, sql);

  assert_string_not_equal (expected, "");
  assert_answer (copy, sql, expected);
}

static char *
export_text (WkTrace *trace, WkRange range, const char *name)
{
  g_autofree char *path = export_range (trace, range, name, NULL);
  char *text;

  assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

static void
what_crosses_the_range_begins_and_ends_just_outside_it (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (crossing);

  for (guint i = 0; i < G_N_ELEMENTS (traces); i++)
    {
      g_autoptr (WkTrace) copy = export_and_load (trace, middle, traces[i]);

      assert_answer (copy, "SELECT count(*), ts, dur FROM slice GROUP BY 2, 3",
                     "5|1019999000|20002000\n");
      assert_answer (copy,
                     "SELECT name, state, io_wait, blocked_function FROM thread_state JOIN thread "
                     "USING (utid) WHERE dur > 0 ORDER BY 1",
                     "app|D|1|read_page\nserver|Running||\n");
      assert_same_answer (trace, copy,
                          "SELECT name, type, value FROM counter JOIN counter_track t "
                          "ON t.id = track_id ORDER BY 1");
      assert_same_answer (trace, copy, "SELECT client_tid, server_tid FROM binder_call");
      assert_answer (copy, "SELECT name FROM stats WHERE value > 0 AND name NOT LIKE '%order%'",
                     "");
    }
}

static void
lost_events_and_cut_sections_stay_so (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (losing);

  for (guint i = 0; i < G_N_ELEMENTS (traces); i++)
    {
      g_autoptr (WkTrace) copy = export_and_load (trace, wk_trace_range (trace), traces[i]);
      guint n_rows = 0;

      assert_int_equal (copy->n_gaps, 1);
      assert_memory_equal (copy->gaps, trace->gaps, sizeof (WkGap));
      for (WkStatsKind kind = 0; kind <= WK_STATS_SLICE; kind++)
        assert_int_equal (count_differences (trace, copy, kind, wk_trace_range (trace),
                                             (const char *[]){ NULL }, &n_rows),
                          0);
    }
}

static void
json_keeps_arrows_arguments_and_ids_that_are_text (void **state)
{
  g_autofree char *text = g_strdelimit (g_strdup (flowing), "'", '"');
  g_autoptr (WkTrace) trace = wk_test_load_text (text);
  g_autoptr (WkTrace) copy = export_and_load (trace, wk_trace_range (trace), "all.json");

  assert_answer (copy,
                 "SELECT o.name, i.name FROM flow JOIN slice o ON o.id = slice_out "
                 "JOIN slice i ON i.id = slice_in ORDER BY 1",
                 "a|b\nb|c\nd|b\n");
  assert_same_answer (
      trace, copy,
      "SELECT ts, dur, name, category, depth, thread_dur, thread_name, process_name, "
      "key, display_value, value_type FROM thread_slice "
      "LEFT JOIN args USING (arg_set_id) ORDER BY name, key");
  assert_answer (copy, "SELECT name, value FROM counter JOIN counter_track t ON t.id = track_id",
                 "heap used|9007199254740993\n");
}

static void
a_whole_export_has_the_same_frames_calls_and_causes (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 9 --frames 40 --format systrace");

  for (guint i = 0; i < G_N_ELEMENTS (traces); i++)
    {
      g_autoptr (WkTrace) copy = export_and_load (trace, wk_trace_range (trace), traces[i]);

      assert_same_answer (trace, copy, "SELECT ts, dur, late, cause FROM frame ORDER BY 1, 2");
      assert_same_answer (trace, copy,
                          "SELECT ts, dur, client_tid, server_tid, server_dur, method "
                          "FROM binder_call ORDER BY 1, 3");
      assert_same_answer (
          trace, copy,
          "SELECT DISTINCT pid, process.name FROM thread_state JOIN thread USING (utid) "
          "JOIN process USING (upid) ORDER BY 1");
    }
}

/* Perfetto gives up on a JSON file in which one line of text has another shape. */
static void
json_is_valid_and_its_lines_have_one_shape (void **state)
{
  static const char shape[] = "^(#.*|.*-[0-9]+ +\\( *([0-9]+|-+)\\) \\[[0-9]+\\] "
                              "([a-zA-Z.]{3}[0-9a-f.]{1,2})? +[0-9]+\\.[0-9]+: [^ ]+: .*|)$";
  WkTrace *sources[] = { wk_test_load_text (crossing), wk_test_load_text (losing),
                         wk_test_simulate ("--frames 3 --format perfetto-compact"),
                         wk_test_simulate ("--frames 3 --format ftrace-bare") };
  g_autoptr (GRegex) regex = g_regex_new (shape, 0, 0, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      g_autoptr (WkTrace) trace = sources[i];
      const WkRange whole = wk_trace_range (trace);
      g_autofree char *text =
          export_text (trace, (WkRange){ whole.start + 5 * WK_MSEC, whole.end - 1 }, "a.json");
      g_autoptr (JsonNode) root = json_from_string (text, NULL);
      g_auto (GStrv) lines = NULL;

      assert_non_null (root);
      lines = g_strsplit (
          json_object_get_string_member (json_node_get_object (root), "systemTraceEvents"), "\n",
          -1);
      assert_true (g_strv_length (lines) > 10);
      for (char **line = lines; *line != NULL; line++)
        if (!g_regex_match (regex, *line, 0, NULL))
          fail_msg ("%s", *line);
    }
}

static void
one_process_keeps_its_slices_and_all_scheduling (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (crossing);
  g_autoptr (GArray) processes = g_array_new (FALSE, FALSE, sizeof (WkUpid));
  const WkRange ranges[] = { middle, wk_trace_range (trace) };

  g_array_append_vals (processes, &trace->threads[wk_trace_find_thread (trace, 20, AT (9))].upid,
                       1);
  for (guint i = 0; i < 4; i++)
    {
      const WkExportRequest request = { trace, ranges[i / 2], processes,
                                        i % 2 ? WK_EXPORT_FTRACE : WK_EXPORT_JSON };
      g_autofree char *path = wk_test_path ("one");
      g_autoptr (WkTrace) copy = NULL;

      assert_true (wk_export_to_file (&request, path, &(WkExportResult){ 0 }, NULL, NULL));
      copy = wk_test_load (path);
      assert_answer (copy,
                     "SELECT name FROM slice UNION SELECT name FROM process_counter_track "
                     "UNION SELECT state FROM thread_state WHERE io_wait",
                     "D\nbinder reply\nbinder transaction\ndepth\nserve\n");
    }
}

static void
csv_has_each_row_clipped (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (crossing);
  g_autofree char *text = export_text (trace, middle, "part.csv");
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  static const char odd_slice[] = "slice,1020000000,20000000,\"'=\"\"a\"\",\t<b>\\|\\x1bz\",,,10,"
                                  "app,10,app,thread_execution,,0,"
                                  "1";
  const char *const expected[] = {
    "kind,ts,dur,name,value,cpu,tid,thread,pid,process,type,track,depth,clipped",
    "sched,1020000000,20000000,S,120,0,20,server,20,server,cpu_sched,cpu_sched,,1",
    "thread_state,1020000000,20000000,D,1,,10,app,10,app,thread_state,,,1",
    "counter,1020000000,20000000,queue,7,,,,10,app,atrace_counter,queue,,1",
    odd_slice,
  };

  for (guint i = 0; i < G_N_ELEMENTS (expected); i++)
    if (!g_strv_contains ((const char *const *) lines, expected[i]))
      fail_msg ("“%s” is not in:\n%s", expected[i], text);
  /* The titles, a run, two states, five slices, three counters, and what follows the last line. */
  assert_int_equal (g_strv_length (lines), 13);
}

static char *
ask_file (const char *path, const char *sql)
{
  sqlite3_stmt *statement;
  sqlite3 *db;
  char *answer;

  assert_int_equal (sqlite3_open_v2 (path, &db, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
  assert_int_equal (sqlite3_prepare_v2 (db, sql, -1, &statement, NULL), SQLITE_OK);
  assert_int_equal (sqlite3_step (statement), SQLITE_ROW);
  answer = g_strconcat ((const char *) sqlite3_column_text (statement, 0), "\n", NULL);
  sqlite3_finalize (statement);
  sqlite3_close (db);
  return answer;
}

static void
a_database_answers_as_the_trace_does_for_the_range (void **state)
{
  static const char *const tables[] = { "slice",        "thread_slice", "sched",
                                        "thread_state", "binder_call",  "lock_contention" };
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 9 --frames 100 --format systrace");
  const WkRange range = { wk_event_time (trace, trace->n_events / 5),
                          wk_event_time (trace, trace->n_events - trace->n_events / 9) };
  g_autofree char *path = export_range (trace, range, "part.sqlite", NULL);
  g_autofree char *edges =
      g_strdup_printf ("WITH r(a, b) AS (VALUES (%" G_GINT64_FORMAT ", %" G_GINT64_FORMAT "))",
                       range.start, range.end);
  g_autofree char *soundness = ask_file (path, "PRAGMA integrity_check");
  g_autofree char *fields =
      ask_file (path, "SELECT count(*) FROM args JOIN event USING (arg_set_id)");
  g_autofree char *same_fields = g_strconcat (
      edges, "SELECT count(*) FROM r, event JOIN args USING (arg_set_id) WHERE ts >= a AND ts < b",
      NULL);
  g_autofree char *loose = ask_file (
      path,
      "SELECT (count(*) > 0) || '|' || sum(slice_in NOT IN (SELECT id FROM slice)) FROM flow");

  assert_string_equal (soundness, "ok\n");
  assert_string_equal (loose, "1|0\n");
  assert_answer (trace, same_fields, fields);
  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    {
      g_autofree char *plain = g_strconcat ("SELECT count(*) || '|' || sum(dur) FROM ", tables[i],
                                            " WHERE dur >= 0", NULL);
      g_autofree char *clipped =
          g_strconcat (edges, "SELECT count(*), sum(min(ts + dur, b) - max(ts, a)) FROM r, ",
                       tables[i], " WHERE dur >= 0 AND ts < b AND (ts + dur > a OR ts >= a)", NULL);
      g_autofree char *answer = ask_file (path, plain);

      assert_answer (trace, clipped, answer);
    }
}

static void
compressed_files_open_and_are_smaller (void **state)
{
  static const char *const names[][2] = { { "a.json.gz", "gzip" }, { "a.TXT.zst", "zstd" } };
  g_autoptr (WkTrace) trace = wk_test_simulate ("--frames 20");

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      WkExportResult result;
      g_autofree char *path = export_range (trace, wk_trace_range (trace), names[i][0], &result);
      g_autoptr (WkTrace) copy = wk_test_load (path);
      GStatBuf status;

      assert_string_equal (wk_trace_string (copy, copy->summary->wrappings), names[i][1]);
      assert_int_equal (copy->summary->n_slices, trace->summary->n_slices);
      assert_int_equal (g_stat (path, &status), 0);
      assert_int_equal (status.st_size, result.size);
      assert_true (result.size * 4 < copy->summary->source_size);
    }
}

static void
cancel_halfway (double fraction, gpointer cancellable)
{
  assert_true (fraction >= 0 && fraction <= 1);
  if (fraction > 0.5)
    g_cancellable_cancel (cancellable);
}

static void
a_cancelled_export_leaves_the_old_file_and_nothing_else (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--frames 20");
  g_autofree char *folder = wk_test_path ("out");
  g_autofree char *path = g_build_filename (folder, "old", NULL);

  assert_int_equal (g_mkdir (folder, 0700), 0);
  assert_true (g_file_set_contents (path, "old", -1, NULL));
  for (WkExportFormat format = 0; format < WK_N_EXPORT_FORMATS; format++)
    {
      g_autoptr (GCancellable) cancellable = g_cancellable_new ();
      const WkExportRequest request = { trace, wk_trace_range (trace), .format = format,
                                        .progress = cancel_halfway, .user_data = cancellable };
      g_autoptr (GError) error = NULL;
      g_autoptr (GDir) files = NULL;
      g_autofree char *text = NULL;

      assert_false (
          wk_export_to_file (&request, path, &(WkExportResult){ 0 }, cancellable, &error));
      assert_true (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
      assert_true (g_file_get_contents (path, &text, NULL, NULL));
      assert_string_equal (text, "old");
      files = g_dir_open (folder, 0, NULL);
      assert_string_equal (g_dir_read_name (files), "old");
      assert_null (g_dir_read_name (files));
    }
}

static void
what_a_format_cannot_hold_is_counted (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_shared ("corpus/perfetto/android12-perf-log.pftrace");
  const WkRows log = wk_trace_log (trace);
  WkExportResult result;

  g_free (export_range (trace, wk_trace_range (trace), "all.json", &result));
  assert_true (log.end > log.first && trace->n_samples > 0);
  assert_int_equal (result.left_out[WK_LEFT_OUT_LOG], log.end - log.first);
  assert_int_equal (result.left_out[WK_LEFT_OUT_SAMPLES], trace->n_samples);
}

static void
real_arrows_are_kept_or_counted (void **state)
{
  static const char *const names[] = { "corpus/json/chrome-flows.json.gz",
                                       "corpus/json/pytorch.json.gz",
                                       "corpus/perfetto/chrome.pftrace" };
  static const char arrows[] = "SELECT o.ts, o.name, i.ts, i.name FROM flow JOIN slice o "
                               "ON o.id = slice_out JOIN slice i ON i.id = slice_in";

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (WkTrace) trace = wk_test_load_shared (names[i]);
      WkExportResult result;
      g_autofree char *path = export_range (trace, wk_trace_range (trace), "all.json", &result);
      g_autoptr (WkTrace) copy = wk_test_load (path);
      g_autofree char *before = ask (trace, arrows);
      g_autofree char *after = ask (copy, arrows);
      g_auto (GStrv) kept = g_strsplit (after, "\n", -1);

      print_message ("%s: %u of %u arrows\n", names[i], copy->n_flows, trace->n_flows);
      assert_int_equal (copy->n_flows + result.left_out[WK_LEFT_OUT_ARROWS], trace->n_flows);
      for (char **arrow = kept; *arrow != NULL; arrow++)
        if (strstr (before, *arrow) == NULL)
          fail_msg ("%s is new", *arrow);
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (what_crosses_the_range_begins_and_ends_just_outside_it),
    cmocka_unit_test (lost_events_and_cut_sections_stay_so),
    cmocka_unit_test (json_keeps_arrows_arguments_and_ids_that_are_text),
    cmocka_unit_test (a_whole_export_has_the_same_frames_calls_and_causes),
    cmocka_unit_test (json_is_valid_and_its_lines_have_one_shape),
    cmocka_unit_test (one_process_keeps_its_slices_and_all_scheduling),
    cmocka_unit_test (csv_has_each_row_clipped),
    cmocka_unit_test (a_database_answers_as_the_trace_does_for_the_range),
    cmocka_unit_test (compressed_files_open_and_are_smaller),
    cmocka_unit_test (a_cancelled_export_leaves_the_old_file_and_nothing_else),
    cmocka_unit_test (what_a_format_cannot_hold_is_counted),
    cmocka_unit_test (real_arrows_are_kept_or_counted),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
