/* Arrows. Each kind has a head and a line of its own. An end that is out of sight is drawn at the
 * edge beyond which it lies, and one in a collapsed group on that group; both get a tag that names
 * the thread. */

#include "wk-overlay-private.h"

#include "wk-labels.h"

/* Logical pixels. */
#define LINE_WIDTH 1.6
#define HALO_WIDTH 2.4
#define HEAD_LENGTH 10.0
#define HEAD_WIDTH 4.5
#define TAIL_RADIUS 3.0
#define INSET 5
#define MIN_BEND 18.0
#define MAX_BEND 120.0
#define TAG_HEIGHT 16
#define MAX_TAGS 8

typedef struct
{
  double x; /* device pixels */
  double y;
  int beyond_x; /* -1, 0 or 1: the side on which the real end lies out of sight */
  int beyond_y;
  gboolean hidden; /* in a collapsed group */
} Point;

typedef struct
{
  gboolean filled;
  double waist; /* of the head, in head lengths back from the tip; its back is at 1 */
  double dashes[2];
} Style;

/* A solid triangle; a diamond on a dashed line; a hollow triangle. */
static const Style styles[] = {
  [WK_ARROW_WAKEUP] = { TRUE, 0.95, { 0, 0 } },
  [WK_ARROW_LOCK] = { TRUE, 0.55, { 5, 3 } },
  [WK_ARROW_BINDER] = { FALSE, 1, { 0, 0 } },
  [WK_ARROW_FLOW] = { FALSE, 1, { 0, 0 } },
};

static WkColor
color_of (const WkPalette *palette, WkArrowKind kind)
{
  if (kind == WK_ARROW_LOCK)
    return palette->late;
  return kind == WK_ARROW_BINDER || kind == WK_ARROW_FLOW ? palette->mark : palette->text;
}

static double
clamp_noting (double value, double low, double high, double inset, int *side)
{
  *side = (value > high) - (value < low);
  if (*side == 0)
    return value;
  return *side < 0 ? low + inset : high - inset;
}

static gboolean
locate (const WkPaint *paint, const WkArrowEnd *end, Point *point)
{
  const WkScene *scene = paint->scene;
  const WkTrace *trace = wk_scene_trace (scene);
  WkItemId item =
      end->track < trace->n_tracks ? scene->arrangement->tree->track_items[end->track] : WK_NONE;
  const WkStrip *strip = wk_arrangement_find_pinned (scene->arrangement, item);

  if (strip == NULL)
    strip = wk_arrangement_find (scene->arrangement, item);
  if (strip == NULL)
    return FALSE;

  const guint pane = strip->on_top ? WK_PANE_PINNED : WK_PANE_TRACKS;
  WkRect visible = wk_overlay_pane_rect (paint, pane);
  WkBox box = { 0, wk_strip_title_height (strip) };
  guint level = end->row < trace->n_rows ? wk_row_lane (trace, end->row)->level : 0;

  wk_strip_lane (strip, end->track, level, &box);
  point->hidden = strip->id != item;
  point->x = clamp_noting (paint->left + wk_viewport_column (&scene->viewport, end->time) + 0.5,
                           visible.left, visible.right, wk_px (paint, INSET), &point->beyond_x);
  point->y = clamp_noting (
      wk_px (paint, scene->panes[pane].origin + strip->y + box.y + (box.height - 1) / 2.0),
      visible.top, visible.bottom, wk_px (paint, INSET), &point->beyond_y);
  return TRUE;
}

/* Strokes the path over a halo, which keeps it clear of whatever lies below. */
static void
stroke_with_halo (WkPaint *paint, WkColor color)
{
  cairo_t *cr = paint->canvas.cr;

  cairo_set_line_width (cr, (LINE_WIDTH + HALO_WIDTH) * paint->canvas.scale);
  wk_canvas_set_source (&paint->canvas, paint->palette->background, 0.75);
  cairo_stroke_preserve (cr);
  cairo_set_line_width (cr, LINE_WIDTH * paint->canvas.scale);
  wk_canvas_set_source (&paint->canvas, color, 1);
  cairo_stroke_preserve (cr);
}

static void
finish_shape (WkPaint *paint, WkColor color, gboolean filled)
{
  stroke_with_halo (paint, color);
  wk_canvas_set_source (&paint->canvas, filled ? color : paint->palette->background, 1);
  cairo_fill_preserve (paint->canvas.cr);
  wk_canvas_set_source (&paint->canvas, color, 1);
  cairo_stroke (paint->canvas.cr);
}

/* @dx and @dy are a head's length along the way that it points. */
static void
draw_head (
    WkPaint *paint, const Style *style, WkColor color, const Point *tip, double dx, double dy)
{
  const double spread = HEAD_WIDTH / HEAD_LENGTH * 0.85;
  cairo_t *cr = paint->canvas.cr;
  double x = tip->x - dx * style->waist;
  double y = tip->y - dy * style->waist;

  cairo_move_to (cr, tip->x, tip->y);
  cairo_line_to (cr, x - dy * spread, y + dx * spread);
  cairo_line_to (cr, tip->x - dx, tip->y - dy);
  cairo_line_to (cr, x + dy * spread, y - dx * spread);
  cairo_close_path (cr);
  finish_shape (paint, color, style->filled);
}

