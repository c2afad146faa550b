/* Top Down reads the table of paths as it is. The other shapes keep an item for each path, and a
 * node is a run of those: making its children moves each item on to its caller, and sorts the run
 * by that caller's name. So however much is opened, there is one item for a path. */

#include "wk-calls-private.h"
#include "wk-release.h"

#define USUAL_CHILDREN 8

typedef struct
{
  WkPathId path;
  WkPathId caller; /* as far up its stack as has been opened */
} Item;

struct WkCallTree
{
  WkCalls *calls;
  WkTreeShape shape;
  WkCallOrder order;
  WkCallNode root;
  GMutex lock; /* for making children, and for the items */

  /* Bulk blocks. */
  Item *items;
  gint64 *parts; /* in Bottom Up, by path: its total less that of further calls of its function */
  guint32 *seen_at; /* by name, while a node is opened: 1 + its place among the children; else 0 */
};

/* ---- Making children ---- */

/* A node's children, before they are put in order. */
typedef struct
{
  WkCallNode *nodes; /* a bulk block */
  guint32 count;
} Draft;

static void
clear_draft (Draft *draft)
{
  wk_bulk_free (draft->nodes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Draft, clear_draft)

static void
add_callees (const WkCallTree *tree, const WkCallNode *node, Draft *children)
{
  const WkPath *paths = tree->calls->paths;

  for (WkPathId id = paths[node->first].first_child; id != WK_ROOT_PATH;
       id = paths[id].next_sibling)
    {
      const WkPath *path = &paths[id];
      const WkCallNode child = {
        .name = path->name,
        .module = path->module,
        .has_children = path->first_child != WK_ROOT_PATH,
        .self = path->self,
        .total = path->total,
        .calls = path->calls,
        .first = id,
      };

      wk_bulk_append (children->nodes, children->count, child);
    }
}

/* Adds @item to the child for its caller, whose .end counts its items for now. */
static guint32
count_item (WkCallTree *tree, const Item *item, Draft *children)
{
  const WkPath *path = &tree->calls->paths[item->path];
  const WkPath *caller = &tree->calls->paths[item->caller];
  guint32 *seen_at = &tree->seen_at[caller->name];
  WkCallNode *child;

  if (*seen_at == 0)
    {
      const WkCallNode added = { .name = caller->name, .module = caller->module };

      wk_bulk_append (children->nodes, children->count, added);
      *seen_at = children->count;
    }
  child = &children->nodes[*seen_at - 1];
  child->has_children |= caller->parent != WK_ROOT_PATH;
  child->self += path->self;
  child->total += tree->parts != NULL ? tree->parts[item->path] : path->self;
  child->calls += path->calls;
  child->end++;
  return *seen_at - 1;
}

/* Gives each child an empty run, with room for its items. Returns the end of the last room. */
static guint32
make_room (WkCallTree *tree, guint32 next, Draft *children)
{
  for (guint32 i = 0; i < children->count; i++)
    {
      WkCallNode *child = &children->nodes[i];

      tree->seen_at[child->name] = 0;
      child->first = next;
      next += child->end;
      child->end = child->first;
    }
  return next;
}

/* Makes the items, already sorted by their function. */
static gboolean
add_functions (WkCallTree *tree, Draft *children, GCancellable *cancellable, GError **error)
{
  const WkCalls *calls = tree->calls;
  wk_autobulk guint32 *places = wk_bulk_new0 (guint32, calls->n_paths);

  tree->seen_at = wk_bulk_new0 (guint32, calls->info.trace->n_strings + 1);
  for (WkPathId id = WK_ROOT_PATH + 1; id < calls->n_paths; id++)
    {
      const gboolean counts = tree->parts != NULL
                                  ? tree->parts[id] > 0 || calls->paths[id].calls > 0
                                  : calls->paths[id].self > 0;

      if (wk_calls_cancelled (id - 1, cancellable, error))
        return FALSE;
      places[id] = counts ? count_item (tree, &(Item){ id, id }, children) : WK_NONE;
    }
  tree->root.end = make_room (tree, 0, children);
  tree->items = wk_bulk_new0 (Item, tree->root.end);
  for (WkPathId id = WK_ROOT_PATH + 1; id < calls->n_paths; id++)
    if (places[id] != WK_NONE)
      tree->items[children->nodes[places[id]].end++] = (Item){ id, id };
  return TRUE;
}

static void
add_callers (WkCallTree *tree, const WkCallNode *node, Draft *children)
{
  const guint32 count = node->end - node->first;
  wk_autobulk Item *items = wk_bulk_new0 (Item, count);
  wk_autobulk guint32 *places = wk_bulk_new0 (guint32, count);
  guint32 rest;

  for (guint32 i = 0; i < count; i++)
    {
      items[i] = tree->items[node->first + i];
      items[i].caller = tree->calls->paths[items[i].caller].parent;
      places[i] =
          items[i].caller != WK_ROOT_PATH ? count_item (tree, &items[i], children) : WK_NONE;
    }
  /* Stacks that have no further caller go last, in no child's run. */
  rest = make_room (tree, node->first, children);
  for (guint32 i = 0; i < count; i++)
    tree->items[places[i] != WK_NONE ? children->nodes[places[i]].end++ : rest++] = items[i];
}

static void
adopt_children (const WkCallTree *tree, WkCallNode *node, const Draft *children)
{
  const guint32 count = children->count;
  wk_autobulk guint32 *order = wk_order_nodes (tree->calls, tree->order, children->nodes, count);
  WkCallNode *block = count > 0 ? wk_bulk_new0 (WkCallNode, count) : NULL;
  gint64 offset = node->offset;

  for (guint32 i = 0; i < count; i++)
    {
      block[i] = children->nodes[order[i]];
      block[i].parent = node;
      block[i].depth = node->depth + 1;
      block[i].offset = offset;
      offset += tree->shape != WK_TREE_BOTTOM_UP ? block[i].total : 0;
    }
  node->n_children = count;
  g_atomic_pointer_set (&node->children, block);
}

static gboolean
open_node (WkCallTree *tree, WkCallNode *node, GCancellable *cancellable, GError **error)
{
  g_auto (Draft) children = { wk_bulk_new0 (WkCallNode, USUAL_CHILDREN) };

  if (tree->shape == WK_TREE_TOP_DOWN)
    add_callees (tree, node, &children);
  else if (node->parent != NULL)
    add_callers (tree, node, &children);
  else if (!add_functions (tree, &children, cancellable, error))
    return FALSE;
  adopt_children (tree, node, &children);
  return TRUE;
}

/* ---- The tree ---- */

/* Gives each stack's value to the innermost call of each function in it. */
static gboolean
find_parts (WkCallTree *tree, GCancellable *cancellable, GError **error)
{
  const WkPath *paths = tree->calls->paths;
  /* By name, its innermost open call; and by depth, the one that this took the place of. */
  wk_autobulk WkPathId *open = wk_bulk_new0 (WkPathId, tree->calls->info.trace->n_strings + 1);
  wk_autobulk WkPathId *outer = wk_bulk_new0 (WkPathId, tree->calls->info.depth + 1);
  WkPathId id = paths[WK_ROOT_PATH].first_child;

  tree->parts = wk_bulk_new0 (gint64, tree->calls->n_paths);
  for (guint64 step = 0; id != WK_ROOT_PATH; step++)
    {
      const WkPath *path = &paths[id];

      if (wk_calls_cancelled (step, cancellable, error))
        return FALSE;
      tree->parts[id] = path->total;
      if (open[path->name] != WK_ROOT_PATH)
        tree->parts[open[path->name]] -= path->total;
      outer[path->depth] = open[path->name];
      open[path->name] = id;

      for (id = path->first_child; id == WK_ROOT_PATH && path != paths; path = &paths[path->parent])
        {
          open[path->name] = outer[path->depth];
          id = path->next_sibling;
        }
    }
  return TRUE;
}

static WkCallTree *
new_tree (
    WkCalls *calls, WkTreeShape shape, WkCallOrder order, GCancellable *cancellable, GError **error)
{
  g_autoptr (WkCallTree) tree = g_atomic_rc_box_new0 (WkCallTree);

  tree->calls = wk_calls_ref (calls);
  tree->shape = shape;
  tree->order = order;
  tree->root = (WkCallNode){ .name = WK_NONE, .total = calls->info.total };
  g_mutex_init (&tree->lock);

  if (shape == WK_TREE_BOTTOM_UP && !find_parts (tree, cancellable, error))
    return NULL;
  if (!open_node (tree, &tree->root, cancellable, error))
    return NULL;
  tree->root.has_children = tree->root.n_children > 0;
  return g_steal_pointer (&tree);
}

WkCallTree *
wk_call_tree_new (WkCalls *calls, WkTreeShape shape, GCancellable *cancellable, GError **error)
{
  return new_tree (calls, shape, WK_CALLS_BY_TOTAL, cancellable, error);
}

WkCallTree *
wk_call_tree_ref (WkCallTree *tree)
{
  return g_atomic_rc_box_acquire (tree);
}

/* Frees the children of @node, which have none of their own, and of each node that it is the last
 * under. Returns the next node in pre-order, or NULL. */
static WkCallNode *
leave (WkCallNode *node)
{
  for (;;)
    {
      WkCallNode *parent = (WkCallNode *) node->parent;

      g_clear_pointer (&node->children, wk_bulk_free);
      if (parent == NULL)
        return NULL;
      if (node + 1 < parent->children + parent->n_children)
        return node + 1;
      node = parent;
    }
}

static void
clear_tree (gpointer data)
{
  WkCallTree *tree = data;

  wk_calls_unref (tree->calls);
  g_mutex_clear (&tree->lock);
  for (WkCallNode *node = &tree->root; node != NULL;)
    node = node->children != NULL ? node->children : leave (node);
  wk_bulk_free (tree->items);
  wk_bulk_free (tree->parts);
  wk_bulk_free (tree->seen_at);
}

static void
release_tree (gpointer tree)
{
  g_atomic_rc_box_release_full (tree, clear_tree);
}

void
wk_call_tree_unref (WkCallTree *tree)
{
  wk_release (tree, release_tree);
}

WkCalls *
wk_call_tree_calls (const WkCallTree *tree)
{
  return tree->calls;
}

WkTreeShape
wk_call_tree_shape (const WkCallTree *tree)
{
  return tree->shape;
}

const WkCallNode *
wk_call_tree_root (const WkCallTree *tree)
{
  return &tree->root;
}

/* ---- Walking ---- */

const WkCallNode *
wk_call_tree_children (WkCallTree *tree, const WkCallNode *node, guint *count)
{
  WkCallNode *own = (WkCallNode *) node;

  if (node->has_children && g_atomic_pointer_get (&own->children) == NULL)
    {
      g_mutex_lock (&tree->lock);
      if (node->children == NULL)
        open_node (tree, own, NULL, NULL);
      g_mutex_unlock (&tree->lock);
    }
  *count = node->n_children;
  return node->children;
}

const WkCallNode *
wk_call_tree_child (WkCallTree *tree, const WkCallNode *node, WkStringId name)
{
  guint count;
  const WkCallNode *children = wk_call_tree_children (tree, node, &count);

  for (guint i = 0; i < count; i++)
    if (children[i].name == name)
      return &children[i];
  return NULL;
}

gboolean
wk_calls_walk (WkCalls *calls,
               WkTreeShape shape,
               WkCallOrder order,
               WkCallVisitor visit,
               gpointer user_data,
               GCancellable *cancellable,
               GError **error)
{
  g_autoptr (WkCallTree) tree = new_tree (calls, shape, order, cancellable, error);
  WkCallNode *node = tree != NULL ? &tree->root : NULL;
  guint count;

  while (node != NULL && !g_cancellable_set_error_if_cancelled (cancellable, error))
    {
      const WkVisit next = visit (tree, node, user_data);

      if (next == WK_VISIT_STOP)
        return TRUE;
      node = next == WK_VISIT_DESCEND && node->has_children
                 ? (WkCallNode *) wk_call_tree_children (tree, node, &count)
                 : leave (node);
    }
  return tree != NULL && node == NULL;
}

char *
wk_call_tree_stack_text (const WkCallTree *tree, const WkCallNode *node)
{
  const guint depth = node->depth;
  g_autofree const char **names = g_new0 (const char *, depth + 1);

  for (; node->parent != NULL; node = node->parent)
    names[tree->shape == WK_TREE_TOP_DOWN ? depth - node->depth : node->depth - 1] =
        wk_calls_name (tree->calls, node->name);
  return g_strjoinv ("\n", (char **) names);
}

/* ---- Searching ---- */

static WkMatchFlags
match_callers (WkCallTree *tree, const WkCallNode *node, const WkCallSearch *search)
{
  WkMatchFlags flags = 0;

  g_mutex_lock (&tree->lock);
  for (guint32 i = node->first; i < node->end && !(flags & WK_MATCH_BELOW); i++)
    {
      const WkPathId path = tree->items[i].path;
      /* Where in that stack the node is. */
      const guint32 depth = tree->calls->paths[path].depth + 1 - node->depth;

      flags |= search->matches[path].innermost > depth ? WK_MATCH_ABOVE : 0;
      flags |= search->matches[path].outermost < depth ? WK_MATCH_BELOW : 0;
    }
  g_mutex_unlock (&tree->lock);
  return flags;
}

WkMatchFlags
wk_call_tree_match (WkCallTree *tree, const WkCallNode *node, const WkCallSearch *search)
{
  const WkMatchFlags here = wk_call_search_matches (search, node->name) ? WK_MATCH_HERE : 0;

  g_return_val_if_fail (search->calls == tree->calls, 0);

  if (tree->shape != WK_TREE_TOP_DOWN)
    return here | match_callers (tree, node, search);
  return here | (search->matches[node->first].outermost < node->depth ? WK_MATCH_ABOVE : 0) |
         (search->matches[node->first].is_below ? WK_MATCH_BELOW : 0);
}
