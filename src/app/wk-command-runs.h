/* What the rows of the table of commands run, unless a feature has its own function. */

#pragma once

#include "wk-page.h"

/* For wk_run_show_pane (): the panes that take no more than raising. */
typedef enum
{
  WK_SHOW_DETAILS,
  WK_SHOW_STATISTICS,
  WK_SHOW_EVENTS,
  WK_SHOW_SQL,
  WK_SHOW_LOG,
} WkShownPane;

void wk_run_choose_file (WkPage *page, int wants_mapping);
void wk_run_show_recent (WkPage *page, int unused);
void wk_run_open_example (WkPage *page, int unused);
void wk_run_record (WkPage *page, int unused);
void wk_run_reload (WkPage *page, int unused);
void wk_run_cancel_loading (WkPage *page, int unused);
void wk_run_show_properties (WkPage *page, int unused);
void wk_run_show_notices (WkPage *page, int unused);
void wk_run_show_palette (WkPage *page, int unused);
void wk_run_show_shortcuts (WkPage *page, int unused);
void wk_run_show_preferences (WkPage *page, int unused);
void wk_run_show_about (WkPage *page, int unused);
void wk_run_set_style (WkPage *page, int style);
void wk_run_color_by (WkPage *page, int by);
void wk_run_toggle_color_blind (WkPage *page, int unused);
void wk_run_close_window (WkPage *page, int unused);
void wk_run_quit (WkPage *page, int unused);
void wk_run_move (WkPage *page, int motion);
void wk_run_zoom_to_selection (WkPage *page, int unused);
void wk_run_zoom_to_fit (WkPage *page, int unused);
void wk_run_scroll_page (WkPage *page, int sign);
void wk_run_scroll_to_end (WkPage *page, int sign);
void wk_run_ask_for_time (WkPage *page, int unused);
void wk_run_retrace (WkPage *page, int heading);
void wk_run_step (WkPage *page, int way);
void wk_run_walk_tracks (WkPage *page, int direction);
void wk_run_change_region (WkPage *page, int change);
void wk_run_show_menu (WkPage *page, int unused);
void wk_run_follow_arrow (WkPage *page, int direction);
void wk_run_mark (WkPage *page, int unused);
void wk_run_copy_name (WkPage *page, int unused);
void wk_run_escape (WkPage *page, int unused);
void wk_run_go_to_late_frame (WkPage *page, int direction);
void wk_run_show_why (WkPage *page, int unused);
void wk_run_toggle_path (WkPage *page, int unused);
void wk_run_toggle_stages (WkPage *page, int unused);
void wk_run_toggle_vsync (WkPage *page, int unused);
void wk_run_toggle_findings (WkPage *page, int unused);
void wk_run_show_calls (WkPage *page, int unused);
void wk_run_run_in_calls (WkPage *page, int command);
void wk_run_open_search (WkPage *page, int unused);
void wk_run_step_search (WkPage *page, int direction);
void wk_run_toggle_pinned (WkPage *page, int unused);
void wk_run_toggle_expanded (WkPage *page, int unused);
void wk_run_expand_groups (WkPage *page, int expanded);
void wk_run_resize_names (WkPage *page, int direction);
void wk_run_toggle_pane (WkPage *page, int unused);
void wk_run_toggle_pane_size (WkPage *page, int unused);
void wk_run_show_pane (WkPage *page, int pane);
void wk_run_focus_timeline (WkPage *page, int unused);
