/* The details of a wait for a lock. */

#include <string.h>

#include "wk-arrows.h"
#include "wk-handover.h"
#include "wk-lookup.h"
#include "wk-sheet.h"

#define MAX_WAITERS 16
#define MAX_CHAIN 8
/* How many of a thread's states within one wait are looked at. */
#define STATE_REACH 256

static void
add_owner (WkSheet *sheet, const WkLockWait *wait)
{
  const WkTrace *trace = sheet->trace;
  WkTime start = wk_row_start (trace, wait->slice);
  const WkLane *states = wk_thread_lane (trace, wait->owner, WK_TRACK_THREAD_STATE);
  WkDetail *field;

  if (wait->owner != WK_NONE)
    {
      field = wk_sheet_link (sheet, _("Owner"), wk_thread_label (trace, wait->owner),
                                       wk_thread_at (trace, wait->owner, start));
      if (wait->owner_name != NULL && strstr (field->value, wait->owner_name) == NULL)
        field->note = g_strdup (wait->owner_name);
      wk_sheet_row (sheet, _("Owner was"), wk_lane_row_at (trace, states, start));
      wk_sheet_row (sheet, _("Owner’s slice"), wk_thread_slice_at (trace, wait->owner, start));
      return;
    }

  if (wait->owner_name != NULL)
    field = wk_sheet_text (sheet, _("Owner"), wait->owner_name);
  else if (wait->owner_tid > 0)
    field = wk_sheet_number (sheet, _("Owner"), wait->owner_tid);
  else
    {
      wk_sheet_text (sheet, _("Owner"), _("Not recorded"));
      return;
    }
  field->note = g_strdup (_("not found in the trace"));
}

/* The lock may pass through other waiters, so the thread that hands it over can be another. */
static void
add_last_waker (WkSheet *sheet, const WkLockWait *wait)
{
  const WkTrace *trace = sheet->trace;
  const WkLane *states = wk_thread_lane (trace, wait->blocked, WK_TRACK_THREAD_STATE);
  WkRow last = wk_lane_row_at (trace, states, wk_row_end (trace, wait->slice) - 1);
  WkWakeup wakeup;

  if (last != WK_NONE && wk_row_duration (trace, wait->slice) > 0 &&
      wk_row_woken_by_thread (trace, last, &wakeup) &&
      wakeup.time >= wk_row_start (trace, wait->slice))
    wk_sheet_link (sheet, _("Woken by"), wk_thread_label (trace, wakeup.waker),
                             wk_wakeup_source (&wakeup, FALSE));
}

/* ---- Waiters ---- */

/* A marker does not name its monitor, only who held it when that wait began. So a thread waits for
 * the same lock if it names this owner, or once waited together with this owner for another. */
static gboolean
is_same_queue (const WkTrace *trace, const WkLockWait *wait, const WkLockWait *other)
{
  g_autoptr (WkLockWait) owners = NULL;

  if (other->kind != wait->kind || g_strcmp0 (other->lock_name, wait->lock_name) != 0 ||
      wait->owner_tid < 0 || other->blocked == wait->owner)
    return FALSE;
  if (other->owner_tid == wait->owner_tid)
    return TRUE;
  if (wait->owner != WK_NONE && other->owner != WK_NONE)
    owners = wk_thread_lock_wait (trace, wait->owner, wk_row_start (trace, other->slice));
  return owners != NULL && owners->owner == other->owner &&
         wk_row_end (trace, owners->slice) <= wk_row_start (trace, wait->slice);
}

/* Returns: (element-type WkRow): the waits that were under way when @wait began, oldest first. */
static GArray *
find_waiters (const WkTrace *trace, const WkLockWait *wait)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (WkRow));

  for (WkUtid utid = 0; utid < trace->n_threads && wait->waiters != 0; utid++)
    {
      g_autoptr (WkLockWait) other = NULL;

      if (utid == wait->blocked || trace->threads[utid].upid != trace->threads[wait->blocked].upid)
        continue;
      other = wk_thread_lock_wait (trace, utid, wk_row_start (trace, wait->slice));
      if (other != NULL && is_same_queue (trace, wait, other))
        g_array_append_val (rows, other->slice);
    }
  wk_sort_rows_by_start (trace, (WkRow *) rows->data, rows->len);
  return rows;
}

