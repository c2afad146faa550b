/* The details of a slice. */

#include <string.h>

#include "wk-arrows.h"
#include "wk-sheet.h"

#define MAX_ARGUMENTS 32
#define MAX_FLOWS 16

/* ---- Any slice ---- */

static void
add_self_time (WkSheet *sheet, WkRow slice)
{
  const WkTrace *trace = sheet->trace;
  const WkSliceExtra *extra = wk_row_extra (trace, slice);
  WkRows children = wk_slice_children (trace, slice);
  WkTime duration = wk_row_duration (trace, slice);
  WkTime self = duration;

  if (duration <= 0)
    return;
  for (WkRow row = children.first; row < children.end; row++)
    self -= wk_range_overlap (wk_row_range (trace, slice), wk_row_start (trace, row),
                              wk_row_end (trace, row));
  wk_sheet_duration (sheet, _("Self time"), self)->note = wk_percent_text (self, duration);
  if (extra != NULL && extra->thread_dur >= 0)
    wk_sheet_duration (sheet, _("CPU time"), extra->thread_dur)->note =
                                  extra->thread_dur <= duration
                                      ? wk_percent_text (extra->thread_dur, duration)
                                      : g_strdup (_("the two clocks disagree"));
}

/* Where it @is_one_of_several, those are often alike but for their times. May return NULL. */
static char *
describe_flow_end (const WkTrace *trace, WkRow slice, gboolean is_one_of_several)
{
  const WkUtid utid = wk_row_thread (trace, slice);
  const WkTimeText start =
      wk_time_exact (wk_row_start (trace, slice) - trace->summary->bounds.start);
  g_autofree char *thread = utid != WK_NONE ? wk_thread_label (trace, utid) : NULL;

  if (!is_one_of_several)
    return g_steal_pointer (&thread);
  if (thread == NULL)
    return g_strconcat ("+", start.text, NULL);
  return g_strconcat (thread, _(", "), "+", start.text, NULL);
}

static void
add_flow_ends (WkSheet *sheet, const char *title, WkRow slice, gboolean outwards)
{
  const WkTrace *trace = sheet->trace;
  guint count;
  const WkFlow *flows =
      outwards ? wk_row_flows_out (trace, slice, &count) : wk_row_flows_in (trace, slice, &count);

  wk_sheet_section (sheet, title);
  for (guint i = 0; i < MIN (count, MAX_FLOWS); i++)
    {
      const WkRow other = outwards ? flows[i].to : flows[i].from;

      wk_sheet_link (sheet, "", wk_row_label (trace, other),
                     (WkSelection){ WK_SELECTION_ROW, other })
          ->note = describe_flow_end (trace, other, count > 1);
    }
  if (count > MAX_FLOWS)
    wk_sheet_number (sheet, _("More"), count - MAX_FLOWS);
}

static void
add_frame_link (WkSheet *sheet, const char *label, WkRow row)
{
  const WkTrace *trace = sheet->trace;
  WkDetail *field;

  if (row == WK_NONE)
    return;
  field = wk_sheet_link (sheet, label,
                         g_strdup (wk_row_duration (trace, row) < 0
                                   ? _("Did not finish")
                                   : wk_time_exact (wk_row_duration (trace, row)).text),
                                   (WkSelection){ WK_SELECTION_ROW, row });
  if (trace->data[row].flags & WK_ROW_LATE)
    field->note = g_strdup (_("late"));
}

static void
add_context (WkSheet *sheet, WkRow slice)
{
  const WkTrace *trace = sheet->trace;
  WkTrackId id = wk_row_lane (trace, slice)->track;
  const WkTrack *track = &trace->tracks[id];
  WkScope scope = wk_track_info (track->type)->scope;
  const WkSliceExtra *extra = wk_row_extra (trace, slice);
  WkTime start = wk_row_start (trace, slice);

  wk_sheet_section (sheet, _("Where"));
  if (scope == WK_SCOPE_THREAD)
    wk_sheet_thread_and_process (sheet, _("Thread"), track->owner);
  else if (scope == WK_SCOPE_CPU)
    {
      WkRow sched =
          wk_lane_row_at (trace, wk_cpu_lane (trace, track->owner, WK_TRACK_CPU_SCHED), start);

      wk_sheet_cpu (sheet, _("CPU"), track->owner, sched);
      if (sched != WK_NONE && track->type != WK_TRACK_CPU_FUNCTIONS)
        wk_sheet_thread (sheet, _("Interrupted"), trace->data[sched].sched.utid);
    }
  else
    {
      WkEventId event = trace->data[slice].event;

      wk_sheet_take (sheet, _("Track"), wk_track_label (trace, id));
      wk_sheet_process (sheet, _("Process"), scope == WK_SCOPE_PROCESS ? track->owner : WK_NONE);
      wk_sheet_thread (sheet, _("Begun by"), event < trace->n_events
                                                  ? wk_trace_event (trace, event).utid
                                                  : WK_NONE);
    }

  if (extra != NULL && extra->category != 0)
    wk_sheet_text (sheet, _("Category"), wk_trace_string (trace, extra->category));
  wk_sheet_row (sheet, _("Parent"), trace->data[slice].slice.parent);
  if (scope != WK_SCOPE_THREAD)
    return;
  if (track->type != WK_TRACK_THREAD_SLICES)
    {
      slice = wk_thread_slice_at (trace, track->owner, start);
      wk_sheet_row (sheet, _("In slice"), slice);
    }
  if (slice != WK_NONE)
    add_frame_link (sheet, _("Frame"), wk_slice_frame (trace, slice));
}

