/* To add to a page, write a wk-page-NAME.c, and call its wk_page_init_NAME () from wk_page_init ().
 *
 *   a bottom pane   a row at the end of panes[] in wk-page-panes.c; wk_page_show_pane () raises it
 *   a bar           wk_page_add_bar ()
 *   a command       a row of the table in wk-commands.c, whose function is given the current page
 *   its own state   a field below, or g_object_set_data_full () on the page
 *
 * A page can be dragged to another window, so ask wk_window_of () each time. */

#pragma once

#include "wk-calls-pane.h"
#include "wk-file-watch.h"
#include "wk-findings-pane.h"
#include "wk-go-to-time.h"
#include "wk-notices-button.h"
#include "wk-open-job.h"
#include "wk-page-place.h"
#include "wk-page.h"
#include "wk-search-bar.h"
#include "wk-track-filter-bar.h"

typedef enum
{
  WK_WISH_NONE,
  WK_WISH_OPEN,
  WK_WISH_CLOSED,
} WkWish;

struct _WkPage
{
  GtkBox parent_instance;

  WkSession *session;
  WkTimeline *timeline;
  WkCallsPane *calls;
  WkTrackFilterBar *track_filter;
  WkKeeper *keeper;
  WkNoticesButton *notices;        /* owned; the header bar shows the current page's */
  GtkWidget *focus_before_popover; /* weak */
  gboolean is_closed;

  WkStatus status;
  char *path;
  char *mapping; /* of a Matrix log, if the user gave one */
  WkOpenJob *job;
  WkFileWatch *watch;
  gint64 load_began;   /* monotonic microseconds */
  gboolean rebuilding; /* this load replaces a damaged index */
  char *opening_from;
  char *opening_to;
  WkRange opening_view; /* while the view is still this, the user has not gone anywhere */

  WkWish findings_wish; /* what the user last did to the side pane */
  gboolean pane_is_for_profile;
  gboolean pane_was_enlarged; /* for the Calls pane, once; that height is not remembered */

  /* From the template. */
  GtkStack *pages;
  GtkRevealer *loading_revealer;
  AdwStatusPage *loading_page;
  GtkProgressBar *loading_progress;
  GtkLabel *error_cause;
  GtkLabel *error_hint;
  GtkRevealer *preview_bar;
  GtkLabel *preview_label;
  GtkProgressBar *preview_progress;
  GtkWidget *preview_cancel;
  GtkWidget *preview_resume;
  GtkRevealer *notice_bar;
  GtkLabel *notice_label;
  GtkWidget *mapping_button;
  GtkWidget *file_bar;
  GtkLabel *file_label;
  GtkWidget *file_reload;
  GtkWidget *file_dismiss;
  WkSearchBar *search_bar;
  GtkBox *bars;
  GtkPaned *paned;
  GtkWidget *flap;
  GtkBox *timeline_box;
  GtkWidget *path_bar;
  GtkLabel *path_label;
  GtkWidget *path_close;
  WkFindingsPane *findings;
  GtkWidget *pane_box;
  GtkWidget *pane_switcher;
  GtkButton *pane_size_button;
  GtkStack *panes;
  WkGoToTime *go_to_time;
};

/* wk-page.c */

/* Emits "changed", on which the window looks again at which commands can run. */
void wk_page_changed (WkPage *self);

/* Puts @bar above the timeline and the panes, below the bars that are there. It shows and hides
 * itself. The style class "message-bar" makes a box look like the others. */
void wk_page_add_bar (WkPage *self, GtkWidget *bar);

/* Shows @popover, which has a parent, at the top in the middle, and takes the focus back after. */
void wk_page_show_popover (WkPage *self, GtkPopover *popover);

/* Whether the trace has no time, so that the Calls pane is all that the page shows. */
gboolean wk_page_is_timeless (WkPage *self);

/* Gives the keys to the timeline or, while that is hidden, to the pane. */
void wk_page_focus_content (WkPage *self);

/* The Call Chart if that has the focus, or with @heeds_pointer the pointer; else the timeline. */
WkTimeline *wk_page_active_timeline (WkPage *self, gboolean heeds_pointer);

/* wk-page-file.c */
void wk_page_init_file (WkPage *self);

/* Whether it was given a file, and not standard input. */
gboolean wk_page_has_file (WkPage *self);

/* From now on, offers to reload if the file is no longer as it is at this moment. */
void wk_page_watch_file (WkPage *self);
gboolean wk_page_file_has_changed (WkPage *self);

/* wk-page-load.c */
void wk_page_init_loading (WkPage *self);

/* As wk_page_open (), for a load that is under way. Takes @job. */
void wk_page_open_started (WkPage *self, const char *path, const char *mapping, WkOpenJob *job);
void wk_page_reload (WkPage *self);
void wk_page_use_mapping (WkPage *self, const char *mapping);
void wk_page_cancel_loading (WkPage *self);

/* wk-page-panes.c */
void wk_page_init_panes (WkPage *self);

/* Both build the pane if this is its first use, so it must start from the session as that is.
 * Returns: (transfer none) */
gpointer wk_page_get_pane (WkPage *self, const char *name);
GtkWidget *wk_page_get_top_pane (WkPage *self);

/* Whether the switcher offers it. A pane leaves the list by hiding itself. */
gboolean wk_page_lists_pane (WkPage *self, const char *name);
void wk_page_list_pane (WkPage *self, const char *name, gboolean is_listed);

void wk_page_show_pane (WkPage *self, const char *name);
void wk_page_toggle_pane (WkPage *self);
void wk_page_toggle_pane_size (WkPage *self);
void wk_page_save_pane_height (WkPage *self);

/* Keeps a closed page alive while its panes are destroyed, one to a turn of the main loop. All at
 * once would make the window stall. */
void wk_page_dismantle (WkPage *self);

/* wk-page-why.c */
void wk_page_init_why (WkPage *self);
gboolean wk_page_shows_findings (WkPage *self);
void wk_page_toggle_findings (WkPage *self);
void wk_page_show_why (WkPage *self);
void wk_page_toggle_path (WkPage *self);
void wk_page_go_to_late_frame (WkPage *self, WkDirection direction);
