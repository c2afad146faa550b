#include <signal.h>
#include <sys/resource.h>

#include "wk-bulk.h"
#include "wk-test.h"

#define MIB ((gsize) 1 << 20)
#define MANY (5 * MIB) /* ids, which are too many for the heap */

static gboolean
is_in_file (gconstpointer block)
{
  g_autofree char *maps = NULL;
  g_auto (GStrv) lines = NULL;

  assert_true (g_file_get_contents ("/proc/self/maps", &maps, NULL, NULL));
  lines = g_strsplit (maps, "\n", -1);
  for (char **line = lines; **line != '\0'; line++)
    {
      char *dash;
      const guint64 start = g_ascii_strtoull (*line, &dash, 16);

      if ((guintptr) block >= start && (guintptr) block < g_ascii_strtoull (dash + 1, NULL, 16))
        return g_str_has_suffix (*line, "(deleted)");
    }
  return FALSE;
}

/* Returns the ids below @count, which it added one by one and has checked. */
static guint32 *
count_to (guint32 count)
{
  guint32 *ids = NULL;
  guint32 length = 0;

  for (guint32 i = 0; i < count; i++)
    wk_bulk_append (ids, length, i);
  for (guint32 i = 0; i < count; i++)
    if (ids[i] != i)
      fail_msg ("%u is at %u", ids[i], i);
  return ids;
}

static void
a_small_block_is_on_the_heap_and_a_large_one_in_a_file_and_both_are_zeroes (void **state)
{
  wk_autobulk guint32 *small = wk_bulk_new0 (guint32, 1000);
  wk_autobulk guint32 *large = wk_bulk_new0 (guint32, MANY);

  assert_false (is_in_file (small));
  assert_true (is_in_file (large));
  assert_int_equal (small[0] | small[999] | large[0] | large[MANY - 1], 0);
}

static void
middling_blocks_go_to_files_only_while_many_are_held (void **state)
{
  gpointer blocks[40];
  wk_autobulk gpointer later = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (blocks); i++)
    blocks[i] = wk_bulk_alloc (MIB);
  assert_false (is_in_file (blocks[0]));
  assert_true (is_in_file (blocks[G_N_ELEMENTS (blocks) - 1]));
  for (guint i = 0; i < G_N_ELEMENTS (blocks); i++)
    wk_bulk_free (blocks[i]);
  later = wk_bulk_alloc (MIB);
  assert_false (is_in_file (later));
}

static void
a_block_keeps_what_it_holds_as_it_grows_into_a_file_and_leaves_none_open (void **state)
{
  const guint n_open = wk_test_count_files ("/proc/self/fd");
  guint32 *grown = count_to (MANY);
  guint32 *fixed = wk_bulk_new0 (guint32, MANY);

  assert_true (is_in_file (grown));
  fixed[MANY - 1] = 7;
  fixed = wk_bulk_reserve (fixed, 2 * MANY * sizeof *fixed);
  assert_int_equal (fixed[MANY - 1], 7);
  wk_bulk_free (grown);
  wk_bulk_free (fixed);
  assert_int_equal (wk_test_count_files ("/proc/self/fd"), n_open);
}

static void
a_block_moves_to_the_heap_whenever_the_disk_fills (void **state)
{
  struct rlimit usual;

  assert_true (signal (SIGXFSZ, SIG_IGN) != SIG_ERR);
  getrlimit (RLIMIT_FSIZE, &usual);
  for (rlim_t room = MIB; room < 16 * MIB; room *= 3)
    {
      wk_autobulk guint32 *grown = NULL;
      wk_autobulk guint32 *fixed = NULL;

      setrlimit (RLIMIT_FSIZE, &(struct rlimit){ room, usual.rlim_max });
      grown = count_to (MANY);
      fixed = wk_bulk_new0 (guint32, MANY);
      setrlimit (RLIMIT_FSIZE, &usual);
      assert_false (is_in_file (grown));
      assert_false (is_in_file (fixed));
    }
}

static int
compare_keys (guint32 first, guint32 second, gpointer user_data)
{
  const guint8 *keys = user_data;

  return keys[first] - keys[second];
}

static void
ids_are_sorted_with_ties_in_their_order (void **state)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint8 keys[300];

  for (guint32 count = 0; count <= sizeof keys; count++)
    {
      wk_autobulk guint32 *ids = count_to (count);
      guint32 n_checked = 0;

      for (guint32 id = 0; id < count; id++)
        keys[id] = g_rand_int_range (random, 0, 20);
      wk_bulk_sort (ids, count, compare_keys, keys);
      for (guint8 key = 0; n_checked < count; key++)
        for (guint32 id = 0; id < count; id++)
          if (keys[id] == key)
            assert_int_equal (ids[n_checked++], id);
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_small_block_is_on_the_heap_and_a_large_one_in_a_file_and_both_are_zeroes),
    cmocka_unit_test (middling_blocks_go_to_files_only_while_many_are_held),
    cmocka_unit_test (a_block_keeps_what_it_holds_as_it_grows_into_a_file_and_leaves_none_open),
    cmocka_unit_test (a_block_moves_to_the_heap_whenever_the_disk_fills),
    cmocka_unit_test (ids_are_sorted_with_ties_in_their_order),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
