#include "wk-findings-pane.h"
#include "wk-frame-path.h"
#include "wk-gui-pane.h"
#include "wk-lookup.h"
#include "wk-why-pane.h"

/* In milliseconds: app is in "load" from 2 to 52. It sleeps from 10 until server, which is in
 * "serve <b>&" from 4 to 44, wakes it at 40; it gets a CPU at 42. */
static const char waiting_trace[] =
    "# tracer: nop\n"
    "<idle>-0 (-----) [000] .... 100.000000: sched_switch: prev_comm=swapper/0 prev_pid=0 "
    "prev_prio=120 prev_state=R ==> next_comm=app next_pid=100 next_prio=120\n"
    "<idle>-0 (-----) [001] .... 100.001000: sched_switch: prev_comm=swapper/1 prev_pid=0 "
    "prev_prio=120 prev_state=R ==> next_comm=server next_pid=200 next_prio=120\n"
    "app-100 (100) [000] .... 100.002000: tracing_mark_write: B|100|load\n"
    "server-200 (200) [001] .... 100.004000: tracing_mark_write: B|200|serve <b>&\n"
    "app-100 (100) [000] .... 100.010000: sched_switch: prev_comm=app prev_pid=100 "
    "prev_prio=120 prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120\n"
    "server-200 (200) [001] .... 100.040000: sched_wakeup: comm=app pid=100 prio=120 "
    "target_cpu=000\n"
    "<idle>-0 (-----) [000] .... 100.042000: sched_switch: prev_comm=swapper/0 prev_pid=0 "
    "prev_prio=120 prev_state=R ==> next_comm=app next_pid=100 next_prio=120\n"
    "server-200 (200) [001] .... 100.044000: tracing_mark_write: E|200\n"
    "app-100 (100) [000] .... 100.052000: tracing_mark_write: E|100\n"
    "app-100 (100) [000] .... 100.100000: sched_switch: prev_comm=app prev_pid=100 "
    "prev_prio=120 prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120\n";

static void
explain_load (void)
{
  wk_gui_open_text (waiting_trace);
  wk_gui_show_pane ("why", WK_TYPE_WHY_PANE);
  wk_gui_wait (wk_gui_find_label ("Why Did It Take So Long?"));
  wk_gui_click (wk_gui_row_point (wk_gui_find_slice ("load")));
  wk_gui_wait (wk_gui_find_label ("50 ms in all: 30 ms"));
  wk_gui_settle ();
}

static void
open_phone (void)
{
  g_autofree char *path = wk_gui_simulate ("--frames=60");

  wk_gui_open (path);
}

/* The label that reads @text in the tree, as against the sentence above it. */
static GtkWidget *
find_reason (GtkWidget *widget, const char *text)
{
  GtkWidget *found = NULL;

  if (gtk_widget_has_css_class (widget, "reason") &&
      strstr (gtk_label_get_text (GTK_LABEL (widget)), text) != NULL)
    return widget;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_reason (child, text);
  return found;
}

static GtkWidget *
reason (const char *text)
{
  return find_reason (wk_gui_find_widget (WK_TYPE_WHY_PANE), text);
}

static gboolean
is_pinned (const char *slice)
{
  const WkLayout *layout = wk_timeline_get_layout (gui.timeline);
  const WkUtid utid = wk_row_thread (wk_gui_trace (), wk_gui_find_slice (slice));

  return wk_layout_is_pinned (layout, wk_layout_thread_item (layout, utid));
}

static gboolean
findings_are_shown (void)
{
  wk_gui_settle ();
  return wk_gui_find_widget (WK_TYPE_FINDINGS_PANE) != NULL;
}

static void
a_link_keeps_the_explanation_and_alt_left_goes_back (void **state)
{
  explain_load ();
  assert_non_null (wk_gui_find_label ("60.0%"));
  assert_non_null (wk_gui_find_label ("Record the atrace category “freq”"));

  wk_gui_click (wk_gui_widget_point (reason ("serve <b>&")));
  wk_gui_wait (wk_gui_selected_row () == wk_gui_find_slice ("serve <b>&"));
  wk_gui_settle ();
  assert_non_null (wk_gui_find_label ("50 ms in all"));

  wk_gui_press ("alt+Left");
  wk_gui_wait (wk_gui_selected_row () == wk_gui_find_slice ("load"));
  wk_gui_press ("alt+Right");
  wk_gui_settle ();
  assert_non_null (wk_gui_find_label ("50 ms in all"));

  wk_gui_press ("y");
  wk_gui_wait (wk_gui_find_label ("40 ms in all"));
}

