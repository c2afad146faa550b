#include "wk-statistics-job.h"

#include "wk-navigate.h"
#include "wk-task.h"

static void
free_job (gpointer data)
{
  WkStatisticsJob *job = data;

  g_clear_pointer (&job->base, wk_stats_unref);
  wk_trace_unref (job->trace);
  wk_selection_clear (&job->region);
  g_free (job);
}

static WkStats *
do_job (const WkStatisticsJob *job, GCancellable *cancellable, GError **error)
{
  g_autoptr (WkStats) stats = NULL;

  if (job->base == NULL)
    stats = wk_stats_new (job->trace, job->kind, job->region.range, job->region.tracks, cancellable,
                          error);
  else if (job->row != WK_NONE)
    stats = wk_stats_new_instances (job->base, job->row, cancellable, error);
  else
    stats = wk_stats_ref (job->base);

  if (stats == NULL || job->order.column == WK_NONE)
    return g_steal_pointer (&stats);
  return wk_stats_new_sorted (stats, job->order.column, job->order.descending, cancellable, error);
}

static void
work (GTask *task, gpointer source_object, gpointer job, GCancellable *cancellable)
{
  GError *error = NULL;
  WkStats *stats = do_job (job, cancellable, &error);

  wk_task_return (task, stats, (GDestroyNotify) wk_stats_unref, error);
}

void
wk_statistics_job_run (const WkStatisticsJob *job,
                       gpointer source_object,
                       GCancellable *cancellable,
                       GAsyncReadyCallback callback)
{
  WkStatisticsJob *own = g_memdup2 (job, sizeof *job);

  if (own->base != NULL)
    wk_stats_ref (own->base);
  wk_trace_ref (own->trace);
  own->region = (WkSelection){ 0 };
  wk_selection_copy (&own->region, &job->region);

  wk_task_run (g_task_new (source_object, cancellable, callback, NULL), work, own, free_job);
}

WkStats *
wk_statistics_job_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
