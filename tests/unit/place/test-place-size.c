/* What does not fit in a user's file. Long names stand in for a great many processes. */

#include "place-support.h"
#include "wk-named-layouts.h"
#include "wk-stored-tracks.h"

#define N_PROCESSES 200
#define NAME_LENGTH (WK_USER_FILE_MAX_SIZE / 160)

/* Each process has a counter, and both have a long name. */
static int
load_crowd (void **state)
{
  g_autofree char *name = g_strnfill (NAME_LENGTH, 'x');
  g_autoptr (GString) text = g_string_new (NULL);

  for (int pid = 1; pid <= N_PROCESSES; pid++)
    g_string_append_printf (
        text,
        "%c{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\",\"args\":{\"name\":\"%s\"}},\n"
        "{\"ph\":\"C\",\"pid\":%d,\"ts\":%d,\"name\":\"%s\",\"args\":{\"value\":1}}\n",
        pid == 1 ? '[' : ',', pid, name, pid, pid * 1000, name);
  *state = load_as ("crowd.json", g_string_append (text, "]"));
  return 0;
}

static int
free_crowd (void **state)
{
  wk_trace_unref (*state);
  return 0;
}

static WkItemId
last_process (const WkLayout *layout)
{
  const WkTree *tree = wk_layout_tree (layout);
  WkItemId item = tree->n_items - 1;

  while (tree->items[item].kind != WK_ITEM_PROCESS)
    item--;
  return item;
}

/* All is expanded, the last process is hidden, and a region of every track is selected. */
static WkViewpoint
make_viewpoint (WkLayout *layout)
{
  WkViewpoint viewpoint = { TRUE, { 5 * WK_MSEC, 9 * WK_MSEC }, 77 };

  viewpoint.selection = (WkSelection){ WK_SELECTION_REGION, .range = viewpoint.view };
  viewpoint.selection.tracks = g_array_new (FALSE, FALSE, sizeof (WkTrackId));
  for (WkTrackId track = 0; track < wk_layout_tree (layout)->trace->n_tracks; track++)
    g_array_append_val (viewpoint.selection.tracks, track);
  wk_layout_set_groups_expanded (layout, TRUE);
  wk_layout_set_hidden (layout, last_process (layout), TRUE);
  viewpoint.choices = wk_layout_list_choices (layout);
  return viewpoint;
}

static void
assert_the_best_is_kept (const WkLayout *layout, const WkViewpoint *kept)
{
  const WkChoice *choices = (WkChoice *) kept->choices->data;

  assert_int_equal (kept->view.start, 5 * WK_MSEC);
  assert_int_equal (kept->scroll, 77);
  assert_int_equal (kept->left_out, WK_LEFT_OUT_SELECTION | WK_LEFT_OUT_TRACKS);
  assert_int_equal (kept->selection.kind, WK_SELECTION_NONE);
  assert_in_range (kept->choices->len, N_PROCESSES / 4, N_PROCESSES - 1);
  assert_int_equal (choices[0].item, 0);
  assert_int_equal (choices[kept->choices->len - 1].item, last_process (layout));
  assert_true (choices[kept->choices->len - 1].hidden);
}

static void
a_view_with_too_many_tracks_is_kept_with_the_hidden_and_the_topmost (void **state)
{
  g_autoptr (WkLayout) layout = wk_layout_new (*state);
  g_autoptr (WkPlaceStore) store = wk_place_store_new (*state);
  g_auto (WkViewpoint) viewpoint = make_viewpoint (layout);
  g_auto (WkViewpoint) kept = { 0 };
  g_autofree char *notice = NULL;

  assert_true (
      wk_place_store_write_viewpoint (store, &viewpoint, wk_layout_tree (layout), &notice, NULL));
  kept = wk_place_store_read_viewpoint (store, wk_layout_tree (layout));
  assert_the_best_is_kept (layout, &kept);
  assert_int_equal (viewpoint.left_out, kept.left_out);
}

