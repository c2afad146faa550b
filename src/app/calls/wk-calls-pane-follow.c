/* How the pane follows the selection and the trace. */

#include <glib/gi18n.h>

#include "wk-call-style.h"
#include "wk-calls-pane-private.h"
#include "wk-navigate.h"
#include "wk-report-table.h"
#include "wk-settings.h"

/* ---- Following the selection ---- */

static gboolean
shows_source (const WkCallsPane *self, WkTrackId track, const WkCallSource *source)
{
  return wk_call_sources_of_track (self->survey->sources, self->survey->trace, track) == source;
}

/* The user's choice; else the best of those that the selected tracks show; else the best of all. */
static const WkCallSource *
pick_source (const WkCallsPane *self)
{
  const WkSelection *selection = &self->scope.selection;
  const WkTrace *trace = self->survey->trace;
  const GPtrArray *sources = self->survey->sources;
  const WkCallSource *chosen =
      self->chosen_source != NULL ? wk_call_sources_find (sources, self->chosen_source) : NULL;
  const WkCallSource *own =
      selection->kind == WK_SELECTION_ROW
          ? wk_call_sources_of_track (sources, trace, wk_row_lane (trace, selection->id)->track)
          : NULL;

  if (own != NULL &&
      (chosen == NULL || wk_call_source_is_heap (own) || wk_call_source_is_heap (chosen)))
    return own;
  if (chosen != NULL)
    return chosen;

  for (guint i = 0; i < sources->len; i++)
    {
      for (guint j = 0; selection->tracks != NULL && j < selection->tracks->len; j++)
        if (shows_source (self, g_array_index (selection->tracks, WkTrackId, j), sources->pdata[i]))
          return sources->pdata[i];
      for (guint j = 0; selection->kind == WK_SELECTION_THREAD && j < WK_N_THREAD_TRACKS; j++)
        if (trace->threads[selection->id].tracks[j] != WK_NONE &&
            shows_source (self, trace->threads[selection->id].tracks[j], sources->pdata[i]))
          return sources->pdata[i];
    }
  return sources->len > 0 ? sources->pdata[0] : NULL;
}

static void
follow_selection (WkCallsPane *self)
{
  const WkSelection *selection = wk_session_get_selection (self->session);
  const WkTrace *trace = self->survey->trace;

  wk_call_scope_set (&self->scope, trace, selection);
  if (self->scope.threads != NULL || self->scope.processes != NULL)
    wk_calls_pane_choose_thread (self, WK_NONE);
  wk_calls_pane_set_source (self, pick_source (self));
  if (self->source != NULL && wk_selection_is_heap_dump (trace, selection))
    for (guint i = 0; i < self->source->n_dumps; i++)
      if (self->source->dumps[i].time == wk_row_start (trace, selection->id) &&
          self->source->dumps[i].upid == wk_row_track (trace, selection->id)->owner)
        self->dump = i;
  wk_calls_pane_ask_again (self, FALSE);
}

void
wk_calls_pane_on_selection_changed (WkCallsPane *self)
{
  const WkSelection *selection = wk_session_get_selection (self->session);

  if (self->survey != NULL && !self->is_selecting &&
      wk_selection_has_calls (self->survey->trace, selection) &&
      (!wk_selection_equal (selection, &self->scope.selection) ||
       wk_selection_is_heap_dump (self->survey->trace, selection)))
    follow_selection (self);
}

/* ---- Following the trace ---- */

static void
take_origins (WkCallsPane *self, WkCallSurvey *survey)
{
  if (survey->origins != NULL)
    wk_legend_set_packages (self->legend, wk_origins_packages (survey->origins), survey->is_edited);
  wk_session_set_origins (self->session, survey->origins);
  wk_session_set_origins (self->chart_session, survey->origins);
}

/* The thread that the user chose before the file was read again. Else a method trace begins with
 * its main thread: in wall time, the waits of all the others would crowd that out. */
static guint
first_thread (const WkCallsPane *self)
{
  const WkTrace *trace = self->survey->trace;
  const GArray *threads = self->survey->threads;
  const gboolean is_method_trace = wk_trace_has_methods (trace) && trace->n_matrix_reports == 0;

  for (guint i = 0; i < threads->len; i++)
    {
      const WkThread *thread = &trace->threads[g_array_index (threads, WkUtid, i)];

      if (self->has_chosen_thread
              ? thread->tid == self->chosen_tid
              : is_method_trace && g_str_equal (wk_trace_string (trace, thread->name), "main"))
        return i;
    }
  return WK_NONE;
}

