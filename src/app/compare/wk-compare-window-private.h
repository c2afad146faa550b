#pragma once

#include "wk-compare-window.h"
#include "wk-flame-chart.h"
#include "wk-held-keys.h"
#include "wk-table.h"

/* One side's timeline. */
typedef struct
{
  WkSession *session;
  WkTimeline *timeline;
  GtkWidget *box;
  GtkLabel *title;
  GtkLabel *selected;
  WkTime anchor; /* it lies above or below the other side's */
} WkCompareLane;

typedef enum
{
  WK_ALIGN_ON_START,
  WK_ALIGN_ON_FRAME,
  WK_ALIGN_ON_STARTUP,
  WK_ALIGN_ON_SELECTIONS,
  WK_ALIGN_ON_MATCH,
} WkAlignment;

struct _WkCompareWindow
{
  AdwApplicationWindow parent_instance;

  WkCompareRequest request; /* it owns its traces and its process */
  WkComparison *comparison; /* of the request, or NULL */
  GCancellable *comparing;
  gboolean was_compared;
  gboolean is_updating; /* widgets are being set by us, not by the user */
  AdwToast *toast;      /* weak */

  /* The tables. */
  GtkToggleButton *tabs[WK_N_COMPARE_TABLES];
  WkCompareTable table_shown;
  gboolean has_had_tables;             /* from then on, a new comparison keeps the table */
  guint columns[WK_N_COMPARE_COLUMNS]; /* by the table's column */
  GPtrArray *rows;                     /* (element-type WkChange) (nullable): filtered and sorted */
  GCancellable *sorting;

  /* The flame graph. */
  GPtrArray *sources;    /* (element-type WkCallSource) (nullable) */
  GCancellable *merging; /* NULL until the chosen source is merged, or being merged */
  WkFlameDiff *diff;     /* (nullable): the chart's */

  /* The timelines. */
  WkCompareLane lanes[WK_N_SIDES];
  WkSide active_side; /* the one last selected in */
  gboolean is_following;
  gboolean awaits_reveal; /* of the selections, when the timelines are next shown */
  guint reveal_tick;
  GCancellable *matching;
  WkHeldKeys held_keys;

  /* From the template. */
  AdwToastOverlay *toasts;
  AdwViewStack *views;
  GtkDropDown *processes;
  GtkLabel *headline;
  GtkLabel *sides;
  GtkSpinner *spinner;
  GtkBox *tab_box;
  GtkEditable *filter;
  WkTable *table;
  GtkLabel *placeholder;
  GtkLabel *caption;
  GtkDropDown *source_chooser;
  GtkLabel *legend;
  WkFlameChart *flame;
  GtkScrollbar *flame_scrollbar;
  GMenuModel *flame_menu;
  GtkWidget *timelines_page;
  GtkLabel *alignment;
  GtkBox *lane_box;
};

/* wk-compare-window.c */
void wk_compare_window_run (WkCompareWindow *self); /* after any change of the request */
void wk_compare_window_swap (WkCompareWindow *self);
void wk_compare_window_show_view (WkCompareWindow *self, const char *name);
gboolean wk_compare_window_shows (WkCompareWindow *self, const char *view);

/* wk-compare-actions.c */
void wk_compare_window_init_actions (WkCompareWindow *self);
void wk_compare_window_update_actions (WkCompareWindow *self);

/* wk-compare-tables.c */
void wk_compare_window_init_tables (WkCompareWindow *self);
void
wk_compare_window_update_tables (WkCompareWindow *self); /* before the old comparison is freed */
void wk_compare_window_step_table (WkCompareWindow *self, int step);

/* wk-compare-flame.c */
void wk_compare_window_init_flame (WkCompareWindow *self);
void wk_compare_window_set_sources (WkCompareWindow *self, GPtrArray *sources); /* or NULL */
void wk_compare_window_copy_function (WkCompareWindow *self);
void wk_compare_window_go_to_function (WkCompareWindow *self);

/* wk-compare-timelines.c */
void wk_compare_window_init_timelines (WkCompareWindow *self);
void wk_compare_window_swap_timelines (WkCompareWindow *self);
gboolean wk_compare_window_can_align (WkCompareWindow *self, WkAlignment alignment);
void wk_compare_window_align (WkCompareWindow *self, WkAlignment alignment);

/* Selects the row's example on each side, and aligns and zooms to them. */
void wk_compare_window_go_to_change (WkCompareWindow *self, const WkChange *change);

/* The one under the pointer if @heeds_pointer, else the one with the focus or the last selection.
 */
WkCompareLane *wk_compare_window_active_lane (WkCompareWindow *self, gboolean heeds_pointer);
