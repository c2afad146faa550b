/* Which rows a region holds, and which of them go together. */

#include "wk-binder-calls.h"
#include "wk-locks.h"
#include "wk-lookup.h"
#include "wk-stats-private.h"

#define CHECK_PERIOD 65536 /* rows between looks at the cancellable */

static const WkRowKind row_kinds[WK_N_STATS_KINDS] = {
  [WK_STATS_PROCESS] = WK_ROW_SCHED,      [WK_STATS_THREAD] = WK_ROW_SCHED,
  [WK_STATS_CPU] = WK_ROW_SCHED,          [WK_STATS_STATE] = WK_ROW_STATE,
  [WK_STATS_THREAD_STATE] = WK_ROW_STATE, [WK_STATS_SLICE] = WK_ROW_SLICE,
  [WK_STATS_COUNTER] = WK_ROW_COUNTER,    [WK_STATS_FRAME] = WK_ROW_FRAME,
  [WK_STATS_LOCK] = WK_ROW_SLICE,         [WK_STATS_BINDER] = WK_ROW_SLICE,
};

/* ---- Tracks ---- */

static guint8 *
flags_of (const GArray *ids, guint32 n_ids)
{
  guint8 *flags = g_new0 (guint8, (gsize) n_ids + 1);

  for (guint i = 0; ids != NULL && i < ids->len; i++)
    flags[MIN (g_array_index (ids, guint32, i), n_ids)] = TRUE;
  return flags;
}

GArray *
wk_tracks_of (const WkTrace *trace, const GArray *threads, const GArray *processes)
{
  g_autofree guint8 *has_thread = flags_of (threads, trace->n_threads);
  g_autofree guint8 *has_process = flags_of (processes, trace->n_processes);
  GArray *tracks = g_array_new (FALSE, FALSE, sizeof (WkTrackId));

  for (WkTrackId id = 0; id < trace->n_tracks; id++)
    {
      const WkTrack *track = &trace->tracks[id];
      WkScope scope = wk_track_info (track->type)->scope;

      if ((scope == WK_SCOPE_THREAD && has_thread[track->owner]) ||
          (scope == WK_SCOPE_PROCESS && has_process[track->owner]))
        g_array_append_val (tracks, id);
    }
  return tracks;
}

/* Any track of a thread stands for the thread, and a process's load for its threads' CPU time. */
typedef struct
{
  guint8 *tracks;  /* by id; NULL for all */
  guint8 *threads; /* by utid */
  guint8 *runners; /* those, and the threads of processes whose load is a member */
  gboolean any_runner;
} Members;

static void
members_clear (Members *members)
{
  g_free (members->tracks);
  g_free (members->threads);
  g_free (members->runners);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Members, members_clear)

static Members
find_members (const WkTrace *trace, const GArray *tracks)
{
  Members members = { 0 };

  if (tracks == NULL)
    return members;
  members.tracks = flags_of (tracks, trace->n_tracks);
  members.threads = flags_of (NULL, trace->n_threads);
  members.runners = flags_of (NULL, trace->n_threads);

  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    {
      const WkThread *thread = &trace->threads[utid];
      WkTrackId load = thread->upid != WK_NONE ? trace->processes[thread->upid].load : WK_NONE;
      gboolean is_in = FALSE;

      for (guint i = 0; i < WK_N_THREAD_TRACKS; i++)
        is_in |= thread->tracks[i] != WK_NONE && members.tracks[thread->tracks[i]];
      members.threads[utid] = (guint8) is_in;
      members.runners[utid] = is_in || (load != WK_NONE && members.tracks[load]);
      members.any_runner |= members.runners[utid];
    }
  return members;
}

typedef enum
{
  TAKE_NOTHING,
  TAKE_MEMBER_THREADS,
  TAKE_ALL,
} Take;

/* A process's frames are in the region by way of its main thread, or of the frame timeline. */
static gboolean
has_frames (const WkTrace *trace, const Members *members, const WkProcess *process)
{
  return members->threads[MIN (process->main_thread, trace->n_threads)] ||
         members->tracks[MIN (process->timeline[WK_EXPECTED], trace->n_tracks)] ||
         members->tracks[MIN (process->timeline[WK_ACTUAL], trace->n_tracks)];
}

/* Whether a track is in the region by way of another track of its thread or process. */
static gboolean
has_owner (const WkTrace *trace, WkStatsKind kind, const Members *members, const WkTrack *track)
{
  if (kind == WK_STATS_FRAME)
    return has_frames (trace, members, &trace->processes[track->owner]);
  return (row_kinds[kind] == WK_ROW_STATE || kind == WK_STATS_LOCK || kind == WK_STATS_BINDER) &&
         members->threads[track->owner];
}

static Take
what_to_take (const WkTrace *trace, WkStatsKind kind, const Members *members, WkTrackId id)
{
  const WkTrack *track = &trace->tracks[id];
  WkRowKind rows = wk_track_info (track->type)->rows;

  if (rows != row_kinds[kind] || wk_track_mimics_slices (track->type) ||
      (kind == WK_STATS_LOCK && track->type != WK_TRACK_THREAD_SLICES) ||
      (kind == WK_STATS_BINDER && track->type != WK_TRACK_THREAD_BINDER))
    return TAKE_NOTHING;
  if (members->tracks == NULL || members->tracks[id] || has_owner (trace, kind, members, track))
    return TAKE_ALL;
  return rows == WK_ROW_SCHED && members->any_runner ? TAKE_MEMBER_THREADS : TAKE_NOTHING;
}

