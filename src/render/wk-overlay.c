#include "wk-lookup.h"
#include "wk-overlay-private.h"

/* Logical pixels. */
#define TAG_PADDING 5
#define TAG_RADIUS 4
#define MIN_OUTLINED_WIDTH 3

WkRect
wk_overlay_pane_rect (const WkPaint *paint, guint pane)
{
  const WkScene *scene = paint->scene;
  int top = scene->panes[pane].top;

  if (pane == WK_PANE_TRACKS && scene->sticky != NULL)
    top = scene->sticky_y + scene->sticky->height;
  return (WkRect){ paint->left, wk_px (paint, top), paint->right,
                   wk_px (paint, scene->panes[pane].bottom) };
}

WkRect
wk_overlay_plot_rect (const WkPaint *paint)
{
  const WkSceneGeometry *geometry = &paint->scene->geometry;

  return (WkRect){ paint->left, wk_px (paint, geometry->ruler_y), paint->right,
                   wk_px (paint, geometry->legend_y) };
}

WkRect
wk_overlay_tracks_rect (const WkPaint *paint)
{
  WkRect rect = wk_overlay_plot_rect (paint);

  rect.top = wk_px (paint, paint->scene->geometry.pinned_y);
  return rect;
}

WkRect
wk_overlay_ruler_rect (const WkPaint *paint)
{
  const WkSceneGeometry *geometry = &paint->scene->geometry;

  return (WkRect){ paint->left, wk_px (paint, geometry->ruler_y + 2), paint->right,
                   wk_px (paint, geometry->pinned_y - 3) };
}

static void
fill_rounded (WkPaint *paint, WkRect rect, WkColor color)
{
  cairo_t *cr = paint->canvas.cr;
  double radius = wk_px (paint, TAG_RADIUS);

  cairo_new_path (cr);
  cairo_arc (cr, rect.right - radius, rect.top + radius, radius, -G_PI_2, 0);
  cairo_arc (cr, rect.right - radius, rect.bottom - radius, radius, 0, G_PI_2);
  cairo_arc (cr, rect.left + radius, rect.bottom - radius, radius, G_PI_2, G_PI);
  cairo_arc (cr, rect.left + radius, rect.top + radius, radius, G_PI, 3 * G_PI_2);
  wk_canvas_set_source (&paint->canvas, color, 1);
  cairo_fill (cr);
}

static WkRect
place_tag (WkPaint *paint, WkRect line, int x, const char *text)
{
  int text_width = wk_canvas_text_width (&paint->canvas, WK_FONT_LABEL, text);
  int width = MIN (text_width + 2 * wk_px (paint, TAG_PADDING), line.right - line.left);
  WkRect tag = line;

  tag.left = CLAMP (x - width / 2, line.left, line.right - width);
  tag.right = tag.left + width;
  return tag;
}

WkRect
wk_overlay_tag (WkPaint *paint, WkRect line, int x, WkColor color, const char *text)
{
  int padding = wk_px (paint, TAG_PADDING);
  WkRect tag = place_tag (paint, line, x, text);

  fill_rounded (paint, tag, color);
  wk_canvas_text (&paint->canvas,
                  (WkRect){ tag.left + padding, tag.top, tag.right - padding, tag.bottom },
                  WK_ALIGN_CENTRE, WK_FONT_LABEL, wk_color_ink (color), text);
  return tag;
}

static void
draw_vertical (WkPaint *paint, int x, WkRect rect, WkColor color, guint amount)
{
  rect.left = x;
  rect.right = x + paint->canvas.hairline;
  wk_canvas_tint (&paint->canvas, rect, color, amount);
}

static void
draw_outline (WkPaint *paint, WkRect rect, int width, WkColor color)
{
  WkCanvas *canvas = &paint->canvas;

  wk_canvas_fill (canvas, (WkRect){ rect.left, rect.top - width, rect.right, rect.top }, color);
  wk_canvas_fill (canvas, (WkRect){ rect.left, rect.bottom, rect.right, rect.bottom + width },
                  color);
  rect.top -= width;
  rect.bottom += width;
  wk_canvas_fill (canvas, (WkRect){ rect.left - width, rect.top, rect.left, rect.bottom }, color);
  wk_canvas_fill (canvas, (WkRect){ rect.right, rect.top, rect.right + width, rect.bottom }, color);
}

