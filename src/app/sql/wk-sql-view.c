#include "wk-sql-view.h"

#include "wk-task.h"

/* More than a screen has rows, since one long text can fill a page. */
#define MAX_PAGES 128
#define MAX_SHOWN_BYTES 1000

struct WkSqlView
{
  WkTable *table;
  WkSqlResult *result;
  GQueue pages; /* WkSqlPage, the newest first */
  GCancellable *cancellable;
  gboolean is_reading;
  gboolean has_failed;

  guint awaited_row;
  WkSqlRowFunc on_row; /* or NULL */
  gpointer on_row_data;
};

typedef struct
{
  WkSqlResult *result;
  guint row;
} Request;

static void
free_page (gpointer page)
{
  wk_sql_page_free (page);
}

static void
free_request (gpointer data)
{
  Request *request = data;

  wk_sql_result_unref (request->result);
  g_free (request);
}

static void
read_page (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  GError *error = NULL;
  WkSqlPage *page =
      wk_sql_rows_read (wk_sql_result_shape (request->result)->rows, request->row, &error);

  wk_task_return (task, page, free_page, error);
}

static void
on_page_read (GObject *source, GAsyncResult *task, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  WkSqlPage *page = g_task_propagate_pointer (G_TASK (task), &error);
  WkSqlView *view = user_data;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  view->is_reading = FALSE;
  if (page == NULL)
    {
      view->has_failed = TRUE;
      g_signal_emit_by_name (view->table, "message", error->message);
      return;
    }

  g_queue_push_head (&view->pages, page);
  if (view->pages.length > MAX_PAGES)
    free_page (g_queue_pop_tail (&view->pages));
  wk_table_refresh (view->table);
  if (view->on_row != NULL)
    wk_sql_view_with_row (view, view->awaited_row, view->on_row, view->on_row_data);
}

/* If it is not at hand, returns NULL and reads it, or leaves that to the refresh after the read
 * that is under way. */
static const WkCell *
find_row (WkSqlView *view, guint row)
{
  Request *request;

  for (const GList *page = view->pages.head; page != NULL; page = page->next)
    if (wk_sql_page_row (page->data, row) != NULL)
      return wk_sql_page_row (page->data, row);
  if (view->is_reading || view->has_failed)
    return NULL;

  view->is_reading = TRUE;
  request = g_new (Request, 1);
  *request = (Request){ wk_sql_result_ref (view->result), row };
  wk_task_run (g_task_new (NULL, view->cancellable, on_page_read, view), read_page, request,
               free_request);
  return NULL;
}

static gboolean
describe_cell (guint row, guint column, WkTablePurpose purpose, GString *text, gpointer user_data)
{
  const WkCell *cells = find_row (user_data, row);
  g_autofree char *valid = NULL;

  if (cells == NULL)
    return FALSE;

  if (cells[column].type == WK_CELL_TEXT)
    {
      const char *whole = cells[column].text;
      gboolean is_cut =
          purpose == WK_TABLE_SHOW && strnlen (whole, MAX_SHOWN_BYTES) == MAX_SHOWN_BYTES;

      valid = g_utf8_make_valid (whole, is_cut ? MAX_SHOWN_BYTES : -1);
      g_string_append (g_string_append (text, valid), is_cut ? "…" : "");
    }
  else if (cells[column].type == WK_CELL_NULL && purpose == WK_TABLE_SHOW)
    g_string_append (text, "NULL");
  else
    wk_cell_append_plain (&cells[column], text);
  return TRUE;
}

static void
set_columns (WkTable *table, const WkSqlShape *shape)
{
  g_autofree WkTableColumn *columns = g_new0 (WkTableColumn, shape->n_columns);

  for (guint i = 0; i < shape->n_columns; i++)
    {
      columns[i].title = shape->columns[i].name;
      if (!shape->columns[i].is_text)
        columns[i].flags |= WK_COLUMN_NUMBER;
      if (shape->can_order)
        columns[i].flags |= WK_COLUMN_SORTABLE;
    }
  wk_table_set_columns (table, columns, shape->n_columns);
}

WkSqlView *
wk_sql_view_new (WkTable *table, WkSqlResult *result, gboolean keep_columns)
{
  const WkSqlShape *shape = wk_sql_result_shape (result);
  WkSqlView *view = g_new0 (WkSqlView, 1);

  view->table = table;
  view->result = wk_sql_result_ref (result);
  view->cancellable = g_cancellable_new ();

  if (!keep_columns)
    set_columns (table, shape);
  wk_table_set_cell_func (table, describe_cell, view);
  wk_table_reset (table, wk_sql_rows_count (shape->rows));
  return view;
}

void
wk_sql_view_free (WkSqlView *view)
{
  wk_table_reset (view->table, 0);
  g_cancellable_cancel (view->cancellable);
  g_object_unref (view->cancellable);
  g_queue_clear_full (&view->pages, free_page);
  wk_sql_result_unref (view->result);
  g_free (view);
}

void
wk_sql_view_update (WkSqlView *view)
{
  wk_table_set_n_rows (view->table, wk_sql_rows_count (wk_sql_result_shape (view->result)->rows));
}

void
wk_sql_view_with_row (WkSqlView *view, guint row, WkSqlRowFunc func, gpointer user_data)
{
  const WkCell *cells = find_row (view, row);

  view->awaited_row = row;
  view->on_row = cells == NULL ? func : NULL;
  view->on_row_data = user_data;
  if (cells != NULL)
    func (cells, user_data);
}
