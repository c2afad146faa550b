/* Small questions about a trace that several analyses ask. Any row they return may be WK_NONE. */

#pragma once

#include "wk-trace.h"

/* The top lane of a thread's or a CPU's track, or NULL. */
static inline const WkLane *
wk_thread_lane (const WkTrace *trace, WkUtid utid, WkTrackType type)
{
  return wk_trace_lane (trace, wk_trace_thread_track (trace, utid, type), 0);
}

static inline const WkLane *
wk_cpu_lane (const WkTrace *trace, guint cpu, WkTrackType type)
{
  return wk_trace_lane (trace, wk_trace_cpu_track (trace, cpu, type), 0);
}

static inline const char *
wk_slice_name (const WkTrace *trace, WkRow slice)
{
  return wk_trace_string (trace, trace->data[slice].slice.name);
}

/* @row is of WK_ROW_FRAME. */
static inline const WkFrame *
wk_row_frame (const WkTrace *trace, WkRow row)
{
  return &trace->frames[trace->data[row].frame];
}

static inline gboolean
wk_thread_lives_at (const WkThread *thread, WkTime time)
{
  return thread->start <= time && (thread->end < 0 || thread->end >= time);
}

static inline gboolean
wk_row_is_on_cpu (const WkTrace *trace, WkRow row)
{
  return wk_track_info (wk_row_track (trace, row)->type)->scope == WK_SCOPE_CPU;
}

/* Sampled spans and heap dumps are drawn as slices, but no table, figure or count has them. */
static inline gboolean
wk_track_mimics_slices (WkTrackType type)
{
  return type == WK_TRACK_THREAD_SAMPLED || type == WK_TRACK_PROCESS_HEAP;
}

/* Returns the rows of all of a track's lanes, or none if @track is WK_NONE. */
static inline WkRows
wk_track_all_rows (const WkTrace *trace, WkTrackId track)
{
  const WkLane *top = wk_trace_lane (trace, track, 0);

  if (top == NULL)
    return (WkRows){ 0, 0 };
  return (WkRows){ top->first, top[trace->tracks[track].n_lanes - 1].end };
}

/* Returns: (transfer full) (element-type WkTrackId): those of a thread that are shown. */
GArray *wk_thread_shown_tracks (const WkTrace *trace, WkUtid utid);

/* Returns the deepest section that a thread was in. */
WkRow wk_thread_slice_at (const WkTrace *trace, WkUtid utid, WkTime time);

/* Returns the children of a slice on a thread's or a CPU's track. */
WkRows wk_slice_children (const WkTrace *trace, WkRow slice);

/* Returns the DrawFrames of @frame, among rows that need not all be: see wk_frame_owns_draw (). */
WkRows wk_frame_draw_candidates (const WkTrace *trace, const WkFrame *frame);
gboolean wk_frame_owns_draw (const WkTrace *trace, const WkFrame *frame, WkRow slice);

/* Returns the row of the frame that a thread's slice is part of. */
WkRow wk_slice_frame (const WkTrace *trace, WkRow slice);

/* Rows that start together keep their order. */
void wk_sort_rows_by_start (const WkTrace *trace, WkRow *rows, guint count);
