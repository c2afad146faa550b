/* What the kernel's events say: CPUs, threads, states, wakeups, interrupts and binder. */

#include "wk-simulated.h"

static WkRows
cpu_rows (const WkTruth *cpu, WkTrackType type)
{
  return wk_track_rows (cpu->run->trace, wk_trace_cpu_track (cpu->run->trace, cpu->number, type));
}

static WkRows
thread_rows (const WkTrace *trace, WkUtid utid, WkTrackType type)
{
  return wk_track_rows (trace, wk_trace_thread_track (trace, utid, type));
}

static void
every_event_is_kept_under_its_name (void **state)
{
  const WkSimulated *run = *state;
  const WkTrace *trace = run->trace;
  WkTruth whole = wk_truth_named (run, "trace");
  WkTruth events = wk_truth_named (run, "events");
  g_autofree guint32 *counts = g_new0 (guint32, trace->n_event_types);

  wk_truth_expect (&whole, "events", trace->n_events);
  wk_truth_expect (&whole, "start", trace->summary->bounds.start);
  wk_truth_expect (&whole, "end", trace->summary->bounds.end);
  for (WkEventId event = 0; event < trace->n_events; event++)
    counts[wk_trace_event (trace, event).type]++;
  for (guint type = 0; type < trace->n_event_types; type++)
    {
      assert_int_equal (trace->event_types[type].count, counts[type]);
      if (counts[type] > 0)
        wk_truth_expect (&events, wk_trace_string (trace, trace->event_types[type].name),
                         counts[type]);
    }
}

static void
a_healthy_trace_has_no_fault_but_unfinished_sections (void **state)
{
  const WkSimulated *run = *state;

  for (WkFault fault = 0; fault < WK_N_FAULTS; fault++)
    if (fault != WK_FAULT_SLICE_UNFINISHED && run->trace->summary->faults[fault].count != 0)
      fail_msg ("%s was counted", wk_fault_info (fault)->id);
  assert_int_equal (run->trace->n_gaps, 0);
}

static void
each_cpu_runs_for_its_true_time (void **state)
{
  const WkSimulated *run = *state;
  const WkTrace *trace = run->trace;

  for (WkTruth cpu = { run }; wk_truth_next (&cpu, "cpu");)
    {
      WkRows rows = cpu_rows (&cpu, WK_TRACK_CPU_SCHED);
      WkTime running = 0;

      for (WkRow row = rows.first; row < rows.end; row++)
        if (trace->data[row].sched.utid != WK_UTID_IDLE)
          running += wk_row_end (trace, row) - wk_row_start (trace, row);
      wk_truth_expect (&cpu, "switches", rows.end - rows.first);
      wk_truth_expect (&cpu, "running", running);
    }
}

static void
each_cpu_has_its_frequencies_limits_and_idle_states (void **state)
{
  for (WkTruth cpu = { *state }; wk_truth_next (&cpu, "cpu");)
    {
      wk_truth_expect_samples (&cpu, "frequency_", cpu_rows (&cpu, WK_TRACK_CPU_FREQUENCY));
      wk_truth_expect_samples (&cpu, "min_limit_", cpu_rows (&cpu, WK_TRACK_CPU_MIN_LIMIT));
      wk_truth_expect_samples (&cpu, "max_limit_", cpu_rows (&cpu, WK_TRACK_CPU_MAX_LIMIT));
      wk_truth_expect_samples (&cpu, "idle_", cpu_rows (&cpu, WK_TRACK_CPU_IDLE));
      wk_truth_expect_samples (&cpu, "online_", cpu_rows (&cpu, WK_TRACK_CPU_ONLINE));
    }
}

static void
the_three_clusters_are_found (void **state)
{
  const WkSimulated *run = *state;

  assert_int_equal (run->trace->summary->n_clusters, 3);
  for (WkTruth cpu = { run }; wk_truth_next (&cpu, "cpu");)
    wk_truth_expect (&cpu, "cluster", run->trace->cpus[cpu.number].cluster);
}

static void
interrupts_take_their_true_time (void **state)
{
  for (WkTruth cpu = { *state }; wk_truth_next (&cpu, "cpu");)
    {
      wk_truth_expect_slices (&cpu, "irq_", cpu_rows (&cpu, WK_TRACK_CPU_IRQ));
      wk_truth_expect_slices (&cpu, "softirq_", cpu_rows (&cpu, WK_TRACK_CPU_SOFTIRQ));
      wk_truth_expect_slices (&cpu, "ipi_", cpu_rows (&cpu, WK_TRACK_CPU_IPI));
    }
}

static void
work_items_take_their_true_time (void **state)
{
  const WkSimulated *run = *state;

  for (WkTruth thread = { run }; wk_truth_next (&thread, "thread");)
    wk_truth_expect_slices (&thread, "workqueue_",
                            thread_rows (run->trace,
                                         g_array_index (run->utids, WkUtid, thread.number),
                                         WK_TRACK_THREAD_WORKQUEUE));
}

static void
threads_have_their_names_processes_and_lifetimes (void **state)
{
  const WkSimulated *run = *state;
  const WkTrace *trace = run->trace;

  for (WkTruth truth = { run }; wk_truth_next (&truth, "thread");)
    {
      WkUtid utid = g_array_index (run->utids, WkUtid, truth.number);
      const WkThread *thread;

      if (utid == WK_NONE)
        continue;
      thread = &trace->threads[utid];
      wk_truth_expect_text (&truth, "name", wk_trace_string (trace, thread->name));
      wk_truth_expect (&truth, "exited", thread->end);
      wk_truth_expect (&truth, "running", thread->cpu_time);
      if (run->form->has_pids && thread->cpu_time > 0)
        assert_int_not_equal (thread->upid, WK_NONE);
      if (thread->upid != WK_NONE)
        wk_truth_expect (&truth, "pid", trace->processes[thread->upid].pid);
      if (run->form->has_dump)
        wk_truth_expect_text (&truth, "process",
                              wk_trace_string (trace, trace->processes[thread->upid].name));
    }
}

