/* The page's part in saying why: the side pane, the bar over a path, and the late frames.
 *
 * The side pane opens by itself where there are findings and room for them beside the timeline,
 * until the user opens or closes it. In a narrow window it lies over the timeline. */

#include <glib/gi18n.h>

#include "wk-late-frames.h"
#include "wk-lookup.h"
#include "wk-overlay.h"
#include "wk-page-private.h"
#include "wk-why-pane.h"

/* ---- Findings ---- */

static gboolean
flap_is (WkPage *self, const char *property)
{
  gboolean value;

  g_object_get (self->flap, property, &value, NULL);
  return value;
}

static void
reveal_findings (WkPage *self, gboolean revealed)
{
  GtkWidget *flap = GTK_WIDGET (self->flap);
  /* Before the pane has had a size, libadwaita's animation divides by that size and gives the
   * timeline a width that is not a number. A widget that is not mapped is not animated. */
  const gboolean skips_animation =
      gtk_widget_get_mapped (flap) && adw_swipeable_get_distance (ADW_SWIPEABLE (flap)) == 0;

  if (revealed == flap_is (self, "reveal-flap"))
    return;
  if (!revealed && gtk_widget_get_focus_child (GTK_WIDGET (self->findings)) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->timeline));
  if (skips_animation)
    gtk_widget_unmap (flap);
  g_object_set (flap, "reveal-flap", revealed, NULL);
  if (skips_animation)
    gtk_widget_map (flap);
}

static void
place_findings (WkPage *self)
{
  const gboolean wanted =
      self->findings_wish == WK_WISH_NONE
          ? wk_findings_pane_get_count (self->findings) > 0 && !self->pane_is_for_profile
          : self->findings_wish == WK_WISH_OPEN;

  reveal_findings (self, wanted && !flap_is (self, "folded"));
}

static void
on_finding_picked (WkPage *self)
{
  if (flap_is (self, "folded"))
    reveal_findings (self, FALSE);
}

static void
on_surveyed (WkPage *self)
{
  if (!flap_is (self, "folded"))
    place_findings (self);
}

void
wk_page_toggle_findings (WkPage *self)
{
  const gboolean open = !flap_is (self, "reveal-flap");

  self->findings_wish = open ? WK_WISH_OPEN : WK_WISH_CLOSED;
  reveal_findings (self, open);
}

gboolean
wk_page_shows_findings (WkPage *self)
{
  return flap_is (self, "reveal-flap");
}

gboolean
wk_page_is_settled (WkPage *self)
{
  double progress;

  g_object_get (self->flap, "reveal-progress", &progress, NULL);
  if (wk_keeper_is_busy (self->keeper) || !wk_calls_pane_is_settled (self->calls))
    return FALSE;
  if (!gtk_widget_get_visible (self->flap))
    return TRUE;
  return !wk_findings_pane_is_busy (self->findings) &&
         progress == (flap_is (self, "reveal-flap") ? 1 : 0) &&
         wk_timeline_is_settled (self->timeline);
}

/* ---- The Why pane and its path ---- */

static void
on_path_changed (WkPage *self)
{
  const GArray *threads;
  const GArray *path = wk_session_get_path (self->session, &threads);
  g_autofree char *text = NULL;
  WkTimeText duration;

  gtk_widget_set_visible (self->path_bar, path != NULL);
  if (path == NULL)
    return;

  duration = wk_time_brief (wk_path_range (path).end - wk_path_range (path).start);
  if (threads->len > WK_MOST_PATH_THREADS)
    /* Translators: a duration, and two numbers of threads, both above 5. */
    text =
        g_strdup_printf (_("A path of %s through %u threads; the %u that took longest are on top"),
                            duration.text, threads->len, WK_MOST_PATH_THREADS);
  else
    text = g_strdup_printf (ngettext ("A path of %s through %u thread",
                                      "A path of %s through %u threads", threads->len),
                            duration.text, threads->len);
  gtk_label_set_text (self->path_label, text);
}

static void
hide_path (WkPage *self)
{
  wk_session_set_path (self->session, NULL, NULL);
}

static WkWhyPane *
why_pane (WkPage *self)
{
  return wk_page_get_pane (self, "why");
}

void
wk_page_show_why (WkPage *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (why_pane (self))))
    wk_why_pane_explain_selection (why_pane (self));
  wk_page_show_pane (self, "why");
}

void
wk_page_toggle_path (WkPage *self)
{
  wk_page_show_pane (self, "why");
  wk_why_pane_toggle_path (why_pane (self));
}

/* ---- Late frames ---- */

/* From the selection if it is in sight, else from the view's edge. */
static WkFramePlace
starting_point (WkSession *session, WkDirection direction)
{
  const WkSelection *selection = wk_session_get_selection (session);
  const WkRange view = wk_session_get_view (session);
  WkRange range;

  if (!wk_session_get_selected_range (session, &range) || range.end < view.start ||
      range.start > view.end)
    return (WkFramePlace){ direction == WK_FORWARD ? view.start - 1 : view.end, WK_NONE };
  return (WkFramePlace){ range.start,
                         selection->kind == WK_SELECTION_ROW ? selection->id : WK_NONE };
}

void
wk_page_go_to_late_frame (WkPage *self, WkDirection direction)
{
  const WkTrace *trace = wk_session_get_trace (self->session);
  const WkRow frame =
      wk_find_late_frame (trace, starting_point (self->session, direction), direction);

  if (frame != WK_NONE)
    wk_session_inspect (self->session, &(WkSelection){ WK_SELECTION_ROW, frame },
                        wk_row_range (trace, frame));
  else if (trace->n_frames == 0)
    wk_session_message (self->session, _("This trace has no frames"));
  else
    wk_session_message (self->session, direction == WK_FORWARD ? _("No late frame after this")
                                                               : _("No late frame before this"));
}

void
wk_page_init_why (WkPage *self)
{
  wk_findings_pane_set_session (self->findings, self->session);
  g_signal_connect_swapped (self->flap, "notify::reveal-flap", G_CALLBACK (wk_page_changed), self);
  g_signal_connect_swapped (self->flap, "notify::folded", G_CALLBACK (place_findings), self);
  g_signal_connect_swapped (self->findings, "surveyed", G_CALLBACK (on_surveyed), self);
  g_signal_connect_swapped (self->findings, "picked", G_CALLBACK (on_finding_picked), self);
  g_signal_connect_swapped (self->path_close, "clicked", G_CALLBACK (hide_path), self);
  g_signal_connect_swapped (self->session, "path-changed", G_CALLBACK (on_path_changed), self);
}
