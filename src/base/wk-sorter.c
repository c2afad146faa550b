/* The merge goes in rounds. Each takes a few items from every run that starts before a horizon, and
 * sorts those by radix. That reads each run in bursts, and is several times as fast as a heap of
 * hundreds of runs that is consulted for each item.
 *
 * In its file a run is some of its keys, the marks, which give the horizons, and then its items,
 * packed.
 *
 * Where items come in no order, every run would last to the end of the merge. So a sorted buffer
 * makes several runs, each for a file of its own: the files of the earlier ones are done sooner. */

#include "wk-sorter.h"

#include "wk-cache-line.h"
#include "wk-delta.h"
#include "wk-merge-heap.h"

#define SEGMENT_SIZE ((gsize) 8 * 1024 * 1024)
#define N_PARTS 4
#define LEAST_PART_ITEMS 4096
#define ITEMS_PER_MARK 16
#define ROUND_ITEMS 64 /* from one run */
#define LONE_ROUND_ITEMS 512
#define MOST_ROUND_RUNS 4096
#define ITEMS_AHEAD 8
#define RUNS_AHEAD 2
#define LINES_AHEAD 20
#define END_OF_TIME ((WkMergeHead){ G_MAXINT64, G_MAXUINT32 })

/* A file of whole runs. */
typedef struct
{
  WkMapping mapping;
  guint n_runs; /* that have items left */
} Segment;

typedef struct
{
  guint segment;
  guint count;
  gsize offset; /* in its segment */

  /* While merging. */
  const guint8 *marks;
  const guint8 *next;
  guint place; /* of that item */
  gint64 key;
} Run;

/* Takes the same part of each sorted buffer. It opens a segment when it needs one. */
typedef struct
{
  WkFileWriter file;
  guint segment;
} Spill;

struct WkSorter
{
  gsize item_size;
  const WkDeltaCode *code;
  guint run_items;
  char *folder;
  guint8 *items;
  guint count;
  WkRadixKey *keys; /* for the first buffer, which is the fullest */
  Spill spills[N_PARTS];
  GArray *segments;
  GArray *runs;
  GError *error;

  /* While merging. */
  WkMergeHeap heap;
  guint8 *lasts;     /* by run: the item before its next */
  WkRadixKey *taken; /* the round's runs; the key is the run's number */
  guint n_taken;
  guint8 *unpacked; /* the round's items */
  WkRadixKey *due;  /* their addresses */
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

static gboolean
begin_segment (WkSorter *sorter, Spill *spill, GError **error)
{
  spill->segment = sorter->segments->len;
  g_array_set_size (sorter->segments, spill->segment + 1);
  return wk_file_writer_open (&spill->file, sorter->folder, error);
}

WkSorter *
wk_sorter_new (gsize item_size, guint run_items, const char *folder, GError **error)
{
  g_autoptr (WkSorter) sorter = g_new0 (WkSorter, 1);

  sorter->item_size = item_size;
  sorter->code = wk_delta_code (item_size);
  sorter->run_items = run_items;
  sorter->folder = g_strdup (folder);
  sorter->items = g_malloc_n (run_items, item_size);
  sorter->segments = g_array_new (FALSE, TRUE, sizeof (Segment));
  g_array_set_clear_func (sorter->segments, (GDestroyNotify) wk_mapping_clear);
  sorter->runs = g_array_new (FALSE, FALSE, sizeof (Run));
  return begin_segment (sorter, &sorter->spills[0], error) ? g_steal_pointer (&sorter) : NULL;
}

void
wk_sorter_free (WkSorter *sorter)
{
  for (guint part = 0; part < N_PARTS; part++)
    wk_file_writer_clear (&sorter->spills[part].file);
  g_array_unref (sorter->segments);
  g_array_unref (sorter->runs);
  g_clear_error (&sorter->error);
  g_free (sorter->folder);
  g_free (sorter->items);
  g_free (sorter->keys);
  g_free (sorter->heap.heads);
  g_free (sorter->lasts);
  g_free (sorter->taken);
  g_free (sorter->unpacked);
  g_free (sorter->due);
  g_free (sorter);
}

/* Its mapping alone keeps the file from here on. */
static void
end_segment (WkSorter *sorter, Spill *spill)
{
  if (sorter->error == NULL && wk_file_writer_size (&spill->file) > 0)
    wk_delta_map (&spill->file, &g_array_index (sorter->segments, Segment, spill->segment).mapping,
                  &sorter->error);
  wk_file_writer_clear (&spill->file);
}

static void
write_run (WkSorter *sorter, Spill *spill, const WkRadixKey *order, guint count)
{
  Run run;

  if (spill->file.buffer == NULL && !begin_segment (sorter, spill, &sorter->error))
    return;
  run = (Run){ spill->segment, count, wk_file_writer_size (&spill->file) };
  g_array_append_val (sorter->runs, run);
  for (guint i = 0; i < count; i += ITEMS_PER_MARK)
    wk_file_writer_append (&spill->file, &order[i].key, sizeof (gint64));
  wk_delta_append (sorter->code, &spill->file, sorter->items, sorter->item_size, order, count);
  if (wk_file_writer_check (&spill->file, &sorter->error) &&
      wk_file_writer_size (&spill->file) >= SEGMENT_SIZE)
    end_segment (sorter, spill);
}

static void
spill_buffer (WkSorter *sorter)
{
  const guint count = sorter->count;
  const guint step = MAX ((sorter->run_items + N_PARTS - 1) / N_PARTS, LEAST_PART_ITEMS);

  sorter->count = 0;
  if (sorter->keys == NULL)
    sorter->keys = g_new (WkRadixKey, (gsize) count * 2);
  for (guint i = 0; i < count; i++)
    sorter->keys[i] = (WkRadixKey){ key_at (sorter->items, i * sorter->item_size), .item = i };
  wk_radix_sort (sorter->keys, count);
  for (guint first = 0; first < count && sorter->error == NULL; first += step)
    write_run (sorter, &sorter->spills[first / step], sorter->keys + first,
               MIN (step, count - first));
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
        spill_buffer (sorter);
    }
}

