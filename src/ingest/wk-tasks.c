/* Which thread and process an id means at this point of the trace. Ids are reused, so each life
 * gets a utid or upid of its own. */

#include "wk-builder-private.h"
#include "wk-large-pages.h"

#define TASKS_AHEAD 2
#define FIRST_BLOCK_TASKS 16
#define LARGEST_BLOCK_TASKS (WK_LARGE_PAGE / sizeof (WkTask))

static void
clear_task (gpointer data)
{
  WkTask *task = data;

  wk_stack_clear (&task->slices);
  if (task->kernel == NULL)
    return;
  for (guint i = 0; i < WK_N_KERNEL_STACKS; i++)
    wk_stack_clear (&task->kernel->stacks[i]);
  g_clear_pointer (&task->kernel->calls, wk_graph_calls_free);
  g_free (task->kernel);
}

void
wk_tasks_init (WkBuilder *builder)
{
  builder->tasks = g_ptr_array_new_with_free_func (clear_task);
  builder->task_blocks = g_ptr_array_new_with_free_func (g_aligned_free);
  builder->processes = g_array_new (FALSE, FALSE, sizeof (WkProcess));
  builder->listed_tids = g_array_new (FALSE, FALSE, sizeof (gint32));
  builder->listed_pids = g_array_new (FALSE, FALSE, sizeof (gint32));
  wk_task_bind (builder, wk_task_new (builder, 0, -1), 0, WK_BOND_COLUMN);
}

void
wk_tasks_clear (WkBuilder *builder)
{
  g_ptr_array_unref (builder->tasks);
  g_ptr_array_unref (builder->task_blocks);
  g_array_unref (builder->processes);
  g_array_unref (builder->listed_tids);
  g_array_unref (builder->listed_pids);
  wk_id_map_clear (&builder->tasks_by_tid);
  wk_id_map_clear (&builder->processes_by_pid);
  wk_id_map_clear (&builder->listed_threads);
  wk_id_map_clear (&builder->listed_processes);
}

static void
retire (WkTask *task, WkTime time)
{
  if (task->gone < 0)
    task->gone = time;
  if (task->thread.end < 0)
    task->thread.end = time;
}

void
wk_task_map (WkBuilder *builder, gint32 tid, WkTask *task)
{
  *wk_task_recent (builder, tid) = (WkRecentTask){ tid, task };
  if (task != NULL)
    wk_id_map_set (&builder->tasks_by_tid, tid, (guintptr) task);
  else
    wk_id_map_take (&builder->tasks_by_tid, tid);
}

static WkTask *
allocate_task (WkBuilder *builder)
{
  const GPtrArray *tasks = builder->tasks;
  gsize count = builder->n_spare_tasks;
  WkTask *task;

  if (count > 0)
    task = (WkTask *) g_ptr_array_index (tasks, tasks->len - 1) + 1;
  else
    {
      count = CLAMP (tasks->len, FIRST_BLOCK_TASKS, LARGEST_BLOCK_TASKS);
      task = wk_alloc_for_random_access (count * sizeof *task);
      g_ptr_array_add (builder->task_blocks, task);
    }
  builder->n_spare_tasks = count - 1;
  wk_task_claim (task + MIN (builder->n_spare_tasks, TASKS_AHEAD));
  return task;
}

WkTask *
wk_task_new (WkBuilder *builder, gint32 tid, WkTime start)
{
  WkTask *earlier = wk_task_find (builder, tid);
  WkTask *task = allocate_task (builder);

  if (earlier != NULL)
    retire (earlier, start);
  *task = (WkTask){
    .utid = builder->tasks->len,
    .pid = WK_NO_ID,
    .creator = WK_NONE,
    .gone = -1,
    .state_lane = WK_NONE,
    .wake_lane = WK_NONE,
    .thread = { .tid = tid, .start = start, .end = -1, .upid = WK_NONE },
  };
  memset (task->thread.tracks, 0xff, sizeof task->thread.tracks);
  g_ptr_array_add (builder->tasks, task);
  wk_task_map (builder, tid, task);
  return task;
}

/* For a @tid that is not among the recent ones. */
WkTask *
wk_task_recall (WkBuilder *builder, gint32 tid)
{
  WkTask *task = wk_task_find (builder, tid);

  builder->n_recalls++;
  if (task == NULL)
    return wk_task_new (builder, tid, -1);
  *wk_task_recent (builder, tid) = (WkRecentTask){ tid, task };
  return task;
}

