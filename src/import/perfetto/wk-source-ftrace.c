/* Notes each bundle of kernel events, and what was lost. See wk-ftrace.h. */

#include "wire-stamped.h"
#include "wk-ftrace-compact.h"
#include "wk-ftrace.h"

#define PACKET_FTRACE_STATS 34
#define SORT_RUN_BUNDLES (128 * 1024)

/* A larger bundle is noted in pieces, which bounds the memory that decoding takes. */
#define LARGEST_PIECE (128 * 1024)

/* A survey of a smaller one would take more memory than the bundle. */
#define LEAST_SURVEYED 512

enum
{
  CLOCK_BOOT,
  CLOCK_MONO_RAW = 4,
  /* The kernel's other clocks are unknown to programs, so they go by an id of the sequence's. */
  PRIVATE_CLOCK_ID = 64,

  DESCRIPTOR_NUMBER = 1,
  DESCRIPTOR_BYTES = 2,

  STATS_PHASE = 1,
  STATS_CPU = 2,
  STATS_ATRACE_ERRORS = 5,
  STATS_UNKNOWN_EVENT = 6,
  STATS_FAILED_EVENT = 7,
  PHASE_END = 2,
  CPU_OVERRUN = 3,
  CPU_COMMIT_OVERRUN = 4,
  CPU_DROPPED = 8,
};

typedef struct
{
  WireBytes bytes;
  guint64 least;
  guint64 most;
  gboolean has_news; /* descriptors or errors */
} Piece;

/* A bundle's first piece, which mostly is all of it, and the bundle's own fields in that. */
typedef struct
{
  Piece piece;
  WireField fields[WK_N_BUNDLE_FIELDS];
} Survey;

static gpointer
new_ftrace (void)
{
  WkFtrace *ftrace = g_new0 (WkFtrace, 1);

  ftrace->described =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) wk_ftrace_type_free);
  return ftrace;
}

static void
free_ftrace (gpointer state)
{
  WkFtrace *ftrace = state;

  g_clear_pointer (&ftrace->bundles, wk_sorter_free);
  wk_file_writer_clear (&ftrace->spool);
  g_clear_error (&ftrace->error);
  g_hash_table_unref (ftrace->described);
  g_free (ftrace);
}

static gboolean
open_files (WkFtrace *ftrace, const WkImport *import)
{
  const char *folder = wk_trace_writer_folder (import->writer);

  if (ftrace->bundles == NULL && ftrace->error == NULL &&
      wk_file_writer_open (&ftrace->spool, folder, &ftrace->error))
    ftrace->bundles = wk_sorter_new (sizeof (WkBundle), SORT_RUN_BUNDLES, folder, &ftrace->error);
  return ftrace->bundles != NULL;
}

static void
describe_event (const WkPacket *packet, WireBytes description)
{
  const WkFtrace *ftrace = packet->state;
  const guint32 number = wire_find (description, DESCRIPTOR_NUMBER).value;
  const WireBytes descriptor = wire_find (description, DESCRIPTOR_BYTES).bytes;

  if (number < WK_FTRACE_NUMBERS || wire_is_empty (descriptor) ||
      g_hash_table_contains (ftrace->described, GUINT_TO_POINTER (number)))
    return;
  g_hash_table_insert (ftrace->described, GUINT_TO_POINTER (number),
                       wk_ftrace_type_new (descriptor));
  wk_interned_writer_add (packet->reader->interned,
                          (WkInternedName){ number, 0, WK_INTERNED_FTRACE }, 0, descriptor);
}

static inline void
widen (Piece *piece, guint64 time)
{
  piece->least = MIN (piece->least, time);
  piece->most = MAX (piece->most, time);
}

static void
note_field (Piece *piece, const WireField *field, WireField *fields)
{
  WkFtraceHead head;

  if (field->number == WK_BUNDLE_EVENT)
    {
      wk_ftrace_read_head (field->bytes, &head);
      widen (piece, head.time);
    }
  else if (field->number == WK_BUNDLE_COMPACT)
    wk_compact_widen (field->bytes, &piece->least, &piece->most);
  else if (field->number == WK_BUNDLE_DESCRIPTOR || field->number == WK_BUNDLE_ERROR)
    piece->has_news = TRUE;
  else if (field->number < WK_N_BUNDLE_FIELDS)
    fields[field->number] = *field;
}

