#include "wk-binder-calls.h"
#include "wk-handover.h"
#include "wk-runs.h"
#include "wk-wakeups.h"
#include "wk-why-private.h"

typedef struct
{
  const WkTrace *trace;
  WkRow frame;
  WkCause cause; /* the leg's */
  WkCpuWatch *cpus;
  WkStepFunc func;
  gpointer user_data;
  gboolean stopped;

  WkHop chain[WK_LONGEST_CHAIN];
  guint length;
  WkStepFlags flags; /* that the chain gives every step */
  WkStep held;       /* the last step, which the next may extend; none if it has no length */
} Walk;

static void explain (Walk *walk, WkRange range);

static WkUtid
current (const Walk *walk)
{
  return walk->chain[walk->length - 1].utid;
}

/* ---- Steps ---- */

/* Call it before the chain changes. */
static void
release (Walk *walk)
{
  WkStep *step = &walk->held;

  if (step->length > 0 && !walk->stopped)
    {
      step->cause =
          walk->cause != WK_N_CAUSES ? walk->cause : wk_step_cause (walk->trace, step, walk->frame);
      walk->stopped = !walk->func (step, walk->user_data);
    }
  step->length = 0;
}

static gboolean
are_alike (const WkStep *a, const WkStep *b)
{
  return a->length == b->length && a->kind == b->kind && a->flags == b->flags &&
         a->state == b->state && a->slice == b->slice && a->on_cpu == b->on_cpu &&
         a->frequency == b->frequency && a->limit == b->limit;
}

/* Returns the deepest slice on @track at the start of @range, which it ends where that changes. */
static WkRow
deepest_on (const WkTrace *trace, WkTrackId track, WkRange *range)
{
  const WkLane *lane = wk_trace_lane (trace, track, 0);
  const guint n_lanes = lane != NULL ? trace->tracks[track].n_lanes : 0;
  const gboolean is_one_stack =
      n_lanes > 0 && trace->data[lane[n_lanes - 1].first].depth + 1U == n_lanes;
  WkRow deepest = WK_NONE;

  for (guint level = 0; level < n_lanes; level++)
    {
      WkFollower follower = wk_follower (lane + level);
      const WkRow row = wk_follow (trace, &follower, range->start, &range->end);

      if (row == WK_NONE && is_one_stack)
        break;
      if (row != WK_NONE &&
          (deepest == WK_NONE || wk_row_start (trace, row) >= wk_row_start (trace, deepest)))
        deepest = row;
    }
  return deepest;
}

/* The tracks whose slices say what a thread is busy with. Sections say the most. */
static const WkTrackType busy_tracks[] = { WK_TRACK_THREAD_SLICES, WK_TRACK_THREAD_BINDER,
                                           WK_TRACK_THREAD_WORKQUEUE };

static WkRow
deepest_slice (const WkTrace *trace, WkUtid utid, WkRange *range)
{
  WkRow row = WK_NONE;

  for (guint i = 0; row == WK_NONE && i < G_N_ELEMENTS (busy_tracks); i++)
    row = deepest_on (trace, wk_trace_thread_track (trace, utid, busy_tracks[i]), range);
  return row;
}

/* Outside those, a step is named by what its thread does in the kernel. */
static WkRow
naming_slice (const WkTrace *trace, WkUtid utid, WkRow busy, WkRange *range)
{
  static const WkTrackType tracks[] = { WK_TRACK_THREAD_SYSCALLS, WK_TRACK_THREAD_FUNCTIONS };
  WkRow row = busy;

  for (guint i = 0; row == WK_NONE && i < G_N_ELEMENTS (tracks); i++)
    row = deepest_on (trace, wk_trace_thread_track (trace, utid, tracks[i]), range);
  return row;
}

static gboolean
has_slices (const WkTrace *trace, WkUtid utid)
{
  for (guint i = 0; i < G_N_ELEMENTS (busy_tracks); i++)
    if (wk_trace_thread_track (trace, utid, busy_tracks[i]) != WK_NONE)
      return TRUE;
  return FALSE;
}

