/* Graphs of how busy things are: a collapsed group's, and the overview of the whole trace. */

#include "wk-paint.h"

#include <glib/gi18n.h>
#include <string.h>

/* A group with no load track is summed from its first threads, which are its busiest. */
#define MAX_SUMMED_ITEMS 8
/* A group's strip is full when this many of its threads run. */
#define FULL_LOAD 4
/* Each so many lanes in a sum blur it by a column, so that its cost does not grow with them. */
#define LANES_PER_BLUR 2

#define MAX_FRAME_LANES 8
/* A column of the overview is full at this many times the mean number of events. */
#define FULL_EVENTS 4
#define OVERVIEW_BLUR 2
#define LATE_HEIGHT 4
#define MATCH_HEIGHT 12

static void
clear_busy (WkPaint *paint)
{
  memset (paint->busy, 0, (gsize) paint->width * sizeof *paint->busy);
}

/* Returns how many lanes it added. */
static guint
add_cpus (WkPaint *paint, const WkColumns *columns, guint blur)
{
  const WkTree *tree = paint->scene->arrangement->tree;
  const WkTrace *trace = tree->trace;
  guint count = 0;

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      const WkLane *lane =
          wk_trace_lane (trace, wk_trace_cpu_track (trace, cpu, WK_TRACK_CPU_SCHED), 0);

      wk_sweep_busy (columns, trace, lane, blur * (1 + tree->n_cpus / LANES_PER_BLUR), paint->busy);
      count += lane != NULL;
    }
  return count;
}

/* The lane that says best when @item is busy, or NULL. */
static const WkLane *
busy_lane (const WkTrace *trace, const WkItem *item)
{
  if (item->kind == WK_ITEM_TRACK &&
      wk_track_info (trace->tracks[item->id].type)->rows == WK_ROW_SLICE)
    return wk_trace_lane (trace, item->id, 0);

  for (WkTrackType type = WK_TRACK_THREAD_STATE;
       item->kind == WK_ITEM_THREAD && type < WK_TRACK_THREAD_WAKES; type++)
    if (wk_trace_thread_track (trace, item->id, type) != WK_NONE)
      return wk_trace_lane (trace, wk_trace_thread_track (trace, item->id, type), 0);
  return NULL;
}

/* Adds the first items from @first up to @end. Returns how many lanes it added. */
static guint
add_items (WkPaint *paint, const WkColumns *columns, WkItemId first, WkItemId end)
{
  const WkTree *tree = paint->scene->arrangement->tree;
  guint count = 0;

  for (WkItemId id = first; id < MIN (end, first + 4 * MAX_SUMMED_ITEMS); id++)
    {
      const WkLane *lane = busy_lane (tree->trace, &tree->items[id]);

      wk_sweep_busy (columns, tree->trace, lane, MAX_SUMMED_ITEMS / LANES_PER_BLUR, paint->busy);
      count += lane != NULL;
      if (count == MAX_SUMMED_ITEMS)
        break;
    }
  return count;
}

/* With @root, heights go by the square root, which keeps light loads in sight. */
static void
paint_busy (WkPaint *paint, const WkColumns *columns, WkRect rect, guint full, gboolean root)
{
  const float height = (float) (rect.bottom - rect.top);
  const float gain = 1 / ((float) MAX (full, 1) * (float) MAX (columns->viewport->column_time, 1));
  WkColor color = paint->palette->load;

  if (paint->scene->spec.search != NULL)
    color = wk_dim (paint, color);
  for (int x = 0; x < paint->width; x++)
    {
      float share = MIN (paint->busy[x] * gain, 1);
      int bar = (int) (height * (root ? sqrtf (MAX (share, 0)) : share) + 0.5F);

      paint->bars[x] = (WkBar){ rect.bottom - MAX (bar, share > 0 ? paint->canvas.hairline : 0),
                                rect.bottom, color };
    }
  wk_canvas_bars (&paint->canvas, paint->left, paint->bars, paint->width);
}

/* A tab that hangs from the top of @rect, which no load does. */
static void
paint_late_frames (WkPaint *paint, const WkColumns *columns, WkTrackId track, WkRect rect)
{
  const WkTrace *trace = wk_scene_trace (paint->scene);
  const int bottom = rect.top + wk_px (paint, LATE_HEIGHT);
  WkSpanSweep sweep = { .min_width = G_MAXINT, .winners = paint->winners, .spans = paint->spans };

  for (guint level = 0; level < MAX_FRAME_LANES; level++)
    {
      if (!wk_sweep_spans (columns, trace, wk_trace_lane (trace, track, level), &sweep))
        continue;
      for (int x = 0; x < paint->width; x++)
        {
          int first = x;

          while (x < paint->width && sweep.winners[x].key != WK_NONE &&
                 (sweep.winners[x].key & WK_ROW_LATE))
            x++;
          if (x > first)
            wk_canvas_fill (&paint->canvas,
                            (WkRect){ paint->left + first, rect.top,
                                      paint->left + MAX (x, first + wk_px (paint, 2)), bottom },
                            paint->palette->late);
        }
    }
}

