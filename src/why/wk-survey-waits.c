/* Waits that repeat: at one lock site, in one binder method, or for I/O on one main thread. */

#include "wk-binder-calls.h"
#include "wk-locks.h"
#include "wk-phrases.h"
#include "wk-runs.h"
#include "wk-survey.h"
#include "wk-three-way.h"
#include "wk-time-sum.h"

/* A site is listed if it is among the first few of its kind, and cost this much; or else if, on a
 * watched thread, one wait took half a frame or all took one part in so many of the trace. */
#define LEAST_LOST (2 * WK_MSEC)
#define LONG_WAIT (8 * WK_MSEC)
#define LEAST_PART 20
#define MOST_OF_A_KIND 5

/* The waits that share a title. Only those that were lost or watched count. */
typedef struct
{
  WkFinding *finding;
  WkTime watched;
  gboolean has_long_wait;
} Site;

typedef struct
{
  WkSurvey *survey;
  WkFindingKind kind;
  GHashTable *by_title;
  GPtrArray *sites;
} Sites;

static void
free_site (gpointer data)
{
  Site *site = data;

  g_clear_pointer (&site->finding, wk_finding_free);
  g_free (site);
}

static Sites
start_sites (WkSurvey *survey, WkFindingKind kind)
{
  return (Sites){ survey, kind, g_hash_table_new (g_str_hash, g_str_equal),
                  g_ptr_array_new_with_free_func (free_site) };
}

/* A wait that never ended counts up to the trace's end if its thread still waits then: a hang. */
static WkTime
time_waited (const WkTrace *trace, WkRow row)
{
  const WkUtid utid = wk_row_thread (trace, row);
  const WkLane *states = wk_thread_lane (trace, utid, WK_TRACK_THREAD_STATE);
  WkBinderCall call;

  if (wk_row_duration (trace, row) >= 0)
    return wk_row_duration (trace, row);
  if ((trace->data[row].flags & WK_ROW_CUT) || states == NULL ||
      !(trace->data[states->end - 1].state & (WK_STATE_SLEEPING | WK_STATE_UNINTERRUPTIBLE)) ||
      (wk_binder_call_of (trace, row, &call) &&
       (!wk_thread_awaits_reply (trace, utid, wk_row_end (trace, row) - 1, &call) ||
        call.call != row)))
    return 0;
  return wk_row_end (trace, row) - wk_row_start (trace, row);
}

static gboolean
matters (const WkSurvey *survey, WkRow row)
{
  return time_waited (survey->trace, row) > 0 &&
         (wk_lost_to (&survey->lost_in_row, row) > 0 ||
          wk_survey_watches (survey, wk_row_thread (survey->trace, row)));
}

/* Takes @title. */
static void
add_wait (Sites *sites, char *title, WkRow row)
{
  const WkSurvey *survey = sites->survey;
  const WkTrace *trace = survey->trace;
  const WkUtid utid = wk_row_thread (trace, row);
  const WkTime duration = time_waited (trace, row);
  Site *site = g_hash_table_lookup (sites->by_title, title);

  if (site != NULL)
    g_free (title);
  else
    {
      site = g_new0 (Site, 1);
      site->finding = wk_finding_new (sites->kind, trace->threads[utid].upid);
      site->finding->title = title;
      g_hash_table_insert (sites->by_title, title, site);
      g_ptr_array_add (sites->sites, site);
    }
  wk_finding_count_row (site->finding, trace, row);
  wk_time_add (&site->watched, wk_survey_watches (survey, utid) ? duration : 0);
  site->has_long_wait |= wk_survey_watches (survey, utid) && duration >= LONG_WAIT;
  wk_time_add (&site->finding->lost, wk_survey_ranks_by (survey, utid)
                                         ? duration
                                         : wk_lost_to (&survey->lost_in_row, row));
}

static int
compare_sites (gconstpointer first, gconstpointer second)
{
  const Site *a = *(Site *const *) first;
  const Site *b = *(Site *const *) second;

  if (a->finding->lost != b->finding->lost)
    return a->finding->lost > b->finding->lost ? -1 : 1;
  return WK_THREE_WAY (b->watched, a->watched);
}

static gboolean
is_notable (const WkTrace *trace, const Site *site)
{
  const WkRange bounds = trace->summary->bounds;

  return site->finding->lost >= LEAST_LOST || site->has_long_wait ||
         site->watched >= MAX (LONG_WAIT, (bounds.end - bounds.start) / LEAST_PART);
}

static char *
describe_waits (const WkSurvey *survey, const WkFinding *finding)
{
  g_autofree char *longest = wk_survey_explain_longest (survey, finding);

  if (finding->count == 1)
    return g_steal_pointer (&longest);
  /* Translators: a count, a duration, and a sentence on the longest wait. */
  return g_strdup_printf (ngettext ("%u wait on a slow path or a key thread took %s. %s",
                                    "%u waits on slow paths or key threads took %s. %s",
                                    finding->count),
                          finding->count, wk_time_brief (finding->total).text, longest);
}

