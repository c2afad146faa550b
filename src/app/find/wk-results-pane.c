#include "wk-results-pane.h"

#include <glib/gi18n.h>

#include "wk-event-pages.h"
#include "wk-labels.h"
#include "wk-row-cells.h"
#include "wk-table.h"
#include "wk-task.h"

typedef enum
{
  COLUMN_OFFSET,
  COLUMN_DURATION,
  COLUMN_KIND,
  COLUMN_PLACE,
  COLUMN_TEXT,
  N_COLUMNS
} Column;

struct _WkResultsPane
{
  AdwBin parent_instance;

  WkTable *table;
  GtkLabel *placeholder;

  WkSession *session;
  WkSearch *search;
  GCancellable *listing;
  WkMatchList *list; /* of .search, once it is made */
  WkEventPages *pages;
};

G_DEFINE_FINAL_TYPE (WkResultsPane, wk_results_pane, ADW_TYPE_BIN)

/* ---- On a worker ---- */

static gboolean
is_found_by_argument (const WkSearch *search, WkRow row)
{
  const WkTrace *trace = wk_search_trace (search);

  return wk_row_kind (trace, row) == WK_ROW_SLICE &&
         !wk_search_has_name (search, trace->data[row].slice.name);
}

static const char *
kind_of (const WkSearch *search, const WkSelection *match)
{
  if (match->kind != WK_SELECTION_ROW)
    return match->kind == WK_SELECTION_THREAD ? _("Thread") : _("Process");
  if (is_found_by_argument (search, match->id))
    return _("Argument");
  switch (wk_row_kind (wk_search_trace (search), match->id))
    {
    case WK_ROW_LOG:
      return _("Log");
    case WK_ROW_COUNTER:
      return _("Counter");
    default:
      return _("Slice");
    }
}

static void
append_row_text (WkListedEvent *listed, const WkSearch *search, WkRow row, GString *out)
{
  const WkTrace *trace = listed->trace;
  g_autofree char *label = wk_row_kind (trace, row) == WK_ROW_COUNTER
                               ? wk_track_label (trace, wk_row_lane (trace, row)->track)
                               : wk_row_label (trace, row);

  g_string_append (out, label);
  if (is_found_by_argument (search, row) && listed->error == NULL)
    {
      g_autoptr (WkMatcher) matcher = wk_matcher_new (wk_search_pattern (search));
      const WkField *field =
          wk_search_find_argument (search, matcher, listed->reader, row, &listed->error);

      if (field != NULL)
        g_string_append_printf (out, " · %s=%s", field->key, field->text);
    }
}

static void
append_row_cell (
    WkListedEvent *listed, const WkSearch *search, WkRow row, guint column, GString *out)
{
  if (column == COLUMN_OFFSET)
    wk_row_append_offset (listed, row, out);
  else if (column == COLUMN_PLACE)
    wk_row_append_place (listed->trace, row, out);
  else if (column == COLUMN_TEXT)
    append_row_text (listed, search, row, out);
  else if (wk_row_kind (listed->trace, row) == WK_ROW_SLICE)
    wk_row_append_duration (listed, row, out);
}

/* @match is a thread or a process. */
static void
append_owner_cell (const WkTrace *trace, const WkSelection *match, guint column, GString *out)
{
  const gboolean is_thread = match->kind == WK_SELECTION_THREAD;
  g_autofree char *label = NULL;

  if (column == COLUMN_TEXT)
    label = is_thread ? wk_thread_label (trace, match->id) : wk_process_label (trace, match->id);
  else if (column == COLUMN_PLACE && is_thread)
    label = wk_process_label (trace, trace->threads[match->id].upid);
  if (label != NULL)
    g_string_append (out, label);
}

static void
append_cell (WkListedEvent *listed, guint column, GString *out)
{
  const WkSearch *search = wk_match_list_search (listed->list);
  const WkSelection match = wk_match_list_get (listed->list, listed->index);

  if (column == COLUMN_KIND)
    g_string_append (out, kind_of (search, &match));
  else if (match.kind == WK_SELECTION_ROW)
    append_row_cell (listed, search, match.id, column, out);
  else
    append_owner_cell (listed->trace, &match, column, out);
}

static void
list_in_thread (GTask *task, gpointer source, gpointer search, GCancellable *cancellable)
{
  g_task_return_pointer (task, wk_match_list_new (search, cancellable, NULL),
                         (GDestroyNotify) wk_match_list_unref);
}

/* ---- The list ---- */

static gboolean
get_cell (guint row, guint column, WkTablePurpose purpose, GString *text, gpointer user_data)
{
  const WkResultsPane *self = user_data;

  return wk_event_pages_append (self->pages, row, column, text);
}

