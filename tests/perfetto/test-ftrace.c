/* What only protobuf has: bundles, compact events, state bits, clocks, symbols and losses. */

#include "wk-event-reader.h"
#include "wk-export.h"
#include "wk-proto-test.h"

/* clang-format off */

#define BUNDLE(content) "packet { sequence: 2 ftrace { " content " } }"
#define MARK(at, text) " event { at: " #at " tid: 10 print { s2: '" text "' } }"
#define SWITCH(at, from, state, to) \
  "event { at: " #at " tid: " #from " sched_switch { n2: " #from " n4: " #state " n6: " #to " } }"
#define SLICES "SELECT name, ts, dur FROM slice ORDER BY ts"
#define EVENTS "SELECT ts, cpu, tid FROM ftrace_event LEFT JOIN thread USING (utid)"
#define RUNS "SELECT ts, dur, tid, end_state FROM sched JOIN thread USING (utid) ORDER BY ts"

static void
bundles_are_merged_with_each_other_and_with_packets (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    BUNDLE ("cpu: 1" MARK (40, "E") MARK (30, "E"))
    BUNDLE ("cpu: 0" MARK (10, "B|10|outer") MARK (20, "B|10|inner") MARK (50, "I|10|last"))
    "packet { timestamp: 25 trigger { name: 'between' } }"
    "packet { timestamp: 60 trigger { name: 'after' } }");

  assert_rows (trace, SLICES, "outer|10|30;inner|20|10;between|25|0;last|50|0;after|60|0;");
  assert_fields (trace, 2, "trigger_name=between;");
  assert_fields (trace, 3, "buf=E;");
  assert_string_taken (wk_proto_properties (trace, WK_PROPERTY_SOURCE), "linux.ftrace=2;");
}

#define COMPACT \
  "compact { name: ['one', 'two']" \
  "  switch_time: [100, 100, 100] switch_state: [0, 1, 2] switch_tid: [11, 12, 11]" \
  "  switch_prio: [101, 102, 103] switch_name: [0, 1, 0]" \
  "  waking_time: [50, 200] waking_tid: [12, 11] waking_cpu: [0, 3] waking_prio: [120, 101]" \
  "  waking_name: [1, 0] waking_flags: [0, 8] }"

static void
compact_events_learn_their_task_from_the_last_switch (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (BUNDLE (COMPACT SWITCH (400, 11, 1, 0)));
  g_autoptr (WkEventReader) reader = wk_event_reader_new (trace);

  assert_rows (trace, EVENTS, "50|0|NULL;100|0|NULL;200|0|11;250|0|12;300|0|12;400|0|11;");
  assert_rows (trace, RUNS, "200|100|12|D;300|100|11|S;400|-1|0|NULL;");
  assert_rows (trace, "SELECT ts, t.name, w.name, irq_context FROM thread_state "
                      "JOIN thread t USING (utid) JOIN thread w ON w.utid = waker_utid",
               "250|one|two|1;");
  assert_fields (trace, 1, "prev_state=0;next_comm=one;next_pid=11;next_prio=101;");
  assert_fields (trace, 3, "comm=one;pid=11;prio=101;target_cpu=3;");
  assert_string_equal (wk_event_reader_payload (reader, 4, NULL),
                       "prev_comm=two prev_pid=12 prev_prio=102 prev_state=D ==> "
                       "next_comm=one next_pid=11 next_prio=103");
}

static void
lost_events_leave_a_gap_and_no_running_task (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    BUNDLE (SWITCH (10, 0, 0, 9) MARK (20, "x")) BUNDLE ("lost: true") BUNDLE (COMPACT)
    "packet { ftrace_stats { phase: 1 cpu { overrun: 2 } } }"
    "packet { ftrace_stats { phase: 2 cpu { overrun: 9 } cpu { overrun: 1 } unknown_event: ['a/b', 'c/d'] } }");

  assert_rows (trace, RUNS, "10|-1|9|NULL;200|100|12|D;300|-1|11|NULL;");
  assert_int_equal (trace->n_gaps, 1);
  assert_int_equal (trace->gaps[0].range.start, 20);
  assert_int_equal (trace->gaps[0].range.end, 50);
  assert_fault (trace, WK_FAULT_LOST_EVENTS, 8);
  assert_string_taken (wk_proto_properties (trace, WK_PROPERTY_FACT), "unknown_ftrace_events=a/b, c/d;");
}

