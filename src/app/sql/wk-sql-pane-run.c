/* A run of a query: its worker, its progress and its end. */

#include <glib/gi18n.h>

#include "wk-error.h"
#include "wk-sql-pane-private.h"
#include "wk-task.h"

#define TICK_MILLISECONDS 100

static void
unref_result (gpointer result)
{
  wk_sql_result_unref (result);
}

static void
show_rows (WkSqlPane *self)
{
  if (self->view != NULL)
    wk_sql_view_update (self->view);
  else if (wk_sql_result_shape (self->result) != NULL)
    self->view = wk_sql_view_new (self->table, self->result, self->only_sorts);
}

static void
show_status (WkSqlPane *self, gboolean is_whole)
{
  guint n_rows = wk_table_get_n_rows (self->table);
  WkTimeText time = wk_time_brief ((g_get_monotonic_time () - self->started) * WK_USEC);
  g_autofree char *count = g_strdup_printf ("%'u", n_rows);
  g_autofree char *text = NULL;

  if (self->running != NULL)
    /* Translators: a number of rows, then a duration. */
    text = g_strdup_printf (ngettext ("%s row so far, %s", "%s rows so far, %s", n_rows), count,
                            time.text);
  else if (!is_whole)
    text = g_strdup_printf (
        ngettext ("Stopped after %s row and %s", "Stopped after %s rows and %s", n_rows), count,
        time.text);
  else if (wk_sql_result_trace (self->result)->summary->extent != WK_EXTENT_WHOLE)
    text = g_strdup_printf (ngettext ("%s row in %s, from the preview only",
                                      "%s rows in %s, from the preview only", n_rows),
                            count, time.text);
  else
    text = g_strdup_printf (ngettext ("%s row in %s", "%s rows in %s", n_rows), count, time.text);
  gtk_label_set_text (self->status, text);
}

static void
show_error (WkSqlPane *self, const GError *error)
{
  WkSqlPlace place = wk_sql_result_error_place (self->result);
  g_autofree char *placed = NULL;

  if (g_error_matches (error, WK_ERROR, WK_ERROR_QUERY))
    {
      wk_sql_editor_mark_error (self->editor, place.offset, place.length, &place.line,
                                &place.column);
      placed =
          g_strdup_printf (_("Line %u, column %u: %s"), place.line, place.column, error->message);
    }
  gtk_label_set_text (self->error_label, placed != NULL ? placed : error->message);
  gtk_widget_set_visible (self->error_bar, TRUE);
  if (self->view == NULL)
    gtk_label_set_text (self->status, "");
}

static gboolean
on_tick (gpointer user_data)
{
  WkSqlPane *self = user_data;

  show_rows (self);
  show_status (self, FALSE);
  wk_sql_pane_update (self);
  return G_SOURCE_CONTINUE;
}

static void
work (GTask *task, gpointer source, gpointer result, GCancellable *cancellable)
{
  GError *error = NULL;

  if (wk_sql_result_run (result, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_run_ended (GObject *source, GAsyncResult *task, gpointer user_data)
{
  WkSqlPane *self = WK_SQL_PANE (source);
  g_autoptr (GError) error = NULL;
  gboolean is_whole = g_task_propagate_boolean (G_TASK (task), &error);

  if (g_task_get_task_data (G_TASK (task)) != self->result)
    return;

  g_clear_object (&self->running);
  g_clear_handle_id (&self->ticker, g_source_remove);
  show_rows (self);
  show_status (self, is_whole);
  if (!is_whole && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    show_error (self, error);
  wk_sql_pane_update (self);
}

void
wk_sql_pane_drop_run (WkSqlPane *self)
{
  wk_cancellable_drop (&self->running);
  g_clear_handle_id (&self->ticker, g_source_remove);
  g_clear_pointer (&self->view, wk_sql_view_free);
  g_clear_pointer (&self->result, wk_sql_result_unref);
  self->only_sorts = FALSE;
  gtk_label_set_text (self->status, "");
  gtk_widget_set_visible (self->error_bar, FALSE);
}

void
wk_sql_pane_run (WkSqlPane *self, const char *sql, gboolean only_sorts)
{
  WkSqlResult *result = wk_sql_result_new (wk_session_get_trace (self->session), sql);

  if (only_sorts)
    {
      gboolean descending;
      guint column = wk_table_get_sort (self->table, &descending);

      if (column != WK_TABLE_NONE)
        wk_sql_result_set_order (result, column, descending);
    }

  wk_sql_pane_drop_run (self);
  self->result = result;
  self->only_sorts = only_sorts;
  self->running = g_cancellable_new ();
  self->started = g_get_monotonic_time ();
  self->ticker = g_timeout_add (TICK_MILLISECONDS, on_tick, self);

  wk_task_run (g_task_new (self, self->running, on_run_ended, NULL), work,
               wk_sql_result_ref (result), unref_result);
  wk_sql_pane_update (self);
}
