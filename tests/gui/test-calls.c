#include "wk-calls-pane.h"
#include "wk-flame-chart.h"
#include "wk-gui-pane.h"

static void
run (const char *action)
{
  wk_gui_activate (action);
  wk_gui_settle ();
}

static void
open_bottom_up (void)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_show_pane ("calls", WK_TYPE_CALLS_PANE);
  wk_gui_settle ();
  run ("show-bottom-up");
}

static void
assert_table (const char *expected)
{
  g_auto (GStrv) lines = NULL;
  g_autoptr (GString) table = g_string_new (NULL);

  wk_gui_settle ();
  lines = wk_gui_copy_table ();
  /* Each row as its name, Total and Self. */
  for (guint i = 1; lines[i] != NULL; i++)
    {
      g_auto (GStrv) cells = g_strsplit (lines[i], "\t", -1);

      g_string_append_printf (table, "%s %s %s\n", cells[0], cells[1], cells[3]);
    }
  assert_string_equal (table->str, expected);
}

static WkFlameChart *
flame (void)
{
  return WK_FLAME_CHART (wk_gui_find_widget (WK_TYPE_FLAME_CHART));
}

/* Returns a box with no node if the function is not in sight. */
static WkFlameBox
box_of (const char *name)
{
  WkCallTree *tree;
  const GArray *boxes;

  wk_gui_settle ();
  boxes = wk_flame_chart_get_boxes (flame ());
  wk_flame_chart_get_cursor (flame (), &tree);
  for (guint i = 0; i < boxes->len; i++)
    {
      const WkFlameBox box = g_array_index (boxes, WkFlameBox, i);

      if (box.node->parent != NULL &&
          g_str_equal (wk_calls_name (wk_call_tree_calls (tree), box.node->name), name))
        return box;
    }
  return (WkFlameBox){ NULL };
}

/* All zero if the function is not in sight. */
static WkCallNode
node_of (const char *name)
{
  const WkCallNode *node = box_of (name).node;

  return node != NULL ? *node : (WkCallNode){ 0 };
}

static WkPoint
point_of (const char *name)
{
  const WkFlameBox box = box_of (name);
  const WkPoint middle = wk_gui_widget_point (GTK_WIDGET (flame ()));

  assert_non_null (box.node);
  return (WkPoint){
    middle.x - gtk_widget_get_width (GTK_WIDGET (flame ())) / 2 + box.rect.right - 10,
    middle.y - gtk_widget_get_height (GTK_WIDGET (flame ())) / 2 + box.rect.top + 9,
  };
}

static void
the_trees_follow_the_selection (void **state)
{
  open_bottom_up ();
  assert_non_null (wk_gui_find_label ("Whole trace · all threads"));
  assert_table ("Choreographer#doFrame 40.000 18.000\ndraw 18.000 18.000\n"
                "serve <b>& 12.000 12.000\nmeasure 4.000 4.000\n");

  wk_gui_click (wk_gui_row_point (wk_gui_find_slice ("Choreographer#doFrame")));
  run ("show-top-down");
  assert_non_null (wk_gui_find_label ("14 ms during Choreographer#doFrame · app 100"));
  assert_table ("Choreographer#doFrame 14.000 6.000\n  draw 4.000 4.000\n  measure 4.000 4.000\n");

  wk_gui_click_cell ("draw");
  wk_gui_press ("Left Left");
  assert_table ("Choreographer#doFrame 14.000 6.000\n");

  wk_session_select (gui.session, &(WkSelection){ WK_SELECTION_REGION,
                                                  .range = { wk_gui_ms (20), wk_gui_ms (25) } });
  wk_gui_wait (wk_gui_find_label ("No calls in the selected time") != NULL);
}

static void
a_function_is_hidden_focused_on_and_stepped_through (void **state)
{
  open_bottom_up ();
  wk_gui_click_cell ("draw");
  for (guint i = 0; i < 4; i++)
    {
      const double starts[] = { 10, 54, 72, 10 };

      wk_gui_press ("j");
      wk_gui_settle ();
      assert_int_equal (wk_row_start (wk_gui_trace (), wk_gui_selected_row ()),
                        wk_gui_ms (starts[i]));
    }
  assert_non_null (wk_gui_find_label ("Whole trace"));

  wk_gui_press ("h");
  assert_table ("Choreographer#doFrame 40.000 36.000\nserve <b>& 12.000 12.000\n"
                "measure 4.000 4.000\n");
  wk_gui_click_cell ("measure");
  wk_gui_press ("o");
  assert_table ("measure 4.000 4.000\n");
  run ("undo-call-filter");
  assert_int_equal (wk_table_get_n_rows (wk_gui_table ()), 3);
  wk_gui_click_label ("Hidden");
  wk_gui_wait (wk_table_get_n_rows (wk_gui_table ()) == 4);
}

