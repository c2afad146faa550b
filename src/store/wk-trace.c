#include "wk-trace.h"

#include <glib/gi18n.h>

#include "wk-tables.h"
#include "wk-three-way.h"

#define CPU(id, rows, category, unit, title)                                                       \
  {                                                                                                \
    id, WK_SCOPE_CPU, rows, category, unit, title                                                  \
  }
#define THREAD(id, rows, category, title)                                                          \
  {                                                                                                \
    id, WK_SCOPE_THREAD, rows, category, NULL, title                                               \
  }
#define PROCESS(id, rows, unit, title)                                                             \
  {                                                                                                \
    id, WK_SCOPE_PROCESS, rows, NULL, unit, title                                                  \
  }
#define GLOBAL(id, rows, unit, title)                                                              \
  {                                                                                                \
    id, WK_SCOPE_GLOBAL, rows, NULL, unit, title                                                   \
  }

/* clang-format off */
static const WkTrackInfo track_infos[WK_N_TRACK_TYPES] = {
  [WK_TRACK_CPU_SCHED] = CPU ("cpu_sched", WK_ROW_SCHED, NULL, NULL, N_("Tasks")),
  [WK_TRACK_CPU_FREQUENCY] = CPU ("cpu_frequency", WK_ROW_COUNTER, NULL, "kHz", N_("Frequency")),
  [WK_TRACK_CPU_MIN_LIMIT] = CPU ("cpu_min_frequency_limit", WK_ROW_COUNTER, NULL, "kHz", N_("Minimum frequency")),
  [WK_TRACK_CPU_MAX_LIMIT] = CPU ("cpu_max_frequency_limit", WK_ROW_COUNTER, NULL, "kHz", N_("Maximum frequency")),
  [WK_TRACK_CPU_IDLE] = CPU ("cpu_idle", WK_ROW_COUNTER, NULL, NULL, N_("Idle state")),
  [WK_TRACK_CPU_ONLINE] = CPU ("cpu_online", WK_ROW_COUNTER, NULL, NULL, N_("Online")),
  [WK_TRACK_CPU_IRQ] = CPU ("cpu_irq", WK_ROW_SLICE, "irq", NULL, N_("Interrupts")),
  [WK_TRACK_CPU_SOFTIRQ] = CPU ("cpu_softirq", WK_ROW_SLICE, "irq", NULL, N_("Soft interrupts")),
  [WK_TRACK_CPU_IPI] = CPU ("cpu_ipi", WK_ROW_SLICE, "irq", NULL, N_("IPIs")),
  [WK_TRACK_CPU_FUNCTIONS] = CPU ("cpu_funcgraph", WK_ROW_SLICE, "funcgraph", NULL, N_("Kernel functions")),

  [WK_TRACK_THREAD_STATE] = THREAD ("thread_state", WK_ROW_STATE, NULL, N_("States")),
  [WK_TRACK_THREAD_SLICES] = THREAD ("thread_execution", WK_ROW_SLICE, NULL, N_("Slices")),
  [WK_TRACK_THREAD_BINDER] = THREAD ("thread_binder", WK_ROW_SLICE, "binder", N_("Binder")),
  [WK_TRACK_THREAD_BINDER_LOCK] = THREAD ("thread_binder_lock", WK_ROW_SLICE, "binder", N_("Binder lock")),
  [WK_TRACK_THREAD_WORKQUEUE] = THREAD ("thread_workqueue", WK_ROW_SLICE, "workqueue", N_("Workqueue")),
  [WK_TRACK_THREAD_SYSCALLS] = THREAD ("thread_syscall", WK_ROW_SLICE, "syscall", N_("System calls")),
  [WK_TRACK_THREAD_FUNCTIONS] = THREAD ("thread_funcgraph", WK_ROW_SLICE, "funcgraph", N_("Kernel functions")),
  [WK_TRACK_THREAD_SAMPLED] = THREAD ("thread_sampled", WK_ROW_SLICE, NULL, N_("Sampled calls")),
  [WK_TRACK_THREAD_WAKES] = THREAD ("thread_wakeups", WK_ROW_WAKE, NULL, N_("Wakeups")),

  [WK_TRACK_PROCESS_LOAD] = PROCESS ("process_load", WK_ROW_LOAD, NULL, N_("CPU use")),
  [WK_TRACK_PROCESS_FRAMES] = PROCESS ("process_frames", WK_ROW_FRAME, NULL, N_("Frames")),
  [WK_TRACK_PROCESS_EXPECTED_FRAMES] = PROCESS ("android_expected_frame_timeline", WK_ROW_SLICE, NULL, N_("Expected frames")),
  [WK_TRACK_PROCESS_ACTUAL_FRAMES] = PROCESS ("android_actual_frame_timeline", WK_ROW_SLICE, NULL, N_("Actual frames")),
  [WK_TRACK_PROCESS_SLICES] = PROCESS ("process_slice", WK_ROW_SLICE, NULL, N_("Slices")),
  [WK_TRACK_PROCESS_HEAP] = PROCESS ("process_heap", WK_ROW_SLICE, NULL, N_("Heap dumps")),
  [WK_TRACK_PROCESS_EVENT_COUNTER] = PROCESS ("process_counter", WK_ROW_COUNTER, NULL, N_("Counter")),
  [WK_TRACK_PROCESS_ASYNC] = PROCESS ("atrace_async_slice", WK_ROW_SLICE, NULL, N_("Async slices")),
  [WK_TRACK_PROCESS_COUNTER] = PROCESS ("atrace_counter", WK_ROW_COUNTER, NULL, N_("Counter")),
  [WK_TRACK_PROCESS_MEMORY] = PROCESS ("process_memory", WK_ROW_COUNTER, "bytes", N_("Memory")),

  [WK_TRACK_LOG] = GLOBAL ("android_log", WK_ROW_LOG, NULL, N_("Log")),
  [WK_TRACK_BUFFER_PHASES] = GLOBAL ("graphics_frame_event", WK_ROW_SLICE, NULL, N_("Buffers")),
  [WK_TRACK_LAYERS] = GLOBAL ("surfaceflinger_layers", WK_ROW_SLICE, NULL, N_("Layers")),
  [WK_TRACK_BLOCK_IO] = GLOBAL ("block_io", WK_ROW_SLICE, NULL, N_("Block I/O")),
  [WK_TRACK_GLOBAL_SLICES] = GLOBAL ("global_slice", WK_ROW_SLICE, NULL, N_("Slices")),
  [WK_TRACK_CLOCK_RATE] = GLOBAL ("clock_frequency", WK_ROW_COUNTER, "Hz", N_("Clock rate")),
  [WK_TRACK_CLOCK_STATE] = GLOBAL ("clock_state", WK_ROW_COUNTER, NULL, N_("Clock state")),
  [WK_TRACK_TEMPERATURE] = GLOBAL ("thermal_temperature", WK_ROW_COUNTER, "m°C", N_("Temperature")),
  [WK_TRACK_COOLING] = GLOBAL ("cooling_device_counter", WK_ROW_COUNTER, NULL, N_("Cooling")),
  [WK_TRACK_GLOBAL_MEMORY] = GLOBAL ("global_memory", WK_ROW_COUNTER, "bytes", N_("Memory")),
  [WK_TRACK_MEMINFO] = GLOBAL ("meminfo", WK_ROW_COUNTER, "bytes", N_("Memory")),
  [WK_TRACK_VMSTAT] = GLOBAL ("vmstat", WK_ROW_COUNTER, NULL, N_("Virtual memory")),
  [WK_TRACK_CPU_TIMES] = GLOBAL ("cpustat", WK_ROW_COUNTER, "ns", N_("CPU time")),
  [WK_TRACK_SYSTEM_COUNTER] = GLOBAL ("system_counter", WK_ROW_COUNTER, NULL, N_("Counter")),
  [WK_TRACK_BATTERY] = GLOBAL ("battery_counter", WK_ROW_COUNTER, NULL, N_("Battery")),
  [WK_TRACK_POWER_RAIL] = GLOBAL ("power_rails", WK_ROW_COUNTER, "µJ", N_("Power rail")),
  [WK_TRACK_POWER_COUNTER] = GLOBAL ("power_counter", WK_ROW_COUNTER, NULL, N_("Counter")),
  [WK_TRACK_GPU_COUNTER] = GLOBAL ("gpu_counter", WK_ROW_COUNTER, NULL, N_("GPU counter")),
  [WK_TRACK_RATE] = GLOBAL ("counter_rate", WK_ROW_COUNTER, NULL, N_("Rate")),
  [WK_TRACK_GLOBAL_COUNTER] = GLOBAL ("global_counter", WK_ROW_COUNTER, NULL, N_("Counter")),
};
/* clang-format on */

