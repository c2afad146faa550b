#include "wk-command-runs.h"

#include <glib/gi18n.h>

#include "wk-coloring.h"
#include "wk-dialogs.h"
#include "wk-page-compare.h"
#include "wk-page-find.h"
#include "wk-page-share.h"
#include "wk-preferences.h"
#include "wk-properties.h"
#include "wk-record-dialog.h"
#include "wk-settings.h"
#include "wk-shortcuts.h"
#include "wk-theme.h"
#include "wk-timeline-tracks.h"
#include "wk-viewport.h"
#include "wk-window-private.h"
#include "wk-windows.h"

/* ---- General ---- */

void
wk_run_choose_file (WkPage *page, int wants_mapping)
{
  wk_show_open_dialog (wk_window_of (page), page->path, wants_mapping);
}

void
wk_run_show_recent (WkPage *page, int unused)
{
  adw_split_button_popup (wk_window_of (page)->open_button);
}

void
wk_run_open_example (WkPage *page, int unused)
{
  wk_window_open_example (wk_window_of (page));
}

void
wk_run_record (WkPage *page, int unused)
{
  wk_show_record_dialog (wk_window_of (page));
}

void
wk_run_reload (WkPage *page, int unused)
{
  wk_page_reload (page);
}

void
wk_run_cancel_loading (WkPage *page, int unused)
{
  wk_page_cancel_loading (page);
}

void
wk_run_show_properties (WkPage *page, int unused)
{
  wk_show_properties (GTK_WINDOW (wk_window_of (page)), wk_session_get_trace (page->session));
}

void
wk_run_show_notices (WkPage *page, int unused)
{
  wk_notices_button_popup (page->notices);
}

void
wk_run_show_palette (WkPage *page, int unused)
{
  wk_page_show_popover (page, GTK_POPOVER (wk_window_of (page)->palette));
}

void
wk_run_show_shortcuts (WkPage *page, int unused)
{
  wk_show_shortcuts (GTK_WINDOW (wk_window_of (page)));
}

void
wk_run_show_preferences (WkPage *page, int unused)
{
  wk_show_preferences (GTK_WINDOW (wk_window_of (page)));
}

void
wk_run_show_about (WkPage *page, int unused)
{
  wk_show_about (GTK_WINDOW (wk_window_of (page)));
}

void
wk_run_set_style (WkPage *page, int style)
{
  g_settings_set_string (wk_settings_get (), "style", wk_style_names[style]);
}

void
wk_run_color_by (WkPage *page, int by)
{
  g_settings_set_string (wk_settings_get (), "color-by", wk_color_by_id (by));
}

void
wk_run_toggle_color_blind (WkPage *page, int unused)
{
  g_settings_set_boolean (wk_settings_get (), "color-blind", !wk_theme_palette ()->is_color_blind);
}

void
wk_run_close_window (WkPage *page, int unused)
{
  gtk_window_close (GTK_WINDOW (wk_window_of (page)));
}

void
wk_run_quit (WkPage *page, int unused)
{
  wk_close_all_windows (gtk_window_get_application (GTK_WINDOW (wk_window_of (page))));
}

/* ---- The view ---- */

void
wk_run_move (WkPage *page, int motion)
{
  wk_timeline_move (wk_page_active_timeline (page, TRUE), motion);
}

void
wk_run_zoom_to_selection (WkPage *page, int unused)
{
  wk_timeline_zoom_to_selection (wk_page_active_timeline (page, TRUE));
}

void
wk_run_zoom_to_fit (WkPage *page, int unused)
{
  if (wk_page_active_timeline (page, TRUE) != page->timeline)
    {
      wk_calls_pane_run (page->calls, WK_CALLS_ZOOM_OUT);
      return;
    }
  wk_session_remember (page->session);
  wk_session_set_view (page->session, wk_view_bounds (wk_session_get_trace (page->session)));
}

void
wk_run_scroll_page (WkPage *page, int sign)
{
  const double with_overlap = 0.9;

  wk_timeline_scroll_pages (wk_page_active_timeline (page, FALSE), sign * with_overlap);
}

void
wk_run_scroll_to_end (WkPage *page, int sign)
{
  wk_timeline_scroll_pages (wk_page_active_timeline (page, FALSE), (double) sign * G_MAXINT);
}

void
wk_run_ask_for_time (WkPage *page, int unused)
{
  wk_page_show_popover (page, GTK_POPOVER (page->go_to_time));
}

void
wk_run_retrace (WkPage *page, int heading)
{
  wk_session_retrace (page->session, heading);
}

/* ---- The selection ---- */

void
wk_run_step (WkPage *page, int way)
{
  wk_timeline_step (wk_page_active_timeline (page, FALSE), way);
}

void
wk_run_walk_tracks (WkPage *page, int direction)
{
  wk_timeline_walk_tracks (page->timeline, direction);
}

void
wk_run_change_region (WkPage *page, int change)
{
  wk_timeline_change_region (page->timeline, change);
}