/* Adds @model, cut wherever its slice or its CPU's circumstances change. */
static void
add_steps (Walk *walk, WkStep model)
{
  WkRange in_slice = { model.range.start, model.range.start };

  model.chain = walk->chain;
  model.length = walk->length;
  model.flags |= walk->flags;
  model.on_cpu = WK_NONE;
  while (model.range.start < model.range.end && !walk->stopped)
    {
      WkStep step;

      if (in_slice.end == model.range.start)
        {
          in_slice = model.range;
          model.slice = deepest_slice (walk->trace, current (walk), &in_slice);
          model.slice = naming_slice (walk->trace, current (walk), model.slice, &in_slice);
        }
      step = model;
      step.range.end = in_slice.end;
      if (step.cpu >= 0)
        wk_cpu_watch_fill (walk->cpus, &step);
      model.range.start = step.range.end;

      if (are_alike (&walk->held, &step))
        walk->held.range.end = step.range.end;
      else
        {
          release (walk);
          walk->held = step;
        }
    }
}

static void
add_plain (Walk *walk, WkStepKind kind, WkRow state, WkRange range)
{
  add_steps (walk, (WkStep){ range, .kind = kind, .state = state, .cpu = -1 });
}

static void
add_unknown (Walk *walk, WkRange range, WkStepFlags flags)
{
  add_steps (walk, (WkStep){ range, .kind = WK_STEP_UNKNOWN, .flags = flags, .state = WK_NONE,
                             .cpu = -1 });
}

/* ---- Waits ---- */

static WkStepKind
kind_of_sleep (const WkRowData *state)
{
  return wk_state_class (state) == WK_STATE_CLASS_ASLEEP ? WK_STEP_SLEEP : WK_STEP_UNINTERRUPTIBLE;
}

static gboolean
can_follow (const Walk *walk, WkUtid utid)
{
  if (utid == WK_NONE || utid == WK_UTID_IDLE || walk->length == WK_LONGEST_CHAIN)
    return FALSE;
  for (guint i = 0; i < walk->length; i++)
    if (walk->chain[i].utid == utid)
      return FALSE;
  return TRUE;
}

/* Where the thread cannot be followed, the waiter just sleeps. */
static void
follow (Walk *walk, WkHop hop, WkRange range, WkStepFlags flags)
{
  const WkStepFlags before = walk->flags;

  if (range.start >= range.end)
    return;
  if (!can_follow (walk, hop.utid))
    {
      add_plain (walk, kind_of_sleep (&walk->trace->data[hop.asleep]), hop.asleep, range);
      return;
    }
  release (walk);
  walk->chain[walk->length++] = hop;
  walk->flags |= flags;
  explain (walk, range);
  release (walk);
  walk->flags = before;
  walk->length--;
}

/* Each of these three returns FALSE, and adds nothing, if the sleep is not of its kind. */

static gboolean
follow_binder (Walk *walk, WkHop hop, WkRange range)
{
  const WkTrace *trace = walk->trace;
  WkBinderCall call;

  if (!wk_thread_awaits_reply (trace, current (walk), range.start, &call) || call.served == WK_NONE)
    return FALSE;
  hop.wait = call.call;
  hop.via = WK_VIA_BINDER;
  hop.utid = wk_row_thread (trace, call.served);
  follow (walk, hop, range, 0);
  return TRUE;
}

static gboolean
follow_lock (Walk *walk, WkHop hop, WkRange range)
{
  g_autoptr (WkLockWait) wait =
      hop.slice != WK_NONE ? wk_lock_wait_new (walk->trace, hop.slice) : NULL;
  WkHolders holders;

  if (wait == NULL || wait->owner == WK_NONE)
    return FALSE;
  wk_lock_holders (walk->trace, wait, hop.asleep, &holders);
  hop.via = WK_VIA_LOCK;
  hop.wait = wait->slice;
  for (guint i = 0; i < holders.count; i++)
    {
      const WkTime until = i + 1 < holders.count ? holders.at[i + 1].since : range.end;

      hop.utid = holders.at[i].utid;
      follow (walk, hop,
              (WkRange){ MAX (range.start, holders.at[i].since), MIN (range.end, until) }, 0);
    }
  return TRUE;
}

static gboolean
follow_waker (Walk *walk, WkHop hop, WkRange range)
{
  WkWakeup wakeup;

  if (!wk_row_woken_by (walk->trace, hop.asleep, &wakeup) || !wk_wakeup_is_by_thread (&wakeup))
    return FALSE;
  hop.via = WK_VIA_WAKEUP;
  hop.utid = wakeup.waker;
  follow (walk, hop, range, wakeup.kind == WK_WAKER_UNCERTAIN ? WK_STEP_UNCERTAIN : 0);
  return TRUE;
}

