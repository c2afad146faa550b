#include "wk-list-pane-private.h"
#include "wk-widgets.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE (WkListPane, wk_list_pane, ADW_TYPE_BIN)

/* ---- Rows ---- */

static gboolean
get_cell (guint row, guint column, WkTablePurpose purpose, GString *text, gpointer user_data)
{
  WkListPane *self = user_data;

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)) && purpose == WK_TABLE_SHOW)
    return FALSE;
  return wk_event_pages_append (self->pages, self->first + row,
                                column + (column >= self->absent_column), text);
}

WkRow
wk_list_pane_log_row (WkListPane *self, guint row)
{
  return wk_log_first_from (wk_session_get_trace (self->session), self->log,
                            wk_event_set_get (self->set, self->first + row));
}

static const char *
get_log_style (guint row, gpointer user_data)
{
  static const char *const styles[WK_N_TONES] = {
    [WK_TONE_WARNING] = "warning",
    [WK_TONE_BAD] = "error",
  };
  WkListPane *self = user_data;

  return styles[wk_row_tone (
      &wk_session_get_trace (self->session)->data[wk_list_pane_log_row (self, row)])];
}

static void
on_page_arrived (WkListPane *self)
{
  const GError *error = wk_event_pages_get_error (self->pages);

  if (error != NULL)
    wk_label_show_or_hide (self->problem, error->message);
  wk_table_refresh (self->table);
}

WkRange
wk_list_pane_wanted_range (WkListPane *self)
{
  return gtk_check_button_get_active (self->only_visible)
             ? wk_session_get_view (self->session)
             : wk_trace_range (wk_session_get_trace (self->session));
}

guint
wk_list_pane_rank_of_time (WkListPane *self, WkTime time)
{
  return wk_event_set_rank (self->set,
                            wk_trace_first_event_from (wk_session_get_trace (self->session), time));
}

static void
show_count (WkListPane *self, guint count)
{
  guint total = self->kind->is_log ? self->log.end - self->log.first
                                   : wk_session_get_trace (self->session)->n_events;
  g_autofree char *text = self->kind->describe_count (count, total);

  gtk_label_set_text (self->count, text);
  gtk_stack_set_visible_child_name (self->stack, count > 0 ? "table" : "no-match");
}

void
wk_list_pane_show_rows (WkListPane *self)
{
  WkRange range = wk_list_pane_wanted_range (self);
  guint first = wk_list_pane_rank_of_time (self, range.start);
  guint count = wk_list_pane_rank_of_time (self, range.end) - first;

  if (first != self->first || count != wk_table_get_n_rows (self->table))
    {
      wk_table_reset (self->table, 0);
      self->first = first;
      wk_table_reset (self->table, count);
    }
  show_count (self, count);
}

void
wk_list_pane_take_set (WkListPane *self, WkEventSet *set)
{
  wk_table_reset (self->table, 0);
  if (self->pages != NULL)
    g_signal_handlers_disconnect_by_data (self->pages, self);
  g_clear_object (&self->pages);
  g_clear_pointer (&self->set, wk_event_set_unref);
  gtk_label_set_text (self->count, "");
  gtk_stack_set_visible_child_name (self->stack, "table");
  if (set == NULL)
    return;

  self->set = set;
  self->pages = wk_event_pages_new (wk_session_get_trace (self->session), set,
                                    self->kind->append_cell, self->kind->n_columns);
  g_signal_connect_swapped (self->pages, "arrived", G_CALLBACK (on_page_arrived), self);
  wk_list_pane_show_rows (self);
}

/* ---- The controls ---- */

static void
on_filter_changed (WkListPane *self)
{
  wk_list_pane_catch_up (self, WK_STALE_SET);
}

/* GTK also reports a change when the entry's delay is set. Filtering again would drop the
 * selection, and end a copy. */
static void
on_pattern_changed (WkListPane *self)
{
  if (g_strcmp0 (gtk_editable_get_text (self->pattern), self->filter_pattern) != 0)
    wk_list_pane_catch_up (self, WK_STALE_SET);
}

static void
on_only_visible_toggled (WkListPane *self)
{
  wk_list_pane_catch_up (self, self->set != NULL ? WK_STALE_PLACE : WK_STALE_SET);
}

static void
on_stop (WkListPane *self)
{
  if (self->filtering == NULL)
    return;
  wk_list_pane_stop_filtering (self);
  wk_list_pane_take_set (self, NULL);
  gtk_stack_set_visible_child_name (self->stack, "stopped");
}

static void
clear_filters (WkListPane *self)
{
  for (guint i = 0; i < WK_LIST_FACETS; i++)
    wk_event_chooser_clear (self->choosers[i]);
  gtk_editable_set_text (self->pattern, "");
  gtk_check_button_set_active (self->only_visible, FALSE);
  wk_list_pane_catch_up (self, WK_STALE_SET);
}

static void
on_message (WkListPane *self, const char *text)
{
  wk_session_message (self->session, text);
}

static void
set_columns (WkListPane *self, guint absent)
{
  WkTableColumn columns[WK_MOST_EVENT_COLUMNS];
  guint count = 0;

  self->absent_column = absent;
  for (guint i = 0; i < self->kind->n_columns; i++)
    if (i != absent)
      {
        columns[count] = self->kind->columns[i];
        columns[count++].title = g_dpgettext2 (NULL, "column", self->kind->columns[i].title);
      }
  wk_table_set_columns (self->table, columns, count);
}

