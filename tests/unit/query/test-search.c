#include "wk-test.h"

#include "wk-navigate.h"
#include "wk-search.h"

#define MARK(us, text) "Main-10 (10) [000] .... 1.000" us ": tracing_mark_write: " text "\n"

static guint64
count_matches (WkTrace *trace, const char *text)
{
  g_autoptr (WkSearch) search = wk_search_new (trace, text, NULL, NULL);

  return wk_search_count (search);
}

static void
case_width_and_composition_make_no_difference (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (MARK ("001", "I|10|DrawFrame") MARK (
      "002", "I|10|Größe ÉTÉ") MARK ("003", "I|10|加载列表（１）"));

  assert_int_equal (count_matches (trace, "wfRA"), 1);
  assert_int_equal (count_matches (trace, "ｄｒａｗ"), 1);
  assert_int_equal (count_matches (trace, "GRÖSSE e\u0301te\u0301"), 1);
  assert_int_equal (count_matches (trace, "列表(1)"), 1);
  assert_int_equal (count_matches (trace, "draw.*"), 0);
  assert_int_equal (count_matches (trace, "\xff"), 0);
  assert_int_equal (count_matches (trace, ""), 0);
}

static void
a_thread_and_a_process_match_by_name_or_whole_id (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (MARK ("001", "I|10|draw"));
  g_autoptr (WkSearch) search = wk_search_new (trace, "main", NULL, NULL);
  WkUtid utid = wk_trace_find_thread (trace, 10, trace->summary->bounds.start);

  assert_true (wk_search_has_thread (search, utid));
  assert_true (wk_search_has_process (search, trace->threads[utid].upid));
  assert_false (wk_search_has_thread (search, WK_NONE));
  assert_false (wk_search_has_name (search, wk_trace_find_string (trace, "draw")));
  assert_int_equal (count_matches (trace, "10"), 2);
  assert_int_equal (count_matches (trace, "1"), 0);
}

static int
compare_by_start (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const WkTrace *trace = user_data;
  WkTime first = wk_row_start (trace, ((const WkSelection *) a)->id);
  WkTime second = wk_row_start (trace, ((const WkSelection *) b)->id);

  return (first > second) - (first < second);
}

static void
add_if_named (GArray *list, const char *name, const char *text, WkSelectionKind kind, guint32 id)
{
  if (strcasestr (name, text) != NULL)
    g_array_append_vals (list, &(WkSelection){ .kind = kind, .id = id }, 1);
}

static GArray *
list_matches (WkTrace *trace, const char *text)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (WkSelection));
  g_autoptr (GArray) slices = g_array_new (FALSE, FALSE, sizeof (WkSelection));

  for (WkUpid i = 1; i < trace->n_processes; i++)
    add_if_named (list, wk_trace_string (trace, trace->processes[i].name), text,
                  WK_SELECTION_PROCESS, i);
  for (WkUtid i = 1; i < trace->n_threads; i++)
    add_if_named (list, wk_trace_string (trace, trace->threads[i].name), text, WK_SELECTION_THREAD,
                  i);
  for (WkRow i = 0; i < trace->n_rows; i++)
    if (wk_row_kind (trace, i) == WK_ROW_SLICE)
      add_if_named (slices, wk_trace_string (trace, trace->data[i].slice.name), text,
                    WK_SELECTION_ROW, i);
    else if (wk_row_kind (trace, i) == WK_ROW_COUNTER && wk_row_lane (trace, i)->first == i)
      add_if_named (slices, wk_trace_string (trace, wk_row_track (trace, i)->name), text,
                    WK_SELECTION_ROW, i);
  g_array_sort_with_data (slices, compare_by_start, trace);
  return g_array_append_vals (list, slices->data, slices->len);
}

