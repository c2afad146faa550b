#include "wk-stream.h"

#include <glib/gi18n.h>

#include "wk-error.h"
#include "wk-expansion.h"
#include "wk-message.h"

#define BUFFER_SIZE ((gsize) 128 * 1024)

gpointer
wk_stream_new (gsize size, const WkStreamClass *class, WkStream *outer, const char *name)
{
  WkStream *stream = g_malloc0 (size);

  stream->class = class;
  stream->context = outer != NULL ? outer->context : NULL;
  stream->outer = outer;
  stream->name = name;
  return stream;
}

void
wk_stream_free (WkStream *stream)
{
  stream->class->finalize (stream);
  g_free (stream->damage);
  g_free (stream->buffer);
  g_free (stream);
}

static gboolean
count_unwrapped (WkStreamContext *context, gsize length, GError **error)
{
  context->unwrapped_bytes += length;
  if (context->unwrapped_bytes <= WK_FREE_EXPANSION + context->file_bytes * WK_MOST_EXPANSION)
    return TRUE;

  g_set_error (error, WK_ERROR, WK_ERROR_LIMIT,
               _("The file unpacks to more than %d times its size. If it is a trace, unpack it "
                 "first."),
                  WK_MOST_EXPANSION);
  return FALSE;
}

static gssize
fill (WkStream *stream, guint8 *buffer, gsize size, GError **error)
{
  gssize length;

  if (g_cancellable_set_error_if_cancelled (stream->context->cancellable, error))
    return -1;

  length = stream->class->fill (stream, buffer, size, error);
  if (length == 0)
    stream->ended = TRUE;
  if (length > 0 && stream->outer != NULL && !count_unwrapped (stream->context, length, error))
    return -1;
  return length;
}

/* Makes room for the buffer to grow to @wanted bytes. */
static void
make_room (WkStream *stream, gsize wanted)
{
  gsize capacity = MAX (BUFFER_SIZE, wanted + WK_STREAM_MIN_FILL);

  if (stream->buffer == NULL || stream->capacity < capacity)
    {
      stream->buffer = g_realloc (stream->buffer, capacity);
      stream->capacity = capacity;
    }
  memmove (stream->buffer, stream->buffer + stream->start, stream->end - stream->start);
  stream->end -= stream->start;
  stream->start = 0;
}

const guint8 *
wk_stream_peek (WkStream *stream, gsize wanted, gsize *length, GError **error)
{
  if (stream->buffer == NULL || stream->end - stream->start < wanted)
    make_room (stream, wanted);

  while (stream->end - stream->start < wanted && !stream->ended)
    {
      gssize got =
          fill (stream, stream->buffer + stream->end, stream->capacity - stream->end, error);

      if (got < 0)
        return NULL;
      stream->end += got;
    }

  *length = stream->end - stream->start;
  return stream->buffer + stream->start;
}

void
wk_stream_consume (WkStream *stream, gsize length)
{
  g_assert (length <= stream->end - stream->start);
  stream->start += length;
}

static gssize
read_buffered (WkStream *stream, guint8 *buffer, gsize size, GError **error)
{
  gsize length = 0;
  const guint8 *bytes = wk_stream_peek (stream, 1, &length, error);

  if (bytes == NULL)
    return -1;

  length = MIN (length, size);
  memcpy (buffer, bytes, length);
  wk_stream_consume (stream, length);
  return (gssize) length;
}

gssize
wk_stream_read (WkStream *stream, guint8 *buffer, gsize size, GError **error)
{
  gsize done = 0;

  while (done < size && (stream->start < stream->end || !stream->ended))
    {
      gboolean direct = stream->start == stream->end && size - done >= WK_STREAM_MIN_FILL;
      gssize got = (direct ? fill : read_buffered) (stream, buffer + done, size - done, error);

      if (got < 0)
        return -1;
      done += got;
    }
  return (gssize) done;
}

void
wk_stream_set_damage (WkStream *stream, const char *id, const char *first, const char *second)
{
  stream->ended = TRUE;
  if (stream->damage == NULL)
    stream->damage = wk_message_new (id, first, second);
}

const char *
wk_stream_damage (const WkStream *stream)
{
  const char *damage = NULL;

  for (; stream != NULL; stream = stream->outer)
    if (stream->damage != NULL)
      damage = stream->damage;
  return damage;
}
