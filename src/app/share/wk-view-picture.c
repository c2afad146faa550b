#include "wk-view-picture.h"

#include <glib/gi18n.h>

#include "wk-dialogs.h"
#include "wk-saving.h"
#include "wk-task.h"

typedef struct
{
  WkPictureFile file;
  WkScene *scene;
  char *font;
} Picture;

static void
picture_clear (gpointer data)
{
  Picture *picture = data;

  wk_scene_unref (picture->scene);
  cairo_surface_destroy (picture->file.overlay);
  g_free (picture->font);
}

static void
picture_unref (gpointer picture)
{
  g_atomic_rc_box_release_full (picture, picture_clear);
}

/* Returns NULL, and says so, while nothing is drawn. */
static Picture *
picture_new (WkPage *page, WkTimeline *timeline, WkPictureFormat format)
{
  WkScene *scene = wk_timeline_get_scene (timeline);
  Picture *picture;

  if (scene == NULL || !gtk_widget_get_mapped (GTK_WIDGET (timeline)))
    {
      wk_session_message (wk_page_get_session (page), _("The timeline is not on the screen"));
      return NULL;
    }
  picture = g_atomic_rc_box_new0 (Picture);
  picture->scene = wk_scene_ref (scene);
  g_object_get (gtk_widget_get_settings (GTK_WIDGET (timeline)), "gtk-font-name", &picture->font,
                NULL);
  picture->file = (WkPictureFile){ format, scene, .overlay = wk_timeline_record_overlay (timeline),
                                   .font = picture->font };
  return picture;
}

/* ---- To a file ---- */

static gboolean
write_picture (WkSaving *saving, GOutputStream *stream, gpointer user_data, GError **error)
{
  const Picture *picture = user_data;

  return wk_picture_file_write (&picture->file, stream, wk_saving_get_cancellable (saving), error);
}

static char *
complete_name (const char *path, gpointer user_data)
{
  const Picture *picture = user_data;

  return wk_picture_format_of (path) == WK_N_PICTURE_FORMATS
             ? g_strconcat (path, wk_picture_format_suffix (picture->file.format), NULL)
             : NULL;
}

static void
on_chosen (WkPage *page, const char *path, gpointer user_data)
{
  Picture *picture = user_data;

  if (wk_picture_format_of (path) != WK_N_PICTURE_FORMATS)
    picture->file.format = wk_picture_format_of (path);
  wk_saving_start (page, path, NULL, write_picture, g_atomic_rc_box_acquire (picture),
                   picture_unref);
}

void
wk_view_picture_save (WkPage *page, WkTimeline *timeline, WkPictureFormat format)
{
  g_autofree char *name = wk_saving_suggest_name (page, wk_picture_format_suffix (format));
  Picture *picture = picture_new (page, timeline, format);

  if (picture != NULL)
    wk_show_save_dialog (page, _("Save the View"), name,
                                  (WkSaveCallbacks){ complete_name, on_chosen, picture_unref },
                                  picture);
}

/* ---- To the clipboard ---- */

static void
paint_in_thread (GTask *task, gpointer page, gpointer data, GCancellable *cancellable)
{
  const Picture *picture = data;
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (GBytes) png = NULL;
  GdkTexture *texture = NULL;
  GError *error = NULL;

  if (wk_picture_file_write (&picture->file, stream, NULL, &error) &&
      g_output_stream_close (stream, NULL, &error))
    {
      png = g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
      texture = gdk_texture_new_from_bytes (png, &error);
    }
  wk_task_return (task, texture, g_object_unref, error);
}

static void
on_painted (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WkSession) session = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GdkTexture) texture = g_task_propagate_pointer (G_TASK (result), &error);

  if (texture != NULL)
    gdk_clipboard_set_texture (GDK_CLIPBOARD (source), texture);
  wk_session_message (session, texture != NULL ? _("Picture copied") : error->message);
}

void
wk_view_picture_copy (WkPage *page, WkTimeline *timeline)
{
  Picture *picture = picture_new (page, timeline, WK_PICTURE_PNG);

  if (picture == NULL)
    return;
  wk_task_run (g_task_new (gtk_widget_get_clipboard (GTK_WIDGET (page)), NULL, on_painted,
                           g_object_ref (wk_page_get_session (page))),
               paint_in_thread, picture, picture_unref);
}
