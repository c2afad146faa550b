#include <glib/gi18n.h>

#include "wk-error.h"
#include "wk-sql-lists.h"
#include "wk-sql-pane-private.h"
#include "wk-sql-timeline.h"
#include "wk-task.h"

G_DEFINE_FINAL_TYPE (WkSqlPane, wk_sql_pane, ADW_TYPE_BIN)

static gboolean
editor_is_empty (WkSqlPane *self)
{
  return gtk_text_buffer_get_char_count (gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->editor))) ==
         0;
}

static const char *
choose_page (WkSqlPane *self)
{
  if (self->result == NULL)
    return "start";
  return self->view != NULL || self->only_sorts ? "rows" : "blank";
}

void
wk_sql_pane_update (WkSqlPane *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const WkSqlShape *shape = self->view != NULL ? wk_sql_result_shape (self->result) : NULL;
  gboolean has_rows = shape != NULL && wk_table_get_n_rows (self->table) > 0;
  gboolean has_cursor = has_rows && wk_table_get_cursor (self->table) != WK_TABLE_NONE;
  gboolean is_running = self->running != NULL;

  gtk_widget_action_set_enabled (
      widget, "sql.run", wk_session_get_trace (self->session) != NULL && !editor_is_empty (self));
  gtk_widget_action_set_enabled (widget, "sql.cancel", is_running);
  gtk_widget_action_set_enabled (widget, "sql.copy", has_rows);
  gtk_widget_action_set_enabled (widget, "sql.go-to-row",
                                 has_cursor && wk_sql_shape_has_targets (shape));
  gtk_widget_action_set_enabled (widget, "sql.show-track",
                                 has_rows && !is_running && self->making_track == NULL &&
                                     wk_sql_shape_makes_track (shape));

  gtk_stack_set_visible_child_name (self->run_buttons, is_running ? "cancel" : "run");
  gtk_stack_set_visible_child_name (self->pages, choose_page (self));
  gtk_widget_set_visible (GTK_WIDGET (self->spinner), is_running || self->making_track != NULL);
  gtk_widget_set_visible (self->hint, editor_is_empty (self));
}

/* ---- The editor and its menus ---- */

static void
run_editor (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WkSqlPane *self = WK_SQL_PANE (widget);
  g_autofree char *sql = wk_sql_editor_take_query (self->editor);

  if (sql[strspn (sql, " \t\r\n")] == '\0')
    return;
  wk_sql_history_add (sql);
  wk_sql_pane_run (self, sql, FALSE);
}

static void
cancel_run (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_cancellable_cancel (WK_SQL_PANE (widget)->running);
}

static void
close_menus (WkSqlPane *self)
{
  gtk_menu_button_popdown (self->tables_button);
  gtk_menu_button_popdown (self->examples_button);
  gtk_menu_button_popdown (self->history_button);
}

static void
load_text (WkSqlPane *self, const char *sql)
{
  close_menus (self);
  wk_sql_editor_replace (self->editor, sql);
  gtk_widget_activate_action (GTK_WIDGET (self), "sql.run", NULL);
}

static void
load_query (GtkWidget *widget, const char *action, GVariant *parameter)
{
  load_text (WK_SQL_PANE (widget), g_variant_get_string (parameter, NULL));
}

static void
insert_table (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WkSqlPane *self = WK_SQL_PANE (widget);
  const char *table = g_variant_get_string (parameter, NULL);
  g_autofree char *sample = g_strdup_printf ("SELECT * FROM %s LIMIT 1000", table);

  close_menus (self);
  if (editor_is_empty (self))
    load_text (self, sample);
  else
    wk_sql_editor_insert (self->editor, table);
}

static void
clear_history (GtkWidget *widget, const char *action, GVariant *parameter)
{
  close_menus (WK_SQL_PANE (widget));
  wk_sql_history_clear ();
}

/* The lists are filled when they are first needed, so that they cost a window nothing to open. */
static void
fill_menu (GtkMenuButton *button, gpointer user_data)
{
  WkSqlPane *self = user_data;

  if (button == self->history_button)
    {
      wk_sql_list_history (self->history_list);
      gtk_widget_action_set_enabled (GTK_WIDGET (self), "sql.clear-history",
                                     !wk_sql_history_is_empty ());
    }
  else if (gtk_list_box_get_row_at_index (self->tables_list, 0) == NULL)
    {
      wk_sql_list_tables (self->tables_list);
      wk_sql_list_examples (self->examples_list);
    }
}