static void
the_stored_tracks_are_incomplete_until_some_that_fit_replace_them (void **state)
{
  g_autoptr (WkLayout) layout = wk_layout_new (*state);
  const WkTree *tree = wk_layout_tree (layout);
  g_autoptr (WkPlaceStore) store = wk_place_store_new (*state);
  g_auto (WkViewpoint) few = { .choices = wk_layout_list_choices (layout) };
  g_auto (WkViewpoint) all = make_viewpoint (layout);
  WkViewpoint moved = { TRUE, all.view };
  WkViewpoint *const writes[] = { &all, &moved, &few };
  const WkLeftOut stored[] = { WK_LEFT_OUT_SELECTION | WK_LEFT_OUT_TRACKS, WK_LEFT_OUT_TRACKS, 0 };

  for (guint i = 0; i < G_N_ELEMENTS (writes); i++)
    {
      g_auto (WkViewpoint) kept = { 0 };
      g_autofree char *notice = NULL;

      assert_true (wk_place_store_write_viewpoint (store, writes[i], tree, &notice, NULL));
      kept = wk_place_store_read_viewpoint (store, tree);
      assert_int_equal (kept.left_out, stored[i]);
    }
  assert_int_equal (moved.left_out | few.left_out, 0);
}

static WkPlaceFile *
send (WkLayout *layout, const char *text)
{
  g_auto (WkIdentity) identity = wk_identity_of (wk_layout_tree (layout)->trace);
  g_auto (WkViewpoint) viewpoint = make_viewpoint (layout);
  g_autoptr (WkNotes) notes = wk_notes_new ();
  g_autofree char *path = wk_test_path ("sent.wakeline");
  WkPlaceFile *file;

  put (notes, NULL, 1, text);
  assert_true (
      wk_place_file_write (path, &identity, notes, &viewpoint, wk_layout_tree (layout), NULL));
  file = wk_place_file_read (path, NULL);
  assert_non_null (file);
  assert_texts (file->notes, text);
  return file;
}

static void
too_many_tracks_do_not_keep_the_notes_from_being_sent (void **state)
{
  g_autoptr (WkLayout) layout = wk_layout_new (*state);
  g_autoptr (WkPlaceFile) file = send (layout, "Look here");
  g_auto (WkViewpoint) kept = wk_viewpoint_read (file->root, wk_layout_tree (layout));

  assert_the_best_is_kept (layout, &kept);
}

static void
notes_that_fill_the_file_are_sent_without_the_tracks (void **state)
{
  g_autofree char *text = g_strnfill (WK_USER_FILE_MAX_SIZE - 4096, 'n');
  g_autoptr (WkLayout) layout = wk_layout_new (*state);
  g_autoptr (WkPlaceFile) file = send (layout, text);
  g_auto (WkViewpoint) kept = wk_viewpoint_read (file->root, wk_layout_tree (layout));

  assert_true (kept.has_view);
  assert_int_equal (kept.choices->len, 0);
}

static void
a_layout_that_is_too_large_is_refused_and_harms_no_other (void **state)
{
  g_autoptr (WkLayout) layout = wk_layout_new (*state);
  g_auto (WkViewpoint) viewpoint = make_viewpoint (layout);
  g_autoptr (JsonArray) small = json_array_new ();
  g_autoptr (JsonArray) large = wk_choices_to_json (wk_layout_tree (layout), viewpoint.choices);
  g_autoptr (JsonObject) layouts = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *notice = NULL;

  json_object_unref (
      wk_named_layouts_update (&(WkLayoutEdit){ NULL, "Small", small }, &notice, NULL));
  assert_null (wk_named_layouts_update (&(WkLayoutEdit){ NULL, "Large", large }, &notice, &error));
  assert_non_null (strstr (error->message, "16 MiB"));
  layouts = wk_named_layouts_update (&(WkLayoutEdit){ 0 }, &notice, NULL);
  assert_int_equal (json_object_get_size (layouts), 1);
  assert_null (notice);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    place_test (a_view_with_too_many_tracks_is_kept_with_the_hidden_and_the_topmost),
    place_test (the_stored_tracks_are_incomplete_until_some_that_fit_replace_them),
    place_test (too_many_tracks_do_not_keep_the_notes_from_being_sent),
    place_test (notes_that_fill_the_file_are_sent_without_the_tracks),
    place_test (a_layout_that_is_too_large_is_refused_and_harms_no_other),
  };

  return cmocka_run_group_tests (tests, load_crowd, free_crowd);
}
