/* Lengauer and Tarjan's algorithm with path compression. A "vertex" is a reachable node's number in
 * the order of a depth-first search, so a dominator's is always the smaller. */

#include "wk-dominators.h"

#include "wk-bulk.h"

typedef struct
{
  guint32 semi;     /* its semidominator, so far */
  guint32 ancestor; /* at first its parent in the search */
  guint32 label;    /* the vertex of least .semi on the way up to .ancestor */
} Vertex;

typedef struct
{
  GCancellable *cancellable;
  guint32 count;
  guint32 *nodes; /* by vertex */
  Vertex *vertices;
  guint32 *firsts; /* as in a WkObjectGraph, of the edges into a vertex from later ones */
  guint32 *sources;
} Search;

/* Returns the vertex of each node, or WK_NONE. */
static guint32 *
number_nodes (const WkObjectGraph *graph, Search *search)
{
  guint32 *numbers = wk_bulk_new0 (guint32, graph->n_nodes);
  Vertex *vertices = search->vertices;

  memset (numbers, 0xff, graph->n_nodes * sizeof *numbers);
  numbers[0] = search->nodes[0] = 0;
  search->count = 1;
  /* Until the search ends, .label is a vertex's next edge. */
  vertices[0] = (Vertex){ 0, WK_NONE, graph->firsts[0] };
  for (guint32 at = 0; at != WK_NONE && !wk_is_cancelled_at (at, search->cancellable);)
    if (vertices[at].label == graph->firsts[search->nodes[at] + 1])
      {
        vertices[at].label = at;
        at = vertices[at].ancestor;
      }
    else
      {
        const guint32 node = graph->targets[vertices[at].label++];

        if (numbers[node] == WK_NONE)
          {
            vertices[search->count] = (Vertex){ at, at, graph->firsts[node] };
            search->nodes[search->count] = node;
            at = numbers[node] = search->count++;
          }
        else if (at < numbers[node])
          vertices[numbers[node]].semi = MIN (vertices[numbers[node]].semi, at);
      }
  return numbers;
}

/* Edges from earlier vertices are already in .semi, and none can lower that of a root. So most
 * edges of a heap need not be turned around. */
static void
place_sources (const WkObjectGraph *graph, Search *search, const guint32 *numbers)
{
  for (guint32 from = 0; from < search->count && !wk_is_cancelled_at (from, search->cancellable);
       from++)
    {
      const guint32 *edges = &graph->firsts[search->nodes[from]];

      for (guint32 edge = edges[0]; edge < edges[1]; edge++)
        {
          const guint32 to = numbers[graph->targets[edge]];

          if (to >= from || search->vertices[to].semi == 0)
            continue;
          if (search->sources == NULL)
            search->firsts[to]++;
          else
            search->sources[--search->firsts[to]] = from;
        }
    }
}

static void
search_graph (const WkObjectGraph *graph, Search *search)
{
  wk_autobulk guint32 *numbers = number_nodes (graph, search);

  search->firsts = wk_bulk_new0 (guint32, search->count + 1);
  place_sources (graph, search, numbers);
  for (guint32 vertex = 0; vertex < search->count; vertex++)
    search->firsts[vertex + 1] += search->firsts[vertex];
  search->sources = wk_bulk_new0 (guint32, search->firsts[search->count] + 1);
  place_sources (graph, search, numbers);
}

/* Returns the vertex of least .semi among @vertex and its ancestors above @limit, which are those
 * that have been dealt with. On the way up, each link is turned around to lead back down. */
static guint32
least_above (Vertex *vertices, guint32 vertex, guint32 limit)
{
  guint32 below = WK_NONE;

  while (vertices[vertex].ancestor > limit)
    {
      const guint32 above = vertices[vertex].ancestor;

      vertices[vertex].ancestor = below;
      below = vertex;
      vertex = above;
    }
  while (below != WK_NONE)
    {
      const Vertex *upper = &vertices[vertex];
      Vertex *lower = &vertices[below];

      vertex = below;
      below = lower->ancestor;
      lower->ancestor = upper->ancestor;
      if (vertices[upper->label].semi < vertices[lower->label].semi)
        lower->label = upper->label;
    }
  return vertices[vertex].label;
}

