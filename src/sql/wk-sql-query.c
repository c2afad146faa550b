#include "wk-sql-query.h"

#include <string.h>

#include "wk-sql-catalog.h"
#include "wk-sql-overlap.h"
#include "wk-sql-statement.h"

struct WkSqlQuery
{
  WkTrace *trace;
  GCancellable *cancellable;
  char *sql;
  GArray *tokens;
  WkSqlDatabase *database;

  WkSqlStatement statement;
  const WkSqlToken *next; /* the first token of the next statement */
  guint64 n_steps;
  char *order; /* an ORDER BY clause, or NULL */
  gboolean can_order;

  guint n_columns;
  GStrv names;
  WkSqlLink *links;
  WkCell *cells;
  GPtrArray *blobs; /* the texts that stand for the row's blobs */
};

WkSqlQuery *
wk_sql_query_new (WkTrace *trace, const char *sql, GCancellable *cancellable)
{
  WkSqlQuery *query = g_new0 (WkSqlQuery, 1);

  query->trace = wk_trace_ref (trace);
  g_set_object (&query->cancellable, cancellable);
  query->sql = g_utf8_make_valid (sql, -1);
  query->tokens = wk_sql_tokenize (query->sql);
  query->next = (const WkSqlToken *) query->tokens->data;
  query->statement.fault = query->next;
  query->names = g_new0 (char *, 1);
  query->blobs = g_ptr_array_new_with_free_func (g_free);
  return query;
}

void
wk_sql_query_free (WkSqlQuery *query)
{
  sqlite3_finalize (query->statement.prepared);
  g_clear_pointer (&query->database, wk_sql_database_free);
  g_ptr_array_unref (query->blobs);
  g_free (query->cells);
  g_free (query->links);
  g_free (query->order);
  g_strfreev (query->names);
  g_array_unref (query->tokens);
  g_free (query->sql);
  g_clear_object (&query->cancellable);
  wk_trace_unref (query->trace);
  g_free (query);
}

/* ---- Statements ---- */

static const WkSqlToken *
skip_statement (const WkSqlToken *token)
{
  while (!wk_sql_token_is_last (token))
    token++;
  return token->kind == WK_SQL_TOKEN_END ? token : token + 1;
}

static void
drop_statement (WkSqlQuery *query)
{
  sqlite3_stmt *prepared = g_steal_pointer (&query->statement.prepared);

  if (prepared != NULL)
    query->n_steps += (guint) sqlite3_stmt_status (prepared, SQLITE_STMTSTATUS_VM_STEP, FALSE);
  sqlite3_finalize (prepared);
}

static gboolean
prepare_next (WkSqlQuery *query, GError **error)
{
  query->statement.first = query->next;
  query->next = skip_statement (query->next);
  return wk_sql_statement_prepare (&query->statement, query->database, error);
}

/* Runs the statements before @end, or all if it is NULL. A query has no effect, so it is only
 * checked. */
static gboolean
run_until (WkSqlQuery *query, const WkSqlToken *end, GError **error)
{
  WkSqlStatement *statement = &query->statement;

  while (query->next != end && query->next->kind != WK_SQL_TOKEN_END)
    {
      if (!prepare_next (query, error))
        return FALSE;
      if (statement->prepared != NULL && !wk_sql_statement_is_query (statement->first) &&
          sqlite3_step (statement->prepared) != SQLITE_DONE)
        return wk_sql_statement_fail (statement, query->database, error);
      drop_statement (query);
    }
  return TRUE;
}

static const WkSqlToken *
find_last_query (const WkSqlToken *token)
{
  const WkSqlToken *found = NULL;

  for (; token->kind != WK_SQL_TOKEN_END; token = skip_statement (token))
    if (wk_sql_statement_is_query (token))
      found = token;
  return found;
}

/* ---- Columns ---- */

static WkSqlLink
find_link (sqlite3_stmt *prepared, int place)
{
  static const WkSelectionKind links[] = {
    [WK_SQL_UTID] = WK_SELECTION_THREAD,
    [WK_SQL_UPID] = WK_SELECTION_PROCESS,
    [WK_SQL_ROW] = WK_SELECTION_ROW,
    [WK_SQL_EVENT] = WK_SELECTION_EVENT,
  };
  const char *name = sqlite3_column_origin_name (prepared, place);
  const WkSqlTable *table =
      name ? wk_sql_find_table (sqlite3_column_table_name (prepared, place)) : NULL;
  const WkSqlColumn *column = table ? wk_sql_find_column (table, name, strlen (name)) : NULL;

  if (column == NULL || column->domain >= G_N_ELEMENTS (links))
    return (WkSqlLink){ WK_SELECTION_NONE };
  return (WkSqlLink){ links[column->domain], (column->flags & WK_SQL_ID) != 0 };
}

/* SQLite gives the origin of only one side of these, whichever side a row came from. */
static gboolean
has_compound_select (const GArray *tokens)
{
  for (guint i = 0; i < tokens->len; i++)
    if (wk_sql_token_is (&g_array_index (tokens, WkSqlToken, i), "UNION INTERSECT EXCEPT"))
      return TRUE;
  return FALSE;
}

static void
read_columns (WkSqlQuery *query)
{
  sqlite3_stmt *prepared = query->statement.prepared;
  gboolean knows_origins = !has_compound_select (query->tokens);
  int count = sqlite3_column_count (prepared);

  query->n_columns = (guint) count;
  query->names = g_renew (char *, query->names, count + 1);
  query->names[count] = NULL;
  query->links = g_new0 (WkSqlLink, count);
  query->cells = g_new0 (WkCell, count);
  for (int i = 0; i < count; i++)
    {
      const char *name = sqlite3_column_name (prepared, i);

      query->names[i] = g_strdup (name != NULL ? name : "");
      if (knows_origins)
        query->links[i] = find_link (prepared, i);
    }
}

