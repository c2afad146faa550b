/* Which tracks the timeline shows, in what order, and which are expanded or pinned.
 *
 * An item is what has a header: a group, a CPU, a thread with all its stacks, or one track.
 * A layout belongs to one thread at a time. To draw it or ask where things are, take a WkScene.
 * Lengths are logical pixels. */

#pragma once

#include "wk-calls.h"
#include "wk-origins.h"
#include "wk-selection.h"

typedef struct WkLayout WkLayout;
typedef struct WkTrackFilter WkTrackFilter;
typedef guint32 WkItemId; /* WK_NONE is no item */

/* Opens on what matters. It sorts every thread, so for a large trace it belongs on a worker.
 * Takes a reference to @trace. */
WkLayout *wk_layout_new (WkTrace *trace);

/* The same with only @threads (WkUtid) and the own tracks of @processes (WkUpid), all expanded,
 * below the CPUs. @processes may be NULL for none; if @threads is NULL, nothing is left out. */
WkLayout *wk_layout_new_for (WkTrace *trace, const GArray *threads, const GArray *processes);

/* The Call Chart: only the tracks that show calls of @request, all expanded, with no groups and no
 * overview above them. @origins, which may be NULL, spares finding them again. */
WkLayout *wk_layout_new_chart (WkTrace *trace, const WkCallRequest *request, WkOrigins *origins);

/* Returns a layout with the same choices, which may go to another thread. It has no filter. */
WkLayout *wk_layout_copy (const WkLayout *layout);

void wk_layout_free (WkLayout *layout);

/* Takes over what the user chose in @old, a layout of the same file's
 * preview or earlier load, matching by pid, tid, CPU and name. It too belongs on a worker. */
void wk_layout_carry_over (WkLayout *layout, const WkLayout *old);

/* Each returns WK_NONE if there is no such item. */
WkItemId wk_layout_track_item (const WkLayout *layout, WkTrackId track);
WkItemId wk_layout_thread_item (const WkLayout *layout, WkUtid utid);
WkItemId wk_layout_process_item (const WkLayout *layout, WkUpid upid);
WkItemId wk_layout_selection_item (const WkLayout *layout, const WkSelection *selection);

/* Returns a new string of plain text. */
char *wk_layout_item_label (const WkLayout *layout, WkItemId item);

/* To expand is to show a group's or a CPU's tracks, a deep stack at full height, or a counter
 * taller. All of these accept WK_NONE. */
gboolean wk_layout_can_expand (const WkLayout *layout, WkItemId item);
gboolean wk_layout_is_expanded (const WkLayout *layout, WkItemId item);
void wk_layout_set_expanded (WkLayout *layout, WkItemId item, gboolean expanded);
void wk_layout_set_groups_expanded (WkLayout *layout, gboolean expanded);

/* Leaves out what does not pass @filter, until it is revealed; NULL leaves out nothing. Meanwhile
 * groups are expanded as the filter needs, and changes to that are forgotten with it. The counts
 * are as for wk_track_filter_apply (). */
void
wk_layout_set_filter (WkLayout *layout, WkTrackFilter *filter, guint *n_passed, guint *n_tracks);

/* A pinned item is shown a second time, in an area that stays on top. */
gboolean wk_layout_is_pinned (const WkLayout *layout, WkItemId item);
void wk_layout_set_pinned (WkLayout *layout, WkItemId item, gboolean pinned);

/* Pins track 0 of @result, another trace on the same clock, and takes a reference to it.
 * Unpinning the item removes it. */
WkItemId wk_layout_add_result (WkLayout *layout, WkTrace *result);

/* The heights of all that scrolls and of all that is pinned. */
int wk_layout_height (WkLayout *layout);
int wk_layout_pinned_height (WkLayout *layout);

/* A stretch of the scrolling area, from its top. */
typedef struct
{
  int y;
  int height; /* 0 if there is no such thing */
} WkBox;

/* Where @item is, or the collapsed group that hides it. */
WkBox wk_layout_item_box (WkLayout *layout, WkItemId item);

/* Whether @item has a strip of its own in the area that scrolls. */
gboolean wk_layout_shows (WkLayout *layout, WkItemId item);

/* Expands whatever hides @selection, and returns where it then is: a row's lane, or the item of an
 * event, a thread or a process. What is in plain sight in the pinned area has height 0. */
WkBox wk_layout_reveal (WkLayout *layout, const WkSelection *selection);

/* Returns the scroll position nearest to @scroll at which a page of @page_height shows @box. */
int wk_box_scroll_into_view (WkBox box, int scroll, int page_height);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkLayout, wk_layout_free)
