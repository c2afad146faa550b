/* Settles, once all events are in, what each thread and process is called and what belongs to what.
 * A process listing is applied only now: it has no time, and describes the last life of each id. */

#include "wk-builder-private.h"
#include "wk-time-sum.h"

#define KTHREADD 2
#define LONGEST_COMM 15

static void
list (WkIdMap *map, GArray *ids, gint32 id, gint32 other, WkStringId name)
{
  const guint64 earlier = wk_id_map_get (map, id);

  if (id <= 0 || other < 0 || (name == 0 && earlier >> 32 == (guint64) other))
    return;
  if (earlier == WK_ID_MAP_ABSENT)
    g_array_append_val (ids, id);
  wk_id_map_set (map, id, (guint64) other << 32 | name);
}

void
wk_builder_list_process (WkBuilder *builder, gint32 pid, gint32 parent, WkStringId name)
{
  list (&builder->listed_processes, builder->listed_pids, pid, parent, name);
}

void
wk_builder_list_thread (WkBuilder *builder, gint32 tid, gint32 pid, WkStringId name)
{
  list (&builder->listed_threads, builder->listed_tids, tid, pid, name);
}

void
wk_builder_trust_listing (WkBuilder *builder)
{
  builder->trusts_listing = TRUE;
}

static WkTask *
task_at (const WkBuilder *builder, WkUtid utid)
{
  return g_ptr_array_index (builder->tasks, utid);
}

static WkProcess *
process_at (const WkBuilder *builder, WkUpid upid)
{
  return &g_array_index (builder->processes, WkProcess, upid);
}

/* Makes every id mean its last life again, also where that has ended. */
static void
revive_ids (WkBuilder *builder)
{
  for (WkUtid utid = 0; utid < builder->tasks->len; utid++)
    {
      WkTask *task = task_at (builder, utid);
      const WkTask *mapped = wk_task_find (builder, (gint32) task->thread.tid);
      const WkTask *earlier = mapped != NULL && mapped->utid < utid ? mapped : NULL;

      if (task->is_private || mapped == task)
        continue;
      if (earlier != NULL && task->thread.start < 0)
        task->thread.start = earlier->gone;
      wk_task_map (builder, (gint32) task->thread.tid, task);
    }
  for (WkUpid upid = 0; upid < builder->processes->len; upid++)
    if (process_at (builder, upid)->pid > 0)
      wk_id_map_set (&builder->processes_by_pid, process_at (builder, upid)->pid, upid);
}

static void
apply_listing (WkBuilder *builder)
{
  for (guint i = 0; i < builder->listed_tids->len; i++)
    {
      gint32 tid = g_array_index (builder->listed_tids, gint32, i);
      guint64 listed = wk_id_map_get (&builder->listed_threads, tid);
      WkTask *task = wk_task_for (builder, tid, 0);

      if (task->bond < WK_BOND_LISTING)
        wk_task_bind (builder, task, (gint32) (listed >> 32), WK_BOND_LISTING);
      if (task->thread.name == 0 || (builder->trusts_listing && (WkStringId) listed != 0 &&
                                     !task->renamed && task->thread.start < 0))
        task->thread.name = (WkStringId) listed;
    }
  for (guint i = 0; i < builder->listed_pids->len; i++)
    {
      gint32 pid = g_array_index (builder->listed_pids, gint32, i);
      guint64 listed = wk_id_map_get (&builder->listed_processes, pid);
      WkProcess *process = process_at (builder, wk_process_for (builder, pid));

      process->name = (WkStringId) listed;
      process->is_kernel = pid == KTHREADD || listed >> 32 == KTHREADD;
    }
}

static void
share_process (WkTask *task, const WkTask *sibling)
{
  if (task->thread.upid == WK_NONE)
    task->thread.upid = sibling->thread.upid;
}

static void
find_missing_processes (WkBuilder *builder)
{
  /* A thread and its creator share a process, whichever of them told which it is. */
  for (WkUtid utid = builder->tasks->len; utid-- > 0;)
    if (task_at (builder, utid)->creator != WK_NONE)
      share_process (task_at (builder, task_at (builder, utid)->creator), task_at (builder, utid));

  for (WkUtid utid = 0; utid < builder->tasks->len; utid++)
    {
      WkTask *task = task_at (builder, utid);

      if (task->creator != WK_NONE)
        share_process (task, task_at (builder, task->creator));
      else if (task->thread.upid == WK_NONE &&
               wk_task_find (builder, (gint32) task->thread.tid) == task)
        task->thread.upid = (WkUpid) wk_id_map_get (&builder->processes_by_pid, task->thread.tid);
    }
}

