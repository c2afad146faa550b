#include "render-support.h"

#include "wk-call-style.h"
#include "wk-flame.h"
#include "wk-glyphs.h"
#include "wk-painter.h"
#include "wk-tree.h"

#define WIDTH 1000
#define HEIGHT 200

static WkGlyphs *glyphs;

static WkCallTree *
tree_of (const char *folded, WkTreeShape shape)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (folded);
  g_autoptr (GPtrArray) sources = wk_call_sources_new (trace);
  const WkCallRequest request = wk_call_request (trace, sources->pdata[0]);
  g_autoptr (WkCalls) calls = wk_calls_new (trace, &request, NULL, NULL);

  return wk_call_tree_new (calls, shape, NULL, NULL);
}

static WkFlameSpec
spec_of (WkCallTree *tree)
{
  return (WkFlameSpec){ .tree = tree,
                        .view = wk_flame_view_of (wk_call_tree_root (tree)),
                        .width = WIDTH,
                        .height = HEIGHT,
                        .scale = 1 };
}

static cairo_surface_t *
new_surface (void)
{
  return cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
}

/* The top of a row, counted from the bottom, where no label is. */
static int
row_y (int depth)
{
  return HEIGHT - (depth + 1) * WK_FLAME_ROW_HEIGHT;
}

static const char *
name_at (WkCallTree *tree, const GArray *boxes, int x, int y)
{
  const WkCallNode *node = wk_flame_hit (boxes, x, y);

  return node != NULL ? wk_calls_name (wk_call_tree_calls (tree), node->name) : "";
}

static void
boxes_are_as_wide_as_their_totals_and_the_widest_is_first (void **state)
{
  g_autoptr (WkCallTree) tree = tree_of ("main;small 2\nmain;big 7\nmain 1\n", WK_TREE_TOP_DOWN);
  g_autoptr (cairo_surface_t) surface = new_surface ();
  WkFlameSpec spec = spec_of (tree);
  g_autoptr (GArray) boxes = wk_flame_paint (&spec, glyphs, surface);
  g_autoptr (GArray) zoomed = NULL;
  g_autofree char *tooltip = wk_flame_tooltip (&spec, wk_flame_hit (boxes, 0, row_y (2)));

  assert_string_equal (name_at (tree, boxes, 999, row_y (1)), "main");
  assert_string_equal (name_at (tree, boxes, 699, row_y (2)), "big");
  assert_string_equal (name_at (tree, boxes, 700, row_y (2)), "small");
  assert_string_equal (name_at (tree, boxes, 900, row_y (2)), "");
  assert_int_equal (pixel (surface, 950, row_y (2)), wk_palette_get (FALSE)->background);
  assert_string_equal (tooltip, "big\nTotal: 7, 70.00% of the chart\nSelf: 7");

  spec.view = wk_flame_view_of (wk_flame_hit (boxes, 700, row_y (2)));
  zoomed = wk_flame_paint (&spec, glyphs, surface);
  assert_int_equal (zoomed->len, 3);
  assert_string_equal (name_at (tree, zoomed, 0, row_y (2)), "small");
  assert_string_equal (name_at (tree, zoomed, 999, row_y (2)), "small");
}

static void
an_inverted_chart_hangs_and_matches_stand_out (void **state)
{
  g_autoptr (WkCallTree) tree = tree_of ("a;leaf 3\nb;leaf 1\nb 1\n", WK_TREE_INVERTED);
  g_autoptr (WkCallSearch) search =
      wk_call_search_new (wk_call_tree_calls (tree), "LEAF", NULL, NULL);
  g_autoptr (cairo_surface_t) surface = new_surface ();
  WkFlameSpec spec = spec_of (tree);
  g_autoptr (GArray) boxes = NULL;

  spec.search = search;
  spec.dark = TRUE;
  boxes = wk_flame_paint (&spec, glyphs, surface);
  assert_string_equal (name_at (tree, boxes, 799, WK_FLAME_ROW_HEIGHT), "leaf");
  assert_string_equal (name_at (tree, boxes, 700, 2 * WK_FLAME_ROW_HEIGHT), "b");
  assert_int_equal (pixel (surface, 500, WK_FLAME_ROW_HEIGHT), wk_palette_get (TRUE)->match);
  assert_int_not_equal (pixel (surface, 900, WK_FLAME_ROW_HEIGHT), wk_palette_get (TRUE)->match);
}