static void
a_reason_explains_its_own_evidence (void **state)
{
  explain_load ();
  wk_gui_click (wk_gui_widget_point (gtk_widget_get_next_sibling (reason ("serve <b>&"))));
  wk_gui_wait (wk_gui_find_label ("40 ms in all"));
  wk_gui_press ("alt+Left");
  wk_gui_wait (wk_gui_find_label ("50 ms in all"));
}

static void
left_and_right_close_and_open_a_branch (void **state)
{
  explain_load ();
  gtk_widget_grab_focus (gtk_widget_get_ancestor (reason (""), GTK_TYPE_LIST_BOX_ROW));
  wk_gui_press ("Left");
  wk_gui_wait (reason ("serve <b>&") == NULL);
  assert_non_null (reason ("Own work"));
  wk_gui_press ("Right");
  wk_gui_wait (reason ("serve <b>&") != NULL);
}

static void
a_copy_has_the_sentence_and_the_closed_branches (void **state)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (GTK_WIDGET (gui.window));
  g_auto (GValue) value = G_VALUE_INIT;

  explain_load ();
  wk_gui_click (wk_gui_widget_point (gtk_widget_get_next_sibling (
      gtk_widget_get_parent (wk_gui_find_label ("Show on Timeline")))));
  wk_gui_wait (wk_gui_find_label ("Explanation copied"));
  g_value_init (&value, G_TYPE_STRING);
  assert_true (
      gdk_content_provider_get_value (gdk_clipboard_get_content (clipboard), &value, NULL));
  assert_true (
      g_pattern_match_simple ("50 ms in all*\n2 ms\t4.0%\tWaiting for a CPU\n2 ms\t4.0%\t  *",
                              g_value_get_string (&value)));
}

static void
the_path_pins_its_threads_and_escape_leaves_the_users_pins (void **state)
{
  WkLayout *layout;

  explain_load ();
  layout = wk_timeline_get_layout (gui.timeline);
  wk_layout_set_pinned (layout, wk_layout_selection_item (layout, wk_gui_selection ()), TRUE);
  wk_gui_click_label ("Show on Timeline");
  wk_gui_wait (wk_gui_find_label ("A path of 50 ms through 2 threads"));
  assert_true (is_pinned ("serve <b>&"));

  wk_gui_press ("Escape");
  wk_gui_wait (!is_pinned ("serve <b>&"));
  assert_true (is_pinned ("load"));
  assert_int_equal (wk_gui_selected_row (), wk_gui_find_slice ("load"));

  wk_gui_press ("t");
  wk_gui_click_label ("Hide Path");
  wk_gui_wait (!is_pinned ("serve <b>&"));
}

static WkColor
color_of_track (const char *slice, double milliseconds)
{
  const WkLane *lane = wk_row_lane (wk_gui_trace (), wk_gui_find_slice (slice));
  WkPoint point = wk_gui_track_point (lane->track, wk_gui_ms (milliseconds));

  return wk_gui_color_at (point);
}

static void
a_thread_is_faded_where_the_path_is_elsewhere (void **state)
{
  WkColor plain;

  explain_load ();
  plain = color_of_track ("load", 14);
  assert_int_equal (color_of_track ("load", 47), plain);
  wk_gui_press ("t");
  wk_gui_wait (is_pinned ("load"));

  /* The style is light, so to fade is to gain red. */
  assert_true ((color_of_track ("load", 16) & 0xff0000) > (plain & 0xff0000));
  assert_true ((color_of_track ("load", 47) & 0xff0000) < (color_of_track ("load", 16) & 0xff0000));
}

