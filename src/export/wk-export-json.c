/* Trace Event JSON. Sections and a program's own events are `traceEvents`. What the kernel recorded
 * is text in `systemTraceEvents`, the only form in which Perfetto reads wakeups, binder calls and
 * the CPUs' counters. */

#include "wk-id-map.h"
#include "wk-json-flows.h"
#include "wk-kernel-text.h"
#include "wk-lookup.h"
#include "wk-quoting.h"

#define SHARE_OF_EVENTS 0.25 /* of the work, where there is kernel text too */

typedef struct
{
  WkExportJob *job;
  const WkTrace *trace;
  GString *out;
  const guint8 *in_lines; /* by track; or NULL */
  WkJsonFlows flows;
  WkRows *left;     /* by lane: the children of async slices that are yet to be written */
  char **counters;  /* by track: an event's text from its name up to its value */
  GHashTable *seen; /* the counters' processes and texts */
  gboolean has_events;
} Json;

static gboolean
is_on_thread (const WkTrack *track)
{
  return wk_track_info (track->type)->scope == WK_SCOPE_THREAD;
}

static gboolean
has_track (const Json *json, WkTrackId id)
{
  const WkTrack *track = &json->trace->tracks[id];
  const WkRowKind kind = wk_track_info (track->type)->rows;

  return (kind == WK_ROW_SLICE || kind == WK_ROW_COUNTER) &&
         !wk_track_mimics_slices (track->type) && track->type != WK_TRACK_RATE &&
         (json->in_lines == NULL || !json->in_lines[id]) &&
         wk_export_job_has_track (json->job, track);
}

static gboolean
has_row (WkRow row, gconstpointer user_data)
{
  const Json *json = user_data;

  return wk_row_start (json->trace, row) < json->job->range.end &&
         wk_row_end (json->trace, row) >= json->job->range.start &&
         has_track (json, wk_row_lane (json->trace, row)->track);
}

/* ---- Members ---- */

static void
append_text (Json *json, const char *prefix, const char *text)
{
  wk_append_json_cell (g_string_append (json->out, prefix), &WK_TEXT_CELL (text));
}

static void
append_id (Json *json, const char *prefix, gint64 id)
{
  if (wk_id_is_text (id))
    append_text (json, prefix, wk_trace_string (json->trace, (WkStringId) (id - wk_text_id (0))));
  else
    wk_append_json_cell (g_string_append (json->out, prefix), &WK_INTEGER_CELL (id));
}

/* Microseconds, with every digit. */
static void
append_time (Json *json, const char *prefix, WkTime time)
{
  const int rest = (int) (ABS (time) % WK_USEC);

  g_string_append (g_string_append (json->out, prefix), time < 0 ? "-" : "");
  wk_append_json_cell (json->out, &WK_INTEGER_CELL (ABS (time) / WK_USEC));
  if (rest != 0)
    g_string_append_printf (json->out, ".%03d", rest);
}

static gint64
pid_of (const Json *json, WkUpid upid)
{
  return upid != WK_NONE ? json->trace->processes[upid].pid : 0;
}

static void
begin_event (Json *json, char phase, WkUpid upid, WkUtid utid)
{
  const gint64 tid = utid != WK_NONE ? json->trace->threads[utid].tid : 0;

  g_string_append (json->out, json->has_events ? ",\n{\"ph\":\"" : "\n{\"ph\":\"");
  g_string_append_c (json->out, phase);
  append_id (json, "\",\"pid\":", upid != WK_NONE ? pid_of (json, upid) : tid);
  if (utid != WK_NONE)
    append_id (json, ",\"tid\":", tid);
  json->has_events = TRUE;
}

static void
begin_event_on (Json *json, char phase, const WkTrack *track, WkTime time)
{
  begin_event (json, phase, wk_track_process (json->trace, track),
               is_on_thread (track) ? track->owner : WK_NONE);
  append_time (json, ",\"ts\":", time);
}

/* A key such as "points[2].x" stays flat, and reads back the same. */
static void
append_arguments (Json *json, WkEventId event)
{
  WkExportJob *job = json->job;
  guint count = 0;
  const WkField *fields =
      event != WK_NONE && !wk_event_is_kernel (json->trace, event)
          ? wk_event_reader_arguments (job->reader, event, &count, wk_export_job_error (job))
          : NULL;

  for (guint i = 0; i < count; i++)
    {
      const WkField *field = &fields[i];

      append_text (json, i == 0 ? ",\"args\":{" : ",",
                   field->key + (g_str_has_prefix (field->key, "args.") ? strlen ("args.") : 0));
      g_string_append_c (json->out, ':');
      if (field->is_integer &&
          (g_str_equal (field->text, "true") || g_str_equal (field->text, "false")))
        g_string_append (json->out, field->text);
      else if (field->is_integer && wk_text_is_number (field->text))
        wk_append_json_cell (json->out, &WK_INTEGER_CELL (field->integer));
      else
        wk_append_json_cell (json->out, field->is_real ? &WK_REAL_CELL (field->real)
                                                       : &WK_TEXT_CELL (field->text));
    }
  g_string_append (json->out, count > 0 ? "}" : "");
}

