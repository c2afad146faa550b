/* What the user can ask of the pane, and of the function that is selected in it. */

#include <glib/gi18n.h>

#include "wk-calls-pane-private.h"
#include "wk-lookup.h"
#include "wk-navigate.h"
#include "wk-task.h"

/* ---- The selected function ---- */

typedef struct
{
  WkStringId name; /* or WK_NONE */
  WkCallTree *tree;
  const WkCallNode *node; /* in a tree or the Flame Chart */
  WkRow row;              /* in the Call Chart, else WK_NONE */
} Function;

static WkCallTable *
tree_view (const WkCallsPane *self)
{
  if (self->view == WK_CALLS_TOP_DOWN)
    return self->top_down;
  return self->view == WK_CALLS_BOTTOM_UP ? self->bottom_up : NULL;
}

static Function
selected_function (WkCallsPane *self)
{
  const WkSelection *in_chart = wk_session_get_selection (self->chart_session);
  Function function = { .name = WK_NONE, .row = WK_NONE };

  if (self->view == WK_CALLS_FLAME)
    function.node = wk_flame_chart_get_cursor (self->flame, &function.tree);
  else if (tree_view (self) != NULL)
    function.node = wk_call_table_get_cursor (tree_view (self), &function.tree);
  else if (self->view == WK_CALLS_CLASSES)
    function.name = wk_class_table_get_cursor (self->classes);
  else if (in_chart->kind == WK_SELECTION_ROW)
    {
      function.row = in_chart->id;
      function.name = self->survey->trace->data[function.row].slice.name;
    }
  if (function.node != NULL)
    function.name = function.node->name;
  return function;
}

static char *
stack_of (const WkTrace *trace, const Function *function)
{
  GString *text;

  if (function->node != NULL)
    return wk_call_tree_stack_text (function->tree, function->node);
  text = g_string_new (wk_trace_string (trace, function->name));
  for (WkRow row = function->row; row != WK_NONE && (row = wk_row_parent (trace, row)) != WK_NONE;)
    g_string_append_printf (text, "\n%s", wk_slice_name (trace, row));
  return g_string_free (text, FALSE);
}

static void
copy (WkCallsPane *self, const Function *function, gboolean whole_stack)
{
  const WkTrace *trace = self->survey->trace;
  g_autofree char *stack = whole_stack ? stack_of (trace, function) : NULL;

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)),
                          whole_stack ? stack : wk_trace_string (trace, function->name));
  wk_session_message (self->session, whole_stack ? _("Copied the stack") : _("Copied the name"));
}

/* The Call Chart and the classes are not filtered, so the Flame Chart shows what came of it. */
static void
add_filter (WkCallsPane *self, WkStringId name, gboolean is_focus)
{
  WkCallFilter filter = { is_focus, NULL, name };

  for (guint i = self->filters->len; i-- > 0;)
    if (g_array_index (self->filters, WkCallFilter, i).name == name)
      g_array_remove_index (self->filters, i);
  filter.text = g_strdup (wk_trace_string (self->survey->trace, name));
  g_array_append_val (self->filters, filter);
  wk_calls_pane_update_filters (self);
  wk_calls_pane_ask_again (self, !is_focus);
  if (self->view == WK_CALLS_CHART || self->view == WK_CALLS_CLASSES)
    wk_calls_pane_run (self, (WkCallsCommand) WK_CALLS_FLAME);
}

static void
keep_filters (WkCallsPane *self, guint count)
{
  g_array_set_size (self->filters, count);
  wk_calls_pane_update_filters (self);
  wk_calls_pane_ask_again (self, TRUE);
}

/* ---- Stepping ---- */

typedef struct
{
  WkCalls *calls;
  WkStringId name;
  gboolean forwards;
  WkCallPlace place;
  gboolean wrapped;
} Step;

static void
free_step (gpointer data)
{
  Step *step = data;

  wk_calls_unref (step->calls);
  g_free (step);
}

static WkCallPlace
outer_place (gboolean forwards)
{
  return (WkCallPlace){ .range.start = forwards ? 0 : WK_TIME_MAX, .id = WK_NONE };
}

