/* The starts and ends of all CPUs' rows are sorted a stretch of time at once, which takes half as
 * long as merging them through a heap. */

#include "wk-process-loads.h"

#include "wk-radix.h"

#define STRETCH_ROWS 8192
#define LEAST_STEP 16

typedef struct
{
  WkLaneId lane;
  guint32 running;
  WkTime since;
} Load;

typedef struct
{
  WkRow row;
  WkRow end;
  gboolean inside; /* the row's start has been listed, and its end comes next */
} Cursor;

typedef struct
{
  const WkTrace *trace;
  WkLanes *lanes;
  WkProcess *processes;
  Load *loads;
  WkUpid *upids; /* by utid; WK_UPID_IDLE also where it is not known */
  guint step;    /* the most rows of one CPU in a stretch */
} Loading;

static void
change_load (const Loading *loading, WkUpid upid, WkTime time, gboolean starts)
{
  Load *load = &loading->loads[upid];

  if (load->running > 0 && time > load->since)
    {
      WkWholeRow *row;

      if (G_UNLIKELY (load->lane == WK_NONE))
        {
          WkTrackId *track = &loading->processes[upid].load;

          *track = wk_lanes_add_track (loading->lanes, WK_TRACK_PROCESS_LOAD, upid, 0);
          load->lane = wk_lanes_add_lane (loading->lanes, *track, WK_NONE);
        }
      row = wk_lanes_new_row (loading->lanes, load->lane);
      *row = (WkWholeRow){ load->since, time, { .event = WK_NONE } };
      row->data.load = load->running;
    }
  load->running += starts ? 1 : -1;
  load->since = time;
}

/* Lists the changes up to @horizon from @change on, and returns their end. An item is a upid,
 * doubled, plus one for a start. */
static WkRadixKey *
list_changes (const Loading *loading, Cursor *cursor, WkTime horizon, WkRadixKey *change)
{
  const WkTrace *trace = loading->trace;
  const WkRow stop = cursor->row + MIN (loading->step, cursor->end - cursor->row);
  gboolean inside = cursor->inside;
  WkRow row = cursor->row;

  for (; row < stop && wk_row_start (trace, row) <= horizon; row++, inside = FALSE)
    {
      const guint64 upid = loading->upids[trace->data[row].sched.utid];
      const gboolean counts = upid != WK_UPID_IDLE;

      *change = (WkRadixKey){ wk_row_start (trace, row), .item = upid * 2 + 1 };
      change += counts & !inside;
      inside = wk_row_end (trace, row) > horizon;
      if (inside)
        break;
      *change = (WkRadixKey){ wk_row_end (trace, row), .item = upid * 2 };
      change += counts;
    }
  cursor->row = row;
  cursor->inside = inside;
  return change;
}

/* Returns the latest time up to which no CPU has more than a step of rows. */
static WkTime
find_horizon (const Loading *loading, const Cursor *cursors)
{
  WkTime horizon = G_MAXINT64;

  for (const Cursor *cursor = cursors; cursor < cursors + loading->trace->n_cpus; cursor++)
    if (cursor->end - cursor->row > loading->step)
      horizon = MIN (horizon, wk_row_end (loading->trace, cursor->row + loading->step - 1));
  return horizon;
}

void
wk_add_process_loads (const WkTrace *trace,
                      WkLanes *lanes,
                      WkProcess *processes,
                      GCancellable *cancellable)
{
  const guint step = MAX (STRETCH_ROWS / MAX (trace->n_cpus, 1), LEAST_STEP);
  g_autofree Cursor *cursors = g_new0 (Cursor, trace->n_cpus);
  g_autofree Load *loads = g_new (Load, trace->n_processes);
  g_autofree WkUpid *upids = g_new (WkUpid, trace->n_threads);
  g_autofree WkRadixKey *changes = g_new (WkRadixKey, (gsize) trace->n_cpus * step * 2 * 2);
  const Loading loading = { trace, lanes, processes, loads, upids, step };

  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    loads[upid] = (Load){ .lane = WK_NONE };
  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    upids[utid] = trace->threads[utid].upid != WK_NONE ? trace->threads[utid].upid : WK_UPID_IDLE;
  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      const WkLane *lane = wk_trace_lane (trace, trace->cpus[cpu].tracks[WK_TRACK_CPU_SCHED], 0);

      if (lane != NULL)
        cursors[cpu] = (Cursor){ lane->first, lane->end };
    }
  for (WkTime horizon = 0;
       trace->n_cpus > 0 && horizon < G_MAXINT64 && !g_cancellable_is_cancelled (cancellable);)
    {
      WkRadixKey *end = changes;

      horizon = find_horizon (&loading, cursors);
      for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
        end = list_changes (&loading, &cursors[cpu], horizon, end);
      wk_radix_sort (changes, end - changes);
      for (const WkRadixKey *change = changes; change < end; change++)
        change_load (&loading, change->item / 2, change->key, change->item % 2 != 0);
    }
}
