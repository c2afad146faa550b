/* One core takes records out of the sorter, while another builds them. */

#include "wk-builder-private.h"
#include "wk-pipeline.h"

#define BATCH_RECORDS 2048
#define RECORDS_AHEAD 8
#define MOST_WORKERS 2

typedef struct
{
  WkRecord records[BATCH_RECORDS];
  const WkRecord *addresses[BATCH_RECORDS];
  gsize count;
} Batch;

typedef struct
{
  Batch *batches;

  /* The read stage's. */
  WkSorter *sorter;
  const WkRecord *first; /* which was out of the sorter already, until it is taken */

  /* The apply stage's. */
  WkBuilder *builder;
  WkProgressFunc progress;
  gpointer user_data;
  GCancellable *cancellable;
  guint64 n_built;
  GError *error;
} Draining;

static gboolean
take_batch (gpointer data, guint slot)
{
  Draining *draining = data;
  Batch *batch = &draining->batches[slot];
  gsize count = 0;

  if (draining->first != NULL)
    batch->records[count++] = *g_steal_pointer (&draining->first);
  for (gsize step = 1; step > 0 && count < BATCH_RECORDS; count += step)
    {
      const WkRadixKey *next;

      step = BATCH_RECORDS - count;
      next = wk_sorter_next_few (draining->sorter, &step);
      for (gsize i = 0; i < step; i++)
        {
          __builtin_prefetch (next[MIN (i + RECORDS_AHEAD, step - 1)].address);
          wk_record_claim_ahead (&batch->records[count + i]);
          batch->records[count + i] = *(const WkRecord *) next[i].address;
        }
    }
  for (gsize i = batch->count; i < count; i++)
    batch->addresses[i] = &batch->records[i];
  batch->count = count;
  return count > 0;
}

static gboolean
build_batch (gpointer data, guint slot)
{
  Draining *draining = data;
  WkBuilder *builder = draining->builder;
  const Batch *batch = &draining->batches[slot];

  wk_builder_merge (builder, batch->addresses, batch->count);
  draining->n_built += batch->count;
  draining->progress ((double) draining->n_built / (double) builder->n_sorted, draining->user_data);
  return !g_cancellable_set_error_if_cancelled (draining->cancellable, &draining->error) &&
         wk_builder_check (builder, &draining->error);
}

gboolean
wk_builder_drain (WkBuilder *builder,
                  WkProgressFunc progress,
                  gpointer user_data,
                  GCancellable *cancellable,
                  GError **error)
{
  static const WkPipelineStages stages = { take_batch, NULL, build_batch };
  const guint n_workers = MIN (wk_pipeline_workers (), MOST_WORKERS);
  g_autofree Batch *batches = g_new0 (Batch, wk_pipeline_slots (n_workers));
  g_autoptr (WkSorter) sorter = NULL;
  Draining draining = { batches, .builder = builder, progress, user_data, cancellable };

  if (!builder->is_merging && !wk_builder_begin_merge (builder, error))
    return FALSE;
  sorter = g_steal_pointer (&builder->sorter);
  draining.sorter = sorter;
  draining.first = g_steal_pointer (&builder->next_sorted);
  if (draining.first != NULL)
    wk_pipeline_run (&stages, n_workers, &draining);
  if (draining.error == NULL)
    return TRUE;
  g_propagate_error (error, draining.error);
  return FALSE;
}