/* Returns @item's own strip in @pane, or NULL. */
static const WkStrip *
find_strip (const WkScene *scene, guint pane, WkItemId item)
{
  const WkStrip *strip = pane == WK_PANE_PINNED
                             ? wk_arrangement_find_pinned (scene->arrangement, item)
                             : wk_arrangement_find (scene->arrangement, item);

  return strip != NULL && strip->id == item ? strip : NULL;
}

/* Clips to @strip's pane, and returns where @range is in the lane of @row. */
static WkRect
clip_to_row (WkPaint *paint, const WkStrip *strip, WkRow row, WkRange range)
{
  const guint pane = strip->on_top ? WK_PANE_PINNED : WK_PANE_TRACKS;
  const WkTrace *trace = strip->trace;
  const WkLane *lane = wk_row_lane (trace, row);
  WkBox box = { 0, strip->height };

  wk_strip_lane (strip, lane->track, lane->level, &box);

  WkRect rect = wk_plot_rect (paint, paint->scene->panes[pane].origin + strip->y, box);
  rect = wk_time_rect (paint, rect, range);
  rect.bottom -= paint->canvas.hairline;

  int missing = MAX (0, wk_px (paint, MIN_OUTLINED_WIDTH) - (rect.right - rect.left));
  rect.left -= missing / 2;
  rect.right += missing - missing / 2;
  wk_canvas_clip (&paint->canvas, wk_overlay_pane_rect (paint, pane));
  return rect;
}

static void
outline_row (WkPaint *paint, const WkStrip *strip, WkRow row, int width)
{
  if (strip != NULL && row < strip->trace->n_rows)
    draw_outline (paint, clip_to_row (paint, strip, row, wk_row_range (strip->trace, row)), width,
                  paint->palette->text);
}

/* A stage in a collapsed group is shown on that group. The late one is also marked by shape. */
static void
outline_stage (WkPaint *paint, const WkStage *stage, gboolean is_late)
{
  const WkArrangement *arrangement = paint->scene->arrangement;
  const WkItemId item =
      wk_tree_selection_item (arrangement->tree, &(WkSelection){ WK_SELECTION_ROW, stage->row });
  const WkStrip *strips[] = { wk_arrangement_find_pinned (arrangement, item),
                              wk_arrangement_find (arrangement, item) };
  const WkColor color = is_late ? paint->palette->late : paint->palette->mark;

  for (guint i = 0; i < G_N_ELEMENTS (strips); i++)
    if (strips[i] != NULL)
      {
        const WkRect rect = clip_to_row (paint, strips[i], stage->row, stage->range);

        draw_outline (paint, rect, wk_px (paint, 2), color);
        if (is_late)
          wk_canvas_icon (&paint->canvas, WK_ICON_LATE, (rect.left + rect.right) / 2,
                          rect.top - wk_px (paint, 4), color);
      }
}

/* Shows how long @range is on the ruler, or when it is if it is an instant. */
static void
draw_measure (WkPaint *paint, WkRange range, WkColor color, const char *label)
{
  WkRect ruler = wk_overlay_ruler_rect (paint);
  WkRect span = wk_time_rect (paint, ruler, range);
  WkTimeText text = range.end > range.start
                        ? wk_time_exact (range.end - range.start)
                        : wk_ruler_time (wk_scene_trace (paint->scene), range.start);
  const char *shown = label != NULL ? label : text.text;
  int x = (MAX (span.left, ruler.left) + MIN (span.right, ruler.right)) / 2;

  if (span.right <= ruler.left || span.left >= ruler.right)
    return;

  wk_canvas_clip (&paint->canvas, wk_overlay_plot_rect (paint));
  wk_paint_ruler_erase_labels (paint,
                               (WkRect){ span.left - 1, span.top, span.left + 2, span.bottom });
  wk_paint_ruler_erase_labels (paint,
                               (WkRect){ span.right - 2, span.top, span.right + 1, span.bottom });
  wk_paint_ruler_erase_labels (paint, place_tag (paint, ruler, x, shown));
  /* Below the ruler's labels, which stay. */
  wk_canvas_fill (&paint->canvas,
                  (WkRect){ span.left, span.bottom, span.right, span.bottom + wk_px (paint, 2) },
                  color);
  draw_vertical (paint, span.left, ruler, color, 256);
  draw_vertical (paint, span.right - 1, ruler, color, 256);
  wk_overlay_tag (paint, ruler, x, color, shown);
}

