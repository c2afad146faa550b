#include "wk-radix.h"
#include "wk-test.h"

static int
compare_keys (const void *a, const void *b)
{
  const WkRadixKey *first = a;
  const WkRadixKey *second = b;

  if (first->key != second->key)
    return first->key < second->key ? -1 : 1;
  return (first->item > second->item) - (first->item < second->item);
}

/* Keys differ in their lowest @n_bits, but one in a hundred is anywhere if @has_outliers. */
static void
check_sort (GRand *random, gsize count, guint n_bits, gboolean has_outliers)
{
  g_autofree WkRadixKey *keys = g_new (WkRadixKey, 2 * count);
  g_autofree WkRadixKey *expected = g_new (WkRadixKey, count);

  for (gsize i = 0; i < count; i++)
    {
      const guint64 bits = (guint64) g_rand_int (random) << 32 | g_rand_int (random);
      const gboolean is_outlier = has_outliers && g_rand_int_range (random, 0, 100) == 0;

      expected[i] = keys[i] =
          (WkRadixKey){ (gint64) (is_outlier ? bits : bits >> (64 - n_bits)), .item = i };
    }
  qsort (expected, count, sizeof *expected, compare_keys);
  wk_radix_sort (keys, count);
  assert_memory_equal (keys, expected, count * sizeof *keys);
}

static void
keys_of_any_spread_come_out_as_a_stable_sort_has_them (void **state)
{
  static const gsize counts[] = { 1, 2, 24, 25, 300, 10000 };
  g_autoptr (GRand) random = g_rand_new_with_seed (11);

  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    for (guint n_bits = 1; n_bits <= 64; n_bits += 7)
      {
        check_sort (random, counts[i], n_bits, FALSE);
        check_sort (random, counts[i], n_bits, TRUE);
      }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (keys_of_any_spread_come_out_as_a_stable_sort_has_them),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
