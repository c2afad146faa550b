#include "wk-sql-statement.h"

#include <glib/gi18n.h>
#include <string.h>

#include "wk-error.h"

/* Perfetto's modules whose tables are built in. */
static const char *const modules[] = { "slices.with_context", NULL };

/* Whether the tokens from @token on are @words, one for one. */
static gboolean
begins_with (const WkSqlToken *token, const char *const *words)
{
  for (; *words != NULL; words++, token++)
    if (!wk_sql_token_is (token, *words))
      return FALSE;
  return TRUE;
}

#define BEGINS_WITH(token, ...) begins_with ((token), (const char *const[]){ __VA_ARGS__, NULL })

static const WkSqlToken *
find_last (const WkSqlToken *token)
{
  while (!wk_sql_token_is_last (token))
    token++;
  return token;
}

gboolean
wk_sql_statement_is_query (const WkSqlToken *first)
{
  return !wk_sql_token_is_last (first) && !wk_sql_token_is (first, "INCLUDE CREATE DROP");
}

/* ---- Errors ---- */

static gboolean
refuse (GError **error)
{
  g_set_error_literal (error, WK_ERROR, WK_ERROR_QUERY,
                       _("Not allowed: a query can read the trace and create views, but can "
                         "neither write nor attach a file"));
  return FALSE;
}

/* Many of SQLite's messages have no place, but end with a name. */
static const WkSqlToken *
find_named (const WkSqlToken *first, const char *message)
{
  const char *colon = strstr (message, ": ");
  g_autofree char *name = NULL;

  if (g_str_equal (message, "incomplete input"))
    return find_last (first);
  if (colon == NULL)
    return first;

  name = g_strndup (colon + 2, strcspn (colon + 2, ". "));
  for (const WkSqlToken *token = first; !wk_sql_token_is_last (token); token++)
    if (wk_sql_token_is (token, name))
      return token;
  return first;
}

static const WkSqlToken *
find_at (const WkSqlToken *token, const char *place)
{
  while (token->end <= place && !wk_sql_token_is_last (token))
    token++;
  return token;
}

gboolean
wk_sql_statement_fail (WkSqlStatement *statement, WkSqlDatabase *database, GError **error)
{
  g_autofree char *message = g_utf8_make_valid (sqlite3_errmsg (database->db), -1);
  int offset = statement->prepared == NULL ? sqlite3_error_offset (database->db) : -1;

  statement->fault = offset >= 0 ? find_at (statement->first, statement->first->start + offset)
                                 : find_named (statement->first, message);
  if (g_cancellable_set_error_if_cancelled (database->cancellable, error))
    return FALSE;
  if (sqlite3_errcode (database->db) == SQLITE_AUTH)
    return refuse (error);
  g_set_error_literal (error, WK_ERROR, WK_ERROR_QUERY, message);
  return FALSE;
}

/* ---- Perfetto's dialect ---- */

static gboolean
include_module (WkSqlStatement *statement, const WkSqlToken *name, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *valid = NULL;

  for (const WkSqlToken *token = name; !wk_sql_token_is_last (token); token++)
    {
      if (token > name && token[-1].end != token->start)
        {
          statement->fault = token;
          g_set_error_literal (error, WK_ERROR, WK_ERROR_QUERY,
                               _("A semicolon must follow the module’s name"));
          return FALSE;
        }
      g_string_append_len (text, token->start, token->end - token->start);
    }

  valid = g_utf8_make_valid (text->str, -1);
  for (const char *const *module = modules; *module != NULL; module++)
    if (g_pattern_match_simple (valid, *module))
      return TRUE;

  statement->fault = name;
  g_set_error (error, WK_ERROR, WK_ERROR_QUERY,
               _("There is no module “%s”. Of Perfetto’s library, Wakeline has only %s"), valid,
                  modules[0]);
  return FALSE;
}

/* Turns `CREATE [OR REPLACE] PERFETTO TABLE|VIEW name` in @sql into a view. What follows keeps its
 * place, so that errors do too. */
static void
translate_create (WkSqlDatabase *database, const WkSqlToken *first, char *sql)
{
  gboolean replaces = BEGINS_WITH (first, "CREATE", "OR", "REPLACE");
  const WkSqlToken *kind = first + (replaces ? 3 : 1);
  g_autofree char *drop = NULL;
  const WkSqlToken *name;
  char *gap = sql + (first->end - first->start);

  if (!wk_sql_token_is (first, "CREATE") || !BEGINS_WITH (kind, "PERFETTO", "TABLE VIEW"))
    return;

  name = kind + 2;
  memset (gap, ' ', (gsize) (kind[1].end - first->end));
  memcpy (gap + 1, "VIEW", strlen ("VIEW")); // NOLINT(bugprone-not-null-terminated-result)
  if (!replaces || wk_sql_token_is_last (name))
    return;

  /* If this fails, so does the statement. */
  drop = g_strdup_printf ("DROP VIEW IF EXISTS %.*s", (int) (name->end - name->start), name->start);
  sqlite3_exec (database->db, drop, NULL, NULL, NULL);
}

gboolean
wk_sql_statement_prepare (WkSqlStatement *statement, WkSqlDatabase *database, GError **error)
{
  const WkSqlToken *first = statement->first;
  g_autofree char *sql = NULL;

  statement->fault = first;
  if (BEGINS_WITH (first, "INCLUDE", "PERFETTO", "MODULE"))
    return include_module (statement, first + 3, error);
  if (wk_sql_token_is (first, "INSERT REPLACE UPDATE DELETE ALTER VACUUM ANALYZE REINDEX"))
    return refuse (error);

  sql = g_strndup (first->start, (gsize) (find_last (first)->start - first->start));
  translate_create (database, first, sql);
  if (sqlite3_prepare_v2 (database->db, sql, -1, &statement->prepared, NULL) != SQLITE_OK)
    return wk_sql_statement_fail (statement, database, error);

  if (wk_sql_statement_is_query (first) && !sqlite3_stmt_readonly (statement->prepared))
    return refuse (error);
  return TRUE;
}
