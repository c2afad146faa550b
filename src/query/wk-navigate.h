/* Moving from one row to the next, and what a selection is about. Each call costs a few binary
 * searches, and any thread may make it. */

#pragma once

#include "wk-selection.h"

typedef enum
{
  WK_BACKWARD,
  WK_FORWARD,
} WkDirection;

/* All four return WK_NONE where there is no such row. */

/* The neighbours of @row in its lane, so at its depth. On a CPU they skip the idle task. */
WkRow wk_row_previous (const WkTrace *trace, WkRow row);
WkRow wk_row_next (const WkTrace *trace, WkRow row);

/* Only slices have these. */
WkRow wk_row_parent (const WkTrace *trace, WkRow row);
WkRow wk_row_first_child (const WkTrace *trace, WkRow row);

/* Gives the time that @selection covers: empty for an event or an instant; for a thread or a
 * process, its life within the trace. Returns FALSE if nothing is selected. */
gboolean
wk_selection_get_range (const WkTrace *trace, const WkSelection *selection, WkRange *range);

/* The thread that @selection is about, or WK_NONE. For a process, its main thread. */
WkUtid wk_selection_get_thread (const WkTrace *trace, const WkSelection *selection);

/* The track that shows @selection, or WK_NONE: a row's own; a thread's states, else its first
 * track; a process's load, else its main thread's; an event's thread's, else its CPU's; a region's
 * first. */
WkTrackId wk_selection_get_track (const WkTrace *trace, const WkSelection *selection);

/* Replaces @selection, which is zeroed or was set by this call, with @source, which may be NULL or
 * @selection itself. It takes a reference to the tracks. */
void wk_selection_copy (WkSelection *selection, const WkSelection *source);

/* Drops the reference and leaves WK_SELECTION_NONE. */
void wk_selection_clear (WkSelection *selection);

/* Compares only the fields that the kind uses, and tracks by content. */
gboolean wk_selection_equal (const WkSelection *a, const WkSelection *b);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WkSelection, wk_selection_clear)
