#include <string.h>

#include "wk-error.h"
#include "wk-event-filter.h"
#include "wk-event-reader.h"
#include "wk-phone.h"

#define ROUNDS 30

#define TINY_TRACE                                                                                 \
  "# tracer: nop\n"                                                                                \
  "  ui-10 [000] .... 1.000000: tracing_mark_write: B|10|加载\n"                                 \
  "  ui-10 [000] .... 1.000100: sched_wakeup: comm=io pid=1234 prio=120 target_cpu=001\n"          \
  "  io-1234 [001] .... 1.000200: note: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!b\n"      \
  "  ui-10 [000] .... 1.000300: tracing_mark_write: E|10\n"

/* What a filter is to let through, in a form that a plain scan can read. */
typedef struct
{
  GHashTable *allowed[WK_N_EVENT_FACETS]; /* NULL allows all */
  WkRange range;
  GRegex *regex;
} Wish;

static gboolean
is_wished (const Wish *wish, const WkTrace *trace, WkEventId id, const char *line)
{
  const WkEvent event = wk_trace_event (trace, id);
  const guint32 values[WK_N_EVENT_FACETS] = { event.type, event.cpu, event.utid };

  for (WkEventFacet facet = 0; facet < WK_N_EVENT_FACETS; facet++)
    if (wish->allowed[facet] != NULL &&
        !g_hash_table_contains (wish->allowed[facet], GUINT_TO_POINTER (values[facet])))
      return FALSE;
  return wk_event_time (trace, id) >= wish->range.start &&
         wk_event_time (trace, id) < wish->range.end &&
         (wish->regex == NULL || g_regex_match (wish->regex, line, 0, NULL));
}

static WkEventId
random_event (GRand *rand, const WkTrace *trace)
{
  return (WkEventId) g_rand_int_range (rand, 0, (gint32) trace->n_events);
}

static Wish
narrow_at_random (WkEventFilter *filter, const WkTrace *trace, GRand *rand)
{
  static const char *const patterns[] = {
    "sched_wakeup.*pid=4200\\b", "^\\s*<idle>", "\\d$", "(?i)renderthread|邮件", "no such text",
  };
  Wish wish = { .range = wk_trace_range (trace) };

  for (WkEventFacet facet = 0; facet < WK_N_EVENT_FACETS; facet++)
    for (int n = g_rand_int_range (rand, -3, 4); n > 0; n--)
      {
        const WkEvent event = wk_trace_event (trace, random_event (rand, trace));
        const guint32 values[WK_N_EVENT_FACETS] = { event.type, event.cpu, event.utid };

        if (wish.allowed[facet] == NULL)
          wish.allowed[facet] = g_hash_table_new (NULL, NULL);
        g_hash_table_add (wish.allowed[facet], GUINT_TO_POINTER (values[facet]));
        wk_event_filter_allow (filter, facet, values[facet]);
      }
  if (g_rand_boolean (rand))
    {
      wish.range.start = wk_event_time (trace, random_event (rand, trace) / 2);
      wish.range.end = wk_event_time (trace, random_event (rand, trace));
      wk_event_filter_set_range (filter, wish.range);
    }
  if (g_rand_boolean (rand))
    {
      const char *pattern = patterns[g_rand_int_range (rand, 0, G_N_ELEMENTS (patterns))];

      wish.regex = g_regex_new (pattern, 0, 0, NULL);
      assert_true (wk_event_filter_set_pattern (filter, pattern, NULL));
    }
  return wish;
}

static void
a_filter_finds_what_a_plain_scan_finds (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 3 --frames 70");
  g_autoptr (WkEventReader) reader = wk_event_reader_new (trace);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  guint found = 0;

  for (int round = 0; round < ROUNDS; round++)
    {
      g_autoptr (WkEventFilter) filter = wk_event_filter_new (trace);
      Wish wish = narrow_at_random (filter, trace, rand);
      g_autoptr (WkEventSet) set = wk_event_filter_run (filter, NULL, NULL);
      guint count = 0;

      for (WkEventId id = 0; id < trace->n_events; id++)
        {
          gboolean wished = is_wished (&wish, trace, id, wk_event_reader_line (reader, id, NULL));

          assert_int_equal (wk_event_set_contains (set, id), wished);
          assert_int_equal (wk_event_set_rank (set, id), count);
          if (wished)
            assert_int_equal (wk_event_set_get (set, count++), id);
        }
      assert_int_equal (wk_event_set_size (set), count);
      assert_int_equal (wk_event_set_rank (set, trace->n_events), count);
      found += count;

      for (WkEventFacet facet = 0; facet < WK_N_EVENT_FACETS; facet++)
        g_clear_pointer (&wish.allowed[facet], g_hash_table_unref);
      g_clear_pointer (&wish.regex, g_regex_unref);
    }
  assert_true (found > 0);
}

static void
the_count_of_a_value_is_what_allowing_it_finds (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 4 --frames 5");

  for (WkEventFacet facet = 0; facet < WK_N_EVENT_FACETS; facet++)
    {
      g_autoptr (GArray) counts = wk_event_facet_count (trace, facet);
      guint total = 0;

      for (guint32 value = 0; value < counts->len; value++)
        {
          g_autoptr (WkEventFilter) filter = wk_event_filter_new (trace);
          g_autoptr (WkEventSet) set = NULL;

          wk_event_filter_allow (filter, facet, value);
          set = wk_event_filter_run (filter, NULL, NULL);
          assert_int_equal (wk_event_set_size (set), g_array_index (counts, guint32, value));
          total += wk_event_set_size (set);
        }
      assert_int_equal (total, trace->n_events);
    }
}

