#include "wk-task.h"

#include "wk-priority.h"

#define WORK_KEY "wk-work"

static void
set_work (GTask *task, GTaskThreadFunc work, gpointer data, GDestroyNotify free_data)
{
  g_task_set_task_data (task, data, free_data);
  g_object_set_data_full (G_OBJECT (task), WORK_KEY, g_memdup2 (&work, sizeof work), g_free);
}

static void
do_work (GTask *task)
{
  const GTaskThreadFunc *work = g_object_get_data (G_OBJECT (task), WORK_KEY);

  (*work) (task, g_task_get_source_object (task), g_task_get_task_data (task),
           g_task_get_cancellable (task));
}

static void
work_in_pool (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  wk_lower_priority (WK_PRIORITY_WORKER);
  do_work (task);
}

void
wk_task_run (GTask *task, GTaskThreadFunc work, gpointer data, GDestroyNotify free_data)
{
  set_work (task, work, data, free_data);
  g_task_run_in_thread (task, work_in_pool);
  g_object_unref (task);
}

static gboolean
keep_until_idle (gpointer task)
{
  return G_SOURCE_REMOVE;
}

/* The task holds a widget, so the GTK thread must be the one to let go of it. */
static gpointer
work_apart (gpointer task)
{
  do_work (task);
  g_idle_add_full (G_PRIORITY_DEFAULT, keep_until_idle, task, g_object_unref);
  return NULL;
}

void
wk_task_run_apart (GTask *task, GTaskThreadFunc work, gpointer data, GDestroyNotify free_data)
{
  set_work (task, work, data, free_data);
  g_thread_unref (g_thread_new ("wk-task", work_apart, task));
}

void
wk_task_return (GTask *task, gpointer result, GDestroyNotify free_result, GError *error)
{
  if (result != NULL)
    g_task_return_pointer (task, result, free_result);
  else
    g_task_return_error (task, error);
}

void
wk_cancellable_drop (GCancellable **cancellable)
{
  g_cancellable_cancel (*cancellable);
  g_clear_object (cancellable);
}

GCancellable *
wk_cancellable_renew (GCancellable **cancellable)
{
  wk_cancellable_drop (cancellable);
  return *cancellable = g_cancellable_new ();
}
