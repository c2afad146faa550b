/* Records stay in the memory that they came in, and only their addresses are put in order. That is
 * done by radix, since a heap of the runs mispredicts at almost every record. */

#include "wk-run-merger.h"

#include <pthread.h>

#include "wk-radix.h"
#include "wk-sorter.h"

#define MOST_RUNS 16384
#define MOST_SPARES 16
#define LARGEST_SPARE (32 * 1024)
#define SORT_RUN_RECORDS (512 * 1024)

/* What is left of an ascending run. */
typedef struct
{
  WkTime time; /* of .next */
  guint32 next;
  guint32 end;
} Run;

typedef struct
{
  WkRecords records;
  gsize left;
  guint n_runs; /* its share of WkRunMerger.runs */
} Batch;

struct WkRunMerger
{
  const char *folder;
  gsize most_held;

  GArray *batches; /* by age; none is empty */
  GArray *runs;    /* the same */
  gsize n_held;    /* with those that are out, but whose memory is not free */
  WkRadixKey *keys;
  gsize key_capacity;
  WkTime latest; /* that is out */

  pthread_mutex_t lock; /* of the spares */
  WkRecords spares[MOST_SPARES];
  guint n_spares;

  WkSorter *sorter;
  guint64 n_sorted; /* 0 until it is drained */
  guint64 n_drained;
};

void
wk_records_reserve (WkRecords *records, gsize count)
{
  WkRecord *items;

  if (records->count + count <= records->capacity)
    return;
  records->capacity = MAX (records->count + count, records->capacity + records->capacity / 2);
  items = g_aligned_alloc (records->capacity, sizeof *items, sizeof *items);
  if (records->count > 0)
    memcpy (items, records->items, records->count * sizeof *items);
  g_aligned_free (records->items);
  records->items = items;
  records->times = g_renew (WkTime, records->times, records->capacity);
}

void
wk_records_clear (WkRecords *records)
{
  g_aligned_free (records->items);
  g_free (records->times);
  *records = (WkRecords){ 0 };
}

void
wk_records_note_times (WkRecords *records)
{
  const WkRecords all = *records;

#pragma GCC unroll 4
  for (gsize i = 0; i < all.count; i++)
    all.times[i] = all.items[i].time;
}

void
wk_due_records_clear (WkDueRecords *due)
{
  g_clear_pointer (&due->spent, g_array_unref);
  g_free ((gpointer) due->items);
  *due = (WkDueRecords){ 0 };
}

static const WkRecord **
resize_due (WkDueRecords *due, gsize count)
{
  if (due->capacity < count)
    {
      due->capacity = count + count / 2;
      due->items = g_renew (const WkRecord *, due->items, due->capacity);
    }
  due->count = count;
  return due->items;
}

/* Takes @records. */
static void
spend (WkDueRecords *due, WkRecords *records)
{
  if (due->spent == NULL)
    {
      due->spent = g_array_new (FALSE, FALSE, sizeof (WkRecords));
      g_array_set_clear_func (due->spent, (GDestroyNotify) wk_records_clear);
    }
  g_array_append_vals (due->spent, records, 1);
  *records = (WkRecords){ 0 };
}

WkRunMerger *
wk_run_merger_new (gsize most_held, const char *folder)
{
  WkRunMerger *merger = g_new0 (WkRunMerger, 1);

  pthread_mutex_init (&merger->lock, NULL);
  merger->folder = folder;
  merger->most_held = most_held;
  merger->batches = g_array_new (FALSE, FALSE, sizeof (Batch));
  merger->runs = g_array_new (FALSE, FALSE, sizeof (Run));
  return merger;
}

void
wk_run_merger_free (WkRunMerger *merger)
{
  for (guint i = 0; i < merger->batches->len; i++)
    wk_records_clear (&g_array_index (merger->batches, Batch, i).records);
  for (guint i = 0; i < merger->n_spares; i++)
    wk_records_clear (&merger->spares[i]);
  g_array_unref (merger->batches);
  g_array_unref (merger->runs);
  g_free (merger->keys);
  g_clear_pointer (&merger->sorter, wk_sorter_free);
  pthread_mutex_destroy (&merger->lock);
  g_free (merger);
}

