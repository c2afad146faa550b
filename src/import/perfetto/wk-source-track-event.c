/* A program's own events, from Chrome, Perfetto's SDK or androidx.tracing. */

#include "wk-packet-reader.h"
#include "wk-track-event.h"

enum
{
  PACKET_EVENT = 11, /* also in TracePacketDefaults */
  PACKET_PROCESS = 43,
  PACKET_THREAD = 44,
  PACKET_TRACK = 60,
  PACKET_EXTENSIONS = 72,

  THREAD_BASE_TIME = 6,
  THREAD_BASE_THREAD_TIME = 7,
};

typedef struct
{
  WkDescriptors *descriptors;
  GString *scratch;
  WkTrackEvent event;
} Source;

typedef struct
{
  WkWriter writer; /* the thread that it described last */

  /* What deltas are added to, in microseconds. They hold until a packet is lost. */
  gboolean has_bases;
  guint64 n_losses;
  guint64 time;
  guint64 thread_time;

  WkSums sums;
  WkEventDefaults defaults;
} Sequence;

static GArray *
new_list (void)
{
  return g_array_new (FALSE, FALSE, sizeof (guint64));
}

static gpointer
new_source (void)
{
  Source *source = g_new0 (Source, 1);

  source->descriptors = wk_descriptors_new ();
  source->scratch = g_string_new (NULL);
  source->event.fields = source->event.table.fields;
  source->event.legacy = source->event.legacy_table.fields;
  for (guint i = 0; i < G_N_ELEMENTS (source->event.lists); i++)
    source->event.lists[i] = new_list ();
  return source;
}

static void
free_source (gpointer data)
{
  Source *source = data;

  wk_descriptors_free (source->descriptors);
  g_free (source->event.drafts);
  for (guint i = 0; i < G_N_ELEMENTS (source->event.lists); i++)
    g_array_unref (source->event.lists[i]);
  g_string_free (source->scratch, TRUE);
  g_free (source);
}

static void
free_sequence (gpointer data)
{
  Sequence *sequence = data;

  wk_id_map_clear (&sequence->sums.by_uuid);
  g_array_unref (sequence->sums.all);
  g_array_unref (sequence->defaults.integer_tracks);
  g_array_unref (sequence->defaults.real_tracks);
  g_free (sequence);
}

static Sequence *
sequence_of (const WkPacket *packet)
{
  if (*packet->sequence_state == NULL)
    {
      const Sequence sequence = { .writer = { 0, WK_NO_ID, WK_NO_ID },
                                  .sums.all = g_array_new (FALSE, TRUE, sizeof (WkSum)),
                                  .defaults = { .integer_tracks = new_list (),
                                                .real_tracks = new_list () } };

      *packet->sequence_state = g_memdup2 (&sequence, sizeof sequence);
    }
  return *packet->sequence_state;
}

/* ---- Descriptors ---- */

static void
adopt_thread (const WkPacket *packet, WireBytes thread, WkWriter writer)
{
  Sequence *sequence = sequence_of (packet);

  sequence->writer = writer;
  sequence->has_bases = TRUE;
  sequence->n_losses = packet->sequence->n_losses;
  sequence->time = wire_find (thread, THREAD_BASE_TIME).value;
  sequence->thread_time = wire_find (thread, THREAD_BASE_THREAD_TIME).value;
}

static gboolean
read_track (WkPacket *packet)
{
  WireBytes thread = { 0 };
  WkWriter writer;

  if (!wk_descriptors_add (((Source *) packet->state)->descriptors, packet, &thread, &writer))
    return FALSE;
  if (thread.at != NULL)
    adopt_thread (packet, thread, writer);
  return TRUE;
}

static gboolean
read_thread (WkPacket *packet)
{
  adopt_thread (packet, packet->payload,
                wk_descriptors_add_thread (((Source *) packet->state)->descriptors, packet,
                                           packet->payload, (WireBytes){ 0 }));
  return TRUE;
}

static gboolean
read_process (WkPacket *packet)
{
  wk_descriptors_add_process (((Source *) packet->state)->descriptors, packet, packet->payload,
                              (WireBytes){ 0 });
  return TRUE;
}

