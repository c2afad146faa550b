/* The text of a set of events, or of another list, for a table. A worker reads it a page at a time,
 * and the pages that were used last are kept. GTK thread only.
 *
 * Signals:
 *   arrived   a page that was asked for is here */

#pragma once

#include "wk-cell.h"
#include "wk-event-filter.h"
#include "wk-event-reader.h"

#define WK_MOST_EVENT_COLUMNS 8

typedef struct
{
  const WkTrace *trace;
  WkEventReader *reader;
  WkRows log;
  gboolean is_coarse; /* the trace seems to count microseconds */
  gconstpointer list; /* NULL for a set */
  guint index;
  WkEventId event; /* of a set */
  WkCell offset;   /* of that event's time from the start of the trace */
  GError *error;   /* the page's first; it is set at most once */
} WkListedEvent;

/* Appends the text of a cell. It is called on the worker. */
typedef void (*WkEventCellFunc) (WkListedEvent *listed, guint column, GString *text);

#define WK_TYPE_EVENT_PAGES (wk_event_pages_get_type ())
G_DECLARE_FINAL_TYPE (WkEventPages, wk_event_pages, WK, EVENT_PAGES, GObject)

/* Keeps a reference to @trace and @set. */
WkEventPages *
wk_event_pages_new (WkTrace *trace, WkEventSet *set, WkEventCellFunc append_cell, guint n_columns);

/* The same for an immutable @list of @count things that only @append_cell knows. Takes @list. */
WkEventPages *wk_event_pages_new_for_list (WkTrace *trace,
                                           gpointer list,
                                           GDestroyNotify free_list,
                                           guint count,
                                           WkEventCellFunc append_cell,
                                           guint n_columns);

/* For a WkTableCellFunc: appends a cell of the set's member @index to @text; or returns FALSE, and
 * then "arrived" will follow. */
gboolean wk_event_pages_append (WkEventPages *self, guint index, guint column, GString *text);

/* Why payloads are missing, or NULL if all could be read. */
const GError *wk_event_pages_get_error (WkEventPages *self);
