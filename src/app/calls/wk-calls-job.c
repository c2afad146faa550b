#include "wk-calls-job.h"

#include "wk-call-style.h"
#include "wk-lookup.h"
#include "wk-task.h"
#include "wk-three-way.h"

#define KEEP(pointer, ref) ((pointer) = (pointer) != NULL ? ref (pointer) : NULL)

/* ---- The survey ---- */

typedef struct
{
  WkTrace *trace;
  GVariant *edits;
  GStrv names;
} Question;

static void
free_question (gpointer data)
{
  Question *question = data;

  wk_trace_unref (question->trace);
  g_variant_unref (question->edits);
  g_strfreev (question->names);
  g_free (question);
}

static void
clear_survey (gpointer data)
{
  WkCallSurvey *survey = data;

  g_ptr_array_unref (survey->sources);
  g_clear_pointer (&survey->origins, wk_origins_unref);
  g_free (survey->app_key);
  g_array_unref (survey->threads);
  g_array_unref (survey->names);
  wk_trace_unref (survey->trace);
}

void
wk_call_survey_unref (WkCallSurvey *survey)
{
  g_atomic_rc_box_release_full (survey, clear_survey);
}

static gboolean
tells_anything (const WkOrigins *origins, const WkTrace *trace)
{
  for (WkCallsiteId id = 0; id < trace->n_callsites; id++)
    if (wk_origins_get (origins, trace->callsites[id].name, trace->callsites[id].module) !=
        WK_ORIGIN_UNKNOWN)
      return TRUE;
  return wk_trace_has_methods (trace);
}

static void
find_origins (WkCallSurvey *survey, GVariant *edits)
{
  g_autoptr (WkOrigins) found = wk_origins_new (survey->trace, NULL);
  const char *const *packages = wk_origins_packages (found);
  g_autofree const char **edited = NULL;

  if (!tells_anything (found, survey->trace))
    return;
  survey->app_key = packages[0] != NULL ? g_strjoinv (" ", (char **) packages)
                                        : g_filename_display_name (survey->trace->path);
  survey->is_edited = g_variant_lookup (edits, survey->app_key, "^a&s", &edited);
  survey->origins =
      survey->is_edited ? wk_origins_new (survey->trace, edited) : g_steal_pointer (&found);
}

static guint32
count_code (const WkTrace *trace, WkUtid utid)
{
  const WkTrackType type =
      wk_trace_has_methods (trace) ? WK_TRACK_THREAD_SLICES : WK_TRACK_THREAD_SAMPLED;
  const WkRows rows = wk_track_all_rows (trace, wk_trace_thread_track (trace, utid, type));

  return rows.end - rows.first;
}

static guint64
rank_of (const WkTrace *trace, WkUtid utid)
{
  const WkUpid upid = trace->threads[utid].upid;
  const gboolean is_main = upid != WK_NONE && trace->processes[upid].main_thread == utid;

  return (guint64) is_main << 32 | count_code (trace, utid);
}

static int
compare_threads (gconstpointer first, gconstpointer second, gpointer trace)
{
  const guint64 a = rank_of (trace, *(const WkUtid *) first);
  const guint64 b = rank_of (trace, *(const WkUtid *) second);

  return WK_THREE_WAY (b, a);
}

static GArray *
find_threads (const WkTrace *trace)
{
  GArray *threads = g_array_new (FALSE, FALSE, sizeof (WkUtid));

  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    if (count_code (trace, utid) > 0)
      g_array_append_val (threads, utid);
  g_array_sort_with_data (threads, compare_threads, (gpointer) trace);
  return threads;
}

static void
survey_in_thread (GTask *task, gpointer source_object, gpointer data, GCancellable *cancellable)
{
  const Question *question = data;
  WkCallSurvey *survey = g_atomic_rc_box_new0 (WkCallSurvey);

  survey->trace = wk_trace_ref (question->trace);
  survey->sources = wk_call_sources_new (survey->trace);
  survey->threads = find_threads (survey->trace);
  survey->names = g_array_new (FALSE, FALSE, sizeof (WkStringId));
  for (guint i = 0; question->names[i] != NULL; i++)
    {
      const WkStringId name = wk_trace_find_string (survey->trace, question->names[i]);

      g_array_append_val (survey->names, name);
    }
  if (survey->trace->n_callsites > 0 || wk_trace_has_methods (survey->trace))
    find_origins (survey, question->edits);
  g_task_return_pointer (task, survey, (GDestroyNotify) wk_call_survey_unref);
}