void
wk_paint_summary (WkPaint *paint, const WkStrip *strip, WkRect rect)
{
  const WkTrace *trace = strip->trace;
  const WkItem *item = strip->item;
  const WkProcess *process = item->kind == WK_ITEM_PROCESS ? &trace->processes[item->id] : NULL;
  WkRect graph = { rect.left, rect.top + wk_px (paint, 2), rect.right, rect.bottom };
  guint full = FULL_LOAD;

  clear_busy (paint);
  if (item->kind == WK_ITEM_CPUS)
    full = add_cpus (paint, &paint->columns, 1);
  else if (process != NULL && process->load != WK_NONE)
    wk_sweep_busy (&paint->columns, trace, wk_trace_lane (trace, process->load, 0), 1, paint->busy);
  else if (item->kind != WK_ITEM_IDLERS)
    add_items (paint, &paint->columns, strip->id, item->end);

  paint_busy (paint, &paint->columns, graph, full, item->kind != WK_ITEM_CPUS);
  if (process != NULL)
    paint_late_frames (paint, &paint->columns, process->frames, rect);
}

/* Veils what is out of view, and puts a bracket round the rest. */
static void
paint_visible_part (WkPaint *paint, WkRect rect)
{
  const WkScene *scene = paint->scene;
  const WkPalette *palette = paint->palette;
  const int edge = wk_px (paint, 2);
  WkCanvas *canvas = &paint->canvas;
  int left = paint->left + wk_viewport_column (&scene->overview, scene->spec.view.start);
  int right = paint->left + wk_viewport_column (&scene->overview, scene->spec.view.end) + 1;

  left = MAX (MIN (left, rect.right - 2 * edge), rect.left);
  right = MIN (MAX (right, left + 2 * edge), rect.right);
  wk_canvas_tint (canvas, (WkRect){ rect.left, rect.top, left, rect.bottom }, palette->group,
                  WK_PERCENT (55));
  wk_canvas_tint (canvas, (WkRect){ right, rect.top, rect.right, rect.bottom }, palette->group,
                  WK_PERCENT (55));
  wk_canvas_fill (canvas, (WkRect){ left, rect.top, left + edge, rect.bottom }, palette->accent);
  wk_canvas_fill (canvas, (WkRect){ right - edge, rect.top, right, rect.bottom }, palette->accent);
  wk_canvas_fill (canvas, (WkRect){ left, rect.bottom - canvas->hairline, right, rect.bottom },
                  palette->accent);
}

/* Returns the most lanes that are busy at once in any column, rounded up. */
static guint
peak_load (const WkPaint *paint, const WkColumns *columns)
{
  float peak = 0;

  for (int x = 0; x < paint->width; x++)
    peak = MAX (peak, paint->busy[x]);
  return (guint) ceilf (peak / (float) MAX (columns->viewport->column_time, 1));
}

/* For a trace with no CPUs. A full column is one lane, and a burst does not flatten the rest. */
static void
add_events (WkPaint *paint, const WkColumns *columns)
{
  const WkTrace *trace = wk_scene_trace (paint->scene);
  WkEventId first = 0;
  float most = 1;
  int n_filled = 0;

  for (int x = 0; x < paint->width; x++)
    {
      WkEventId end = wk_trace_first_event_from (trace, columns->edges[x + 1]);

      paint->busy[x] = (float) (end - first);
      most = MAX (most, paint->busy[x]);
      n_filled += end > first;
      first = end;
    }
  most = MIN (most, FULL_EVENTS * (float) MAX (first, 1) / (float) MAX (n_filled, 1));
  for (int x = 0; x < paint->width; x++)
    paint->busy[x] =
        sqrtf (MIN (paint->busy[x] / most, 1)) * (float) MAX (columns->viewport->column_time, 1);
}

/* Ticks along the bottom of @rect, with a dark cap that sets them off from the load. */
static void
paint_matches (WkPaint *paint, const WkSearchMarks *marks, WkRect rect)
{
  const WkViewport *overview = &paint->scene->overview;
  const int width = wk_px (paint, 2);
  const int top = rect.bottom - wk_px (paint, MATCH_HEIGHT);
  int painted = paint->left;

  for (guint i = 0; i < marks->count; i++)
    if (marks->has_match[i])
      {
        const int column = wk_viewport_column (overview, marks->origin + i * marks->width);
        const int right = MIN (paint->left + column + width, rect.right);
        const int left = MAX (right - width, painted);

        if (left >= right)
          continue;
        wk_canvas_fill (&paint->canvas, (WkRect){ left, top - width, right, top },
                        paint->palette->on_match);
        wk_canvas_fill (&paint->canvas, (WkRect){ left, top, right, rect.bottom },
                        paint->palette->match);
        painted = right;
      }
}

void
wk_paint_overview (WkPaint *paint, WkRect rect)
{
  const WkTree *tree = paint->scene->arrangement->tree;
  WkColumns columns = wk_columns_make (&paint->scene->overview, paint->edges);
  WkRect plot = { paint->left, rect.top, rect.right, rect.bottom - paint->canvas.hairline };
  WkRect graph = { plot.left, plot.top + wk_px (paint, LATE_HEIGHT), plot.right, plot.bottom };

  columns.max_blur = WK_MAX_BLUR;
  clear_busy (paint);
  guint full = add_cpus (paint, &columns, OVERVIEW_BLUR);
  wk_paint_corner (paint, rect,
                   full > 0 ? _("CPU load") : _("Events"), tree->trace->summary->bounds);
  if (full == 0)
    add_events (paint, &columns);

  wk_canvas_clip (&paint->canvas, plot);
  wk_canvas_fill (&paint->canvas, plot, paint->palette->background);
  paint_busy (paint, &columns, graph, MIN (full, peak_load (paint, &columns)), FALSE);
  paint_visible_part (paint, plot);
  if (paint->scene->spec.search != NULL)
    paint_matches (paint, wk_search_marks (paint->scene->spec.search), graph);
  for (guint i = 0; i < tree->frame_tracks->len; i++)
    paint_late_frames (paint, &columns, g_array_index (tree->frame_tracks, WkTrackId, i), plot);
}
