/* The dialogs that GTK and libadwaita have since replaced with others. */

#pragma once

#include "wk-window.h"

/* Returns a modal chooser for the window of the widget @owner, yet to be shown. It starts in the
 * folder of @near, a path that may be NULL. @on_response is swapped with @owner.
 * Returns: (transfer none): it lives until @owner goes, gets another, or drops it */
GtkFileChooser *wk_chooser_new (gpointer owner,
                                const char *title,
                                GtkFileChooserAction action,
                                const char *near,
                                GCallback on_response);
void wk_chooser_drop (gpointer owner);

/* Spaces separate the @patterns. */
void wk_chooser_add_filter (GtkFileChooser *chooser, const char *title, const char *patterns);

void wk_show_open_dialog (WkWindow *window, const char *near, gboolean wants_mapping);

/* Asks for a file to compare the trace of @page with. */
void wk_show_compare_dialog (WkPage *page);

typedef struct
{
  /* Returns @path with the extension that it lacks, or NULL if it names a format. */
  char *(*complete) (const char *path, gpointer user_data);
  /* Not called if the user cancels. @page is NULL if the host is no page. */
  void (*chosen) (WkPage *page, const char *path, gpointer user_data);
  GDestroyNotify destroy;
} WkSaveCallbacks;

/* Asks for a file to write, beside the trace of @host, which is as in wk-host.h. */
void wk_show_save_dialog (gpointer host,
                          const char *title,
                          const char *name,
                          WkSaveCallbacks callbacks,
                          gpointer user_data);

void wk_show_about (GtkWindow *parent);
