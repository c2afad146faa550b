#include "wk-gui-pane.h"
#include "wk-result-track.h"
#include "wk-settings.h"

static WkItemId
item_of_slice (const char *name)
{
  return wk_layout_track_item (wk_gui_layout (),
                               wk_row_lane (wk_gui_trace (), wk_gui_find_slice (name))->track);
}

/* Returns the middle of the topmost @kind of @item. */
static WkPoint
find_part (WkItemId item, WkHitKind kind)
{
  const WkScene *shown = wk_gui_scene ();
  const int inset = 4;

  for (int y = 0; y < wk_scene_spec (shown)->height; y++)
    for (int x = 0; x < wk_scene_spec (shown)->width; x++)
      {
        WkHit hit = wk_scene_hit (shown, x, y, NULL);

        if (hit.item == item && hit.kind == kind)
          return wk_gui_timeline_point (x + inset, y + inset);
      }
  fail ();
  return (WkPoint){ 0, 0 };
}

static void
the_button_pins_and_unpins_a_track (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_click (find_part (item_of_slice ("draw"), WK_HIT_PIN));
  assert_true (wk_layout_is_pinned (wk_gui_layout (), item_of_slice ("draw")));
  assert_true (wk_scene_geometry (wk_gui_scene ())->tracks_y >
               wk_scene_geometry (wk_gui_scene ())->pinned_y);

  wk_gui_click (find_part (item_of_slice ("draw"), WK_HIT_PIN));
  assert_int_equal (wk_layout_pinned_height (wk_gui_layout ()), 0);
}

static void
p_pins_the_track_under_the_pointer (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_point_at (wk_gui_row_point (wk_gui_find_slice ("draw")));
  wk_gui_press ("p");
  assert_true (wk_layout_is_pinned (wk_gui_layout (), item_of_slice ("draw")));
}

static void
the_context_menu_pins_a_track (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_point_at (wk_gui_row_point (wk_gui_find_slice ("draw")));
  wk_gui_xdotool ("click 3");
  wk_gui_click_label ("Pin Track");
  wk_gui_wait (wk_layout_is_pinned (wk_gui_layout (), item_of_slice ("draw")));
}

static void
pinned_tracks_that_do_not_fit_get_a_scrollbar (void **state)
{
  g_autofree char *path = wk_gui_simulate ("--seed 1 --frames 30");
  const WkSceneGeometry *geometry;

  wk_gui_open (path);
  for (WkTrackId track = 0; track < wk_gui_trace ()->n_tracks; track++)
    wk_layout_set_pinned (wk_gui_layout (), wk_layout_track_item (wk_gui_layout (), track), TRUE);
  wk_gui_activate ("zoom-in");
  geometry = wk_scene_geometry (wk_gui_scene ());
  assert_true (geometry->max_pinned_scroll > 0);

  wk_gui_click (wk_gui_timeline_point (gtk_widget_get_width (GTK_WIDGET (gui.timeline)) - 6,
                                       geometry->tracks_y - 15));
  wk_gui_wait (wk_scene_spec (wk_gui_scene ())->pinned_scroll > 0);
  assert_int_equal (wk_scene_spec (wk_gui_scene ())->scroll, 0);
}

static void
a_group_collapses_and_expands (void **state)
{
  WkItemId app;

  wk_gui_open_text (wk_gui_small_trace ());
  app = wk_layout_process_item (
      wk_gui_layout (),
      wk_gui_trace ()->threads[wk_row_thread (wk_gui_trace (), wk_gui_find_slice ("draw"))].upid);
  wk_gui_click (find_part (app, WK_HIT_EXPANDER));
  assert_false (wk_layout_is_expanded (wk_gui_layout (), app));
  wk_gui_click (find_part (app, WK_HIT_GROUP));
  assert_true (wk_layout_is_expanded (wk_gui_layout (), app));
}

