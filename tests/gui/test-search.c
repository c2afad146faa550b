#include "wk-gui.h"

static void
open_and_search (const char *key, const char *text)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_press (key);
  wk_gui_type (text);
}

static void
assert_at_match (const char *count, double milliseconds)
{
  wk_gui_wait (wk_gui_find_label (count));
  assert_int_not_equal (wk_gui_selected_row (), WK_NONE);
  assert_int_equal (wk_row_start (wk_gui_trace (), wk_gui_selected_row ()),
                    wk_gui_ms (milliseconds));
}

static void
enter_steps_through_the_matches_and_wraps_round (void **state)
{
  open_and_search ("slash", "draw");
  wk_gui_wait (wk_gui_find_label ("3 matches"));
  wk_gui_press ("Return");
  assert_at_match ("1 of 3", 10);
  wk_gui_press ("Return");
  assert_at_match ("2 of 3", 54);
  wk_gui_press ("shift+Return shift+Return");
  assert_at_match ("3 of 3", 72);
}

static void
enter_need_not_wait_for_the_search (void **state)
{
  open_and_search ("ctrl+f", "<b>&");
  wk_gui_press ("Return");
  assert_at_match ("1 of 1", 32);
  wk_gui_row_point (wk_gui_selected_row ());
}

static void
typing_runs_no_commands (void **state)
{
  WkRange view;

  wk_gui_open_text (wk_gui_small_trace ());
  view = wk_gui_view ();
  wk_gui_press ("slash");
  wk_gui_type ("wwdq0/?");
  wk_gui_wait (wk_gui_find_label ("No matches"));
  assert_string_equal (
      gtk_editable_get_text (GTK_EDITABLE (gtk_window_get_focus (GTK_WINDOW (gui.window)))),
      "wwdq0/?");
  assert_int_equal (wk_gui_view ().end, view.end);
}

static void
escape_ends_the_search_and_gives_the_keys_back (void **state)
{
  open_and_search ("slash", "measure");
  wk_gui_press ("Return");
  assert_at_match ("1 of 1", 4);
  wk_gui_settle ();
  assert_non_null (wk_scene_spec (wk_timeline_get_scene (gui.timeline))->search);

  wk_gui_press ("Escape Right");
  wk_gui_settle ();
  assert_null (wk_scene_spec (wk_timeline_get_scene (gui.timeline))->search);
  assert_int_equal (wk_gui_selected_row (), wk_gui_find_slice ("draw"));
}

static void
letter_keys_work_while_a_button_has_the_focus (void **state)
{
  WkTime end;

  wk_gui_open_text (wk_gui_small_trace ());
  end = wk_gui_view ().end;
  assert_true (gtk_widget_grab_focus (
      gtk_widget_get_ancestor (wk_gui_find_label ("Statistics"), GTK_TYPE_BUTTON)));
  wk_gui_press ("w");
  assert_true (wk_gui_view ().end < end);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (enter_steps_through_the_matches_and_wraps_round),
    wk_gui_test (enter_need_not_wait_for_the_search),
    wk_gui_test (typing_runs_no_commands),
    wk_gui_test (escape_ends_the_search_and_gives_the_keys_back),
    wk_gui_test (letter_keys_work_while_a_button_has_the_focus),
  };

  return wk_gui_run_tests (tests);
}