void
wk_run_merger_borrow (WkRunMerger *merger, WkRecords *records)
{
  pthread_mutex_lock (&merger->lock);
  if (records->capacity == 0 && merger->n_spares > 0)
    *records = merger->spares[--merger->n_spares];
  pthread_mutex_unlock (&merger->lock);
  records->count = 0;
}

void
wk_run_merger_give_back (WkRunMerger *merger, WkDueRecords *due)
{
  due->count = 0;
  if (due->spent == NULL)
    return;
  pthread_mutex_lock (&merger->lock);
  for (guint i = 0; i < due->spent->len && merger->n_spares < MOST_SPARES; i++)
    {
      WkRecords *records = &g_array_index (due->spent, WkRecords, i);

      if (records->capacity <= LARGEST_SPARE && records->capacity > LARGEST_SPARE / 16)
        {
          merger->spares[merger->n_spares++] = *records;
          *records = (WkRecords){ 0 };
        }
    }
  pthread_mutex_unlock (&merger->lock);
  g_array_set_size (due->spent, 0);
  if (due->capacity > LARGEST_SPARE)
    wk_due_records_clear (due);
}

/* Takes @records. */
static void
hold (WkRunMerger *merger, WkRecords *records)
{
  const WkTime *times = records->times;
  const gsize count = records->count;
  Batch batch = { *records, count };

  for (gsize first = 0, end = 1; first < count; first = end++, batch.n_runs++)
    {
      while (end < count && times[end] >= times[end - 1])
        end++;
      g_array_append_vals (merger->runs, &(Run){ times[first], first, end }, 1);
    }
  g_array_append_val (merger->batches, batch);
  merger->n_held += count;
  *records = (WkRecords){ 0 };
}

/* Takes the due records off their runs. */
static gsize
list_due (WkRunMerger *merger, WkTime floor)
{
  Run *run = (Run *) merger->runs->data;
  WkRadixKey *key;

  if (merger->key_capacity < merger->n_held)
    {
      g_free (merger->keys);
      merger->key_capacity = merger->n_held + merger->n_held / 2;
      merger->keys = g_new (WkRadixKey, 2 * merger->key_capacity);
    }
  key = merger->keys;
  for (guint i = 0; i < merger->batches->len; i++)
    {
      Batch *batch = &g_array_index (merger->batches, Batch, i);
      const WkTime *times = batch->records.times;
      WkRecord *items = batch->records.items;

      for (const Run *end = run + batch->n_runs; run < end; run++)
        if (run->time <= floor)
          {
            const gsize run_end = run->end;
            gsize next = run->next;

            for (; next < run_end && times[next] <= floor; next++)
              *key++ = (WkRadixKey){ times[next], .address = &items[next] };
            batch->left -= next - run->next;
            *run = (Run){ next < run_end ? times[next] : 0, next, run_end };
          }
    }
  return key - merger->keys;
}

/* Only a damaged event, or a file that has changed since its floors were found, comes too late. */
static void
keep_order (WkRunMerger *merger, WkRecord *record)
{
  merger->latest = record->time = MAX (record->time, merger->latest);
}

static void
give_out (WkRunMerger *merger, WkTime floor, WkDueRecords *due)
{
  const gsize count = list_due (merger, floor);
  const WkRecord **items = resize_due (due, count);
  const WkRadixKey *keys = merger->keys;

  if (count == 0)
    return;
  wk_radix_sort (merger->keys, count);
#pragma GCC unroll 4
  for (gsize i = 0; i < count; i++)
    items[i] = keys[i].address;
  for (gsize i = 0; i < count && keys[i].key < merger->latest; i++)
    keep_order (merger, keys[i].address);
  merger->latest = MAX (merger->latest, keys[count - 1].key);
}