/* ---- The rows ---- */

static void
go_to_target (const WkCell *row, gpointer user_data)
{
  WkSqlPane *self = user_data;
  WkSelection target = wk_sql_find_target (wk_sql_result_trace (self->result),
                                           wk_sql_result_shape (self->result), row);

  if (target.kind == WK_SELECTION_NONE)
    wk_session_message (self->session, _("This row has no id, and no “ts” within the trace"));
  else if (target.kind == WK_SELECTION_REGION && target.range.start == target.range.end)
    wk_session_go_to_time (self->session, target.range.start);
  else
    wk_session_go_to (self->session, &target);
  g_clear_pointer (&target.tracks, g_array_unref);
}

static void
select_target (const WkCell *row, gpointer user_data)
{
  WkSqlPane *self = user_data;
  WkSelection target = wk_sql_find_target (wk_sql_result_trace (self->result),
                                           wk_sql_result_shape (self->result), row);

  if (target.kind != WK_SELECTION_NONE &&
      (target.kind != WK_SELECTION_REGION || target.range.start < target.range.end))
    wk_session_select (self->session, &target);
  g_clear_pointer (&target.tracks, g_array_unref);
}

static void
on_cursor_changed (WkSqlPane *self, guint row)
{
  wk_sql_pane_update (self);
  if (self->view != NULL)
    wk_sql_view_with_row (self->view, row, select_target, self);
}

static void
on_row_activated (WkSqlPane *self, guint row)
{
  if (self->view != NULL && row != WK_TABLE_NONE)
    wk_sql_view_with_row (self->view, row, go_to_target, self);
}

static void
go_to_row (GtkWidget *widget, const char *action, GVariant *parameter)
{
  on_row_activated (WK_SQL_PANE (widget), wk_table_get_cursor (WK_SQL_PANE (widget)->table));
}

static void
on_sort_changed (WkSqlPane *self)
{
  if (self->result != NULL)
    wk_sql_pane_run (self, wk_sql_result_sql (self->result), TRUE);
}

static void
on_table_message (WkSqlPane *self, const char *text)
{
  wk_session_message (self->session, text);
}

static void
copy_rows (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_activate_action (GTK_WIDGET (WK_SQL_PANE (widget)->table), "table.copy-all", NULL);
}

/* ---- Show as Track ---- */

typedef struct
{
  WkSqlResult *result;
  guint n_skipped;
} TrackJob;

static void
free_track_job (gpointer data)
{
  TrackJob *job = data;

  wk_sql_result_unref (job->result);
  g_free (job);
}

static void
unref_trace (gpointer trace)
{
  wk_trace_unref (trace);
}

static void
make_track (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  TrackJob *job = data;
  GError *error = NULL;
  WkTrace *track = wk_sql_make_track (job->result, &job->n_skipped, cancellable, &error);

  wk_task_return (task, track, unref_trace, error);
}

static void
on_track_made (GObject *source, GAsyncResult *task, gpointer user_data)
{
  WkSqlPane *self = WK_SQL_PANE (source);
  const TrackJob *job = g_task_get_task_data (G_TASK (task));
  g_autoptr (GError) error = NULL;
  g_autoptr (WkTrace) track = g_task_propagate_pointer (G_TASK (task), &error);
  g_autofree char *skipped = NULL;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  g_clear_object (&self->making_track);
  wk_sql_pane_update (self);

  if (track != NULL)
    wk_session_add_track (self->session, track);
  else if (!g_error_matches (error, WK_ERROR, WK_ERROR_EMPTY))
    {
      wk_session_message (self->session, error->message);
      return;
    }

  if (job->n_skipped == 0)
    return;
  skipped =
      g_strdup_printf (ngettext ("Left out %u row that has no time or no number",
                                 "Left out %u rows that have no time or no number", job->n_skipped),
                       job->n_skipped);
  wk_session_message (self->session, skipped);
}

static void
show_track (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WkSqlPane *self = WK_SQL_PANE (widget);
  TrackJob *job = g_new0 (TrackJob, 1);

  job->result = wk_sql_result_ref (self->result);
  wk_task_run (g_task_new (self, wk_cancellable_renew (&self->making_track), on_track_made, NULL),
               make_track, job, free_track_job);
  wk_sql_pane_update (self);
}

