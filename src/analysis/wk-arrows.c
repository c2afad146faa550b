#include "wk-arrows.h"

#include "wk-frame-links.h"
#include "wk-locks.h"
#include "wk-lookup.h"

/* More arrows than this out of one row hide what they point at. */
#define MAX_ARROWS_OUT 16
/* A sleep, the wait for a CPU, and the run. */
#define STATES_TO_RUN 3

static const WkArrowEnd nowhere = { 0, WK_NONE, WK_NONE };

static WkArrowEnd
end_on_row (const WkTrace *trace, WkRow row, WkTime time)
{
  return row != WK_NONE ? (WkArrowEnd){ time, wk_row_lane (trace, row)->track, row } : nowhere;
}

static WkArrowEnd
start_of_row (const WkTrace *trace, WkRow row)
{
  return row != WK_NONE ? end_on_row (trace, row, wk_row_start (trace, row)) : nowhere;
}

/* On the thread's states, or on its slices where the trace has no scheduling. */
static WkArrowEnd
end_on_thread (const WkTrace *trace, WkUtid utid, WkTime time)
{
  const WkLane *states = wk_thread_lane (trace, utid, WK_TRACK_THREAD_STATE);

  if (states != NULL)
    return (WkArrowEnd){ time, states->track, wk_lane_row_at (trace, states, time) };
  return (WkArrowEnd){ time, wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SLICES),
                       wk_thread_slice_at (trace, utid, time) };
}

static void
add_arrow (GArray *arrows, WkArrow arrow)
{
  if (arrow.from.track != WK_NONE && arrow.to.track != WK_NONE)
    g_array_append_val (arrows, arrow);
}

/* ---- Wakeups ---- */

static WkArrowEnd
wakeup_tail (const WkTrace *trace, const WkWakeup *wakeup, gboolean on_cpus)
{
  WkArrowEnd tail = { wakeup->time,
                      wk_trace_thread_track (trace, wakeup->waker, WK_TRACK_THREAD_STATE),
                      wakeup->waker_state };

  if (wakeup->interrupt != WK_NONE)
    return end_on_row (trace, wakeup->interrupt, wakeup->time);
  if (on_cpus || tail.track == WK_NONE)
    {
      tail.track = wk_trace_cpu_track (trace, wakeup->cpu, WK_TRACK_CPU_SCHED);
      tail.row = wakeup->waker_sched;
    }
  return tail;
}

static void
add_wakeup (GArray *arrows, const WkTrace *trace, const WkWakeup *wakeup, WkRow row, WkRow head)
{
  add_arrow (arrows,
             (WkArrow){ WK_ARROW_WAKEUP, wakeup_tail (trace, wakeup, wk_row_is_on_cpu (trace, row)),
                        start_of_row (trace, head), !wk_wakeup_is_by_thread (wakeup) });
}

static void
add_wakeups (GArray *arrows, const WkTrace *trace, WkRow row)
{
  gboolean on_cpus = wk_row_is_on_cpu (trace, row);
  WkWakeup wakeups[MAX_ARROWS_OUT];
  guint count;

  if (wk_row_woken_by (trace, row, &wakeups[0]))
    {
      WkRow head = row == wakeups[0].running ? row : wakeups[0].runnable;

      add_wakeup (arrows, trace, &wakeups[0], row, on_cpus ? wakeups[0].sched : head);
    }

  count = wk_row_woke (trace, row, wakeups, MAX_ARROWS_OUT);
  for (guint i = 0; i < count; i++)
    add_wakeup (arrows, trace, &wakeups[i], row, on_cpus ? wakeups[i].sched : wakeups[i].runnable);
}

/* ---- Flows and binder ---- */

/* It leaves @from as late as it can without running backwards. */
static void
add_flow (GArray *arrows, const WkTrace *trace, WkRow from, WkRow to)
{
  const WkTime tail =
      CLAMP (wk_row_start (trace, to), wk_row_start (trace, from), wk_row_end (trace, from));
  const WkTime head = CLAMP (tail, wk_row_start (trace, to), wk_row_end (trace, to));

  add_arrow (arrows, (WkArrow){ WK_ARROW_FLOW, end_on_row (trace, from, tail),
                                end_on_row (trace, to, head) });
}

/* The steps of a frame next to @row: its work, then its actual frame, then the display's. */
static void
find_frame_steps (const WkTrace *trace, WkRow row, WkLinks *before, WkLinks *after)
{
  const WkTrackType type = wk_row_track (trace, row)->type;
  WkFrameLinks links;

  before->count = after->count = 0;
  if (!wk_frame_links_find (trace, row, &links))
    return;
  if (type != WK_TRACK_PROCESS_ACTUAL_FRAMES)
    *after = links.actual;
  else
    {
      *before = links.surfaces.count > 0 ? links.surfaces : links.work;
      *after = links.displays;
    }
}

static void
add_frame_steps (GArray *arrows, const WkTrace *trace, WkRow row)
{
  WkLinks before;
  WkLinks after;

  find_frame_steps (trace, row, &before, &after);
  for (guint i = 0; i < before.count; i++)
    add_flow (arrows, trace, before.rows[i], row);
  for (guint i = 0; i < after.count; i++)
    add_flow (arrows, trace, row, after.rows[i]);
}

static WkRow
frame_step (const WkTrace *trace, WkRow row, gboolean forward)
{
  WkLinks steps[2];

  find_frame_steps (trace, row, &steps[FALSE], &steps[TRUE]);
  return steps[forward].count > 0 ? steps[forward].rows[0] : WK_NONE;
}

