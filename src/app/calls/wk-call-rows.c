#include "wk-call-rows.h"

#include "wk-bulk.h"
#include "wk-three-way.h"

/* Rows open by themselves, towards matches or along only children, while there are fewer. */
#define MAX_ROWS_FOR_MATCHES 2000
#define MAX_ROWS_FOR_ONLY_CHILDREN 12

typedef struct
{
  const WkRowsSpec *spec;
  GHashTable *expanded; /* a set of nodes */
  const WkCallNode *cursor;
  gboolean opens_by_itself;
  const WkCallNode **pending; /* a bulk block: a stack of the nodes that are still to be listed */
  guint n_pending;
} Lister;

/* The children of a node that pass the filter, in the spec's order. */
typedef struct
{
  const WkRowsSpec *spec;
  const WkCallNode *all;
  guint32 *order; /* a bulk block of places in .all */
  guint count;
} Children;

static void
clear_children (Children *children)
{
  wk_bulk_free (children->order);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Children, clear_children)

gint64
wk_call_node_value (const WkCallNode *node, WkCallKey key)
{
  switch (key)
    {
    case WK_BY_SELF:
      return node->self;
    case WK_BY_CHILDREN:
      return node->total - node->self;
    case WK_BY_CALLS:
      return node->calls;
    default:
      return node->total;
    }
}

void
wk_rows_spec_clear (WkRowsSpec *spec)
{
  g_clear_pointer (&spec->tree, wk_call_tree_unref);
  g_clear_pointer (&spec->search, wk_call_search_unref);
}

void
wk_rows_spec_copy (WkRowsSpec *spec, const WkRowsSpec *source)
{
  WkRowsSpec old = *spec;

  *spec = *source;
  if (spec->tree != NULL)
    wk_call_tree_ref (spec->tree);
  if (spec->search != NULL)
    wk_call_search_ref (spec->search);
  wk_rows_spec_clear (&old);
}

/* Finds the like of each row of @old in the new tree, by its path of names. */
static void
carry_over (Lister *lister, const WkCallRows *old, guint cursor)
{
  WkCallTree *tree = lister->spec->tree;
  g_autoptr (GPtrArray) path = g_ptr_array_new ();

  g_ptr_array_add (path, (gpointer) wk_call_tree_root (tree));
  for (guint i = 0; i < old->count; i++)
    {
      const WkCallRow *row = &old->rows[i];
      const WkCallNode *like = row->node;

      if (!row->expanded && i != cursor)
        continue;
      g_ptr_array_set_size (path, (int) row->node->depth);
      if (tree != old->spec.tree)
        {
          const WkCallNode *parent = path->pdata[path->len - 1];

          like = parent != NULL ? wk_call_tree_child (tree, parent, row->node->name) : NULL;
        }
      g_ptr_array_add (path, (gpointer) like);
      if (like != NULL && row->expanded)
        g_hash_table_add (lister->expanded, (gpointer) like);
      if (i == cursor)
        lister->cursor = like;
    }
}

static gboolean
is_top_down (const WkRowsSpec *spec)
{
  return wk_call_tree_shape (spec->tree) == WK_TREE_TOP_DOWN;
}

/* Bottom Up lists every function, so there the filter picks among those and leaves callers alone.
 */
static gboolean
passes (const WkRowsSpec *spec, const WkCallNode *node)
{
  if (spec->search == NULL)
    return TRUE;
  if (!is_top_down (spec))
    return node->depth > 1 || wk_call_search_matches (spec->search, node->name);
  return wk_call_tree_match (spec->tree, node, spec->search) != 0;
}

/* Equal rows stay in the tree's order. */
static int
compare_nodes (guint32 first, guint32 second, gpointer user_data)
{
  const Children *children = user_data;
  const WkRowsSpec *spec = children->spec;
  const WkCallNode *a = &children->all[first];
  const WkCallNode *b = &children->all[second];
  const WkCalls *calls = wk_call_tree_calls (spec->tree);
  const gint64 left = wk_call_node_value (a, spec->key);
  const gint64 right = wk_call_node_value (b, spec->key);
  const int order = spec->key == WK_BY_NAME ? g_ascii_strcasecmp (wk_calls_name (calls, a->name),
                                                                  wk_calls_name (calls, b->name))
                                            : WK_THREE_WAY (left, right);

  return spec->descending ? -order : order;
}

static Children
list_children (const WkRowsSpec *spec, const WkCallNode *node)
{
  guint count;
  Children children = { spec, wk_call_tree_children (spec->tree, node, &count) };

  for (guint32 i = 0; i < count; i++)
    if (passes (spec, &children.all[i]))
      wk_bulk_append (children.order, children.count, i);
  if (spec->key != WK_BY_TOTAL || !spec->descending)
    wk_bulk_sort (children.order, children.count, compare_nodes, &children);
  return children;
}

