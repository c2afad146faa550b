#pragma once

#include "wk-command-palette.h"
#include "wk-held-keys.h"
#include "wk-page-private.h"
#include "wk-window.h"

struct _WkWindow
{
  AdwApplicationWindow parent_instance;

  WkPage *page; /* the current one; NULL only while the window comes or goes */
  WkHeldKeys held_keys;
  AdwToast *toast; /* the latest */

  /* From the template. */
  AdwWindowTitle *title;
  AdwSplitButton *open_button;
  GtkMenuButton *menu_button;
  GMenuModel *main_menu;
  AdwBin *notices_slot;
  GtkToggleButton *search_button;
  GtkToggleButton *findings_button;
  AdwTabBar *tab_bar;
  AdwTabView *tabs;
  AdwToastOverlay *toasts;
  GtkWidget *drop_hint;
  WkCommandPalette *palette;
};

/* wk-window.c */
void wk_window_show_message (WkWindow *self, const char *text);
void wk_window_offer_undo (WkWindow *self, const char *text, const char *action);
void wk_window_update_header (WkWindow *self);

/* wk-window-tabs.c */
void wk_window_init_tabs (WkWindow *self);
WkPage *wk_window_add_page (WkWindow *self);

/* The current tab if that can take a file, else a new one. */
WkPage *wk_window_free_page (WkWindow *self);

/* Shows a window like @self, which must be given a tab at once. */
WkWindow *wk_window_new_for_tab (WkWindow *self);
void wk_window_close_pages (WkWindow *self);

/* wk-tab-commands.c */
typedef enum
{
  WK_TAB_NEW,
  WK_TAB_NEW_WINDOW,
  WK_TAB_DUPLICATE,
  WK_TAB_CLOSE,
  WK_TAB_CLOSE_OTHERS,
  WK_TAB_REOPEN,
  WK_TAB_NEXT,
  WK_TAB_PREVIOUS,
  WK_TAB_MOVE_LEFT,
  WK_TAB_MOVE_RIGHT,
  WK_TAB_DETACH,
} WkTabCommand;

void wk_page_run_tab_command (WkPage *page, int command);
void wk_tabs_remember_closed (WkPage *page);
gboolean wk_tabs_can_reopen (void);

/* wk-window-open.c */
void wk_window_open_example (WkWindow *self);

/* wk-window-actions.c */
void wk_window_init_actions (WkWindow *self);
void wk_window_update_actions (WkWindow *self);
void wk_window_update_view_state (WkWindow *self);

/* wk-window-keys.c */
void wk_window_init_keys (WkWindow *self);