static void
the_call_chart_shows_the_selected_range_and_has_its_own_view (void **state)
{
  const WkRange range = { wk_gui_ms (50), wk_gui_ms (66) };
  WkTimeline *chart;
  WkRange whole;

  open_bottom_up ();
  chart = wk_calls_pane_get_chart (WK_CALLS_PANE (wk_gui_find_widget (WK_TYPE_CALLS_PANE)));
  whole = wk_gui_view ();
  wk_session_select (gui.session, &(WkSelection){ WK_SELECTION_REGION, .range = range });
  run ("show-call-chart");
  assert_int_equal (wk_scene_spec (wk_timeline_get_scene (chart))->view.start, range.start);
  assert_int_equal (
      wk_layout_thread_item (wk_timeline_get_layout (chart),
                             wk_trace_find_thread (wk_gui_trace (), 200, range.start)),
      WK_NONE);
  run ("zoom-in");
  assert_true (wk_scene_spec (wk_timeline_get_scene (chart))->view.start > range.start);
  assert_int_equal (wk_gui_view ().start, whole.start);
}

static void
stacks_without_times_open_on_the_flame_chart (void **state)
{
  g_autofree char *copied = NULL;
  int width;

  wk_gui_open_text ("main;parse;read 6\nmain;draw;read 1\nmain;draw 3\n");
  assert_false (gtk_widget_get_mapped (GTK_WIDGET (gui.timeline)));
  assert_null (wk_gui_find_label ("Statistics"));
  width = gtk_widget_get_width (GTK_WIDGET (flame ()));
  assert_int_equal (box_of ("parse").rect.right, (width * 6 + 5) / 10);

  wk_gui_click (point_of ("draw"));
  assert_int_equal (box_of ("draw").rect.left, 0);
  assert_null (box_of ("parse").node);
  wk_gui_press ("Up");
  run ("copy-stack");
  copied = wk_gui_paste ();
  assert_string_equal (copied, "read\ndraw\nmain");
  wk_gui_press ("BackSpace");
  assert_non_null (box_of ("parse").node);

  wk_gui_press ("ctrl+f");
  wk_gui_type ("READ");
  wk_gui_wait (wk_gui_find_label ("70.00% matched") != NULL);
  run ("invert-flame-chart");
  assert_int_equal (node_of ("read").depth, 1);
  assert_int_equal (node_of ("read").total, 7);
}

static void
a_stack_ten_thousand_deep_is_followed_to_its_end (void **state)
{
  g_autoptr (GString) text = g_string_new ("f0");

  for (int i = 1; i < 10000; i++)
    g_string_append_printf (text, ";f%d", i);
  wk_gui_open_text (g_string_append (text, " 5\nf0;other 1\n")->str);
  run ("expand-heaviest");
  assert_non_null (box_of ("f9999").node);

  wk_gui_show_pane ("calls", WK_TYPE_CALLS_PANE);
  run ("show-top-down");
  run ("expand-heaviest");
  assert_int_equal (wk_table_get_n_rows (wk_gui_table ()), 10001);
  assert_non_null (wk_gui_cell ("f9999"));
}

static void
the_apps_packages_are_edited_and_remembered (void **state)
{
  wk_gui_open_text ("com.one.app.Main.run;org.two.lib.Json.parse 5\n");
  run ("edit-app-packages");
  wk_gui_wait (wk_gui_find_label ("remembered for this app") != NULL &&
               GTK_IS_TEXT (gtk_root_get_focus (GTK_ROOT (gui.window))));
  wk_gui_settle ();
  wk_gui_press ("ctrl+a");
  wk_gui_type ("org.two.*");
  wk_gui_press ("Return");
  wk_gui_wait (wk_gui_find_label ("remembered for this app") == NULL);

  run ("reload");
  wk_gui_wait (wk_gui_status_is ("ready"));
  assert_int_equal (
      wk_gui_color_at (point_of ("org.two.lib.Json.parse")),
      wk_palette_code (wk_palette_get (FALSE), WK_ORIGIN_APP, "org.two.lib.Json.parse"));
}

