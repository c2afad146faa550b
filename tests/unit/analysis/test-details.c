#include <string.h>
#include <unistd.h>

#include "details-support.h"
#include "wk-script.h"

static WkDetails *
describe (WkTrace *trace, WkSelectionKind kind, guint32 id)
{
  WkDetails *details = wk_details_new (trace, &(WkSelection){ kind, id }, NULL);

  assert_non_null (details);
  return details;
}

static WkDetails *
describe_row (WkTrace *trace, int tid, WkTrackType type, int usec)
{
  return describe (trace, WK_SELECTION_ROW, wk_find_thread_row (trace, tid, type, AT (usec)));
}

/* 100 wakes 200, which runs, waits for a disk inside "load", and is woken by an interrupt. */
static WkTrace *
load_story (void)
{
  WkScript script = WK_SCRIPT_INIT;

  wk_script_event (&script, 0, 1, 0, "cpu_frequency: state=1800000 cpu_id=1");
  wk_script_switch (&script, 0, 0, 0, "R", 100);
  wk_script_slice (&script, 50, -1, 100, "post <b>&");
  wk_script_waking (&script, 100, 0, 100, 200);
  wk_script_switch (&script, 150, 1, 0, "R", 200);
  wk_script_slice (&script, 200, 1200, 200, "load");
  wk_script_slice (&script, 250, 350, 200, "Task|id=7;url=a=b|toplevel");
  wk_script_switch (&script, 400, 1, 200, "D", 0);
  script.flags = "d.h2";
  wk_script_event (&script, 1000, 0, 100,
                   "sched_blocked_reason: pid=200 iowait=1 caller=read_page+0x1/0x2");
  wk_script_waking (&script, 1000, 0, 100, 200);
  script.flags = "....";
  wk_script_switch (&script, 1100, 1, 0, "R", 200);
  wk_script_switch (&script, 2000, 1, 200, "S", 0);
  return wk_script_load (&script);
}

static void
a_slice_has_exact_times_in_each_state (void **state)
{
  g_autoptr (WkTrace) trace = load_story ();
  g_autoptr (WkDetails) details = describe_row (trace, 200, WK_TRACK_THREAD_SLICES, 200);
  const WkDetail *io = expect (details, "Thread States", "Uninterruptible (I/O)", "600 µs");

  assert_string_equal (details->title, "load");
  assert_int_equal (expect (details, "Time", "Start", "+200 µs")->link.time, AT (200));
  expect (details, "Time", "Timestamp", "1.000200");
  expect (details, "Time", "Duration", "1 ms");
  expect (details, "Time", "Self time", "900 µs");
  expect (details, "Thread States", "Running", "300 µs");
  expect (details, "Thread States", "Runnable", "100 µs");
  assert_string_equal (io->note, "60.0%");
  assert_int_equal (io->state_class, WK_STATE_CLASS_IO_WAIT);
  assert_int_equal (expect (details, "Where", "Thread", "t200 200")->link.selection.id,
                    wk_find_tid (trace, 200));
  expect (details, "Original Line", "", "t200-200 *1.000200: tracing_mark_write: B|200|load");
}

static void
an_open_slice_did_not_finish_and_keeps_its_name_as_it_is (void **state)
{
  g_autoptr (WkTrace) trace = load_story ();
  g_autoptr (WkDetails) details = describe_row (trace, 100, WK_TRACK_THREAD_SLICES, 50);

  assert_string_equal (details->title, "post <b>&");
  expect (details, "Time", "Duration", "Did not finish");
  expect (details, "Woke", "", "t200 200");
}

static void
a_chrome_name_is_split_into_arguments (void **state)
{
  g_autoptr (WkTrace) trace = load_story ();
  g_autoptr (WkDetails) details = describe_row (trace, 200, WK_TRACK_THREAD_SLICES, 250);

  assert_string_equal (details->title, "Task");
  expect (details, "Arguments", "Category", "toplevel");
  expect (details, "Arguments", "url", "a=b");
  expect (details, "Where", "Parent", "load");
}

