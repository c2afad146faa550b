/* The table call_summary: the roots of Bottom Up for each source. As a function,
 * call_summary (measure) takes another measure than each source's first. */

#include <glib/gi18n.h>

#include "wk-call-tree.h"
#include "wk-sql-catalog.h"
#include "wk-sql-database.h"
#include "wk-sql-list-cursor.h"

enum
{
  SOURCE,
  UNIT,
  NAME,
  SELF,
  TOTAL,
  CALLS,
  MEASURE,
};

const WkSqlTable wk_sql_call_summary_table = {
  .name = "call_summary",
  .summary = N_ ("Each function’s own and total time, samples or bytes"),
  .columns = WK_SQL_COLUMNS ({ "source", WK_SQL_TEXT },
                             { "unit", WK_SQL_TEXT },
                             { "name", WK_SQL_TEXT },
                             { "self", WK_SQL_NUMBER },
                             { "total", WK_SQL_NUMBER },
                             { "calls", WK_SQL_INTEGER }),
};

static const char declaration[] =
    "CREATE TABLE x (source TEXT, unit TEXT, name TEXT, self NUMERIC, "
    "total NUMERIC, calls INTEGER, measure HIDDEN)";

typedef struct
{
  const WkCallSource *source;
  const WkMeasure *measure;
  const char *name;
  gint64 self;
  gint64 total;
  gint64 calls;
} Row;

/* Rows are kept with the table, since a join or a subquery scans it again and again. */
typedef struct
{
  sqlite3_vtab base;
  WkSqlDatabase *database;
  GPtrArray *sources;
  GArray *rows[WK_N_MEASURES + 1]; /* by measure, and last for each source's first; or NULL */
} Table;

/* ---- Rows ---- */

static gboolean
add_rows (const WkSqlDatabase *database,
          const WkCallSource *source,
          const WkMeasure *measure,
          GArray *rows,
          GError **error)
{
  WkCallRequest request = wk_call_request (database->trace, source);
  g_autoptr (WkCalls) calls = NULL;
  g_autoptr (WkCallTree) tree = NULL;
  const WkCallNode *nodes;
  guint count;

  request.measure = measure->kind;
  calls = wk_calls_new (database->trace, &request, database->cancellable, error);
  if (calls != NULL)
    tree = wk_call_tree_new (calls, WK_TREE_BOTTOM_UP, database->cancellable, error);
  if (tree == NULL)
    return FALSE;
  nodes = wk_call_tree_children (tree, wk_call_tree_root (tree), &count);
  for (guint i = 0; i < count; i++)
    {
      const Row row = { source,        measure,        wk_calls_name (calls, nodes[i].name),
                        nodes[i].self, nodes[i].total, nodes[i].calls };

      g_array_append_val (rows, row);
    }
  return TRUE;
}

/* @id is NULL for each source's first measure. */
static GArray *
list_rows (const Table *table, const char *id, GError **error)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));

  for (guint i = 0; i < table->sources->len; i++)
    {
      const WkCallSource *source = table->sources->pdata[i];
      const WkMeasure *measure =
          id != NULL ? wk_call_source_measure (source, id) : source->measures;

      if (measure != NULL && !add_rows (table->database, source, measure, rows, error))
        return NULL;
    }
  return g_steal_pointer (&rows);
}