static void
matrix_reports_are_listed_and_named_by_a_later_mapping (void **state)
{
  g_autofree char *mapping =
      wk_test_write ("names.txt", "1,1,com.app.Main open ()V\n2,1,com.app.Main load ()V\n", -1);
  g_autofree char *action = g_strdup_printf ("use-mapping('%s')", mapping);
  WkRange view;

  wk_gui_open_text ("{\"cost\":700,\"scene\":\"com.app.Quick\",\"stack\":\"0,1,1,700\\n\"}\n"
                    "{\"cost\":900,\"scene\":\"com.app.Slow\","
                    "\"stack\":\"0,1,1,900\\n1,2,1,600\\n\"}\n");
  assert_non_null (wk_gui_find_label ("Choose or drop"));
  wk_gui_show_pane ("calls", WK_TYPE_CALLS_PANE);
  wk_gui_click_cell ("Slow");
  assert_int_equal (wk_table_get_cursor (wk_gui_table ()), 0);
  wk_gui_wait (wk_gui_find_label ("900 ms in all") != NULL);
  view = wk_gui_view ();

  wk_gui_activate (action);
  wk_gui_wait (wk_gui_find_label ("Choose or drop") == NULL && wk_gui_status_is ("ready"));
  assert_int_equal (node_of ("com.app.Main.load").total, 600 * WK_MSEC);
  assert_int_equal (node_of ("com.app.Main.open").total, 900 * WK_MSEC);
  assert_int_equal (wk_gui_view ().start, view.start);
  run ("show-call-chart");
  assert_non_null (wk_gui_find_label ("These calls have no start times"));
}

static void
drop_file (const char *path)
{
  g_autoptr (GListModel) controllers =
      gtk_widget_observe_controllers (wk_gui_find_widget (ADW_TYPE_TOAST_OVERLAY));
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_auto (GValue) value = G_VALUE_INIT;
  gboolean taken = FALSE;

  g_value_take_boxed (g_value_init (&value, GDK_TYPE_FILE_LIST),
                      gdk_file_list_new_from_array (&file, 1));
  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_DROP_TARGET (controller))
        g_signal_emit_by_name (controller, "drop", &value, 0.0, 0.0, &taken);
    }
  assert_true (taken);
}

static void
a_dropped_mapping_names_the_methods (void **state)
{
  g_autofree char *log = wk_test_write ("slow.log", "0,1,1,900\n1,2,1,600\n", -1);
  g_autofree char *other = wk_test_write ("other.txt", "1,1,com.app.Main open ()V\n", -1);
  g_autofree char *own =
      wk_test_write ("own.txt", "1,1,com.app.Main open ()V\n2,1,com.app.Main load ()V\n", -1);

  drop_file (own);
  wk_gui_wait (wk_gui_find_label ("Open the Matrix log that it names first") != NULL);
  drop_file (log);
  wk_gui_wait (wk_gui_find_label ("Choose or drop") != NULL);
  drop_file (other);
  wk_gui_wait (wk_gui_find_label ("The mapping lacks 1 method id") != NULL);
  drop_file (own);
  wk_gui_wait (wk_gui_find_label ("The mapping lacks") == NULL && wk_gui_status_is ("ready"));
  assert_int_equal (node_of ("com.app.Main.load").total, 600 * WK_MSEC);
}

/* A method trace of version 1, in which the main thread draws and another waits. */
static void
open_method_trace (void)
{
  /* clang-format off */
  static const char bytes[] =
    "*version\n1\nclock=wall\n*threads\n1\tmain\n2\tworker\n"
    "*methods\n0x4\ta.B\tdraw\t()V\n0x8\ta.B\twait\t()V\n*end\n"
    "SLOW" "\1\0" "\20\0" "\0\0\0\0\0\0\0\0"
    "\1" "\4\0\0\0" "\0\0\0\0"     "\2" "\10\0\0\0" "\0\0\0\0"
    "\1" "\5\0\0\0" "\100\0\0\0"   "\2" "\11\0\0\0" "\177\0\0\0";
  /* clang-format on */
  g_autofree char *path = wk_test_write ("methods.trace", bytes, sizeof bytes - 1);

  wk_gui_open (path);
}

