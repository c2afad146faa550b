/* Samples of linux.perf and of Chrome, and what names their frames. */

#include "wk-proto-test.h"

/* clang-format off */

/* Stack 1 is main, and 2 is main, draw () and the kernel's do_fault. */
#define STACKS \
  "interned { function { iid: 1 text: 'main' } function { iid: 2 text: '_Z4drawv' }" \
  "  function { iid: 3 text: 'do_fault' } build_id { iid: 1 text: 'v1' }" \
  "  path { iid: 1 text: 'bin' } path { iid: 2 text: 'app' } path { iid: 3 text: 'kernel' }" \
  "  mapping { iid: 1 build_id: 1 path: [1, 2] } mapping { iid: 2 path: 3 }" \
  "  frame { iid: 1 name: 1 mapping: 1 address: 16 } frame { iid: 2 name: 2 mapping: 1 address: 32 }" \
  "  frame { iid: 3 name: 3 mapping: 2 }" \
  "  callstack { iid: 1 frames: 1 } callstack { iid: 2 frames: [1, 2, 3] } }"
#define START(fields) "packet { flags: 1 defaults { perf { timebase { " fields " } } } " STACKS " }"
#define SAMPLE(time, fields) "packet { flags: 2 timestamp: " #time " perf_sample { pid: 5 tid: 6 " fields " } }"
#define SWITCH(at, from, to) " event { at: " #at " tid: " #from " sched_switch { n2: " #from " n4: 1 n6: " #to " } }"

#define STACK_OF_EACH \
  "WITH RECURSIVE path (id, text) AS (" \
  "  SELECT c.id, f.name FROM stack_profile_callsite c JOIN stack_profile_frame f ON f.id = frame_id" \
  "  WHERE parent_id IS NULL" \
  "  UNION ALL SELECT c.id, text || ' > ' || f.name FROM path" \
  "  JOIN stack_profile_callsite c ON parent_id = path.id JOIN stack_profile_frame f ON f.id = frame_id)" \
  "SELECT text FROM perf_sample LEFT JOIN path ON path.id = callsite_id ORDER BY ts"

static void
a_sample_has_its_thread_its_stack_and_its_fields (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (START ("frequency: 100 counter: 1")
    SAMPLE (20, "cpu: 3 callstack: 2 mode: 1 count: 7 followers: [8, 9]") SAMPLE (10, "callstack: 1"));

  assert_rows (trace, "SELECT ts, tid, pid, cpu, event, period FROM perf_sample JOIN thread USING (utid)"
                      " JOIN process USING (upid) ORDER BY ts",
               "10|6|5|NULL|cpu-clock|10000000;20|6|5|3|cpu-clock|10000000;");
  assert_rows (trace, STACK_OF_EACH, "main;main > draw() > do_fault;");
  assert_rows (trace, "SELECT depth, f.name, m.name FROM stack_profile_callsite"
                      " JOIN stack_profile_frame f ON f.id = frame_id"
                      " JOIN stack_profile_mapping m ON m.id = mapping ORDER BY depth",
               "0|main|/bin/app;1|draw()|/bin/app;2|do_fault|/kernel;");
  assert_fields (trace, 1, "cpu=3;pid=5;tid=6;cpu_mode=kernel;timebase_count=7;follower_counts[0]=8;"
                           "follower_counts[1]=9;event=cpu-clock;period=10000000;"
                           "stack[0]=do_fault (/kernel);stack[1]=draw() (/bin/app);stack[2]=main (/bin/app);");
  assert_string_taken (wk_proto_properties (trace, WK_PROPERTY_SOURCE), "linux.perf=2;");
}

