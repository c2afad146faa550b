/* The window's tabs, and which of them it follows. */

#include "wk-window-private.h"

static WkPage *
nth_page (WkWindow *self, int position)
{
  return WK_PAGE (adw_tab_page_get_child (adw_tab_view_get_nth_page (self->tabs, position)));
}

static void
on_page_changed (WkWindow *self, WkPage *page)
{
  AdwTabPage *tab = adw_tab_view_get_page (self->tabs, GTK_WIDGET (page));
  g_autofree char *title = wk_page_dup_title (page);
  g_autofree char *place = wk_page_has_file (page) ? g_filename_display_name (page->path) : NULL;
  g_autofree char *tooltip = g_markup_escape_text (place != NULL ? place : title, -1);

  adw_tab_page_set_title (tab, title);
  adw_tab_page_set_tooltip (tab, tooltip);
  adw_tab_page_set_loading (tab, wk_page_is_loading (page));
  adw_tab_page_set_needs_attention (tab, wk_page_file_has_changed (page));
  if (page != self->page)
    return;
  wk_window_update_header (self);
  wk_window_update_actions (self);
}

static void
on_view_changed (WkWindow *self, WkSession *session)
{
  if (self->page != NULL && session == self->page->session)
    wk_window_update_view_state (self);
}

static void
follow (WkWindow *self, WkPage *page)
{
  wk_held_keys_release (&self->held_keys);
  /* Undo would now act on another tab. */
  if (self->toast != NULL)
    adw_toast_set_button_label (self->toast, NULL);
  self->page = page;
  adw_bin_set_child (self->notices_slot, page != NULL ? GTK_WIDGET (page->notices) : NULL);
  if (page == NULL)
    return;
  on_page_changed (self, page);
  wk_window_update_view_state (self);
}

static void
on_selected (WkWindow *self)
{
  AdwTabPage *tab = adw_tab_view_get_selected_page (self->tabs);

  follow (self, tab != NULL ? WK_PAGE (adw_tab_page_get_child (tab)) : NULL);
  /* A tab that has come into a new window would leave the keys to the header bar. */
  if (self->page != NULL && adw_tab_view_get_n_pages (self->tabs) == 1 &&
      wk_session_get_trace (self->page->session) != NULL)
    wk_page_focus_content (self->page);
}

/* A tab that is dragged away may still come back. */
static void
on_count_changed (WkWindow *self)
{
  if (adw_tab_view_get_n_pages (self->tabs) == 0 &&
      !adw_tab_view_get_is_transferring_page (self->tabs))
    gtk_window_close (GTK_WINDOW (self));
  else if (self->page != NULL)
    wk_window_update_actions (self);
}

/* The menu's commands act on the current tab. */
static void
on_setup_menu (WkWindow *self, AdwTabPage *tab)
{
  if (tab != NULL)
    adw_tab_view_set_selected_page (self->tabs, tab);
}

WkWindow *
wk_window_new_for_tab (WkWindow *self)
{
  WkWindow *window = g_object_new (WK_TYPE_WINDOW, "application",
                                   gtk_window_get_application (GTK_WINDOW (self)), NULL);

  gtk_window_present (GTK_WINDOW (window));
  return window;
}

static AdwTabView *
on_create_window (WkWindow *self)
{
  return wk_window_new_for_tab (self)->tabs;
}

static void
on_attached (WkWindow *self, AdwTabPage *tab)
{
  WkPage *page = WK_PAGE (adw_tab_page_get_child (tab));

  g_signal_connect_swapped (page, "changed", G_CALLBACK (on_page_changed), self);
  g_signal_connect_swapped (page->session, "view-changed", G_CALLBACK (on_view_changed), self);
  g_signal_connect_swapped (page->session, "message", G_CALLBACK (wk_window_show_message), self);
  on_page_changed (self, page);
}

static void
let_go (WkWindow *self, WkPage *page)
{
  g_signal_handlers_disconnect_by_data (page, self);
  g_signal_handlers_disconnect_by_data (page->session, self);
}

static void
on_detached (WkWindow *self, AdwTabPage *tab)
{
  let_go (self, WK_PAGE (adw_tab_page_get_child (tab)));
}

static gboolean
on_close_page (WkWindow *self, AdwTabPage *tab)
{
  WkPage *page = WK_PAGE (adw_tab_page_get_child (tab));

  wk_tabs_remember_closed (page);
  wk_page_close (page);
  wk_page_dismantle (page);
  return GDK_EVENT_PROPAGATE;
}

void
wk_window_close_pages (WkWindow *self)
{
  if (self->tabs == NULL)
    return;

  g_signal_handlers_disconnect_by_data (self->tabs, self);
  follow (self, NULL);
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    {
      let_go (self, nth_page (self, i));
      wk_tabs_remember_closed (nth_page (self, i));
      wk_page_close (nth_page (self, i));
    }
  self->tabs = NULL;
}

WkPage *
wk_window_add_page (WkWindow *self)
{
  WkPage *page = wk_page_new ();

  adw_tab_view_set_selected_page (self->tabs, adw_tab_view_append (self->tabs, GTK_WIDGET (page)));
  return page;
}

WkPage *
wk_window_free_page (WkWindow *self)
{
  return self->page != NULL && wk_page_is_free (self->page) ? self->page
                                                            : wk_window_add_page (self);
}

WkWindow *
wk_window_of (WkPage *page)
{
  return WK_WINDOW (gtk_widget_get_root (GTK_WIDGET (page)));
}

WkPage *
wk_window_get_page (WkWindow *self)
{
  return self->page;
}

static void
list_own_pages (WkWindow *self, GPtrArray *pages)
{
  for (int i = 0; self->tabs != NULL && i < adw_tab_view_get_n_pages (self->tabs); i++)
    g_ptr_array_add (pages, nth_page (self, i));
}

GPtrArray *
wk_window_list_pages (WkWindow *self)
{
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (self));
  GPtrArray *pages = g_ptr_array_new ();

  list_own_pages (self, pages);
  for (const GList *link = gtk_application_get_windows (application); link != NULL;
       link = link->next)
    if (WK_IS_WINDOW (link->data) && link->data != self)
      list_own_pages (link->data, pages);
  return pages;
}

void
wk_window_present_page (WkPage *page)
{
  WkWindow *self = wk_window_of (page);

  adw_tab_view_set_selected_page (self->tabs,
                                  adw_tab_view_get_page (self->tabs, GTK_WIDGET (page)));
  gtk_window_present (GTK_WINDOW (self));
}

void
wk_window_init_tabs (WkWindow *self)
{
  /* The commands have the keys that turn tabs; the rest belong to the panes. */
  adw_tab_view_set_shortcuts (self->tabs, ADW_TAB_VIEW_SHORTCUT_NONE);

  g_signal_connect_swapped (self->tabs, "page-attached", G_CALLBACK (on_attached), self);
  g_signal_connect_swapped (self->tabs, "page-detached", G_CALLBACK (on_detached), self);
  g_signal_connect_swapped (self->tabs, "close-page", G_CALLBACK (on_close_page), self);
  g_signal_connect_swapped (self->tabs, "notify::selected-page", G_CALLBACK (on_selected), self);
  g_signal_connect_swapped (self->tabs, "notify::n-pages", G_CALLBACK (on_count_changed), self);
  g_signal_connect_swapped (self->tabs, "notify::is-transferring-page",
                            G_CALLBACK (on_count_changed), self);
  g_signal_connect_swapped (self->tabs, "setup-menu", G_CALLBACK (on_setup_menu), self);
  g_signal_connect_swapped (self->tabs, "create-window", G_CALLBACK (on_create_window), self);
}
