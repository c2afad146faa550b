#include "wk-kernel-text.h"

#include "text/wk-line.h"
#include "text/wk-payload.h"
#include "wk-id-map.h"

#define KTHREADD 2

/* ---- What lines carry ---- */

static const WkEventRule *
rule_of (const WkTrace *trace, guint32 type)
{
  return wk_event_rule_for (wk_span_of (wk_trace_string (trace, trace->event_types[type].name)));
}

gboolean
wk_trace_has_kernel_lines (const WkTrace *trace)
{
  if (!wk_trace_is_kernel_text (trace) && !wk_trace_has_format (trace, WK_PERFETTO_FORMAT) &&
      !wk_trace_has_format (trace, WK_JSON_FORMAT))
    return FALSE;
  for (guint32 type = 0; type < trace->n_event_types; type++)
    if (trace->event_types[type].is_kernel)
      return TRUE;
  return FALSE;
}

static gboolean
has_cut_slice (const WkExportJob *job, const WkTrack *track)
{
  for (guint level = 0; level < track->n_lanes; level++)
    {
      const WkRows rows = wk_export_job_rows (job, &job->trace->lanes[track->first_lane + level]);

      for (WkRow row = rows.first; row < rows.end; row++)
        if (job->trace->data[row].flags & WK_ROW_CUT)
          return TRUE;
    }
  return FALSE;
}

/* Whether the importer of text makes such a track, and JSON has no events as good. It has none for
 * a section whose end is lost, but that is known to be over. */
static gboolean
suits_lines (const WkExportJob *job, const WkTrack *track, gboolean is_quoted)
{
  const WkRowKind kind = wk_track_info (track->type)->rows;

  switch (track->type)
    {
    case WK_TRACK_THREAD_SLICES:
      return !is_quoted || has_cut_slice (job, track);
    case WK_TRACK_GLOBAL_SLICES:
      return !is_quoted;
    /* Whose memory a line means is learnt from other lines, which may have become trace events. */
    case WK_TRACK_PROCESS_MEMORY:
      return wk_trace_is_kernel_text (job->trace);
    case WK_TRACK_CPU_FUNCTIONS:
    case WK_TRACK_THREAD_FUNCTIONS:
    case WK_TRACK_THREAD_SAMPLED:
    case WK_TRACK_RATE:
      return FALSE;
    default:
      return kind == WK_ROW_SLICE || kind == WK_ROW_COUNTER;
    }
}

/* Whether text would give back every row of the track that the range has. */
static gboolean
comes_from_lines (const WkExportJob *job, const WkTrack *track, const guint8 *readable_types)
{
  const WkTrace *trace = job->trace;
  const gboolean is_marked = track->type == WK_TRACK_PROCESS_ASYNC ||
                             track->type == WK_TRACK_PROCESS_COUNTER ||
                             track->type == WK_TRACK_THREAD_SLICES;

  for (guint level = 0; level < track->n_lanes; level++)
    {
      const WkRows rows = wk_export_job_rows (job, &trace->lanes[track->first_lane + level]);

      for (WkRow row = rows.first; row < rows.end; row++)
        {
          const WkEventId event = trace->data[row].event;

          if (!wk_event_is_kernel (trace, event) ||
              !(is_marked || readable_types[wk_trace_event (trace, event).type]))
            return FALSE;
        }
    }
  return TRUE;
}

guint8 *
wk_kernel_text_choose_tracks (const WkExportJob *job, gboolean is_quoted)
{
  const WkTrace *trace = job->trace;
  g_autofree guint8 *readable = g_new0 (guint8, trace->n_event_types + 1);
  guint8 *tracks;

  if (!wk_trace_has_kernel_lines (trace))
    return NULL;
  for (guint32 type = 0; type < trace->n_event_types; type++)
    readable[type] = wk_trace_is_kernel_text (trace) || *rule_of (trace, type)->name != '\0';
  tracks = g_new0 (guint8, trace->n_tracks + 1);
  for (WkTrackId id = 0; id < trace->n_tracks; id++)
    {
      const WkTrack *track = &trace->tracks[id];
      /* With the scheduler's events, these say why the chosen processes waited. */
      const gboolean is_kernel_work =
          track->type >= WK_TRACK_THREAD_BINDER && track->type <= WK_TRACK_THREAD_SYSCALLS;

      tracks[id] =
          suits_lines (job, track, is_quoted) &&
          (is_kernel_work || wk_export_job_has_track (job, track)) &&
          (track->type == WK_TRACK_CPU_FREQUENCY || comes_from_lines (job, track, readable));
    }
  return tracks;
}

