/* Takes an index to the disk in small pieces. A disk that is asked to flush gigabytes at once
 * answers no read for seconds, and the window reads fonts, cursors and its own code from it. */

#pragma once

#include <gio/gio.h>

typedef enum
{
  WK_FLUSH_DONE,
  WK_FLUSH_UNFINISHED,
  WK_FLUSH_LOST, /* the disk has not kept all that it was given */
} WkFlushOutcome;

/* Waits until the tables and the manifest in @folder are on the disk. */
WkFlushOutcome wk_flush_index (const char *folder, GCancellable *cancellable);

/* Flushes tables on a thread of its own while they grow, before the kernel has a heap of them to
 * write. It leaves their ends, and what is changed afterwards, to wk_flush_index (). */
typedef struct WkFlusher WkFlusher;

WkFlusher *wk_flusher_start (const char *folder);

/* Stops after the present piece, and frees @flusher. Fails if the disk has lost a piece. */
gboolean wk_flusher_finish (WkFlusher *flusher, GError **error);
