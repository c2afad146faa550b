#include "wk-table-listing.h"

#include "wk-task.h"

/* The table's data under this key is the cancellable of the listing under way. */
#define KEY "listing"

typedef struct
{
  WkListing listing;
  WkListFunc list;
  WkListedFunc listed;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  wk_trace_unref (job->listing.trace);
  g_clear_pointer (&job->listing.items, g_array_unref);
  g_free (job->listing.text);
  g_free (job);
}

static void
list_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;

  if (!g_task_return_error_if_cancelled (task))
    g_task_return_pointer (task, job->list (&job->listing), (GDestroyNotify) g_array_unref);
}

/* A table cancels its listing when it goes away, so it is alive if there are rows. */
static void
on_listed (GObject *source, GAsyncResult *result, gpointer table)
{
  const Job *job = g_task_get_task_data (G_TASK (result));
  GArray *rows = g_task_propagate_pointer (G_TASK (result), NULL);

  if (rows == NULL)
    return;
  wk_table_cancel_listing (table);
  job->listed (table, rows);
}

static void
give_up (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  g_object_unref (cancellable);
}

void
wk_table_start_listing (WkTable *table,
                        WkTrace *trace,
                        GArray *items,
                        const char *text,
                        WkListFunc list,
                        WkListedFunc listed)
{
  GCancellable *cancellable = g_cancellable_new ();
  GTask *task = g_task_new (NULL, cancellable, on_listed, table);
  Job *job = g_new (Job, 1);

  *job =
      (Job){ { wk_trace_ref (trace), items != NULL ? g_array_ref (items) : NULL, g_strdup (text) },
             list,
             listed };
  job->listing.column = wk_table_get_sort (table, &job->listing.descending);
  g_object_set_data_full (G_OBJECT (table), KEY, cancellable, give_up);
  wk_task_run (task, list_in_thread, job, free_job);
}

void
wk_table_cancel_listing (WkTable *table)
{
  g_object_set_data (G_OBJECT (table), KEY, NULL);
}

gboolean
wk_table_is_listing (WkTable *table)
{
  return g_object_get_data (G_OBJECT (table), KEY) != NULL;
}