static void
a_method_trace_begins_with_its_main_thread (void **state)
{
  g_autoptr (WkTrace) first = NULL;

  open_method_trace ();
  assert_non_null (box_of ("a.B.draw").node);
  assert_null (box_of ("a.B.wait").node);

  run ("next-call-thread");
  first = wk_trace_ref (wk_gui_trace ());
  wk_gui_activate ("reload");
  wk_gui_wait (wk_gui_trace () != first && wk_gui_status_is ("ready"));
  assert_null (box_of ("a.B.draw").node);
  assert_non_null (box_of ("a.B.wait").node);
}

/* No job can finish between these calls, since the main loop does not run. */
static void
the_last_request_wins_over_those_under_way (void **state)
{
  WkCallsPane *pane;

  open_bottom_up ();
  pane = WK_CALLS_PANE (wk_gui_find_widget (WK_TYPE_CALLS_PANE));
  for (int end = 30; end >= 24; end--)
    wk_session_select (gui.session, &(WkSelection){ WK_SELECTION_REGION,
                                                    .range = { wk_gui_ms (0), wk_gui_ms (end) } });
  wk_calls_pane_run (pane, (WkCallsCommand) WK_CALLS_CHART);
  wk_calls_pane_run (pane, (WkCallsCommand) WK_CALLS_TOP_DOWN);
  gtk_editable_set_text (GTK_EDITABLE (wk_gui_pane_widget (GTK_TYPE_SEARCH_ENTRY)), "measure");
  assert_table ("Choreographer#doFrame 14.000 6.000\n  measure 4.000 4.000\n");

  /* The window closes on a job. */
  wk_session_select (gui.session, &(WkSelection){ WK_SELECTION_NONE });
  assert_false (wk_calls_pane_is_settled (pane));
  gtk_window_destroy (GTK_WINDOW (gui.window));
}

static void
quick_keys_all_count_in_the_inverted_flame_chart (void **state)
{
  WkCallTree *tree;

  wk_gui_open_text ("a;b;c;d;e;f 1\n");
  run ("invert-flame-chart");
  wk_gui_xdotool ("key --delay 0 Down Down Down Down Down");
  wk_gui_wait (wk_flame_chart_get_cursor (flame (), &tree) != NULL &&
               wk_flame_chart_get_cursor (flame (), &tree)->depth == 4);
}

static void
one_thread_of_a_profile_is_chosen_from_a_list (void **state)
{
  wk_gui_open_text ("app 7/7 [000] 1.000000: 1000 cpu-clock:\n\t 1 draw (/bin/app)\n\n"
                    "job 7/8 [001] 1.001000: 1000 cpu-clock:\n\t 2 load (/bin/app)\n\n"
                    "app 7/7 [000] 1.002000: 1000 cpu-clock:\n\t 1 draw (/bin/app)\n\n");
  assert_non_null (box_of ("load").node);
  run ("next-call-thread");
  assert_null (box_of ("load").node);
  assert_int_equal (node_of ("draw").total, 2);
  run ("next-call-measure");
  assert_int_equal (node_of ("draw").total, 2000);
}

/* A Perfetto packet at @second, in which an A of 10 bytes is a root, and holds a B of @size. */
static void
append_java_heap (GByteArray *trace, guint8 second, guint8 size)
{
  /* clang-format off */
  const guint8 packet[] = {
    0x0a, 56, 0x40, 0x80, 0x80, 0x80, 0x80, 4 * second, 0x50, 1,
    0xc2, 0x03, 45, 0x08, 42,                           /* heap_graph, pid */
    0x4a, 5, 0x08, 1, 0x1a, 1, 'A',                     /* types */
    0x4a, 5, 0x08, 2, 0x1a, 1, 'B',
    0x12, 12, 0x08, 1, 0x10, 1, 0x18, 10, 0x22, 1, 0, 0x2a, 1, 2, /* objects */
    0x12, 6, 0x08, 2, 0x10, 2, 0x18, size,
    0x3a, 5, 0x0a, 1, 1, 0x10, 1,                       /* roots */
  };
  /* clang-format on */

  g_byte_array_append (trace, packet, sizeof packet);
}