WkUpid
wk_process_for (WkBuilder *builder, gint32 pid)
{
  guint64 upid = wk_id_map_get (&builder->processes_by_pid, pid);

  if (G_UNLIKELY (upid == WK_ID_MAP_ABSENT))
    {
      WkProcess process = {
        .pid = pid,
        .main_thread = WK_NONE,
        .load = WK_NONE,
        .frames = WK_NONE,
        .timeline = { WK_NONE, WK_NONE },
      };

      upid = builder->processes->len;
      g_array_append_val (builder->processes, process);
      wk_id_map_set (&builder->processes_by_pid, pid, upid);
    }
  return upid;
}

WkUpid
wk_process_of_task (WkBuilder *builder, const WkTask *task)
{
  guint64 listed;

  if (task->thread.upid != WK_NONE)
    return task->thread.upid;
  listed = wk_id_map_get (&builder->listed_threads, task->thread.tid);
  return wk_process_for (
      builder, (gint32) (listed != WK_ID_MAP_ABSENT ? (gint64) (listed >> 32) : task->thread.tid));
}

void
wk_task_bind (WkBuilder *builder, WkTask *task, gint32 pid, WkBond bond)
{
  if (task->pid != pid)
    task->thread.upid = wk_process_for (builder, pid);
  task->pid = pid;
  task->bond = bond;
}

/* For a record whose pid is news. */
WkTask *
wk_task_of_column (WkBuilder *builder, WkTask *task, const WkRecord *record)
{
  if (task->bond == WK_BOND_COLUMN)
    task = wk_task_new (builder, record->tid, record->time);
  wk_task_bind (builder, task, record->pid, WK_BOND_COLUMN);
  return task;
}

/* Whether the events show that the thread has lived on since it last named its process. */
static gboolean
is_evidently_alive (const WkTask *task)
{
  return task->thread.end < 0 && (task->state_lane != WK_NONE || task->slices.depth > 0);
}

WkTask *
wk_task_of_marker (WkBuilder *builder, WkTask *task, gint32 pid, WkTime time)
{
  WkBond bond = pid == task->thread.tid ? WK_BOND_OWN_MARKER : WK_BOND_MARKER;

  /* A marker's pid is whatever its writer believed, as inside a pid namespace, so it yields to
   * every other source, and means a reused tid only if nothing says otherwise. */
  if (G_LIKELY (pid == task->pid) || pid <= 0 || task->bond > WK_BOND_MARKER)
    return task;
  if (task->bond != WK_BOND_NONE && !is_evidently_alive (task))
    task = wk_task_new (builder, (gint32) task->thread.tid, time);
  if (bond > task->bond)
    wk_task_bind (builder, task, pid, bond);
  return task;
}

/* task_newtask and sched_wakeup_new both announce a task, and either may be missing.
 * Returns NULL if the other one already has. */
WkTask *
wk_task_be_born (WkBuilder *builder, const WkRecord *record, WkTask *creator)
{
  WkTask *task = wk_task_find (builder, record->task.tid);
  gboolean announced =
      task != NULL && task->born_by != WK_RECORD_RAW && task->born_by != record->kind;

  if (!announced)
    task = wk_task_new (builder, record->task.tid, record->time);
  task->born_by = announced ? WK_RECORD_RAW : record->kind;
  task->thread.name = record->task.name;

  if (record->kind == WK_RECORD_NEW_TASK && record->task.is_thread)
    task->creator = creator->utid;
  else if (record->kind == WK_RECORD_NEW_TASK)
    {
      const gint32 kthreadd = 2;

      wk_id_map_take (&builder->processes_by_pid, record->task.tid);
      wk_task_bind (builder, task, record->task.tid, WK_BOND_CREATION);
      task->thread.is_kernel = creator->thread.tid == kthreadd;
    }
  if (task->creator != WK_NONE && creator->bond >= WK_BOND_CREATION)
    wk_task_bind (builder, task, creator->pid, WK_BOND_CREATION);
  return announced ? NULL : task;
}

void
wk_handle_rename (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  WkTask *renamed =
      record->task.tid == WK_NO_ID ? task : wk_task_for (builder, record->task.tid, 0);

  renamed->thread.name = record->task.name;
  renamed->renamed = TRUE;
}

/* The thread still runs for a while after this event, so its id stays its own. */
void
wk_handle_exit (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  if (record->task.tid != 0)
    wk_task_for (builder, record->task.tid, record->task.name)->thread.end = record->time;
}

void
wk_handle_free (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  WkTask *freed = wk_task_find (builder, record->task.tid);

  if (freed == NULL || freed->utid == WK_UTID_IDLE)
    return;
  retire (freed, record->time);
  wk_task_map (builder, record->task.tid, NULL);
  wk_id_map_take (&builder->processes_by_pid, record->task.tid);
}
