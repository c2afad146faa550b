#include "wk-lookup.h"

#include "wk-roles.h"
#include "wk-three-way.h"

GArray *
wk_thread_shown_tracks (const WkTrace *trace, WkUtid utid)
{
  GArray *tracks = g_array_new (FALSE, FALSE, sizeof (WkTrackId));

  for (WkTrackType type = WK_TRACK_THREAD_STATE; type < WK_TRACK_THREAD_WAKES; type++)
    {
      const WkTrackId track = wk_trace_thread_track (trace, utid, type);

      if (track != WK_NONE)
        g_array_append_val (tracks, track);
    }
  return tracks;
}

WkRow
wk_thread_slice_at (const WkTrace *trace, WkUtid utid, WkTime time)
{
  WkTrackId track = wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SLICES);
  WkRow deepest = WK_NONE;
  const WkLane *lane;

  /* Where slices overlap without nesting, the one that began last is meant. */
  for (guint level = 0; (lane = wk_trace_lane (trace, track, level)) != NULL; level++)
    {
      WkRow row = wk_lane_row_at (trace, lane, time);

      if (row != WK_NONE &&
          (deepest == WK_NONE || wk_row_start (trace, row) >= wk_row_start (trace, deepest)))
        deepest = row;
    }
  return deepest;
}

WkRows
wk_slice_children (const WkTrace *trace, WkRow slice)
{
  const WkLane *own = wk_row_lane (trace, slice);
  const WkLane *below = wk_trace_lane (trace, own->track, own->level + 1);
  WkRows rows = { 0, 0 };

  if (below == NULL)
    return rows;
  rows.first = wk_lane_first_from (trace, below, wk_row_start (trace, slice));
  rows.end = wk_lane_first_from (trace, below, wk_row_end (trace, slice) + 1);

  /* A neighbour's children may touch either edge. */
  while (rows.first < rows.end && trace->data[rows.first].slice.parent != slice)
    rows.first++;
  while (rows.first < rows.end && trace->data[rows.end - 1].slice.parent != slice)
    rows.end--;
  return rows;
}

WkRows
wk_frame_draw_candidates (const WkTrace *trace, const WkFrame *frame)
{
  WkRows rows = { 0, 0 };

  if (frame->render_slice == WK_NONE)
    return rows;
  rows = wk_lane_rows_in (trace, wk_row_lane (trace, frame->render_slice),
                          (WkRange){ frame->start, frame->end + 1 });
  return (WkRows){ MIN (rows.first, frame->render_slice), frame->render_slice + 1 };
}

static WkRow
find_sync (const WkTrace *trace, WkRow draw)
{
  WkRows children = wk_slice_children (trace, draw);

  for (WkRow row = children.first; row < children.end; row++)
    {
      if (wk_role_of_name (wk_slice_name (trace, row)) == WK_ROLE_SYNC)
        return row;
    }
  return WK_NONE;
}

/* The index keeps only a frame's last DrawFrame. The others belong by the rule that it met. */
gboolean
wk_frame_owns_draw (const WkTrace *trace, const WkFrame *frame, WkRow slice)
{
  WkRows candidates = wk_frame_draw_candidates (trace, frame);
  const char *name = wk_slice_name (trace, slice);
  WkRow sync;

  if (slice < candidates.first || slice >= candidates.end ||
      wk_role_of_name (name) != WK_ROLE_DRAW_FRAME)
    return FALSE;
  if (slice == frame->render_slice)
    return TRUE;
  if (wk_vsync_id_of_name (name) > 0)
    return g_str_equal (name, wk_slice_name (trace, frame->render_slice));

  sync = find_sync (trace, slice);
  if (sync == WK_NONE)
    return wk_row_start (trace, slice) >= frame->start &&
           find_sync (trace, frame->render_slice) == WK_NONE;
  return wk_row_start (trace, sync) >= frame->start &&
         wk_row_start (trace, sync) <= wk_row_end (trace, frame->ui_slice);
}

WkRow
wk_slice_frame (const WkTrace *trace, WkRow slice)
{
  WkUtid utid = wk_row_thread (trace, slice);
  WkUpid upid = utid != WK_NONE ? trace->threads[utid].upid : WK_NONE;
  WkTrackId track = upid != WK_NONE ? trace->processes[upid].frames : WK_NONE;
  const WkLane *lane;

  for (guint level = 0; (lane = wk_trace_lane (trace, track, level)) != NULL; level++)
    {
      WkRow row = wk_lane_row_at (trace, lane, wk_row_start (trace, slice));
      const WkFrame *frame;

      if (row == WK_NONE)
        continue;
      frame = wk_row_frame (trace, row);
      for (WkRow outer = slice; outer != WK_NONE; outer = trace->data[outer].slice.parent)
        {
          if (outer == frame->ui_slice || wk_frame_owns_draw (trace, frame, outer))
            return row;
        }
    }
  return WK_NONE;
}

static int
compare_starts (gconstpointer a, gconstpointer b, gpointer trace)
{
  const WkTime first = wk_row_start (trace, *(const WkRow *) a);
  const WkTime second = wk_row_start (trace, *(const WkRow *) b);

  return WK_THREE_WAY (first, second);
}

void
wk_sort_rows_by_start (const WkTrace *trace, WkRow *rows, guint count)
{
  g_qsort_with_data (rows, (int) count, sizeof *rows, compare_starts, (gpointer) trace);
}
