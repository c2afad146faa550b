/* Notes, and what comes back when a trace is opened again. */

#include <fcntl.h>
#include <sys/stat.h>

#include "wk-config.h"
#include "wk-disk-queue.h"
#include "wk-gui-pane.h"
#include "wk-keeper-private.h"
#include "wk-note-editor.h"
#include "wk-notes-pane.h"
#include "wk-place-file.h"
#include "wk-stored-selection.h"
#include "wk-timeline-notes.h"

static const char *program;

static const WkNotes *
notes (void)
{
  return wk_session_get_notes (gui.session);
}

/* @expected has the texts with "|" between. */
static gboolean
notes_are (const char *expected)
{
  g_autoptr (GString) texts = g_string_new (NULL);

  wk_gui_follow_tab ();
  for (guint i = 0; i < wk_notes_count (notes ()); i++)
    g_string_append_printf (texts, "%s%s", i > 0 ? "|" : "", wk_notes_get (notes (), i)->text);
  return g_str_equal (texts->str, expected);
}

static void
add_note (WkTime time, const char *text)
{
  g_action_group_activate_action (G_ACTION_GROUP (gui.window), "add-note",
                                  g_variant_new ("(xxs)", time, time, text));
}

static void
activate_with (const char *action, const char *text)
{
  g_action_group_activate_action (G_ACTION_GROUP (gui.window), action, g_variant_new_string (text));
}

static void
close_tab (void)
{
  wk_gui_activate ("close-tab");
  wk_gui_follow_tab ();
}

/* As if on another computer. */
static void
forget_everything (void)
{
  g_autofree char *data = wk_user_file_path ("");

  wk_disk_queue_drain ();
  wk_test_remove (data);
}

static gboolean
selection_is_pinned (void)
{
  const WkLayout *layout = wk_timeline_get_layout (gui.timeline);

  return wk_layout_is_pinned (layout, wk_layout_selection_item (layout, wk_gui_selection ()));
}

static WkPoint
flag_point (guint index)
{
  GdkRectangle place;

  wk_gui_settle ();
  assert_true (wk_timeline_locate_note (gui.timeline, wk_notes_get (notes (), index), &place));
  return wk_gui_timeline_point (place.x + 3, place.y + place.height / 2.0);
}

static void
type_note (const char *text, const char *then)
{
  wk_gui_wait (wk_gui_find_widget (WK_TYPE_NOTE_EDITOR) != NULL);
  wk_gui_type (text);
  wk_gui_press (then);
  wk_gui_wait (wk_gui_find_widget (WK_TYPE_NOTE_EDITOR) == NULL);
}

/* ---- Notes ---- */

static void
a_note_is_added_coloured_drawn_edited_and_deleted_with_undo (void **state)
{
  wk_gui_open_as ("a.txt");
  wk_gui_click (wk_gui_row_point (wk_gui_find_slice ("measure")));
  wk_gui_press ("shift+m");
  wk_gui_wait (notes_are ("measure"));
  type_note ("was <b>slow", "Tab Tab space Escape");
  assert_true (notes_are ("was <b>slow"));
  assert_int_equal (wk_notes_get (notes (), 0)->range.start, wk_gui_ms (4));
  assert_int_equal (wk_notes_get (notes (), 0)->range.end, wk_gui_ms (8));
  wk_gui_xdotool ("mousemove 400 20");
  assert_int_equal (wk_gui_color_at (flag_point (0)),
                    wk_note_color_value (WK_NOTE_RED, wk_palette_get (FALSE)));

  wk_gui_click (flag_point (0));
  type_note ("one", "shift+Return x Return");
  assert_true (notes_are ("one\nx"));

  wk_gui_press ("Delete");
  wk_gui_wait (notes_are (""));
  wk_gui_wait (wk_gui_find_label ("1 note deleted") != NULL);
  wk_gui_press ("ctrl+z");
  wk_gui_wait (notes_are ("one\nx"));
}

static void
with_no_selection_a_note_goes_to_the_pointer (void **state)
{
  WkRange range;

  wk_gui_open_as ("a.txt");
  wk_gui_point_at (wk_gui_row_point (wk_gui_find_slice ("measure")));
  wk_gui_press ("shift+m");
  type_note ("here", "Return");
  range = wk_notes_get (notes (), 0)->range;
  assert_int_equal (range.start, range.end);
  assert_in_range (range.start, wk_gui_ms (5.5), wk_gui_ms (6.5));
}