static void
a_function_is_one_frame_on_all_its_paths (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (START ("period: 1")
    "packet { interned { callstack { iid: 3 frames: [2, 1, 2, 1] } } }"
    SAMPLE (1, "callstack: 2") SAMPLE (2, "callstack: 3"));

  assert_rows (trace, "SELECT coalesce(deobfuscated_name, name), count(*), max(depth)"
                      " FROM stack_profile_frame f CROSS JOIN stack_profile_callsite ON frame_id = f.id"
                      " GROUP BY f.id ORDER BY 1", "do_fault|1|2;draw()|3|2;main|3|3;");
  assert_rows (trace, "SELECT count(*) FROM stack_profile_frame", "3;");
}

static void
the_timebase_names_the_event_and_gives_the_period (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    START ("period: 500 counter: 11 modifiers: [1, 2]") SAMPLE (1, "")
    START ("period: 1 tracepoint { name: 'sched:sched_switch' }") SAMPLE (2, "")
    START ("period: 9 raw { type: 4 config: 17 }") SAMPLE (3, "")
    START ("frequency: 1000 counter: 3 name: 'mine'") SAMPLE (4, "")
    "packet { flags: 1 }" SAMPLE (5, "count: 40"));

  assert_rows (trace, "SELECT event, period FROM perf_sample ORDER BY ts",
               "instructions:uk|500;sched:sched_switch|1;raw.0x4.0x11.0x0.0x0|9;mine|1000000;cpu-clock|40;");
}

static void
at_a_frequency_the_period_is_the_counters_rise_on_that_cpu (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (START ("frequency: 100 counter: 10")
    SAMPLE (30, "cpu: 0 count: 700") SAMPLE (10, "cpu: 0 count: 100")
    SAMPLE (20, "cpu: 1 count: 50") SAMPLE (25, "cpu: 0 count: 300"));

  assert_rows (trace, "SELECT period FROM perf_sample ORDER BY ts", "100;50;200;400;");
}

static void
ids_belong_to_a_sequence_until_it_is_cleared (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (START ("period: 1") SAMPLE (1, "callstack: 1")
    "packet { sequence: 2 timestamp: 2 perf_sample { callstack: 1 } }"
    "packet { interned { callstack { iid: 1 frames: 3 } callstack { iid: 7 frames: [1, 99] } callstack { iid: 8 } } }"
    SAMPLE (3, "callstack: 1") SAMPLE (4, "callstack: 7") SAMPLE (5, "callstack: 8")
    "packet { flags: 1 }" SAMPLE (6, "callstack: 2"));

  assert_rows (trace, STACK_OF_EACH, "main;NULL;do_fault;NULL;NULL;NULL;");
  assert_fault (trace, WK_FAULT_STACK_MISSING, 3);
}

static void
what_the_profiler_lost_is_counted (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (START ("period: 1")
    SAMPLE (1, "callstack: 1 unwind_error: 5") SAMPLE (2, "callstack: 1 unwind_error: 1")
    SAMPLE (3, "skipped: 1") SAMPLE (4, "skipped: 2") SAMPLE (5, "skipped: 3") SAMPLE (6, "skipped: 4")
    SAMPLE (7, "records_lost: 40") SAMPLE (8, "producer { stop_reason: 1 }") SAMPLE (9, "cpu: 5000")
    "packet { perf_sample { pid: 5 tid: 6 } }");

  assert_rows (trace, "SELECT count(*), count(callsite_id) FROM perf_sample", "6|2;");
  assert_rows (trace, "SELECT name, value FROM stats WHERE value > 0 ORDER BY name",
               "profiler_stopped|1;samples_lost|41;samples_skipped|2;unreadable_events|1;"
               "unreadable_packets|1;unwind_errors|1;");
}

static void
samples_do_not_hide_a_loss_of_kernel_events (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (START ("period: 1") SAMPLE (30, "cpu: 0 callstack: 1")
    "packet { sequence: 2 ftrace { event { at: 20 tid: 6 print { s2: 'x' } } } }"
    "packet { sequence: 2 ftrace { lost: true event { at: 50 tid: 6 print { s2: 'x' } } } }");

  assert_int_equal (trace->n_gaps, 1);
  assert_int_equal (trace->gaps[0].range.start, 20);
}

