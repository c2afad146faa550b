#include "wk-survey.h"

#include <string.h>

#include "wk-locks.h"
#include "wk-time-sum.h"

/* ---- Time lost on paths ---- */

typedef struct
{
  WkSurvey *survey;
  WkTime left[WK_N_FINDING_KINDS]; /* of what the path lost */
} Path;

/* Returns how much of @step counts towards @kind. */
static WkTime
spend (Path *path, WkFindingKind kind, const WkStep *step)
{
  const WkTime time = MIN (step->range.end - step->range.start, path->left[kind]);

  path->left[kind] -= time;
  return time;
}

static void
credit (WkIdMap *map, guint64 key, WkTime time)
{
  WkTime lost;

  if (time <= 0)
    return;
  lost = wk_lost_to (map, key);
  wk_time_add (&lost, time);
  wk_id_map_set (map, key, lost);
}

static void
credit_waits (Path *path, const WkStep *step, WkVia via, WkFindingKind kind)
{
  WkTime time = -1;

  for (guint i = 1; i < step->length; i++)
    if (step->chain[i].via == via)
      {
        time = time < 0 ? spend (path, kind, step) : time;
        credit (&path->survey->lost_in_row, step->chain[i].wait, time);
      }
}

/* A lock with no known owner is no hop of a chain. */
static void
credit_ownerless_lock (Path *path, const WkStep *step)
{
  const WkRow slice = step->length > 1 ? step->chain[1].slice : step->slice;
  g_autoptr (WkLockWait) wait = NULL;

  if (step->cause != WK_CAUSE_LOCK || slice == WK_NONE ||
      (step->length > 1 && step->chain[1].via != WK_VIA_WAKEUP))
    return;
  wait = wk_lock_wait_read (path->survey->trace, slice);
  if (wait != NULL)
    credit (&path->survey->lost_in_row, wait->slice, spend (path, WK_FINDING_LOCK, step));
}

static WkRow
outermost (const WkTrace *trace, WkRow slice)
{
  while (trace->data[slice].slice.parent != WK_NONE)
    slice = trace->data[slice].slice.parent;
  return slice;
}

static gboolean
credit_step (const WkStep *step, gpointer user_data)
{
  Path *path = user_data;
  WkSurvey *survey = path->survey;

  /* That is the earlier frame's time, or the display's beat. */
  if (step->cause == WK_CAUSE_PREVIOUS_FRAME || step->cause == WK_CAUSE_BUFFER_WAIT ||
      step->cause == WK_CAUSE_GPU_FENCE)
    return TRUE;
  credit_ownerless_lock (path, step);
  credit_waits (path, step, WK_VIA_LOCK, WK_FINDING_LOCK);
  credit_waits (path, step, WK_VIA_BINDER, WK_FINDING_BINDER);
  if (step->length > 1 && step->slice != WK_NONE &&
      wk_is_core_thread (survey->trace, wk_step_thread (step)))
    credit (&survey->lost_in_message, outermost (survey->trace, step->slice),
            spend (path, WK_FINDING_LONG_MESSAGE, step));
  if (step->kind == WK_STEP_IO)
    credit (&survey->lost_in_row, step->state, spend (path, WK_FINDING_MAIN_IO, step));
  else if (step->on_cpu != WK_NONE)
    {
      const WkRival rival = { step->on_cpu, step->range.start,
                              spend (path, WK_FINDING_WAKEUP_STORM, step) };

      if (rival.lost > 0)
        g_array_append_val (survey->rivals, rival);
    }
  else if (step->limit != 0)
    {
      /* At its full frequency the work would have taken only a part of this time. */
      const double slowed =
          1 - (double) step->limit / (double) survey->trace->cpus[step->cpu].max_frequency;

      credit (&survey->lost_to_limit, wk_limit_key (survey->trace, step->cpu),
              (WkTime) (slowed * (double) spend (path, WK_FINDING_FREQUENCY_LIMIT, step)));
    }
  else if (step->flags & WK_STEP_LOST)
    wk_time_add (&survey->lost_unknown, spend (path, WK_FINDING_LOST_DATA, step));
  return !wk_survey_is_cancelled (survey);
}

void
wk_survey_add_path (WkSurvey *survey, const WkQuestion *question, WkTime lost)
{
  Path path = { survey };

  for (WkFindingKind kind = 0; kind < WK_N_FINDING_KINDS; kind++)
    path.left[kind] = lost;
  wk_why_walk (survey->trace, question, credit_step, &path);
}

/* ---- Threads that matter ---- */

gboolean
wk_is_main_thread (const WkTrace *trace, WkUtid utid)
{
  const WkThread *thread = &trace->threads[utid];

  return !thread->is_kernel && thread->upid != WK_NONE &&
         trace->processes[thread->upid].main_thread == utid;
}

static const char *
process_name (const WkTrace *trace, WkUtid utid)
{
  const WkThread *thread = &trace->threads[utid];
  const char *name = wk_trace_string (
      trace, thread->upid != WK_NONE ? trace->processes[thread->upid].name : thread->name);
  const char *slash = *name == '/' ? strrchr (name, '/') : NULL;

  return slash != NULL ? slash + 1 : name;
}

gboolean
wk_is_core_thread (const WkTrace *trace, WkUtid utid)
{
  static const char *const names[] = { "android.ui",      "android.fg",
                                       "android.io",      "android.anim",
                                       "android.anim.lf", "android.display",
                                       "ActivityManager", NULL };

  return g_str_equal (process_name (trace, utid), "system_server") &&
         (wk_is_main_thread (trace, utid) ||
          g_strv_contains (names, wk_trace_string (trace, trace->threads[utid].name)));
}

gboolean
wk_is_recorder (const WkTrace *trace, WkUtid utid)
{
  static const char *const names[] = { "atrace",        "ps",        "adbd",       "traced",
                                       "traced_probes", "perfetto",  "trace-cmd",  "traced_perf",
                                       "tracebox",      "heapprofd", "simpleperf", NULL };

  return g_strv_contains (names, process_name (trace, utid));
}

gboolean
wk_survey_covers (const WkSurvey *survey, WkUpid upid)
{
  for (guint i = 0; survey->processes != NULL && i < survey->processes->len; i++)
    if (g_array_index (survey->processes, WkUpid, i) == upid)
      return TRUE;
  return survey->processes == NULL;
}

gboolean
wk_survey_watches (const WkSurvey *survey, WkUtid utid)
{
  const WkTrace *trace = survey->trace;

  if (!wk_survey_covers (survey, trace->threads[utid].upid))
    return FALSE;
  if (wk_is_main_thread (trace, utid) && (survey->findings->by_main_threads ||
                                          trace->processes[trace->threads[utid].upid].app_rank > 0))
    return !wk_is_recorder (trace, utid);
  return wk_is_core_thread (trace, utid);
}
