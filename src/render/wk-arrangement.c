#include "wk-arrangement.h"

WkArrangement *
wk_arrangement_new (WkTree *tree)
{
  WkArrangement *arrangement = g_atomic_rc_box_new0 (WkArrangement);

  arrangement->tree = wk_tree_ref (tree);
  arrangement->pinned.strips = g_array_new (FALSE, FALSE, sizeof (WkStrip));
  /* Room that is never touched costs nothing, and growing would copy megabytes. */
  arrangement->tracks.strips = g_array_sized_new (FALSE, FALSE, sizeof (WkStrip), tree->n_items);
  arrangement->places = g_new0 (guint32, tree->n_items + 1);
  return arrangement;
}

WkArrangement *
wk_arrangement_ref (WkArrangement *arrangement)
{
  return g_atomic_rc_box_acquire (arrangement);
}

static void
clear_arrangement (gpointer data)
{
  WkArrangement *arrangement = data;

  for (guint i = 0; i < arrangement->pinned.strips->len; i++)
    wk_trace_unref (wk_area_strip (&arrangement->pinned, i)->trace);
  g_array_unref (arrangement->pinned.strips);
  g_array_unref (arrangement->tracks.strips);
  g_free (arrangement->places);
  wk_tree_unref (arrangement->tree);
}

void
wk_arrangement_unref (WkArrangement *arrangement)
{
  g_atomic_rc_box_release_full (arrangement, clear_arrangement);
}

void
wk_arrangement_append (WkArrangement *arrangement, WkStrip strip)
{
  WkArea *area = strip.on_top ? &arrangement->pinned : &arrangement->tracks;

  if (strip.on_top)
    wk_trace_ref (strip.trace);
  else
    arrangement->places[strip.id] = area->strips->len + 1;
  strip.y = area->height;
  area->height += strip.height;
  g_array_append_val (area->strips, strip);
}

guint
wk_area_index_at (const WkArea *area, int y)
{
  guint low = 0;
  guint high = area->strips->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;
      const WkStrip *strip = wk_area_strip (area, middle);

      if (strip->y + strip->height <= y)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

const WkStrip *
wk_arrangement_find (const WkArrangement *arrangement, WkItemId item)
{
  const WkTree *tree = arrangement->tree;

  for (WkItemId id = item; id < tree->n_items; id = tree->items[id].parent)
    if (arrangement->places[id] != 0)
      {
        const WkStrip *strip = wk_area_strip (&arrangement->tracks, arrangement->places[id] - 1);

        return id == item || !strip->expanded ? strip : NULL;
      }
  return NULL;
}

const WkStrip *
wk_arrangement_last_part (const WkArrangement *arrangement, const WkStrip *strip)
{
  guint low = arrangement->places[strip->id] - 1;
  guint high = arrangement->tracks.strips->len;

  /* In any order, an item's parts follow it without a gap. */
  while (high - low > 1)
    {
      const guint middle = low + (high - low) / 2;
      const WkItemId id = wk_area_strip (&arrangement->tracks, middle)->id;

      if (id > strip->id && id < strip->item->end)
        low = middle;
      else
        high = middle;
    }
  return wk_area_strip (&arrangement->tracks, low);
}

const WkStrip *
wk_arrangement_find_pinned (const WkArrangement *arrangement, WkItemId item)
{
  for (guint i = 0; i < arrangement->pinned.strips->len; i++)
    if (wk_area_strip (&arrangement->pinned, i)->id == item)
      return wk_area_strip (&arrangement->pinned, i);
  return NULL;
}