static void
threads_spend_their_true_time_in_each_state (void **state)
{
  static const struct
  {
    const char *key;
    WkState state;
    WkRowFlags io_wait;
  } states[] = {
    { "running", WK_STATE_RUNNING },
    { "runnable", WK_STATE_RUNNABLE },
    { "preempted", WK_STATE_PREEMPTED },
    { "sleeping", WK_STATE_SLEEPING },
    { "uninterruptible", WK_STATE_UNINTERRUPTIBLE },
    { "io_wait", WK_STATE_UNINTERRUPTIBLE, WK_ROW_IO_WAIT },
    { "idle", WK_STATE_IDLE },
  };
  const WkSimulated *run = *state;
  const WkTrace *trace = run->trace;

  for (WkTruth thread = { run }; wk_truth_next (&thread, "thread");)
    {
      WkRows rows = thread_rows (trace, g_array_index (run->utids, WkUtid, thread.number),
                                 WK_TRACK_THREAD_STATE);

      wk_truth_expect (&thread, "first_seen",
                       rows.first < rows.end ? wk_row_start (trace, rows.first) : -1);
      for (guint i = 0; i < G_N_ELEMENTS (states); i++)
        {
          WkTime total = 0;

          for (WkRow row = rows.first; row < rows.end; row++)
            if (trace->data[row].state == states[i].state &&
                (trace->data[row].flags & WK_ROW_IO_WAIT) == states[i].io_wait)
              total += wk_row_end (trace, row) - wk_row_start (trace, row);
          wk_truth_expect (&thread, states[i].key, total);
        }
    }
}

static void
each_wakeup_has_its_true_waker_and_context (void **state)
{
  const WkSimulated *run = *state;
  const WkTrace *trace = run->trace;
  gint64 unexplained = 0;

  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    {
      WkRows rows = thread_rows (trace, utid, WK_TRACK_THREAD_STATE);

      for (WkRow row = rows.first; row < rows.end; row++)
        unexplained += (trace->data[row].flags & WK_ROW_WOKEN) != 0;
    }

  for (WkTruth pair = { run }; wk_truth_next (&pair, "wakeup");)
    {
      WkRows rows = thread_rows (trace, wk_truth_thread (&pair, "woken"), WK_TRACK_THREAD_STATE);
      WkUtid waker = wk_truth_thread (&pair, "waker");
      gint64 count = 0;
      gint64 in_interrupt = 0;

      for (const WkRowData *row = &trace->data[rows.first]; row < &trace->data[rows.end]; row++)
        if ((row->flags & WK_ROW_WOKEN) && row->thread.waker == waker)
          {
            count++;
            in_interrupt += (row->flags & WK_ROW_IRQ) != 0;
          }
      wk_truth_expect (&pair, "count", count);
      wk_truth_expect (&pair, "in_interrupt", in_interrupt);
      unexplained -= count;
    }
  assert_int_equal (unexplained, 0);
}

static void
each_binder_call_leads_to_its_true_server (void **state)
{
  const WkSimulated *run = *state;
  const WkTrace *trace = run->trace;

  for (WkTruth call = { run }; wk_truth_next (&call, "binder");)
    {
      WkRows rows = thread_rows (trace, wk_truth_thread (&call, "client"), WK_TRACK_THREAD_BINDER);
      WkTime start = wk_truth_number (&call, "start");
      WkRow row = rows.first;
      const WkFlow *flow;
      guint n_flows;

      while (row < rows.end && wk_row_start (trace, row) != start)
        row++;
      if (row == rows.end)
        fail_msg ("[%s] has no slice", call.name);
      wk_truth_expect (&call, "duration", wk_row_duration (trace, row));

      flow = wk_row_flows_out (trace, row, &n_flows);
      assert_int_equal (n_flows, wk_truth_number (&call, "server_start") >= 0);
      if (n_flows == 0)
        continue;
      assert_int_equal (wk_row_thread (trace, flow->to), wk_truth_thread (&call, "server"));
      wk_truth_expect (&call, "server_start", wk_row_start (trace, flow->to));
      wk_truth_expect (&call, "server_duration", wk_row_duration (trace, flow->to));
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (every_event_is_kept_under_its_name),
    cmocka_unit_test (a_healthy_trace_has_no_fault_but_unfinished_sections),
    cmocka_unit_test (each_cpu_runs_for_its_true_time),
    cmocka_unit_test (each_cpu_has_its_frequencies_limits_and_idle_states),
    cmocka_unit_test (the_three_clusters_are_found),
    cmocka_unit_test (interrupts_take_their_true_time),
    cmocka_unit_test (work_items_take_their_true_time),
    cmocka_unit_test (threads_have_their_names_processes_and_lifetimes),
    cmocka_unit_test (threads_spend_their_true_time_in_each_state),
    cmocka_unit_test (each_wakeup_has_its_true_waker_and_context),
    cmocka_unit_test (each_binder_call_leads_to_its_true_server),
  };

  return wk_simulated_run (tests, G_N_ELEMENTS (tests));
}