/* ---- Slices ---- */

/* An async event's category is a part of its id, so a whole tree has that of its @root. */
static void
append_name (Json *json, const WkTrack *track, WkRow row, WkRow root)
{
  const WkTrace *trace = json->trace;
  const WkSliceExtra *extra = wk_row_extra (trace, root);
  const WkTrackInfo *info = wk_track_info (track->type);

  append_text (json, ",\"name\":", wk_trace_string (trace, trace->data[row].slice.name));
  if (extra != NULL && extra->category != 0)
    append_text (json, ",\"cat\":", wk_trace_string (trace, extra->category));
  else if (info->category != NULL || !is_on_thread (track))
    append_text (json, ",\"cat\":", info->category != NULL ? info->category : info->id);
}

static void
put_flow_end (Json *json, char phase, WkRow row, WkTime time, gsize id)
{
  begin_event_on (json, phase, wk_row_track (json->trace, row), time);
  g_string_append_printf (json->out, ",\"name\":\"flow\",\"cat\":\"flow\",\"id\":%zu%s}", id + 1,
                          phase == 'f' ? ",\"bp\":\"e\"" : "");
}

/* Ends the event that begins @row, and writes the arrows that reach it. */
static void
finish_slice (Json *json, WkRow row)
{
  guint count;
  const WkFlow *in = wk_row_flows_in (json->trace, row, &count);
  WkRange times;

  wk_json_flows_append_binding (&json->flows, row);
  append_arguments (json, json->trace->data[row].event);
  g_string_append_c (json->out, '}');
  for (const WkFlow *flow = in; count-- > 0; flow++)
    if (has_row (flow->from, json) && wk_json_flows_place (&json->flows, flow, &times))
      {
        put_flow_end (json, 's', flow->from, times.start, flow - json->trace->flows_backward);
        put_flow_end (json, 'f', row, times.end, flow - json->trace->flows_backward);
      }
}

static void
put_thread_slice (Json *json, const WkTrack *track, WkRow row)
{
  const WkTrace *trace = json->trace;
  const WkSliceExtra *extra = wk_row_extra (trace, row);
  const WkTime start = wk_export_job_time (json->job, wk_row_start (trace, row));
  const WkTime duration = wk_export_job_time (json->job, wk_row_end (trace, row)) - start;
  const gboolean is_open = trace->data[row].flags & WK_ROW_UNFINISHED;

  begin_event_on (json, is_open ? 'B' : 'X', track, start);
  if (!is_open)
    append_time (json, ",\"dur\":", duration);
  if (extra != NULL && extra->thread_dur >= 0 && duration == wk_row_duration (trace, row))
    append_time (json, ",\"tdur\":", extra->thread_dur);
  append_name (json, track, row, row);
  finish_slice (json, row);
}

static void
begin_async (Json *json, char phase, const WkTrack *track, WkRow row, WkRow root)
{
  const WkTime time = (phase == 'e' ? wk_row_end : wk_row_start) (json->trace, row);

  begin_event_on (json, phase, track, wk_export_job_time (json->job, time));
  g_string_append_printf (json->out, ",\"id2\":{\"local\":\"0x%x\"}", root);
  append_name (json, track, row, root);
}

/* Returns the next child of @row, which is in @lane, or WK_NONE. */
static WkRow
take_child (Json *json, const WkLane *lane, WkRow row)
{
  WkRows *left = &json->left[lane + 1 - json->trace->lanes];

  return wk_trace_lane (json->trace, lane->track, lane->level + 1) != NULL &&
                 left->first < left->end && json->trace->data[left->first].slice.parent == row
             ? left->first++
             : WK_NONE;
}

/* Of async events of one time, the file's order says which is inside which. */
static void
put_async_tree (Json *json, const WkLane *lane, WkRow root)
{
  const WkTrack *track = &json->trace->tracks[lane->track];
  WkRow open = WK_NONE;
  WkRow next = root;

  do
    {
      if (next != WK_NONE)
        {
          begin_async (json, 'b', track, next, root);
          finish_slice (json, next);
          lane += next != root;
          open = next;
        }
      else
        {
          if (!(json->trace->data[open].flags & WK_ROW_UNFINISHED))
            {
              begin_async (json, 'e', track, open, root);
              g_string_append_c (json->out, '}');
            }
          lane -= open != root;
          open = json->trace->data[open].slice.parent;
        }
      next = open != WK_NONE ? take_child (json, lane, open) : WK_NONE;
    }
  while (open != WK_NONE && wk_export_job_step (json->job, 0, 0));
}