/* ---- What all events have ---- */

static gboolean
knows_bases (const Sequence *sequence, const WkPacket *packet)
{
  return sequence->has_bases && sequence->n_losses == packet->sequence->n_losses;
}

/* Programs that wrote such times often took no snapshot of their clock. */
static WkTime
convert_own_time (const WkPacket *packet, guint64 microseconds)
{
  const WkTime own = MAX (-1, wk_scale ((gint64) microseconds, WK_MICROSECOND));
  const WkTime time = own >= 0 && own <= WK_TIME_MAX
                          ? wk_clocks_convert (packet->reader->clocks, WK_CLOCK_ID_MONOTONIC, own)
                          : -1;

  return time >= 0 ? time : own;
}

extern const WkDataSource wk_source_track_event;

gboolean
wk_track_event_step (const WkPacket *packet, guint64 microseconds, WkRecord *record)
{
  Sequence *sequence = wk_packet_sequence_state (packet, &wk_source_track_event);

  if (sequence == NULL || !knows_bases (sequence, packet))
    return FALSE;
  record->time = convert_own_time (packet, sequence->time += microseconds);
  record->pid = sequence->writer.pid;
  record->tid = sequence->writer.tid;
  return TRUE;
}

/* Returns FALSE if it is a step from a time that was lost. */
static gboolean
read_times (WkTrackEvent *event, Sequence *sequence, WkTime *time)
{
  const WkPacket *packet = event->packet;
  const WireField *fields = event->fields;
  const gboolean has_bases = knows_bases (sequence, packet);
  guint64 microseconds = fields[WK_EVENT_TIME].value;

  event->thread_time = -1;
  if (fields[WK_EVENT_THREAD_TIME_DELTA].number != 0 && has_bases)
    event->thread_time =
        (WkTime) (sequence->thread_time += fields[WK_EVENT_THREAD_TIME_DELTA].value);
  else if (fields[WK_EVENT_THREAD_TIME].number != 0)
    event->thread_time = (WkTime) fields[WK_EVENT_THREAD_TIME].value;
  event->thread_time = MAX (-1, wk_scale (event->thread_time, WK_MICROSECOND));

  *time = packet->time;
  if (fields[WK_EVENT_TIME_DELTA].number != 0)
    microseconds = sequence->time += fields[WK_EVENT_TIME_DELTA].value;
  else if (microseconds == 0)
    return TRUE;

  *time = convert_own_time (packet, microseconds);
  return has_bases || fields[WK_EVENT_TIME_DELTA].number == 0;
}

static void
append_category (GString *all, WireBytes text)
{
  if (all->len > 0 && !wire_is_empty (text))
    g_string_append_c (all, ',');
  g_string_append_len (all, (const char *) text.at, (gssize) wire_size (text));
}

static WkStringId
read_category (const WkTrackEvent *event)
{
  const WkPacket *packet = event->packet;
  const WkNumbers iids =
      wk_track_event_numbers (event, WK_EVENT_CATEGORY_IID, WIRE_VARINT, event->lists[0]);
  GString *all = ((Source *) packet->state)->scratch;
  WireField text;

  if (G_LIKELY (iids.count <= 1 && event->fields[WK_EVENT_CATEGORY].number == 0))
    return iids.count > 0 ? wk_packet_interned_name (packet, WK_INTERNED_CATEGORIES, *iids.values)
                          : 0;
  g_string_truncate (all, 0);
  for (gsize i = 0; i < iids.count; i++)
    append_category (all,
                     wire_find (wk_packet_interned (packet, WK_INTERNED_CATEGORIES, iids.values[i]),
                                WK_INTERNED_TEXT)
                         .bytes);
  for (WireBytes rest = packet->payload; wire_next_numbered (&rest, WK_EVENT_CATEGORY, &text);)
    append_category (all, text.bytes);
  return all->len > 0 ? wk_string_cache_add (packet->strings, all->str, all->len) : 0;
}