gboolean
wk_sorter_check (const WkSorter *sorter, GError **error)
{
  if (sorter->error != NULL)
    g_propagate_error (error, g_error_copy (sorter->error));
  return sorter->error == NULL;
}

static Run *
run_at (const WkSorter *sorter, gsize number)
{
  return &g_array_index (sorter->runs, Run, number);
}

/* Returns how many items they have. */
static guint64
open_runs (WkSorter *sorter)
{
  guint64 count = 0;

  sorter->heap.heads = g_new0 (WkMergeHead, sorter->runs->len);
  sorter->lasts = g_malloc0_n (sorter->runs->len, sorter->item_size);
  for (guint i = 0; i < sorter->runs->len; i++)
    {
      Run *run = run_at (sorter, i);
      Segment *segment = &g_array_index (sorter->segments, Segment, run->segment);

      segment->n_runs++;
      run->marks = (const guint8 *) segment->mapping.data + run->offset;
      run->next = run->marks + (run->count + ITEMS_PER_MARK - 1) / ITEMS_PER_MARK * sizeof (gint64);
      wk_merge_heap_add (&sorter->heap, key_at (run->marks, 0), i);
      count += run->count;
    }
  return count;
}

gboolean
wk_sorter_finish (WkSorter *sorter, guint64 *count, GError **error)
{
  gsize n_at_once;
  gsize most_due;
  guint64 n_items;

  if (sorter->count > 0)
    spill_buffer (sorter);
  g_clear_pointer (&sorter->items, g_free);
  g_clear_pointer (&sorter->keys, g_free);
  for (guint part = 0; part < N_PARTS; part++)
    end_segment (sorter, &sorter->spills[part]);
  if (!wk_sorter_check (sorter, error))
    return FALSE;

  n_items = open_runs (sorter);
  n_at_once = MIN (sorter->runs->len, MOST_ROUND_RUNS);
  most_due = MAX (n_at_once * ROUND_ITEMS, LONE_ROUND_ITEMS);
  sorter->taken = g_new (WkRadixKey, 2 * n_at_once);
  sorter->unpacked = g_malloc_n (most_due + 1, sorter->item_size);
  sorter->due = g_new (WkRadixKey, 2 * most_due);
  if (count != NULL)
    *count = n_items;
  return TRUE;
}

/* The last round's runs go back on the heap, or if they are used up, may free their segment. */
static void
put_runs_back (WkSorter *sorter)
{
  for (guint i = 0; i < sorter->n_taken; i++)
    {
      const Run *run = run_at (sorter, sorter->taken[i].key);
      Segment *segment = &g_array_index (sorter->segments, Segment, run->segment);

      if (run->place < run->count)
        wk_merge_heap_add (&sorter->heap, run->key, sorter->taken[i].key);
      else if (--segment->n_runs == 0)
        wk_mapping_drop (&segment->mapping);
    }
  sorter->n_taken = 0;
}

/* Returns the place of the mark up to which a round takes about @n_items, or the run's end. */
static guint
round_end (const Run *run, guint n_items)
{
  return MIN ((run->place + n_items) / ITEMS_PER_MARK * ITEMS_PER_MARK, run->count);
}

