#include "wk-file-watch.h"

#include "wk-task.h"

#define ATTRIBUTES                                                                                 \
  "standard::type,standard::size,etag::value,unix::inode,time::changed,time::changed-usec"

struct WkFileWatch
{
  GFile *file;
  void (*changed) (gpointer user_data);
  gpointer user_data;
  gint64 since;

  GCancellable *cancellable;
  GFileMonitor *monitor;
  char *first_stamp; /* NULL until it is known, and for what is no regular file */
  char *last_stamp;  /* NULL for a file that is gone */
  gboolean is_checking;
  gboolean checks_again;
};

/* Returns what differs between two versions of a file, or NULL if there is no regular one. */
static char *
dup_stamp (GFileInfo *info)
{
  if (info == NULL || g_file_info_get_file_type (info) != G_FILE_TYPE_REGULAR)
    return NULL;
  return g_strdup_printf ("%s %" G_GOFFSET_FORMAT " %" G_GUINT64_FORMAT,
                          g_file_info_get_etag (info), g_file_info_get_size (info),
                          g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_UNIX_INODE));
}

static void
on_checked (GObject *file, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GFileInfo) info = g_file_query_info_finish (G_FILE (file), result, &error);
  g_autofree char *stamp = dup_stamp (info);
  WkFileWatch *watch = user_data;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  watch->is_checking = FALSE;
  if (watch->checks_again)
    wk_file_watch_check (watch);
  if (g_strcmp0 (stamp, watch->last_stamp) == 0)
    return;
  g_free (watch->last_stamp);
  watch->last_stamp = g_steal_pointer (&stamp);
  watch->changed (watch->user_data);
}

void
wk_file_watch_check (WkFileWatch *watch)
{
  watch->checks_again = watch->is_checking;
  if (watch->is_checking || watch->first_stamp == NULL)
    return;

  watch->is_checking = TRUE;
  g_file_query_info_async (watch->file, ATTRIBUTES, G_FILE_QUERY_INFO_NONE, G_PRIORITY_DEFAULT,
                           watch->cancellable, on_checked, watch);
}

/* Returns the file's info, which owns its monitor if it can have one. */
static void
begin (GTask *task, gpointer file, gpointer unused, GCancellable *cancellable)
{
  GFileInfo *info = g_file_query_info (file, ATTRIBUTES, G_FILE_QUERY_INFO_NONE, NULL, NULL);

  if (info != NULL && g_file_info_get_file_type (info) == G_FILE_TYPE_REGULAR)
    g_object_set_data_full (G_OBJECT (info), "monitor",
                            g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL),
                            g_object_unref);
  g_task_return_pointer (task, info, g_object_unref);
}

/* A time in the future is another computer's, and says nothing. */
static gboolean
has_changed_since (GFileInfo *info, gint64 since)
{
  const guint64 time =
      g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_TIME_CHANGED) * G_USEC_PER_SEC +
      g_file_info_get_attribute_uint32 (info, G_FILE_ATTRIBUTE_TIME_CHANGED_USEC);

  return time > (guint64) since && time <= (guint64) g_get_real_time ();
}

static void
on_begun (GObject *file, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GFileInfo) info = g_task_propagate_pointer (G_TASK (result), NULL);
  WkFileWatch *watch = user_data;

  if (info == NULL)
    return;

  watch->first_stamp = dup_stamp (info);
  /* No stamp is empty, so the check below reports the change. */
  if (watch->first_stamp != NULL && has_changed_since (info, watch->since))
    *watch->first_stamp = '\0';
  watch->last_stamp = g_strdup (watch->first_stamp);
  watch->monitor = g_object_steal_data (G_OBJECT (info), "monitor");
  if (watch->monitor != NULL)
    g_signal_connect_swapped (watch->monitor, "changed", G_CALLBACK (wk_file_watch_check), watch);
  wk_file_watch_check (watch);
}

WkFileWatch *
wk_file_watch_new (const char *path, gint64 since, void (*changed) (gpointer), gpointer user_data)
{
  WkFileWatch *watch = g_new (WkFileWatch, 1);

  *watch =
      (WkFileWatch){ g_file_new_for_path (path), changed, user_data, since, g_cancellable_new () };
  wk_task_run (g_task_new (watch->file, watch->cancellable, on_begun, watch), begin, NULL, NULL);
  return watch;
}

void
wk_file_watch_free (WkFileWatch *watch)
{
  wk_cancellable_drop (&watch->cancellable);
  if (watch->monitor != NULL)
    g_signal_handlers_disconnect_by_data (watch->monitor, watch);
  g_clear_object (&watch->monitor);
  g_object_unref (watch->file);
  g_free (watch->first_stamp);
  g_free (watch->last_stamp);
  g_free (watch);
}

WkFileState
wk_file_watch_get_state (const WkFileWatch *watch)
{
  if (g_strcmp0 (watch->first_stamp, watch->last_stamp) == 0)
    return WK_FILE_SAME;
  return watch->last_stamp == NULL ? WK_FILE_GONE : WK_FILE_CHANGED;
}