const WkTrackInfo *
wk_track_info (WkTrackType type)
{
  return &track_infos[type];
}

const char *
wk_track_unit (const WkTrace *trace, WkTrackId track)
{
  const WkTrack *found = &trace->tracks[track];

  return found->unit != 0 ? wk_trace_string (trace, found->unit) : track_infos[found->type].unit;
}

/* For items that start with a WkEventId. */
static int
compare_events (const void *a, const void *b)
{
  const WkEventId first = *(const WkEventId *) a;
  const WkEventId second = *(const WkEventId *) b;

  return WK_THREE_WAY (first, second);
}

const WkSliceExtra *
wk_event_extra (const WkTrace *trace, WkEventId event)
{
  if (trace->n_slice_extras == 0)
    return NULL;
  return bsearch (&event, trace->slice_extras, trace->n_slice_extras, sizeof (WkSliceExtra),
                  compare_events);
}

const WkFrameReport *
wk_find_frame_report (const WkTimelineFrame *frames, gsize count, WkEventId event)
{
  const WkTimelineFrame *frame =
      count > 0 ? bsearch (&event, frames, count, sizeof *frames, compare_events) : NULL;

  return frame != NULL ? &frame->report : NULL;
}

WkStringId
wk_trace_find_string (const WkTrace *trace, const char *text)
{
  const gsize length = strlen (text);

  for (WkStringId id = 0; id < trace->n_strings; id++)
    if (trace->string_entries[id].length == length &&
        memcmp (wk_trace_string (trace, id), text, length) == 0)
      return id;
  return WK_NONE;
}