/* Heavy is by Total, but in a Bottom Up that is sorted by Self, by that. */
static void
expand_heaviest (Lister *lister, GCancellable *cancellable)
{
  WkRowsSpec by_weight = *lister->spec;
  const WkCallNode *node =
      lister->cursor != NULL ? lister->cursor : wk_call_tree_root (by_weight.tree);

  if (is_top_down (&by_weight) || by_weight.key != WK_BY_SELF)
    by_weight.key = WK_BY_TOTAL;
  by_weight.descending = TRUE;
  while (!g_cancellable_is_cancelled (cancellable))
    {
      g_auto (Children) children = list_children (&by_weight, node);

      if (children.count == 0)
        break;
      g_hash_table_add (lister->expanded, (gpointer) node);
      node = &children.all[children.order[0]];
    }
  lister->cursor = node;
}

static void
apply_change (Lister *lister, WkRowsChange change, GCancellable *cancellable)
{
  if (change == WK_ROWS_EXPAND && lister->cursor != NULL)
    g_hash_table_add (lister->expanded, (gpointer) lister->cursor);
  else if (change == WK_ROWS_COLLAPSE)
    g_hash_table_remove (lister->expanded, lister->cursor);
  else if (change == WK_ROWS_EXPAND_HEAVIEST)
    expand_heaviest (lister, cancellable);
  else if (change == WK_ROWS_COLLAPSE_ALL)
    {
      g_hash_table_remove_all (lister->expanded);
      lister->cursor = NULL;
    }
}

static gboolean
is_expanded (const Lister *lister, const WkCallNode *node, guint n_rows)
{
  const WkRowsSpec *spec = lister->spec;

  if (!node->has_children || g_hash_table_contains (lister->expanded, node))
    return node->has_children;
  if (!lister->opens_by_itself)
    return FALSE;
  if (spec->search == NULL)
    return lister->n_pending == 0 && n_rows < MAX_ROWS_FOR_ONLY_CHILDREN &&
           node->total == node->parent->total - node->parent->self;
  return n_rows < MAX_ROWS_FOR_MATCHES &&
         wk_call_tree_match (spec->tree, node, spec->search) == WK_MATCH_BELOW;
}

static void
push_children (Lister *lister, const WkCallNode *node)
{
  g_auto (Children) children = list_children (lister->spec, node);

  for (guint i = children.count; i-- > 0;)
    wk_bulk_append (lister->pending, lister->n_pending, &children.all[children.order[i]]);
}

WkCallRows *
wk_call_rows_new (const WkRowsSpec *spec,
                  const WkCallRows *old,
                  guint cursor,
                  WkRowsChange change,
                  GCancellable *cancellable)
{
  g_autoptr (GHashTable) expanded = g_hash_table_new (NULL, NULL);
  WkCallRows *rows = g_atomic_rc_box_new0 (WkCallRows);
  Lister lister = { spec, expanded };

  wk_rows_spec_copy (&rows->spec, spec);
  rows->cursor = WK_NONE;
  lister.opens_by_itself = is_top_down (spec) && (old == NULL || old->spec.tree != spec->tree ||
                                                  old->spec.search != spec->search);
  if (old != NULL)
    carry_over (&lister, old, cursor);
  apply_change (&lister, change, cancellable);

  push_children (&lister, wk_call_tree_root (spec->tree));
  while (lister.n_pending > 0 && !g_cancellable_is_cancelled (cancellable))
    {
      WkCallRow row = { lister.pending[--lister.n_pending] };

      row.expanded = is_expanded (&lister, row.node, rows->count);
      if (row.node == lister.cursor)
        rows->cursor = rows->count;
      wk_bulk_append (rows->rows, rows->count, row);
      if (row.expanded)
        push_children (&lister, row.node);
    }
  wk_bulk_free ((gpointer) lister.pending);
  if (g_cancellable_is_cancelled (cancellable))
    g_clear_pointer (&rows, wk_call_rows_unref);
  return rows;
}

WkCallRows *
wk_call_rows_ref (WkCallRows *rows)
{
  return g_atomic_rc_box_acquire (rows);
}

static void
clear_rows (gpointer data)
{
  WkCallRows *rows = data;

  wk_bulk_free (rows->rows);
  wk_rows_spec_clear (&rows->spec);
}

void
wk_call_rows_unref (WkCallRows *rows)
{
  g_atomic_rc_box_release_full (rows, clear_rows);
}
