#include "render-support.h"

#include "wk-layout-choices.h"
#include "wk-phone.h"
#include "wk-result-track.h"
#include "wk-tree.h"

static int
y_of (WkLayout *layout, WkItemId item)
{
  assert_int_not_equal (item, WK_NONE);
  return wk_layout_item_box (layout, item).y;
}

static WkItemId
process_called (WkLayout *layout, const WkTrace *trace, const char *suffix)
{
  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    if (g_str_has_suffix (wk_trace_string (trace, trace->processes[upid].name), suffix))
      return wk_layout_process_item (layout, upid);
  return WK_NONE;
}

static void
assert_opens_on_the_app (WkTrace *trace)
{
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  const WkUpid app = first_app (trace);
  WkItemId render_thread = WK_NONE;

  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    if (trace->threads[utid].upid == app &&
        strcmp (wk_trace_string (trace, trace->threads[utid].name), "RenderThread") == 0)
      render_thread = MIN (render_thread, wk_layout_thread_item (layout, utid));

  const WkItemId order[] = {
    wk_layout_track_item (layout, wk_trace_cpu_track (trace, 7, WK_TRACK_CPU_SCHED)),
    wk_layout_process_item (layout, app),
    wk_layout_track_item (layout, trace->processes[app].frames),
    wk_layout_thread_item (layout, trace->processes[app].main_thread),
    render_thread,
  };
  for (guint i = 1; i < G_N_ELEMENTS (order); i++)
    assert_int_equal (y_of (layout, order[i]),
                      y_of (layout, order[i - 1]) +
                          wk_layout_item_box (layout, order[i - 1]).height);

  /* On a laptop's first screen. */
  assert_true (y_of (layout, render_thread) < 560);

  WkItemId flinger = process_called (layout, trace, "surfaceflinger");
  assert_false (wk_layout_is_expanded (layout, flinger));
  assert_true (y_of (layout, render_thread) < y_of (layout, flinger));
  assert_int_equal (y_of (layout, process_called (layout, trace, "system_server")),
                    y_of (layout, flinger) + wk_layout_item_box (layout, flinger).height);
}

static void
the_cpus_are_followed_by_the_apps_frames_main_thread_and_render_thread (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 2 --format systrace");

  assert_opens_on_the_app (trace);
}

static void
a_real_trace_opens_on_its_app (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_shared ("corpus/systrace/list-jank.html.gz");

  assert_opens_on_the_app (trace);
}

/* Processes 1 to 30, of which @busiest has the most sections. */
static WkTrace *
load_crowd (int busiest, gboolean backwards)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 1; i <= 40; i++)
    {
      int pid = i > 30 ? busiest : backwards ? 31 - i : i;
      g_autofree char *begin = g_strdup_printf ("B|%d|work", pid);

      add_marker (text, pid, pid, 10 * i, begin);
      add_marker (text, pid, pid, 10 * i + 5, "E");
    }
  return wk_test_load_text (text->str);
}

static WkItemId
thread_item (WkLayout *layout, const WkTrace *trace, int tid)
{
  return wk_layout_thread_item (layout, wk_trace_find_thread (trace, tid, at (400)));
}

static WkItemId
process_item (WkLayout *layout, const WkTrace *trace, int pid)
{
  return wk_layout_process_item (layout,
                                 trace->threads[wk_trace_find_thread (trace, pid, at (400))].upid);
}

static void
without_an_app_it_opens_on_the_busiest (void **state)
{
  g_autoptr (WkTrace) trace = load_crowd (17, FALSE);
  g_autoptr (WkLayout) layout = wk_layout_new (trace);

  assert_int_equal (y_of (layout, process_item (layout, trace, 17)), 0);
  for (int pid = 1; pid <= 30; pid++)
    assert_int_equal (wk_layout_is_expanded (layout, process_item (layout, trace, pid)), pid == 17);
}

