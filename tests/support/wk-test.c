#include "wk-test.h"

#include <stdio.h>

#include "wk-load.h"

#define LARGEST_SEED ((gsize) 32 * 1024)

static char *scratch;

static void
remove_scratch (void)
{
  wk_test_remove (scratch);
  g_free (scratch);
}

char *
wk_test_path (const char *name)
{
  if (scratch == NULL)
    {
      scratch = g_dir_make_tmp ("wakeline-test-XXXXXX", NULL);
      assert_non_null (scratch);
      assert_int_equal (atexit (remove_scratch), 0);
    }
  return g_build_filename (scratch, name, NULL);
}

void
wk_test_keep_seed (const void *content, gsize size)
{
  static guint8 last[LARGEST_SEED];
  static gsize last_size;
  const char *folder = g_getenv ("WK_SEEDS");
  g_autofree char *name = NULL;
  g_autofree char *path = NULL;
  gboolean is_new;

  if (folder == NULL || size == 0 || size > LARGEST_SEED)
    return;
  /* Some tests cut or change an input at every byte, which the fuzzer can do itself. */
  is_new =
      last_size == 0 || (size != last_size && memcmp (content, last, MIN (size, last_size)) != 0);
  memcpy (last, content, size);
  last_size = size;
  if (!is_new)
    return;
  name = g_compute_checksum_for_data (G_CHECKSUM_SHA1, content, size);
  path = g_build_filename (folder, name, NULL);
  assert_true (g_file_set_contents_full (path, content, (gssize) size, G_FILE_SET_CONTENTS_NONE,
                                         0600, NULL));
}

char *
wk_test_write (const char *name, const void *content, gssize length)
{
  char *path = wk_test_path (name);

  wk_test_keep_seed (content, length < 0 ? strlen (content) : (gsize) length);
  assert_true (g_file_set_contents_full (
      path, content, length, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
      0600, NULL));
  return path;
}

WkTrace *
wk_test_load (const char *path)
{
  const WkLoadOptions options = { .no_cache = TRUE };
  g_autoptr (GError) error = NULL;
  WkTrace *trace = wk_load (path, &options, NULL, &error);

  if (trace == NULL)
    fail_msg ("%s", error->message);
  return trace;
}

WkTrace *
wk_test_load_text (const char *text)
{
  static guint count;
  g_autofree char *name = g_strdup_printf ("text-%u.txt", count++);
  g_autofree char *path = wk_test_write (name, text, -1);

  return wk_test_load (path);
}

char *
wk_test_simulate_file (const char *arguments)
{
  static guint count;
  g_autofree char *name = g_strdup_printf ("simulated-%u", count++);
  char *path = wk_test_path (name);
  g_autofree char *program = g_shell_quote (g_getenv ("WK_TRACEGEN"));
  g_autofree char *output = g_shell_quote (path);
  g_autofree char *command = g_strdup_printf ("%s %s -o %s", program, arguments, output);
  int status;

  assert_true (g_spawn_command_line_sync (command, NULL, NULL, &status, NULL));
  assert_true (g_spawn_check_wait_status (status, NULL));
  return path;
}

WkTrace *
wk_test_simulate (const char *arguments)
{
  g_autofree char *path = wk_test_simulate_file (arguments);

  return wk_test_load (path);
}

WkTrace *
wk_test_load_shared (const char *name)
{
  const char *folder = g_getenv ("WK_SHARED");
  g_autofree char *path = NULL;

  if (folder == NULL || !g_file_test (folder, G_FILE_TEST_IS_DIR))
    skip ();
  path = g_build_filename (folder, name, NULL);
  return wk_test_load (path);
}

guint
wk_test_count_files (const char *folder)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  guint count = 0;

  assert_non_null (listing);
  while (g_dir_read_name (listing) != NULL)
    count++;
  return count;
}
