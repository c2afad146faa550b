#include "wk-scene-private.h"
#include "wk-three-way.h"

#define OVERVIEW_HEIGHT 30
#define RULER_HEIGHT 22
#define LEGEND_HEIGHT 22
#define PINNED_BORDER 2
#define DEFAULT_HEADER_WIDTH 240
#define MIN_HEADER_WIDTH 80

int
wk_legend_height (WkColorBy by)
{
  return by != WK_COLOR_BY_NAME ? LEGEND_HEIGHT : 0;
}

static void
measure (WkScene *scene)
{
  const WkArrangement *arrangement = scene->arrangement;
  WkSceneGeometry *geometry = &scene->geometry;
  WkSceneSpec *spec = &scene->spec;

  spec->width = MAX (spec->width, 2);
  spec->height = MAX (spec->height, 1);
  spec->scale = spec->scale > 0 ? spec->scale : 1;
  if (spec->header_width == 0)
    spec->header_width = MIN (DEFAULT_HEADER_WIDTH, spec->width / 3);
  spec->header_width = MIN (MAX (spec->header_width, MIN_HEADER_WIDTH), spec->width / 2);

  geometry->device_width = MAX (2, (int) ceil (spec->width * spec->scale));
  geometry->device_height = (int) ceil (spec->height * spec->scale);
  geometry->plot_x = spec->header_width;
  geometry->plot_width = spec->width - geometry->plot_x;
  geometry->ruler_y = arrangement->tree->is_chart ? 0 : OVERVIEW_HEIGHT;
  geometry->pinned_y = geometry->ruler_y + RULER_HEIGHT;
  geometry->legend_y = MAX (spec->height - wk_legend_height (spec->color_by), 0);

  int border = arrangement->pinned.height > 0 ? PINNED_BORDER : 0;
  int room = MAX (0, geometry->legend_y - geometry->pinned_y - border);
  int share = spec->pinned_first ? room - WK_GROUP_HEIGHT : 0;
  int pinned = MIN (arrangement->pinned.height,
                    MAX (MAX (share, room / 2), room - arrangement->tracks.height));

  geometry->tracks_y = geometry->pinned_y + pinned + border;
  geometry->page_height = room - pinned;
  geometry->max_scroll = MAX (0, arrangement->tracks.height - geometry->page_height);
  geometry->max_pinned_scroll = arrangement->pinned.height - pinned;
  spec->scroll = CLAMP (spec->scroll, 0, geometry->max_scroll);
  spec->pinned_scroll = CLAMP (spec->pinned_scroll, 0, geometry->max_pinned_scroll);

  scene->panes[WK_PANE_PINNED] =
      (WkPane){ &arrangement->pinned, geometry->pinned_y, geometry->pinned_y + pinned,
                geometry->pinned_y - spec->pinned_scroll };
  scene->panes[WK_PANE_TRACKS] =
      (WkPane){ &arrangement->tracks, geometry->tracks_y,
                geometry->tracks_y + geometry->page_height, geometry->tracks_y - spec->scroll };
}

static void
find_sticky (WkScene *scene)
{
  const WkArrangement *arrangement = scene->arrangement;
  const WkPane *pane = &scene->panes[WK_PANE_TRACKS];
  const WkItem *items = arrangement->tree->items;
  guint index = wk_area_index_at (pane->area, scene->spec.scroll);

  if (index == pane->area->strips->len)
    return;

  WkItemId id = wk_area_strip (pane->area, index)->id;
  while (items[id].parent != WK_NONE)
    id = items[id].parent;

  const WkStrip *group = wk_arrangement_find (arrangement, id);
  const WkStrip *last = wk_arrangement_last_part (arrangement, group);
  if (wk_item_is_group (group->item) && group->expanded && group->y < scene->spec.scroll)
    {
      /* The next group pushes it out. */
      scene->sticky = group;
      scene->sticky_y = MIN (pane->top, pane->origin + last->y + last->height - group->height);
    }
}

WkScene *
wk_scene_new (WkLayout *layout, const WkSceneSpec *spec)
{
  WkScene *scene = g_atomic_rc_box_new0 (WkScene);

  scene->arrangement = wk_arrangement_ref (wk_layout_arrange (layout));
  scene->spec = *spec;
  /* Another trace's ids would mark the wrong things. */
  if (spec->search != NULL && wk_search_trace (spec->search) == wk_scene_trace (scene))
    wk_search_ref (spec->search);
  else
    scene->spec.search = NULL;
  if (spec->origins == NULL)
    scene->spec.origins = scene->arrangement->tree->origins;
  if (scene->spec.origins != NULL)
    wk_origins_ref (scene->spec.origins);
  measure (scene);
  find_sticky (scene);

  int width = scene->geometry.device_width;
  scene->device_plot_x = MIN (wk_scene_to_device (scene, scene->geometry.plot_x), width - 1);
  scene->viewport = wk_viewport_make (spec->view, width - scene->device_plot_x);
  scene->overview =
      wk_viewport_make (wk_view_bounds (wk_scene_trace (scene)), width - scene->device_plot_x);
  return scene;
}

