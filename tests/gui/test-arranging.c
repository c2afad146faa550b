/* The order, the heights and the hiding of tracks, and named layouts. */

#include "wk-gui-pane.h"
#include "wk-layouts-dialog.h"
#include "wk-timeline-tracks.h"

static WkItemId
thread (int tid)
{
  return wk_layout_thread_item (wk_gui_layout (),
                                wk_trace_find_thread (wk_gui_trace (), tid, wk_gui_ms (40)));
}

static WkItemId
process (int pid)
{
  return wk_layout_tree (wk_gui_layout ())->items[thread (pid)].parent;
}

static WkBox
box (WkItemId item)
{
  return wk_layout_item_box (wk_gui_layout (), item);
}

/* On @item's header, @y from its top. */
static WkPoint
header_point (WkItemId item, int y)
{
  const WkScene *scene;

  wk_gui_settle ();
  scene = wk_timeline_get_scene (gui.timeline);
  return wk_gui_timeline_point (120, wk_scene_geometry (scene)->tracks_y -
                                         wk_scene_spec (scene)->scroll + box (item).y + y);
}

static void
a_name_is_dragged_to_another_place_unless_escape_is_pressed (void **state)
{
  WkPoint top;

  wk_gui_open_text (wk_gui_small_trace ());
  top = header_point (0, 3);
  wk_gui_point_at (header_point (process (200), 10));
  wk_gui_xdotool ("mousedown 1 mousemove %d %d", top.x, top.y);
  wk_gui_xdotool ("key Escape mouseup 1");
  assert_int_equal (box (0).y, 0);

  wk_gui_drag (1, header_point (process (200), 10), top);
  wk_gui_wait (box (process (200)).y == 0);
  assert_true (wk_layout_is_expanded (wk_gui_layout (), process (200)));
}

static void
a_lower_edge_is_dragged_to_change_the_height (void **state)
{
  int height;

  wk_gui_open_text (wk_gui_small_trace ());
  height = box (thread (100)).height;
  wk_gui_drag (1, header_point (thread (100), height - 1),
               header_point (thread (100), height + 49));
  wk_gui_wait (box (thread (100)).height >= height + 50);
  assert_true (box (thread (100)).height <= height + 52);

  /* A click still finds the slice that is drawn there. */
  wk_gui_settle ();
  wk_gui_click (wk_gui_row_point (wk_gui_find_slice ("measure")));
  wk_gui_wait (wk_gui_selected_row () == wk_gui_find_slice ("measure"));
}

static void
the_keys_stay_with_a_track_that_moves_from_under_the_pointer (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_point_at (header_point (process (200), 10));
  wk_gui_press ("alt+Up");
  wk_gui_settle ();
  wk_gui_press ("alt+Up");
  wk_gui_wait (box (process (200)).y == 0);

  wk_gui_press ("ctrl+Down ctrl+shift+Down ctrl+shift+Down ctrl+shift+Up");
  wk_gui_wait (wk_layout_stretch (wk_gui_layout (), thread (200)) == 150);
  wk_gui_press ("shift+x");
  wk_gui_wait (box (thread (200)).height == 0);
}

static void
the_menu_hides_a_track_and_a_button_brings_it_back (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_point_at (header_point (thread (200), 10));
  wk_gui_xdotool ("click 3");
  wk_gui_click_label ("Hide Track");
  wk_gui_wait (box (thread (200)).height == 0);

  wk_gui_click_label ("1 hidden track");
  wk_gui_wait (wk_gui_find_label ("Show All") != NULL);
  wk_gui_click_label ("Show All");
  wk_gui_wait (box (thread (200)).height > 0 && wk_gui_find_label ("hidden track") == NULL);
}

static void
arrange (void)
{
  wk_gui_point_at (header_point (thread (200), 10));
  wk_gui_press ("ctrl+shift+Down");
  wk_gui_point_at (header_point (0, 10));
  wk_gui_press ("shift+x");
  wk_gui_point_at (header_point (process (200), 10));
  wk_gui_press ("alt+Home");
  wk_gui_wait (box (process (200)).y == 0);
}

static gboolean
is_arranged (int server)
{
  return box (process (server)).y == 0 &&
         wk_layout_stretch (wk_gui_layout (), thread (server)) == 150;
}

