/* Taking an index to a disk that may fail. */

#include <errno.h>
#include <stdatomic.h>

#include "wk-cache.h"
#include "wk-litter.h"
#include "wk-stamp.h"
#include "wk-steps.h"
#include "wk-tables.h"

/* Its rows' data fill a piece. */
#define LARGE_TRACE "--size 50M"
#define PATIENCE_MS 60000

static const int losses[] = { EIO, ENOSPC };

typedef struct
{
  int code; /* that each piece fails with, or 0 */
  atomic_bool was_tried;
} Disk;

static int
take_piece (guint number, gpointer user_data)
{
  Disk *disk = user_data;

  disk->was_tried = TRUE;
  return disk->code;
}

/* Holds the load, once its rows are written, until the disk was given a piece. */
static void
wait_for_piece (double fraction, gpointer user_data)
{
  Disk *disk = user_data;

  for (int ms = 0; fraction >= 0.9 && fraction < 1 && !disk->was_tried && ms < PATIENCE_MS; ms++)
    g_usleep (G_TIME_SPAN_MILLISECOND);
}

static WkTrace *
load_onto_disk (const char *path, int code, GError **error)
{
  Disk disk = { code };
  const WkLoadOptions options = { .flushes = TRUE, .progress = wait_for_piece, .user_data = &disk };
  WkTrace *trace;

  wk_steps_watch (WK_STEP_FLUSH, take_piece, &disk);
  trace = wk_load (path, &options, NULL, error);
  wk_steps_stop ();
  assert_true (disk.was_tried);
  return trace;
}

static void
an_index_is_sound_whether_or_not_pieces_can_be_flushed (void **state)
{
  static const int codes[] = { 0, ENOSYS };
  g_autofree char *path = wk_test_simulate_file (LARGE_TRACE);

  for (gsize i = 0; i < G_N_ELEMENTS (codes); i++)
    {
      g_autoptr (WkTrace) trace = load_onto_disk (path, codes[i], NULL);
      g_autoptr (WkTrace) kept = wk_test_load_cached (path);

      assert_non_null (trace);
      assert_true (wk_test_was_cached (kept));
      assert_true (wk_trace_verify (kept, NULL, NULL));
      wk_assert_no_litter (1);
      wk_test_clear_cache ();
    }
}

static void
a_piece_that_the_disk_loses_ends_the_load (void **state)
{
  g_autofree char *path = wk_test_simulate_file (LARGE_TRACE);

  for (gsize i = 0; i < G_N_ELEMENTS (losses); i++)
    {
      g_autofree char *message =
          g_strdup_printf ("%s: Cannot write the index: %s", path, g_strerror (losses[i]));
      g_autoptr (GError) error = NULL;

      assert_null (load_onto_disk (path, losses[i], &error));
      assert_true (g_str_has_prefix (error->message, message));
      wk_assert_no_litter (0);
    }
}

static int
fail_piece (guint number, gpointer code)
{
  return GPOINTER_TO_INT (code);
}

static int
cancel (guint number, gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  return 0;
}

static gboolean
is_on_disk (const WkTrace *trace)
{
  WkStamp stamp;

  assert_true (wk_stamp_read (&stamp, trace->files->folder));
  return stamp.boot == WK_STAMP_ON_DISK;
}

static void
only_a_whole_flush_is_noted_in_the_stamp (void **state)
{
  g_autofree char *path = wk_test_simulate_file (LARGE_TRACE);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (WkTrace) trace = NULL;

  wk_trace_unref (wk_test_load_cached (path));
  trace = wk_test_load_cached (path);

  wk_steps_watch (WK_STEP_FLUSH, cancel, cancellable);
  wk_cache_flush (cancellable);
  assert_int_equal (wk_steps_stop (), 1);
  assert_false (is_on_disk (trace));

  wk_steps_watch (WK_STEP_FLUSH, fail_piece, GINT_TO_POINTER (ENOSYS));
  wk_cache_flush (NULL);
  assert_true (wk_steps_stop () > 0);
  assert_true (is_on_disk (trace));
}

static void
an_index_that_the_disk_loses_after_the_load_is_built_again (void **state)
{
  g_autofree char *path = wk_test_simulate_file (LARGE_TRACE);

  wk_trace_unref (wk_test_load_cached (path));
  for (gsize i = 0; i < G_N_ELEMENTS (losses); i++)
    {
      g_autoptr (WkTrace) trace = NULL;

      wk_steps_watch (WK_STEP_FLUSH, fail_piece, GINT_TO_POINTER (losses[i]));
      wk_cache_flush (NULL);
      assert_int_equal (wk_steps_stop (), 1);
      wk_cache_flush (NULL);
      trace = wk_test_load_cached (path);
      assert_false (wk_test_was_cached (trace));
      wk_assert_no_litter (1);
    }
}

#define TEST(function) cmocka_unit_test_setup (function, wk_litter_set_up)

int
main (void)
{
  const struct CMUnitTest tests[] = {
    TEST (an_index_is_sound_whether_or_not_pieces_can_be_flushed),
    TEST (a_piece_that_the_disk_loses_ends_the_load),
    TEST (an_index_that_the_disk_loses_after_the_load_is_built_again),
    TEST (only_a_whole_flush_is_noted_in_the_stamp),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
