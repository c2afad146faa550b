#include "wk-layout-private.h"
#include "wk-three-way.h"

#define KEY(id) GUINT_TO_POINTER (id)

guint
wk_layout_revision (const WkLayout *layout)
{
  return layout->revision;
}

WkTree *
wk_layout_tree (const WkLayout *layout)
{
  return layout->tree;
}

static GArray *
new_ids (void)
{
  return g_array_new (FALSE, FALSE, sizeof (WkItemId));
}

static guint
index_of (const GArray *ids, WkItemId id)
{
  guint index = 0;

  while (index < ids->len && g_array_index (ids, WkItemId, index) != id)
    index++;
  return index;
}

/* ---- Hiding ---- */

gboolean
wk_layout_can_hide (const WkLayout *layout, WkItemId item)
{
  return item < layout->tree->n_items;
}

void
wk_layout_set_hidden (WkLayout *layout, WkItemId item, gboolean hidden)
{
  if (!wk_layout_can_hide (layout, item))
    return;

  layout->flags->data[item] &= (guint8) ~HIDDEN;
  if (hidden)
    {
      wk_layout_set_pinned (layout, item, FALSE);
      layout->flags->data[item] |= HIDDEN;
      layout->revealed = WK_NONE;
      if (layout->filtered != NULL)
        layout->filtered[item] &= (guint8) ~WK_FILTERED_IN;
    }
  wk_layout_invalidate (layout);
}

gboolean
wk_layout_leaves_out (const WkLayout *layout, WkItemId id)
{
  if (layout->revealed >= id && layout->revealed < layout->tree->items[id].end)
    return FALSE;
  if (layout->filtered != NULL)
    return !(layout->filtered[id] & WK_FILTERED_IN);
  return (layout->flags->data[id] & HIDDEN) != 0;
}

GArray *
wk_layout_list_hidden (const WkLayout *layout)
{
  GArray *hidden = new_ids ();

  for (WkItemId id = 0; id < layout->tree->n_items; id++)
    if (layout->flags->data[id] & HIDDEN)
      g_array_append_val (hidden, id);
  return hidden;
}

/* ---- Heights ---- */

gboolean
wk_layout_can_stretch (const WkLayout *layout, WkItemId item)
{
  if (item < layout->tree->n_items)
    return !wk_item_is_group (&layout->tree->items[item]);
  return wk_layout_is_pinned (layout, item);
}

int
wk_layout_stretch (const WkLayout *layout, WkItemId item)
{
  if (item >= layout->flags->len || !(layout->flags->data[item] & STRETCHED))
    return WK_STRETCH_NONE;
  return GPOINTER_TO_INT (g_hash_table_lookup (layout->stretches, KEY (item)));
}

void
wk_layout_set_stretch (WkLayout *layout, WkItemId item, int percent)
{
  percent = CLAMP (percent, WK_STRETCH_LEAST, WK_STRETCH_MOST);
  if (!wk_layout_can_stretch (layout, item) || percent == wk_layout_stretch (layout, item))
    return;

  layout->flags->data[item] &= (guint8) ~STRETCHED;
  layout->flags->data[item] |= percent != WK_STRETCH_NONE ? STRETCHED : 0;
  g_hash_table_insert (layout->stretches, KEY (item), GINT_TO_POINTER (percent));
  wk_layout_invalidate (layout);
}

static int
height_at (WkStrip strip, const WkTree *tree, int stretch)
{
  strip.stretch = (guint) stretch;
  wk_strip_measure (&strip, tree);
  return strip.height;
}

