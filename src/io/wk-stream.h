/* Private to src/io. A source is a chain of streams: the file, then one stream for each wrapping,
 * which reads from the stream outside it.
 *
 *   file ◄─ gzip ◄─ tar member ◄─ UTF-16 ◄─ wk_source_read ()
 *
 * A stream borrows its outer stream. It buffers only what was peeked at: larger reads go straight
 * into the caller's memory. */

#pragma once

#include <gio/gio.h>

typedef struct WkStream WkStream;

/* What all streams of a source share. */
typedef struct
{
  GCancellable *cancellable; /* may be NULL */
  guint64 file_bytes;        /* read from the file */
  guint64 unwrapped_bytes;   /* made from those, by all wrappings together */
} WkStreamContext;

/* The least room that WkStreamClass.fill is given. */
#define WK_STREAM_MIN_FILL ((gsize) 4096)

typedef struct
{
  /* Returns how many bytes it wrote, 0 at the end, or -1 with @error set. It is not called again
   * after the end, or after wk_stream_set_damage (). */
  gssize (*fill) (WkStream *stream, guint8 *buffer, gsize size, GError **error);
  /* Frees what the subtype holds, but not the stream. */
  void (*finalize) (WkStream *stream);
  /* The share that is done, for a stream that knows it better than its outer one. May be NULL. */
  double (*progress) (const WkStream *stream);
} WkStreamClass;

/* The first member of each subtype. */
struct WkStream
{
  const WkStreamClass *class;
  WkStreamContext *context;
  WkStream *outer;  /* NULL for the file */
  const char *name; /* of the wrapping; NULL for one that the user need not hear of */
  char *damage;     /* why it ended early, as in wk-message.h; or NULL */
  gboolean ended;

  guint8 *buffer; /* bytes [start, end) were peeked at and not yet consumed */
  gsize capacity;
  gsize start;
  gsize end;
};

/* Allocates a zeroed subtype of @size bytes that reads from @outer. */
gpointer wk_stream_new (gsize size, const WkStreamClass *class, WkStream *outer, const char *name);
void wk_stream_free (WkStream *stream);

/* Returns the next bytes without consuming them: at least @wanted, unless the stream ends first.
 * They are valid until the next peek or read. Returns NULL on an error. */
const guint8 *wk_stream_peek (WkStream *stream, gsize wanted, gsize *length, GError **error);
void wk_stream_consume (WkStream *stream, gsize length);

/* Fills @buffer, short only at the end. Returns -1 on an error. */
gssize wk_stream_read (WkStream *stream, guint8 *buffer, gsize size, GError **error);

/* Ends @stream early, for a reason that is given as to wk_message_new (). */
void wk_stream_set_damage (WkStream *stream, const char *id, const char *first, const char *second);

/* The outermost damage in the chain, which is the cause of any further in, or NULL. */
const char *wk_stream_damage (const WkStream *stream);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkStream, wk_stream_free)
