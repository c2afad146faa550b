/* The rules of the walk, each on a few threads. Thread 100 is the one that is asked about. */

#include "wk-explanation.h"
#include "wk-script.h"
#include "wk-sql-test.h"

#define MONITOR(owner) "Lock contention on a monitor lock (owner tid: " owner ")"

/* Holds @columns of the steps of thread 100 from @from to @to µs, after each one's length in µs. */
static void
expect (WkTrace *trace, int from, int to, const char *columns, const char *expected)
{
  g_autofree char *sql = g_strdup_printf ("SELECT dur / 1000, %s FROM why(100, %" G_GINT64_FORMAT
                                          ", %" G_GINT64_FORMAT ")",
                                          columns, AT (from), AT (to));
  g_autofree char *found = wk_sql_test_ask (trace, sql, NULL);

  assert_string_equal (found, expected);
}

/* Each thread has the CPU of its last digit. */
static void
run (WkScript *script, int from, int to, int tid, const char *state)
{
  wk_script_switch (script, from, tid % 10, 0, "R", tid);
  wk_script_switch (script, to, tid % 10, tid, state, 0);
}

static void
wake (WkScript *script, int usec, int waker, int wakee)
{
  wk_script_waking (script, usec, waker % 10, waker, wakee);
}

static void
binder (WkScript *script, int sent, int received, int from, int to, int id, gboolean is_reply)
{
  wk_script_event (script, sent, from % 10, from,
                   "binder_transaction: transaction=%d dest_node=1 dest_proc=200 dest_thread=0 "
                   "reply=%d flags=0x0 code=0x1",
                   id, is_reply);
  wk_script_event (script, received, to % 10, to, "binder_transaction_received: transaction=%d",
                   id);
}

static WkExplanation *
explain (const WkTrace *trace, int from, int to)
{
  const WkQuestion question =
      wk_question_of_span (wk_find_tid (trace, 100), (WkRange){ AT (from), AT (to) });

  return wk_explain (trace, &question, 1, NULL);
}

static void
a_sleep_is_its_wakers_time_unless_an_interrupt_woke_it (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  run (&script, 0, 10, 100, "S");
  run (&script, 0, 200, 101, "S");
  wk_script_slice (&script, 20, 30, 101, "job");
  wake (&script, 40, 101, 100);
  run (&script, 45, 50, 100, "D");
  script.flags = "d.h.";
  wake (&script, 70, 101, 100);
  run (&script, 70, 200, 100, "S");
  trace = wk_script_load (&script);

  expect (trace, -5, 80, "kind, chain, via, slice, cause",
          "5|unknown|100||NULL|unknown;10|running|100||NULL|own_work;"
          "10|running|100,101|wakeup|NULL|wait;10|running|100,101|wakeup|job|wait;"
          "10|running|100,101|wakeup|NULL|wait;5|runnable|100||NULL|cpu_contention;"
          "5|running|100||NULL|own_work;20|uninterruptible|100||NULL|sleep;"
          "10|running|100||NULL|own_work;");
}

static void
a_looper_between_its_slices_is_idle_and_io_is_not_followed (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  run (&script, 0, 10, 100, "S");
  run (&script, 0, 200, 101, "S");
  wake (&script, 20, 101, 100);
  run (&script, 20, 30, 100, "D");
  wk_script_slice (&script, 25, 60, 100, "read");
  wake (&script, 50, 101, 100);
  wk_script_event (&script, 50, 1, 101,
                   "sched_blocked_reason: pid=100 iowait=1 caller=wait_on_page+0x1/0x2");
  run (&script, 50, 200, 100, "S");
  trace = wk_script_load (&script);

  expect (trace, 10, 20, "kind, chain", "10|idle|100;");
  expect (trace, 30, 50, "kind, chain, slice, blocked_function, cause",
          "20|io|100|read|wait_on_page|io;");
}

/* 101 holds the lock. It hands it to 102, which had asked first, and that hands it to 100. */
static void
a_lock_is_followed_through_each_of_its_holders (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (WkExplanation) explanation = NULL;

  run (&script, 0, 200, 101, "S");
  wk_script_slice (&script, 1, 199, 101, "hold");
  run (&script, 0, 10, 102, "S");
  wk_script_slice (&script, 5, 82, 102, MONITOR ("101"));
  run (&script, 0, 20, 100, "S");
  wk_script_slice (&script, 15, 101, 100, MONITOR ("101"));
  wake (&script, 80, 101, 102);
  run (&script, 82, 200, 102, "S");
  wake (&script, 100, 102, 100);
  run (&script, 100, 200, 100, "S");
  trace = wk_script_load (&script);

  expect (
      trace, 20, 100, "kind, chain, via, cause",
      "60|running|100,101|lock|lock;2|runnable|100,102|lock|lock;18|running|100,102|lock|lock;");
  explanation = explain (trace, 20, 100);
  assert_string_equal (explanation->summary, "80 µs in all: 60 µs waiting for a lock that t101 101 "
                                             "held (t101 101 spent 60 µs running “hold”).");
  assert_int_equal (explanation->threads->len, 3);
}

