#include "wk-test.h"

#include "wk-viewport.h"

#define N_ROUNDS 2000

/* Every order of magnitude is as likely as any other. */
static WkTime
random_time (GRand *random, int most_bits)
{
  guint64 bits = (guint64) g_rand_int (random) << 32 | g_rand_int (random);

  return (WkTime) (bits >> (64 - g_rand_int_range (random, 1, most_bits + 1)));
}

static WkRange
random_bounds (GRand *random)
{
  WkTime start = random_time (random, 61);

  return (WkRange){ start, start + WK_VIEW_MIN_DURATION + random_time (random, 60) };
}

static WkRange
random_view (GRand *random, WkRange bounds)
{
  WkTime start = bounds.start + random_time (random, 60) % (bounds.end - bounds.start);

  return wk_view_clamp ((WkRange){ start, start + random_time (random, 60) }, bounds);
}

static void
assert_valid (WkRange view, WkRange bounds)
{
  assert_true (view.start >= bounds.start);
  assert_true (view.end <= bounds.end);
  assert_true (view.end - view.start >= WK_VIEW_MIN_DURATION);
}

static void
no_move_leaves_the_bounds_or_gets_too_short (void **state)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint i = 0; i < N_ROUNDS; i++)
    {
      WkRange bounds = random_bounds (random);
      WkRange view = random_view (random, bounds);
      WkRange other = random_view (random, bounds);

      assert_valid (wk_view_zoom (view, bounds, g_rand_double (random), i % 2 ? 1e-30 : 1e30),
                    bounds);
      assert_valid (wk_view_zoom (view, bounds, g_rand_double (random), 0.9), bounds);
      assert_valid (wk_view_pan (view, bounds, g_rand_double_range (random, -100, 100)), bounds);
      assert_valid (wk_view_centre (view, bounds, random_time (random, 62)), bounds);
      assert_valid (wk_view_fit (other, bounds), bounds);
      assert_valid (wk_view_reveal (view, bounds, other), bounds);
    }
}

static void
a_zoom_holds_its_anchor_still_even_at_epoch_times (void **state)
{
  const WkTime epoch = 1700000000 * WK_SEC;
  WkRange view = wk_view_zoom ((WkRange){ epoch + 1001, epoch + 5001 },
                               (WkRange){ epoch, epoch + WK_SEC }, 0.25, 0.5);

  assert_int_equal (view.start, epoch + 1501);
  assert_int_equal (view.end, epoch + 3501);
}

static void
revealing_moves_the_view_only_when_it_must (void **state)
{
  const WkRange bounds = { 0, WK_SEC };
  const WkRange view = { 100 * WK_MSEC, 200 * WK_MSEC };
  WkRange moved = wk_view_reveal (view, bounds, (WkRange){ 150 * WK_MSEC, 160 * WK_MSEC });

  assert_memory_equal (&moved, &view, sizeof view);

  moved = wk_view_reveal (view, bounds, (WkRange){ 500 * WK_MSEC, 510 * WK_MSEC });
  assert_int_equal (moved.start, 455 * WK_MSEC);
  assert_int_equal (moved.end, 555 * WK_MSEC);

  moved = wk_view_reveal (view, bounds, (WkRange){ 150 * WK_MSEC, 150 * WK_MSEC + WK_USEC });
  assert_int_equal (moved.end - moved.start, 20 * WK_USEC);
  assert_in_range (150 * WK_MSEC, moved.start, moved.end);
}

static void
an_animation_zooms_at_an_even_rate (void **state)
{
  const WkRange from = { 0, 1000000 };
  const WkRange to = { 500000, 500100 };
  WkRange halfway = wk_view_between (from, to, 0.5);

  assert_int_equal (halfway.end - halfway.start, 10000);
  assert_true (halfway.start < to.start && halfway.end > to.end);
  assert_int_equal (wk_view_between (from, to, 0).end, from.end);
  assert_int_equal (wk_view_between (from, to, 1).start, to.start);
}

static void
a_column_begins_at_the_first_time_that_falls_in_it (void **state)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);

  for (guint i = 0; i < N_ROUNDS; i++)
    {
      WkRange view = random_view (random, random_bounds (random));
      int width = g_rand_int_range (random, 1, 8000);
      int column = g_rand_int_range (random, 0, width + 1);
      WkViewport viewport = wk_viewport_make (view, width);
      WkTime time = wk_viewport_time (&viewport, column);

      assert_true (wk_viewport_column (&viewport, time) >= column);
      assert_true (wk_viewport_column (&viewport, time - 1) < column);
      assert_int_equal (wk_viewport_column (&viewport, view.start), 0);
      if (width > 1)
        assert_in_range (wk_viewport_column (&viewport, view.end), width - 2, width - 1);
    }
}

static void
a_pan_moves_every_time_by_the_same_number_of_columns (void **state)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);

  for (guint i = 0; i < N_ROUNDS; i++)
    {
      WkRange bounds = random_bounds (random);
      WkRange view = random_view (random, bounds);
      WkViewport before = wk_viewport_make (view, 1680);
      WkViewport after =
          wk_viewport_make (wk_view_pan (view, bounds, g_rand_double (random)), 1680);
      WkTime time = view.start + random_time (random, 62) % (view.end - view.start);

      assert_int_equal (wk_viewport_column (&before, time) - wk_viewport_column (&after, time),
                        -wk_viewport_column (&after, view.start));
    }
}

/* A slice of @first_duration µs at 0, and from 10 s on @count short ones. Returns the view's start.
 */
static WkTime
opening_start (int first_duration, int count)
{
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (WkTrace) trace = NULL;

  for (int i = 0; i <= count; i++)
    g_string_append_printf (
        text, "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"a\",\"ts\":%d,\"dur\":%d},",
        i == 0 ? 0 : 10000000 + 2 * (i - 1), i == 0 ? first_duration : 1);
  trace = wk_test_load_text (text->str);
  return wk_view_opening (trace).start;
}

static void
a_trace_opens_after_a_stale_event_but_not_after_a_long_slice (void **state)
{
  assert_int_equal (opening_start (1, 2000), 10 * WK_SEC);
  assert_int_equal (opening_start (9000000, 2000), 0);
  assert_int_equal (opening_start (1, 20), 0);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_trace_opens_after_a_stale_event_but_not_after_a_long_slice),
    cmocka_unit_test (no_move_leaves_the_bounds_or_gets_too_short),
    cmocka_unit_test (a_zoom_holds_its_anchor_still_even_at_epoch_times),
    cmocka_unit_test (revealing_moves_the_view_only_when_it_must),
    cmocka_unit_test (an_animation_zooms_at_an_even_rate),
    cmocka_unit_test (a_column_begins_at_the_first_time_that_falls_in_it),
    cmocka_unit_test (a_pan_moves_every_time_by_the_same_number_of_columns),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
