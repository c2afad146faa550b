#include "wk-export-job.h"
#include "wk-samples.h"

#define FLUSH_SIZE ((gsize) 256 * 1024)
#define STEPS_BETWEEN_CHECKS 1024

static WkTime
whole_microsecond_at (WkTime time)
{
  return time - (time % WK_USEC + WK_USEC) % WK_USEC;
}

void
wk_export_job_init (WkExportJob *job,
                    const WkExportRequest *request,
                    GOutputStream *stream,
                    GCancellable *cancellable)
{
  WkTrace *trace = request->trace;
  const WkRange range = request->range;

  *job = (WkExportJob){
    .request = request,
    .trace = trace,
    .range = range,
    .before = MAX (whole_microsecond_at (range.start - 1), trace->summary->bounds.start),
    .after = MIN (whole_microsecond_at (range.end) + WK_USEC, trace->summary->bounds.end),
    .first_event = wk_trace_first_event_from (trace, range.start),
    .end_event = wk_trace_first_event_from (trace, range.end),
    .text = g_string_new (NULL),
    .output = wk_output_new (stream, request->compression),
    .reader = wk_event_reader_new (trace),
    .cancellable = cancellable,
  };
  if (request->processes == NULL)
    return;
  job->processes = g_new0 (guint8, trace->n_processes);
  for (guint i = 0; i < request->processes->len; i++)
    job->processes[g_array_index (request->processes, WkUpid, i)] = TRUE;
}

gboolean
wk_export_job_finish (WkExportJob *job, WkExportResult *result, GError **error)
{
  const gboolean done =
      job->error == NULL && !g_cancellable_set_error_if_cancelled (job->cancellable, &job->error) &&
      wk_output_write (job->output, job->text, TRUE, job->cancellable, &job->error);

  *result = job->result;
  result->size = wk_output_size (job->output);
  if (!done)
    g_propagate_error (error, job->error);
  g_free (job->processes);
  g_string_free (job->text, TRUE);
  wk_output_free (job->output);
  wk_event_reader_free (job->reader);
  return done;
}

void
wk_export_job_begin_phase (WkExportJob *job, double end)
{
  job->phase_start = job->phase_end;
  job->phase_end = end;
}

gboolean
wk_export_job_step (WkExportJob *job, guint64 done, guint64 total)
{
  const WkExportRequest *request = job->request;

  if (job->error != NULL)
    return FALSE;
  if (job->n_steps++ % STEPS_BETWEEN_CHECKS != 0 && job->text->len < FLUSH_SIZE)
    return TRUE;
  if (job->text->len >= FLUSH_SIZE &&
      !wk_output_write (job->output, job->text, FALSE, job->cancellable, &job->error))
    return FALSE;
  if (request->progress != NULL && total > 0)
    request->progress (job->phase_start +
                           (job->phase_end - job->phase_start) * (double) done / (double) total,
                       request->user_data);
  return !g_cancellable_set_error_if_cancelled (job->cancellable, &job->error);
}

gboolean
wk_trace_is_kernel_text (const WkTrace *trace)
{
  return wk_trace_has_format (trace, WK_FTRACE_FORMAT) ||
         wk_trace_has_format (trace, WK_SYSTRACE_FORMAT) ||
         wk_trace_has_format (trace, WK_DAT_FORMAT);
}

gboolean
wk_export_job_has_track (const WkExportJob *job, const WkTrack *track)
{
  const WkScope scope = wk_track_info (track->type)->scope;

  return scope == WK_SCOPE_CPU || scope == WK_SCOPE_GLOBAL ||
         wk_export_job_has_process (job, wk_track_process (job->trace, track));
}

WkRows
wk_export_job_rows (const WkExportJob *job, const WkLane *lane)
{
  WkRows rows = { wk_lane_first_from (job->trace, lane, job->range.start),
                  wk_lane_first_from (job->trace, lane, job->range.end) };

  if (rows.first > lane->first && wk_row_end (job->trace, rows.first - 1) >= job->range.start)
    rows.first--;
  return rows;
}

gboolean
wk_export_job_clip (const WkExportJob *job, WkRow row, WkRowKind kind, WkRange *span)
{
  *span = wk_row_range (job->trace, row);
  if (kind == WK_ROW_FRAME)
    return span->start >= job->range.start;
  *span = (WkRange){ MAX (span->start, job->range.start), MIN (span->end, job->range.end) };
  return TRUE;
}

void
wk_export_job_leave_out_extras (WkExportJob *job, gboolean with_log)
{
  const WkTrace *trace = job->trace;
  const WkRows log = wk_trace_log (trace);

  job->result.left_out[WK_LEFT_OUT_SAMPLES] =
      wk_first_sample_from (trace, job->range.end) - wk_first_sample_from (trace, job->range.start);
  if (with_log)
    job->result.left_out[WK_LEFT_OUT_LOG] = wk_log_first_from (trace, log, job->end_event) -
                                            wk_log_first_from (trace, log, job->first_event);
}

void
wk_export_job_find_tasks (const WkExportJob *job, guint8 **threads, guint8 **processes)
{
  const WkTrace *trace = job->trace;

  *threads = g_new0 (guint8, trace->n_threads + 1);
  *processes = g_new0 (guint8, trace->n_processes + 1);
  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    {
      const WkTrack *track = &trace->tracks[lane->track];
      const WkRows rows = wk_export_job_rows (job, lane);

      if (rows.first == rows.end ||
          (track->type != WK_TRACK_THREAD_STATE && !wk_export_job_has_track (job, track)))
        continue;
      if (wk_track_info (track->type)->scope == WK_SCOPE_THREAD)
        (*threads)[track->owner] = TRUE;
      (*processes)[MIN (wk_track_process (trace, track), trace->n_processes)] = TRUE;
    }
  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    if ((*processes)[upid])
      (*threads)[MIN (trace->processes[upid].main_thread, trace->n_threads)] = TRUE;
}

void
wk_export_job_walk (WkExportJob *job,
                    WkRows (*choose) (const WkLane *lane, gpointer user_data),
                    void (*visit) (const WkLane *lane, WkRow row, gpointer user_data),
                    gpointer user_data)
{
  const WkTrace *trace = job->trace;
  g_autofree WkRows *left = g_new (WkRows, trace->n_lanes);
  g_autofree WkMergeHead *heads = g_new (WkMergeHead, trace->n_lanes + 1);
  WkMergeHeap heap = { heads, 0 };
  guint64 total = 0;

  for (guint32 i = 0; i < trace->n_lanes; i++)
    {
      left[i] = choose (&trace->lanes[i], user_data);
      total += left[i].end - left[i].first;
      if (left[i].first < left[i].end)
        wk_merge_heap_add (&heap, wk_row_start (trace, left[i].first), i);
    }
  for (guint64 done = 0; heap.count > 0 && wk_export_job_step (job, done, total); done++)
    {
      WkRows *rows = &left[heads[0].stream];

      visit (&trace->lanes[heads[0].stream], rows->first++, user_data);
      if (rows->first < rows->end)
        wk_merge_heap_advance (&heap, wk_row_start (trace, rows->first));
      else
        wk_merge_heap_drop (&heap);
    }
}
