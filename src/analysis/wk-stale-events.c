/* A recorder's buffer may still hold a few events from long before the recording. */

#include "wk-derive.h"

/* Events are stale only if they are at most one in this many, and at most this many. */
#define STALE_PARTS 1000

/* Whether any track has a slice or a task at @time that is known to have lasted. */
static gboolean
is_busy_at (const WkTrace *trace, WkTime time)
{
  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    {
      const WkRowKind kind = wk_track_info (trace->tracks[lane->track].type)->rows;
      const WkRow row = kind == WK_ROW_SLICE || kind == WK_ROW_SCHED
                            ? wk_lane_row_at (trace, lane, time)
                            : WK_NONE;

      if (row != WK_NONE && wk_row_duration (trace, row) >= 0)
        return TRUE;
    }
  return FALSE;
}

WkTime
wk_find_stale_time (const WkTrace *trace)
{
  const WkRange whole = wk_trace_range (trace);

  for (WkEventId event = 1; event <= MIN (trace->n_events / STALE_PARTS, STALE_PARTS); event++)
    {
      const WkTime time = wk_event_time (trace, event);
      const WkTime gap = time - wk_event_time (trace, event - 1);

      if (gap > (whole.end - whole.start) / 2 && !is_busy_at (trace, time - gap / 2))
        return time - whole.start;
    }
  return 0;
}
