/* Times explanations against a repaint, and all findings against the load, in one run, and prints
 * JSON. It fails if either costs more. All times are CPU time; the load's is of all its threads. */

#include <stdlib.h>

#include "wk-bench.h"
#include "wk-findings.h"
#include "wk-load.h"
#include "wk-lookup.h"
#include "wk-painter.h"

#define WIDTH 1920
#define HEIGHT 1080
#define MOST_FRAMES 200

/* Returns: (element-type WkRow) */
static GArray *
list_late_frames (const WkTrace *trace)
{
  GArray *late = g_array_new (FALSE, FALSE, sizeof (WkRow));

  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    {
      const WkRows rows = wk_track_all_rows (trace, trace->processes[upid].frames);

      for (WkRow row = rows.first; row < rows.end; row++)
        if (trace->data[row].flags & WK_ROW_LATE)
          g_array_append_val (late, row);
    }
  return late;
}

typedef struct
{
  double explanation;
  double repaint; /* of the view that shows that frame */
} Means;

static Means
time_frames (WkTrace *trace, const GArray *late)
{
  const guint count = MIN (late->len, MOST_FRAMES);
  g_autoptr (WkLayout) layout = wk_layout_new (trace);
  g_autoptr (WkPainter) painter = wk_painter_new (NULL);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  Means means = { 0 };

  for (guint i = 0; i < count; i++)
    {
      const WkRow row = g_array_index (late, WkRow, (gsize) i * late->len / count);
      const WkSceneSpec spec = { wk_view_fit (wk_row_range (trace, row), wk_view_bounds (trace)),
                                 WIDTH, HEIGHT };
      g_autoptr (WkScene) scene = wk_scene_new (layout, &spec);
      WkElapsed start = wk_bench_now ();
      const WkQuestion question = wk_question_of_frame (trace, row);

      wk_explanation_free (wk_explain (trace, &question, 1, NULL));
      means.explanation += wk_bench_since (start).process / count;

      /* Only the second counts, since the first loads fonts and shapes labels. */
      wk_painter_paint (painter, scene, surface);
      start = wk_bench_now ();
      wk_painter_paint (painter, scene, surface);
      means.repaint += wk_bench_since (start).process / count;
    }
  cairo_surface_destroy (surface);
  return means;
}

static gboolean
report (WkTrace *trace, double load)
{
  g_autoptr (GArray) late = list_late_frames (trace);
  const Means means = time_frames (trace, late);
  const WkElapsed start = wk_bench_now ();
  g_autoptr (WkFindings) findings = wk_findings_new (trace, NULL);
  const double survey = wk_bench_since (start).process;

  if (late->len == 0)
    {
      g_printerr ("The trace has no late frame to explain\n");
      return FALSE;
    }
  g_print ("{\"late_frames\": %u, \"explain_ms\": %.3f, \"repaint_ms\": %.3f, \"explain_ratio\": "
           "%.3f,\n \"findings\": %u, \"findings_ms\": %.1f, \"load_ms\": %.1f, "
           "\"findings_ratio\": %.3f}\n",
           late->len, means.explanation, means.repaint, means.explanation / means.repaint,
           findings->all->len, survey, load, survey / load);
  return means.explanation < means.repaint && survey < load;
}

int
main (int argc, char **argv)
{
  const WkElapsed start = wk_bench_now ();
  g_autoptr (GError) error = NULL;
  g_autoptr (WkTrace) trace = NULL;

  if (argc != 2)
    {
      g_printerr ("Usage: bench-why FILE\n");
      return WK_BENCH_EXIT_USAGE;
    }

  trace = wk_load (argv[1], &(WkLoadOptions){ .no_cache = TRUE }, NULL, &error);
  if (trace == NULL)
    {
      g_printerr ("%s\n", error->message);
      return EXIT_FAILURE;
    }
  return report (trace, wk_bench_since (start).process) ? EXIT_SUCCESS : EXIT_FAILURE;
}
