#include "render-support.h"

#include <math.h>

#include "wk-cause-colors.h"
#include "wk-note-style.h"
#include "wk-painter.h"

/* In Oklab, where black to white is 1. */
#define LEAST_DISTANCE 0.08

typedef double Matrix[3][3];

/* On linear sRGB: all cones, then protanopia, deuteranopia and tritanopia in the model of Machado,
 * Oliveira and Fernandes. */
static const Matrix visions[] = {
  { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } },
  { { 0.152286, 1.052583, -0.204868 },
    { 0.114503, 0.786281, 0.099216 },
    { -0.003882, -0.048116, 1.051998 } },
  { { 0.367322, 0.860646, -0.227968 },
    { 0.280085, 0.672501, 0.047413 },
    { -0.011820, 0.042940, 0.968881 } },
  { { 1.255528, -0.076749, -0.178779 },
    { -0.078411, 0.930809, 0.147602 },
    { 0.004733, 0.691367, 0.303900 } },
};

static void
transform (const Matrix matrix, double vector[3])
{
  const double old[3] = { vector[0], vector[1], vector[2] };

  for (guint i = 0; i < 3; i++)
    vector[i] = matrix[i][0] * old[0] + matrix[i][1] * old[1] + matrix[i][2] * old[2];
}

static void
see (WkColor color, guint vision, double lab[3])
{
  static const Matrix to_cones = { { 0.4122214708, 0.5363325363, 0.0514459929 },
                                   { 0.2119034982, 0.6806995451, 0.1073969566 },
                                   { 0.0883024619, 0.2817188376, 0.6299787005 } };
  static const Matrix to_lab = { { 0.2104542553, 0.7936177850, -0.0040720468 },
                                 { 1.9779984951, -2.4285922050, 0.4505937099 },
                                 { 0.0259040371, 0.7827717662, -0.8086757660 } };

  for (guint i = 0; i < 3; i++)
    {
      const double coded = (color >> (16 - 8 * i) & 0xff) / 255.0;

      lab[i] = coded <= 0.04045 ? coded / 12.92 : pow ((coded + 0.055) / 1.055, 2.4);
    }
  transform (visions[vision], lab);
  for (guint i = 0; i < 3; i++)
    lab[i] = CLAMP (lab[i], 0, 1);
  transform (to_cones, lab);
  for (guint i = 0; i < 3; i++)
    lab[i] = cbrt (lab[i]);
  transform (to_lab, lab);
}

/* The least in any vision. */
static double
distance (WkColor a, WkColor b)
{
  double least = INFINITY;

  for (guint vision = 0; vision < G_N_ELEMENTS (visions); vision++)
    {
      double first[3], second[3];

      see (a, vision, first);
      see (b, vision, second);
      least = fmin (
          least, hypot (first[0] - second[0], hypot (first[1] - second[1], first[2] - second[2])));
    }
  return least;
}

/* From each other, from @other and from the background. */
static void
assert_apart (const WkPalette *palette, const WkColor *colors, guint count, WkColor other)
{
  for (guint i = 0; i < count; i++)
    for (guint j = i + 1; j < count + 2; j++)
      {
        const WkColor second = j < count ? colors[j] : j == count ? other : palette->background;

        if (distance (colors[i], second) < LEAST_DISTANCE)
          fail_msg ("%08x and %08x are %.3f apart", colors[i], second,
                    distance (colors[i], second));
      }
}

static void
the_usual_palette_has_colours_that_merge (void **state)
{
  const WkPalette *palette = wk_palette_get (FALSE);

  assert_true (distance (palette->states[WK_STATE_CLASS_RUNNING],
                         palette->states[WK_STATE_CLASS_RUNNABLE]) < LEAST_DISTANCE);
}

