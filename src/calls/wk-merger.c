/* Grows the table of paths, and finds a path again by its parent and its name. */

#include <glib/gi18n.h>

#include "wk-error.h"
#include "wk-merger.h"

#define FIRST_SLOTS 1024

static void
put_slot (WkChildIndex *index, WkChildSlot slot)
{
  guint32 at = slot.hash & index->mask;

  while (index->slots[at].path != WK_ROOT_PATH)
    at = (at + 1) & index->mask;
  index->slots[at] = slot;
}

static void
grow_index (WkChildIndex *index)
{
  wk_autobulk WkChildSlot *old = index->slots;
  const guint32 old_size = old != NULL ? index->mask + 1 : 0;

  index->mask = MAX (FIRST_SLOTS, 2 * old_size) - 1;
  index->slots = wk_bulk_new0 (WkChildSlot, index->mask + 1);
  for (guint32 i = 0; i < old_size; i++)
    if (old[i].path != WK_ROOT_PATH)
      put_slot (index, old[i]);
}

static void
index_child (WkMerger *merger, WkPathId id)
{
  const WkPath *path = &merger->calls->paths[id];

  if (merger->children.count++ >= merger->children.mask / 2)
    grow_index (&merger->children);
  put_slot (&merger->children, (WkChildSlot){ wk_child_hash (path->parent, path->name), id });
}

WkPathId
wk_merger_add (WkMerger *merger, WkPathId parent, WkStringId name, WkStringId module)
{
  WkCalls *calls = merger->calls;
  const WkPathId id = calls->n_paths;
  const guint32 depth = calls->paths[parent].depth + 1;
  WkPath *above;
  WkPathId *link;

  wk_bulk_append (calls->paths, calls->n_paths,
                  ((WkPath){ .name = name, .parent = parent, .module = module, .depth = depth }));
  above = &calls->paths[parent];
  /* A few stay in the order of their ids, so that a walk reads memory forwards. */
  link = &above->first_child;
  while (above->n_children <= WK_FEW_CHILDREN && *link != WK_ROOT_PATH)
    link = &calls->paths[*link].next_sibling;
  calls->paths[id].next_sibling = *link;
  *link = id;

  if (above->n_children > WK_FEW_CHILDREN)
    index_child (merger, id);
  else if (++above->n_children > WK_FEW_CHILDREN)
    for (WkPathId child = above->first_child; child != WK_ROOT_PATH;
         child = calls->paths[child].next_sibling)
      index_child (merger, child);
  return id;
}

gboolean
wk_merger_check (const WkMerger *merger, GError **error)
{
  if (merger->calls->n_paths - 1 > WK_CALLS_MAX_STACKS)
    g_set_error_literal (error, WK_ERROR, WK_ERROR_LIMIT,
                         _("There are more than 50 million different stacks, which is the limit. Choose less time or fewer threads."));
  else if (merger->overflowed)
    g_set_error_literal (
        error, WK_ERROR, WK_ERROR_LIMIT,
        _("The stacks’ values add up to more than 63 bits hold, which is the limit."));
  else
    return !g_cancellable_set_error_if_cancelled (merger->cancellable, error);
  return FALSE;
}
