/* What the writers of the formats share.
 *
 * A format that is read back as a trace has to say what was going on as the range began, and to end
 * what goes on after it. Both happen just outside the range, so that they add nothing to its
 * figures:
 *
 *   trace    ────── section ──────────────────────────────── ── section ───────
 *   export                 ── section ────────────────────── ── section ─
 *                   before ┘└ range.start                     range.end ┘└ after
 *
 * The first failure sticks, so a writer checks only wk_export_job_step (). */

#pragma once

#include "wk-event-reader.h"
#include "wk-export.h"
#include "wk-merge-heap.h"

typedef struct
{
  const WkExportRequest *request;
  WkTrace *trace;
  WkRange range;
  WkTime before;
  WkTime after;
  WkEventId first_event; /* those of the range */
  WkEventId end_event;
  guint8 *processes; /* by upid, whether it is asked for; NULL if all are */

  GString *text; /* what is yet to be written */
  WkOutput *output;
  WkEventReader *reader;
  GCancellable *cancellable;
  GError *error;
  WkExportResult result;

  double phase_start; /* of the progress */
  double phase_end;
  guint n_steps;
} WkExportJob;

void wk_export_job_init (WkExportJob *job,
                         const WkExportRequest *request,
                         GOutputStream *stream,
                         GCancellable *cancellable);
gboolean wk_export_job_finish (WkExportJob *job, WkExportResult *result, GError **error);

/* The steps that follow bring the progress up to @end. */
void wk_export_job_begin_phase (WkExportJob *job, double end);

/* To be called for each item. Writes the text once there is enough, and tells of the progress.
 * Returns FALSE after a failure or a cancel. */
gboolean wk_export_job_step (WkExportJob *job, guint64 done, guint64 total);

/* Where a call's error goes: nowhere, after the first. */
static inline GError **
wk_export_job_error (WkExportJob *job)
{
  return job->error == NULL ? &job->error : NULL;
}

/* The time at which something that happened at @time is written. */
static inline WkTime
wk_export_job_time (const WkExportJob *job, WkTime time)
{
  if (time < job->range.start)
    return job->before;
  return time > job->range.end ? job->after : time;
}

/* Whether the process, which may be WK_NONE, is asked for. */
static inline gboolean
wk_export_job_has_process (const WkExportJob *job, WkUpid upid)
{
  return job->processes == NULL || (upid != WK_NONE && job->processes[upid]);
}

/* Whether the track belongs to such a process, or to none. */
gboolean wk_export_job_has_track (const WkExportJob *job, const WkTrack *track);

/* The rows of @lane that start in the range, and the one that started before it and was not over by
 * then. Unlike wk_lane_rows_in (), that may end at the range's start, so each has its parent. */
WkRows wk_export_job_rows (const WkExportJob *job, const WkLane *lane);

/* For tables: sets @span to the part of a row that the range has, as Statistics counts it. A frame
 * is whole, and in the range in which it starts; FALSE is for one that starts before. */
gboolean wk_export_job_clip (const WkExportJob *job, WkRow row, WkRowKind kind, WkRange *span);

/* Counts the log and the samples of the range as left out. */
void wk_export_job_leave_out_extras (WkExportJob *job, gboolean with_log);

/* Sets a flag for each thread and process that the range shows. Both arrays are for g_free (). */
void wk_export_job_find_tasks (const WkExportJob *job, guint8 **threads, guint8 **processes);

/* Calls @visit for the rows of all lanes, by start, and so reads the source in order. @choose gives
 * a lane's rows. Of equal starts, a parent comes before its children. */
void wk_export_job_walk (WkExportJob *job,
                         WkRows (*choose) (const WkLane *lane, gpointer user_data),
                         void (*visit) (const WkLane *lane, WkRow row, gpointer user_data),
                         gpointer user_data);

static inline gboolean
wk_event_is_kernel (const WkTrace *trace, WkEventId event)
{
  return event != WK_NONE && wk_event_type (trace, event)->is_kernel;
}

/* Whether the trace's source is the kernel's text, or is read as that. */
gboolean wk_trace_is_kernel_text (const WkTrace *trace);

void wk_export_json (WkExportJob *job);
void wk_export_ftrace (WkExportJob *job);
void wk_export_sqlite (WkExportJob *job);
void wk_export_csv (WkExportJob *job);