static gboolean
is_in_view (double milliseconds)
{
  return wk_gui_view ().start <= wk_gui_ms (milliseconds) &&
         wk_gui_view ().end > wk_gui_ms (milliseconds);
}

static void
the_pane_and_the_keys_lead_from_note_to_note (void **state)
{
  wk_gui_open_as ("a.txt");
  add_note (wk_gui_ms (90), "late");
  add_note (wk_gui_ms (50), "middle");
  add_note (wk_gui_ms (10), "early");
  wk_session_set_view (gui.session, (WkRange){ wk_gui_ms (30), wk_gui_ms (35) });

  wk_gui_press ("b");
  wk_gui_wait (is_in_view (50) && !is_in_view (90));
  wk_gui_press ("shift+b");
  wk_gui_wait (is_in_view (10));
  wk_gui_press ("shift+b shift+b shift+b shift+b");
  wk_gui_wait (wk_gui_find_label ("no earlier note") != NULL);

  wk_gui_show_pane ("notes", WK_TYPE_NOTES_PANE);
  wk_gui_click_cell ("late");
  wk_gui_wait (is_in_view (90));
  wk_gui_press ("Up Delete");
  wk_gui_wait (notes_are ("early|late"));
  wk_gui_click_label ("Undo");
  wk_gui_wait (notes_are ("early|middle|late"));
}

/* ---- Coming back ---- */

/* Returns the view. */
static WkRange
take_a_place (void)
{
  wk_gui_click (wk_gui_row_point (wk_gui_find_slice ("measure")));
  wk_gui_press ("p f");
  wk_gui_settle ();
  assert_int_equal (wk_gui_selected_row (), wk_gui_find_slice ("measure"));
  add_note (wk_gui_ms (5), "mine");
  return wk_gui_view ();
}

static void
assert_place (WkRange view)
{
  wk_gui_wait (notes_are ("mine") && wk_gui_selected_row () != WK_NONE);
  wk_gui_settle ();
  assert_memory_equal (&wk_scene_spec (wk_timeline_get_scene (gui.timeline))->view, &view,
                       sizeof view);
  assert_int_equal (wk_gui_selected_row (), wk_gui_find_slice ("measure"));
  assert_true (selection_is_pinned ());
}

static void
the_place_comes_back_under_another_name_and_with_no_cache (void **state)
{
  g_autofree char *cache = g_build_filename (g_get_user_cache_dir (), "wakeline", NULL);
  WkRange view;

  wk_gui_open_as ("a.txt");
  view = take_a_place ();
  close_tab ();
  wk_test_remove (cache);
  wk_gui_open_as ("renamed.txt");
  assert_place (view);
}

static void
from_and_to_come_before_the_stored_view (void **state)
{
  wk_gui_open_as ("a.txt");
  take_a_place ();
  close_tab ();
  wk_page_set_opening_span (gui.page, "+60ms", "+70ms");
  wk_gui_open_as ("a.txt");
  assert_place ((WkRange){ wk_gui_ms (60), wk_gui_ms (70) });
}

static void
two_tabs_share_notes_and_an_idle_one_overwrites_nothing (void **state)
{
  WkRange view;

  wk_gui_open_as ("idle.txt");
  add_note (wk_gui_ms (1), "doomed");
  wk_gui_open_as ("busy.txt");
  wk_gui_wait (notes_are ("doomed"));
  wk_gui_activate ("clear-marks");
  view = take_a_place ();
  close_tab ();
  wk_gui_wait (notes_are ("mine"));

  close_tab ();
  wk_gui_open_as ("a.txt");
  assert_place (view);
}

static void
reloading_an_idle_tab_overwrites_nothing (void **state)
{
  WkRange view;

  wk_gui_open_as ("idle.txt");
  wk_gui_open_as ("busy.txt");
  view = take_a_place ();
  close_tab ();
  wk_gui_activate ("reload");
  wk_gui_wait (wk_gui_status_is ("ready"));
  wk_gui_settle ();
  close_tab ();
  wk_gui_open_as ("a.txt");
  assert_place (view);
}

static void
on_status_changed (gboolean *waits)
{
  if (*waits && wk_gui_status_is ("preview"))
    {
      *waits = FALSE;
      wk_gui_activate ("cancel-loading");
    }
}