static void
a_selected_heap_dump_is_shown_with_its_classes (void **state)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  g_autofree char *path = NULL;
  const WkLane *dumps = NULL;

  append_java_heap (bytes, 1, 20);
  append_java_heap (bytes, 2, 70);
  path = wk_test_write ("heap.pftrace", (const char *) bytes->data, bytes->len);
  wk_gui_open (path);
  assert_int_equal (node_of ("B").total, 70);

  for (WkTrackId track = 0; track < wk_gui_trace ()->n_tracks; track++)
    if (wk_gui_trace ()->tracks[track].type == WK_TRACK_PROCESS_HEAP)
      dumps = wk_trace_lane (wk_gui_trace (), track, 0);
  wk_session_select (gui.session,
                     &(WkSelection){ WK_SELECTION_ROW, dumps != NULL ? dumps->first : 0 });
  assert_int_equal (node_of ("B").total, 20);
  wk_gui_show_pane ("calls", WK_TYPE_CALLS_PANE);
  run ("show-classes");
  assert_table ("A 1 30\nB 1 20\n");
  run ("next-heap-dump");
  assert_table ("A 1 80\nB 1 70\n");
}

static void
a_new_call_chart_ends_a_drag_in_the_old_one (void **state)
{
  WkTimeline *chart;
  WkPoint middle;

  open_bottom_up ();
  chart = wk_calls_pane_get_chart (WK_CALLS_PANE (wk_gui_find_widget (WK_TYPE_CALLS_PANE)));
  run ("show-call-chart");
  middle = wk_gui_widget_point (GTK_WIDGET (chart));
  wk_gui_point_at (middle);
  wk_gui_xdotool ("mousedown 1 mousemove_relative 20 0");
  wk_gui_wait (
      gtk_widget_get_cursor (GTK_WIDGET (chart)) != NULL &&
      g_str_equal (gdk_cursor_get_name (gtk_widget_get_cursor (GTK_WIDGET (chart))), "grabbing"));

  wk_timeline_set_chart (chart, wk_layout_copy (wk_timeline_get_layout (chart)), wk_gui_view ());
  assert_false (wk_timeline_cancel_drag (chart));
  wk_gui_xdotool ("mouseup 1");
}

static void
a_held_key_stops_moving_the_chart_that_the_pointer_has_left (void **state)
{
  WkTimeline *chart;

  open_bottom_up ();
  chart = wk_calls_pane_get_chart (WK_CALLS_PANE (wk_gui_find_widget (WK_TYPE_CALLS_PANE)));
  run ("show-call-chart");
  wk_gui_point_at (wk_gui_widget_point (GTK_WIDGET (chart)));
  wk_gui_xdotool ("keydown w");
  assert_false (wk_timeline_is_settled (chart));
  wk_gui_point_at (wk_gui_widget_point (GTK_WIDGET (gui.timeline)));
  wk_gui_wait (wk_timeline_is_settled (chart));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (the_trees_follow_the_selection),
    wk_gui_test (a_function_is_hidden_focused_on_and_stepped_through),
    wk_gui_test (the_call_chart_shows_the_selected_range_and_has_its_own_view),
    wk_gui_test (stacks_without_times_open_on_the_flame_chart),
    wk_gui_test (a_stack_ten_thousand_deep_is_followed_to_its_end),
    wk_gui_test (the_apps_packages_are_edited_and_remembered),
    wk_gui_test (matrix_reports_are_listed_and_named_by_a_later_mapping),
    wk_gui_test (a_dropped_mapping_names_the_methods),
    wk_gui_test (a_method_trace_begins_with_its_main_thread),
    wk_gui_test (the_last_request_wins_over_those_under_way),
    wk_gui_test (quick_keys_all_count_in_the_inverted_flame_chart),
    wk_gui_test (one_thread_of_a_profile_is_chosen_from_a_list),
    wk_gui_test (a_selected_heap_dump_is_shown_with_its_classes),
    wk_gui_test (a_new_call_chart_ends_a_drag_in_the_old_one),
    wk_gui_test (a_held_key_stops_moving_the_chart_that_the_pointer_has_left),
  };

  return wk_gui_run_tests (tests);
}
