#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "place-support.h"
#include "wk-error.h"

#define HEAD "{\"format\": \"test\", \"version\": 1"

static const WkUserFormat format = { "test", 1 };

static gboolean
count_up (JsonObject *root, gpointer padding)
{
  json_object_set_int_member (root, "count", wk_member_int (root, "count", 0) + 1);
  if (padding != NULL)
    json_object_set_string_member (root, "padding", padding);
  return TRUE;
}

/* Returns the new count, or -1 after an error or a notice. */
static gint64
update (const char *path, const char *padding)
{
  g_autofree char *notice = NULL;
  g_autoptr (JsonObject) root =
      wk_user_file_update (path, &format, count_up, (gpointer) padding, &notice, NULL);

  return notice == NULL ? wk_member_int (root, "count", -1) : -1;
}

static void
it_reads_what_editors_save (void **state)
{
  static const char *const encodings[] = { "UTF-8", "UTF-16LE", "UTF-16BE" };

  for (guint i = 0; i < G_N_ELEMENTS (encodings); i++)
    {
      gsize length;
      g_autofree char *bytes = g_convert (
          "\xef\xbb\xbf\r\n" HEAD ",\r\n\r\n\"text\": \"卡顿 \\ud83d\\ude00 it's #1 / [\\\\\"}\r\n",
          -1, encodings[i], "UTF-8", NULL, &length, NULL);
      g_autofree char *path = wk_test_write ("saved", bytes, (gssize) length);
      g_autoptr (JsonObject) root = wk_user_file_read (path, &format, NULL);

      assert_string_equal (wk_member_text (root, "text"), "卡顿 😀 it's #1 / [\\");
      assert_true (wk_user_file_sniff (path, &format));
      assert_false (wk_user_file_sniff (path, &wk_place_format));
    }
}

