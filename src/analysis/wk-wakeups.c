#include "wk-wakeups.h"

#include "wk-lookup.h"

/* Rows that may lie between an event and the state it leads to, or share its timestamp. */
#define NEARBY_ROWS 8
#define MAX_PREEMPTIONS 10000
#define MAX_ATTEMPTS 4096

static gboolean
is_runnable (const WkRowData *data)
{
  return data->state == WK_STATE_RUNNABLE || data->state == WK_STATE_PREEMPTED;
}

/* Returns the run on a sched or a state lane that @event, at @time, belongs to. Runs often begin
 * and end within one microsecond, so the order of events breaks ties. */
static WkRow
run_at_event (const WkTrace *trace, const WkLane *lane, WkTime time, WkEventId event)
{
  gboolean of_states;
  WkRow row;

  if (lane == NULL)
    return WK_NONE;
  of_states = trace->tracks[lane->track].type == WK_TRACK_THREAD_STATE;
  row = wk_lane_first_from (trace, lane, time + 1);
  for (guint i = 0; i < NEARBY_ROWS && row > lane->first && wk_row_end (trace, row - 1) >= time;
       i++)
    {
      const WkRowData *data = &trace->data[--row];

      if ((!of_states || data->state == WK_STATE_RUNNING) &&
          (wk_row_start (trace, row) < time || data->event == WK_NONE || data->event <= event))
        return row;
    }
  return WK_NONE;
}

WkRow
wk_sched_row_state (const WkTrace *trace, WkRow sched)
{
  const WkRowData *data = &trace->data[sched];

  return run_at_event (trace, wk_thread_lane (trace, data->sched.utid, WK_TRACK_THREAD_STATE),
                       wk_row_start (trace, sched), data->event);
}

WkRow
wk_state_row_sched (const WkTrace *trace, WkRow running)
{
  const WkRowData *data = &trace->data[running];
  WkRow sched;

  if (data->state != WK_STATE_RUNNING)
    return WK_NONE;
  sched = run_at_event (trace, wk_cpu_lane (trace, (guint) data->thread.cpu, WK_TRACK_CPU_SCHED),
                        wk_row_start (trace, running), data->event);
  return sched != WK_NONE && trace->data[sched].sched.utid == wk_row_thread (trace, running)
             ? sched
             : WK_NONE;
}

WkRow
wk_slice_first_run (const WkTrace *trace, WkRow slice)
{
  return run_at_event (trace,
                       wk_thread_lane (trace, wk_row_thread (trace, slice), WK_TRACK_THREAD_STATE),
                       wk_row_start (trace, slice), trace->data[slice].event);
}

/* Returns the innermost handler around an event. A hard interrupt may land on a soft one. */
static WkRow
find_interrupt (const WkTrace *trace, guint cpu, WkTime time, WkEventId event)
{
  static const WkTrackType types[] = { WK_TRACK_CPU_IRQ, WK_TRACK_CPU_IPI, WK_TRACK_CPU_SOFTIRQ };

  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    {
      WkRow row = run_at_event (trace, wk_cpu_lane (trace, cpu, types[i]), time, event);

      if (row != WK_NONE && !(trace->data[row].flags & WK_ROW_UNFINISHED))
        return row;
    }
  return WK_NONE;
}

static WkWakerKind
judge_waker (const WkTrace *trace, const WkWakeup *wakeup, guint flags)
{
  if (flags & WK_ROW_IRQ || (!(flags & WK_ROW_IRQ_KNOWN) && wakeup->interrupt != WK_NONE))
    return WK_WAKER_INTERRUPT;
  if (wakeup->waker == WK_UTID_IDLE)
    return WK_WAKER_IDLE_CPU;
  return flags & WK_ROW_IRQ_KNOWN ? WK_WAKER_THREAD : WK_WAKER_UNCERTAIN;
}

/* @runnable has WK_ROW_WOKEN and is on @lane. */
static WkWakeup
describe (const WkTrace *trace, const WkLane *lane, WkRow runnable)
{
  const WkRowData *data = &trace->data[runnable];
  gboolean has_event = data->event < trace->n_events;
  gboolean ran = runnable + 1 < lane->end && data[1].state == WK_STATE_RUNNING;
  WkWakeup wakeup = {
    .event = data->event,
    .time = has_event ? wk_event_time (trace, data->event) : wk_row_start (trace, runnable),
    .cpu = has_event ? wk_trace_event (trace, data->event).cpu : WK_NO_CPU,
    .waker = data->thread.waker,
    .wakee = trace->tracks[lane->track].owner,
    .runnable = runnable,
    .running = ran ? runnable + 1 : WK_NONE,
    .sched = ran ? wk_state_row_sched (trace, runnable + 1) : WK_NONE,
  };

  wakeup.waker_state = run_at_event (
      trace, wk_thread_lane (trace, wakeup.waker, WK_TRACK_THREAD_STATE), wakeup.time, data->event);
  wakeup.waker_sched = run_at_event (trace, wk_cpu_lane (trace, wakeup.cpu, WK_TRACK_CPU_SCHED),
                                     wakeup.time, data->event);
  if (wakeup.waker_sched != WK_NONE && trace->data[wakeup.waker_sched].sched.utid != wakeup.waker)
    wakeup.waker_sched = WK_NONE;
  wakeup.interrupt = find_interrupt (trace, wakeup.cpu, wakeup.time, data->event);
  wakeup.kind = judge_waker (trace, &wakeup, data->flags);
  if (wakeup.kind != WK_WAKER_INTERRUPT)
    wakeup.interrupt = WK_NONE;
  return wakeup;
}

