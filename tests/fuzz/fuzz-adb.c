/* What adb and a device answer, while a recording is made or recovered, or Matrix's logs are
 * pulled. The input is "adb", a byte that picks among those, and the answers, each after SEPARATOR.
 * No program is started. */

#include <glib/gstdio.h>

#include "android/wk-android-recording.h"
#include "android/wk-matrix-pull.h"
#include "fuzz.h"

#define PREFIX "adb"
#define SEPARATOR '\x1e'
#define APP "org.example"
#define MOST_LOGS 3

static const char *answers;
static const char *answers_end;

/* ---- Stand-ins. A child has printed its answer, and ended. ---- */

FUZZ_STAND_IN (WkChild *, wk_child_new, (const char *const *, const char *, gboolean, GError **) );
FUZZ_STAND_IN (gboolean, wk_child_read, (WkChild *) );
FUZZ_STAND_IN (int, wk_child_wait, (WkChild *) );
FUZZ_STAND_IN (void, wk_child_free, (WkChild *) );

/* An answer that starts with "!" is a complaint on standard error. */
WkChild *
wrap_wk_child_new (const char *const *argv, const char *input, gboolean is_shielded, GError **error)
{
  const char *start = answers + (answers < answers_end);
  const char *next = memchr (start, SEPARATOR, answers_end - start);
  const WkChild child = { .out = g_string_new (NULL), .err = g_string_new (NULL) };

  answers = next != NULL ? next : answers_end;
  g_string_append_len (start < answers && *start == '!' ? child.err : child.out, start,
                       answers - start);
  return g_memdup2 (&child, sizeof child);
}

gboolean
wrap_wk_child_read (WkChild *child)
{
  const gboolean is_first = !child->ended[0];

  child->ended[0] = child->ended[1] = TRUE;
  return is_first;
}

int
wrap_wk_child_wait (WkChild *child)
{
  return child->err->len > 0;
}

void
wrap_wk_child_free (WkChild *child)
{
  g_string_free (child->out, TRUE);
  g_string_free (child->err, TRUE);
  g_free (child);
}

/* ---- The target ---- */

/* Whatever the device calls itself or its files, they end up in the folder that was asked for. */
static void
remove_kept (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_cmpstr (folder, ==, g_get_tmp_dir ());
  g_assert_cmpint (g_unlink (path), ==, 0);
}

static gboolean
pull_logs (GError **error)
{
  const WkMatrixPull pull = { .package = APP, .count = MOST_LOGS, .folder = g_get_tmp_dir () };
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  const gboolean done = wk_matrix_pull (&pull, &(WkRecordingControl){ 0 }, paths, error);

  for (guint i = 0; i < paths->len; i++)
    remove_kept (paths->pdata[i]);
  return done;
}

static gboolean
record (guint8 choice, GError **error)
{
  const WkAndroidOptions options = {
    .target = { .folder = g_get_tmp_dir () },
    .request = { .app = choice % 2 == 0 ? APP : NULL,
                 .symptom = &wk_symptoms[choice / 2 % wk_n_symptoms],
                 .limits = { .buffer_mb = 1 } },
  };
  g_auto (WkRecordingResult) result = { 0 };
  const gboolean done = (choice == 'r' ? wk_android_recover : wk_android_record) (
      &options, &(WkRecordingControl){ 0 }, &result, error);

  if (result.path != NULL)
    remove_kept (result.path);
  return done;
}

void
fuzz_adb (const guint8 *data, gsize size)
{
  const gsize length = strlen (PREFIX);
  g_autoptr (GError) error = NULL;
  gboolean done;

  if (size <= length || memcmp (data, PREFIX, length) != 0)
    return;
  g_setenv ("ADB", "true", TRUE);
  answers = (const char *) data + length + 1;
  answers_end = (const char *) data + size;
  done = data[length] == 'p' ? pull_logs (&error) : record (data[length], &error);
  g_assert_true (done == (error == NULL));
}
