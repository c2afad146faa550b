#include "wk-packet-frame.h"

/* The room of a field's tag and its value or length. */
#define LONGEST_FIELD_HEAD (2 * WIRE_LONGEST_VARINT)

static void
note_field (WkPacketFrame *frame, guint64 number, WireBytes bytes)
{
  if (number != WK_PACKET_DEFLATED && number != WK_PACKET_ZSTD)
    return;
  frame->codec = number == WK_PACKET_ZSTD ? &wk_codec_zstd : &wk_codec_zlib;
  frame->compressed = bytes;
}

/* Whether @rest is the start of a field that ends within @missing more bytes. */
static gboolean
can_go_on (WkPacketFrame *frame, WireBytes rest, guint64 missing)
{
  const gboolean is_short = wire_size (rest) < (gsize) LONGEST_FIELD_HEAD;
  guint64 tag;
  guint64 length;

  if (!wire_varint (&rest, &tag) || (tag & 7) != WIRE_BYTES || !wire_varint (&rest, &length))
    return is_short;
  note_field (frame, tag >> 3, rest);
  return length > wire_size (rest) && length - wire_size (rest) <= missing;
}

WkPacketFrame
wk_packet_frame (WireBytes bytes, WkEnvelope *envelope)
{
  const guint8 *const start = bytes.at++;
  WkPacketFrame frame = { WK_VERDICT_DAMAGED };
  guint64 length;
  guint64 missing;
  WireBytes fields;
  WireField field;

  envelope->flags = 0;
  if (*start != WK_PACKET_TAG)
    return frame;
  if (!wire_varint (&bytes, &length))
    return (WkPacketFrame){ wire_size (bytes) < WIRE_LONGEST_VARINT ? WK_VERDICT_PARTIAL
                                                                    : WK_VERDICT_DAMAGED };
  if (length > G_MAXINT64)
    return frame;
  frame.size = bytes.at - start + length;
  missing = length - MIN (length, wire_size (bytes));
  bytes.end = bytes.at + (length - missing);

  fields = bytes;
  bytes.at = wk_envelope_read (envelope, bytes.at, bytes.end);
  if (G_LIKELY (missing == 0 && wire_is_empty (bytes) &&
                !(envelope->flags & (WK_ENVELOPE_OVERRUNS | WK_ENVELOPE_IS_COMPRESSED))))
    return (WkPacketFrame){ WK_VERDICT_WHOLE, frame.size };
  if (envelope->flags & WK_ENVELOPE_OVERRUNS)
    return frame;
  while ((envelope->flags & WK_ENVELOPE_IS_COMPRESSED) && wire_next (&fields, &field))
    note_field (&frame, field.number, field.bytes);
  if (missing == 0 && wire_is_empty (bytes))
    frame.verdict = WK_VERDICT_WHOLE;
  else if (missing > 0 && can_go_on (&frame, bytes, missing))
    frame.verdict = WK_VERDICT_PARTIAL;
  return frame;
}
