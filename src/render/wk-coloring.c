#include "wk-coloring.h"

#include <glib/gi18n.h>

static const char *const ids[WK_N_COLOR_BYS] = { "name", "process", "priority", "duration" };

/* Where each step but the first begins. The kernel's priorities rise as their numbers fall. */
static const WkTime least_durations[WK_N_STEPS - 1] = { 10 * WK_USEC, 100 * WK_USEC, WK_MSEC,
                                                        10 * WK_MSEC, 100 * WK_MSEC };
static const gint32 greatest_priorities[WK_N_STEPS - 1] = { 129, 120, 119, 109, 99 };

const char *
wk_color_by_id (WkColorBy by)
{
  return ids[by];
}

gboolean
wk_color_by_parse (const char *id, WkColorBy *by)
{
  for (WkColorBy i = 0; i < WK_N_COLOR_BYS; i++)
    if (g_ascii_strcasecmp (id, ids[i]) == 0)
      {
        *by = i;
        return TRUE;
      }
  return FALSE;
}

WkColor
wk_thread_color (const WkPalette *palette, const WkTrace *trace, WkUtid utid)
{
  const WkThread *thread = &trace->threads[utid];
  const WkStringId name = thread->upid != WK_NONE ? trace->processes[thread->upid].name : 0;

  if (thread->is_kernel)
    return palette->neutral;
  if (name == 0 && thread->upid != WK_NONE)
    return wk_process_color (palette, trace, thread->upid);
  return wk_palette_name (palette, wk_trace_string (trace, name != 0 ? name : thread->name));
}

WkColor
wk_process_color (const WkPalette *palette, const WkTrace *trace, WkUpid upid)
{
  if (upid == WK_NONE || trace->processes[upid].is_kernel)
    return palette->neutral;
  if (trace->processes[upid].name == 0)
    return palette->names[(guint64) trace->processes[upid].pid % WK_N_NAME_COLORS];
  return wk_palette_name (palette, wk_trace_string (trace, trace->processes[upid].name));
}

WkColor
wk_track_owner_color (const WkPalette *palette, const WkTrace *trace, WkTrackId track)
{
  const WkScope scope = wk_track_info (trace->tracks[track].type)->scope;
  const guint32 owner = trace->tracks[track].owner;

  if (scope == WK_SCOPE_THREAD)
    return wk_thread_color (palette, trace, owner);
  return wk_process_color (palette, trace, scope == WK_SCOPE_PROCESS ? owner : WK_NONE);
}

/* Returns the task in which the thread of @track ran at @time, or WK_NONE. */
static WkRow
find_task (const WkTrace *trace, const WkTrack *track, WkTime time)
{
  WkTrackId states, tasks;
  WkRow state;

  if (wk_track_info (track->type)->scope != WK_SCOPE_THREAD)
    return WK_NONE;
  states = wk_trace_thread_track (trace, track->owner, WK_TRACK_THREAD_STATE);
  state = wk_lane_row_at (trace, wk_trace_lane (trace, states, 0), time);
  if (state == WK_NONE || trace->data[state].state != WK_STATE_RUNNING)
    return WK_NONE;
  tasks = wk_trace_cpu_track (trace, (guint) trace->data[state].thread.cpu, WK_TRACK_CPU_SCHED);
  return wk_lane_row_at (trace, wk_trace_lane (trace, tasks, 0), time);
}

guint
wk_row_step (const WkTrace *trace, WkTrackId track, WkRow row, WkColorBy by)
{
  guint step = 0;

  if (by == WK_COLOR_BY_DURATION)
    {
      const WkTime duration = wk_row_duration (trace, row);

      while (step < WK_N_STEPS - 1 && duration >= least_durations[step])
        step++;
      return duration >= 0 ? step : WK_NONE;
    }

  if (trace->tracks[track].type != WK_TRACK_CPU_SCHED)
    row = find_task (trace, &trace->tracks[track], wk_row_start (trace, row));
  if (row == WK_NONE)
    return WK_NONE;
  while (step < WK_N_STEPS - 1 && trace->data[row].sched.priority <= greatest_priorities[step])
    step++;
  return step;
}

char *
wk_step_label (WkColorBy by, guint step)
{
  static const char *const priorities[WK_N_STEPS] = {
    NC_ ("priority", "Lowest (130–139)"),  NC_ ("priority", "Low (121–129)"),
    NC_ ("priority", "Normal (120)"),      NC_ ("priority", "High (110–119)"),
    NC_ ("priority", "Highest (100–109)"), NC_ ("priority", "Real-time (under 100)"),
  };

  if (by == WK_COLOR_BY_PRIORITY)
    return g_strdup (g_dpgettext2 (NULL, "priority", priorities[step]));
  return g_strconcat (step == 0 ? "< " : "≥ ",
                      wk_time_exact (least_durations[MAX (step, 1) - 1]).text, NULL);
}
