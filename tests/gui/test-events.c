#include "wk-go-to-time.h"
#include "wk-gui-pane.h"
#include "wk-list-pane.h"

#define WAKEUP_EVENT 10
#define WAKEUP_DATA "comm=app pid=100 prio=120 target_cpu=000"

static void
show_pane (void)
{
  wk_gui_show_pane ("events", WK_TYPE_LIST_PANE);
}

static void
open_small_trace (void)
{
  wk_gui_open_text (wk_gui_small_trace ());
  show_pane ();
  wk_gui_wait (wk_gui_find_label ("23 events") && wk_gui_cell ("100.000000"));
}

static void
type_pattern (const char *pattern)
{
  wk_gui_fill (GTK_TYPE_SEARCH_ENTRY, pattern);
}

static void
an_expression_keeps_the_lines_that_match (void **state)
{
  open_small_trace ();
  type_pattern ("sched_wakeup.*pid=100");
  wk_gui_wait (wk_gui_find_label ("1 of 23 events") && wk_gui_cell (WAKEUP_DATA));
  assert_non_null (wk_gui_cell ("server 200"));
  assert_non_null (wk_gui_cell ("100.040000"));

  type_pattern ("<b>&");
  wk_gui_wait (wk_gui_cell ("B|200|serve <b>&"));

  type_pattern ("nothing has this");
  wk_gui_click_label ("Clear Filters");
  wk_gui_wait (wk_gui_table () != NULL && wk_table_get_n_rows (wk_gui_table ()) == 23);
}

static void
a_trace_with_no_cpus_has_no_column_for_them (void **state)
{
  wk_gui_open_text ("[{\"ph\":\"i\",\"name\":\"tick\",\"pid\":7,\"ts\":1}]");
  show_pane ();
  wk_gui_wait (wk_gui_cell ("instant") != NULL);

  g_auto (GStrv) lines = wk_gui_copy_table ();

  assert_string_equal (lines[0], "Time (ms)\tTimestamp\tThread\tEvent\tData");
  assert_non_null (strstr (lines[1], "7\tinstant\t"));
}

static void
a_bad_expression_shows_why_until_it_is_mended (void **state)
{
  open_small_trace ();
  type_pattern ("(draw");
  wk_gui_wait (wk_gui_find_label ("missing closing parenthesis"));
  assert_int_equal (wk_table_get_n_rows (wk_gui_table ()), 0);
  wk_gui_type (")");
  wk_gui_wait (wk_gui_find_label ("3 of 23 events"));
  assert_null (wk_gui_find_label ("missing closing parenthesis"));
}

static void
ticks_add_up_within_a_list_and_narrow_across_lists (void **state)
{
  open_small_trace ();
  wk_gui_tick ("All Names", "sched_switch");
  wk_gui_wait (wk_gui_find_label ("6 of 23 events"));
  wk_gui_tick ("sched_switch", "sched_wakeup");
  wk_gui_wait (wk_gui_find_label ("7 of 23 events") && wk_gui_find_label ("2 Names"));
  wk_gui_tick ("All CPUs", "CPU 1");
  wk_gui_wait (wk_gui_find_label ("3 of 23 events"));
  wk_gui_tick ("All Threads", "server 200");
  wk_gui_wait (wk_gui_find_label ("2 of 23 events"));
}

static void
the_visible_range_follows_the_timeline (void **state)
{
  open_small_trace ();
  wk_session_set_view (gui.session, (WkRange){ wk_gui_ms (30), wk_gui_ms (46) });
  wk_gui_click_label ("Visible Range");
  wk_gui_wait (wk_gui_find_label ("4 of 23 events") && wk_gui_cell (WAKEUP_DATA));
  type_pattern ("B.100.draw");
  wk_gui_wait (wk_gui_find_label ("No Events Match"));
  wk_session_set_view (gui.session, (WkRange){ wk_gui_ms (50), wk_gui_ms (80) });
  wk_gui_wait (wk_gui_find_label ("2 of 23 events") && wk_gui_cell ("100.072000"));
}

static void
activating_a_row_brings_its_event_into_view (void **state)
{
  const WkRange elsewhere = { wk_gui_ms (70), wk_gui_ms (80) };

  open_small_trace ();
  type_pattern ("sched_wakeup");
  wk_gui_wait (wk_gui_find_label ("1 of 23 events") && wk_gui_cell (WAKEUP_DATA));
  wk_session_set_view (gui.session, elsewhere);

  wk_gui_click_cell (WAKEUP_DATA);
  assert_int_equal (wk_gui_selection ()->kind, WK_SELECTION_EVENT);
  assert_int_equal (wk_gui_selection ()->id, WAKEUP_EVENT);
  assert_int_equal (wk_gui_view ().start, elsewhere.start);

  wk_gui_press ("Return");
  wk_gui_wait (wk_gui_view ().start <= wk_gui_ms (40) && wk_gui_ms (40) < wk_gui_view ().end);
}