static void
finish_sites (Sites *sites, WkCause cause)
{
  guint listed = 0;

  g_hash_table_unref (sites->by_title);
  g_ptr_array_sort (sites->sites, compare_sites);
  for (guint i = 0; i < sites->sites->len && listed < MOST_OF_A_KIND; i++)
    {
      Site *site = sites->sites->pdata[i];

      if (!is_notable (sites->survey->trace, site))
        continue;
      site->finding->cause = cause;
      site->finding->detail = describe_waits (sites->survey, site->finding);
      g_ptr_array_add (sites->survey->findings->all, g_steal_pointer (&site->finding));
      listed++;
    }
  g_ptr_array_unref (sites->sites);
}

/* ---- Locks ---- */

static char *
lock_title (const WkTrace *trace, const WkLockWait *wait)
{
  g_autofree char *process = wk_process_label_of (trace, wait->blocked);
  g_autofree char *method =
      wait->blocked_site.method != NULL ? wk_method_short_name (wait->blocked_site.method) : NULL;

  if (method != NULL)
    /* Translators: a method, and a process. */
    return g_strdup_printf (_("Lock contention at %s in %s"), method, process);
  if (wait->lock_name != NULL)
    return g_strdup_printf (_("Contention on the lock “%s” in %s"), wait->lock_name, process);
  return g_strdup_printf (_("Lock contention in %s"), process);
}

void
wk_survey_locks (WkSurvey *survey)
{
  g_autoptr (GArray) waits = wk_find_lock_waits (survey->trace);
  Sites sites = start_sites (survey, WK_FINDING_LOCK);

  for (guint i = 0; i < waits->len && !wk_survey_is_cancelled (survey); i++)
    {
      const WkRow row = g_array_index (waits, WkRow, i);
      g_autoptr (WkLockWait) wait =
          matters (survey, row) ? wk_lock_wait_read (survey->trace, row) : NULL;

      if (wait != NULL)
        add_wait (&sites, lock_title (survey->trace, wait), row);
    }
  finish_sites (&sites, WK_CAUSE_LOCK);
}

/* ---- Binder ---- */

static char *
binder_title (const WkTrace *trace, const WkBinderCall *call)
{
  g_autofree char *client = wk_process_label_of (trace, wk_row_thread (trace, call->call));
  g_autofree char *server = NULL;
  g_autofree char *method = wk_binder_call_method (trace, call);

  if (call->served == WK_NONE)
    return g_strdup_printf (_("Binder calls from %s that no thread received"), client);
  server = wk_process_label_of (trace, wk_row_thread (trace, call->served));
  if (method == NULL)
    return g_strdup_printf (_("Binder calls from %s to %s"), client, server);
  /* Translators: a method, and two processes. */
  return g_strdup_printf (_("Binder calls of %s from %s to %s"), method, client, server);
}

void
wk_survey_binder (WkSurvey *survey)
{
  g_autoptr (GArray) calls = wk_find_binder_calls (survey->trace);
  Sites sites = start_sites (survey, WK_FINDING_BINDER);

  for (guint i = 0; i < calls->len && !wk_survey_is_cancelled (survey); i++)
    {
      const WkRow row = g_array_index (calls, WkRow, i);
      WkBinderCall call;

      if (matters (survey, row) && wk_binder_call_of (survey->trace, row, &call) &&
          (call.served != WK_NONE || wk_row_duration (survey->trace, row) < 0))
        add_wait (&sites, binder_title (survey->trace, &call), row);
    }
  finish_sites (&sites, WK_CAUSE_BINDER);
}

/* ---- I/O ---- */

void
wk_survey_io (WkSurvey *survey)
{
  const WkTrace *trace = survey->trace;
  Sites sites = start_sites (survey, WK_FINDING_MAIN_IO);

  for (WkUtid utid = 0; utid < trace->n_threads && !wk_survey_is_cancelled (survey); utid++)
    {
      const WkRows rows =
          wk_track_all_rows (trace, wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_STATE));
      g_autofree char *process =
          wk_is_main_thread (trace, utid) ? wk_process_label_of (trace, utid) : NULL;

      for (WkRow row = rows.first; process != NULL && row < rows.end; row++)
        if (wk_state_class (&trace->data[row]) == WK_STATE_CLASS_IO_WAIT && matters (survey, row))
          add_wait (&sites, g_strdup_printf (_("I/O on the main thread of %s"), process), row);
    }
  finish_sites (&sites, WK_CAUSE_IO);
}
