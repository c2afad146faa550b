#pragma once

#include "wk-arrangement.h"
#include "wk-layout-choices.h"
#include "wk-track-filter.h"

typedef enum
{
  EXPANDED = 1 << 0,
  CHOSEN = 1 << 1, /* the user set EXPANDED, one way or the other */
  PINNED = 1 << 2,
  HIDDEN = 1 << 3,
  RANKED = 1 << 4,    /* it is in its parent's .orders */
  STRETCHED = 1 << 5, /* its entry in .stretches counts */
} ItemFlags;

/* The tree's items are followed by the results, whose numbers are never used again. */
struct WkLayout
{
  WkTree *tree;
  GByteArray *flags;          /* ItemFlags, by WkItemId */
  GPtrArray *results;         /* WkTrace, or NULL once removed */
  GArray *pins;               /* WkItemId, from the top down */
  GHashTable *stretches;      /* percents, by WkItemId */
  GHashTable *orders;         /* by parent, an array of the children that come before the rest */
  guint8 *filtered;           /* WkFiltered, by WkItemId; NULL without a filter */
  WkItemId revealed;          /* it is shown even if it, or a group above it, is hidden */
  guint revision;             /* see wk_layout_revision () */
  WkArrangement *arrangement; /* NULL after a change */
};

void wk_layout_invalidate (WkLayout *layout);

/* Whether @id has no strip of its own, and nor has anything below it. */
gboolean wk_layout_leaves_out (const WkLayout *layout, WkItemId id);

/* A walk over the children of one item, in the user's order. */
typedef struct
{
  const WkLayout *layout;
  const GArray *ranked; /* or NULL */
  guint n_given;        /* of those */
  WkItemId next;        /* of the others */
  WkItemId end;
} WkChildren;

/* @parent is WK_NONE for the top level. */
WkChildren wk_layout_children (const WkLayout *layout, WkItemId parent);

/* Returns WK_NONE after the last. */
static inline WkItemId
wk_children_next (WkChildren *children)
{
  if (children->ranked != NULL && children->n_given < children->ranked->len)
    return g_array_index (children->ranked, WkItemId, children->n_given++);
  while (children->next < children->end)
    {
      const WkItemId id = children->next;

      children->next = children->layout->tree->items[id].end;
      if (!(children->layout->flags->data[id] & RANKED))
        return id;
    }
  return WK_NONE;
}

/* Pins the results that @old has pinned. */
void wk_layout_carry_results (WkLayout *layout, const WkLayout *old);