static void
the_arrangement_comes_back_and_a_reset_can_be_undone (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  arrange ();
  wk_gui_activate ("close-tab");
  wk_gui_open_text (wk_gui_small_trace ());
  assert_true (is_arranged (200));
  assert_non_null (wk_gui_find_label ("1 hidden track"));

  wk_gui_activate ("reset-tracks");
  assert_int_equal (box (0).y + wk_layout_stretch (wk_gui_layout (), thread (200)),
                    WK_STRETCH_NONE);
  wk_gui_click_label ("Undo");
  wk_gui_wait (is_arranged (200));
}

static void
the_scroll_position_comes_back_in_a_tab_that_opens_behind_another (void **state)
{
  g_autofree char *path = wk_gui_simulate ("--seed 3");
  WkPage *behind;
  int scroll;

  wk_gui_open (path);
  wk_gui_activate ("expand-all");
  wk_gui_press ("Page_Down");
  wk_gui_settle ();
  scroll = wk_scene_spec (wk_timeline_get_scene (gui.timeline))->scroll;
  assert_true (scroll > 0);
  wk_gui_activate ("close-tab");

  behind = wk_window_open_path (gui.window, path);
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_wait (wk_timeline_get_scroll (wk_page_get_timeline (behind)) > 0);
  wk_window_present_page (behind);
  wk_gui_follow_tab ();
  wk_gui_settle ();
  assert_int_equal (wk_scene_spec (wk_timeline_get_scene (gui.timeline))->scroll, scroll);
}

static GtkWidget *
show_layouts (void)
{
  GtkWidget *dialog;

  wk_gui_activate ("layouts");
  wk_gui_wait ((dialog = wk_gui_find_widget (WK_TYPE_LAYOUTS_DIALOG)) != NULL);
  wk_gui_wait (gdk_surface_get_mapped (gtk_native_get_surface (GTK_NATIVE (dialog))));
  /* There is no window manager to give it the focus. */
  gtk_window_present (GTK_WINDOW (dialog));
  wk_gui_wait (gtk_window_is_active (GTK_WINDOW (dialog)));
  return dialog;
}

static void
a_layout_is_saved_renamed_and_applied_to_the_next_recording (void **state)
{
  g_autoptr (GString) next = g_string_new (wk_gui_small_trace ());
  GtkWidget *dialog;

  wk_gui_open_text (wk_gui_small_trace ());
  arrange ();
  wk_gui_point_at (header_point (thread (100), 10));
  wk_gui_press ("p");
  dialog = show_layouts ();
  wk_gui_type ("first");
  wk_gui_press ("Return");
  wk_gui_wait (wk_gui_find_label ("4 of 4 tracks match") != NULL);

  gtk_widget_activate_action (dialog, "layouts.rename", "s", "first");
  wk_gui_type ("a <b>& c");
  wk_gui_press ("Return");
  wk_gui_wait (wk_gui_find_label ("a <b>& c") != NULL);
  gtk_widget_activate_action (dialog, "layouts.delete", "s", "a <b>& c");
  wk_gui_wait (wk_gui_find_label ("No layout has been saved") != NULL);
  gtk_widget_activate_action (dialog, "layouts.restore", NULL);
  wk_gui_wait (wk_gui_find_label ("4 of 4 tracks match") != NULL);
  gtk_window_close (GTK_WINDOW (dialog));

  g_string_replace (next, "-200 (200)", "-777 (777)", 0);
  g_string_replace (next, "pid=200", "pid=777", 0);
  g_string_replace (next, "|200", "|777", 0);
  g_string_replace (next, "app", "game", 0);
  wk_gui_open_text (next->str);
  assert_false (is_arranged (777));
  show_layouts ();
  wk_gui_click_label ("3 of 4 tracks match");
  wk_gui_wait (is_arranged (777));
  wk_gui_wait (wk_gui_find_label ("Applied “a <b>& c”: 3 of 4 tracks match") != NULL);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (a_name_is_dragged_to_another_place_unless_escape_is_pressed),
    wk_gui_test (a_lower_edge_is_dragged_to_change_the_height),
    wk_gui_test (the_keys_stay_with_a_track_that_moves_from_under_the_pointer),
    wk_gui_test (the_menu_hides_a_track_and_a_button_brings_it_back),
    wk_gui_test (the_arrangement_comes_back_and_a_reset_can_be_undone),
    wk_gui_test (the_scroll_position_comes_back_in_a_tab_that_opens_behind_another),
    wk_gui_test (a_layout_is_saved_renamed_and_applied_to_the_next_recording),
  };

  return wk_gui_run_tests (tests);
}
