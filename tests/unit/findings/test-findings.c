#include "wk-findings.h"
#include "wk-script.h"

#define MS 1000
#define WAIT_FOR(owner)                                                                            \
  "monitor contention with owner worker (" #owner ") at void a.B.put()(B.java:7) waiters=0 "       \
  "blocking from int a.B.get()(B.java:9)"

typedef struct
{
  WkTrace *trace;
  WkFindings *findings;
} Survey;

static void
survey_clear (Survey *survey)
{
  wk_findings_free (survey->findings);
  wk_trace_unref (survey->trace);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Survey, survey_clear)

static Survey
survey_of (WkTrace *trace)
{
  return (Survey){ trace, wk_findings_new (trace, NULL) };
}

/* Fails unless the finding at @place matches the two patterns, and returns it. */
static const WkFinding *
expect (const WkFindings *findings, guint place, const char *title, const char *detail)
{
  const WkFinding *finding;

  assert_in_range (place + 1, 1, findings->all->len);
  finding = findings->all->pdata[place];
  if (!g_pattern_match_simple (title, finding->title) ||
      !g_pattern_match_simple (detail, finding->detail))
    fail_msg ("Finding %u is “%s”: %s", place, finding->title, finding->detail);
  return finding;
}

static void
add_frame (WkScript *script, int from, int to, int tid)
{
  wk_script_slice (script, from, to, tid, "Choreographer#doFrame");
  wk_script_slice (script, to - 20, to - 10, tid, "queueBuffer");
}

/* @tid runs on the CPU of its hundreds. A @waker of 0 is a timer. */
static void
add_sleep (WkScript *script, int from, int to, int tid, const char *state, int waker)
{
  wk_script_switch (script, from, tid / 100, tid, state, 0);
  wk_script_waking (script, to, 0, waker, tid);
  wk_script_switch (script, to, tid / 100, 0, "R", tid);
}

static WkScript
start_script (void)
{
  WkScript script = WK_SCRIPT_INIT;

  wk_script_switch (&script, 0, 1, 0, "R", 100);
  return script;
}

static void
add_call (WkScript *script, int from, int to, int client, int server)
{
  wk_script_call (script, (int[]){ from, from + 1, to - 2, to }, client, server, "ask");
  add_sleep (script, from + 1, to - 1, client, "S", server);
}

static void
late_frames_are_grouped_by_cause_and_ranked_by_their_overrun (void **state)
{
  WkScript script = start_script ();

  add_frame (&script, 1 * MS, 41 * MS, 100);
  for (int from = 100 * MS; from <= 200 * MS; from += 100 * MS)
    {
      add_frame (&script, from, from + 30 * MS, 100);
      wk_script_slice (&script, from + MS, from + 29 * MS, 100, "nap");
      add_sleep (&script, from + 2 * MS, from + 28 * MS, 100, "S", 0);
    }
  add_frame (&script, 300 * MS, 305 * MS, 100);
  wk_script_slice (&script, 400 * MS, 490 * MS, 100, "Choreographer#doFrame");

  g_auto (Survey) survey = survey_of (wk_script_load (&script));
  const WkTime budget = survey.trace->frames[0].budget;

  assert_int_equal (expect (survey.findings, 0, "2 late frames in t100 100: Sleep",
                            "*52 ms asleep in “nap”*26 ms of a frame’s 30 ms.")
                        ->lost,
                    2 * (30 * WK_MSEC - budget));
  assert_int_equal (expect (survey.findings, 1, "1 late frame in *: Own work", "*")->lost,
                    40 * WK_MSEC - budget);
  assert_int_equal (survey.findings->all->len, 2);
  assert_int_equal (survey.findings->n_frames, 4);
  assert_int_equal (survey.findings->n_late_frames, 3);
}

