#include "wk-gui.h"

#define WHEEL_UP 4
#define WHEEL_DOWN 5
#define WHEEL_RIGHT 7

static WkTime
view_width (void)
{
  return wk_gui_view ().end - wk_gui_view ().start;
}

static WkTime
pixels (int count)
{
  return view_width () * count / wk_scene_geometry (wk_gui_scene ())->plot_width;
}

static void
assert_near (WkTime time, WkTime expected, WkTime tolerance)
{
  assert_in_range (time, expected - tolerance, expected + tolerance);
}

static void
open_on_the_middle (void)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_session_set_view (gui.session, (WkRange){ wk_gui_ms (40), wk_gui_ms (60) });
  wk_gui_point_at (wk_gui_timeline_point (600, 200));
  wk_gui_settle ();
}

static void
keys_and_wheel_zoom_about_the_pointer (void **state)
{
  static const char *const inputs[][2] = {
    { "key w", "key s" },
    { "key plus", "key minus" },
    { "keydown ctrl click 4 keyup ctrl", "keydown ctrl click 5 keyup ctrl" },
  };
  WkTime under_pointer;

  open_on_the_middle ();
  under_pointer = wk_scene_time_at (wk_gui_scene (), 600);
  for (guint i = 0; i < G_N_ELEMENTS (inputs); i++)
    {
      WkTime width = view_width ();

      wk_gui_xdotool ("%s", inputs[i][0]);
      wk_gui_wait (view_width () < width);
      assert_near (wk_scene_time_at (wk_gui_scene (), 600), under_pointer, pixels (3));

      width = view_width ();
      wk_gui_xdotool ("%s", inputs[i][1]);
      wk_gui_wait (view_width () > width);
      assert_near (wk_scene_time_at (wk_gui_scene (), 600), under_pointer, pixels (3));
    }
}

static void
a_held_key_zooms_until_it_is_let_go (void **state)
{
  WkTime width;

  open_on_the_middle ();
  width = view_width ();
  wk_gui_xdotool ("keydown w");
  wk_gui_wait (view_width () < width / 10);
  wk_gui_xdotool ("keyup w");

  wk_gui_settle ();
  assert_int_equal (wk_scene_spec (wk_gui_scene ())->view.start, wk_gui_view ().start);
  assert_int_equal (wk_scene_spec (wk_gui_scene ())->view.end, wk_gui_view ().end);
}

static void
a_held_key_stops_when_the_window_loses_the_focus (void **state)
{
  GtkWidget *other = gtk_window_new ();

  open_on_the_middle ();
  wk_gui_xdotool ("keydown w");
  assert_false (wk_timeline_is_settled (gui.timeline));

  gtk_window_present (GTK_WINDOW (other));
  wk_gui_focus (other);
  wk_gui_wait (wk_timeline_is_settled (gui.timeline));
  gtk_window_destroy (GTK_WINDOW (other));
}

static void
keys_and_wheel_pan_without_zooming (void **state)
{
  static const struct
  {
    const char *input;
    int sign;
  } inputs[] = {
    { "key d", 1 },
    { "key a", -1 },
    { "keydown shift click " G_STRINGIFY (WHEEL_DOWN) " keyup shift", 1 },
    { "keydown shift click " G_STRINGIFY (WHEEL_UP) " keyup shift", -1 },
    { "click " G_STRINGIFY (WHEEL_RIGHT), 1 },
  };

  open_on_the_middle ();
  for (guint i = 0; i < G_N_ELEMENTS (inputs); i++)
    {
      WkTime start = wk_gui_view ().start;

      wk_gui_xdotool ("%s", inputs[i].input);
      wk_gui_wait ((wk_gui_view ().start - start) * inputs[i].sign > 0);
      assert_int_equal (view_width (), 20 * WK_MSEC);
    }
}

static void
a_middle_or_shift_drag_keeps_the_time_under_the_pointer (void **state)
{
  WkTime held;

  open_on_the_middle ();
  held = wk_scene_time_at (wk_gui_scene (), 600);
  wk_gui_drag (2, wk_gui_timeline_point (600, 200), wk_gui_timeline_point (900, 200));
  assert_near (wk_scene_time_at (wk_gui_scene (), 900), held, pixels (2));

  wk_gui_xdotool ("keydown shift");
  wk_gui_drag (1, wk_gui_timeline_point (900, 200), wk_gui_timeline_point (400, 200));
  wk_gui_xdotool ("keyup shift");
  assert_near (wk_scene_time_at (wk_gui_scene (), 400), held, pixels (2));
  assert_int_equal (wk_gui_selection ()->kind, WK_SELECTION_NONE);
}

static WkPoint
overview_point (double milliseconds)
{
  const WkSceneGeometry *geometry = wk_scene_geometry (wk_gui_scene ());

  return wk_gui_timeline_point (geometry->plot_x + geometry->plot_width * milliseconds / 100,
                                geometry->ruler_y / 2.0);
}

static void
the_overview_takes_a_span_a_drag_and_a_click (void **state)
{
  const WkTime tolerance = WK_MSEC / 2;

  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_drag (1, overview_point (20), overview_point (40));
  assert_near (wk_gui_view ().start, wk_gui_ms (20), tolerance);
  assert_near (wk_gui_view ().end, wk_gui_ms (40), tolerance);

  wk_gui_drag (1, overview_point (30), overview_point (45));
  assert_near (wk_gui_view ().start, wk_gui_ms (35), tolerance);
  assert_near (wk_gui_view ().end, wk_gui_ms (55), tolerance);

  wk_gui_click (overview_point (80));
  assert_near (wk_gui_view ().start, wk_gui_ms (70), tolerance);
}