/* Takes a piece off @rest, and sets those of the bundle's own @fields that are in it. */
static Piece
take_piece (WireBytes *rest, WireField *fields)
{
  const guint8 *limit = rest->at + MIN (wire_size (*rest), LARGEST_PIECE);
  Piece piece = { *rest, G_MAXUINT64, 0 };
  WireStamped events[WK_FTRACE_GROUP];
  WireField field;

  while (rest->at < limit)
    {
      WireBytes within = { rest->at, limit };
      const gsize count = wire_take_stamped (&within, WK_BUNDLE_EVENT, events, WK_FTRACE_GROUP);

      rest->at = within.at;
      for (gsize i = 0; i < count; i++)
        widen (&piece, events[i].first);
      if (count > 0)
        continue;
      if (!wire_next (rest, &field))
        break;
      note_field (&piece, &field, fields);
    }
  piece.bytes.end = rest->at;
  return piece;
}

static void
survey_bundle (WireBytes bundle, Survey *survey)
{
  *survey = (Survey){ 0 };
  survey->piece = take_piece (&bundle, survey->fields);
}

void
wk_ftrace_survey (const WkChunk *chunk, GArray **surveys)
{
  Survey survey;

  if (*surveys == NULL)
    *surveys = g_array_new (FALSE, FALSE, sizeof (Survey));
  g_array_set_size (*surveys, 0);
  for (const WkEnvelope *packet = chunk->packets; packet < chunk->packets + chunk->n_packets;
       packet++)
    if (packet->kind == WK_PACKET_FTRACE && wire_size (packet->payload) >= LEAST_SURVEYED)
      {
        survey_bundle (packet->payload, &survey);
        g_array_append_val (*surveys, survey);
      }
}

static void
find_survey (const WkPacket *packet, Survey *survey)
{
  WkPacketReader *reader = packet->reader;

  for (; reader->surveys != NULL && reader->n_surveys_passed < reader->surveys->len;
       reader->n_surveys_passed++)
    {
      *survey = g_array_index (reader->surveys, Survey, reader->n_surveys_passed);
      if (survey->piece.bytes.at == packet->payload.at)
        return;
      if (survey->piece.bytes.at > packet->payload.at)
        break;
    }
  survey_bundle (packet->payload, survey);
}

/* Returns @piece. What it describes holds even if the rest of its bundle is damaged. */
static Piece
read_news (const WkPacket *packet, Piece piece)
{
  WireField field;

  for (WireBytes rest = piece.bytes; piece.has_news && wire_next (&rest, &field);)
    if (field.number == WK_BUNDLE_DESCRIPTOR)
      describe_event (packet, field.bytes);
    else if (field.number == WK_BUNDLE_ERROR)
      wk_packet_count (packet, WK_FAULT_BAD_EVENT, 1, NULL);
  return piece;
}

static WkClockKey
read_clock (const WkPacket *packet, const WireField *fields)
{
  const guint64 id = fields[WK_BUNDLE_CLOCK].value;
  const guint64 time = fields[WK_BUNDLE_FTRACE_TIME].value;
  const guint64 boot = fields[WK_BUNDLE_BOOT_TIME].value;
  WkClockKey clock;

  if (id == CLOCK_BOOT)
    return WK_CLOCK_ID_BOOTTIME;
  clock = id == CLOCK_MONO_RAW ? WK_CLOCK_ID_MONOTONIC_RAW
                               : wk_clock_key (PRIVATE_CLOCK_ID, packet->sequence_id);
  if (time > 0 && time <= WK_TIME_MAX && boot > 0 && boot <= WK_TIME_MAX)
    wk_clocks_link (packet->reader->clocks, clock, (WkTime) time, WK_CLOCK_ID_BOOTTIME,
                    (WkTime) boot);
  return clock;
}

/* The kernel's buffer loses events when the recorder falls behind, and the recorder's own loses
 * whole bundles. Those may have been another CPU's, which only newer recorders tell. */
static void
note_losses (const WkPacket *packet, const WireField *fields, WkFtraceCpu *cpu)
{
  const WireField *previous = &fields[WK_BUNDLE_PREVIOUS_END];
  WkFtrace *ftrace = packet->state;

  if (fields[WK_BUNDLE_LOST_EVENTS].value != 0)
    cpu->has_lost = TRUE;
  if (!cpu->has_events)
    ftrace->was_overwritten |= previous->value > 0;
  else if (cpu->n_losses != packet->sequence->n_losses &&
           (previous->number == 0 || previous->value > cpu->last))
    cpu->has_lost = TRUE;
  cpu->n_losses = packet->sequence->n_losses;
}

