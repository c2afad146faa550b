#include "wk-save.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "wk-error.h"

#define PERMISSION_BITS 0777

static gboolean
fail_with_errno (GError **error)
{
  const int code = errno;

  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (code), g_strerror (code));
  return FALSE;
}

/* Takes @fd. */
static gboolean
write_to (int fd, WkWriteFunc write, gpointer user_data, GError **error)
{
  if (fd < 0)
    return fail_with_errno (error);

  g_autoptr (GOutputStream) file = g_unix_output_stream_new (fd, TRUE);
  g_autoptr (GOutputStream) buffered = g_buffered_output_stream_new (file);

  return write (buffered, user_data, error) && g_output_stream_flush (buffered, NULL, error) &&
         g_output_stream_close (buffered, NULL, error);
}

/* @old is NULL if there is no file yet. */
static gboolean
replace (
    const char *path, const GStatBuf *old, WkWriteFunc write, gpointer user_data, GError **error)
{
  g_autofree char *followed = realpath (path, NULL);
  const char *target = followed != NULL ? followed : path;
  g_autofree char *folder = g_path_get_dirname (target);
  g_autofree char *draft = g_build_filename (folder, ".wakeline-XXXXXX", NULL);
  int fd;

  if (old != NULL && g_access (target, W_OK) != 0)
    return fail_with_errno (error);
  fd = g_mkstemp_full (draft, O_WRONLY | O_CLOEXEC, 0666);
  if (fd < 0)
    return fail_with_errno (error);
  if (old != NULL)
    fchmod (fd, old->st_mode & PERMISSION_BITS);
  if (write_to (fd, write, user_data, error) &&
      (g_rename (draft, target) == 0 || fail_with_errno (error)))
    return TRUE;
  g_unlink (draft);
  return FALSE;
}

gboolean
wk_save (const char *path, WkWriteFunc write, gpointer user_data, GError **error)
{
  GStatBuf old;
  const gboolean exists = g_stat (path, &old) == 0;
  g_autofree char *name = g_filename_display_name (path);

  if (exists && !S_ISREG (old.st_mode)
          ? write_to (g_open (path, O_WRONLY | O_CLOEXEC, 0), write, user_data, error)
          : replace (path, exists ? &old : NULL, write, user_data, error))
    return TRUE;
  g_prefix_error (error, _("Could not write %s: "), name);
  return FALSE;
}

gboolean
wk_save_check_target (const char *path, const char *input, GError **error)
{
  g_autofree char *name = NULL;
  GStatBuf written;
  GStatBuf read;

  if (input == NULL || g_stat (path, &written) != 0 ||
      (g_str_equal (input, "-") ? fstat (STDIN_FILENO, &read) : g_stat (input, &read)) != 0 ||
      written.st_dev != read.st_dev || written.st_ino != read.st_ino)
    return TRUE;
  name = g_str_equal (input, "-") ? g_strdup (_("Standard input"))
                                  : g_filename_display_basename (input);
  g_set_error (error, WK_ERROR, WK_ERROR_USAGE,
               /* Translators: a trace, a mapping or a config. */
               _("That would overwrite %s, which is an input: choose another name"), name);
  return FALSE;
}
