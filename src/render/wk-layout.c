#include "wk-layout-private.h"

static const WkItem result_item = { .kind = WK_ITEM_TRACK, .id = 0, .parent = WK_NONE };

static void
drop_result (gpointer result)
{
  if (result != NULL)
    wk_trace_unref (result);
}

/* Takes @tree. */
static WkLayout *
layout_of (WkTree *tree)
{
  WkLayout *layout = g_new0 (WkLayout, 1);

  layout->tree = tree;
  layout->results = g_ptr_array_new_with_free_func (drop_result);
  layout->pins = g_array_new (FALSE, FALSE, sizeof (WkItemId));
  layout->stretches = g_hash_table_new (NULL, NULL);
  layout->orders = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  layout->revealed = WK_NONE;
  layout->flags = g_byte_array_set_size (g_byte_array_new (), layout->tree->n_items);
  for (WkItemId id = 0; id < layout->tree->n_items; id++)
    layout->flags->data[id] = layout->tree->items[id].starts_expanded ? EXPANDED : 0;
  return layout;
}

WkLayout *
wk_layout_new_for (WkTrace *trace, const GArray *threads, const GArray *processes)
{
  return layout_of (wk_tree_new (trace, threads, processes));
}

WkLayout *
wk_layout_new_chart (WkTrace *trace, const WkCallRequest *request, WkOrigins *origins)
{
  return layout_of (wk_tree_new_chart (trace, request, origins));
}

WkLayout *
wk_layout_new (WkTrace *trace)
{
  return wk_layout_new_for (trace, NULL, NULL);
}

static gpointer
copy_result (gconstpointer result, gpointer unused)
{
  return result != NULL ? wk_trace_ref ((WkTrace *) result) : NULL;
}

static void
copy_stretch (gpointer item, gpointer percent, gpointer stretches)
{
  g_hash_table_insert (stretches, item, percent);
}

static void
copy_order (gpointer parent, gpointer first, gpointer orders)
{
  g_hash_table_insert (orders, parent, g_array_copy (first));
}

WkLayout *
wk_layout_copy (const WkLayout *layout)
{
  WkLayout *copy = layout_of (wk_tree_ref (layout->tree));

  g_byte_array_append (g_byte_array_set_size (copy->flags, 0), layout->flags->data,
                       layout->flags->len);
  g_array_append_vals (copy->pins, layout->pins->data, layout->pins->len);
  g_ptr_array_extend (copy->results, layout->results, copy_result, NULL);
  g_hash_table_foreach (layout->stretches, copy_stretch, copy->stretches);
  g_hash_table_foreach (layout->orders, copy_order, copy->orders);
  return copy;
}

void
wk_layout_carry_results (WkLayout *layout, const WkLayout *old)
{
  for (guint i = 0; i < old->pins->len; i++)
    {
      const WkItemId id = g_array_index (old->pins, WkItemId, i);

      if (id >= old->tree->n_items)
        wk_layout_add_result (layout, old->results->pdata[id - old->tree->n_items]);
    }
}

void
wk_layout_invalidate (WkLayout *layout)
{
  layout->revision++;
  g_clear_pointer (&layout->arrangement, wk_arrangement_unref);
}

void
wk_layout_free (WkLayout *layout)
{
  wk_layout_invalidate (layout);
  g_byte_array_unref (layout->flags);
  g_free (layout->filtered);
  g_ptr_array_unref (layout->results);
  g_array_unref (layout->pins);
  g_hash_table_unref (layout->stretches);
  g_hash_table_unref (layout->orders);
  wk_tree_unref (layout->tree);
  g_free (layout);
}

static gboolean
is_result (const WkLayout *layout, WkItemId id)
{
  return id >= layout->tree->n_items;
}

static gboolean
exists (const WkLayout *layout, WkItemId id)
{
  return id < layout->flags->len && (!is_result (layout, id) || (layout->flags->data[id] & PINNED));
}

static WkStrip
make_strip (const WkLayout *layout, WkItemId id, gboolean on_top)
{
  const WkTree *tree = layout->tree;
  guint8 flags = layout->flags->data[id];
  WkStrip strip = {
    .id = id,
    .stretch = (guint) wk_layout_stretch (layout, id),
    .expanded = wk_layout_is_expanded (layout, id) && !(on_top && wk_tree_has_children (tree, id)),
    .pinned = (flags & PINNED) != 0,
    .on_top = on_top != FALSE,
    .item = is_result (layout, id) ? &result_item : &tree->items[id],
    .trace = is_result (layout, id) ? layout->results->pdata[id - tree->n_items] : tree->trace,
  };

  wk_strip_measure (&strip, tree);
  return strip;
}

