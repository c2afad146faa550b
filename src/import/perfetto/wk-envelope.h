/* What a packet says besides its payload. The framer reads it, as it must visit each field anyway.
 */

#pragma once

#include <glib.h>

#include "wire-proto.h"

/* Fields of TracePacket that the core reads. */
typedef enum
{
  WK_PACKET_FTRACE = 1,
  WK_PACKET_CLOCK_SNAPSHOT = 6,
  WK_PACKET_TIMESTAMP = 8,
  WK_PACKET_SEQUENCE = 10,
  WK_PACKET_INTERNED = 12,
  WK_PACKET_FLAGS = 13,
  WK_PACKET_STATE_CLEARED = 41,
  WK_PACKET_PREVIOUS_DROPPED = 42,
  WK_PACKET_DEFLATED = 50,
  WK_PACKET_CLOCK = 58,
  WK_PACKET_DEFAULTS = 59,
  WK_PACKET_MACHINE = 98,
  WK_PACKET_ZSTD = 133,
} WkPacketField;

typedef enum
{
  WK_ENVELOPE_STATE_CLEARED = 1 << 0, /* this and the next are as in the packet's flags */
  WK_ENVELOPE_NEEDS_STATE = 1 << 1,
  WK_ENVELOPE_FOLLOWS_LOSS = 1 << 2,
  WK_ENVELOPE_HAS_TIMESTAMP = 1 << 3,
  WK_ENVELOPE_HAS_INTERNED = 1 << 4,
  WK_ENVELOPE_HAS_DEFAULTS = 1 << 5,
  WK_ENVELOPE_HAS_SNAPSHOT = 1 << 6,
  WK_ENVELOPE_HAS_SEQUENCE = 1 << 7,
  WK_ENVELOPE_HAS_BUNDLE = 1 << 8,
  WK_ENVELOPE_IS_COMPRESSED = 1 << 9,
  /* A length that is too great takes in the next packets, which read as further bundles. */
  WK_ENVELOPE_OVERRUNS = 1 << 10,
} WkEnvelopeFlags;

typedef struct
{
  WireBytes packet;
  WireBytes payload;
  guint64 timestamp;
  guint32 kind; /* the payload's field, or 0 */
  guint32 clock;
  guint32 sequence;
  guint32 machine;
  guint32 flags; /* WkEnvelopeFlags */
} WkEnvelope;

/* Returns @end, or where the packet is damaged. */
const guint8 *wk_envelope_read (WkEnvelope *envelope, const guint8 *start, const guint8 *end);