static void
a_frame_that_waited_for_the_one_before_joins_it_and_no_time_is_lost_twice (void **state)
{
  WkScript script = start_script ();

  wk_script_switch (&script, 0, 2, 0, "R", 101);
  wk_script_slice (&script, 1 * MS, 2 * MS, 100, "Choreographer#doFrame 1");
  wk_script_slice (&script, 2 * MS, 60 * MS, 101, "DrawFrames 1");
  wk_script_slice (&script, 58 * MS, 59 * MS, 101, "queueBuffer");
  wk_script_slice (&script, 18 * MS, 62 * MS, 100, "Choreographer#doFrame 2");
  add_sleep (&script, 19 * MS, 61 * MS, 100, "S", 101);
  wk_script_slice (&script, 60 * MS + 1, 64 * MS, 101, "DrawFrames 2");
  wk_script_slice (&script, 62 * MS, 63 * MS, 101, "queueBuffer");

  g_auto (Survey) survey = survey_of (wk_script_load (&script));

  assert_int_equal (
      expect (survey.findings, 0, "2 late frames*Own work", "*1 more was late*")->lost,
      63 * WK_MSEC - survey.trace->frames[0].budget);
}

static void
without_scheduling_a_late_frame_names_its_slice_and_what_to_record (void **state)
{
  WkScript script = WK_SCRIPT_INIT;

  add_frame (&script, 0, 40 * MS, 100);
  wk_script_slice (&script, MS, 16 * MS, 100, "inflate");
  wk_script_slice (&script, 17 * MS, 29 * MS, 100, "measure");

  g_auto (Survey) survey = survey_of (wk_script_load (&script));

  expect (survey.findings, 0, "1 late frame in *: Cause unknown, as the trace has no scheduling",
          "*of unknown cause (15 ms in “inflate”, running or waiting)*“sched”.");
}

static void
a_startup_counts_whole_and_its_phases_tile_it (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  WkTime time = AT (0);

  script.comm = "system_server";
  wk_script_event (&script, 0, 0, 200, "tracing_mark_write: S|200|launching: demo.app|0");
  wk_script_event (&script, 300 * MS, 0, 200, "tracing_mark_write: F|200|launching: demo.app|0");
  script.comm = "demo.app";
  wk_script_slice (&script, 20 * MS, 200 * MS, 100, "bindApplication");
  wk_script_slice (&script, 210 * MS, 250 * MS, 100, "activityStart");
  wk_script_slice (&script, 255 * MS, 270 * MS, 100, "activityResume");

  g_auto (Survey) survey = survey_of (wk_script_load (&script));
  const WkFinding *finding = expect (survey.findings, 0, "Cold start of demo.app", "300 ms*");

  assert_int_equal (finding->lost, 300 * WK_MSEC);
  assert_int_equal (survey.findings->longest_startup, 300 * WK_MSEC);
  assert_true (finding->instances->len >= 3);
  for (guint i = 0; i < finding->instances->len; i++)
    {
      assert_int_equal (g_array_index (finding->instances, WkInstance, i).range.start, time);
      time = g_array_index (finding->instances, WkInstance, i).range.end;
    }
  assert_int_equal (time, AT (300 * MS));
}

static void
a_touch_loses_what_it_waits_beyond_two_frames (void **state)
{
  WkScript script = start_script ();

  wk_script_slice (&script, MS, 91 * MS, 100, "deliverInputEvent");
  add_frame (&script, 92 * MS, 95 * MS, 100);

  g_auto (Survey) survey = survey_of (wk_script_load (&script));

  assert_in_range (expect (survey.findings, 0, "1 slow touch in t100 100", "*")->lost, 56 * WK_MSEC,
                   58 * WK_MSEC);
}

static void
a_lock_costs_no_more_than_its_frame_lost (void **state)
{
  WkScript script = start_script ();

  wk_script_switch (&script, 0, 2, 0, "R", 101);
  add_frame (&script, MS, 41 * MS, 100);
  wk_script_slice (&script, 2 * MS, 39 * MS, 100, WAIT_FOR (101));
  add_sleep (&script, 3 * MS, 38 * MS, 100, "S", 101);

  g_auto (Survey) survey = survey_of (wk_script_load (&script));
  const WkFinding *frames = expect (survey.findings, 0, "*: Waiting for a lock", "*");
  const WkFinding *lock = expect (survey.findings, 1, "Lock contention at a.B.get in t100 100",
                                  "It took 37 ms on t100 100: 35 ms*t101 101 held in a.B.put*");

  assert_int_equal (lock->lost, frames->lost);
  assert_int_equal (lock->total, 37 * WK_MSEC);
}

