#include "wk-packet-reader.h"

#include <glib/gi18n.h>

#include "wk-error.h"
#include "wk-source-kit.h"

/* Each thread that writes has one. */
#define MOST_SEQUENCES 500000

/* Before each packet in WkPacketReader.waiting. */
typedef struct
{
  guint64 size;
  guint64 place;
  guint64 offset;
  WkTime time;
  guint64 clock;
} Waiting;

/* Kinds that no source reads, by field. They are counted under their data source's name. Those
 * with an empty one are bookkeeping, and nothing is missed without them. */
static const char *const unread_kinds[WK_LISTED_KINDS] = {
  [4] = "linux.inode_file_map",
  [36] = "",
  [49] = "perfetto.metatrace",
  [51] = "org.chromium.trace_metadata",
  [53] = "gpu.renderstages",
  [62] = "vulkan.memory_tracker",
  [63] = "gpu.log",
  [69] = "",
  [70] = "android.polled_state",
  [78] = "",
  [83] = "android.game_interventions",
  [84] = "android.statsd",
  [86] = "android.system_property",
  [88] = "android.network_packets",
  [89] = "",
  [92] = "android.network_packets",
  [94] = "android.surfaceflinger.transactions",
  [104] = "android.protolog",
  [124] = "",
};

WkPacketReader *
wk_packet_reader_new (WkImport *import, GError **error)
{
  g_autoptr (WkPacketReader) reader = g_new0 (WkPacketReader, 1);

  reader->import = import;
  reader->clocks = wk_clocks_new ();
  reader->strings.pool = import->strings;
  reader->sequences = g_ptr_array_new_with_free_func ((GDestroyNotify) wk_sequence_free);
  reader->machine = -1;
  while (wk_data_sources[reader->n_sources] != NULL)
    reader->n_sources++;
  reader->runs = g_new0 (WkSourceRun, reader->n_sources);
  for (guint number = 1; number < WK_LISTED_KINDS; number++)
    reader->kinds[number].kind = wk_packet_kind_for (number, &reader->kinds[number].row);

  reader->interned = wk_interned_writer_new (import->writer, error);
  if (reader->interned == NULL ||
      !wk_file_writer_open (&reader->waiting, wk_trace_writer_folder (import->writer), error))
    return NULL;
  return g_steal_pointer (&reader);
}

void
wk_packet_reader_free (WkPacketReader *reader)
{
  for (guint row = 0; row < reader->n_sources; row++)
    {
      const WkDataSource *source = wk_data_sources[row];

      for (guint i = 0; i < reader->sequences->len && source->free_sequence_state != NULL; i++)
        {
          WkSequence *sequence = g_ptr_array_index (reader->sequences, i);

          g_clear_pointer (&sequence->slots[row], source->free_sequence_state);
        }
      if (source->free_state != NULL)
        g_clear_pointer (&reader->runs[row].state, source->free_state);
    }
  g_free (reader->runs);
  g_ptr_array_unref (reader->sequences);
  wk_id_map_clear (&reader->sequences_by_id);
  wk_id_map_clear (&reader->uids);
  g_clear_pointer (&reader->callstacks, wk_callstacks_free);
  g_clear_error (&reader->error);
  wk_id_map_clear (&reader->kernel_symbols);
  wk_file_writer_clear (&reader->waiting);
  g_clear_pointer (&reader->interned, wk_interned_writer_free);
  wk_clocks_free (reader->clocks);
  g_free (reader);
}

static guint
row_of (const WkDataSource *source)
{
  guint row = 0;

  while (wk_data_sources[row] != source)
    row++;
  return row;
}

gpointer
wk_packet_reader_state (const WkPacketReader *reader, const WkDataSource *source)
{
  return reader->runs[row_of (source)].state;
}

gpointer
wk_packet_sequence_state (const WkPacket *packet, const WkDataSource *source)
{
  return packet->sequence->slots[row_of (source)];
}

