/* The scheduler's state at the range's edges. Text can put a thread into a state only by switching
 * it out, so each that waits takes a turn of no length on a CPU, outside the range. */

#include "wk-kernel-text.h"
#include "wk-labels.h"

/* A moment at an edge: what was so at .moment is written at .time. */
typedef struct
{
  WkKernelText *text;
  const WkTrace *trace;
  WkTime moment;
  WkTime time;
  guint spare_cpu;
} Edge;

static WkRow
task_on (const Edge *edge, guint cpu)
{
  const WkTrackId track = wk_trace_cpu_track (edge->trace, cpu, WK_TRACK_CPU_SCHED);

  return wk_lane_row_at (edge->trace, wk_trace_lane (edge->trace, track, 0), edge->moment);
}

static const WkLane *
states_of (const Edge *edge, WkUtid utid)
{
  return wk_trace_lane (edge->trace,
                        wk_trace_thread_track (edge->trace, utid, WK_TRACK_THREAD_STATE), 0);
}

static gboolean
is_finished (const Edge *edge, WkRow row)
{
  return row != WK_NONE && !(edge->trace->data[row].flags & WK_ROW_UNFINISHED);
}

static gboolean
is_blocked (const WkRowData *data)
{
  return (data->state & ~(WK_STATE_RUNNING | WK_STATE_PREEMPTED)) != 0;
}

/* A turn on a CPU whose own task is not written would hide the CPU's next or last switch. */
static Edge
edge_at (WkKernelText *text, WkTime moment, WkTime time, gboolean needs_finished)
{
  Edge edge = { text, text->trace, moment, time };

  for (guint cpu = text->trace->n_cpus; cpu-- > 0;)
    {
      const WkRow row = task_on (&edge, cpu);

      if (row != WK_NONE && (!needs_finished || is_finished (&edge, row) ||
                             edge.trace->data[row].sched.utid == WK_UTID_IDLE))
        edge.spare_cpu = cpu;
    }
  return edge;
}

static const char *
comm_of (const Edge *edge, WkUtid utid)
{
  return wk_trace_string (edge->trace, edge->trace->threads[utid].name);
}

static void
put_switch (const Edge *edge, guint cpu, WkUtid prev, WkState state, WkUtid next, int priority)
{
  const WkThread *threads = edge->trace->threads;

  wk_kernel_printf (edge->text, &(WkKernelHead){ edge->time, prev, cpu, "", "sched_switch" },
                    "prev_comm=%s prev_pid=%d prev_prio=%d prev_state=%s ==> "
                    "next_comm=%s next_pid=%d next_prio=%d",
                    comm_of (edge, prev), (int) threads[prev].tid,
                    prev != WK_UTID_IDLE ? priority : WK_NORMAL_PRIORITY,
                    wk_state_code (state).text, comm_of (edge, next), (int) threads[next].tid,
                    next != WK_UTID_IDLE ? priority : WK_NORMAL_PRIORITY);
}

static void
put_turn (const Edge *edge, WkUtid utid, WkState state)
{
  put_switch (edge, edge->spare_cpu, WK_UTID_IDLE, WK_STATE_RUNNABLE, utid, WK_NORMAL_PRIORITY);
  if (state != WK_STATE_RUNNING)
    put_switch (edge, edge->spare_cpu, utid, state, WK_UTID_IDLE, WK_NORMAL_PRIORITY);
}

/* @woken is the state that the wakeup began, or NULL. */
static void
put_waking (const Edge *edge, WkUtid utid, const WkRowData *woken)
{
  WkKernelHead head = { edge->time, WK_UTID_IDLE, edge->spare_cpu, "", "sched_waking" };

  if (woken != NULL && woken->thread.waker != utid)
    head.utid = woken->thread.waker;
  if (woken != NULL && (woken->flags & WK_ROW_IRQ_KNOWN))
    head.flags = woken->flags & WK_ROW_IRQ ? "..h." : "....";
  wk_kernel_printf (edge->text, &head, "comm=%s pid=%d prio=%d target_cpu=%03d",
                    comm_of (edge, utid), (int) edge->trace->threads[utid].tid, WK_NORMAL_PRIORITY,
                    woken != NULL ? MAX (woken->thread.cpu, 0) : 0);
}