static void
choices_carry_over_by_pid_and_tid (void **state)
{
  g_autoptr (WkTrace) preview = load_crowd (17, FALSE);
  g_autoptr (WkTrace) whole = load_crowd (4, TRUE);
  g_autoptr (WkLayout) old = wk_layout_new (preview);
  g_autoptr (WkLayout) layout = wk_layout_new (whole);

  wk_layout_set_expanded (old, process_item (old, preview, 9), TRUE);
  wk_layout_set_pinned (old, thread_item (old, preview, 22), TRUE);
  wk_layout_carry_over (layout, old);
  for (int pid = 1; pid <= 30; pid++)
    {
      assert_int_equal (wk_layout_is_expanded (layout, process_item (layout, whole, pid)),
                        pid == 4 || pid == 9);
      assert_int_equal (wk_layout_is_pinned (layout, thread_item (layout, whole, pid)), pid == 22);
    }
}

static void
a_scene_keeps_its_layout_as_it_was (void **state)
{
  g_autoptr (WkTrace) trace = load_crowd (17, FALSE);
  WkLayout *layout = wk_layout_new (trace);
  WkItemId thread = thread_item (layout, trace, 17);
  g_autoptr (WkScene) scene = whole_scene (layout, wk_view_bounds (trace));
  int y = wk_scene_geometry (scene)->tracks_y + y_of (layout, thread) + 1;

  wk_layout_set_groups_expanded (layout, FALSE);
  wk_layout_free (layout);
  assert_int_equal (wk_scene_hit (scene, 100, y, NULL).item, thread);
}

static void
a_deep_stack_is_folded_until_a_deep_slice_is_revealed (void **state)
{
  const int depth = 500;
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 2 * depth; i++)
    add_marker (text, 1, 1, i, i >= depth ? "E" : i == depth - 1 ? "B|1|leaf" : "B|1|call");

  g_autoptr (WkTrace) trace = wk_test_load_text (text->str);
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  assert_true (wk_layout_height (layout) < 200);

  WkBox box =
      wk_layout_reveal (layout, &(WkSelection){ WK_SELECTION_ROW, find_slice (trace, "leaf") });
  assert_true (box.height > 12 && box.y > (depth - 1) * box.height);

  int scroll = wk_box_scroll_into_view (box, 0, 300);
  assert_in_range (box.y, scroll, scroll + 300 - box.height);
  assert_int_equal (wk_box_scroll_into_view (box, scroll, 300), scroll);
}

static void
a_region_over_everything_has_each_track_once (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 3 --threads 50");
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  WkUtid main_thread = trace->processes[first_app (trace)].main_thread;

  wk_layout_set_pinned (layout, wk_layout_thread_item (layout, main_thread), TRUE);

  g_autoptr (WkScene) scene = whole_scene (layout, wk_view_bounds (trace));
  WkPlace top = wk_scene_place_at (scene, wk_scene_geometry (scene)->pinned_y);
  WkPlace bottom = wk_scene_place_at (scene, wk_scene_spec (scene)->height - 1);
  g_autoptr (GArray) all = wk_scene_tracks_between (scene, bottom, top);
  g_autoptr (GArray) pinned = wk_scene_tracks_between (scene, top, top);
  guint next = 0;

  for (WkTrackId track = 0; track < trace->n_tracks; track++)
    if (next < all->len && g_array_index (all, WkTrackId, next) == track)
      next++;
    else
      assert_true (trace->tracks[track].type == WK_TRACK_THREAD_WAKES ||
                   trace->tracks[track].type == WK_TRACK_PROCESS_LOAD);
  assert_int_equal (next, all->len);

  assert_true (pinned->len >= 2);
  for (guint i = 0; i < pinned->len; i++)
    assert_int_equal (trace->tracks[g_array_index (pinned, WkTrackId, i)].owner, main_thread);
  assert_null (wk_scene_tracks_between (scene, wk_scene_place_at (scene, 40), bottom));
}

