#include "wk-flush.h"

#include <errno.h>
#include <fcntl.h>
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

struct WkFlusher
{
  char *folder;
  GThread *thread;
  GCancellable *stopping;
  GAsyncQueue *alarm; /* anything in it ends a pause */
  int failure;        /* an errno */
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

  for (; failure == 0 && *done + PIECE <= size; *done += PIECE)
    if (g_cancellable_is_cancelled (cancellable))
      failure = ECANCELED;
    else if (sync_file_range (fd, *done, PIECE, WRITE_AND_WAIT) != 0 || fdatasync (barrier) != 0)
      failure = errno;
  if (barrier >= 0)
    close (barrier);
  return failure;
}

static gboolean
flush_file (const char *folder, WkTable file, GCancellable *cancellable)
{
  const int fd = open_file (folder, file);
  off_t done = 0;
  gboolean is_flushed;

  if (fd < 0)
    return FALSE;
  is_flushed = flush_pieces (folder, fd, &done, cancellable) == 0 &&
               (lseek (fd, 0, SEEK_END) == 0 || fdatasync (fd) == 0);
  close (fd);
  return is_flushed;
}

gboolean
wk_flush_index (const char *folder, GCancellable *cancellable)
{
  for (WkTable file = 0; file < WK_N_INDEX_FILES; file++)
    if (g_cancellable_is_cancelled (cancellable) || !flush_file (folder, file, cancellable))
      return FALSE;
  return TRUE;
}

static gpointer
follow_tables (gpointer data)
{
  WkFlusher *flusher = data;
  off_t done[WK_N_TABLES] = { 0 };

  while (flusher->failure == 0 && g_async_queue_timeout_pop (flusher->alarm, PAUSE_US) == NULL)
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
  flusher->alarm = g_async_queue_new ();
  flusher->thread = g_thread_try_new ("wk-flush", follow_tables, flusher, NULL);
  return flusher;
}

gboolean
wk_flusher_finish (WkFlusher *flusher, GError **error)
{
  int failure;

  g_cancellable_cancel (flusher->stopping);
  g_async_queue_push (flusher->alarm, flusher);
  g_clear_pointer (&flusher->thread, g_thread_join);
  failure = flusher->failure;
  g_async_queue_unref (flusher->alarm);
  g_object_unref (flusher->stopping);
  g_free (flusher->folder);
  g_free (flusher);

  /* The kernel tells only once that it lost pages. Other failures leave the tables as they were. */
  return (failure != EIO && failure != ENOSPC && failure != EDQUOT) ||
         wk_file_set_write_error (error, failure);
}
