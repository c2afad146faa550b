#include "wk-test.h"

#include <stdio.h>

#include "wk-error.h"
#include "wk-load.h"
#include "wk-phone.h"
#include "wk-search.h"

#define ALL_SCOPES (WK_SEARCH_NAMES | WK_SEARCH_LOG | WK_SEARCH_ARGUMENTS)
#define N_SLICES 40000 /* more events than two workers take at a time */

static WkSearch *
run (WkTrace *trace, const char *text, WkPatternFlags flags, WkSearchScope scopes, GError **error)
{
  g_autoptr (WkPattern) pattern = wk_pattern_new (text, flags, error);
  g_autoptr (WkSearch) search =
      pattern != NULL ? wk_search_new_for (trace, pattern, scopes, NULL, error) : NULL;

  if (search == NULL || !(scopes & WK_SEARCH_ARGUMENTS))
    return g_steal_pointer (&search);
  return wk_search_with_arguments (search, NULL, NULL, error);
}

static guint64
count (WkTrace *trace, const char *text, WkPatternFlags flags, WkSearchScope scopes)
{
  g_autoptr (WkSearch) search = run (trace, text, flags, scopes, NULL);

  assert_non_null (search);
  return wk_search_count (search);
}

/* Slice i starts at 10 i microseconds. It has a path, and at its end a size of i % 1000. */
static char *
write_slices (guint n_slices)
{
  g_autoptr (GString) text = g_string_new ("[");

  for (guint i = 0; i < n_slices; i++)
    g_string_append_printf (
        text,
        "{\"ph\":\"B\",\"pid\":1,\"tid\":%u,\"ts\":%u,\"name\":\"%s\",\"args\":{\"path\":\"%s\"}},"
        "\n"
        "{\"ph\":\"E\",\"pid\":1,\"tid\":%u,\"ts\":%u,\"args\":{\"size\":%u}},\n",
        i % 3 + 2, 10 * i, i % 2 == 0 ? "Read" : "write", i % 5 == 0 ? "/读取/Readme" : "/tmp/x",
        i % 3 + 2, 10 * i + 5, i % 1000);
  return wk_test_write ("slices.json", text->str, -1);
}

static WkTrace *
load_slices (guint n_slices)
{
  g_autofree char *path = write_slices (n_slices);

  return wk_test_load (path);
}

static void
case_matters_only_when_asked (void **state)
{
  g_autoptr (WkTrace) trace = load_slices (10);

  assert_int_equal (count (trace, "read", WK_PATTERN_TEXT, WK_SEARCH_NAMES), 5);
  assert_int_equal (count (trace, "read", WK_PATTERN_MATCH_CASE, WK_SEARCH_NAMES), 0);
  assert_int_equal (count (trace, "Read", WK_PATTERN_MATCH_CASE, WK_SEARCH_NAMES), 5);
  assert_int_equal (count (trace, "^(read|WRITE)$", WK_PATTERN_REGEX, WK_SEARCH_NAMES), 10);
  assert_int_equal (
      count (trace, "^[a-z]+$", WK_PATTERN_REGEX | WK_PATTERN_MATCH_CASE, WK_SEARCH_NAMES), 5);
  assert_int_equal (count (trace, "^read", WK_PATTERN_TEXT, WK_SEARCH_NAMES), 0);
}

static void
a_wrong_expression_says_at_which_character (void **state)
{
  g_autoptr (GError) error = NULL;

  assert_null (wk_pattern_new ("读取[b-a]", WK_PATTERN_REGEX, &error));
  assert_true (g_error_matches (error, WK_ERROR, WK_ERROR_USAGE));
  assert_non_null (strstr (error->message, "at character 5: range out of order"));
}

static void
endless_backtracking_is_an_error_in_names_and_in_arguments (void **state)
{
#define LONG "\"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!\""
  g_autoptr (WkTrace) trace =
      wk_test_load_text ("[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":1,\"dur\":1,\"name\":" LONG
                         ",\"args\":{\"a\":" LONG "}}]");
  const WkSearchScope scopes[] = { WK_SEARCH_NAMES, WK_SEARCH_ARGUMENTS };

  for (guint i = 0; i < G_N_ELEMENTS (scopes); i++)
    {
      g_autoptr (GError) error = NULL;

      assert_null (run (trace, "^(a+)+$", WK_PATTERN_REGEX, scopes[i], &error));
      assert_true (g_error_matches (error, WK_ERROR, WK_ERROR_LIMIT));
    }
}