static void
draw_edges (WkPaint *paint, WkRange range, WkColor color, guint amount)
{
  WkRect span = wk_time_rect (paint, wk_overlay_plot_rect (paint), range);

  wk_canvas_clip (&paint->canvas, wk_overlay_plot_rect (paint));
  draw_vertical (paint, span.left, span, color, amount);
  if (span.right - 1 > span.left)
    draw_vertical (paint, span.right - 1, span, color, amount);
}

/* Repeats @range in the overview, so that it can be found again. */
static void
draw_in_overview (WkPaint *paint, WkRange range, WkColor color)
{
  const WkScene *scene = paint->scene;
  WkRect rect = { paint->left, wk_px (paint, scene->geometry.ruler_y - 4), paint->right,
                  wk_px (paint, scene->geometry.ruler_y) };

  wk_canvas_clip (&paint->canvas, rect);
  rect.left += wk_viewport_column (&scene->overview, range.start) - paint->canvas.hairline;
  rect.right = paint->left + wk_viewport_column (&scene->overview, range.end) + wk_px (paint, 2);
  wk_canvas_fill (&paint->canvas, rect, color);
}

enum
{
  HAS_OWN = 1 << 0,
  HAS_BELOW = 1 << 1,
};

/* Returns a byte for each item: whether any of @tracks is its own, or that of an item below it. */
static guint8 *
mark_items (const WkTree *tree, const GArray *tracks)
{
  guint8 *marks = g_malloc0 (tree->n_items + 1);

  for (guint i = 0; i < tracks->len; i++)
    {
      WkTrackId track = g_array_index (tracks, WkTrackId, i);
      WkItemId id = track < tree->trace->n_tracks ? tree->track_items[track] : WK_NONE;

      for (guint8 mark = HAS_OWN; id != WK_NONE && !(marks[id] & mark); mark = HAS_BELOW)
        {
          marks[id] |= mark;
          id = tree->items[id].parent;
        }
    }
  return marks;
}

static void
tint_region (WkPaint *paint, const WkSelection *region)
{
  const WkTree *tree = paint->scene->arrangement->tree;
  g_autofree guint8 *marks = region->tracks != NULL ? mark_items (tree, region->tracks) : NULL;

  for (guint i = 0; i < WK_N_PANES; i++)
    {
      const WkPane *pane = &paint->scene->panes[i];
      guint first;
      guint end;

      wk_canvas_clip (&paint->canvas, wk_overlay_pane_rect (paint, i));
      for (wk_pane_visible (pane, &first, &end); first < end; first++)
        {
          const WkStrip *strip = wk_area_strip (pane->area, first);
          WkRect rect = wk_plot_rect (paint, pane->origin, (WkBox){ strip->y, strip->height });

          if (marks == NULL ||
              (strip->id < tree->n_items &&
               (marks[strip->id] & (strip->expanded ? HAS_OWN : HAS_OWN | HAS_BELOW))))
            wk_canvas_tint (&paint->canvas, wk_time_rect (paint, rect, region->range),
                            paint->palette->accent, WK_PERCENT (18));
        }
    }
}

/* A region of the whole trace ends just after it, so as to hold its last instants. */
static WkRange
within_trace (const WkPaint *paint, WkRange range)
{
  const WkTime end = wk_scene_trace (paint->scene)->summary->bounds.end;

  return range.end == end + 1 && range.start < end ? (WkRange){ range.start, end } : range;
}

static void
draw_region (WkPaint *paint, const WkSelection *region, const WkOverlay *overlay)
{
  const WkHit *hover = overlay->hover;
  WkRect span = wk_time_rect (paint, wk_overlay_ruler_rect (paint), region->range);
  const int edges[] = { span.left, span.right - 1 };
  const WkHitKind kinds[] = { WK_HIT_REGION_START, WK_HIT_REGION_END };

  tint_region (paint, region);
  draw_in_overview (paint, region->range, paint->palette->accent);
  draw_edges (paint, region->range, paint->palette->accent, 256);

  /* Handles, to show that the edges can be dragged. */
  for (guint i = 0; i < G_N_ELEMENTS (edges); i++)
    {
      WkRect handle =
          hover != NULL && hover->kind == kinds[i] ? wk_overlay_plot_rect (paint) : span;

      handle.left = edges[i] - paint->canvas.hairline;
      handle.right = edges[i] + 2 * paint->canvas.hairline;
      wk_canvas_fill (&paint->canvas, handle, paint->palette->accent);
    }
  if (!wk_overlay_has_note (overlay, region->range))
    draw_measure (paint, within_trace (paint, region->range), paint->palette->accent, NULL);
}

