#include "wk-sql-result.h"

#define MAX_RESULT_BYTES ((guint64) 4 << 30)

struct WkSqlResult
{
  WkTrace *trace;
  char *sql;
  guint order; /* a column, or WK_NONE */
  gboolean descending;
  WkSqlShape *shape; /* atomic */
  WkSqlPlace error_place;
};

WkSqlResult *
wk_sql_result_new (WkTrace *trace, const char *sql)
{
  WkSqlResult *result = g_atomic_rc_box_new0 (WkSqlResult);

  result->trace = wk_trace_ref (trace);
  result->sql = g_strdup (sql);
  result->order = WK_NONE;
  return result;
}

WkSqlResult *
wk_sql_result_ref (WkSqlResult *result)
{
  return g_atomic_rc_box_acquire (result);
}

static void
free_shape (WkSqlShape *shape)
{
  for (guint i = 0; i < shape->n_columns; i++)
    g_free (shape->columns[i].name);
  g_free (shape->columns);
  wk_sql_rows_free (shape->rows);
  g_free (shape);
}

static void
clear_result (gpointer data)
{
  WkSqlResult *result = data;

  g_clear_pointer (&result->shape, free_shape);
  g_free (result->sql);
  wk_trace_unref (result->trace);
}

void
wk_sql_result_unref (WkSqlResult *result)
{
  g_atomic_rc_box_release_full (result, clear_result);
}

WkTrace *
wk_sql_result_trace (const WkSqlResult *result)
{
  return result->trace;
}

const char *
wk_sql_result_sql (const WkSqlResult *result)
{
  return result->sql;
}

void
wk_sql_result_set_order (WkSqlResult *result, guint column, gboolean descending)
{
  result->order = column;
  result->descending = descending;
}

/* @row is the first, or NULL. */
static WkSqlShape *
new_shape (const WkSqlQuery *query, const WkCell *row)
{
  WkSqlShape *shape = g_new0 (WkSqlShape, 1);

  shape->n_columns = wk_sql_query_n_columns (query);
  shape->columns = g_new0 (WkSqlResultColumn, shape->n_columns);
  shape->can_order = wk_sql_query_can_order (query);
  shape->rows = wk_sql_rows_new (shape->n_columns, MAX_RESULT_BYTES);
  for (guint i = 0; i < shape->n_columns; i++)
    shape->columns[i] = (WkSqlResultColumn){
      .name = g_strdup (wk_sql_query_names (query)[i]),
      .link = wk_sql_query_link (query, i),
      .is_text = row != NULL && (row[i].type == WK_CELL_NULL ? wk_sql_query_is_text (query, i)
                                                             : row[i].type == WK_CELL_TEXT),
    };
  return shape;
}

static gboolean
keep_rows (WkSqlResult *result, WkSqlQuery *query, GError **error)
{
  WkSqlShape *shape;
  const WkCell *row;

  if (!wk_sql_query_start (query, error) || !wk_sql_query_next (query, &row, error))
    return FALSE;

  shape = new_shape (query, row);
  g_atomic_pointer_set (&result->shape, shape);
  while (row != NULL)
    if (!wk_sql_rows_add (shape->rows, row, error) || !wk_sql_query_next (query, &row, error))
      return FALSE;
  return TRUE;
}

gboolean
wk_sql_result_run (WkSqlResult *result, GCancellable *cancellable, GError **error)
{
  g_autoptr (WkSqlQuery) query = wk_sql_query_new (result->trace, result->sql, cancellable);

  if (result->order != WK_NONE)
    wk_sql_query_set_order (query, result->order, result->descending);
  if (keep_rows (result, query, error))
    return TRUE;
  result->error_place = wk_sql_query_error_place (query);
  return FALSE;
}

const WkSqlShape *
wk_sql_result_shape (const WkSqlResult *result)
{
  return __atomic_load_n (&result->shape, __ATOMIC_SEQ_CST);
}

WkSqlPlace
wk_sql_result_error_place (const WkSqlResult *result)
{
  return result->error_place;
}
