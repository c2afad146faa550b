/* The markers, any of which may be cut short:
 *
 *   monitor contention with owner NAME (ID)[ at SITE] waiters=N blocking from SITE
 *   Lock contention on LOCK (owner tid: TID)
 *   Contending for pthread mutex
 *   GC: Wait For …
 *
 * SITE is METHOD(FILE:LINE). The first form usually holds the second, for "a monitor lock". */

#include "wk-locks.h"

#include <string.h>

#include "wk-landmarks.h"
#include "wk-lookup.h"

#define MONITOR "monitor contention with owner "
#define RUNTIME "Lock contention on "
#define RUNTIME_MONITOR RUNTIME "a monitor lock"
#define PTHREAD "Contending for pthread mutex"
#define OWNER_TID " (owner tid: "
#define AT " at "
#define WAITERS " waiters="
#define BLOCKING " blocking from "

/* Returns the number at @text, or -1 if there is none or it is too large for an id or a count. */
static gint64
read_number (const char *text, const char **end)
{
  guint64 number = 0;

  *end = text;
  if (g_ascii_isdigit (*text))
    number = g_ascii_strtoull (text, (char **) end, 10);
  return *end > text && number <= G_MAXINT32 ? (gint64) number : -1;
}

static WkCallSite
read_site (const char *text, const char *end)
{
  const char *open = g_strrstr_len (text, end - text, "(");

  if (text >= end)
    return (WkCallSite){ NULL, NULL };
  if (open == NULL || open == text || open[-1] != ')')
    return (WkCallSite){ g_strndup (text, end - text), NULL };
  if (end[-1] == ')')
    end--;
  return (WkCallSite){ g_strndup (text, open - text),
                       end > open + 1 ? g_strndup (open + 1, end - open - 1) : NULL };
}

/* Whether @text starts with @word, or was cut inside it. */
static gboolean
may_start_with (const char *text, const char *word)
{
  return g_str_has_prefix (text, word) || g_str_has_prefix (word, text);
}

/* Leaves out what there is of a WAITERS that was cut short. */
static const char *
cut_site_end (const char *text, const char *end)
{
  const char *close = g_strrstr (text, ") ");

  return close != NULL && may_start_with (close + 1, WAITERS) ? close + 1 : end;
}

/* Reads what follows MONITOR. Returns ID, or -1. */
static gint64
read_monitor (const char *text, WkLockWait *wait)
{
  const char *end = text + strlen (text);
  const char *name_end = end;
  const char *rest = end;
  const char *waiters;
  const char *blocking;
  gint64 id = -1;

  /* NAME may hold brackets and numbers too. */
  for (const char *open = strstr (text, " ("); open != NULL; open = strstr (open + 1, " ("))
    {
      const char *close;
      gint64 number = read_number (open + 2, &close);

      if (*close == '\0' ||
          (close > open + 2 && *close == ')' &&
           (may_start_with (close + 1, AT) || may_start_with (close + 1, WAITERS))))
        {
          name_end = open;
          rest = *close == ')' ? close + 1 : end;
          id = *close == ')' ? number : -1;
          break;
        }
    }
  wait->owner_name = g_strndup (text, name_end - text);

  waiters = strstr (rest, WAITERS);
  blocking = strstr (rest, BLOCKING);
  if (g_str_has_prefix (rest, AT))
    wait->owner_site =
        read_site (rest + strlen (AT), waiters != NULL ? waiters : cut_site_end (rest, end));
  if (waiters != NULL)
    wait->waiters = read_number (waiters + strlen (WAITERS), &rest);
  if (blocking != NULL)
    wait->blocked_site = read_site (blocking + strlen (BLOCKING), end);
  return id;
}

/* Returns TID from the second form, or -1. The runtime writes 0 when it does not know. */
static gint64
read_owner_tid (const char *name)
{
  const char *text = strstr (name, OWNER_TID);
  gint64 tid = text != NULL ? read_number (text + strlen (OWNER_TID), &text) : -1;

  return tid > 0 && *text == ')' ? tid : -1;
}

static gint64
read_nested_tid (const WkTrace *trace, WkRow slice)
{
  WkRows children = wk_slice_children (trace, slice);

  for (WkRow row = children.first; row < children.end; row++)
    {
      if (g_str_has_prefix (wk_slice_name (trace, row), RUNTIME_MONITOR))
        return read_owner_tid (wk_slice_name (trace, row));
    }
  return -1;
}

/* The runtime gives the kernel the end of a long name that looks like a class, else its start. */
static gboolean
has_java_name (const WkTrace *trace, WkUtid utid, const char *name)
{
  const char *comm = wk_trace_string (trace, trace->threads[utid].name);

  if (strlen (comm) == WK_COMM_LENGTH)
    return g_str_has_prefix (name, comm) || g_str_has_suffix (name, comm);
  return *comm != '\0' && g_str_equal (name, comm);
}

/* Returns WK_NONE unless exactly one other living thread of the process has the owner's name. */
static WkUtid
find_by_name (const WkTrace *trace, const WkLockWait *wait, WkUpid upid, WkTime time)
{
  const WkThreads threads = wk_process_threads (trace, upid);
  WkUtid found = WK_NONE;

  for (guint32 i = 0; i < threads.count; i++)
    {
      const WkUtid utid = threads.utids[i];

      if (utid == wait->blocked || !wk_thread_lives_at (&trace->threads[utid], time) ||
          !has_java_name (trace, utid, wait->owner_name))
        continue;
      if (found != WK_NONE)
        return WK_NONE;
      found = utid;
    }
  return found;
}