static void
name_process (WkBuilder *builder, WkProcess *process, const WkTask *main_thread)
{
  g_autofree char *listed = wk_string_pool_dup (builder->strings, process->name);
  g_autofree char *comm = wk_string_pool_dup (builder->strings, main_thread->thread.name);
  g_autofree char *column = wk_string_pool_dup (builder->strings, main_thread->column_name);

  /* A listing has the whole name where a comm has 15 bytes, but may predate a rename. */
  if (process->name != 0 && (!main_thread->renamed || strstr (listed, comm) != NULL))
    return;
  process->name = strlen (column) > LONGEST_COMM && strstr (column, comm) != NULL
                      ? main_thread->column_name
                      : main_thread->thread.name;
}

static gboolean
has_kernel_name (WkBuilder *builder, const WkTask *task)
{
  static const char *const prefixes[] = {
    "kworker/",  "ksoftirqd/", "migration/", "cpuhp/",   "irq/",      "rcu_",         "rcuop/",
    "rcuos/",    "rcuog/",     "rcuc/",      "rcub/",    "watchdog/", "kthreadd",     "kswapd",
    "kcompactd", "khugepaged", "jbd2/",      "ktimers/", "sugov:",    "idle_inject/",
  };
  g_autofree char *name = wk_string_pool_dup (builder->strings, task->thread.name);

  for (guint i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (name, prefixes[i]))
      return TRUE;
  return FALSE;
}

static void
settle (WkBuilder *builder, WkTask *task)
{
  WkThread *thread = &task->thread;
  WkProcess *process = thread->upid != WK_NONE ? process_at (builder, thread->upid) : NULL;

  /* A kernel thread is a process of its own. */
  if (process == NULL || process->pid == thread->tid)
    thread->is_kernel = thread->is_kernel || has_kernel_name (builder, task) ||
                        (process != NULL && process->is_kernel);
  else
    thread->is_kernel = FALSE;
  if (process == NULL)
    return;
  wk_time_add (&process->cpu_time, thread->cpu_time);
  if (process->pid != thread->tid)
    return;
  process->main_thread = task->utid;
  process->is_kernel = thread->is_kernel;
  name_process (builder, process, task);
}

static void
give (WkStringId *name, gint32 *sort_index, const WkGiven *given)
{
  if (given->name != 0)
    *name = given->name;
  *sort_index = given->sort_index;
}

static gboolean
is_better_name (WkBuilder *builder, WkStringId suggested, WkStringId present)
{
  static const char *const unspecialised[] = {
    "", "<pre-initialized>", "zygote", "zygote64", "usap32", "usap64", NULL,
  };
  g_autofree char *better = wk_string_pool_dup (builder->strings, suggested);
  g_autofree char *name = wk_string_pool_dup (builder->strings, present);

  return g_strv_contains (unspecialised, name) ||
         (strlen (name) == LONGEST_COMM && g_str_has_suffix (better, name));
}

static void
apply_givens (WkBuilder *builder, gboolean to_threads)
{
  for (guint i = 0; i < builder->givens->len; i++)
    {
      const WkGiven *given = &g_array_index (builder->givens, WkGiven, i);

      if (given->is_thread && to_threads)
        {
          WkThread *thread = &wk_task_for (builder, given->id, 0)->thread;

          give (&thread->name, &thread->sort_index, given);
        }
      else if (!given->is_thread && !to_threads)
        {
          WkProcess *process = process_at (builder, wk_process_for (builder, given->id));

          if (given->suggested != 0 && is_better_name (builder, given->suggested, process->name))
            process->name = given->suggested;
          give (&process->name, &process->sort_index, given);
          process->labels = given->labels;
        }
    }
}

void
wk_census_finish (WkBuilder *builder)
{
  WkThread *idle = &task_at (builder, WK_UTID_IDLE)->thread;

  idle->name = wk_string_pool_add_string (builder->strings, "swapper");
  idle->is_kernel = TRUE;
  idle->cpu_time = 0;
  revive_ids (builder);
  apply_listing (builder);
  apply_givens (builder, TRUE);
  find_missing_processes (builder);
  for (WkUtid utid = 0; utid < builder->tasks->len; utid++)
    settle (builder, task_at (builder, utid));
  apply_givens (builder, FALSE);
}