static void
put_reason (const Edge *edge, WkUtid utid, const WkRowData *data)
{
  if (data->flags & WK_ROW_IO_KNOWN)
    wk_kernel_printf (
        edge->text,
        &(WkKernelHead){ edge->time, WK_UTID_IDLE, edge->spare_cpu, "", "sched_blocked_reason" },
        "pid=%d iowait=%d caller=%s", (int) edge->trace->threads[utid].tid,
        (data->flags & WK_ROW_IO_WAIT) != 0,
        wk_trace_string (edge->trace, data->thread.blocked_function));
}

static gboolean
is_on_its_cpu (const Edge *edge, WkUtid utid, const WkRowData *state)
{
  const WkRow row = state->state == WK_STATE_RUNNING ? task_on (edge, state->thread.cpu) : WK_NONE;

  return row != WK_NONE && edge->trace->data[row].sched.utid == utid;
}

static void
open_state (const Edge *edge, WkUtid utid, const WkRowData *data)
{
  WkKernelHead head;

  /* The sched_wakeup_new that follows would else make another thread. */
  if ((data->flags & WK_ROW_WOKEN) &&
      g_str_equal (wk_event_name (edge->trace, data->event), "task_newtask") &&
      wk_kernel_read (edge->text, data->event, &head))
    wk_kernel_put (edge->text, &head);
  else if (data->flags & WK_ROW_WOKEN)
    put_waking (edge, utid, data);
  else if (!is_on_its_cpu (edge, utid, data))
    put_turn (edge, utid, data->state);
  put_reason (edge, utid, data);
}

void
wk_kernel_open_sched (WkKernelText *text)
{
  const Edge edge = edge_at (text, text->job->range.start - 1, text->job->before, FALSE);
  const WkTrace *trace = text->trace;
  WkRow row;

  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    if ((row = wk_lane_row_at (trace, states_of (&edge, utid), edge.moment)) != WK_NONE)
      open_state (&edge, utid, &trace->data[row]);
  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    if ((row = task_on (&edge, cpu)) != WK_NONE)
      put_switch (&edge, cpu, WK_UTID_IDLE, WK_STATE_RUNNABLE, trace->data[row].sched.utid,
                  trace->data[row].sched.priority);
}

static void
close_state (const Edge *edge, WkUtid utid, WkRow row)
{
  const WkRowData *data = &edge->trace->data[row];

  /* The reason for a wait may come after the wakeup that ends it. */
  if ((data->flags & WK_ROW_WOKEN) && row > states_of (edge, utid)->first)
    put_reason (edge, utid, data - 1);
  put_reason (edge, utid, data);
  if (!is_finished (edge, row))
    return;
  if (is_blocked (data))
    put_waking (edge, utid, NULL);
  else if (!is_on_its_cpu (edge, utid, data) ||
           !is_finished (edge, task_on (edge, data->thread.cpu)))
    put_turn (edge, utid, WK_STATE_RUNNABLE);
}

void
wk_kernel_close_sched (WkKernelText *text)
{
  const Edge edge = edge_at (text, text->job->range.end - 1, text->job->after, TRUE);
  const WkTrace *trace = text->trace;
  WkRow row;

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    if (is_finished (&edge, row = task_on (&edge, cpu)))
      put_switch (&edge, cpu, trace->data[row].sched.utid, trace->data[row].state, WK_UTID_IDLE,
                  trace->data[row].sched.priority);
  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    if ((row = wk_lane_row_at (trace, states_of (&edge, utid), edge.moment)) != WK_NONE)
      close_state (&edge, utid, row);
}