static WkEventSet *
search (WkTrace *trace, const char *pattern, GCancellable *cancellable, GError **error)
{
  g_autoptr (WkEventFilter) filter = wk_event_filter_new (trace);

  if (!wk_event_filter_set_pattern (filter, pattern, error))
    return NULL;
  return wk_event_filter_run (filter, cancellable, error);
}

static void
a_dot_matches_a_whole_character (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (TINY_TRACE);
  g_autoptr (WkEventSet) set = search (trace, "B\\|10\\|..$", NULL, NULL);

  assert_int_equal (wk_event_set_size (set), 1);
  assert_int_equal (wk_event_set_get (set, 0), 0);
}

static void
a_bad_pattern_is_refused_with_its_place_in_characters (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (TINY_TRACE);
  g_autoptr (GError) error = NULL;

  assert_null (search (trace, "加载(x", NULL, &error));
  assert_true (g_error_matches (error, WK_ERROR, WK_ERROR_USAGE));
  assert_non_null (strstr (error->message, "character 4: missing closing parenthesis"));
}

static void
endless_backtracking_is_an_error_and_not_a_missed_match (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (TINY_TRACE);
  g_autoptr (GError) error = NULL;

  assert_null (search (trace, "(a|aa)+b", NULL, &error));
  assert_true (g_error_matches (error, WK_ERROR, WK_ERROR_LIMIT));
  assert_non_null (strstr (error->message, "1.000200"));
}

static void
a_cancelled_search_gives_no_result (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (TINY_TRACE);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  assert_null (search (trace, "ui", cancellable, &error));
  assert_true (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
}

static void
searching_a_file_that_has_changed_is_an_error (void **state)
{
  g_autofree char *path = wk_test_write ("changing.txt", TINY_TRACE, -1);
  g_autoptr (WkTrace) trace = wk_test_load (path);
  g_autoptr (GError) error = NULL;

  assert_true (g_file_set_contents_full (path, "gone\n", -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  assert_null (search (trace, "ui", NULL, &error));
  assert_true (g_error_matches (error, WK_ERROR, WK_ERROR_CHANGED));
}

static guint
count_lines (WkEventFilter *filter)
{
  g_autoptr (WkEventSet) set = wk_event_filter_run (filter, NULL, NULL);

  return wk_event_set_size (set);
}

static void
the_log_is_searched_for_plain_text_in_either_case (void **state)
{
  static const struct
  {
    const char *text;
    guint count;
  } cases[] = {
    { "(COLD", 1 },    { "échec", 1 }, { "net", 2 },
    { "Net: get", 1 }, { "l.go", 0 },  { "", WK_PHONE_LOG_LINES },
  };
  g_autoptr (WkTrace) trace = wk_phone_load (0);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WkEventFilter) filter = wk_event_filter_new_for_log (trace);

      assert_true (wk_event_filter_set_pattern (filter, cases[i].text, NULL));
      assert_int_equal (count_lines (filter), cases[i].count);
    }
}

static void
the_filters_of_a_long_log_narrow_each_other (void **state)
{
  g_autoptr (WkTrace) trace = wk_phone_load (60000);
  g_autoptr (WkEventFilter) filter = wk_event_filter_new_for_log (trace);
  g_autoptr (GArray) levels = wk_event_facet_count (trace, WK_FACET_LEVEL);
  const WkEventId first = trace->data[wk_trace_log (trace).first].event;

  assert_int_equal (g_array_index (levels, guint32, WK_LOG_WARNING), 10002);
  assert_int_equal (count_lines (filter), 60000 + WK_PHONE_LOG_LINES);
  wk_event_filter_allow (filter, WK_FACET_LEVEL, WK_LOG_WARNING);
  wk_event_filter_allow (filter, WK_FACET_LEVEL, WK_LOG_ERROR);
  assert_int_equal (count_lines (filter), 20003);
  wk_event_filter_allow (filter, WK_FACET_PROCESS,
                         trace->threads[wk_trace_event (trace, first).utid].upid);
  assert_int_equal (count_lines (filter), 20002);
  wk_event_filter_allow (filter, WK_FACET_TAG, wk_trace_find_string (trace, "chatty"));
  assert_int_equal (count_lines (filter), 20000);
  wk_event_filter_set_range (filter, (WkRange){ WK_PHONE_MS (103), WK_PHONE_MS (106) });
  assert_int_equal (count_lines (filter), 1000);
  /* Of 3000 to 3009, these are 3003, 3004 and 3009. */
  assert_true (wk_event_filter_set_pattern (filter, "line 300", NULL));
  assert_int_equal (count_lines (filter), 3);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_filter_finds_what_a_plain_scan_finds),
    cmocka_unit_test (the_count_of_a_value_is_what_allowing_it_finds),
    cmocka_unit_test (a_dot_matches_a_whole_character),
    cmocka_unit_test (a_bad_pattern_is_refused_with_its_place_in_characters),
    cmocka_unit_test (endless_backtracking_is_an_error_and_not_a_missed_match),
    cmocka_unit_test (a_cancelled_search_gives_no_result),
    cmocka_unit_test (searching_a_file_that_has_changed_is_an_error),
    cmocka_unit_test (the_log_is_searched_for_plain_text_in_either_case),
    cmocka_unit_test (the_filters_of_a_long_log_narrow_each_other),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
