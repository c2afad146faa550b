/* The dumps of heapprofd. */

#include "wk-histogram.h"
#include "wk-proto-test.h"

/* clang-format off */

/* Stack 1 is main and malloc, and 2 is main alone. Stack 3 is the same as 1. */
#define STACKS \
  "interned { function { iid: 1 text: 'main' } function { iid: 2 text: 'malloc' }" \
  "  frame { iid: 1 name: 1 } frame { iid: 2 name: 2 } callstack { iid: 1 frames: [1, 2] }" \
  "  callstack { iid: 2 frames: 1 } callstack { iid: 3 frames: [1, 2] } }"
#define START "packet { flags: 1 " STACKS " }"
#define PROFILE(time, fields) "packet { timestamp: " #time " heap_profile { " fields " } }"
#define DUMP(time, fields) PROFILE (time, "dump { pid: 5 " fields " }")
#define SAMPLE(stack, size, count, freed_size, freed_count) \
  " sample { callstack: " #stack " allocated: " #size " allocations: " #count \
  " freed: " #freed_size " frees: " #freed_count " }"

#define ALLOCATIONS(columns) \
  "SELECT " columns " FROM heap_profile_allocation a JOIN process p USING (upid)" \
  " LEFT JOIN stack_profile_callsite c ON c.id = callsite_id" \
  " LEFT JOIN stack_profile_frame f ON f.id = frame_id ORDER BY a.id"
#define CHANGES ALLOCATIONS ("ts, f.name, count, size")

#define THREE_DUMPS START \
  DUMP (10, SAMPLE (1, 100, 2, 30, 1)) \
  DUMP (20, SAMPLE (1, 150, 3, 30, 1) SAMPLE (2, 8, 1, 0, 0)) \
  DUMP (30, SAMPLE (1, 150, 3, 150, 3) SAMPLE (2, 8, 1, 0, 0))

static void
totals_become_differences_and_frees_are_negative (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (THREE_DUMPS);

  assert_rows (trace, CHANGES, "10|malloc|2|100;10|malloc|-1|-30;20|malloc|1|50;20|main|1|8;30|malloc|-2|-120;");
  assert_rows (trace, "SELECT name, count(*) FROM event GROUP BY name", "heap_dump|3;heap_sample|4;");
  assert_rows (trace, "SELECT count(*) FROM slice", "0;");
  assert_int_equal (trace->summary->n_slices, 0);
  assert_fields (trace, 0, "pid=5;");
  assert_fields (trace, 1, "self_allocated=100;self_freed=30;alloc_count=2;free_count=1;"
                           "heap_name=libc.malloc;stack[0]=malloc;stack[1]=main;");
}

static void
a_dumps_details_add_up_to_it (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (THREE_DUMPS
    DUMP (15, "heap: 'other'" SAMPLE (1, 999, 1, 0, 0)) PROFILE (15, "dump { pid: 6" SAMPLE (1, 999, 1, 0, 0) "}"));
  g_autofree char *details = wk_proto_dump_details (trace, 20);

  assert_string_equal (strstr (details, "Since Profiling Began"),
    "Since Profiling Began\n  Unreleased: 128 bytes (3 allocations)\n"
    "  Allocated: 158 bytes (4 allocations)\n  Freed: 30 bytes (1 allocation)\n\n"
    "Since the Previous Dump\n  Change: 58 bytes (2 allocations)\n"
    "  Allocated: 58 bytes (2 allocations)\n  Freed: 0 bytes\n\n"
    "Most Unreleased\n  120 bytes: malloc ← main\n  8 bytes: main\n\n"
    "Arguments\n  pid: 5\n");
}

static void
a_dump_is_no_slice_to_a_histogram (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (THREE_DUMPS);
  const WkHistogramRequest all = { .range = wk_trace_range (trace) };
  g_autoptr (WkHistogram) histogram = wk_histogram_new (trace, &all, NULL, NULL);

  assert_int_equal (wk_row_track (trace, 0)->type, WK_TRACK_PROCESS_HEAP);
  assert_false (wk_selection_has_histogram (trace, &(WkSelection){ WK_SELECTION_ROW, 0 }));
  assert_int_equal (histogram->count, 0);
}

static void
heaps_and_processes_have_their_own_totals (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (START
    PROFILE (10, "dump { pid: 5 heap: 'a'" SAMPLE (1, 10, 1, 0, 0) "} dump { pid: 5 heap: 'b'" SAMPLE (1, 20, 1, 0, 0) "}"
                 "dump { pid: 6 heap: 'a'" SAMPLE (1, 40, 1, 0, 0) "}")
    PROFILE (20, "dump { pid: 5 heap: 'a'" SAMPLE (1, 11, 2, 0, 0) "} dump { pid: 5 heap: 'b'" SAMPLE (1, 22, 2, 0, 0) "}"
                 "dump { pid: 6 heap: 'com.android.art'" SAMPLE (1, 7, 1, 7, 1) "}"));

  assert_rows (trace, ALLOCATIONS ("pid, heap_name, size"), "5|a|10;5|b|20;6|a|40;5|a|1;5|b|2;6|com.android.art|7;");
}