static void
threads_that_wait_for_each_other_end_the_chain (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  run (&script, 0, 10, 100, "S");
  wk_script_slice (&script, 5, -1, 100, MONITOR ("101"));
  run (&script, 0, 30, 101, "S");
  wk_script_slice (&script, 30 - 1, -1, 101, MONITOR ("100"));
  run (&script, 0, 100, 103, "S");
  trace = wk_script_load (&script);

  expect (trace, 30, 100, "kind, chain, via", "70|sleep|100,101|lock;");
}

/* The reply wakes the client from another thread, which is not the one to follow. */
static void
a_binder_call_is_its_servers_time_and_splits_into_three (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;
  g_autofree char *call = NULL;

  run (&script, 0, 12, 100, "S");
  run (&script, 0, 200, 201, "S");
  run (&script, 0, 200, 203, "S");
  binder (&script, 10, 20, 100, 201, 1, FALSE);
  wk_script_slice (&script, 25, 55, 201, "AIDL::java::IDemo::ask::server");
  binder (&script, 60, 65, 201, 100, 2, TRUE);
  wake (&script, 62, 203, 100);
  run (&script, 62, 200, 100, "S");
  trace = wk_script_load (&script);

  expect (trace, 12, 62, "chain, via, slice",
          "8|100,201|binder|NULL;5|100,201|binder|binder reply;"
          "30|100,201|binder|AIDL::java::IDemo::ask::server;5|100,201|binder|binder reply;"
          "2|100,201|binder|NULL;");
  call = wk_sql_test_ask (trace,
                          "SELECT client_tid, server_tid, method, one_way, dur, delivery_dur, "
                          "server_dur, return_dur FROM binder_call",
                          NULL);
  assert_string_equal (call, "100|201|IDemo.ask|0|55000|10000|40000|5000;");
}

static void
a_wait_for_a_cpu_names_who_had_it_and_whether_another_was_idle (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  wk_script_switch (&script, 0, 0, 0, "R", 100);
  wk_script_switch (&script, 10, 0, 100, "R+", 310);
  wk_script_switch (&script, 40, 0, 310, "S", 320);
  wk_script_switch (&script, 50, 0, 320, "S", 100);
  run (&script, 0, 25, 101, "S");
  run (&script, 90, 100, 101, "S");
  trace = wk_script_load (&script);

  expect (trace, 10, 50, "kind, cpu, on_cpu_tid, idle_other_cpu",
          "15|runnable|0|310|0;15|runnable|0|310|1;10|runnable|0|320|1;");
}

static void
frequency (WkScript *script, int usec, int first_cpu, int kilohertz)
{
  for (int cpu = first_cpu; cpu < first_cpu + 2; cpu++)
    wk_script_event (script, usec, cpu, 0, "cpu_frequency: state=%d cpu_id=%d", kilohertz, cpu);
}

static void
running_time_tells_its_cluster_its_frequency_and_a_limit_that_binds (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  frequency (&script, 0, 0, 1000000);
  frequency (&script, 5000, 2, 2000000);
  run (&script, 10000, 90000, 100, "S");
  run (&script, 10000, 20000, 102, "S");
  run (&script, 10000, 90000, 103, "S");
  wk_script_event (&script, 30000, 0, 100, "cpu_frequency_limits: min=300000 max=600000 cpu_id=0");
  frequency (&script, 30000, 0, 600000);
  frequency (&script, 40000, 0, 300000);
  trace = wk_script_load (&script);

  expect (trace, 10000, 50000, "cluster, freq, freq_limit, idle_bigger_cpu, cause",
          "10000|0|1000000|NULL|0|own_work;10000|0|1000000|NULL|1|little_core;"
          "10000|0|600000|600000|1|frequency_limit;10000|0|300000|NULL|1|little_core;");
}

static void
time_in_which_events_were_lost_is_unknown_and_says_so (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (WkExplanation) explanation = NULL;

  run (&script, 0, 10, 100, "S");
  run (&script, 11, 20, 101, "S");
  g_string_append (script.text, "CPU:1 [LOST 7 EVENTS]\n");
  run (&script, 60, 100, 101, "S");
  trace = wk_script_load (&script);

  expect (trace, 10, 70, "kind", "10|sleep;40|unknown;10|sleep;");
  explanation = explain (trace, 10, 70);
  assert_int_equal (explanation->cause, WK_CAUSE_UNKNOWN);
  assert_true (g_ptr_array_find_with_equal_func (
      explanation->notes, "Events were lost in this time.", (GEqualFunc) g_str_has_prefix, NULL));
}

