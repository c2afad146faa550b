#include "wk-bench-tour.h"

#include <math.h>

#include "wk-painter.h"

/* Half of the frames zoom in and half out again. At each stop they pan by a screen. */
#define N_STOPS 15
enum
{
  FRAMES_PER_STOP = WK_TOUR_FRAMES / 2 / N_STOPS,
  ZOOM_FRAMES = FRAMES_PER_STOP / 2,
};
#define CLOSEST_VIEW (100 * WK_USEC)

#define YARDSTICK_FILLS 24000
#define YARDSTICK_WIDTH 3
#define YARDSTICK_HEIGHT 18
#define N_YARDSTICKS 15

static WkElapsed
time_yardstick (cairo_surface_t *surface)
{
  const int per_row = WK_TOUR_WIDTH / YARDSTICK_WIDTH;
  const WkElapsed start = wk_bench_now ();
  cairo_t *cr = cairo_create (surface);

  for (int i = 0; i < YARDSTICK_FILLS; i++)
    {
      int row = i / per_row;

      cairo_set_source_rgb (cr, i % 7 / 7.0, i % 11 / 11.0, i % 13 / 13.0);
      cairo_rectangle (cr, i % per_row * YARDSTICK_WIDTH, row * YARDSTICK_HEIGHT, YARDSTICK_WIDTH,
                       YARDSTICK_HEIGHT);
      cairo_fill (cr);
    }
  cairo_destroy (cr);
  cairo_surface_flush (surface);
  return wk_bench_since (start);
}

/* The CPUs and the first app are expanded already. */
static void
expand_surface_flinger (WkLayout *layout, const WkTrace *trace)
{
  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    if (g_str_has_suffix (wk_trace_string (trace, trace->processes[upid].name), "surfaceflinger"))
      wk_layout_set_expanded (layout, wk_layout_process_item (layout, upid), TRUE);
}

/* The middle of the first app's middle frame, so that the closest views are not empty. */
static WkTime
choose_focus (const WkTrace *trace)
{
  WkRange bounds = wk_view_bounds (trace);

  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    {
      const WkLane *lane = wk_trace_lane (trace, trace->processes[upid].frames, 0);

      if (lane != NULL && trace->processes[upid].app_rank == 1)
        {
          WkRow row = lane->first + (lane->end - lane->first) / 2;

          return wk_row_start (trace, row) +
                 (wk_row_end (trace, row) - wk_row_start (trace, row)) / 2;
        }
    }
  return bounds.start + (bounds.end - bounds.start) / 2;
}

static WkRange
view_of_frame (WkRange bounds, WkTime focus, guint frame)
{
  guint step = frame < WK_TOUR_FRAMES / 2 ? frame : WK_TOUR_FRAMES - 1 - frame;
  guint stop = step / FRAMES_PER_STOP;
  guint within = step % FRAMES_PER_STOP;
  double depth =
      (double) (stop * ZOOM_FRAMES + MIN (within, ZOOM_FRAMES)) / (N_STOPS * ZOOM_FRAMES);
  double whole = (double) (bounds.end - bounds.start);
  WkRange view = wk_view_zoom (bounds, bounds, 0.5, pow (MIN (CLOSEST_VIEW / whole, 1), depth));
  double panned = within < ZOOM_FRAMES ? 0 : (double) (within - ZOOM_FRAMES) / ZOOM_FRAMES;

  return wk_view_pan (wk_view_centre (view, bounds, focus), bounds, panned);
}

WkTourTimes
wk_tour_time (const WkTrace *trace, WkLayout *layout, WkTourFunc show, gpointer user_data)
{
  const guint between_yardsticks = WK_TOUR_FRAMES / N_YARDSTICKS;
  const WkTime focus = choose_focus (trace);
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WK_TOUR_WIDTH, WK_TOUR_HEIGHT);
  WkElapsed frames[WK_TOUR_FRAMES];
  WkElapsed yardsticks[N_YARDSTICKS];

  expand_surface_flinger (layout, trace);
  for (guint i = 0; i < WK_TOUR_FRAMES; i++)
    {
      WkElapsed start;

      if (i % between_yardsticks == 0)
        yardsticks[i / between_yardsticks] = time_yardstick (surface);
      start = wk_bench_now ();
      show (view_of_frame (wk_view_bounds (trace), focus, i), user_data);
      frames[i] = wk_bench_since (start);
    }
  cairo_surface_destroy (surface);
  return (WkTourTimes){ wk_bench_percentile (frames, WK_TOUR_FRAMES, 50),
                        wk_bench_percentile (frames, WK_TOUR_FRAMES, 99),
                        wk_bench_percentile (frames, WK_TOUR_FRAMES, 100),
                        wk_bench_percentile (yardsticks, N_YARDSTICKS, 50) };
}

typedef struct
{
  WkLayout *layout;
  WkPainter *painter;
  cairo_surface_t *surface;
  int scale;
} Easel;

static void
paint (WkRange view, gpointer user_data)
{
  const Easel *easel = user_data;
  const WkSceneSpec spec = { view, WK_TOUR_WIDTH, WK_TOUR_HEIGHT, easel->scale };
  g_autoptr (WkScene) scene = wk_scene_new (easel->layout, &spec);

  wk_painter_paint (easel->painter, scene, easel->surface);
}

WkTourTimes
wk_tour_time_painting (WkTrace *trace, int scale)
{
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  g_autoptr (WkPainter) painter = wk_painter_new (NULL);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WK_TOUR_WIDTH * scale,
                                                         WK_TOUR_HEIGHT * scale);
  const WkTourTimes times =
      wk_tour_time (trace, layout, paint, &(Easel){ layout, painter, surface, scale });

  cairo_surface_destroy (surface);
  return times;
}
