#include "wk-framer.h"

#include <glib/gi18n.h>

#include "wk-error.h"
#include "wk-expansion.h"
#include "wk-packet-frame.h"

/* Less than a block, so that only a block in the middle of a packet is full. */
#define WINDOW (WK_BLOCK_SIZE - 1)

/* It bounds the memory. Only a chunk of packets that say next to nothing would have more. */
#define MOST_PACKETS 16384

/* The recorder writes this packet among its first, so a trace with a damaged start is known too. */
#define SYNC_MARKER "\xa2\x02\x10\x82\x47\x7a\x76\xb2\x8d\x42\xba\x81\xdc\x33\x32\x6d\x57\xa0\x79"

/* A window on the source, or on the content of one compressed packet. */
typedef struct
{
  guint8 *buffer;
  WireBytes rest;
  guint64 size; /* read so far */
  gboolean ended;
  gboolean is_lost;   /* it is looking for a good packet */
  guint64 likely_one; /* the offset at which the damaged one claimed to end */
} Input;

struct WkFramer
{
  WkSource *source;
  const char *folder;
  GCancellable *cancellable;
  Input outer;
  guint64 expanded; /* bytes in all */

  /* While a compressed packet is read. The outer window stays where it is. */
  Input inner;
  const WkCodec *codec;
  gpointer codec_state;
  WireBytes compressed;
  WkMapping large;
  guint64 packet_offset;
  gboolean is_corrupt;
  gboolean is_cut; /* with the file, which has been said */
};

void
wk_chunk_clear (WkChunk *chunk)
{
  g_clear_pointer (&chunk->buffer, g_free);
  g_clear_pointer (&chunk->packets, g_free);
  wk_mapping_clear (&chunk->large);
}

static gboolean
has_control_bytes (const guint8 *bytes, gsize length)
{
  for (gsize i = 0; i < length; i++)
    if (bytes[i] < ' ' && !g_ascii_isspace (bytes[i]) && bytes[i] != '\033')
      return TRUE;
  return FALSE;
}

/* Text that starts with a blank line can pass for a packet, but hardly for several. */
gboolean
wk_framer_sniff (const guint8 *head, gsize length)
{
  const guint enough = 3;
  WireBytes rest = { head, head + length };
  gboolean has_sequence = FALSE;
  guint n_whole = 0;

  if (memmem (head, length, SYNC_MARKER, strlen (SYNC_MARKER)) != NULL)
    return TRUE;
  while (!wire_is_empty (rest) && n_whole < enough)
    {
      WkEnvelope envelope;
      const WkPacketFrame frame = wk_packet_frame (rest, &envelope);

      if (frame.verdict == WK_VERDICT_DAMAGED && !has_sequence)
        return FALSE;
      if (frame.verdict != WK_VERDICT_WHOLE)
        break;
      has_sequence |= (envelope.flags & WK_ENVELOPE_HAS_SEQUENCE) != 0;
      rest.at += frame.size;
      n_whole++;
    }
  return has_control_bytes (head, length);
}

WkFramer *
wk_framer_new (WkSource *source, const char *folder, GCancellable *cancellable)
{
  WkFramer *framer = g_new0 (WkFramer, 1);

  framer->source = source;
  framer->folder = folder;
  framer->cancellable = cancellable;
  framer->outer.buffer = g_malloc (WINDOW);
  framer->inner.buffer = g_malloc (WINDOW);
  return framer;
}

static void
end_expansion (WkFramer *framer)
{
  if (framer->codec != NULL)
    framer->codec->destroy (framer->codec_state);
  framer->codec = NULL;
  wk_mapping_clear (&framer->large);
}

void
wk_framer_free (WkFramer *framer)
{
  end_expansion (framer);
  g_free (framer->outer.buffer);
  g_free (framer->inner.buffer);
  g_free (framer);
}

guint64
wk_framer_size (const WkFramer *framer)
{
  return framer->outer.size;
}

static void
begin_expansion (WkFramer *framer, const WkPacketFrame *frame, guint64 offset)
{
  framer->inner = (Input){ .buffer = framer->inner.buffer };
  framer->codec = frame->codec;
  framer->codec_state = frame->codec->create ();
  framer->compressed = frame->compressed;
  framer->packet_offset = offset;
  framer->is_corrupt = FALSE;
  framer->is_cut = frame->verdict != WK_VERDICT_WHOLE;
}

