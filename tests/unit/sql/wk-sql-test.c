#include "wk-sql-test.h"

const char wk_sql_test_text[] =
    "# tracer: nop\n"
    "<idle>-0 (-----) [000] .... 1.000000: sched_switch: prev_comm=swapper/0 prev_pid=0 "
    "prev_prio=120 prev_state=R ==> next_comm=app next_pid=10 next_prio=110\n"
    "app-10 (10) [000] .... 1.000010: tracing_mark_write: B|10|outer\n"
    "app-10 (10) [000] .... 1.000020: tracing_mark_write: B|10|inner\n"
    "app-10 (10) [000] .... 1.000030: tracing_mark_write: E|10\n"
    "app-10 (10) [000] .... 1.000040: sched_waking: comm=worker pid=11 prio=120 target_cpu=001\n"
    "<idle>-0 (-----) [001] .... 1.000050: sched_switch: prev_comm=swapper/1 prev_pid=0 "
    "prev_prio=120 prev_state=R ==> next_comm=worker next_pid=11 next_prio=110\n"
    "worker-11 (10) [001] .... 1.000055: cpu_frequency: state=300000 cpu_id=1\n"
    "worker-11 (10) [001] .... 1.000060: tracing_mark_write: C|10|big|9007199254740993\n"
    "worker-11 (10) [001] .... 1.000062: tracing_mark_write: C|10|big|7\n"
    "worker-11 (10) [001] .... 1.000064: tracing_mark_write: S|10|fetch|1\n"
    "worker-11 (10) [001] .... 1.000070: sched_switch: prev_comm=worker prev_pid=11 "
    "prev_prio=120 prev_state=D ==> next_comm=swapper/1 next_pid=0 next_prio=110\n"
    "app-10 (10) [000] .... 1.000075: tracing_mark_write: F|10|fetch|1\n"
    "app-10 (10) [000] d.h. 1.000080: sched_blocked_reason: pid=11 iowait=1 "
    "caller=wait_on_page+0x10/0x20\n"
    "app-10 (10) [000] d.h. 1.000080: sched_waking: comm=worker pid=11 prio=120 target_cpu=001\n"
    "app-10 (10) [000] .... 1.000090: tracing_mark_write: E|10\n"
    "app-10 (10) [000] .... 1.000092: tracing_mark_write: E|10\n"
    "app-10 (10) [000] .... 1.000095: tracing_mark_write: B|10|open\n"
    "app-10 (10) [000] .... 1.000100: gadget: size=0x10 mode=fast\n";

int
wk_sql_test_setup (void **state)
{
  *state = wk_test_load_text (wk_sql_test_text);
  return 0;
}

int
wk_sql_test_teardown (void **state)
{
  wk_trace_unref (*state);
  return 0;
}

void
wk_sql_test_append (GString *out, const WkCell *cell)
{
  gsize start = out->len;

  if (cell->type == WK_CELL_NULL)
    g_string_append (out, "NULL");
  wk_cell_append_plain (cell, out);
  if (cell->type == WK_CELL_REAL && strpbrk (out->str + start, ".e") == NULL)
    g_string_append (out, ".0");
}

char *
wk_sql_test_ask (WkTrace *trace, const char *sql, guint64 *work)
{
  g_autoptr (WkSqlQuery) query = wk_sql_query_new (trace, sql, NULL);
  g_autoptr (GError) error = NULL;
  GString *out = g_string_new (NULL);
  gboolean started = wk_sql_query_start (query, &error);
  const WkCell *row;

  while (started && wk_sql_query_next (query, &row, &error) && row != NULL)
    for (guint i = 0; i < wk_sql_query_n_columns (query); i++)
      {
        wk_sql_test_append (out, &row[i]);
        g_string_append_c (out, i + 1 < wk_sql_query_n_columns (query) ? '|' : ';');
      }

  if (error != NULL)
    fail_msg ("%s\n%s", sql, error->message);
  if (work != NULL)
    *work = wk_sql_query_work (query);
  return g_string_free (out, FALSE);
}

void
wk_assert_rows (WkTrace *trace, const char *sql, const char *expected)
{
  g_autofree char *rows = wk_sql_test_ask (trace, sql, NULL);

  if (!g_str_equal (rows, expected))
    fail_msg ("%s\n     gives %s\nshould give %s", sql, rows, expected);
}

void
wk_sql_test_check (WkTrace *trace, const WkSqlCase *cases, gsize count)
{
  for (gsize i = 0; i < count; i++)
    wk_assert_rows (trace, cases[i].sql, cases[i].expected);
}