void
wk_call_survey_run (WkTrace *trace,
                    GVariant *edits,
                    const char *const *names,
                    gpointer source_object,
                    GCancellable *cancellable,
                    GAsyncReadyCallback callback)
{
  GTask *task = g_task_new (source_object, cancellable, callback, NULL);
  Question *question = g_new (Question, 1);

  *question =
      (Question){ wk_trace_ref (trace), g_variant_ref (edits), g_strdupv ((char **) names) };
  wk_task_run (task, survey_in_thread, question, free_question);
}

WkCallSurvey *
wk_call_survey_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}

/* ---- The job ---- */

void
wk_call_results_clear (WkCallResults *results)
{
  for (guint i = 0; i < G_N_ELEMENTS (results->trees); i++)
    g_clear_pointer (&results->trees[i], wk_call_tree_unref);
  g_clear_pointer (&results->search, wk_call_search_unref);
  g_clear_pointer (&results->slice_search, wk_search_unref);
  g_clear_pointer (&results->classes, g_array_unref);
  g_clear_pointer (&results->calls, wk_calls_unref);
}

static void
free_job (gpointer data)
{
  WkCallsJob *job = data;

  wk_call_results_clear (&job->results);
  g_clear_pointer (&job->layout, wk_layout_free);
  wk_call_request_clear (&job->request);
  wk_call_survey_unref (job->survey);
  g_free (job->text);
  g_free (job);
}

static gboolean
do_job (WkCallsJob *job, GCancellable *cancellable, GError **error)
{
  WkCallResults *results = &job->results;
  WkTrace *trace = job->survey->trace;

  if (results->calls == NULL)
    results->calls = wk_calls_new (trace, &job->request, cancellable, error);
  if (results->calls == NULL)
    return FALSE;
  if (*job->text != '\0' && results->search == NULL)
    results->search = wk_call_search_new (results->calls, job->text, cancellable, error);
  if (*job->text != '\0' && results->search == NULL)
    return FALSE;

  switch (job->view)
    {
    case WK_CALLS_CHART:
      if (job->wants_layout)
        job->layout = wk_layout_new_chart (trace, &job->request, job->survey->origins);
      if (*job->text != '\0' && results->slice_search == NULL)
        results->slice_search = wk_search_new (trace, job->text, cancellable, error);
      return *job->text == '\0' || results->slice_search != NULL;
    case WK_CALLS_CLASSES:
      if (results->classes == NULL)
        results->classes = wk_heap_classes_new (trace, &job->request);
      return TRUE;
    default:
      if (results->trees[job->shape] == NULL)
        results->trees[job->shape] =
            wk_call_tree_new (results->calls, job->shape, cancellable, error);
      return results->trees[job->shape] != NULL;
    }
}

static void
work (GTask *task, gpointer source_object, gpointer job, GCancellable *cancellable)
{
  GError *error = NULL;

  if (do_job (job, cancellable, &error))
    g_task_return_pointer (task, job, NULL);
  else
    g_task_return_error (task, error);
}

void
wk_calls_job_run (const WkCallsJob *job,
                  gpointer source_object,
                  GCancellable *cancellable,
                  GAsyncReadyCallback callback)
{
  GTask *task = g_task_new (source_object, cancellable, callback, NULL);
  WkCallsJob *own = g_memdup2 (job, sizeof *job);

  own->survey = g_atomic_rc_box_acquire (job->survey);
  own->text = g_strdup (job->text);
  KEEP (own->request.threads, g_array_ref);
  KEEP (own->request.processes, g_array_ref);
  KEEP (own->request.hidden, g_array_ref);
  KEEP (own->results.calls, wk_calls_ref);
  KEEP (own->results.search, wk_call_search_ref);
  KEEP (own->results.slice_search, wk_search_ref);
  KEEP (own->results.classes, g_array_ref);
  for (guint i = 0; i < G_N_ELEMENTS (own->results.trees); i++)
    KEEP (own->results.trees[i], wk_call_tree_ref);

  wk_task_run (task, work, own, free_job);
}

WkCallsJob *
wk_calls_job_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