static void
step_in_thread (GTask *task, gpointer source_object, gpointer data, GCancellable *cancellable)
{
  Step *step = data;
  const WkRow from = step->place.id != WK_NONE ? step->place.row : WK_NONE;
  gboolean found;

  /* Many samples make one span. */
  do
    found = wk_calls_step (step->calls, step->name, step->forwards, &step->place, cancellable);
  while (found && from != WK_NONE && step->place.row == from);

  if (!found)
    {
      step->wrapped = TRUE;
      step->place = outer_place (step->forwards);
      found = wk_calls_step (step->calls, step->name, step->forwards, &step->place, cancellable);
    }
  g_task_return_boolean (task, found);
}

static void
on_stepped (GObject *object, GAsyncResult *result, gpointer user_data)
{
  WkCallsPane *self = WK_CALLS_PANE (object);
  const Step *step = g_task_get_task_data (G_TASK (result));
  const WkCallPlace *place = &step->place;
  g_autoptr (GError) error = NULL;
  const gboolean found = g_task_propagate_boolean (G_TASK (result), &error);

  if (error != NULL)
    return;
  g_clear_object (&self->stepping);
  if (!found)
    {
      wk_session_message (self->session, _("No calls in the selected time and threads"));
      return;
    }

  self->stepped_name = step->name;
  self->place = *place;
  self->is_selecting = TRUE;
  if (place->row != WK_NONE)
    wk_session_go_to (self->session, &(WkSelection){ WK_SELECTION_ROW, place->row });
  else if (place->event != WK_NONE)
    wk_session_go_to (self->session, &(WkSelection){ WK_SELECTION_EVENT, place->event });
  else
    wk_session_go_to_time (self->session, place->range.start);
  self->is_selecting = FALSE;
  if (self->view == WK_CALLS_CHART && place->row != WK_NONE)
    wk_session_go_to (self->chart_session, &(WkSelection){ WK_SELECTION_ROW, place->row });
  if (step->wrapped)
    wk_session_message (self->session, step->forwards ? _("Back at the first call")
                                                      : _("Back at the last call"));
}

void
wk_calls_pane_stop_stepping (WkCallsPane *self)
{
  g_cancellable_cancel (self->stepping);
  g_clear_object (&self->stepping);
  self->stepped_name = WK_NONE;
}

/* It goes on from the last step, or begins at the call that is selected in the Call Chart, or at
 * the first or the last call. */
static void
step_to_call (WkCallsPane *self, const Function *function, gboolean forwards)
{
  Step *step;

  if (self->results.calls == NULL || self->stepping != NULL)
    return;

  step = g_new (Step, 1);
  *step = (Step){ wk_calls_ref (self->results.calls), function->name, forwards,
                  outer_place (forwards) };
  if (function->name == self->stepped_name &&
      (function->row == WK_NONE || function->row == self->place.row))
    step->place = self->place;
  else if (function->row != WK_NONE)
    step->place.range.start = wk_row_start (self->survey->trace, function->row);

  self->stepping = g_cancellable_new ();
  wk_task_run (g_task_new (self, self->stepping, on_stepped, NULL), step_in_thread, step,
               free_step);
}

/* ---- Commands ---- */

gboolean
wk_calls_pane_can_run (WkCallsPane *self, WkCallsCommand command)
{
  if (self->source == NULL)
    return FALSE;
  if (command < WK_CALLS_FIND)
    return wk_calls_pane_has_view (self, (WkCallsView) command);

  switch (command)
    {
    case WK_CALLS_NEXT_SOURCE:
      return self->survey->sources->len > 1;
    case WK_CALLS_NEXT_MEASURE:
      return self->source->n_measures > 1;
    case WK_CALLS_NEXT_THREAD:
      return wk_calls_pane_offers_threads (self);
    case WK_CALLS_NEXT_DUMP:
      return self->source->n_dumps > 1;
    case WK_CALLS_ZOOM_BACK:
      return self->view == WK_CALLS_FLAME && wk_flame_chart_is_zoomed (self->flame);
    case WK_CALLS_ZOOM_OUT:
      return self->view == WK_CALLS_CHART || wk_calls_pane_can_run (self, WK_CALLS_ZOOM_BACK);
    case WK_CALLS_EXPAND_HEAVIEST:
      return self->view == WK_CALLS_FLAME || tree_view (self) != NULL;
    case WK_CALLS_COLLAPSE:
      return tree_view (self) != NULL;
    case WK_CALLS_UNDO:
    case WK_CALLS_CLEAR:
      return self->filters->len > 0;
    case WK_CALLS_NEXT_CALL:
    case WK_CALLS_PREVIOUS_CALL:
      return wk_calls_pane_has_view (self, WK_CALLS_CHART);
    case WK_CALLS_EDIT_PACKAGES:
      return wk_calls_pane_origins (self) != NULL;
    default:
      return TRUE;
    }
}

