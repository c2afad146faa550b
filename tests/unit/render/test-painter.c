#include "render-support.h"

#include <math.h>

#include "wk-overlay.h"
#include "wk-paint.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cairo_t, cairo_destroy)

static WkPainter *painter;

static cairo_surface_t *
paint (const WkScene *scene)
{
  return paint_with (painter, scene);
}

/* One thread, whose stack is five deep for four seconds. */
static WkTrace *
load_four_seconds (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < 10; i++)
    add_marker (text, 10, 10, i < 5 ? 0 : 4000000, i < 5 ? "B|10|work" : "E|10");
  return wk_test_load_text (text->str);
}

static gboolean
is_backdrop (WkColor color)
{
  return color == wk_palette_get (FALSE)->background || color == wk_palette_get (FALSE)->grid;
}

static void
every_pixel_is_set_at_any_size_scale_and_scroll (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 1 --frames 30");
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  const WkRange bounds = wk_view_bounds (trace);

  for (guint i = 0; i < 60; i++)
    {
      WkItemId item = wk_layout_track_item (layout, g_rand_int (random) % trace->n_tracks);
      WkSceneSpec spec = {
        .view = wk_view_zoom (bounds, bounds, g_rand_double (random), pow (0.1, i % 9)),
        .width = g_rand_int_range (random, 0, i % 4 == 0 ? 8 : 700),
        .height = g_rand_int_range (random, 0, i % 5 == 0 ? 60 : 500),
        .scale = 1 + floor (i / 10.0) * 0.25,
        .scroll = g_rand_int_range (random, 0, wk_layout_height (layout)),
        .pinned_scroll = (int) i,
        .dark = i % 2,
      };

      wk_layout_set_groups_expanded (layout, i % 7 != 0);
      wk_layout_set_expanded (layout, item, TRUE);
      wk_layout_set_pinned (layout, item, i % 6 == 5);

      g_autoptr (WkScene) scene = wk_scene_new (layout, &spec);
      g_autoptr (cairo_surface_t) surface = paint (scene);
      for (int y = 0; y < wk_scene_geometry (scene)->device_height; y++)
        for (int x = 0; x < wk_scene_geometry (scene)->device_width; x++)
          assert_int_equal (pixel (surface, x, y) >> 24, 0xff);
    }
}

/* 101 logical pixels take 127 rows, but a strip that ends with them ends at row 126. */
static void
the_last_row_is_set_where_a_strip_ends_just_above_it (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 1 --frames 30");
  g_autoptr (WkLayout) layout = wk_layout_new (trace);

  for (int scroll = 0; scroll < 100; scroll++)
    {
      g_autoptr (WkScene) scene = wk_scene_new (
          layout, &(WkSceneSpec){ wk_view_bounds (trace), 400, 101, 1.25, .scroll = scroll });
      g_autoptr (cairo_surface_t) surface = paint (scene);

      assert_int_equal (pixel (surface, 450, 126) >> 24, 0xff);
    }
}

static void
a_lane_is_painted_exactly_where_it_has_slices (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 6 --frames 300");
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  const WkRange bounds = wk_view_bounds (trace);
  WkTrackId track = wk_trace_thread_track (trace, trace->processes[first_app (trace)].main_thread,
                                           WK_TRACK_THREAD_SLICES);

  for (guint i = 0; i < 16; i++)
    {
      const WkLane *lane = wk_trace_lane (trace, track, i % 3);
      int y = lane_in_picture (layout, lane->first).y;
      g_autoptr (WkScene) scene =
          whole_scene (layout, wk_view_zoom (bounds, bounds, 0.4, pow (0.5, i)));
      g_autoptr (cairo_surface_t) surface = paint (scene);
      const int left = wk_scene_geometry (scene)->plot_x;
      gboolean touched[1000] = { FALSE };

      for (WkRow row = lane->first; row < lane->end; row++)
        for (int x = MAX (left, (int) wk_scene_x_of (scene, wk_row_start (trace, row)));
             x <= MIN (999, (int) wk_scene_x_of (scene, wk_row_end (trace, row))); x++)
          touched[x] = TRUE;
      for (int x = left; x < 1000; x++)
        assert_int_equal (!is_backdrop (pixel (surface, x, y)), touched[x]);
    }
}

