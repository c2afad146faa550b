#include <glib/gi18n.h>

#include "wk-builder-private.h"
#include "wk-error.h"
#include "wk-message.h"

#define SORT_RUN_RECORDS (32 * 1024)
#define RECORDS_AHEAD 30
#define RECORDS_PER_RECALL 16
#define LONGEST_EXAMPLE 240
#define MOST_EVENTS G_GUINT64_CONSTANT (4000000000)
#define MOST_EVENT_TYPES 65000
#define MOST_TASKS 1000000
#define MOST_DECLARED 1000000

static void
handle_wall_clock (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  builder->summary.wall_offset = record->wall_time - record->time;
}

static WkRecordHandler *const handlers[WK_N_RECORD_KINDS] = {
  [WK_RECORD_SWITCH] = wk_handle_switch,
  [WK_RECORD_WAKING] = wk_handle_wake,
  [WK_RECORD_WAKEUP] = wk_handle_wake,
  [WK_RECORD_WAKEUP_NEW] = wk_handle_birth,
  [WK_RECORD_BLOCKED_REASON] = wk_handle_blocked_reason,
  [WK_RECORD_NEW_TASK] = wk_handle_birth,
  [WK_RECORD_RENAME] = wk_handle_rename,
  [WK_RECORD_EXIT] = wk_handle_exit,
  [WK_RECORD_FREE] = wk_handle_free,
  [WK_RECORD_BEGIN] = wk_handle_begin,
  [WK_RECORD_END] = wk_handle_end,
  [WK_RECORD_INSTANT] = wk_handle_begin,
  [WK_RECORD_ASYNC_BEGIN] = wk_handle_async,
  [WK_RECORD_ASYNC_END] = wk_handle_async,
  [WK_RECORD_ASYNC_INSTANT] = wk_handle_async,
  [WK_RECORD_COUNTER] = wk_handle_counter,
  [WK_RECORD_LIMITS] = wk_handle_limits,
  [WK_RECORD_HOTPLUG_STEP] = wk_handle_hotplug_step,
  [WK_RECORD_RSS] = wk_handle_rss,
  [WK_RECORD_WALL_CLOCK] = handle_wall_clock,
  [WK_RECORD_WORK_BEGIN] = wk_handle_work_begin,
  [WK_RECORD_WORK_END] = wk_handle_work_end,
  [WK_RECORD_CALL_BEGIN] = wk_handle_call,
  [WK_RECORD_CALL_END] = wk_handle_call,
  [WK_RECORD_CALL] = wk_handle_call,
  [WK_RECORD_BINDER_SEND] = wk_handle_binder_send,
  [WK_RECORD_BINDER_RECEIVE] = wk_handle_binder_receive,
  [WK_RECORD_BINDER_FAILURE] = wk_handle_binder_failure,
  [WK_RECORD_SPAN_BEGIN] = wk_handle_span,
  [WK_RECORD_SPAN_END] = wk_handle_span_end,
  [WK_RECORD_SPAN] = wk_handle_span,
  [WK_RECORD_FLOW] = wk_handle_flow,
  [WK_RECORD_FRAME_REPORT] = wk_handle_frame_report,
  [WK_RECORD_LOG] = wk_handle_log,
  [WK_RECORD_METHOD_ENTER] = wk_handle_method_enter,
  [WK_RECORD_METHOD_EXIT] = wk_handle_method_exit,
  [WK_RECORD_METHOD_CUT] = wk_handle_method_cut,
  [WK_RECORD_SAMPLE] = wk_handle_sample,
  [WK_RECORD_HEAP_CLASS] = wk_handle_heap_class,
  [WK_RECORD_OFF_CPU] = wk_handle_off_cpu,
};