static const guint8 *
mark_at (const Run *run, guint place)
{
  return run->marks + place / ITEMS_PER_MARK * sizeof (gint64);
}

/* Returns the horizon: no item that the round leaves behind precedes it. */
static WkMergeHead
take_runs (WkSorter *sorter)
{
  WkMergeHeap *heap = &sorter->heap;
  WkMergeHead horizon = END_OF_TIME;

  for (; heap->count > 0 && wk_merge_head_precedes (heap->heads[0], horizon);
       wk_merge_heap_drop (heap))
    {
      const guint32 number = heap->heads[0].stream;
      const Run *run = run_at (sorter, number);
      const guint end = round_end (run, ROUND_ITEMS);
      WkMergeHead mark = END_OF_TIME;

      if (sorter->n_taken == MOST_ROUND_RUNS)
        return heap->heads[0];
      sorter->taken[sorter->n_taken++] = (WkRadixKey){ number };
      if (end < run->count)
        mark = (WkMergeHead){ key_at (mark_at (run, end), 0), number };
      if (wk_merge_head_precedes (mark, horizon))
        horizon = mark;
    }
  return horizon;
}

/* Adds up to about @n_items of a run to those that are due. */
static void
unpack_run (WkSorter *sorter, guint32 number, guint n_items, WkMergeHead horizon)
{
  const gsize size = sorter->item_size;
  Run *run = run_at (sorter, number);
  const guint end = round_end (run, n_items);
  guint8 *items = sorter->unpacked + sorter->n_due * size;
  guint8 *last = sorter->lasts + number * size;
  WkDeltaReader reader = { run->next, last, size };
  /* Of equal keys, those of a later run come later. */
  const gint64 last_key = horizon.key - (number > horizon.stream);
  const gsize count = wk_delta_unpack (sorter->code, &reader, items, end - run->place, last_key);

  for (gsize i = 0; i < count; i++)
    sorter->due[sorter->n_due + i] =
        (WkRadixKey){ key_at (items, i * size), .address = items + i * size };
  sorter->n_due += count;
  memmove (last, reader.previous, size);
  run->next = reader.next;
  run->place += count;
  __builtin_prefetch (mark_at (run, run->place + ROUND_ITEMS));
  if (run->place < end)
    run->key = key_at (items, count * size);
  else if (end < run->count)
    run->key = key_at (mark_at (run, end), 0);
}

/* GCC drops the call of a function that does nothing but fetch. */
G_ALWAYS_INLINE static inline void
fetch_run (const WkSorter *sorter, guint32 number)
{
  __builtin_prefetch (sorter->lasts + number * sorter->item_size);
  for (gsize line = 0; line < LINES_AHEAD; line++)
    __builtin_prefetch (run_at (sorter, number)->next + line * WK_CACHE_LINE);
}

static void
start_round (WkSorter *sorter)
{
  WkMergeHead horizon;

  put_runs_back (sorter);
  horizon = take_runs (sorter);
  sorter->n_due = sorter->n_given = 0;
  /* Where items came in order, a run goes on until the next one starts. */
  if (sorter->n_taken == 1)
    {
      unpack_run (sorter, sorter->taken[0].key, LONE_ROUND_ITEMS,
                  sorter->heap.count > 0 ? sorter->heap.heads[0] : END_OF_TIME);
      return;
    }
  wk_radix_sort (sorter->taken, sorter->n_taken);
  for (guint i = 0; i < sorter->n_taken; i++)
    {
      if (i + RUNS_AHEAD < sorter->n_taken)
        fetch_run (sorter, sorter->taken[i + RUNS_AHEAD].key);
      unpack_run (sorter, sorter->taken[i].key, ROUND_ITEMS, horizon);
    }
  wk_radix_sort (sorter->due, sorter->n_due);
}

const void *
wk_sorter_next (WkSorter *sorter)
{
  if (G_UNLIKELY (sorter->n_given == sorter->n_due))
    start_round (sorter);
  if (sorter->n_due == 0)
    return NULL;
  if (sorter->n_given + ITEMS_AHEAD < sorter->n_due)
    __builtin_prefetch (sorter->due[sorter->n_given + ITEMS_AHEAD].address);
  return sorter->due[sorter->n_given++].address;
}

const WkRadixKey *
wk_sorter_next_few (WkSorter *sorter, gsize *count)
{
  if (sorter->n_given == sorter->n_due)
    start_round (sorter);
  *count = MIN (*count, sorter->n_due - sorter->n_given);
  sorter->n_given += *count;
  return sorter->due + sorter->n_given - *count;
}
