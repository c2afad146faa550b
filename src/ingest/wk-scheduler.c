/* What each CPU ran and what state each thread was in. Nothing is inferred before a CPU's or a
 * thread's first event, and what the trace contradicts gets no duration. */

#include "wk-builder-private.h"
#include "wk-three-way.h"
#include "wk-time-sum.h"

#define LOST_END (WK_ROW_UNFINISHED | WK_ROW_CUT)
#define DEAD_STATES (WK_STATE_EXIT_DEAD | WK_STATE_ZOMBIE | WK_STATE_TASK_DEAD)

static gboolean
is_blocked (const WkTask *task)
{
  return task->state_lane != WK_NONE &&
         (task->state.data.state & ~(WK_STATE_RUNNING | WK_STATE_PREEMPTED)) != 0;
}

static gboolean
is_running (const WkTask *task)
{
  return task->state_lane != WK_NONE && task->state.data.state == WK_STATE_RUNNING;
}

static void
end_state (WkBuilder *builder, WkTask *task, WkTime time, WkRowFlags flags)
{
  WkWholeRow *row;

  if (task->holds_blocked)
    wk_lanes_add_row (builder->sink.lanes, task->state_lane, &task->blocked);
  task->holds_blocked = FALSE;
  row = wk_lanes_new_row (builder->sink.lanes, task->state_lane);
  *row = task->state;
  if (task->state.end < 0)
    row->end = time;
  row->data.flags = task->state.data.flags | flags;
}

/* @flags are for the state that ends. A state's end is -1 until it is known. */
G_ALWAYS_INLINE static inline void
enter_state (WkBuilder *builder, WkTask *task, WkTime time, WkRowData data, WkRowFlags flags)
{
  if (G_UNLIKELY (task->state_lane == WK_NONE))
    task->state_lane =
        wk_lanes_add_flat_track (builder->sink.lanes, WK_TRACK_THREAD_STATE, task->utid, 0);
  else if ((data.flags & WK_ROW_WOKEN) && is_blocked (task))
    {
      task->blocked = task->state;
      task->blocked.end = time;
      task->holds_blocked = TRUE;
    }
  else
    end_state (builder, task, time, flags);
  task->state = (WkWholeRow){ time, -1, data };
}

static WkWholeRow *
end_run (WkBuilder *builder, WkCore *core, WkTime time, WkRowFlags flags)
{
  WkWholeRow *row = wk_lanes_new_row (builder->sink.lanes, core->lane);

  *row = core->row;
  row->end = time;
  row->data.flags = flags;
  wk_time_add (&core->running->thread.cpu_time, time - core->row.start);
  core->running = NULL;
  return row;
}

static void
switch_out (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  const WkState state = record->sched.prev_state;
  WkRowData data = { .event = builder->event, .state = state, .thread.cpu = -1 };

  enter_state (builder, task, record->time, data, is_running (task) ? 0 : LOST_END);
  if (G_UNLIKELY (task->is_being_sampled))
    wk_handle_off_cpu (builder, record, task);
  if (state & DEAD_STATES)
    task->thread.end = task->gone = record->time;
  if (state & WK_STATE_IDLE)
    task->thread.is_kernel = TRUE;
}

static void
switch_in (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  WkRowData data = { .event = builder->event,
                     .state = WK_STATE_RUNNING,
                     .thread.cpu = record->cpu };

  enter_state (builder, task, record->time, data, 0);
  task->early_wake.flags = 0;
  task->born_by = WK_RECORD_RAW;
  if (G_UNLIKELY (task->gone >= 0))
    task->thread.end = task->gone = -1;
}

/* No task switch happens inside an interrupt. A real-time kernel does preempt soft ones. */
static void
cut_interrupts (WkBuilder *builder, WkCore *core, WkTime time)
{
  static const WkTrackType types[] = { WK_TRACK_CPU_IRQ, WK_TRACK_CPU_IPI };

  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (G_UNLIKELY (core->stacks[types[i] - WK_TRACK_CPU_IRQ].depth > 0))
      wk_stack_cut (&core->stacks[types[i] - WK_TRACK_CPU_IRQ], &builder->sink, 0, time);
}

