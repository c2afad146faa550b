/* A program's own events, on their tracks. */

#include "wk-proto-test.h"

#define AT(time, event) "packet { timestamp: " #time " event { " event " } }"
#define TRACK(descriptor) "packet { track { " descriptor " } }"
#define THREAD TRACK ("uuid: 1 thread { pid: 10 tid: 11 name: 'main' }")
#define PROCESS TRACK ("uuid: 2 process { pid: 10 name: 'app' }")

#define SLICES "SELECT name, ts, dur, depth FROM slice ORDER BY ts, depth, name"
#define PLACES                                                                                     \
  "SELECT s.name, t.type, t.group_name, t.name FROM slice s JOIN track t ON t.id = track_id "      \
  "ORDER BY ts"
#define COUNTERS                                                                                   \
  "SELECT name, unit, ts, value FROM counter JOIN counter_track t ON t.id = track_id ORDER BY 1, " \
  "3"
#define FLOWS                                                                                      \
  "SELECT a.name, b.name FROM flow JOIN slice a ON a.id = slice_out JOIN slice b ON b.id = "       \
  "slice_in ORDER BY a.ts, b.ts"

/* clang-format off */

static void
a_threads_slices_nest_and_have_categories (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (PROCESS THREAD
    AT (10, "type: BEGIN track: 1 name: 'outer' category: 'a' category: 'b'")
    AT (20, "type: INSTANT name: 'mark'")
    AT (30, "type: END track: 1"));

  assert_rows (trace, "SELECT name, dur, depth, category, thread_name, process_name FROM "
    "thread_slice ORDER BY ts",
    "outer|20|0|a,b|main|app;mark|0|1|NULL|main|app;");
}

static void
an_iid_means_what_it_did_when_the_event_was_written (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (THREAD
    "packet { flags: 1 defaults { event { track: 1 } } timestamp: 20"
    "  interned { event_name { iid: 1 name: 'first' } category { iid: 1 name: 'c' } }"
    "  event { type: INSTANT name_iid: 1 category_iid: 1 } }"
    "packet { flags: 1 interned { event_name { iid: 1 name: 'second' } } }"
    AT (10, "type: INSTANT name_iid: 1"));

  assert_rows (trace, "SELECT name, tid FROM thread_slice ORDER BY ts", "second|11;first|11;");
  assert_fields (trace, 0, "name=second;");
  assert_fields (trace, 1, "category=c;name=first;");
}

static void
ancestors_are_groups_in_the_nearest_process (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (PROCESS THREAD
    TRACK ("uuid: 3 parent: 2 name: 'network'") TRACK ("uuid: 4 parent: 3 name: 'socket'")
    TRACK ("uuid: 5 parent: 1 name: 'jobs'") TRACK ("uuid: 6")
    AT (1, "type: INSTANT track: 4 name: 'a'") AT (2, "type: INSTANT track: 5 name: 'b'")
    AT (3, "type: INSTANT track: 6 name: 'c'"));

  assert_rows (trace, PLACES,
    "a|process_slice|network|socket;b|process_slice|main 11|jobs;c|global_slice|NULL|c;");
}

#define OVERLAPPING(first, second) \
  PROCESS TRACK ("uuid: 3 parent: 2 " first) TRACK ("uuid: 4 parent: 2 " second) \
  AT (10, "type: BEGIN track: 3 name: 'a'") AT (20, "type: BEGIN track: 4 name: 'b'") \
  AT (30, "type: END track: 3") AT (45, "type: END track: 4")

static void
siblings_merge_by_name_or_key_and_keep_their_own_stacks (void **state)
{
  static const char *const cases[][2] = {
    { OVERLAPPING ("name: 'x'", "name: 'x'"), "1;" },
    { OVERLAPPING ("name: 'x'", "name: 'y'"), "2;" },
    { OVERLAPPING ("name: 'x' merging: 2", "name: 'x' merging: 2"), "2;" },
    { OVERLAPPING ("name: 'x' merging: 3 merge_key: 'k'", "name: 'y' merging: 3 merge_key: "
      "'k'"), "1;" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WkTrace) trace = wk_proto_load (cases[i][0]);

      assert_rows (trace, SLICES, "a|10|20|0;b|20|25|0;");
      assert_rows (trace, "SELECT count(DISTINCT track_id) FROM slice", cases[i][1]);
    }
}