static WkPacket
blank_packet (WkPacketReader *reader)
{
  return (WkPacket){
    .builder = reader->import->builder, .strings = &reader->strings, .time = -1, .reader = reader
  };
}

/* Returns whether the sequence was known. */
static gboolean
join_sequence (WkPacket *packet, guint32 id)
{
  WkPacketReader *reader = packet->reader;
  const guint64 place = wk_id_map_get (&reader->sequences_by_id, id);

  if (place != WK_ID_MAP_ABSENT)
    {
      packet->sequence = g_ptr_array_index (reader->sequences, place);
      return TRUE;
    }
  packet->sequence = wk_sequence_new (id, ++reader->n_generations, reader->n_sources);
  wk_id_map_set (&reader->sequences_by_id, id, reader->sequences->len);
  g_ptr_array_add (reader->sequences, packet->sequence);
  if (reader->sequences->len > MOST_SEQUENCES)
    g_set_error_literal (wk_packet_error (packet), WK_ERROR, WK_ERROR_LIMIT,
                         _("The trace has more than 500,000 writers, which is the limit."));
  return FALSE;
}

static gboolean
intern (const WkPacket *packet, WireBytes data)
{
  WkPacketReader *reader = packet->reader;
  WkSequence *sequence = packet->sequence;
  WireField entry;

  while (wire_next (&data, &entry))
    {
      const WkInternedName name = { wire_find (entry.bytes, WK_INTERNED_IID).value, sequence->id,
                                    entry.number };

      if (wire_is_empty (entry.bytes))
        continue;
      wk_sequence_intern (sequence, name.table, name.iid, entry.bytes);
      wk_interned_writer_add (reader->interned, name, packet->place, entry.bytes);
      if (name.table == WK_INTERNED_KERNEL_SYMBOLS)
        wk_id_map_set (&reader->kernel_symbols, wk_symbol_key (sequence->generation, name.iid),
                       wk_packet_interned_name (packet, name.table, name.iid));
    }
  return wire_is_empty (data);
}

/* Returns FALSE if some of it is damaged. */
static gboolean
apply_state (WkPacket *packet, const WkEnvelope *envelope)
{
  WireBytes rest = packet->whole;
  gboolean is_sound = TRUE;
  WireField field;

  /* A sequence's first packet always says that it follows a loss. */
  if (join_sequence (packet, envelope->sequence) && (envelope->flags & WK_ENVELOPE_FOLLOWS_LOSS))
    {
      wk_packet_count (packet, WK_FAULT_PACKETS_LOST, 1, NULL);
      packet->sequence->n_losses++;
      packet->sequence->is_valid = FALSE;
    }
  if (envelope->flags & WK_ENVELOPE_STATE_CLEARED)
    wk_sequence_restart (packet->sequence, ++packet->reader->n_generations);
  if (envelope->flags & WK_ENVELOPE_HAS_DEFAULTS)
    wk_sequence_set_defaults (packet->sequence,
                              wire_find (packet->whole, WK_PACKET_DEFAULTS).bytes);
  while ((envelope->flags & WK_ENVELOPE_HAS_INTERNED) &&
         wire_next_numbered (&rest, WK_PACKET_INTERNED, &field))
    is_sound &= intern (packet, field.bytes);
  if (envelope->flags & WK_ENVELOPE_HAS_SNAPSHOT)
    is_sound &= wk_clocks_add_snapshot (packet->reader->clocks,
                                        wire_find (packet->whole, WK_PACKET_CLOCK_SNAPSHOT).bytes,
                                        envelope->sequence);
  return is_sound;
}

static void
count_unread (const WkPacket *packet, guint32 number)
{
  const char *source = number < WK_LISTED_KINDS ? unread_kinds[number] : NULL;
  char cause[32];

  if (source != NULL && *source == '\0')
    return;
  if (source != NULL)
    packet->reader->kinds[number].n_unread++;
  else
    g_snprintf (cause, sizeof cause, "TracePacket.%u", number);
  wk_packet_count (packet, WK_FAULT_UNKNOWN_PACKET, 1, source != NULL ? source : cause);
}