static void
explain_sleep (Walk *walk, WkRow state, WkRange range)
{
  const WkTrace *trace = walk->trace;
  const WkStepKind kind = kind_of_sleep (&trace->data[state]);

  for (WkRange part = range; part.start < range.end; part = (WkRange){ part.end, range.end })
    {
      const WkRow busy = deepest_slice (trace, current (walk), &part);
      const WkHop hop = { .asleep = state,
                          .slice = naming_slice (trace, current (walk), busy, &part),
                          .wait = WK_NONE };

      if (wk_state_class (&trace->data[state]) == WK_STATE_CLASS_IO_WAIT)
        add_plain (walk, WK_STEP_IO, state, part);
      else if (follow_binder (walk, hop, part) || follow_lock (walk, hop, part))
        continue;
      else if (kind == WK_STEP_SLEEP && busy == WK_NONE && has_slices (trace, current (walk)))
        add_plain (walk, WK_STEP_IDLE, state, part);
      else if (!follow_waker (walk, hop, part))
        add_plain (walk, kind, state, part);
    }
}

/* ---- States ---- */

static gint32
known_cpu (const WkTrace *trace, gint32 cpu)
{
  return cpu >= 0 && (guint) cpu < trace->n_cpus ? cpu : -1;
}

static void
explain_runnable (Walk *walk, const WkLane *lane, WkRow state, WkRange range)
{
  const WkRowData *data = &walk->trace->data[state];
  const gboolean ran = state + 1 < lane->end && data[1].state == WK_STATE_RUNNING;
  /* One that never ran again waits where it was sent, or else where it was preempted. */
  const gboolean stays = !ran && state > lane->first && data[-1].state == WK_STATE_RUNNING;

  add_steps (walk, (WkStep){ range, .kind = WK_STEP_RUNNABLE, .state = state,
                             .cpu = known_cpu (walk->trace, data[ran - stays].thread.cpu) });
}

/* Whether some CPU has no data at the start of @range, which it ends where that changes. */
static gboolean
is_in_gap (const WkTrace *trace, WkRange *range)
{
  for (const WkGap *gap = trace->gaps; gap != NULL && gap < trace->gaps + trace->n_gaps; gap++)
    {
      if (gap->range.end <= range->start)
        continue;
      range->end =
          MIN (range->end, gap->range.start > range->start ? gap->range.start : gap->range.end);
      return gap->range.start <= range->start;
    }
  return FALSE;
}

static void
explain_state (Walk *walk, const WkLane *lane, WkRow state, WkRange range)
{
  const WkRowData *data = &walk->trace->data[state];

  if (data->flags & WK_ROW_CUT)
    add_unknown (walk, range, WK_STEP_LOST);
  else if (data->state == WK_STATE_RUNNING)
    add_steps (walk, (WkStep){ range, .kind = WK_STEP_RUNNING, .state = state,
                               .cpu = known_cpu (walk->trace, data->thread.cpu) });
  else
    for (WkRange part = range; part.start < range.end; part = (WkRange){ part.end, range.end })
      {
        /* A thread that seems to wait may be running on a CPU that has no data. */
        if (is_in_gap (walk->trace, &part))
          add_unknown (walk, part, WK_STEP_LOST);
        else if (wk_state_class (data) == WK_STATE_CLASS_RUNNABLE)
          explain_runnable (walk, lane, state, part);
        else
          explain_sleep (walk, state, part);
      }
}

static void
explain (Walk *walk, WkRange range)
{
  WkFollower states =
      wk_follower (wk_thread_lane (walk->trace, current (walk), WK_TRACK_THREAD_STATE));

  for (WkRange part = range; part.start < range.end && !walk->stopped;
       part = (WkRange){ part.end, range.end })
    {
      const WkRow state = wk_follow (walk->trace, &states, part.start, &part.end);

      if (state == WK_NONE)
        add_unknown (walk, part,
                     part.end <= walk->trace->threads[current (walk)].start ? WK_STEP_UNBORN : 0);
      else
        explain_state (walk, states.lane, state, part);
    }
}

gboolean
wk_why_walk (const WkTrace *trace, const WkQuestion *question, WkStepFunc func, gpointer user_data)
{
  g_autoptr (WkCpuWatch) cpus = wk_cpu_watch_new (trace);
  Walk walk = { trace, question->frame, .cpus = cpus, .func = func, .user_data = user_data };

  for (const WkLeg *leg = question->legs; leg < question->legs + question->n_legs; leg++)
    {
      walk.chain[0] = (WkHop){ leg->utid, WK_VIA_NONE, WK_NONE, WK_NONE, WK_NONE };
      walk.length = 1;
      walk.cause = leg->cause;
      explain (&walk, leg->range);
      release (&walk);
    }
  return !walk.stopped;
}
