#include "perfetto/wk-run-merger.h"
#include "wk-test.h"

#define N_RUNS 60
#define LONGEST_RUN 50

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (int) (((const WkRecord *) a)->time - ((const WkRecord *) b)->time);
}

static void
take_due (WkRunMerger *merger, WkDueRecords *due, GArray *merged)
{
  for (gsize i = 0; i < due->count; i++)
    g_array_append_vals (merged, due->items[i], 1);
  wk_run_merger_give_back (merger, due);
}

/* Returns what percentage of the records came out before the draining. */
static guint
merge_random_runs (gsize most_held)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  g_autoptr (GArray) expected = g_array_new (FALSE, FALSE, sizeof (WkRecord));
  g_autoptr (GArray) merged = g_array_new (FALSE, FALSE, sizeof (WkRecord));
  WkRunMerger *merger = wk_run_merger_new (most_held, NULL);
  WkRecords records = { 0 };
  WkDueRecords due = { 0 };
  guint n_early;

  for (WkTime start = 0; start < N_RUNS; start++)
    {
      const guint count = g_rand_int_range (random, 0, LONGEST_RUN);
      WkTime time = start;

      wk_run_merger_borrow (merger, &records);
      wk_records_reserve (&records, count);
      while (records.count < count)
        {
          /* Now and then a new run begins. */
          time = g_rand_int_range (random, 0, 20) == 0 ? start
                                                       : time + g_rand_int_range (random, 0, 2);
          records.items[records.count] = (WkRecord){ time, expected->len };
          g_array_append_val (expected, records.items[records.count++]);
        }
      wk_records_note_times (&records);
      assert_true (wk_run_merger_add (merger, &records, start + 1 < N_RUNS ? start + 1 : G_MAXINT64,
                                      &due, NULL));
      take_due (merger, &due, merged);
    }
  n_early = merged->len;
  for (double done = 0; done < 1; assert_true (done >= 0))
    {
      done = wk_run_merger_drain (merger, 100, &due, NULL);
      take_due (merger, &due, merged);
    }
  wk_due_records_clear (&due);
  wk_records_clear (&records);
  wk_run_merger_free (merger);

  g_array_sort (expected, compare_times);
  assert_int_equal (merged->len, expected->len);
  for (guint i = 0; i < merged->len; i++)
    assert_int_equal (g_array_index (merged, WkRecord, i).place,
                      g_array_index (expected, WkRecord, i).place);
  return n_early * 100 / merged->len;
}

static void
runs_come_out_as_a_stable_sort_would_have_them (void **state)
{
  assert_int_equal (merge_random_runs (G_MAXSIZE), 100);
}

static void
so_they_do_when_too_many_are_held (void **state)
{
  assert_in_range (merge_random_runs (200), 1, 50);
}

static void
a_record_before_an_earlier_floor_is_moved_up (void **state)
{
  static const WkTime times[] = { 50, 20 };
  g_autoptr (GArray) merged = g_array_new (FALSE, FALSE, sizeof (WkRecord));
  WkRunMerger *merger = wk_run_merger_new (G_MAXSIZE, NULL);
  WkDueRecords due = { 0 };

  for (guint i = 0; i < G_N_ELEMENTS (times); i++)
    {
      WkRecords records = { 0 };

      wk_records_reserve (&records, 1);
      records.items[records.count++] = (WkRecord){ times[i] };
      wk_records_note_times (&records);
      assert_true (wk_run_merger_add (merger, &records, 60, &due, NULL));
      take_due (merger, &due, merged);
    }
  wk_due_records_clear (&due);
  wk_run_merger_free (merger);
  assert_int_equal (merged->len, 2);
  assert_int_equal (g_array_index (merged, WkRecord, 1).time, 50);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (runs_come_out_as_a_stable_sort_would_have_them),
    cmocka_unit_test (so_they_do_when_too_many_are_held),
    cmocka_unit_test (a_record_before_an_earlier_floor_is_moved_up),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