/* Returns the immediate dominator of each vertex, or NULL. */
static guint32 *
find_dominators (const Search *search)
{
  Vertex *vertices = search->vertices;
  /* Until a vertex is taken from its semidominator's list, this links it to the next there. */
  wk_autobulk guint32 *dominators = wk_bulk_new0 (guint32, search->count);
  wk_autobulk guint32 *lists = wk_bulk_new0 (guint32, search->count);

  for (guint32 at = search->count; at-- > 0;)
    {
      Vertex *vertex = &vertices[at];

      if (wk_is_cancelled_at (at, search->cancellable))
        return NULL;
      for (guint32 waiting = lists[at], next; waiting != 0; waiting = next)
        {
          const guint32 least = least_above (vertices, waiting, at);

          next = dominators[waiting];
          dominators[waiting] = vertices[least].semi < at ? least : at;
        }
      for (guint32 edge = search->firsts[at]; edge < search->firsts[at + 1]; edge++)
        {
          const guint32 least = least_above (vertices, search->sources[edge], at);

          vertex->semi = MIN (vertex->semi, vertices[least].semi);
        }
      if (at > 0)
        {
          dominators[at] = lists[vertex->semi];
          lists[vertex->semi] = at;
        }
    }
  for (guint32 at = 1; at < search->count; at++)
    if (dominators[at] != vertices[at].semi)
      dominators[at] = dominators[dominators[at]];
  return g_steal_pointer (&dominators);
}

/* A node in the preorder of the dominator tree, where all that it dominates follows it. */
typedef struct
{
  guint32 node;
  guint32 end;
} Subtree;

static Subtree *
lay_out_tree (const Search *search, const guint32 *dominators)
{
  Subtree *subtrees = wk_bulk_new0 (Subtree, search->count);
  /* How many each dominates; once it is laid out, where its next child goes. */
  wk_autobulk guint32 *places = wk_bulk_new0 (guint32, search->count);

  for (guint32 at = search->count; at-- > 1;)
    places[dominators[at]] += ++places[at];
  places[0] = 1;
  for (guint32 at = 1; at < search->count; at++)
    {
      const guint32 first = places[dominators[at]];

      places[dominators[at]] += places[at];
      subtrees[first] = (Subtree){ search->nodes[at], first + places[at] };
      places[at] = first + 1;
    }
  return subtrees;
}

static gint64 *
sum_by_class (const WkObjectGraph *graph, const Subtree *subtrees, guint32 count)
{
  gint64 *retained = g_new0 (gint64, graph->n_classes + 1);
  g_autofree guint32 *counted_to = g_new0 (guint32, graph->n_classes + 1);
  wk_autobulk gint64 *before = wk_bulk_new0 (gint64, count + 1);

  for (guint32 at = 1; at < count; at++)
    before[at + 1] = before[at] + graph->sizes[subtrees[at].node];
  for (guint32 at = 1; at < count; at++)
    {
      const guint32 class = graph->classes[subtrees[at].node];

      if (at < counted_to[class])
        continue;
      counted_to[class] = subtrees[at].end;
      retained[class] += before[subtrees[at].end] - before[at];
    }
  return retained;
}

gint64 *
wk_retained_by_class (const WkObjectGraph *graph, GCancellable *cancellable)
{
  wk_autobulk guint32 *nodes = wk_bulk_new0 (guint32, graph->n_nodes);
  Search search = { cancellable, .nodes = nodes,
                    .vertices = wk_bulk_new0 (Vertex, graph->n_nodes) };
  wk_autobulk guint32 *dominators = NULL;
  wk_autobulk Subtree *subtrees = NULL;

  search_graph (graph, &search);
  if (!g_cancellable_is_cancelled (cancellable))
    dominators = find_dominators (&search);
  wk_bulk_free (search.vertices);
  wk_bulk_free (search.firsts);
  wk_bulk_free (search.sources);
  if (dominators == NULL)
    return NULL;
  subtrees = lay_out_tree (&search, dominators);
  return sum_by_class (graph, subtrees, search.count);
}
