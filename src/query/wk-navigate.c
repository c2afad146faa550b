#include "wk-navigate.h"

static WkRow
neighbour (const WkTrace *trace, WkRow row, int step)
{
  const WkLane *lane = wk_row_lane (trace, row);
  gboolean on_cpu = trace->tracks[lane->track].type == WK_TRACK_CPU_SCHED;

  for (gint64 other = (gint64) row + step; other >= lane->first && other < lane->end; other += step)
    if (!on_cpu || trace->data[other].sched.utid != WK_UTID_IDLE)
      return (WkRow) other;
  return WK_NONE;
}

WkRow
wk_row_previous (const WkTrace *trace, WkRow row)
{
  return neighbour (trace, row, -1);
}

WkRow
wk_row_next (const WkTrace *trace, WkRow row)
{
  return neighbour (trace, row, 1);
}

WkRow
wk_row_parent (const WkTrace *trace, WkRow row)
{
  return wk_row_kind (trace, row) == WK_ROW_SLICE ? trace->data[row].slice.parent : WK_NONE;
}

/* An instant on either edge may belong to a neighbour, so the parent decides, not the time. */
WkRow
wk_row_first_child (const WkTrace *trace, WkRow row)
{
  const WkLane *own = wk_row_lane (trace, row);
  const WkLane *lane = wk_trace_lane (trace, own->track, own->level + 1);

  if (lane == NULL || wk_row_kind (trace, row) != WK_ROW_SLICE)
    return WK_NONE;
  for (WkRow child = wk_lane_first_from (trace, lane, wk_row_start (trace, row));
       child < lane->end && wk_row_start (trace, child) <= wk_row_end (trace, row); child++)
    if (trace->data[child].slice.parent == row)
      return child;
  return WK_NONE;
}

static WkRange
thread_life (const WkTrace *trace, WkUtid utid)
{
  WkRange life = trace->summary->bounds;

  if (utid == WK_NONE)
    return life;
  if (trace->threads[utid].start >= 0)
    life.start = trace->threads[utid].start;
  if (trace->threads[utid].end >= 0)
    life.end = trace->threads[utid].end;
  return life;
}

gboolean
wk_selection_get_range (const WkTrace *trace, const WkSelection *selection, WkRange *range)
{
  switch (selection->kind)
    {
    case WK_SELECTION_ROW:
      *range = wk_row_range (trace, selection->id);
      return TRUE;
    case WK_SELECTION_EVENT:
      range->start = range->end = wk_event_time (trace, selection->id);
      return TRUE;
    case WK_SELECTION_THREAD:
    case WK_SELECTION_PROCESS:
      *range = thread_life (trace, wk_selection_get_thread (trace, selection));
      return TRUE;
    case WK_SELECTION_REGION:
      *range = selection->range;
      return TRUE;
    default:
      return FALSE;
    }
}

WkUtid
wk_selection_get_thread (const WkTrace *trace, const WkSelection *selection)
{
  switch (selection->kind)
    {
    case WK_SELECTION_ROW:
      return wk_row_thread (trace, selection->id);
    case WK_SELECTION_EVENT:
      return wk_trace_event (trace, selection->id).utid;
    case WK_SELECTION_THREAD:
      return selection->id;
    case WK_SELECTION_PROCESS:
      return trace->processes[selection->id].main_thread;
    default:
      return WK_NONE;
    }
}

static WkTrackId
first_track_of_thread (const WkTrace *trace, WkUtid utid)
{
  WkTrackId track = WK_NONE;

  for (WkTrackType type = WK_TRACK_THREAD_STATE; type < WK_TRACK_THREAD_WAKES && track == WK_NONE;
       type++)
    track = wk_trace_thread_track (trace, utid, type);
  return track;
}

WkTrackId
wk_selection_get_track (const WkTrace *trace, const WkSelection *selection)
{
  WkTrackId track;

  if (selection->kind == WK_SELECTION_ROW)
    return wk_row_lane (trace, selection->id)->track;
  if (selection->kind == WK_SELECTION_REGION && selection->tracks && selection->tracks->len > 0)
    return g_array_index (selection->tracks, WkTrackId, 0);
  if (selection->kind == WK_SELECTION_PROCESS && trace->processes[selection->id].load != WK_NONE)
    return trace->processes[selection->id].load;

  track = first_track_of_thread (trace, wk_selection_get_thread (trace, selection));
  if (track == WK_NONE && selection->kind == WK_SELECTION_EVENT)
    return wk_trace_cpu_track (trace, wk_trace_event (trace, selection->id).cpu,
                               WK_TRACK_CPU_SCHED);
  return track;
}

void
wk_selection_copy (WkSelection *selection, const WkSelection *source)
{
  WkSelection copy = source != NULL ? *source : (WkSelection){ 0 };

  if (copy.tracks != NULL)
    g_array_ref (copy.tracks);
  wk_selection_clear (selection);
  *selection = copy;
}

void
wk_selection_clear (WkSelection *selection)
{
  g_clear_pointer (&selection->tracks, g_array_unref);
  *selection = (WkSelection){ 0 };
}

static gboolean
tracks_equal (const GArray *a, const GArray *b)
{
  if (a == NULL || b == NULL)
    return a == b;
  return a->len == b->len &&
         (a->len == 0 || memcmp (a->data, b->data, a->len * sizeof (WkTrackId)) == 0);
}

gboolean
wk_selection_equal (const WkSelection *a, const WkSelection *b)
{
  if (a->kind != b->kind)
    return FALSE;
  if (a->kind == WK_SELECTION_REGION)
    return a->range.start == b->range.start && a->range.end == b->range.end &&
           tracks_equal (a->tracks, b->tracks);
  return a->kind == WK_SELECTION_NONE || a->id == b->id;
}