static void
arrange_children (WkLayout *layout, WkItemId parent)
{
  WkChildren children = wk_layout_children (layout, parent);

  for (WkItemId id; (id = wk_children_next (&children)) != WK_NONE;)
    {
      if (wk_layout_leaves_out (layout, id))
        continue;
      wk_arrangement_append (layout->arrangement, make_strip (layout, id, FALSE));
      if (wk_tree_has_children (layout->tree, id) && wk_layout_is_expanded (layout, id))
        arrange_children (layout, id);
    }
}

WkArrangement *
wk_layout_arrange (WkLayout *layout)
{
  if (layout->arrangement != NULL)
    return layout->arrangement;

  layout->arrangement = wk_arrangement_new (layout->tree);
  for (guint i = 0; i < layout->pins->len; i++)
    wk_arrangement_append (layout->arrangement,
                           make_strip (layout, g_array_index (layout->pins, WkItemId, i), TRUE));
  arrange_children (layout, WK_NONE);
  return layout->arrangement;
}

WkItemId
wk_layout_track_item (const WkLayout *layout, WkTrackId track)
{
  return track < layout->tree->trace->n_tracks ? layout->tree->track_items[track] : WK_NONE;
}

WkItemId
wk_layout_thread_item (const WkLayout *layout, WkUtid utid)
{
  return utid < layout->tree->trace->n_threads ? layout->tree->thread_items[utid] : WK_NONE;
}

WkItemId
wk_layout_process_item (const WkLayout *layout, WkUpid upid)
{
  return upid < layout->tree->trace->n_processes ? layout->tree->process_items[upid] : WK_NONE;
}

WkItemId
wk_layout_selection_item (const WkLayout *layout, const WkSelection *selection)
{
  return wk_tree_selection_item (layout->tree, selection);
}

char *
wk_layout_item_label (const WkLayout *layout, WkItemId item)
{
  if (!exists (layout, item))
    return g_strdup ("");

  WkStrip strip = make_strip (layout, item, FALSE);
  return wk_item_long_label (strip.trace, strip.item);
}

gboolean
wk_layout_can_expand (const WkLayout *layout, WkItemId item)
{
  return exists (layout, item) && make_strip (layout, item, FALSE).can_expand;
}

void
wk_layout_set_filter (WkLayout *layout, WkTrackFilter *filter, guint *n_passed, guint *n_tracks)
{
  wk_layout_invalidate (layout);
  layout->revealed = WK_NONE;
  g_clear_pointer (&layout->filtered, g_free);
  if (filter != NULL)
    layout->filtered = wk_track_filter_apply (filter, layout->tree, n_passed, n_tracks);
}

static gboolean
is_opened_by_filter (const WkLayout *layout, WkItemId id)
{
  return layout->filtered != NULL && wk_tree_has_children (layout->tree, id);
}

gboolean
wk_layout_is_expanded (const WkLayout *layout, WkItemId item)
{
  if (is_opened_by_filter (layout, item))
    return (layout->filtered[item] & WK_FILTERED_OPEN) != 0;
  return exists (layout, item) && (layout->flags->data[item] & EXPANDED);
}

void
wk_layout_set_expanded (WkLayout *layout, WkItemId item, gboolean expanded)
{
  if (!wk_layout_can_expand (layout, item))
    return;
  if (is_opened_by_filter (layout, item))
    {
      layout->filtered[item] &= ~WK_FILTERED_OPEN;
      layout->filtered[item] |= expanded ? WK_FILTERED_OPEN : 0;
      wk_layout_invalidate (layout);
      return;
    }
  if (wk_layout_is_expanded (layout, item) != (expanded != FALSE))
    {
      layout->flags->data[item] ^= EXPANDED;
      wk_layout_invalidate (layout);
    }
  layout->flags->data[item] |= CHOSEN;
}

void
wk_layout_set_groups_expanded (WkLayout *layout, gboolean expanded)
{
  for (WkItemId id = 0; id < layout->tree->n_items; id = layout->tree->items[id].end)
    wk_layout_set_expanded (layout, id, expanded);
}