/* An hour of a busy counter with one spike, and of one slice of 1 µs among many longer ones. */
static WkTrace *
load_haystack (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (gint64 i = 0; i < 20000; i++)
    {
      gint64 time = i * 180000;

      add_marker (text, 1, 1, time, i == 7777 ? "C|1|level|1000" : "C|1|level|1");
      add_marker (text, 1, 1, time + 1, "C|1|level|2");
      add_marker (text, 1, 1, time + 2, i == 7777 ? "B|1|needle" : "B|1|hay");
      if (i == 7777)
        {
          add_marker (text, 1, 1, time + 2, "B|1|inner");
          add_marker (text, 1, 1, time + 3, "E");
        }
      add_marker (text, 1, 1, time + (i == 7777 ? 3 : 900), "E");
    }
  return wk_test_load_text (text->str);
}

static void
a_microsecond_and_a_single_sample_show_in_an_hour (void **state)
{
  g_autoptr (WkTrace) trace = load_haystack ();
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  WkRow inner = find_slice (trace, "inner");
  WkRow sample = 0;

  while (wk_row_kind (trace, sample) != WK_ROW_COUNTER)
    sample++;

  int slice_y = lane_in_picture (layout, inner).y + 5;
  int counter_y = lane_in_picture (layout, sample).y;
  g_autoptr (WkScene) scene = whole_scene (layout, wk_view_bounds (trace));
  g_autoptr (cairo_surface_t) surface = paint (scene);
  double x = wk_scene_x_of (scene, wk_row_start (trace, inner));

  assert_int_equal (pixel (surface, x, slice_y), wk_palette_name (wk_palette_get (FALSE), "inner"));
  assert_true (is_backdrop (pixel (surface, x + 2, slice_y)));
  assert_false (is_backdrop (pixel (surface, x, counter_y)));
  assert_true (is_backdrop (pixel (surface, x + 2, counter_y)));
}

static void
a_match_shows_among_longer_slices (void **state)
{
  g_autoptr (WkTrace) trace = load_haystack ();
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  g_autoptr (WkSearch) search = wk_search_new (trace, "NEEDLE", NULL, NULL);
  WkRow needle = find_slice (trace, "needle");
  int y = lane_in_picture (layout, needle).y;
  g_autoptr (WkScene) scene =
      wk_scene_new (layout, &(WkSceneSpec){ wk_view_bounds (trace), 1000, 300, .search = search });
  g_autoptr (cairo_surface_t) surface = paint (scene);
  const WkPalette *palette = wk_palette_get (FALSE);
  double x = wk_scene_x_of (scene, wk_row_start (trace, needle));

  assert_int_equal (pixel (surface, x, y), palette->match);
  assert_int_not_equal (pixel (surface, x + 5, y), palette->match);
  assert_int_not_equal (pixel (surface, x + 5, y), wk_palette_name (palette, "hay"));
}

static void
a_match_shows_where_there_are_too_many_rows_to_look_at (void **state)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (gint64 i = 0; i < 60000; i++)
    {
      add_marker (text, 1, 1, 10 * i, i == 33333 ? "B|1|needle" : "B|1|hay");
      add_marker (text, 1, 1, 10 * i + (i == 33333 ? 1 : 9), "E");
    }

  g_autoptr (WkTrace) trace = wk_test_load_text (text->str);
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  g_autoptr (WkSearch) search = wk_search_new (trace, "needle", NULL, NULL);
  int y = lane_in_picture (layout, find_slice (trace, "needle")).y;
  g_autoptr (WkScene) scene =
      wk_scene_new (layout, &(WkSceneSpec){ wk_view_bounds (trace), 1000, 300, .search = search });
  g_autoptr (cairo_surface_t) surface = paint (scene);
  double x = wk_scene_x_of (scene, at (333330));

  assert_int_equal (pixel (surface, x, y), wk_palette_get (FALSE)->match);
  assert_int_not_equal (pixel (surface, x + 8, y), wk_palette_get (FALSE)->match);
}

static void
labels_in_any_script_are_drawn_and_stay_inside_their_slice (void **state)
{
  const char *const names[] = { "<b>plain</b> &amp; ", "绘制列表项", "مرحبا بالعالم ",
                                "e\u0301\u0301 " };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (GString) begin = g_string_new ("B|1|");

      while (begin->len < 600)
        g_string_append (begin, names[i]);
      g_string_append_c (begin, '.');
      add_marker (text, 1, 1, 0, "C|1|level|1");
      add_marker (text, 1, 1, 400, begin->str);
      add_marker (text, 1, 1, 600, "E");
      add_marker (text, 1, 1, 1000, "C|1|level|1");

      g_autoptr (WkTrace) trace = wk_test_load_text (text->str);
      g_autoptr (WkLayout) layout = wk_layout_new (trace);
      WkBox lane = lane_in_picture (layout, find_slice (trace, begin->str + 4));
      g_autoptr (WkScene) scene = whole_scene (layout, wk_view_bounds (trace));
      g_autoptr (cairo_surface_t) surface = paint (scene);
      guint inked = 0;

      for (int x = wk_scene_geometry (scene)->plot_x; x < 1000; x++)
        if (x < wk_scene_x_of (scene, at (400)) || x > wk_scene_x_of (scene, at (600)))
          assert_true (is_backdrop (pixel (surface, x, lane.y + 8)));
        else
          inked += pixel (surface, x, lane.y + 8) != pixel (surface, x, lane.y);
      assert_true (inked > 20);
    }
}

