/* Usage: bench-window FILE
 * Opens a trace in the real window and runs its commands. It prints the longest turn of the main
 * loop that each caused, and fails if any held the GTK thread for too long. */

#include <stdlib.h>

#include "wk-bench.h"
#include "wk-gui-pane.h"
#include "wk-sql-editor.h"

#define MOST_HELD_MS 50.0
#define SCREEN_WIDTH 1400
#define SCREEN_HEIGHT 900

/* Longer than any delay after which the window starts work of its own. */
#define QUIET_MS 150
#define PATIENCE_SECONDS "1800"

/* ---- Turns. One lasts from the end of a poll to the start of the next. ---- */

static WkElapsed turn_began;
static WkElapsed longest;

static void
end_turn (void)
{
  const WkElapsed turn = wk_bench_since (turn_began);

  longest.wall = MAX (longest.wall, turn.wall);
  longest.thread = MAX (longest.thread, turn.thread);
}

static int
poll_between_turns (GPollFD *files, guint count, int timeout)
{
  int ready;

  end_turn ();
  ready = g_poll (files, count, timeout);
  turn_began = wk_bench_now ();
  return ready;
}

/* Whether a thread runs, waits to or waits for the disk. The opening thread is left out, since it
 * goes on to check the index while the user works. */
static gboolean
has_busy_worker (void)
{
  g_autoptr (GDir) threads = g_dir_open ("/proc/self/task", 0, NULL);
  const char *tid;

  while ((tid = g_dir_read_name (threads)) != NULL)
    {
      g_autofree char *path = g_build_filename ("/proc/self/task", tid, "stat", NULL);
      g_autofree char *stat = NULL;

      if (g_ascii_strtoll (tid, NULL, 10) != getpid () &&
          g_file_get_contents (path, &stat, NULL, NULL) && strstr (stat, "(wk-open)") == NULL &&
          (strstr (stat, ") R ") != NULL || strstr (stat, ") D ") != NULL))
        return TRUE;
    }
  return FALSE;
}

/* Returns when the window last had work to do. */
static double
wait_for_quiet (void)
{
  double last_busy = wk_bench_now ().wall;

  for (double now = last_busy; now - last_busy < QUIET_MS;)
    {
      g_main_context_iteration (NULL, TRUE);
      now = wk_bench_now ().wall;
      if (has_busy_worker () || wk_gui_status_is ("loading") || wk_gui_status_is ("preview") ||
          (wk_gui_trace () != NULL && !wk_page_is_settled (gui.page)))
        last_busy = now;
    }
  return last_busy;
}

/* ---- Steps that are no actions ---- */

static void
open_trace (const char *path)
{
  wk_window_open_path (gui.window, path);
  wk_gui_follow_tab ();
}

static void
sweep_pointer (const char *unused)
{
  for (int y = 60; y < gtk_widget_get_height (GTK_WIDGET (gui.timeline)); y += 60)
    wk_gui_point_at (wk_gui_timeline_point (300 + y / 2.0, y));
}

static void
select_first_of (const char *what)
{
  const WkSelection selection = { g_str_equal (what, "thread") ? WK_SELECTION_THREAD
                                                               : WK_SELECTION_PROCESS,
                                  1 };

  wk_session_go_to (gui.session, &selection);
}

static void
select_in_longest_lane (const char *unused)
{
  const WkTrace *trace = wk_gui_trace ();
  const WkLane *most = trace->lanes;

  for (const WkLane *lane = most; lane < trace->lanes + trace->n_lanes; lane++)
    if (lane->end - lane->first > most->end - most->first &&
        trace->tracks[lane->track].type != WK_TRACK_THREAD_WAKES &&
        trace->tracks[lane->track].type != WK_TRACK_PROCESS_LOAD)
      most = lane;
  wk_session_go_to (
      gui.session, &(WkSelection){ WK_SELECTION_ROW, most->first + (most->end - most->first) / 2 });
}

static void
sort_table (const char *unused)
{
  GtkWidget *table = wk_gui_find_widget (WK_TYPE_TABLE);

  if (table == NULL)
    return;
  wk_table_set_sort (WK_TABLE (table), 0, TRUE);
  g_signal_emit_by_name (table, "sort-changed");
}

static void
run_query (const char *sql)
{
  GtkWidget *editor = wk_gui_find_widget (WK_TYPE_SQL_EDITOR);

  if (editor == NULL)
    return;
  wk_sql_editor_replace (WK_SQL_EDITOR (editor), sql);
  wk_gui_press ("ctrl+Return");
}

/* ---- The tour ---- */

typedef struct
{
  const char *name;
  void (*run) (const char *name); /* NULL if that is an action */
} Step;

