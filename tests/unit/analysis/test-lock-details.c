#include "details-support.h"
#include "wk-script.h"

#define OWNED_BY(tid) "Lock contention on a monitor lock (owner tid: " #tid ")"

static WkDetails *
describe (WkTrace *trace, int tid, int usec)
{
  return wk_details_new (
      trace, &(WkSelection){ WK_SELECTION_ROW, wk_find_slice (trace, tid, usec) }, NULL);
}

/* A thread runs on the CPU of its last digit, and sleeps in a wait until @waker wakes it. */
static void
add_wait (WkScript *script, int from, int to, int tid, const char *name, int waker)
{
  wk_script_switch (script, 0, tid % 10, 0, "R", tid);
  wk_script_slice (script, from, to + 2, tid, name);
  wk_script_switch (script, from + 1, tid % 10, tid, "S", 0);
  wk_script_waking (script, to, waker % 10, waker, tid);
  wk_script_switch (script, to + 1, tid % 10, 0, "R", tid);
}

/* The lock goes from 101 to 104, 102 and 103. Thread 105 waits for another. */
static WkTrace *
load_queue (void)
{
  WkScript script = WK_SCRIPT_INIT;

  wk_script_switch (&script, 0, 1, 0, "R", 101);
  wk_script_switch (&script, 0, 6, 0, "R", 106);
  add_wait (&script, 10, 100, 104, OWNED_BY (101), 101);
  add_wait (&script, 20, 300, 102, OWNED_BY (101), 104);
  add_wait (&script, 25, 900, 105, OWNED_BY (106), 106);
  add_wait (&script, 150, 600, 103, OWNED_BY (104), 102);
  add_wait (&script, 49, 700, 107, OWNED_BY (101), 103);
  return wk_script_load (&script);
}

static void
the_other_waiters_are_links_in_the_order_in_which_they_came (void **state)
{
  g_autoptr (WkTrace) trace = load_queue ();
  g_autoptr (WkDetails) details = describe (trace, 107, 49);
  const WkDetail *first = expect (details, "Lock", "", "t104 104");

  expect (details, "Lock", "Other waiters", "2");
  assert_ptr_equal (expect (details, "Lock", "", "t102 102"), first + 1);
  assert_int_equal (first->link.selection.id, wk_find_slice (trace, 104, 10));
  assert_string_equal (first->note, "39 µs ahead");
}

static void
a_waiter_that_named_an_earlier_owner_is_in_the_same_queue (void **state)
{
  g_autoptr (WkTrace) trace = load_queue ();
  g_autoptr (WkDetails) details = describe (trace, 103, 150);

  expect (details, "Lock", "Other waiters", "2");
  expect (details, "Lock", "", "t102 102");
  expect (details, "Lock", "", "t107 107");
}

static void
the_hand_over_gives_each_holder_its_time_and_is_no_chain (void **state)
{
  g_autoptr (WkTrace) trace = load_queue ();
  g_autoptr (WkDetails) details = describe (trace, 102, 20);
  g_autoptr (WkDetails) direct = describe (trace, 104, 10);
  g_autofree char *text = wk_details_to_text (details);
  g_autofree char *direct_text = wk_details_to_text (direct);
  const WkDetail *second = expect (details, "Hand-Over", "Then by", "t104 104");

  assert_string_equal (expect (details, "Hand-Over", "Held by", "t101 101")->note, "79 µs");
  assert_string_equal (second->note, "200 µs");
  assert_int_equal (second->link.selection.id,
                    wk_find_thread_row (trace, 104, WK_TRACK_THREAD_STATE, AT (100)));
  assert_null (strstr (text, "Chain"));
  assert_null (strstr (direct_text, "Hand-Over"));
}

static void
the_chain_follows_the_owner_through_locks_and_binder (void **state)
{
  WkScript script = WK_SCRIPT_INIT;

  add_wait (&script, 99, 900, 101, OWNED_BY (102), 102);
  add_wait (&script, 50, 800, 102, OWNED_BY (103), 103);
  wk_script_call (&script, (int[]){ 200, 210, 690, 700 }, 103, 204, "ask");

  g_autoptr (WkTrace) trace = wk_script_load (&script);
  g_autoptr (WkDetails) details = describe (trace, 101, 99);
  const WkDetail *lock = expect (details, "Chain", "", "t102 102 waits for a lock of t103 103");
  const WkDetail *call = expect (details, "Chain", "", "t103 103 waits in a binder call to *204");

  assert_int_equal (lock->link.selection.id, wk_find_slice (trace, 102, 50));
  assert_string_equal (lock->note, "702 µs");
  assert_int_equal (call->link.selection.id,
                    wk_find_thread_row (trace, 103, WK_TRACK_THREAD_BINDER, AT (200)));
}

static void
threads_that_wait_for_one_another_to_the_end_are_a_deadlock (void **state)
{
  WkScript script = WK_SCRIPT_INIT;

  wk_script_slice (&script, 10, -1, 101, OWNED_BY (102));
  wk_script_slice (&script, 20, -1, 102, OWNED_BY (101));
  wk_script_counter (&script, 900, 100, "last", 1);

  g_autoptr (WkTrace) trace = wk_script_load (&script);
  g_autoptr (WkDetails) details = describe (trace, 101, 10);

  expect (details, "Chain", "", "*a deadlock");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (the_other_waiters_are_links_in_the_order_in_which_they_came),
    cmocka_unit_test (a_waiter_that_named_an_earlier_owner_is_in_the_same_queue),
    cmocka_unit_test (the_hand_over_gives_each_holder_its_time_and_is_no_chain),
    cmocka_unit_test (the_chain_follows_the_owner_through_locks_and_binder),
    cmocka_unit_test (threads_that_wait_for_one_another_to_the_end_are_a_deadlock),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