guint
wk_stats_kinds_of (const WkTrace *trace, const GArray *tracks)
{
  g_auto (Members) members = find_members (trace, tracks);
  guint wanting[WK_ROW_LOG + 1] = { 0 }; /* by kind of row: the tables that take it */
  guint kinds = 0;

  for (WkStatsKind kind = 0; kind < WK_N_STATS_KINDS; kind++)
    wanting[row_kinds[kind]] |= 1U << kind;
  for (WkTrackId id = 0; id < trace->n_tracks; id++)
    for (guint rest = wanting[wk_track_info (trace->tracks[id].type)->rows] & ~kinds; rest != 0;
         rest &= rest - 1)
      if (what_to_take (trace, __builtin_ctz (rest), &members, id) != TAKE_NOTHING)
        kinds |= 1U << __builtin_ctz (rest);
  return kinds;
}

/* ---- Rows ---- */

gsize
wk_stats_n_keys (const WkStats *stats)
{
  const gsize counts[WK_N_STATS_KINDS] = {
    [WK_STATS_PROCESS] = (gsize) stats->trace->n_processes + 1,
    [WK_STATS_THREAD] = stats->trace->n_threads,
    [WK_STATS_CPU] = stats->trace->n_cpus,
    [WK_STATS_STATE] = (gsize) WK_KEY_IO_WAIT << 1,
    [WK_STATS_THREAD_STATE] = (gsize) WK_KEY_IO_WAIT << 1,
    [WK_STATS_SLICE] = stats->trace->n_strings,
    [WK_STATS_COUNTER] = stats->trace->n_tracks,
    [WK_STATS_FRAME] = stats->trace->n_processes,
  };

  return counts[stats->kind];
}

static inline WkKey
key_of (const WkStats *stats, WkTrackId track, const WkRowData *data)
{
  const WkTrace *trace = stats->trace;
  guint32 owner = trace->tracks[track].owner;

  switch (stats->kind)
    {
    case WK_STATS_PROCESS:
      return (WkKey){ MIN (trace->threads[data->sched.utid].upid, trace->n_processes) };
    case WK_STATS_THREAD:
      return (WkKey){ data->sched.utid };
    case WK_STATS_CPU:
    case WK_STATS_FRAME:
      return (WkKey){ owner };
    case WK_STATS_STATE:
    case WK_STATS_THREAD_STATE:
      return (WkKey){ data->state | (data->flags & WK_ROW_IO_WAIT ? WK_KEY_IO_WAIT : 0),
                      stats->kind == WK_STATS_THREAD_STATE ? owner : 0 };
    case WK_STATS_SLICE:
      return (WkKey){ data->slice.name };
    default:
      return (WkKey){ track };
    }
}

/* Returns the row that stands for @row in the table, or WK_NONE. A frame is in the region in which
 * it starts, and a binder call is its client's slice, whichever side is in the region. */
static WkRow
choose_row (const WkStats *stats, const Members *members, WkRow row)
{
  const WkTrace *trace = stats->trace;
  WkBinderCall call;

  switch (stats->kind)
    {
    case WK_STATS_FRAME:
      return (trace->data[row].flags & WK_ROW_DRAWN) &&
                     wk_row_start (trace, row) >= stats->range.start
                 ? row
                 : WK_NONE;
    case WK_STATS_LOCK:
      return wk_slice_is_lock_wait (trace, row) ? row : WK_NONE;
    case WK_STATS_BINDER:
      if (!wk_binder_call_of (trace, row, &call) || call.call == WK_NONE)
        return WK_NONE;
      return call.call == row || (members->threads != NULL &&
                                  !members->threads[wk_row_thread (trace, call.call)])
                 ? call.call
                 : WK_NONE;
    default:
      return row;
    }
}

void
wk_stats_scan (const WkStats *stats, WkVisit visit, gpointer user_data, GCancellable *cancellable)
{
  const WkTrace *trace = stats->trace;
  g_auto (Members) members = find_members (trace, stats->tracks);
  gboolean on_cpus = row_kinds[stats->kind] == WK_ROW_SCHED;

  for (guint32 i = 0; i < trace->n_lanes && stats->range.start < stats->range.end; i++)
    {
      const WkLane *lane = &trace->lanes[i];
      Take take = what_to_take (trace, stats->kind, &members, lane->track);
      WkRows rows = wk_lane_rows_in (trace, take != TAKE_NOTHING ? lane : NULL, stats->range);
      const guint8 *only = take == TAKE_MEMBER_THREADS ? members.runners : NULL;

      for (WkRow row = rows.first; row < rows.end; row++)
        {
          const WkRowData *data = &trace->data[row];
          WkRow chosen;

          if ((row - rows.first) % CHECK_PERIOD == 0 && g_cancellable_is_cancelled (cancellable))
            return;
          if (on_cpus &&
              (data->sched.utid == WK_UTID_IDLE || (only != NULL && !only[data->sched.utid])))
            continue;
          chosen = stats->kind < WK_STATS_FRAME ? row : choose_row (stats, &members, row);
          if (chosen != WK_NONE && !visit (chosen, key_of (stats, lane->track, data), user_data))
            return;
        }
    }
}
