#include "wk-load-test.h"

#include <fcntl.h>
#include <unistd.h>

#include "wk-tables.h"

void
wk_test_use_own_cache (void)
{
  g_autofree char *folder = wk_test_path ("cache");

  g_setenv ("XDG_CACHE_HOME", folder, TRUE);
}

void
wk_test_clear_cache (void)
{
  g_autofree char *folder = wk_test_path ("cache");

  wk_test_remove (folder);
  g_unsetenv ("WAKELINE_CACHE_MB");
}

char *
wk_test_cache_root (void)
{
  return wk_test_path ("cache/wakeline/indexes");
}

GStrv
wk_test_list_cache (void)
{
  g_autofree char *root = wk_test_cache_root ();
  g_autoptr (GDir) listing = g_dir_open (root, 0, NULL);
  GPtrArray *paths = g_ptr_array_new ();
  const char *name;

  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    g_ptr_array_add (paths, g_build_filename (root, name, NULL));
  g_ptr_array_add (paths, NULL);
  return (GStrv) g_ptr_array_free (paths, FALSE);
}

guint
wk_test_count_cache (void)
{
  g_auto (GStrv) paths = wk_test_list_cache ();

  return g_strv_length (paths);
}

WkTrace *
wk_test_load_cached (const char *path)
{
  g_autoptr (GError) error = NULL;
  WkTrace *trace = wk_load (path, NULL, NULL, &error);

  if (trace == NULL)
    fail_msg ("%s", error->message);
  return trace;
}

gboolean
wk_test_was_cached (const WkTrace *trace)
{
  return trace->files->folder != NULL;
}

void
wk_assert_same_trace (const WkTrace *a, const WkTrace *b)
{
  assert_int_equal (a->n_rows, b->n_rows);
  assert_int_equal (a->n_lanes, b->n_lanes);
  assert_int_equal (a->n_events, b->n_events);
  assert_int_equal (a->n_threads, b->n_threads);
  assert_int_equal (a->n_frames, b->n_frames);
  assert_int_equal (a->n_flows, b->n_flows);
  assert_memory_equal (a->lanes, b->lanes, a->n_lanes * sizeof *a->lanes);

  for (WkRow row = 0; row < a->n_rows; row++)
    {
      assert_int_equal (wk_row_start (a, row), wk_row_start (b, row));
      assert_int_equal (wk_row_end (a, row), wk_row_end (b, row));
    }
  for (WkEventId event = 0; event < a->n_events; event++)
    {
      assert_int_equal (wk_event_time (a, event), wk_event_time (b, event));
      assert_int_equal (wk_event_pack (wk_trace_event (a, event)),
                        wk_event_pack (wk_trace_event (b, event)));
    }
  for (WkUtid utid = 0; utid < a->n_threads; utid++)
    assert_string_equal (wk_trace_string (a, a->threads[utid].name),
                         wk_trace_string (b, b->threads[utid].name));
  for (WkRow row = 0; row < a->n_rows; row++)
    if (wk_row_kind (a, row) == WK_ROW_SLICE)
      assert_string_equal (wk_trace_string (a, a->data[row].slice.name),
                           wk_trace_string (b, b->data[row].slice.name));
}

GBytes *
wk_test_read (const char *path)
{
  char *content;
  gsize size;

  assert_true (g_file_get_contents (path, &content, &size, NULL));
  return g_bytes_new_take (content, size);
}

char *
wk_test_write_bytes (const char *name, GBytes *content)
{
  return wk_test_write (name, g_bytes_get_data (content, NULL),
                        (gssize) g_bytes_get_size (content));
}

void
wk_test_flip_byte (const char *path, gint64 offset)
{
  int fd = open (path, O_RDWR | O_CLOEXEC);
  off_t place = lseek (fd, offset, offset < 0 ? SEEK_END : SEEK_SET);
  guint8 byte;

  assert_int_equal (pread (fd, &byte, 1, place), 1);
  byte = ~byte;
  assert_int_equal (pwrite (fd, &byte, 1, place), 1);
  close (fd);
}