static void
choose_next (GtkDropDown *choice)
{
  gtk_drop_down_set_selected (choice,
                              (gtk_drop_down_get_selected (choice) + 1) %
                                  g_list_model_get_n_items (gtk_drop_down_get_model (choice)));
}

static void
run_on_function (WkCallsPane *self, WkCallsCommand command)
{
  const Function function = selected_function (self);

  if (function.name == WK_NONE)
    wk_session_message (self->session, _("Select a function in the Calls pane first"));
  else if (command == WK_CALLS_FOCUS || command == WK_CALLS_HIDE)
    add_filter (self, function.name, command == WK_CALLS_FOCUS);
  else if (command == WK_CALLS_NEXT_CALL || command == WK_CALLS_PREVIOUS_CALL)
    step_to_call (self, &function, command == WK_CALLS_NEXT_CALL);
  else
    copy (self, &function, command == WK_CALLS_COPY_STACK);
}

void
wk_calls_pane_run (WkCallsPane *self, WkCallsCommand command)
{
  if (!wk_calls_pane_can_run (self, command))
    return;
  if (command < WK_CALLS_FIND)
    {
      wk_calls_pane_set_view (self, (WkCallsView) command);
      gtk_widget_grab_focus (GTK_WIDGET (self));
      return;
    }

  switch (command)
    {
    case WK_CALLS_FIND:
      gtk_widget_grab_focus (GTK_WIDGET (self->entry));
      gtk_editable_select_region (self->entry, 0, -1);
      break;
    case WK_CALLS_NEXT_SOURCE:
      choose_next (self->sources);
      break;
    case WK_CALLS_NEXT_MEASURE:
      choose_next (self->measures);
      break;
    case WK_CALLS_NEXT_THREAD:
      choose_next (self->threads);
      break;
    case WK_CALLS_NEXT_DUMP:
      choose_next (self->dumps);
      break;
    case WK_CALLS_INVERT:
      gtk_toggle_button_set_active (self->invert_button,
                                    !gtk_toggle_button_get_active (self->invert_button));
      wk_calls_pane_run (self, (WkCallsCommand) WK_CALLS_FLAME);
      break;
    case WK_CALLS_ZOOM_BACK:
      wk_flame_chart_zoom_back (self->flame);
      break;
    case WK_CALLS_ZOOM_OUT:
      if (self->view == WK_CALLS_CHART)
        wk_session_set_view (self->chart_session,
                             wk_call_scope_view (&self->scope, self->survey->trace));
      else
        wk_flame_chart_zoom_out (self->flame);
      break;
    case WK_CALLS_EXPAND_HEAVIEST:
      if (self->view == WK_CALLS_FLAME)
        wk_flame_chart_follow_heaviest (self->flame);
      else
        wk_call_table_change (tree_view (self), WK_ROWS_EXPAND_HEAVIEST);
      break;
    case WK_CALLS_COLLAPSE:
      wk_call_table_change (tree_view (self), WK_ROWS_COLLAPSE_ALL);
      break;
    case WK_CALLS_UNDO:
    case WK_CALLS_CLEAR:
      keep_filters (self, command == WK_CALLS_UNDO ? self->filters->len - 1 : 0);
      break;
    case WK_CALLS_EDIT_PACKAGES:
      wk_legend_open_editor (self->legend);
      break;
    default:
      run_on_function (self, command);
      break;
    }
}