static void
follow_selection (WkResultsPane *self)
{
  guint row;

  if (self->list == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  /* No match comes out as WK_TABLE_NONE. */
  row = (guint) wk_search_ordinal (self->search, wk_session_get_selection (self->session)) - 1;
  if (row != wk_table_get_cursor (self->table))
    wk_table_select_row (self->table, row);
}

/* The pane cancels its task before it goes. */
static void
on_listed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  WkResultsPane *self = user_data;
  g_autoptr (GError) error = NULL;
  WkMatchList *list = g_task_propagate_pointer (G_TASK (result), &error);
  guint count;

  if (list == NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    gtk_label_set_text (self->placeholder, error->message);
  if (list == NULL)
    return;
  count = (guint) wk_search_count (self->search);
  g_clear_object (&self->listing);
  self->list = list;
  self->pages = wk_event_pages_new_for_list (
      wk_session_get_trace (self->session), wk_match_list_ref (list),
      (GDestroyNotify) wk_match_list_unref, count, append_cell, N_COLUMNS);
  g_signal_connect_swapped (self->pages, "arrived", G_CALLBACK (wk_table_refresh), self->table);
  /* Only the search bar knows whether more matches may come. */
  gtk_label_set_text (self->placeholder, "");
  wk_table_reset (self->table, count);
  follow_selection (self);
}

static void
catch_up (WkResultsPane *self)
{
  follow_selection (self);
  if (self->search == NULL || self->list != NULL || self->listing != NULL ||
      !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  wk_task_run (g_task_new (NULL, wk_cancellable_renew (&self->listing), on_listed, self),
               list_in_thread, wk_search_ref (self->search), (GDestroyNotify) wk_search_unref);
}

void
wk_results_pane_set_search (WkResultsPane *self, WkSearch *search)
{
  if (search != NULL && search == self->search)
    return;

  wk_cancellable_drop (&self->listing);
  wk_table_reset (self->table, 0);
  if (self->pages != NULL)
    g_signal_handlers_disconnect_by_data (self->pages, self->table);
  g_clear_object (&self->pages);
  g_clear_pointer (&self->list, wk_match_list_unref);
  g_clear_pointer (&self->search, wk_search_unref);

  self->search = search != NULL ? wk_search_ref (search) : NULL;
  gtk_label_set_text (self->placeholder,
                      search != NULL ? _("Searching…")
                                     : _("Type in the search bar to list matches"));
  catch_up (self);
}

/* ---- The user ---- */

static void
on_row_chosen (WkResultsPane *self, guint row)
{
  const WkSelection match = wk_match_list_get (self->list, row);

  wk_session_go_to (self->session, &match);
}

static void
on_row_activated (WkResultsPane *self, guint row)
{
  on_row_chosen (self, row);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.zoom-to-selection", NULL);
}

static void
on_message (WkResultsPane *self, const char *text)
{
  wk_session_message (self->session, text);
}

/* ---- The widget ---- */

static gboolean
wk_results_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (WK_RESULTS_PANE (widget)->table));
}

static void
wk_results_pane_dispose (GObject *object)
{
  WkResultsPane *self = WK_RESULTS_PANE (object);

  if (self->session != NULL)
    {
      wk_results_pane_set_search (self, NULL);
      g_signal_handlers_disconnect_by_data (self->session, self);
      g_clear_object (&self->session);
    }
  G_OBJECT_CLASS (wk_results_pane_parent_class)->dispose (object);
}

static void
wk_results_pane_class_init (WkResultsPaneClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = wk_results_pane_dispose;
  widget_class->grab_focus = wk_results_pane_grab_focus;

  g_type_ensure (WK_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/wakeline/Wakeline/results-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WkResultsPane, table);
  gtk_widget_class_bind_template_child (widget_class, WkResultsPane, placeholder);
  gtk_widget_class_bind_template_callback (widget_class, on_message);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_row_chosen);
}

static void
wk_results_pane_init (WkResultsPane *self)
{
  const WkTableColumn columns[N_COLUMNS] = {
    [COLUMN_OFFSET] = { C_ ("column", "Time (ms)"), WK_COLUMN_NUMBER },
    [COLUMN_DURATION] = { C_ ("column", "Duration (ms)"), WK_COLUMN_NUMBER },
    [COLUMN_KIND] = { C_ ("column", "Found In"), .width = 10 },
    [COLUMN_PLACE] = { C_ ("column", "Where"), WK_COLUMN_NAME, 26 },
    [COLUMN_TEXT] = { C_ ("column", "Match"), WK_COLUMN_EXPAND },
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  wk_table_set_cell_func (self->table, get_cell, self);
  wk_table_set_columns (self->table, columns, N_COLUMNS);
  g_signal_connect_after (self, "map", G_CALLBACK (catch_up), NULL);
}

GtkWidget *
wk_results_pane_new (WkSession *session)
{
  WkResultsPane *self = g_object_new (WK_TYPE_RESULTS_PANE, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_swapped (session, "selection-changed", G_CALLBACK (follow_selection), self);
  wk_results_pane_set_search (self, NULL);
  return GTK_WIDGET (self);
}
