#include <math.h>

#include "wk-significance.h"
#include "wk-test.h"

static void
assert_near (double found, double expected)
{
  if (!(fabs (found - expected) <= 1e-6 * fabs (expected)))
    fail_msg ("%.12g is not %.12g", found, expected);
}

/* With one or two degrees of freedom the distribution has a closed form, and with many it is
 * normal. */
static void
student_matches_closed_forms (void **state)
{
  for (int step = 0; step < 20; step++)
    {
      const double t = 0.1 * step * step;

      assert_near (wk_student_p (t, 1), 1 - 2 * atan (t) / G_PI);
      assert_near (wk_student_p (-t, 2), 1 - t / sqrt (2 + t * t));
    }
  assert_true (fabs (wk_student_p (3, 1e7) / erfc (3 / G_SQRT2) - 1) < 1e-4);
}

static void
counts_match_a_sum_of_binomial_terms (void **state)
{
  const double scale = 1.5;
  const double chance = scale / (1 + scale);
  const int all = 60;
  double term = pow (chance, all);
  double tail = 0;

  for (int after = all; after > 40; after--)
    {
      tail += term;
      assert_near (wk_counts_p (all - after, after, scale, 1), 2 * tail);
      assert_near (wk_counts_p (after, all - after, 1 / scale, 1), 2 * tail);
      term *= after / (all - after + 1.0) * (1 - chance) / chance;
    }
  assert_near (wk_counts_p (0, 1000, 1, 500), 0.5);
}

static void
a_series_keeps_the_spread_of_large_values (void **state)
{
  WkSeries series = { 0 };

  for (int i = 1; i <= 5; i++)
    wk_series_add (&series, 1e15 + i);
  assert_true (wk_series_mean (&series) == 1e15 + 3);
  assert_near (wk_series_variance (&series), 2.5);
}

static WkSeries
make_series (GRand *rand, int count, double memory, double shift)
{
  WkSeries series = { 0 };
  double value = 0;

  for (int i = -100; i < count; i++)
    {
      value = memory * value + g_rand_double_range (rand, -1, 1);
      if (i >= 0)
        wk_series_add (&series, value + shift);
    }
  return series;
}

static int
count_alarms (double memory, double shift)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  int count = 0;

  for (int run = 0; run < 1000; run++)
    {
      const WkSeries a = make_series (rand, 400, memory, 0);
      const WkSeries b = make_series (rand, 200, memory, shift);

      count += wk_means_p (&a, &b) < 0.05;
    }
  return count;
}

/* A test that took the values for independent would raise some 650 alarms at a memory of 0.9. */
static void
chance_passes_one_time_in_twenty_even_where_neighbours_are_alike (void **state)
{
  assert_in_range (count_alarms (0, 0), 20, 75);
  assert_in_range (count_alarms (0.9, 0), 20, 75);
  assert_in_range (count_alarms (0, 0.25), 990, 1000);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (student_matches_closed_forms),
    cmocka_unit_test (counts_match_a_sum_of_binomial_terms),
    cmocka_unit_test (a_series_keeps_the_spread_of_large_values),
    cmocka_unit_test (chance_passes_one_time_in_twenty_even_where_neighbours_are_alike),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
