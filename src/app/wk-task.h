/* Work on a thread of GIO's pool. The usual start is:
 *
 *   wk_task_run (g_task_new (NULL, wk_cancellable_renew (&self->running), on_done, self),
 *                work, job, free_job);
 *
 * A task that was cancelled ends in G_IO_ERROR_CANCELLED, whatever it returned. So an owner that
 * drops its cancellable before it goes is alive whenever there is a result. */

#pragma once

#include <gio/gio.h>

/* Takes @task, and @data, which is for @work. The thread gives way to the window's. */
void wk_task_run (GTask *task, GTaskThreadFunc work, gpointer data, GDestroyNotify free_data);

/* The same, on a new thread that does not: for work that starts programs, which inherit that. */
void wk_task_run_apart (GTask *task, GTaskThreadFunc work, gpointer data, GDestroyNotify free_data);

/* Returns @result from @task or, if that is NULL, @error. Takes both. */
void wk_task_return (GTask *task, gpointer result, GDestroyNotify free_result, GError *error);

/* Cancels and clears *@cancellable, which may be NULL. */
void wk_cancellable_drop (GCancellable **cancellable);

/* The same, and puts a new one in its place.
 * Returns: (transfer none): the new one */
GCancellable *wk_cancellable_renew (GCancellable **cancellable);