gboolean
wk_layout_is_pinned (const WkLayout *layout, WkItemId item)
{
  return exists (layout, item) && (layout->flags->data[item] & PINNED);
}

void
wk_layout_set_pinned (WkLayout *layout, WkItemId item, gboolean pinned)
{
  if (!exists (layout, item) || wk_layout_is_pinned (layout, item) == (pinned != FALSE))
    return;

  wk_layout_invalidate (layout);
  layout->flags->data[item] ^= PINNED;
  if (pinned)
    {
      g_array_append_val (layout->pins, item);
      return;
    }

  guint index = 0;
  while (g_array_index (layout->pins, WkItemId, index) != item)
    index++;
  g_array_remove_index (layout->pins, index);
  if (is_result (layout, item))
    g_clear_pointer (&layout->results->pdata[item - layout->tree->n_items], drop_result);
}

WkItemId
wk_layout_add_result (WkLayout *layout, WkTrace *result)
{
  const guint8 flags = PINNED;
  WkItemId item = layout->flags->len;

  g_return_val_if_fail (result->n_tracks > 0, WK_NONE);

  g_byte_array_append (layout->flags, &flags, 1);
  g_ptr_array_add (layout->results, wk_trace_ref (result));
  g_array_append_val (layout->pins, item);
  wk_layout_invalidate (layout);
  return item;
}

int
wk_layout_height (WkLayout *layout)
{
  return wk_layout_arrange (layout)->tracks.height;
}

int
wk_layout_pinned_height (WkLayout *layout)
{
  return wk_layout_arrange (layout)->pinned.height;
}

gboolean
wk_layout_shows (WkLayout *layout, WkItemId item)
{
  const WkStrip *strip = wk_arrangement_find (wk_layout_arrange (layout), item);

  return strip != NULL && strip->id == item;
}

WkBox
wk_layout_item_box (WkLayout *layout, WkItemId item)
{
  const WkStrip *strip = wk_arrangement_find (wk_layout_arrange (layout), item);

  return strip != NULL ? (WkBox){ strip->y, strip->height } : (WkBox){ 0 };
}

static void
set_revealed (WkLayout *layout, WkItemId item)
{
  if (layout->revealed != item)
    wk_layout_invalidate (layout);
  layout->revealed = item;
}

WkBox
wk_layout_reveal (WkLayout *layout, const WkSelection *selection)
{
  const WkTree *tree = layout->tree;
  WkItemId item = wk_layout_selection_item (layout, selection);
  const WkLane *lane = NULL;
  WkBox box;

  if (item == WK_NONE)
    return (WkBox){ 0 };

  if (selection->kind == WK_SELECTION_ROW)
    {
      WkStrip strip = make_strip (layout, item, FALSE);

      lane = wk_row_lane (tree->trace, selection->id);
      if (wk_strip_folds (&strip, lane->track, lane->level))
        wk_layout_set_expanded (layout, item, TRUE);
    }
  if (wk_layout_is_pinned (layout, item))
    return (WkBox){ 0 };

  if (selection->kind == WK_SELECTION_PROCESS && wk_tree_has_children (tree, item))
    wk_layout_set_expanded (layout, item, TRUE);
  for (WkItemId id = tree->items[item].parent; id != WK_NONE; id = tree->items[id].parent)
    wk_layout_set_expanded (layout, id, TRUE);
  set_revealed (layout, WK_NONE);
  if (wk_arrangement_find (wk_layout_arrange (layout), item) == NULL)
    set_revealed (layout, item);

  const WkStrip *strip = wk_arrangement_find (wk_layout_arrange (layout), item);
  if (lane != NULL && wk_strip_lane (strip, lane->track, lane->level, &box))
    return (WkBox){ strip->y + box.y, box.height };
  return (WkBox){ strip->y, strip->height };
}

int
wk_box_scroll_into_view (WkBox box, int scroll, int page_height)
{
  /* A group's header sticks to the top of the page, and covers that much. */
  int top = box.y - WK_GROUP_HEIGHT;

  if (box.height == 0 || (top >= scroll && box.y + box.height <= scroll + page_height))
    return scroll;

  /* What was out of sight comes in with some of its surroundings. */
  int margin = MAX (0, page_height - WK_GROUP_HEIGHT - box.height) / 3;
  if (top < scroll || margin == 0)
    return MAX (0, top - margin);
  return box.y + box.height + margin - page_height;
}
