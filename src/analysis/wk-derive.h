/* Analyses that run once, at the end of a load, and whose results the index keeps.
 * Their trace has everything but these results. */

#pragma once

#include "wk-id-map.h"
#include "wk-roles.h"

/* Sets .cluster and .max_frequency in @cpus, a copy of the trace's. Returns how many clusters. */
guint wk_find_clusters (const WkTrace *trace, WkCpu *cpus);

/* Returns WkSummary.stale_time. */
WkTime wk_find_stale_time (const WkTrace *trace);

typedef void (*WkFrameFunc) (const WkFrame *frame, gpointer user_data);

/* Calls @func for every frame: each process's together, by start. Stops early when cancelled. */
void wk_find_frames (const WkTrace *trace,
                     const WkRoles *roles,
                     WkFrameFunc func,
                     gpointer user_data,
                     GCancellable *cancellable);

/* Sets .app_rank in @processes, a copy of the trace's. */
void wk_rank_apps (const WkTrace *trace,
                   const WkRoles *roles,
                   const WkFrame *frames,
                   gsize n_frames,
                   WkProcess *processes);

/* For a trace that has its frames.
 * Returns: (transfer full) (element-type WkStartup): by start. */
GArray *wk_find_startups (const WkTrace *trace);

/* ---- For wk-frames.c ---- */

#define WK_FRAME_INIT(span, process, slice)                                                        \
  {                                                                                                \
    .start = (span).start, .end = (span).end, .start_delay = -1, .vsync_id = -1,                   \
    .upid = (process), .ui_slice = (slice), .render_slice = WK_NONE, .actual = WK_NONE,            \
    .display = WK_NONE                                                                             \
  }

typedef struct
{
  const WkTrace *trace;
  WkIdMap displays[2]; /* the display's expected and actual frames, by token */
} WkTimeline;

void wk_timeline_init (WkTimeline *timeline, const WkTrace *trace);
void wk_timeline_clear (WkTimeline *timeline);

/* Gives a process's @frames the timeline's ends, budgets and verdicts. If it has none, adds the
 * timeline's own. */
void wk_timeline_judge (const WkTimeline *timeline, WkUpid upid, GArray *frames);
