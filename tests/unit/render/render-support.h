/* Tiny traces, and ways to find things in them and in their pictures. */

#pragma once

#include "wk-test.h"

#include <cairo.h>
#include <string.h>

#include "wk-hit.h"
#include "wk-painter.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cairo_surface_t, cairo_surface_destroy)

/* Appends an atrace marker, such as "B|10|draw", that thread @tid of process @pid wrote. */
static inline void
add_marker (GString *text, int pid, int tid, gint64 microseconds, const char *marker)
{
  g_string_append_printf (text, "t%d-%d (%d) [000] ...1 %d.%06d: tracing_mark_write: %s\n", tid,
                          tid, pid, (int) (100 + microseconds / 1000000),
                          (int) (microseconds % 1000000), marker);
}

/* The time of a marker. */
static inline WkTime
at (gint64 microseconds)
{
  return 100 * WK_SEC + microseconds * WK_USEC;
}

static inline WkRow
find_slice (const WkTrace *trace, const char *name)
{
  for (WkRow row = 0; row < trace->n_rows; row++)
    if (wk_row_kind (trace, row) == WK_ROW_SLICE &&
        strcmp (wk_trace_string (trace, trace->data[row].slice.name), name) == 0)
      return row;
  fail_msg ("There is no slice called %s", name);
  return WK_NONE;
}

static inline WkUpid
first_app (const WkTrace *trace)
{
  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    if (trace->processes[upid].app_rank == 1)
      return upid;
  fail_msg ("There is no app");
  return WK_NONE;
}

/* Reveals @row, and returns where its lane is in a picture with nothing pinned or scrolled. */
static inline WkBox
lane_in_picture (WkLayout *layout, WkRow row)
{
  WkBox box = wk_layout_reveal (layout, &(WkSelection){ WK_SELECTION_ROW, row });

  box.y += wk_scene_full_height (layout) - wk_layout_height (layout);
  return box;
}

/* A scene that is tall enough for all of @layout. */
static inline WkScene *
whole_scene (WkLayout *layout, WkRange view)
{
  return wk_scene_new (layout, &(WkSceneSpec){ view, 1000, wk_scene_full_height (layout) });
}

static inline cairo_surface_t *
surface_for (const WkScene *scene)
{
  return cairo_image_surface_create (CAIRO_FORMAT_ARGB32, wk_scene_geometry (scene)->device_width,
                                     wk_scene_geometry (scene)->device_height);
}

static inline cairo_surface_t *
paint_with (WkPainter *painter, const WkScene *scene)
{
  cairo_surface_t *surface = surface_for (scene);

  wk_painter_paint (painter, scene, surface);
  return surface;
}

static inline WkColor
pixel (cairo_surface_t *surface, double x, double y)
{
  const guchar *row =
      cairo_image_surface_get_data (surface) + (int) y * cairo_image_surface_get_stride (surface);

  assert_in_range ((int) x, 0, cairo_image_surface_get_width (surface) - 1);
  assert_in_range ((int) y, 0, cairo_image_surface_get_height (surface) - 1);
  return ((const WkColor *) row)[(int) x];
}
