#include "wk-codec-stream.h"

#include <glib/gi18n.h>

#include "wk-error.h"

/* Enough for any codec to know its magic. */
#define DETECT_SIZE 8

typedef struct
{
  WkStream stream;
  const WkCodec *codec;
  gpointer state;
  guint64 consumed;
  gboolean after_member;
} CodecStream;

static void
consume (CodecStream *self, gsize length)
{
  wk_stream_consume (self->stream.outer, length);
  self->consumed += length;
}

static void
set_damage (CodecStream *self, WkCodecResult result)
{
  g_autofree char *place = g_strdup_printf ("%" G_GUINT64_FORMAT, self->consumed);
  WkStream *stream = &self->stream;

  if (result == WK_CODEC_MORE)
    /* Translators: the first %s is a format, such as gzip, and the second a number. */
    wk_stream_set_damage (stream, N_ ("The %s data is cut short at byte %s."), stream->name, place);
  else if (result == WK_CODEC_END)
    /* Translators: the first %s is a format, such as gzip, and the second a number. */
    wk_stream_set_damage (stream,
                          N_ ("The %s data ends at byte %s, and what follows was not read."),
                          stream->name, place);
  else
    /* Translators: the first %s is a format, such as gzip, and the second a number. */
    wk_stream_set_damage (stream, N_ ("The %s data is damaged at or before byte %s."), stream->name,
                          place);
}

/* Passes over the padding after a member, and ends the stream unless another member follows. */
static gboolean
find_next_member (CodecStream *self, GError **error)
{
  const guint8 *next;
  gsize length = 0;
  gsize padding;

  do
    {
      next = wk_stream_peek (self->stream.outer, DETECT_SIZE, &length, error);
      if (next == NULL)
        return FALSE;
      for (padding = 0; padding < length; padding++)
        if (next[padding] != '\0' && !g_ascii_isspace (next[padding]))
          break;
      consume (self, padding);
    }
  while (padding > 0);

  self->after_member = FALSE;
  if (length == 0)
    self->stream.ended = TRUE;
  else if (!self->codec->detect (next, length))
    set_damage (self, WK_CODEC_END);
  return TRUE;
}

/* Takes one step on at least @wanted bytes, and sets @wanted for the next. */
static gboolean
step (CodecStream *self, WkCodecBuffers *buffers, gsize *wanted, GError **error)
{
  const guint8 *out = buffers->out;
  gsize length = 0;
  const guint8 *in = wk_stream_peek (self->stream.outer, *wanted, &length, error);
  WkCodecResult result;
  gboolean stuck;

  if (in == NULL)
    return FALSE;

  buffers->in = in;
  buffers->in_end = in + length;
  buffers->in_is_last = length < *wanted;
  result = self->codec->step (self->state, buffers);
  consume (self, buffers->in - in);
  stuck = buffers->in == in && buffers->out == out;
  *wanted = stuck ? length + 1 : 1;

  if (result == WK_CODEC_TOO_WIDE)
    {
      /* Translators: %s is a format, such as zstd. */
      g_set_error (error, WK_ERROR, WK_ERROR_LIMIT,
                   _("The %s data needs too much memory to unpack."), self->stream.name);
      return FALSE;
    }
  if (result == WK_CODEC_END)
    self->after_member = TRUE;
  else if (result == WK_CODEC_CORRUPT || (stuck && buffers->in_is_last))
    {
      if (result == WK_CODEC_MORE)
        consume (self, length);
      set_damage (self, result);
    }
  return TRUE;
}

static gssize
codec_fill (WkStream *stream, guint8 *buffer, gsize size, GError **error)
{
  CodecStream *self = (CodecStream *) stream;
  WkCodecBuffers buffers = { .out = buffer, .out_end = buffer + size };
  gsize wanted = 1;

  while (buffers.out == buffer && !stream->ended)
    if (!(self->after_member ? find_next_member (self, error)
                             : step (self, &buffers, &wanted, error)))
      return -1;
  return buffers.out - buffer;
}

static void
codec_finalize (WkStream *stream)
{
  CodecStream *self = (CodecStream *) stream;

  if (self->codec->destroy != NULL)
    self->codec->destroy (self->state);
}

static const WkStreamClass codec_class = { codec_fill, codec_finalize };

WkStream *
wk_codec_stream_new (WkStream *outer, const WkCodec *codec, const char *name)
{
  CodecStream *self = wk_stream_new (sizeof *self, &codec_class, outer, name);

  self->codec = codec;
  if (codec->create != NULL)
    self->state = codec->create ();
  return &self->stream;
}