static void
a_binder_call_in_a_late_frame_is_listed_and_a_longer_idle_poll_is_not (void **state)
{
  WkScript script = start_script ();

  add_frame (&script, MS, 41 * MS, 100);
  add_call (&script, 2 * MS, 32 * MS, 100, 201);
  add_call (&script, 50 * MS, 900 * MS, 301, 401);

  g_auto (Survey) survey = survey_of (wk_script_load (&script));

  assert_int_equal (
      expect (survey.findings, 1, "Binder calls of IDemo.ask from t100*200", "*")->total,
      30 * WK_MSEC);
  assert_int_equal (survey.findings->all->len, 2);
}

static void
without_frames_a_main_threads_io_is_lost_and_a_workers_is_not (void **state)
{
  WkScript script = start_script ();

  for (int tid = 100; tid <= 201; tid += 101)
    {
      add_sleep (&script, 10 * MS, 10 * MS + tid * 100, tid, "D", 0);
      wk_script_event (&script, 10 * MS + tid * 100 - 1, 0, 0,
                       "sched_blocked_reason: pid=%d iowait=1 caller=read_page+0x1/0x2", tid);
    }

  g_auto (Survey) survey = survey_of (wk_script_load (&script));

  assert_true (survey.findings->by_main_threads);
  assert_int_equal (expect (survey.findings, 0, "I/O on the main thread of t100 100", "*")->lost,
                    10 * WK_MSEC);
  assert_int_equal (survey.findings->all->len, 1);
}

static void
a_frequency_limit_costs_the_part_of_the_work_that_it_slowed (void **state)
{
  WkScript script = start_script ();

  wk_script_event (&script, 0, 1, 100, "cpu_frequency: state=2000000 cpu_id=1");
  wk_script_event (&script, 10, 1, 100, "cpu_frequency_limits: min=300000 max=1000000 cpu_id=1");
  wk_script_event (&script, 10, 1, 100, "cpu_frequency: state=1000000 cpu_id=1");
  add_frame (&script, MS, 41 * MS, 100);

  g_auto (Survey) survey = survey_of (wk_script_load (&script));
  const WkTime lost = expect (survey.findings, 0, "*limited frequency", "*")->lost;

  assert_in_range (expect (survey.findings, 1, "Frequency limit*", "*2 GHz*1 GHz.")->lost,
                   lost / 2 - 5, lost / 2);
}

static void
only_system_servers_core_threads_have_long_messages (void **state)
{
  static const char *const names[] = { "system_server", "android.ui", "backup" };
  WkScript script = WK_SCRIPT_INIT;

  for (int i = 0; i < (int) G_N_ELEMENTS (names); i++)
    {
      script.comm = names[i];
      wk_script_slice (&script, 0, i == 0 ? 31 * MS : 80 * MS, 200 + i, "handle");
    }

  g_auto (Survey) survey = survey_of (wk_script_load (&script));

  expect (survey.findings, 0, "1 long message*android.ui 201", "It took 80 ms*");
  assert_int_equal (survey.findings->all->len, 1);
}

static WkTrace *
load_wakeups (const char *waker, int count, int spacing)
{
  WkScript script = WK_SCRIPT_INIT;

  script.comm = waker;
  for (int i = 0; i < count; i++)
    wk_script_waking (&script, i * spacing + (i > count / 2 ? 5 * MS : 0), 0, 300, 401);
  return wk_script_load (&script);
}