static void
a_run_links_to_its_waker_and_says_how_it_ran (void **state)
{
  g_autoptr (WkTrace) trace = load_story ();
  WkRow sched = wk_find_row (trace, wk_trace_cpu_track (trace, 1, WK_TRACK_CPU_SCHED), AT (150));
  g_autoptr (WkDetails) on_cpu = describe (trace, WK_SELECTION_ROW, sched);
  g_autoptr (WkDetails) on_thread = describe_row (trace, 200, WK_TRACK_THREAD_STATE, 150);

  assert_int_equal (expect (on_thread, "Wakeup", "Woken by", "t100 100")->link.selection.id,
                    wk_find_thread_row (trace, 100, WK_TRACK_THREAD_STATE, AT (0)));
  expect (on_cpu, "Wakeup", "In slice", "post <b>&");
  expect (on_cpu, "Wakeup", "Wait for a CPU", "50 µs");
  expect (on_cpu, "Task", "Frequency", "1.8*GHz");
  assert_string_equal (expect (on_cpu, "Task", "Priority", "110")->note, "nice -10");
  expect (on_cpu, "Task", "End state", "Uninterruptible (I/O)");
  expect (on_cpu, "Event Fields", "next_pid", "200");
}

static void
a_blocked_state_names_its_function_and_the_bystander (void **state)
{
  g_autoptr (WkTrace) trace = load_story ();
  g_autoptr (WkDetails) details = describe_row (trace, 200, WK_TRACK_THREAD_STATE, 400);

  expect (details, "Task", "Blocked in", "read_page");
  expect (details, "Task", "I/O wait", "Yes");
  expect (details, "Task", "In slice", "load");
  expect (details, "Wakeup", "Woken by", "An interrupt");
  expect (details, "Wakeup", "Interrupted", "t100 100");
  expect (details, "Time", "Next", "Runnable");
}

static void
a_counter_keeps_every_digit_of_its_value_and_its_change (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (WkDetails) details = NULL;
  WkTrackId track = 0;

  wk_script_counter (&script, 0, 100, "big", -G_MAXINT64);
  wk_script_counter (&script, 10, 100, "big", G_MAXINT64);
  wk_script_counter (&script, 35, 100, "big", 0);
  trace = wk_script_load (&script);
  while (trace->tracks[track].type != WK_TRACK_PROCESS_COUNTER)
    track++;
  details = describe (trace, WK_SELECTION_ROW, wk_find_row (trace, track, AT (10)));

  expect (details, "Sample", "Value", "9223372036854775807");
  expect (details, "Sample", "Change", "+18446744073709551614");
  expect (details, "Time", "Held for", "25 µs");
}

static void
a_counters_change_is_also_given_in_its_unit (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (WkDetails) details = NULL;

  wk_script_event (&script, 0, 0, 100, "cpu_frequency: state=1785600 cpu_id=0");
  wk_script_event (&script, 10, 0, 100, "cpu_frequency: state=1036800 cpu_id=0");
  trace = wk_script_load (&script);
  details = describe (
      trace, WK_SELECTION_ROW,
      wk_find_row (trace, wk_trace_cpu_track (trace, 0, WK_TRACK_CPU_FREQUENCY), AT (10)));

  assert_string_equal (expect (details, "Sample", "Change", "-748800 kHz")->note, "-749 MHz");
}

static void
a_late_frame_says_by_how_much_and_links_to_its_slices (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (WkDetails) details = NULL;

  wk_script_counter (&script, 0, 900, "VsyncPeriod", 10 * WK_MSEC);
  wk_script_counter (&script, 0, 900, "VSYNC-app", 1);
  wk_script_slice (&script, 300, 5000, 100, "Choreographer#doFrame 8");
  wk_script_slice (&script, 4000, 6000, 101, "DrawFrames 8");
  wk_script_slice (&script, 7000, 12300, 101, "DrawFrames 8");
  trace = wk_script_load (&script);
  details =
      describe (trace, WK_SELECTION_ROW,
                wk_find_row (trace, trace->processes[wk_find_pid (trace, 100)].frames, AT (300)));

  expect (details, "Time", "Budget", "10 ms");
  expect (details, "Time", "Late by", "2 ms");
  expect (details, "Frame", "Vsync id", "8");
  expect (details, "Frame", "Start delay", "300 µs");
  expect (details, "Path", "UI thread", "Choreographer#doFrame 8");
  assert_string_equal (expect (details, "Path", "Rendering", "DrawFrames 8")->note, "2 ms");
}

