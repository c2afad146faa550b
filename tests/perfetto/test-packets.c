/* Clocks, sequences and what the service reports. A trigger stands for any event. */

#include "perfetto/wk-envelope.h"
#include "wk-proto-test.h"

#define TRIGGERS "SELECT name, ts FROM slice ORDER BY ts"
#define AT(where, name) "packet { " where " trigger { name: '" name "' } }"
#define SNAPSHOT(a, a_time, b, b_time)                                                             \
  "packet { snapshot { clock { id: " #a " timestamp: " #a_time " }"                                \
  "                    clock { id: " #b " timestamp: " #b_time " } } }"

/* clang-format off */

static void
packets_are_sorted_and_show_their_fields (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    "packet { timestamp: 20 trigger { name: 'late' producer: 'shell' } }"
    AT ("timestamp: 10", "early"));

  assert_string_equal (wk_trace_string (trace, trace->summary->format), "perfetto");
  assert_rows (trace, TRIGGERS, "early|10;late|20;");
  assert_fields (trace, 1, "trigger_name=late;producer_name=shell;");
  assert_fault (trace, WK_FAULT_OUT_OF_ORDER, 0);
}

static void
each_hop_uses_the_last_snapshot_before_the_time (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    SNAPSHOT (3, 100, 6, 1100) SNAPSHOT (3, 200, 6, 5200) SNAPSHOT (200, 10, 3, 150)
    AT ("clock: 3 timestamp: 50", "before all")
    AT ("clock: 3 timestamp: 199", "between")
    AT ("clock: 3 timestamp: 200", "at the second")
    AT ("clock: 200 timestamp: 70", "two hops")
    AT ("clock: 201 timestamp: 70", "no way"));

  assert_rows (trace, TRIGGERS, "before all|1050;between|1199;at the second|5200;two hops|5210;");
  assert_fault (trace, WK_FAULT_NO_CLOCK, 1);
}

static void
a_packet_waits_for_a_later_snapshot (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    AT ("clock: 3 timestamp: 150", "early") SNAPSHOT (3, 100, 6, 1100));

  assert_rows (trace, TRIGGERS, "early|1150;");
  assert_fields (trace, 0, "trigger_name=early;");
}

static void
one_clock_alone_needs_no_snapshot (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (AT ("clock: 3 timestamp: 150", "alone"));

  assert_rows (trace, TRIGGERS, "alone|150;");
}

static void
a_snapshot_chooses_the_clock_and_tells_wall_time (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    "packet { snapshot { primary: 3 clock { id: 3 timestamp: 100 } clock { id: 6 timestamp: 900 }"
    "                    clock { id: 1 timestamp: 70100 } } }"
    AT ("timestamp: 950", "boot") AT ("clock: 3 timestamp: 160", "monotonic"));

  assert_rows (trace, TRIGGERS, "boot|150;monotonic|160;");
  assert_int_equal (trace->summary->wall_offset, 70000);
}

static void
a_clock_that_went_backwards_is_no_source (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    SNAPSHOT (1, 900, 6, 10) SNAPSHOT (1, 800, 6, 20)
    AT ("clock: 1 timestamp: 905", "twice") AT ("timestamp: 30", "boot"));

  assert_rows (trace, TRIGGERS, "boot|30;");
  assert_fault (trace, WK_FAULT_NO_CLOCK, 1);
}

#define INCREMENTAL(sequence, boot) \
  "packet { sequence: " #sequence " flags: 1 defaults { clock: 64 } snapshot {" \
  "  clock { id: 64 timestamp: 5 is_incremental: true multiplier: 1000 }" \
  "  clock { id: 6 timestamp: " #boot " } } }"

static void
incremental_clocks_belong_to_their_sequence (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    INCREMENTAL (2, 10000) INCREMENTAL (3, 50000)
    AT ("sequence: 2 timestamp: 1", "a")
    AT ("sequence: 3 timestamp: 1", "c")
    "packet { sequence: 2 timestamp: 2 from_the_future: '' }"
    AT ("sequence: 2 timestamp: 1", "b")
    "packet { sequence: 2 flags: 1 }"
    AT ("sequence: 2 timestamp: 7", "no default"));

  assert_rows (trace, TRIGGERS, "no default|7;a|11000;b|14000;c|51000;");
}

static void
a_packet_that_lacks_its_state_is_skipped (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    AT ("sequence: 2 timestamp: 1 flags: 2 previous_dropped: true", "never cleared")
    AT ("sequence: 2 timestamp: 2 flags: 3", "cleared")
    AT ("sequence: 2 timestamp: 3 flags: 2 previous_dropped: true", "after a loss")
    AT ("sequence: 2 timestamp: 4", "needs none")
    AT ("sequence: 2 timestamp: 5 flags: 3 previous_dropped: true", "cleared again"));

  assert_rows (trace, TRIGGERS, "cleared|2;needs none|4;cleared again|5;");
  assert_fault (trace, WK_FAULT_NO_STATE, 2);
  assert_fault (trace, WK_FAULT_PACKETS_LOST, 2);
}

