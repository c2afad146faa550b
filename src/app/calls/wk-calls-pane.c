/* What the pane asks for, and the jobs that answer. It works only while it is on the screen. */

#include <glib/gi18n.h>

#include "wk-call-style.h"
#include "wk-calls-pane-private.h"
#include "wk-magnifier.h"
#include "wk-report-table.h"
#include "wk-settings.h"
#include "wk-tab-strip.h"
#include "wk-table-listing.h"

G_DEFINE_FINAL_TYPE (WkCallsPane, wk_calls_pane, ADW_TYPE_BIN)

/* ---- What is asked for ---- */

gboolean
wk_calls_pane_has_view (const WkCallsPane *self, WkCallsView view)
{
  if (self->source == NULL)
    return FALSE;
  if (view == WK_CALLS_CHART)
    return self->source->kind == WK_SOURCE_TIMED || self->source->kind == WK_SOURCE_SAMPLES;
  return view != WK_CALLS_CLASSES || self->source->kind == WK_SOURCE_JAVA_HEAP;
}

const WkMeasure *
wk_calls_pane_measure (const WkCallsPane *self)
{
  for (guint i = 0; i < self->source->n_measures; i++)
    if (self->source->measures[i].kind == self->chosen_measure)
      return &self->source->measures[i];
  return &self->source->measures[0];
}

/* Sections that someone named keep the colours that they have on the timeline. */
WkOrigins *
wk_calls_pane_origins (const WkCallsPane *self)
{
  if (self->source == NULL ||
      (self->source->kind == WK_SOURCE_TIMED && !wk_trace_has_methods (self->survey->trace)))
    return NULL;
  return self->survey->origins;
}

gboolean
wk_calls_pane_offers_threads (const WkCallsPane *self)
{
  return self->source != NULL && self->survey->threads->len > 1 &&
         (self->source->kind == WK_SOURCE_SAMPLES || wk_trace_has_methods (self->survey->trace));
}

static WkTreeShape
shape_of_view (const WkCallsPane *self)
{
  if (self->view == WK_CALLS_FLAME && gtk_toggle_button_get_active (self->invert_button))
    return WK_TREE_INVERTED;
  return self->view == WK_CALLS_BOTTOM_UP ? WK_TREE_BOTTOM_UP : WK_TREE_TOP_DOWN;
}

/* Its arrays are new references. */
static WkCallRequest
make_request (const WkCallsPane *self)
{
  WkCallRequest request = wk_call_request (self->survey->trace, self->source);

  request.measure = wk_calls_pane_measure (self)->kind;
  request.hidden = g_array_new (FALSE, FALSE, sizeof (WkStringId));
  for (guint i = 0; i < self->filters->len; i++)
    {
      const WkCallFilter *filter = &g_array_index (self->filters, WkCallFilter, i);

      if (filter->is_focus)
        request.focus = filter->name;
      else
        g_array_append_vals (request.hidden, &filter->name, 1);
    }

  if (self->dump != WK_NONE)
    {
      const WkHeapDump *dump = &self->source->dumps[self->dump];

      request.range = (WkRange){ dump->time, dump->time + 1 };
      request.processes = g_array_new (FALSE, FALSE, sizeof (WkUpid));
      g_array_append_vals (request.processes, &dump->upid, 1);
      return request;
    }
  request.range = self->scope.range;
  if (self->thread != WK_NONE)
    {
      request.threads = g_array_new (FALSE, FALSE, sizeof (WkUtid));
      g_array_append_val (request.threads,
                          g_array_index (self->survey->threads, WkUtid, self->thread));
      return request;
    }
  request.threads = self->scope.threads != NULL ? g_array_ref (self->scope.threads) : NULL;
  request.processes = self->scope.processes != NULL ? g_array_ref (self->scope.processes) : NULL;
  return request;
}

/* ---- Showing ---- */

static const char *
describe_nothing (const WkCallsPane *self)
{
  if (self->filters->len > 0 && wk_calls_info (self->results.calls)->n_read > 0)
    return _("Nothing is left after the focus and the hidden functions");
  if (wk_call_source_is_heap (self->source))
    return _("This heap has nothing in the selected time and processes");
  return self->source->kind == WK_SOURCE_SAMPLES ? _("No samples in the selected time and threads")
                                                 : _("No calls in the selected time and threads");
}

void
wk_calls_pane_show_nothing (WkCallsPane *self, const char *why)
{
  gtk_label_set_text (self->placeholder, why);
  gtk_widget_set_visible (GTK_WIDGET (self->placeholder), *why != '\0');
}