void
wk_handle_switch (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  WkCore *core = builder->cores[record->cpu];
  WkTask *prev = record->flags & WK_RECORD_TASK_IMPLIED
                     ? task
                     : wk_task_for (builder, record->sched.prev_tid, record->sched.prev_comm);
  WkTask *next = wk_task_for (builder, record->sched.next_tid, record->sched.next_comm);

  if (G_UNLIKELY (core->lane == WK_NONE))
    core->lane = wk_lanes_add_flat_track (builder->sink.lanes, WK_TRACK_CPU_SCHED, record->cpu, 0);
  if (core->running != NULL && core->running->thread.tid == prev->thread.tid)
    end_run (builder, core, record->time, 0)->data.state = record->sched.prev_state;
  else if (core->running != NULL)
    {
      end_run (builder, core, record->time, LOST_END);
      wk_builder_fault (builder, WK_FAULT_SWITCH_MISMATCH);
    }
  cut_interrupts (builder, core, record->time);
  core->running = next;
  core->switched_to = record->sched.next_tid;
  core->row = (WkWholeRow){
    .start = record->time,
    .data = { .event = builder->event, .sched = { next->utid, record->sched.next_priority } },
  };

  if (prev->utid != WK_UTID_IDLE)
    switch_out (builder, record, prev);
  if (next->utid != WK_UTID_IDLE)
    switch_in (builder, record, next);
}

/* For a record whose implied task is not known. */
void
wk_handle_unowned (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  if (record->kind == WK_RECORD_SWITCH)
    builder->cores[record->cpu]->switched_to = record->sched.next_tid;
}

static WkRowFlags
context_of (const WkBuilder *builder, const WkRecord *record)
{
  const WkCore *core = builder->cores[record->cpu];

  if (record->flags & WK_RECORD_CONTEXT_KNOWN)
    return WK_ROW_IRQ_KNOWN | (record->flags & WK_RECORD_IN_INTERRUPT ? WK_ROW_IRQ : 0);
  for (WkTrackType type = WK_TRACK_CPU_IRQ; type <= WK_TRACK_CPU_IPI; type++)
    if (core->stacks[type - WK_TRACK_CPU_IRQ].depth > 0)
      return WK_ROW_IRQ_KNOWN | WK_ROW_IRQ;
  return builder->saw_interrupts ? WK_ROW_IRQ_KNOWN : 0;
}

/* Notes the attempt on the waker's track, and returns the state that it would begin. */
G_ALWAYS_INLINE static inline WkRowData
attempt_wake (WkBuilder *builder, const WkRecord *record, WkTask *waker, const WkTask *wakee)
{
  const WkRowFlags flags = context_of (builder, record);
  WkWholeRow *attempt;

  if (G_UNLIKELY (waker->wake_lane == WK_NONE))
    waker->wake_lane =
        wk_lanes_add_flat_track (builder->sink.lanes, WK_TRACK_THREAD_WAKES, waker->utid, 0);
  attempt = wk_lanes_new_row (builder->sink.lanes, waker->wake_lane);
  *attempt = (WkWholeRow){ record->time, record->time, { builder->event, flags } };
  attempt->data.wakee = wakee->utid;
  return (WkRowData){ builder->event, flags | WK_ROW_WOKEN,
                      .thread = { .waker = waker->utid, record->task.target_cpu } };
}

/* The first wake event that finds a thread blocked makes it runnable. sched_waking may come just
 * before the thread leaves its CPU; the sched_wakeup that follows then often fires in an interrupt
 * on that CPU, so the true waker is kept from the first for the second. */
