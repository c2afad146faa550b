#include "wk-landmarks.h"

#define SAMPLE_REACH 64

/* The rows that start in @range. */
static WkRows
rows_from (const WkTrace *trace, const WkLane *lane, WkRange range)
{
  if (lane == NULL || range.start >= range.end)
    return (WkRows){ 0, 0 };
  return (WkRows){ wk_lane_first_from (trace, lane, range.start),
                   wk_lane_first_from (trace, lane, range.end) };
}

WkRow
wk_thread_find_slice (const WkTrace *trace,
                      WkUtid utid,
                      guint depth,
                      WkRange range,
                      const char *prefix,
                      gboolean last)
{
  const WkTrackId track = wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SLICES);
  WkRow found = WK_NONE;
  const WkLane *lane;

  for (guint level = 0; level < depth && (lane = wk_trace_lane (trace, track, level)); level++)
    {
      const WkRows rows = rows_from (trace, lane, range);

      for (guint i = 0; i < rows.end - rows.first; i++)
        {
          const WkRow row = last ? rows.end - 1 - i : rows.first + i;

          if (!g_str_has_prefix (wk_slice_name (trace, row), prefix))
            continue;
          found = row;
          range = last ? (WkRange){ wk_row_start (trace, row) + 1, range.end }
                       : (WkRange){ range.start, wk_row_start (trace, row) };
          break;
        }
    }
  return found;
}

WkUtid
wk_process_find_thread (const WkTrace *trace, WkUpid upid, const char *name)
{
  const WkThreads threads = wk_process_threads (trace, upid);

  for (guint32 i = 0; i < threads.count; i++)
    if (wk_trace_thread_track (trace, threads.utids[i], WK_TRACK_THREAD_SLICES) != WK_NONE &&
        g_str_equal (wk_trace_string (trace, trace->threads[threads.utids[i]].name), name))
      return threads.utids[i];
  return WK_NONE;
}

gboolean
wk_process_runs_package (const WkTrace *trace, WkUpid upid, const char *package)
{
  const char *name = wk_trace_string (trace, trace->processes[upid].name);
  const gsize length = strlen (package);

  if (strlen (name) == WK_COMM_LENGTH && g_str_has_suffix (package, name))
    return TRUE;
  return strncmp (name, package, length) == 0 && (name[length] == '\0' || name[length] == ':');
}

const WkLane *
wk_find_counter (const WkTrace *trace, const char *name)
{
  const WkLane *found = NULL;

  for (WkTrackId track = 0; track < trace->n_tracks; track++)
    {
      const char *own = wk_counter_name (trace, track);
      const WkLane *lane =
          own != NULL && g_str_equal (own, name) ? wk_trace_lane (trace, track, 0) : NULL;

      if (lane != NULL && (found == NULL || lane->end - lane->first > found->end - found->first))
        found = lane;
    }
  return found;
}

WkRow
wk_lane_last_until (const WkTrace *trace, const WkLane *lane, WkTime time)
{
  const WkRow next = lane != NULL ? wk_lane_first_from (trace, lane, time + 1) : 0;

  return lane != NULL && next > lane->first ? next - 1 : WK_NONE;
}

/* A first sample is a rise unless it is 0. */
static gboolean
is_edge (const WkTrace *trace, const WkLane *lane, WkRow row, WkEdge edge)
{
  const double before = row > lane->first ? wk_row_value (&trace->data[row - 1]) : 0;

  return (wk_row_value (&trace->data[row]) - before) * edge > 0;
}

WkRow
wk_first_edge (const WkTrace *trace, const WkLane *lane, WkEdge edge, WkRange range)
{
  const WkRows rows = rows_from (trace, lane, range);

  for (WkRow row = rows.first; row < rows.end && row - rows.first < SAMPLE_REACH; row++)
    if (is_edge (trace, lane, row, edge))
      return row;
  return WK_NONE;
}

WkRow
wk_last_edge (const WkTrace *trace, const WkLane *lane, WkEdge edge, WkRange range)
{
  const WkRows rows = rows_from (trace, lane, range);

  for (WkRow end = rows.end; end > rows.first && rows.end - end < SAMPLE_REACH; end--)
    if (is_edge (trace, lane, end - 1, edge))
      return end - 1;
  return WK_NONE;
}

WkRow
wk_queue_exit (const WkTrace *trace, const WkLane *lane, WkRow rise)
{
  double place = wk_row_value (&trace->data[rise]);

  for (WkRow row = rise + 1; row < lane->end && row - rise < SAMPLE_REACH; row++)
    {
      place -= MAX (0, wk_row_value (&trace->data[row - 1]) - wk_row_value (&trace->data[row]));
      if (place <= 0)
        return row;
    }
  return WK_NONE;
}

WkRow
wk_queue_entry (const WkTrace *trace, const WkLane *lane, WkRow fall)
{
  double behind = wk_row_value (&trace->data[fall]);

  for (WkRow end = fall; end > lane->first && fall - end < SAMPLE_REACH; end--)
    if (is_edge (trace, lane, end - 1, WK_RISE) && --behind < 0)
      return end - 1;
  return WK_NONE;
}