void
wk_calls_pane_clear_views (WkCallsPane *self)
{
  wk_flame_chart_show (self->flame, NULL, NULL, NULL, FALSE);
  wk_call_table_show (self->top_down, NULL, NULL, NULL);
  wk_call_table_show (self->bottom_up, NULL, NULL, NULL);
  wk_class_table_show (self->classes, NULL, NULL, "");
  wk_timeline_set_search (self->chart, NULL);
}

static void
show_results (WkCallsPane *self)
{
  const WkCallResults *results = &self->results;
  const WkCallsInfo *info = wk_calls_info (results->calls);
  const gboolean is_tree = self->view == WK_CALLS_TOP_DOWN || self->view == WK_CALLS_BOTTOM_UP;
  WkCallTree *tree = results->trees[shape_of_view (self)];
  WkOrigins *origins = wk_calls_pane_origins (self);
  gboolean is_empty = info->n_stacks == 0;

  if (self->view == WK_CALLS_CHART)
    {
      wk_timeline_set_search (self->chart, results->slice_search);
      is_empty = info->n_read == 0;
    }
  else if (self->view == WK_CALLS_FLAME)
    {
      wk_flame_chart_show (self->flame, is_empty ? NULL : tree, results->search, origins,
                           self->keeps_place);
      self->keeps_place = TRUE;
    }
  else if (is_tree)
    wk_call_table_show (self->view == WK_CALLS_TOP_DOWN ? self->top_down : self->bottom_up, tree,
                        results->search, origins);
  else
    {
      wk_class_table_show (self->classes, info->trace, results->classes,
                           gtk_editable_get_text (self->entry));
      is_empty = results->classes->len == 0;
    }
  wk_calls_pane_show_nothing (self, is_empty ? describe_nothing (self) : "");
}

/* ---- Jobs: one at a time ---- */

void
wk_calls_pane_show_busy (WkCallsPane *self, gboolean busy)
{
  gtk_spinner_set_spinning (self->spinner, busy);
  wk_widget_set_faded (self->views, busy);
}

static void
on_out_of_patience (gpointer self)
{
  wk_calls_pane_show_busy (self, TRUE);
}

void
wk_calls_pane_give_up_job (WkCallsPane *self)
{
  g_cancellable_cancel (self->job);
  g_clear_object (&self->job);
  wk_patience_stop (&self->patience);
}

