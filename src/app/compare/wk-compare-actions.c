/* The window's actions. Those that a trace's window has too bear the same names, which gives them
 * the same keys, and makes the timeline's context menu work. */

#include <glib/gi18n.h>

#include "wk-commands.h"
#include "wk-compare-window-private.h"
#include "wk-page-compare.h"
#include "wk-table-share.h"
#include "wk-windows.h"

/* Arguments of the actions. */
enum
{
  VIEW_TABLES,
  VIEW_FLAME,
  VIEW_TIMELINES,
};

enum
{
  PANE_DETAILS,
  PANE_WHY,
  PANE_CALLS,
};

/* ---- The window ---- */

static void
show_view (WkCompareWindow *self, int view)
{
  static const char *const names[] = {
    [VIEW_TABLES] = "tables", [VIEW_FLAME] = "flame", [VIEW_TIMELINES] = "timelines"
  };

  wk_compare_window_show_view (self, names[view]);
}

static void
swap (WkCompareWindow *self, int unused)
{
  wk_compare_window_swap (self);
}

static void
focus_filter (WkCompareWindow *self, int unused)
{
  wk_compare_window_show_view (self, "tables");
  gtk_widget_grab_focus (GTK_WIDGET (self->filter));
}

static void
close_window (WkCompareWindow *self, int unused)
{
  gtk_window_close (GTK_WINDOW (self));
}

static void
quit (WkCompareWindow *self, int unused)
{
  wk_close_all_windows (gtk_window_get_application (GTK_WINDOW (self)));
}

static void
share_table (WkCompareWindow *self, int how)
{
  wk_table_share (GTK_WIDGET (self->table), how);
}

static void
copy_function (WkCompareWindow *self, int unused)
{
  wk_compare_window_copy_function (self);
}

static void
go_to_function (WkCompareWindow *self, int unused)
{
  wk_compare_window_go_to_function (self);
}

static void
reset_flame (WkCompareWindow *self, int unused)
{
  wk_flame_chart_zoom_out (self->flame);
}

/* ---- The timelines ---- */

static WkTimeline *
pointed (WkCompareWindow *self)
{
  return wk_compare_window_active_lane (self, TRUE)->timeline;
}

static WkTimeline *
focused (WkCompareWindow *self)
{
  return wk_compare_window_active_lane (self, FALSE)->timeline;
}

static void
align (WkCompareWindow *self, int alignment)
{
  wk_compare_window_align (self, alignment);
}

static void
turn_to_other_side (WkCompareWindow *self, int unused)
{
  self->active_side = focused (self) == self->lanes[WK_BEFORE].timeline ? WK_AFTER : WK_BEFORE;
  wk_compare_window_show_view (self, "timelines");
  wk_compare_window_update_actions (self);
}

static void
move (WkCompareWindow *self, int motion)
{
  wk_timeline_move (pointed (self), motion);
}

static void
zoom_to_selection (WkCompareWindow *self, int unused)
{
  wk_timeline_zoom_to_selection (focused (self));
}

static void
zoom_to_fit (WkCompareWindow *self, int unused)
{
  WkSession *session = self->lanes[WK_AFTER].session;

  wk_session_set_view (session, wk_session_get_bounds (session));
}

static void
scroll (WkCompareWindow *self, int tenths)
{
  wk_timeline_scroll_pages (focused (self), tenths / 10.0);
}

static void
step (WkCompareWindow *self, int way)
{
  wk_timeline_step (focused (self), way);
}

static void
walk_tracks (WkCompareWindow *self, int direction)
{
  wk_timeline_walk_tracks (focused (self), direction);
}

static void
follow_arrow (WkCompareWindow *self, int direction)
{
  wk_timeline_follow_arrow (focused (self), direction);
}

static void
show_menu (WkCompareWindow *self, int unused)
{
  wk_timeline_show_selection_menu (focused (self));
}

