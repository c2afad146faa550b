/* The samples of traced_perf. */

#include "wk-callstacks.h"
#include "wk-sorter.h"
#include "wk-source-kit.h"

#define PACKET_SAMPLE 66
#define DEFAULTS_SAMPLE 12
#define DEFAULTS_TIMEBASE 1
#define TRACEPOINT_NAME 1
#define PRODUCER_STOP_REASON 1
#define STOPPED_BY_GUARDRAIL 1
#define SORT_RUN_SAMPLES (64 * 1024)

enum
{
  SAMPLE_CPU = 1,
  SAMPLE_PID,
  SAMPLE_TID,
  SAMPLE_CALLSTACK,
  SAMPLE_MODE,
  SAMPLE_COUNT,
  SAMPLE_FOLLOWERS,
  SAMPLE_UNWIND_ERROR = 16,
  SAMPLE_RECORDS_LOST,
  SAMPLE_SKIPPED,
  SAMPLE_PRODUCER_EVENT,
  N_SAMPLE_FIELDS
};

enum
{
  TIMEBASE_PERIOD = 1,
  TIMEBASE_FREQUENCY,
  TIMEBASE_TRACEPOINT,
  TIMEBASE_COUNTER,
  TIMEBASE_RAW,
  TIMEBASE_NAME = 10,
  TIMEBASE_MODIFIER = 12,
  N_TIMEBASE_FIELDS
};

enum
{
  CPU_CLOCK = 1,
  TASK_CLOCK = 3,

  UNWOUND = 1,

  SKIPPED_IN_READING = 1,
  SKIPPED_IN_UNWINDING,
  SKIPPED_QUEUE_FULL,
};

/* clang-format off */
static const char *const counters[] = {
  NULL, "cpu-clock", "page-faults", "task-clock", "context-switches", "cpu-migrations",
  "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "cpu-cycles",
  "instructions", "cache-references", "cache-misses", "branch-instructions", "branch-misses",
  "bus-cycles", "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles", "dummy",
};
static const char *const modifiers[] = { NULL, "u", "k", "h" };
static const char *const modes[] = {
  "unknown", "kernel", "user", "hypervisor", "guest_kernel", "guest_user",
};
static const char *const unwind_errors[] = {
  "unknown", "none", "memory_invalid", "unwind_info", "unsupported", "invalid_map",
  "max_frames_exceeded", "repeated_frame", "invalid_elf", "system_call", "thread_timeout",
  "thread_does_not_exist", "bad_arch", "maps_parse", "invalid_parameter", "ptrace_call",
};
static const char *const skip_reasons[] = {
  "unknown", "read_stage", "unwind_stage", "unwind_enqueue", "not_in_scope",
};
/* clang-format on */

/* A sample whose period is the rise of its counter. The unwinder does not keep samples in order. */
typedef struct
{
  WkRecord record; /* its weight is the count so far */
  guint64 counter; /* a sequence and a CPU */
} Counted;

typedef struct
{
  WkSorter *counted; /* or NULL */
} Source;

static gpointer
new_source (void)
{
  return g_new0 (Source, 1);
}

static void
free_source (gpointer data)
{
  Source *source = data;

  g_clear_pointer (&source->counted, wk_sorter_free);
  g_free (source);
}

/* ---- The timebase ---- */

static void
append_event (GString *name, const WireField *timebase)
{
  const char *counter = WK_NAME_IN (counters, timebase[TIMEBASE_COUNTER].value);
  WireField raw[5];

  if (!wire_is_empty (timebase[TIMEBASE_NAME].bytes))
    g_string_append_printf (name, "%.*s", WK_TEXT_OF (timebase[TIMEBASE_NAME].bytes));
  else if (timebase[TIMEBASE_COUNTER].number != 0)
    g_string_append (name, counter != NULL ? counter : "unknown");
  else if (timebase[TIMEBASE_TRACEPOINT].number != 0)
    g_string_append_printf (
        name, "%.*s",
        WK_TEXT_OF (wire_find (timebase[TIMEBASE_TRACEPOINT].bytes, TRACEPOINT_NAME).bytes));
  else
    {
      wire_read (timebase[TIMEBASE_RAW].bytes, raw, G_N_ELEMENTS (raw));
      g_string_append (name, "raw");
      for (guint i = 1; i < G_N_ELEMENTS (raw); i++)
        g_string_append_printf (name, ".0x%" G_GINT64_MODIFIER "x", raw[i].value);
    }
}

