/* Runs the cases in $WK_CASES. A file called NAME.cases there holds any number of them:
 *
 *   == What it shows         starts a case
 *   # A comment
 *   < a line of its input
 *   @ name                   or a file in that folder, for an input that is not text
 *   > SELECT …               a query, which may use the views of views.sql
 *   a|b                      its rows, if it has any
 *   ! part of a message      or the refusal that the input gets
 *
 * Each input is also read in every variant of wk-variants.h. */

#include <glob.h>

#include "wk-pack.h"
#include "wk-sql-test.h"
#include "wk-variants.h"

static char *
read_file (const char *name, gsize *size)
{
  g_autofree char *path = g_build_filename (g_getenv ("WK_CASES"), name, NULL);
  g_autoptr (GError) error = NULL;
  char *content;

  if (!g_file_get_contents (path, &content, size, &error))
    g_error ("%s", error->message);
  return content;
}

static GBytes *
read_input (char *const *lines)
{
  GString *input = g_string_new (NULL);

  for (; *lines != NULL; lines++)
    if (g_str_equal (*lines, "<") || g_str_has_prefix (*lines, "< "))
      g_string_append_printf (input, "%s\n", *lines + MIN (strlen (*lines), 2));
    else if (g_str_has_prefix (*lines, "@ "))
      {
        gsize size;
        g_autofree char *content = read_file (*lines + 2, &size);

        g_string_append_len (input, content, (gssize) size);
      }
  return g_string_free_to_bytes (input);
}

/* The query is @lines[0], and its rows follow. */
static void
check_query (WkTrace *trace, char *const *lines)
{
  g_autofree char *views = read_file ("views.sql", NULL);
  g_autofree char *sql = g_strconcat (views, lines[0] + 2, NULL);
  g_autofree char *rows = wk_sql_test_ask (trace, sql, NULL);
  g_autoptr (GString) expected = g_string_new (NULL);

  for (char *const *row = lines + 1; *row != NULL && strchr ("#<>!@", **row) == NULL; row++)
    g_string_append_printf (expected, "%s;", *row);
  if (!g_str_equal (rows, expected->str))
    fail_msg ("%s\n      gives %s\nshould give %s", lines[0], rows, expected->str);
}

static void
a_case_gives_its_answers (void **state)
{
  char *const *lines = *state;
  g_autoptr (GBytes) input = read_input (lines);
  g_autoptr (GError) error = NULL;
  g_autoptr (WkTrace) trace = wk_variants_load (input, &error);
  guint n_checks = 0;

  for (lines++; *lines != NULL; lines++)
    if (g_str_has_prefix (*lines, "! "))
      {
        wk_assert_contains (error != NULL ? error->message : "It opens.", *lines + 2);
        n_checks++;
      }
    else if (g_str_has_prefix (*lines, "> "))
      {
        if (error != NULL)
          fail_msg ("%s", error->message);
        check_query (trace, lines);
        n_checks++;
      }
  assert_int_not_equal (n_checks, 0);
  wk_variants_check (input);
}

static void
add_cases (GArray *tests, const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *text = read_file (name, NULL);
  g_auto (GStrv) cases = g_regex_split_simple ("^== ", text, G_REGEX_MULTILINE, 0);

  /* What comes before the first case is a comment. */
  for (guint i = 1; cases[i] != NULL; i++)
    {
      GStrv lines = g_strsplit (cases[i], "\n", -1);
      struct CMUnitTest test = { .name = lines[0],
                                 .test_func = a_case_gives_its_answers,
                                 .initial_state = lines };

      g_array_append_val (tests, test);
    }
}

static void
clear_test (gpointer test)
{
  g_strfreev (((struct CMUnitTest *) test)->initial_state);
}

int
main (void)
{
  g_autoptr (GArray) tests = g_array_new (FALSE, FALSE, sizeof (struct CMUnitTest));
  g_autofree char *pattern = g_build_filename (g_getenv ("WK_CASES"), "*.cases", NULL);
  glob_t paths;

  if (glob (pattern, 0, NULL, &paths) != 0)
    g_error ("There is no %s", pattern);
  g_array_set_clear_func (tests, clear_test);
  for (gsize i = 0; i < paths.gl_pathc; i++)
    add_cases (tests, paths.gl_pathv[i]);
  globfree (&paths);
  return _cmocka_run_group_tests ("cases", &g_array_index (tests, struct CMUnitTest, 0), tests->len,
                                  NULL, NULL);
}