int
wk_layout_stretch_by (WkLayout *layout, WkItemId item, gboolean on_top, int from, int pixels)
{
  const WkArrangement *arrangement = wk_layout_arrange (layout);
  const WkStrip *strip = on_top ? wk_arrangement_find_pinned (arrangement, item)
                                : wk_arrangement_find (arrangement, item);
  int low = pixels > 0 ? from : WK_STRETCH_LEAST;
  int high = WK_STRETCH_MOST;

  if (strip == NULL || pixels == 0)
    return from;

  const int goal = height_at (*strip, layout->tree, from) + pixels;
  while (low < high)
    {
      const int middle = low + (high - low) / 2;

      if (height_at (*strip, layout->tree, middle) < goal)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* ---- Order ---- */

WkChildren
wk_layout_children (const WkLayout *layout, WkItemId parent)
{
  return (WkChildren){
    .layout = layout,
    .ranked = g_hash_table_lookup (layout->orders, KEY (parent)),
    .next = parent != WK_NONE ? parent + 1 : 0,
    .end = parent != WK_NONE ? layout->tree->items[parent].end : layout->tree->n_items,
  };
}

static GArray *
list_children (const WkLayout *layout, WkItemId parent)
{
  WkChildren children = wk_layout_children (layout, parent);
  GArray *ids = new_ids ();

  for (WkItemId id; (id = wk_children_next (&children)) != WK_NONE;)
    g_array_append_val (ids, id);
  return ids;
}

static void
put_before (GArray *ids, WkItemId item, WkItemId before)
{
  const guint from = index_of (ids, item);

  if (from == ids->len || item == before)
    return;
  g_array_remove_index (ids, from);
  g_array_insert_vals (ids, index_of (ids, before), &item, 1);
}

/* Takes @first, some children of @parent, and has them come before the others. */
static void
set_order (WkLayout *layout, WkItemId parent, GArray *first)
{
  const GArray *old = g_hash_table_lookup (layout->orders, KEY (parent));

  for (guint i = 0; old != NULL && i < old->len; i++)
    layout->flags->data[g_array_index (old, WkItemId, i)] &= (guint8) ~RANKED;
  for (guint i = 0; i < first->len; i++)
    layout->flags->data[g_array_index (first, WkItemId, i)] |= RANKED;
  g_hash_table_insert (layout->orders, KEY (parent), first);
  wk_layout_invalidate (layout);
}

void
wk_layout_move (WkLayout *layout, WkItemId item, gboolean on_top, WkItemId before)
{
  if (on_top)
    {
      put_before (layout->pins, item, before);
      wk_layout_invalidate (layout);
    }
  else if (item < layout->tree->n_items)
    {
      const WkItemId parent = layout->tree->items[item].parent;
      GArray *ids = list_children (layout, parent);
      guint count = ids->len - 1;

      put_before (ids, item, before);
      /* The last ones, which are in their own order, need no rank. */
      while (count > 0 &&
             g_array_index (ids, WkItemId, count - 1) < g_array_index (ids, WkItemId, count))
        count--;
      set_order (layout, parent, g_array_set_size (ids, count));
    }
}

/* Returns the slots above @item and each of its shown neighbours, then the one below them all. */
static GArray *
list_slots (WkLayout *layout, WkItemId item, gboolean on_top)
{
  const WkArrangement *arrangement = wk_layout_arrange (layout);
  const WkArea *area = on_top ? &arrangement->pinned : &arrangement->tracks;
  GArray *slots = g_array_new (FALSE, FALSE, sizeof (WkSlot));
  const WkItem *items = layout->tree->items;
  const WkItemId parent = !on_top && item < layout->tree->n_items ? items[item].parent : WK_NONE;
  WkSlot last = { WK_NONE, 0 };

  for (guint i = 0; i < area->strips->len; i++)
    {
      const WkStrip *strip = wk_area_strip (area, i);

      if (on_top || strip->item->parent == parent)
        g_array_append_vals (slots, &(WkSlot){ strip->id, strip->y }, 1);
      if (parent == WK_NONE || (strip->id >= parent && strip->id < items[parent].end))
        last.y = strip->y + strip->height;
    }
  return g_array_append_val (slots, last);
}

WkSlot
wk_layout_slot_at (WkLayout *layout, WkItemId item, gboolean on_top, int y)
{
  g_autoptr (GArray) slots = list_slots (layout, item, on_top);
  const WkSlot *slot = &g_array_index (slots, WkSlot, 0);

  while (slot->before != WK_NONE && y - slot->y > slot[1].y - y)
    slot++;
  return *slot;
}

gboolean
wk_layout_shift (WkLayout *layout, WkItemId item, gboolean on_top, WkDirection direction)
{
  g_autoptr (GArray) slots = list_slots (layout, item, on_top);
  const guint count = slots->len - 1;
  guint at = 0;

  while (at < count && g_array_index (slots, WkSlot, at).before != item)
    at++;
  if (at == count || at == (direction == WK_FORWARD ? count - 1 : 0))
    return FALSE;

  wk_layout_move (layout, item, on_top,
                  g_array_index (slots, WkSlot, direction == WK_FORWARD ? at + 2 : at - 1).before);
  return TRUE;
}

/* ---- All of it ---- */

static void
number (GHashTable *places, const GArray *ids)
{
  for (guint i = 0; i < ids->len; i++)
    g_hash_table_insert (places, KEY (g_array_index (ids, WkItemId, i)), KEY (i + 1));
}

GArray *
wk_layout_list_choices (const WkLayout *layout)
{
  g_autoptr (GHashTable) pins = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) ranks = g_hash_table_new (NULL, NULL);
  GArray *choices = g_array_new (FALSE, FALSE, sizeof (WkChoice));
  GHashTableIter iter;
  gpointer order;

  number (pins, layout->pins);
  for (g_hash_table_iter_init (&iter, layout->orders);
       g_hash_table_iter_next (&iter, NULL, &order);)
    number (ranks, order);

  for (WkItemId id = 0; id < layout->tree->n_items; id++)
    {
      const guint8 flags = layout->flags->data[id];
      WkChoice choice = { .item = id, .hidden = (flags & HIDDEN) != 0 };

      if (!(flags & ~EXPANDED))
        continue;
      if (flags & CHOSEN)
        choice.fold = flags & EXPANDED ? WK_FOLD_EXPANDED : WK_FOLD_COLLAPSED;
      if (flags & STRETCHED)
        choice.stretch = wk_layout_stretch (layout, id);
      if (flags & PINNED)
        choice.pin = GPOINTER_TO_UINT (g_hash_table_lookup (pins, KEY (id)));
      if (flags & RANKED)
        choice.rank = GPOINTER_TO_UINT (g_hash_table_lookup (ranks, KEY (id)));
      g_array_append_val (choices, choice);
    }
  return choices;
}

static int
compare_pins (gconstpointer first, gconstpointer second)
{
  const WkChoice *a = first;
  const WkChoice *b = second;

  return WK_THREE_WAY (a->pin, b->pin);
}

static int
compare_ranks (gconstpointer first, gconstpointer second)
{
  const WkChoice *a = first;
  const WkChoice *b = second;

  return WK_THREE_WAY (a->rank, b->rank);
}

static void
choose_order (WkLayout *layout, GArray *choices)
{
  g_autoptr (GHashTable) orders = g_hash_table_new (NULL, NULL);
  GHashTableIter iter;
  gpointer parent;
  gpointer order;

  g_array_sort (choices, compare_ranks);
  for (guint i = 0; i < choices->len; i++)
    {
      const WkChoice *choice = &g_array_index (choices, WkChoice, i);

      if (choice->rank == 0)
        continue;
      parent = KEY (layout->tree->items[choice->item].parent);
      if (!g_hash_table_contains (orders, parent))
        g_hash_table_insert (orders, parent, new_ids ());
      g_array_append_vals (g_hash_table_lookup (orders, parent), &choice->item, 1);
    }
  for (g_hash_table_iter_init (&iter, orders); g_hash_table_iter_next (&iter, &parent, &order);)
    set_order (layout, GPOINTER_TO_UINT (parent), order);
}

void
wk_layout_choose (WkLayout *layout, const GArray *choices)
{
  g_autoptr (GArray) sorted = g_array_copy ((GArray *) choices);
  /* What is expanded under a filter is forgotten with it. */
  guint8 *filtered = g_steal_pointer (&layout->filtered);

  g_array_sort (sorted, compare_pins);
  for (guint i = 0; i < sorted->len; i++)
    {
      const WkChoice *choice = &g_array_index (sorted, WkChoice, i);

      if (choice->fold != WK_FOLD_DEFAULT)
        wk_layout_set_expanded (layout, choice->item, choice->fold == WK_FOLD_EXPANDED);
      if (choice->hidden)
        wk_layout_set_hidden (layout, choice->item, TRUE);
      if (choice->stretch != 0)
        wk_layout_set_stretch (layout, choice->item, choice->stretch);
      if (choice->pin != 0)
        wk_layout_set_pinned (layout, choice->item, TRUE);
    }
  choose_order (layout, sorted);
  layout->filtered = filtered;
  wk_layout_invalidate (layout);
}

void
wk_layout_reset (WkLayout *layout)
{
  for (WkItemId id = 0; id < layout->tree->n_items; id++)
    {
      wk_layout_set_pinned (layout, id, FALSE);
      layout->flags->data[id] = layout->tree->items[id].starts_expanded ? EXPANDED : 0;
    }
  for (WkItemId result = layout->tree->n_items; result < layout->flags->len; result++)
    layout->flags->data[result] &= (guint8) ~STRETCHED;
  g_hash_table_remove_all (layout->stretches);
  g_hash_table_remove_all (layout->orders);
  wk_layout_invalidate (layout);
}

void
wk_layout_carry_over (WkLayout *layout, const WkLayout *old)
{
  g_autoptr (GArray) choices = wk_layout_list_choices (old);
  g_autoptr (GArray) carried = g_array_new (FALSE, FALSE, sizeof (WkChoice));
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < choices->len; i++)
    {
      WkChoice *choice = &g_array_index (choices, WkChoice, i);

      g_hash_table_insert (by_key, wk_tree_item_key (old->tree, choice->item), choice);
    }
  for (WkItemId id = 0; id < layout->tree->n_items && g_hash_table_size (by_key) > 0; id++)
    {
      g_autofree char *key = wk_tree_item_key (layout->tree, id);
      WkChoice *choice = g_hash_table_lookup (by_key, key);

      if (choice == NULL)
        continue;
      choice->item = id;
      g_array_append_vals (carried, choice, 1);
      g_hash_table_remove (by_key, key);
    }
  wk_layout_choose (layout, carried);
  wk_layout_carry_results (layout, old);
}
