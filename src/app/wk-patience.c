#include "wk-patience.h"

#define FADED_OPACITY 0.5

static void
on_timeout (gpointer data)
{
  WkPatience *patience = data;

  patience->source = 0;
  patience->run_out (patience->user_data);
}

void
wk_patience_start (WkPatience *patience, GSourceOnceFunc run_out, gpointer user_data)
{
  wk_patience_stop (patience);
  *patience =
      (WkPatience){ g_timeout_add_once (WK_PATIENCE_MS, on_timeout, patience), run_out, user_data };
}

void
wk_patience_stop (WkPatience *patience)
{
  g_clear_handle_id (&patience->source, g_source_remove);
}

gboolean
wk_patience_is_waiting (const WkPatience *patience)
{
  return patience->source != 0;
}

void
wk_widget_set_faded (gpointer widget, gboolean is_faded)
{
  gtk_widget_set_opacity (widget, is_faded ? FADED_OPACITY : 1);
}
