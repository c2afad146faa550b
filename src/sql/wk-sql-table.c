#include "wk-sql-table.h"

#include "wk-labels.h"

void
wk_sql_add_run (GArray *runs, guint32 first, guint32 end)
{
  WkRows run = { first, end };

  if (first < end)
    g_array_append_val (runs, run);
}

void
wk_sql_add_id (GArray *runs, guint32 id)
{
  WkRows *last = runs->len > 0 ? &g_array_index (runs, WkRows, runs->len - 1) : NULL;

  if (last != NULL && last->end == id)
    last->end++;
  else
    wk_sql_add_run (runs, id, id + 1);
}

void
wk_sql_add_lanes (GArray *runs, const WkTrace *trace, WkRowKind kind, gboolean on_threads)
{
  gboolean wanted[WK_N_TRACK_TYPES];

  for (WkTrackType type = 0; type < WK_N_TRACK_TYPES; type++)
    {
      const WkTrackInfo *info = wk_track_info (type);

      wanted[type] = info->rows == kind && !wk_track_mimics_slices (type) &&
                     (!on_threads || info->scope == WK_SCOPE_THREAD);
    }

  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    if (wanted[trace->tracks[lane->track].type])
      wk_sql_add_run (runs, lane->first, lane->end);
}

void
wk_sql_add_lanes_of_type (GArray *runs, const WkTrace *trace, WkTrackType type)
{
  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    if (trace->tracks[lane->track].type == type)
      wk_sql_add_run (runs, lane->first, lane->end);
}

WkCell
wk_sql_get_id (WkSqlRow *row)
{
  return WK_INTEGER_CELL (row->id);
}

WkCell
wk_sql_get_start (WkSqlRow *row)
{
  return WK_INTEGER_CELL (wk_row_start (row->trace, row->id));
}

WkCell
wk_sql_get_duration (WkSqlRow *row)
{
  return WK_INTEGER_CELL (wk_row_duration (row->trace, row->id));
}

WkCell
wk_sql_get_end (WkSqlRow *row)
{
  return WK_INTEGER_CELL (wk_row_start (row->trace, row->id) +
                          wk_row_duration (row->trace, row->id));
}

WkCell
wk_sql_get_track_id (WkSqlRow *row)
{
  return WK_INTEGER_CELL (wk_sql_lane (row)->track);
}

WkCell
wk_sql_get_track_owner (WkSqlRow *row)
{
  return WK_INTEGER_CELL (wk_sql_track (row)->owner);
}

WkCell
wk_sql_state_cell (WkState state)
{
  static const char *codes[G_MAXUINT16 + 1];
  const char **slot = &codes[(guint16) state];
  const char *code = g_atomic_pointer_get (slot);

  if (code == NULL)
    {
      code = g_intern_string (wk_state_code (state).text);
      g_atomic_pointer_set (slot, code);
    }
  return WK_TEXT_CELL (code);
}

WkCell
wk_sql_number_cell (gint64 value)
{
  double real = (double) value;

  return real < 0x1p63 && (gint64) real == value ? WK_REAL_CELL (real) : WK_INTEGER_CELL (value);
}

WkCell
wk_sql_track_name_cell (const WkTrace *trace, const WkTrack *track)
{
  static const char *const perfetto_names[WK_N_TRACK_TYPES] = {
    [WK_TRACK_CPU_FREQUENCY] = "cpufreq",
    [WK_TRACK_CPU_IDLE] = "cpuidle",
  };
  const WkTrackInfo *info = wk_track_info (track->type);

  if (track->name != 0 || info->scope == WK_SCOPE_THREAD)
    return wk_string_cell (trace, track->name);
  return WK_TEXT_CELL (perfetto_names[track->type] ? perfetto_names[track->type] : info->id);
}
