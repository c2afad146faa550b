/* Brings the threads that records wake or switch to into the processor's cache before they are
 * built. Finding a thread's open slices takes three reads that each wait for the one before, so a
 * step begins one read for each of three stretches of records, and waits for none. */

#include "wk-builder-private.h"

#define RECORDS_AHEAD (3 * WK_FETCHED_RECORDS)

/* Records that neither wake nor switch stand for the idle task, which costs less than a branch. */
static inline gint32
tid_taken_up (const WkRecord *record)
{
  const gint32 is_wake = record->kind == WK_RECORD_WAKING || record->kind == WK_RECORD_WAKEUP;
  const gint32 is_switch = record->kind == WK_RECORD_SWITCH;

  return (record->sched.next_tid & -is_switch) | (record->task.tid & -is_wake);
}

static void
fetch_places (WkBuilder *builder,
              const WkRecord *records,
              const WkRecord *const *addresses,
              gsize from,
              gsize to)
{
  const WkIdMap *map = &builder->tasks_by_tid;
  gint32 *tids = builder->fetching.tids;
  gsize n_tids = 0;
  gint32 last = 0;

  for (gsize i = from; i < to; i++)
    {
      const gint32 tid = tid_taken_up (records != NULL ? &records[i] : addresses[i]);

      tids[n_tids] = tid;
      n_tids += (tid != last) & (tid != 0);
      last = tid != 0 ? tid : last;
    }
  for (gsize i = 0; i < n_tids; i++)
    {
      __builtin_prefetch (&map->slots[wk_id_map_home (map, tids[i])]);
      __builtin_prefetch (wk_task_recent (builder, tids[i]), 1);
    }
  builder->fetching.n_tids = n_tids;
}

static void
fetch_tasks (WkBuilder *builder)
{
  WkFetching *fetching = &builder->fetching;
  gsize n_tasks = 0;

  for (gsize i = 0; i < fetching->n_tids; i++)
    {
      const gint32 tid = fetching->tids[i];
      WkRecentTask *recent = wk_task_recent (builder, tid);
      WkTask *task = wk_task_find (builder, tid);

      if (task == NULL)
        continue;
      builder->n_recalls += recent->tid != tid;
      *recent = (WkRecentTask){ tid, task };
      fetching->tasks[n_tasks++] = task;
      wk_task_claim (task);
    }
  fetching->n_tasks = n_tasks;
}

/* GCC drops the call of a function that does nothing but fetch. */
G_ALWAYS_INLINE static inline void
fetch_slices (const WkFetching *fetching)
{
  for (gsize i = 0; i < fetching->n_tasks; i++)
    {
      const WkOpenSlice *open = fetching->tasks[i]->slices.open;

      if (open == NULL)
        continue;
      __builtin_prefetch (&open->start, 1);
      __builtin_prefetch (&open->row, 1);
    }
}

void
wk_fetching_advance (WkBuilder *builder,
                     const WkRecord *records,
                     const WkRecord *const *addresses,
                     gsize count,
                     gsize built)
{
  const gsize last = built + RECORDS_AHEAD;

  for (gsize from = built > 0 ? last : 0; from <= last; from += WK_FETCHED_RECORDS)
    {
      fetch_slices (&builder->fetching);
      fetch_tasks (builder);
      fetch_places (builder, records, addresses, from, MIN (from + WK_FETCHED_RECORDS, count));
    }
}
