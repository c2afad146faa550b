#pragma once

#include "wk-call-scope.h"
#include "wk-call-table.h"
#include "wk-calls-pane.h"
#include "wk-class-table.h"
#include "wk-flame-chart.h"
#include "wk-legend.h"
#include "wk-patience.h"

/* A function that the user hid or focused on. Of several focuses, the last is in force. */
typedef struct
{
  gboolean is_focus;
  char *text;      /* by which it is found again after a reload */
  WkStringId name; /* in the survey's trace */
} WkCallFilter;

#define PACKAGES_KEY "app-packages"

struct _WkCallsPane
{
  AdwBin parent_instance;

  WkSession *session;
  WkCallSurvey *survey; /* NULL until the session's trace is surveyed */
  GCancellable *surveying;

  /* What is asked for. */
  WkCallScope scope;
  const WkCallSource *source; /* of the survey; NULL if that has none */
  char *chosen_source;        /* the id of the last that the user chose */
  WkMeasureKind chosen_measure;
  guint thread; /* its place in the survey, in force instead of the scope's threads; or WK_NONE */
  gboolean has_chosen_thread;
  gint64 chosen_tid; /* by which .thread is found again after a reload */
  guint dump;        /* its place in the source, in force instead of the scope; or WK_NONE */
  GArray *filters;   /* (element-type WkCallFilter), the oldest first */
  WkCallsView view;

  /* The answer. */
  WkCallResults results;
  GCancellable *job;
  WkPatience patience;
  gboolean is_stale;       /* the view needs a job that has not begun */
  gboolean chart_is_stale; /* the Call Chart needs a layout */
  gboolean keeps_place;    /* the next Flame Chart is of the same stacks as the last */

  /* Stepping. */
  GCancellable *stepping;
  WkStringId stepped_name; /* or WK_NONE */
  WkCallPlace place;
  gboolean is_selecting; /* the selection is the pane's doing, and it does not follow that */

  gboolean is_updating; /* the bars are being set, and not by the user */
  WkSession *chart_session;
  WkTimeline *chart;
  WkClassTable *classes;
  GtkToggleButton *tabs[WK_N_CALLS_VIEWS];

  /* From the template. */
  GtkStack *pages;
  GtkBox *tab_box;
  GtkMenuButton *view_button; /* in place of the tabs, where those do not fit */
  GtkSpinner *spinner;
  GtkLabel *matches;
  GtkEditable *entry;
  GtkToggleButton *invert_button;
  GtkWidget *zoom_out_button;
  GtkWidget *heaviest_button;
  GtkDropDown *sources;
  GtkDropDown *measures;
  GtkDropDown *threads;
  GtkDropDown *dumps;
  GtkLabel *summary;
  GtkWidget *whole_button;
  GtkWidget *caveats;
  WkLegend *legend;
  GtkWidget *filter_bar;
  GtkBox *filter_box;
  WkTable *report_table;
  GtkStack *views;
  GtkBox *chart_box;
  GtkLabel *chart_note;
  WkFlameChart *flame;
  GtkScrollbar *flame_scrollbar;
  WkCallTable *top_down;
  WkCallTable *bottom_up;
  WkTable *class_table;
  GtkLabel *placeholder;
  GMenuModel *function_menu;
  GMenuModel *view_menu;
  GMenuModel *file_menu;
  GMenu *pane_menu;
};

/* wk-calls-pane.c */
gboolean wk_calls_pane_has_view (const WkCallsPane *self, WkCallsView view);
const WkMeasure *wk_calls_pane_measure (const WkCallsPane *self);
WkOrigins *wk_calls_pane_origins (const WkCallsPane *self);
void wk_calls_pane_set_view (WkCallsPane *self, WkCallsView view);
/* Whether the list of threads applies to the source. */
gboolean wk_calls_pane_offers_threads (const WkCallsPane *self);
void wk_calls_pane_set_source (WkCallsPane *self, const WkCallSource *source);
/* @place is as in .thread. */
void wk_calls_pane_choose_thread (WkCallsPane *self, guint place);
/* What is asked for has changed. @keeps_place says that it is still about the same stacks. */
void wk_calls_pane_ask_again (WkCallsPane *self, gboolean keeps_place);
/* The view needs something more of the same calls. */
void wk_calls_pane_refresh (WkCallsPane *self);
void wk_calls_pane_show_nothing (WkCallsPane *self, const char *why);
void wk_calls_pane_clear_views (WkCallsPane *self);
void wk_calls_pane_show_busy (WkCallsPane *self, gboolean busy);
void wk_calls_pane_give_up_job (WkCallsPane *self);

/* wk-calls-pane-follow.c */
void wk_calls_pane_on_selection_changed (WkCallsPane *self);
void wk_calls_pane_drop_trace (WkCallsPane *self);
void wk_calls_pane_on_trace_changed (WkCallsPane *self);
void wk_calls_pane_on_packages_edited (WkCallsPane *self, const char *const *packages);
void wk_calls_pane_on_packages_changed (WkCallsPane *self);

/* wk-calls-pane-bars.c */
void wk_calls_pane_init_bars (WkCallsPane *self);
void wk_calls_pane_update_bars (WkCallsPane *self);
void wk_calls_pane_update_filters (WkCallsPane *self);

/* wk-calls-pane-commands.c */
void wk_calls_pane_stop_stepping (WkCallsPane *self);
