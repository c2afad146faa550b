#include "wk-carry.h"

static WkUtid
carry_thread (const WkTrace *from, const WkTrace *to, WkUtid utid)
{
  const WkThread *thread = &from->threads[utid];

  /* Threads are mostly numbered as they first appear, which spares the scan. */
  if (utid < to->n_threads && to->threads[utid].tid == thread->tid &&
      to->threads[utid].start == thread->start)
    return utid;
  return wk_trace_find_thread (to, thread->tid, MAX (thread->start, from->summary->bounds.start));
}

static WkUpid
carry_process (const WkTrace *from, const WkTrace *to, WkUpid upid)
{
  const WkProcess *process = &from->processes[upid];

  if (process->main_thread != WK_NONE)
    {
      WkUtid main_thread = carry_thread (from, to, process->main_thread);

      if (main_thread != WK_NONE)
        return to->threads[main_thread].upid;
    }
  if (upid < to->n_processes && to->processes[upid].pid == process->pid)
    return upid;
  for (WkUpid other = 0; other < to->n_processes; other++)
    if (to->processes[other].pid == process->pid)
      return other;
  return WK_NONE;
}

static gboolean
is_track (const WkTrace *trace, WkTrackId id, WkTrackType type, guint32 owner, const char *name)
{
  return trace->tracks[id].type == type && trace->tracks[id].owner == owner &&
         g_str_equal (wk_trace_string (trace, trace->tracks[id].name), name);
}

/* A region may hold every track, so the scan starts where the track used to be. Tracks are numbered
 * as they first appear, and it is seldom far from there. */
static WkTrackId
find_named_track (
    const WkTrace *trace, WkTrackId was, WkTrackType type, guint32 owner, const char *name)
{
  if (type == WK_TRACK_PROCESS_LOAD || type == WK_TRACK_PROCESS_FRAMES)
    {
      if (owner == WK_NONE)
        return WK_NONE;
      return type == WK_TRACK_PROCESS_LOAD ? trace->processes[owner].load
                                           : trace->processes[owner].frames;
    }
  for (guint32 i = 0; i < trace->n_tracks; i++)
    if (is_track (trace, (was + i) % trace->n_tracks, type, owner, name))
      return (was + i) % trace->n_tracks;
  return WK_NONE;
}

WkTrackId
wk_carry_track (const WkTrace *from, const WkTrace *to, WkTrackId track)
{
  const WkTrack *old = &from->tracks[track];
  const char *name = wk_trace_string (from, old->name);

  switch (wk_track_info (old->type)->scope)
    {
    case WK_SCOPE_CPU:
      return wk_trace_cpu_track (to, old->owner, old->type);
    case WK_SCOPE_THREAD:
      return wk_trace_thread_track (to, carry_thread (from, to, old->owner), old->type);
    case WK_SCOPE_PROCESS:
      return find_named_track (to, track, old->type, carry_process (from, to, old->owner), name);
    case WK_SCOPE_GLOBAL:
    default:
      return find_named_track (to, track, old->type, old->owner, name);
    }
}

static WkRow
carry_row (const WkTrace *from, const WkTrace *to, WkRow row)
{
  const WkLane *old = wk_row_lane (from, row);
  const WkLane *lane = wk_trace_lane (to, wk_carry_track (from, to, old->track), old->level);
  WkTime start = wk_row_start (from, row);
  WkRow found;

  if (lane == NULL)
    return WK_NONE;

  /* Instants may share a start. */
  found = wk_lane_first_from (to, lane, start) + (row - wk_lane_first_from (from, old, start));
  return found < lane->end && wk_row_start (to, found) == start ? found : WK_NONE;
}

static WkEventId
carry_event (const WkTrace *from, const WkTrace *to, WkEventId event)
{
  WkTime time = wk_event_time (from, event);
  WkEventId found =
      wk_trace_first_event_from (to, time) + (event - wk_trace_first_event_from (from, time));

  return found < to->n_events && wk_event_time (to, found) == time ? found : WK_NONE;
}

static GArray *
carry_tracks (const WkTrace *from, const WkTrace *to, const GArray *old)
{
  GArray *tracks = g_array_sized_new (FALSE, FALSE, sizeof (WkTrackId), old->len);

  for (guint i = 0; i < old->len; i++)
    {
      WkTrackId track = wk_carry_track (from, to, g_array_index (old, WkTrackId, i));

      if (track != WK_NONE)
        g_array_append_val (tracks, track);
    }
  return tracks;
}

WkSelection
wk_carry_selection (const WkTrace *from, const WkTrace *to, const WkSelection *old)
{
  static guint32 (*const carriers[]) (const WkTrace *, const WkTrace *, guint32) = {
    [WK_SELECTION_ROW] = carry_row,
    [WK_SELECTION_EVENT] = carry_event,
    [WK_SELECTION_THREAD] = carry_thread,
    [WK_SELECTION_PROCESS] = carry_process,
  };
  WkSelection selection = { .kind = old->kind, .range = old->range };

  if (old->kind == WK_SELECTION_REGION)
    selection.tracks = old->tracks != NULL ? carry_tracks (from, to, old->tracks) : NULL;
  else if (old->kind != WK_SELECTION_NONE)
    selection.id = carriers[old->kind](from, to, old->id);

  return selection.id != WK_NONE ? selection : (WkSelection){ WK_SELECTION_NONE };
}