static const WkPacketKind *
kind_for (const WkPacketReader *reader, guint32 number, guint *row)
{
  if (number >= WK_LISTED_KINDS)
    return wk_packet_kind_for (number, row);
  *row = reader->kinds[number].row;
  return reader->kinds[number].kind;
}

static void
hand_over (WkPacket *packet, const WkEnvelope *envelope)
{
  guint row;
  const WkPacketKind *kind = kind_for (packet->reader, envelope->kind, &row);
  WkSourceRun *run = &packet->reader->runs[row];

  if (!run->has_begun && wk_data_sources[row]->new_state != NULL)
    run->state = wk_data_sources[row]->new_state ();
  run->has_begun = TRUE;
  run->n_packets += !kind->is_uncounted;

  packet->payload = envelope->payload;
  packet->defaults = packet->sequence->defaults;
  packet->sequence_id = packet->sequence->id;
  packet->generation = packet->sequence->generation;
  packet->state = run->state;
  packet->sequence_state = &packet->sequence->slots[row];
  if (!(kind->checks_itself || wire_is_message (packet->payload)) || !kind->read (packet))
    wk_packet_count (packet, WK_FAULT_BAD_PACKET, 1, wk_data_sources[row]->name);
}

static void
make_wait (const WkPacket *packet, WkTime time)
{
  const Waiting waiting = { wire_size (packet->whole), packet->place, packet->offset, time,
                            packet->clock };

  wk_file_writer_append (&packet->reader->waiting, &waiting, sizeof waiting);
  wk_file_writer_append (&packet->reader->waiting, packet->whole.at, waiting.size);
}

static void
read_payload (WkPacket *packet, const WkEnvelope *envelope)
{
  WkClocks *clocks = packet->reader->clocks;
  const guint32 clock = envelope->clock != 0 ? envelope->clock : packet->sequence->default_clock;
  const gboolean has_timestamp = (envelope->flags & WK_ENVELOPE_HAS_TIMESTAMP) != 0;
  WkClockKey key;
  WkTime time = 0;
  guint row;

  packet->clock = clock != 0 ? clock : WK_CLOCK_ID_BOOTTIME;
  key = wk_clock_key (packet->clock, envelope->sequence);
  /* On an incremental clock, even a packet that nothing reads is a step. */
  if (has_timestamp && !(envelope->flags & WK_ENVELOPE_HAS_SNAPSHOT))
    time = wk_clocks_read (clocks, key, envelope->timestamp);

  if (envelope->kind == 0)
    return;
  if (kind_for (packet->reader, envelope->kind, &row) == NULL)
    count_unread (packet, envelope->kind);
  else if (has_timestamp && (packet->time = wk_clocks_convert (clocks, key, time)) < 0)
    make_wait (packet, time);
  else
    hand_over (packet, envelope);
}

static void
read_packet (WkPacket *packet, const WkEnvelope *envelope)
{
  WkPacketReader *reader = packet->reader;

  if (reader->machine < 0)
    reader->machine = envelope->machine;
  /* Another machine's CPUs and threads have the same numbers as this one's. */
  if (envelope->machine != reader->machine && envelope->machine != 0)
    {
      wk_packet_count (packet, WK_FAULT_UNKNOWN_PACKET, 1, N_ ("A packet of another machine"));
      return;
    }
  if (!apply_state (packet, envelope))
    wk_packet_count (packet, WK_FAULT_BAD_PACKET, 1, NULL);
  if ((envelope->flags & WK_ENVELOPE_NEEDS_STATE) && !packet->sequence->is_valid)
    wk_packet_count (packet, WK_FAULT_NO_STATE, 1, NULL);
  else
    read_payload (packet, envelope);
}

static gboolean
check (WkPacketReader *reader, GError **error)
{
  if (reader->error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&reader->error));
  return FALSE;
}