/* ---- The widget ---- */

static void
stop_work (WkSqlPane *self)
{
  wk_cancellable_drop (&self->making_track);
  wk_sql_pane_drop_run (self);
}

/* What was asked of a preview is asked again of the whole trace. */
static void
on_trace_changed (WkSqlPane *self)
{
  const WkTrace *now = wk_session_get_trace (self->session);
  const WkTrace *asked = self->result != NULL ? wk_sql_result_trace (self->result) : NULL;
  g_autofree char *again = NULL;

  if (now != NULL && asked != NULL && asked->summary->extent != WK_EXTENT_WHOLE &&
      g_str_equal (asked->path, now->path))
    again = g_strdup (wk_sql_result_sql (self->result));

  stop_work (self);
  if (again != NULL)
    wk_sql_pane_run (self, again, FALSE);
  wk_sql_pane_update (self);
}

static gboolean
wk_sql_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (WK_SQL_PANE (widget)->editor));
}

static void
wk_sql_pane_dispose (GObject *object)
{
  WkSqlPane *self = WK_SQL_PANE (object);

  if (self->session != NULL)
    stop_work (self);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (wk_sql_pane_parent_class)->dispose (object);
}

static void
bind_template (GtkWidgetClass *widget_class)
{
  g_type_ensure (WK_TYPE_SQL_EDITOR);
  g_type_ensure (WK_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/wakeline/Wakeline/sql-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WkSqlPane, editor);
  gtk_widget_class_bind_template_child (widget_class, WkSqlPane, hint);
  gtk_widget_class_bind_template_child (widget_class, WkSqlPane, run_buttons);
  gtk_widget_class_bind_template_child (widget_class, WkSqlPane, tables_button);
  gtk_widget_class_bind_template_child (widget_class, WkSqlPane, examples_button);
  gtk_widget_class_bind_template_child (widget_class, WkSqlPane, history_button);
  gtk_widget_class_bind_template_child (widget_class, WkSqlPane, tables_list);
  gtk_widget_class_bind_template_child (widget_class, WkSqlPane, examples_list);
  gtk_widget_class_bind_template_child (widget_class, WkSqlPane, history_list);
  gtk_widget_class_bind_template_child (widget_class, WkSqlPane, spinner);
  gtk_widget_class_bind_template_child (widget_class, WkSqlPane, status);
  gtk_widget_class_bind_template_child (widget_class, WkSqlPane, error_bar);
  gtk_widget_class_bind_template_child (widget_class, WkSqlPane, error_label);
  gtk_widget_class_bind_template_child (widget_class, WkSqlPane, pages);
  gtk_widget_class_bind_template_child (widget_class, WkSqlPane, table);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_sort_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_table_message);
  gtk_widget_class_bind_template_callback (widget_class, on_cursor_changed);
}

static void
wk_sql_pane_class_init (WkSqlPaneClass *klass)
{
  static const struct
  {
    const char *name;
    const char *parameter;
    GtkWidgetActionActivateFunc activate;
  } actions[] = {
    { "sql.run", NULL, run_editor },
    { "sql.cancel", NULL, cancel_run },
    { "sql.load", "s", load_query },
    { "sql.insert", "s", insert_table },
    { "sql.clear-history", NULL, clear_history },
    { "sql.go-to-row", NULL, go_to_row },
    { "sql.show-track", NULL, show_track },
    { "sql.copy", NULL, copy_rows },
  };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = wk_sql_pane_dispose;
  widget_class->grab_focus = wk_sql_pane_grab_focus;
  bind_template (widget_class);
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i].name, actions[i].parameter,
                                     actions[i].activate);
}

static void
wk_sql_pane_init (WkSqlPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->tables_button, fill_menu, self, NULL);
  gtk_menu_button_set_create_popup_func (self->examples_button, fill_menu, self, NULL);
  gtk_menu_button_set_create_popup_func (self->history_button, fill_menu, self, NULL);
}

GtkWidget *
wk_sql_pane_new (WkSession *session)
{
  WkSqlPane *self = g_object_new (WK_TYPE_SQL_PANE, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_object (session, "trace-changed", G_CALLBACK (on_trace_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->editor)), "changed",
                           G_CALLBACK (wk_sql_pane_update), self, G_CONNECT_SWAPPED);
  wk_sql_pane_update (self);
  return GTK_WIDGET (self);
}