static void
a_preview_shows_and_keeps_notes_and_leaves_the_view_alone (void **state)
{
  g_autofree char *path = wk_gui_simulate ("--seed 2 --size 80M");
  static gboolean waits;
  WkRange view;

  wk_gui_open (path);
  view = (WkRange){ wk_gui_view ().end - 20 * WK_MSEC, wk_gui_view ().end - 10 * WK_MSEC };
  wk_session_set_view (gui.session, view);
  add_note (view.start, "at the end");
  close_tab ();

  /* A new modification time, so that no index is kept for it. */
  assert_int_equal (utimensat (AT_FDCWD, path, (struct timespec[2]){ { 1 }, { 1 } }, 0), 0);
  waits = TRUE;
  g_signal_connect_swapped (gui.window, "action-state-changed::status",
                            G_CALLBACK (on_status_changed), &waits);
  wk_window_open_path (gui.window, path);
  wk_gui_wait (wk_gui_status_is ("partial") && notes_are ("at the end"));
  assert_true (wk_gui_trace ()->summary->bounds.end < view.start);
  add_note (wk_gui_view ().start, "in the preview");
  wk_gui_press ("w");
  wk_gui_settle ();
  close_tab ();

  wk_gui_open (path);
  assert_true (notes_are ("in the preview|at the end"));
  assert_int_equal (wk_gui_view ().start, view.start);
}

static void
reload_with (const char *text)
{
  g_free (wk_test_write ("changing.txt", text, -1));
  wk_gui_activate ("reload");
  wk_gui_wait (wk_gui_status_is ("ready"));
  wk_gui_settle ();
}

static void
notes_stay_as_a_file_grows_and_are_offered_once_it_is_overwritten (void **state)
{
  g_autoptr (GString) text = g_string_new (wk_gui_small_trace ());

  wk_gui_open_as ("changing.txt");
  add_note (wk_gui_ms (5), "mine");
  g_string_append (text, "app-100 (100) [000] .... 100.200000: tracing_mark_write: B|100|more\n");
  reload_with (text->str);
  assert_true (notes_are ("mine"));

  g_string_replace (text, " 100.", " 900.", 0);
  reload_with (text->str);
  assert_true (notes_are (""));
  wk_gui_wait (wk_gui_find_label ("1 note stays with the recording") != NULL);
  wk_gui_click_label ("Copy Here");
  wk_gui_wait (notes_are ("mine"));
  assert_int_equal (wk_notes_get (wk_session_get_notes (gui.session), 0)->range.start,
                    wk_gui_ms (5) + 800 * WK_SEC);
}

static void
a_folder_that_cannot_be_written_is_told_and_tried_again (void **state)
{
  g_autofree char *folder = wk_user_file_path ("notes");

  wk_gui_open_as ("a.txt");
  wk_test_remove (folder);
  assert_true (g_file_set_contents (folder, "in the way", -1, NULL));
  add_note (wk_gui_ms (5), "first");
  wk_gui_wait (wk_gui_find_label ("Notes are not being kept") != NULL);

  wk_test_remove (folder);
  add_note (wk_gui_ms (6), "second");
  wk_gui_wait (wk_gui_find_label ("Notes are not being kept") == NULL);
  close_tab ();
  wk_gui_open_as ("a.txt");
  assert_true (notes_are ("first|second"));
}

/* ---- Another process ---- */

/* This process has the application's name on the bus, and the other is next in line for it. */
static gboolean
find_other (char **name)
{
  g_autoptr (GVariant) reply = g_dbus_connection_call_sync (
      g_application_get_dbus_connection (g_application_get_default ()), "org.freedesktop.DBus", "/",
      "org.freedesktop.DBus", "ListQueuedOwners", g_variant_new ("(s)", WK_APP_ID), NULL,
      G_DBUS_CALL_FLAGS_NONE, -1, NULL, NULL);
  g_autofree const char **owners = NULL;

  g_variant_get (reply, "(^a&s)", &owners);
  *name = g_strdup (owners[1]);
  return *name != NULL;
}

static gboolean
says (const char *name, const char *method, const char *arguments, const char *expected)
{
  g_autoptr (GVariant) parsed = g_variant_parse (NULL, arguments, NULL, NULL, NULL);
  g_autoptr (GVariant) reply = g_dbus_connection_call_sync (
      g_application_get_dbus_connection (g_application_get_default ()), name,
      "/org/wakeline/Wakeline/window/1", "org.gtk.Actions", method, parsed, NULL,
      G_DBUS_CALL_FLAGS_NO_AUTO_START, -1, NULL, NULL);
  g_autofree char *text = reply != NULL ? g_variant_print (reply, FALSE) : NULL;

  return text != NULL && strstr (text, expected) != NULL;
}

