#include <unistd.h>

#include "wk-sorter.h"
#include "wk-test.h"

typedef struct
{
  gint64 key;
  guint64 arrival;
} Item;

static int
by_key_then_arrival (const void *a, const void *b)
{
  const Item *x = a;
  const Item *y = b;

  if (x->key != y->key)
    return x->key < y->key ? -1 : 1;
  return (x->arrival > y->arrival) - (x->arrival < y->arrival);
}

/* Keys are signed numbers of @bits bits. */
static void
check_against_qsort (guint count, guint run_items, guint bits)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (count);
  g_autoptr (WkSorter) sorter = wk_sorter_new (sizeof (Item), run_items, NULL, NULL);
  g_autofree Item *items = g_new (Item, count + 1);
  guint64 counted;

  for (guint i = 0; i < count; i++)
    {
      gint64 key = (gint64) ((guint64) g_rand_int (rand) << 32 | g_rand_int (rand));

      items[i] = (Item){ key >> (64 - bits), i };
    }
  for (guint added = 0, step; added < count; added += step)
    {
      step = g_rand_int (rand) % (3 * run_items);
      step = MIN (step, count - added);
      wk_sorter_add (sorter, items + added, step);
    }
  assert_true (wk_sorter_finish (sorter, &counted, NULL));
  assert_int_equal (counted, count);

  qsort (items, count, sizeof *items, by_key_then_arrival);
  for (guint i = 0; i < count;)
    {
      const Item *item = wk_sorter_next (sorter);
      const gsize n_wanted = 1 + g_rand_int (rand) % 100;
      gsize n_more = n_wanted;
      const WkRadixKey *more;

      assert_non_null (item);
      assert_memory_equal (item, &items[i++], sizeof *item);
      more = wk_sorter_next_few (sorter, &n_more);
      assert_in_range (n_more, i < count, MIN (n_wanted, count - i));
      for (gsize j = 0; j < n_more; j++)
        assert_memory_equal (more[j].address, &items[i++], sizeof *item);
    }
  assert_null (wk_sorter_next (sorter));
}

static void
items_come_out_by_key_and_ties_in_their_order_of_arrival (void **state)
{
  static const guint counts[] = { 0, 1, 63, 64, 65, 128, 20000 };
  static const guint key_bits[] = { 1, 11, 12, 40, 64 };

  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    for (gsize j = 0; j < G_N_ELEMENTS (key_bits); j++)
      {
        check_against_qsort (counts[i], 64, key_bits[j]);
        check_against_qsort (counts[i], 30000, key_bits[j]);
      }
  check_against_qsort (500, 1, 4);
  /* More runs than one round takes. */
  check_against_qsort (15000, 3, 2);
  check_against_qsort (15000, 3, 40);
  check_against_qsort (100000, 1000, 3);
  /* Each buffer makes several runs. */
  check_against_qsort (100000, 17001, 3);
  check_against_qsort (100000, 17001, 40);
}

static guint
count_mapped_files (const char *folder)
{
  g_autofree char *maps = NULL;
  guint count = 0;

  assert_true (g_file_get_contents ("/proc/self/maps", &maps, NULL, NULL));
  for (const char *at = maps; (at = strstr (at, folder)) != NULL; at++)
    count++;
  return count;
}

/* Another thread drops them. */
static void
wait_for_mapped_files (const char *folder, guint most)
{
  const gint64 deadline = g_get_monotonic_time () + G_TIME_SPAN_MINUTE;

  while (count_mapped_files (folder) > most && g_get_monotonic_time () < deadline)
    g_usleep (G_TIME_SPAN_MILLISECOND);
  assert_true (count_mapped_files (folder) <= most);
}

static void
a_large_sort_drops_its_files_as_it_goes_whatever_the_order (void **state)
{
  typedef struct
  {
    gint64 key;
    guint8 rest[248];
  } Large;
  enum
  {
    COUNT = 1 << 18 /* which hardly shrink, and so fill eight files and begin four */
  };
  static const gint64 strides[] = { 1, 100003 };
  g_autofree char *folder = wk_test_path ("runs");

  assert_int_equal (g_mkdir_with_parents (folder, 0700), 0);
  for (gsize i = 0; i < G_N_ELEMENTS (strides); i++)
    {
      g_autoptr (WkSorter) sorter = wk_sorter_new (sizeof (Large), 16384, folder, NULL);
      guint n_files;

      for (gint64 place = 0; place < COUNT; place++)
        {
          Large item = { place * strides[i] % COUNT };

          memset (item.rest, (guint8) (item.key + item.key / 7), sizeof item.rest);
          wk_sorter_add (sorter, &item, 1);
        }
      assert_true (wk_sorter_finish (sorter, NULL, NULL));
      n_files = count_mapped_files (folder);
      assert_true (n_files >= 8);
      for (gint64 key = 0; key < COUNT; key++)
        {
          assert_int_equal (((const Large *) wk_sorter_next (sorter))->key, key);
          if (key == COUNT * 5 / 8)
            wait_for_mapped_files (folder, n_files - 4);
        }
      assert_null (wk_sorter_next (sorter));
      wait_for_mapped_files (folder, 0);
    }
}

static void
a_folder_that_cannot_take_the_runs_is_named (void **state)
{
  g_autofree char *folder = wk_test_path ("absent");
  g_autoptr (GError) error = NULL;

  assert_null (wk_sorter_new (sizeof (Item), 1, folder, &error));
  assert_non_null (strstr (error->message, folder));
}

static void
a_file_that_cannot_be_opened_later_is_reported_early_and_at_the_end (void **state)
{
  const guint run_items = 20000;
  g_autofree char *folder = wk_test_path ("short-lived");
  g_autoptr (WkSorter) sorter = NULL;
  g_autoptr (GError) error = NULL;

  assert_int_equal (g_mkdir_with_parents (folder, 0700), 0);
  sorter = wk_sorter_new (sizeof (Item), run_items, folder, NULL);
  assert_int_equal (rmdir (folder), 0);
  for (guint i = 0; i < 2 * run_items + 1; i++)
    wk_sorter_add (sorter, &(Item){ i }, 1);
  assert_false (wk_sorter_check (sorter, NULL));
  assert_false (wk_sorter_finish (sorter, NULL, &error));
  assert_non_null (strstr (error->message, folder));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (items_come_out_by_key_and_ties_in_their_order_of_arrival),
    cmocka_unit_test (a_large_sort_drops_its_files_as_it_goes_whatever_the_order),
    cmocka_unit_test (a_folder_that_cannot_take_the_runs_is_named),
    cmocka_unit_test (a_file_that_cannot_be_opened_later_is_reported_early_and_at_the_end),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
