/* Finds the slices, threads and counters that Android's framework is known by. Any row or thread
 * that is returned may be WK_NONE, and any lane that is taken may be NULL. */

#pragma once

#include "wk-lookup.h"

#define WK_ANY_DEPTH G_MAXUINT

/* The kernel keeps this much of a thread's name. */
#define WK_COMM_LENGTH 15

/* What system_server puts before the package in its async slice around a launch. */
#define WK_LAUNCHING "launching: "

/* Among a thread's top @depth levels, the first slice, or with @last the last, to start in @range
 * with a name from @prefix. */
WkRow wk_thread_find_slice (const WkTrace *trace,
                            WkUtid utid,
                            guint depth,
                            WkRange range,
                            const char *prefix,
                            gboolean last);

/* Only one with slices counts, since a new thread has the name of the one that made it. */
WkUtid wk_process_find_thread (const WkTrace *trace, WkUpid upid, const char *name);

gboolean wk_process_runs_package (const WkTrace *trace, WkUpid upid, const char *package);

/* The name of a process's counter, or NULL for any other track. */
static inline const char *
wk_counter_name (const WkTrace *trace, WkTrackId track)
{
  return trace->tracks[track].type == WK_TRACK_PROCESS_COUNTER
             ? wk_trace_string (trace, trace->tracks[track].name)
             : NULL;
}

/* Of the processes' counters called @name, the one with the most samples; or NULL. */
const WkLane *wk_find_counter (const WkTrace *trace, const char *name);

/* The last row to start at or before @time. */
WkRow wk_lane_last_until (const WkTrace *trace, const WkLane *lane, WkTime time);

/* A counter that stands for a queue rises as something joins it, and falls as something leaves. */
typedef enum
{
  WK_FALL = -1,
  WK_RISE = 1,
} WkEdge;

/* The first or the last such sample in @range. They look at a bounded number of samples. */
WkRow wk_first_edge (const WkTrace *trace, const WkLane *lane, WkEdge edge, WkRange range);
WkRow wk_last_edge (const WkTrace *trace, const WkLane *lane, WkEdge edge, WkRange range);

/* From the sample at which something joined a queue to the one at which it left, or back. */
WkRow wk_queue_exit (const WkTrace *trace, const WkLane *lane, WkRow rise);
WkRow wk_queue_entry (const WkTrace *trace, const WkLane *lane, WkRow fall);