static void
on_surveyed (GObject *object, GAsyncResult *result, gpointer user_data)
{
  WkCallsPane *self = WK_CALLS_PANE (object);
  WkCallSurvey *survey = wk_call_survey_finish (result);
  WkCallSurvey *old = self->survey;

  if (survey == NULL)
    return;
  g_clear_object (&self->surveying);
  self->survey = survey;
  take_origins (self, survey);

  /* Only the app's packages are others. */
  if (old != NULL)
    {
      self->source = wk_call_sources_find (survey->sources, self->source->id);
      wk_call_survey_unref (old);
      wk_calls_pane_refresh (self);
      return;
    }

  for (guint i = self->filters->len; i-- > 0;)
    {
      g_array_index (self->filters, WkCallFilter, i).name =
          g_array_index (survey->names, WkStringId, i);
      if (g_array_index (survey->names, WkStringId, i) == WK_NONE)
        g_array_remove_index (self->filters, i);
    }
  gtk_stack_set_visible_child_name (self->pages, survey->sources->len > 0 ? "calls" : "none");
  wk_calls_pane_update_filters (self);
  self->thread = first_thread (self);
  follow_selection (self);
}

static void
stop_surveying (WkCallsPane *self)
{
  g_cancellable_cancel (self->surveying);
  g_clear_object (&self->surveying);
}

static void
start_survey (WkCallsPane *self)
{
  WkTrace *trace = wk_session_get_trace (self->session);
  g_autoptr (GVariant) edits = g_settings_get_value (wk_settings_get (), PACKAGES_KEY);
  g_autofree const char **names = g_new0 (const char *, self->filters->len + 1);

  stop_surveying (self);
  if (trace == NULL)
    return;
  for (guint i = 0; i < self->filters->len; i++)
    names[i] = g_array_index (self->filters, WkCallFilter, i).text;
  self->surveying = g_cancellable_new ();
  wk_call_survey_run (trace, edits, names, self, self->surveying, on_surveyed);
}

void
wk_calls_pane_drop_trace (WkCallsPane *self)
{
  stop_surveying (self);
  wk_calls_pane_give_up_job (self);
  wk_calls_pane_stop_stepping (self);
  wk_calls_pane_clear_views (self);
  wk_call_results_clear (&self->results);
  wk_call_scope_clear (&self->scope);
  self->source = NULL;
  self->thread = WK_NONE;
  g_clear_pointer (&self->survey, wk_call_survey_unref);
}

void
wk_calls_pane_on_trace_changed (WkCallsPane *self)
{
  wk_calls_pane_drop_trace (self);
  if (wk_session_get_replaced_trace (self->session) == NULL)
    {
      g_array_set_size (self->filters, 0);
      g_clear_pointer (&self->chosen_source, g_free);
      self->has_chosen_thread = FALSE;
    }
  wk_session_set_trace (self->chart_session, wk_session_get_trace (self->session));
  wk_calls_pane_show_busy (self, FALSE);
  wk_calls_pane_show_nothing (self, "");
  wk_calls_pane_update_filters (self);
  wk_calls_pane_update_bars (self);
  start_survey (self);
}

void
wk_calls_pane_on_packages_edited (WkCallsPane *self, const char *const *packages)
{
  g_autoptr (GVariant) edits = g_settings_get_value (wk_settings_get (), PACKAGES_KEY);
  GVariantBuilder builder;
  GVariantIter iter;
  const char *key;
  GVariant *value;

  if (self->survey == NULL || self->survey->app_key == NULL)
    return;
  g_variant_builder_init (&builder, g_variant_get_type (edits));
  g_variant_iter_init (&iter, edits);
  while (g_variant_iter_loop (&iter, "{&s@as}", &key, &value))
    if (!g_str_equal (key, self->survey->app_key))
      g_variant_builder_add (&builder, "{s@as}", key, value);
  if (packages != NULL)
    g_variant_builder_add (&builder, "{s^as}", self->survey->app_key, packages);
  g_settings_set_value (wk_settings_get (), PACKAGES_KEY, g_variant_builder_end (&builder));
}

void
wk_calls_pane_on_packages_changed (WkCallsPane *self)
{
  if (self->session != NULL && (self->survey == NULL || self->source != NULL))
    start_survey (self);
}