static int
start (sqlite3_vtab_cursor *base, int number, const char *plan, int argc, sqlite3_value **argv)
{
  WkSqlListCursor *cursor = (WkSqlListCursor *) base;
  Table *table = (Table *) base->pVtab;
  const char *id = argc > 0 ? (const char *) sqlite3_value_text (argv[0]) : NULL;
  const WkMeasure *measure = NULL;
  g_autoptr (GError) error = NULL;
  GArray **rows;

  cursor->at = 0;
  cursor->rows = NULL;
  if (argc > 0 && id == NULL)
    return SQLITE_OK;
  if (table->sources == NULL)
    table->sources = wk_call_sources_new (table->database->trace);
  for (guint i = 0; i < table->sources->len && measure == NULL; i++)
    measure = wk_call_source_measure (table->sources->pdata[i], id);
  if (id != NULL && measure == NULL)
    {
      g_autofree char *refusal =
          g_strdup_printf (_("No source of this trace has the measure “%s”"), id);

      return wk_sql_fail (&table->base, refusal);
    }

  rows = &table->rows[measure != NULL ? measure->kind : WK_N_MEASURES];
  if (*rows == NULL)
    *rows = list_rows (table, id, &error);
  cursor->rows = *rows;
  if (error == NULL)
    return SQLITE_OK;
  return g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED)
             ? SQLITE_INTERRUPT
             : wk_sql_fail (&table->base, error->message);
}

static void
give_value (sqlite3_context *context, const WkMeasure *measure, gint64 value)
{
  if (measure->decimals == 0)
    sqlite3_result_int64 (context, value);
  else
    sqlite3_result_double (context, wk_measure_cell (measure, value).real);
}

static int
read_column (sqlite3_vtab_cursor *base, sqlite3_context *context, int place)
{
  const WkSqlListCursor *cursor = (WkSqlListCursor *) base;
  const Row *row = &g_array_index (cursor->rows, Row, cursor->at);
  const char *const texts[] = {
    [SOURCE] = row->source->id,
    [UNIT] = wk_unit_id (row->measure->unit),
    [NAME] = row->name,
    [MEASURE] = row->measure->id,
  };

  if (place == SELF || place == TOTAL)
    give_value (context, row->measure, place == SELF ? row->self : row->total);
  else if (place != CALLS)
    sqlite3_result_text (context, texts[place], -1, SQLITE_STATIC);
  else if (row->source->kind == WK_SOURCE_TIMED)
    sqlite3_result_int64 (context, row->calls);
  return SQLITE_OK;
}

/* ---- The module ---- */

static int
connect_table (sqlite3 *db,
               void *database,
               int argc,
               const char *const *argv,
               sqlite3_vtab **out,
               char **message)
{
  const Table table = { .database = database };

  return wk_sql_connect (db, declaration, &table, sizeof table, out);
}

static int
disconnect_table (sqlite3_vtab *base)
{
  Table *table = (Table *) base;

  for (guint i = 0; i < G_N_ELEMENTS (table->rows); i++)
    g_clear_pointer (&table->rows[i], g_array_unref);
  g_clear_pointer (&table->sources, g_ptr_array_unref);
  g_free (table);
  return SQLITE_OK;
}

static int
choose_plan (sqlite3_vtab *base, sqlite3_index_info *info)
{
  int code = SQLITE_OK;

  info->estimatedCost = 10000;
  info->estimatedRows = 10000;
  for (int i = 0; i < info->nConstraint; i++)
    if (info->aConstraint[i].iColumn == MEASURE &&
        info->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ)
      {
        code = SQLITE_CONSTRAINT;
        if (!info->aConstraint[i].usable)
          continue;
        info->aConstraintUsage[i].argvIndex = 1;
        return SQLITE_OK;
      }
  return code;
}

static int
open_cursor (sqlite3_vtab *table, sqlite3_vtab_cursor **out)
{
  *out = g_malloc0 (sizeof (WkSqlListCursor));
  return SQLITE_OK;
}

static int
close_cursor (sqlite3_vtab_cursor *base)
{
  g_free (base);
  return SQLITE_OK;
}

int
wk_sql_add_calls (WkSqlDatabase *database)
{
  static const sqlite3_module module = {
    .xConnect = connect_table,
    .xBestIndex = choose_plan,
    .xDisconnect = disconnect_table,
    .xOpen = open_cursor,
    .xFilter = start,
    .xNext = wk_sql_list_next,
    .xColumn = read_column,
    .xRowid = wk_sql_list_rowid,
    .xEof = wk_sql_list_is_at_end,
    .xClose = close_cursor,
  };

  return sqlite3_create_module (database->db, wk_sql_call_summary_table.name, &module, database);
}
