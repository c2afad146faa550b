#include "wk-record-job.h"

#include "wk-local-recording.h"
#include "wk-task.h"

void
wk_record_choices_clear (WkRecordChoices *choices)
{
  g_free (choices->folder);
  g_free (choices->serial);
  g_free (choices->app);
  g_free (choices->config);
  g_strfreev (choices->events);
  g_strfreev (choices->command);
}

WkAndroidRequest
wk_record_choices_request (const WkRecordChoices *choices)
{
  return (WkAndroidRequest){ choices->app, choices->symptom, NULL, choices->limits,
                             choices->config };
}

char *
wk_join_notes (const GPtrArray *notes)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; notes != NULL && i < notes->len; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? "\n" : "", (const char *) notes->pdata[i]);
  return g_string_free (text, FALSE);
}

static void
free_job (gpointer data)
{
  WkRecordJob *job = data;

  wk_record_choices_clear (&job->choices);
  g_object_unref (job->stop);
  g_object_unref (job->cancel);
  wk_recording_result_clear (&job->result);
  g_clear_error (&job->error);
  g_mutex_clear (&job->lock);
  g_free (job->notes);
  g_free (job);
}

static void
keep_progress (const WkRecordingProgress *progress, gpointer data)
{
  WkRecordJob *job = data;

  g_mutex_lock (&job->lock);
  job->progress = *progress;
  job->progress.notes = NULL;
  g_free (job->notes);
  job->notes = wk_join_notes (progress->notes);
  g_mutex_unlock (&job->lock);
}

WkRecordingProgress
wk_record_job_peek (WkRecordJob *job, char **notes)
{
  WkRecordingProgress progress;

  g_mutex_lock (&job->lock);
  progress = job->progress;
  *notes = g_strdup (job->notes);
  g_mutex_unlock (&job->lock);
  return progress;
}

static gboolean
release_application (gpointer application)
{
  g_application_release (application);
  return G_SOURCE_REMOVE;
}

static void
record (GTask *task, gpointer source_object, gpointer data, GCancellable *unused)
{
  WkRecordJob *job = data;
  const WkRecordChoices *choices = &job->choices;
  const WkRecordingControl control = { job->stop, job->cancel, keep_progress, job };
  const WkRecordingTarget target = { .folder = choices->folder };
  const WkAndroidOptions android = { choices->serial, target, wk_record_choices_request (choices) };
  const WkLocalOptions local = { target, choices->limits, (const char *const *) choices->events,
                                 (const char *const *) choices->command };

  /* The back ends tell of a folder that is not there. */
  g_mkdir_with_parents (choices->folder, 0777);
  if (choices->kind == WK_RECORD_LOCAL)
    wk_local_record (&local, &control, &job->result, &job->error);
  else if (choices->kind == WK_RECORD_RECOVER)
    wk_android_recover (&android, &control, &job->result, &job->error);
  else
    wk_android_record (&android, &control, &job->result, &job->error);
  g_task_return_boolean (task, TRUE);
  g_idle_add (release_application, g_application_get_default ());
}

GTask *
wk_record_job_start (WkRecordChoices *choices, gpointer source_object, GAsyncReadyCallback done)
{
  GTask *task = g_task_new (source_object, NULL, done, NULL);
  WkRecordJob *job = g_new (WkRecordJob, 1);

  *job =
      (WkRecordJob){ *choices, g_cancellable_new (), g_cancellable_new (), .notes = g_strdup ("") };
  *choices = (WkRecordChoices){ 0 };
  g_mutex_init (&job->lock);
  g_application_hold (g_application_get_default ());
  wk_task_run_apart (g_object_ref (task), record, job, free_job);
  return task;
}