static void
the_list_goes_to_what_was_selected_even_while_it_was_hidden (void **state)
{
  g_autofree char *path = wk_gui_simulate ("--seed 3");
  WkSelection selection = { WK_SELECTION_ROW };

  wk_gui_open (path);
  show_pane ();
  selection.id = wk_gui_find_slice ("inflate");
  wk_session_select (gui.session, &selection);
  wk_gui_wait (wk_gui_cell ("B|4200|inflate"));
  assert_int_equal (wk_table_get_cursor (wk_gui_table ()),
                    wk_gui_trace ()->data[selection.id].event);

  wk_session_show_pane (gui.session, "details");
  wk_gui_wait (wk_gui_table () == NULL);
  selection.id = wk_gui_find_slice ("load font");
  wk_session_select (gui.session, &selection);
  show_pane ();
  wk_gui_wait (wk_gui_cell ("B|4200|load font"));
}

static void
going_to_a_time_scrolls_the_list (void **state)
{
  static const struct
  {
    const char *typed;
    double milliseconds;
    const char *row;
  } forms[] = {
    { "100.083000:", 83, "100.084000" },   { "+1.5ms", 1.5, "100.002000" },
    { "79.622 ms", 79.622, "100.080000" }, { "100,003,000,000ns", 3, "100.004000" },
    { "100099000000", 99, "100.100000" },
  };

  open_small_trace ();
  for (guint i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      wk_gui_press ("ctrl+g");
      wk_gui_wait (wk_gui_find_widget (WK_TYPE_GO_TO_TIME) != NULL);
      wk_gui_type (forms[i].typed);
      wk_gui_press ("Return");
      wk_gui_wait (wk_gui_find_widget (WK_TYPE_GO_TO_TIME) == NULL && wk_gui_cell (forms[i].row));
      assert_int_equal (wk_gui_mark (), wk_gui_ms (forms[i].milliseconds));
    }
}

static void
a_copy_has_rows_that_were_never_on_screen (void **state)
{
  g_autofree char *path = wk_gui_simulate ("--seed 3 --frames 10");
  g_auto (GStrv) lines = NULL;
  WkEventId last;

  wk_gui_open (path);
  show_pane ();
  last = wk_gui_trace ()->n_events - 1;
  wk_gui_wait (wk_table_get_n_rows (wk_gui_table ()) == last + 1);
  lines = wk_gui_copy_table ();
  assert_int_equal (g_strv_length (lines), last + 2);
  for (WkEventId event = 0; event <= last; event++)
    assert_non_null (
        strstr (lines[event + 1], wk_time_ftrace (wk_event_time (wk_gui_trace (), event)).text));
}

/* Whether they are shown or not. */
static guint
count_widgets (GtkWidget *root, GType type)
{
  guint count = G_TYPE_CHECK_INSTANCE_TYPE (root, type);

  for (GtkWidget *child = gtk_widget_get_first_child (root); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    count += count_widgets (child, type);
  return count;
}

static void
the_pane_is_built_when_it_is_first_shown (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  assert_int_equal (count_widgets (GTK_WIDGET (gui.page), WK_TYPE_LIST_PANE), 0);
  wk_gui_click_label ("Events");
  wk_gui_wait (wk_gui_find_label ("23 events"));
  assert_int_equal (count_widgets (GTK_WIDGET (gui.page), WK_TYPE_LIST_PANE), 1);
}

static void
a_hidden_table_and_closed_lists_keep_no_cells (void **state)
{
  GtkWidget *pane;

  open_small_trace ();
  pane = wk_gui_find_widget (WK_TYPE_LIST_PANE);
  wk_gui_tick ("All Names", "sched_wakeup");
  wk_gui_wait (wk_gui_cell (WAKEUP_DATA));
  wk_gui_activate ("show-details");
  wk_gui_wait (count_widgets (pane, GTK_TYPE_INSCRIPTION) == 0);
  show_pane ();
  wk_gui_wait (wk_gui_cell (WAKEUP_DATA));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (an_expression_keeps_the_lines_that_match),
    wk_gui_test (a_trace_with_no_cpus_has_no_column_for_them),
    wk_gui_test (a_bad_expression_shows_why_until_it_is_mended),
    wk_gui_test (ticks_add_up_within_a_list_and_narrow_across_lists),
    wk_gui_test (the_visible_range_follows_the_timeline),
    wk_gui_test (activating_a_row_brings_its_event_into_view),
    wk_gui_test (the_list_goes_to_what_was_selected_even_while_it_was_hidden),
    wk_gui_test (going_to_a_time_scrolls_the_list),
    wk_gui_test (a_copy_has_rows_that_were_never_on_screen),
    wk_gui_test (the_pane_is_built_when_it_is_first_shown),
    wk_gui_test (a_hidden_table_and_closed_lists_keep_no_cells),
  };

  return wk_gui_run_tests (tests);
}
