#include <utime.h>

#include "wk-capture-test.h"

#define ODD_NAME "-卡顿 'a' $(touch x);.log"

static void
add_file (const char *name, const char *content, time_t changed)
{
  g_autofree char *remote = g_strconcat ("data/data/com.example.app/cache/", name, NULL);
  g_autofree char *path = wk_stand_in_path (remote);

  wk_stand_in_write (remote, content);
  assert_int_equal (g_utime (path, &(struct utimbuf){ changed, changed }), 0);
}

static void
add_logs (void)
{
  add_file ("a.log", "newest\r\n<wakeline:1>\n", 3000);
  add_file ("z.log", "oldest", 999);
  add_file (ODD_NAME, "odd", 2000);
  add_file ("empty.log", "", 4000);
  add_file ("picture.png", "other", 5000);
}

static void
logs_are_chosen_by_the_time_of_their_change (void **state)
{
  add_logs ();
  g_auto (Run) last = run_well ("pull --last com.example.app");
  g_auto (Run) two = run_well ("pull --count 2 -o two com.example.app");
  g_auto (Run) all = run_well ("pull --all -o new/all com.example.app");

  assert_string_equal (last.out, "./a.log\n");
  assert_string_equal (two.out, "two/a.log\ntwo/" ODD_NAME "\n");
  assert_string_equal (all.out, "new/all/a.log\nnew/all/" ODD_NAME "\nnew/all/z.log\n");
  assert_file_holds ("a.log", "newest\r\n<wakeline:1>\n");
  assert_file_holds ("two/" ODD_NAME, "odd");
  assert_int_equal (wk_test_count_files ("new/all"), 3);
  assert_null (wk_stand_in_read ("x"));
}

static void
a_file_of_the_same_name_is_not_replaced (void **state)
{
  add_logs ();
  assert_true (g_file_set_contents ("a.log", "mine", -1, NULL));
  g_auto (Run) run = run_well ("pull --last com.example.app");

  assert_string_equal (run.out, "./a-2.log\n");
  assert_file_holds ("a.log", "mine");
}

static void
each_kind_of_trouble_with_the_app_has_its_message_and_remedy (void **state)
{
  assert_fails ("", "pull --all com.example.app", 1,
                "has no .log file in its cache directory.\nUse the app");
  assert_fails ("", "pull --all com.example.release", 1, "com.example.release is not debuggable");
  assert_fails ("", "pull --all com.example.release", 1, "android:debuggable");
  assert_fails ("", "pull --all com.example.typo", 1, "is not installed on Pixel 6a");

  add_logs ();
  wk_stand_in_write ("cut-after", "3");
  assert_fails ("", "pull --all com.example.app", 1, "was disconnected");
  assert_int_equal (wk_test_count_files ("."), 0);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    capture_test (logs_are_chosen_by_the_time_of_their_change),
    capture_test (a_file_of_the_same_name_is_not_replaced),
    capture_test (each_kind_of_trouble_with_the_app_has_its_message_and_remedy),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