WkBuilder *
wk_builder_new (WkTraceWriter *writer, WkStringPool *strings, WkBuilderMode mode, GError **error)
{
  g_autoptr (WkBuilder) builder = g_new0 (WkBuilder, 1);
  const char *folder = wk_trace_writer_folder (writer);

  builder->writer = writer;
  builder->strings = strings;
  builder->events = wk_trace_writer_begin_events (writer);
  builder->event_types = g_array_new (FALSE, FALSE, sizeof (WkEventType));
  builder->gaps = g_array_new (FALSE, FALSE, sizeof (WkGap));
  builder->counters = g_array_new (FALSE, FALSE, sizeof (WkCounter));
  builder->asyncs = g_array_new (FALSE, FALSE, sizeof (WkAsync));
  g_array_set_clear_func (builder->asyncs, (GDestroyNotify) wk_async_clear);
  wk_tasks_init (builder);
  wk_binder_init (builder);
  wk_declarations_init (builder);
  wk_trace_writer_replace (writer, WK_TABLE_TIMELINE_FRAMES, NULL, 0);
  builder->samples = wk_samples_new (writer);
  builder->log_lane = WK_NONE;
  builder->latest = builder->event_floor = G_MININT64;

  builder->sink = (WkStackSink){ wk_lanes_new (writer, error), &builder->summary };
  if (builder->sink.lanes == NULL || !wk_file_writer_open (&builder->flows, folder, error) ||
      !wk_file_writer_open (&builder->sampled_steps, folder, error))
    return NULL;
  builder->spans = wk_spans_new (folder, error);
  if (builder->spans == NULL)
    return NULL;
  if (mode == WK_BUILDER_SORTING)
    {
      builder->sorter = wk_sorter_new (sizeof (WkRecord), SORT_RUN_RECORDS, folder, error);
      if (builder->sorter == NULL)
        return NULL;
    }
  return g_steal_pointer (&builder);
}

static void
free_core (WkCore *core)
{
  for (guint i = 0; i < WK_N_CORE_STACKS; i++)
    wk_stack_clear (&core->stacks[i]);
  g_clear_pointer (&core->calls, wk_graph_calls_free);
  g_free (core);
}

void
wk_builder_free (WkBuilder *builder)
{
  g_clear_pointer (&builder->sink.lanes, wk_lanes_free);
  g_clear_pointer (&builder->sorter, wk_sorter_free);
  g_array_unref (builder->event_types);
  wk_id_map_clear (&builder->event_types_by_name);
  wk_tasks_clear (builder);
  for (guint cpu = 0; cpu < builder->n_cores; cpu++)
    g_clear_pointer (&builder->cores[cpu], free_core);
  g_array_unref (builder->gaps);
  g_array_unref (builder->counters);
  g_array_unref (builder->asyncs);
  wk_id_map_clear (&builder->named_tracks);
  wk_id_map_clear (&builder->memory_owners);
  wk_id_map_clear (&builder->transactions);
  wk_file_writer_clear (&builder->flows);
  g_clear_pointer (&builder->spans, wk_spans_free);
  g_clear_pointer (&builder->methods, wk_method_calls_free);
  wk_samples_free (builder->samples);
  wk_file_writer_clear (&builder->sampled_steps);
  wk_declarations_clear (builder);
  g_free (builder);
}

WkCore *
wk_builder_add_core (WkBuilder *builder, guint cpu)
{
  WkCore *core = builder->cores[cpu] = g_new (WkCore, 1);

  *core = (WkCore){ .first_event = -1, .online = -1, .lane = WK_NONE, .switched_to = WK_NO_ID };
  core->packed = wk_event_pack ((WkEvent){ WK_NONE, 0, cpu });
  builder->n_cores = MAX (builder->n_cores, cpu + 1);
  return core;
}

