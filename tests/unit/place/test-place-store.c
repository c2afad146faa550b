#include <sys/wait.h>
#include <unistd.h>

#include "place-support.h"

static WkPlaceStore *
open_text (const char *name, const GString *text)
{
  g_autoptr (WkTrace) trace = load_as (name, text);
  WkPlaceStore *store = wk_place_store_new (trace);

  wk_place_store_identity (store);
  return store;
}

static WkPlaceStore *
open_recording (const char *name, int pid)
{
  g_autoptr (GString) text = record (pid);

  return open_text (name, text);
}

static WkNotes *
sync_with (WkPlaceStore *store, const WkNotes *changes)
{
  g_autofree char *notice = NULL;
  WkNotes *notes = wk_place_store_sync (store, changes, &notice, NULL);

  assert_null (notice);
  assert_non_null (notes);
  return notes;
}

static void
add (WkPlaceStore *store, const char *id, int at)
{
  g_autoptr (WkNotes) changes = wk_notes_new ();

  put (changes, id, at, id);
  wk_notes_free (sync_with (store, changes));
}

static void
assert_stored (WkPlaceStore *store, const char *expected)
{
  g_autoptr (WkNotes) notes = sync_with (store, NULL);

  assert_texts (notes, expected);
}

static void
notes_go_with_the_content_and_not_the_name (void **state)
{
  g_autoptr (WkPlaceStore) store = open_recording ("a.txt", 300);
  g_autoptr (WkPlaceStore) moved = open_recording ("b.txt", 300);
  g_autoptr (WkPlaceStore) other = open_recording ("a.txt", 500);
  g_autofree char *path = wk_place_store_notes_path (store);

  assert_stored (store, "");
  assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
  add (store, "one", 1);
  assert_true (g_str_has_prefix (path, g_getenv ("XDG_DATA_HOME")));
  assert_stored (moved, "one");
  assert_stored (other, "");
}

static void
a_stale_window_brings_no_deleted_note_back (void **state)
{
  g_autoptr (WkPlaceStore) first = open_recording ("a.txt", 300);
  g_autoptr (WkPlaceStore) second = open_recording ("a.txt", 300);
  g_autoptr (WkNotes) stale = NULL;
  g_autoptr (WkNotes) deletions = NULL;

  add (first, "one", 1);
  stale = sync_with (second, NULL);
  deletions = wk_notes_bury (stale);
  wk_notes_free (sync_with (first, deletions));
  add (first, "two", 2);

  put (stale, "three", 3, "three");
  wk_notes_free (sync_with (second, stale));
  assert_stored (first, "two|three");
}

static void
two_processes_at_once_keep_all_their_notes (void **state)
{
  g_autoptr (WkPlaceStore) store = open_recording ("a.txt", 300);
  g_autoptr (WkNotes) notes = NULL;
  const int count = 30;
  pid_t children[2];
  int status;

  for (guint i = 0; i < G_N_ELEMENTS (children); i++)
    if ((children[i] = fork ()) == 0)
      {
        for (int j = 0; j < count; j++)
          add (store, g_strdup_printf ("%u %d", i, j), j);
        _exit (0);
      }
  for (guint i = 0; i < G_N_ELEMENTS (children); i++)
    {
      assert_int_equal (waitpid (children[i], &status, 0), children[i]);
      assert_int_equal (status, 0);
    }
  notes = sync_with (store, NULL);
  assert_int_equal (wk_notes_count (notes), 2 * count);
}

static void
notes_follow_a_trace_that_was_compressed_or_grew (void **state)
{
  g_autoptr (GString) text = record (300);
  g_autoptr (WkPlaceStore) store = open_text ("a.txt", text);
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 6);
  g_autoptr (GString) packed = g_string_set_size (g_string_new (NULL), text->len);
  WkPlaceStore *later[2];
  gsize n_read;

  add (store, "one", 1);
  g_converter_convert (G_CONVERTER (gzip), text->str, text->len, packed->str, packed->len,
                       G_CONVERTER_INPUT_AT_END, &n_read, &packed->len, NULL);
  later[0] = open_text ("b.txt.gz", packed);
  add_slice (text, "app", 300, 300, 20, "more");
  later[1] = open_text ("a.txt", text);
  for (guint i = 0; i < G_N_ELEMENTS (later); i++)
    {
      g_auto (WkFinds) finds = wk_place_store_look_around (later[i]);

      assert_texts (finds.notes, "one");
      assert_null (finds.orphans);
      wk_place_store_unref (later[i]);
    }
}

