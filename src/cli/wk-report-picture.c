#include "wk-navigate.h"
#include "wk-overlay.h"
#include "wk-report.h"
#include "wk-three-way.h"
#include "wk-time-sum.h"

#define WIDTH 1200
#define MAX_HEIGHT 900
#define MOST_THREADS 4

/* A startup's instances are its phases, which are all shown. */
static WkInstance
subject_of (const WkFinding *finding)
{
  const WkInstance *first = &g_array_index (finding->instances, WkInstance, 0);
  const WkInstance *last = first + finding->instances->len - 1;

  if (finding->kind != WK_FINDING_STARTUP)
    return *first;
  return (WkInstance){ .range = { first->range.start, last->range.end } };
}

static int
compare_ids (gconstpointer a, gconstpointer b)
{
  return WK_THREE_WAY (*(const WkUtid *) a, *(const WkUtid *) b);
}

static int
longest_first (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const WkTime *times = user_data;
  const WkTime first = times[*(const WkUtid *) a];
  const WkTime second = times[*(const WkUtid *) b];

  return WK_THREE_WAY (second, first);
}

static gboolean
credit_chain (const WkStep *step, gpointer times)
{
  for (guint i = 0; i < step->length; i++)
    wk_time_add (&((WkTime *) times)[step->chain[i].utid], step->range.end - step->range.start);
  return TRUE;
}

/* Returns: (element-type WkUtid): those that were longest in the chain of waits. */
static GArray *
find_threads (const WkTrace *trace, const WkFinding *finding)
{
  const guint count = finding->kind == WK_FINDING_STARTUP ? finding->instances->len : 1;
  g_autofree WkTime *times = g_new0 (WkTime, trace->n_threads);
  GArray *threads = g_array_new (FALSE, FALSE, sizeof (WkUtid));
  WkQuestion question;

  for (guint i = 0; i < count; i++)
    if (wk_question_of_selection (
            trace, &g_array_index (finding->instances, WkInstance, i).selection, &question))
      wk_why_walk (trace, &question, credit_chain, times);
  if (finding->kind == WK_FINDING_TOUCH)
    {
      question = wk_question_of_span (trace->processes[finding->upid].main_thread,
                                      subject_of (finding).range);
      wk_why_walk (trace, &question, credit_chain, times);
    }
  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    if (times[utid] > 0)
      g_array_append_val (threads, utid);
  g_array_sort_with_data (threads, longest_first, times);
  g_array_set_size (threads, MIN (threads->len, MOST_THREADS));
  g_array_sort (threads, compare_ids);
  return threads;
}

static cairo_status_t
append_bytes (void *array, const unsigned char *bytes, unsigned int length)
{
  g_byte_array_append (array, bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

static char *
paint (const WkScene *scene, const WkInstance *subject)
{
  const WkSceneGeometry *geometry = wk_scene_geometry (scene);
  const WkMark mark = { subject->range };
  const WkOverlay overlay = { .selection = &subject->selection, .marks = &mark, .n_marks = 1 };
  g_autoptr (WkPainter) painter = wk_painter_new (NULL);
  g_autoptr (GByteArray) png = g_byte_array_new ();
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, geometry->device_width,
                                                         geometry->device_height);

  if (cairo_surface_status (surface) == CAIRO_STATUS_SUCCESS)
    {
      cairo_t *cr;

      wk_painter_paint (painter, scene, surface);
      cr = cairo_create (surface);
      wk_overlay_draw (painter, scene, &overlay, cr);
      cairo_destroy (cr);
      cairo_surface_write_to_png_stream (surface, append_bytes, png);
    }
  cairo_surface_destroy (surface);
  return png->len > 0 ? g_base64_encode (png->data, png->len) : NULL;
}

char *
wk_finding_picture (WkTrace *trace, const WkFinding *finding, gboolean dark)
{
  if (finding->instances->len == 0 || finding->kind == WK_FINDING_OVERHEAD)
    return NULL;

  const WkInstance subject = subject_of (finding);
  g_autoptr (GArray) threads = find_threads (trace, finding);
  g_autoptr (WkLayout) layout = wk_layout_new_for (trace, threads, NULL);
  WkSceneSpec spec = {
    .view = wk_view_fit (subject.range, wk_view_bounds (trace)),
    .width = WIDTH,
    .height = MIN (wk_scene_full_height (layout), MAX_HEIGHT),
    .dark = dark,
    .is_static = TRUE,
  };

  /* Where not all fits, the threads matter more than the CPUs above them. */
  spec.scroll = threads->len > 0 ? wk_layout_height (layout) : 0;

  g_autoptr (WkScene) scene = wk_scene_new (layout, &spec);
  return paint (scene, &subject);
}