static void
a_lock_wait_links_to_its_owner_and_the_other_waiter (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (WkDetails) details = NULL;

  wk_script_switch (&script, 0, 0, 0, "R", 100);
  wk_script_slice (&script, 5, 500, 100, "save");
  wk_script_slice (&script, 50, 600, 102, "Lock contention on a monitor lock (owner tid: 100)");
  wk_script_slice (&script, 100, 700, 101,
                   "monitor contention with owner main (1) at void a.B.put()(B.java:7) "
                   "waiters=1 blocking from int a.B.get()(B.java:9)");
  trace = wk_script_load (&script);
  details = describe_row (trace, 101, WK_TRACK_THREAD_SLICES, 100);

  assert_int_equal (expect (details, "Lock", "Owner", "t100 100")->link.selection.id,
                    wk_find_thread_row (trace, 100, WK_TRACK_THREAD_STATE, AT (0)));
  expect (details, "Lock", "Owner was", "Running");
  expect (details, "Lock", "Owner’s slice", "save");
  expect (details, "Lock", "Other waiters", "1");
  expect (details, "Lock", "", "t102 102");
  assert_string_equal (expect (details, "Call Sites", "Held in", "a.B.put")->note, "B.java:7");
  assert_string_equal (expect (details, "Call Sites", "Wanted in", "a.B.get")->full,
                       "int a.B.get()");
}

static void
a_binder_reply_has_the_code_and_the_client_of_its_call (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (WkDetails) details = NULL;

  wk_script_event (&script, 10, 0, 100,
                   "binder_transaction: transaction=1 dest_node=1 dest_proc=200 dest_thread=0 "
                   "reply=0 flags=0x10 code=0x1f");
  wk_script_event (&script, 25, 1, 201, "binder_transaction_received: transaction=1");
  wk_script_slice (&script, 30, 40, 201, "AIDL::java::IDemo::ask::server");
  wk_script_counter (&script, 90, 100, "last", 1);
  trace = wk_script_load (&script);
  details = describe_row (trace, 201, WK_TRACK_THREAD_BINDER, 25);

  expect (details, "Binder", "Client", "t100 100");
  expect (details, "Call", "One-way", "No");
  expect (details, "Call", "Code", "31");
  expect (details, "Call", "Method", "IDemo.ask");
  expect (details, "Call", "Received after", "15 µs");
}

static void
threads_and_processes_sum_up_the_whole_trace (void **state)
{
  g_autoptr (WkTrace) trace = load_story ();
  g_autoptr (WkDetails) thread = describe (trace, WK_SELECTION_THREAD, wk_find_tid (trace, 200));
  g_autoptr (WkDetails) process = describe (trace, WK_SELECTION_PROCESS, wk_find_pid (trace, 200));

  expect (thread, "Thread", "CPU time", "1.15 ms");
  expect (thread, "Thread States", "Runnable", "150 µs");
  expect (thread, "Thread States", "No data", "100 µs");
  expect (thread, "Slices", "Longest", "load");
  expect (process, "Busiest Threads", "", "t200 200");
}

static void
an_id_that_the_trace_gives_as_text_has_no_number (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (
      "[{\"ph\":\"X\",\"pid\":\"Browser\",\"tid\":\"UI\",\"ts\":1,\"dur\":5,\"name\":\"draw\"}]");
  const WkUtid utid = wk_row_thread (trace, 0);
  g_autoptr (WkDetails) thread = describe (trace, WK_SELECTION_THREAD, utid);
  g_autoptr (WkDetails) process = describe (trace, WK_SELECTION_PROCESS, trace->threads[utid].upid);
  g_autofree char *of_thread = wk_details_to_text (thread);
  g_autofree char *of_process = wk_details_to_text (process);

  assert_string_equal (thread->title, "UI");
  assert_null (strstr (of_thread, "Thread id"));
  assert_string_equal (process->title, "Browser");
  assert_null (strstr (of_process, "Process id"));
}

static void
a_slice_tells_its_flows_apart_and_gives_no_share_above_the_whole (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_text (
      "{\"ph\":\"X\",\"pid\":1,\"ts\":1e6,\"dur\":2,\"tdur\":26,\"bind_id\":1,\"flow_out\":true}"
      "{\"ph\":\"X\",\"pid\":2,\"ts\":1000010,\"dur\":1,\"bind_id\":1,\"flow_in\":true}"
      "{\"ph\":\"X\",\"pid\":2,\"ts\":1000020,\"dur\":1,\"bind_id\":1,\"flow_in\":true}");
  g_autoptr (WkDetails) details = describe_row (trace, 1, WK_TRACK_THREAD_SLICES, 0);
  g_autofree char *text = wk_details_to_text (details);

  assert_string_equal (expect (details, "Time", "CPU time", "26 µs")->note,
                       "the two clocks disagree");
  assert_non_null (strstr (text, "2, +10 µs"));
  assert_non_null (strstr (text, "2, +20 µs"));
}

