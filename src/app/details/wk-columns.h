/* Lays its children out in equal columns, in reading order, as many to a line as fit. The columns
 * depend on the width alone, so they stay put when the children change. */

#pragma once

#include <gtk/gtk.h>

#define WK_TYPE_COLUMNS (wk_columns_get_type ())
G_DECLARE_FINAL_TYPE (WkColumns, wk_columns, WK, COLUMNS, GtkWidget)

/* It takes @n_columns. If it @fills and ends a line, it takes all that are left. */
void wk_columns_append (WkColumns *self, GtkWidget *child, int n_columns, gboolean fills);
void wk_columns_remove_all (WkColumns *self);
