/* A full or failing disk, a cancel and a kill, at each step of a load and of an export. */

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "wk-export.h"
#include "wk-litter.h"
#include "wk-pack.h"
#include "wk-sample-traces.h"
#include "wk-steps.h"

#define OPEN_FILES "/proc/self/fd"
#define OLD_EXPORT "an earlier export"

typedef struct
{
  WkStepKinds kinds;
  int code;       /* that the step fails with, or 0 for a cancel */
  gboolean lasts; /* all later steps fail too */

  guint at;
  GCancellable *cancellable;
} Trouble;

static int
strike (guint number, gpointer user_data)
{
  const Trouble *trouble = user_data;

  if (number == trouble->at && trouble->code == 0)
    g_cancellable_cancel (trouble->cancellable);
  return number == trouble->at || (trouble->lasts && number > trouble->at) ? trouble->code : 0;
}

/* Does a job, with the steps watched, and checks what came of it. Returns their number. */
typedef guint (*Attempt) (Trouble *trouble, gconstpointer job, GError **error);

static void
sweep (Trouble trouble, Attempt attempt, gconstpointer job)
{
  guint n_failures = 0;

  for (guint n_steps = 1; trouble.at < n_steps; trouble.at++)
    {
      g_autoptr (GCancellable) cancellable = g_cancellable_new ();
      g_autoptr (GError) error = NULL;

      trouble.cancellable = cancellable;
      n_steps = attempt (&trouble, job, &error);
      n_failures += error != NULL;
      if (error != NULL && trouble.code == 0)
        assert_true (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
      else if (error != NULL)
        wk_assert_contains (error->message, g_strerror (trouble.code));
    }
  assert_true (n_failures > 0);
}

/* ---- Loading ---- */

static const WkLoadOptions as_the_window = { .flushes = TRUE };

typedef struct
{
  const char *path;
  const char *description;
} Load;

static guint
attempt_load (Trouble *trouble, gconstpointer job, GError **error)
{
  const Load *load = job;
  const guint n_files = wk_test_count_files (OPEN_FILES);
  g_autoptr (WkTrace) trace = NULL;
  guint n_steps;

  wk_test_clear_cache ();
  wk_steps_watch (trouble->kinds, strike, trouble);
  trace = wk_load (load->path, &as_the_window, trouble->cancellable, error);
  n_steps = wk_steps_stop ();

  if (trace == NULL)
    {
      wk_assert_contains ((*error)->message, load->path);
      if (trouble->code == ENOSPC)
        wk_assert_contains ((*error)->message, "Make room in ");
      wk_assert_no_litter (0);
      assert_int_equal (wk_test_count_files (OPEN_FILES), n_files);
      return n_steps;
    }
  wk_assert_described (trace, load->description);
  wk_trace_unref (trace);
  trace = wk_test_load_cached (load->path);
  wk_assert_described (trace, load->description);
  wk_assert_no_litter (1);
  return n_steps;
}

/* Takes @path. */
static void
sweep_load (Trouble trouble, char *path)
{
  g_autoptr (WkTrace) sound = wk_test_load (path);
  g_autofree char *description = wk_describe_trace (sound);

  sweep (trouble, attempt_load, &(Load){ path, description });
  g_free (path);
}

/* What is packed is kept in the index, or in a temporary file. */
static void
sweep_loads (Trouble trouble)
{
  static const struct
  {
    const char *sample;
    WkPack pack;
  } packed[] = { { "ftrace.txt", wk_pack_zip },
                 { "trace.dat", wk_pack_gzip },
                 { "perfetto.textproto", wk_pack_xz } };

  WK_FOR_EACH_SAMPLE (sample)
    sweep_load (trouble, wk_sample_write (*sample, "name"));
  for (gsize i = 0; i < G_N_ELEMENTS (packed); i++)
    {
      g_autoptr (GBytes) content = packed[i].pack (wk_sample_new (packed[i].sample, "name"));

      sweep_load (trouble, wk_test_write_bytes ("packed", content));
    }
}

static void
no_failed_write_of_a_load_goes_unnoticed (void **state)
{
  sweep_loads ((Trouble){ WK_STEP_WRITE, ENOSPC });
}

static void
a_disk_that_stays_full_fails_a_load_and_is_named (void **state)
{
  sweep_load ((Trouble){ WK_STEP_CREATE | WK_STEP_WRITE, ENOSPC, TRUE },
              wk_sample_write ("perfetto.textproto", "name"));
  sweep_load ((Trouble){ WK_STEP_CREATE, ENOSPC }, wk_sample_write ("trace.json", "name"));
}

static void
a_read_that_fails_is_not_taken_for_the_end (void **state)
{
  static const char *const samples[] = { "ftrace.txt", "trace.json", "perfetto.textproto",
                                         "art.trace", "folded.txt" };

  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    sweep_load ((Trouble){ WK_STEP_READ, EIO }, wk_sample_write (samples[i], "name"));
}

static void
a_load_can_be_cancelled_wherever_it_asks (void **state)
{
  sweep_loads ((Trouble){ WK_STEP_CHECK });
}

static int
die_at (guint number, gpointer at)
{
  return number == GPOINTER_TO_UINT (at) ? kill (getpid (), SIGKILL) : 0;
}

static void
what_a_killed_load_leaves_is_never_used_and_goes_with_the_next (void **state)
{
  g_autofree char *path = wk_sample_write ("trace.json", "name");
  g_autoptr (WkTrace) sound = wk_test_load (path);
  g_autofree char *description = wk_describe_trace (sound);
  guint n_drafts = 0;
  int status = -1;

  for (guint at = 0; status != 0; at++)
    {
      g_autoptr (WkTrace) trace = NULL;
      pid_t child;

      wk_test_clear_cache ();
      child = fork ();
      if (child == 0)
        {
          wk_steps_watch (WK_STEP_CREATE | WK_STEP_WRITE, die_at, GUINT_TO_POINTER (at));
          _exit (wk_load (path, &as_the_window, NULL, NULL) == NULL);
        }
      assert_int_equal (waitpid (child, &status, 0), child);
      assert_true (status == 0 || (WIFSIGNALED (status) && WTERMSIG (status) == SIGKILL));
      n_drafts += status != 0 ? wk_test_count_cache () : 0;

      trace = wk_test_load_cached (path);
      assert_int_equal (wk_test_was_cached (trace), status == 0);
      wk_assert_described (trace, description);
      wk_assert_no_litter (1);
    }
  assert_true (n_drafts > 0);
}

/* ---- Exporting ---- */

typedef struct
{
  WkExportRequest request;
  GBytes *content;
} Export;

static guint
attempt_export (Trouble *trouble, gconstpointer job, GError **error)
{
  const Export *export = job;
  g_autofree char *path = wk_test_write ("exports/file", OLD_EXPORT, -1);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GBytes) old = wk_pack_string (OLD_EXPORT);
  g_autoptr (GBytes) content = NULL;
  WkExportResult result;
  gboolean done;
  guint n_steps;

  wk_steps_watch (trouble->kinds, strike, trouble);
  done = wk_export_to_file (&export->request, path, &result, trouble->cancellable, error);
  n_steps = wk_steps_stop ();

  content = wk_test_read (path);
  assert_true (g_bytes_equal (content, done ? export->content : old));
  assert_int_equal (wk_test_count_files (folder), 1);
  wk_assert_no_litter (0);
  return n_steps;
}

