/* Who woke a thread, and whom it woke. Every function here does bounded work. */

#pragma once

#include "wk-trace.h"

typedef enum
{
  WK_WAKER_THREAD,
  WK_WAKER_UNCERTAIN, /* that thread, unless an interrupt that the trace does not show */
  WK_WAKER_INTERRUPT, /* the thread is a bystander */
  WK_WAKER_IDLE_CPU,  /* an interrupt, or another CPU whose own part is not in the trace */
} WkWakerKind;

/* Any row here but .runnable may be WK_NONE. */
typedef struct
{
  WkTime time; /* of the event, which may come before the thread has left its CPU */
  WkEventId event;
  guint cpu; /* of the event, or WK_NO_CPU */
  WkWakerKind kind;

  WkUtid waker;
  WkRow waker_state; /* its running state at the event */
  WkRow waker_sched;
  WkRow interrupt; /* the slice of the handler */

  WkUtid wakee;
  WkRow runnable;
  WkRow running; /* its first run after that */
  WkRow sched;   /* the same, on the CPU's track */

  guint preemptions; /* between the wakeup and the row that was asked about */
} WkWakeup;

static inline gboolean
wk_wakeup_is_by_thread (const WkWakeup *wakeup)
{
  return wakeup->kind == WK_WAKER_THREAD || wakeup->kind == WK_WAKER_UNCERTAIN;
}

/* Finds the wakeup that led to a runnable, running or sched row, or that ended a blocked one. */
gboolean wk_row_woken_by (const WkTrace *trace, WkRow row, WkWakeup *wakeup);

/* The same, if a thread that is in the trace made it. */
static inline gboolean
wk_row_woken_by_thread (const WkTrace *trace, WkRow row, WkWakeup *wakeup)
{
  return wk_row_woken_by (trace, row, wakeup) && wk_wakeup_is_by_thread (wakeup) &&
         wakeup->waker != WK_NONE;
}

/* Writes the first wakeups that a running state, a sched row or a slice caused, and returns how
 * many. Those from an interrupt belong to its handler's slice, not to the thread it landed on. */
guint wk_row_woke (const WkTrace *trace, WkRow row, WkWakeup *wakeups, guint capacity);

/* Finds the wakeup that a raw event made. */
gboolean wk_event_woke (const WkTrace *trace, WkEventId event, WkWakeup *wakeup);

/* The same run as a state and on its CPU's track. Both may return WK_NONE. */
WkRow wk_sched_row_state (const WkTrace *trace, WkRow sched);
WkRow wk_state_row_sched (const WkTrace *trace, WkRow running);

/* Returns the running state in which a thread's slice began, or WK_NONE. */
WkRow wk_slice_first_run (const WkTrace *trace, WkRow slice);