static void
add_flows (GArray *arrows, const WkTrace *trace, const WkFlow *flows, guint count)
{
  for (guint i = 0; i < MIN (count, MAX_ARROWS_OUT); i++)
    {
      WkRow call = flows[i].from;
      WkRow served = flows[i].to;

      if (wk_row_track (trace, call)->type != WK_TRACK_THREAD_BINDER)
        {
          add_flow (arrows, trace, call, served);
          continue;
        }
      add_arrow (arrows, (WkArrow){ WK_ARROW_BINDER, start_of_row (trace, call),
                                    start_of_row (trace, served) });
      /* A one-way call is an instant, and gets no reply. */
      if (wk_row_duration (trace, call) > 0 && wk_row_duration (trace, served) >= 0)
        add_arrow (arrows, (WkArrow){ WK_ARROW_BINDER,
                                      end_on_row (trace, served, wk_row_end (trace, served)),
                                      end_on_row (trace, call, wk_row_end (trace, call)) });
    }
}

GArray *
wk_row_arrows (const WkTrace *trace, WkRow row)
{
  GArray *arrows = g_array_new (FALSE, FALSE, sizeof (WkArrow));
  g_autoptr (WkLockWait) wait = wk_lock_wait_new (trace, row);
  const WkFlow *flows;
  guint count;

  if (wk_row_is_on_cpu (trace, row) || wk_row_kind (trace, row) == WK_ROW_STATE)
    add_wakeups (arrows, trace, row);
  if (wait != NULL)
    add_arrow (arrows, (WkArrow){ WK_ARROW_LOCK, start_of_row (trace, row),
                                  end_on_thread (trace, wait->owner, wk_row_start (trace, row)) });

  flows = wk_row_flows_in (trace, row, &count);
  add_flows (arrows, trace, flows, count);
  flows = wk_row_flows_out (trace, row, &count);
  add_flows (arrows, trace, flows, count);
  add_frame_steps (arrows, trace, row);
  return arrows;
}

/* ---- Following ---- */

static WkSelection
select_row_or_thread (WkRow row, WkUtid utid)
{
  if (row != WK_NONE)
    return (WkSelection){ WK_SELECTION_ROW, row };
  if (utid != WK_NONE)
    return (WkSelection){ WK_SELECTION_THREAD, utid };
  return (WkSelection){ WK_SELECTION_NONE };
}

static WkSelection
select_row (WkRow row)
{
  return select_row_or_thread (row, WK_NONE);
}

WkSelection
wk_wakeup_source (const WkWakeup *wakeup, gboolean on_cpus)
{
  if (!wk_wakeup_is_by_thread (wakeup))
    return select_row (wakeup->interrupt);
  return select_row_or_thread (on_cpus && wakeup->waker_sched != WK_NONE ? wakeup->waker_sched
                                                                         : wakeup->waker_state,
                               wakeup->waker);
}

WkSelection
wk_wakeup_target (const WkWakeup *wakeup, gboolean on_cpus)
{
  if (on_cpus && wakeup->sched != WK_NONE)
    return select_row (wakeup->sched);
  return select_row (wakeup->running != WK_NONE ? wakeup->running : wakeup->runnable);
}

WkSelection
wk_thread_at (const WkTrace *trace, WkUtid utid, WkTime time)
{
  return select_row_or_thread (end_on_thread (trace, utid, time).row, utid);
}

WkSelection
wk_row_follow_back (const WkTrace *trace, WkRow row)
{
  g_autoptr (WkLockWait) wait = wk_lock_wait_new (trace, row);
  WkRowKind kind = wk_row_kind (trace, row);
  guint count;
  const WkFlow *flows = wk_row_flows_in (trace, row, &count);
  WkRow step = frame_step (trace, row, FALSE);
  WkWakeup wakeup;

  if (wait != NULL)
    return wk_thread_at (trace, wait->owner, wk_row_start (trace, row));
  if (count > 0)
    return select_row (flows[0].from);
  if (step != WK_NONE)
    return select_row (step);
  if (kind == WK_ROW_FRAME)
    return select_row (wk_row_frame (trace, row)->ui_slice);

  if (kind == WK_ROW_SLICE)
    row = wk_slice_first_run (trace, row);
  if (row != WK_NONE && wk_row_woken_by (trace, row, &wakeup))
    return wk_wakeup_source (&wakeup, wk_row_is_on_cpu (trace, row));
  return select_row (WK_NONE);
}

WkSelection
wk_row_follow_forward (const WkTrace *trace, WkRow row)
{
  const WkRowData *data = &trace->data[row];
  WkRowKind kind = wk_row_kind (trace, row);
  guint count;
  const WkFlow *flows = wk_row_flows_out (trace, row, &count);
  WkRow step = frame_step (trace, row, TRUE);
  WkWakeup wakeup;

  if (count > 0)
    return select_row (flows[0].to);
  if (step != WK_NONE)
    return select_row (step);
  if (kind == WK_ROW_FRAME)
    return select_row (wk_row_frame (trace, row)->render_slice);

  /* A wait leads to the run that ends it. */
  if (kind == WK_ROW_STATE && data->state != WK_STATE_RUNNING)
    {
      WkRow end = MIN (wk_row_lane (trace, row)->end, row + STATES_TO_RUN);

      while (++row < end)
        {
          if (trace->data[row].state == WK_STATE_RUNNING)
            return select_row (row);
        }
    }
  else if (wk_row_woke (trace, row, &wakeup, 1) > 0)
    return wk_wakeup_target (&wakeup, wk_row_is_on_cpu (trace, row));
  return select_row (WK_NONE);
}
