#include "wk-stamp.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "wk-flush.h"
#include "wk-hash.h"
#include "wk-tables.h"

#define STAMP_NAME "stamp"
#define BOOT_ID_PATH "/proc/sys/kernel/random/boot_id"

/* More than the coarsest file system's tick. */
#define SET_BACK_SECONDS 3

guint64
wk_stamp_boot (void)
{
  g_autofree char *id = NULL;
  gsize length = 0;

  g_file_get_contents (BOOT_ID_PATH, &id, &length, NULL);
  return XXH3_64bits (id, length) | 1;
}

guint64
wk_stamp_hash_files (const char *folder)
{
  guint64 hash = 0;

  for (guint file = 0; file < WK_N_INDEX_FILES; file++)
    {
      g_autofree char *path = wk_table_path (folder, file);
      struct stat status;

      if (stat (path, &status) == 0)
        {
          const guint64 facts[] = { status.st_ino, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                                    status.st_ctim.tv_sec, status.st_ctim.tv_nsec };

          hash = XXH3_64bits_withSeed (facts, sizeof facts, hash);
        }
    }
  return hash;
}

guint64
wk_stamp_prepare_files (const char *folder)
{
  const struct timespec times[] = { { .tv_nsec = UTIME_OMIT },
                                    { .tv_sec = time (NULL) - SET_BACK_SECONDS } };

  for (guint file = 0; file < WK_N_INDEX_FILES; file++)
    {
      g_autofree char *path = wk_table_path (folder, file);

      utimensat (AT_FDCWD, path, times, 0);
    }
  return wk_stamp_hash_files (folder);
}

gboolean
wk_stamp_read (WkStamp *stamp, const char *folder)
{
  g_autofree char *path = g_build_filename (folder, STAMP_NAME, NULL);
  const int fd = open (path, O_RDONLY | O_CLOEXEC);
  gboolean done;

  if (fd < 0)
    return FALSE;
  done = wk_file_read_at (fd, stamp, sizeof *stamp, 0) == sizeof *stamp;
  close (fd);
  return done;
}

/* In place, so that a reader never finds it empty. */
gboolean
wk_stamp_write (const WkStamp *stamp, const char *folder)
{
  g_autofree char *path = g_build_filename (folder, STAMP_NAME, NULL);
  const int fd = open (path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  gboolean done;

  if (fd < 0)
    return FALSE;
  done = pwrite (fd, stamp, sizeof *stamp, 0) == sizeof *stamp;
  return close (fd) == 0 && done;
}

gboolean
wk_stamp_vouches (const WkStamp *stamp, const char *folder)
{
  return (stamp->boot == WK_STAMP_ON_DISK || stamp->boot == wk_stamp_boot ()) &&
         stamp->files == wk_stamp_hash_files (folder);
}

void
wk_stamp_make_lasting (const char *folder, GCancellable *cancellable)
{
  g_autofree char *path = g_build_filename (folder, STAMP_NAME, NULL);
  WkFlushOutcome outcome;
  WkStamp stamp;

  if (!wk_stamp_read (&stamp, folder) || stamp.boot == WK_STAMP_ON_DISK ||
      !wk_stamp_vouches (&stamp, folder))
    return;
  outcome = wk_flush_index (folder, cancellable);
  stamp.boot = WK_STAMP_ON_DISK;
  if (outcome == WK_FLUSH_DONE)
    wk_stamp_write (&stamp, folder);
  else if (outcome == WK_FLUSH_LOST)
    unlink (path);
}
