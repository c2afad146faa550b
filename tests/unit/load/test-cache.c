#include <glib/gstdio.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

#include "wk-error.h"
#include "wk-load-test.h"
#include "wk-tables.h"

#define N_LOADERS 4

static char *
write_small (const char *name, const char *section)
{
  g_autofree char *text =
      g_strdup_printf ("a-1 [000] 1.000000: tracing_mark_write: B|1|%s\n", section);

  return wk_test_write (name, text, -1);
}

static gboolean
is_hit (const char *path)
{
  g_autoptr (WkTrace) trace = wk_test_load_cached (path);

  return wk_test_was_cached (trace);
}

/* Loads a file that has no index yet, and returns the folder of its new one. */
static char *
add_index (const char *path)
{
  g_autoptr (WkTrace) trace = NULL;

  assert_false (is_hit (path));
  trace = wk_test_load_cached (path);
  assert_true (wk_test_was_cached (trace));
  return g_strdup (trace->files->folder);
}

static void
set_time (const char *path, time_t seconds)
{
  assert_int_equal (g_utime (path, &(struct utimbuf){ seconds, seconds }), 0);
}

static void
a_second_load_maps_the_index_even_under_another_name (void **state)
{
  g_autofree char *path = wk_test_simulate_file ("--frames 5");
  g_autofree char *moved = wk_test_path ("moved");
  g_autoptr (WkTrace) first = wk_test_load_cached (path);
  g_autoptr (WkTrace) second = NULL;

  assert_int_equal (g_rename (path, moved), 0);
  second = wk_test_load_cached (moved);

  assert_false (wk_test_was_cached (first));
  assert_true (wk_test_was_cached (second));
  assert_string_equal (second->path, moved);
  assert_true (wk_trace_verify (second, NULL, NULL));
  wk_assert_same_trace (first, second);
  assert_int_equal (wk_test_count_cache (), 1);
}

static void
no_cache_neither_writes_nor_reads_an_index (void **state)
{
  g_autofree char *path = write_small ("a.txt", "one");
  g_autoptr (WkTrace) after = NULL;

  wk_trace_unref (wk_test_load (path));
  assert_int_equal (wk_test_count_cache (), 0);
  g_free (add_index (path));
  after = wk_test_load (path);
  assert_false (wk_test_was_cached (after));
}

static void
a_file_with_other_content_or_another_time_is_read_again (void **state)
{
  static const struct
  {
    const char *section;
    time_t modified;
  } versions[] = { { "one", 1000 }, { "two", 1000 }, { "longer", 1000 }, { "longer", 1001 } };

  for (gsize i = 0; i < G_N_ELEMENTS (versions); i++)
    {
      g_autofree char *path = write_small ("a.txt", versions[i].section);
      g_autoptr (WkTrace) trace = NULL;

      set_time (path, versions[i].modified);
      trace = wk_test_load_cached (path);
      assert_false (wk_test_was_cached (trace));
      assert_int_not_equal (wk_trace_find_string (trace, versions[i].section), WK_NONE);
    }
}

static void
an_index_with_any_file_missing_cut_or_changed_is_rebuilt (void **state)
{
  g_autofree char *path = wk_test_simulate_file ("--frames 1");
  g_autofree char *folder = add_index (path);
  g_autoptr (WkTrace) sound = wk_test_load (path);

  for (WkTable table = 0; table < WK_N_INDEX_FILES; table++)
    for (int harm = 0; harm < 3; harm++)
      {
        g_autofree char *file = wk_table_path (folder, table);
        g_autoptr (WkTrace) trace = NULL;
        struct stat status;

        assert_int_equal (stat (file, &status), 0);
        if (harm == 0)
          assert_int_equal (g_remove (file), 0);
        else if (status.st_size == 0)
          continue;
        else if (harm == 1)
          assert_int_equal (truncate (file, status.st_size - 1), 0);
        else
          wk_test_flip_byte (file, -1);

        trace = wk_test_load_cached (path);
        assert_false (wk_test_was_cached (trace));
        wk_assert_same_trace (trace, sound);
      }
  assert_true (is_hit (path));
}

static void
damage_to_an_open_index_is_found_by_verifying_and_then_rebuilt (void **state)
{
  g_autofree char *path = wk_test_simulate_file ("--frames 1");
  g_autofree char *folder = add_index (path);
  g_autofree char *file = wk_table_path (folder, WK_TABLE_DATA);
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (GError) error = NULL;

  trace = wk_test_load_cached (path);
  wk_test_flip_byte (file, -1);

  assert_true (wk_test_was_cached (trace));
  assert_false (wk_trace_verify (trace, NULL, &error));
  assert_true (g_error_matches (error, WK_ERROR, WK_ERROR_DAMAGED));
  g_free (add_index (path));
}

/* Its index takes 0.4 MB, nearly all of it for names. */
static char *
write_wordy (const char *name)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 4; i++)
    g_string_append_printf (text, "a-1 [000] 1.000000: tracing_mark_write: B|1|%s%100000d\n", name,
                            i);
  return wk_test_write (name, text->str, -1);
}