static void
zero_shows_everything_and_alt_left_goes_back (void **state)
{
  open_on_the_middle ();
  wk_gui_press ("0");
  assert_int_equal (wk_gui_view ().start, wk_gui_ms (0));
  assert_int_equal (wk_gui_view ().end, wk_gui_ms (100) + 1);

  wk_gui_press ("alt+Left");
  assert_int_equal (wk_gui_view ().start, wk_gui_ms (40));
  assert_int_equal (wk_gui_view ().end, wk_gui_ms (60));

  wk_gui_press ("alt+Right");
  assert_int_equal (wk_gui_view ().start, wk_gui_ms (0));
}

static void
ctrl_g_centres_and_marks_a_timestamp_or_an_offset (void **state)
{
  static const struct
  {
    const char *text;
    double milliseconds;
  } cases[] = {
    { "100.030000", 30 }, { "100.031000:", 31 },    { "+72ms", 72 }, { "19.622 ms", 19.622 },
    { "100,055 ms", 55 }, { "100025000000ns", 25 }, { "0.045", 45 },
  };

  open_on_the_middle ();
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      WkTime time = wk_gui_ms (cases[i].milliseconds);

      wk_gui_press ("ctrl+g");
      wk_gui_type (cases[i].text);
      wk_gui_press ("Return");
      wk_gui_wait (wk_gui_view ().start == time - 10 * WK_MSEC);
      assert_int_equal (wk_gui_mark (), time);
      assert_true (gtk_widget_is_focus (GTK_WIDGET (gui.timeline)));
    }
}

static void
a_time_outside_the_trace_is_refused_with_its_span (void **state)
{
  open_on_the_middle ();
  wk_gui_press ("ctrl+g");
  wk_gui_type ("5 s");
  wk_gui_press ("Return");
  wk_gui_wait (wk_gui_find_label ("from 100.000000 to 100.100000"));
  assert_int_equal (wk_gui_view ().start, wk_gui_ms (40));
}

static void
where_a_time_fits_both_ways_its_unit_decides (void **state)
{
  wk_gui_open_text ("a-1 [000] .... 1.000000: tracing_mark_write: B|1|x\n"
                    "a-1 [000] .... 31.000000: tracing_mark_write: E|1\n");
  wk_gui_activate ("go-to('19.419622')");
  assert_int_equal (wk_gui_mark (), 19419622 * WK_USEC);
  wk_gui_activate ("go-to('19,419.622 ms')");
  assert_int_equal (wk_gui_mark (), 20419622 * WK_USEC);
}

static void
set_layout (const char *name)
{
  const char *argv[] = { "setxkbmap", name, NULL };
  g_autoptr (GSubprocess) process = g_subprocess_newv (argv, G_SUBPROCESS_FLAGS_NONE, NULL);

  assert_non_null (process);
  assert_true (g_subprocess_wait_check (process, NULL, NULL));
}

static void
letter_keys_work_by_position_under_another_layout (void **state)
{
  static const char *const layouts[] = { "ru", "fr" };

  open_on_the_middle ();
  for (guint i = 0; i < G_N_ELEMENTS (layouts); i++)
    {
      WkRange before = wk_gui_view ();
      WkTime panned_to;

      /* The keycodes of A and W. In French, the first is Q, which has a command of its own. */
      set_layout (layouts[i]);
      wk_gui_press ("38");
      panned_to = wk_gui_view ().start;
      wk_gui_press ("25");
      set_layout ("us");
      assert_true (panned_to < before.start);
      assert_true (view_width () < before.end - before.start);
    }
}

static void
the_palette_runs_the_command_that_was_typed (void **state)
{
  open_on_the_middle ();
  wk_gui_press ("ctrl+shift+p");
  wk_gui_type ("trace whole");
  assert_int_equal (view_width (), 20 * WK_MSEC);
  wk_gui_press ("Return");
  wk_gui_wait (wk_gui_view ().start == wk_gui_ms (0));

  /* The keys are the timeline's again. */
  wk_gui_press ("w");
  wk_gui_wait (wk_gui_view ().start > wk_gui_ms (0));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (keys_and_wheel_zoom_about_the_pointer),
    wk_gui_test (a_held_key_zooms_until_it_is_let_go),
    wk_gui_test (a_held_key_stops_when_the_window_loses_the_focus),
    wk_gui_test (keys_and_wheel_pan_without_zooming),
    wk_gui_test (a_middle_or_shift_drag_keeps_the_time_under_the_pointer),
    wk_gui_test (the_overview_takes_a_span_a_drag_and_a_click),
    wk_gui_test (zero_shows_everything_and_alt_left_goes_back),
    wk_gui_test (ctrl_g_centres_and_marks_a_timestamp_or_an_offset),
    wk_gui_test (a_time_outside_the_trace_is_refused_with_its_span),
    wk_gui_test (where_a_time_fits_both_ways_its_unit_decides),
    wk_gui_test (letter_keys_work_by_position_under_another_layout),
    wk_gui_test (the_palette_runs_the_command_that_was_typed),
  };

  return wk_gui_run_tests (tests);
}
