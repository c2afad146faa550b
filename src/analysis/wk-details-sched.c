/* The details of scheduling: runs on a CPU, thread states, wakeups and load. */

#include "wk-arrows.h"
#include "wk-navigate.h"
#include "wk-sheet.h"

#define MAX_WOKE 6
/* The kernel's priorities: below this are the real-time ones, and this is nice −20. */
#define FIRST_NORMAL_PRIORITY 100
#define DEFAULT_PRIORITY 120

/* ---- Wakeups ---- */

static void
add_waker (WkSheet *sheet, const WkWakeup *wakeup, gboolean on_cpus)
{
  const WkTrace *trace = sheet->trace;
  WkSelection source = wk_wakeup_source (wakeup, on_cpus);
  WkDetail *field;

  if (wakeup->kind == WK_WAKER_IDLE_CPU)
    {
      field = wk_sheet_text (sheet, _("Woken by"), _("An interrupt or another CPU"));
      field->note = g_strdup (_("recorded while idle"));
    }
  else if (wakeup->kind == WK_WAKER_INTERRUPT)
    {
      if (wakeup->interrupt == WK_NONE)
        wk_sheet_text (sheet, _("Woken by"), _("An interrupt"));
      else
        wk_sheet_link (sheet,
                       _("Woken by"), wk_row_label (trace, wakeup->interrupt), source)->note =
                           g_strdup (_("interrupt"));
      if (wakeup->waker != WK_UTID_IDLE && wakeup->waker != WK_NONE)
        wk_sheet_link (sheet, _("Interrupted"), wk_thread_label (trace, wakeup->waker),
                                 wk_thread_at (trace, wakeup->waker, wakeup->time))
                                  ->note = g_strdup (_("a bystander"));
    }
  else if (wakeup->waker == WK_NONE)
    wk_sheet_text (sheet, _("Woken by"), _("Not recorded"));
  else
    {
      field = wk_sheet_link (sheet, _("Woken by"), wk_thread_label (trace, wakeup->waker), source);
      if (wakeup->kind == WK_WAKER_UNCERTAIN)
        field->note = g_strdup (_("uncertain: the trace does not show interrupts"));
      wk_sheet_process (sheet, _("Process"), trace->threads[wakeup->waker].upid);
      wk_sheet_row (sheet, _("In slice"), wk_thread_slice_at (trace, wakeup->waker, wakeup->time));
    }
}

static void
add_woken_by (WkSheet *sheet, WkRow row)
{
  const WkTrace *trace = sheet->trace;
  WkWakeup wakeup;
  WkDetail *field;

  wk_sheet_section (sheet, _("Wakeup"));
  if (!wk_row_woken_by (trace, row, &wakeup))
    {
      const WkRowData *data = &trace->data[row];
      gboolean still_blocked = wk_row_kind (trace, row) == WK_ROW_STATE &&
                               wk_row_next (trace, row) == WK_NONE &&
                               wk_state_class (data) > WK_STATE_CLASS_RUNNABLE;

      wk_sheet_text (sheet, _("Woken by"), still_blocked ? _("Not woken again in the trace")
                                                          : _("Not recorded"));
      return;
    }

  add_waker (sheet, &wakeup, wk_row_is_on_cpu (trace, row));
  field = wk_sheet_time (sheet, _("At"), wakeup.time);
  if (wakeup.cpu != WK_NO_CPU)
    field->note = wk_cpu_label (trace, wakeup.cpu);
  if (wk_row_duration (trace, wakeup.runnable) >= 0)
    wk_sheet_duration (
        sheet, _("Wait for a CPU"), wk_row_duration (trace, wakeup.runnable))->link.selection =
                   (WkSelection){ WK_SELECTION_ROW, wakeup.runnable };
  if (wakeup.preemptions > 0)
    wk_sheet_take (sheet, _("Since then"),
                             g_strdup_printf (ngettext ("Preempted %u time", "Preempted %u times",
                                                        wakeup.preemptions),
                                              wakeup.preemptions));
}

