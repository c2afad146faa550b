/* Fills the table of a WkCalls, on one thread, from timed calls or from a profile. */

#pragma once

#include "wk-calls-private.h"

/* A path with no more finds them by their links, which spares a miss in a large hash table. */
#define WK_FEW_CHILDREN 6

typedef struct
{
  guint32 hash;  /* of its parent and name */
  WkPathId path; /* or WK_ROOT_PATH if the slot is free */
} WkChildSlot;

/* The paths whose parent has many children, by open addressing. Their keys are in the paths, so it
 * takes half the room of a WkIdMap. */
typedef struct
{
  WkChildSlot *slots; /* a bulk block */
  guint32 mask;
  guint32 count;
} WkChildIndex;

static inline guint32
wk_child_hash (WkPathId parent, WkStringId name)
{
  const guint64 golden_ratio = 0x9e3779b97f4a7c15;

  return (guint32) (((guint64) parent << 32 | (parent ^ name)) * golden_ratio >> 32);
}

typedef struct
{
  WkCalls *calls;
  WkChildIndex children;
  guint8 *hidden; /* by name, or NULL */
  WkStringId focus;
  WkStringId (*alias) (WkStringId name, gpointer alias_data);
  gpointer alias_data;
  gint64 sum;
  gboolean overflowed;
  GCancellable *cancellable;
} WkMerger;

WkPathId wk_merger_add (WkMerger *merger, WkPathId parent, WkStringId name, WkStringId module);

/* Returns the path of a call of @name from @parent; @parent itself if that call is hidden, or lies
 * outside the focus. The table may move. */
static inline WkPathId
wk_merger_enter (WkMerger *merger, WkPathId parent, WkStringId name, WkStringId module)
{
  const WkPath *paths = merger->calls->paths;

  if ((merger->hidden != NULL && merger->hidden[name]) ||
      (parent == WK_ROOT_PATH && merger->focus != WK_NONE && name != merger->focus))
    return parent;
  if (merger->alias != NULL)
    name = merger->alias (name, merger->alias_data);
  if (paths[parent].n_children > WK_FEW_CHILDREN)
    {
      const WkChildSlot *slots = merger->children.slots;
      const guint32 mask = merger->children.mask;
      const guint32 hash = wk_child_hash (parent, name);

      for (guint32 at = hash & mask; slots[at].path != WK_ROOT_PATH; at = (at + 1) & mask)
        if (slots[at].hash == hash && paths[slots[at].path].name == name &&
            paths[slots[at].path].parent == parent)
          return slots[at].path;
    }
  else
    for (WkPathId id = paths[parent].first_child; id != WK_ROOT_PATH; id = paths[id].next_sibling)
      if (paths[id].name == name)
        return id;
  return wk_merger_add (merger, parent, name, module);
}

/* @value is not negative. What the root is given is left out of the trees. */
static inline void
wk_merger_count (WkMerger *merger, WkPathId path, gint64 value)
{
  if (G_UNLIKELY (__builtin_add_overflow (merger->sum, value, &merger->sum)))
    merger->overflowed = TRUE;
  if (G_LIKELY (!merger->overflowed))
    merger->calls->paths[path].self += value;
}

/* Fails if cancelled, or past a limit. */
gboolean wk_merger_check (const WkMerger *merger, GError **error);

gboolean wk_merge_timed (WkMerger *merger, GError **error);
gboolean wk_merge_profile (WkMerger *merger, GError **error);