static WkRecentType
find_event_type (WkBuilder *builder, const WkRecord *record, guint32 key)
{
  guint64 type = wk_id_map_get (&builder->event_types_by_name, key);

  if (type == WK_ID_MAP_ABSENT)
    {
      WkEventType added = { .name = record->event, .is_kernel = !(record->flags & WK_RECORD_USER) };

      type = builder->event_types->len;
      g_array_append_val (builder->event_types, added);
      wk_id_map_set (&builder->event_types_by_name, key, type);
    }
  return (WkRecentType){ key, type, wk_event_pack ((WkEvent){ WK_NONE, type, WK_NO_CPU }) };
}

/* Returns the type, packed. */
G_ALWAYS_INLINE static inline guint64
count_event_type (WkBuilder *builder, const WkRecord *record)
{
  const guint32 key = record->event * 2 + 1 + ((record->flags & WK_RECORD_USER) != 0);
  WkRecentType *recent = &builder->recent_types[record->event % WK_RECENT_TYPES];

  if (G_UNLIKELY (recent->key != key))
    *recent = find_event_type (builder, record, key);
  g_array_index (builder->event_types, WkEventType, recent->type).count++;
  return recent->packed;
}

G_ALWAYS_INLINE static inline const WkCore *
note_on_core (WkBuilder *builder, const WkRecord *record)
{
  WkCore *core = wk_builder_core (builder, record->cpu);

  /* Samples go on where the kernel's events are lost. */
  if (G_LIKELY (record->kind != WK_RECORD_SAMPLE))
    {
      if (G_UNLIKELY (core->first_event < 0))
        core->first_event = record->time;
      core->last_event = record->time;
    }
  return core;
}

/* Stores the raw event, and returns its task or NULL. Packed parts of an event add up, since "none"
 * is zero. */
G_ALWAYS_INLINE static inline WkTask *
add_event (WkBuilder *builder, const WkRecord *record)
{
  WkRange *bounds = &builder->summary.bounds;
  guint64 packed = count_event_type (builder, record);
  gint32 tid = record->tid;
  WkTask *task;

  if (G_UNLIKELY (builder->n_events++ == 0))
    bounds->start = bounds->end = record->time;
  bounds->end = MAX (bounds->end, record->time);
  if (record->cpu != WK_NO_CPU)
    {
      const WkCore *core = note_on_core (builder, record);

      packed += core->packed;
      /* Such records come at random among others, so a branch would be slower. */
      tid &= core->switched_to | -((record->flags & WK_RECORD_TASK_IMPLIED) == 0);
    }
  task = wk_task_of_record (builder, record, tid);
  if (task != NULL)
    packed += wk_event_pack ((WkEvent){ task->utid, 0, WK_NO_CPU });
  wk_event_columns_add (builder->events, MAX (record->time, builder->event_floor), packed,
                        record->place);
  return task;
}

G_ALWAYS_INLINE static inline void
build (WkBuilder *builder, const WkRecord *record)
{
  WkRecordHandler *const handler = handlers[record->kind];
  WkTask *task;

  if (record->flags & WK_RECORD_SAME_EVENT)
    {
      if (handler != NULL)
        handler (builder, record, wk_task_of_record (builder, record, record->tid));
      return;
    }
  builder->event = builder->n_events;
  if (G_UNLIKELY (record->kind == WK_RECORD_LOST))
    {
      wk_handle_lost (builder, record, NULL);
      return;
    }
  task = add_event (builder, record);
  if (G_UNLIKELY (task == NULL && (record->flags & WK_RECORD_TASK_IMPLIED)))
    wk_handle_unowned (builder, record, NULL);
  else if (handler != NULL)
    handler (builder, record, task);
}

/* Whether so many threads take turns that they do not stay in the processor's cache. */
static gboolean
should_fetch_tasks (WkBuilder *builder, gsize count)
{
  const gboolean should = builder->n_recalls > count / RECORDS_PER_RECALL;

  builder->n_recalls = 0;
  return should;
}

