/* The module of all tables that are runs of rows. It is registered under each table's name and has
 * no xCreate, so SQLite connects a table when a query first names it. */

#include "wk-sql-catalog.h"
#include "wk-sql-database.h"
#include "wk-sql-plan.h"

/* A row's rowid is its number, followed by its place among an event's fields. */
#define FIELD_BITS 24

typedef struct
{
  sqlite3_vtab base;
  WkSqlDatabase *database;
  WkSqlSource source;
} Table;

typedef struct
{
  sqlite3_vtab_cursor base;
  const WkSqlColumn *columns;
  const char *plan; /* the one that @scan has; the statement owns it */
  WkSqlScan scan;
} Cursor;

static char *
declare (const WkSqlTable *table)
{
  /* A number has no type: an affinity would turn large integers into floats, or the reverse.
   * Nor has a sum, but SQLite would take a lone HIDDEN for a numeric type. BLOB converts nothing.
   */
  static const char *const types[] = {
    [WK_SQL_INTEGER] = "INTEGER",
    [WK_SQL_TEXT] = "TEXT",
    [WK_SQL_NUMBER] = "",
  };
  GString *sql = g_string_new ("CREATE TABLE x (");

  for (const WkSqlColumn *column = table->columns; column->name != NULL; column++)
    g_string_append_printf (sql, "\"%s\" %s%s%c", column->name,
                            column->flags & WK_SQL_END ? "BLOB" : types[column->type],
                            column->flags & WK_SQL_HIDDEN ? " HIDDEN" : "",
                            column[1].name != NULL ? ',' : ')');
  return g_string_free (sql, FALSE);
}

static int
connect_table (sqlite3 *db,
               void *user_data,
               int argc,
               const char *const *argv,
               sqlite3_vtab **out,
               char **message)
{
  WkSqlDatabase *database = user_data;
  const WkSqlTable *description = wk_sql_find_table (argv[0]);
  g_autofree char *sql = declare (description);
  const Table table = { .database = database };
  const int code = wk_sql_connect (db, sql, &table, sizeof table, out);

  if (code == SQLITE_OK)
    wk_sql_source_init (&((Table *) *out)->source, description, database->trace,
                        database->cancellable);
  return code;
}

static int
disconnect_table (sqlite3_vtab *base)
{
  wk_sql_source_clear (&((Table *) base)->source);
  g_free (base);
  return SQLITE_OK;
}

static int
choose_plan (sqlite3_vtab *base, sqlite3_index_info *info)
{
  return wk_sql_plan_choose (&((Table *) base)->source, info);
}

static int
open_cursor (sqlite3_vtab *base, sqlite3_vtab_cursor **out)
{
  WkSqlSource *source = &((Table *) base)->source;
  Cursor *cursor = g_new0 (Cursor, 1);

  cursor->columns = source->table->columns;
  wk_sql_scan_init (&cursor->scan, source);
  *out = &cursor->base;
  return SQLITE_OK;
}

static int
close_cursor (sqlite3_vtab_cursor *base)
{
  WkSqlScan *scan = &((Cursor *) base)->scan;

  ((Table *) base->pVtab)->database->n_read += scan->n_read;
  wk_sql_scan_clear (scan);
  g_free (base);
  return SQLITE_OK;
}

static int
start_scan (sqlite3_vtab_cursor *base, int number, const char *plan, int argc, sqlite3_value **argv)
{
  Cursor *cursor = (Cursor *) base;
  g_autoptr (GError) error = NULL;

  if (cursor->plan != plan)
    wk_sql_plan_apply (plan, &cursor->scan);
  cursor->plan = plan;

  for (int i = 0; i < argc; i++)
    {
      int code = wk_sql_filter_set (&g_array_index (cursor->scan.filters, WkSqlFilter, i), argv[i]);

      if (code != SQLITE_OK)
        return code;
    }
  return wk_sql_scan_start (&cursor->scan, &error) ? SQLITE_OK
                                                   : wk_sql_fail (base->pVtab, error->message);
}

static int
advance (sqlite3_vtab_cursor *base)
{
  g_autoptr (GError) error = NULL;

  return wk_sql_scan_next (&((Cursor *) base)->scan, &error)
             ? SQLITE_OK
             : wk_sql_fail (base->pVtab, error->message);
}

static int
is_at_end (sqlite3_vtab_cursor *base)
{
  return ((Cursor *) base)->scan.at_end;
}

static int
read_column (sqlite3_vtab_cursor *base, sqlite3_context *context, int place)
{
  Cursor *cursor = (Cursor *) base;
  const WkSqlColumn *column = &cursor->columns[place];
  WkCell cell = column->get (&cursor->scan.row);

  if (cell.type == WK_CELL_INTEGER)
    sqlite3_result_int64 (context, cell.integer);
  else if (cell.type == WK_CELL_TEXT)
    sqlite3_result_text (context, cell.text, -1,
                         column->flags & WK_SQL_OF_FIELD ? SQLITE_TRANSIENT : SQLITE_STATIC);
  else if (cell.type == WK_CELL_REAL)
    sqlite3_result_double (context, cell.real);
  return SQLITE_OK;
}

static int
read_rowid (sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
  const WkSqlScan *scan = &((Cursor *) base)->scan;

  *rowid = scan->row.id;
  if (scan->row.field != NULL)
    *rowid = (*rowid << FIELD_BITS) + (scan->row.field - scan->fields);
  return SQLITE_OK;
}

int
wk_sql_add_tables (WkSqlDatabase *database)
{
  static const sqlite3_module module = {
    .xConnect = connect_table,
    .xDisconnect = disconnect_table,
    .xBestIndex = choose_plan,
    .xOpen = open_cursor,
    .xClose = close_cursor,
    .xFilter = start_scan,
    .xNext = advance,
    .xEof = is_at_end,
    .xColumn = read_column,
    .xRowid = read_rowid,
  };
  int code = SQLITE_OK;

  for (const WkSqlTable *const *table = wk_sql_tables; *table != NULL && code == SQLITE_OK; table++)
    {
      if ((*table)->list_runs == NULL)
        continue;
      code = sqlite3_create_module (database->db, (*table)->name, &module, database);
      if (code == SQLITE_OK && (*table)->alias != NULL)
        code = sqlite3_create_module (database->db, (*table)->alias, &module, database);
    }
  return code;
}