static int
difference (WkColor a, WkColor b)
{
  int most = 0;

  for (int shift = 0; shift < 32; shift += 8)
    most = MAX (most, abs ((int) ((a >> shift) & 0xff) - (int) ((b >> shift) & 0xff)));
  return most;
}

/* Only text may differ, since shapes get Pango's kerning. */
static void
shapes_and_pixels_give_the_same_picture (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 1");
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  g_autoptr (WkScene) scene = whole_scene (layout, wk_view_bounds (trace));
  g_autoptr (cairo_surface_t) pixels = paint (scene);
  g_autoptr (cairo_surface_t) shapes = surface_for (scene);
  g_autoptr (cairo_t) cr = cairo_create (shapes);
  const WkSceneGeometry *geometry = wk_scene_geometry (scene);
  int different = 0;

  wk_painter_draw (painter, scene, cr);
  cairo_surface_flush (shapes);
  for (int y = 0; y < geometry->device_height; y++)
    for (int x = geometry->plot_x; x < geometry->device_width; x++)
      different += difference (pixel (pixels, x, y), pixel (shapes, x, y)) > 2;
  assert_in_range (different, 0, geometry->plot_width * geometry->device_height / 100);
}

static cairo_surface_t *
draw_overlay (const WkScene *scene, const WkOverlay *overlay)
{
  cairo_surface_t *surface = surface_for (scene);
  g_autoptr (cairo_t) cr = cairo_create (surface);

  wk_overlay_draw (painter, scene, overlay, cr);
  assert_int_equal (cairo_status (cr), CAIRO_STATUS_SUCCESS);
  cairo_surface_flush (surface);
  return surface;
}

static void
the_overlay_outlines_the_selection_and_leaves_it_in_sight (void **state)
{
  g_autoptr (WkTrace) trace = load_haystack ();
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  WkSelection selection = { WK_SELECTION_ROW, find_slice (trace, "inner") };
  WkBox lane = lane_in_picture (layout, selection.id);
  WkRange range = wk_row_range (trace, selection.id);
  g_autoptr (WkScene) scene = whole_scene (layout, wk_view_fit (range, wk_view_bounds (trace)));
  g_autoptr (cairo_surface_t) surface =
      draw_overlay (scene, &(WkOverlay){ .selection = &selection });
  double x = wk_scene_x_of (scene, range.start);

  assert_int_equal (pixel (surface, x - 1, lane.y + 5), wk_palette_get (FALSE)->text);
  assert_int_equal (pixel (surface, x + 5, lane.y + 5), 0);
  assert_int_equal (pixel (surface, x - 5, lane.y + 5), 0);
}

static void
a_region_leaves_the_rulers_times_beside_its_duration (void **state)
{
  g_autoptr (WkTrace) trace = load_four_seconds ();
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  const WkSelection region = { WK_SELECTION_REGION, .range = wk_view_bounds (trace) };
  g_autoptr (WkScene) scene = whole_scene (layout, (WkRange){ at (200000), at (3800000) });
  g_autoptr (cairo_surface_t) surface = draw_overlay (scene, &(WkOverlay){ .selection = &region });
  const WkSceneGeometry *geometry = wk_scene_geometry (scene);
  const int y = (geometry->ruler_y + geometry->pinned_y - 1) / 2;

  assert_int_equal (pixel (surface, wk_scene_x_of (scene, at (1000000)) + 10, y), 0);
  assert_int_not_equal (pixel (surface, wk_scene_x_of (scene, at (2000000)), y), 0);
}

