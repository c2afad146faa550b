#include "wk-gui-pane.h"
#include "wk-sql-editor.h"
#include "wk-sql-pane.h"

#define NUMBERS "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "

static void
open_small_trace (void)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_show_pane ("sql", WK_TYPE_SQL_PANE);
}

static GtkTextBuffer *
buffer (void)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (wk_gui_pane_widget (WK_TYPE_SQL_EDITOR)));
}

static void
run (const char *sql)
{
  wk_sql_editor_replace (WK_SQL_EDITOR (wk_gui_pane_widget (WK_TYPE_SQL_EDITOR)), sql);
  wk_gui_press ("ctrl+Return");
}

static void
typing_a_query_leaves_the_timeline_alone (void **state)
{
  WkRange view;

  open_small_trace ();
  view = wk_gui_view ();
  wk_gui_fill (WK_TYPE_SQL_EDITOR, "select name from slice where dur / 1000000 = 12 and id >= 0");
  wk_gui_click_label ("Run");
  wk_gui_wait (wk_gui_find_label ("2 rows in") && wk_gui_cell ("serve <b>&"));
  assert_non_null (wk_gui_cell ("Choreographer#doFrame"));
  assert_int_equal (wk_gui_view ().start, view.start);
  assert_int_equal (wk_gui_view ().end, view.end);
}

static void
an_error_is_placed_in_the_whole_text_when_a_part_runs (void **state)
{
  GtkTextIter start;
  GtkTextIter end;

  open_small_trace ();
  run ("nonsense;\nSELECT '汉字', duration FROM slice");
  wk_gui_wait (wk_gui_find_label ("Line 1, column 1: near \"nonsense\": syntax error"));

  gtk_text_buffer_get_iter_at_line (buffer (), &start, 1);
  gtk_text_buffer_get_end_iter (buffer (), &end);
  gtk_text_buffer_select_range (buffer (), &start, &end);
  wk_gui_press ("ctrl+Return");
  wk_gui_wait (wk_gui_find_label ("Line 2, column 14: no such column: duration"));

  run ("SELECT 'mended'");
  wk_gui_wait (wk_gui_cell ("mended"));
  assert_null (wk_gui_find_label ("no such column"));
}

static void
cancel_stops_an_endless_query_and_keeps_its_rows (void **state)
{
  open_small_trace ();
  run (NUMBERS "SELECT 'row ' || i FROM n WHERE i <= 3");
  wk_gui_wait (wk_gui_cell ("row 3"));
  wk_gui_click_label ("Cancel");
  wk_gui_wait (wk_gui_find_label ("Stopped after 3 rows"));
  assert_non_null (wk_gui_cell ("row 3"));

  run (NUMBERS "SELECT count(*) FROM n");
  wk_gui_wait (wk_gui_find_label ("Cancel"));
  wk_gui_press ("Escape");
  wk_gui_wait (wk_gui_find_label ("Stopped after 0 rows"));
}

static void
the_end_key_reaches_the_last_of_a_million_rows (void **state)
{
  open_small_trace ();
  run (NUMBERS "SELECT i FROM n LIMIT 1000000");
  wk_gui_wait (wk_gui_find_label ("1000000 rows in"));
  wk_gui_click_cell ("2");
  wk_gui_press ("End");
  wk_gui_wait (wk_gui_cell ("1000000"));
  assert_int_equal (wk_table_get_cursor (wk_gui_table ()), 999999);
}

static void
a_title_sorts_the_rows (void **state)
{
  g_auto (GStrv) lines = NULL;

  open_small_trace ();
  run ("SELECT name, dur / 1000000 AS length FROM slice WHERE name = 'draw' ORDER BY ts");
  wk_gui_wait (wk_gui_find_label ("3 rows in"));
  wk_gui_click_label ("length");
  wk_gui_wait (wk_table_get_sort (wk_gui_table (), NULL) == 1 && wk_gui_find_label ("3 rows in"));
  lines = wk_gui_copy_table ();
  assert_string_equal (lines[0], "name\tlength");
  assert_string_equal (lines[1], "draw\t8");
  assert_string_equal (lines[3], "draw\t4");
}