static void
a_descriptor_may_come_after_its_events (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    TRACK ("uuid: 4 parent: 2 name: 'child'") AT (5, "type: INSTANT track: 4 name: 'orphan'")
    AT (10, "type: BEGIN track: 1 name: 'early'")
    AT (11, "type: COUNTER track: 3 value: 2") AT (12, "type: COUNTER track: 3 value: 3")
    THREAD PROCESS TRACK ("uuid: 3 name: 'sum' counter { is_incremental: true multiplier: 10 }")
    AT (10, "type: END track: 1") AT (13, "type: COUNTER track: 3 value: 1"));

  assert_rows (trace, "SELECT name, dur, tid FROM thread_slice", "early|0|11;");
  assert_rows (trace, PLACES " LIMIT 1", "orphan|process_slice|NULL|child;");
  assert_rows (trace, COUNTERS, "sum|NULL|11|20.0;sum|NULL|12|50.0;sum|NULL|13|60.0;");
}

static void
tracks_with_no_descriptor_or_a_loop_of_parents_are_shown (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    TRACK ("uuid: 3 parent: 4 name: 'hen'") TRACK ("uuid: 4 parent: 3 name: 'egg'")
    AT (1, "type: INSTANT track: 3 name: 'a'") AT (2, "type: INSTANT track: 9 name: 'b'"));

  assert_rows (trace, PLACES, "a|global_slice|egg|hen;b|global_slice|NULL|b;");
}

static void
a_track_that_asks_to_be_apart_pairs_its_own_ends (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (THREAD
    TRACK ("uuid: 7 thread { pid: 10 tid: 11 } is_apart: true")
    AT (10, "type: BEGIN track: 1 name: 'a'") AT (20, "type: BEGIN track: 7 name: 'b'")
    AT (30, "type: END track: 1") AT (45, "type: END track: 7"));

  assert_rows (trace, "SELECT name, dur, tid FROM thread_slice ORDER BY ts", "a|20|11;b|25|11;");
}

static void
counters_have_units_and_steps_start_again_after_a_clear (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (PROCESS
    TRACK ("uuid: 3 parent: 2 name: 'heap' counter { unit: 3 multiplier: 1024 is_incremental: "
      "true }")
    TRACK ("uuid: 4 name: 'load' counter { unit_name: 'jobs' }")
    AT (1, "type: COUNTER track: 3 value: 2") AT (2, "type: COUNTER track: 3 value: -1")
    "packet { flags: 1 }" AT (3, "type: COUNTER track: 3 value: 4")
    AT (4, "type: COUNTER track: 4 real: 0.5")
    AT (5, "type: INSTANT name: 'i' extra_real_track: 4 extra_real: 1.5")
    AT (6, "type: COUNTER track: 4"));

  assert_rows (trace, COUNTERS,
    "heap|bytes|1|2048.0;heap|bytes|2|1024.0;heap|bytes|3|4096.0;load|jobs|4|0.5;"
    "load|jobs|5|1.5;");
  assert_fault (trace, WK_FAULT_BAD_PAYLOAD, 1);
}

static void
the_threads_clock_times_slices_and_is_no_track (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (THREAD
    "packet { defaults { event { track: 1 extra_track: 3 } } }"
    TRACK ("uuid: 3 parent: 1 counter { type: 1 multiplier: 1000 is_incremental: true }")
    AT (10000, "type: BEGIN name: 'a' extra: 500") AT (30000, "type: END extra: 7"));

  assert_rows (trace, "SELECT dur, thread_dur FROM slice", "20000|7000;");
  assert_rows (trace, COUNTERS, "");
}

static void
a_state_lasts_until_the_next (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (TRACK ("uuid: 3 name: 'radio'")
    AT (10, "type: STATE track: 3 name: 'on'") AT (15, "type: STATE track: 3 name: 'idle'")
    AT (30, "type: STATE track: 3") AT (40, "type: STATE track: 3"));

  assert_rows (trace, SLICES, "on|10|5|0;idle|15|15|0;");
  assert_fault (trace, WK_FAULT_END_WITHOUT_BEGIN, 0);
}

