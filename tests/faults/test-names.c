/* What the command line prints and writes of names that are anything but plain. */

#include <json-glib/json-glib.h>
#include <sqlite3.h>

#include "../unit/cli/cli-support.h"
#include "wk-load-test.h"
#include "wk-sample-traces.h"
#include "wk-sql-test.h"

#define FILE_NAME "=odd <odd>&'\"\x1b[31m\x1f\xc2\x9b\xff\xef\xbf\xbf"
#define RIGHT_TO_LEFT_OVERRIDE 0x202e
#define NOT_A_CHARACTER 0xffff
#define ALL_NAMES                                                                                  \
  "\"SELECT name FROM slice UNION SELECT name FROM thread UNION SELECT name FROM track "           \
  "UNION SELECT name FROM call_summary UNION SELECT key FROM args "                                \
  "UNION SELECT display_value FROM args UNION SELECT msg FROM android_logs\""

typedef void (*Check) (const char *text);

typedef struct
{
  const char *arguments; /* in which $F is the trace */
  Check check;
} Command;

static void
check_characters (const char *text, const char *allowed)
{
  assert_true (g_utf8_validate (text, -1, NULL));
  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    if (g_unichar_iscntrl (g_utf8_get_char (at)) && strchr (allowed, *at) == NULL)
      fail_msg ("U+%04X is in the output", g_utf8_get_char (at));
}

static void
check_terminal (const char *text)
{
  check_characters (text, "\n");
  assert_null (g_utf8_strchr (text, -1, RIGHT_TO_LEFT_OVERRIDE));
  assert_null (strstr (text, "\n=z"));
}

static void
check_lines (const char *text)
{
  check_characters (text, "\n\t");
}

static void
check_json (const char *text)
{
  g_autoptr (JsonParser) parser = json_parser_new ();

  check_characters (text, "\n");
  assert_null (strstr (text, "\n=z"));
  assert_true (json_parser_load_from_data (parser, text, -1, NULL));
}

/* Every row has the first one's cells, and none begins as a formula. */
static void
check_csv (const char *text)
{
  gboolean is_quoted = FALSE;
  guint n_columns = 0;
  guint n_cells = 0;

  check_characters (text, "\n\t");
  assert_null (g_utf8_strchr (text, -1, RIGHT_TO_LEFT_OVERRIDE));
  for (const char *at = text; *at != '\0'; at++)
    {
      is_quoted ^= *at == '"';
      if (is_quoted || (*at != ',' && *at != '\n'))
        continue;
      assert_int_not_equal (at[1 + (at[1] == '"')], '=');
      n_cells++;
      if (*at == ',')
        continue;
      n_columns = n_columns > 0 ? n_columns : n_cells;
      assert_int_equal (n_cells, n_columns);
      n_cells = 0;
    }
  assert_false (is_quoted);
}

static void
check_html (const char *text)
{
  check_characters (text, "\n\t");
  assert_null (strstr (text, "<odd"));
  assert_null (g_utf8_strchr (text, -1, NOT_A_CHARACTER));
  assert_false (g_regex_match_simple ("&#x(1?[0-9a-f]|7f|[89][0-9a-f]);", text, 0, 0));
}

static void
check_svg (const char *text)
{
  static const GMarkupParser nothing = { 0 };
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&nothing, 0, NULL, NULL);

  check_html (text);
  assert_true (g_markup_parse_context_parse (context, text, -1, NULL) &&
               g_markup_parse_context_end_parse (context, NULL));
}

static void
use_sample (const char *sample)
{
  g_autoptr (GBytes) content = wk_sample_new (sample, WK_ODD_NAME);
  g_autofree char *path = wk_test_write_bytes (FILE_NAME, content);

  g_setenv ("F", path, TRUE);
}

static void
run_commands (const char *sample, const Command *commands, gsize count)
{
  use_sample (sample);
  for (const Command *command = commands; command < commands + count; command++)
    {
      g_auto (Run) run = run_on ("", command->arguments);

      print_message ("%s: %.50s\n", sample, command->arguments);
      if (run.status != 0)
        fail_msg ("%s", run.err);
      check_terminal (run.err);
      command->check (run.out);
      assert_holds (run.out, "odd");
    }
}

#define RUN_COMMANDS(sample, commands) run_commands ((sample), (commands), G_N_ELEMENTS (commands))

static void
the_names_of_every_format_stay_text (void **state)
{
  static const Command commands[] = {
    { "info \"$F\"", check_terminal },
    { "query \"$F\" --csv " ALL_NAMES, check_csv },
  };

  WK_FOR_EACH_SAMPLE (sample)
    if (!g_str_equal (*sample, "matrix.txt"))
      RUN_COMMANDS (*sample, commands);
}