static void
a_broken_file_is_refused_with_its_name_and_the_cause (void **state)
{
  g_autofree char *brackets = g_strnfill (1000000, '[');
  g_autofree char *behind_comment = g_strconcat ("/* \" */", brackets, NULL);
  const char *const cases[][2] = {
    { "", "no JSON object" },
    { "[1]", "no JSON object" },
    { HEAD ",\n\n\"a\": }", "broken at 3:" },
    { HEAD, "broken" },
    { "9" HEAD "}", "no JSON object" },
    { HEAD "}\n" HEAD "}", "line 2" },
    { HEAD ",\n\"a\": \"\\ud800\\u0041\"}", "line 2" },
    { HEAD ",\n\"a\": \"\\udc00\"}", "line 2" },
    { HEAD ",\n\"a\": \"cut\\u0000off\"}", "line 2" },
    { HEAD ",\n\"a\": \"\\", "line 2" },
    { HEAD ", \"a\": \"\xe9\"}", "not text in UTF-8" },
    { brackets, "line 1" },
    { behind_comment, "line 1" },
    { "{\"format\": \"other\", \"version\": 1}", "“format”" },
    { "{\"format\": \"test\", \"version\": \"1\"}", "“version”" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = wk_test_write ("broken.json", cases[i][0], -1);
      g_autoptr (GError) error = NULL;

      assert_null (wk_user_file_read (path, &format, &error));
      assert_true (g_error_matches (error, WK_ERROR, WK_ERROR_DAMAGED));
      if (!g_str_has_prefix (error->message, path) || strstr (error->message, cases[i][1]) == NULL)
        fail_msg ("Case %u: %s", i, error->message);
    }
}

static void
any_text_survives_writing (void **state)
{
  g_autofree char *path = wk_user_file_path ("text.json");
  g_autoptr (GString) text = g_string_new ("\xef\xbf\xbf\\u12 😀");
  g_autoptr (JsonObject) root = NULL;

  for (gunichar letter = 1; letter < 0x200; letter++)
    g_string_append_unichar (text, letter);
  assert_int_equal (update (path, text->str), 1);
  root = wk_user_file_read (path, &format, NULL);
  assert_string_equal (wk_member_text (root, "padding"), text->str);
}

static void
a_newer_file_is_left_alone_and_unknown_members_stay (void **state)
{
  static const char newer[] = "{\"format\": \"test\", \"version\": 2}";
  g_autofree char *path = wk_test_write ("newer.json", newer, -1);
  g_autofree char *known = wk_test_write ("known.json", HEAD ", \"later\": 7}", -1);
  g_autofree char *after = NULL;
  g_autoptr (JsonObject) root = NULL;

  assert_int_equal (update (path, NULL), -1);
  assert_true (g_file_get_contents (path, &after, NULL, NULL));
  assert_string_equal (after, newer);

  assert_int_equal (update (known, NULL), 1);
  root = wk_user_file_read (known, &format, NULL);
  assert_int_equal (wk_member_int (root, "later", 0), 7);
}

static void
each_damaged_file_is_kept_aside (void **state)
{
  for (guint i = 1; i <= 2; i++)
    {
      g_autofree char *content = g_strdup_printf (HEAD ", \"text\": \"number %u", i);
      g_autofree char *path = wk_test_write ("cut.json", content, -1);
      g_autofree char *aside = g_strdup_printf ("%s.damaged-%u", path, i);
      g_autofree char *notice = NULL;
      g_autofree char *kept = NULL;
      g_autoptr (JsonObject) root =
          wk_user_file_update (path, &format, count_up, NULL, &notice, NULL);

      assert_int_equal (wk_member_int (root, "count", 0), 1);
      assert_non_null (strstr (notice, strrchr (aside, '/') + 1));
      assert_true (g_file_get_contents (aside, &kept, NULL, NULL));
      assert_string_equal (kept, content);
    }
}

static void
what_could_not_be_read_again_is_not_written (void **state)
{
  g_autofree char *path = wk_user_file_path ("large.json");
  g_autofree char *padding = g_strnfill (WK_USER_FILE_MAX_SIZE, 'x');

  assert_int_equal (update (path, NULL), 1);
  assert_int_equal (update (path, padding), -1);
  assert_int_equal (update (path, NULL), 2);
}

static gboolean
set_data (JsonObject *root, gpointer json)
{
  json_object_set_member (root, "data", json_from_string (json, NULL));
  return TRUE;
}

static gboolean
check_data (JsonObject *root, GError **error)
{
  return wk_member_check_list (root, "data", error);
}

static gboolean
can_store (const char *path, const char *json)
{
  static const WkUserFormat with_list = { "test", 1, check_data };
  g_autofree char *notice = NULL;
  g_autoptr (JsonObject) root =
      wk_user_file_update (path, &with_list, set_data, (gpointer) json, &notice, NULL);

  assert_null (notice);
  return root != NULL;
}

static char *
nest (guint depth, const char *inner)
{
  g_autofree char *opening = g_strnfill (depth, '[');
  g_autofree char *closing = g_strnfill (depth, ']');

  return g_strconcat (opening, inner, closing, NULL);
}

static void
what_would_be_taken_for_damage_is_not_written (void **state)
{
  g_autofree char *path = wk_user_file_path ("odd.json");
  g_autofree char *deep = nest (100, "");

  assert_true (can_store (path, "[]"));
  assert_false (can_store (path, deep));
  assert_false (can_store (path, "{}"));
  assert_true (can_store (path, "[]"));
}

static void
what_fits_only_without_indentation_is_written_so (void **state)
{
  g_autofree char *path = wk_user_file_path ("dense.json");
  g_autoptr (GString) numbers = g_string_new ("0");
  g_autofree char *json = NULL;

  for (guint i = 0; i < WK_USER_FILE_MAX_SIZE / 120; i++)
    g_string_append (numbers, ",0");
  json = nest (60, numbers->str);
  assert_true (can_store (path, json));
  assert_true (can_store (path, "[]"));
}

static void
processes_that_write_at_once_lose_nothing (void **state)
{
  g_autofree char *path = wk_user_file_path ("shared.json");
  const int rounds = 25;
  pid_t children[4];
  int status;

  for (guint i = 0; i < G_N_ELEMENTS (children); i++)
    if ((children[i] = fork ()) == 0)
      {
        for (int round = 0; round < rounds; round++)
          if (update (path, NULL) < 0)
            _exit (1);
        _exit (0);
      }
  for (guint i = 0; i < G_N_ELEMENTS (children); i++)
    {
      assert_int_equal (waitpid (children[i], &status, 0), children[i]);
      assert_int_equal (status, 0);
    }
  assert_int_equal (update (path, NULL), G_N_ELEMENTS (children) * rounds + 1);
}

/* The kernel kills a process whose file outgrows the limit, with the lock held. */
static void
a_process_killed_while_writing_leaves_the_old_file_and_no_lock (void **state)
{
  static const rlim_t limits[] = { 0, 1, 4096, 99000 };
  g_autofree char *path = wk_user_file_path ("killed.json");
  g_autofree char *padding = g_strnfill (100000, 'x');

  assert_int_equal (update (path, NULL), 1);
  for (guint i = 0; i < G_N_ELEMENTS (limits); i++)
    {
      const pid_t child = fork ();
      int status;

      if (child == 0)
        {
          signal (SIGXFSZ, SIG_DFL);
          setrlimit (RLIMIT_CORE, &(struct rlimit){ 0, 0 });
          setrlimit (RLIMIT_FSIZE, &(struct rlimit){ limits[i], limits[i] });
          update (path, padding);
          _exit (0);
        }
      assert_int_equal (waitpid (child, &status, 0), child);
      assert_true (WIFSIGNALED (status) && WTERMSIG (status) == SIGXFSZ);
      assert_int_equal (update (path, NULL), i + 2);
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    place_test (it_reads_what_editors_save),
    place_test (a_broken_file_is_refused_with_its_name_and_the_cause),
    place_test (any_text_survives_writing),
    place_test (a_newer_file_is_left_alone_and_unknown_members_stay),
    place_test (each_damaged_file_is_kept_aside),
    place_test (what_could_not_be_read_again_is_not_written),
    place_test (what_would_be_taken_for_damage_is_not_written),
    place_test (what_fits_only_without_indentation_is_written_so),
    place_test (processes_that_write_at_once_lose_nothing),
    place_test (a_process_killed_while_writing_leaves_the_old_file_and_no_lock),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