static void
the_safe_palette_stays_apart_without_any_one_cone (void **state)
{
  for (gboolean dark = FALSE; dark <= TRUE; dark++)
    {
      const WkPalette *palette = wk_palette_choose (dark, TRUE);
      WkColor origins[WK_N_ORIGINS];
      WkColor causes[WK_N_CAUSES];
      WkColor notes[WK_N_NOTE_COLORS];
      guint n_names = 1;

      while (palette->names[n_names] != palette->names[0])
        n_names++;
      for (guint i = 0; i < WK_N_NAME_COLORS; i++)
        assert_int_equal (palette->names[i], palette->names[i % n_names]);
      for (guint i = 0; i < WK_N_CAUSES; i++)
        causes[i] = wk_cause_color (i, palette);
      for (guint i = 0; i < WK_N_NOTE_COLORS; i++)
        notes[i] = wk_note_color_value (i, palette);

      assert_apart (palette, palette->names, n_names, palette->neutral);
      assert_apart (palette, palette->states, WK_STATE_CLASS_ASLEEP, palette->background);
      assert_apart (palette, palette->tones + 1, WK_N_TONES - 1, palette->background);
      assert_apart (palette, (WkColor[]){ palette->frame, palette->late }, 2, palette->neutral);
      assert_apart (palette, palette->ramp, WK_N_STEPS, palette->neutral);
      assert_apart (palette, causes, WK_N_CAUSES, palette->background);
      assert_apart (palette, notes, WK_N_NOTE_COLORS, palette->accent);
      assert_apart (palette, (WkColor[]){ palette->shrunk, palette->grown }, 2, palette->unchanged);
      for (guint shades = 0; shades < WK_N_SHADES * WK_N_SHADES; shades++)
        {
          for (guint i = 0; i < WK_N_ORIGINS; i++)
            origins[i] =
                palette->origins[i][(i % 2 == 0 ? shades : shades / WK_N_SHADES) % WK_N_SHADES];
          assert_apart (palette, origins, WK_N_ORIGINS, palette->background);
        }
    }
}

static void
a_ramp_leads_away_from_the_background_in_every_vision (void **state)
{
  for (gboolean dark = FALSE; dark <= TRUE; dark++)
    for (guint vision = 0; vision < G_N_ELEMENTS (visions); vision++)
      for (guint step = 1; step < WK_N_STEPS; step++)
        {
          double before[3], after[3];

          see (wk_palette_get (dark)->ramp[step - 1], vision, before);
          see (wk_palette_get (dark)->ramp[step], vision, after);
          assert_true (dark ? after[0] > before[0] : after[0] < before[0]);
        }
}

#define SWITCH(time, from, to, priority)                                                           \
  "t-" from " (" from ") [000] .... " time ": sched_switch: prev_comm=t prev_pid=" from            \
  " prev_prio=120 prev_state=S ==> next_comm=task" to " next_pid=" to " next_prio=" priority "\n"
#define MARK(time, name, tid, text)                                                                \
  name "-" tid " (" tid ") [000] .... " time ": tracing_mark_write: " text "\n"

/* clang-format off */
static const char two_processes[] =
  SWITCH ("100.000000", "0", "10", "120")
  MARK ("100.001000", "app", "10", "B|10|ten ms")
  MARK ("100.011000", "app", "10", "E|10")
  MARK ("100.012000", "app", "10", "B|10|under ten ms")
  MARK ("100.021999", "app", "10", "E|10")
  SWITCH ("100.022000", "10", "20", "98")
  MARK ("100.023000", "audio", "20", "B|20|mix")
  MARK ("100.023900", "audio", "20", "E|20")
  SWITCH ("100.025000", "20", "10", "110")
  MARK ("100.026000", "app", "10", "B|10|boosted")
  SWITCH ("100.030000", "10", "0", "120");
/* clang-format on */

static WkColor
color_of_row (WkTrace *trace, WkRow row, WkColorBy by, gboolean color_blind)
{
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  g_autoptr (WkPainter) painter = wk_painter_new (NULL);
  const int y = lane_in_picture (layout, row).y;
  g_autoptr (WkScene) scene =
      wk_scene_new (layout, &(WkSceneSpec){ wk_view_bounds (trace), 1000,
                                            wk_scene_full_height (layout) + wk_legend_height (by),
                                            .color_blind = color_blind, .color_by = by });
  g_autoptr (cairo_surface_t) surface =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, 1000, wk_scene_spec (scene)->height);
  const int legend_y = wk_scene_geometry (scene)->legend_y;
  gboolean is_in_legend = FALSE;
  WkColor color;

  assert_int_equal (wk_scene_geometry (scene)->max_scroll, 0);
  wk_painter_paint (painter, scene, surface);
  color = pixel (surface, wk_scene_x_of (scene, wk_row_start (trace, row)) + 2, y);
  for (int x = 0; x < 1000 && by != WK_COLOR_BY_NAME; x++)
    is_in_legend |= pixel (surface, x, legend_y + wk_legend_height (by) / 2.0) == color;
  assert_int_equal (is_in_legend, by != WK_COLOR_BY_NAME);
  return color;
}

