/* The work that the list does on other threads, and when it starts. */

#include "wk-list-pane-private.h"
#include "wk-task.h"
#include "wk-widgets.h"

#include <glib/gi18n.h>

/* A search that is over sooner shows no progress at all. */
#define PROGRESS_INTERVAL_MS 120

/* ---- Filtering ---- */

static gboolean
show_progress (gpointer data)
{
  WkListPane *self = data;

  gtk_progress_bar_set_fraction (self->progress, wk_event_filter_progress (self->filter));
  gtk_widget_show (GTK_WIDGET (self->progress));
  gtk_widget_show (self->stop_button);
  gtk_label_set_text (self->count, _("Searching…"));
  return G_SOURCE_CONTINUE;
}

void
wk_list_pane_stop_filtering (WkListPane *self)
{
  wk_cancellable_drop (&self->filtering);
  g_clear_handle_id (&self->progress_source, g_source_remove);
  self->filter = NULL;
  gtk_widget_hide (GTK_WIDGET (self->progress));
  gtk_widget_hide (self->stop_button);
}

static void
run_filter (GTask *task, gpointer source, gpointer filter, GCancellable *cancellable)
{
  GError *error = NULL;
  WkEventSet *set = wk_event_filter_run (filter, cancellable, &error);

  wk_task_return (task, set, (GDestroyNotify) wk_event_set_unref, error);
}

/* Tasks do not keep the pane alive: it cancels them before it goes. */
static void
on_filtered (GObject *source, GAsyncResult *result, gpointer user_data)
{
  WkListPane *self = user_data;
  g_autoptr (GError) error = NULL;
  WkEventSet *set = g_task_propagate_pointer (G_TASK (result), &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  wk_list_pane_stop_filtering (self);
  self->range = self->filter_range;
  wk_list_pane_take_set (self, set);
  if (set != NULL)
    wk_list_pane_catch_up (self, WK_STALE_PLACE);
  else
    wk_label_show_or_hide (self->problem, error->message);
}

static void
start_filtering (WkListPane *self)
{
  WkTrace *trace = wk_session_get_trace (self->session);
  g_autoptr (WkEventFilter) filter =
      self->kind->is_log ? wk_event_filter_new_for_log (trace) : wk_event_filter_new (trace);
  const char *pattern = gtk_editable_get_text (self->pattern);
  g_autoptr (GError) error = NULL;

  wk_list_pane_stop_filtering (self);
  g_free (self->filter_pattern);
  self->filter_pattern = g_strdup (pattern);
  if (*pattern != '\0' && !wk_event_filter_set_pattern (filter, pattern, &error))
    {
      gtk_widget_add_css_class (GTK_WIDGET (self->pattern), "error");
      wk_label_show_or_hide (self->problem, error->message);
      wk_list_pane_take_set (self, NULL);
      return;
    }
  gtk_widget_remove_css_class (GTK_WIDGET (self->pattern), "error");
  wk_label_show_or_hide (self->problem, NULL);
  for (guint i = 0; i < WK_LIST_FACETS; i++)
    wk_event_chooser_apply (self->choosers[i], filter);

  /* Only reading lines is slow enough to be worth doing again for each new view. */
  self->filter_range =
      *pattern != '\0' ? wk_list_pane_wanted_range (self) : (WkRange){ G_MININT64, G_MAXINT64 };
  if (*pattern != '\0')
    wk_event_filter_set_range (filter, self->filter_range);

  self->filter = filter;
  self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, self);
  wk_task_run (g_task_new (NULL, wk_cancellable_renew (&self->filtering), on_filtered, self),
               run_filter, g_steal_pointer (&filter), (GDestroyNotify) wk_event_filter_free);
}

/* ---- The choosers' lists ---- */

typedef struct
{
  WkTrace *trace;
  const WkEventFacet *facets;
} Counting;

static void
counting_free (gpointer counting)
{
  wk_trace_unref (((Counting *) counting)->trace);
  g_free (counting);
}

static void
count_events (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Counting *counting = data;
  GPtrArray *lists = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < WK_LIST_FACETS; i++)
    if (!g_cancellable_is_cancelled (cancellable))
      g_ptr_array_add (lists, wk_event_choices_new (counting->trace, counting->facets[i]));
  g_task_return_pointer (task, lists, (GDestroyNotify) g_ptr_array_unref);
}

static void
on_counted (GObject *source, GAsyncResult *result, gpointer user_data)
{
  WkListPane *self = user_data;
  g_autoptr (GPtrArray) lists = g_task_propagate_pointer (G_TASK (result), NULL);

  if (lists == NULL)
    return;
  g_clear_object (&self->counting);
  for (guint i = 0; i < WK_LIST_FACETS; i++)
    {
      wk_event_chooser_set_choices (self->choosers[i], lists->pdata[i]);
      gtk_widget_set_visible (GTK_WIDGET (self->choosers[i]),
                              g_list_model_get_n_items (lists->pdata[i]) > 0);
    }
  wk_list_pane_catch_up (self, 0);
}

static void
start_counting (WkListPane *self)
{
  Counting *counting = g_new (Counting, 1);

  *counting = (Counting){ wk_trace_ref (wk_session_get_trace (self->session)), self->kind->facets };
  wk_task_run (g_task_new (NULL, wk_cancellable_renew (&self->counting), on_counted, self),
               count_events, counting, counting_free);
}

/* ---- Keeping up ---- */

static gboolean
holds (WkRange outer, WkRange inner)
{
  return outer.start <= inner.start && inner.end <= outer.end;
}

/* Ticks that were made in a preview have no ids in the whole trace until it has been counted. */
static gboolean
awaits_choices (WkListPane *self)
{
  for (guint i = 0; i < WK_LIST_FACETS; i++)
    if (self->counting != NULL && wk_event_chooser_has_ticks (self->choosers[i]))
      return TRUE;
  return FALSE;
}

void
wk_list_pane_catch_up (WkListPane *self, WkStale stale)
{
  self->stale |= stale;
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)) || wk_session_get_trace (self->session) == NULL)
    return;

  if (self->stale & WK_STALE_CHOICES)
    start_counting (self);
  self->stale &= ~WK_STALE_CHOICES;
  if (awaits_choices (self))
    return;

  if (self->filter != NULL
          ? !holds (self->filter_range, wk_list_pane_wanted_range (self))
          : self->set != NULL && !holds (self->range, wk_list_pane_wanted_range (self)))
    self->stale |= WK_STALE_SET;
  if (self->stale & WK_STALE_SET)
    start_filtering (self);
  else if ((self->stale & WK_STALE_PLACE) && self->set != NULL && self->filter == NULL)
    {
      wk_list_pane_show_rows (self);
      wk_list_pane_go_to_view (self);
    }
  self->stale = 0;
}

void
wk_list_pane_stop_work (WkListPane *self)
{
  self->stale |= (self->filtering != NULL ? WK_STALE_SET : 0);
  self->stale |= (self->counting != NULL ? WK_STALE_CHOICES : 0);
  wk_list_pane_stop_filtering (self);
  wk_cancellable_drop (&self->counting);
}
