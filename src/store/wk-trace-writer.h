/* Writes the tables of an index, and builds the pyramid over its rows as they come.
 * One thread uses a table at a time. A failed write sticks until it is checked for. */

#pragma once

#include "wk-string-pool.h"
#include "wk-tables.h"

typedef struct WkTraceWriter WkTraceWriter;

/* Writes into the empty @folder, or to unlinked files if that is NULL. @path and @source_fd are
 * for the traces that wk_trace_writer_map () returns. */
WkTraceWriter *
wk_trace_writer_new (const char *folder, const char *path, int source_fd, GError **error);
void wk_trace_writer_free (WkTraceWriter *writer);

/* Where the load's other files belong: an argument for wk_file_open_unlinked (). */
const char *wk_trace_writer_folder (const WkTraceWriter *writer);

/* The file that is being loaded, if it can be read again; else -1. */
int wk_trace_writer_source_fd (const WkTraceWriter *writer);

WkFileWriter *wk_trace_writer_table (WkTraceWriter *writer, WkTable table);

/* The pool has the tables of strings on loan, until it is ended and thereby freed. */
WkStringPool *wk_trace_writer_strings (const WkTraceWriter *writer);
gboolean wk_trace_writer_end_strings (WkTraceWriter *writer, GError **error);

/* A table that is lent to another thread is not checked, and is mapped as empty. */
void wk_trace_writer_set_lent (WkTraceWriter *writer, WkTable table, gboolean is_lent);

/* Sets all of a table's content. Nothing may read an earlier mapping of it. */
void wk_trace_writer_replace (WkTraceWriter *writer, WkTable table, const void *data, gsize size);

/* Where events are added. It is valid as long as its writer. */
typedef struct
{
  WkNarrowWriter *columns;
} WkEventColumns;

/* Drops any events that were added before. */
WkEventColumns wk_trace_writer_begin_events (WkTraceWriter *writer);

void wk_event_columns_end_block (WkEventColumns events);

/* @packed is from wk_event_pack (). Between blocks, the times' count stands for all three. */
G_ALWAYS_INLINE static inline void
wk_event_columns_add (WkEventColumns events, WkTime time, guint64 packed, guint64 place)
{
  const gsize at = events.columns[WK_STORE_EVENT_TIMES].count++;

  events.columns[WK_STORE_EVENT_TIMES].values[at] = time;
  events.columns[WK_STORE_EVENTS].values[at] = packed;
  events.columns[WK_STORE_EVENT_PLACES].values[at] = place << 1 | place >> 63;
  if (G_UNLIKELY (at + 1 == WK_NARROW_BLOCK))
    wk_event_columns_end_block (events);
}

/* A row on its way to the row table. */
typedef struct
{
  WkTime start;
  WkTime end;
  WkRowData data;
} WkWholeRow;

/* Every row goes through both, in the same order. Two threads may each call one. A slice's
 * parent counts from @first_above. */
void wk_trace_writer_add_row_times (WkTraceWriter *writer, const WkWholeRow *rows, gsize count);
void wk_trace_writer_add_row_data (
    WkTraceWriter *writer, WkRowKind kind, const WkWholeRow *rows, gsize count, WkRow first_above);

WkRow wk_trace_writer_count_rows (const WkTraceWriter *writer);

gboolean wk_trace_writer_check (const WkTraceWriter *writer, GError **error);

/* Returns a trace of all that was written so far. Writing may go on. */
WkTrace *wk_trace_writer_map (WkTraceWriter *writer, GError **error);

/* After the last wk_trace_writer_map (): writes the manifest, which makes the folder an index. */
gboolean wk_trace_writer_seal (WkTraceWriter *writer, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkTraceWriter, wk_trace_writer_free)
