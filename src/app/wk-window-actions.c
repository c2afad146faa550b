/* The window's actions: one for each command, some that take an argument, and some whose state
 * tells a script what the window shows. */

#include "wk-commands.h"
#include "wk-page-compare.h"
#include "wk-page-find.h"
#include "wk-window-private.h"

static GSimpleAction *
lookup (WkWindow *self, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), name));
}

static void
run_command (GAction *action, GVariant *parameter, gpointer window)
{
  const WkCommand *command = g_object_get_data (G_OBJECT (action), "command");

  /* There is none while its only tab is being dragged. */
  if (wk_window_get_page (window) != NULL)
    command->run (wk_window_get_page (window), command->argument);
}

/* ---- With an argument ---- */

/* Returns FALSE for a range that no trace can have. */
static gboolean
read_range (GVariant *value, WkRange *range)
{
  g_variant_get (value, "(xx)", &range->start, &range->end);
  return range->start >= 0 && range->start < range->end && range->end <= WK_TIME_MAX;
}

static void
open_file (GSimpleAction *action, GVariant *path, gpointer window)
{
  g_autoptr (GFile) file = g_file_new_for_commandline_arg (g_variant_get_string (path, NULL));

  wk_window_open (window, file, NULL);
}

static void
use_mapping (GSimpleAction *action, GVariant *path, gpointer window)
{
  GPtrArray *files = g_ptr_array_new_with_free_func (g_object_unref);

  g_ptr_array_add (files, g_file_new_for_commandline_arg (g_variant_get_string (path, NULL)));
  wk_window_take_files (window, files, TRUE);
}

static void
compare_with (GSimpleAction *action, GVariant *path, gpointer window)
{
  g_autoptr (GFile) file = g_file_new_for_commandline_arg (g_variant_get_string (path, NULL));

  wk_page_compare_with (wk_window_get_page (window), file);
}

static void
go_to (GSimpleAction *action, GVariant *text, gpointer window)
{
  WkSession *session = wk_window_get_page (window)->session;
  g_autoptr (GError) error = NULL;
  WkTime time;

  if (wk_time_in_trace (wk_session_get_trace (session), g_variant_get_string (text, NULL), &time,
                        &error))
    wk_session_go_to_time (session, time);
  else
    wk_session_message (session, error->message);
}

static void
find (GSimpleAction *action, GVariant *text, gpointer window)
{
  WkPage *page = wk_window_get_page (window);

  wk_search_bar_open (page->search_bar, g_variant_get_string (text, NULL));
  wk_search_bar_step (page->search_bar, WK_FORWARD);
}

static void
set_track_filter (GSimpleAction *action, GVariant *text, gpointer window)
{
  wk_track_filter_bar_open (wk_window_get_page (window)->track_filter,
                            g_variant_get_string (text, NULL));
}

static void
show_histogram (GSimpleAction *action, GVariant *name, gpointer window)
{
  wk_page_show_histogram_of (wk_window_get_page (window), g_variant_get_string (name, NULL));
}

static void
select_region (GSimpleAction *action, GVariant *value, gpointer window)
{
  WkPage *page = wk_window_get_page (window);
  WkSelection region = { WK_SELECTION_REGION };

  if (!read_range (value, &region.range))
    return;

  wk_session_select (page->session, &region);
  wk_page_show_pane (page, "statistics");
}

static void
set_view (GSimpleAction *action, GVariant *value, gpointer window)
{
  WkRange view;

  if (read_range (value, &view))
    wk_session_set_view (wk_window_get_page (window)->session, view);
}

/* ---- State ---- */

static void
refuse_change (GSimpleAction *action, GVariant *value, gpointer window)
{
}

void
wk_window_update_view_state (WkWindow *self)
{
  WkRange view = wk_session_get_view (self->page->session);

  g_simple_action_set_state (lookup (self, "view"), g_variant_new ("(xx)", view.start, view.end));
}

static void
update_selection_state (WkWindow *self)
{
  static const char *const kinds[] = {
    [WK_SELECTION_NONE] = "none",       [WK_SELECTION_ROW] = "row",
    [WK_SELECTION_EVENT] = "event",     [WK_SELECTION_THREAD] = "thread",
    [WK_SELECTION_PROCESS] = "process", [WK_SELECTION_REGION] = "region",
  };
  WkPage *page = self->page;
  g_autofree char *name = wk_timeline_dup_selected_name (page->timeline);
  WkRange range = { 0, 0 };

  wk_session_get_selected_range (page->session, &range);
  g_simple_action_set_state (lookup (self, "selection"),
                             g_variant_new ("(ssxx)",
                                            kinds[wk_session_get_selection (page->session)->kind],
                                            name != NULL ? name : "", range.start, range.end));
}

