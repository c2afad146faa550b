/* The details of a span that was merged from samples. */

#include "wk-sheet.h"

#define SAMPLES_BETWEEN_CHECKS 65536

typedef struct
{
  guint64 all;
  guint64 innermost;
  guint64 off_cpu;
} Counts;

static WkCallsiteId
frame_at_depth (const WkTrace *trace, WkCallsiteId innermost, guint depth)
{
  WkCallsiteId frame = innermost;
  guint passed = 0;

  for (WkCallsiteId at = innermost; at != WK_NONE; at = trace->callsites[at].parent)
    if (passed++ > depth)
      frame = trace->callsites[frame].parent;
  return passed > depth ? frame : WK_NONE;
}

static Counts
count_samples (const WkSheet *sheet, WkRow row, const WkSample *first, WkCallsiteId frame)
{
  const WkTrace *trace = sheet->trace;
  const WkTrack *track = wk_row_track (trace, row);
  Counts counts = { 0 };

  for (const WkSample *sample = first;
       sample < trace->samples + trace->n_samples && sample->time <= wk_row_end (trace, row);
       sample++)
    {
      const WkProfile *profile = &trace->profiles[sample->profile];
      gboolean is_off_cpu;

      if ((sample - first + 1) % SAMPLES_BETWEEN_CHECKS == 0 &&
          g_cancellable_is_cancelled (sheet->cancellable))
        break;
      if (sample->owner != track->owner || profile->kind != WK_PROFILE_SAMPLES)
        continue;
      is_off_cpu = g_str_equal (wk_trace_string (trace, profile->name), WK_OFF_CPU_EVENT);
      if (sample->profile != track->source && !is_off_cpu)
        continue;
      /* Several samples may have the time at which it ends. */
      if (sample->time == wk_row_end (trace, row) &&
          frame_at_depth (trace, sample->callsite, trace->data[row].depth) != frame)
        break;
      counts.all++;
      counts.innermost += sample->callsite == frame;
      counts.off_cpu += is_off_cpu;
    }
  return counts;
}

void
wk_describe_sampled (WkSheet *sheet, WkRow row)
{
  const WkTrace *trace = sheet->trace;
  const WkTrack *track = wk_row_track (trace, row);
  const WkSample *first = wk_event_sample (trace, trace->data[row].event);
  const WkCallsiteId frame = frame_at_depth (trace, first->callsite, trace->data[row].depth);
  const Counts counts = count_samples (sheet, row, first, frame);
  const WkStringId event = trace->profiles[track->source].name;
  const WkStringId module = trace->callsites[frame].module;

  wk_sheet_heading (sheet, _("Sampled span"), g_strdup (wk_slice_name (trace, row)));
  wk_sheet_section (sheet, _("Time"));
  wk_sheet_moment (sheet, _("Start"), wk_row_start (trace, row));
  wk_sheet_duration (sheet, _("Duration"), wk_row_duration (trace, row))->note =
                                g_strdup (_("estimated from samples, and may hold several calls"));

  wk_sheet_section (sheet, _("Samples"));
  if (event != 0)
    wk_sheet_text (sheet, _("Event"), wk_trace_string (trace, event));
  wk_sheet_number (sheet, _("Samples"), (gint64) counts.all);
  wk_sheet_number (sheet, _("In its own code"), (gint64) counts.innermost)->note =
                              wk_percent_text ((gint64) counts.innermost, (gint64) counts.all);
  if (counts.off_cpu > 0)
    wk_sheet_number (sheet, _("Off the CPU"), (gint64) counts.off_cpu);

  wk_sheet_section (sheet, _("Where"));
  if (module != 0)
    wk_sheet_text (sheet, _("Module"), wk_trace_string (trace, module));
  wk_sheet_thread_and_process (sheet, _("Thread"), track->owner);
  wk_sheet_row (sheet, _("Parent"), trace->data[row].slice.parent);
  wk_sheet_row (sheet, _("In slice"),
                          wk_thread_slice_at (trace, track->owner, wk_row_start (trace, row)));
  wk_sheet_state_times (sheet, _("Thread States"), track->owner, wk_row_range (trace, row));
}