static void
the_edge_marks_a_match_out_of_sight (void **state)
{
  g_autoptr (WkCallTree) tree = tree_of (
      "a;b;b;b;b;b;b;b;b;b;b;b;b;sought 3\na;c;c;c;c;c;c;c;c;c;c;c;c 1\n", WK_TREE_TOP_DOWN);
  g_autoptr (WkCallSearch) search =
      wk_call_search_new (wk_call_tree_calls (tree), "sought", NULL, NULL);
  g_autoptr (cairo_surface_t) surface = new_surface ();
  WkFlameSpec spec = spec_of (tree);

  spec.search = search;
  g_array_unref (wk_flame_paint (&spec, glyphs, surface));
  assert_int_equal (pixel (surface, 500, 0), wk_palette_get (FALSE)->match);
  assert_int_not_equal (pixel (surface, 900, 0), wk_palette_get (FALSE)->match);
  assert_int_not_equal (pixel (surface, 500, row_y (2)), wk_palette_get (FALSE)->match);
}

static void
only_what_can_be_seen_is_drawn_of_a_deep_and_wide_tree (void **state)
{
  const int count = 10000;
  g_autoptr (GString) text = g_string_new ("f0");
  g_autoptr (cairo_surface_t) surface = new_surface ();
  g_autoptr (WkCallTree) tree = NULL;
  g_autoptr (GArray) foot = NULL;
  g_autoptr (GArray) tip = NULL;
  WkFlameSpec spec;

  for (int i = 1; i < count; i++)
    g_string_append_printf (text, ";f%d", i);
  g_string_append_printf (text, " %d\n", count);
  for (int i = 0; i < count; i++)
    g_string_append_printf (text, "crumb%d 1\n", i);
  tree = tree_of (text->str, WK_TREE_TOP_DOWN);
  spec = spec_of (tree);

  foot = wk_flame_paint (&spec, glyphs, surface);
  assert_int_equal (foot->len, HEIGHT / WK_FLAME_ROW_HEIGHT + 1);
  assert_int_equal (pixel (surface, 750, row_y (1)), wk_palette_get (FALSE)->border);

  spec.scroll = wk_flame_full_height (tree) - HEIGHT;
  tip = wk_flame_paint (&spec, glyphs, surface);
  assert_int_equal (tip->len, foot->len);
  assert_string_equal (name_at (tree, tip, 100, 0), "f9999");
}

static void
a_name_that_does_not_fit_loses_its_start (void **state)
{
  static const char *const cases[][3] = {
    { "android.app.ActivityThread.main", "ActivityThread.main", "main" },
    { "io/netty/Channel:.flush", "Channel:.flush", "flush" },
    { "art::gc::Heap::Trim(art::Thread*)", "Heap::Trim(art::Thread*)", "Trim(art::Thread*)" },
    { "std::vector<a::B>::size", "vector<a::B>::size", "size" },
    { "do_sock_write.isra.10", "do_sock_write.isra.10", "do_sock_write.isra.10" },
  };
  g_autoptr (cairo_surface_t) surface = new_surface ();
  WkCanvas canvas = wk_canvas_for_image (surface, glyphs, 1);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *head = g_strndup (cases[i][1], strcspn (cases[i][1], "("));
      const int width = wk_canvas_text_width (&canvas, WK_FONT_LABEL, head);

      assert_string_equal (wk_call_name_fit (&canvas, cases[i][0], WIDTH), cases[i][0]);
      assert_string_equal (wk_call_name_fit (&canvas, cases[i][0], width), cases[i][1]);
      assert_string_equal (wk_call_name_fit (&canvas, cases[i][0], width - 1), cases[i][2]);
    }
}