void
wk_window_update_actions (WkWindow *self)
{
  static const char *const statuses[] = {
    [WK_STATUS_EMPTY] = "empty",     [WK_STATUS_LOADING] = "loading",
    [WK_STATUS_PREVIEW] = "preview", [WK_STATUS_PARTIAL] = "partial",
    [WK_STATUS_READY] = "ready",     [WK_STATUS_ERROR] = "error",
  };
  static const char *const need_a_trace[] = { "go-to",       "find",          "track-filter",
                                              "histogram",   "select-region", "view",
                                              "add-note",    "save-notes-to", "save-layout",
                                              "apply-layout" };
  WkPage *page = self->page;
  gboolean loading = wk_page_is_loading (page);
  const WkTrace *trace = wk_session_get_trace (page->session);
  const gboolean met[WK_N_NEEDS] = {
    [WK_NEEDS_NOTHING] = TRUE,
    [WK_NEEDS_TABS] = adw_tab_view_get_n_pages (self->tabs) > 1,
    [WK_NEEDS_CLOSED_TAB] = wk_tabs_can_reopen (),
    [WK_NEEDS_FILE] = wk_page_has_file (page) && !loading,
    [WK_NEEDS_LOADING] = loading,
    [WK_NEEDS_ANY_TRACE] = trace != NULL,
    [WK_NEEDS_TRACE] = trace != NULL && !wk_page_is_timeless (page),
    [WK_NEEDS_WHOLE_TRACE] = page->status == WK_STATUS_READY,
    [WK_NEEDS_REPORTS] = trace != NULL && trace->n_matrix_reports > 0,
    [WK_NEEDS_NOTICES] = gtk_widget_get_visible (GTK_WIDGET (page->notices)),
    [WK_NEEDS_LOG] = wk_page_lists_pane (page, "log"),
    [WK_NEEDS_ROW] = wk_session_get_selection (page->session)->kind == WK_SELECTION_ROW,
    [WK_NEEDS_NOTE] = wk_session_get_note (page->session) != NULL,
    [WK_NEEDS_PAST] = wk_session_can_retrace (page->session, WK_HEADING_BACK),
    [WK_NEEDS_FUTURE] = wk_session_can_retrace (page->session, WK_HEADING_FORWARD),
  };

  for (guint i = 0; i < wk_n_commands; i++)
    g_simple_action_set_enabled (lookup (self, wk_commands[i].action),
                                 wk_commands[i].need == WK_NEEDS_CALLS
                                     ? wk_calls_pane_can_run (page->calls, wk_commands[i].argument)
                                     : met[wk_commands[i].need]);
  for (guint i = 0; i < G_N_ELEMENTS (need_a_trace); i++)
    g_simple_action_set_enabled (lookup (self, need_a_trace[i]), met[WK_NEEDS_TRACE]);
  g_simple_action_set_enabled (lookup (self, "compare-with"), met[WK_NEEDS_WHOLE_TRACE]);

  g_simple_action_set_state (lookup (self, "status"),
                             g_variant_new_string (statuses[page->status]));
  update_selection_state (self);
}

void
wk_window_init_actions (WkWindow *self)
{
  static const GActionEntry entries[] = {
    { "open-file", open_file, "s" },
    { "use-mapping", use_mapping, "s" },
    { "compare-with", compare_with, "s" },
    { "go-to", go_to, "s" },
    { "find", find, "s" },
    { "track-filter", set_track_filter, "s" },
    { "histogram", show_histogram, "s" },
    { "select-region", select_region, "(xx)" },
    { "view", NULL, "(xx)", "(int64 0, int64 0)", set_view },
    { "status", NULL, NULL, "'empty'", refuse_change },
    { "selection", NULL, NULL, "('none', '', int64 0, int64 0)", refuse_change },
  };

  for (guint i = 0; i < wk_n_commands; i++)
    {
      g_autoptr (GSimpleAction) action = g_simple_action_new (wk_commands[i].action, NULL);

      g_object_set_data (G_OBJECT (action), "command", (gpointer) &wk_commands[i]);
      g_signal_connect (action, "activate", G_CALLBACK (run_command), self);
      g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
    }
  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  wk_window_init_place_actions (self);
}