static void
of_a_field_that_comes_twice_the_last_counts (void **state)
{
  /* A loss and then none; defaults, and then a number in their place. */
  static const guint8 packet[] = { 0xd0, 0x02, 1, 0xd0, 0x02, 0, 0xda, 0x03, 0, 0xd8, 0x03, 0 };
  const guint8 *end = packet + sizeof packet;
  WkEnvelope envelope;

  wk_envelope_read (&envelope, packet + 3, packet + 9);
  assert_int_equal (envelope.flags, WK_ENVELOPE_HAS_DEFAULTS);
  wk_envelope_read (&envelope, packet, packet + 3);
  assert_int_equal (envelope.flags, WK_ENVELOPE_FOLLOWS_LOSS);
  assert_ptr_equal (wk_envelope_read (&envelope, packet, end), end);
  assert_int_equal (envelope.flags, 0);
}

static void
only_the_last_report_of_losses_counts (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    AT ("timestamp: 1", "a")
    "packet { stats { buffer { chunks_overwritten: 3 } } }"
    "packet { stats { buffer { chunks_overwritten: 5 } buffer { chunks_discarded: 2 } } }");

  assert_fault (trace, WK_FAULT_PACKETS_LOST, 7);
}

static void
sources_are_listed_and_strange_packets_counted (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    AT ("timestamp: 1", "a")
    "packet { config { source { config { name: 'android.log' } } } }"
    "packet { process_tree {} } packet { process_tree {} }"
    "packet { statsd: '' } packet { from_the_future: '' }"
    AT ("timestamp: 2 machine: 7", "elsewhere"));

  assert_string_taken (wk_proto_properties (trace, WK_PROPERTY_SOURCE),
                       "android.log=0;linux.process_stats=2;android.statsd=1;");
  assert_fault (trace, WK_FAULT_UNKNOWN_PACKET, 3);
  assert_rows (trace, TRIGGERS, "a|1;");
}

static void
the_process_tree_names_processes_and_threads (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    AT ("timestamp: 1", "a")
    "packet { process_tree {"
    "  process { pid: 10 ppid: 1 cmdline: '/my apps/one' cmdline: '-v' }"
    "  process { pid: 20 ppid: 1 cmdline: 'two --type=gpu' }"
    "  process { pid: 30 ppid: 2 cmdline: 'kworker/u16:3-events' }"
    "  thread { tid: 11 tgid: 10 name: 'helper' } } }"
    "packet { process_tree { thread { tid: 11 tgid: 10 } } }");

  assert_rows (trace, "SELECT pid, name FROM process WHERE pid > 0 ORDER BY 1",
               "10|/my apps/one;20|two;30|kworker/u16:3;");
  assert_rows (trace, "SELECT pid, t.name FROM thread t JOIN process USING (upid) WHERE tid = 11",
               "10|helper;");
}

static void
system_info_gives_facts (void **state)
{
  g_autoptr (WkTrace) trace = wk_proto_load (
    AT ("timestamp: 1", "a")
    "packet { system_info { fingerprint: 'acme/one' sdk: 34 utsname { release: '6.1.2' } } }");

  assert_string_taken (wk_proto_properties (trace, WK_PROPERTY_FACT),
                       "android_build_fingerprint=acme/one;android_sdk_version=34;"
                       "system_release=6.1.2;");
}

/* clang-format on */

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (packets_are_sorted_and_show_their_fields),
    cmocka_unit_test (each_hop_uses_the_last_snapshot_before_the_time),
    cmocka_unit_test (a_packet_waits_for_a_later_snapshot),
    cmocka_unit_test (one_clock_alone_needs_no_snapshot),
    cmocka_unit_test (a_snapshot_chooses_the_clock_and_tells_wall_time),
    cmocka_unit_test (a_clock_that_went_backwards_is_no_source),
    cmocka_unit_test (incremental_clocks_belong_to_their_sequence),
    cmocka_unit_test (a_packet_that_lacks_its_state_is_skipped),
    cmocka_unit_test (of_a_field_that_comes_twice_the_last_counts),
    cmocka_unit_test (only_the_last_report_of_losses_counts),
    cmocka_unit_test (sources_are_listed_and_strange_packets_counted),
    cmocka_unit_test (the_process_tree_names_processes_and_threads),
    cmocka_unit_test (system_info_gives_facts),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
