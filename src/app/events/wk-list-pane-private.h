/* What the files of WkListPane share. */

#pragma once

#include "wk-event-chooser.h"
#include "wk-list-pane.h"

/* What the pane has to catch up with. */
typedef enum
{
  WK_STALE_CHOICES = 1 << 0,
  WK_STALE_SET = 1 << 1,
  WK_STALE_PLACE = 1 << 2,
} WkStale;

struct _WkListPane
{
  AdwBin parent_instance;

  GtkEditable *pattern;
  WkEventChooser *choosers[WK_LIST_FACETS];
  GtkCheckButton *only_visible;
  GtkLabel *count;
  GtkWidget *stop_button;
  GtkProgressBar *progress;
  GtkLabel *problem;
  GtkStack *stack;
  GtkLabel *no_match;
  WkTable *table;

  const WkListKind *kind;
  guint absent_column; /* of the kind's; or WK_TABLE_NONE */
  WkSession *session;
  WkRows log;
  WkStale stale;
  gboolean is_selecting; /* the change of selection comes from the table */

  GCancellable *counting;
  GCancellable *filtering;
  WkEventFilter *filter; /* the one that runs; its task owns it */
  char *filter_pattern;  /* of the last one that was started */
  WkRange filter_range;
  guint progress_source;

  /* The table's rows are the members of .set from .first on. All of .range was searched. */
  WkEventSet *set;
  WkEventPages *pages;
  WkRange range;
  guint first;
};

/* wk-list-pane.c */

/* The row of the log that the table's @row stands for. */
WkRow wk_list_pane_log_row (WkListPane *self, guint row);

WkRange wk_list_pane_wanted_range (WkListPane *self);
guint wk_list_pane_rank_of_time (WkListPane *self, WkTime time);
/* Gives the table the members that lie in the wanted range. */
void wk_list_pane_show_rows (WkListPane *self);
/* @set may be NULL. */
void wk_list_pane_take_set (WkListPane *self, WkEventSet *set);

/* wk-list-pane-follow.c */

void wk_list_pane_go_to_view (WkListPane *self);
void wk_list_pane_follow_session (WkListPane *self);

/* wk-list-pane-work.c */

void wk_list_pane_stop_filtering (WkListPane *self);
/* Adds @stale to what is out of date, and starts on all of that if the pane is on screen. */
void wk_list_pane_catch_up (WkListPane *self, WkStale stale);
void wk_list_pane_stop_work (WkListPane *self);
