/* What one tab's timeline and panes share: the trace, the visible time and the selection.
 * They talk to the session, never to each other. GTK thread only.
 *
 * Signals, none with arguments unless said:
 *   trace-changed      another trace or none; also when the whole trace replaces its preview
 *   view-changed       the visible range
 *   selection-changed
 *   marks-changed
 *   notes-changed      also which one is current
 *   path-changed       also, to none, just before trace-changed
 *   origins-changed
 *   history-changed    whether there is a place to go back or forward to
 *   note-scroll (WkScrollSpot *)   the timeline should say there where it is, for the history
 *   restore-scroll (const WkScrollSpot *)
 *   reveal             the timeline should expand, scroll and pan to show the selection
 *   add-track (WkTrace *result)    the timeline should pin this; see wk_session_add_track ()
 *   show-pane (const char *name)   the window should raise "details", "events" or another pane
 *   message (const char *text)     the window should show this plain text in a toast */

#pragma once

#include <glib-object.h>

#include "wk-notes.h"
#include "wk-origins.h"
#include "wk-selection.h"

#define WK_TYPE_SESSION (wk_session_get_type ())
G_DECLARE_FINAL_TYPE (WkSession, wk_session, WK, SESSION, GObject)

WkSession *wk_session_new (void);

/* Returns: (transfer none) (nullable) */
WkTrace *wk_session_get_trace (WkSession *self);

/* Starts afresh, on the whole of @trace, which may be NULL. */
void wk_session_set_trace (WkSession *self, WkTrace *trace);

/* Takes another index of the same file, and keeps the view, the selection and the mark. */
void wk_session_replace_trace (WkSession *self, WkTrace *trace);

/* During trace-changed, the trace that wk_session_replace_trace () replaced; else NULL. */
WkTrace *wk_session_get_replaced_trace (WkSession *self);

/* Where the view may go: wk_view_bounds (), unless wider ones were set for this trace. */
WkRange wk_session_get_bounds (WkSession *self);
void wk_session_set_bounds (WkSession *self, WkRange bounds);

/* The view always lies within the bounds. The timeline eases towards it. */
WkRange wk_session_get_view (WkSession *self);
void wk_session_set_view (WkSession *self, WkRange view);

/* Valid until the selection changes. */
const WkSelection *wk_session_get_selection (WkSession *self);

/* Returns FALSE if what is selected has no time, as a thread has none. */
gboolean wk_session_get_selected_range (WkSession *self, WkRange *range);

/* Selects, and leaves the view alone: for a click on the timeline. */
void wk_session_select (WkSession *self, const WkSelection *selection);

/* Selects and reveals, and remembers where the user was for Alt+Left: for a link. */
void wk_session_go_to (WkSession *self, const WkSelection *selection);

/* The same for a link to a time, which is centred and marked. */
void wk_session_go_to_time (WkSession *self, WkTime time);

typedef enum
{
  WK_HEADING_BACK,
  WK_HEADING_FORWARD,
} WkHeading;

/* How far the tracks are scrolled, in terms that outlast the opening of a group above. */
typedef struct
{
  guint32 item; /* of the timeline's layout, or WK_NONE */
  int offset;   /* from its top to that of the page */
} WkScrollSpot;

/* Adds the view, the scroll and the selection to the history, ahead of a jump. */
void wk_session_remember (WkSession *self);
gboolean wk_session_can_retrace (WkSession *self, WkHeading heading);
void wk_session_retrace (WkSession *self, WkHeading heading);

/* The mark is a span, or an instant, that stays shown whatever is selected. */

/* Marks @range in place of what was marked, or takes away the same mark. */
void wk_session_toggle_mark (WkSession *self, WkRange range);
void wk_session_clear_mark (WkSession *self);

/* Returns FALSE if there is none. */
gboolean wk_session_get_mark (WkSession *self, WkRange *range);

/* The notes stay as they are when the trace changes. Returns: (transfer none) */
const WkNotes *wk_session_get_notes (WkSession *self);

/* Takes @notes. */
void wk_session_set_notes (WkSession *self, WkNotes *notes);
void wk_session_merge_notes (WkSession *self, const WkNotes *notes);

/* As wk_notes_put (). The note becomes the current one. */
void wk_session_put_note (WkSession *self, const WkNote *note);

/* The note that commands act on, or NULL. Valid until the notes change. */
const WkNote *wk_session_get_note (WkSession *self);
void wk_session_set_note (WkSession *self, const char *id);

/* Makes @note the current one and brings it into view, as a link does. */
void wk_session_go_to_note (WkSession *self, const WkNote *note);

/* Has the timeline show an explanation's .path, with its .threads brought together; NULL for none.
 * It takes references to both. */
void wk_session_set_path (WkSession *self, GArray *path, GArray *threads);

/* Returns NULL if there is none. @threads may be NULL. */
const GArray *wk_session_get_path (WkSession *self, const GArray **threads);

/* Whose code each function of the trace is, by the user's packages. It is NULL until that is known,
 * and again for the next trace. */
void wk_session_set_origins (WkSession *self, WkOrigins *origins);
WkOrigins *wk_session_get_origins (WkSession *self);

/* Pins a query's result, made by a WkResultTrack: a small trace of its own on the same clock. */
void wk_session_add_track (WkSession *self, WkTrace *result);

/* Selects a row of such a track. Meanwhile the session's own selection is WK_SELECTION_NONE. */
void wk_session_select_result (WkSession *self, WkTrace *result, WkRow row);

/* Returns NULL unless a row of such a track is selected. */
WkTrace *wk_session_get_selected_result (WkSession *self, WkRow *row);

void wk_session_show_pane (WkSession *self, const char *name);
void wk_session_message (WkSession *self, const char *text);