/* Clips to @strip's header, as far as it is in sight, and returns its logical top. */
static int
clip_to_header (WkPaint *paint, const WkStrip *strip)
{
  const WkScene *scene = paint->scene;
  const guint pane = strip->on_top ? WK_PANE_PINNED : WK_PANE_TRACKS;
  int y = strip == scene->sticky ? scene->sticky_y : scene->panes[pane].origin + strip->y;
  WkRect visible = wk_overlay_pane_rect (paint, pane);

  if (strip == scene->sticky)
    visible.top = wk_px (paint, scene->panes[pane].top);
  visible.left = 0;
  wk_canvas_clip (&paint->canvas,
                  wk_rect_intersect (visible, (WkRect){ 0, wk_px (paint, y), paint->left,
                                                        wk_px (paint, y + strip->height) }));
  return y;
}

static void
highlight_header (WkPaint *paint, const WkStrip *strip)
{
  clip_to_header (paint, strip);

  WkRect rect = paint->canvas.clip;
  wk_canvas_tint (&paint->canvas, rect, paint->palette->accent, WK_PERCENT (14));
  rect.right = wk_px (paint, 3);
  wk_canvas_fill (&paint->canvas, rect, paint->palette->accent);
}

static void
draw_event (WkPaint *paint, const WkStrip *strip, WkTime time)
{
  const guint pane = strip->on_top ? WK_PANE_PINNED : WK_PANE_TRACKS;
  int x = paint->left + wk_viewport_column (&paint->scene->viewport, time);

  wk_canvas_clip (&paint->canvas, wk_overlay_pane_rect (paint, pane));
  wk_canvas_icon (
      &paint->canvas, WK_ICON_INSTANT, x,
      wk_px (paint, paint->scene->panes[pane].origin + strip->y + WK_TITLE_HEIGHT / 2.0),
      paint->palette->text);
}

static void
draw_selection (WkPaint *paint, const WkSelection *selection)
{
  const WkArrangement *arrangement = paint->scene->arrangement;
  const WkTrace *trace = arrangement->tree->trace;
  gboolean is_event = selection->kind == WK_SELECTION_EVENT && selection->id < trace->n_events;
  WkItemId item = wk_tree_selection_item (arrangement->tree, selection);
  /* What is hidden is shown on the group that hides it. */
  const WkStrip *strips[] = { wk_arrangement_find_pinned (arrangement, item),
                              wk_arrangement_find (arrangement, item) };

  if (is_event)
    {
      WkRange instant = { wk_event_time (trace, selection->id),
                          wk_event_time (trace, selection->id) };

      draw_edges (paint, instant, paint->palette->accent, 256);
      draw_measure (paint, instant, paint->palette->accent, NULL);
    }

  for (guint i = 0; i < G_N_ELEMENTS (strips); i++)
    {
      if (strips[i] == NULL)
        continue;
      highlight_header (paint, strips[i]);
      if (selection->kind == WK_SELECTION_ROW)
        outline_row (paint, strips[i], selection->id, wk_px (paint, 2));
      else if (is_event)
        draw_event (paint, strips[i], wk_event_time (trace, selection->id));
    }
}

static void
draw_mark (WkPaint *paint, const WkMark *mark)
{
  WkColor color = paint->palette->dim_text;

  draw_in_overview (paint, mark->range, color);
  draw_edges (paint, mark->range, color, WK_PERCENT (80));
  draw_measure (paint, mark->range, color, mark->label);
}

static void
hover_header (WkPaint *paint, const WkStrip *strip, const WkHit *hover)
{
  const WkPalette *palette = paint->palette;
  int y = clip_to_header (paint, strip);
  int middle = wk_px (paint, y + wk_strip_title_height (strip) / 2.0);
  int radius = wk_px (paint, WK_TITLE_HEIGHT / 2.0 - 1);
  int x = paint->left - wk_px (paint, WK_PIN_WIDTH / 2.0 + 2);

  wk_canvas_tint (&paint->canvas, paint->canvas.clip, palette->text, WK_PERCENT (4));
  fill_rounded (paint, (WkRect){ x - radius, middle - radius, x + radius, middle + radius },
                wk_color_mix (palette->group, palette->text,
                              hover->kind == WK_HIT_PIN ? WK_PERCENT (16) : WK_PERCENT (4)));
  wk_paint_pin (paint, strip, y, hover->kind == WK_HIT_PIN ? palette->text : palette->dim_text);
}