static void
draw_arrow (WkPaint *paint, const WkArrow *arrow, const Point *from, const Point *to)
{
  const double scale = paint->canvas.scale;
  const Style *style = &styles[arrow->kind];
  const WkColor color = color_of (paint->palette, arrow->kind);
  const double dashes[] = { style->dashes[0] * scale, style->dashes[1] * scale };
  const double dots[] = { 1.5 * scale, 3 * scale };
  const double across = to->x - from->x;
  const double down = to->y - from->y;
  cairo_t *cr = paint->canvas.cr;

  /* It bows to one side, so that it parts from the grid, and from an arrow that comes back. */
  double length = MAX (hypot (across, down), 1);
  double bend = CLAMP (length * 0.16, MIN_BEND * scale, MAX_BEND * scale) / length;
  double control_x = from->x + across / 2 - down * bend;
  double control_y = from->y + down / 2 + across * bend - (length <= 1 ? MIN_BEND * scale : 0);
  double reach = HEAD_LENGTH * scale / MAX (hypot (to->x - control_x, to->y - control_y), 1);
  double dx = (to->x - control_x) * reach;
  double dy = (to->y - control_y) * reach;

  cairo_new_path (cr);
  cairo_move_to (cr, from->x, from->y);
  cairo_curve_to (cr, (from->x + 2 * control_x) / 3, (from->y + 2 * control_y) / 3,
                  (to->x + 2 * control_x) / 3, (to->y + 2 * control_y) / 3, to->x - dx / 2,
                  to->y - dy / 2);
  if (arrow->from_interrupt || dashes[0] > 0)
    cairo_set_dash (cr, arrow->from_interrupt ? dots : dashes, 2, 0);
  stroke_with_halo (paint, color);
  cairo_set_dash (cr, NULL, 0, 0);

  cairo_new_path (cr);
  cairo_arc (cr, from->x, from->y, TAIL_RADIUS * scale * 0.8, 0, 2 * G_PI);
  finish_shape (paint, color, !arrow->from_interrupt);
  draw_head (paint, style, color, to, dx, dy);
}

static char *
name_end (const WkTrace *trace, const WkArrowEnd *end, const Point *point)
{
  static const char *const pointers[3][3] = { { "↖ ", "↑ ", "↗ " },
                                              { "← ", "", "→ " },
                                              { "↙ ", "↓ ", "↘ " } };
  const WkTrack *track = &trace->tracks[end->track];
  WkScope scope = wk_track_info (track->type)->scope;
  g_autofree char *name = NULL;

  if (scope == WK_SCOPE_THREAD)
    name = wk_thread_label (trace, track->owner);
  else if (scope == WK_SCOPE_CPU)
    name = wk_cpu_label (trace, track->owner);
  else
    name = wk_item_long_label (trace, &(WkItem){ WK_ITEM_TRACK, end->track });
  return g_strconcat (pointers[point->beyond_y + 1][point->beyond_x + 1], name, NULL);
}

typedef struct
{
  WkRect at[MAX_TAGS];
  guint count;
} Tags;

/* Names an end that cannot be seen for itself, unless that would cover another tag. */
static void
tag_end (WkPaint *paint, WkRect area, Tags *tags, const WkArrowEnd *end, const Point *point)
{
  if (tags->count == MAX_TAGS || (!point->hidden && point->beyond_x == 0 && point->beyond_y == 0))
    return;

  g_autofree char *name = name_end (wk_scene_trace (paint->scene), end, point);
  int height = wk_px (paint, TAG_HEIGHT);
  int half = wk_canvas_text_width (&paint->canvas, WK_FONT_LABEL, name) / 2 + wk_px (paint, 5);
  int away = half + wk_px (paint, HEAD_LENGTH + 2);
  int x = (int) point->x + ((int) point->x + away + half < area.right ? away : -away);
  int top = MAX (area.top, MIN ((int) point->y - height / 2, area.bottom - height));
  WkRect tag = { x - half, top, x + half, top + height };

  for (guint i = 0; i < tags->count; i++)
    if (!wk_rect_is_empty (wk_rect_intersect (tag, tags->at[i])))
      return;
  tags->at[tags->count++] = wk_overlay_tag (
      paint, (WkRect){ area.left, tag.top, area.right, tag.bottom }, x, paint->palette->text, name);
}

/* Returns FALSE if @arrow is not on the timeline, or lies wholly beyond one edge. */
static gboolean
locate_ends (const WkPaint *paint, const WkArrow *arrow, Point *from, Point *to)
{
  return locate (paint, &arrow->from, from) && locate (paint, &arrow->to, to) &&
         from->beyond_x * to->beyond_x <= 0 && from->beyond_y * to->beyond_y <= 0;
}

void
wk_overlay_draw_arrows (WkPaint *paint, const GArray *arrows)
{
  const WkRect area = wk_overlay_tracks_rect (paint);
  const WkArrow *all = (const WkArrow *) arrows->data;
  Tags tags = { .count = 0 };
  Point from;
  Point to;

  wk_canvas_clip (&paint->canvas, area);
  cairo_set_line_join (paint->canvas.cr, CAIRO_LINE_JOIN_ROUND);
  for (guint i = 0; i < arrows->len; i++)
    if (locate_ends (paint, &all[i], &from, &to))
      draw_arrow (paint, &all[i], &from, &to);

  /* Last, so that no arrow crosses their text. */
  for (guint i = 0; i < arrows->len; i++)
    if (locate_ends (paint, &all[i], &from, &to))
      {
        tag_end (paint, area, &tags, &all[i].from, &from);
        tag_end (paint, area, &tags, &all[i].to, &to);
      }
}
