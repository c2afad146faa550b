#include "wk-open-job.h"

#include <malloc.h>

#include "wk-cache.h"
#include "wk-error.h"
#include "wk-load.h"
#include "wk-priority.h"

#define PROGRESS_INTERVAL_MS 100
#define PROGRESS_SCALE 10000

/* Reference-counted. The thread fills a field in and only then posts the call that reads it. */
struct WkOpenJob
{
  char *path;
  char *mapping;
  GApplication *application; /* held until the load has ended, and taken its draft away */
  GCancellable *cancellable;
  const WkOpenCallbacks *callbacks;
  gpointer user_data;
  guint progress_timeout;
  gint64 began;

  int progress;         /* atomic, in parts of PROGRESS_SCALE */
  gboolean has_indexed; /* it was no mere reopening, which reports nothing but its end */
  WkTrace *preview;
  WkTrace *trace;
  GError *error;
};

static void
job_clear (gpointer data)
{
  WkOpenJob *job = data;

  g_free (job->path);
  g_free (job->mapping);
  g_object_unref (job->cancellable);
  g_clear_pointer (&job->preview, wk_trace_unref);
  g_clear_pointer (&job->trace, wk_trace_unref);
  g_clear_error (&job->error);
}

static void
job_unref (gpointer job)
{
  g_atomic_rc_box_release_full (job, job_clear);
}

/* ---- On the GTK thread ---- */

static gboolean
report_progress (gpointer data)
{
  WkOpenJob *job = data;

  job->callbacks->progress ((double) g_atomic_int_get (&job->progress) / PROGRESS_SCALE,
                            job->user_data);
  return G_SOURCE_CONTINUE;
}

static gboolean
report_preview (gpointer data)
{
  WkOpenJob *job = data;
  g_autoptr (WkTrace) preview = g_steal_pointer (&job->preview);

  if (!g_cancellable_is_cancelled (job->cancellable))
    job->callbacks->preview (preview, job->user_data);
  return G_SOURCE_REMOVE;
}

static gboolean
report_outcome (gpointer data)
{
  WkOpenJob *job = data;
  g_autoptr (GApplication) application = g_steal_pointer (&job->application);

  g_application_release (application);
  g_clear_handle_id (&job->progress_timeout, g_source_remove);
  if (g_cancellable_is_cancelled (job->cancellable))
    return G_SOURCE_REMOVE;

  if (job->trace != NULL)
    job->callbacks->loaded (job->trace, job->user_data);
  else
    job->callbacks->failed (job->error, job->user_data);
  return G_SOURCE_REMOVE;
}

static gboolean
report_damage (gpointer data)
{
  WkOpenJob *job = data;

  if (!g_cancellable_is_cancelled (job->cancellable))
    job->callbacks->damaged (job->user_data);
  return G_SOURCE_REMOVE;
}

/* ---- On the job's thread, or the loader's ---- */

static void
post (WkOpenJob *job, GSourceFunc report)
{
  g_idle_add_full (G_PRIORITY_DEFAULT, report, g_atomic_rc_box_acquire (job), job_unref);
}

static void
on_progress (double fraction, gpointer data)
{
  WkOpenJob *job = data;

  job->has_indexed |= fraction < 1;
  g_atomic_int_set (&job->progress, (int) (fraction * PROGRESS_SCALE));
}

static void
on_preview (WkTrace *preview, gpointer data)
{
  WkOpenJob *job = data;

  job->preview = wk_trace_ref (preview);
  post (job, report_preview);
  /* From here on the user has something to work with, which the load must not make stutter. */
  wk_lower_priority (WK_PRIORITY_WORKER);
}

static void
verify (WkOpenJob *job)
{
  g_autoptr (GError) error = NULL;

  wk_lower_priority (WK_PRIORITY_IDLE);
  if (!wk_trace_verify (job->trace, job->cancellable, &error) &&
      g_error_matches (error, WK_ERROR, WK_ERROR_DAMAGED))
    post (job, report_damage);
  wk_cache_flush (job->cancellable);
}

static gpointer
run (gpointer data)
{
  WkOpenJob *job = data;
  WkLoadOptions options = {
    .flushes = TRUE,
    .mapping = job->mapping,
    .progress = on_progress,
    .preview = on_preview,
    .user_data = job,
  };

  job->trace = wk_load (job->path, &options, job->cancellable, &job->error);
  /* Else the heaps of the loader's threads keep what it freed. It locks the GTK thread's too. */
  if (job->has_indexed)
    malloc_trim (0);
  post (job, report_outcome);
  if (job->trace != NULL)
    verify (job);
  job_unref (job);
  return NULL;
}

WkOpenJob *
wk_open_job_start (const char *path, const char *mapping)
{
  WkOpenJob *job = g_atomic_rc_box_new0 (WkOpenJob);

  job->path = g_strdup (path);
  job->mapping = g_strdup (mapping);
  job->application = g_object_ref (g_application_get_default ());
  g_application_hold (job->application);
  job->cancellable = g_cancellable_new ();
  job->began = g_get_real_time ();
  job->progress = -PROGRESS_SCALE;
  job->progress_timeout = g_timeout_add (PROGRESS_INTERVAL_MS, report_progress, job);

  /* Not a thread of a pool, since a lowered priority cannot be raised again. */
  g_thread_unref (g_thread_new ("wk-open", run, g_atomic_rc_box_acquire (job)));
  return job;
}

void
wk_open_job_listen (WkOpenJob *job, const WkOpenCallbacks *callbacks, gpointer user_data)
{
  job->callbacks = callbacks;
  job->user_data = user_data;
}

gint64
wk_open_job_began (const WkOpenJob *job)
{
  return job->began;
}

void
wk_open_job_free (WkOpenJob *job)
{
  g_cancellable_cancel (job->cancellable);
  g_clear_handle_id (&job->progress_timeout, g_source_remove);
  job_unref (job);
}