static GArray *
tracks_on_heading (WkLayout *layout, WkItemId item, int below)
{
  g_autoptr (WkScene) scene = whole_scene (layout, (WkRange){ 0, WK_SEC });
  const int y = wk_layout_item_box (layout, item).y;

  return wk_scene_tracks_between (scene, (WkPlace){ WK_AREA_TRACKS, y },
                                  (WkPlace){ WK_AREA_TRACKS, y + below });
}

static void
a_region_on_a_heading_alone_has_the_whole_group (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 3 --threads 50");
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  const WkItemId app = wk_layout_process_item (layout, first_app (trace));

  wk_layout_set_expanded (layout, app, FALSE);

  g_autoptr (GArray) collapsed = tracks_on_heading (layout, app, 1);

  wk_layout_set_expanded (layout, app, TRUE);

  g_autoptr (GArray) alone = tracks_on_heading (layout, app, 1);
  g_autoptr (GArray) with_next =
      tracks_on_heading (layout, app, wk_layout_item_box (layout, app).height);

  assert_int_equal (alone->len, collapsed->len);
  assert_memory_equal (alone->data, collapsed->data, alone->len * sizeof (WkTrackId));
  assert_in_range (with_next->len, 1, alone->len - 1);
}

static void
a_heading_that_sticks_gives_its_group_and_not_what_it_covers (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 3 --threads 50");
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  const WkItemId app = wk_layout_process_item (layout, first_app (trace));
  g_autoptr (GArray) whole = tracks_on_heading (layout, app, 1);
  const WkSceneSpec spec = { .view = wk_view_bounds (trace),
                             .width = 1000,
                             .height = 300,
                             .scale = 1,
                             .header_width = 200,
                             .scroll = y_of (layout, app) + 40 };
  g_autoptr (WkScene) scene = wk_scene_new (layout, &spec);
  const WkPlace place = wk_scene_place_at (scene, wk_scene_geometry (scene)->tracks_y + 2);
  g_autoptr (GArray) stuck = wk_scene_tracks_between (scene, place, place);

  assert_int_equal (stuck->len, whole->len);
}

static void
a_heading_that_sticks_is_in_sight_and_what_it_covers_is_not (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 3 --threads 50");
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  const WkItemId app = wk_layout_process_item (layout, first_app (trace));
  const WkItemId thread =
      wk_layout_thread_item (layout, trace->processes[first_app (trace)].main_thread);
  const int heading = wk_layout_item_box (layout, app).height;
  const WkBox whole = wk_layout_item_box (layout, thread);

  for (int covered = 0; covered <= whole.height; covered++)
    {
      const WkSceneSpec spec = { .view = wk_view_bounds (trace),
                                 .width = 1000,
                                 .height = 400,
                                 .scale = 1,
                                 .header_width = 200,
                                 .scroll = whole.y - heading + covered };
      g_autoptr (WkScene) scene = wk_scene_new (layout, &spec);
      const int top = wk_scene_geometry (scene)->tracks_y;

      assert_int_equal (wk_scene_item_box (scene, app).y, top);
      assert_int_equal (wk_scene_item_box (scene, app).height, heading);
      assert_int_equal (wk_scene_item_box (scene, thread).y, top + heading);
      assert_int_equal (wk_scene_item_box (scene, thread).height, whole.height - covered);
    }
}

static void
a_region_below_the_last_track_has_all (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 3");
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  g_autoptr (WkScene) scene = whole_scene (layout, wk_view_bounds (trace));
  const WkPlace below = wk_scene_place_at (scene, wk_scene_spec (scene)->height + 10);

  assert_null (wk_scene_tracks_between (scene, below, below));
}