static void
rows_have_the_colour_that_the_legend_gives (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (two_processes);
  const WkPalette *palette = wk_palette_get (FALSE);
  const WkRow ten = find_slice (trace, "ten ms");
  const WkRow under = find_slice (trace, "under ten ms");
  const WkRow mix = find_slice (trace, "mix");
  const WkRow task = wk_lane_row_at (
      trace, wk_trace_lane (trace, wk_trace_cpu_track (trace, 0, WK_TRACK_CPU_SCHED), 0),
      at (23000));

  assert_int_equal (color_of_row (trace, ten, WK_COLOR_BY_DURATION, FALSE), palette->ramp[4]);
  assert_int_equal (color_of_row (trace, under, WK_COLOR_BY_DURATION, FALSE), palette->ramp[3]);
  assert_int_equal (color_of_row (trace, mix, WK_COLOR_BY_DURATION, FALSE), palette->ramp[2]);
  assert_int_equal (color_of_row (trace, task, WK_COLOR_BY_DURATION, FALSE), palette->ramp[3]);

  assert_int_equal (color_of_row (trace, ten, WK_COLOR_BY_PRIORITY, FALSE), palette->ramp[2]);
  assert_int_equal (color_of_row (trace, mix, WK_COLOR_BY_PRIORITY, FALSE), palette->ramp[5]);
  assert_int_equal (color_of_row (trace, task, WK_COLOR_BY_PRIORITY, FALSE), palette->ramp[5]);

  assert_int_equal (color_of_row (trace, ten, WK_COLOR_BY_PROCESS, FALSE),
                    color_of_row (trace, under, WK_COLOR_BY_PROCESS, FALSE));
  assert_int_equal (color_of_row (trace, mix, WK_COLOR_BY_PROCESS, FALSE),
                    color_of_row (trace, task, WK_COLOR_BY_PROCESS, FALSE));
  assert_int_equal (color_of_row (trace, ten, WK_COLOR_BY_NAME, TRUE),
                    wk_palette_name (wk_palette_choose (FALSE, TRUE), "ten ms"));
}

static void
a_slice_has_the_priority_at_its_start_and_no_duration_until_it_ends (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (two_processes);
  g_autoptr (WkTrace) unscheduled = wk_test_load_text (MARK ("1.000000", "app", "10", "I|10|x"));
  const WkRow boosted = find_slice (trace, "boosted");
  const WkTrackId track = wk_row_lane (trace, boosted)->track;
  const WkRow x = find_slice (unscheduled, "x");

  assert_int_equal (wk_row_step (trace, track, boosted, WK_COLOR_BY_PRIORITY), 3);
  assert_int_equal (wk_row_step (trace, track, boosted, WK_COLOR_BY_DURATION), WK_NONE);
  assert_int_equal (
      wk_row_step (unscheduled, wk_row_lane (unscheduled, x)->track, x, WK_COLOR_BY_PRIORITY),
      WK_NONE);
}

static void
a_narrow_legend_has_every_step (void **state)
{
  const int width = 600, height = 300;
  g_autoptr (WkTrace) trace = wk_test_load_text (two_processes);
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  g_autoptr (WkPainter) painter = wk_painter_new (NULL);
  g_autoptr (WkScene) scene =
      wk_scene_new (layout, &(WkSceneSpec){ wk_view_bounds (trace), width, height,
                                            .color_by = WK_COLOR_BY_PRIORITY });
  g_autoptr (cairo_surface_t) surface =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, height);
  const double y = height - wk_legend_height (WK_COLOR_BY_PRIORITY) / 2.0;
  guint step = 0;

  wk_painter_paint (painter, scene, surface);
  for (int x = 0; x < width && step < WK_N_STEPS; x++)
    step += pixel (surface, x, y) == wk_palette_get (FALSE)->ramp[step];
  assert_int_equal (step, WK_N_STEPS);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (the_usual_palette_has_colours_that_merge),
    cmocka_unit_test (the_safe_palette_stays_apart_without_any_one_cone),
    cmocka_unit_test (a_ramp_leads_away_from_the_background_in_every_vision),
    cmocka_unit_test (rows_have_the_colour_that_the_legend_gives),
    cmocka_unit_test (a_narrow_legend_has_every_step),
    cmocka_unit_test (a_slice_has_the_priority_at_its_start_and_no_duration_until_it_ends),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