static void
assert_painted_as (WkLayout *layout, const WkSceneSpec *spec, const char *name, WkOrigin origin)
{
  g_autoptr (WkPainter) painter = wk_painter_new (NULL);
  g_autoptr (WkScene) scene = wk_scene_new (layout, spec);
  g_autoptr (cairo_surface_t) surface = new_surface ();
  const WkBox lane = lane_in_picture (layout, find_slice (wk_scene_trace (scene), name));

  wk_painter_paint (painter, scene, surface);
  assert_int_equal (pixel (surface, wk_scene_geometry (scene)->plot_x + 10, lane.y),
                    wk_palette_code (wk_palette_get (spec->dark), origin, name));
}

static void
sampled_calls_are_coloured_by_whose_code_they_are (void **state)
{
  static const char *const packages[] = { "org.lib", NULL };
  const char *stack = "\t 1 org.lib.Json.parse (/data/a.oat)\n"
                      "\t 2 com.mine.app.Main.run (/data/a.oat)\n"
                      "\t 3 android.os.Looper.loop (/system/boot.oat)\n\n";
  g_autofree char *text =
      g_strconcat ("com.mine.app 7/7 [000] 1.000000: 1000 cpu-clock:\n", stack,
                   "com.mine.app 7/7 [000] 1.001000: 1000 cpu-clock:\n", stack,
                   "com.mine.app 7/7 [000] 1.002000: 1000 cpu-clock:\n", stack, NULL);
  g_autoptr (WkTrace) trace = wk_test_load_text (text);
  g_autoptr (GPtrArray) sources = wk_call_sources_new (trace);
  const WkCallRequest request = wk_call_request (trace, sources->pdata[0]);
  g_autoptr (WkOrigins) edited = wk_origins_new (trace, packages);
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  g_autoptr (WkLayout) chart = wk_layout_new_chart (trace, &request, NULL);
  const WkRow top = find_slice (trace, "org.lib.Json.parse");
  WkSceneSpec spec = { { wk_row_start (trace, top), wk_row_end (trace, top) }, WIDTH, HEIGHT };

  assert_painted_as (layout, &spec, "android.os.Looper.loop", WK_ORIGIN_SYSTEM);
  assert_painted_as (layout, &spec, "com.mine.app.Main.run", WK_ORIGIN_APP);
  assert_painted_as (chart, &spec, "org.lib.Json.parse", WK_ORIGIN_LIBRARY);
  spec.origins = edited;
  spec.dark = TRUE;
  assert_painted_as (layout, &spec, "org.lib.Json.parse", WK_ORIGIN_APP);
}

static gboolean
starts_unfolded (WkTrace *trace)
{
  WkTree *tree = wk_tree_new (trace, NULL, NULL);
  gboolean unfolded = FALSE;

  for (WkTrackId track = 0; track < trace->n_tracks; track++)
    if (trace->tracks[track].type == WK_TRACK_THREAD_SAMPLED)
      unfolded |= tree->items[tree->track_items[track]].starts_expanded;
  wk_tree_unref (tree);
  return unfolded;
}

static void
samples_start_folded_beside_scheduling (void **state)
{
  g_autoptr (WkTrace) jank = wk_test_load_shared ("corpus/perfetto/android12-perf-log.pftrace");
  g_autoptr (WkTrace) alone =
      wk_test_load_text ("app 7/7 [000] 1.000000: 1000 cpu-clock:\n\t 1 draw (/bin/app)\n\n"
                         "app 7/7 [000] 1.001000: 1000 cpu-clock:\n\t 1 draw (/bin/app)\n\n");

  assert_true (starts_unfolded (alone));
  assert_true (jank->n_callsites > 0);
  assert_false (starts_unfolded (jank));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (boxes_are_as_wide_as_their_totals_and_the_widest_is_first),
    cmocka_unit_test (an_inverted_chart_hangs_and_matches_stand_out),
    cmocka_unit_test (the_edge_marks_a_match_out_of_sight),
    cmocka_unit_test (only_what_can_be_seen_is_drawn_of_a_deep_and_wide_tree),
    cmocka_unit_test (a_name_that_does_not_fit_loses_its_start),
    cmocka_unit_test (sampled_calls_are_coloured_by_whose_code_they_are),
    cmocka_unit_test (samples_start_folded_beside_scheduling),
  };
  int failures;

  glyphs = wk_glyphs_new (NULL);
  failures = cmocka_run_group_tests (tests, NULL, NULL);
  wk_glyphs_free (glyphs);
  return failures;
}