/* ---- Counters ---- */

/* Readers name a counter by its event and its argument, with a space between them. So a name that
 * came of that is split again, and any other gains its unit. */
static char *
describe_counter (Json *json, WkTrackId id)
{
  const WkTrack *track = &json->trace->tracks[id];
  const WkTrackInfo *info = wk_track_info (track->type);
  const char *unit = wk_track_unit (json->trace, id);
  g_autofree char *name = info->scope == WK_SCOPE_CPU
                              ? g_strdup_printf ("cpu%u.%s", track->owner, info->id)
                              : g_strdup (wk_trace_string (json->trace, track->name));
  char *space = track->type == WK_TRACK_PROCESS_EVENT_COUNTER ? strrchr (name, ' ') : NULL;
  const char *key = space != NULL ? space + 1 : unit != NULL ? unit : "value";
  GString *text = g_string_new (",\"name\":");
  gint64 pid = pid_of (json, wk_track_process (json->trace, track));

  if (space != NULL)
    *space = '\0';
  wk_append_json_cell (text, &WK_TEXT_CELL (name));
  if (!g_hash_table_add (json->seen,
                         g_strdup_printf ("%" G_GINT64_FORMAT " %s %s", pid, name, key)))
    g_string_append_printf (text, ",\"id\":\"%u\"", id);
  wk_append_json_cell (g_string_append (text, ",\"args\":{"), &WK_TEXT_CELL (key));
  return g_string_free (g_string_append_c (text, ':'), FALSE);
}

static void
put_value (Json *json, WkTrackId id, WkRow row)
{
  const WkRowData *data = &json->trace->data[row];

  if (json->counters[id] == NULL)
    json->counters[id] = describe_counter (json, id);
  begin_event_on (json, 'C', &json->trace->tracks[id],
                  wk_export_job_time (json->job, wk_row_start (json->trace, row)));
  wk_append_json_cell (g_string_append (json->out, json->counters[id]),
                       data->flags & WK_ROW_REAL ? &WK_REAL_CELL (data->counter.real)
                                                 : &WK_INTEGER_CELL (data->counter.integer));
  g_string_append (json->out, "}}");
}

/* ---- Names ---- */

static void
put_setting (Json *json, WkUpid upid, WkUtid utid, const char *name, const char *key, WkCell value)
{
  if (value.type == WK_CELL_TEXT ? *value.text == '\0' : value.integer == 0)
    return;
  begin_event (json, 'M', upid, utid);
  g_string_append_printf (json->out, ",\"name\":\"%s\",\"args\":{\"%s\":", name, key);
  wk_append_json_cell (json->out, &value);
  g_string_append (json->out, "}}");
  wk_export_job_step (json->job, 0, 0);
}

/* Drivers write sections from interrupts, which the idle task then has. */
static void
put_idle_names (Json *json)
{
  const WkTrace *trace = json->trace;
  const WkTrackId sections = wk_trace_thread_track (trace, WK_UTID_IDLE, WK_TRACK_THREAD_SLICES);

  if (sections == WK_NONE || (json->in_lines != NULL && json->in_lines[sections]))
    return;
  put_setting (json, WK_UPID_IDLE, WK_NONE, "process_name", "name",
               WK_TEXT_CELL (wk_trace_string (trace, trace->processes[WK_UPID_IDLE].name)));
  put_setting (json, WK_UPID_IDLE, WK_UTID_IDLE, "thread_name", "name",
               WK_TEXT_CELL (wk_trace_string (trace, trace->threads[WK_UTID_IDLE].name)));
}

/* A reader gives a name to the last life of its id, so the earlier ones get none. */
static void
put_names (Json *json)
{
  const WkTrace *trace = json->trace;
  g_autofree guint8 *threads = NULL;
  g_autofree guint8 *processes = NULL;
  g_auto (WkIdMap) tids = { 0 };

  wk_export_job_find_tasks (json->job, &threads, &processes);
  for (WkUpid upid = WK_UPID_IDLE + 1; upid < trace->n_processes; upid++)
    if (processes[upid])
      {
        const WkProcess *process = &trace->processes[upid];

        put_setting (json, upid, WK_NONE, "process_name", "name",
                     WK_TEXT_CELL (wk_trace_string (trace, process->name)));
        put_setting (json, upid, WK_NONE, "process_labels", "labels",
                     WK_TEXT_CELL (wk_trace_string (trace, process->labels)));
        put_setting (json, upid, WK_NONE, "process_sort_index", "sort_index",
                     WK_INTEGER_CELL (process->sort_index));
      }
  for (WkUtid utid = trace->n_threads; utid-- > WK_UTID_IDLE + 1;)
    {
      const WkThread *thread = &trace->threads[utid];
      const guint64 later = wk_id_map_get (&tids, thread->tid);
      const WkTrackId sections = wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SLICES);

      if (!threads[utid] || thread->upid == WK_NONE ||
          (later != WK_ID_MAP_ABSENT &&
           (pid_of (json, later) == pid_of (json, thread->upid) || sections == WK_NONE)))
        continue;
      wk_id_map_set (&tids, thread->tid, thread->upid);
      /* Markers cut no slice on a thread that JSON names. Its lines name it. */
      if (sections != WK_NONE && json->in_lines != NULL && json->in_lines[sections])
        continue;
      put_setting (json, thread->upid, utid, "thread_name", "name",
                   WK_TEXT_CELL (wk_trace_string (trace, thread->name)));
      put_setting (json, thread->upid, utid, "thread_sort_index", "sort_index",
                   WK_INTEGER_CELL (thread->sort_index));
    }
  put_idle_names (json);
}