gboolean
wk_packet_reader_add (WkPacketReader *reader,
                      const WkChunk *chunk,
                      const GArray *surveys,
                      guint64 place,
                      GError **error)
{
  const gboolean is_as_in_file = !chunk->is_expanded && wk_source_is_plain (reader->import->source);
  WkPacket packet = blank_packet (reader);
  gsize start = 0;

  reader->surveys = surveys;
  reader->n_surveys_passed = 0;
  for (gsize i = 0; reader->error == NULL && i < chunk->n_packets; i++)
    {
      const WkEnvelope *envelope = &chunk->packets[i];
      const gsize inside = envelope->packet.at - chunk->bytes.at;

      packet.whole = envelope->packet;
      packet.time = -1;
      packet.sequence = NULL;
      packet.place = place + inside;
      packet.offset = chunk->offset + (chunk->is_expanded ? 0 : start);
      packet.whole_offset = is_as_in_file ? chunk->offset + inside : 0;
      read_packet (&packet, envelope);
      start = inside + wire_size (envelope->packet);
    }
  reader->surveys = NULL;
  return check (reader, error);
}

/* Returns the bytes that it has used. */
static gsize
read_waiting (WkPacketReader *reader, const guint8 *bytes)
{
  WkPacket packet = blank_packet (reader);
  WkEnvelope envelope;
  Waiting waiting;
  WkClockKey key;

  memcpy (&waiting, bytes, sizeof waiting);
  packet.whole = (WireBytes){ bytes + sizeof waiting, bytes + sizeof waiting + waiting.size };
  packet.place = waiting.place;
  packet.offset = waiting.offset;
  packet.clock = waiting.clock;
  wk_envelope_read (&envelope, packet.whole.at, packet.whole.end);
  join_sequence (&packet, envelope.sequence);
  key = wk_clock_key (packet.clock, envelope.sequence);

  packet.time = wk_clocks_convert (reader->clocks, key, waiting.time);
  if (packet.time < 0 && key == packet.clock)
    {
      /* A program that writes on one clock alone needs no snapshot. */
      wk_clocks_propose (reader->clocks, key);
      packet.time = wk_clocks_convert (reader->clocks, key, waiting.time);
    }
  if (packet.time >= 0)
    hand_over (&packet, &envelope);
  else
    wk_packet_count (&packet, WK_FAULT_NO_CLOCK, 1, NULL);
  return sizeof waiting + waiting.size;
}

gboolean
wk_packet_reader_finish (WkPacketReader *reader, GError **error)
{
  WkBuilder *builder = reader->import->builder;
  WkPacket packet = blank_packet (reader);
  WkMapping waiting = { 0 };

  if (!wk_file_writer_map (&reader->waiting, &waiting, error))
    return FALSE;
  for (gsize at = 0;
       at < waiting.size && !g_cancellable_is_cancelled (reader->import->cancellable);)
    at += read_waiting (reader, (const guint8 *) waiting.data + at);
  wk_mapping_clear (&waiting);

  for (guint row = 0; row < reader->n_sources; row++)
    {
      const WkDataSource *source = wk_data_sources[row];

      packet.state = reader->runs[row].state;
      if (reader->runs[row].has_begun && source->finish != NULL)
        source->finish (&packet);
      if (reader->runs[row].n_packets > 0 && source->name != NULL)
        wk_builder_add_source (builder, source->name, reader->runs[row].n_packets);
    }
  wk_callstacks_finish (&packet);
  for (guint number = 0; number < WK_LISTED_KINDS; number++)
    if (reader->kinds[number].n_unread > 0)
      wk_builder_add_source (builder, unread_kinds[number], reader->kinds[number].n_unread);
  if (!check (reader, error))
    return FALSE;
  wk_builder_summary (builder)->wall_offset = wk_clocks_wall_offset (reader->clocks);
  return !g_cancellable_set_error_if_cancelled (reader->import->cancellable, error);
}