static void
a_context_switch_ends_a_threads_spans (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (START ("period: 100 counter: 1")
    SAMPLE (1000, "callstack: 1") SAMPLE (1100, "callstack: 1") SAMPLE (1200, "callstack: 1")
    SAMPLE (1300, "callstack: 1")
    "packet { sequence: 2 ftrace {" SWITCH (900, 7, 6) SWITCH (1130, 6, 7) SWITCH (1180, 7, 6)
                                    SWITCH (1900, 6, 7) "} }");
  const WkLane *lane = wk_trace_lane (
    trace, wk_trace_thread_track (trace, wk_trace_find_thread (trace, 6, 1000), WK_TRACK_THREAD_SAMPLED), 0);

  assert_int_equal (lane->end - lane->first, 2);
  assert_int_equal (wk_row_start (trace, lane->first), 1000);
  assert_int_equal (wk_row_end (trace, lane->first), 1130);
  assert_int_equal (wk_row_start (trace, lane->first + 1), 1200);
  assert_int_equal (wk_row_end (trace, lane->first + 1), 1400);
}

static void
a_stack_may_be_ten_thousand_deep (void **state)
{
  g_autoptr (GString) text = g_string_new (START ("period: 1") "packet { interned { callstack { iid: 9");
  g_autoptr (WkTrace) trace = NULL;

  for (guint i = 0; i < 10000; i++)
    g_string_append (text, " frames: 1");
  trace = wk_proto_load (g_string_append (text, "} } }" SAMPLE (1, "callstack: 9"))->str);
  assert_rows (trace, "SELECT depth, extract_arg(arg_set_id, 'stack[9999]') FROM perf_sample"
                      " JOIN stack_profile_callsite c ON c.id = callsite_id", "9999|main (/bin/app);");
}

static void
chromes_samples_step_on_from_their_threads_descriptor (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    "packet { snapshot { clock { id: 3 timestamp: 0 } clock { id: 6 timestamp: 7 } } }"
    "packet { sequence: 2 chrome_samples { callstacks: 1 deltas_us: 1 } }"
    "packet { flags: 1 thread { pid: 5 tid: 6 base_us: 100 } " STACKS " }"
    "packet { chrome_samples { callstacks: [1, 2] deltas_us: [10, 5] priority: 4 } }"
    "packet { chrome_samples { callstacks: [1, 1] deltas_us: 1 } }");

  assert_rows (trace, "SELECT ts, tid FROM cpu_profile_stack_sample JOIN thread USING (utid) ORDER BY ts",
               "110007|6;115007|6;116007|6;");
  assert_rows (trace, STACK_OF_EACH, "main;main > draw() > do_fault;main;");
  assert_fields (trace, 0, "process_priority=4;event=chrome;period=1;stack[0]=main (/bin/app);");
  assert_fault (trace, WK_FAULT_NO_STATE, 1);
  assert_fault (trace, WK_FAULT_BAD_EVENT, 1);
}

static void
appended_symbols_name_the_addresses_of_their_build (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (START ("period: 1")
    "packet { interned { frame { iid: 4 mapping: 1 address: 48 } frame { iid: 5 mapping: 1 address: 64 }"
    "                    callstack { iid: 3 frames: [1, 4, 5] } } }"
    SAMPLE (1, "callstack: 3")
    "packet { symbols { path: '/bin/app' build_id: 'v1'"
    "  address { value: 48 line { function: 'inlined' } line { function: '_Z5outerv' } }"
    "  address { value: 16 line { function: '?" "?' } } } }"
    "packet { symbols { path: '/bin/app' build_id: 'v2' address { value: 64 line { function: 'wrong' } } } }");

  assert_rows (trace, STACK_OF_EACH, "main > outer() > inlined > [app];");
  assert_fault (trace, WK_FAULT_UNKNOWN_PACKET, 0);
}