static void
many_close_wakeups_are_a_storm_and_the_recorders_are_overhead (void **state)
{
  g_auto (Survey) storm = survey_of (load_wakeups ("busy", 600, 100));
  g_auto (Survey) recorder = survey_of (load_wakeups ("ps", 600, 100));
  g_auto (Survey) few = survey_of (load_wakeups ("busy", 400, 100));
  g_auto (Survey) slow = survey_of (load_wakeups ("busy", 600, 2 * MS));

  assert_false (
      expect (storm.findings, 0, "Wakeup storm: busy 300 *401", "600 wakeups*")->is_overhead);
  assert_true (expect (recorder.findings, 0, "Tracing overhead: ps 300 *", "*")->is_overhead);
  assert_int_equal (few.findings->all->len + slow.findings->all->len, 0);
}

static void
a_storm_costs_what_its_threads_took_from_a_frame_during_its_bursts (void **state)
{
  static const int bursts[][2] = { { 0, 60 }, { 100, 170 }, { 300, 380 } };
  WkScript script = start_script ();

  add_frame (&script, MS, 201 * MS, 100);
  wk_script_switch (&script, 50 * MS, 1, 100, "R+", 401);
  wk_script_switch (&script, 110 * MS, 1, 401, "S", 100);
  for (guint i = 0; i < G_N_ELEMENTS (bursts); i++)
    for (int time = bursts[i][0] * MS; time <= bursts[i][1] * MS; time += 100)
      wk_script_waking (&script, time, 0, 300, 401);

  g_auto (Survey) survey = survey_of (wk_script_load (&script));
  const WkFinding *storm = expect (survey.findings, 1, "Wakeup storm*", "*");

  assert_int_equal (storm->count, 3);
  assert_int_equal (storm->lost, 20 * WK_MSEC);
}

static void
time_in_which_the_recorder_had_the_cpu_is_overhead (void **state)
{
  WkScript script = start_script ();

  add_frame (&script, MS, 41 * MS, 100);
  wk_script_event (&script, 2 * MS, 1, 100,
                   "sched_switch: prev_comm=t100 prev_pid=100 prev_prio=120 prev_state=R+ ==> "
                   "next_comm=traced next_pid=500 next_prio=100");
  script.comm = "traced";
  wk_script_event (&script, 12 * MS, 1, 500,
                   "sched_switch: prev_comm=traced prev_pid=500 prev_prio=100 prev_state=S ==> "
                   "next_comm=t100 next_pid=100 next_prio=120");

  g_auto (Survey) survey = survey_of (wk_script_load (&script));
  const WkFinding *finding = expect (survey.findings, 1, "Tracing overhead*", "*10 ms*traced 500.");

  assert_true (finding->is_overhead);
  assert_int_equal (finding->lost, 10 * WK_MSEC);
}

static void
a_long_open_section_is_listed_but_not_a_recent_one_or_a_state_of_the_system (void **state)
{
  WkScript script = WK_SCRIPT_INIT;

  wk_script_slice (&script, 0, -1, 101, "upload");
  wk_script_event (&script, 0, 0, 200, "tracing_mark_write: S|200|focused app|0");
  wk_script_slice (&script, 900 * MS, -1, 102, "recent");

  g_auto (Survey) survey = survey_of (wk_script_load (&script));

  expect (survey.findings, 0, "1 long section did not finish", "“upload” in t101 101 *900 ms*");
}

static void
sums_over_a_trace_of_a_century_stop_at_the_latest_time (void **state)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (Survey) survey = { 0 };
  const WkFinding *finding;

  for (int tid = 1; tid <= 3; tid++)
    g_string_append_printf (
        text,
        "<idle>-0 (0) [%d] .... 1.000000: sched_switch: prev_comm=idle prev_pid=0 "
        "prev_prio=120 prev_state=R ==> next_comm=a next_pid=%d next_prio=120\n"
        "a-%d (1) [%d] .... 1.000000: tracing_mark_write: B|1|open\n",
        tid, tid, tid, tid);
  g_string_append (text, "a-1 (1) [1] .... 4000000000.000000: tracing_mark_write: C|1|n|1\n");
  survey = survey_of (wk_test_load_text (text->str));

  finding = expect (survey.findings, 0, "*", "*");
  assert_int_equal (finding->kind, WK_FINDING_UNFINISHED);
  assert_int_equal (finding->count, 3);
  assert_int_equal (finding->total, WK_TIME_MAX);
  assert_int_equal (
      survey.trace->processes[survey.trace->threads[wk_trace_find_thread (survey.trace, 1, 0)].upid]
          .cpu_time,
      WK_TIME_MAX);
}