static void
a_stack_that_was_forgotten_counts_from_zero (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (START
    DUMP (10, SAMPLE (1, 100, 1, 100, 1)) DUMP (20, SAMPLE (3, 100, 1, 0, 0)) DUMP (30, SAMPLE (1, 40, 1, 0, 0)));

  assert_rows (trace, CHANGES, "10|malloc|1|100;10|malloc|-1|-100;20|malloc|1|100;30|malloc|1|40;");
}

static void
android_10_interns_inside_each_dump (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    PROFILE (10, "index: 0 continued: true dump { pid: 5" SAMPLE (7, 10, 1, 0, 0) "}")
    PROFILE (11, "index: 1 string { iid: 1 text: 'f' } string { iid: 2 text: 'lib.so' } mapping { iid: 1 path: 2 }"
                 "frame { iid: 1 name: 1 mapping: 1 } callstack { iid: 7 frames: 1 }")
    PROFILE (20, "index: 2 string { iid: 1 text: 'g' } frame { iid: 1 name: 1 } callstack { iid: 7 frames: 1 }"
                 "dump { pid: 5" SAMPLE (7, 30, 1, 0, 0) "}"));

  assert_rows (trace, CHANGES, "10|f|1|10;20|g|1|30;");
  assert_rows (trace, "SELECT name FROM stack_profile_mapping ORDER BY name", ";/lib.so;");
  assert_fault (trace, WK_FAULT_HEAP_DUMP_PARTIAL, 0);
}

static void
a_continued_dump_is_one_and_may_define_its_stacks_last (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    PROFILE (10, "continued: true dump { pid: 5" SAMPLE (1, 10, 1, 0, 0) "}")
    "packet { timestamp: 12 " STACKS " heap_profile { dump { pid: 5" SAMPLE (2, 20, 1, 0, 0) "} } }");

  assert_rows (trace, CHANGES, "10|malloc|1|10;10|main|1|20;");
  assert_rows (trace, "SELECT ts FROM event WHERE name = 'heap_dump'", "10;");
}

static void
a_dump_has_its_own_time_on_the_coarse_clock (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    "packet { snapshot { clock { id: 4 timestamp: 100 } clock { id: 6 timestamp: 1000 } } }"
    START DUMP (5000, "time: 130" SAMPLE (1, 10, 1, 0, 0)));

  assert_rows (trace, CHANGES, "1030|malloc|1|10;");
}

static void
dumps_at_the_maximum_add_up_to_the_last (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (START
    DUMP (10, "first_interval: 1 sample { callstack: 1 at_max: 100 count_at_max: 4 }")
    DUMP (20, "first_interval: 1 sample { callstack: 1 at_max: 60 count_at_max: 5 }")
    PROFILE (30, "dump { pid: 6 sample { callstack: 2 at_max: 9 count_at_max: 77 } }"));

  assert_rows (trace, CHANGES, "10|malloc|4|100;20|malloc|1|0;20|malloc|0|-40;30|main|0|9;");
}

static void
a_dump_that_lacks_packets_keeps_what_it_has (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (START
    PROFILE (10, "index: 3 dump { pid: 5" SAMPLE (9, 10, 1, 0, 0) "}")
    PROFILE (20, "index: 4 continued: true dump { pid: 5" SAMPLE (1, 20, 1, 0, 0) "}"));

  assert_rows (trace, CHANGES, "10|NULL|1|10;20|malloc|1|20;");
  assert_fault (trace, WK_FAULT_HEAP_DUMP_PARTIAL, 2);
  assert_fault (trace, WK_FAULT_STACK_MISSING, 1);
}

static void
each_error_of_the_profiler_is_told_once_for_a_process (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    DUMP (10, "disconnected: true overran: true stats { unwinding_errors: 3 }")
    DUMP (20, "disconnected: true client_error: 1 stats { unwinding_errors: 5 }")
    PROFILE (30, "dump { pid: 6 rejected: true } dump { pid: 7 corrupted: true } dump { pid: 8 client_error: 2 }"
                 "dump { pid: 9 hit_guardrail: true }"));

  assert_rows (trace, "SELECT name, value FROM stats WHERE value > 0 ORDER BY name",
               "heap_buffer_overruns|1;heap_client_errors|2;heap_clients_disconnected|1;"
               "heap_profiles_rejected|1;profiler_stopped|1;unwind_errors|5;");
}

/* clang-format on */

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (totals_become_differences_and_frees_are_negative),
    cmocka_unit_test (a_dumps_details_add_up_to_it),
    cmocka_unit_test (a_dump_is_no_slice_to_a_histogram),
    cmocka_unit_test (heaps_and_processes_have_their_own_totals),
    cmocka_unit_test (a_stack_that_was_forgotten_counts_from_zero),
    cmocka_unit_test (android_10_interns_inside_each_dump),
    cmocka_unit_test (a_continued_dump_is_one_and_may_define_its_stacks_last),
    cmocka_unit_test (a_dump_has_its_own_time_on_the_coarse_clock),
    cmocka_unit_test (dumps_at_the_maximum_add_up_to_the_last),
    cmocka_unit_test (a_dump_that_lacks_packets_keeps_what_it_has),
    cmocka_unit_test (each_error_of_the_profiler_is_told_once_for_a_process),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
