#include "wk-pipeline.h"

#include <pthread.h>
#include <sched.h>

/* Beyond this, the stages that run one at a time are the limit, and more only costs memory. */
#define MOST_WORKERS 12

typedef struct
{
  guint slot;
  gboolean is_worked; /* until it is joined */
} Chunk;

/* The locks are POSIX's because ThreadSanitizer cannot see GLib's. */
typedef struct
{
  const WkPipelineStages *stages;
  gpointer data;
  guint n_slots;

  pthread_mutex_t lock;
  pthread_cond_t changed;
  Chunk *chunks; /* a ring */
  guint *spares; /* of slots: the last that came free is the likeliest to be in the cache */
  guint n_spares;
  guint64 n_read;
  guint64 n_joined;
  guint64 n_applied;
  gboolean reading;
  gboolean joining;
  gboolean ended;
  gboolean stopped;
} Pipeline;

typedef struct
{
  Pipeline *pipeline;
  guint number;
  pthread_t thread;
} Worker;

guint
wk_pipeline_workers (void)
{
  cpu_set_t allowed;

  if (sched_getaffinity (0, sizeof allowed, &allowed) != 0)
    return MOST_WORKERS;
  return CLAMP (CPU_COUNT (&allowed), 1, MOST_WORKERS);
}

static Chunk *
chunk_at (const Pipeline *pipeline, guint64 number)
{
  return &pipeline->chunks[number % pipeline->n_slots];
}

/* These three are entered and left with the lock held. */

static void
apply_next (Pipeline *pipeline)
{
  const guint slot = chunk_at (pipeline, pipeline->n_applied)->slot;
  gboolean go_on;

  pthread_mutex_unlock (&pipeline->lock);
  go_on = pipeline->stages->apply (pipeline->data, slot);
  pthread_mutex_lock (&pipeline->lock);
  pipeline->stopped = !go_on;
  pipeline->n_applied++;
  pipeline->spares[pipeline->n_spares++] = slot;
  /* Waking a thread is slow, so it is done only for several chunks' work. */
  if (pipeline->stopped || pipeline->n_read - pipeline->n_applied <= pipeline->n_slots / 2)
    pthread_cond_broadcast (&pipeline->changed);
}

static void
join_next (Pipeline *pipeline)
{
  Chunk *chunk = chunk_at (pipeline, pipeline->n_joined);
  const guint slot = chunk->slot;

  chunk->is_worked = FALSE;
  if (pipeline->stages->join != NULL)
    {
      pipeline->joining = TRUE;
      pthread_mutex_unlock (&pipeline->lock);
      pipeline->stages->join (pipeline->data, slot);
      pthread_mutex_lock (&pipeline->lock);
      pipeline->joining = FALSE;
    }
  pipeline->n_joined++;
  pthread_cond_broadcast (&pipeline->changed);
}

static void
read_and_work (Pipeline *pipeline, guint worker)
{
  Chunk *chunk = chunk_at (pipeline, pipeline->n_read);
  const guint slot = pipeline->spares[--pipeline->n_spares];
  gboolean got;

  chunk->slot = slot;
  pipeline->reading = TRUE;
  pthread_mutex_unlock (&pipeline->lock);
  got = pipeline->stages->read (pipeline->data, slot);
  pthread_mutex_lock (&pipeline->lock);
  pipeline->reading = FALSE;
  pipeline->ended = !got;
  pipeline->n_read += got ? 1 : 0;
  pthread_cond_broadcast (&pipeline->changed);
  if (!got)
    return;

  pthread_mutex_unlock (&pipeline->lock);
  if (pipeline->stages->work != NULL)
    pipeline->stages->work (pipeline->data, slot, worker);
  pthread_mutex_lock (&pipeline->lock);
  chunk->is_worked = TRUE;
  pthread_cond_broadcast (&pipeline->changed);
}

static void *
run_worker (void *data)
{
  const Worker *worker = data;
  Pipeline *pipeline = worker->pipeline;

  pthread_mutex_lock (&pipeline->lock);
  while (!pipeline->stopped && !(pipeline->ended && pipeline->n_applied == pipeline->n_read))
    if (worker->number == 0 && pipeline->n_applied < pipeline->n_joined)
      apply_next (pipeline);
    else if (!pipeline->joining && chunk_at (pipeline, pipeline->n_joined)->is_worked)
      join_next (pipeline);
    else if (!pipeline->reading && !pipeline->ended && pipeline->n_spares > 0)
      read_and_work (pipeline, worker->number);
    else
      pthread_cond_wait (&pipeline->changed, &pipeline->lock);
  pthread_mutex_unlock (&pipeline->lock);
  return NULL;
}

void
wk_pipeline_run (const WkPipelineStages *stages, guint n_workers, gpointer data)
{
  const guint n_slots = wk_pipeline_slots (n_workers);
  g_autofree Chunk *chunks = g_new0 (Chunk, n_slots);
  g_autofree guint *spares = g_new (guint, n_slots);
  g_autofree Worker *workers = g_new0 (Worker, n_workers);
  Pipeline pipeline = {
    .stages = stages,
    .data = data,
    .n_slots = n_slots,
    .lock = PTHREAD_MUTEX_INITIALIZER,
    .changed = PTHREAD_COND_INITIALIZER,
    .chunks = chunks,
    .spares = spares,
    .n_spares = n_slots,
  };
  guint started = 1;

  for (guint i = 0; i < n_slots; i++)
    spares[i] = i;
  for (guint i = 0; i < n_workers; i++)
    workers[i] = (Worker){ .pipeline = &pipeline, .number = i };
  while (started < n_workers &&
         pthread_create (&workers[started].thread, NULL, run_worker, &workers[started]) == 0)
    started++;
  run_worker (&workers[0]);
  for (guint i = 1; i < started; i++)
    pthread_join (workers[i].thread, NULL);
  pthread_cond_destroy (&pipeline.changed);
  pthread_mutex_destroy (&pipeline.lock);
}