static void
lost_events_are_a_finding (void **state)
{
  WkScript script = start_script ();

  g_string_append (script.text, "CPU:1 [LOST 25 EVENTS]\n");
  wk_script_switch (&script, 10 * MS, 1, 100, "S", 0);

  g_auto (Survey) survey = survey_of (wk_script_load (&script));

  assert_int_equal (expect (survey.findings, 0, "The trace is incomplete", "*")->count, 1);
}

static void
a_process_that_is_not_asked_about_has_no_findings_or_frames (void **state)
{
  WkScript script = start_script ();
  g_autoptr (GArray) asked = g_array_new (FALSE, FALSE, sizeof (WkUpid));

  add_frame (&script, MS, 21 * MS, 100);
  add_frame (&script, MS, 91 * MS, 200);

  g_autoptr (WkTrace) trace = wk_script_load (&script);
  g_autoptr (WkFindings) findings = wk_findings_new_for (
      trace, g_array_append_vals (asked, &(WkUpid){ wk_find_pid (trace, 100) }, 1), NULL);

  expect (findings, 0, "1 late frame in t100 100*", "*");
  assert_int_equal (findings->all->len, 1);
  assert_int_equal (findings->n_frames, 1);
}

static void
a_cancelled_survey_gives_nothing (void **state)
{
  g_autoptr (WkTrace) trace = load_wakeups ("busy", 1, 1);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  g_cancellable_cancel (cancellable);
  assert_null (wk_findings_new (trace, cancellable));
}

static void
the_first_finding_on_two_real_traces_is_the_known_cause (void **state)
{
  g_auto (Survey) list = survey_of (wk_test_load_shared ("corpus/systrace/list-jank.html.gz"));
  g_auto (Survey) home = survey_of (wk_test_load_shared ("corpus/systrace/launcher.html.gz"));

  expect (list.findings, 0, "17 late frames in sample.tencent.matrix*", "*asleep in “obtainView”*");
  expect (home.findings, 0, "*com.miui.home 3553: Work on a little core",
          "*RenderThread 3690*bigger one was idle*had to wait for the frames before*");
}

static void
send_call (WkScript *script, int usec)
{
  wk_script_event (script, usec, 1, 100,
                   "binder_transaction: transaction=1 dest_node=1 dest_proc=200 dest_thread=0 "
                   "reply=0 flags=0x0 code=0x1");
}

static void
a_frame_a_call_and_a_launch_that_hang_to_the_end_all_count (void **state)
{
  WkScript script = start_script ();
  g_auto (Survey) survey = { 0 };

  wk_script_event (&script, 0, 0, 300, "tracing_mark_write: S|300|launching: demo|0");
  wk_script_slice (&script, 1 * MS, -1, 100, "Choreographer#doFrame");
  send_call (&script, 2 * MS);
  wk_script_switch (&script, 2 * MS, 1, 100, "S", 0);
  wk_script_slice (&script, 399 * MS, 400 * MS, 300, "other");
  survey = survey_of (wk_script_load (&script));

  assert_int_equal (survey.findings->n_late_frames, 1);
  assert_int_equal (survey.findings->longest_startup, 400 * WK_MSEC);
  expect (survey.findings, 0, "1 late frame in *: Binder calls", "*");
  expect (survey.findings, 1, "Binder calls from * that no thread received", "*398 ms*");
}

static void
a_launch_that_hangs_counts_for_its_own_app_and_no_other (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  wk_script_event (&script, 0, 0, 300, "tracing_mark_write: S|300|launching: t100|0");
  wk_script_slice (&script, 1 * MS, -1, 100, "bindApplication");
  wk_script_slice (&script, 399 * MS, 400 * MS, 200, "other");
  trace = wk_script_load (&script);

  for (int pid = 100; pid <= 200; pid += 100)
    {
      const WkUpid upid = wk_find_pid (trace, pid);
      g_autoptr (GArray) asked =
          g_array_append_vals (g_array_new (FALSE, FALSE, sizeof upid), &upid, 1);
      g_autoptr (WkFindings) findings = wk_findings_new_for (trace, asked, NULL);

      assert_int_equal (findings->longest_startup, pid == 100 ? 400 * WK_MSEC : 0);
    }
}