static void
a_finding_leads_to_its_explanation (void **state)
{
  WkRange span;

  open_phone ();
  assert_true (findings_are_shown ());
  wk_gui_click_label ("late frame");
  wk_gui_wait (wk_gui_find_label ("against a budget of") && wk_gui_selected_row () != WK_NONE);
  assert_true (wk_gui_trace ()->data[wk_gui_selected_row ()].flags & WK_ROW_LATE);
  span = wk_row_range (wk_gui_trace (), wk_gui_selected_row ());
  assert_in_range (span.start - wk_gui_view ().start, 0, span.end - span.start);
  assert_in_range (wk_gui_view ().end - span.end, 0, span.end - span.start);
}

static void
a_finding_that_is_picked_shows_all_its_text (void **state)
{
  GtkLabel *detail;

  open_phone ();
  assert_true (findings_are_shown ());
  detail = GTK_LABEL (wk_gui_find_label ("waiting for a lock that"));
  assert_true (pango_layout_is_ellipsized (gtk_label_get_layout (detail)));
  wk_gui_click (wk_gui_widget_point (GTK_WIDGET (detail)));
  wk_gui_wait (!pango_layout_is_ellipsized (gtk_label_get_layout (detail)));
}

static void
findings_stay_closed_where_there_are_none (void **state)
{
  wk_gui_open_text (waiting_trace);
  assert_false (findings_are_shown ());
  wk_gui_press ("F9");
  wk_gui_wait (wk_gui_find_label ("No late frames, startups or stalls"));
}

static void
findings_that_the_user_closed_stay_closed (void **state)
{
  open_phone ();
  wk_gui_press ("F9");
  assert_false (findings_are_shown ());
  wk_gui_activate ("reload");
  wk_gui_wait (wk_gui_status_is ("ready"));
  assert_false (findings_are_shown ());
}

static void
findings_give_way_in_a_narrow_window (void **state)
{
  int width;

  open_phone ();
  gtk_window_set_default_size (GTK_WINDOW (gui.window), 700, 700);
  wk_gui_wait (gtk_widget_get_width (GTK_WIDGET (gui.window)) <= 700);
  assert_false (findings_are_shown ());
  width = gtk_widget_get_width (GTK_WIDGET (gui.timeline));

  wk_gui_press ("F9");
  assert_true (findings_are_shown ());
  assert_int_equal (gtk_widget_get_width (GTK_WIDGET (gui.timeline)), width);
  wk_gui_click_label ("late frame");
  wk_gui_wait (wk_gui_find_label ("against a budget of"));
  assert_false (findings_are_shown ());
}

static void
n_visits_every_late_frame_in_order (void **state)
{
  g_autoptr (GArray) visited = g_array_new (FALSE, FALSE, sizeof (WkRow));
  const WkTrace *trace;
  WkTime last = -1;
  guint n_late = 0;

  open_phone ();
  trace = wk_gui_trace ();
  for (guint i = 0; i < trace->n_frames; i++)
    n_late += (trace->frames[i].flags & WK_ROW_LATE) != 0;
  assert_true (n_late >= 2);

  for (guint i = 0; i < n_late; i++)
    {
      WkRow row;

      wk_gui_activate ("next-late-frame");
      row = wk_gui_selected_row ();
      assert_true (trace->data[row].flags & WK_ROW_LATE);
      assert_true (wk_row_start (trace, row) > last);
      last = wk_row_start (trace, row);
      g_array_append_val (visited, row);
    }
  wk_gui_press ("n");
  wk_gui_wait (wk_gui_find_label ("No late frame after this"));
  wk_gui_press ("shift+n");
  wk_gui_wait (wk_gui_selected_row () == g_array_index (visited, WkRow, n_late - 2));
}

/* The colour of the stage's outline below @row, which is in sight; or 0. */
static WkColor
outline_of (WkRow row)
{
  WkPoint point = wk_gui_row_point (row);

  for (const int end = point.y + 12; point.y < end; point.y++)
    {
      const WkColor color = wk_gui_color_at (point);

      if (color == wk_palette_get (FALSE)->late || color == wk_palette_get (FALSE)->mark)
        return color;
    }
  return 0;
}