static gssize
expand (WkFramer *framer, guint8 *buffer, gsize size, GError **error)
{
  WkCodecBuffers step = { framer->compressed.at, framer->compressed.end, TRUE, buffer,
                          buffer + size };

  while (step.out < step.out_end && framer->compressed.end != NULL)
    {
      const WkCodecBuffers before = step;
      const WkCodecResult result = framer->codec->step (framer->codec_state, &step);

      framer->compressed.at = step.in;
      framer->is_corrupt =
          result > WK_CODEC_END ||
          (result == WK_CODEC_MORE && step.in == before.in && step.out == before.out);
      if (framer->is_corrupt || (result == WK_CODEC_END && step.in == step.in_end))
        framer->compressed = (WireBytes){ 0 };
    }
  framer->expanded += step.out - buffer;
  if (framer->expanded > WK_FREE_EXPANSION &&
      framer->expanded / WK_MOST_EXPANSION > framer->outer.size)
    {
      g_set_error_literal (error, WK_ERROR, WK_ERROR_LIMIT,
                           _("The compressed packets expand to more than 10,000 times the file’s "
                             "size, which is the limit."));
      return -1;
    }
  return g_cancellable_set_error_if_cancelled (framer->cancellable, error) ? -1 : step.out - buffer;
}

/* Moves the rest to the window's start, and fills the window. */
static gboolean
refill (WkFramer *framer, Input *input, GError **error)
{
  const gsize kept = wire_size (input->rest);
  gssize got;

  if (kept > 0)
    memmove (input->buffer, input->rest.at, kept);
  got = input == &framer->outer
            ? wk_source_read (framer->source, input->buffer + kept, WINDOW - kept, error)
            : expand (framer, input->buffer + kept, WINDOW - kept, error);
  if (got < 0)
    return FALSE;
  input->rest = (WireBytes){ input->buffer, input->buffer + kept + got };
  input->size += got;
  input->ended = kept + got < WINDOW;
  return TRUE;
}

static guint64
offset_of (const Input *input)
{
  return input->size - wire_size (input->rest);
}

/* Inside a packet, many a byte looks like the start of one. Real ones have a sequence's id. */
static gboolean
is_convincing (const Input *input)
{
  WkEnvelope envelope;
  const WkPacketFrame frame = wk_packet_frame (input->rest, &envelope);

  if (frame.verdict == WK_VERDICT_DAMAGED)
    return FALSE;
  if (offset_of (input) == input->likely_one ||
      (frame.codec != NULL &&
       frame.codec->detect (frame.compressed.at, wire_size (frame.compressed))))
    return TRUE;
  return frame.verdict == WK_VERDICT_WHOLE && (envelope.flags & WK_ENVELOPE_HAS_SEQUENCE) &&
         (frame.size == wire_size (input->rest) || input->rest.at[frame.size] == WK_PACKET_TAG);
}

static gboolean
find_good_packet (WkFramer *framer, Input *input, GError **error)
{
  for (;; input->rest.at++)
    {
      if (!input->ended && wire_size (input->rest) < WINDOW / 2 && !refill (framer, input, error))
        return FALSE;
      if (wire_is_empty (input->rest) || is_convincing (input))
        break;
    }
  input->is_lost = FALSE;
  return TRUE;
}

/* Points @bytes, which may be absent, to the same place in a copy. */
static inline void
follow_copy (WireBytes *bytes, const guint8 *original, const guint8 *copy)
{
  if (bytes->at != NULL)
    *bytes = (WireBytes){ copy + (bytes->at - original), copy + (bytes->end - original) };
}

/* Takes the plain packets that are whole in the window. */
static void
take_packets (Input *input, gboolean is_inner, WkChunk *chunk)
{
  const guint8 *const start = input->rest.at;
  WireBytes rest = input->rest;
  gsize count = 0;

  for (; !wire_is_empty (rest) && count < MOST_PACKETS; count++)
    {
      WkEnvelope *envelope = &chunk->packets[count];
      const WkPacketFrame frame = wk_packet_frame (rest, envelope);

      if (frame.verdict != WK_VERDICT_WHOLE || (frame.codec != NULL && !is_inner))
        break;
      follow_copy (&envelope->packet, start, chunk->buffer);
      follow_copy (&envelope->payload, start, chunk->buffer);
      rest.at += frame.size;
    }
  input->rest = rest;
  chunk->n_packets = count;
  chunk->bytes = (WireBytes){ chunk->buffer, mempcpy (chunk->buffer, start, rest.at - start) };
}