static void
on_trace_changed (WkListPane *self)
{
  gboolean is_same_file = wk_session_get_replaced_trace (self->session) != NULL;
  const WkTrace *trace = wk_session_get_trace (self->session);
  const guint absent = trace != NULL && trace->n_cpus == 0 && self->kind->cpu_column != 0
                           ? self->kind->cpu_column
                           : WK_TABLE_NONE;

  wk_list_pane_stop_work (self);
  wk_list_pane_take_set (self, NULL);
  if (absent != self->absent_column)
    set_columns (self, absent);
  self->log = trace != NULL ? wk_trace_log (trace) : (WkRows){ 0, 0 };
  wk_label_show_or_hide (self->problem, NULL);
  for (guint i = 0; i < WK_LIST_FACETS; i++)
    {
      if (!is_same_file)
        wk_event_chooser_set_choices (self->choosers[i], NULL);
      gtk_widget_set_sensitive (GTK_WIDGET (self->choosers[i]), FALSE);
    }
  if (!is_same_file)
    gtk_editable_set_text (self->pattern, "");
  wk_list_pane_catch_up (self, WK_STALE_CHOICES | WK_STALE_SET);
}

/* ---- The widget ---- */

static void
wk_list_pane_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (wk_list_pane_parent_class)->map (widget);
  wk_list_pane_catch_up (WK_LIST_PANE (widget), 0);
  wk_table_refresh (WK_LIST_PANE (widget)->table);
}

static void
wk_list_pane_unmap (GtkWidget *widget)
{
  wk_list_pane_stop_work (WK_LIST_PANE (widget));
  GTK_WIDGET_CLASS (wk_list_pane_parent_class)->unmap (widget);
}

static void
wk_list_pane_dispose (GObject *object)
{
  WkListPane *self = WK_LIST_PANE (object);

  if (self->session != NULL)
    {
      wk_list_pane_stop_work (self);
      wk_list_pane_take_set (self, NULL);
      g_signal_handlers_disconnect_by_data (self->session, self);
      g_clear_object (&self->session);
      g_clear_pointer (&self->filter_pattern, g_free);
    }
  G_OBJECT_CLASS (wk_list_pane_parent_class)->dispose (object);
}

static void
wk_list_pane_class_init (WkListPaneClass *class)
{
  static const char *const chooser_ids[WK_LIST_FACETS] = { "chooser0", "chooser1", "chooser2" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = wk_list_pane_dispose;
  widget_class->map = wk_list_pane_map;
  widget_class->unmap = wk_list_pane_unmap;

  g_type_ensure (WK_TYPE_EVENT_CHOOSER);
  g_type_ensure (WK_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/wakeline/Wakeline/list-pane.ui");
  for (guint i = 0; i < WK_LIST_FACETS; i++)
    gtk_widget_class_bind_template_child_full (widget_class, chooser_ids[i], FALSE,
                                               G_STRUCT_OFFSET (WkListPane, choosers) +
                                                   (gssize) (i * sizeof (WkEventChooser *)));
  gtk_widget_class_bind_template_child (widget_class, WkListPane, pattern);
  gtk_widget_class_bind_template_child (widget_class, WkListPane, only_visible);
  gtk_widget_class_bind_template_child (widget_class, WkListPane, count);
  gtk_widget_class_bind_template_child (widget_class, WkListPane, stop_button);
  gtk_widget_class_bind_template_child (widget_class, WkListPane, progress);
  gtk_widget_class_bind_template_child (widget_class, WkListPane, problem);
  gtk_widget_class_bind_template_child (widget_class, WkListPane, stack);
  gtk_widget_class_bind_template_child (widget_class, WkListPane, no_match);
  gtk_widget_class_bind_template_child (widget_class, WkListPane, table);
  gtk_widget_class_bind_template_callback (widget_class, clear_filters);
  gtk_widget_class_bind_template_callback (widget_class, on_filter_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_message);
  gtk_widget_class_bind_template_callback (widget_class, on_only_visible_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_pattern_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_stop);
}

static void
wk_list_pane_init (WkListPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
set_kind (WkListPane *self, const WkListKind *kind)
{
  self->kind = kind;
  g_object_set (self->pattern, "placeholder-text", _(kind->placeholder), NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->pattern), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _(kind->pattern_label), -1);
  gtk_label_set_text (self->no_match, _(kind->no_match));
  for (guint i = 0; i < WK_LIST_FACETS; i++)
    wk_event_chooser_set_facet (self->choosers[i], kind->facets[i]);
  wk_table_set_cell_func (self->table, get_cell, self);
  wk_table_set_style_func (self->table, kind->is_log ? get_log_style : NULL);
  set_columns (self, WK_TABLE_NONE);
}

GtkWidget *
wk_list_pane_new (WkSession *session, const WkListKind *kind)
{
  WkListPane *self = g_object_new (WK_TYPE_LIST_PANE, NULL);

  set_kind (self, kind);
  self->session = g_object_ref (session);
  g_signal_connect_swapped (session, "trace-changed", G_CALLBACK (on_trace_changed), self);
  wk_list_pane_follow_session (self);
  on_trace_changed (self);
  return GTK_WIDGET (self);
}