static void
a_mapping_names_the_methods_of_its_package (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    "packet { flags: 1 interned { function { iid: 1 text: 'a.a' } function { iid: 2 text: 'a.b' }"
    "  function { iid: 3 text: 'a.c' } function { iid: 4 text: 'a.run' }"
    "  path { iid: 1 text: '/data/app/~~x-y==/org.one-z==/base.apk' }"
    "  path { iid: 2 text: '/data/app/org.two-1/base.apk' } path { iid: 3 text: 'memfd:jit-cache' }"
    "  mapping { iid: 1 path: 1 } mapping { iid: 2 path: 2 } mapping { iid: 3 path: 3 }"
    "  frame { iid: 1 name: 1 mapping: 1 } frame { iid: 2 name: 2 mapping: 1 } frame { iid: 3 name: 3 mapping: 1 }"
    "  frame { iid: 4 name: 4 mapping: 1 } frame { iid: 5 name: 1 mapping: 2 } frame { iid: 6 name: 1 mapping: 3 }"
    "  callstack { iid: 1 frames: [1, 2, 3, 4] } callstack { iid: 2 frames: [5, 6] } } }"
    SAMPLE (1, "callstack: 1") SAMPLE (2, "callstack: 2")
    "packet { deobfuscation { package: 'org.one' class { obfuscated: 'a' original: 'org.List'"
    "  method { obfuscated: 'a' original: 'add' } method { obfuscated: 'a' original: 'add' }"
    "  method { obfuscated: 'b' original: 'get' } method { obfuscated: 'b' original: 'set' }"
    "  method { obfuscated: 'c' original: 'org.Other.moved' } } } }");

  assert_rows (trace, STACK_OF_EACH,
               "org.List.add > org.List.get | org.List.set > org.Other.moved > org.List.run;"
               "a.a > org.List.add;");
}

/* clang-format on */

static void
a_real_traces_samples_are_of_the_threads_that_the_scheduler_has (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_shared ("corpus/perfetto/android12-perf-log.pftrace");

  assert_rows (trace, "SELECT count(*), count(callsite_id) FROM perf_sample", "742|684;");
  assert_fault (trace, WK_FAULT_SAMPLE_SKIPPED, 58);
  assert_fault (trace, WK_FAULT_UNWIND_ERROR, 136);
  assert_rows (trace,
               "SELECT count(*) FROM perf_sample p JOIN thread a ON a.utid = p.utid"
               " JOIN sched s ON s.cpu = p.cpu AND s.ts <= p.ts AND s.ts + s.dur > p.ts"
               " JOIN thread b ON b.utid = s.utid WHERE a.tid = b.tid AND a.utid != b.utid",
               "0;");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_sample_has_its_thread_its_stack_and_its_fields),
    cmocka_unit_test (a_function_is_one_frame_on_all_its_paths),
    cmocka_unit_test (the_timebase_names_the_event_and_gives_the_period),
    cmocka_unit_test (at_a_frequency_the_period_is_the_counters_rise_on_that_cpu),
    cmocka_unit_test (ids_belong_to_a_sequence_until_it_is_cleared),
    cmocka_unit_test (what_the_profiler_lost_is_counted),
    cmocka_unit_test (samples_do_not_hide_a_loss_of_kernel_events),
    cmocka_unit_test (a_context_switch_ends_a_threads_spans),
    cmocka_unit_test (a_stack_may_be_ten_thousand_deep),
    cmocka_unit_test (chromes_samples_step_on_from_their_threads_descriptor),
    cmocka_unit_test (appended_symbols_name_the_addresses_of_their_build),
    cmocka_unit_test (a_mapping_names_the_methods_of_its_package),
    cmocka_unit_test (a_real_traces_samples_are_of_the_threads_that_the_scheduler_has),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
