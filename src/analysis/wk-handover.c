#include "wk-handover.h"

#include "wk-lookup.h"
#include "wk-wakeups.h"

/* How many of a holder's states may lie between its taking the lock and its handing it on. */
#define STATE_REACH 256

WkLockWait *
wk_thread_lock_wait (const WkTrace *trace, WkUtid utid, WkTime time)
{
  const WkRow slice = wk_thread_slice_at (trace, utid, time);

  return slice != WK_NONE ? wk_lock_wait_new (trace, slice) : NULL;
}

/* A marker does not name its lock. One thread took it before another that waited for the same
 * owner, or that came later. */
static gboolean
may_be_same_lock (const WkTrace *trace, const WkLockWait *own, const WkLockWait *other)
{
  return other != NULL && other->kind == own->kind &&
         g_strcmp0 (other->lock_name, own->lock_name) == 0 &&
         (other->owner == own->owner ||
          wk_row_start (trace, other->slice) <= wk_row_start (trace, own->slice));
}

/* Finds the last wakeup in @range that gave @holder the lock of @wait. */
static gboolean
find_taking (
    const WkTrace *trace, const WkLockWait *wait, WkUtid holder, WkRange range, WkWakeup *wakeup)
{
  const WkLane *lane = wk_thread_lane (trace, holder, WK_TRACK_THREAD_STATE);
  WkRow row = lane != NULL ? wk_lane_first_from (trace, lane, range.end) : 0;

  for (guint i = 0; lane != NULL && i < STATE_REACH && row-- > lane->first + 1; i++)
    {
      g_autoptr (WkLockWait) own = NULL;

      if (wk_row_start (trace, row) <= range.start)
        break;
      if (!(trace->data[row].flags & WK_ROW_WOKEN))
        continue;
      own = wk_thread_lock_wait (trace, holder, wk_row_start (trace, row - 1));
      if (may_be_same_lock (trace, wait, own))
        return wk_row_woken_by_thread (trace, row, wakeup);
    }
  return FALSE;
}

/* Whether the thread was already woken once during @wait, and found the lock taken again. */
static gboolean
slept_before (const WkTrace *trace, const WkLockWait *wait, WkRow asleep)
{
  const WkLane *lane = wk_row_lane (trace, asleep);

  for (WkRow row = asleep;
       row-- > lane->first && wk_row_start (trace, row) > wk_row_start (trace, wait->slice);)
    if (trace->data[row].flags & WK_ROW_WOKEN)
      return TRUE;
  return FALSE;
}

void
wk_lock_holders (const WkTrace *trace, const WkLockWait *wait, WkRow asleep, WkHolders *holders)
{
  WkHolder *const end = holders->at + WK_MOST_HOLDERS;
  WkHolder *first = end;
  WkRange rest = wk_row_range (trace, asleep);
  WkWakeup wakeup;
  WkUtid holder = wk_row_woken_by_thread (trace, asleep, &wakeup) ? wakeup.waker : wait->owner;

  while (holder != wait->owner && first > holders->at + 1 &&
         find_taking (trace, wait, holder, rest, &wakeup))
    {
      rest.end = wk_row_start (trace, wakeup.runnable);
      *--first = (WkHolder){ holder, rest.end };
      holder = wakeup.waker;
    }
  *--first = (WkHolder){ slept_before (trace, wait, asleep) ? holder : wait->owner, rest.start };
  holders->count = end - first;
  memmove (holders->at, first, holders->count * sizeof *first);
}
