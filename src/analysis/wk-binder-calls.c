#include "wk-binder-calls.h"

#include <string.h>

#include "wk-lookup.h"

/* A one-way call's receipt is an instant, and its method begins within about this of it. */
#define ONE_WAY_REACH WK_MSEC

static gboolean
is_clients (const WkTrace *trace, WkRow row)
{
  return g_str_has_prefix (wk_slice_name (trace, row), "binder transaction");
}

GArray *
wk_find_binder_calls (const WkTrace *trace)
{
  GArray *calls = g_array_new (FALSE, FALSE, sizeof (WkRow));

  for (WkTrackId track = 0; track < trace->n_tracks; track++)
    {
      const WkRows rows = wk_track_all_rows (trace, track);

      if (trace->tracks[track].type != WK_TRACK_THREAD_BINDER)
        continue;
      for (WkRow row = rows.first; row < rows.end; row++)
        if (is_clients (trace, row))
          g_array_append_val (calls, row);
    }
  return calls;
}

gboolean
wk_binder_call_of (const WkTrace *trace, WkRow row, WkBinderCall *call)
{
  const WkFlow *flows;
  gboolean is_client;
  guint count;

  if (wk_row_track (trace, row)->type != WK_TRACK_THREAD_BINDER)
    return FALSE;
  is_client = is_clients (trace, row);
  flows = is_client ? wk_row_flows_out (trace, row, &count) : wk_row_flows_in (trace, row, &count);
  *call = (WkBinderCall){ is_client ? row : WK_NONE, is_client ? WK_NONE : row,
                          strstr (wk_slice_name (trace, row), "async") != NULL };
  if (count > 0)
    {
      call->call = flows[0].from;
      call->served = flows[0].to;
    }
  return TRUE;
}

WkBinderTimes
wk_binder_call_times (const WkTrace *trace, const WkBinderCall *call)
{
  WkBinderTimes times = { -1, -1, -1 };

  if (call->served == WK_NONE)
    return times;
  if (call->call != WK_NONE)
    times.delivery = wk_row_start (trace, call->served) - wk_row_start (trace, call->call);
  if (call->is_one_way)
    return times;
  times.serving = wk_row_duration (trace, call->served);
  if (call->call != WK_NONE && times.serving >= 0 && wk_row_duration (trace, call->call) >= 0)
    times.returning = wk_row_end (trace, call->call) - wk_row_end (trace, call->served);
  return times;
}

/* Returns how much of a binder thread's name its pool shares: "Binder:" or "HwBinder:"; or 0. */
static gsize
pool_prefix (const char *name)
{
  const char *colon = strchr (name, ':');
  const char *word = colon != NULL ? g_strstr_len (name, colon - name, "inder") : NULL;

  return word != NULL ? colon + 1 - name : 0;
}

/* Returns the innermost call or reply that a thread was in, or WK_NONE. */
static WkRow
binder_slice_at (const WkTrace *trace, WkUtid utid, WkTime time)
{
  const WkTrackId track = wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_BINDER);
  WkRow deepest = WK_NONE;
  WkRow row;

  for (guint level = 0;
       (row = wk_lane_row_at (trace, wk_trace_lane (trace, track, level), time)) != WK_NONE;
       level++)
    deepest = row;
  return deepest;
}

static gboolean
is_busy (const WkTrace *trace, WkUtid utid, WkTime time)
{
  return binder_slice_at (trace, utid, time) != WK_NONE ||
         wk_thread_slice_at (trace, utid, time) != WK_NONE;
}

