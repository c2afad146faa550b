/* How a format gets a raw event back from its place in the source. For importers; others use
 * wk-event-reader.h. */

#pragma once

#include "wk-event-reader.h"
#include "wk-span.h"

typedef struct
{
  /* What it keeps from one call to the next. Both may be NULL. */
  gpointer (*new_state) (WkTrace *trace);
  GDestroyNotify free_state;

  /* Appends the event as one line of text, and sets @payload to where its data starts in that. */
  gboolean (*line) (WkEventReader *reader,
                    gpointer state,
                    WkEventId event,
                    GString *line,
                    gsize *payload,
                    GError **error);

  /* Calls wk_event_reader_add_field () for each. */
  gboolean (*fields) (WkEventReader *reader, gpointer state, WkEventId event, GError **error);
} WkEventDecoder;

const WkTrace *wk_event_reader_trace (const WkEventReader *reader);

/* Returns the bytes from a wk_place () to the end of its block, and their number in @size. They
 * last until the next call. */
const char *
wk_event_reader_bytes (WkEventReader *reader, guint64 place, gsize *size, GError **error);

/* Returns only the first few of those bytes, where that is much faster; else none. */
WkSpan wk_event_reader_glimpse (WkEventReader *reader, guint64 place);

/* Copies the field's key and text, which need not be valid UTF-8, and fills in the rest. Returns
 * the copy, valid until the next is added, for the caller to set its number. */
WkField *wk_event_reader_add_field (
    WkEventReader *reader, const char *key, gsize key_length, const char *text, gsize length);

/* Sets @error to say that the event is not where the index has it. Returns FALSE. */
gboolean wk_event_reader_fail (GError **error);
