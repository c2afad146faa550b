/* An SQLite connection that shows one trace, and can reach nothing else. One thread uses it. */

#pragma once

#include <sqlite3.h>

#include "wk-event-reader.h"

typedef struct
{
  sqlite3 *db;
  WkTrace *trace;
  GCancellable *cancellable; /* or NULL */
  WkEventReader *reader;     /* for extract_arg (); made on first use */
  guint64 n_read;            /* rows that finished scans have looked at */

  /* If set, hears of each mention of a table's column while a statement is prepared. */
  void (*on_read) (const char *table, const char *column, gpointer user_data);
  gpointer on_read_data;
} WkSqlDatabase;

/* Keeps references to @trace and @cancellable. */
WkSqlDatabase *wk_sql_database_new (WkTrace *trace, GCancellable *cancellable, GError **error);
void wk_sql_database_free (WkSqlDatabase *database);

/* For the modules of virtual tables. Both return an SQLite code. */

/* Answers xConnect with a copy of the @size bytes of @table, which is then for g_free (). */
int wk_sql_connect (
    sqlite3 *db, const char *declaration, gconstpointer table, gsize size, sqlite3_vtab **out);

/* Gives @table a copy of @message as its error. */
int wk_sql_fail (sqlite3_vtab *table, const char *message);

/* Its parts. Each returns an SQLite code. */
int wk_sql_add_tables (WkSqlDatabase *database);
int wk_sql_add_why (WkSqlDatabase *database);
int wk_sql_add_calls (WkSqlDatabase *database);
int wk_sql_add_functions (WkSqlDatabase *database);
int wk_sql_add_percentiles (WkSqlDatabase *database);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkSqlDatabase, wk_sql_database_free)