static void
a_result_is_pinned_and_goes_when_unpinned (void **state)
{
  g_autoptr (WkTrace) trace = load_crowd (17, FALSE);
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  g_autoptr (WkResultTrack) rows = wk_result_track_new (trace, "Answer", NULL);

  wk_result_track_add_slice (rows, at (100), 100 * WK_USEC, "found");

  g_autoptr (WkTrace) result = wk_result_track_finish (rows, NULL, NULL);
  WkItemId item = wk_layout_add_result (layout, result);
  g_autoptr (WkScene) scene = whole_scene (layout, wk_view_bounds (trace));
  WkHit hit = wk_scene_hit (scene, wk_scene_x_of (scene, at (150)),
                            wk_scene_geometry (scene)->pinned_y + 8, NULL);

  assert_int_equal (hit.kind, WK_HIT_ROW);
  assert_ptr_equal (hit.trace, result);
  assert_int_equal (hit.selection.kind, WK_SELECTION_NONE);

  wk_layout_set_stretch (layout, item, 2 * WK_STRETCH_NONE);
  wk_layout_reset (layout);
  assert_int_equal (wk_layout_stretch (layout, item), WK_STRETCH_NONE);

  wk_layout_set_pinned (layout, item, FALSE);
  wk_layout_set_pinned (layout, item, TRUE);
  assert_int_equal (wk_layout_pinned_height (layout), 0);
}

static void
declared_tracks_nest_below_the_frames_and_the_threads (void **state)
{
  g_autoptr (WkTrace) trace = wk_phone_load (0);
  g_autoptr (GString) outline = g_string_new (NULL);
  WkTree *tree = wk_tree_new (trace, NULL, NULL);

  for (const WkItem *item = tree->items; item < tree->items + tree->n_items; item++)
    {
      g_autofree char *label = wk_item_label (trace, item);

      g_string_append_printf (outline, "%u %s;", item->depth, label);
    }
  wk_tree_unref (tree);
  assert_string_equal (
      outline->str, "0 Log;"
                    "0 com.example.app 100;1 Expected frames;1 Actual frames;1 Frames;"
                    "1 com.example.app 100;1 RenderThread 101;"
                    "1 Network;2 DNS;2 received;2 Images;3 decode;"
                    ""
                    "0 surfaceflinger 200;1 Expected frames;1 Actual frames;1 surfaceflinger 200;");
}

static void
going_to_a_slice_opens_the_groups_around_it (void **state)
{
  g_autoptr (WkTrace) trace = wk_phone_load (0);
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  const WkRow row = find_slice (trace, "logo.png");
  const WkItemId track = wk_layout_track_item (layout, wk_row_lane (trace, row)->track);
  const int height = wk_layout_height (layout);

  wk_layout_set_expanded (layout, track - 1, FALSE);
  assert_true (wk_layout_height (layout) < height);
  assert_in_range (wk_layout_reveal (layout, &(WkSelection){ WK_SELECTION_ROW, row }).y,
                   y_of (layout, track - 1) + 1, height);
  assert_int_equal (wk_layout_height (layout), height);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (declared_tracks_nest_below_the_frames_and_the_threads),
    cmocka_unit_test (going_to_a_slice_opens_the_groups_around_it),
    cmocka_unit_test (the_cpus_are_followed_by_the_apps_frames_main_thread_and_render_thread),
    cmocka_unit_test (a_real_trace_opens_on_its_app),
    cmocka_unit_test (without_an_app_it_opens_on_the_busiest),
    cmocka_unit_test (choices_carry_over_by_pid_and_tid),
    cmocka_unit_test (a_scene_keeps_its_layout_as_it_was),
    cmocka_unit_test (a_deep_stack_is_folded_until_a_deep_slice_is_revealed),
    cmocka_unit_test (a_region_over_everything_has_each_track_once),
    cmocka_unit_test (a_region_on_a_heading_alone_has_the_whole_group),
    cmocka_unit_test (a_heading_that_sticks_gives_its_group_and_not_what_it_covers),
    cmocka_unit_test (a_heading_that_sticks_is_in_sight_and_what_it_covers_is_not),
    cmocka_unit_test (a_region_below_the_last_track_has_all),
    cmocka_unit_test (a_result_is_pinned_and_goes_when_unpinned),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