static void
notes_of_an_overwritten_recording_are_offered_until_dismissed (void **state)
{
  g_autoptr (WkPlaceStore) old = open_recording ("a.txt", 5000);
  g_autoptr (WkPlaceStore) store = open_recording ("a.txt", 300);
  g_autoptr (WkPlaceStore) elsewhere = open_recording ("b.txt", 300);
  g_auto (WkFinds) before = { 0 };
  g_auto (WkFinds) after = { 0 };
  g_auto (WkFinds) unrelated = { 0 };

  add (old, "one", 1);
  before = wk_place_store_look_around (store);
  unrelated = wk_place_store_look_around (elsewhere);
  assert_texts (before.notes, "");
  assert_texts (before.orphans, "one");
  assert_null (unrelated.orphans);

  assert_true (wk_place_store_disown (store, NULL));
  after = wk_place_store_look_around (store);
  assert_null (after.orphans);
  assert_stored (old, "one");
}

static void
the_file_beside_a_trace_gives_its_notes_and_a_first_view (void **state)
{
  g_autoptr (WkTrace) trace = load_recording ("sent.txt", 300);
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  g_autoptr (WkPlaceStore) store = wk_place_store_new (trace);
  g_autoptr (WkPlaceStore) other = NULL;
  g_auto (WkFinds) finds = { 0 };
  g_auto (WkFinds) wrong = { 0 };
  g_auto (WkViewpoint) sent = { 0 };
  g_auto (WkViewpoint) own = { 0 };
  g_autofree char *fixture = NULL;
  g_autofree char *notice = NULL;

  assert_true (g_file_get_contents (WK_FIXTURES "/version-1.wakeline", &fixture, NULL, NULL));
  g_free (wk_test_write ("sent.txt.wakeline", fixture, -1));
  finds = wk_place_store_look_around (store);
  assert_int_equal (wk_notes_count (finds.notes), 2);
  sent = wk_place_store_read_viewpoint (store, wk_layout_tree (layout));
  assert_int_equal (sent.view.start, ms (1));

  /* Each half is written without the other. */
  assert_true (wk_place_store_write_viewpoint (store, &(WkViewpoint){ TRUE, { ms (3), ms (4) } },
                                               wk_layout_tree (layout), &notice, NULL));
  own = wk_place_store_read_viewpoint (store, wk_layout_tree (layout));
  assert_int_equal (own.view.start, ms (3));
  assert_int_equal (own.choices->len, 3);

  other = open_recording ("sent.txt", 5000);
  wrong = wk_place_store_look_around (other);
  assert_texts (wrong.notes, "");
  assert_non_null (wrong.misfit);
}

static void
a_data_folder_that_cannot_be_made_is_an_error (void **state)
{
  g_autoptr (WkPlaceStore) store = open_recording ("a.txt", 300);
  g_autoptr (WkNotes) changes = wk_notes_new ();
  g_autoptr (GError) error = NULL;
  g_autofree char *notice = NULL;

  g_free (wk_test_write ("data", "a file", -1));
  put (changes, NULL, 1, "one");
  assert_null (wk_place_store_sync (store, changes, &notice, &error));
  assert_non_null (strstr (error->message, "Not a directory"));
}

static void
a_note_beyond_the_ends_of_time_does_not_spoil_the_others (void **state)
{
  g_autoptr (WkPlaceStore) store = open_recording ("a.txt", 300);
  g_autoptr (WkNotes) changes = wk_notes_new ();

  add (store, "one", 1);
  wk_notes_put (changes, &(WkNote){ NULL, { -1, WK_TIME_MAX + 1 }, (char *) "all" });
  wk_notes_free (sync_with (store, changes));
  assert_stored (store, "all|one");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    place_test (notes_go_with_the_content_and_not_the_name),
    place_test (a_stale_window_brings_no_deleted_note_back),
    place_test (two_processes_at_once_keep_all_their_notes),
    place_test (notes_follow_a_trace_that_was_compressed_or_grew),
    place_test (notes_of_an_overwritten_recording_are_offered_until_dismissed),
    place_test (the_file_beside_a_trace_gives_its_notes_and_a_first_view),
    place_test (a_note_beyond_the_ends_of_time_does_not_spoil_the_others),
    place_test (a_data_folder_that_cannot_be_made_is_an_error),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