static void
names_stay_text_in_all_that_is_said_of_a_late_frame (void **state)
{
  static const Command commands[] = {
    { "info \"$F\" --json", check_json },
    { "query \"$F\" " ALL_NAMES, check_terminal },
    { "query \"$F\" --json " ALL_NAMES, check_json },
    { "stats \"$F\" --by thread", check_terminal },
    { "stats \"$F\" --by slice --csv", check_csv },
    { "stats \"$F\" --by counter --json", check_json },
    { "stats \"$F\" --by lock", check_terminal },
    { "stats \"$F\" --by binder", check_terminal },
    { "why \"$F\" --tid 100", check_terminal },
    { "why \"$F\" --tid 100 --json", check_json },
    { "report \"$F\" --all", check_terminal },
    { "report \"$F\" --json", check_json },
    { "report \"$F\" --html", check_html },
    { "compare \"$F\" \"$F\" --all", check_terminal },
    { "compare \"$F\" \"$F\" --all --csv", check_csv },
    { "compare \"$F\" \"$F\" --json", check_json },
    { "compare \"$F\" \"$F\" --flame \"$T.svg\" >/dev/null && cat \"$T.svg\"", check_svg },
    { "export \"$F\" --format csv -o -", check_csv },
    { "export \"$F\" --format json -o -", check_json },
    { "export \"$F\" --format ftrace -o -", check_lines },
  };

  RUN_COMMANDS ("android.txt", commands);
}

static void
names_stay_text_in_every_view_of_calls (void **state)
{
  static const Command commands[] = {
    { "info \"$F\" --json", check_json },
    { "calls \"$F\"", check_terminal },
    { "calls \"$F\" --view bottom-up --csv", check_csv },
    { "calls \"$F\" --json", check_json },
    { "calls \"$F\" --view folded", check_terminal },
    { "calls \"$F\" --view dtrace", check_terminal },
    { "calls \"$F\" --view flame", check_svg },
    { "calls \"$F\" --view classes", check_terminal },
    { "calls \"$F\" --view sources", check_terminal },
    { "export \"$F\" --format csv -o -", check_csv },
    { "export \"$F\" --format json -o -", check_json },
  };
  static const Command of_matrix[] = {
    { "info \"$F\" --json", check_json },
    { "calls \"$F\" --view reports", check_terminal },
  };

  RUN_COMMANDS ("perfetto.textproto", commands);
  RUN_COMMANDS ("matrix.json", of_matrix);
}

/* Its letters are outlines. */
static void
no_name_is_in_the_markup_of_a_picture (void **state)
{
  g_auto (Run) run = { 0 };

  use_sample ("android.txt");
  run = run_on ("", "render \"$F\" -o \"$T.svg\" && cat \"$T.svg\"");
  assert_int_equal (run.status, 0);
  check_svg (run.out);
  assert_null (strstr (run.out, "1+odd"));
}

#define SLICE_NAMES "SELECT DISTINCT name FROM slice WHERE name LIKE '=%'"

static int
add_row (void *rows, int n_columns, char **cells, char **names)
{
  g_string_append_printf (rows, "%s;", cells[0]);
  return SQLITE_OK;
}

static void
exports_give_the_names_back_as_they_were (void **state)
{
  static const char *const cases[][2] = { { "trace.json", "json" }, { "trace.json", "sqlite" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *arguments =
          g_strdup_printf ("export \"$F\" --format %s -o \"$T.out\"", cases[i][1]);
      g_autofree char *path = wk_test_path ("trace.txt.out");
      g_autoptr (WkTrace) trace = (use_sample (cases[i][0]), wk_test_load (g_getenv ("F")));
      g_autofree char *names = wk_sql_test_ask (trace, SLICE_NAMES, NULL);
      g_auto (Run) run = run_on ("", arguments);

      assert_int_equal (run.status, 0);
      assert_holds (names, WK_ODD_NAME_START);
      if (g_str_equal (cases[i][1], "sqlite"))
        {
          g_autoptr (GString) rows = g_string_new (NULL);
          sqlite3 *database;

          assert_int_equal (sqlite3_open (path, &database), SQLITE_OK);
          assert_int_equal (sqlite3_exec (database, SLICE_NAMES, add_row, rows, NULL), SQLITE_OK);
          sqlite3_close (database);
          assert_string_equal (rows->str, names);
        }
      else
        {
          g_autoptr (WkTrace) exported = wk_test_load (path);

          wk_sql_test_check (exported, &(WkSqlCase){ SLICE_NAMES, names }, 1);
        }
    }
}

static void
errors_quote_names_as_text (void **state)
{
  static const char *const commands[] = {
    "info \"$F-missing\"",
    "stats \"$F\" --process \"$F\"",
    "query \"$F\" \"SELECT * FROM '$F'\"",
    "export \"$F\" -o \"$F/x.json\"",
    "calls \"$F\" --focus '*'",
    "\"$F\"",
    "info \"--$F\"",
  };

  use_sample ("android.txt");
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_auto (Run) run = run_on ("", commands[i]);

      assert_in_range (run.status, 1, 2);
      check_terminal (run.err);
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (the_names_of_every_format_stay_text),
    cmocka_unit_test (names_stay_text_in_all_that_is_said_of_a_late_frame),
    cmocka_unit_test (names_stay_text_in_every_view_of_calls),
    cmocka_unit_test (no_name_is_in_the_markup_of_a_picture),
    cmocka_unit_test (exports_give_the_names_back_as_they_were),
    cmocka_unit_test (errors_quote_names_as_text),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