/* clang-format off */
static const Step steps[] = {
  { "point", sweep_pointer },
  { "zoom-in" }, { "pan-right" }, { "zoom-to-fit" }, { "page-down" }, { "scroll-to-top" },
  { "next-late-frame" }, { "show-details" }, { "show-why" }, { "toggle-path" }, { "toggle-stages" },
  { "toggle-stages" }, { "toggle-vsync" }, { "previous-late-frame" }, { "select-time" },
  { "escape" }, { "zoom-to-fit" }, { "toggle-vsync" }, { "show-details" },
  { "longest lane", select_in_longest_lane }, { "select-next" }, { "select-child" },
  { "follow-back" }, { "toggle-pin" }, { "move-track-down" }, { "make-track-taller" },
  { "next-track" }, { "hide-track" }, { "show-hidden-tracks" },
  { "thread", select_first_of }, { "process", select_first_of }, { "toggle-expand" },
  { "expand-all" }, { "scroll-to-bottom" }, { "point", sweep_pointer }, { "previous-track" },
  { "zoom-to-fit" }, { "select-view" }, { "region-add-above" }, { "select-time" },
  { "show-statistics" }, { "sort", sort_table }, { "keep-mark" }, { "Escape", wk_gui_press },
  { "show-calls" }, { "show-flame-chart" }, { "show-top-down" }, { "expand-heaviest" },
  { "show-bottom-up" }, { "sort", sort_table }, { "show-classes" }, { "sort", sort_table },
  { "show-call-chart" }, { "show-events" }, { "show-log" },
  { "save-layout('all')" }, { "collapse-all" }, { "apply-layout('all')" }, { "reset-tracks" },
  { "escape" }, { "find('a')" }, { "search-next" }, { "search-previous" }, { "show-results" },
  { "toggle-only-matches" }, { "toggle-only-matches" }, { "show-histogram" }, { "escape" },
  { "track-filter('e')" }, { "track-filter('')" },
  { "color-by-process" }, { "color-by-name" }, { "toggle-findings" }, { "toggle-findings" },
  { "show-sql" }, { "SELECT * FROM slice LIMIT 100000", run_query }, { "focus-timeline" },
  { "copy-view" }, { "expand-all" }, { "reload" }, { "close-tab" },
};
/* clang-format on */

/* Returns the longest turn of @step and of all that it set off. */
static WkElapsed
take (const Step *step)
{
  g_autofree char *action = g_strndup (step->name, strcspn (step->name, "("));
  const WkElapsed start = turn_began = wk_bench_now ();
  double end;

  longest = (WkElapsed){ 0 };
  if (step->run != NULL)
    step->run (step->name);
  else if (g_action_group_get_action_enabled (G_ACTION_GROUP (gui.window), action))
    wk_gui_activate (step->name);
  else
    return longest;

  wk_gui_follow_tab ();
  end = wait_for_quiet ();
  g_print ("  %-34.34s %7.1f %7.1f %9.0f %6.0f%s\n", step->name, longest.wall, longest.thread,
           end - start.wall, wk_bench_memory_mb ("self"),
           longest.thread > MOST_HELD_MS ? "  MISSED" : "");
  return longest;
}

int
main (int argc, char **argv)
{
  const double stolen = wk_bench_stolen_ms ();
  WkElapsed worst;
  gboolean ok;

  if (argc != 2)
    {
      g_printerr ("Usage: bench-window FILE\n");
      return WK_BENCH_EXIT_USAGE;
    }

  g_setenv ("WK_GUI_PATIENCE", PATIENCE_SECONDS, FALSE);
  wk_gui_start_on (SCREEN_WIDTH, SCREEN_HEIGHT, 1);
  wk_gui_set_up (NULL);
  /* An empty tab stays, so that closing the trace's leaves the window open. */
  wk_gui_activate ("new-tab");
  wk_gui_follow_tab ();
  wait_for_quiet ();
  /* As in a running application, where what is large is freed on a worker. */
  g_main_context_acquire (NULL);
  g_main_context_set_poll_func (NULL, poll_between_turns);

  g_print ("  %-34s %7s %7s %9s %6s\n", "Longest turn, in ms", "wall", "CPU", "done in", "MB");
  worst = take (&(Step){ argv[1], open_trace });
  if (!wk_gui_status_is ("ready"))
    g_error ("%s did not open", argv[1]);
  for (guint i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      const WkElapsed turn = take (&steps[i]);

      worst = (WkElapsed){ MAX (worst.wall, turn.wall), MAX (worst.thread, turn.thread) };
    }

  g_print ("  Meanwhile a host kept the cores waiting for %.0f ms\n",
           wk_bench_stolen_ms () - stolen);
  ok = wk_bench_meets ("held", worst.thread, MOST_HELD_MS, "ms of CPU");
  ok &= wk_bench_meets ("held", worst.wall, MOST_HELD_MS, "ms");
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
