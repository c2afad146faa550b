#include "wk-steps.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <sys/stat.h>
#include <sys/uio.h>

#define NO_FILE (-1)

static struct
{
  int kinds; /* atomic, like the count */
  int count;
  WkStepFunc func;
  gpointer user_data;
} watch;

void
wk_steps_watch (WkStepKinds kinds, WkStepFunc func, gpointer user_data)
{
  watch.func = func;
  watch.user_data = user_data;
  g_atomic_int_set (&watch.count, 0);
  g_atomic_int_set (&watch.kinds, kinds);
}

guint
wk_steps_stop (void)
{
  g_atomic_int_set (&watch.kinds, 0);
  return g_atomic_int_get (&watch.count);
}

/* Returns TRUE, with errno, if the step is to fail. */
static gboolean
fails (WkStepKinds kind, int fd)
{
  static _Thread_local gboolean is_acting;
  struct stat status;
  int code;

  if (is_acting || (g_atomic_int_get (&watch.kinds) & kind) == 0 ||
      (fd != NO_FILE && (fstat (fd, &status) != 0 || !S_ISREG (status.st_mode))))
    return FALSE;
  is_acting = TRUE;
  code = watch.func (g_atomic_int_add (&watch.count, 1), watch.user_data);
  is_acting = FALSE;
  errno = code != 0 ? code : errno;
  return code != 0;
}

#define DECLARE(type, name, parameters) type step_##name parameters __asm__(#name) /* NOLINT */
#define NEXT(name) ((__typeof__ (&step_##name)) dlsym (RTLD_NEXT, #name))

/* Defines the symbol @name, which returns @failure or else calls the library's own. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own */
#define REPLACE(type, name, parameters, arguments, kind, fd, failure)                              \
  DECLARE (type, name, parameters);                                                                \
  type step_##name parameters { return fails (kind, fd) ? (failure) : NEXT (name) arguments; }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
REPLACE (int, mkdir, (const char *path, mode_t mode), (path, mode), WK_STEP_CREATE, NO_FILE, -1)
REPLACE (int, rename, (const char *old, const char *new), (old, new), WK_STEP_CREATE, NO_FILE, -1)

REPLACE (ssize_t, write, (int fd, const void *data, size_t size),
         (fd, data, size), WK_STEP_WRITE, fd, -1)
REPLACE (ssize_t, writev, (int fd, const struct iovec *parts, int count),
         (fd, parts, count), WK_STEP_WRITE, fd, -1)
REPLACE (ssize_t, pwrite64, (int fd, const void *data, size_t size, off_t at),
         (fd, data, size, at), WK_STEP_WRITE, fd, -1)
REPLACE (ssize_t, pwritev64, (int fd, const struct iovec *parts, int count, off_t at),
         (fd, parts, count, at), WK_STEP_WRITE, fd, -1)
REPLACE (int, ftruncate64, (int fd, off_t size), (fd, size), WK_STEP_WRITE, fd, -1)
REPLACE (int, fallocate64, (int fd, int mode, off_t at, off_t size),
         (fd, mode, at, size), WK_STEP_WRITE, fd, -1)
REPLACE (int, posix_fallocate64, (int fd, off_t at, off_t size),
         (fd, at, size), WK_STEP_WRITE, fd, errno)

REPLACE (ssize_t, read, (int fd, void *data, size_t size), (fd, data, size), WK_STEP_READ, fd, -1)
REPLACE (ssize_t, pread64, (int fd, void *data, size_t size, off_t at),
         (fd, data, size, at), WK_STEP_READ, fd, -1)

REPLACE (int, sync_file_range, (int fd, off_t at, off_t size, unsigned flags),
         (fd, at, size, flags), WK_STEP_FLUSH, fd, -1)

REPLACE (gboolean, g_cancellable_is_cancelled, (GCancellable *cancellable),
         (cancellable), WK_STEP_CHECK, NO_FILE, FALSE)
REPLACE (gboolean, g_cancellable_set_error_if_cancelled, (GCancellable *cancellable, GError **error),
         (cancellable, error), WK_STEP_CHECK, NO_FILE, FALSE)
/* clang-format on */

DECLARE (int, open64, (const char *path, int flags, ...));

int
step_open64 (const char *path, int flags, ...)
{
  const gboolean creates = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  va_list arguments;
  mode_t mode;

  va_start (arguments, flags);
  mode = creates ? va_arg (arguments, mode_t) : 0;
  va_end (arguments);
  return creates && fails (WK_STEP_CREATE, NO_FILE) ? -1 : NEXT (open64) (path, flags, mode);
}
