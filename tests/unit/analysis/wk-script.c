#include "wk-script.h"

#define PID_OF(tid) ((tid) / 100 * 100)

void
wk_script_event (WkScript *script, int usec, int cpu, int tid, const char *format, ...)
{
  va_list arguments;

  if (tid == 0 || script->comm != NULL)
    g_string_append_printf (script->text, "%s-%d ", tid == 0 ? "<idle>" : script->comm, tid);
  else
    g_string_append_printf (script->text, "t%d-%d ", tid, tid);
  if (!script->no_tgid)
    g_string_append_printf (script->text, "(%5d) ", PID_OF (tid));
  g_string_append_printf (script->text, "[%03d] %s%s%s: ", cpu,
                          script->flags != NULL ? script->flags : "",
                          script->flags != NULL ? " " : "", wk_time_ftrace (AT (usec)).text);
  va_start (arguments, format);
  g_string_append_vprintf (script->text, format, arguments);
  va_end (arguments);
  g_string_append_c (script->text, '\n');
}

void
wk_script_slice (WkScript *script, int from, int to, int tid, const char *name)
{
  wk_script_event (script, from, 0, tid, "tracing_mark_write: B|%d|%s", PID_OF (tid), name);
  if (to >= 0)
    wk_script_event (script, to, 0, tid, "tracing_mark_write: E|%d", PID_OF (tid));
}

void
wk_script_counter (WkScript *script, int usec, int tid, const char *name, gint64 value)
{
  wk_script_event (script, usec, 0, tid, "tracing_mark_write: C|%d|%s|%" G_GINT64_FORMAT,
                   PID_OF (tid), name, value);
}

void
wk_script_switch (WkScript *script, int usec, int cpu, int from, const char *state, int to)
{
  wk_script_event (script, usec, cpu, from,
                   "sched_switch: prev_comm=t%d prev_pid=%d prev_prio=120 prev_state=%s ==> "
                   "next_comm=t%d next_pid=%d next_prio=110",
                   from, from, state, to, to);
}

void
wk_script_waking (WkScript *script, int usec, int cpu, int waker, int wakee)
{
  wk_script_event (script, usec, cpu, waker,
                   "sched_waking: comm=t%d pid=%d prio=120 target_cpu=001", wakee, wakee);
}

static void
add_transaction (WkScript *script, int usec, int from, int to, gboolean is_reply)
{
  wk_script_event (script, usec, 0, from,
                   "binder_transaction: transaction=%d dest_node=1 dest_proc=%d dest_thread=%d "
                   "reply=%d flags=0x0 code=0x1",
                   usec, PID_OF (to), is_reply ? to : 0, is_reply);
}

void
wk_script_call (WkScript *script, const int times[4], int client, int server, const char *method)
{
  g_autofree char *section = g_strdup_printf ("AIDL::java::IDemo::%s::server", method);
  WkScript serving = *script;

  serving.comm = "binder:1_1";
  add_transaction (script, times[0], client, server, FALSE);
  wk_script_event (&serving, times[1], 0, server, "binder_transaction_received: transaction=%d",
                   times[0]);
  wk_script_slice (&serving, times[1] + 1, times[2] - 1, server, section);
  add_transaction (&serving, times[2], server, client, TRUE);
  wk_script_event (script, times[3], 0, client, "binder_transaction_received: transaction=%d",
                   times[2]);
}

WkTrace *
wk_script_load (WkScript *script)
{
  g_autofree char *text = g_string_free (g_steal_pointer (&script->text), FALSE);

  return wk_test_load_text (text);
}

WkUtid
wk_find_tid (const WkTrace *trace, gint64 tid)
{
  WkUtid utid = wk_trace_find_thread (trace, tid, trace->summary->bounds.end);

  assert_int_not_equal (utid, WK_NONE);
  return utid;
}

WkUpid
wk_find_pid (const WkTrace *trace, gint64 pid)
{
  WkUpid upid = 0;

  while (upid < trace->n_processes && trace->processes[upid].pid != pid)
    upid++;
  assert_true (upid < trace->n_processes);
  return upid;
}

WkRow
wk_find_row (const WkTrace *trace, WkTrackId track, WkTime start)
{
  WkRows rows = wk_track_all_rows (trace, track);

  while (rows.first < rows.end && wk_row_start (trace, rows.first) != start)
    rows.first++;
  assert_true (rows.first < rows.end);
  return rows.first;
}

WkRow
wk_find_thread_row (const WkTrace *trace, gint64 tid, WkTrackType type, WkTime start)
{
  return wk_find_row (trace, wk_trace_thread_track (trace, wk_find_tid (trace, tid), type), start);
}

WkRow
wk_find_slice (const WkTrace *trace, gint64 tid, int usec)
{
  return wk_find_thread_row (trace, tid, WK_TRACK_THREAD_SLICES, AT (usec));
}