static void
arguments_match_by_value_and_with_an_equals_sign_by_key (void **state)
{
  g_autoptr (WkTrace) trace = load_slices (N_SLICES);
  g_autoptr (WkSearch) search = run (trace, "size=(7|999)$", WK_PATTERN_REGEX, ALL_SCOPES, NULL);
  g_autoptr (WkMatchList) list = wk_match_list_new (search, NULL, NULL);

  assert_int_equal (wk_search_count (search), N_SLICES / 500);
  for (guint i = 0; i < N_SLICES / 500; i++)
    assert_int_equal (wk_row_start (trace, wk_match_list_get (list, i).id),
                      (i / 2 * 1000 + (i % 2 == 0 ? 7 : 999)) * (10 * WK_USEC));

  assert_int_equal (count (trace, "读取", WK_PATTERN_TEXT, ALL_SCOPES), N_SLICES / 5);
  assert_int_equal (count (trace, "读取", WK_PATTERN_TEXT, WK_SEARCH_NAMES), 0);
  assert_int_equal (count (trace, "path", WK_PATTERN_TEXT, ALL_SCOPES), 0);
  /* One in ten has it in both, and counts once. */
  assert_int_equal (count (trace, "read", WK_PATTERN_TEXT, ALL_SCOPES), N_SLICES / 10 * 6);
}

static guint64
count_bytes_read (void)
{
  g_autofree char *text = NULL;

  if (!g_file_get_contents ("/proc/self/io", &text, NULL, NULL))
    skip ();
  return g_ascii_strtoull (text + strlen ("rchar:"), NULL, 10);
}

static void
arguments_of_a_shuffled_file_are_read_about_once (void **state)
{
  enum
  {
    COUNT = 20000,
    STRIDE = 7919 /* a prime, so each time comes once */
  };
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (WkSearch) search = NULL;
  g_autoptr (WkMatchList) list = NULL;
  guint64 before;

  /* Of each thousand slices, the 7th's end replaces a match, the 8th begins with one, and the 9th
   * ends with one. The last slice is one event. */
  for (guint i = 0; i < 2 * COUNT; i++)
    {
      const guint time = i * STRIDE % (2 * COUNT);
      const guint slice = time / 2;
      const char *args = "";

      if (slice % 1000 == 7 || (slice % 1000 == 8 && time % 2 == 0) ||
          (slice % 1000 == 9 && time % 2 == 1))
        args = slice % 1000 == 7 && time % 2 == 1 ? "\"n\":\"replaced\"" : "\"n\":999";
      g_string_append_printf (
          text, "{\"ph\":\"%c\",\"pid\":1,\"ts\":%u,\"name\":\"a\",\"args\":{%s}},%400s\n",
          "BE"[time % 2], time, args, "");
    }
  g_string_append_printf (
      text, "{\"ph\":\"X\",\"pid\":1,\"ts\":%d,\"dur\":1,\"args\":{\"n\":999}}]", 2 * COUNT);
  trace = wk_test_load_text (text->str);
  before = count_bytes_read ();
  search = run (trace, "n=999$", WK_PATTERN_REGEX, WK_SEARCH_ARGUMENTS, NULL);
  assert_in_range (count_bytes_read () - before, text->len / 2, 4 * text->len);

  list = wk_match_list_new (search, NULL, NULL);
  assert_int_equal (wk_search_count (search), COUNT / 1000 * 2 + 1);
  for (guint i = 0; i < COUNT / 1000 * 2; i++)
    assert_int_equal (wk_row_start (trace, wk_match_list_get (list, i).id),
                      (i / 2 * 1000 + 8 + i % 2) * (2 * WK_USEC));
}

#define N_SCATTERED 20000
#define SCATTERED_STRIDE 7919 /* a prime, so each time comes once */

/* Event n, by time, has the argument n. One in a hundred is longer than a glimpse. */
static GString *
write_scattered (void)
{
  GString *text = g_string_new ("[");

  for (guint i = 0; i < N_SCATTERED; i++)
    {
      const guint time = i * SCATTERED_STRIDE % N_SCATTERED;

      g_string_append_printf (text, "{\"ph\":\"i\",\"ts\":%u,%*s\"args\":{\"n\":%u}},\n", time,
                              time % 100 == 0 ? 3000 : 500, "", time);
    }
  return text;
}