WkScene *
wk_scene_ref (WkScene *scene)
{
  return g_atomic_rc_box_acquire (scene);
}

static void
clear_scene (gpointer data)
{
  WkScene *scene = data;

  g_clear_pointer (&scene->spec.search, wk_search_unref);
  g_clear_pointer (&scene->spec.origins, wk_origins_unref);
  wk_arrangement_unref (scene->arrangement);
}

void
wk_scene_unref (WkScene *scene)
{
  g_atomic_rc_box_release_full (scene, clear_scene);
}

const WkSceneSpec *
wk_scene_spec (const WkScene *scene)
{
  return &scene->spec;
}

const WkSceneGeometry *
wk_scene_geometry (const WkScene *scene)
{
  return &scene->geometry;
}

WkTrace *
wk_scene_trace (const WkScene *scene)
{
  return scene->arrangement->tree->trace;
}

int
wk_scene_full_height (WkLayout *layout)
{
  int pinned = wk_layout_pinned_height (layout);

  return (wk_layout_arrange (layout)->tree->is_chart ? 0 : OVERVIEW_HEIGHT) + RULER_HEIGHT +
         (pinned > 0 ? pinned + PINNED_BORDER : 0) + wk_layout_height (layout);
}

/* Of the times in @column, one that has no more digits than a pixel can tell. */
static WkTime
time_in_column (const WkScene *scene, const WkViewport *viewport, int column)
{
  const WkTime unit = wk_viewport_unit (viewport);
  WkTime first = wk_viewport_time (viewport, column);
  WkTime excess = (first - wk_scene_trace (scene)->summary->bounds.start) % unit;

  /* Zoomed in so far that no nanosecond begins in the column, it shows the one before. */
  return MIN (first + (unit - excess) % unit, wk_viewport_time (viewport, column + 1) - 1);
}

WkTime
wk_scene_time_at (const WkScene *scene, double x)
{
  return time_in_column (scene, &scene->viewport, wk_scene_column_at (scene, x));
}

double
wk_scene_x_of (const WkScene *scene, WkTime time)
{
  return (scene->device_plot_x + wk_viewport_column (&scene->viewport, time)) / scene->spec.scale;
}

double
wk_scene_anchor_at (const WkScene *scene, double x)
{
  return CLAMP ((x - scene->geometry.plot_x) / scene->geometry.plot_width, 0, 1);
}

WkTime
wk_scene_overview_time_at (const WkScene *scene, double x)
{
  WkRange bounds = wk_view_bounds (wk_scene_trace (scene));
  WkTime time = time_in_column (scene, &scene->overview, wk_scene_column_at (scene, x));

  return CLAMP (time, bounds.start, bounds.end);
}

WkBox
wk_scene_item_box (const WkScene *scene, WkItemId item)
{
  const WkPane *pane = &scene->panes[WK_PANE_TRACKS];
  const WkStrip *strip = wk_arrangement_find (scene->arrangement, item);
  int top = pane->top;
  int y;

  if (strip == NULL)
    return (WkBox){ 0 };
  y = strip == scene->sticky ? scene->sticky_y : pane->origin + strip->y;
  if (scene->sticky != NULL && strip != scene->sticky)
    top = MAX (top, scene->sticky_y + scene->sticky->height);
  top = MAX (top, y);
  return (WkBox){ top, MAX (0, MIN (y + strip->height, pane->bottom) - top) };
}

const WkStrip *
wk_scene_strip_at (const WkScene *scene, int y, int *top)
{
  const WkPane *pane =
      &scene->panes[y < scene->geometry.tracks_y ? WK_PANE_PINNED : WK_PANE_TRACKS];
  guint index = wk_area_index_at (pane->area, y - pane->origin);

  if (y < pane->top || y >= pane->bottom || index == pane->area->strips->len)
    return NULL;

  if (scene->sticky != NULL && y >= scene->geometry.tracks_y &&
      y < scene->sticky_y + scene->sticky->height)
    {
      *top = scene->sticky_y;
      return scene->sticky;
    }
  *top = pane->origin + wk_area_strip (pane->area, index)->y;
  return wk_area_strip (pane->area, index);
}