void
wk_sheet_woke (WkSheet *sheet, WkRow row)
{
  const WkTrace *trace = sheet->trace;
  WkWakeup wakeups[MAX_WOKE + 1];
  guint count = wk_row_woke (trace, row, wakeups, G_N_ELEMENTS (wakeups));

  wk_sheet_section (sheet, _("Woke"));
  for (guint i = 0; i < MIN (count, MAX_WOKE); i++)
    wk_sheet_link (sheet, "", wk_thread_label (trace, wakeups[i].wakee),
                   wk_wakeup_target (&wakeups[i], wk_row_is_on_cpu (trace, row)))
        ->note = g_strdup_printf (
        _("after %s"), wk_time_exact (wakeups[i].time - wk_row_start (trace, row)).text);
  if (count > MAX_WOKE)
    wk_sheet_link (sheet, "",
                   g_strdup (_("And more, from here on")),
                             (WkSelection){ WK_SELECTION_EVENT, wakeups[MAX_WOKE].event });
}

/* ---- Runs and states ---- */

static void
add_cpu_counter (WkSheet *sheet, const char *label, guint cpu, WkTrackType type, WkRange range)
{
  const WkTrace *trace = sheet->trace;
  const WkLane *lane = wk_cpu_lane (trace, cpu, type);
  WkRow row = wk_lane_row_at (trace, lane, range.start);
  WkDetail *field;

  if (row == WK_NONE)
    return;
  field = wk_sheet_link (sheet, label,
                         wk_value_label (trace, lane->track, wk_row_value (&trace->data[row])),
                         (WkSelection){ WK_SELECTION_ROW, row });
  if (row + 1 < lane->end && wk_row_start (trace, row + 1) < range.end)
    field->note = g_strdup (_("at the start"));
}

static void
add_priority (WkSheet *sheet, gint32 priority)
{
  WkDetail *field = wk_sheet_number (sheet, _("Priority"), priority);

  if (priority < 0)
    field->note = g_strdup (_("deadline"));
  else if (priority < FIRST_NORMAL_PRIORITY)
    field->note = g_strdup (_("real-time"));
  else
    field->note = g_strdup_printf (_("nice %d"), priority - DEFAULT_PRIORITY);
}

/* @state is the same run on the thread's track, or WK_NONE. */
static void
add_run (WkSheet *sheet, WkRow sched, WkRow state, gboolean link_cpu)
{
  const WkTrace *trace = sheet->trace;
  const WkRowData *data = &trace->data[sched];
  guint cpu = wk_row_track (trace, sched)->owner;
  WkRow next = state != WK_NONE ? wk_row_next (trace, state) : WK_NONE;
  gboolean io_wait = next != WK_NONE && trace->data[next].flags & WK_ROW_IO_WAIT;
  WkDetail *field;

  wk_sheet_cpu (sheet, _("CPU"), cpu, link_cpu ? sched : WK_NONE);
  add_cpu_counter (sheet, _("Frequency"), cpu, WK_TRACK_CPU_FREQUENCY,
                             wk_row_range (trace, sched));
  if (data->sched.utid == WK_UTID_IDLE)
    return;
  add_priority (sheet, data->sched.priority);
  if (data->flags & WK_ROW_UNFINISHED)
    return;
  field = wk_sheet_text (sheet, _("End state"), wk_state_title (data->state, io_wait));
  field->note = g_strdup (wk_state_code (data->state).text);
  if (next != WK_NONE)
    field->link.selection = (WkSelection){ WK_SELECTION_ROW, next };
}

void
wk_describe_sched (WkSheet *sheet, WkRow row)
{
  const WkTrace *trace = sheet->trace;
  WkUtid utid = trace->data[row].sched.utid;
  WkRow state = wk_sched_row_state (trace, row);

  wk_sheet_heading (sheet, _("Task on a CPU"), wk_thread_label (trace, utid));
  wk_sheet_timing (sheet, row);
  wk_sheet_row (sheet, _("Thread state"), state);
  if (utid != WK_UTID_IDLE)
    add_woken_by (sheet, row);
  wk_sheet_section (sheet, _("Task"));
  wk_sheet_thread_and_process (sheet, _("Thread"), utid);
  add_run (sheet, row, state, FALSE);
  wk_sheet_woke (sheet, row);
  wk_sheet_original (sheet, trace->data[row].event);
}