static void
assert_scattered_arguments (WkEventReader *reader)
{
  for (WkEventId event = 0; event < N_SCATTERED; event++)
    {
      guint n_fields;
      const WkField *fields = wk_event_reader_arguments (reader, event, &n_fields, NULL);

      assert_int_equal (n_fields, 1);
      assert_int_equal (g_ascii_strtoull (fields[0].text, NULL, 10), event);
    }
}

static void
scattered_events_are_read_without_their_blocks_until_the_file_changes (void **state)
{
  g_autoptr (GString) text = write_scattered ();
  g_autofree char *path = wk_test_path ("scattered.json");
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (WkEventReader) reader = NULL;
  guint n_refused = 0;
  guint64 before;
  FILE *file;

  assert_true (g_file_set_contents (path, text->str, (gssize) text->len, NULL));
  trace = wk_load (path, NULL, NULL, NULL);
  reader = wk_event_reader_new (trace);
  before = count_bytes_read ();
  assert_scattered_arguments (reader);
  assert_in_range (count_bytes_read () - before, text->len, 12 * text->len);

  file = fopen (path, "r+");
  assert_non_null (file);
  assert_true (fputs (g_strdelimit (text->str, "0123456789", '7'), file) >= 0);
  assert_int_equal (fclose (file), 0);
  /* Blocks that were read before still answer, with what was true. */
  for (WkEventId event = 0; event < 500; event++)
    {
      g_autoptr (GError) error = NULL;
      guint n_fields;
      const WkField *fields = wk_event_reader_arguments (reader, event, &n_fields, &error);

      n_refused += g_error_matches (error, WK_ERROR, WK_ERROR_CHANGED);
      if (error == NULL)
        assert_int_equal (g_ascii_strtoull (fields[0].text, NULL, 10), event);
    }
  assert_true (n_refused > 0);
}

static void
the_argument_that_matched_can_be_named (void **state)
{
  g_autoptr (WkTrace) trace = load_slices (10);
  g_autoptr (WkSearch) search = run (trace, "README", WK_PATTERN_TEXT, ALL_SCOPES, NULL);
  g_autoptr (WkMatcher) matcher = wk_matcher_new (wk_search_pattern (search));
  g_autoptr (WkEventReader) reader = wk_event_reader_new (trace);
  WkMatch match;

  assert_true (wk_search_step (search, NULL, 0, WK_FORWARD, &match));
  assert_string_equal (
      wk_search_find_argument (search, matcher, reader, match.selection.id, NULL)->key,
      "args.path");
}

static void
a_marker_has_no_arguments_but_a_kernel_slice_has_its_fields (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (
      "a-4321 (4321) [000] .... 1.000001: tracing_mark_write: B|4321|draw\n"
      "a-4321 (4321) [000] d.h. 1.000002: irq_handler_entry: irq=77 name=mmc\n"
      "a-4321 (4321) [000] d.h. 1.000003: irq_handler_exit: irq=77 ret=handled\n");

  assert_int_equal (count (trace, "4321", WK_PATTERN_TEXT, WK_SEARCH_ARGUMENTS), 0);
  assert_int_equal (count (trace, "irq=77", WK_PATTERN_TEXT, WK_SEARCH_ARGUMENTS), 1);
}

