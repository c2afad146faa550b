/* Which tab a file opens in. */

#include <glib/gi18n.h>

#include "wk-build-tree.h"
#include "wk-config.h"
#include "wk-load.h"
#include "wk-place-file.h"
#include "wk-task.h"
#include "wk-window-private.h"

#define EXAMPLE_NAME "simulated-example"

static WkPage *
open_path (WkWindow *self, const char *path, const char *mapping)
{
  WkPage *page = wk_window_free_page (self);

  wk_page_open (page, path, mapping);
  return page;
}

WkPage *
wk_window_open_path (WkWindow *self, const char *path)
{
  return open_path (self, path, NULL);
}

WkPage *
wk_window_open (WkWindow *self, GFile *file, const char *mapping)
{
  g_autofree char *path = file != NULL ? g_file_get_path (file) : g_strdup ("-");
  g_autofree char *uri = NULL;
  g_autofree char *message = NULL;

  if (path != NULL && wk_place_file_has_suffix (path))
    {
      wk_window_open_notes (self, path);
      return NULL;
    }
  if (path != NULL)
    return open_path (self, path, mapping);

  uri = g_file_get_uri (file);
  message = g_strdup_printf (_("“%s” is not a file on this computer"), uri);
  wk_window_show_message (self, message);
  return NULL;
}

void
wk_window_open_or_present (WkWindow *self, GFile *file, const char *mapping)
{
  g_autoptr (GPtrArray) pages = wk_window_list_pages (self);

  for (guint i = 0; i < pages->len; i++)
    {
      WkPage *page = pages->pdata[i];

      if (!wk_page_is_free (page) && g_strcmp0 (page->path, g_file_peek_path (file)) == 0 &&
          (mapping == NULL || g_strcmp0 (page->mapping, mapping) == 0))
        {
          wk_window_present_page (page);
          if (wk_page_file_has_changed (page))
            wk_page_reload (page);
          return;
        }
    }
  wk_window_open (self, file, mapping);
}

void
wk_window_open_example (WkWindow *self)
{
  g_autofree char *built = wk_build_tree_path ("tests/tracegen/" EXAMPLE_NAME ".html");

  wk_window_open_path (self, built != NULL ? built : WK_PKGDATADIR "/" EXAMPLE_NAME ".systrace.gz");
}

/* ---- Files that the user chooses or drops, among which a methodMapping.txt may be ---- */

typedef struct
{
  GPtrArray *files; /* (element-type GFile): in the end, those that are no mapping or notes */
  char *notes;
  char *mapping;
  gboolean wants_mapping;
} Choice;

static void
free_choice (gpointer data)
{
  Choice *choice = data;

  g_ptr_array_unref (choice->files);
  g_free (choice->mapping);
  g_free (choice->notes);
  g_free (choice);
}

/* To look into a pipe would take the start of its trace away. */
static void
sort_out (GTask *task, gpointer source_object, gpointer data, GCancellable *cancellable)
{
  Choice *choice = data;

  for (guint i = choice->files->len; i-- > 0;)
    {
      g_autofree char *path = g_file_get_path (choice->files->pdata[i]);

      if (path != NULL && g_file_test (path, G_FILE_TEST_IS_REGULAR) &&
          wk_load_is_mapping (path, cancellable))
        {
          g_free (choice->mapping);
          choice->mapping = g_steal_pointer (&path);
          g_ptr_array_remove_index (choice->files, i);
        }
      else if (path != NULL && choice->notes == NULL && wk_place_file_sniff (path))
        {
          choice->notes = g_steal_pointer (&path);
          g_ptr_array_remove_index (choice->files, i);
        }
    }
  g_task_return_boolean (task, TRUE);
}

static void
on_sorted_out (GObject *object, GAsyncResult *result, gpointer user_data)
{
  WkWindow *self = WK_WINDOW (object);
  const Choice *choice = g_task_get_task_data (G_TASK (result));

  /* The window may have been closed meanwhile. */
  if (self->page == NULL || gtk_window_get_application (GTK_WINDOW (self)) == NULL)
    return;

  if (choice->mapping != NULL && choice->files->len == 0)
    wk_page_use_mapping (self->page, choice->mapping);
  else if (choice->wants_mapping)
    wk_window_show_message (
        self, _("That is no method mapping. Its lines look like “12,1,com.app.Main run ()V”."));
  else
    for (guint i = 0; i < choice->files->len; i++)
      wk_window_open_or_present (self, choice->files->pdata[i], choice->mapping);
  if (choice->notes != NULL && !choice->wants_mapping)
    wk_window_open_notes (self, choice->notes);
}

void
wk_window_take_files (WkWindow *self, GPtrArray *files, gboolean wants_mapping)
{
  GTask *task = g_task_new (self, NULL, on_sorted_out, NULL);
  Choice *choice = g_new (Choice, 1);

  *choice = (Choice){ .files = files, .wants_mapping = wants_mapping };
  wk_task_run (task, sort_out, choice, free_choice);
}
