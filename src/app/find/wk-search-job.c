#include "wk-search-job.h"

#include "wk-task.h"

/* Its owner and its task each have a reference. */
struct WkSearchJob
{
  WkTrace *trace;
  WkPattern *pattern;
  WkSearchScope scopes;
  WkSearchFunc func;
  gpointer user_data;
  GCancellable *cancellable;
  WkSearch *first; /* what the first stage found, in the second */
  gint percent;    /* atomic */
  gboolean is_done;
};

static void start_stage (WkSearchJob *job);

static void
clear_job (gpointer data)
{
  WkSearchJob *job = data;

  wk_trace_unref (job->trace);
  wk_pattern_unref (job->pattern);
  g_object_unref (job->cancellable);
  g_clear_pointer (&job->first, wk_search_unref);
}

static void
release_job (gpointer job)
{
  g_atomic_rc_box_release_full (job, clear_job);
}

static void
search_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  WkSearchJob *job = data;
  GError *error = NULL;
  WkSearch *search =
      job->first != NULL
          ? wk_search_with_arguments (job->first, &job->percent, cancellable, &error)
          : wk_search_new_for (job->trace, job->pattern, job->scopes, cancellable, &error);

  wk_task_return (task, search, (GDestroyNotify) wk_search_unref, error);
}

static void
on_stage_done (GObject *source, GAsyncResult *result, gpointer user_data)
{
  WkSearchJob *job = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (WkSearch) search = g_task_propagate_pointer (G_TASK (result), &error);

  if (g_cancellable_is_cancelled (job->cancellable))
    return;
  job->is_done = search == NULL || job->first != NULL || !(job->scopes & WK_SEARCH_ARGUMENTS);
  if (!job->is_done)
    {
      job->first = wk_search_ref (search);
      start_stage (job);
    }
  job->func (search, error, job->user_data);
}

static void
start_stage (WkSearchJob *job)
{
  wk_task_run (g_task_new (NULL, job->cancellable, on_stage_done, job), search_in_thread,
               g_atomic_rc_box_acquire (job), release_job);
}

WkSearchJob *
wk_search_job_new (
    WkTrace *trace, WkPattern *pattern, WkSearchScope scopes, WkSearchFunc func, gpointer user_data)
{
  WkSearchJob *job = g_atomic_rc_box_new (WkSearchJob);

  *job = (WkSearchJob){ wk_trace_ref (trace), wk_pattern_ref (pattern), scopes, func, user_data,
                        g_cancellable_new () };
  start_stage (job);
  return job;
}

void
wk_search_job_free (WkSearchJob *job)
{
  g_cancellable_cancel (job->cancellable);
  release_job (job);
}

gboolean
wk_search_job_is_done (const WkSearchJob *job)
{
  return job->is_done;
}

int
wk_search_job_percent (const WkSearchJob *job)
{
  return job->first != NULL && !job->is_done ? g_atomic_int_get (&job->percent) : -1;
}