static void
rows_lead_to_the_timeline (void **state)
{
  open_small_trace ();
  run ("SELECT id, name FROM slice WHERE name = 'measure'");
  wk_gui_click_cell ("measure");
  wk_gui_wait (wk_gui_selected_row () == wk_gui_find_slice ("measure"));

  wk_session_set_view (gui.session, (WkRange){ wk_gui_ms (70), wk_gui_ms (80) });
  run ("SELECT 'a span', 100030000000 AS ts, 5000000 AS dur");
  wk_gui_click_cell ("a span");
  wk_gui_press ("Return");
  wk_gui_wait (wk_gui_view ().start <= wk_gui_ms (30));
  assert_int_equal (wk_gui_selection ()->kind, WK_SELECTION_REGION);
  assert_int_equal (wk_gui_selection ()->range.start, wk_gui_ms (30));
  assert_int_equal (wk_gui_selection ()->range.end, wk_gui_ms (35));
}

/* Returns what the timeline shows of another trace at @time; .trace is NULL if nothing. */
static WkHit
hit_result (WkTime time)
{
  const WkScene *scene = wk_timeline_get_scene (gui.timeline);

  for (int y = 0; y < wk_scene_spec (scene)->height; y++)
    {
      WkHit hit = wk_scene_hit (scene, wk_scene_x_of (scene, time), y, NULL);

      if (hit.trace != NULL && hit.trace != wk_gui_trace () && hit.row != WK_NONE)
        return hit;
    }
  return (WkHit){ 0 };
}

static void
a_result_becomes_a_track (void **state)
{
  WkHit hit;

  open_small_trace ();
  run ("SELECT ts, dur, upper(name) AS name FROM slice WHERE name = 'draw'");
  wk_gui_wait (wk_gui_find_label ("3 rows in"));
  wk_gui_click_label ("Show as Track");
  wk_gui_wait (hit_result (wk_gui_ms (57)).trace != NULL);
  wk_gui_settle ();
  hit = hit_result (wk_gui_ms (57));
  g_assert (hit.trace != NULL);
  assert_int_equal (wk_row_start (hit.trace, hit.row), wk_gui_ms (54));
  assert_string_equal (wk_trace_string (hit.trace, hit.trace->data[hit.row].slice.name), "DRAW");
}

static void
the_lists_run_a_table_an_example_and_an_earlier_query (void **state)
{
  open_small_trace ();
  wk_gui_click_label ("Tables");
  wk_gui_click_label ("Slices on threads");
  wk_gui_wait (wk_gui_find_label ("8 rows in"));

  wk_gui_click_label ("Examples");
  wk_gui_click_label ("CPU time by thread");
  wk_gui_wait (wk_gui_cell ("70000000") && wk_gui_cell ("16000000"));

  wk_gui_click_label ("History");
  wk_gui_click_label ("FROM thread_slice");
  wk_gui_wait (wk_gui_find_label ("8 rows in"));
}

static void
turning_to_the_pane_gives_the_editor_the_keys (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_click_label ("SQL");
  wk_gui_type ("select 1 as q");
  wk_gui_press ("ctrl+Return");
  wk_gui_wait (wk_gui_find_label ("1 row in"));

  wk_gui_press ("Escape q");
  assert_null (wk_gui_find_label ("1 row in"));
  wk_gui_activate ("show-sql");
  assert_true (GTK_IS_TEXT_VIEW (gtk_window_get_focus (GTK_WINDOW (gui.window))));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (typing_a_query_leaves_the_timeline_alone),
    wk_gui_test (an_error_is_placed_in_the_whole_text_when_a_part_runs),
    wk_gui_test (cancel_stops_an_endless_query_and_keeps_its_rows),
    wk_gui_test (the_end_key_reaches_the_last_of_a_million_rows),
    wk_gui_test (a_title_sorts_the_rows),
    wk_gui_test (rows_lead_to_the_timeline),
    wk_gui_test (a_result_becomes_a_track),
    wk_gui_test (the_lists_run_a_table_an_example_and_an_earlier_query),
    wk_gui_test (turning_to_the_pane_gives_the_editor_the_keys),
  };

  return wk_gui_run_tests (tests);
}
