#include <glib/gi18n.h>

#include "wk-recent-list.h"
#include "wk-settings.h"
#include "wk-widgets.h"
#include "wk-window-private.h"
#include "wk-windows.h"

G_DEFINE_FINAL_TYPE (WkWindow, wk_window, ADW_TYPE_APPLICATION_WINDOW)

void
wk_window_show_message (WkWindow *self, const char *text)
{
  wk_show_toast (self->toasts, &self->toast, text);
}

void
wk_window_offer_undo (WkWindow *self, const char *text, const char *action)
{
  /* A tab that is being dragged has no window. */
  if (self != NULL)
    wk_show_undo_toast (self->toasts, &self->toast, text, action);
}

/* ---- The header bar ---- */

void
wk_window_update_header (WkWindow *self)
{
  WkPage *page = self->page;
  g_autofree char *title = wk_page_dup_title (page);
  g_autofree char *subtitle = wk_page_dup_subtitle (page);
  g_autofree char *place = page->path != NULL ? g_filename_display_name (page->path) : NULL;
  const char *name = page->path != NULL ? title : "Wakeline";

  if (g_strcmp0 (gtk_window_get_title (GTK_WINDOW (self)), name) != 0)
    gtk_window_set_title (GTK_WINDOW (self), name);
  adw_window_title_set_title (self->title, name);
  adw_window_title_set_subtitle (self->title, subtitle);
  wk_widget_update_tooltip (self->title, place);

  gtk_widget_set_visible (GTK_WIDGET (self->search_button),
                          wk_session_get_trace (page->session) != NULL &&
                              !wk_page_is_timeless (page));
  gtk_toggle_button_set_active (self->search_button, wk_search_bar_is_open (page->search_bar));
  gtk_toggle_button_set_active (self->findings_button, wk_page_shows_findings (page));
}

static void
on_search_toggled (WkWindow *self)
{
  const gboolean open = gtk_toggle_button_get_active (self->search_button);

  if (self->page != NULL && open != wk_search_bar_is_open (self->page->search_bar))
    g_object_set (self->page->search_bar, "open", open, NULL);
}

static void
on_findings_toggled (WkWindow *self)
{
  if (self->page != NULL &&
      gtk_toggle_button_get_active (self->findings_button) != wk_page_shows_findings (self->page))
    wk_page_toggle_findings (self->page);
}

/* Not at launch, which its rows would slow down. */
static void
build_menu (GtkMenuButton *button, gpointer model)
{
  if (gtk_menu_button_get_popover (button) == NULL)
    gtk_menu_button_set_menu_model (button, model);
}

static void
on_recent_shown (GtkEditable *filter)
{
  gtk_editable_set_text (filter, "");
}

/* ---- Drag and drop ---- */

static gboolean
on_drop (WkWindow *self, const GValue *value)
{
  g_autoptr (GSList) files = gdk_file_list_get_files (g_value_get_boxed (value));
  GPtrArray *dropped = g_ptr_array_new_with_free_func (g_object_unref);

  for (const GSList *link = files; link != NULL; link = link->next)
    g_ptr_array_add (dropped, g_object_ref (link->data));
  wk_window_take_files (self, dropped, FALSE);
  return files != NULL;
}

static gboolean
on_drop_on_tab (WkWindow *self, AdwTabPage *tab, const GValue *value)
{
  return on_drop (self, value);
}

static void
on_drop_changed (WkWindow *self, GParamSpec *pspec, GtkDropTarget *target)
{
  gtk_widget_set_visible (self->drop_hint, gtk_drop_target_get_current_drop (target) != NULL);
}

static void
init_drop (WkWindow *self)
{
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), self);
  g_signal_connect_swapped (target, "notify::current-drop", G_CALLBACK (on_drop_changed), self);
  gtk_widget_add_controller (GTK_WIDGET (self->toasts), GTK_EVENT_CONTROLLER (target));

  adw_tab_bar_setup_extra_drop_target (self->tab_bar, GDK_ACTION_COPY,
                                       &(GType){ GDK_TYPE_FILE_LIST }, 1);
  g_signal_connect_swapped (self->tab_bar, "extra-drag-drop", G_CALLBACK (on_drop_on_tab), self);
}

/* ---- The widget ---- */

static gboolean
wk_window_close_request (GtkWindow *window)
{
  int width, height;

  gtk_window_get_default_size (window, &width, &height);
  g_settings_set (wk_settings_get (), "window-size", "(ii)", width, height);
  g_settings_set_boolean (wk_settings_get (), "window-maximized", gtk_window_is_maximized (window));
  wk_window_close_pages (WK_WINDOW (window));

  return GTK_WINDOW_CLASS (wk_window_parent_class)->close_request (window);
}

static void
wk_window_unmap (GtkWidget *widget)
{
  wk_close_popovers (widget);
  GTK_WIDGET_CLASS (wk_window_parent_class)->unmap (widget);
}

static void
wk_window_dispose (GObject *object)
{
  WkWindow *self = WK_WINDOW (object);

  wk_window_close_pages (self);
  g_clear_weak_pointer (&self->toast);

  G_OBJECT_CLASS (wk_window_parent_class)->dispose (object);
}

static void
wk_window_class_init (WkWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = wk_window_dispose;
  widget_class->unmap = wk_window_unmap;
  GTK_WINDOW_CLASS (klass)->close_request = wk_window_close_request;

  g_type_ensure (WK_TYPE_COMMAND_PALETTE);
  g_type_ensure (WK_TYPE_RECENT_LIST);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/wakeline/Wakeline/window.ui");
  gtk_widget_class_bind_template_child (widget_class, WkWindow, title);
  gtk_widget_class_bind_template_child (widget_class, WkWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, WkWindow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, WkWindow, main_menu);
  gtk_widget_class_bind_template_child (widget_class, WkWindow, notices_slot);
  gtk_widget_class_bind_template_child (widget_class, WkWindow, search_button);
  gtk_widget_class_bind_template_child (widget_class, WkWindow, findings_button);
  gtk_widget_class_bind_template_child (widget_class, WkWindow, tab_bar);
  gtk_widget_class_bind_template_child (widget_class, WkWindow, tabs);
  gtk_widget_class_bind_template_child (widget_class, WkWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, WkWindow, drop_hint);
  gtk_widget_class_bind_template_child (widget_class, WkWindow, palette);
  gtk_widget_class_bind_template_callback (widget_class, on_findings_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_recent_shown);
  gtk_widget_class_bind_template_callback (widget_class, wk_recent_list_open_first);
  gtk_widget_class_bind_template_callback (widget_class, gtk_popover_popdown);
  gtk_widget_class_bind_template_callback (widget_class, on_search_toggled);
}

static void
wk_window_init (WkWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  gtk_menu_button_set_create_popup_func (self->menu_button, build_menu, self->main_menu, NULL);
  wk_restore_window_size (GTK_WINDOW (self));
  init_drop (self);
  wk_window_init_actions (self);
  wk_window_init_keys (self);
  wk_window_init_tabs (self);
}

WkWindow *
wk_window_new (GtkApplication *application)
{
  WkWindow *self = g_object_new (WK_TYPE_WINDOW, "application", application, NULL);

  wk_window_add_page (self);
  return self;
}
