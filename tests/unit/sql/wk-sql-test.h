/* What the tests of SQL share. */

#pragma once

#include "wk-sql-query.h"
#include "wk-test.h"

/* A trace of a few lines with something for each table. It starts at 1 s. */
extern const char wk_sql_test_text[];

/* A cmocka group's setup and teardown: its state is that trace. */
int wk_sql_test_setup (void **state);
int wk_sql_test_teardown (void **state);

/* Appends a cell so that its type shows: NULL, 2, 2.0, text. */
void wk_sql_test_append (GString *out, const WkCell *cell);

/* Returns the rows, each as "a|b;". Fails the test if the query fails. @work may be NULL. */
char *wk_sql_test_ask (WkTrace *trace, const char *sql, guint64 *work);

/* Fails the test, naming the query, unless its rows are @expected. */
void wk_assert_rows (WkTrace *trace, const char *sql, const char *expected);

typedef struct
{
  const char *sql;
  const char *expected;
} WkSqlCase;

/* Holds each case's rows against .expected. */
void wk_sql_test_check (WkTrace *trace, const WkSqlCase *cases, gsize count);

#define WK_SQL_CHECK(trace, cases) wk_sql_test_check ((trace), (cases), G_N_ELEMENTS (cases))

/* The joins that people write, each summed up in one row; up to a NULL. */
extern const char *const wk_sql_test_joins[];