static void
a_selected_frame_outlines_its_stages (void **state)
{
  WkFramePath path;
  WkRow ui;

  open_phone ();
  wk_gui_activate ("next-late-frame");
  wk_frame_path_find (wk_gui_trace (), wk_gui_selected_row (), &path);
  ui = path.stages[WK_STAGE_UI].row;
  assert_int_equal (outline_of (ui), path.late == WK_STAGE_UI ? wk_palette_get (FALSE)->late
                                                              : wk_palette_get (FALSE)->mark);
  wk_gui_activate ("escape");
  assert_int_equal (outline_of (ui), 0);
}

static void
shift_t_brings_a_frames_stages_together (void **state)
{
  WkSelection compositor = { WK_SELECTION_ROW };
  WkLayout *layout;
  WkFramePath path;

  open_phone ();
  layout = wk_timeline_get_layout (gui.timeline);
  wk_gui_activate ("next-late-frame");
  wk_frame_path_find (wk_gui_trace (), wk_gui_selected_row (), &path);
  compositor.id = path.stages[WK_STAGE_COMPOSITOR].row;
  assert_int_not_equal (compositor.id, WK_NONE);

  wk_gui_press ("shift+t");
  wk_gui_wait (wk_layout_is_pinned (layout, wk_layout_selection_item (layout, &compositor)));
  assert_true (wk_gui_view ().end >= wk_row_end (wk_gui_trace (), compositor.id));
  wk_gui_press ("Escape");
  wk_gui_wait (wk_layout_pinned_height (layout) == 0);
  assert_int_not_equal (wk_gui_selected_row (), WK_NONE);
}

static void
v_shades_every_other_period (void **state)
{
  g_autoptr (GString) text = g_string_new (waiting_trace);
  WkColor plain;

  for (int i = 0; i < 4; i++)
    g_string_append_printf (
        text, "sf-300 (300) [002] .... 100.%03d000: tracing_mark_write: C|300|VSYNC-app|%d\n",
        20 + 16 * i, i % 2);
  wk_gui_open_text (text->str);
  plain = color_of_track ("load", 33);
  wk_gui_press ("v");
  assert_int_not_equal (color_of_track ("load", 33), plain);
  assert_int_equal (color_of_track ("load", 47), plain);
  wk_gui_press ("v");
  assert_int_equal (color_of_track ("load", 33), plain);
}

/* Whether no frame has been drawn for longer than several would take. */
static gboolean
has_come_to_rest (void)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (gui.window));
  const gint64 last =
      gdk_frame_timings_get_frame_time (gdk_frame_clock_get_current_timings (clock));

  return g_get_monotonic_time () - last > G_USEC_PER_SEC / 2;
}

static void
hidden_spinners_let_the_window_rest (void **state)
{
  open_phone ();
  wk_gui_press ("n");
  wk_gui_wait (wk_gui_find_label ("against a budget of"));
  wk_gui_wait (has_come_to_rest ());
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (a_link_keeps_the_explanation_and_alt_left_goes_back),
    wk_gui_test (a_reason_explains_its_own_evidence),
    wk_gui_test (left_and_right_close_and_open_a_branch),
    wk_gui_test (a_copy_has_the_sentence_and_the_closed_branches),
    wk_gui_test (the_path_pins_its_threads_and_escape_leaves_the_users_pins),
    wk_gui_test (a_thread_is_faded_where_the_path_is_elsewhere),
    wk_gui_test (a_finding_leads_to_its_explanation),
    wk_gui_test (a_finding_that_is_picked_shows_all_its_text),
    wk_gui_test (findings_stay_closed_where_there_are_none),
    wk_gui_test (findings_that_the_user_closed_stay_closed),
    wk_gui_test (findings_give_way_in_a_narrow_window),
    wk_gui_test (n_visits_every_late_frame_in_order),
    wk_gui_test (a_selected_frame_outlines_its_stages),
    wk_gui_test (shift_t_brings_a_frames_stages_together),
    wk_gui_test (v_shades_every_other_period),
    wk_gui_test (hidden_spinners_let_the_window_rest),
  };

  return wk_gui_run_tests (tests);
}
