/* Real traces, where there are some, read the same however they were saved. */

#include <glob.h>

#include "wk-variants.h"

static void
a_real_trace_reads_the_same_however_it_is_packed (void **state)
{
  g_autofree char *pattern = NULL;
  glob_t paths;

  if (!g_file_test (g_getenv ("WK_SHARED"), G_FILE_TEST_IS_DIR))
    skip ();
  pattern = g_build_filename (g_getenv ("WK_SHARED"), *state, NULL);
  assert_int_equal (glob (pattern, GLOB_BRACE, NULL, &paths), 0);
  for (gsize i = 0; i < paths.gl_pathc; i++)
    {
      g_autoptr (GMappedFile) file = g_mapped_file_new (paths.gl_pathv[i], FALSE, NULL);
      g_autoptr (GBytes) content = g_mapped_file_get_bytes (file);

      print_message ("%s\n", paths.gl_pathv[i]);
      wk_trace_unref (wk_test_load (paths.gl_pathv[i]));
      wk_variants_check (content);
    }
  globfree (&paths);
}

#define FILES(pattern)                                                                             \
  {                                                                                                \
    pattern, a_real_trace_reads_the_same_however_it_is_packed, NULL, NULL, (void *) (pattern)      \
  }

int
main (void)
{
  const struct CMUnitTest tests[] = {
    FILES ("cases/text/*.{txt,html}"), FILES ("cases/json/*.json"),
    FILES ("corpus/json/*.json"),      FILES ("corpus/ftrace/*.txt"),
    FILES ("corpus/stalls/*.txt"),     FILES ("corpus/systrace/*.{txt,html}"),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
