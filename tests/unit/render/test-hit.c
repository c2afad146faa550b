#include "render-support.h"

#include <math.h>

#define TOLERANCE 4

/* Ten seconds, with a slice of 1 µs, an instant, and a slice that never ends. */
static WkTrace *
load_sparse (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  add_marker (text, 1, 1, 0, "C|1|level|1");
  add_marker (text, 1, 1, 2000000, "B|1|tiny");
  add_marker (text, 1, 1, 2000001, "E");
  add_marker (text, 1, 1, 4000000, "I|1|instant");
  add_marker (text, 1, 1, 8000000, "B|1|<b>open\x1b");
  add_marker (text, 1, 1, 10000000, "C|1|level|2");
  return wk_test_load_text (text->str);
}

static void
what_is_thinner_than_a_pixel_is_hit_from_nearby (void **state)
{
  g_autoptr (WkTrace) trace = load_sparse ();
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  const WkRow rows[] = { find_slice (trace, "tiny"), find_slice (trace, "instant") };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      int y = lane_in_picture (layout, rows[i]).y + 5;
      g_autoptr (WkScene) scene = whole_scene (layout, wk_view_bounds (trace));
      double x = wk_scene_x_of (scene, wk_row_start (trace, rows[i]));

      assert_int_equal (wk_scene_hit (scene, x - 3, y, NULL).selection.id, rows[i]);
      assert_int_equal (wk_scene_hit (scene, x + 3, y, NULL).selection.id, rows[i]);
      assert_int_equal (wk_scene_hit (scene, x + 9, y, NULL).kind, WK_HIT_TRACK);
    }
}

static void
a_tooltip_says_that_a_slice_did_not_finish (void **state)
{
  g_autoptr (WkTrace) trace = load_sparse ();
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  int y = lane_in_picture (layout, find_slice (trace, "tiny")).y + 5;
  g_autoptr (WkScene) scene = whole_scene (layout, wk_view_bounds (trace));
  WkHit hit = wk_scene_hit (scene, wk_scene_x_of (scene, at (9000000)), y, NULL);
  g_autofree char *tooltip = wk_hit_tooltip (scene, &hit);

  assert_string_equal (tooltip, "<b>open \nDid not finish");
}