static void
on_job_done (GObject *object, GAsyncResult *result, gpointer user_data)
{
  WkCallsPane *self = WK_CALLS_PANE (object);
  g_autoptr (GError) error = NULL;
  WkCallsJob *job = wk_calls_job_finish (result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  wk_calls_pane_give_up_job (self);
  wk_call_results_clear (&self->results);
  /* Another view or text is wanted by now, of the same calls. */
  if (job != NULL && self->is_stale)
    {
      self->results.calls = wk_calls_ref (job->results.calls);
      wk_calls_pane_refresh (self);
      return;
    }

  wk_calls_pane_show_busy (self, FALSE);
  if (job == NULL)
    {
      wk_calls_pane_clear_views (self);
      wk_calls_pane_show_nothing (self, error->message);
    }
  else
    {
      self->results = job->results;
      job->results = (WkCallResults){ 0 };
      if (job->layout != NULL)
        wk_timeline_set_chart (self->chart, g_steal_pointer (&job->layout),
                               wk_call_scope_view (&self->scope, self->survey->trace));
      self->chart_is_stale &= !job->wants_layout;
      show_results (self);
    }
  wk_calls_pane_update_bars (self);
}

static void
start_job_if_stale (WkCallsPane *self)
{
  WkCallsJob job;

  if (!self->is_stale || self->job != NULL || self->source == NULL ||
      !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  job = (WkCallsJob){
    .survey = self->survey,
    .request = make_request (self),
    .view = self->view,
    .shape = shape_of_view (self),
    .text = (char *) gtk_editable_get_text (self->entry),
    .wants_layout = self->view == WK_CALLS_CHART && self->chart_is_stale,
    .results = self->results,
  };
  self->is_stale = FALSE;
  self->job = g_cancellable_new ();
  wk_patience_start (&self->patience, on_out_of_patience, self);
  wk_calls_job_run (&job, self, self->job, on_job_done);
  wk_call_request_clear (&job.request);
}

void
wk_calls_pane_refresh (WkCallsPane *self)
{
  /* Merging the stacks is most of the work, so that is not begun again for each typed letter. */
  if (self->results.calls != NULL)
    wk_calls_pane_give_up_job (self);
  self->is_stale = TRUE;
  start_job_if_stale (self);
  wk_calls_pane_update_bars (self);
}

void
wk_calls_pane_ask_again (WkCallsPane *self, gboolean keeps_place)
{
  wk_calls_pane_give_up_job (self);
  wk_calls_pane_stop_stepping (self);
  wk_call_results_clear (&self->results);
  self->keeps_place &= keeps_place;
  self->chart_is_stale |= !keeps_place;
  wk_calls_pane_refresh (self);
}

void
wk_calls_pane_set_view (WkCallsPane *self, WkCallsView view)
{
  static const char *const names[WK_N_CALLS_VIEWS] = {
    "chart", "flame", "top-down", "bottom-up", "classes",
  };

  self->view = view;
  gtk_stack_set_visible_child_name (self->views, names[view]);
  wk_calls_pane_refresh (self);
}

void
wk_calls_pane_set_source (WkCallsPane *self, const WkCallSource *source)
{
  self->source = source;
  self->dump = WK_NONE;
  if (!wk_calls_pane_offers_threads (self))
    self->thread = WK_NONE;
  if (source != NULL && !wk_calls_pane_has_view (self, self->view))
    wk_calls_pane_set_view (self, WK_CALLS_FLAME);
}

void
wk_calls_pane_choose_thread (WkCallsPane *self, guint place)
{
  const WkCallSurvey *survey = self->survey;

  self->thread = place;
  self->has_chosen_thread = TRUE;
  self->chosen_tid =
      place != WK_NONE ? survey->trace->threads[g_array_index (survey->threads, WkUtid, place)].tid
                       : G_MININT64;
}

/* ---- The object ---- */

static GtkWidget *
widget_of_view (WkCallsPane *self)
{
  GtkWidget *const widgets[WK_N_CALLS_VIEWS] = {
    GTK_WIDGET (self->chart),
    GTK_WIDGET (self->flame),
    GTK_WIDGET (wk_call_table_get_table (self->top_down)),
    GTK_WIDGET (wk_call_table_get_table (self->bottom_up)),
    GTK_WIDGET (self->class_table),
  };

  return widgets[self->view];
}

static gboolean
wk_calls_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (widget_of_view (WK_CALLS_PANE (widget)));
}

WkTimeline *
wk_calls_pane_get_chart (WkCallsPane *self)
{
  return self->chart;
}

gboolean
wk_calls_pane_is_settled (WkCallsPane *self)
{
  if (self->surveying != NULL || self->job != NULL || self->stepping != NULL ||
      wk_call_table_is_busy (self->top_down) || wk_call_table_is_busy (self->bottom_up) ||
      wk_table_is_listing (self->class_table) || wk_table_is_listing (self->report_table))
    return FALSE;
  if (self->source == NULL || !gtk_widget_get_mapped (widget_of_view (self)) ||
      gtk_widget_get_visible (GTK_WIDGET (self->placeholder)))
    return TRUE;
  if (self->view == WK_CALLS_CHART)
    return wk_timeline_is_settled (self->chart);
  return self->view != WK_CALLS_FLAME || wk_flame_chart_get_boxes (self->flame) != NULL;
}

static void
wk_calls_pane_dispose (GObject *object)
{
  WkCallsPane *self = WK_CALLS_PANE (object);

  if (self->session != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->session, self);
      wk_calls_pane_drop_trace (self);
      g_clear_object (&self->session);
      g_clear_object (&self->chart_session);
    }
  G_OBJECT_CLASS (wk_calls_pane_parent_class)->dispose (object);
}

static void
wk_calls_pane_finalize (GObject *object)
{
  WkCallsPane *self = WK_CALLS_PANE (object);

  g_array_unref (self->filters);
  g_free (self->chosen_source);
  G_OBJECT_CLASS (wk_calls_pane_parent_class)->finalize (object);
}

#define BIND(name) gtk_widget_class_bind_template_child (widget_class, WkCallsPane, name)

