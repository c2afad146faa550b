/* The program itself, as a shell and a script on the session bus see it. */

#include "wk-commands.h"
#include "wk-config.h"
#include "wk-gui.h"

#define WINDOW_PATH "/org/wakeline/Wakeline/window/1"

static const char *program;
static const char *manual_path;

/* Returns the exit status, and in @complaint what was written to standard error. */
static int
run_without_display (const char *option, char **complaint)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autoptr (GSubprocess) process = NULL;

  g_subprocess_launcher_unsetenv (launcher, "DISPLAY");
  process = g_subprocess_launcher_spawn (launcher, NULL, program, option, NULL);
  assert_true (g_subprocess_communicate_utf8 (process, NULL, NULL, NULL, complaint, NULL));
  assert_true (g_subprocess_get_if_exited (process));
  return g_subprocess_get_exit_status (process);
}

static void
without_a_display_it_says_so_and_fails (void **state)
{
  g_autofree char *complaint = NULL;

  assert_int_equal (run_without_display (NULL, &complaint), 1);
  assert_non_null (strstr (complaint, "no display"));
}

static void
a_time_that_cannot_be_read_is_wrong_usage (void **state)
{
  g_autofree char *complaint = NULL;

  assert_int_equal (run_without_display ("--from=soon", &complaint), 2);
  assert_non_null (strstr (complaint, "soon"));
}

static GDBusConnection *
bus (void)
{
  return g_application_get_dbus_connection (g_application_get_default ());
}

/* Returns NULL while there is nobody to answer. Takes @arguments. */
static GVariant *
call (const char *method, GVariant *arguments)
{
  return g_dbus_connection_call_sync (bus (), WK_APP_ID, WINDOW_PATH, "org.gtk.Actions", method,
                                      arguments, NULL, G_DBUS_CALL_FLAGS_NO_AUTO_START, -1, NULL,
                                      NULL);
}

static void
activate (const char *arguments)
{
  g_autoptr (GVariant) parsed =
      g_variant_parse (G_VARIANT_TYPE ("(sava{sv})"), arguments, NULL, NULL, NULL);
  g_autoptr (GVariant) reply = call ("Activate", parsed);

  assert_non_null (reply);
}

static gboolean
state_is (const char *action, const char *expected)
{
  g_autoptr (GVariant) reply = call ("Describe", g_variant_new ("(s)", action));
  g_autoptr (GVariant) states = NULL;
  g_autoptr (GVariant) value = NULL;
  g_autofree char *text = NULL;

  if (reply == NULL)
    return FALSE;
  g_variant_get (reply, "((bg@av))", NULL, NULL, &states);
  g_variant_get_child (states, 0, "v", &value);
  text = g_variant_print (value, FALSE);
  return g_str_equal (text, expected);
}

static void
a_script_drives_and_reads_the_window (void **state)
{
  g_autofree char *path = wk_test_write ("small.txt", wk_gui_small_trace (), -1);
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autoptr (GSubprocess) process = NULL;
  g_autoptr (GVariant) released = g_dbus_connection_call_sync (
      bus (), "org.freedesktop.DBus", "/", "org.freedesktop.DBus", "ReleaseName",
      g_variant_new ("(s)", WK_APP_ID), NULL, G_DBUS_CALL_FLAGS_NONE, -1, NULL, NULL);

  /* This process is a Wakeline too, and the older one. */
  assert_non_null (released);
  g_subprocess_launcher_setenv (launcher, "G_DEBUG", "fatal-warnings", TRUE);
  g_subprocess_launcher_set_stdin_file_path (launcher, path);
  process = g_subprocess_launcher_spawn (launcher, NULL, program, "-", "--from", "+10ms", "--to",
                                         "100.030", NULL);
  wk_gui_wait (state_is ("status", "'ready'"));
  assert_true (state_is ("view", "(100010000000, 100030000000)"));

  activate ("('find', [<'measure'>], {})");
  wk_gui_wait (state_is ("selection", "('row', 'measure', 100004000000, 100008000000)"));
  activate ("('select-next', [], {})");
  assert_true (state_is ("selection", "('row', 'draw', 100010000000, 100014000000)"));
  activate ("('view', [<(int64 100050000000, int64 100060000000)>], {})");
  assert_true (state_is ("view", "(100050000000, 100060000000)"));

  activate ("('quit', [], {})");
  assert_true (g_subprocess_wait_check (process, NULL, NULL));
}

static void
the_manual_names_every_action (void **state)
{
  g_auto (GStrv) actions = g_action_group_list_actions (G_ACTION_GROUP (gui.window));
  g_autofree char *manual = NULL;

  assert_true (g_file_get_contents (manual_path, &manual, NULL, NULL));
  for (guint i = 0; actions[i] != NULL; i++)
    {
      g_autofree char *quoted = g_strdup_printf ("`%s`", actions[i]);

      if (strstr (manual, quoted) == NULL)
        fail_msg ("%s is missing", quoted);
    }
}

static void
no_key_runs_two_commands (void **state)
{
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < wk_n_commands; i++)
    {
      g_autofree char *list = wk_command_dup_keys (&wk_commands[i]);
      g_auto (GStrv) keys = g_strsplit (list, " ", -1);

      for (guint j = 0; keys[j] != NULL; j++)
        if (!g_hash_table_add (taken, g_strdup (keys[j])))
          fail_msg ("%s of %s is taken", keys[j], wk_commands[i].action);
    }
}

static gboolean
has_draft (const char *indexes)
{
  g_autoptr (GDir) listing = g_dir_open (indexes, 0, NULL);
  const char *name;

  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    if (g_str_has_prefix (name, "draft-"))
      return TRUE;
  return FALSE;
}

static void
a_signal_during_a_load_leaves_no_unfinished_index (void **state)
{
  g_autofree char *path = wk_gui_simulate ("--seed 2 --size 80M");
  g_autofree char *cache = wk_test_path ("own cache");
  g_autofree char *indexes = g_build_filename (cache, "wakeline", "indexes", NULL);
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autoptr (GSubprocess) process = NULL;

  g_subprocess_launcher_setenv (launcher, "XDG_CACHE_HOME", cache, TRUE);
  process = g_subprocess_launcher_spawn (launcher, NULL, program, path, NULL);
  /* It is made with the first draft. */
  while (!g_file_test (indexes, G_FILE_TEST_IS_DIR) &&
         g_subprocess_get_identifier (process) != NULL)
    g_usleep (G_TIME_SPAN_MILLISECOND);
  g_usleep (5 * G_TIME_SPAN_MILLISECOND);
  g_subprocess_send_signal (process, SIGTERM);

  assert_true (g_subprocess_wait (process, NULL, NULL));
  assert_true (g_subprocess_get_if_signaled (process));
  assert_int_equal (g_subprocess_get_term_sig (process), SIGTERM);
  assert_false (has_draft (indexes));
}

int
main (int argc, char **argv)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (without_a_display_it_says_so_and_fails),
    cmocka_unit_test (a_time_that_cannot_be_read_is_wrong_usage),
    wk_gui_test (the_manual_names_every_action),
    cmocka_unit_test (no_key_runs_two_commands),
    cmocka_unit_test (a_script_drives_and_reads_the_window),
    cmocka_unit_test (a_signal_during_a_load_leaves_no_unfinished_index),
  };

  g_assert (argc > 2);
  program = argv[1];
  manual_path = argv[2];
  return wk_gui_run_tests (tests);
}
