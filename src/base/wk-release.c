#include "wk-release.h"

#include <gio/gio.h>

#include "wk-priority.h"

typedef struct
{
  gpointer data;
  GDestroyNotify destroy;
} Release;

static void
release_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Release *release = data;

  wk_lower_priority (WK_PRIORITY_WORKER);
  release->destroy (release->data);
  g_task_return_boolean (task, TRUE);
}

void
wk_release (gpointer data, GDestroyNotify destroy)
{
  g_autoptr (GTask) task = NULL;

  if (!g_main_context_is_owner (NULL))
    {
      destroy (data);
      return;
    }
  task = g_task_new (NULL, NULL, NULL, NULL);
  g_task_set_task_data (task, g_memdup2 (&(Release){ data, destroy }, sizeof (Release)), g_free);
  g_task_run_in_thread (task, release_in_thread);
}