WkUpid
wk_track_process (const WkTrace *trace, const WkTrack *track)
{
  const WkScope scope = wk_track_info (track->type)->scope;

  if (scope == WK_SCOPE_THREAD)
    return trace->threads[track->owner].upid;
  return scope == WK_SCOPE_PROCESS ? track->owner : WK_NONE;
}

guint
wk_trace_count_cpus (const WkTrace *trace)
{
  guint count = 0;

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    count += trace->cpus[cpu].present != 0;
  return count;
}

WkTrackId
wk_trace_limit_track (const WkTrace *trace, guint cpu, WkTrackType type)
{
  WkTrackId track = wk_trace_cpu_track (trace, cpu, type);

  if (cpu >= trace->n_cpus || trace->cpus[cpu].cluster < 0)
    return track;
  for (guint other = 0; track == WK_NONE && other < trace->n_cpus; other++)
    if (trace->cpus[other].cluster == trace->cpus[cpu].cluster)
      track = trace->cpus[other].tracks[type];
  return track;
}

/* Returns the first place in [first, end) whose time is at least @time, or @end. */
G_ALWAYS_INLINE static inline guint32
first_at_least (const WkTrace *trace,
                WkTime (*time_of) (const WkTrace *, guint32),
                guint32 first,
                guint32 end,
                WkTime time)
{
  while (first < end)
    {
      guint32 middle = first + (end - first) / 2;

      if (time_of (trace, middle) < time)
        first = middle + 1;
      else
        end = middle;
    }
  return first;
}

WkRow
wk_lane_first_from (const WkTrace *trace, const WkLane *lane, WkTime time)
{
  return first_at_least (trace, wk_row_start, lane->first, lane->end, time);
}

WkRows
wk_lane_rows_in (const WkTrace *trace, const WkLane *lane, WkRange range)
{
  WkRows rows;

  if (lane == NULL || range.end <= range.start)
    return (WkRows){ 0 };
  rows.first = wk_lane_first_from (trace, lane, range.start);
  rows.end = first_at_least (trace, wk_row_start, rows.first, lane->end, range.end);
  if (rows.first > lane->first && wk_row_end (trace, rows.first - 1) > range.start)
    rows.first--;
  return rows;
}