/* ---- The file ---- */

static WkRows
choose_rows (const WkLane *lane, gpointer user_data)
{
  Json *json = user_data;
  const WkTrack *track = &json->trace->tracks[lane->track];
  const WkRows rows =
      has_track (json, lane->track) ? wk_export_job_rows (json->job, lane) : (WkRows){ 0 };

  if (wk_track_info (track->type)->rows == WK_ROW_COUNTER || is_on_thread (track) ||
      rows.first == rows.end || json->trace->data[rows.first].slice.parent == WK_NONE)
    return rows;
  json->left[lane - json->trace->lanes] = rows;
  return (WkRows){ 0 };
}

static void
put_row (const WkLane *lane, WkRow row, gpointer user_data)
{
  Json *json = user_data;
  const WkTrack *track = &json->trace->tracks[lane->track];

  if (wk_track_info (track->type)->rows == WK_ROW_COUNTER)
    put_value (json, lane->track, row);
  else if (is_on_thread (track))
    put_thread_slice (json, track, row);
  else
    put_async_tree (json, lane, row);
}

/* Without it, counters and unfinished slices would end with the last event. */
static void
put_edge (Json *json, WkTime time, const char *name)
{
  begin_event (json, 'i', WK_NONE, WK_NONE);
  append_time (json, ",\"ts\":", time);
  append_text (json, ",\"s\":\"g\",\"name\":", name);
  g_string_append_c (json->out, '}');
}

static void
put_facts (Json *json)
{
  const WkTrace *trace = json->trace;

  g_string_append (json->out, ",\n\"otherData\":{");
  append_text (json, "\"exported_from\":", wk_time_ftrace (json->job->range.start).text);
  append_text (json, ",\"exported_to\":", wk_time_ftrace (json->job->range.end).text);
  for (const WkProperty *fact = trace->properties; fact < trace->properties + trace->n_properties;
       fact++)
    if (fact->kind == WK_PROPERTY_FACT &&
        !g_str_has_prefix (wk_trace_string (trace, fact->name), "otherData.exported_"))
      {
        append_text (json, ",\n", wk_trace_string (trace, fact->name));
        append_text (json, ":", wk_trace_string (trace, fact->value));
      }
  g_string_append (json->out, "}");
}

void
wk_export_json (WkExportJob *job)
{
  const WkTrace *trace = job->trace;
  g_autofree guint8 *in_lines = wk_kernel_text_choose_tracks (job, TRUE);
  g_autofree WkRows *left = g_new0 (WkRows, trace->n_lanes + 1);
  g_autoptr (GPtrArray) counters = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Json json = { job, trace, job->text, in_lines, { job, has_row, &json }, left, NULL, seen };

  g_ptr_array_set_size (counters, (int) trace->n_tracks);
  json.counters = (char **) counters->pdata;
  wk_export_job_leave_out_extras (job, TRUE);

  g_string_append (json.out, "{\"traceEvents\":[");
  wk_export_job_begin_phase (job, in_lines != NULL ? SHARE_OF_EVENTS : 1);
  put_names (&json);
  if (in_lines == NULL && job->before < job->range.start)
    put_edge (&json, job->before, "Start of the export");
  wk_export_job_walk (job, choose_rows, put_row, &json);
  if (in_lines == NULL && job->after >= job->range.end)
    put_edge (&json, job->after, "End of the export");
  g_string_append (json.out, "\n]");
  put_facts (&json);
  if (in_lines != NULL)
    {
      g_string_append (json.out, ",\n\"systemTraceEvents\":\"");
      wk_export_job_begin_phase (job, 1);
      wk_kernel_text_write (job, in_lines, TRUE);
      g_string_append_c (json.out, '"');
    }
  g_string_append (json.out, "}\n");
}