static void
toggle_pinned (WkCompareWindow *self, int unused)
{
  wk_timeline_toggle_pinned (pointed (self));
}

static void
toggle_expanded (WkCompareWindow *self, int unused)
{
  wk_timeline_toggle_expanded (pointed (self));
}

static void
toggle_stages (WkCompareWindow *self, int unused)
{
  wk_timeline_toggle_stages (focused (self));
}

static void
expand_groups (WkCompareWindow *self, int expanded)
{
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    wk_timeline_set_groups_expanded (self->lanes[side].timeline, expanded);
}

static void
copy_name (WkCompareWindow *self, int unused)
{
  g_autofree char *name = wk_timeline_dup_selected_name (focused (self));

  if (name != NULL)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), name);
}

static void
escape (WkCompareWindow *self, int unused)
{
  if (!wk_timeline_cancel_drag (focused (self)) && !wk_timeline_unpin_path (focused (self)))
    wk_compare_window_show_view (self, "tables");
}

/* The panes are in the trace's own tab. */
static void
show_in_tab (WkCompareWindow *self, int pane)
{
  static const char *const panes[] = {
    [PANE_DETAILS] = "details", [PANE_WHY] = "why", [PANE_CALLS] = "calls"
  };

  if (!wk_show_in_tab (gtk_window_get_application (GTK_WINDOW (self)),
                       wk_compare_window_active_lane (self, FALSE)->session, panes[pane]))
    wk_compare_window_show_message (self, _("This trace’s tab was closed or reloaded"));
}

/* ---- The table of actions ---- */

typedef struct
{
  const char *name;
  void (*run) (WkCompareWindow *self, int argument);
  int argument;
  const char *view; /* the only one in which it can run, or NULL */
} Action;

static const Action actions[] = {
  { "show-tables", show_view, VIEW_TABLES },
  { "show-flame", show_view, VIEW_FLAME },
  { "show-timelines", show_view, VIEW_TIMELINES },
  { "swap", swap },
  { "search", focus_filter },
  { "next-tab", wk_compare_window_step_table, 1 },
  { "previous-tab", wk_compare_window_step_table, -1 },
  { "close", close_window },
  { "close-tab", close_window },
  { "quit", quit },

  { "copy-table-csv", share_table, WK_SHARE_COPY_CSV, "tables" },
  { "copy-table-markdown", share_table, WK_SHARE_COPY_MARKDOWN, "tables" },
  { "save-table-csv", share_table, WK_SHARE_SAVE_CSV, "tables" },
  { "save-table-markdown", share_table, WK_SHARE_SAVE_MARKDOWN, "tables" },

  { "copy-function", copy_function, 0, "flame" },
  { "next-call", go_to_function, 0, "flame" },
  { "reset-call-zoom", reset_flame, 0, "flame" },

  { "align-start", align, WK_ALIGN_ON_START, "timelines" },
  { "align-frame", align, WK_ALIGN_ON_FRAME, "timelines" },
  { "align-startup", align, WK_ALIGN_ON_STARTUP, "timelines" },
  { "align-selections", align, WK_ALIGN_ON_SELECTIONS, "timelines" },
  { "align-match", align, WK_ALIGN_ON_MATCH, "timelines" },
  { "other-side", turn_to_other_side, 0, "timelines" },
  { "zoom-in", move, WK_MOTION_ZOOM_IN, "timelines" },
  { "zoom-out", move, WK_MOTION_ZOOM_OUT, "timelines" },
  { "pan-left", move, WK_MOTION_PAN_LEFT, "timelines" },
  { "pan-right", move, WK_MOTION_PAN_RIGHT, "timelines" },
  { "zoom-to-selection", zoom_to_selection, 0, "timelines" },
  { "zoom-to-fit", zoom_to_fit, 0, "timelines" },
  { "page-up", scroll, -9, "timelines" },
  { "page-down", scroll, 9, "timelines" },
  { "scroll-to-top", scroll, -G_MAXINT, "timelines" },
  { "scroll-to-bottom", scroll, G_MAXINT, "timelines" },
  { "select-previous", step, WK_NEIGHBOUR_PREVIOUS, "timelines" },
  { "select-next", step, WK_NEIGHBOUR_NEXT, "timelines" },
  { "select-parent", step, WK_NEIGHBOUR_PARENT, "timelines" },
  { "select-child", step, WK_NEIGHBOUR_CHILD, "timelines" },
  { "previous-track", walk_tracks, WK_BACKWARD, "timelines" },
  { "next-track", walk_tracks, WK_FORWARD, "timelines" },
  { "follow-back", follow_arrow, WK_BACKWARD, "timelines" },
  { "follow-forward", follow_arrow, WK_FORWARD, "timelines" },
  { "context-menu", show_menu, 0, "timelines" },
  { "toggle-pin", toggle_pinned, 0, "timelines" },
  { "toggle-expand", toggle_expanded, 0, "timelines" },
  { "toggle-stages", toggle_stages, 0, "timelines" },
  { "expand-all", expand_groups, TRUE, "timelines" },
  { "collapse-all", expand_groups, FALSE, "timelines" },
  { "copy-name", copy_name, 0, "timelines" },
  { "escape", escape, 0, "timelines" },
  { "show-details", show_in_tab, PANE_DETAILS, "timelines" },
  { "show-why", show_in_tab, PANE_WHY, "timelines" },
  { "show-calls", show_in_tab, PANE_CALLS, "timelines" },
};