/* Maps the next @size bytes, or as many as there are. */
static gboolean
take_large (WkFramer *framer, Input *input, guint64 size, WkMapping *mapping, GError **error)
{
  WkFileWriter file = { 0 };
  gboolean done = wk_file_writer_open (&file, framer->folder, error);

  while (done && size > 0 && !wire_is_empty (input->rest))
    {
      const gsize piece = MIN (size, wire_size (input->rest));

      wk_file_writer_append (&file, input->rest.at, piece);
      input->rest.at += piece;
      size -= piece;
      done = wk_file_writer_check (&file, error) &&
             (size == 0 || input->ended || refill (framer, input, error));
    }
  done = done && wk_file_writer_map (&file, mapping, error);
  wk_file_writer_clear (&file);
  return done;
}

typedef enum
{
  STEP_AGAIN,
  STEP_CHUNK,
  STEP_END,
} Step;

/* Deals with a packet that has been taken off the input, and that take_packets () would not take.
 */
static Step
settle (WkFramer *framer, const WkPacketFrame *frame, WkChunk *chunk)
{
  if (frame->codec != NULL && frame->verdict != WK_VERDICT_DAMAGED && !chunk->is_expanded)
    {
      begin_expansion (framer, frame, chunk->offset);
      framer->large = chunk->large;
      chunk->large = (WkMapping){ 0 };
      chunk->kind = WK_CHUNK_CUT;
      return framer->is_cut ? STEP_CHUNK : STEP_AGAIN;
    }
  if (frame->verdict == WK_VERDICT_PARTIAL && chunk->is_expanded)
    {
      framer->is_corrupt = TRUE;
      return STEP_AGAIN;
    }
  chunk->kind = frame->verdict == WK_VERDICT_WHOLE     ? WK_CHUNK_PACKETS
                : frame->verdict == WK_VERDICT_PARTIAL ? WK_CHUNK_CUT
                                                       : WK_CHUNK_DAMAGE;
  return STEP_CHUNK;
}

/* @input is not empty. */
static Step
take (WkFramer *framer, Input *input, WkChunk *chunk, GError **error)
{
  WkPacketFrame frame = wk_packet_frame (input->rest, chunk->packets);

  if (frame.verdict == WK_VERDICT_WHOLE && (frame.codec == NULL || chunk->is_expanded))
    {
      take_packets (input, chunk->is_expanded, chunk);
      return STEP_CHUNK;
    }
  if (frame.verdict == WK_VERDICT_DAMAGED)
    {
      input->likely_one = offset_of (input) + frame.size;
      input->is_lost = TRUE;
      input->rest.at++;
    }
  else if (frame.verdict == WK_VERDICT_WHOLE)
    input->rest.at += frame.size;
  else if (input->ended)
    input->rest.at = input->rest.end;
  else if (wire_size (input->rest) < WINDOW)
    return refill (framer, input, error) ? STEP_AGAIN : STEP_END;
  else
    {
      if (!take_large (framer, input, frame.size, &chunk->large, error))
        return STEP_END;
      chunk->bytes =
          (WireBytes){ chunk->large.data, (guint8 *) chunk->large.data + chunk->large.size };
      chunk->n_packets = 1;
      frame = wk_packet_frame (chunk->bytes, chunk->packets);
    }
  return settle (framer, &frame, chunk);
}

static Step
step (WkFramer *framer, WkChunk *chunk, GError **error)
{
  Input *input = framer->codec != NULL ? &framer->inner : &framer->outer;

  if (input->is_lost && !find_good_packet (framer, input, error))
    return STEP_END;
  if (wire_is_empty (input->rest) && !input->ended && !refill (framer, input, error))
    return STEP_END;
  wk_mapping_clear (&chunk->large);
  chunk->kind = WK_CHUNK_PACKETS;
  chunk->is_expanded = framer->codec != NULL;
  chunk->offset = chunk->is_expanded ? framer->packet_offset : offset_of (input);
  if (!wire_is_empty (input->rest))
    return take (framer, input, chunk, error);
  if (!chunk->is_expanded)
    return STEP_END;
  end_expansion (framer);
  chunk->kind = WK_CHUNK_DAMAGE;
  return framer->is_corrupt && !framer->is_cut ? STEP_CHUNK : STEP_AGAIN;
}

gboolean
wk_framer_next (WkFramer *framer, WkChunk *chunk, GError **error)
{
  Step result;

  if (chunk->buffer == NULL)
    {
      chunk->buffer = g_malloc (WINDOW);
      chunk->packets = g_new (WkEnvelope, MOST_PACKETS);
    }
  do
    result = step (framer, chunk, error);
  while (result == STEP_AGAIN);
  return result == STEP_CHUNK;
}