static void
arguments_fail_when_cancelled_or_when_the_file_has_changed (void **state)
{
  g_autofree char *path = write_slices (10);
  g_autoptr (WkTrace) trace = wk_test_load (path);
  g_autoptr (WkSearch) search = wk_search_new (trace, "tmp", NULL, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  FILE *file = fopen (path, "r+");

  g_cancellable_cancel (cancellable);
  assert_null (wk_search_with_arguments (search, NULL, cancellable, &error));
  assert_true (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
  g_clear_error (&error);

  assert_true (fputs ("changed", file) >= 0);
  assert_int_equal (fclose (file), 0);
  assert_null (wk_search_with_arguments (search, NULL, NULL, &error));
  assert_true (g_error_matches (error, WK_ERROR, WK_ERROR_CHANGED));
}

static void
the_log_matches_by_tag_or_message (void **state)
{
  g_autofree char *path = wk_phone_write (300);
  g_autoptr (WkTrace) trace = wk_test_load (path);
  const char *const expressions[] = { "échec", "^main$", "[0-9]7$", "e" };
  const WkRows log = wk_trace_log (trace);

  for (guint i = 0; i < G_N_ELEMENTS (expressions); i++)
    {
      g_autoptr (WkSearch) search =
          run (trace, expressions[i], WK_PATTERN_REGEX, WK_SEARCH_LOG, NULL);
      g_autoptr (GRegex) regex = g_regex_new (expressions[i], G_REGEX_CASELESS, 0, NULL);
      guint expected = 0;

      for (WkRow row = log.first; row < log.end; row++)
        {
          const gboolean matches =
              g_regex_match (regex, wk_trace_string (trace, trace->data[row].log.tag), 0, NULL) ||
              g_regex_match (regex, wk_trace_string (trace, trace->data[row].log.message), 0, NULL);

          assert_int_equal (wk_search_has_row (search, row), matches);
          expected += matches;
        }
      assert_true (expected > 0);
      assert_int_equal (wk_search_count (search), expected);
    }
  assert_int_equal (count (trace, "échec", WK_PATTERN_TEXT, WK_SEARCH_NAMES), 0);
}

static void
marks_and_runs_of_rows_agree_with_the_matches (void **state)
{
  g_autoptr (WkTrace) trace = load_slices (N_SLICES);
  g_autoptr (WkSearch) search = run (trace, "size=123", WK_PATTERN_TEXT, ALL_SCOPES, NULL);
  const WkSearchMarks *marks = wk_search_marks (search);
  g_autofree guint8 *expected = g_malloc0 (marks->count);
  WkRow after_last = 0;

  assert_int_equal (wk_search_count (search), N_SLICES / 1000);
  for (WkRow row = 0; row < trace->n_rows; row++)
    if (wk_search_has_row (search, row))
      {
        expected[(wk_row_start (trace, row) - marks->origin) / marks->width] = TRUE;
        assert_false (wk_search_has_rows (search, (WkRows){ after_last, row }));
        assert_true (wk_search_has_rows (search, (WkRows){ after_last, row + 1 }));
        assert_true (wk_search_has_rows (search, (WkRows){ row, row + 1 }));
        after_last = row + 1;
      }
  assert_memory_equal (marks->has_match, expected, marks->count);
}

/* Holds the slices that the search finds against those of a query. */
static void
check_against_sql (const char *name, const char *text)
{
  g_autoptr (WkTrace) trace = wk_test_load_shared (name);
  g_autoptr (WkSearch) search = run (trace, text, WK_PATTERN_MATCH_CASE, ALL_SCOPES, NULL);
  g_autofree char *path = g_build_filename (g_getenv ("WK_SHARED"), name, NULL);
  g_autofree char *sql =
      g_strdup_printf ("SELECT count(*) AS n FROM slice WHERE instr(name, '%s') OR arg_set_id IN "
                       "(SELECT arg_set_id FROM args WHERE instr(display_value, '%s'))",
                       text, text);
  const char *argv[] = { g_getenv ("WK_CLI"), "query", path, sql, "--csv", "--no-cache", NULL };
  g_autofree char *output = NULL;
  guint found = 0;

  for (WkRow row = 0; row < trace->n_rows; row++)
    found += wk_search_has_row (search, row) && wk_row_kind (trace, row) == WK_ROW_SLICE;
  assert_true (g_spawn_sync (NULL, (char **) argv, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                             &output, NULL, NULL, NULL));
  assert_true (found > 0);
  assert_int_equal (found, g_ascii_strtoull (strchr (output, '\n'), NULL, 10));
}

static void
real_traces_give_what_sql_gives (void **state)
{
  check_against_sql ("corpus/json/clang.json", "vector");
  check_against_sql ("corpus/perfetto/pixel7-frames.perfetto-trace", "Deadline");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (case_matters_only_when_asked),
    cmocka_unit_test (a_wrong_expression_says_at_which_character),
    cmocka_unit_test (endless_backtracking_is_an_error_in_names_and_in_arguments),
    cmocka_unit_test (arguments_match_by_value_and_with_an_equals_sign_by_key),
    cmocka_unit_test (arguments_of_a_shuffled_file_are_read_about_once),
    cmocka_unit_test (scattered_events_are_read_without_their_blocks_until_the_file_changes),
    cmocka_unit_test (the_argument_that_matched_can_be_named),
    cmocka_unit_test (a_marker_has_no_arguments_but_a_kernel_slice_has_its_fields),
    cmocka_unit_test (arguments_fail_when_cancelled_or_when_the_file_has_changed),
    cmocka_unit_test (the_log_matches_by_tag_or_message),
    cmocka_unit_test (marks_and_runs_of_rows_agree_with_the_matches),
    cmocka_unit_test (real_traces_give_what_sql_gives),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