/* Chrome writes name|key=value;key=value|category. Returns the three parts, or NULL. */
static GStrv
split_chrome_name (const char *name)
{
  g_auto (GStrv) parts = NULL;
  const char *first = strchr (name, '|');
  const char *last = strrchr (name, '|');

  if (first == last || first == name || last[1] == '\0' || strchr (last, ' ') != NULL ||
      (last > first + 1 && memchr (first, '=', last - first) == NULL))
    return NULL;
  parts = g_new0 (char *, 4);
  parts[0] = g_strndup (name, first - name);
  parts[1] = g_strndup (first + 1, last - first - 1);
  parts[2] = g_strdup (last + 1);
  return g_steal_pointer (&parts);
}

static void
add_chrome_arguments (WkSheet *sheet, const char *arguments, const char *category)
{
  g_auto (GStrv) pairs = g_strsplit (arguments, ";", MAX_ARGUMENTS);

  wk_sheet_section (sheet, _("Arguments"));
  wk_sheet_text (sheet, _("Category"), category);
  for (char **pair = pairs; *pair != NULL; pair++)
    {
      g_auto (GStrv) sides = g_strsplit (*pair, "=", 2);

      if (sides[0] != NULL && sides[1] != NULL)
        wk_sheet_text (sheet, sides[0], sides[1]);
      else if (sides[0] != NULL)
        wk_sheet_text (sheet, "", sides[0]);
    }
}

static const char *
slice_kind (const WkTrace *trace, WkRow slice)
{
  static const char *const kinds[WK_N_TRACK_TYPES] = {
    [WK_TRACK_CPU_IRQ] = N_ ("Interrupt"),
    [WK_TRACK_CPU_SOFTIRQ] = N_ ("Soft interrupt"),
    [WK_TRACK_CPU_IPI] = N_ ("Interprocessor interrupt"),
    [WK_TRACK_CPU_FUNCTIONS] = N_ ("Kernel function"),
    [WK_TRACK_THREAD_BINDER] = N_ ("Binder"),
    [WK_TRACK_THREAD_WORKQUEUE] = N_ ("Work item"),
    [WK_TRACK_THREAD_SYSCALLS] = N_ ("System call"),
    [WK_TRACK_THREAD_FUNCTIONS] = N_ ("Kernel function"),
    [WK_TRACK_PROCESS_ASYNC] = N_ ("Async slice"),
    [WK_TRACK_PROCESS_EXPECTED_FRAMES] = N_ ("Expected frame"),
    [WK_TRACK_PROCESS_ACTUAL_FRAMES] = N_ ("Actual frame"),
    [WK_TRACK_BUFFER_PHASES] = N_ ("Buffer"),
    [WK_TRACK_LAYERS] = N_ ("Layers"),
    [WK_TRACK_BLOCK_IO] = N_ ("Block request"),
  };
  const char *kind = kinds[wk_row_track (trace, slice)->type];

  if (kind != NULL)
    return _(kind);
  return wk_row_duration (trace, slice) == 0 ? _("Instant") : _("Slice");
}

void
wk_describe_slice (WkSheet *sheet, WkRow row)
{
  const WkTrace *trace = sheet->trace;
  const char *name = wk_slice_name (trace, row);
  g_autoptr (WkLockWait) wait = wk_lock_wait_new (trace, row);
  g_auto (GStrv) chrome = split_chrome_name (name);
  WkBinderCall call;

  wk_sheet_heading (sheet, wait != NULL ? _("Lock contention") : slice_kind (trace, row),
                                             g_strdup (chrome != NULL ? chrome[0] : name));
  wk_sheet_timing (sheet, row);
  add_self_time (sheet, row);
  if (wait != NULL)
    wk_sheet_lock (sheet, wait);
  if (wk_binder_call_of (trace, row, &call))
    wk_sheet_binder (sheet, &call);
  else
    {
      add_flow_ends (sheet, _("Caused By"), row, FALSE);
      add_flow_ends (sheet, _("Leads To"), row, TRUE);
    }
  wk_sheet_timeline (sheet, row);
  wk_sheet_touch (sheet, row);
  wk_sheet_startup (sheet, row);
  add_context (sheet, row);
  if (chrome != NULL)
    add_chrome_arguments (sheet, chrome[1], chrome[2]);
  wk_sheet_state_times (sheet, _("Thread States"), wk_row_thread (trace, row),
                                  wk_row_range (trace, row));
  wk_sheet_woke (sheet, row);
  wk_sheet_original (sheet, trace->data[row].event);
}