static void
add_waiters (WkSheet *sheet, const WkLockWait *wait)
{
  const WkTrace *trace = sheet->trace;
  g_autoptr (GArray) rows = find_waiters (trace, wait);

  if (wait->waiters < 0 && rows->len == 0)
    return;
  wk_sheet_number (sheet, _("Other waiters"), wait->waiters >= 0 ? wait->waiters : rows->len);
  for (guint i = 0; i < MIN (rows->len, MAX_WAITERS); i++)
    {
      const WkRow row = g_array_index (rows, WkRow, i);

      wk_sheet_link (sheet, "", wk_thread_label (trace, wk_row_thread (trace, row)),
                     (WkSelection){ WK_SELECTION_ROW, row })
          ->note = g_strdup_printf (
          _("%s ahead"),
             wk_time_brief (wk_row_start (trace, wait->slice) - wk_row_start (trace, row)).text);
    }
}

/* ---- Holders ---- */

typedef struct
{
  WkUtid utid;
  WkRange range;
} Turn;

static void
add_turns (const WkTrace *trace, const WkLockWait *wait, WkRow asleep, GArray *turns)
{
  WkHolders holders;

  wk_lock_holders (trace, wait, asleep, &holders);
  for (guint i = 0; i < holders.count; i++)
    {
      const Turn turn = { holders.at[i].utid,
                          { holders.at[i].since, i + 1 < holders.count
                                                     ? holders.at[i + 1].since
                                                     : wk_row_end (trace, asleep) } };
      Turn *last = turns->len > 0 ? &g_array_index (turns, Turn, turns->len - 1) : NULL;

      if (last != NULL && last->utid == turn.utid)
        last->range.end = turn.range.end;
      else
        g_array_append_val (turns, turn);
    }
}

/* Returns: (element-type Turn): who held the lock while the thread slept; with no states to go by,
 * the owner throughout. */
static GArray *
find_turns (const WkTrace *trace, const WkLockWait *wait)
{
  const Turn whole = { wait->owner, wk_row_range (trace, wait->slice) };
  const WkRows states = wk_lane_rows_in (
      trace, wk_thread_lane (trace, wait->blocked, WK_TRACK_THREAD_STATE), whole.range);
  GArray *turns = g_array_new (FALSE, FALSE, sizeof (Turn));

  for (WkRow row = states.first; row < states.end && row - states.first < STATE_REACH; row++)
    if (wk_state_class (&trace->data[row]) == WK_STATE_CLASS_ASLEEP)
      add_turns (trace, wait, row, turns);
  if (turns->len == 0)
    g_array_append_val (turns, whole);
  return turns;
}

static void
add_handover (WkSheet *sheet, const GArray *turns)
{
  wk_sheet_section (sheet, _("Hand-Over"));
  for (guint i = 0; turns->len > 1 && i < MIN (turns->len, WK_MOST_HOLDERS); i++)
    {
      const Turn *turn = &g_array_index (turns, Turn, i);

      wk_sheet_link (sheet, i == 0
                     ? _("Held by")
                     : _("Then by"), wk_thread_label (sheet->trace, turn->utid),
                          wk_thread_at (sheet->trace, turn->utid, turn->range.start))
                           ->note =
                           g_strdup (wk_time_brief (turn->range.end - turn->range.start).text);
    }
}

/* ---- The chain ---- */

/* A holder's own wait, cut to the time in which it kept the others waiting. */
typedef struct
{
  WkRow row; /* a wait for a lock or a binder call; or WK_NONE */
  WkRange range;
} Link;

static void
find_longest_wait (const WkTrace *trace, const Turn *turn, WkTrackType type, Link *longest)
{
  const WkTrackId track = wk_trace_thread_track (trace, turn->utid, type);
  const WkLane *lane;
  WkBinderCall call;

  for (guint level = 0; (lane = wk_trace_lane (trace, track, level)) != NULL; level++)
    {
      const WkRows rows = wk_lane_rows_in (trace, lane, turn->range);

      for (WkRow row = rows.first; row < rows.end; row++)
        {
          const WkRange range = { MAX (turn->range.start, wk_row_start (trace, row)),
                                  MIN (turn->range.end, wk_row_end (trace, row)) };

          if (range.end - range.start > longest->range.end - longest->range.start &&
              (wk_binder_call_of (trace, row, &call) ? call.call == row
                                                     : wk_slice_is_lock_wait (trace, row)))
            *longest = (Link){ row, range };
        }
    }
}