static void
assert_step (const WkSearch *search,
             const WkSelection *current,
             WkTime time,
             WkDirection direction,
             const GArray *list,
             guint expected)
{
  WkMatch match;

  g_assert_cmpuint (list->len, >, 0);
  assert_true (wk_search_step (search, current, time, direction, &match));
  assert_int_equal (match.ordinal, expected % list->len + 1);
  assert_true (wk_selection_equal (&match.selection,
                                   &g_array_index (list, WkSelection, expected % list->len)));
}

static void
check_steps (WkTrace *trace, const char *text)
{
  g_autoptr (WkSearch) search = wk_search_new (trace, text, NULL, NULL);
  g_autoptr (GArray) list = list_matches (trace, text);
  g_autoptr (WkMatchList) matches = wk_match_list_new (search, NULL, NULL);
  WkTime previous_start = -1;

  assert_true (list->len > 0);
  assert_int_equal (wk_search_count (search), list->len);
  for (guint i = 0; i < list->len; i++)
    {
      const WkSelection *current = &g_array_index (list, WkSelection, i);
      const WkSelection listed = wk_match_list_get (matches, i);

      assert_true (wk_selection_equal (&listed, current));
      assert_int_equal (wk_search_ordinal (search, current), i + 1);
      assert_step (search, current, 0, WK_FORWARD, list, i + 1);
      assert_step (search, current, 0, WK_BACKWARD, list, i + list->len - 1);
      if (current->kind == WK_SELECTION_ROW && wk_row_start (trace, current->id) != previous_start)
        {
          assert_step (search, NULL, previous_start + 1, WK_FORWARD, list, i);
          previous_start = wk_row_start (trace, current->id);
          assert_step (search, NULL, previous_start, WK_BACKWARD, list, i + list->len - 1);
        }
    }
  assert_step (search, NULL, G_MAXINT64, WK_FORWARD, list, 0);
}

static void
steps_follow_a_sorted_list_of_all_matches (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 4 --frames 20");

  check_steps (trace, "r");
  check_steps (trace, "doframe");
  check_steps (trace, "RenderThread");
}

static void
slices_that_start_together_are_each_visited (void **state)
{
  g_autoptr (WkTrace) trace =
      wk_test_load_text (MARK ("001", "I|10|x") MARK ("001", "I|10|x") MARK ("001", "B|10|x")
                             MARK ("001", "B|10|x") MARK ("002", "E|10") MARK ("002", "E|10"));

  check_steps (trace, "x");
}

static void
a_thread_with_the_id_minus_one_matches_only_by_name (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (
      "[{\"ph\":\"X\",\"pid\":-1,\"tid\":-1,\"ts\":1,\"dur\":1,\"name\":\"copy\"}]");
  g_autoptr (WkSearch) search = wk_search_new (trace, "copy", NULL, NULL);

  assert_int_equal (trace->threads[1].tid, -1);
  assert_false (wk_search_has_thread (search, 1));
  assert_false (wk_search_has_process (search, trace->threads[1].upid));
}

static void
a_cancelled_search_fails (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (MARK ("001", "I|10|x"));
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  assert_null (wk_search_new (trace, "x", cancellable, &error));
  assert_true (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
}

static void
typed_words_match_in_any_order_case_and_width (void **state)
{
  assert_true (wk_has_words ("Zoom to Selection", "sel  ZOOM"));
  assert_true (wk_has_words ("~/卡顿/Ｂefore.pftrace", "before　卡顿"));
  assert_true (wk_has_words ("Zoom to Selection", ""));
  assert_false (wk_has_words ("Zoom to Selection", "zoom out"));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (case_width_and_composition_make_no_difference),
    cmocka_unit_test (a_thread_and_a_process_match_by_name_or_whole_id),
    cmocka_unit_test (steps_follow_a_sorted_list_of_all_matches),
    cmocka_unit_test (slices_that_start_together_are_each_visited),
    cmocka_unit_test (a_thread_with_the_id_minus_one_matches_only_by_name),
    cmocka_unit_test (a_cancelled_search_fails),
    cmocka_unit_test (typed_words_match_in_any_order_case_and_width),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
