/* What a handler may ask of its packet. */

#include "wk-packet-reader.h"

WireBytes
wk_packet_interned (const WkPacket *packet, guint32 table, guint64 iid)
{
  const WkInternedEntry *entry = wk_sequence_find (packet->sequence, table, iid);

  return entry != NULL ? wk_sequence_entry_bytes (packet->sequence, entry) : (WireBytes){ 0 };
}

WkStringId
wk_packet_interned_name (const WkPacket *packet, guint32 table, guint64 iid)
{
  WkInternedEntry *entry = wk_sequence_find (packet->sequence, table, iid);

  if (entry == NULL)
    return 0;
  if (entry->name == 0)
    entry->name = wk_packet_string (
        packet,
        wire_find (wk_sequence_entry_bytes (packet->sequence, entry), WK_INTERNED_TEXT).bytes);
  return entry->name;
}

gboolean
wk_packet_convert (const WkPacket *packet, guint32 clock, guint64 value, WkTime *time)
{
  WkClocks *clocks = packet->reader->clocks;
  const WkClockKey key = wk_clock_key (clock, packet->sequence_id);

  *time = wk_clocks_convert (clocks, key, wk_clocks_read (clocks, key, value));
  if (*time < 0)
    wk_packet_count (packet, WK_FAULT_NO_CLOCK, 1, NULL);
  return *time >= 0;
}

void
wk_packet_init_record (const WkPacket *packet,
                       WkStringId event,
                       WireBytes message,
                       WkRecord *record)
{
  const guint8 *at = message.at != NULL ? message.at : packet->payload.at;

  /* An initializer would clear only the union's first member. */
  memset (record, 0, sizeof *record);
  record->time = packet->time;
  record->place = packet->place + (at - packet->whole.at);
  record->tid = record->pid = WK_NO_ID;
  record->event = event;
  record->cpu = WK_NO_CPU;
  record->flags = WK_RECORD_USER;
}

void
wk_packet_add (const WkPacket *packet, const WkRecord *record)
{
  if (record->time >= 0 && record->time <= WK_TIME_MAX)
    wk_builder_add (packet->builder, record, 1);
  else if (!(record->flags & WK_RECORD_SAME_EVENT))
    wk_packet_count (packet, WK_FAULT_BAD_EVENT, 1, NULL);
}

void
wk_packet_count (const WkPacket *packet, WkFault fault, guint64 count, const char *cause)
{
  if (count > 0 && packet->sequence != NULL)
    wk_builder_count_at (packet->builder, fault, count, packet->offset, cause);
  else if (count > 0)
    wk_builder_count_cause (packet->builder, fault, count, cause);
}