void
wk_pane_visible (const WkPane *pane, guint *first, guint *end)
{
  *first = wk_area_index_at (pane->area, pane->top - pane->origin);
  *end = MIN (wk_area_index_at (pane->area, pane->bottom - 1 - pane->origin) + 1,
              pane->area->strips->len);
  if (pane->top >= pane->bottom)
    *end = *first;
}

WkPlace
wk_scene_place_at (const WkScene *scene, double y)
{
  int row = (int) floor (CLAMP (y, -WK_COLUMN_LIMIT, WK_COLUMN_LIMIT));
  int top;

  if (row < scene->geometry.pinned_y)
    return (WkPlace){ WK_AREA_RULER, 0 };
  if (row < scene->geometry.tracks_y)
    return (WkPlace){ WK_AREA_PINNED, row - scene->panes[WK_PANE_PINNED].origin };
  return (WkPlace){ WK_AREA_TRACKS, row - scene->panes[WK_PANE_TRACKS].origin,
                    scene->sticky != NULL &&
                        wk_scene_strip_at (scene, row, &top) == scene->sticky };
}

static void
list_strips (GPtrArray *strips, const WkTree *tree, const WkArea *area, int from, int to)
{
  for (guint i = wk_area_index_at (area, from);
       i < area->strips->len && wk_area_strip (area, i)->y <= to; i++)
    if (wk_area_strip (area, i)->trace == tree->trace)
      g_ptr_array_add (strips, (gpointer) wk_area_strip (area, i));
}

static GArray *
tracks_of_strips (const WkTree *tree, const GPtrArray *strips)
{
  GArray *tracks = g_array_new (FALSE, FALSE, sizeof (WkTrackId));
  gboolean are_headings = TRUE;

  for (guint i = 0; i < strips->len; i++)
    {
      const WkStrip *strip = strips->pdata[i];

      are_headings &= strip->expanded && wk_item_is_group (strip->item);
    }
  for (guint i = 0; i < strips->len; i++)
    {
      const WkStrip *strip = strips->pdata[i];
      const WkItemId end = strip->expanded && !are_headings ? strip->id + 1 : strip->item->end;

      for (WkItemId id = strip->id; id < end; id++)
        wk_tree_append_tracks (tree, id, tracks);
    }
  return tracks;
}

static int
compare_tracks (gconstpointer first, gconstpointer second)
{
  WkTrackId a = *(const WkTrackId *) first;
  WkTrackId b = *(const WkTrackId *) second;

  return WK_THREE_WAY (a, b);
}

/* A track may be both pinned and in its own place, and must not count twice. */
static void
sort_uniquely (GArray *tracks)
{
  guint kept = 0;

  g_array_sort (tracks, compare_tracks);
  for (guint i = 0; i < tracks->len; i++)
    {
      WkTrackId track = g_array_index (tracks, WkTrackId, i);

      if (kept == 0 || track != g_array_index (tracks, WkTrackId, kept - 1))
        g_array_index (tracks, WkTrackId, kept++) = track;
    }
  g_array_set_size (tracks, kept);
}

GArray *
wk_scene_tracks_between (const WkScene *scene, WkPlace a, WkPlace b)
{
  const WkArrangement *arrangement = scene->arrangement;

  if (a.area == WK_AREA_RULER)
    return NULL;

  gboolean downward = a.area != b.area ? a.area < b.area : a.y <= b.y;
  WkPlace upper = downward ? a : b;
  WkPlace lower = downward ? b : a;
  g_autoptr (GPtrArray) strips = g_ptr_array_new ();
  GArray *tracks;

  if (upper.area != WK_AREA_TRACKS)
    list_strips (strips, arrangement->tree, &arrangement->pinned,
                 upper.area == WK_AREA_PINNED ? upper.y : scene->spec.pinned_scroll,
                 lower.area == WK_AREA_PINNED ? lower.y : G_MAXINT);
  if (a.is_on_sticky && b.is_on_sticky && scene->sticky != NULL)
    g_ptr_array_add (strips, (gpointer) scene->sticky);
  else if (lower.area == WK_AREA_TRACKS)
    list_strips (strips, arrangement->tree, &arrangement->tracks,
                 upper.area == WK_AREA_TRACKS ? upper.y : MIN (scene->spec.scroll, lower.y),
                 lower.y);
  if (strips->len == 0)
    return NULL;
  tracks = tracks_of_strips (arrangement->tree, strips);
  sort_uniquely (tracks);
  return tracks;
}