guint
wk_binder_call_busy_pool (const WkTrace *trace, const WkBinderCall *call)
{
  const WkUtid utid = call->served != WK_NONE ? wk_row_thread (trace, call->served) : WK_NONE;
  const WkThread *server = utid != WK_NONE ? &trace->threads[utid] : NULL;
  const char *name = server != NULL ? wk_trace_string (trace, server->name) : "";
  const gsize shared = pool_prefix (name);
  guint count = 0;
  WkThreads threads;
  WkTime time;

  /* One-way calls to one object queue whatever the pool, and a callback has its own thread. */
  if (server == NULL || shared == 0 || server->upid == WK_NONE || call->call == WK_NONE ||
      call->is_one_way || trace->data[call->served].depth > 0)
    return 0;
  time = wk_row_start (trace, call->call);
  if (time == wk_row_start (trace, call->served) || !is_busy (trace, utid, time))
    return 0;
  threads = wk_process_threads (trace, server->upid);
  for (guint32 i = 0; i < threads.count; i++)
    {
      const WkThread *thread = &trace->threads[threads.utids[i]];

      if (!wk_thread_lives_at (thread, time) ||
          strncmp (wk_trace_string (trace, thread->name), name, shared) != 0)
        continue;
      if (!is_busy (trace, threads.utids[i], time))
        return 0;
      count++;
    }
  return count;
}

/* The time in which the server's section must begin. */
static WkRange
serving_range (const WkTrace *trace, const WkBinderCall *call)
{
  WkRange range = wk_row_range (trace, call->served);

  if (!call->is_one_way)
    return range;
  range.end += ONE_WAY_REACH;
  if (call->served + 1 < wk_row_lane (trace, call->served)->end)
    range.end = MIN (range.end, wk_row_start (trace, call->served + 1));
  return range;
}

WkRow
wk_binder_call_section (const WkTrace *trace, const WkBinderCall *call)
{
  const WkLane *lane;
  WkTrackId track;
  WkRange range;

  if (call->served == WK_NONE)
    return WK_NONE;
  track =
      wk_trace_thread_track (trace, wk_row_thread (trace, call->served), WK_TRACK_THREAD_SLICES);
  range = serving_range (trace, call);
  for (guint level = 0; (lane = wk_trace_lane (trace, track, level)) != NULL; level++)
    {
      WkRow row = wk_lane_first_from (trace, lane, range.start);

      if (row < lane->end && wk_row_start (trace, row) < range.end &&
          (g_str_has_prefix (wk_slice_name (trace, row), "AIDL::") ||
           g_str_has_prefix (wk_slice_name (trace, row), "HIDL::")) &&
          !(g_str_has_suffix (wk_slice_name (trace, row), "client") ||
            g_str_has_suffix (wk_slice_name (trace, row), "Client")))
        return row;
    }
  return WK_NONE;
}

/* "AIDL::java::IFoo::bar::server", "HIDL::IFoo::bar::server". */
char *
wk_binder_call_method (const WkTrace *trace, const WkBinderCall *call)
{
  const WkRow section = wk_binder_call_section (trace, call);
  g_auto (GStrv) parts = NULL;
  guint first;

  if (section == WK_NONE)
    return NULL;
  parts = g_strsplit (wk_slice_name (trace, section), "::", 5);
  first = g_str_equal (parts[0], "AIDL") ? 2 : 1;
  if (g_strv_length (parts) < first + 2)
    return g_strdup (wk_slice_name (trace, section));
  return g_strjoin (".", parts[first], parts[first + 1], NULL);
}

static gboolean
was_dead (const WkTrace *trace, WkUtid utid, WkTime time)
{
  const WkTime end = trace->threads[utid].end;
  const WkRow state =
      wk_lane_row_at (trace, wk_thread_lane (trace, utid, WK_TRACK_THREAD_STATE), time);

  return (end >= 0 && end <= time) ||
         (state != WK_NONE &&
          (trace->data[state].state & (WK_STATE_EXIT_DEAD | WK_STATE_ZOMBIE | WK_STATE_TASK_DEAD)));
}

gboolean
wk_thread_awaits_reply (const WkTrace *trace, WkUtid utid, WkTime time, WkBinderCall *call)
{
  const WkRow row = binder_slice_at (trace, utid, time);
  WkRow section;

  if (row == WK_NONE || !wk_binder_call_of (trace, row, call) || call->call != row ||
      (trace->data[row].flags & WK_ROW_CUT))
    return FALSE;
  if (!(trace->data[row].flags & WK_ROW_UNFINISHED))
    return TRUE;
  section = wk_thread_slice_at (trace, utid, time);
  return (section == WK_NONE || wk_row_start (trace, section) <= wk_row_start (trace, row)) &&
         (call->served == WK_NONE || !was_dead (trace, wk_row_thread (trace, call->served), time));
}