void
wk_builder_add (WkBuilder *builder, const WkRecord *records, gsize count)
{
  const gboolean fetches = should_fetch_tasks (builder, count);

  for (gsize i = 0; i < count; i++)
    {
      const WkRecord *record = &records[i];

      if (G_UNLIKELY (record->time < builder->latest))
        {
          builder->saw_disorder = TRUE;
          wk_summary_count (&builder->summary, WK_FAULT_OUT_OF_ORDER, 1, WK_NONE);
        }
      builder->latest = record->time;
      if (G_UNLIKELY (fetches) && i % WK_FETCHED_RECORDS == 0)
        wk_fetching_advance (builder, records, NULL, count, i);
      if (builder->sorter == NULL && !builder->saw_disorder)
        build (builder, record);
    }
  if (builder->sorter != NULL)
    wk_sorter_add (builder->sorter, records, count);
}

gboolean
wk_builder_begin_merge (WkBuilder *builder, GError **error)
{
  if (!wk_sorter_finish (builder->sorter, &builder->n_sorted, error))
    return FALSE;
  builder->is_merging = TRUE;
  builder->next_sorted = wk_sorter_next (builder->sorter);
  return TRUE;
}

static void
build_next_sorted (WkBuilder *builder)
{
  build (builder, builder->next_sorted);
  builder->next_sorted = wk_sorter_next (builder->sorter);
}

void
wk_builder_merge (WkBuilder *builder, const WkRecord *const *records, gsize count)
{
  const gboolean fetches = should_fetch_tasks (builder, count);
  const WkRecord *const *end = records + count;

  for (const WkRecord *const *at = records; at < end; at++)
    {
      /* Another core may have made them. */
      if (G_LIKELY (end - at > RECORDS_AHEAD))
        __builtin_prefetch (at[RECORDS_AHEAD]);
      if (G_UNLIKELY (fetches) && (at - records) % WK_FETCHED_RECORDS == 0)
        wk_fetching_advance (builder, NULL, records, count, at - records);
      while (G_UNLIKELY (builder->next_sorted != NULL && builder->next_sorted->time < (*at)->time))
        build_next_sorted (builder);
      build (builder, *at);
    }
}

gboolean
wk_builder_saw_disorder (const WkBuilder *builder)
{
  return builder->saw_disorder;
}

gboolean
wk_builder_check (const WkBuilder *builder, GError **error)
{
  const char *refusal = NULL;

  if (builder->n_events > MOST_EVENTS)
    refusal = _("The trace has more than four billion events, which is the limit.");
  else if (builder->event_types->len > MOST_EVENT_TYPES)
    refusal = _("The trace has more than 65,000 kinds of event, which is the limit.");
  else if (builder->tasks->len + builder->listed_tids->len > MOST_TASKS ||
           builder->processes->len + builder->listed_pids->len > MOST_TASKS)
    refusal = _("The trace has more than a million threads or processes, which is the limit.");
  else if (builder->track_specs->len > MOST_DECLARED || builder->groups->len > MOST_DECLARED)
    refusal = _("The trace has more than a million tracks, which is the limit.");
  if (refusal != NULL)
    {
      g_set_error_literal (error, WK_ERROR, WK_ERROR_LIMIT, refusal);
      return FALSE;
    }
  return wk_lanes_check (builder->sink.lanes, error) && wk_spans_check (builder->spans, error) &&
         wk_samples_check (builder->samples, error) &&
         wk_trace_writer_check (builder->writer, error) &&
         wk_string_pool_check (builder->strings, error) &&
         (builder->sorter == NULL || wk_sorter_check (builder->sorter, error));
}

WkSummary *
wk_builder_summary (WkBuilder *builder)
{
  return &builder->summary;
}

void
wk_builder_count (
    WkBuilder *builder, WkFault fault, guint64 count, guint64 line, const char *text, gsize length)
{
  WkFaultCount *counted = &builder->summary.faults[fault];

  if (counted->count == 0)
    {
      counted->first_line = line;
      if (text != NULL)
        counted->first_text =
            wk_string_pool_add (builder->strings, text, MIN (length, LONGEST_EXAMPLE));
    }
  wk_summary_count (&builder->summary, fault, count, WK_NONE);
}