static void
tell (const char *name, const char *action, const char *parameter)
{
  g_autofree char *arguments = g_strdup_printf ("('%s', @av [%s], @a{sv} {})", action, parameter);

  says (name, "Activate", arguments, "");
}

static GSubprocess *
start_other (char **name)
{
  g_autofree char *path = wk_test_write ("other.txt", wk_gui_small_trace (), -1);
  GSubprocess *process = g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, NULL, program, path, NULL);

  wk_gui_wait (find_other (name));
  wk_gui_wait (says (*name, "Describe", "('status',)", "ready"));
  return process;
}

static void
pass_gate (gpointer gate)
{
  g_async_queue_pop (gate);
}

/* Moves the view, and has the delay before its saving end at once. */
static void
move_and_let_save (WkTime by)
{
  const WkRange view = wk_gui_view ();

  wk_session_set_view (gui.session, (WkRange){ view.start + by, view.end });
  g_source_set_ready_time (g_main_context_find_source_by_id (NULL, gui.page->keeper->save_timeout),
                           0);
  while (g_main_context_iteration (NULL, FALSE))
    continue;
}

static void
views_do_not_pile_up_ahead_of_notes_while_the_disk_is_busy (void **state)
{
  g_autofree char *path = wk_gui_simulate ("--frames=10");
  g_autoptr (GCancellable) no_reply = g_cancellable_new ();
  GAsyncQueue *gate = g_async_queue_new ();
  guint n_waiting;

  wk_gui_open (path);
  wk_gui_settle ();
  g_cancellable_cancel (no_reply);
  wk_disk_queue_push (pass_gate, NULL, (GDestroyNotify) g_async_queue_unref, gate, no_reply);
  for (guint i = 0; i < 3; i++)
    move_and_let_save (WK_MSEC);
  n_waiting = gui.page->keeper->n_jobs;
  g_async_queue_push (gate, gate);

  assert_int_equal (n_waiting, 1);
  wk_gui_wait (wk_range_equal (gui.page->keeper->saved.view, wk_gui_view ()));
}

static void
a_note_outlives_a_killed_process (void **state)
{
  g_autofree char *name = NULL;
  g_autoptr (GSubprocess) other = NULL;

  wk_gui_open_as ("a.txt");
  other = start_other (&name);
  add_note (wk_gui_ms (1), "ours");
  tell (name, "add-note", "<(int64 100002000000, int64 100002000000, 'theirs')>");
  wk_gui_wait (notes_are ("ours|theirs"));
  g_subprocess_force_exit (other);
  assert_true (g_subprocess_wait (other, NULL, NULL));

  close_tab ();
  wk_gui_open_as ("a.txt");
  assert_true (notes_are ("ours|theirs"));
}

static void
quitting_at_once_loses_nothing (void **state)
{
  g_autofree char *name = NULL;
  g_autoptr (GSubprocess) other = NULL;

  wk_gui_open_as ("a.txt");
  take_a_place ();
  close_tab ();
  wk_disk_queue_drain ();
  other = start_other (&name);
  /* Until the stored place has been read, it would be overwritten, and so none is saved. */
  wk_gui_wait (says (name, "Describe", "('selection',)", "measure"));
  tell (name, "view", "<(int64 100010000000, int64 100020000000)>");
  tell (name, "add-note", "<(int64 100002000000, int64 100002000000, 'last words')>");
  tell (name, "quit", "");
  assert_true (g_subprocess_wait_check (other, NULL, NULL));

  wk_gui_open_as ("a.txt");
  assert_true (notes_are ("last words|mine"));
  assert_int_equal (wk_gui_view ().start, wk_gui_ms (10));
}

/* ---- Files to send along ---- */

/* Leaves no tab and nothing stored. Returns the view. */
static WkRange
send_notes (const char *trace, const char *path)
{
  WkRange view;

  wk_gui_open_as (trace);
  view = take_a_place ();
  activate_with ("save-notes-to", path);
  wk_gui_wait (wk_gui_find_label ("Saved 1 note") != NULL);
  close_tab ();
  forget_everything ();
  return view;
}

