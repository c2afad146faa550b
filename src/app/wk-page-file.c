/* The page's file on the disk: it joins the recent ones, and a change brings an offer to reload. */

#include <glib/gi18n.h>

#include "wk-page-private.h"
#include "wk-recent.h"

gboolean
wk_page_has_file (WkPage *self)
{
  return self->path != NULL && !g_str_equal (self->path, "-");
}

gboolean
wk_page_file_has_changed (WkPage *self)
{
  return self->watch != NULL && wk_file_watch_get_state (self->watch) == WK_FILE_CHANGED;
}

static void
on_file_changed (gpointer user_data)
{
  WkPage *self = user_data;
  const WkFileState state = wk_file_watch_get_state (self->watch);

  gtk_label_set_text (self->file_label, state == WK_FILE_GONE
                      ? _("The file was moved or deleted. This tab still shows all of it.")
                      : _("The file has changed since it was opened."));
  gtk_widget_set_visible (self->file_reload, state == WK_FILE_CHANGED);
  gtk_widget_set_visible (self->file_bar, state != WK_FILE_SAME);
  wk_page_changed (self);
}

void
wk_page_watch_file (WkPage *self)
{
  g_clear_pointer (&self->watch, wk_file_watch_free);
  gtk_widget_hide (self->file_bar);
  if (wk_page_has_file (self))
    self->watch =
        wk_file_watch_new (self->path, wk_open_job_began (self->job), on_file_changed, self);
}

/* A monitor hears nothing of another computer's writes, nor of those behind a link. */
static void
on_returned (WkPage *self)
{
  if (self->watch != NULL)
    wk_file_watch_check (self->watch);
}

static void
on_ready (WkPage *self)
{
  if (wk_page_has_file (self))
    wk_recent_add (self->path, self->mapping);
}

void
wk_page_init_file (WkPage *self)
{
  GtkEventController *focus = gtk_event_controller_focus_new ();

  g_signal_connect_swapped (focus, "enter", G_CALLBACK (on_returned), self);
  gtk_widget_add_controller (GTK_WIDGET (self), focus);
  g_signal_connect_swapped (self->file_dismiss, "clicked", G_CALLBACK (gtk_widget_hide),
                            self->file_bar);
  g_signal_connect (self, "ready", G_CALLBACK (on_ready), NULL);
}