/* Sets the profile of @record and its weight. Returns FALSE if the period is not fixed. */
static gboolean
read_timebase (const WkPacket *packet, WkRecord *record)
{
  const WireBytes message =
      wire_find (wire_find (packet->defaults, DEFAULTS_SAMPLE).bytes, DEFAULTS_TIMEBASE).bytes;
  WireNumbers scopes = { message, TIMEBASE_MODIFIER, WIRE_VARINT };
  g_autoptr (GString) name = g_string_new (NULL);
  WireField timebase[N_TIMEBASE_FIELDS];
  WireField *counter = &timebase[TIMEBASE_COUNTER];
  guint64 scope;

  wire_read (message, timebase, N_TIMEBASE_FIELDS);
  /* Android 11 has only the timer, and does not say so. */
  if (counter->number + timebase[TIMEBASE_TRACEPOINT].number + timebase[TIMEBASE_RAW].number == 0)
    *counter = (WireField){ TIMEBASE_COUNTER, WIRE_VARINT, CPU_CLOCK };
  append_event (name, timebase);
  for (const char *colon = ":"; wire_next_number (&scopes, &scope); colon = "")
    if (WK_NAME_IN (modifiers, scope) != NULL)
      g_string_append_printf (name, "%s%s", colon, modifiers[scope]);
  record->sample.profile = wk_builder_declare_profile (packet->builder, WK_PROFILE_SAMPLES,
                                                       wk_packet_literal (packet, name->str), 0);

  record->sample.weight = (gint64) MIN (timebase[TIMEBASE_PERIOD].value, WK_MOST_AMOUNT);
  if (timebase[TIMEBASE_FREQUENCY].value != 0 &&
      (counter->value == CPU_CLOCK || counter->value == TASK_CLOCK))
    record->sample.weight = (gint64) (WK_SEC / timebase[TIMEBASE_FREQUENCY].value);
  return record->sample.weight > 0;
}

static void
add_counted (const WkPacket *packet, const WkRecord *record, guint64 count)
{
  Source *source = packet->state;
  Counted counted = { *record, (guint64) packet->sequence_id << 32 | record->cpu };

  counted.record.sample.weight = (gint64) MIN (count, G_MAXINT64);
  if (source->counted == NULL)
    source->counted = wk_sorter_new (sizeof counted, SORT_RUN_SAMPLES, wk_packet_folder (packet),
                                     wk_packet_error (packet));
  if (source->counted != NULL)
    wk_sorter_add (source->counted, &counted, 1);
}

static void
finish (WkPacket *packet)
{
  WkSorter *sorter = ((Source *) packet->state)->counted;
  g_auto (WkIdMap) counts = { 0 };
  const Counted *counted;

  if (sorter == NULL || !wk_sorter_finish (sorter, NULL, wk_packet_error (packet)))
    return;
  while ((counted = wk_sorter_next (sorter)) != NULL)
    {
      const guint64 before = wk_id_map_get (&counts, counted->counter);
      const guint64 now = counted->record.sample.weight;
      WkRecord record = counted->record;

      record.sample.weight = (gint64) MIN (before <= now ? now - before : now, WK_MOST_AMOUNT);
      wk_id_map_set (&counts, counted->counter, now);
      wk_callstacks_add_sample (packet, &record);
    }
}

/* ---- Samples ---- */

