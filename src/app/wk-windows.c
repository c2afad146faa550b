#include "wk-windows.h"

#include <glib/gi18n.h>

#include "wk-settings.h"
#include "wk-text.h"

#define TOAST_SECONDS 3
#define UNDO_SECONDS 8

static void
on_toast_dismissed (AdwToast *toast)
{
  g_object_set_data (G_OBJECT (toast), "dismissed", toast);
}

void
wk_show_undo_toast (AdwToastOverlay *overlay,
                    AdwToast **latest,
                    const char *text,
                    const char *action)
{
  g_autofree char *markup = wk_text_unsteer (g_markup_escape_text (text, -1));

  /* One that is still up gets the new text. Dismissed while it slides in, libadwaita 1.2 may free
   * it under its own animation. */
  if (*latest != NULL && g_object_get_data (G_OBJECT (*latest), "dismissed") == NULL)
    adw_toast_set_title (g_object_ref (*latest), markup);
  else
    {
      g_set_weak_pointer (latest, adw_toast_new (markup));
      g_signal_connect (*latest, "dismissed", G_CALLBACK (on_toast_dismissed), NULL);
    }
  adw_toast_set_timeout (*latest, action != NULL ? UNDO_SECONDS : TOAST_SECONDS);
  adw_toast_set_button_label (*latest, action != NULL ? _("_Undo") : NULL);
  adw_toast_set_action_name (*latest, action);
  adw_toast_overlay_add_toast (overlay, *latest);
}

void
wk_show_toast (AdwToastOverlay *overlay, AdwToast **latest, const char *text)
{
  wk_show_undo_toast (overlay, latest, text, NULL);
}

void
wk_close_popovers (GtkWidget *window)
{
  for (GtkWidget *child = gtk_widget_get_first_child (window); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_POPOVER (child))
      gtk_popover_popdown (GTK_POPOVER (child));
    else if (gtk_widget_get_mapped (child))
      wk_close_popovers (child);
}

void
wk_restore_window_size (GtkWindow *window)
{
  int width, height;

  g_settings_get (wk_settings_get (), "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size (window, MAX (width, -1), MAX (height, -1));
  if (g_settings_get_boolean (wk_settings_get (), "window-maximized"))
    gtk_window_maximize (window);
}

void
wk_close_all_windows (GtkApplication *application)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (application));

  for (const GList *link = windows; link != NULL; link = link->next)
    gtk_window_close (link->data);
}

void
wk_show_lone_error (const char *heading, const char *body)
{
  AdwMessageDialog *dialog =
      g_object_new (ADW_TYPE_MESSAGE_DIALOG, "application", g_application_get_default (), "heading",
                    heading, "body", body, "modal", FALSE, NULL);

  adw_message_dialog_add_response (dialog, "close", _("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
}