void
wk_builder_count_cause (WkBuilder *builder, WkFault fault, guint64 count, const char *cause)
{
  if (builder->summary.faults[fault].count == 0)
    builder->summary.faults[fault].has_cause = cause != NULL;
  wk_builder_count (builder, fault, count, 0, cause, cause != NULL ? strlen (cause) : 0);
}

void
wk_builder_count_at (
    WkBuilder *builder, WkFault fault, guint64 count, guint64 offset, const char *cause)
{
  if (builder->summary.faults[fault].count == 0)
    builder->summary.faults[fault].first_byte = offset + 1;
  wk_builder_count_cause (builder, fault, count, cause);
}

static void
finish_stack (const WkTask *task, WkStack *stack, const WkStackSink *sink)
{
  if (task->thread.end >= 0)
    wk_stack_cut (stack, sink, 0, task->thread.end);
  else
    wk_stack_finish (stack, sink);
}

static void
finish_stacks (WkBuilder *builder)
{
  const WkStackSink *sink = &builder->sink;

  for (WkUtid utid = 0; utid < builder->tasks->len; utid++)
    {
      WkTask *task = g_ptr_array_index (builder->tasks, utid);

      finish_stack (task, &task->slices, sink);
      if (task->kernel == NULL)
        continue;
      wk_graph_calls_flush (task->kernel->calls, sink);
      for (guint i = 0; i < WK_N_KERNEL_STACKS; i++)
        finish_stack (task, &task->kernel->stacks[i], sink);
    }
  for (guint cpu = 0; cpu < builder->n_cores; cpu++)
    if (builder->cores[cpu] != NULL)
      {
        wk_graph_calls_flush (builder->cores[cpu]->calls, sink);
        for (guint i = 0; i < WK_N_CORE_STACKS; i++)
          wk_stack_finish (&builder->cores[cpu]->stacks[i], sink);
      }
  for (guint i = 0; i < builder->asyncs->len; i++)
    wk_async_finish (&g_array_index (builder->asyncs, WkAsync, i), sink);
}

static void
tell_owner (WkBuilder *builder, WkTrackId id)
{
  const WkTrack *track = wk_lanes_track (builder->sink.lanes, id);
  const WkScope scope = wk_track_info (track->type)->scope;

  if (scope == WK_SCOPE_CPU)
    builder->cores[track->owner]->cpu.tracks[track->type] = id;
  else if (scope == WK_SCOPE_THREAD)
    {
      WkTask *task = g_ptr_array_index (builder->tasks, track->owner);

      task->thread.tracks[track->type - WK_TRACK_THREAD_STATE] = id;
    }
  else if (wk_track_is_timeline (track->type))
    g_array_index (builder->processes, WkProcess, track->owner)
        .timeline[track->type - WK_TRACK_PROCESS_EXPECTED_FRAMES] = id;
}

static void
write_array (WkBuilder *builder, WkTable table, GArray *array)
{
  wk_trace_writer_replace (builder->writer, table, array->data,
                           (gsize) array->len * g_array_get_element_size (array));
}

/* Runs while the rows are written, and so uses no table but the one that it is lent. */
static gpointer
settle_owners (gpointer data)
{
  WkBuilder *builder = data;
  const WkLanes *lanes = builder->sink.lanes;

  wk_census_finish (builder);
  for (guint i = 0; i < lanes->n_tracks; i++)
    tell_owner (builder, lanes->first_track + i);
  for (WkUtid utid = 0; utid < builder->tasks->len; utid++)
    WK_FILE_WRITER_PUT (wk_trace_writer_table (builder->writer, WK_TABLE_THREADS), WkThread,
                        ((WkTask *) g_ptr_array_index (builder->tasks, utid))->thread);
  return NULL;
}

