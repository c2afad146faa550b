#include "wk-disk-queue.h"

typedef struct
{
  WkDiskFunc work;
  WkDiskFunc done;
  GDestroyNotify free_job;
  gpointer job;
  GCancellable *cancellable;
} Entry;

static GThreadPool *queue;

static gboolean
finish (gpointer data)
{
  g_autofree Entry *entry = data;

  if (!g_cancellable_is_cancelled (entry->cancellable))
    entry->done (entry->job);
  entry->free_job (entry->job);
  g_object_unref (entry->cancellable);
  return G_SOURCE_REMOVE;
}

static void
run (gpointer data, gpointer unused)
{
  Entry *entry = data;

  entry->work (entry->job);
  g_idle_add_full (G_PRIORITY_DEFAULT, finish, entry, NULL);
}

void
wk_disk_queue_push (WkDiskFunc work,
                    WkDiskFunc done,
                    GDestroyNotify free_job,
                    gpointer job,
                    GCancellable *cancellable)
{
  Entry *entry = g_new (Entry, 1);

  *entry = (Entry){ work, done, free_job, job, g_object_ref (cancellable) };
  /* A thread of its own: each that once held a large document would keep that much of a heap. */
  if (queue == NULL)
    queue = g_thread_pool_new (run, NULL, 1, TRUE, NULL);
  g_thread_pool_push (queue, entry, NULL);
}

void
wk_disk_queue_drain (void)
{
  if (queue != NULL)
    g_thread_pool_free (g_steal_pointer (&queue), FALSE, TRUE);
}