static void
replace_statement (WkSqlQuery *query, sqlite3_stmt *better)
{
  if (better == NULL)
    return;
  drop_statement (query);
  query->statement.prepared = better;
}

static gboolean
apply_order (WkSqlQuery *query, GError **error)
{
  g_autofree char *sql = g_strdup_printf ("SELECT * FROM (%s\n) %s",
                                          sqlite3_sql (query->statement.prepared), query->order);
  sqlite3_stmt *ordered;

  if (sqlite3_prepare_v2 (query->database->db, sql, -1, &ordered, NULL) != SQLITE_OK)
    return wk_sql_statement_fail (&query->statement, query->database, error);
  replace_statement (query, ordered);
  return TRUE;
}

gboolean
wk_sql_query_start (WkSqlQuery *query, GError **error)
{
  const WkSqlToken *last_query = find_last_query (query->next);

  query->database = wk_sql_database_new (query->trace, query->cancellable, error);
  if (query->database == NULL || !run_until (query, last_query, error))
    return FALSE;
  if (last_query == NULL)
    return TRUE;

  if (!prepare_next (query, error))
    return FALSE;
  read_columns (query);

  query->can_order = wk_sql_token_is (last_query, "SELECT WITH VALUES");
  if (query->can_order && query->order != NULL && !apply_order (query, error))
    return FALSE;
  replace_statement (query, wk_sql_prepare_for_overlaps (query->database,
                                                         sqlite3_sql (query->statement.prepared)));
  return TRUE;
}

void
wk_sql_query_set_order (WkSqlQuery *query, guint column, gboolean descending)
{
  g_free (query->order);
  query->order = g_strdup_printf ("ORDER BY %u %s", column + 1, descending ? "DESC" : "ASC");
}

gboolean
wk_sql_query_can_order (const WkSqlQuery *query)
{
  return query->can_order;
}

guint
wk_sql_query_n_columns (const WkSqlQuery *query)
{
  return query->n_columns;
}

const char *const *
wk_sql_query_names (const WkSqlQuery *query)
{
  return (const char *const *) query->names;
}

WkSqlLink
wk_sql_query_link (const WkSqlQuery *query, guint column)
{
  return query->links[column];
}

gboolean
wk_sql_query_is_text (const WkSqlQuery *query, guint column)
{
  return g_strcmp0 (sqlite3_column_decltype (query->statement.prepared, (int) column), "TEXT") == 0;
}

/* ---- Rows ---- */

static const char *
spell_blob (WkSqlQuery *query, sqlite3_value *value)
{
  const guint8 *bytes = sqlite3_value_blob (value);
  int size = sqlite3_value_bytes (value);
  GString *text = g_string_new ("x'");

  for (int i = 0; bytes != NULL && i < size; i++)
    {
      g_string_append_c (text, "0123456789abcdef"[bytes[i] >> 4]);
      g_string_append_c (text, "0123456789abcdef"[bytes[i] & 0xf]);
    }
  g_string_append_c (text, '\'');
  g_ptr_array_add (query->blobs, text->str);
  return g_string_free (text, FALSE);
}

static WkCell
read_cell (WkSqlQuery *query, sqlite3_value *value)
{
  switch (sqlite3_value_type (value))
    {
    case SQLITE_INTEGER:
      return WK_INTEGER_CELL (sqlite3_value_int64 (value));
    case SQLITE_FLOAT:
      return WK_REAL_CELL (sqlite3_value_double (value));
    case SQLITE_TEXT:
      return wk_optional_text_cell ((const char *) sqlite3_value_text (value));
    case SQLITE_BLOB:
      return WK_TEXT_CELL (spell_blob (query, value));
    default:
      return WK_NULL_CELL;
    }
}

gboolean
wk_sql_query_next (WkSqlQuery *query, const WkCell **row, GError **error)
{
  sqlite3_stmt *prepared = query->statement.prepared;
  int code = prepared != NULL ? sqlite3_step (prepared) : SQLITE_DONE;

  *row = NULL;
  if (code == SQLITE_DONE)
    {
      drop_statement (query);
      return run_until (query, NULL, error);
    }
  if (code != SQLITE_ROW)
    return wk_sql_statement_fail (&query->statement, query->database, error);

  if (query->blobs->len > 0)
    g_ptr_array_set_size (query->blobs, 0);
  for (guint i = 0; i < query->n_columns; i++)
    query->cells[i] = read_cell (query, sqlite3_column_value (prepared, (int) i));
  *row = query->cells;
  return TRUE;
}

WkSqlPlace
wk_sql_query_error_place (const WkSqlQuery *query)
{
  const WkSqlToken *fault = query->statement.fault;
  const char *start = fault->start;
  WkSqlPlace place = { .line = 1, .column = 1 };

  /* The end is where the last word ends, not on some empty line below it. */
  if (fault->kind == WK_SQL_TOKEN_END && query->tokens->len > 1)
    start = fault[-1].end;

  for (const char *at = query->sql; at < start; at = g_utf8_next_char (at))
    {
      place.offset++;
      place.line += *at == '\n';
      place.column = *at == '\n' ? 1 : place.column + 1;
    }
  place.length = (guint) g_utf8_strlen (fault->start, fault->end - fault->start);
  return place;
}

guint64
wk_sql_query_work (const WkSqlQuery *query)
{
  return query->n_steps + query->database->n_read;
}