/* Leaves out the end of the wait by which the holder got the lock that it holds. */
static Link
find_link (const WkTrace *trace, Turn turn, gboolean was_handed)
{
  g_autoptr (WkLockWait) own =
      was_handed ? wk_thread_lock_wait (trace, turn.utid, turn.range.start) : NULL;
  Link link = { WK_NONE };

  if (own != NULL)
    turn.range.start = MIN (turn.range.end, wk_row_end (trace, own->slice));
  find_longest_wait (trace, &turn, WK_TRACK_THREAD_SLICES, &link);
  find_longest_wait (trace, &turn, WK_TRACK_THREAD_BINDER, &link);
  return link;
}

/* Returns the thread that is waited for, or WK_NONE. */
static WkUtid
add_link (WkSheet *sheet, const Link *link)
{
  const WkTrace *trace = sheet->trace;
  g_autoptr (WkLockWait) wait = wk_lock_wait_new (trace, link->row);
  g_autofree char *waiter = wk_thread_label (trace, wk_row_thread (trace, link->row));
  g_autofree char *other = NULL;
  WkUtid next = wait != NULL ? wait->owner : WK_NONE;
  WkBinderCall call;

  if (wk_binder_call_of (trace, link->row, &call) && call.served != WK_NONE)
    next = wk_row_thread (trace, call.served);
  other = next != WK_NONE ? wk_thread_label (trace, next) : g_strdup (_("an unknown thread"));
  wk_sheet_link (sheet, "",
                 g_strdup_printf (wait != NULL
                                  ? _("%s waits for a lock of %s")
                                       : _("%s waits in a binder call to %s"), waiter, other),
                                    (WkSelection){ WK_SELECTION_ROW, link->row })
                                        ->note =
                     g_strdup (wk_time_brief (link->range.end - link->range.start).text);
  return next;
}

/* Follows the longest wait of any holder, then that of the thread it waits for, and so on. */
static void
add_chain (WkSheet *sheet, const WkLockWait *wait, const GArray *turns)
{
  Link link = { WK_NONE };

  for (guint i = 0; i < turns->len; i++)
    {
      const Link own = find_link (sheet->trace, g_array_index (turns, Turn, i), i > 0);

      if (own.range.end - own.range.start > link.range.end - link.range.start)
        link = own;
    }
  wk_sheet_wide_section (sheet, _("Chain"));
  for (guint i = 0; i < MAX_CHAIN && link.row != WK_NONE; i++)
    {
      const WkUtid next = add_link (sheet, &link);

      if (next == wait->blocked)
        {
          if (wk_row_duration (sheet->trace, wait->slice) < 0)
            wk_sheet_text (sheet, "", _("These threads wait for one another: a deadlock"))->style =
                                          WK_DETAIL_WARNING;
          return;
        }
      link = find_link (sheet->trace, (Turn){ next, link.range }, FALSE);
    }
}

/* ---- The whole ---- */

static void
add_call_site (WkSheet *sheet, const char *label, const WkCallSite *site, WkSelection target)
{
  WkDetail *field;

  if (site->method == NULL)
    {
      wk_sheet_text (sheet, label, _("Not recorded"));
      return;
    }
  field = wk_sheet_link (sheet, label, wk_method_short_name (site->method), target);
  field->full = g_strdup (site->method);
  field->note = g_strdup (site->location);
}

void
wk_sheet_lock (WkSheet *sheet, const WkLockWait *wait)
{
  const WkTrace *trace = sheet->trace;
  WkTime start = wk_row_start (trace, wait->slice);
  WkTime middle = start + (wk_row_end (trace, wait->slice) - start) / 2;

  wk_sheet_section (sheet, _("Lock"));
  if (wait->kind != WK_LOCK_GC)
    add_owner (sheet, wait);
  add_last_waker (sheet, wait);
  add_waiters (sheet, wait);
  if (wait->owner != WK_NONE)
    {
      g_autoptr (GArray) turns = find_turns (trace, wait);

      add_handover (sheet, turns);
      add_chain (sheet, wait, turns);
    }

  if (wait->owner_name == NULL)
    return;
  wk_sheet_wide_section (sheet, _("Call Sites"));
  add_call_site (sheet, _("Held in"), &wait->owner_site, wk_thread_at (trace, wait->owner, start));
  add_call_site (sheet, _("Wanted in"), &wait->blocked_site,
                           wk_thread_at (trace, wait->blocked, middle));
}
