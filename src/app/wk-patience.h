/* Work that ends soon shows no sign of being under way, which would only flash. GTK thread only. */

#pragma once

#include <gtk/gtk.h>

#define WK_PATIENCE_MS 200

/* Zeroed, it is not waiting. Stop it before it is freed. */
typedef struct
{
  guint source;
  GSourceOnceFunc run_out;
  gpointer user_data;
} WkPatience;

/* Calls @run_out with @user_data unless it is stopped, or started again, in time. */
void wk_patience_start (WkPatience *patience, GSourceOnceFunc run_out, gpointer user_data);
void wk_patience_stop (WkPatience *patience);
gboolean wk_patience_is_waiting (const WkPatience *patience);

/* Fades what is about to be replaced, or brings it back. */
void wk_widget_set_faded (gpointer widget, gboolean is_faded);
