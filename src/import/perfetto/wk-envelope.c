#include "wk-envelope.h"

static inline guint32
flag_if (gboolean condition, WkEnvelopeFlags flag)
{
  return condition ? flag : 0;
}

/* Of a field that comes twice, the last counts. */
static inline guint32
with_flag (guint32 flags, WkEnvelopeFlags flag, gboolean is_set)
{
  return (flags & ~flag) | flag_if (is_set, flag);
}

static inline void
set_payload (WkEnvelope *envelope, const WireField *field)
{
  if (field->type != WIRE_BYTES)
    return;
  envelope->kind = field->number;
  envelope->payload = field->bytes;
}

const guint8 *
wk_envelope_read (WkEnvelope *envelope, const guint8 *start, const guint8 *end)
{
  WireBytes packet = { start, end };
  guint32 flags = 0;
  WireField field;

  *envelope = (WkEnvelope){ { start, end } };
  while (wire_next (&packet, &field))
    switch (field.number)
      {
      case WK_PACKET_TIMESTAMP:
        flags |= WK_ENVELOPE_HAS_TIMESTAMP;
        envelope->timestamp = field.value;
        break;
      case WK_PACKET_CLOCK:
        envelope->clock = field.value;
        break;
      case WK_PACKET_SEQUENCE:
        flags = with_flag (flags, WK_ENVELOPE_HAS_SEQUENCE, field.type == WIRE_VARINT);
        envelope->sequence = field.value;
        break;
      case WK_PACKET_FLAGS:
        flags |= field.value & (WK_ENVELOPE_STATE_CLEARED | WK_ENVELOPE_NEEDS_STATE);
        break;
      case WK_PACKET_STATE_CLEARED:
        flags |= flag_if (field.value != 0, WK_ENVELOPE_STATE_CLEARED);
        break;
      case WK_PACKET_PREVIOUS_DROPPED:
        flags = with_flag (flags, WK_ENVELOPE_FOLLOWS_LOSS, field.value != 0);
        break;
      case WK_PACKET_MACHINE:
        envelope->machine = field.value;
        break;
      case WK_PACKET_INTERNED:
        flags |= WK_ENVELOPE_HAS_INTERNED;
        break;
      case WK_PACKET_DEFAULTS:
        flags = with_flag (flags, WK_ENVELOPE_HAS_DEFAULTS, field.type == WIRE_BYTES);
        break;
      case WK_PACKET_CLOCK_SNAPSHOT:
        flags = with_flag (flags, WK_ENVELOPE_HAS_SNAPSHOT, field.type == WIRE_BYTES);
        break;
      case WK_PACKET_FTRACE:
        flags |= flag_if ((flags & WK_ENVELOPE_HAS_BUNDLE) || field.type != WIRE_BYTES,
                          WK_ENVELOPE_OVERRUNS) |
                 WK_ENVELOPE_HAS_BUNDLE;
        set_payload (envelope, &field);
        break;
      case WK_PACKET_DEFLATED:
      case WK_PACKET_ZSTD:
        flags |= WK_ENVELOPE_IS_COMPRESSED;
        set_payload (envelope, &field);
        break;
      default:
        set_payload (envelope, &field);
      }
  envelope->flags = flags;
  return packet.at;
}