static void
an_instant_at_the_traces_end_shows_at_any_width (void **state)
{
  g_autoptr (GString) text = g_string_new (NULL);

  add_marker (text, 10, 10, 0, "C|10|level|1");
  add_marker (text, 10, 10, 4321987, "I|10|last");

  g_autoptr (WkTrace) trace = wk_test_load_text (text->str);
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  const WkBox lane = lane_in_picture (layout, find_slice (trace, "last"));

  for (int width = 800; width < 810; width++)
    {
      g_autoptr (WkScene) scene = wk_scene_new (
          layout, &(WkSceneSpec){ wk_view_bounds (trace), width, wk_scene_full_height (layout) });
      g_autoptr (cairo_surface_t) surface = paint (scene);

      assert_false (is_backdrop (pixel (surface, width - 2, lane.y + lane.height / 2.0)));
    }
}

static void
an_arrow_from_far_out_of_sight_still_reaches_its_head (void **state)
{
  g_autoptr (WkTrace) trace = load_haystack ();
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  WkRow inner = find_slice (trace, "inner");
  WkTrackId track = wk_row_lane (trace, inner)->track;
  WkTime time = wk_row_start (trace, inner);
  int y = lane_in_picture (layout, inner).y + 8;
  g_autoptr (WkScene) scene = whole_scene (layout, (WkRange){ time - 100, time + 100 });
  g_autoptr (GArray) arrows = g_array_new (FALSE, FALSE, sizeof (WkArrow));
  WkArrow arrow = { WK_ARROW_WAKEUP, { at (0), track, WK_NONE }, { time, track, inner } };

  g_array_append_val (arrows, arrow);

  g_autoptr (cairo_surface_t) surface = draw_overlay (scene, &(WkOverlay){ .arrows = arrows });
  double x = wk_scene_x_of (scene, time);
  assert_int_equal (pixel (surface, x - 5, y + 1), wk_palette_get (FALSE)->text);
  assert_int_equal (pixel (surface, x + 10, y), 0);
}

static void
a_names_colour_ignores_its_numbers (void **state)
{
  const WkPalette *palette = wk_palette_get (FALSE);

  assert_int_equal (wk_palette_name (palette, "DrawFrames 12"),
                    wk_palette_name (palette, "DrawFrames -1"));
  assert_int_equal (wk_palette_name (palette, "lock 0x7fa0"),
                    wk_palette_name (palette, "lock 0xbc"));
  assert_int_not_equal (wk_palette_name (palette, "measure"), wk_palette_name (palette, "layout"));
}

static double
luminance (WkColor color)
{
  const double weights[] = { 0.0722, 0.7152, 0.2126 };
  double sum = 0;

  for (guint i = 0; i < 3; i++)
    {
      double value = ((color >> (8 * i)) & 0xff) / 255.0;

      sum += weights[i] * (value <= 0.04045 ? value / 12.92 : pow ((value + 0.055) / 1.055, 2.4));
    }
  return sum;
}

static void
assert_legible (WkColor color)
{
  double a = luminance (color) + 0.05;
  double b = luminance (wk_color_ink (color)) + 0.05;

  if (MAX (a / b, b / a) < 4.5)
    fail_msg ("The contrast on %06x is %.2f", color & 0xffffff, MAX (a / b, b / a));
}

static void
labels_have_the_contrast_that_wcag_asks_for_in_both_themes (void **state)
{
  for (gboolean dark = FALSE; dark <= TRUE; dark++)
    {
      const WkPalette *palette = wk_palette_get (dark);
      const WkColor others[] = { palette->frame, palette->late,   palette->neutral,
                                 palette->match, palette->accent, palette->mark };

      for (guint i = 0; i < WK_N_NAME_COLORS; i++)
        assert_legible (palette->names[i]);
      for (guint i = 0; i < WK_STATE_CLASS_ASLEEP; i++)
        assert_legible (palette->states[i]);
      for (guint i = 0; i < G_N_ELEMENTS (others); i++)
        assert_legible (others[i]);
    }
}

static void
the_labels_of_a_ruler_share_a_unit_and_their_decimals (void **state)
{
  static const struct
  {
    gint64 view_end; /* these three in microseconds */
    gint64 time;
    gint64 step;
    const char *label;
  } cases[] = {
    { 4000000, 0, 500000, "0" },
    { 4000000, 500000, 500000, "+0.5 s" },
    { 4000000, 1000000, 500000, "+1.0 s" },
    { 4000000, 2000000, 1000000, "+2 s" },
    { 1802000, 1800000, 2000, "+1.800 s" },
    { 20000, 5050, 50, "+5.05 ms" },
    { 900, 200, 100, "+200 µs" },
  };
  g_autoptr (WkTrace) trace = load_four_seconds ();
  g_autoptr (WkLayout) layout = wk_layout_new (trace);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WkScene) scene = whole_scene (layout, (WkRange){ at (0), at (cases[i].view_end) });
      WkTimeText label = wk_ruler_label (scene, at (cases[i].time), cases[i].step * WK_USEC);

      assert_string_equal (label.text, cases[i].label);
    }
}