static gboolean
write_tables (WkBuilder *builder, GCancellable *cancellable, GError **error)
{
  WkTraceWriter *writer = builder->writer;
  WkCpu absent = { .cluster = -1 };
  WkSideJob settling;
  gboolean has_rows;

  memset (absent.tracks, 0xff, sizeof absent.tracks);
  for (guint cpu = 0; cpu < builder->n_cores; cpu++)
    if (builder->cores[cpu] != NULL)
      {
        builder->cores[cpu]->cpu = absent;
        builder->cores[cpu]->cpu.present = TRUE;
      }
  wk_trace_writer_set_lent (writer, WK_TABLE_THREADS, TRUE);
  wk_side_job_start (&settling, settle_owners, builder);
  has_rows = wk_lanes_write (builder->sink.lanes, cancellable, error);
  wk_side_job_wait (&settling);
  wk_trace_writer_set_lent (writer, WK_TABLE_THREADS, FALSE);
  if (!has_rows || !wk_binder_write_flows (builder, error))
    return FALSE;

  for (guint cpu = 0; cpu < builder->n_cores; cpu++)
    WK_FILE_WRITER_PUT (wk_trace_writer_table (writer, WK_TABLE_CPUS), WkCpu,
                        builder->cores[cpu] != NULL ? builder->cores[cpu]->cpu : absent);
  write_array (builder, WK_TABLE_PROCESSES, builder->processes);
  write_array (builder, WK_TABLE_EVENT_TYPES, builder->event_types);
  write_array (builder, WK_TABLE_GAPS, builder->gaps);
  write_array (builder, WK_TABLE_GROUPS, builder->groups);
  write_array (builder, WK_TABLE_PROPERTIES, builder->properties);
  wk_trace_writer_replace (writer, WK_TABLE_SUMMARY, &builder->summary, sizeof builder->summary);
  return wk_builder_check (builder, error);
}

/* There will be no notices to tell why, so the error does. */
static gboolean
refuse_empty (const WkBuilder *builder, GError **error)
{
  const WkFaultCount *faults = builder->summary.faults;
  g_autofree char *unknown =
      wk_string_pool_dup (builder->strings, faults[WK_FAULT_UNKNOWN_PACKET].first_text);
  g_autofree char *kind = wk_message_translate (unknown);

  if (faults[WK_FAULT_CUT_FILE].count > 0)
    g_set_error_literal (error, WK_ERROR, WK_ERROR_EMPTY,
                         _("The file is cut short before its first event."));
  else if (faults[WK_FAULT_BAD_PACKET].count > 0)
    g_set_error (error, WK_ERROR, WK_ERROR_DAMAGED,
                 _("The file is damaged at byte %llu, and no event can be read."),
                    (unsigned long long) faults[WK_FAULT_BAD_PACKET].first_byte - 1);
  else if (*unknown != '\0')
    /* Translators: a data source, such as "linux.perf". */
    g_set_error (error, WK_ERROR, WK_ERROR_EMPTY,
                 _("The trace holds only data that this version does not show, such as %s."),
                    kind);
  else
    g_set_error_literal (error, WK_ERROR, WK_ERROR_EMPTY, _("The trace holds no events."));
  return FALSE;
}

gboolean
wk_builder_finish (WkBuilder *builder,
                   WkProgressFunc progress,
                   gpointer user_data,
                   GCancellable *cancellable,
                   GError **error)
{
  if (builder->sorter != NULL &&
      !wk_builder_drain (builder, progress, user_data, cancellable, error))
    return FALSE;
  if (builder->n_events == 0)
    return refuse_empty (builder, error);
  if (!wk_method_calls_finish (builder, error))
    return FALSE;
  finish_stacks (builder);
  if (!wk_spans_finish (builder, cancellable, error) ||
      !wk_samples_finish (builder, cancellable, error))
    return FALSE;
  wk_scheduler_finish (builder);
  wk_counters_finish (builder);
  return write_tables (builder, cancellable, error);
}