static void
run_action (GAction *action, GVariant *parameter, gpointer window)
{
  const Action *own = g_object_get_data (G_OBJECT (action), "action");

  own->run (window, own->argument);
}

void
wk_compare_window_update_actions (WkCompareWindow *self)
{
  for (const Action *own = actions; own < actions + G_N_ELEMENTS (actions); own++)
    g_simple_action_set_enabled (
        G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), own->name)),
        (own->view == NULL || wk_compare_window_shows (self, own->view)) &&
            (own->run != align || wk_compare_window_can_align (self, own->argument)));
}

static void
change_option (GSimpleAction *action, GVariant *value, gpointer window)
{
  WkCompareWindow *self = window;

  if (g_str_equal (g_action_get_name (G_ACTION (action)), "same-work"))
    self->request.same_work = g_variant_get_boolean (value);
  else
    self->request.exact_names = g_variant_get_boolean (value);
  g_simple_action_set_state (action, value);
  wk_compare_window_run (self);
}

/* ---- Keys ---- */

static gboolean
on_key_pressed (WkCompareWindow *self, guint keyval, guint keycode, GdkModifierType state)
{
  const WkCommand *command = wk_command_for_key (GTK_WINDOW (self), keyval, keycode, state);

  return wk_held_keys_press (&self->held_keys, command, keycode, pointed (self));
}

void
wk_compare_window_init_actions (WkCompareWindow *self)
{
  static const GActionEntry options[] = {
    { "same-work", NULL, NULL, "false", change_option },
    { "exact-names", NULL, NULL, "false", change_option },
  };
  GtkEventController *keys = gtk_event_controller_key_new ();

  for (const Action *own = actions; own < actions + G_N_ELEMENTS (actions); own++)
    {
      g_autoptr (GSimpleAction) action = g_simple_action_new (own->name, NULL);

      g_object_set_data (G_OBJECT (action), "action", (gpointer) own);
      g_signal_connect (action, "activate", G_CALLBACK (run_action), self);
      g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
    }
  g_action_map_add_action_entries (G_ACTION_MAP (self), options, G_N_ELEMENTS (options), self);

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  wk_held_keys_init (&self->held_keys, GTK_WINDOW (self), keys);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  g_signal_connect_object (self->views, "notify::visible-child",
                           G_CALLBACK (wk_compare_window_update_actions), self, G_CONNECT_SWAPPED);
}
