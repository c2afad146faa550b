/* Finds threads by their id or their process, in lists that are made when first needed. */

#include "wk-tables.h"
#include "wk-three-way.h"

static int
compare_tids (gconstpointer first, gconstpointer second, gpointer user_data)
{
  const WkThread *threads = user_data;
  const gint64 a = threads[*(const WkUtid *) first].tid;
  const gint64 b = threads[*(const WkUtid *) second].tid;

  return WK_THREE_WAY (a, b);
}

/* The threads that share an id stay in the order of their numbers, which is that of their lives. */
static const WkUtid *
threads_by_tid (const WkTrace *trace)
{
  if (g_once_init_enter (&trace->files->threads_by_tid))
    {
      WkUtid *utids = g_new (WkUtid, trace->n_threads + 1);

      for (WkUtid utid = 0; utid < trace->n_threads; utid++)
        utids[utid] = utid;
      g_qsort_with_data (utids, (int) trace->n_threads, sizeof *utids, compare_tids,
                         (gpointer) trace->threads);
      g_once_init_leave (&trace->files->threads_by_tid, utids);
    }
  return trace->files->threads_by_tid;
}

WkUtid
wk_trace_find_thread (const WkTrace *trace, gint64 tid, WkTime time)
{
  const WkUtid *utids = threads_by_tid (trace);
  WkUtid found = WK_NONE;
  guint32 low = 0;

  for (guint32 high = trace->n_threads; low < high;)
    {
      const guint32 middle = low + (high - low) / 2;

      if (trace->threads[utids[middle]].tid < tid)
        low = middle + 1;
      else
        high = middle;
    }
  for (; low < trace->n_threads && trace->threads[utids[low]].tid == tid; low++)
    if (found == WK_NONE || trace->threads[utids[low]].start <= time)
      found = utids[low];
  return found;
}

/* Returns where each process's threads end, followed by those threads: a counting sort. */
static guint32 *
group_by_process (const WkTrace *trace)
{
  guint32 *ends = g_new0 (guint32, (gsize) trace->n_processes + trace->n_threads + 1);
  WkUtid *utids = ends + trace->n_processes;

  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    if (trace->threads[utid].upid < trace->n_processes)
      ends[trace->threads[utid].upid]++;
  for (guint32 upid = 0, start = 0; upid < trace->n_processes; upid++)
    {
      start += ends[upid];
      ends[upid] = start - ends[upid];
    }
  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    if (trace->threads[utid].upid < trace->n_processes)
      utids[ends[trace->threads[utid].upid]++] = utid;
  return ends;
}

WkThreads
wk_process_threads (const WkTrace *trace, WkUpid upid)
{
  const guint32 *ends;
  guint32 start;

  if (upid >= trace->n_processes)
    return (WkThreads){ 0 };
  if (g_once_init_enter (&trace->files->threads_by_process))
    g_once_init_leave (&trace->files->threads_by_process, group_by_process (trace));
  ends = trace->files->threads_by_process;
  start = upid > 0 ? ends[upid - 1] : 0;
  return (WkThreads){ ends + trace->n_processes + start, ends[upid] - start };
}