void
wk_handle_wake (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  WkTask *wakee = wk_task_for (builder, record->task.tid, record->task.name);
  WkRowData early = wakee->early_wake;

  if (wakee->utid == WK_UTID_IDLE)
    return;
  wakee->early_wake.flags = 0;
  if (is_blocked (wakee) || (wakee->state_lane == WK_NONE && wakee != task))
    {
      if (record->kind == WK_RECORD_WAKING || early.flags == 0)
        early = attempt_wake (builder, record, task, wakee);
      early.thread.cpu = record->task.target_cpu;
      enter_state (builder, wakee, record->time, early, 0);
    }
  else if (record->kind == WK_RECORD_WAKING)
    wakee->early_wake = attempt_wake (builder, record, task, wakee);
}

void
wk_handle_birth (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  WkTask *child = record->task.tid != 0 ? wk_task_be_born (builder, record, task) : NULL;

  if (child != NULL)
    enter_state (builder, child, record->time, attempt_wake (builder, record, task, child), 0);
}

/* It comes at the wakeup, before or after the wake event, and describes the wait that ends. */
void
wk_handle_blocked_reason (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  WkTask *waiter = wk_task_find (builder, record->task.tid);
  WkRowData *wait;

  if (waiter == NULL || !(is_blocked (waiter) || waiter->holds_blocked))
    return;
  wait = waiter->holds_blocked ? &waiter->blocked.data : &waiter->state.data;
  wait->flags &= ~WK_ROW_IO_WAIT;
  wait->flags |= WK_ROW_IO_KNOWN | (record->task.io_wait ? WK_ROW_IO_WAIT : 0);
  wait->thread.blocked_function = record->task.name;
}

void
wk_handle_lost (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  WkCore *core = wk_builder_core (builder, record->cpu);
  WkTask *running = core->running;
  WkGap gap = { { core->last_event, record->time }, record->lost, record->cpu };

  wk_summary_count (&builder->summary, WK_FAULT_LOST_EVENTS, MAX (record->lost, 1), builder->event);
  core->switched_to = WK_NO_ID;
  if (core->first_event < 0)
    gap.range.start = builder->n_events > 0 ? builder->summary.bounds.start : record->time;
  if (gap.range.start < gap.range.end)
    g_array_append_val (builder->gaps, gap);
  for (WkTrackType type = WK_TRACK_CPU_IRQ; type <= WK_TRACK_CPU_IPI; type++)
    wk_stack_cut (&core->stacks[type - WK_TRACK_CPU_IRQ], &builder->sink, 0, core->last_event);
  if (running == NULL)
    return;

  /* Who ran after the CPU's last event is not known. */
  end_run (builder, core, core->last_event, LOST_END);
  if (is_running (running) && running->state.data.thread.cpu == record->cpu)
    {
      running->state.end = core->last_event;
      running->state.data.flags |= LOST_END;
    }
}

static int
compare_gaps (gconstpointer a, gconstpointer b)
{
  WkTime first = ((const WkGap *) a)->range.start;
  WkTime second = ((const WkGap *) b)->range.start;

  return WK_THREE_WAY (first, second);
}

void
wk_scheduler_finish (WkBuilder *builder)
{
  const WkRange bounds = builder->summary.bounds;
  const gboolean overran = builder->summary.faults[WK_FAULT_OVERWRITTEN].count > 0;

  for (guint cpu = 0; cpu < builder->n_cores; cpu++)
    {
      WkCore *core = builder->cores[cpu];

      if (core != NULL && core->running != NULL)
        end_run (builder, core, bounds.end, WK_ROW_UNFINISHED);
      /* Each CPU's buffer wraps by itself, so a busier CPU's data starts later. */
      if (core != NULL && overran && core->first_event > bounds.start)
        {
          WkGap gap = { .range = { bounds.start, core->first_event }, .cpu = cpu };

          g_array_append_val (builder->gaps, gap);
        }
    }
  g_array_sort (builder->gaps, compare_gaps);

  for (WkUtid utid = 0; utid < builder->tasks->len; utid++)
    {
      WkTask *task = g_ptr_array_index (builder->tasks, utid);

      if (task->state_lane != WK_NONE && task->gone >= 0)
        end_state (builder, task, MAX (task->gone, task->state.start), LOST_END);
      else if (task->state_lane != WK_NONE)
        end_state (builder, task, bounds.end, WK_ROW_UNFINISHED);
    }
}
