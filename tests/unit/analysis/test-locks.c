#include <string.h>

#include "wk-arrows.h"
#include "wk-locks.h"
#include "wk-script.h"

#define MONITOR "monitor contention with owner "
#define HELD " at void demo.Box.put(int, java.lang.String)(Box.java:7)"
#define WANTED " waiters=2 blocking from int demo.Box.get()(null:-1)"
#define NESTED "Lock contention on a monitor lock (owner tid: "
#define BLOCKED 101

/* Thread 101 waits in @name, and in @nested if that is set. Other threads give owners to find. */
static WkTrace *
load_wait (const char *name, const char *nested)
{
  static const struct
  {
    int tid;
    const char *comm;
  } others[] = { { 100, "demo.app" }, { 102, "a_long_worker_n" }, { 103, "twin" },
                 { 104, "twin" },     { 105, "pool (2) at x" },   { 207, "stranger" } };
  WkScript script = WK_SCRIPT_INIT;

  wk_script_slice (&script, 100, 900, BLOCKED, name);
  if (nested != NULL)
    wk_script_slice (&script, 110, 890, BLOCKED, nested);
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    {
      script.comm = others[i].comm;
      wk_script_slice (&script, 0, 500, others[i].tid, "work");
    }
  return wk_script_load (&script);
}

static void
a_monitor_marker_gives_both_call_sites_from_either_of_its_slices (void **state)
{
  g_autoptr (WkTrace) trace = load_wait (MONITOR "pool (2) x (9)" HELD WANTED, NESTED "105)");

  for (int start = 100; start <= 110; start += 10)
    {
      g_autoptr (WkLockWait) wait = wk_lock_wait_new (trace, wk_find_slice (trace, BLOCKED, start));
      g_autofree char *short_name = wk_method_short_name (wait->owner_site.method);

      assert_int_equal (wait->slice, wk_find_slice (trace, BLOCKED, 100));
      assert_int_equal (wait->owner, wk_find_tid (trace, 105));
      assert_string_equal (wait->owner_name, "pool (2) x");
      assert_string_equal (wait->owner_site.method, "void demo.Box.put(int, java.lang.String)");
      assert_string_equal (short_name, "demo.Box.put");
      assert_string_equal (wait->owner_site.location, "Box.java:7");
      assert_string_equal (wait->blocked_site.method, "int demo.Box.get()");
      assert_string_equal (wait->blocked_site.location, "null:-1");
      assert_int_equal (wait->waiters, 2);
    }
  assert_null (wk_lock_wait_new (trace, wk_find_slice (trace, 100, 0)));
}

static void
the_owner_is_the_nested_tid_then_an_id_in_the_process_then_the_name (void **state)
{
  static const struct
  {
    const char *name;
    const char *nested;
    WkLockKind kind;
    gint64 owner_tid;
  } cases[] = {
    { MONITOR "main (103)" WANTED, NESTED "104)", WK_LOCK_MONITOR, 104 },
    { MONITOR "main (103)" WANTED, NESTED "0)", WK_LOCK_MONITOR, 103 },
    { MONITOR "main (207)" WANTED, NULL, WK_LOCK_MONITOR, 100 },
    { MONITOR "main (101)" WANTED, NULL, WK_LOCK_MONITOR, 100 },
    { MONITOR "a_long_worker_name (7)" HELD WANTED, NULL, WK_LOCK_MONITOR, 102 },
    { MONITOR "twin (7)" WANTED, NULL, WK_LOCK_MONITOR, -1 },
    { MONITOR "stranger (7)" WANTED, NULL, WK_LOCK_MONITOR, -1 },
    { NESTED "103)", NULL, WK_LOCK_MONITOR, 103 },
    { NESTED "4321)", NULL, WK_LOCK_MONITOR, 4321 },
    { NESTED "10", NULL, WK_LOCK_MONITOR, -1 },
    { "Lock contention on Region lock (owner tid: 102)", NULL, WK_LOCK_RUNTIME, 102 },
    { "Lock contention on x (owner tid: 18446744073709551615)", NULL, WK_LOCK_RUNTIME, -1 },
    { "Contending for pthread mutex", NULL, WK_LOCK_PTHREAD, -1 },
    { "GC: Wait For Completion Alloc", NULL, WK_LOCK_GC, -1 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WkTrace) trace = load_wait (cases[i].name, cases[i].nested);
      g_autoptr (WkLockWait) wait = wk_lock_wait_new (trace, wk_find_slice (trace, BLOCKED, 100));

      assert_int_equal (wait->kind, cases[i].kind);
      assert_int_equal (wait->owner_tid, cases[i].owner_tid);
    }
}