WkRow
wk_lane_row_at (const WkTrace *trace, const WkLane *lane, WkTime time)
{
  WkRow after;

  if (lane == NULL || time > WK_TIME_MAX)
    return WK_NONE;
  after = wk_lane_first_from (trace, lane, time + 1);
  return after > lane->first && wk_row_end (trace, after - 1) > time ? after - 1 : WK_NONE;
}

const WkLane *
wk_row_lane (const WkTrace *trace, WkRow row)
{
  guint32 first = 0;
  guint32 last = trace->n_lanes - 1;

  while (first < last)
    {
      guint32 middle = first + (last - first) / 2;

      if (trace->lanes[middle].end <= row)
        first = middle + 1;
      else
        last = middle;
    }
  return &trace->lanes[first];
}

const WkTrack *
wk_row_track (const WkTrace *trace, WkRow row)
{
  return &trace->tracks[wk_row_lane (trace, row)->track];
}

WkRowKind
wk_row_kind (const WkTrace *trace, WkRow row)
{
  return track_infos[wk_row_track (trace, row)->type].rows;
}

WkUtid
wk_row_thread (const WkTrace *trace, WkRow row)
{
  const WkTrack *track = wk_row_track (trace, row);

  if (track->type == WK_TRACK_CPU_SCHED)
    return trace->data[row].sched.utid;
  if (track->type == WK_TRACK_PROCESS_FRAMES)
    track = wk_row_track (trace, trace->frames[trace->data[row].frame].ui_slice);
  return track_infos[track->type].scope == WK_SCOPE_THREAD ? track->owner : WK_NONE;
}

static WkRow
flow_key (const WkFlow *flow, gboolean backward)
{
  return backward ? flow->to : flow->from;
}

static const WkFlow *
find_flows (const WkTrace *trace, gboolean backward, WkRow row, guint *count)
{
  const WkFlow *flows = backward ? trace->flows_backward : trace->flows;
  guint32 first = 0;
  guint32 end = trace->n_flows;

  while (first < end)
    {
      guint32 middle = first + (end - first) / 2;

      if (flow_key (&flows[middle], backward) < row)
        first = middle + 1;
      else
        end = middle;
    }
  while (end < trace->n_flows && flow_key (&flows[end], backward) == row)
    end++;
  *count = end - first;
  return *count > 0 ? &flows[first] : NULL;
}

const WkFlow *
wk_row_flows_out (const WkTrace *trace, WkRow row, guint *count)
{
  return find_flows (trace, FALSE, row, count);
}

const WkFlow *
wk_row_flows_in (const WkTrace *trace, WkRow row, guint *count)
{
  return find_flows (trace, TRUE, row, count);
}

WkEventId
wk_trace_first_event_from (const WkTrace *trace, WkTime time)
{
  return first_at_least (trace, wk_event_time, 0, trace->n_events, time);
}

WkRows
wk_trace_log (const WkTrace *trace)
{
  for (WkTrackId track = 0; track < trace->n_tracks; track++)
    if (trace->tracks[track].type == WK_TRACK_LOG)
      {
        const WkLane *lane = &trace->lanes[trace->tracks[track].first_lane];

        return (WkRows){ lane->first, lane->end };
      }
  return (WkRows){ 0, 0 };
}

WkRow
wk_log_first_from (const WkTrace *trace, WkRows log, WkEventId event)
{
  while (log.first < log.end)
    {
      WkRow middle = log.first + (log.end - log.first) / 2;

      if (trace->data[middle].event < event)
        log.first = middle + 1;
      else
        log.end = middle;
    }
  return log.first;
}

const char *
wk_startup_type_id (WkStartupType type)
{
  static const char *const ids[] = { NULL, "cold", "warm", "hot" };

  return ids[type];
}

const WkSample *
wk_event_sample (const WkTrace *trace, WkEventId event)
{
  guint32 low = 0;

  for (guint32 high = trace->n_samples; low < high;)
    {
      const guint32 middle = low + (high - low) / 2;

      if (trace->samples[middle].event < event)
        low = middle + 1;
      else
        high = middle;
    }
  return low < trace->n_samples && trace->samples[low].event == event ? &trace->samples[low] : NULL;
}