static void
a_dropped_bundle_is_a_gap_on_its_own_cpu (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    BUNDLE ("cpu: 0 previous_end: 0" MARK (10, "x")) BUNDLE ("cpu: 1 previous_end: 0" MARK (11, "x"))
    "packet { sequence: 2 previous_dropped: true ftrace { cpu: 0 previous_end: 10" MARK (30, "x") "} }"
    BUNDLE ("cpu: 1 previous_end: 21" MARK (31, "x")));

  assert_int_equal (trace->n_gaps, 1);
  assert_int_equal (trace->gaps[0].cpu, 1);
  assert_int_equal (trace->gaps[0].range.start, 11);
}

static void
a_cpu_whose_start_was_overwritten_is_shaded (void **state)
{
  static const struct { const char *text; guint n_gaps; } cases[] = {
    { BUNDLE ("cpu: 1" MARK (70, "x")), 0 },
    { BUNDLE ("cpu: 1 previous_end: 60" MARK (70, "x")), 1 },
    { BUNDLE ("cpu: 1" MARK (70, "x")) "packet { stats { buffer { chunks_overwritten: 1 } } }", 1 },
    { "packet { config { source { config { name: 'linux.ftrace' buffer: 1 } } } }"
      BUNDLE ("cpu: 1" MARK (70, "x")) "packet { stats { buffer { chunks_overwritten: 1 } buffer {} } }", 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strconcat (BUNDLE ("cpu: 0" MARK (10, "x")), cases[i].text, NULL);
      g_autoptr (WkTrace) trace = wk_proto_load (text);

      assert_int_equal (trace->n_gaps, cases[i].n_gaps);
      assert_fault (trace, WK_FAULT_OVERWRITTEN, cases[i].n_gaps);
    }
}

static void
state_bits_follow_the_kernels_version (void **state)
{
  static const struct { const char *release; guint first; guint second; const char *states; } cases[] = {
    { "5.10.1", 0x100, 0x40, "R+;P;" },
    { "4.9.200", 0x100, 0x40, "W;x;" },
    { "4.9.200", 0x1000, 0x402, "R+;I;" },
    { "4.4.1", 0x800, 0x82, "R+;DK;" },
    { "4.14.3", 0x100, 0x80, "R+;I;" },
    { "4.14.3-vendor", 0x1000, 0x40, "R+;x;" },
    { "", 0x100, 0x40, "R+;P;" },
    { "", 0x800, 0x40, "R+;x;" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strdup_printf (
        BUNDLE (SWITCH (1, 0, 0, 7) SWITCH (2, 7, %u, 8) SWITCH (3, 8, %u, 0))
        "packet { system_info { utsname { release: '%s' } } }",
        cases[i].first, cases[i].second, cases[i].release);
      g_autoptr (WkTrace) trace = wk_proto_load (text);

      assert_rows (trace, "SELECT end_state FROM sched WHERE dur > 0 ORDER BY ts", cases[i].states);
    }
}

#define SYSCALL(from, to, id) \
  " event { at: " #from " tid: 10 sys_enter { id: " #id " args: [3, 255] } }" \
  " event { at: " #to " tid: 10 sys_exit { n1: " #id " n2: 0 } }"
#define SYSCALLS_ON(machine) \
  BUNDLE (SYSCALL (1000, 4000, 63) SYSCALL (5000, 6000, 3) SYSCALL (7000, 8000, 9999) \
          SYSCALL (9000, 12000, -101)) \
  "packet { system_info { utsname { machine: '" machine "' } } }"

static void
system_calls_are_named_by_the_architecture (void **state)
{
  static const char *const cases[][2] = {
    { SYSCALLS_ON ("aarch64"), "sys_read;sys_io_cancel;sys_9999;sys_-101;" },
    { SYSCALLS_ON ("x86_64"), "sys_uname;sys_close;sys_9999;sys_-101;" },
    { SYSCALLS_ON ("armv8l"), "sys_dup2;sys_read;sys_9999;sys_-101;" },
    { SYSCALLS_ON ("i686"), "sys_dup2;sys_read;sys_9999;sys_-101;" },
    { SYSCALLS_ON ("abacus"), "sys_63;sys_3;sys_9999;sys_-101;" },
    { SYSCALLS_ON ("i68\\360"), "sys_63;sys_3;sys_9999;sys_-101;" },
    { SYSCALLS_ON (""), "sys_63;sys_3;sys_9999;sys_-101;" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WkTrace) trace = wk_proto_load (cases[i][0]);

      assert_rows (trace, "SELECT name FROM slice WHERE dur > 0 ORDER BY ts", cases[i][1]);
    }
}

static void
system_calls_keep_their_names_in_an_export (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (SYSCALLS_ON ("x86_64"));
  WkExportRequest request = { trace, { 2000, 8500 } };
  g_autofree char *path = wk_test_path ("calls.json");
  WkExportResult result;

  request.format = wk_export_format_of (path, &request.compression);
  assert_true (wk_export_to_file (&request, path, &result, NULL, NULL));

  g_autoptr (WkTrace) copy = wk_test_load (path);

  assert_rows (copy, SLICES, "sys_uname|1000|3000;sys_close|5000|1000;sys_9999|7000|1000;");
}

static void
the_kernels_clock_is_converted_event_by_event (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    BUNDLE ("clock: 2 ftrace_time: 100 boot_time: 1100" MARK (90, "B|10|a") MARK (210, "E"))
    BUNDLE ("clock: 2 ftrace_time: 200 boot_time: 5200 cpu: 1" MARK (150, "I|10|b"))
    BUNDLE ("cpu: 2" MARK (1200, "I|10|boot"))
    BUNDLE ("clock: 4 cpu: 3" MARK (1, "I|10|no way")));

  assert_rows (trace, SLICES, "a|1090|4120;b|1150|0;boot|1200|0;");
  assert_fault (trace, WK_FAULT_NO_CLOCK, 1);
}

#define CALL(at, iid) \
  "event { at: " #at " tid: 10 funcgraph_entry { n1: 0 n2: " #iid " } }" \
  "event { at: " #at "5 tid: 10 funcgraph_exit { n2: 0 } }"

static void
a_symbol_is_the_one_that_its_sequence_had_then (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    "packet { sequence: 2 flags: 1 interned { kernel_symbols { iid: 1 name: 'first' } } }"
    "packet { sequence: 3 flags: 1 interned { kernel_symbols { iid: 1 name: 'other' } } }"
    BUNDLE (CALL (1, 1))
    "packet { sequence: 2 flags: 1 interned { kernel_symbols { iid: 1 name: 'second' } }"
    "         ftrace { " CALL (20, 1) CALL (300, 2) " } }");

  assert_rows (trace, SLICES, "first|1|14;second|20|185;0x2|300|2705;");
  assert_fields (trace, 0, "depth=0;func=first;");
  assert_fields (trace, 2, "depth=0;func=second;");
}