/* Returns a bit for each event of the range, set if it makes a row that lines do not carry. */
static guint8 *
find_spent_events (const WkKernelText *text)
{
  const WkExportJob *job = text->job;
  const WkTrace *trace = text->trace;
  guint8 *bits = g_new0 (guint8, (job->end_event - job->first_event) / 8 + 1);

  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    {
      const WkTrackType type = trace->tracks[lane->track].type;
      const gboolean is_spent =
          !text->tracks[lane->track] &&
          (type == WK_TRACK_GLOBAL_SLICES ||
           (wk_track_info (type)->rows == WK_ROW_COUNTER && type != WK_TRACK_RATE));
      const WkRows rows = is_spent ? wk_export_job_rows (job, lane) : (WkRows){ 0 };

      for (WkRow row = rows.first; row < rows.end; row++)
        {
          const WkEventId event = trace->data[row].event;

          if (event >= job->first_event && event < job->end_event)
            bits[(event - job->first_event) / 8] |= 1 << (event - job->first_event) % 8;
        }
    }
  return bits;
}

/* ---- Names ---- */

G_GNUC_PRINTF (2, 3)
static void
put_aside (WkKernelText *text, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_string_append_vprintf (g_string_assign (text->line, WK_TEXT_ASIDE), format, arguments);
  va_end (arguments);
  wk_kernel_put_line (text);
  wk_export_job_step (text->job, 0, 0);
}

static void
put_listing (WkKernelText *text)
{
  const WkTrace *trace = text->trace;
  g_autofree guint8 *threads = NULL;
  g_autofree guint8 *processes = NULL;

  wk_export_job_find_tasks (text->job, &threads, &processes);
  put_aside (text, "PROCESS DUMP");
  put_aside (text, "USER PID PPID S NAME");
  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    {
      const WkProcess *process = &trace->processes[upid];
      const char *name = wk_trace_string (trace, process->name);

      /* A listing ends a name at its first space. The main thread then gives it. */
      if (processes[upid] && process->pid > 0 && process->pid <= G_MAXINT32 && *name != '\0' &&
          (strchr (name, ' ') == NULL || *name == '['))
        put_aside (text, "- %d %d S %s", (int) process->pid, process->is_kernel ? KTHREADD : 0,
                   name);
    }
  put_aside (text, "USER PID TID CMD");
  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    {
      const WkThread *thread = &trace->threads[utid];
      const gint64 pid = thread->upid != WK_NONE ? trace->processes[thread->upid].pid : 0;

      if (threads[utid] && pid > 0 && pid <= G_MAXINT32 && thread->tid > 0 &&
          thread->tid <= G_MAXINT32 &&
          (!text->is_quoted ||
           wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_STATE) != WK_NONE))
        put_aside (text, "- %d %d %s", (int) pid, (int) thread->tid,
                   wk_trace_string (trace, thread->name));
    }
}

/* ---- The range's own events ---- */

static void
put_note (WkKernelText *text, WkTime time, guint cpu, const char *note)
{
  wk_kernel_printf (text, &(WkKernelHead){ time, WK_UTID_IDLE, cpu, "", WK_MARKER_EVENT },
                    "wakeline: %s", note);
}

/* The loss begins at the CPU's last event, so it gets one. */
static void
put_gap (WkKernelText *text, const WkGap *gap)
{
  if (gap->range.start < text->job->range.start ||
      gap->range.start == text->trace->summary->bounds.start)
    return;
  put_note (text, gap->range.start, gap->cpu, "events were lost after this");
  put_aside (text, "CPU:%u [LOST %" G_GUINT64_FORMAT " EVENTS]", (guint) gap->cpu, gap->lost);
}

/* Both are by pid. */
typedef struct
{
  WkIdMap chosen;
  WkIdMap last_events; /* the last that made a row of the process that lines do not carry */
} Processes;

static void
find_processes (const WkKernelText *text, Processes *processes)
{
  const WkTrace *trace = text->trace;

  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    if (wk_export_job_has_process (text->job, upid))
      wk_id_map_set (&processes->chosen, trace->processes[upid].pid, upid);
  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    {
      const WkTrack *track = &trace->tracks[lane->track];
      const WkRows rows = track->type == WK_TRACK_PROCESS_MEMORY && !text->tracks[lane->track]
                              ? wk_export_job_rows (text->job, lane)
                              : (WkRows){ 0 };

      if (rows.first < rows.end && text->is_quoted)
        {
          const gint64 pid = trace->processes[track->owner].pid;
          const guint64 known = wk_id_map_get (&processes->last_events, pid);
          const WkEventId last = trace->data[rows.end - 1].event;

          wk_id_map_set (&processes->last_events, pid,
                         known != WK_ID_MAP_ABSENT ? MAX (known, last) : last);
        }
    }
}

/* A process's memory may change after its pid is free. A reader would take that for another's. */
static gboolean
frees_too_early (const WkKernelText *text, WkEventId event, const Processes *processes)
{
  const char *pid = g_strrstr (text->payload->str, " pid=");
  const guint64 last = pid != NULL
                           ? wk_id_map_get (&processes->last_events,
                                            g_ascii_strtoull (pid + strlen (" pid="), NULL, 10))
                           : WK_ID_MAP_ABSENT;

  return last != WK_ID_MAP_ABSENT && last > event;
}