static void
past_the_cap_the_least_recently_used_index_goes (void **state)
{
  g_autofree char *oldest = write_wordy ("oldest");
  g_autofree char *unused = write_wordy ("unused");
  g_autofree char *newest = write_wordy ("newest");
  g_autofree char *oldest_index = add_index (oldest);
  g_autofree char *unused_index = add_index (unused);
  g_autoptr (WkTrace) still_open = wk_test_load_cached (unused);
  g_autoptr (WkTrace) sound = wk_test_load (unused);

  set_time (oldest_index, 1000);
  set_time (unused_index, 2000);
  assert_true (is_hit (oldest));
  g_setenv ("WAKELINE_CACHE_MB", "1", TRUE);
  g_free (add_index (newest));

  assert_int_equal (wk_test_count_cache (), 2);
  assert_false (g_file_test (unused_index, G_FILE_TEST_EXISTS));
  assert_true (is_hit (oldest));
  wk_assert_same_trace (still_open, sound);
}

static void
an_index_above_the_cap_is_kept_until_the_next_one (void **state)
{
  g_autofree char *first = write_small ("a.txt", "one");
  g_autofree char *second = write_small ("b.txt", "two");

  g_setenv ("WAKELINE_CACHE_MB", "0", TRUE);
  g_free (add_index (first));
  g_free (add_index (second));
  assert_int_equal (wk_test_count_cache (), 1);
}

static void
no_more_than_a_hundred_indexes_are_kept (void **state)
{
  g_autofree char *root = wk_test_cache_root ();
  g_autofree char *path = write_small ("a.txt", "one");

  for (int i = 0; i < 120; i++)
    {
      g_autofree char *folder = g_strdup_printf ("%s/%032x", root, i);

      assert_int_equal (g_mkdir_with_parents (folder, 0700), 0);
    }
  g_free (add_index (path));
  assert_int_equal (wk_test_count_cache (), 100);
}

static void
a_cache_that_cannot_be_written_costs_only_the_reopening (void **state)
{
  /* A file in the folder's place stops root too, as permissions would not. */
  g_autofree char *obstacle = wk_test_write ("cache", "", 0);
  g_autofree char *path = write_small ("a.txt", "one");
  g_autoptr (WkTrace) trace = wk_test_load_cached (path);

  assert_int_not_equal (wk_trace_find_string (trace, "one"), WK_NONE);
  assert_false (is_hit (path));
  assert_true (g_file_test (obstacle, G_FILE_TEST_IS_REGULAR));
}

typedef struct
{
  const char *path;
  WkTrace *trace;
  pthread_t thread;
} Loader;

static void *
run_loader (void *data)
{
  Loader *loader = data;

  loader->trace = wk_load (loader->path, NULL, NULL, NULL);
  return NULL;
}

static void
loads_of_one_file_at_once_agree_and_leave_one_sound_index (void **state)
{
  g_autofree char *path = wk_test_simulate_file ("--frames 20");
  g_autoptr (WkTrace) sound = wk_test_load (path);
  g_autoptr (WkTrace) kept = NULL;
  Loader loaders[N_LOADERS];

  for (Loader *loader = loaders; loader < loaders + N_LOADERS; loader++)
    {
      loader->path = path;
      assert_int_equal (pthread_create (&loader->thread, NULL, run_loader, loader), 0);
    }
  for (Loader *loader = loaders; loader < loaders + N_LOADERS; loader++)
    pthread_join (loader->thread, NULL);

  for (Loader *loader = loaders; loader < loaders + N_LOADERS; loader++)
    {
      assert_non_null (loader->trace);
      wk_assert_same_trace (loader->trace, sound);
      wk_trace_unref (loader->trace);
    }
  assert_int_equal (wk_test_count_cache (), 1);
  kept = wk_test_load_cached (path);
  assert_true (wk_test_was_cached (kept));
  wk_assert_same_trace (kept, sound);
}

static int
set_up (void **state)
{
  wk_test_clear_cache ();
  return 0;
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test_setup (a_second_load_maps_the_index_even_under_another_name, set_up),
    cmocka_unit_test_setup (no_cache_neither_writes_nor_reads_an_index, set_up),
    cmocka_unit_test_setup (a_file_with_other_content_or_another_time_is_read_again, set_up),
    cmocka_unit_test_setup (an_index_with_any_file_missing_cut_or_changed_is_rebuilt, set_up),
    cmocka_unit_test_setup (damage_to_an_open_index_is_found_by_verifying_and_then_rebuilt, set_up),
    cmocka_unit_test_setup (past_the_cap_the_least_recently_used_index_goes, set_up),
    cmocka_unit_test_setup (an_index_above_the_cap_is_kept_until_the_next_one, set_up),
    cmocka_unit_test_setup (no_more_than_a_hundred_indexes_are_kept, set_up),
    cmocka_unit_test_setup (a_cache_that_cannot_be_written_costs_only_the_reopening, set_up),
    cmocka_unit_test_setup (loads_of_one_file_at_once_agree_and_leave_one_sound_index, set_up),
  };

  wk_test_use_own_cache ();
  return cmocka_run_group_tests (tests, NULL, NULL);
}