static void
reading_a_marker_alone_gives_its_sites_and_seeks_no_owner (void **state)
{
  g_autoptr (WkTrace) trace = load_wait (MONITOR "a_long_worker_name (9)" HELD WANTED, NULL);
  g_autoptr (WkLockWait) whole = wk_lock_wait_new (trace, wk_find_slice (trace, BLOCKED, 100));
  g_autoptr (WkLockWait) read = wk_lock_wait_read (trace, whole->slice);

  assert_int_equal (whole->owner_tid, 102);
  assert_int_equal (read->owner, WK_NONE);
  assert_int_equal (read->owner_tid, -1);
  assert_int_equal (read->slice, whole->slice);
  assert_string_equal (read->owner_site.method, whole->owner_site.method);
  assert_string_equal (read->blocked_site.method, whole->blocked_site.method);
}

static void
a_marker_cut_anywhere_gives_no_false_owner_or_count (void **state)
{
  static const char whole[] = MONITOR "twin (1030)" HELD WANTED;
  WkScript script = WK_SCRIPT_INIT;
  g_autoptr (WkTrace) trace = NULL;
  const int shortest = sizeof MONITOR;

  wk_script_slice (&script, 0, 1, 103, "a thread whose id begins the owner's");
  for (int length = shortest; length < (int) sizeof whole; length++)
    {
      g_autofree char *name = g_strndup (whole, length);

      wk_script_slice (&script, length * 10, length * 10 + 5, BLOCKED, name);
    }
  trace = wk_script_load (&script);

  for (int length = shortest; length < (int) sizeof whole; length++)
    {
      g_autoptr (WkLockWait) wait =
          wk_lock_wait_new (trace, wk_find_slice (trace, BLOCKED, length * 10));

      assert_int_equal (wait->owner_tid, -1);
      assert_true (g_str_has_prefix ("twin ", wait->owner_name));
      assert_int_equal (wait->waiters, length > strstr (whole, "=2") + 1 - whole ? 2 : -1);
      if (length >= strstr (whole, WANTED) - whole)
        assert_string_equal (wait->owner_site.location, "Box.java:7");
    }
}

static void
the_arrow_and_the_step_back_lead_to_the_owner (void **state)
{
  g_autoptr (WkTrace) trace = load_wait (MONITOR "main (1)" WANTED, NULL);
  WkRow row = wk_find_slice (trace, BLOCKED, 100);
  g_autoptr (GArray) arrows = wk_row_arrows (trace, row);

  assert_int_equal (arrows->len, 1);
  assert_int_equal (g_array_index (arrows, WkArrow, 0).kind, WK_ARROW_LOCK);
  assert_int_equal (g_array_index (arrows, WkArrow, 0).to.row, wk_find_slice (trace, 100, 0));
  assert_int_equal (wk_row_follow_back (trace, row).id, wk_find_slice (trace, 100, 0));
}

static void
a_real_trace_with_runtime_ids_has_every_owner (void **state)
{
  g_autoptr (WkTrace) trace = wk_test_load_shared ("corpus/systrace/launcher.html.gz");
  guint owned = 0;
  guint named = 0;

  for (WkRow row = 0; row < trace->n_rows; row++)
    {
      g_autoptr (WkLockWait) wait = wk_lock_wait_new (trace, row);

      if (wait == NULL || wait->slice != row || wait->blocked_site.method == NULL)
        continue;
      owned += trace->threads[wait->blocked].tid == 4687 && wait->owner != WK_NONE;
      named += wk_row_start (trace, row) == 28306001215000 && wait->owner_tid == 2544;
    }
  assert_int_equal (owned, 60);
  assert_int_equal (named, 1);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_monitor_marker_gives_both_call_sites_from_either_of_its_slices),
    cmocka_unit_test (the_owner_is_the_nested_tid_then_an_id_in_the_process_then_the_name),
    cmocka_unit_test (reading_a_marker_alone_gives_its_sites_and_seeks_no_owner),
    cmocka_unit_test (a_marker_cut_anywhere_gives_no_false_owner_or_count),
    cmocka_unit_test (the_arrow_and_the_step_back_lead_to_the_owner),
    cmocka_unit_test (a_real_trace_with_runtime_ids_has_every_owner),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
