/* The window of one comparison: its tables, its flame graph, and the two timelines. It holds its
 * traces, so it outlives their tabs.
 *
 * Signal: closing. */

#pragma once

#include <adwaita.h>

#include "wk-compare.h"
#include "wk-timeline.h"

#define WK_TYPE_COMPARE_WINDOW (wk_compare_window_get_type ())
G_DECLARE_FINAL_TYPE (WkCompareWindow, wk_compare_window, WK, COMPARE_WINDOW, AdwApplicationWindow)

/* It takes the traces and ranges of @request, and starts to compare them. */
WkCompareWindow *wk_compare_window_new (GtkApplication *application,
                                        const WkCompareRequest *request);

/* Returns: (transfer none) (nullable): NULL while it is being made. */
WkComparison *wk_compare_window_get_comparison (WkCompareWindow *self);

const WkTrace *wk_compare_window_get_trace (WkCompareWindow *self, WkSide side);
void wk_compare_window_show_message (WkCompareWindow *self, const char *text);

/* Both are (transfer none). */
WkSession *wk_compare_window_get_session (WkCompareWindow *self, WkSide side);
WkTimeline *wk_compare_window_get_timeline (WkCompareWindow *self, WkSide side);
