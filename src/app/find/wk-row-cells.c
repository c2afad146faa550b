#include "wk-row-cells.h"

#include "wk-labels.h"

static void
append_time (const WkListedEvent *listed, WkTime time, GString *out)
{
  WkCell cell = WK_DURATION_CELL (time);

  cell.coarse = listed->is_coarse && time % WK_USEC == 0;
  wk_cell_append_readable (&cell, out);
}

void
wk_row_append_offset (const WkListedEvent *listed, WkRow row, GString *out)
{
  append_time (listed, wk_row_start (listed->trace, row) - listed->trace->summary->bounds.start,
               out);
}

void
wk_row_append_duration (const WkListedEvent *listed, WkRow row, GString *out)
{
  append_time (listed, wk_row_duration (listed->trace, row), out);
}

void
wk_row_append_place (const WkTrace *trace, WkRow row, GString *out)
{
  const WkTrackId id = wk_row_lane (trace, row)->track;
  const WkTrack *track = &trace->tracks[id];
  const WkScope scope = wk_track_info (track->type)->scope;
  const WkUtid utid = track->type == WK_TRACK_LOG
                          ? wk_trace_event (trace, trace->data[row].event).utid
                          : wk_row_thread (trace, row);
  g_autofree char *label = NULL;

  if (utid != WK_NONE)
    label = wk_thread_label (trace, utid);
  else if (scope == WK_SCOPE_PROCESS)
    label = wk_process_label (trace, track->owner);
  else
    label = scope == WK_SCOPE_CPU ? wk_cpu_label (trace, track->owner) : wk_track_label (trace, id);
  g_string_append (out, label);
}