static void
the_wheel_and_the_page_keys_scroll_the_tracks (void **state)
{
  g_autofree char *path = wk_gui_simulate ("--seed 1 --frames 5");
  int scroll;

  wk_gui_open (path);
  wk_gui_activate ("expand-all");
  wk_gui_point_at (wk_gui_timeline_point (600, 200));
  wk_gui_xdotool ("click 5");
  scroll = wk_scene_spec (wk_gui_scene ())->scroll;
  assert_true (scroll > 0);

  wk_gui_press ("Page_Down");
  assert_true (wk_scene_spec (wk_gui_scene ())->scroll >
               scroll + wk_scene_geometry (wk_gui_scene ())->page_height / 2);
  wk_gui_press ("Page_Up");
  assert_in_range (wk_scene_spec (wk_gui_scene ())->scroll, scroll - 1, scroll + 1);
  wk_gui_press ("End");
  assert_int_equal (wk_scene_spec (wk_gui_scene ())->scroll,
                    wk_scene_geometry (wk_gui_scene ())->max_scroll);
}

static void
the_name_column_is_resized_and_remembered (void **state)
{
  int edge;

  wk_gui_open_text (wk_gui_small_trace ());
  edge = wk_scene_geometry (wk_gui_scene ())->plot_x;
  wk_gui_drag (1, wk_gui_timeline_point (edge - 1, 200), wk_gui_timeline_point (edge + 99, 200));
  assert_int_equal (wk_scene_geometry (wk_gui_scene ())->plot_x, edge + 100);
  assert_int_equal (g_settings_get_int (wk_settings_get (), "name-width"), edge + 100);
}

static void
a_result_is_pinned_and_its_rows_can_be_zoomed_to (void **state)
{
  g_autoptr (WkResultTrack) track = NULL;
  g_autoptr (WkTrace) result = NULL;
  const WkSceneGeometry *geometry;

  wk_gui_open_text (wk_gui_small_trace ());
  track = wk_result_track_new (wk_gui_trace (), "asked", NULL);
  wk_result_track_add_slice (track, wk_gui_ms (20), 10 * WK_MSEC, "first");
  wk_result_track_add_slice (track, wk_gui_ms (60), 10 * WK_MSEC, "second");
  result = wk_result_track_finish (track, NULL, NULL);
  wk_session_add_track (gui.session, result);

  geometry = wk_scene_geometry (wk_gui_scene ());
  wk_gui_click (wk_gui_timeline_point (wk_scene_x_of (wk_gui_scene (), wk_gui_ms (25)),
                                       (geometry->pinned_y + geometry->tracks_y) / 2.0));
  wk_gui_wait (wk_gui_find_label ("first") && wk_gui_find_label ("100.020000"));
  wk_gui_press ("period f");
  wk_gui_wait (wk_gui_find_label ("second") && wk_gui_find_label ("100.060000"));
  assert_in_range (wk_gui_view ().start, wk_gui_ms (58), wk_gui_ms (60));

  wk_gui_press ("p");
  assert_int_equal (wk_layout_pinned_height (wk_gui_layout ()), 0);
}

static void
the_timeline_follows_the_style (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_activate ("style-dark");
  assert_true (wk_scene_spec (wk_gui_scene ())->dark);
  wk_gui_activate ("style-light");
  assert_false (wk_scene_spec (wk_gui_scene ())->dark);
}

static void
the_window_shows_the_picture_and_the_selection_over_it (void **state)
{
  const WkPalette *palette = wk_palette_get (FALSE);
  WkPoint point;

  wk_gui_open_text (wk_gui_small_trace ());
  point = wk_gui_row_point (wk_gui_find_slice ("Choreographer#doFrame"));
  point.x = wk_gui_timeline_point (wk_scene_x_of (wk_gui_scene (), wk_gui_ms (2)), 0).x + 1;
  assert_int_equal (wk_gui_color_at (point), wk_palette_name (palette, "Choreographer#doFrame"));

  wk_gui_click (point);
  point.x -= 2;
  assert_int_equal (wk_gui_color_at (point), palette->text);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (the_button_pins_and_unpins_a_track),
    wk_gui_test (p_pins_the_track_under_the_pointer),
    wk_gui_test (the_context_menu_pins_a_track),
    wk_gui_test (pinned_tracks_that_do_not_fit_get_a_scrollbar),
    wk_gui_test (a_group_collapses_and_expands),
    wk_gui_test (the_wheel_and_the_page_keys_scroll_the_tracks),
    wk_gui_test (the_name_column_is_resized_and_remembered),
    wk_gui_test (a_result_is_pinned_and_its_rows_can_be_zoomed_to),
    wk_gui_test (the_timeline_follows_the_style),
    wk_gui_test (the_window_shows_the_picture_and_the_selection_over_it),
  };

  return wk_gui_run_tests (tests);
}
