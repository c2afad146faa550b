/* Reads the descriptors of tracks, threads and processes. They are repeated whenever a sequence
 * starts afresh: the first says what a track is, and any may name it. */

#include "wk-track-descriptors.h"

enum
{
  PACKET_UID = 3,
  PACKET_PID = 79,
};

enum
{
  TRACK_UUID = 1,
  TRACK_NAME = 2,
  TRACK_PROCESS = 3,
  TRACK_THREAD = 4,
  TRACK_PARENT = 5,
  TRACK_CHROME_PROCESS = 6,
  TRACK_CHROME_THREAD = 7,
  TRACK_COUNTER = 8,
  TRACK_IS_APART = 9,
  TRACK_STATIC_NAME = 10,
  TRACK_RANK = 12,
  TRACK_ATRACE_NAME = 13,
  TRACK_MERGING = 15,
  TRACK_MERGE_TEXT = 16,
  TRACK_MERGE_NUMBER = 17,
  TRACK_RANKS_PROCESSES = 19,
  TRACK_RANKS_THREADS = 20,
  N_TRACK_FIELDS
};

enum
{
  TASK_PID = 1,
  THREAD_TID = 2,
  TASK_CHROME_TYPE = 4,
  THREAD_NAME = 5,
  PROCESS_COMMAND = 2,
  PROCESS_NAME = 6,
  PROCESS_LABEL = 8,
  CHROME_TYPE = 1,
  CHROME_IS_SANDBOXED = 3,
};

enum
{
  COUNTER_TYPE = 1,
  COUNTER_UNIT = 3,
  COUNTER_MULTIPLIER,
  COUNTER_IS_INCREMENTAL,
  COUNTER_UNIT_NAME,
  N_COUNTER_FIELDS
};

enum
{
  COUNTS_THREAD_TIME = 1,
  COUNTS_INSTRUCTIONS,
};

WkDescriptors *
wk_descriptors_new (void)
{
  WkDescriptors *all = g_new0 (WkDescriptors, 1);

  all->tracks = g_ptr_array_new_with_free_func (g_free);
  return all;
}

void
wk_descriptors_free (WkDescriptors *all)
{
  g_ptr_array_unref (all->tracks);
  wk_id_map_clear (&all->tracks_by_uuid);
  wk_id_map_clear (&all->merged);
  wk_id_map_clear (&all->named);
  wk_id_map_clear (&all->late);
  wk_file_writer_clear (&all->waiting);
  g_free (all);
}

WkDescriptor *
wk_descriptors_ensure (WkDescriptors *all, guint64 uuid)
{
  WkDescriptor *track = wk_descriptors_find (all, uuid);

  if (track != NULL)
    return track;
  track = g_new (WkDescriptor, 1);
  *track = (WkDescriptor){ .uuid = uuid, .pid = WK_NO_ID, .tid = WK_NO_ID, .multiplier = 1 };
  wk_id_map_set (&all->tracks_by_uuid, uuid, all->tracks->len);
  g_ptr_array_add (all->tracks, track);
  return track;
}

/* ---- Threads and processes ---- */

/* Returns @name, or failing that, what Chrome's type says of a task that never had a name. */
static WkStringId
choose_name (
    WkDescriptors *all, const WkPacket *packet, guint64 task, WireBytes name, const char *type)
{
  if (!wire_is_empty (name))
    {
      wk_id_map_set (&all->named, task, TRUE);
      return wk_packet_string (packet, name);
    }
  if (type == NULL || wk_id_map_get (&all->named, task) != WK_ID_MAP_ABSENT)
    return 0;
  return wk_packet_literal (packet, type);
}

static guint64
chrome_type (WireBytes task, WireBytes chrome)
{
  const guint64 type = wire_find (chrome, CHROME_TYPE).value;

  return type != 0 ? type : wire_find (task, TASK_CHROME_TYPE).value;
}

WkWriter
wk_descriptors_add_thread (WkDescriptors *all,
                           const WkPacket *packet,
                           WireBytes thread,
                           WireBytes chrome)
{
  WkWriter writer = { (gint32) wire_find (thread, TASK_PID).value };
  guint64 tid = wire_find (thread, THREAD_TID).value;
  WkStringId name;

  /* A sandbox numbers its threads anew, so this is some other thread's number to the kernel. */
  if (wire_find (chrome, CHROME_IS_SANDBOXED).value != 0)
    tid = (guint64) writer.given_pid << 32 | (guint32) tid;
  writer.pid = wk_builder_declare_process (packet->builder, writer.given_pid);
  writer.tid = wk_builder_declare_thread (packet->builder, writer.given_pid, (gint64) tid);
  name = choose_name (all, packet, (guint64) 1 << 32 | (guint32) writer.tid,
                      wire_find (thread, THREAD_NAME).bytes,
                      wk_chrome_thread_name (chrome_type (thread, chrome)));
  if (name != 0)
    wk_builder_name_thread (packet->builder, writer.tid, name);
  return writer;
}

/* A renderer's are the titles of its pages. */
static void
add_labels (const WkPacket *packet, gint32 pid, WireBytes process)
{
  g_autoptr (GString) labels = g_string_new (NULL);
  WireField label;

  while (wire_next_numbered (&process, PROCESS_LABEL, &label))
    g_string_append_printf (labels, "%s%.*s", labels->len > 0 ? ", " : "",
                            WK_TEXT_OF (label.bytes));
  if (labels->len > 0)
    wk_builder_label_process (packet->builder, pid, wk_packet_literal (packet, labels->str));
}