/* Of every length, up to some that are too long to be remembered. */
static void
a_repeated_event_keeps_its_own_time_thread_and_cpu (void **state)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (WkTrace) trace = NULL;

  for (guint cpu = 0; cpu < 2; cpu++)
    {
      g_string_append_printf (text, "packet { ftrace { cpu: %u ", cpu);
      for (guint i = 0; i < 200; i++)
        g_string_append_printf (text, "event { at: %u tid: %u print { s2: 'I|10|%0*u' } }",
                                1000 * cpu + i + 1, 10 + cpu, (int) i / 2 + 1, i % 2);
      g_string_append (text, "} }");
    }
  trace = wk_proto_load (text->str);
  assert_rows (trace, "SELECT count (*) FROM slice WHERE length (name) = (ts % 1000 + 1) / 2"
                      " AND CAST (name AS INTEGER) = (ts + 1) % 2", "400;");
  assert_rows (trace, "SELECT cpu, tid, min (ts), count (*) FROM ftrace_event JOIN thread USING (utid) GROUP BY 1, 2",
               "0|10|1|200;1|11|1001|200;");
}

static void
any_event_keeps_its_name_and_fields (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (BUNDLE (
    "description { number: 65536 descriptor { name: 'fan_speed'"
    "  field { name: 'rpm' number: 1 } field { name: 'fan' number: 2 } } }"
    "event { at: 1 described { n1: 900 s2: 'left' } }"
    "event { at: 2 from_the_future { n1: -3 s2: 'x' } }"
    "event { at: 3 generic { name: 'mine' field { name: 'p' unsigned: 0xffffffc000000001 }"
    "                                     field { name: 's' text: 'a b' } } }"));

  assert_rows (trace, "SELECT name FROM ftrace_event", "fan_speed;ftrace_5000;mine;");
  assert_fields (trace, 0, "rpm=900;fan=left;");
  assert_fields (trace, 1, "field_1=-3;field_2=x;");
  assert_fields (trace, 2, "p=0xffffffc000000001;s=a b;");
  assert_rows (trace, "SELECT extract_arg (0, 'rpm') + 1", "901;");
}

