/* Whatever way a scan takes, its rows are those of the same query on a plain copy of the table. */

#include "wk-sql-catalog.h"
#include "wk-sql-database.h"
#include "wk-sql-test.h"

#define QUERIES_PER_TABLE 120
#define MAX_TERMS 3
#define MAX_LIST 6
#define PICK(random, array) ((array)[g_rand_int_range ((random), 0, G_N_ELEMENTS (array))])

typedef struct
{
  WkTrace *trace;
  WkSqlDatabase *copy; /* its temporary tables hide the virtual ones */
  GRand *random;
} Fixture;

static Fixture *
fixture_new (WkTrace *trace)
{
  Fixture *fixture = g_new (Fixture, 1);

  *fixture = (Fixture){ trace, wk_sql_database_new (trace, NULL, NULL), g_rand_new_with_seed (1) };
  sqlite3_set_authorizer (fixture->copy->db, NULL, NULL);
  for (const WkSqlTable *const *table = wk_sql_tables; *table != NULL; table++)
    {
      g_autofree char *sql = g_strdup_printf ("CREATE TEMP TABLE %s AS SELECT * FROM main.%s",
                                              (*table)->name, (*table)->name);

      assert_int_equal (sqlite3_exec (fixture->copy->db, sql, NULL, NULL, NULL), SQLITE_OK);
    }
  return fixture;
}

static void
fixture_free (Fixture *fixture)
{
  wk_sql_database_free (fixture->copy);
  wk_trace_unref (fixture->trace);
  g_rand_free (fixture->random);
  g_free (fixture);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Fixture, fixture_free)

static WkCell
cell_of (sqlite3_stmt *statement, int column)
{
  switch (sqlite3_column_type (statement, column))
    {
    case SQLITE_INTEGER:
      return WK_INTEGER_CELL (sqlite3_column_int64 (statement, column));
    case SQLITE_FLOAT:
      return WK_REAL_CELL (sqlite3_column_double (statement, column));
    default:
      return wk_optional_text_cell ((const char *) sqlite3_column_text (statement, column));
    }
}

/* In the form of wk_sql_test_ask (). */
static char *
ask_copy (Fixture *fixture, const char *sql)
{
  GString *out = g_string_new (NULL);
  sqlite3_stmt *statement;

  if (sqlite3_prepare_v2 (fixture->copy->db, sql, -1, &statement, NULL) != SQLITE_OK)
    fail_msg ("%s\n%s", sql, sqlite3_errmsg (fixture->copy->db));
  while (sqlite3_step (statement) == SQLITE_ROW)
    for (int i = 0; i < sqlite3_column_count (statement); i++)
      {
        WkCell cell = cell_of (statement, i);

        wk_sql_test_append (out, &cell);
        g_string_append_c (out, i + 1 < sqlite3_column_count (statement) ? '|' : ';');
      }
  assert_int_equal (sqlite3_finalize (statement), SQLITE_OK);
  return g_string_free (out, FALSE);
}

/* Returns whether there were rows. */
static gboolean
compare (Fixture *fixture, const char *sql)
{
  g_autofree char *expected = ask_copy (fixture, sql);
  g_autofree char *rows = wk_sql_test_ask (fixture->trace, sql, NULL);

  if (!g_str_equal (rows, expected))
    fail_msg ("%s\n     gives %.200s\nshould give %.200s", sql, rows, expected);
  return *rows != '\0';
}

/* ---- Random queries ---- */

static const char *
pick_column (Fixture *fixture, const WkSqlTable *table)
{
  const WkSqlColumn *column;
  int count = 0;

  while (table->columns[count].name != NULL)
    count++;
  do
    column = &table->columns[g_rand_int_range (fixture->random, 0, count)];
  while ((column->flags & (WK_SQL_HIDDEN | WK_SQL_END)) == WK_SQL_HIDDEN);
  return column->flags & WK_SQL_END ? "ts + dur" : column->name;
}

/* Mostly the value that a row has, often in another type or slightly off, and now and then odd.
 * The row is the one at @place, from 0 to 1. */
static void
append_operand (
    Fixture *fixture, GString *sql, const WkSqlTable *table, const char *column, double place)
{
  static const char *const odd[] = {
    "NULL",
    "''",
    "'abc'",
    "x'31'",
    "-1",
    "0",
    "0.5",
    "1e300",
    "-1e300",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "9223372036854775808.0",
    "'R' || char(0)",
  };
  static const char *const changes[] = {
    "v",
    "v",
    "v",
    "v",
    "v",
    "v",
    "v + 1",
    "v - 1",
    "v + 0.5",
    "v * 1.0",
    "v || ''",
    "' ' || v || '.0'",
    "upper(v)",
    "v || ' '",
    "substr(v, 1, 3) || '*'",
    "substr(v, 1, 3) || '%'",
  };
  g_autofree char *ask = g_strdup_printf ("SELECT quote(%s) FROM (SELECT %s AS v FROM %s WHERE "
                                          "rowid = 1 + (SELECT max(rowid) FROM %s) * %d / 1000000)",
                                          PICK (fixture->random, changes), column, table->name,
                                          table->name, (int) (place * 1000000));
  g_autofree char *value = ask_copy (fixture, ask);
  gboolean is_constant = g_rand_boolean (fixture->random);

  g_string_append (sql, is_constant ? "" : "(SELECT ");
  if (*value == '\0' || g_rand_int_range (fixture->random, 0, G_N_ELEMENTS (changes)) == 0)
    g_string_append (sql, PICK (fixture->random, odd));
  else
    g_string_append_len (sql, value, (gssize) strlen (value) - 1);
  g_string_append (sql, is_constant ? "" : ")");
}

