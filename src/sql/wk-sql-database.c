#include "wk-sql-database.h"

#include "wk-error.h"

/* For all connections together. Sorts and intermediate tables go to temporary files long before. */
#define MAX_HEAP_BYTES ((sqlite3_int64) 1 << 30)
#define MAX_VALUE_BYTES (64 << 20)
#define STEPS_BETWEEN_CANCEL_CHECKS 4096

static const char settings[] = "PRAGMA temp_store = FILE; PRAGMA cache_size = -32768;";

static const char *const schema_tables[] = { "sqlite_master", "sqlite_temp_master", NULL };
static const char *const unsafe_functions[] = { "load_extension", "fts3_tokenizer", NULL };
static const char *const listing_pragmas[] = {
  "collation_list",
  "compile_options",
  "function_list",
  "module_list",
  "table_info",
  "table_xinfo",
  NULL,
};

static gboolean
is_one_of (const char *name, const char *const *names)
{
  for (; *names != NULL; names++)
    if (sqlite3_stricmp (name, *names) == 0)
      return TRUE;
  return FALSE;
}

static gboolean
is_allowed (int action, const char *subject, const char *detail)
{
  switch (action)
    {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE:
    case SQLITE_CREATE_VIEW:
    case SQLITE_CREATE_TEMP_VIEW:
    case SQLITE_DROP_VIEW:
    case SQLITE_DROP_TEMP_VIEW:
      return TRUE;
    /* SQLite's own notes on views, in memory. Defensive mode keeps a query from these tables. */
    case SQLITE_INSERT:
    case SQLITE_UPDATE:
      return is_one_of (subject, schema_tables);
    /* Dropping a view asks for this too, and there is no table with rows to delete. */
    case SQLITE_DELETE:
      return TRUE;
    case SQLITE_FUNCTION:
      return !is_one_of (detail, unsafe_functions);
    case SQLITE_PRAGMA:
      return is_one_of (subject, listing_pragmas);
    default:
      return FALSE;
    }
}

static int
authorize (void *user_data,
           int action,
           const char *subject,
           const char *detail,
           const char *schema,
           const char *view)
{
  WkSqlDatabase *database = user_data;

  if (action == SQLITE_READ && database->on_read != NULL)
    database->on_read (subject, detail, database->on_read_data);
  return is_allowed (action, subject, detail) ? SQLITE_OK : SQLITE_DENY;
}

static int
is_cancelled (void *cancellable)
{
  return g_cancellable_is_cancelled (cancellable);
}

static int
configure (WkSqlDatabase *database)
{
  static const char *kept_modules[] = { "json_each", "json_tree", NULL };
  sqlite3 *db = database->db;

  sqlite3_hard_heap_limit64 (MAX_HEAP_BYTES);
  sqlite3_limit (db, SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES);
  sqlite3_limit (db, SQLITE_LIMIT_ATTACHED, 0);
  sqlite3_db_config (db, SQLITE_DBCONFIG_DEFENSIVE, TRUE, NULL);
  sqlite3_db_config (db, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, FALSE, NULL);
  sqlite3_drop_modules (db, kept_modules);
  return sqlite3_exec (db, settings, NULL, NULL, NULL);
}

static int
guard (WkSqlDatabase *database)
{
  sqlite3_progress_handler (database->db, STEPS_BETWEEN_CANCEL_CHECKS, is_cancelled,
                            database->cancellable);
  return sqlite3_set_authorizer (database->db, authorize, database);
}

WkSqlDatabase *
wk_sql_database_new (WkTrace *trace, GCancellable *cancellable, GError **error)
{
  static int (*const steps[]) (WkSqlDatabase *) = {
    configure,
    wk_sql_add_tables,
    wk_sql_add_why,
    wk_sql_add_calls,
    wk_sql_add_functions,
    wk_sql_add_percentiles,
    guard,
  };
  g_autoptr (WkSqlDatabase) database = g_new0 (WkSqlDatabase, 1);
  int code;

  database->trace = wk_trace_ref (trace);
  g_set_object (&database->cancellable, cancellable);

  code = sqlite3_open_v2 (":memory:", &database->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                          NULL);
  for (guint i = 0; code == SQLITE_OK && i < G_N_ELEMENTS (steps); i++)
    code = steps[i](database);
  if (code != SQLITE_OK)
    {
      g_set_error_literal (error, WK_ERROR, WK_ERROR_QUERY, sqlite3_errstr (code));
      return NULL;
    }
  return g_steal_pointer (&database);
}

void
wk_sql_database_free (WkSqlDatabase *database)
{
  sqlite3_close (database->db);
  g_clear_pointer (&database->reader, wk_event_reader_free);
  g_clear_object (&database->cancellable);
  wk_trace_unref (database->trace);
  g_free (database);
}

int
wk_sql_connect (
    sqlite3 *db, const char *declaration, gconstpointer table, gsize size, sqlite3_vtab **out)
{
  const int code = sqlite3_declare_vtab (db, declaration);

  if (code != SQLITE_OK)
    return code;
  sqlite3_vtab_config (db, SQLITE_VTAB_INNOCUOUS);
  *out = g_memdup2 (table, size);
  return SQLITE_OK;
}

int
wk_sql_fail (sqlite3_vtab *table, const char *message)
{
  sqlite3_free (table->zErrMsg);
  table->zErrMsg = sqlite3_mprintf ("%s", message);
  return SQLITE_ERROR;
}