static void
draw_hover (WkPaint *paint, const WkHit *hover)
{
  const WkScene *scene = paint->scene;
  const WkStrip *strip =
      find_strip (scene, hover->pinned ? WK_PANE_PINNED : WK_PANE_TRACKS, hover->item);
  WkRange instant = { hover->time, hover->time };

  if (hover->kind == WK_HIT_HEADER || hover->kind == WK_HIT_EXPANDER || hover->kind == WK_HIT_PIN)
    {
      if (strip != NULL)
        hover_header (paint, strip, hover);
    }
  else if (hover->kind == WK_HIT_ROW || hover->kind == WK_HIT_TRACK ||
           hover->kind == WK_HIT_GROUP || hover->kind == WK_HIT_RULER)
    {
      WkTimeText time = wk_ruler_label (scene, hover->time, wk_viewport_unit (&scene->viewport));
      WkRect ruler = wk_overlay_ruler_rect (paint);
      int x = wk_time_rect (paint, ruler, instant).left;

      outline_row (paint, strip, hover->row, paint->canvas.hairline);
      draw_edges (paint, instant, paint->palette->text, WK_PERCENT (25));
      wk_paint_ruler_erase_labels (paint, place_tag (paint, ruler, x, time.text));
      wk_overlay_tag (paint, ruler, x, paint->palette->border, time.text);
    }
}

/* A thick line, and an outline round the row that it holds to. */
static void
draw_snap (WkPaint *paint, const WkSnap *snap)
{
  const WkStrip *strip =
      find_strip (paint->scene, snap->pinned ? WK_PANE_PINNED : WK_PANE_TRACKS, snap->item);
  WkRect line =
      wk_time_rect (paint, wk_overlay_tracks_rect (paint), (WkRange){ snap->time, snap->time });

  line.left -= paint->canvas.hairline;
  line.right += paint->canvas.hairline;
  wk_canvas_clip (&paint->canvas, wk_overlay_plot_rect (paint));
  wk_canvas_fill (&paint->canvas, line, paint->palette->mark);
  if (strip != NULL)
    draw_outline (paint,
                  clip_to_row (paint, strip, snap->row, wk_row_range (strip->trace, snap->row)),
                  wk_px (paint, 2), paint->palette->mark);
}

void
wk_overlay_draw (WkPainter *painter, const WkScene *scene, const WkOverlay *overlay, cairo_t *cr)
{
  WkPaint *paint = wk_painter_begin_shapes (painter, scene, cr);
  const WkSelection *selection = overlay->selection;
  g_autofree WkRect *own_flags = overlay->flags == NULL ? g_new (WkRect, overlay->n_marks) : NULL;
  WkRect *flags = overlay->flags != NULL ? overlay->flags : own_flags;

  paint->canvas.sink = overlay->sink;

  if (overlay->vsync != NULL)
    wk_overlay_shade_vsync (paint, overlay->vsync);
  if (overlay->path != NULL)
    wk_overlay_draw_path (paint, overlay->path);
  for (WkStageKind kind = 0; overlay->frame != NULL && kind < WK_N_STAGES; kind++)
    if (overlay->frame->stages[kind].row != WK_NONE)
      outline_stage (paint, &overlay->frame->stages[kind], kind == overlay->frame->late);

  wk_overlay_draw_notes (paint, overlay, flags);
  if (overlay->sink != NULL)
    wk_overlay_draw_flags (paint, overlay, flags);
  /* Early, so that the pointer's time does not hide the duration of a region being dragged. */
  if (overlay->hover != NULL)
    draw_hover (paint, overlay->hover);
  for (guint i = 0; i < overlay->n_marks; i++)
    if (!overlay->marks[i].kept)
      draw_mark (paint, &overlay->marks[i]);

  if (selection != NULL && selection->kind == WK_SELECTION_REGION)
    draw_region (paint, selection, overlay);
  else if (selection != NULL)
    draw_selection (paint, selection);
  /* With no sink to keep them underneath, the patches over the ruler's labels would cut flags. */
  if (overlay->sink == NULL)
    wk_overlay_draw_flags (paint, overlay, flags);
  if (overlay->selected_result != NULL)
    outline_row (paint, find_strip (scene, WK_PANE_PINNED, overlay->selected_result->item),
                 overlay->selected_result->row, wk_px (paint, 2));

  if (overlay->snap != NULL)
    draw_snap (paint, overlay->snap);
  if (overlay->arrows != NULL)
    wk_overlay_draw_arrows (paint, overlay->arrows);
  wk_canvas_finish (&paint->canvas);
}