gint32
wk_descriptors_add_process (WkDescriptors *all,
                            const WkPacket *packet,
                            WireBytes process,
                            WireBytes chrome)
{
  const gint32 pid =
      wk_builder_declare_process (packet->builder, (gint32) wire_find (process, TASK_PID).value);
  const WkStringId name =
      choose_name (all, packet, (guint32) pid, wire_find (process, PROCESS_NAME).bytes,
                   wk_chrome_process_name (chrome_type (process, chrome)));
  WireField program;

  add_labels (packet, pid, process);
  if (name != 0)
    wk_builder_name_process (packet->builder, pid, name);
  else if (wire_next_numbered (&process, PROCESS_COMMAND, &program))
    wk_builder_suggest_process_name (packet->builder, pid,
                                     wk_packet_string (packet, program.bytes));
  return pid;
}

/* ---- Tracks ---- */

static void
read_counter (WkDescriptor *track, const WkPacket *packet, WireBytes counter)
{
  static const char *const units[] = { NULL, "ns", "count", "bytes" };
  static const struct
  {
    const char *name;
    const char *unit;
  } types[] = {
    [COUNTS_THREAD_TIME] = { "thread_time", "ns" },
    [COUNTS_INSTRUCTIONS] = { "thread_instruction_count", "count" },
  };
  WireField fields[N_COUNTER_FIELDS];
  const char *unit;
  guint64 type;

  wire_read (counter, fields, N_COUNTER_FIELDS);
  type = fields[COUNTER_TYPE].value < G_N_ELEMENTS (types) ? fields[COUNTER_TYPE].value : 0;
  unit = type != 0 ? types[type].unit : WK_NAME_IN (units, fields[COUNTER_UNIT].value);
  track->unit = unit != NULL ? wk_packet_literal (packet, unit)
                             : wk_packet_string (packet, fields[COUNTER_UNIT_NAME].bytes);
  track->multiplier = MAX (1, (gint64) fields[COUNTER_MULTIPLIER].value);
  track->is_incremental = fields[COUNTER_IS_INCREMENTAL].value != 0;
  track->is_thread_time = type == COUNTS_THREAD_TIME;
  if (track->name == 0 && type != 0)
    track->name = wk_packet_literal (packet, types[type].name);
}

static void
read_shape (WkDescriptor *track, const WkPacket *packet, const WireField *fields)
{
  const guint64 merging = fields[TRACK_MERGING].value;

  track->parent_uuid = track->uuid != 0 ? fields[TRACK_PARENT].value : 0;
  track->rank = (gint32) fields[TRACK_RANK].value;
  track->merging =
      merging == WK_MERGE_NEVER || merging == WK_MERGE_BY_KEY ? merging : WK_MERGE_BY_NAME;
  track->merge_key =
      wk_key (WK_KEY_TRACK, wk_packet_string (packet, fields[TRACK_MERGE_TEXT].bytes),
              fields[TRACK_MERGE_NUMBER].value, 0);
  track->is_apart = fields[TRACK_IS_APART].value != 0;
  if (fields[TRACK_COUNTER].number != 0)
    read_counter (track, packet, fields[TRACK_COUNTER].bytes);
}

static void
adopt_thread (WkDescriptor *track, const WkPacket *packet, WireBytes thread, WkWriter writer)
{
  const WireBytes name = wire_find (thread, THREAD_NAME).bytes;

  track->pid = writer.pid;
  track->tid = writer.tid;
  if (track->label == 0 || !wire_is_empty (name))
    track->label = wk_packet_format (packet, "%.*s%s %" G_GINT64_FORMAT, WK_TEXT_OF (name),
                                     wire_is_empty (name) ? "Thread" : "",
                                     (gint64) wire_find (thread, THREAD_TID).value);
}

gboolean
wk_descriptors_add (WkDescriptors *all, const WkPacket *packet, WireBytes *thread, WkWriter *writer)
{
  static const guint32 names[] = { TRACK_NAME, TRACK_STATIC_NAME, TRACK_ATRACE_NAME };
  WireField fields[N_TRACK_FIELDS];
  WkDescriptor *track;

  wire_read (packet->payload, fields, N_TRACK_FIELDS);
  *thread = fields[TRACK_THREAD].bytes;
  if (fields[TRACK_UUID].number == 0 ||
      (thread->at != NULL && wire_find (*thread, THREAD_TID).number == 0))
    return FALSE;

  track = wk_descriptors_ensure (all, fields[TRACK_UUID].value);
  for (guint i = 0; i < G_N_ELEMENTS (names) && track->name == 0; i++)
    track->name = wk_packet_string (packet, fields[names[i]].bytes);
  if (track->merging == 0)
    read_shape (track, packet, fields);
  if (track->uuid == 0)
    {
      all->ranks_processes |= fields[TRACK_RANKS_PROCESSES].value != 0;
      all->ranks_threads |= fields[TRACK_RANKS_THREADS].value != 0;
    }

  if (thread->at != NULL)
    {
      *writer = wk_descriptors_add_thread (all, packet, *thread, fields[TRACK_CHROME_THREAD].bytes);
      adopt_thread (track, packet, *thread, *writer);
    }
  else if (wire_find (fields[TRACK_PROCESS].bytes, TASK_PID).number != 0)
    {
      track->pid = wk_descriptors_add_process (all, packet, fields[TRACK_PROCESS].bytes,
                                               fields[TRACK_CHROME_PROCESS].bytes);
      track->is_process = TRUE;
    }
  wk_packet_note_uid (packet, (gint32) wire_find (packet->whole, PACKET_PID).value,
                      wire_find (packet->whole, PACKET_UID).value);
  return TRUE;
}