static void
a_flow_goes_from_slice_to_slice_until_it_is_ended (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (THREAD
    AT (1, "type: INSTANT name: 'a' flow: 7") AT (2, "type: INSTANT name: 'b' old_flow: 7")
    AT (3, "type: INSTANT name: 'c' last_flow: 7") AT (4, "type: INSTANT name: 'd' flow: 7")
    AT (5, "type: INSTANT name: 'e' legacy { bind_id: 8 flow_direction: 2 }")
    AT (6, "type: INSTANT name: 'f' legacy { bind_id: 8 flow_direction: 1 }")
    AT (7, "type: INSTANT name: 'g' legacy { bind_id: 8 flow_direction: 1 }"));

  assert_rows (trace, FLOWS, "a|b;b|c;e|f;e|g;");
}

static void
delta_times_need_their_base (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    "packet { flags: 1 thread { pid: 10 tid: 11 base_us: 100 thread_base_us: 50 } }"
    "packet { event { type: BEGIN name: 'a' delta_us: 5 thread_delta_us: 1 } }"
    "packet { event { type: INSTANT name: 'b' absolute_us: 107 } }"
    "packet { event { type: END delta_us: 10 thread_delta_us: 4 } }"
    "packet { previous_dropped: true event { type: INSTANT name: 'lost' delta_us: 1 } }");

  assert_rows (trace, "SELECT name, ts, dur, thread_dur FROM thread_slice ORDER BY ts",
    "a|105000|10000|4000;b|107000|0|NULL;");
  assert_fault (trace, WK_FAULT_NO_STATE, 1);
}

/* Phases are letters: X 88, I 73, b 98, e 101, S 83, T 84, p 112, F 70, s 115, f 102, C 67, M 77, O 79. */

static void
legacy_events_have_durations_scopes_and_other_threads (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (THREAD
    AT (1000, "name: 'x' legacy { phase: 88 duration_us: 3 thread_duration_us: 2 tid: 12 }")
    AT (5000, "name: 'g' legacy { phase: 73 scope: 1 }") AT (6000,
      "name: 'p' legacy { phase: 73 scope: 2 }")
    AT (7000, "name: 'n' legacy { phase: 67 } debug { name: 'v' integer: 4 } debug { name: 'w' "
      "real: 0.5 }")
    AT (8000, "name: 'o' legacy { phase: 79 id: 1 }")
    AT (0, "name: 'thread_name' legacy { phase: 77 tid: 12 } debug { name: 'name' text: 'other' "
      "}"));

  assert_rows (trace, "SELECT name, dur, thread_dur, tid, thread_name FROM thread_slice",
    "x|3000|2000|12|other;");
  assert_rows (trace, PLACES " LIMIT 2 OFFSET 1", "g|global_slice|NULL|g;p|process_slice|NULL|p;");
  assert_rows (trace, COUNTERS, "n v|NULL|7000|4.0;n w|NULL|7000|0.5;");
  assert_rows (trace, "SELECT start_ts, end_ts FROM trace_bounds", "1000|8000;");
}

static void
a_local_id_is_its_processs_and_another_is_everyones (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (THREAD
    AT (10, "name: 'mine' legacy { phase: 98 local_id: 1 }")
    AT (11, "name: 'theirs' legacy { phase: 98 local_id: 1 pid: 20 }")
    AT (12, "name: 'shared' legacy { phase: 83 id: 1 }")
    AT (20, "legacy { phase: 101 local_id: 1 }") AT (31, "legacy { phase: 101 local_id: 1 pid: "
      "20 }")
    AT (42, "name: 'shared' legacy { phase: 70 id: 1 pid: 20 }")
    AT (50, "name: 'no id' legacy { phase: 98 }"));

  assert_rows (trace, SLICES, "mine|10|10|0;theirs|11|20|0;shared|12|30|0;");
  assert_fault (trace, WK_FAULT_BAD_PAYLOAD, 1);
}

