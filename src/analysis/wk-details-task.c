/* The details of threads and processes, over the whole trace. */

#include "wk-sheet.h"
#include "wk-three-way.h"

#define MAX_BUSIEST 6

/* One that the trace gives as text is the name, which the heading has. */
static void
add_id (WkSheet *sheet, const char *label, gint64 id)
{
  if (!wk_id_is_text (id))
    wk_sheet_number (sheet, label, id);
}

static void
add_cpu_time (WkSheet *sheet, WkTime cpu_time)
{
  WkRange bounds = sheet->trace->summary->bounds;
  g_autofree char *share = wk_percent_text (cpu_time, bounds.end - bounds.start);

  if (cpu_time > 0)
    wk_sheet_duration (sheet, _("CPU time"), cpu_time)->note =
                                  g_strdup_printf (_("%s of one CPU"), share);
}

static void
add_slices (WkSheet *sheet, WkUtid utid)
{
  const WkTrace *trace = sheet->trace;
  WkTrackId track = wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SLICES);
  WkRows rows = wk_track_all_rows (trace, track);
  WkRow longest = rows.first;

  if (track == WK_NONE)
    return;
  for (WkRow row = rows.first; row < rows.end; row++)
    {
      if (wk_row_duration (trace, row) > wk_row_duration (trace, longest))
        longest = row;
    }
  wk_sheet_section (sheet, _("Slices"));
  wk_sheet_number (sheet, _("Count"), rows.end - rows.first);
  wk_sheet_row (sheet, _("Longest"), longest);
}

void
wk_describe_thread (WkSheet *sheet, WkUtid utid)
{
  const WkTrace *trace = sheet->trace;
  const WkThread *thread = &trace->threads[utid];
  WkRange life = { thread->start >= 0 ? thread->start : trace->summary->bounds.start,
                   thread->end >= 0 ? thread->end : trace->summary->bounds.end };
  gboolean is_main = thread->upid != WK_NONE && trace->processes[thread->upid].main_thread == utid;

  wk_sheet_heading (sheet, thread->is_kernel ? _("Kernel thread")
                                             : is_main
                    ? _("Main thread")
                    : _("Thread"), wk_thread_label (trace, utid));
  wk_sheet_section (sheet, _("Thread"));
  add_id (sheet, _("Thread id"), thread->tid);
  wk_sheet_process (sheet, _("Process"), thread->upid);
  add_cpu_time (sheet, thread->cpu_time);
  if (thread->start >= 0)
    wk_sheet_time (sheet, _("Created"), thread->start);
  if (thread->end >= 0)
    wk_sheet_time (sheet, _("Exited"), thread->end);
  wk_sheet_state_times (sheet, _("Thread States"), utid, life);
  add_slices (sheet, utid);
}

static void
add_frames (WkSheet *sheet, WkUpid upid)
{
  const WkTrace *trace = sheet->trace;
  WkRows rows = wk_track_all_rows (trace, trace->processes[upid].frames);
  WkRow longest = rows.first;
  gint64 drawn = 0;
  gint64 late = 0;

  if (rows.first == rows.end)
    return;
  for (WkRow row = rows.first; row < rows.end; row++)
    {
      drawn += (trace->data[row].flags & WK_ROW_DRAWN) != 0;
      late += (trace->data[row].flags & WK_ROW_LATE) != 0;
      if (wk_row_duration (trace, row) > wk_row_duration (trace, longest))
        longest = row;
    }

  wk_sheet_section (sheet, _("Frames"));
  wk_sheet_number (sheet, _("Count"), rows.end - rows.first);
  wk_sheet_number (sheet, _("Drawn"), drawn);
  wk_sheet_number (sheet, _("Late"), late)->style = late > 0 ? WK_DETAIL_WARNING : WK_DETAIL_PLAIN;
  if (wk_row_duration (trace, longest) >= 0)
    wk_sheet_duration (sheet, _("Longest"), wk_row_duration (trace, longest))->link.selection =
                                  (WkSelection){ WK_SELECTION_ROW, longest };
}

static int
compare_cpu_times (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const WkThread *threads = user_data;
  WkTime x = threads[*(const WkUtid *) a].cpu_time;
  WkTime y = threads[*(const WkUtid *) b].cpu_time;

  return WK_THREE_WAY (y, x);
}

void
wk_describe_process (WkSheet *sheet, WkUpid upid)
{
  const WkTrace *trace = sheet->trace;
  const WkProcess *process = &trace->processes[upid];
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (WkUtid));
  const WkThreads own = wk_process_threads (trace, upid);

  g_array_append_vals (threads, own.utids, own.count);
  g_array_sort_with_data (threads, compare_cpu_times, (gpointer) trace->threads);

  wk_sheet_heading (sheet, _("Process"), wk_process_label (trace, upid));
  wk_sheet_section (sheet, _("Process"));
  add_id (sheet, _("Process id"), process->pid);
  wk_sheet_thread (sheet, _("Main thread"), process->main_thread);
  wk_sheet_number (sheet, _("Threads"), threads->len);
  add_cpu_time (sheet, process->cpu_time);
  add_frames (sheet, upid);

  wk_sheet_section (sheet, _("Busiest Threads"));
  for (guint i = 0; i < MIN (threads->len, MAX_BUSIEST); i++)
    {
      WkUtid utid = g_array_index (threads, WkUtid, i);

      if (trace->threads[utid].cpu_time > 0)
        wk_sheet_link (sheet, "", wk_thread_label (trace, utid),
                       (WkSelection){ WK_SELECTION_THREAD, utid })
            ->note = g_strdup (wk_time_exact (trace->threads[utid].cpu_time).text);
    }
}