void
wk_run_show_menu (WkPage *page, int unused)
{
  wk_timeline_show_selection_menu (wk_page_active_timeline (page, FALSE));
}

void
wk_run_follow_arrow (WkPage *page, int direction)
{
  wk_timeline_follow_arrow (page->timeline, direction);
}

void
wk_run_mark (WkPage *page, int unused)
{
  WkRange range;

  if (wk_timeline_get_selected_range (page->timeline, &range))
    wk_session_toggle_mark (page->session, range);
  else
    wk_session_clear_mark (page->session);
}

void
wk_run_copy_name (WkPage *page, int unused)
{
  g_autofree char *name = wk_timeline_dup_selected_name (wk_page_active_timeline (page, FALSE));

  if (name != NULL)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (page)), name);
}

/* Undoes one thing at a time, the most fleeting first. */
void
wk_run_escape (WkPage *page, int unused)
{
  WkRange range;

  if (wk_timeline_cancel_drag (page->timeline))
    return;

  if (wk_search_bar_is_open (page->search_bar))
    wk_search_bar_close (page->search_bar);
  else if (wk_session_get_path (page->session, NULL) != NULL)
    wk_session_set_path (page->session, NULL, NULL);
  else if (wk_timeline_unpin_path (page->timeline))
    return;
  else if (wk_session_get_selection (page->session)->kind != WK_SELECTION_NONE ||
           wk_timeline_get_selected_range (page->timeline, &range))
    wk_session_select (page->session, &(WkSelection){ WK_SELECTION_NONE });
  else if (wk_track_filter_bar_is_open (page->track_filter))
    wk_track_filter_bar_close (page->track_filter);
  else
    wk_session_clear_mark (page->session);
}

/* ---- Frames and causes ---- */

void
wk_run_go_to_late_frame (WkPage *page, int direction)
{
  wk_page_go_to_late_frame (page, direction);
}

void
wk_run_show_why (WkPage *page, int unused)
{
  wk_page_show_why (page);
}

void
wk_run_toggle_path (WkPage *page, int unused)
{
  wk_page_toggle_path (page);
}

void
wk_run_toggle_stages (WkPage *page, int unused)
{
  wk_timeline_toggle_stages (page->timeline);
}

void
wk_run_toggle_vsync (WkPage *page, int unused)
{
  wk_timeline_toggle_vsync (page->timeline);
}

void
wk_run_toggle_findings (WkPage *page, int unused)
{
  wk_page_toggle_findings (page);
}

/* ---- Calls ---- */

void
wk_run_show_calls (WkPage *page, int unused)
{
  wk_page_show_pane (page, "calls");
  gtk_widget_grab_focus (GTK_WIDGET (page->calls));
}

void
wk_run_run_in_calls (WkPage *page, int command)
{
  wk_page_show_pane (page, "calls");
  wk_calls_pane_run (page->calls, command);
}

/* ---- Search, tracks and panes ---- */

void
wk_run_open_search (WkPage *page, int unused)
{
  if (wk_page_is_timeless (page) ||
      (gtk_widget_get_state_flags (GTK_WIDGET (page->calls)) & GTK_STATE_FLAG_FOCUS_WITHIN &&
       wk_calls_pane_can_run (page->calls, WK_CALLS_FIND)))
    wk_calls_pane_run (page->calls, WK_CALLS_FIND);
  else
    wk_search_bar_open (page->search_bar, NULL);
}

void
wk_run_step_search (WkPage *page, int direction)
{
  wk_search_bar_step (page->search_bar, direction);
}

void
wk_run_toggle_pinned (WkPage *page, int unused)
{
  wk_timeline_toggle_pinned (wk_page_active_timeline (page, TRUE));
}

void
wk_run_toggle_expanded (WkPage *page, int unused)
{
  wk_timeline_toggle_expanded (wk_page_active_timeline (page, TRUE));
}

void
wk_run_expand_groups (WkPage *page, int expanded)
{
  wk_timeline_set_groups_expanded (page->timeline, expanded);
}

void
wk_run_resize_names (WkPage *page, int direction)
{
  wk_timeline_resize_names (page->timeline, direction);
}

void
wk_run_toggle_pane (WkPage *page, int unused)
{
  wk_page_toggle_pane (page);
}

void
wk_run_toggle_pane_size (WkPage *page, int unused)
{
  wk_page_toggle_pane_size (page);
}

void
wk_run_show_pane (WkPage *page, int pane)
{
  static const char *const names[] = {
    [WK_SHOW_DETAILS] = "details", [WK_SHOW_STATISTICS] = "statistics",
    [WK_SHOW_EVENTS] = "events",   [WK_SHOW_SQL] = "sql",
    [WK_SHOW_LOG] = "log",
  };

  wk_page_show_pane (page, names[pane]);
}

void
wk_run_focus_timeline (WkPage *page, int unused)
{
  if (!gtk_widget_get_visible (page->flap))
    wk_page_toggle_pane_size (page);
  gtk_widget_grab_focus (GTK_WIDGET (page->timeline));
}
