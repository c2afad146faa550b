#include "wk-late-frames.h"

static gboolean
lies_beyond (WkFramePlace a, WkFramePlace b, WkDirection direction)
{
  if (direction == WK_BACKWARD)
    return lies_beyond (b, a, WK_FORWARD);
  return a.start != b.start ? a.start > b.start : a.row > b.row;
}

/* Moves @best to a late frame of @lane that lies between @from and it. */
static void
search_lane (const WkTrace *trace,
             const WkLane *lane,
             WkFramePlace from,
             WkDirection direction,
             WkFramePlace *best)
{
  const gboolean forward = direction == WK_FORWARD;
  WkRow row = forward ? wk_lane_first_from (trace, lane, from.start)
                      : wk_lane_first_from (trace, lane, from.start + 1) - 1;

  for (; row >= lane->first && row < lane->end; row = forward ? row + 1 : row - 1)
    {
      const WkFramePlace here = { wk_row_start (trace, row), row };

      if (best->row != WK_NONE && lies_beyond (here, *best, direction))
        return;
      if ((trace->data[row].flags & WK_ROW_LATE) && lies_beyond (here, from, direction))
        *best = here;
    }
}

WkRow
wk_find_late_frame (const WkTrace *trace, WkFramePlace from, WkDirection direction)
{
  WkFramePlace best = { .row = WK_NONE };

  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    {
      const WkLane *lane;

      for (guint level = 0;
           (lane = wk_trace_lane (trace, trace->processes[upid].frames, level)) != NULL; level++)
        search_lane (trace, lane, from, direction, &best);
    }
  return best.row;
}
