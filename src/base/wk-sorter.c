/* The merge goes in rounds. Each takes a few items from every run that starts before a horizon, and
 * sorts those by radix. That reads each run in bursts, and is several times as fast as a heap of
 * hundreds of runs that is consulted for each item. */

#include "wk-sorter.h"

#include "wk-file-writer.h"
#include "wk-merge-heap.h"
#include "wk-radix.h"

#define SEGMENT_SIZE ((gsize) 32 * 1024 * 1024)
#define ROUND_ITEMS 64 /* from one run */
#define MOST_ROUND_RUNS 4096
#define ITEMS_AHEAD 8

/* A file of whole runs. */
typedef struct
{
  WkMapping mapping;
  guint n_runs; /* that have items left */
} Segment;

typedef struct
{
  const guint8 *next;
  const guint8 *end;
  guint segment;
} Run;

struct WkSorter
{
  gsize item_size;
  guint run_items;
  char *folder;
  guint8 *items;
  guint count;
  WkRadixKey *keys; /* for the first run, which is the longest */
  WkFileWriter spill;
  GArray *segments;
  GError *error;

  /* While merging. */
  GArray *runs;
  WkMergeHeap heap;
  WkRadixKey *taken; /* the round's runs; the key is the run's number */
  guint n_taken;
  WkRadixKey *due; /* an item is a run's number, and how far before that run's end it is */
  gsize n_due;
  gsize n_given;
};

static gint64
key_at (const guint8 *items, gsize offset)
{
  gint64 key;

  memcpy (&key, items + offset, sizeof key);
  return key;
}

WkSorter *
wk_sorter_new (gsize item_size, guint run_items, const char *folder, GError **error)
{
  g_autoptr (WkSorter) sorter = g_new0 (WkSorter, 1);

  sorter->item_size = item_size;
  sorter->run_items = run_items;
  sorter->folder = g_strdup (folder);
  sorter->items = g_malloc_n (run_items, item_size);
  sorter->segments = g_array_new (FALSE, FALSE, sizeof (Segment));
  g_array_set_clear_func (sorter->segments, (GDestroyNotify) wk_mapping_clear);
  sorter->runs = g_array_new (FALSE, FALSE, sizeof (Run));
  return wk_file_writer_open (&sorter->spill, folder, error) ? g_steal_pointer (&sorter) : NULL;
}

void
wk_sorter_free (WkSorter *sorter)
{
  wk_file_writer_clear (&sorter->spill);
  g_array_unref (sorter->segments);
  g_array_unref (sorter->runs);
  g_clear_error (&sorter->error);
  g_free (sorter->folder);
  g_free (sorter->items);
  g_free (sorter->keys);
  g_free (sorter->heap.heads);
  g_free (sorter->taken);
  g_free (sorter->due);
  g_free (sorter);
}

/* Its mapping alone keeps the file from here on. */
static void
end_segment (WkSorter *sorter)
{
  Segment segment = { 0 };

  if (wk_file_writer_map (&sorter->spill, &segment.mapping, &sorter->error))
    g_array_append_val (sorter->segments, segment);
  wk_file_writer_clear (&sorter->spill);
}

static void
write_sorted (WkSorter *sorter)
{
  const gsize size = sorter->item_size;
  const WkRadixKey *order;

  if (sorter->keys == NULL)
    sorter->keys = g_new (WkRadixKey, (gsize) sorter->count * 2);
  for (guint i = 0; i < sorter->count; i++)
    sorter->keys[i] = (WkRadixKey){ key_at (sorter->items, i * size), .item = i };
  wk_radix_sort (sorter->keys, sorter->count);
  order = sorter->keys;

  /* Items that follow each other already are written in one piece. */
  for (guint i = 0, first = 0; i < sorter->count; i++)
    if (i + 1 == sorter->count || order[i + 1].item != order[i].item + 1)
      {
        wk_file_writer_append (&sorter->spill, sorter->items + order[first].item * size,
                               (i + 1 - first) * size);
        first = i + 1;
      }
}

static void
spill_run (WkSorter *sorter)
{
  if (sorter->error == NULL && wk_file_writer_size (&sorter->spill) >= SEGMENT_SIZE)
    {
      end_segment (sorter);
      if (sorter->error == NULL)
        wk_file_writer_open (&sorter->spill, sorter->folder, &sorter->error);
    }
  if (sorter->error == NULL)
    write_sorted (sorter);
  sorter->count = 0;
}

void
wk_sorter_add (WkSorter *sorter, const void *items, gsize count)
{
  const guint8 *next = items;

  while (count > 0)
    {
      guint step = MIN (count, sorter->run_items - sorter->count);

      memcpy (sorter->items + sorter->count * sorter->item_size, next, step * sorter->item_size);
      sorter->count += step;
      next += step * sorter->item_size;
      count -= step;
      if (sorter->count == sorter->run_items)
        spill_run (sorter);
    }
}

gboolean
wk_sorter_check (const WkSorter *sorter, GError **error)
{
  if (sorter->error == NULL)
    return wk_file_writer_check (&sorter->spill, error);
  g_propagate_error (error, g_error_copy (sorter->error));
  return FALSE;
}

