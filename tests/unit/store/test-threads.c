#include "wk-test.h"

static void
a_process_has_the_threads_that_a_scan_finds (void **state)
{
  /* The bare form leaves some threads with no process. */
  static const char *const simulations[] = { "--seed 1", "--seed 3 --format ftrace-bare" };

  for (gsize i = 0; i < G_N_ELEMENTS (simulations); i++)
    {
      g_autoptr (WkTrace) trace = wk_test_simulate (simulations[i]);

      assert_true (trace->n_processes > 1 && trace->n_threads > trace->n_processes);
      assert_int_equal (wk_process_threads (trace, WK_NONE).count, 0);
      for (WkUpid upid = 0; upid < trace->n_processes; upid++)
        {
          const WkThreads threads = wk_process_threads (trace, upid);
          g_autoptr (GArray) scanned = g_array_new (FALSE, FALSE, sizeof (WkUtid));

          for (WkUtid utid = 0; utid < trace->n_threads; utid++)
            if (trace->threads[utid].upid == upid)
              g_array_append_val (scanned, utid);
          assert_int_equal (threads.count, scanned->len);
          assert_memory_equal (threads.utids, scanned->data, scanned->len * sizeof (WkUtid));
        }
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_process_has_the_threads_that_a_scan_finds),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