gboolean
wk_row_woken_by (const WkTrace *trace, WkRow row, WkWakeup *wakeup)
{
  const WkLane *lane;
  guint preemptions = 0;

  if (wk_row_kind (trace, row) == WK_ROW_SCHED)
    row = wk_sched_row_state (trace, row);
  if (row == WK_NONE || wk_row_kind (trace, row) != WK_ROW_STATE)
    return FALSE;
  lane = wk_row_lane (trace, row);

  if (trace->data[row].state != WK_STATE_RUNNING && !is_runnable (&trace->data[row]))
    {
      if (trace->data[row].flags & WK_ROW_UNFINISHED || ++row == lane->end ||
          !(trace->data[row].flags & WK_ROW_WOKEN))
        return FALSE;
    }

  for (; !(trace->data[row].flags & WK_ROW_WOKEN); row--)
    {
      if (is_runnable (&trace->data[row]))
        preemptions++;
      else if (trace->data[row].state != WK_STATE_RUNNING)
        return FALSE;
      /* Before a row whose end was lost, the thread may have slept and been woken again. */
      if (row == lane->first || trace->data[row - 1].flags & WK_ROW_UNFINISHED ||
          preemptions > MAX_PREEMPTIONS)
        return FALSE;
    }

  *wakeup = describe (trace, lane, row);
  wakeup->preemptions = preemptions;
  return TRUE;
}

/* Returns FALSE for an attempt that found its target awake. */
static gboolean
describe_attempt (const WkTrace *trace, WkRow attempt, WkWakeup *wakeup)
{
  const WkRowData *data = &trace->data[attempt];
  const WkLane *lane = wk_thread_lane (trace, data->wakee, WK_TRACK_THREAD_STATE);
  WkRow first;

  if (lane == NULL)
    return FALSE;
  first = wk_lane_first_from (trace, lane, wk_row_start (trace, attempt));
  for (WkRow row = first; row < lane->end && row - first < NEARBY_ROWS; row++)
    {
      if (trace->data[row].flags & WK_ROW_WOKEN && trace->data[row].event == data->event)
        {
          *wakeup = describe (trace, lane, row);
          return TRUE;
        }
    }
  return FALSE;
}

gboolean
wk_event_woke (const WkTrace *trace, WkEventId event, WkWakeup *wakeup)
{
  const WkLane *lane =
      wk_thread_lane (trace, wk_trace_event (trace, event).utid, WK_TRACK_THREAD_WAKES);
  WkTime time = wk_event_time (trace, event);
  WkRows attempts = wk_lane_rows_in (trace, lane, (WkRange){ time, time + 1 });

  for (WkRow row = attempts.first; row < attempts.end && row - attempts.first < MAX_ATTEMPTS; row++)
    {
      if (trace->data[row].event == event)
        return describe_attempt (trace, row, wakeup);
    }
  return FALSE;
}

static gboolean
is_handler (const WkTrack *track)
{
  return track->type == WK_TRACK_CPU_IRQ || track->type == WK_TRACK_CPU_SOFTIRQ ||
         track->type == WK_TRACK_CPU_IPI;
}

static gboolean
was_caused_by (const WkTrace *trace, const WkWakeup *wakeup, WkRow row)
{
  const WkTrack *track = wk_row_track (trace, row);

  if (is_handler (track))
    return wakeup->interrupt == row;
  if (!wk_wakeup_is_by_thread (wakeup))
    return FALSE;
  if (track->type == WK_TRACK_CPU_SCHED)
    return wakeup->waker_sched == row;
  if (track->type == WK_TRACK_THREAD_STATE)
    return wakeup->waker_state == row;
  return wakeup->time > wk_row_start (trace, row) || wakeup->event >= trace->data[row].event;
}

guint
wk_row_woke (const WkTrace *trace, WkRow row, WkWakeup *wakeups, guint capacity)
{
  WkEventId event = trace->data[row].event;
  WkUtid waker = is_handler (wk_row_track (trace, row)) && event < trace->n_events
                     ? wk_trace_event (trace, event).utid
                     : wk_row_thread (trace, row);
  const WkLane *lane = wk_thread_lane (trace, waker, WK_TRACK_THREAD_WAKES);
  guint count = 0;
  WkRow first;

  if (lane == NULL)
    return 0;
  first = wk_lane_first_from (trace, lane, wk_row_start (trace, row));
  for (WkRow attempt = first;
       attempt < lane->end && attempt - first < MAX_ATTEMPTS &&
       wk_row_start (trace, attempt) <= wk_row_end (trace, row) && count < capacity;
       attempt++)
    {
      if (describe_attempt (trace, attempt, &wakeups[count]) &&
          was_caused_by (trace, &wakeups[count], row))
        count++;
    }
  return count;
}