/* Every run but the last is full. Returns how many bytes they have. */
static guint64
list_runs (WkSorter *sorter)
{
  const gsize run_size = sorter->run_items * sorter->item_size;
  guint64 size = 0;

  for (guint i = 0; i < sorter->segments->len; i++)
    {
      Segment *segment = &g_array_index (sorter->segments, Segment, i);
      const guint8 *bytes = segment->mapping.data;

      for (gsize at = 0; at < segment->mapping.size; at += run_size, segment->n_runs++)
        {
          const Run run = { bytes + at, bytes + MIN (at + run_size, segment->mapping.size), i };

          g_array_append_val (sorter->runs, run);
        }
      size += segment->mapping.size;
    }
  return size;
}

gboolean
wk_sorter_finish (WkSorter *sorter, guint64 *count, GError **error)
{
  gsize n_at_once;
  guint64 size;

  if (sorter->count > 0)
    spill_run (sorter);
  g_clear_pointer (&sorter->items, g_free);
  g_clear_pointer (&sorter->keys, g_free);
  if (sorter->error == NULL)
    end_segment (sorter);
  if (!wk_sorter_check (sorter, error))
    return FALSE;

  size = list_runs (sorter);
  sorter->heap.heads = g_new0 (WkMergeHead, sorter->runs->len);
  for (guint i = 0; i < sorter->runs->len; i++)
    wk_merge_heap_add (&sorter->heap, key_at (g_array_index (sorter->runs, Run, i).next, 0), i);
  n_at_once = MIN (sorter->runs->len, MOST_ROUND_RUNS);
  sorter->taken = g_new (WkRadixKey, 2 * n_at_once);
  sorter->due = g_new (WkRadixKey, 2 * n_at_once * ROUND_ITEMS);
  if (count != NULL)
    *count = size / sorter->item_size;
  return TRUE;
}

static Run *
run_at (const WkSorter *sorter, gsize number)
{
  return &g_array_index (sorter->runs, Run, number);
}

/* The last round's runs go back on the heap, or if they are used up, may free their segment. */
static void
put_runs_back (WkSorter *sorter)
{
  for (guint i = 0; i < sorter->n_taken; i++)
    {
      const Run *run = run_at (sorter, sorter->taken[i].key);
      Segment *segment = &g_array_index (sorter->segments, Segment, run->segment);

      if (run->next < run->end)
        wk_merge_heap_add (&sorter->heap, key_at (run->next, 0), sorter->taken[i].key);
      else if (--segment->n_runs == 0)
        wk_mapping_drop (&segment->mapping);
    }
  sorter->n_taken = 0;
}

static const guint8 *
round_end (const WkSorter *sorter, const Run *run)
{
  return run->next + MIN (ROUND_ITEMS * sorter->item_size, (gsize) (run->end - run->next));
}

/* Returns the horizon: no item that the round leaves behind precedes it. */
static WkMergeHead
take_runs (WkSorter *sorter)
{
  WkMergeHeap *heap = &sorter->heap;
  WkMergeHead horizon = { G_MAXINT64, G_MAXUINT32 };

  for (; heap->count > 0 && wk_merge_head_precedes (heap->heads[0], horizon);
       wk_merge_heap_drop (heap))
    {
      const guint32 number = heap->heads[0].stream;
      const Run *run = run_at (sorter, number);
      const guint8 *end = round_end (sorter, run);

      if (sorter->n_taken == MOST_ROUND_RUNS)
        return heap->heads[0];
      sorter->taken[sorter->n_taken++] = (WkRadixKey){ number };
      if (end < run->end &&
          wk_merge_head_precedes ((WkMergeHead){ key_at (end, 0), number }, horizon))
        horizon = (WkMergeHead){ key_at (end, 0), number };
    }
  return horizon;
}

static void
start_round (WkSorter *sorter)
{
  WkRadixKey *due = sorter->due;
  WkMergeHead horizon;

  put_runs_back (sorter);
  horizon = take_runs (sorter);
  wk_radix_sort (sorter->taken, sorter->n_taken);
  for (guint i = 0; i < sorter->n_taken; i++)
    {
      const guint32 number = sorter->taken[i].key;
      Run *run = run_at (sorter, number);
      const guint8 *end = round_end (sorter, run);

      for (; run->next < end &&
             !wk_merge_head_precedes (horizon, (WkMergeHead){ key_at (run->next, 0), number });
           run->next += sorter->item_size)
        {
          /* For the next round. */
          __builtin_prefetch (round_end (sorter, run));
          *due++ = (WkRadixKey){ key_at (run->next, 0), .item = (guint64) number << 32 |
                                                                (guint32) (run->end - run->next) };
        }
    }
  sorter->n_due = due - sorter->due;
  sorter->n_given = 0;
  wk_radix_sort (sorter->due, sorter->n_due);
}

static inline const guint8 *
due_item (const WkSorter *sorter, gsize place)
{
  const guint64 item = sorter->due[place].item;

  return run_at (sorter, item >> 32)->end - (guint32) item;
}

const void *
wk_sorter_next (WkSorter *sorter)
{
  if (G_UNLIKELY (sorter->n_given == sorter->n_due))
    start_round (sorter);
  if (sorter->n_due == 0)
    return NULL;
  if (sorter->n_given + ITEMS_AHEAD < sorter->n_due)
    __builtin_prefetch (due_item (sorter, sorter->n_given + ITEMS_AHEAD));
  return due_item (sorter, sorter->n_given++);
}
