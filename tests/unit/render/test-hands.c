/* A painter shares a picture's strips among threads. */

#include "render-support.h"

#include <math.h>
#include <sched.h>

#define N_THREADS 24
#define SLICES_PER_THREAD 30

static WkPainter *
new_painter_for_one_core (void)
{
  cpu_set_t all;
  cpu_set_t one;
  WkPainter *painter;

  CPU_ZERO (&one);
  CPU_SET (sched_getcpu (), &one);
  assert_int_equal (sched_getaffinity (0, sizeof all, &all), 0);
  assert_int_equal (sched_setaffinity (0, sizeof one, &one), 0);
  painter = wk_painter_new (NULL);
  assert_int_equal (sched_setaffinity (0, sizeof all, &all), 0);
  return painter;
}

static void
assert_painted_alike (WkPainter *alone, WkPainter *together, const WkScene *scene)
{
  g_autoptr (cairo_surface_t) expected = paint_with (alone, scene);
  g_autoptr (cairo_surface_t) found = paint_with (together, scene);
  const gsize size = (gsize) cairo_image_surface_get_stride (found) *
                     (gsize) cairo_image_surface_get_height (found);

  assert_int_equal (
      memcmp (cairo_image_surface_get_data (found), cairo_image_surface_get_data (expected), size),
      0);
}

static void
all_cores_paint_the_picture_that_one_does (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 2 --frames 30");
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  g_autoptr (WkPainter) alone = new_painter_for_one_core ();
  g_autoptr (WkPainter) together = wk_painter_new (NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  const WkRange bounds = wk_view_bounds (trace);

  wk_layout_set_groups_expanded (layout, TRUE);
  for (guint i = 0; i < 24; i++)
    {
      const WkSceneSpec spec = {
        .view = wk_view_zoom (bounds, bounds, g_rand_double (random), pow (0.2, i % 5)),
        .width = 600,
        .height = 700,
        .scale = 1 + floor (i / 8.0) * 0.25,
        .scroll = g_rand_int_range (random, 0, wk_layout_height (layout)),
        .color_by = i % WK_N_COLOR_BYS,
      };

      wk_layout_set_pinned (
          layout, wk_layout_track_item (layout, g_rand_int (random) % trace->n_tracks), i % 6 == 5);

      g_autoptr (WkScene) scene = wk_scene_new (layout, &spec);
      assert_painted_alike (alone, together, scene);
    }
}

/* Each name is shaped as a whole, and there are more than a painter keeps. */
static void
threads_share_labels_while_those_are_being_replaced (void **state)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < N_THREADS * SLICES_PER_THREAD; i++)
    {
      g_autofree char *begin = g_strdup_printf ("B|1|e\u0301%d 绘", i);
      const gint64 start = 100L * (i / N_THREADS);

      add_marker (text, 1, 1 + i % N_THREADS, start, begin);
      add_marker (text, 1, 1 + i % N_THREADS, start + 99, "E|1");
    }

  g_autoptr (WkTrace) trace = wk_test_load_text (text->str);
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  g_autoptr (WkPainter) alone = new_painter_for_one_core ();
  g_autoptr (WkPainter) together = wk_painter_new (NULL);

  wk_layout_set_groups_expanded (layout, TRUE);
  g_autoptr (WkScene) scene = wk_scene_new (
      layout, &(WkSceneSpec){ wk_view_bounds (trace), 2400, wk_scene_full_height (layout) });
  assert_painted_alike (alone, together, scene);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (all_cores_paint_the_picture_that_one_does),
    cmocka_unit_test (threads_share_labels_while_those_are_being_replaced),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