static void
a_description_outlives_a_bundle_that_is_refused (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
      "packet { sequence: 2 ftrace { cpu: 5000"
      "  description { number: 65536 descriptor { name: 'fan_speed' } } } }" BUNDLE (
          "event { at: 1 described { n1: 900 } }"));

  assert_rows (trace, "SELECT name FROM ftrace_event", "fan_speed;");
}

static void
kprobes_are_slices_and_a_display_drivers_pid_is_no_process (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (BUNDLE (
    "event { at: 1 tid: 10 kprobe_event { s1: 'probed' n2: 1 } }"
    "event { at: 2 tid: 10 dpu_tracing_mark_write { n1: 10 s4: 'flip' n5: 66 } }"
    "event { at: 3 tid: 10 dpu_tracing_mark_write { n1: 10 n5: 69 } }"
    "event { at: 4 tid: 10 kprobe_event { s1: 'probed' n2: 2 } }"));

  assert_rows (trace, SLICES, "probed|1|3;flip|2|1;");
  assert_rows (trace, "SELECT upid FROM thread WHERE tid = 10", "NULL;");
}

static void
the_process_tree_outranks_a_comm_but_not_a_rename (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    "packet { process_tree { thread { tid: 7 tgid: 7 name: 'a name of many letters' }"
    "                        thread { tid: 8 tgid: 7 name: 'before' } thread { tid: 9 tgid: 7 } } }"
    BUNDLE ("event { at: 1 tid: 7 sched_switch { n2: 7 s1: 'a name of many' n6: 9 s5: 'nine' } }"
            "event { at: 2 tid: 8 task_rename { n1: 8 s2: 'before' s3: 'after' } }"));

  assert_rows (trace, "SELECT name FROM thread WHERE tid > 0 ORDER BY tid", "a name of many letters;after;nine;");
}

static void
bad_events_are_counted_and_the_rest_are_kept (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    BUNDLE ("event { tid: 10 print {} } event { at: 1 } event { at: 2 tid: -1 print {} }"
            "event { at: 0xffffffffffffffff print {} }"
            "event { at: 3 cpu_idle { n2: 70000 } }" MARK (4, "C|10|no value") MARK (5, "I|10|good")
            "compact { name: 'a' switch_time: [6, 1] switch_state: 0 switch_tid: 1 switch_prio: 1"
            "          switch_name: 1 }")
    BUNDLE ("cpu: 70000" MARK (8, "I|10|nowhere")));

  assert_rows (trace, "SELECT ts FROM ftrace_event", "3;4;5;");
  assert_rows (trace, SLICES, "good|5|0;");
  assert_fault (trace, WK_FAULT_BAD_EVENT, 6);
  assert_fault (trace, WK_FAULT_BAD_PAYLOAD, 1);
  assert_fault (trace, WK_FAULT_BAD_MARKER, 1);
  assert_fault (trace, WK_FAULT_BAD_PACKET, 1);
}

/* clang-format on */

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (bundles_are_merged_with_each_other_and_with_packets),
    cmocka_unit_test (compact_events_learn_their_task_from_the_last_switch),
    cmocka_unit_test (lost_events_leave_a_gap_and_no_running_task),
    cmocka_unit_test (a_dropped_bundle_is_a_gap_on_its_own_cpu),
    cmocka_unit_test (a_cpu_whose_start_was_overwritten_is_shaded),
    cmocka_unit_test (state_bits_follow_the_kernels_version),
    cmocka_unit_test (system_calls_are_named_by_the_architecture),
    cmocka_unit_test (system_calls_keep_their_names_in_an_export),
    cmocka_unit_test (the_kernels_clock_is_converted_event_by_event),
    cmocka_unit_test (a_symbol_is_the_one_that_its_sequence_had_then),
    cmocka_unit_test (a_repeated_event_keeps_its_own_time_thread_and_cpu),
    cmocka_unit_test (any_event_keeps_its_name_and_fields),
    cmocka_unit_test (a_description_outlives_a_bundle_that_is_refused),
    cmocka_unit_test (kprobes_are_slices_and_a_display_drivers_pid_is_no_process),
    cmocka_unit_test (the_process_tree_outranks_a_comm_but_not_a_rename),
    cmocka_unit_test (bad_events_are_counted_and_the_rest_are_kept),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