static void
the_time_under_the_pointer_is_round_and_in_its_column (void **state)
{
  g_autoptr (WkTrace) trace = load_four_seconds ();
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  g_autoptr (WkScene) scene = whole_scene (layout, (WkRange){ at (1234) + 567, at (14567) + 89 });

  for (int x = wk_scene_geometry (scene)->plot_x; x < wk_scene_spec (scene)->width; x++)
    {
      WkTime time = wk_scene_time_at (scene, x);

      assert_int_equal (time % (10 * WK_USEC), 0);
      assert_int_equal ((int) wk_scene_x_of (scene, time), x);
    }
}

static void
a_thread_that_is_half_scrolled_away_keeps_its_name (void **state)
{
  g_autoptr (WkTrace) trace = load_four_seconds ();
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  const int scroll = 2 * WK_LANE_HEIGHT;
  WkSceneSpec spec = { wk_view_bounds (trace), 600, wk_scene_full_height (layout) - scroll,
                       .scroll = scroll };
  g_autoptr (WkScene) scene = wk_scene_new (layout, &spec);
  g_autoptr (cairo_surface_t) surface = paint (scene);
  const int top = wk_scene_geometry (scene)->tracks_y + WK_GROUP_HEIGHT;
  guint inked = 0;

  for (int y = top; y < top + WK_TITLE_HEIGHT; y++)
    for (int x = 0; x < wk_scene_geometry (scene)->plot_x / 2; x++)
      inked += pixel (surface, x, y) != wk_palette_get (FALSE)->header;
  assert_true (inked > 20);
}

static void
nothing_is_drawn_over_the_legend (void **state)
{
  g_autoptr (WkTrace) trace = load_haystack ();
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  const WkRow inner = find_slice (trace, "inner");
  const WkMark note = { { wk_row_start (trace, inner), wk_row_end (trace, inner) },
                        .kept = TRUE,
                        .color = 0xffff0000,
                        .is_current = TRUE };
  g_autoptr (WkScene) scene =
      wk_scene_new (layout, &(WkSceneSpec){ wk_view_fit (note.range, wk_view_bounds (trace)), 600,
                                            300, .color_by = WK_COLOR_BY_DURATION });
  g_autoptr (cairo_surface_t) surface =
      draw_overlay (scene, &(WkOverlay){ .marks = &note, .n_marks = 1 });
  const int legend_y = wk_scene_geometry (scene)->legend_y;
  const double x = wk_scene_x_of (scene, note.range.start);

  assert_int_not_equal (pixel (surface, x, legend_y - 1), 0);
  assert_int_equal (pixel (surface, x, legend_y), 0);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (every_pixel_is_set_at_any_size_scale_and_scroll),
    cmocka_unit_test (the_last_row_is_set_where_a_strip_ends_just_above_it),
    cmocka_unit_test (a_lane_is_painted_exactly_where_it_has_slices),
    cmocka_unit_test (a_microsecond_and_a_single_sample_show_in_an_hour),
    cmocka_unit_test (a_match_shows_among_longer_slices),
    cmocka_unit_test (a_match_shows_where_there_are_too_many_rows_to_look_at),
    cmocka_unit_test (labels_in_any_script_are_drawn_and_stay_inside_their_slice),
    cmocka_unit_test (shapes_and_pixels_give_the_same_picture),
    cmocka_unit_test (the_overlay_outlines_the_selection_and_leaves_it_in_sight),
    cmocka_unit_test (a_region_leaves_the_rulers_times_beside_its_duration),
    cmocka_unit_test (an_instant_at_the_traces_end_shows_at_any_width),
    cmocka_unit_test (an_arrow_from_far_out_of_sight_still_reaches_its_head),
    cmocka_unit_test (a_names_colour_ignores_its_numbers),
    cmocka_unit_test (labels_have_the_contrast_that_wcag_asks_for_in_both_themes),
    cmocka_unit_test (the_labels_of_a_ruler_share_a_unit_and_their_decimals),
    cmocka_unit_test (the_time_under_the_pointer_is_round_and_in_its_column),
    cmocka_unit_test (a_thread_that_is_half_scrolled_away_keeps_its_name),
    cmocka_unit_test (nothing_is_drawn_over_the_legend),
  };

  painter = wk_painter_new (NULL);

  int failed = cmocka_run_group_tests (tests, NULL, NULL);
  wk_painter_free (painter);
  return failed;
}