static void
read_names (WkTrackEvent *event)
{
  const WireField *fields = event->fields;
  const guint64 iid = fields[WK_EVENT_NAME_IID].value != 0
                          ? fields[WK_EVENT_NAME_IID].value
                          : event->legacy[WK_LEGACY_NAME_IID].value;

  event->name = iid != 0 ? wk_packet_interned_name (event->packet, WK_INTERNED_EVENT_NAMES, iid)
                         : wk_packet_string (event->packet, fields[WK_EVENT_NAME].bytes);
  event->category = read_category (event);
}

/* An event with no track is its sequence's thread's, unless it asks for track 0, the global one. */
static void
choose_track (WkTrackEvent *event, WkWriter writer)
{
  WkBuilder *builder = event->packet->builder;
  const WireField *own = &event->fields[WK_EVENT_TRACK];
  const WireField *pid = &event->legacy[WK_LEGACY_PID];
  const WireField *tid = &event->legacy[WK_LEGACY_TID];
  WkDraft *blank = &event->blank;

  blank->uuid = own->number != 0 ? own->value : event->defaults->track;
  blank->has_track =
      blank->uuid != 0 || (own->number != 0 && event->fields[WK_EVENT_TYPE].value != 0);
  if (blank->uuid == 0 && (pid->number != 0 || (tid->number != 0 && writer.pid != WK_NO_ID)))
    {
      const gint64 process = pid->number != 0 ? (gint32) pid->value : writer.given_pid;

      writer.pid = wk_builder_declare_process (builder, process);
      writer.tid = wk_builder_declare_thread (builder, process,
                                              tid->number != 0 ? (gint32) tid->value : process);
      blank->has_track = FALSE;
    }
  blank->has_track |= writer.tid == WK_NO_ID;
  blank->record.pid = writer.pid;
  blank->record.tid = writer.tid;
}

/* ---- The event ---- */

static void
read_defaults (const WkPacket *packet, WkEventDefaults *defaults)
{
  const WireBytes message = wire_find (packet->defaults, PACKET_EVENT).bytes;

  defaults->version = packet->sequence->defaults_version;
  defaults->track = wire_find (message, WK_EVENT_TRACK).value;
  wk_list_numbers (message, WK_EVENT_EXTRA_INTEGER_TRACKS, WIRE_VARINT, defaults->integer_tracks);
  wk_list_numbers (message, WK_EVENT_EXTRA_REAL_TRACKS, WIRE_VARINT, defaults->real_tracks);
}

static gboolean
read_event (WkPacket *packet)
{
  Sequence *sequence = sequence_of (packet);
  Source *source = packet->state;
  WkTrackEvent *event = &source->event;

  if (!wire_read_table (packet->payload, &event->table) ||
      !wire_read_table (event->fields[WK_EVENT_LEGACY].bytes, &event->legacy_table))
    return FALSE;
  if (G_UNLIKELY (sequence->defaults.version != packet->sequence->defaults_version))
    read_defaults (packet, &sequence->defaults);
  event->packet = packet;
  event->defaults = &sequence->defaults;
  event->sums = &sequence->sums;
  event->n_drafts = 0;
  wk_packet_init_record (packet, 0, packet->payload, &event->blank.record);
  if (!read_times (event, sequence, &event->blank.record.time))
    {
      wk_packet_count (packet, WK_FAULT_NO_STATE, 1, NULL);
      return TRUE;
    }
  read_names (event);
  choose_track (event, sequence->writer);
  wk_track_event_draft_all (event);
  wk_descriptors_place (source->descriptors, packet, event->drafts, event->n_drafts);
  return TRUE;
}

static void
finish (WkPacket *packet)
{
  wk_descriptors_finish (((Source *) packet->state)->descriptors, packet);
}

const WkDataSource wk_source_track_event = {
  .name = "track_event",
  .kinds = {
    { PACKET_EVENT, read_event, wk_track_event_schema, .checks_itself = TRUE },
    { PACKET_TRACK, read_track, .is_uncounted = TRUE },
    { PACKET_THREAD, read_thread, .is_uncounted = TRUE },
    { PACKET_PROCESS, read_process, .is_uncounted = TRUE },
    { PACKET_EXTENSIONS, wk_track_event_read_extensions, .is_uncounted = TRUE },
  },
  .new_state = new_source,
  .finish = finish,
  .free_state = free_source,
  .free_sequence_state = free_sequence,
};