static void
count_faults (const WkPacket *packet, const WireField *fields)
{
  const guint64 skipped = fields[SAMPLE_SKIPPED].value;
  const WireField *error = &fields[SAMPLE_UNWIND_ERROR];

  wk_packet_count (packet, WK_FAULT_SAMPLES_LOST,
                   MIN (fields[SAMPLE_RECORDS_LOST].value, WK_MOST_AMOUNT), "kernel_records_lost");
  wk_packet_count (packet, WK_FAULT_SAMPLES_LOST, skipped == SKIPPED_QUEUE_FULL,
                   skip_reasons[SKIPPED_QUEUE_FULL]);
  if (skipped == SKIPPED_IN_READING || skipped == SKIPPED_IN_UNWINDING)
    wk_packet_count (packet, WK_FAULT_SAMPLE_SKIPPED, 1, skip_reasons[skipped]);
  wk_packet_count (packet, WK_FAULT_UNWIND_ERROR, error->number != 0 && error->value != UNWOUND,
                   WK_NAME_IN (unwind_errors, error->value));
  wk_packet_count (packet, WK_FAULT_PROFILER_STOPPED,
                   wire_find (fields[SAMPLE_PRODUCER_EVENT].bytes, PRODUCER_STOP_REASON).value ==
                       STOPPED_BY_GUARDRAIL,
                   "linux.perf");
}

static gboolean
read_sample (WkPacket *packet)
{
  WkRecord record =
      wk_packet_record (packet, wk_packet_literal (packet, "perf_sample"), packet->payload);
  WireField fields[N_SAMPLE_FIELDS];

  wire_read (packet->payload, fields, N_SAMPLE_FIELDS);
  count_faults (packet, fields);
  if (fields[SAMPLE_RECORDS_LOST].value != 0 || fields[SAMPLE_PRODUCER_EVENT].number != 0)
    return TRUE;
  if (fields[SAMPLE_CPU].value >= WK_MOST_CPUS || fields[SAMPLE_PID].value > G_MAXUINT32 ||
      fields[SAMPLE_TID].value > G_MAXUINT32)
    return FALSE;

  record.kind = WK_RECORD_SAMPLE;
  if (fields[SAMPLE_CPU].number != 0)
    record.cpu = fields[SAMPLE_CPU].value;
  /* The kernel gives -1 for a task that is exiting. */
  record.pid = MAX ((gint32) fields[SAMPLE_PID].value, WK_NO_ID);
  record.tid = MAX ((gint32) fields[SAMPLE_TID].value, WK_NO_ID);
  record.sample.count = 1;
  record.sample.callsite = fields[SAMPLE_CALLSTACK].number != 0
                               ? wk_callstacks_read (packet, packet->sequence,
                                                     fields[SAMPLE_CALLSTACK].value, record.pid)
                               : WK_NONE;
  if (read_timebase (packet, &record) || record.time < 0)
    wk_callstacks_add_sample (packet, &record);
  else
    add_counted (packet, &record, fields[SAMPLE_COUNT].value);
  return TRUE;
}

static const WkSchema sample[] = {
  { SAMPLE_CPU, "cpu" },
  { SAMPLE_PID, "pid" },
  { SAMPLE_TID, "tid" },
  { SAMPLE_CALLSTACK, "", WK_FIELD_HIDDEN },
  { SAMPLE_MODE, "cpu_mode", WK_ENUM (modes) },
  { SAMPLE_COUNT, "timebase_count", WK_FIELD_UINT },
  { SAMPLE_FOLLOWERS, "follower_counts", WK_FIELD_UINT, .is_repeated = TRUE },
  { SAMPLE_UNWIND_ERROR, "unwind_error", WK_ENUM (unwind_errors) },
  { SAMPLE_SKIPPED, "sample_skipped_reason", WK_ENUM (skip_reasons) },
  { 0 },
};

const WkDataSource wk_source_perf = {
  .name = "linux.perf",
  .kinds = { { PACKET_SAMPLE, read_sample, sample } },
  .new_state = new_source,
  .finish = finish,
  .free_state = free_source,
};
