#include <glib/gi18n.h>

#include "wk-jank.h"
#include "wk-sql-catalog.h"

static void
list_slices (const WkTrace *trace, GArray *runs)
{
  wk_sql_add_lanes (runs, trace, WK_ROW_SLICE, FALSE);
}

static void
list_thread_slices (const WkTrace *trace, GArray *runs)
{
  wk_sql_add_lanes (runs, trace, WK_ROW_SLICE, TRUE);
}

/* Children start within their parent, in the next lane. */
static gboolean
find_children (const WkTrace *trace, gint64 parent, GArray *spans)
{
  const WkLane *lane;

  if (parent < 0 || parent >= trace->n_rows || wk_row_kind (trace, (WkRow) parent) != WK_ROW_SLICE)
    return TRUE;
  lane = wk_row_lane (trace, (WkRow) parent);
  lane = wk_trace_lane (trace, lane->track, lane->level + 1);
  if (lane != NULL)
    wk_sql_add_run (spans, wk_lane_first_from (trace, lane, wk_row_start (trace, parent)),
                    wk_lane_first_from (trace, lane, wk_row_end (trace, parent) + 1));
  return TRUE;
}

static const WkSqlSeek by_parent = { find_children };

static const WkThread *
thread_of (WkSqlRow *row)
{
  return &row->trace->threads[wk_sql_track (row)->owner];
}

static const WkProcess *
process_of (WkSqlRow *row)
{
  WkUpid upid = thread_of (row)->upid;

  return upid == WK_NONE ? NULL : &row->trace->processes[upid];
}

static WkCell
get_category (WkSqlRow *row)
{
  const WkSliceExtra *extra = wk_row_extra (row->trace, row->id);

  if (extra != NULL)
    return wk_string_cell (row->trace, extra->category);
  return wk_optional_text_cell (wk_track_info (wk_sql_track (row)->type)->category);
}

static WkCell
get_thread_duration (WkSqlRow *row)
{
  const WkSliceExtra *extra = wk_row_extra (row->trace, row->id);

  return wk_natural_cell (
      extra != NULL && wk_row_duration (row->trace, row->id) >= 0 ? extra->thread_dur : -1);
}

static WkCell
get_name (WkSqlRow *row)
{
  return WK_TEXT_CELL (wk_trace_string (row->trace, wk_sql_data (row)->slice.name));
}

static WkCell
get_depth (WkSqlRow *row)
{
  return WK_INTEGER_CELL (wk_sql_data (row)->depth);
}

static WkCell
get_parent (WkSqlRow *row)
{
  return wk_id_cell (wk_sql_data (row)->slice.parent);
}

static WkCell
get_event (WkSqlRow *row)
{
  return wk_id_cell (wk_sql_data (row)->event);
}

static WkCell
get_tid (WkSqlRow *row)
{
  return wk_task_id_cell (thread_of (row)->tid);
}

static WkCell
get_thread_name (WkSqlRow *row)
{
  return wk_string_cell (row->trace, thread_of (row)->name);
}

static WkCell
get_upid (WkSqlRow *row)
{
  return wk_id_cell (thread_of (row)->upid);
}

static WkCell
get_pid (WkSqlRow *row)
{
  return wk_pid_cell (row->trace, thread_of (row)->upid);
}

static WkCell
get_process_name (WkSqlRow *row)
{
  const WkProcess *process = process_of (row);

  return process == NULL ? WK_NULL_CELL : wk_string_cell (row->trace, process->name);
}

static WkCell
get_is_main_thread (WkSqlRow *row)
{
  const WkProcess *process = process_of (row);

  return process == NULL ? WK_NULL_CELL : WK_INTEGER_CELL (process->pid == thread_of (row)->tid);
}

/* clang-format off */
#define SLICE_COLUMNS \
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_ROW, WK_SQL_ID }, \
  WK_SQL_TIME_COLUMNS, \
  { "track_id", WK_SQL_INTEGER, wk_sql_get_track_id, WK_SQL_TRACK, WK_SQL_PER_RUN }, \
  { "category", WK_SQL_TEXT, get_category }, \
  { "name", WK_SQL_TEXT, get_name, WK_SQL_MANY }, \
  { "depth", WK_SQL_INTEGER, get_depth }, \
  { "parent_id", WK_SQL_INTEGER, get_parent, WK_SQL_ROW, .seek = &by_parent }, \
  { "thread_dur", WK_SQL_INTEGER, get_thread_duration, WK_SQL_MANY }, \
  { "arg_set_id", WK_SQL_INTEGER, get_event, WK_SQL_EVENT }
/* clang-format on */

static const WkSqlColumn slice_columns[] = { SLICE_COLUMNS, { NULL } };

