/* Each format and each container, cut at every byte, through the whole loader. */

#include <stdio.h>

#include "wk-error.h"
#include "wk-litter.h"
#include "wk-notices.h"
#include "wk-pack.h"
#include "wk-sample-traces.h"
#include "wk-sql-test.h"

#define PADDING 8

/* What a cut may leave out, but must not alter. A slice's end and a sum may rightly differ, and
 * a function's name may come later in the file. */
#define FACTS                                                                                      \
  "SELECT 'slice', ts, name FROM slice UNION ALL SELECT 'counter', ts, value FROM counter "        \
  "UNION ALL SELECT 'field', key, display_value FROM args WHERE display_value <> '[unknown]'"

static const char *const any_cut[] = { "damaged_container", "cut_file", "cut_page", "unended_line",
                                       NULL };
static const char *const cut_line[] = { "unended_line", NULL };

static gboolean
warns_of (const WkTrace *trace, const char *const *ids)
{
  g_autoptr (GArray) notices = wk_trace_notices (trace);

  for (guint i = 0; i < notices->len; i++)
    {
      const WkNotice *notice = &g_array_index (notices, WkNotice, i);

      if (notice->kind == WK_NOTICE_WARNING && g_strv_contains (ids, notice->id))
        return TRUE;
    }
  return FALSE;
}

static WkTrace *
load_start (GBytes *content, gsize size, GError **error)
{
  g_autofree char *path = wk_test_path ("cut");

  remove (path);
  g_free (wk_test_write ("cut", g_bytes_get_data (content, NULL), (gssize) size));
  return wk_load (path, &(WkLoadOptions){ .no_cache = TRUE }, NULL, error);
}

/* One cut in a run of padding stands for all of them. */
static gboolean
is_in_padding (GBytes *content, gsize at)
{
  static const char zeros[PADDING] = { 0 };

  return at >= PADDING && at + PADDING < g_bytes_get_size (content) &&
         memcmp ((const char *) g_bytes_get_data (content, NULL) + at - PADDING + 1, zeros,
                 PADDING) == 0;
}

/* Takes @content. Where @has_end, the format itself shows whether any fact is missing. */
static void
check_cuts (const char *what, GBytes *content, gboolean has_end)
{
  g_autoptr (WkTrace) whole = load_start (content, g_bytes_get_size (content), NULL);
  g_autofree char *all = NULL;
  g_auto (GStrv) facts = NULL;

  assert_non_null (whole);
  assert_false (warns_of (whole, any_cut));
  all = wk_sql_test_ask (whole, FACTS, NULL);
  facts = g_strsplit (all, ";", -1);

  for (gsize size = 0; size < g_bytes_get_size (content); size++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (WkTrace) trace = NULL;
      g_autofree char *rows = NULL;
      g_auto (GStrv) shown = NULL;

      if (is_in_padding (content, size))
        continue;
      trace = load_start (content, size, &error);
      if (trace == NULL)
        {
          assert_int_equal (error->domain, WK_ERROR);
          continue;
        }
      assert_true (trace->n_events <= whole->n_events);
      rows = wk_sql_test_ask (trace, FACTS, NULL);
      if (has_end && !warns_of (trace, any_cut) && !g_str_equal (rows, all))
        fail_msg ("%s, cut to %zu bytes, does not say so", what, size);
      /* That warning says that the last line may be wrong. Shorter cuts hold the others to account.
       */
      if (warns_of (trace, cut_line))
        continue;
      shown = g_strsplit (rows, ";", -1);
      for (char **fact = shown; *fact != NULL; fact++)
        if (!g_strv_contains ((const char *const *) facts, *fact))
          fail_msg ("%s, cut to %zu bytes, shows %s", what, size, *fact);
    }
  g_bytes_unref (content);
  wk_assert_no_litter (0);
}

static void
a_cut_file_shows_nothing_false (void **state)
{
  static const char *const with_end[] = { "trace.dat",   "trace.json",       "art.trace",
                                          "matrix.json", "simpleperf.trace", NULL };

  /* The first is long, and of the second's format. */
  WK_FOR_EACH_SAMPLE (sample)
    if (sample != wk_samples)
      check_cuts (*sample, wk_sample_new (*sample, "ab"), g_strv_contains (with_end, *sample));
}

static void
a_cut_container_says_so (void **state)
{
  static const struct
  {
    const char *name;
    WkPack pack;
    gboolean has_end;
  } containers[] = {
    { "gzip", wk_pack_gzip, TRUE },     { "zlib", wk_pack_zlib, TRUE },
    { "zstd", wk_pack_zstd, TRUE },     { "xz", wk_pack_xz, TRUE },
    { "zip", wk_pack_zip, TRUE },       { "tar", wk_pack_tar, TRUE },
    { "atrace", wk_pack_atrace, TRUE }, { "UTF-16", wk_pack_utf16le },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (containers); i++)
    check_cuts (containers[i].name, containers[i].pack (wk_sample_new ("folded.txt", "ab")),
                containers[i].has_end);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test_setup (a_cut_file_shows_nothing_false, wk_litter_set_up),
    cmocka_unit_test_setup (a_cut_container_says_so, wk_litter_set_up),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
