/* Lists raw events, filters them, and keeps in step with the timeline. While it is not on screen it
 * only notes that it has to catch up. The Events pane and the Log pane are two kinds of it. */

#pragma once

#include "wk-event-pages.h"
#include "wk-session.h"
#include "wk-table.h"

#define WK_LIST_FACETS 3

/* Its texts are untranslated; the columns' titles have the context "column". */
typedef struct
{
  gboolean is_log; /* it lists only the log's events, and selects their rows */
  WkEventFacet facets[WK_LIST_FACETS];
  const WkTableColumn *columns;
  guint n_columns;
  guint cpu_column; /* which a trace with no CPUs does not get; or 0 */
  WkEventCellFunc append_cell;
  char *(*describe_count) (guint count, guint total);
  const char *placeholder;
  const char *pattern_label;
  const char *no_match;
} WkListKind;

#define WK_TYPE_LIST_PANE (wk_list_pane_get_type ())
G_DECLARE_FINAL_TYPE (WkListPane, wk_list_pane, WK, LIST_PANE, AdwBin)

/* @kind must be static. */
GtkWidget *wk_list_pane_new (WkSession *session, const WkListKind *kind);
