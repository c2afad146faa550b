#include "wk-host.h"

#include "wk-compare-window.h"
#include "wk-matrix-reports.h"
#include "wk-window.h"

GtkWidget *
wk_host_around (GtkWidget *widget)
{
  GtkWidget *page = gtk_widget_get_ancestor (widget, WK_TYPE_PAGE);
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (widget));

  if (page != NULL)
    return page;
  while (!WK_IS_WINDOW (window) && !WK_IS_COMPARE_WINDOW (window))
    window = gtk_window_get_transient_for (window);
  return WK_IS_WINDOW (window) ? GTK_WIDGET (wk_window_get_page (WK_WINDOW (window)))
                               : GTK_WIDGET (window);
}

void
wk_host_message (GtkWidget *host, const char *text)
{
  if (WK_IS_PAGE (host))
    wk_session_message (wk_page_get_session (WK_PAGE (host)), text);
  else
    wk_compare_window_show_message (WK_COMPARE_WINDOW (host), text);
}

const char *
wk_host_get_path (GtkWidget *host)
{
  return WK_IS_PAGE (host) ? wk_page_get_path (WK_PAGE (host))
                           : wk_compare_window_get_trace (WK_COMPARE_WINDOW (host), WK_AFTER)->path;
}

static void
add_inputs (GStrvBuilder *paths, const WkTrace *trace)
{
  if (trace != NULL)
    g_strv_builder_add_many (paths, trace->path, wk_trace_mapping (trace), NULL);
}

GStrv
wk_host_dup_inputs (GtkWidget *host)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  if (WK_IS_PAGE (host))
    add_inputs (paths, wk_session_get_trace (wk_page_get_session (WK_PAGE (host))));
  else
    for (WkSide side = 0; side < WK_N_SIDES; side++)
      add_inputs (paths, wk_compare_window_get_trace (WK_COMPARE_WINDOW (host), side));
  return g_strv_builder_end (paths);
}
