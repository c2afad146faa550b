/* The stacks that Matrix's trace-canary reports, in whatever text they arrive. */

#pragma once

#include "wk-event-decoder.h"
#include "wk-import.h"

gboolean wk_matrix_sniff (const guint8 *head, gsize length);

/* A log that shows no report yet, but may have some further on. */
gboolean wk_matrix_sniff_log (const guint8 *head, gsize length);

gboolean wk_matrix_read (WkImport *import, GError **error);

/* An event is a row. Its place is its method's in WkTrace.methods, and its milliseconds. */
static inline guint64
wk_matrix_place (guint32 method, gint32 cost)
{
  return (guint64) method << 32 | (guint32) cost;
}

extern const WkEventDecoder wk_matrix_decoder;
