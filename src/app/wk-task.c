#include "wk-task.h"

void
wk_task_run (GTask *task, GTaskThreadFunc work, gpointer data, GDestroyNotify free_data)
{
  g_task_set_task_data (task, data, free_data);
  g_task_run_in_thread (task, work);
  g_object_unref (task);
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