static void
a_failed_call_is_not_blamed_for_a_later_wait_for_a_lock_with_no_owner (void **state)
{
  WkScript script = start_script ();
  g_auto (Survey) survey = { 0 };

  send_call (&script, 1 * MS);
  wk_script_event (&script, 2 * MS, 2, 201, "binder_transaction_received: transaction=1");
  add_frame (&script, 10 * MS, 50 * MS, 100);
  wk_script_slice (&script, 11 * MS, 46 * MS, 100, "Contending for pthread mutex");
  add_sleep (&script, 12 * MS, 45 * MS, 100, "S", 102);
  survey = survey_of (wk_script_load (&script));

  expect (survey.findings, 0, "1 late frame in *: Waiting for a lock", "*");
  assert_true (expect (survey.findings, 1, "Lock contention in *", "*")->lost > 20 * WK_MSEC);
  assert_int_equal (survey.findings->all->len, 2);
}

static void
a_matrix_report_is_a_finding_that_names_its_slowest_method (void **state)
{
  g_auto (Survey) survey = survey_of (wk_test_load_text ("0,1048574,1,800\n1,7,1,700\n1,9,1,90\n"));
  const WkFinding *finding =
      expect (survey.findings, 0, "1 slow call on main*", "It took 800 ms*700 ms in “7”*");

  assert_int_equal (finding->lost, 800 * WK_MSEC);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (late_frames_are_grouped_by_cause_and_ranked_by_their_overrun),
    cmocka_unit_test (a_frame_that_waited_for_the_one_before_joins_it_and_no_time_is_lost_twice),
    cmocka_unit_test (without_scheduling_a_late_frame_names_its_slice_and_what_to_record),
    cmocka_unit_test (a_startup_counts_whole_and_its_phases_tile_it),
    cmocka_unit_test (a_touch_loses_what_it_waits_beyond_two_frames),
    cmocka_unit_test (a_lock_costs_no_more_than_its_frame_lost),
    cmocka_unit_test (a_binder_call_in_a_late_frame_is_listed_and_a_longer_idle_poll_is_not),
    cmocka_unit_test (without_frames_a_main_threads_io_is_lost_and_a_workers_is_not),
    cmocka_unit_test (a_frequency_limit_costs_the_part_of_the_work_that_it_slowed),
    cmocka_unit_test (only_system_servers_core_threads_have_long_messages),
    cmocka_unit_test (many_close_wakeups_are_a_storm_and_the_recorders_are_overhead),
    cmocka_unit_test (a_storm_costs_what_its_threads_took_from_a_frame_during_its_bursts),
    cmocka_unit_test (time_in_which_the_recorder_had_the_cpu_is_overhead),
    cmocka_unit_test (a_long_open_section_is_listed_but_not_a_recent_one_or_a_state_of_the_system),
    cmocka_unit_test (a_frame_a_call_and_a_launch_that_hang_to_the_end_all_count),
    cmocka_unit_test (a_launch_that_hangs_counts_for_its_own_app_and_no_other),
    cmocka_unit_test (a_failed_call_is_not_blamed_for_a_later_wait_for_a_lock_with_no_owner),
    cmocka_unit_test (sums_over_a_trace_of_a_century_stop_at_the_latest_time),
    cmocka_unit_test (lost_events_are_a_finding),
    cmocka_unit_test (a_process_that_is_not_asked_about_has_no_findings_or_frames),
    cmocka_unit_test (a_cancelled_survey_gives_nothing),
    cmocka_unit_test (the_first_finding_on_two_real_traces_is_the_known_cause),
    cmocka_unit_test (a_matrix_report_is_a_finding_that_names_its_slowest_method),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
