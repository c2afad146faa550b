/* One picture of the timeline: a layout as it was, at one view, size and scroll position.
 *
 *   0            plot_x                    width
 *   +------------+---------------------------+ 0
 *   |            | overview                  |
 *   |            | ruler                     | ruler_y
 *   | headers    | pinned tracks             | pinned_y
 *   | headers    | tracks that scroll        | tracks_y
 *   | legend, unless colours go by name      | legend_y
 *   +------------+---------------------------+ height
 *
 * A scene is immutable, reference-counted and readable from any thread; it keeps its traces and
 * its search alive. Making one costs next to nothing and reads no rows, so make one for each
 * change. Coordinates are logical pixels from the picture's top left corner. */

#pragma once

#include "wk-coloring.h"
#include "wk-layout.h"
#include "wk-origins.h"
#include "wk-search.h"
#include "wk-viewport.h"

typedef struct WkScene WkScene;

typedef struct
{
  WkRange view;
  int width;
  int height;
  double scale;          /* device pixels in a logical one; 0 means 1 */
  int header_width;      /* 0 means the default */
  int scroll;            /* clamped to [0, max_scroll] */
  int pinned_scroll;     /* the pinned area takes at most half the room, and then scrolls too */
  gboolean pinned_first; /* it may take nearly all the room */
  gboolean dark;
  gboolean color_blind;
  WkColorBy color_by;
  gboolean is_static; /* for a file: leaves out the pin buttons */
  WkSearch *search;   /* (nullable): its matches stand out, and the rest is dimmed */
  WkOrigins *origins; /* (nullable): of the layout's trace, in place of those found from it */
} WkSceneSpec;

typedef struct
{
  int plot_x;
  int plot_width;
  int ruler_y;
  int pinned_y;
  int tracks_y;
  int legend_y;    /* the height, where there is no legend */
  int page_height; /* of the area that scrolls */
  int max_scroll;
  int max_pinned_scroll;
  int device_width; /* of the surface to paint on */
  int device_height;
} WkSceneGeometry;

WkScene *wk_scene_new (WkLayout *layout, const WkSceneSpec *spec);
WkScene *wk_scene_ref (WkScene *scene);
void wk_scene_unref (WkScene *scene);

/* The spec has its defaults filled in and its scroll positions clamped. */
const WkSceneSpec *wk_scene_spec (const WkScene *scene);
const WkSceneGeometry *wk_scene_geometry (const WkScene *scene);
WkTrace *wk_scene_trace (const WkScene *scene);

/* The height at which a picture of @layout has nothing to scroll, and what a legend adds to it. */
int wk_scene_full_height (WkLayout *layout);
int wk_legend_height (WkColorBy by);

/* What is in sight of @item's strip among the tracks that scroll, in the scene's pixels. A group's
 * heading may stick to the top, and cover others. The height is 0 if nothing is. */
WkBox wk_scene_item_box (const WkScene *scene, WkItemId item);

/* Beside the plot, these go on as if it were wider. */
WkTime wk_scene_time_at (const WkScene *scene, double x);
double wk_scene_x_of (const WkScene *scene, WkTime time);

/* How far across the plot @x is, from 0 to 1: the anchor for wk_view_zoom (). */
double wk_scene_anchor_at (const WkScene *scene, double x);

/* The time at @x in the overview, within the trace's bounds. */
WkTime wk_scene_overview_time_at (const WkScene *scene, double x);

/* A height that keeps its meaning while the tracks scroll: take one where a drag begins. */
typedef struct
{
  enum
  {
    WK_AREA_RULER,
    WK_AREA_PINNED,
    WK_AREA_TRACKS,
  } area;
  int y;                 /* from the top of the area's content */
  gboolean is_on_sticky; /* a group's heading covered it */
} WkPlace;

WkPlace wk_scene_place_at (const WkScene *scene, double y);

/* Returns the tracks from @a to @b, in either order, for WkSelection.tracks. A collapsed group
 * gives all of its tracks, as do expanded ones if only their headings are covered. A drag that
 * began (@a) on the ruler, or that covers nothing of the trace, gives NULL, which means all.
 * Returns: (transfer full) (nullable) (element-type WkTrackId) */
GArray *wk_scene_tracks_between (const WkScene *scene, WkPlace a, WkPlace b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkScene, wk_scene_unref)