static gboolean
wants_marker (const WkKernelText *text, const char *marker, WkUtid utid, const WkIdMap *pids)
{
  const WkTrackId sections = wk_trace_thread_track (text->trace, utid, WK_TRACK_THREAD_SLICES);

  if (strchr ("BEI", *marker) != NULL)
    return sections != WK_NONE && text->tracks[sections];
  /* find_spent_events () knows whose a counter is. */
  return *marker == 'C' || text->job->processes == NULL ||
         wk_id_map_get (pids, g_ascii_strtoull (strchr (marker, '|') + 1, NULL, 10)) !=
             WK_ID_MAP_ABSENT;
}

static void
put_event (WkKernelText *text, WkEventId event, const Processes *processes)
{
  WkKernelHead head;
  const char *marker;

  if (g_str_has_prefix (wk_event_name (text->trace, event), "funcgraph_") ||
      !wk_kernel_read (text, event, &head))
    return;
  marker = wk_kernel_marker (text);
  if (marker != NULL ? !wants_marker (text, marker, head.utid, &processes->chosen)
                     : g_str_equal (head.name, "sched_process_free") &&
                           frees_too_early (text, event, processes))
    return;
  /* Perfetto reads a marker only under this name, and only at the payload's start. */
  if (marker != NULL)
    {
      head.name = WK_MARKER_EVENT;
      g_string_erase (text->payload, 0, marker - text->payload->str);
    }
  wk_kernel_put (text, &head);
}

static void
put_events (WkKernelText *text)
{
  WkExportJob *job = text->job;
  const WkTrace *trace = text->trace;
  const guint32 total = job->end_event - job->first_event;
  g_autofree guint8 *spent = find_spent_events (text);
  Processes processes = { 0 };
  guint32 gap = 0;

  find_processes (text, &processes);
  for (guint32 i = 0; i < total && wk_export_job_step (job, i, total); i++)
    {
      const WkEventId event = job->first_event + i;

      while (gap < trace->n_gaps && trace->gaps[gap].range.start < wk_event_time (trace, event))
        put_gap (text, &trace->gaps[gap++]);
      if (!wk_event_is_kernel (trace, event))
        job->result.left_out[WK_LEFT_OUT_EVENTS] += !text->is_quoted;
      else if (!(spent[i / 8] >> i % 8 & 1))
        put_event (text, event, &processes);
    }
  wk_id_map_clear (&processes.chosen);
  wk_id_map_clear (&processes.last_events);
}

/* A recorder may also poll for frequencies. Those belong on the CPU's track, not beside it. */
static void
put_polled_frequencies (WkKernelText *text)
{
  const WkTrace *trace = text->trace;

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      const WkLane *lane =
          wk_trace_lane (trace, wk_trace_cpu_track (trace, cpu, WK_TRACK_CPU_FREQUENCY), 0);
      const WkRows rows = lane != NULL ? wk_export_job_rows (text->job, lane) : (WkRows){ 0 };

      for (WkRow row = rows.first; row < rows.end; row++)
        if (!wk_event_is_kernel (trace, trace->data[row].event))
          wk_kernel_printf (
              text,
              &(WkKernelHead){ wk_export_job_time (text->job, wk_row_start (trace, row)),
                               WK_UTID_IDLE, cpu, "", "cpu_frequency" },
              "state=%" G_GINT64_FORMAT " cpu_id=%u", (gint64) wk_row_value (&trace->data[row]),
              cpu);
    }
}

static guint
first_cpu (const WkTrace *trace)
{
  guint cpu = 0;

  while (cpu + 1 < trace->n_cpus && !trace->cpus[cpu].present)
    cpu++;
  return cpu;
}

void
wk_kernel_text_write (WkExportJob *job, guint8 *tracks, gboolean is_quoted)
{
  const WkTrace *trace = job->trace;
  const WkRange bounds = trace->summary->bounds;
  g_autoptr (GString) line = g_string_new (NULL);
  g_autoptr (GString) payload = g_string_new (NULL);
  g_autofree WkStringId *syscalls =
      wk_trace_is_kernel_text (trace) ? NULL : g_new0 (WkStringId, trace->n_threads);
  WkKernelText text = { job, trace, is_quoted, tracks, line, payload, .syscalls = syscalls };

  g_string_assign (line, "# tracer: nop");
  wk_kernel_put_line (&text);
  g_string_printf (line, "# Exported by Wakeline, from %s to %s",
                   wk_time_ftrace (job->range.start).text, wk_time_ftrace (job->range.end).text);
  wk_kernel_put_line (&text);
  put_listing (&text);
  /* The two notes make the export as long as the range, whatever else it holds. */
  if (is_quoted || job->range.start > bounds.start)
    put_note (&text, job->before, first_cpu (trace), "start of the export");
  wk_kernel_open_sched (&text);
  wk_kernel_open_rows (&text);
  put_events (&text);
  put_polled_frequencies (&text);
  wk_kernel_close_rows (&text);
  wk_kernel_close_sched (&text);
  if (is_quoted || job->range.end <= bounds.end)
    put_note (&text, job->after, first_cpu (trace), "end of the export");
}

void
wk_export_ftrace (WkExportJob *job)
{
  g_autofree guint8 *tracks = wk_kernel_text_choose_tracks (job, FALSE);

  wk_export_job_begin_phase (job, 1);
  wk_kernel_text_write (job, tracks, FALSE);
}
