/* What a file is saved from: a WkPage, or a WkCompareWindow. Both emit "closing" as they go. */

#pragma once

#include <gtk/gtk.h>

/* The host that holds @widget or, in a dialog, the current page of the dialog's window. */
GtkWidget *wk_host_around (GtkWidget *widget);

/* Shows plain @text in a toast. */
void wk_host_message (GtkWidget *host, const char *text);

/* The path of its trace, or NULL. In a comparison that is the side after. */
const char *wk_host_get_path (GtkWidget *host);

/* The paths of all its traces, and of their mappings. */
GStrv wk_host_dup_inputs (GtkWidget *host);