static void
note_piece (const WkPacket *packet, const Piece *piece, WkBundle bundle)
{
  WkFtrace *ftrace = packet->state;
  WkFtraceCpu *cpu = &ftrace->cpus[bundle.cpu];
  const gsize start = piece->bytes.at - packet->whole.at;

  bundle.first = (gint64) MIN (piece->least, WK_TIME_MAX);
  bundle.place = packet->place + start;
  bundle.size = wire_size (piece->bytes);
  bundle.offset =
      bundle.is_spooled ? wk_file_writer_size (&ftrace->spool) : packet->whole_offset + start;
  if (bundle.is_spooled)
    wk_file_writer_append (&ftrace->spool, piece->bytes.at, bundle.size);
  if (piece->least <= WK_TIME_MAX)
    {
      bundle.follows_loss = cpu->has_lost;
      *cpu = (WkFtraceCpu){ TRUE, FALSE, cpu->n_losses, piece->most };
      ftrace->has_many_clocks |= ftrace->clock != 0 && ftrace->clock != bundle.clock;
      ftrace->clock = bundle.clock;
    }
  wk_sorter_add (ftrace->bundles, &bundle, 1);
}

static gboolean
read_bundle (WkPacket *packet)
{
  WkFtrace *ftrace = packet->state;
  const WkImport *import = packet->reader->import;
  Survey survey;
  WireField *fields = survey.fields;
  WireBytes rest;
  WkBundle bundle = {
    .packet_offset = packet->offset,
    .generation = packet->generation,
    .is_spooled = packet->whole_offset == 0 || wk_trace_writer_source_fd (import->writer) < 0,
  };

  find_survey (packet, &survey);
  read_news (packet, survey.piece);
  rest = (WireBytes){ survey.piece.bytes.end, packet->payload.end };
  if (!wire_is_empty (rest) && !wire_read (packet->payload, fields, WK_N_BUNDLE_FIELDS))
    return FALSE;
  if (fields[WK_BUNDLE_CPU].value >= WK_MOST_CPUS)
    return FALSE;
  if (!open_files (ftrace, import))
    return TRUE;
  bundle.cpu = fields[WK_BUNDLE_CPU].value;
  bundle.clock = read_clock (packet, fields);
  note_losses (packet, fields, &ftrace->cpus[bundle.cpu]);
  for (Piece piece = survey.piece; !wire_is_empty (piece.bytes);
       piece = read_news (packet, take_piece (&rest, fields)))
    note_piece (packet, &piece, bundle);
  packet->reader->ftrace_size += wire_size (packet->payload);
  return TRUE;
}

/* Makes a fact of the texts in a repeated field, if there are any. */
static void
list_texts (const WkPacket *packet, guint32 number, const char *fact)
{
  g_autoptr (GString) list = g_string_new (NULL);
  WireField field;

  for (WireBytes rest = packet->payload; wire_next_numbered (&rest, number, &field);)
    {
      const WkSpan text = wk_ftrace_trim (field.bytes);

      g_string_append (list, list->len > 0 ? ", " : "");
      g_string_append_len (list, text.at, (gssize) wk_span_length (text));
    }
  if (list->len > 0)
    wk_builder_set_fact (packet->builder, fact, wk_packet_literal (packet, list->str));
}

static gboolean
read_stats (WkPacket *packet)
{
  WkFtrace *ftrace = packet->state;
  guint64 *n_lost = &ftrace->n_lost[wire_find (packet->payload, STATS_PHASE).value == PHASE_END];
  WireField cpu;

  *n_lost = 0;
  for (WireBytes rest = packet->payload; wire_next_numbered (&rest, STATS_CPU, &cpu);)
    *n_lost += wire_find (cpu.bytes, CPU_OVERRUN).value +
               wire_find (cpu.bytes, CPU_COMMIT_OVERRUN).value +
               wire_find (cpu.bytes, CPU_DROPPED).value;
  list_texts (packet, STATS_ATRACE_ERRORS, "atrace_errors");
  list_texts (packet, STATS_UNKNOWN_EVENT, "unknown_ftrace_events");
  list_texts (packet, STATS_FAILED_EVENT, "failed_ftrace_events");
  return TRUE;
}

const WkDataSource wk_source_ftrace = {
  .name = "linux.ftrace",
  .kinds = { { WK_PACKET_FTRACE, read_bundle, .checks_itself = TRUE },
             { PACKET_FTRACE_STATS, read_stats } },
  .new_state = new_ftrace,
  .free_state = free_ftrace,
};