static void
the_file_beside_a_trace_is_picked_up_and_opens_the_trace (void **state)
{
  g_autofree char *path = wk_test_path ("sent.txt.wakeline");
  const WkRange view = send_notes ("sent.txt", path);

  wk_gui_open_as ("sent.txt");
  assert_place (view);

  /* What the user deletes stays deleted, until the file itself is opened. */
  wk_gui_activate ("clear-marks");
  close_tab ();
  wk_gui_open_as ("sent.txt");
  assert_true (notes_are (""));
  close_tab ();
  activate_with ("open-file", path);
  assert_place (view);
}

static void
a_dropped_file_of_any_name_finds_its_tab (void **state)
{
  g_autofree char *path = wk_test_path ("attachment.json");
  const WkRange view = send_notes ("theirs.txt", path);
  GPtrArray *dropped = g_ptr_array_new_with_free_func (g_object_unref);

  wk_gui_open_as ("mine.txt");
  wk_gui_open_text ("a-1 [000] .... 1.000000: tracing_mark_write: B|1|x\n");
  g_ptr_array_add (dropped, g_file_new_for_path (path));
  wk_window_take_files (gui.window, dropped, FALSE);
  assert_place (view);
}

static void
a_file_for_another_trace_or_a_broken_one_is_explained (void **state)
{
  g_autofree char *path = wk_test_path ("stray.wakeline");
  g_autofree char *trace = wk_test_path ("gone.txt");
  g_autofree char *broken = wk_test_write (
      "broken.wakeline", "{\"format\": \"wakeline-notes\", \"version\": 1, \"notes\": [{}]}", -1);

  send_notes ("gone.txt", path);
  wk_test_remove (trace);
  wk_gui_open_text ("a-1 [000] .... 1.000000: tracing_mark_write: B|1|x\n");
  activate_with ("open-file", path);
  wk_gui_wait (wk_gui_find_label ("another trace: “gone.txt”, from 100.000000") != NULL);
  assert_true (notes_are (""));
  wk_gui_click_label ("Open Anyway");
  wk_gui_wait (notes_are ("mine"));

  activate_with ("open-file", broken);
  wk_gui_wait (wk_gui_find_label ("broken.wakeline: Note 1: Its “start”") != NULL);
}

static void
a_view_that_is_saved_in_part_says_so_then_and_when_it_comes_back (void **state)
{
  g_autofree char *path = g_strdup (wk_gui_open_as ("crowded.txt"));
  g_auto (WkSelection) region = { WK_SELECTION_REGION, .range = wk_gui_view () };

  region.tracks = g_array_new (FALSE, TRUE, sizeof (WkTrackId));
  g_array_set_size (region.tracks, WK_MOST_STORED_TRACKS + 1);
  wk_session_select (gui.session, &region);
  wk_gui_wait (wk_gui_find_label ("selection is too large to be saved") != NULL);

  close_tab ();
  wk_gui_wait (wk_gui_find_label ("selection is too large to be saved") == NULL);
  wk_gui_open (path);
  wk_gui_wait (wk_gui_find_label ("selection is too large to be saved") != NULL);
}

int
main (int argc, char **argv)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (a_note_is_added_coloured_drawn_edited_and_deleted_with_undo),
    wk_gui_test (with_no_selection_a_note_goes_to_the_pointer),
    wk_gui_test (the_pane_and_the_keys_lead_from_note_to_note),
    wk_gui_test (the_place_comes_back_under_another_name_and_with_no_cache),
    wk_gui_test (from_and_to_come_before_the_stored_view),
    wk_gui_test (two_tabs_share_notes_and_an_idle_one_overwrites_nothing),
    wk_gui_test (reloading_an_idle_tab_overwrites_nothing),
    wk_gui_test (a_preview_shows_and_keeps_notes_and_leaves_the_view_alone),
    wk_gui_test (notes_stay_as_a_file_grows_and_are_offered_once_it_is_overwritten),
    wk_gui_test (a_folder_that_cannot_be_written_is_told_and_tried_again),
    wk_gui_test (views_do_not_pile_up_ahead_of_notes_while_the_disk_is_busy),
    wk_gui_test (a_view_that_is_saved_in_part_says_so_then_and_when_it_comes_back),
    wk_gui_test (a_note_outlives_a_killed_process),
    wk_gui_test (quitting_at_once_loses_nothing),
    wk_gui_test (the_file_beside_a_trace_is_picked_up_and_opens_the_trace),
    wk_gui_test (a_dropped_file_of_any_name_finds_its_tab),
    wk_gui_test (a_file_for_another_trace_or_a_broken_one_is_explained),
  };

  program = argv[1];
  return wk_gui_run_tests (tests);
}
