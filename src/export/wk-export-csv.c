/* One flat table, by start: a line for each run on a CPU, state, slice, value, frame and log line.
 */

#include "wk-export-job.h"
#include "wk-labels.h"
#include "wk-quoting.h"
#include "wk-sql-table.h"

enum
{
  KIND,
  TS,
  DUR,
  NAME,
  VALUE,
  CPU,
  TID,
  THREAD,
  PID,
  PROCESS,
  TYPE,
  TRACK,
  DEPTH,
  CLIPPED,
  N_COLUMNS
};

static const char *const titles[N_COLUMNS] = {
  "kind",   "ts",  "dur",     "name", "value", "cpu",   "tid",
  "thread", "pid", "process", "type", "track", "depth", "clipped",
};

static const char *const kinds[WK_ROW_LOG + 1] = {
  [WK_ROW_SCHED] = "sched",     [WK_ROW_STATE] = "thread_state", [WK_ROW_SLICE] = "slice",
  [WK_ROW_COUNTER] = "counter", [WK_ROW_FRAME] = "frame",        [WK_ROW_LOG] = "log",
};

static WkRows
choose_rows (const WkLane *lane, gpointer user_data)
{
  const WkExportJob *job = user_data;
  const WkTrack *track = &job->trace->tracks[lane->track];

  return kinds[wk_track_info (track->type)->rows] != NULL &&
                 !wk_track_mimics_slices (track->type) && wk_export_job_has_track (job, track)
             ? wk_lane_rows_in (job->trace, lane, job->range)
             : (WkRows){ 0 };
}

static void
fill_own_cells (const WkTrace *trace, const WkTrack *track, WkRow row, WkCell *cells)
{
  const WkRowData *data = &trace->data[row];

  switch (wk_track_info (track->type)->rows)
    {
    case WK_ROW_SCHED:
      if (!(data->flags & WK_ROW_UNFINISHED))
        cells[NAME] = wk_sql_state_cell (data->state);
      cells[VALUE] = WK_INTEGER_CELL (data->sched.priority);
      break;
    case WK_ROW_STATE:
      cells[NAME] = wk_sql_state_cell (data->state);
      if (data->flags & WK_ROW_IO_KNOWN)
        cells[VALUE] = WK_INTEGER_CELL ((data->flags & WK_ROW_IO_WAIT) != 0);
      if (data->state == WK_STATE_RUNNING)
        cells[CPU] = WK_INTEGER_CELL (data->thread.cpu);
      break;
    case WK_ROW_SLICE:
      cells[NAME] = wk_string_cell (trace, data->slice.name);
      cells[DEPTH] = WK_INTEGER_CELL (data->depth);
      break;
    case WK_ROW_COUNTER:
      cells[NAME] = cells[TRACK];
      cells[VALUE] = data->flags & WK_ROW_REAL ? WK_REAL_CELL (data->counter.real)
                                               : WK_INTEGER_CELL (data->counter.integer);
      break;
    case WK_ROW_FRAME:
      cells[VALUE] = WK_INTEGER_CELL ((data->flags & WK_ROW_LATE) != 0);
      break;
    default:
      cells[NAME] = wk_string_cell (trace, data->log.message);
      cells[TRACK] = wk_string_cell (trace, data->log.tag);
      cells[VALUE] = WK_INTEGER_CELL (data->priority);
    }
}

static void
put_row (const WkLane *lane, WkRow row, gpointer user_data)
{
  WkExportJob *job = user_data;
  const WkTrace *trace = job->trace;
  const WkTrack *track = &trace->tracks[lane->track];
  const WkTrackInfo *info = wk_track_info (track->type);
  const WkUtid utid = info->scope == WK_SCOPE_THREAD ? track->owner : wk_row_thread (trace, row);
  const WkUpid upid = utid != WK_NONE ? trace->threads[utid].upid : wk_track_process (trace, track);
  WkCell cells[N_COLUMNS] = { [KIND] = WK_TEXT_CELL (kinds[info->rows]) };
  WkRange span;

  if (!wk_export_job_clip (job, row, info->rows, &span) ||
      (info->rows == WK_ROW_LOG && !wk_export_job_has_process (job, upid)))
    return;
  cells[TS] = WK_INTEGER_CELL (span.start);
  cells[DUR] = WK_INTEGER_CELL (wk_row_duration (trace, row) < 0 ? -1 : span.end - span.start);
  cells[CLIPPED] = WK_INTEGER_CELL (span.start != wk_row_start (trace, row) ||
                                    span.end != wk_row_end (trace, row));
  cells[TYPE] = WK_TEXT_CELL (info->id);
  cells[TRACK] = wk_sql_track_name_cell (trace, track);
  if (info->scope == WK_SCOPE_CPU)
    cells[CPU] = WK_INTEGER_CELL (track->owner);
  if (utid != WK_NONE)
    {
      cells[TID] = wk_task_id_cell (trace->threads[utid].tid);
      cells[THREAD] = wk_string_cell (trace, trace->threads[utid].name);
    }
  if (upid != WK_NONE)
    {
      cells[PID] = wk_task_id_cell (trace->processes[upid].pid);
      cells[PROCESS] = wk_string_cell (trace, trace->processes[upid].name);
    }
  fill_own_cells (trace, track, row, cells);
  wk_append_csv_row (job->text, cells, N_COLUMNS);
}

void
wk_export_csv (WkExportJob *job)
{
  wk_export_job_leave_out_extras (job, FALSE);
  wk_export_job_begin_phase (job, 1);
  wk_append_csv_texts (job->text, titles, N_COLUMNS);
  wk_export_job_walk (job, choose_rows, put_row, job);
}