/* Says which CPU a runnable thread got in the end, and who had it before. */
static void
add_awaited_cpu (WkSheet *sheet, WkRow row)
{
  const WkTrace *trace = sheet->trace;
  WkRow next = wk_row_next (trace, row);
  WkRow sched = next != WK_NONE ? wk_state_row_sched (trace, next) : WK_NONE;
  const WkLane *lane;

  if (sched == WK_NONE)
    return;
  lane = wk_row_lane (trace, sched);
  wk_sheet_cpu (sheet, _("Ran next on"), trace->tracks[lane->track].owner, sched);
  if (sched > lane->first && trace->data[sched - 1].sched.utid != WK_UTID_IDLE)
    wk_sheet_link (sheet, _("Waited behind"),
                             wk_thread_label (trace, trace->data[sched - 1].sched.utid),
                             (WkSelection){ WK_SELECTION_ROW, sched - 1 });
}

static void
add_blocked_reason (WkSheet *sheet, const WkRowData *data)
{
  const char *function = wk_trace_string (sheet->trace, data->thread.blocked_function);

  if (*function != '\0')
    wk_sheet_text (sheet, _("Blocked in"), function)->style = WK_DETAIL_CODE;
  wk_sheet_text (sheet, _("I/O wait"), data->flags & WK_ROW_IO_WAIT ? _("Yes") : _("No"));
}

void
wk_describe_state (WkSheet *sheet, WkRow row)
{
  const WkTrace *trace = sheet->trace;
  const WkRowData *data = &trace->data[row];
  WkUtid utid = wk_row_thread (trace, row);
  WkRow sched = wk_state_row_sched (trace, row);
  const WkLane *binder = wk_thread_lane (trace, utid, WK_TRACK_THREAD_BINDER);

  wk_sheet_heading (
      sheet, _("Thread state"),
                g_strdup (wk_state_title (data->state, (data->flags & WK_ROW_IO_WAIT) != 0)));
  wk_sheet_timing (sheet, row);
  wk_sheet_row (sheet, _("Previous"), wk_row_previous (trace, row));
  wk_sheet_row (sheet, _("Next"), wk_row_next (trace, row));
  add_woken_by (sheet, row);

  wk_sheet_section (sheet, _("Task"));
  wk_sheet_thread_and_process (sheet, _("Thread"), utid);
  if (sched != WK_NONE)
    add_run (sheet, sched, row, TRUE);
  else if (data->state == WK_STATE_RUNNING)
    wk_sheet_cpu (sheet, _("CPU"), (guint) data->thread.cpu, WK_NONE);
  else
    {
      wk_sheet_text (sheet, _("State"), wk_state_code (data->state).text);
      if (data->flags & WK_ROW_IO_KNOWN)
        add_blocked_reason (sheet, data);
      if (wk_state_class (data) == WK_STATE_CLASS_RUNNABLE)
        add_awaited_cpu (sheet, row);
      wk_sheet_row (sheet, _("In slice"),
                              wk_thread_slice_at (trace, utid, wk_row_start (trace, row)));
      wk_sheet_row (sheet, _("In binder"),
                              wk_lane_row_at (trace, binder, wk_row_start (trace, row)));
    }

  if (data->state == WK_STATE_RUNNING)
    wk_sheet_woke (sheet, row);
  wk_sheet_original (sheet, data->event);
}

void
wk_describe_load (WkSheet *sheet, WkRow row)
{
  const WkTrace *trace = sheet->trace;
  WkUpid upid = wk_row_track (trace, row)->owner;

  wk_sheet_heading (sheet, _("CPU use"), wk_row_label (trace, row));
  wk_sheet_timing (sheet, row);
  wk_sheet_process (sheet, _("Process"), upid);

  wk_sheet_section (sheet, _("Running at the Start"));
  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      WkRow sched = wk_lane_row_at (trace, wk_cpu_lane (trace, cpu, WK_TRACK_CPU_SCHED),
                                    wk_row_start (trace, row));
      WkUtid utid = sched != WK_NONE ? trace->data[sched].sched.utid : WK_NONE;

      if (utid != WK_NONE && trace->threads[utid].upid == upid)
        {
          g_autofree char *label = wk_cpu_label (trace, cpu);

          wk_sheet_link (sheet, label, wk_thread_label (trace, utid),
                         wk_thread_at (trace, utid, wk_row_start (trace, row)));
        }
    }
}