static void
an_export_is_whole_or_leaves_the_old_file (void **state)
{
  g_autofree char *source = wk_sample_write ("android.txt", "name");
  g_autofree char *folder = wk_test_path ("exports");
  g_autofree char *path = wk_test_path ("sound");
  g_autoptr (WkTrace) trace = wk_test_load (source);

  assert_int_equal (g_mkdir (folder, 0700), 0);
  for (WkExportFormat format = 0; format < WK_N_EXPORT_FORMATS; format++)
    {
      Export export = { { trace, wk_trace_range (trace), .format = format,
                          .compression = format % WK_N_COMPRESSIONS } };
      WkExportResult result;

      assert_true (wk_export_to_file (&export.request, path, &result, NULL, NULL));
      export.content = wk_test_read (path);
      sweep ((Trouble){ WK_STEP_CREATE | WK_STEP_WRITE, ENOSPC }, attempt_export, &export);
      sweep ((Trouble){ WK_STEP_CHECK }, attempt_export, &export);
      g_bytes_unref (export.content);
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    /* It forks, so it goes before any thread that lasts. */
    cmocka_unit_test_setup (what_a_killed_load_leaves_is_never_used_and_goes_with_the_next,
                            wk_litter_set_up),
    cmocka_unit_test_setup (no_failed_write_of_a_load_goes_unnoticed, wk_litter_set_up),
    cmocka_unit_test_setup (a_disk_that_stays_full_fails_a_load_and_is_named, wk_litter_set_up),
    cmocka_unit_test_setup (a_read_that_fails_is_not_taken_for_the_end, wk_litter_set_up),
    cmocka_unit_test_setup (a_load_can_be_cancelled_wherever_it_asks, wk_litter_set_up),
    cmocka_unit_test_setup (an_export_is_whole_or_leaves_the_old_file, wk_litter_set_up),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