/* A quiet CPU's few records may stay long, so a batch that is mostly out moves to less memory. */
static void
shrink (Batch *batch, Run *runs, WkDueRecords *due)
{
  WkRecords rest = { 0 };

  wk_records_reserve (&rest, batch->left);
  for (Run *run = runs; rest.count < batch->left; run++)
    {
      const guint32 count = run->end - run->next;

      memcpy (rest.items + rest.count, batch->records.items + run->next, count * sizeof (WkRecord));
      run->next = rest.count;
      run->end = rest.count += count;
    }
  wk_records_note_times (&rest);
  spend (due, &batch->records);
  batch->records = rest;
}

static void
drop_what_is_out (WkRunMerger *merger, WkDueRecords *due)
{
  Batch *batches = (Batch *) merger->batches->data;
  Run *runs = (Run *) merger->runs->data;
  const Run *run = runs;
  guint n_batches = 0;
  guint n_runs = 0;

  merger->n_held = 0;
  for (guint i = 0; i < merger->batches->len; i++)
    {
      Batch batch = batches[i];
      const guint first = n_runs;

      for (const Run *end = run + batch.n_runs; run < end; run++)
        if (run->next < run->end)
          runs[n_runs++] = *run;
      batch.n_runs = n_runs - first;
      if (batch.left <= batch.records.count / 8)
        shrink (&batch, runs + first, due);
      if (batch.left > 0)
        batches[n_batches++] = batch;
      merger->n_held += batch.records.count;
    }
  g_array_set_size (merger->batches, n_batches);
  g_array_set_size (merger->runs, n_runs);
}

static gboolean
begin_sorting (WkRunMerger *merger, WkDueRecords *due, GError **error)
{
  const Run *run = (const Run *) merger->runs->data;

  merger->sorter = wk_sorter_new (sizeof (WkRecord), SORT_RUN_RECORDS, merger->folder, error);
  if (merger->sorter == NULL)
    return FALSE;
  for (guint i = 0; i < merger->batches->len; i++)
    {
      Batch *batch = &g_array_index (merger->batches, Batch, i);

      for (const Run *end = run + batch->n_runs; run < end; run++)
        wk_sorter_add (merger->sorter, batch->records.items + run->next, run->end - run->next);
      spend (due, &batch->records);
    }
  return TRUE;
}

gboolean
wk_run_merger_add (
    WkRunMerger *merger, WkRecords *records, WkTime floor, WkDueRecords *due, GError **error)
{
  if (merger->sorter == NULL &&
      (floor < 0 || merger->runs->len > MOST_RUNS || merger->n_held > merger->most_held) &&
      !begin_sorting (merger, due, error))
    return FALSE;
  if (merger->sorter != NULL)
    {
      wk_sorter_add (merger->sorter, records->items, records->count);
      spend (due, records);
      return wk_sorter_check (merger->sorter, error);
    }
  if (records->count > 0)
    hold (merger, records);
  if (merger->n_held > 0)
    {
      give_out (merger, floor, due);
      drop_what_is_out (merger, due);
    }
  return TRUE;
}

double
wk_run_merger_drain (WkRunMerger *merger, gsize count, WkDueRecords *due, GError **error)
{
  WkRecords records = { 0 };

  if (merger->sorter != NULL && merger->n_drained == 0 &&
      !wk_sorter_finish (merger->sorter, &merger->n_sorted, error))
    return -1;
  count = MIN (count, merger->n_sorted - merger->n_drained);
  wk_run_merger_borrow (merger, &records);
  wk_records_reserve (&records, count);
  resize_due (due, count);
  for (gsize i = 0; i < count; i++)
    {
      records.items[i] = *(const WkRecord *) wk_sorter_next (merger->sorter);
      keep_order (merger, &records.items[i]);
      due->items[i] = &records.items[i];
    }
  spend (due, &records);
  merger->n_drained += count;
  return merger->n_drained < merger->n_sorted
             ? (double) merger->n_drained / (double) merger->n_sorted
             : 1;
}
