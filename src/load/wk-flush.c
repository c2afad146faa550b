#include "wk-flush.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "wk-files.h"
#include "wk-tables.h"

#define PIECE ((off_t) 4 * 1024 * 1024)
#define PAUSE_US (250 * G_TIME_SPAN_MILLISECOND)

#define WRITE_AND_WAIT                                                                             \
  (SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER)

/* Writing a piece only hands it to the disk's cache. To sync any file empties that, so a table of a
 * few bytes is synced: the piece's own file would have all its other pages written too. */
#define BARRIER WK_TABLE_SUMMARY

/* The thread and the semaphore are POSIX's because ThreadSanitizer cannot see GLib's. */
struct WkFlusher
{
  char *folder;
  pthread_t thread;
  gboolean is_running;
  GCancellable *stopping;
  sem_t alarm; /* ends a pause, and the thread */
  int failure; /* an errno */
};

static int
open_file (const char *folder, WkTable file)
{
  g_autofree char *path = wk_table_path (folder, file);

  return open (path, O_RDONLY | O_CLOEXEC);
}

/* Flushes the whole pieces of @fd from *@done on. Returns 0 or an errno. */
static int
flush_pieces (const char *folder, int fd, off_t *done, GCancellable *cancellable)
{
  const off_t size = lseek (fd, 0, SEEK_END);
  const int barrier = open_file (folder, BARRIER);
  int failure = barrier < 0 ? errno : 0;

  /* A table starts again when its events turn out to need sorting. */
  if (size < *done)
    *done = 0;
  for (; failure == 0 && *done + PIECE <= size; *done += PIECE)
    if (g_cancellable_is_cancelled (cancellable))
      failure = ECANCELED;
    else if (sync_file_range (fd, *done, PIECE, WRITE_AND_WAIT) != 0 || fdatasync (barrier) != 0)
      failure = errno;
  if (barrier >= 0)
    close (barrier);
  return failure;
}

/* The kernel tells only once that it lost pages. Other failures leave the file as it was. */
static gboolean
is_loss (int failure)
{
  return failure == EIO || failure == ENOSPC || failure == EDQUOT;
}

/* Returns 0 or an errno. */
static int
flush_file (const char *folder, WkTable file, GCancellable *cancellable)
{
  const int fd = open_file (folder, file);
  off_t done = 0;
  int failure;

  if (fd < 0)
    return errno;
  failure = flush_pieces (folder, fd, &done, cancellable);
  if (failure != ECANCELED && !is_loss (failure))
    failure = lseek (fd, 0, SEEK_END) == 0 || fdatasync (fd) == 0 ? 0 : errno;
  close (fd);
  return failure;
}

WkFlushOutcome
wk_flush_index (const char *folder, GCancellable *cancellable)
{
  int failure = 0;

  for (WkTable file = 0; failure == 0 && file < WK_N_INDEX_FILES; file++)
    failure = g_cancellable_is_cancelled (cancellable) ? ECANCELED
                                                       : flush_file (folder, file, cancellable);
  if (failure == 0)
    return WK_FLUSH_DONE;
  return is_loss (failure) ? WK_FLUSH_LOST : WK_FLUSH_UNFINISHED;
}

/* Returns FALSE if the alarm ended it. */
static gboolean
pause_flushing (WkFlusher *flusher)
{
  const gint64 end = g_get_real_time () + PAUSE_US;
  const struct timespec until = { end / G_USEC_PER_SEC, end % G_USEC_PER_SEC * 1000 };

  return sem_timedwait (&flusher->alarm, &until) != 0;
}

static gpointer
follow_tables (gpointer data)
{
  WkFlusher *flusher = data;
  off_t done[WK_N_TABLES] = { 0 };

  while (flusher->failure == 0 && pause_flushing (flusher))
    for (WkTable table = 0; flusher->failure == 0 && table < WK_N_TABLES; table++)
      {
        const int fd = open_file (flusher->folder, table);

        if (fd < 0)
          continue;
        flusher->failure = flush_pieces (flusher->folder, fd, &done[table], flusher->stopping);
        close (fd);
      }
  return NULL;
}

WkFlusher *
wk_flusher_start (const char *folder)
{
  WkFlusher *flusher = g_new0 (WkFlusher, 1);

  flusher->folder = g_strdup (folder);
  flusher->stopping = g_cancellable_new ();
  sem_init (&flusher->alarm, 0, 0);
  flusher->is_running = pthread_create (&flusher->thread, NULL, follow_tables, flusher) == 0;
  return flusher;
}

gboolean
wk_flusher_finish (WkFlusher *flusher, GError **error)
{
  int failure;

  g_cancellable_cancel (flusher->stopping);
  sem_post (&flusher->alarm);
  if (flusher->is_running)
    pthread_join (flusher->thread, NULL);
  failure = flusher->failure;
  sem_destroy (&flusher->alarm);
  g_object_unref (flusher->stopping);
  g_free (flusher->folder);
  g_free (flusher);
  return !is_loss (failure) || wk_file_set_write_error (error, failure);
}