static void
an_emptied_file_costs_only_the_original_line (void **state)
{
  g_autofree char *path =
      wk_test_write ("gone.txt", "a-1 [000] .... 1.000000: tracing_mark_write: B|1|kept\n", -1);
  g_autoptr (WkTrace) trace = wk_test_load (path);
  g_autoptr (WkDetails) details = NULL;

  assert_int_equal (truncate (path, 0), 0);
  details = describe_row (trace, 1, WK_TRACK_THREAD_SLICES, 0);

  assert_string_equal (details->title, "kept");
  assert_int_equal (expect (details, "Original Line", "", "*gone.txt*")->style, WK_DETAIL_WARNING);
}

static void
nothing_selected_or_a_cancelled_request_has_no_details (void **state)
{
  g_autoptr (WkTrace) trace = load_story ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  g_cancellable_cancel (cancellable);
  assert_null (wk_details_new (trace, &(WkSelection){ WK_SELECTION_NONE }, NULL));
  assert_null (wk_details_new (trace, &(WkSelection){ WK_SELECTION_ROW, trace->n_rows }, NULL));
  assert_null (wk_details_new (trace, &(WkSelection){ WK_SELECTION_ROW, 0 }, cancellable));
}

static void
check_sound (WkTrace *trace, WkSelectionKind kind, guint32 id)
{
  const guint32 counts[] = {
    [WK_SELECTION_NONE] = G_MAXUINT32,           [WK_SELECTION_ROW] = trace->n_rows,
    [WK_SELECTION_EVENT] = trace->n_events,      [WK_SELECTION_THREAD] = trace->n_threads,
    [WK_SELECTION_PROCESS] = trace->n_processes,
  };
  g_autoptr (WkDetails) details = describe (trace, kind, id);

  for (guint i = 0; i < details->sections->len; i++)
    {
      const GArray *fields = g_array_index (details->sections, WkDetailSection, i).fields;
      double shares = 0;

      for (guint j = 0; j < fields->len; j++)
        {
          const WkDetail *field = &g_array_index (fields, WkDetail, j);
          const WkSelection *target = &field->link.selection;

          assert_true (g_utf8_validate (field->value, -1, NULL));
          assert_true (target->kind == WK_SELECTION_NONE || target->id < counts[target->kind]);
          shares += field->share;
        }
      assert_true (shares == 0 || ABS (shares - 1) < 1e-9);
    }
}

static void
everything_in_a_trace_has_details_whose_links_lead_somewhere (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 2");

  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    {
      check_sound (trace, WK_SELECTION_ROW, lane->first);
      check_sound (trace, WK_SELECTION_ROW, lane->first + (lane->end - lane->first) / 2);
      check_sound (trace, WK_SELECTION_ROW, lane->end - 1);
    }
  for (WkEventId event = 0; event < trace->n_events; event += 97)
    check_sound (trace, WK_SELECTION_EVENT, event);
  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    check_sound (trace, WK_SELECTION_THREAD, utid);
  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    check_sound (trace, WK_SELECTION_PROCESS, upid);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_slice_has_exact_times_in_each_state),
    cmocka_unit_test (an_open_slice_did_not_finish_and_keeps_its_name_as_it_is),
    cmocka_unit_test (a_chrome_name_is_split_into_arguments),
    cmocka_unit_test (a_run_links_to_its_waker_and_says_how_it_ran),
    cmocka_unit_test (a_blocked_state_names_its_function_and_the_bystander),
    cmocka_unit_test (a_counter_keeps_every_digit_of_its_value_and_its_change),
    cmocka_unit_test (a_counters_change_is_also_given_in_its_unit),
    cmocka_unit_test (a_late_frame_says_by_how_much_and_links_to_its_slices),
    cmocka_unit_test (a_lock_wait_links_to_its_owner_and_the_other_waiter),
    cmocka_unit_test (a_binder_reply_has_the_code_and_the_client_of_its_call),
    cmocka_unit_test (threads_and_processes_sum_up_the_whole_trace),
    cmocka_unit_test (an_id_that_the_trace_gives_as_text_has_no_number),
    cmocka_unit_test (a_slice_tells_its_flows_apart_and_gives_no_share_above_the_whole),
    cmocka_unit_test (an_emptied_file_costs_only_the_original_line),
    cmocka_unit_test (nothing_selected_or_a_cancelled_request_has_no_details),
    cmocka_unit_test (everything_in_a_trace_has_details_whose_links_lead_somewhere),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