const char *const wk_sql_test_joins[] = {
  "SELECT count(*), sum(pid) FROM slice s JOIN thread_track t ON t.id = s.track_id JOIN "
  "thread USING (utid) JOIN process USING (upid)",
  "SELECT count(*), sum(s.dur) FROM thread CROSS JOIN thread_track t USING (utid) CROSS "
  "JOIN slice s ON s.track_id = t.id",
  "SELECT count(*), sum(dur) FROM sched JOIN thread USING (utid) WHERE tid != 0",
  "SELECT count(*), sum(dur) FROM thread CROSS JOIN sched USING (utid)",
  "SELECT count(*), sum(w.tid) FROM thread_state s JOIN thread t USING (utid) JOIN thread "
  "w ON w.utid = s.waker_utid",
  "SELECT count(*), sum(s.dur) FROM thread w CROSS JOIN thread_state s ON s.waker_utid = "
  "w.utid",
  "SELECT count(*), sum(cpu) FROM counter c JOIN cpu_counter_track t ON t.id = c.track_id "
  "WHERE type = 'cpu_idle'",
  "SELECT count(*), sum(p.dur) FROM slice c JOIN slice p ON p.id = c.parent_id",
  "SELECT count(*), sum(c.dur) FROM slice p LEFT JOIN slice c ON c.parent_id = p.id",
  "SELECT count(*), sum(c.dur) FROM slice p LEFT JOIN thread_slice c ON c.parent_id = p.id",
  "SELECT count(*), sum(b.dur) FROM flow JOIN slice a ON a.id = slice_out JOIN slice b ON "
  "b.id = slice_in",
  "SELECT count(a.id), count(b.id) FROM slice s LEFT JOIN flow a ON a.slice_out = s.id "
  "LEFT JOIN flow b ON b.slice_in = s.id",
  "SELECT count(*), sum(length(key)) FROM slice JOIN args USING (arg_set_id)",
  "SELECT count(*), sum(s.dur) FROM ftrace_event e LEFT JOIN slice s USING (arg_set_id)",
  "SELECT count(*), sum(e.cpu) FROM thread CROSS JOIN ftrace_event e USING (utid)",
  "SELECT count(*), sum(e.cpu) FROM sched s JOIN ftrace_event e ON e.ts = s.ts AND e.name "
  "= 'sched_switch'",
  "SELECT count(*), sum(e.cpu) FROM sched s JOIN ftrace_event e ON e.utid = s.utid AND "
  "e.ts BETWEEN s.ts AND s.ts + s.dur",
  "SELECT count(*), sum(s.dur) FROM (SELECT DISTINCT name FROM slice) n LEFT JOIN slice s "
  "USING (name)",
  "SELECT count(*), sum(t.dur) FROM thread_slice s JOIN thread_state t ON t.utid = s.utid "
  "AND t.ts >= s.ts AND t.ts < s.ts + s.dur",
  "SELECT count(*), sum(t.dur) FROM thread_slice s JOIN thread_state t ON t.utid = s.utid "
  "AND t.ts < s.ts + s.dur AND t.ts + t.dur > s.ts",
  "SELECT count(*), sum(t.dur) FROM slice s JOIN thread_track k ON k.id = s.track_id JOIN "
  "thread_state t USING (utid) WHERE t.ts BETWEEN s.ts AND s.ts + s.dur AND t.state IN "
  "('R', 'R+')",
  "SELECT count(*), sum(s.dur) FROM thread_state t JOIN thread_slice s ON s.utid = t.utid "
  "AND t.ts BETWEEN s.ts AND (s.ts + s.dur) WHERE t.state = 'S'",
  "SELECT count(*), sum(r.dur) FROM thread_slice s JOIN sched r ON r.utid = s.utid AND "
  "r.ts < s.ts + s.dur AND s.ts < r.dur + r.ts",
  "SELECT count(*), sum(s.dur) FROM frame f JOIN thread_slice s ON s.upid = f.upid AND "
  "s.ts >= f.ts AND s.ts < f.ts + f.dur",
  "SELECT sum((SELECT c.ts - s.ts FROM counter c WHERE c.track_id = t.id AND c.ts <= s.ts "
  "ORDER BY c.ts DESC LIMIT 1)) FROM sched s JOIN cpu_counter_track t USING (cpu) WHERE "
  "t.type = 'cpu_idle'",
  NULL,
};