static void
each_part_of_the_picture_is_told_apart (void **state)
{
  g_autoptr (WkTrace) trace = load_sparse ();
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  g_autoptr (WkScene) scene = whole_scene (layout, wk_view_bounds (trace));
  const WkSceneGeometry *geometry = wk_scene_geometry (scene);
  const WkSelection region = { WK_SELECTION_REGION, .range = { at (5000000), at (6000000) } };
  const int group_y = geometry->tracks_y + 10;
  const struct
  {
    double x;
    double y;
    WkHitKind kind;
  } cases[] = {
    { 400, 5, WK_HIT_OVERVIEW },
    { 400, geometry->ruler_y + 5, WK_HIT_RULER },
    { 10, group_y, WK_HIT_EXPANDER },
    { 100, group_y, WK_HIT_HEADER },
    { geometry->plot_x - 14, group_y, WK_HIT_PIN },
    { geometry->plot_x - 1, group_y, WK_HIT_HEADER_EDGE },
    { 400, group_y, WK_HIT_GROUP },
    { wk_scene_x_of (scene, region.range.start) - 2, group_y, WK_HIT_REGION_START },
    { wk_scene_x_of (scene, region.range.end) + 2, group_y, WK_HIT_REGION_END },
    { -5, group_y, WK_HIT_NOTHING },
    { 400, 1e9, WK_HIT_NOTHING },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_int_equal (wk_scene_hit (scene, cases[i].x, cases[i].y, &region).kind, cases[i].kind);
  assert_int_equal (wk_scene_hit (scene, 100, group_y, NULL).selection.kind, WK_SELECTION_PROCESS);
}

static void
a_groups_header_stays_on_top_while_its_tracks_scroll (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 2");
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  WkItemId app = wk_layout_process_item (layout, first_app (trace));
  g_autoptr (WkScene) scene =
      wk_scene_new (layout, &(WkSceneSpec){ wk_view_bounds (trace), 1000, 200,
                                            .scroll = wk_layout_item_box (layout, app).y + 60 });

  assert_int_equal (wk_scene_hit (scene, 100, wk_scene_geometry (scene)->tracks_y + 5, NULL).item,
                    app);
}

static int
distance_to (const WkScene *scene, const WkTrace *trace, WkRow row, int x)
{
  int left = (int) wk_scene_x_of (scene, wk_row_start (trace, row));
  int right = (int) wk_scene_x_of (scene, wk_row_end (trace, row));

  return MAX (0, MAX (left - x, x - right));
}

/* The nearest row that is drawn, and of those the longest. */
static WkRow
scan_for_row (const WkScene *scene, const WkTrace *trace, const WkLane *lane, int x)
{
  gboolean tasks = trace->tracks[lane->track].type == WK_TRACK_CPU_SCHED;
  WkRow best = WK_NONE;
  int nearest = TOLERANCE;

  for (WkRow row = lane->first; row < lane->end; row++)
    {
      int distance = distance_to (scene, trace, row, x);

      if (distance > nearest || (tasks && trace->data[row].sched.utid == WK_UTID_IDLE))
        continue;
      if (best == WK_NONE || distance < nearest ||
          wk_row_end (trace, row) - wk_row_start (trace, row) >
              wk_row_end (trace, best) - wk_row_start (trace, best))
        best = row;
      nearest = distance;
    }
  return best;
}

static void
a_hit_is_the_row_that_a_plain_scan_finds (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 4 --frames 200");
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  g_autoptr (GRand) random = g_rand_new_with_seed (4);
  const WkRange bounds = wk_view_bounds (trace);
  guint found = 0;

  for (guint i = 0; i < 3000; i++)
    {
      const WkLane *lane = wk_row_lane (trace, g_rand_int (random) % trace->n_rows);
      WkRowKind kind = wk_row_kind (trace, lane->first);

      if (kind != WK_ROW_SLICE && kind != WK_ROW_SCHED)
        continue;

      int y = lane_in_picture (layout, lane->first).y + 5;
      g_autoptr (WkScene) scene = whole_scene (
          layout, wk_view_zoom (bounds, bounds, g_rand_double (random), pow (0.3, i % 10)));
      int x = g_rand_int_range (random, 300, 990);
      WkRow expected = scan_for_row (scene, trace, lane, x);
      WkRow row = wk_scene_hit (scene, x, y, NULL).row;

      assert_int_equal (row == WK_NONE, expected == WK_NONE);
      if (row == WK_NONE)
        continue;
      found++;
      assert_ptr_equal (wk_row_lane (trace, row), lane);
      assert_int_equal (distance_to (scene, trace, row, x),
                        distance_to (scene, trace, expected, x));
      if (distance_to (scene, trace, row, x) == 0)
        assert_true ((float) (wk_row_end (trace, row) - wk_row_start (trace, row)) ==
                     (float) (wk_row_end (trace, expected) - wk_row_start (trace, expected)));
    }
  assert_true (found > 100);
}

static void
assert_first_tooltip (WkTrace *trace, WkTrackType type, const char *pattern)
{
  WkTrackId track = 0;
  g_autofree char *tooltip = NULL;

  while (trace->tracks[track].type != type)
    assert_true (++track < trace->n_tracks);
  tooltip = wk_row_tooltip (trace, wk_trace_lane (trace, track, 0)->first);
  if (!g_pattern_match_simple (pattern, tooltip))
    fail_msg ("The tooltip is “%s”", tooltip);
}

static void
a_tooltip_gives_a_value_with_a_unit_briefly_and_then_exactly (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (
      "t1-1 (1) [000] ...1 1.000000: clock_set_rate: ddr state=1555200000 cpu_id=0\n"
      "t1-1 (1) [000] ...1 1.000000: cpu_frequency: state=1785600 cpu_id=0\n"
      "t1-1 (1) [000] ...1 1.000001: tracing_mark_write: C|1|items|1234567\n");

  assert_first_tooltip (trace, WK_TRACK_CLOCK_RATE, "1.56 GHz\n1555200000 Hz\nddr*");
  assert_first_tooltip (trace, WK_TRACK_CPU_FREQUENCY, "1.79 GHz\nFrequency");
  assert_first_tooltip (trace, WK_TRACK_PROCESS_COUNTER, "1234567\nitems");
}

static void
a_tooltip_says_what_the_number_of_a_timelines_frame_is (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_shared ("corpus/perfetto/pixel7-frames.perfetto-trace");

  assert_first_tooltip (trace, WK_TRACK_PROCESS_EXPECTED_FRAMES, "Expected frame 1544*\n* ms");
  assert_first_tooltip (trace, WK_TRACK_PROCESS_ACTUAL_FRAMES, "Actual frame 1544*\n* ms\n*");
}

static void
a_name_cannot_turn_the_rest_of_its_tooltip (void **state)
{
  g_autofree char *name =
      g_utf16_to_utf8 ((const gunichar2[]){ 'a', 0x202e, 'z' }, 3, NULL, NULL, NULL);
  g_autofree char *text =
      g_strconcat ("t1-1 (1) [000] ...1 1.000000: tracing_mark_write: B|1|", name, "\n", NULL);
  g_autoptr (WkTrace) trace = wk_test_load_text (text);
  g_autofree char *tooltip = wk_row_tooltip (trace, find_slice (trace, name));

  assert_string_equal (tooltip, "a\ufffdz\nDid not finish");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (what_is_thinner_than_a_pixel_is_hit_from_nearby),
    cmocka_unit_test (a_tooltip_says_that_a_slice_did_not_finish),
    cmocka_unit_test (each_part_of_the_picture_is_told_apart),
    cmocka_unit_test (a_groups_header_stays_on_top_while_its_tracks_scroll),
    cmocka_unit_test (a_hit_is_the_row_that_a_plain_scan_finds),
    cmocka_unit_test (a_tooltip_gives_a_value_with_a_unit_briefly_and_then_exactly),
    cmocka_unit_test (a_tooltip_says_what_the_number_of_a_timelines_frame_is),
    cmocka_unit_test (a_name_cannot_turn_the_rest_of_its_tooltip),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