static void
append_term (Fixture *fixture, GString *sql, const WkSqlTable *table, double place)
{
  static const char *const operators[] = {
    "=",
    "=",
    "=",
    "=",
    "IN",
    "IN",
    "IN",
    "<",
    "<=",
    ">",
    ">=",
    "!=",
    "IS",
    "GLOB",
    "LIKE",
    "COLLATE NOCASE =",
    "COLLATE RTRIM =",
    "COLLATE NOCASE IN",
  };
  const char *column = pick_column (fixture, table);
  const char *op = PICK (fixture->random, operators);
  int n_more = g_str_has_suffix (op, "IN") ? g_rand_int_range (fixture->random, 0, MAX_LIST) : 0;

  g_string_append_printf (sql, "%s %s (", column, op);
  for (int i = 0; i < n_more; i++)
    {
      append_operand (fixture, sql, table, column, g_rand_double (fixture->random));
      g_string_append (sql, ", ");
    }
  append_operand (fixture, sql, table, column, place);
  g_string_append_c (sql, ')');
}

/* The terms are about one row, so that together they often let some rows pass. */
static char *
make_condition (Fixture *fixture, const WkSqlTable *table)
{
  static const char *const joiners[] = { " AND ", " AND ", " AND ", " AND ", " AND ", " OR " };
  GString *sql = g_string_new (NULL);
  double place = g_rand_double (fixture->random);

  append_term (fixture, sql, table, place);
  for (int i = g_rand_int_range (fixture->random, 0, MAX_TERMS); i > 0; i--)
    append_term (fixture, g_string_append (sql, PICK (fixture->random, joiners)), table, place);
  return g_string_free (sql, FALSE);
}

static void
check_table (Fixture *fixture, const WkSqlTable *table, guint n_queries)
{
  const char *key = table->columns[0].name;
  gboolean has_time = wk_sql_find_column (table, "ts", strlen ("ts")) != NULL;
  g_autofree char *any = g_strdup_printf ("SELECT 1 FROM %s LIMIT 1", table->name);
  guint n_answered = 0;

  for (guint i = 0; i < n_queries; i++)
    {
      g_autofree char *condition = make_condition (fixture, table);
      const char *order = has_time && g_rand_boolean (fixture->random) ? "ts" : key;
      const char *other = pick_column (fixture, table);
      g_autofree char *rows = g_strdup_printf ("SELECT %s FROM %s WHERE %s ORDER BY +%s", key,
                                               table->name, condition, key);
      g_autofree char *ordered = g_strdup_printf ("SELECT %s FROM %s WHERE %s ORDER BY 1 %s", order,
                                                  table->name, condition, i % 2 ? "DESC" : "");
      /* The inner scan starts again and again, so it comes to use an index. */
      g_autofree char *joined = g_strdup_printf (
          "SELECT wanted, (SELECT count(*) || ' ' || total(%s) FROM %s WHERE %s = wanted AND (%s)) "
          "FROM (SELECT DISTINCT %s AS wanted FROM %s ORDER BY 1 LIMIT 8)",
          has_time ? "id" : "1", table->name, other, condition, other, table->name);

      n_answered += compare (fixture, rows);
      compare (fixture, ordered);
      if (i % 2 == 0)
        compare (fixture, joined);
    }
  if (compare (fixture, any))
    assert_true (n_answered > n_queries / 8);
}

static void
random_constraints_give_the_rows_of_a_plain_copy (void **state)
{
  g_autoptr (Fixture) fixture = fixture_new (wk_test_simulate ("--seed 7 --frames 12 --reuse-ids"));

  for (const WkSqlTable *const *table = wk_sql_tables; *table != NULL; table++)
    check_table (fixture, *table,
                 (*table)->row_per_field ? QUERIES_PER_TABLE / 8 : QUERIES_PER_TABLE);
}

static void
so_do_those_on_the_stacks_of_a_real_heap (void **state)
{
  static const WkSqlTable *const tables[] = { &wk_sql_allocation_table, &wk_sql_callsite_table,
                                              &wk_sql_stack_frame_table, &wk_sql_mapping_table };
  g_autoptr (Fixture) fixture = fixture_new (wk_test_load_shared ("corpus/calls/unity.heapprofd"));

  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    check_table (fixture, tables[i], QUERIES_PER_TABLE);
}

static void
the_usual_joins_give_the_rows_of_a_plain_copy (void **state)
{
  g_autoptr (Fixture) fixture = fixture_new (wk_test_simulate ("--seed 8 --frames 12 --reuse-ids"));

  for (const char *const *sql = wk_sql_test_joins; *sql != NULL; sql++)
    compare (fixture, *sql);
}

static void
the_stores_shortcuts_find_every_row_of_a_real_trace (void **state)
{
  static const WkSqlCase cases[] = {
    { "SELECT (SELECT sum(id) FROM sched) = (SELECT sum(id) FROM thread CROSS JOIN sched USING "
      "(utid))",
      "1;" },
    { "SELECT (SELECT sum(id) FROM slice WHERE parent_id IS NOT NULL) = (SELECT sum(c.id) FROM "
      "slice p CROSS JOIN slice c ON c.parent_id = p.id)",
      "1;" },
  };
  g_autoptr (WkTrace) trace = wk_test_load_shared ("corpus/systrace/list-jank.html.gz");

  WK_SQL_CHECK (trace, cases);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (random_constraints_give_the_rows_of_a_plain_copy),
    cmocka_unit_test (so_do_those_on_the_stacks_of_a_real_heap),
    cmocka_unit_test (the_usual_joins_give_the_rows_of_a_plain_copy),
    cmocka_unit_test (the_stores_shortcuts_find_every_row_of_a_real_trace),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
