/* One tab: a trace with its session, timeline, panes and bars, or the start page.
 *
 * Signals:
 *   changed   the status, the title or what commands can run
 *   ready     the whole trace is in the session, on its opening view; again after each reload
 *   closing   the session is about to lose its trace, whole or not: the tab or its window closes,
 *             or a reload failed or found another recording. All can still be read.
 *
 * To extend a page, write a wk-page-NAME.c; wk-page-private.h says how. */

#pragma once

#include <adwaita.h>

#include "wk-session.h"
#include "wk-timeline.h"

typedef enum
{
  WK_STATUS_EMPTY,
  WK_STATUS_LOADING,
  WK_STATUS_PREVIEW, /* loading, with a preview or the previous load to look at */
  WK_STATUS_PARTIAL, /* cancelled, and left with the preview */
  WK_STATUS_READY,
  WK_STATUS_ERROR,
} WkStatus;

#define WK_TYPE_PAGE (wk_page_get_type ())
G_DECLARE_FINAL_TYPE (WkPage, wk_page, WK, PAGE, GtkBox)

WkPage *wk_page_new (void);

/* Whether it shows the start page or an error, and so can take a file. */
gboolean wk_page_is_free (WkPage *self);

/* Whether a load is under way, with or without something to look at. */
gboolean wk_page_is_loading (WkPage *self);

/* In a free page. @path may be "-". @mapping names a Matrix log's methods, or is NULL. */
void wk_page_open (WkPage *self, const char *path, const char *mapping);

/* What the next trace opens on, as wk_time_parse () reads it. NULL is the trace's own end. */
void wk_page_set_opening_span (WkPage *self, const char *from, const char *to);

/* Cancels its load and frees its trace, for good. */
void wk_page_close (WkPage *self);

WkStatus wk_page_get_status (WkPage *self);

/* Returns "-" for standard input, and NULL for the start page. */
const char *wk_page_get_path (WkPage *self);

/* Both are plain text. The title is the file's name; the subtitle may be NULL. */
char *wk_page_dup_title (WkPage *self);
char *wk_page_dup_subtitle (WkPage *self);

/* Both are (transfer none). */
WkSession *wk_page_get_session (WkPage *self);
WkTimeline *wk_page_get_timeline (WkPage *self);

/* Whether the screen has caught up: the findings are in, and nothing moves. */
gboolean wk_page_is_settled (WkPage *self);