static void
a_legacy_step_is_named_after_its_slice_and_itself (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (THREAD
    AT (10, "name: 'load' legacy { phase: 83 id: 1 }")
    AT (11, "name: 'load' legacy { phase: 84 id: 1 } debug { name: 'step' text: 'parse' } "
      "debug { name: 'url' text: 'x' }")
    AT (12, "name: 'load' legacy { phase: 112 id: 1 }")
    AT (20, "name: 'load' legacy { phase: 70 id: 1 }"));

  assert_rows (trace, SLICES, "load|10|10|0;load:parse|11|0|1;load|12|0|1;");
}

static void
a_legacy_flow_ends_at_the_next_slice (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (THREAD
    AT (1000, "name: 'from' legacy { phase: 88 duration_us: 2 }")
    AT (2000, "name: 'f' legacy { phase: 115 id: 5 }") AT (4000, "name: 'f' legacy { phase: 102 "
      "id: 5 }")
    AT (5000, "name: 'to' legacy { phase: 88 duration_us: 2 }"));

  assert_rows (trace, FLOWS, "from|to;");
}

static void
chromes_types_name_what_has_no_name (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (PROCESS
    TRACK ("uuid: 2 process { pid: 10 } chrome_process { type: 1 }")
    TRACK ("uuid: 3 process { pid: 20 } chrome_process { type: 6 }")
    TRACK ("uuid: 4 thread { pid: 20 tid: 21 } chrome_thread { type: 18 }")
    AT (1, "type: INSTANT name: 'a'"));

  assert_rows (trace, "SELECT name FROM process WHERE pid > 0 ORDER BY pid", "app;Gpu;");
  assert_rows (trace, "SELECT thread_name FROM thread_slice", "CrGpuMain;");
}

static void
chromes_metadata_is_facts_and_its_old_events_are_counted (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (AT (1, "type: INSTANT name: 'a'")
    "packet { chrome { fact { name: 'os-name' text: 'Linux' } fact { name: 'num-cpus' integer: 8 "
      "} } }"
    "packet { chrome { old_event: '' } }");

  assert_string_taken (wk_proto_properties (trace, WK_PROPERTY_FACT),
    "cr-os-name=Linux;cr-num-cpus=8;");
  assert_fault (trace, WK_FAULT_UNKNOWN_PACKET, 1);
}

static void
ranks_count_only_where_the_root_asks_for_them (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (TRACK ("uuid: 0 ranks_threads: 1")
    TRACK ("uuid: 2 rank: 4 process { pid: 10 }") TRACK ("uuid: 1 rank: -3 thread { pid: 10 tid: "
      "11 }")
    AT (1, "type: INSTANT name: 'a'"));
  const WkThread *thread = &trace->threads[wk_trace_event (trace, 0).utid];

  assert_int_equal (thread->sort_index, -3);
  assert_int_equal (trace->processes[thread->upid].sort_index, 0);
}

/* clang-format on */

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_threads_slices_nest_and_have_categories),
    cmocka_unit_test (an_iid_means_what_it_did_when_the_event_was_written),
    cmocka_unit_test (ancestors_are_groups_in_the_nearest_process),
    cmocka_unit_test (siblings_merge_by_name_or_key_and_keep_their_own_stacks),
    cmocka_unit_test (a_descriptor_may_come_after_its_events),
    cmocka_unit_test (tracks_with_no_descriptor_or_a_loop_of_parents_are_shown),
    cmocka_unit_test (a_track_that_asks_to_be_apart_pairs_its_own_ends),
    cmocka_unit_test (counters_have_units_and_steps_start_again_after_a_clear),
    cmocka_unit_test (the_threads_clock_times_slices_and_is_no_track),
    cmocka_unit_test (a_state_lasts_until_the_next),
    cmocka_unit_test (a_flow_goes_from_slice_to_slice_until_it_is_ended),
    cmocka_unit_test (delta_times_need_their_base),
    cmocka_unit_test (legacy_events_have_durations_scopes_and_other_threads),
    cmocka_unit_test (a_local_id_is_its_processs_and_another_is_everyones),
    cmocka_unit_test (a_legacy_step_is_named_after_its_slice_and_itself),
    cmocka_unit_test (a_legacy_flow_ends_at_the_next_slice),
    cmocka_unit_test (chromes_types_name_what_has_no_name),
    cmocka_unit_test (chromes_metadata_is_facts_and_its_old_events_are_counted),
    cmocka_unit_test (ranks_count_only_where_the_root_asks_for_them),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