static const WkSqlColumn thread_slice_columns[] = {
  SLICE_COLUMNS,
  { "utid", WK_SQL_INTEGER, wk_sql_get_track_owner, WK_SQL_UTID, WK_SQL_PER_RUN },
  { "tid", WK_SQL_INTEGER, get_tid, WK_SQL_TID, WK_SQL_PER_RUN },
  { "thread_name", WK_SQL_TEXT, get_thread_name, WK_SQL_TID, WK_SQL_PER_RUN },
  { "is_main_thread", WK_SQL_INTEGER, get_is_main_thread, WK_SQL_FEW, WK_SQL_PER_RUN },
  { "upid", WK_SQL_INTEGER, get_upid, WK_SQL_UPID, WK_SQL_PER_RUN },
  { "pid", WK_SQL_INTEGER, get_pid, WK_SQL_PID, WK_SQL_PER_RUN },
  { "process_name", WK_SQL_TEXT, get_process_name, WK_SQL_PID, WK_SQL_PER_RUN },
  { NULL },
};

const WkSqlTable wk_sql_slice_table = {
  .name = "slice",
  .alias = "slices",
  .summary = N_ ("Sections, binder calls, interrupts and other named spans"),
  .list_runs = list_slices,
  .columns = slice_columns,
};

const WkSqlTable wk_sql_thread_slice_table = {
  .name = "thread_slice",
  .summary = N_ ("Slices on threads, with their thread and process"),
  .list_runs = list_thread_slices,
  .columns = thread_slice_columns,
};

/* ---- The frame timeline ---- */

static void
list_expected_frames (const WkTrace *trace, GArray *runs)
{
  wk_sql_add_lanes_of_type (runs, trace, WK_TRACK_PROCESS_EXPECTED_FRAMES);
}

static void
list_actual_frames (const WkTrace *trace, GArray *runs)
{
  wk_sql_add_lanes_of_type (runs, trace, WK_TRACK_PROCESS_ACTUAL_FRAMES);
}

static WkFrameReport
report_of (const WkSqlRow *row)
{
  const WkFrameReport *report = wk_row_frame_report (row->trace, row->id);

  return report != NULL ? *report : (WkFrameReport){ -1, -1 };
}

static WkCell
get_layer (WkSqlRow *row)
{
  return wk_string_cell (row->trace, report_of (row).layer);
}

static WkCell
get_surface_token (WkSqlRow *row)
{
  return wk_natural_cell (report_of (row).surface_token);
}

static WkCell
get_display_token (WkSqlRow *row)
{
  return wk_natural_cell (report_of (row).display_token);
}

static WkCell
get_jank (WkSqlRow *row)
{
  return WK_TEXT_CELL (wk_jank_code (report_of (row).jank));
}

static WkCell
get_present (WkSqlRow *row)
{
  return WK_TEXT_CELL (wk_present_code (report_of (row).present));
}

static WkCell
get_prediction (WkSqlRow *row)
{
  return WK_TEXT_CELL (wk_prediction_code (report_of (row).prediction));
}

static WkCell
get_on_time (WkSqlRow *row)
{
  return WK_INTEGER_CELL (report_of (row).finished_on_time);
}

static WkCell
get_gpu_composition (WkSqlRow *row)
{
  return WK_INTEGER_CELL (report_of (row).gpu_composition);
}

/* clang-format off */
#define TIMELINE_COLUMNS \
  SLICE_COLUMNS, \
  { "upid", WK_SQL_INTEGER, wk_sql_get_track_owner, WK_SQL_UPID, WK_SQL_PER_RUN }, \
  { "layer_name", WK_SQL_TEXT, get_layer, WK_SQL_MANY }, \
  { "surface_frame_token", WK_SQL_INTEGER, get_surface_token, WK_SQL_UNIQUE }, \
  { "display_frame_token", WK_SQL_INTEGER, get_display_token, WK_SQL_UNIQUE }
/* clang-format on */

static const WkSqlColumn expected_columns[] = { TIMELINE_COLUMNS, { NULL } };

static const WkSqlColumn actual_columns[] = {
  TIMELINE_COLUMNS,
  { "jank_type", WK_SQL_TEXT, get_jank },
  { "present_type", WK_SQL_TEXT, get_present },
  { "prediction_type", WK_SQL_TEXT, get_prediction },
  { "on_time_finish", WK_SQL_INTEGER, get_on_time },
  { "gpu_composition", WK_SQL_INTEGER, get_gpu_composition },
  { NULL },
};

const WkSqlTable wk_sql_expected_frame_table = {
  .name = "expected_frame_timeline_slice",
  .summary = N_ ("The time that SurfaceFlinger gave each frame"),
  .list_runs = list_expected_frames,
  .columns = expected_columns,
};

const WkSqlTable wk_sql_actual_frame_table = {
  .name = "actual_frame_timeline_slice",
  .summary = N_ ("The time that each frame took, and SurfaceFlinger’s verdict"),
  .list_runs = list_actual_frames,
  .columns = actual_columns,
};
