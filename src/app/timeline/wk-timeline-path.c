/* What the timeline shows of causes: an explanation's path, whose threads it pins for as long as it
 * is shown; a frame's stages; and the display's beat. */

#include <glib/gi18n.h>

#include "wk-three-way.h"
#include "wk-timeline-private.h"
#include "wk-vsync.h"

typedef struct
{
  WkUtid utid;
  WkTime time;
} Share;

static int
longest_first (gconstpointer first, gconstpointer second)
{
  const Share *a = first;
  const Share *b = second;

  return WK_THREE_WAY (b->time, a->time);
}

/* Returns: (element-type Share): the thread that was asked about, then those that took longest, so
 * that what has to be scrolled to matters least. */
static GArray *
choose_threads (const GArray *path, const GArray *threads)
{
  g_autoptr (GHashTable) shares = g_hash_table_new (g_int_hash, g_int_equal);
  GArray *chosen = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Share)), threads->len);

  for (guint i = 0; i < threads->len; i++)
    {
      g_array_index (chosen, Share, i).utid = g_array_index (threads, WkUtid, i);
      g_hash_table_insert (shares, &g_array_index (threads, WkUtid, i),
                           &g_array_index (chosen, Share, i));
    }
  for (guint i = 0; i < path->len; i++)
    {
      const WkStretch *stretch = &g_array_index (path, WkStretch, i);
      Share *share = g_hash_table_lookup (shares, &stretch->utid);

      share->time += stretch->range.end - stretch->range.start;
    }
  g_array_index (chosen, Share, 0).time = G_MAXINT64;
  g_array_sort (chosen, longest_first);
  g_array_set_size (chosen, MIN (chosen->len, WK_MOST_PATH_THREADS));
  return chosen;
}

static void
pin_for_now (WkTimeline *self, WkItemId item)
{
  if (item == WK_NONE || wk_layout_is_pinned (self->layout, item))
    return;
  wk_layout_set_pinned (self->layout, item, TRUE);
  g_array_append_val (self->path_pins, item);
}

gboolean
wk_timeline_unpin_path (WkTimeline *self)
{
  if (self->layout == NULL || self->path_pins->len == 0)
    return FALSE;

  for (guint i = 0; i < self->path_pins->len; i++)
    wk_layout_set_pinned (self->layout, g_array_index (self->path_pins, WkItemId, i), FALSE);
  g_array_set_size (self->path_pins, 0);
  wk_timeline_repaint (self);
  return TRUE;
}

static void
zoom_to (WkTimeline *self, WkRange range)
{
  wk_session_remember (self->session);
  wk_session_set_view (self->session, wk_view_fit (range, wk_session_get_bounds (self->session)));
  wk_timeline_repaint (self);
}

static void
on_path_changed (WkTimeline *self)
{
  const GArray *threads;
  const GArray *path = wk_session_get_path (self->session, &threads);
  g_autoptr (GArray) chosen = NULL;

  wk_timeline_unpin_path (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (self->layout == NULL || path == NULL)
    return;

  chosen = choose_threads (path, threads);
  for (guint i = 0; i < chosen->len; i++)
    pin_for_now (self, wk_layout_thread_item (self->layout, g_array_index (chosen, Share, i).utid));
  zoom_to (self, wk_path_range (path));
}

void
wk_timeline_toggle_stages (WkTimeline *self)
{
  WkRange range;

  wk_session_set_path (self->session, NULL, NULL);
  if (self->layout == NULL || wk_timeline_unpin_path (self))
    return;
  if (self->frame == NULL)
    {
      wk_session_message (self->session, _("Select a frame first"));
      return;
    }

  wk_session_get_selected_range (self->session, &range);
  for (const WkStage *stage = self->frame->stages; stage < self->frame->stages + WK_N_STAGES;
       stage++)
    if (stage->row != WK_NONE)
      {
        pin_for_now (self, wk_layout_selection_item (
                               self->layout, &(WkSelection){ WK_SELECTION_ROW, stage->row }));
        range =
            (WkRange){ MIN (range.start, stage->range.start), MAX (range.end, stage->range.end) };
      }
  zoom_to (self, range);
}

static WkArrowEnd
end_at (const WkTrace *trace, const WkStage *stage, WkTime time)
{
  return (WkArrowEnd){ time, wk_row_lane (trace, stage->row)->track, stage->row };
}

/* Stages that follow one another on one track need no arrow. */
static void
join_stages (const WkTrace *trace, const WkFramePath *frame, GArray *arrows)
{
  const WkStage *from = NULL;

  for (const WkStage *to = frame->stages; to < frame->stages + WK_N_STAGES; to++)
    {
      if (to->row == WK_NONE)
        continue;
      if (from != NULL && wk_row_track (trace, from->row) != wk_row_track (trace, to->row))
        {
          const WkTime leaves = CLAMP (to->range.start, from->range.start, from->range.end);
          const WkArrow arrow = { WK_ARROW_FLOW, end_at (trace, from, leaves),
                                  end_at (trace, to, to->range.start) };

          g_array_append_val (arrows, arrow);
        }
      from = to;
    }
}

void
wk_timeline_find_stages (WkTimeline *self)
{
  const WkSelection *selection = wk_session_get_selection (self->session);
  const WkTrace *trace = wk_session_get_trace (self->session);

  g_clear_pointer (&self->frame, g_free);
  if (selection->kind != WK_SELECTION_ROW || wk_row_kind (trace, selection->id) != WK_ROW_FRAME)
    return;

  self->frame = g_new (WkFramePath, 1);
  wk_frame_path_find (trace, selection->id, self->frame);
  join_stages (trace, self->frame, self->arrows);
}

static void
find_vsync (WkTimeline *self)
{
  const WkTrace *trace = wk_session_get_trace (self->session);

  self->vsync = self->shades_vsync && trace != NULL ? wk_vsync_ticks (trace) : NULL;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
wk_timeline_toggle_vsync (WkTimeline *self)
{
  self->shades_vsync = self->vsync == NULL;
  find_vsync (self);
  if (self->shades_vsync && self->vsync == NULL)
    wk_session_message (self->session,
                        _("This trace has no VSYNC. Record the atrace category “gfx”."));
  else if (self->vsync != NULL && wk_timeline_get_scene (self) != NULL &&
           !wk_overlay_can_shade (self->shown, self->vsync))
    wk_session_message (self->session, _("Zoom in to see the VSYNC periods"));
}

void
wk_timeline_init_path (WkTimeline *self)
{
  self->path_pins = g_array_new (FALSE, FALSE, sizeof (WkItemId));
  g_signal_connect_object (self->session, "path-changed", G_CALLBACK (on_path_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->session, "trace-changed", G_CALLBACK (find_vsync), self,
                           G_CONNECT_SWAPPED);
}