static void
advice_on_missing_scheduling_fits_how_the_trace_was_made (void **state)
{
  static const struct
  {
    const char *text;
    const char *advice;
  } traces[] = {
    { "a-1 [000] 0.000001: tracing_mark_write: B|1|work\n"
      "a-1 [000] 0.000009: tracing_mark_write: E|1\n",
      "atrace category" },
    { "[{\"ph\":\"X\",\"name\":\"work\",\"pid\":1,\"ts\":1,\"dur\":8}]", "Only a system trace" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (traces); i++)
    {
      g_autoptr (WkTrace) trace = wk_test_load_text (traces[i].text);
      const WkQuestion question =
          wk_question_of_span (wk_find_tid (trace, 1), wk_trace_range (trace));
      g_autoptr (WkExplanation) explanation = wk_explain (trace, &question, 1, NULL);

      assert_int_equal (explanation->notes->len, 1);
      assert_non_null (strstr (explanation->notes->pdata[0], traces[i].advice));
    }
}

/* Returns the place after the reasons below the one at @place, which add up to it. */
static guint
check_children (const GArray *reasons, guint place)
{
  const WkReason *parent = &g_array_index (reasons, WkReason, place++);
  WkTime sum = 0;

  while (place < reasons->len && g_array_index (reasons, WkReason, place).depth > parent->depth)
    {
      sum += g_array_index (reasons, WkReason, place).time;
      place = check_children (reasons, place);
    }
  assert_true (sum == 0 || sum == parent->time);
  return place;
}

static void
the_reasons_of_any_span_add_up_to_it_at_every_level (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_simulate ("--seed 4 --frames 40");
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (WkUtid utid = 1; utid < trace->n_threads; utid++)
    {
      const WkTime start =
          trace->summary->bounds.start + WK_USEC * g_rand_int_range (random, -1000, 700000);
      const WkRange range = { start, start + g_rand_int_range (random, 1, 300000000) };
      const WkQuestion question = wk_question_of_span (utid, range);
      g_autoptr (WkExplanation) explanation = wk_explain (trace, &question, 1, NULL);
      WkTime sum = 0;

      for (guint place = 0; place < explanation->reasons->len;
           place = check_children (explanation->reasons, place))
        sum += g_array_index (explanation->reasons, WkReason, place).time;
      assert_int_equal (sum, range.end - range.start);
      assert_int_equal (explanation->duration, sum);
    }
}

static void
a_chain_has_no_number_for_a_tid_that_the_trace_gives_as_text (void **state)
{
  g_autoptr (WkTrace) trace =
      wk_test_load_text ("[{\"ph\":\"X\",\"pid\":\"Browser\",\"tid\":\"UI\",\"ts\":1,\"dur\":5,"
                         "\"name\":\"queueBuffer\"}]");
  g_autofree char *found =
      wk_sql_test_ask (trace, "SELECT tid, chain FROM frame, why_frame(frame.id)", NULL);

  assert_string_equal (found, "NULL|;");
}

static void
outside_sections_time_is_named_by_its_system_call (void **state)
{
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;

  run (&script, 0, 20, 100, "S");
  wk_script_event (&script, 10, 0, 100, "sys_enter_wait4: pid: 0x65");
  run (&script, 0, 200, 101, "S");
  wk_script_event (&script, 30, 1, 101, "sys_enter_write: fd: 0x1");
  wake (&script, 40, 101, 100);
  wk_script_event (&script, 45, 1, 101, "sys_exit_write: 0x1");
  run (&script, 40, 90, 100, "S");
  wk_script_event (&script, 50, 0, 100, "sys_exit_wait4: 0x65");
  trace = wk_script_load (&script);

  expect (trace, 5, 50, "tid, ifnull(slice, '')",
          "5|100|;10|100|sys_wait4;10|101|;10|101|sys_write;10|100|sys_wait4;");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_sleep_is_its_wakers_time_unless_an_interrupt_woke_it),
    cmocka_unit_test (a_looper_between_its_slices_is_idle_and_io_is_not_followed),
    cmocka_unit_test (a_lock_is_followed_through_each_of_its_holders),
    cmocka_unit_test (threads_that_wait_for_each_other_end_the_chain),
    cmocka_unit_test (a_binder_call_is_its_servers_time_and_splits_into_three),
    cmocka_unit_test (a_wait_for_a_cpu_names_who_had_it_and_whether_another_was_idle),
    cmocka_unit_test (running_time_tells_its_cluster_its_frequency_and_a_limit_that_binds),
    cmocka_unit_test (time_in_which_events_were_lost_is_unknown_and_says_so),
    cmocka_unit_test (advice_on_missing_scheduling_fits_how_the_trace_was_made),
    cmocka_unit_test (the_reasons_of_any_span_add_up_to_it_at_every_level),
    cmocka_unit_test (a_chain_has_no_number_for_a_tid_that_the_trace_gives_as_text),
    cmocka_unit_test (outside_sections_time_is_named_by_its_system_call),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
