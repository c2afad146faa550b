/* Ties the search bar, the track filter, and the Results and Histogram panes to the timeline. */

#include "wk-page-find.h"

#include <glib/gi18n.h>

#include "wk-histogram-pane.h"
#include "wk-histogram.h"
#include "wk-page-private.h"
#include "wk-results-pane.h"
#include "wk-statistics-pane.h"

static void
on_search_changed (WkPage *self)
{
  const gboolean is_open = wk_search_bar_is_open (self->search_bar);
  WkSearch *search = wk_search_bar_get_search (self->search_bar);
  const gboolean narrows = search != NULL && wk_search_count (search) > 0 &&
                           wk_search_bar_has_option (self->search_bar, WK_OPTION_ONLY_TRACKS);

  wk_timeline_set_search (self->timeline, search);
  if (is_open || wk_page_lists_pane (self, "results"))
    wk_results_pane_set_search (wk_page_get_pane (self, "results"), search);
  wk_page_list_pane (self, "results", is_open);
  wk_track_filter_bar_set_search (self->track_filter, narrows ? search : NULL);
  wk_page_changed (self);
}

static void
on_search_mode_changed (WkPage *self)
{
  on_search_changed (self);
  if (!wk_search_bar_is_open (self->search_bar))
    wk_page_focus_content (self);
}

void
wk_page_toggle_search_option (WkPage *self, int option)
{
  if (!wk_search_bar_is_open (self->search_bar))
    wk_search_bar_open (self->search_bar, NULL);
  wk_search_bar_toggle_option (self->search_bar, option);
}

void
wk_page_show_results (WkPage *self, int unused)
{
  const gboolean was_open = wk_search_bar_is_open (self->search_bar);

  if (!was_open)
    wk_search_bar_open (self->search_bar, NULL);
  wk_page_show_pane (self, "results");
  if (was_open)
    gtk_widget_grab_focus (wk_page_get_top_pane (self));
}

void
wk_page_filter_tracks (WkPage *self, int unused)
{
  if (!gtk_widget_get_visible (self->flap))
    wk_page_toggle_pane_size (self);
  wk_track_filter_bar_open (self->track_filter, NULL);
}

static WkHistogramPane *
raise_histogram (WkPage *self)
{
  GtkWidget *pane = wk_page_get_pane (self, "histogram");

  wk_page_list_pane (self, "histogram", TRUE);
  wk_page_show_pane (self, "histogram");
  gtk_widget_grab_focus (pane);
  return WK_HISTOGRAM_PANE (pane);
}

void
wk_page_show_histogram_of (WkPage *self, const char *name)
{
  wk_histogram_pane_show (raise_histogram (self), name, FALSE);
}

void
wk_page_show_histogram (WkPage *self, int unused)
{
  GtkWidget *pane = wk_page_get_top_pane (self);
  g_autofree char *listed = WK_IS_STATISTICS_PANE (pane) && gtk_widget_get_mapped (pane)
                                ? wk_statistics_pane_dup_slice_name (WK_STATISTICS_PANE (pane))
                                : NULL;
  const WkSelection *selection = wk_session_get_selection (self->session);

  if (listed != NULL)
    wk_histogram_pane_show (raise_histogram (self), listed, TRUE);
  else if (wk_selection_has_histogram (wk_session_get_trace (self->session), selection))
    wk_histogram_pane_show_row (raise_histogram (self), selection->id);
  else
    wk_session_message (self->session, _("Select a slice, a frame or a name in Statistics first"));
}

void
wk_page_init_find (WkPage *self)
{
  self->track_filter = wk_track_filter_bar_new (self->session, self->timeline);
  gtk_box_prepend (self->timeline_box, GTK_WIDGET (self->track_filter));

  g_signal_connect_swapped (self->search_bar, "search-changed", G_CALLBACK (on_search_changed),
                            self);
  g_signal_connect_swapped (self->search_bar, "notify::open", G_CALLBACK (on_search_mode_changed),
                            self);
}