static void
wk_calls_pane_class_init (WkCallsPaneClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = wk_calls_pane_dispose;
  G_OBJECT_CLASS (class)->finalize = wk_calls_pane_finalize;
  widget_class->grab_focus = wk_calls_pane_grab_focus;
  g_signal_new ("changed", WK_TYPE_CALLS_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                0);

  g_type_ensure (WK_TYPE_CALL_TABLE);
  g_type_ensure (WK_TYPE_FLAME_CHART);
  g_type_ensure (WK_TYPE_MAGNIFIER);
  g_type_ensure (WK_TYPE_LEGEND);
  g_type_ensure (WK_TYPE_TABLE);
  g_type_ensure (WK_TYPE_TAB_STRIP);
  gtk_widget_class_set_css_name (widget_class, "calls");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/wakeline/Wakeline/calls-pane.ui");
  BIND (pages);
  BIND (tab_box);
  BIND (view_button);
  BIND (spinner);
  BIND (matches);
  BIND (entry);
  BIND (invert_button);
  BIND (zoom_out_button);
  BIND (heaviest_button);
  BIND (sources);
  BIND (measures);
  BIND (threads);
  BIND (dumps);
  BIND (summary);
  BIND (whole_button);
  BIND (caveats);
  BIND (legend);
  BIND (filter_bar);
  BIND (filter_box);
  BIND (report_table);
  BIND (views);
  BIND (chart_box);
  BIND (chart_note);
  BIND (flame);
  BIND (flame_scrollbar);
  BIND (top_down);
  BIND (bottom_up);
  BIND (class_table);
  BIND (placeholder);
  BIND (function_menu);
  BIND (view_menu);
  BIND (file_menu);
  BIND (pane_menu);
}

static void
clear_filter (gpointer filter)
{
  g_free (((WkCallFilter *) filter)->text);
}

static void
set_up_table (WkCallsPane *self, WkTable *table, GMenuModel *menu, const char *label)
{
  wk_table_set_extra_menu (table, menu);
  gtk_accessible_update_property (GTK_ACCESSIBLE (table), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  g_signal_connect_object (table, "message", G_CALLBACK (wk_session_message), self->session,
                           G_CONNECT_SWAPPED);
}

static void
wk_calls_pane_init (WkCallsPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->view = WK_CALLS_FLAME;
  self->dump = self->thread = WK_NONE;
  self->filters = g_array_new (FALSE, FALSE, sizeof (WkCallFilter));
  g_array_set_clear_func (self->filters, clear_filter);

  self->chart_session = wk_session_new ();
  self->chart = wk_timeline_new_chart (self->chart_session, self->function_menu);
  gtk_widget_set_vexpand (GTK_WIDGET (self->chart), TRUE);
  gtk_box_prepend (self->chart_box, wk_magnifier_new (GTK_WIDGET (self->chart)));
  g_settings_bind (wk_settings_get (), "name-width", self->chart, "name-width",
                   G_SETTINGS_BIND_GET);
  self->classes = wk_class_table_attach (self->class_table);
  wk_calls_pane_init_bars (self);

  g_signal_connect_swapped (self->legend, "edited", G_CALLBACK (wk_calls_pane_on_packages_edited),
                            self);
  g_signal_connect_object (wk_settings_get (), "changed::" PACKAGES_KEY,
                           G_CALLBACK (wk_calls_pane_on_packages_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_after (self, "map", G_CALLBACK (start_job_if_stale), NULL);
}

GtkWidget *
wk_calls_pane_new (WkSession *session)
{
  WkCallsPane *self = g_object_new (WK_TYPE_CALLS_PANE, NULL);
  g_autoptr (GMenu) node_menu = g_menu_new ();
  GMenuModel *menu = G_MENU_MODEL (node_menu);

  g_menu_append_section (node_menu, NULL, self->function_menu);
  g_menu_append_section (node_menu, NULL, self->view_menu);
  g_menu_append_section (self->pane_menu, NULL, menu);
  g_menu_append_section (self->pane_menu, NULL, self->file_menu);
  wk_flame_chart_set_up (self->flame, self->flame_scrollbar, menu);

  self->session = g_object_ref (session);
  set_up_table (self, wk_call_table_get_table (self->top_down), menu, _("Top Down"));
  set_up_table (self, wk_call_table_get_table (self->bottom_up), menu, _("Bottom Up"));
  set_up_table (self, self->class_table, self->function_menu, _("Classes"));
  set_up_table (self, self->report_table, NULL, _("Matrix Reports"));
  wk_report_table_attach (self->report_table, session);
  g_signal_connect_swapped (session, "trace-changed", G_CALLBACK (wk_calls_pane_on_trace_changed),
                            self);
  g_signal_connect_swapped (session, "selection-changed",
                            G_CALLBACK (wk_calls_pane_on_selection_changed), self);
  wk_calls_pane_on_trace_changed (self);
  return GTK_WIDGET (self);
}