/* ID is a tid on some systems and the runtime's own small number on others. Returns a tid or -1. */
static gint64
resolve_owner (const WkTrace *trace, const WkLockWait *wait, gint64 id)
{
  WkTime time = wk_row_start (trace, wait->slice);
  WkUpid upid = trace->threads[wait->blocked].upid;
  gint64 nested = read_nested_tid (trace, wait->slice);
  WkUtid utid;

  if (nested > 0)
    return nested;

  utid = id > 0 ? wk_trace_find_thread (trace, id, time) : WK_NONE;
  if (utid != WK_NONE && utid != wait->blocked &&
      (trace->threads[utid].upid == WK_NONE ? has_java_name (trace, utid, wait->owner_name)
                                            : trace->threads[utid].upid == upid))
    return id;

  if (upid == WK_NONE)
    return -1;
  if (g_str_equal (wait->owner_name, "main"))
    return trace->processes[upid].pid;
  utid = find_by_name (trace, wait, upid, time);
  return utid != WK_NONE ? trace->threads[utid].tid : -1;
}

/* Returns what follows @prefix, or NULL if @text does not start with it. */
static const char *
after (const char *text, const char *prefix)
{
  for (; *prefix != '\0'; prefix++, text++)
    {
      if (*text != *prefix)
        return NULL;
    }
  return text;
}

/* Returns FALSE if the slice is no wait for a lock. */
static gboolean
read_slice (const WkTrace *trace, WkLockWait *wait, gboolean with_owner)
{
  const char *name = wk_slice_name (trace, wait->slice);
  const char *monitor = after (name, MONITOR);
  const char *lock = after (name, RUNTIME);

  if (monitor != NULL)
    {
      gint64 id = read_monitor (monitor, wait);

      wait->kind = WK_LOCK_MONITOR;
      wait->owner_tid = with_owner ? resolve_owner (trace, wait, id) : -1;
    }
  else if (g_str_has_prefix (name, RUNTIME_MONITOR))
    {
      wait->kind = WK_LOCK_MONITOR;
      wait->owner_tid = read_owner_tid (name);
    }
  else if (lock != NULL)
    {
      const char *end = strstr (lock, " (owner");

      wait->kind = WK_LOCK_RUNTIME;
      wait->lock_name = end != NULL ? g_strndup (lock, end - lock) : g_strdup (lock);
      wait->owner_tid = read_owner_tid (name);
    }
  else if (g_str_has_prefix (name, PTHREAD))
    wait->kind = WK_LOCK_PTHREAD;
  else if (g_str_has_prefix (name, "GC: Wait For"))
    wait->kind = WK_LOCK_GC;
  else
    return FALSE;
  return TRUE;
}

static WkRow
outer_slice (const WkTrace *trace, WkRow row)
{
  const WkRow parent = trace->data[row].slice.parent;

  return parent != WK_NONE && g_str_has_prefix (wk_slice_name (trace, row), RUNTIME_MONITOR) &&
                 g_str_has_prefix (wk_slice_name (trace, parent), MONITOR)
             ? parent
             : row;
}

gboolean
wk_slice_is_lock_wait (const WkTrace *trace, WkRow row)
{
  const char *name = wk_slice_name (trace, row);

  return (after (name, MONITOR) || after (name, RUNTIME) || after (name, PTHREAD)) &&
         outer_slice (trace, row) == row;
}

GArray *
wk_find_lock_waits (const WkTrace *trace)
{
  GArray *waits = g_array_new (FALSE, FALSE, sizeof (WkRow));

  for (WkTrackId track = 0; track < trace->n_tracks; track++)
    {
      const WkRows rows = wk_track_all_rows (trace, track);

      if (trace->tracks[track].type != WK_TRACK_THREAD_SLICES)
        continue;
      for (WkRow row = rows.first; row < rows.end; row++)
        if (wk_slice_is_lock_wait (trace, row))
          g_array_append_val (waits, row);
    }
  return waits;
}

static WkLockWait *
new_wait (const WkTrace *trace, WkRow row, gboolean with_owner)
{
  const WkTrack *track = wk_row_track (trace, row);
  WkLockWait wait = { .blocked = track->owner, .owner = WK_NONE, .owner_tid = -1, .waiters = -1 };

  if (track->type != WK_TRACK_THREAD_SLICES)
    return NULL;
  wait.slice = outer_slice (trace, row);
  if (!read_slice (trace, &wait, with_owner))
    return NULL;
  if (with_owner && wait.owner_tid > 0)
    wait.owner = wk_trace_find_thread (trace, wait.owner_tid, wk_row_start (trace, row));
  return g_memdup2 (&wait, sizeof wait);
}

WkLockWait *
wk_lock_wait_new (const WkTrace *trace, WkRow row)
{
  return new_wait (trace, row, TRUE);
}

WkLockWait *
wk_lock_wait_read (const WkTrace *trace, WkRow row)
{
  return new_wait (trace, row, FALSE);
}

void
wk_lock_wait_free (WkLockWait *wait)
{
  g_free (wait->lock_name);
  g_free (wait->owner_name);
  g_free (wait->owner_site.method);
  g_free (wait->owner_site.location);
  g_free (wait->blocked_site.method);
  g_free (wait->blocked_site.location);
  g_free (wait);
}

char *
wk_method_short_name (const char *method)
{
  gsize length = strcspn (method, "(");
  const char *space = g_strrstr_len (method, (gssize) length, " ");
  const char *start = space != NULL ? space + 1 : method;

  return g_strndup (start, method + length - start);
}
