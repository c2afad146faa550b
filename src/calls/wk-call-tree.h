/* Top Down, Bottom Up and the flame charts: three shapes of one WkCalls, read in the same way.
 *
 * A node's children are made when they are first asked for, since a whole Bottom Up is quadratic in
 * the depth of the stacks. A tree is reference-counted, holds its WkCalls, and may be used from any
 * thread. Its nodes never move, and live as long as it does. */

#pragma once

#include "wk-calls.h"

typedef enum
{
  /* Children are callees. It is also the Flame Chart. */
  WK_TREE_TOP_DOWN,
  /* The root's children are all functions, and further children are callers. Every node holds the
   * part of the top function's figures that came through its chain of callers. A stack that holds
   * the function several times counts once, at the innermost. */
  WK_TREE_BOTTOM_UP,
  /* The inverted Flame Chart: Bottom Up with Self alone, so .self and .total are equal. */
  WK_TREE_INVERTED,
} WkTreeShape;

typedef struct WkCallNode WkCallNode;

/* Children, the column, is .total - .self. */
struct WkCallNode
{
  const WkCallNode *parent; /* NULL for the root, which stands for everything and has no name */
  WkStringId name;          /* see wk_calls_name (); WK_NONE for the root */
  WkStringId module;        /* one in which the function was seen, or 0 */
  guint32 depth;            /* 0 for the root */
  gboolean has_children;
  gint64 self;
  gint64 total;
  gint64 calls;  /* 0 unless the source is timed */
  gint64 offset; /* its left edge in a flame chart, from 0 to the root's total; 0 in Bottom Up */

  /* Private to the tree. */
  WkCallNode *children; /* a bulk block */
  guint32 n_children;
  guint32 first; /* its stack; or, where children are callers, its run of the tree's items */
  guint32 end;
};

/* In Top Down: a number up to info.n_stacks that is the same in every such tree of one WkCalls. */
static inline guint32
wk_call_node_stack (const WkCallNode *node)
{
  return node->first;
}

typedef struct WkCallTree WkCallTree;

/* Makes the root and its children. Fails only when cancelled. */
WkCallTree *
wk_call_tree_new (WkCalls *calls, WkTreeShape shape, GCancellable *cancellable, GError **error);

WkCallTree *wk_call_tree_ref (WkCallTree *tree);
void wk_call_tree_unref (WkCallTree *tree);

WkCalls *wk_call_tree_calls (const WkCallTree *tree);
WkTreeShape wk_call_tree_shape (const WkCallTree *tree);
const WkCallNode *wk_call_tree_root (const WkCallTree *tree);

/* Returns an array of @count nodes, the largest total first, then by name. The first call for a
 * node takes time in proportion to the stacks merged in it; later ones take none. */
const WkCallNode *wk_call_tree_children (WkCallTree *tree, const WkCallNode *node, guint *count);

/* Returns the child of @node called @name, or NULL: for keeping a place across trees. */
const WkCallNode *wk_call_tree_child (WkCallTree *tree, const WkCallNode *node, WkStringId name);

/* Returns: (transfer full): the functions from @node to the root, a line each, with the innermost
 * first in every shape. */
char *wk_call_tree_stack_text (const WkCallTree *tree, const WkCallNode *node);

/* ---- Walking once ---- */

typedef enum
{
  WK_CALLS_BY_TOTAL, /* the only order in which .offset means anything */
  WK_CALLS_BY_SELF,
  WK_CALLS_BY_COUNT,
} WkCallOrder;

typedef enum
{
  WK_VISIT_DESCEND,
  WK_VISIT_SKIP, /* its children */
  WK_VISIT_STOP,
} WkVisit;

/* It may ask for the children of @node, and no others. @node lives until the walk leaves its
 * parent. */
typedef WkVisit (*WkCallVisitor) (WkCallTree *tree, const WkCallNode *node, gpointer user_data);

/* Visits a tree of @calls in pre-order, from its root, and frees what it has passed: a whole Bottom
 * Up takes no more memory than one branch. Fails only when cancelled. */
gboolean wk_calls_walk (WkCalls *calls,
                        WkTreeShape shape,
                        WkCallOrder order,
                        WkCallVisitor visit,
                        gpointer user_data,
                        GCancellable *cancellable,
                        GError **error);

/* ---- Searching ---- */

/* The functions of a WkCalls whose name holds a text, as a plain WkPattern finds it. It is
 * immutable and reference-counted, and serves every tree of that WkCalls. */
typedef struct WkCallSearch WkCallSearch;

/* Fails only when cancelled. */
WkCallSearch *
wk_call_search_new (WkCalls *calls, const char *text, GCancellable *cancellable, GError **error);

WkCallSearch *wk_call_search_ref (WkCallSearch *search);
void wk_call_search_unref (WkCallSearch *search);

/* One lookup, for painting. */
gboolean wk_call_search_matches (const WkCallSearch *search, WkStringId name);

/* The sum of the stacks that hold a match, each once. The matched share is this over info.total. */
gint64 wk_call_search_total (const WkCallSearch *search);

guint wk_call_search_n_functions (const WkCallSearch *search);

typedef enum
{
  WK_MATCH_HERE = 1 << 0,
  WK_MATCH_BELOW = 1 << 1, /* a node under it matches, whether or not that has been made yet */
  WK_MATCH_ABOVE = 1 << 2, /* a node between it and the root matches */
} WkMatchFlags;

/* A filtered tree shows the nodes for which this is not 0. */
WkMatchFlags
wk_call_tree_match (WkCallTree *tree, const WkCallNode *node, const WkCallSearch *search);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkCallTree, wk_call_tree_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkCallSearch, wk_call_search_unref)
