/* Millions of functions may tie in their figures, and to compare two names takes six scattered
 * loads. So many nodes are sorted by one 64-bit key at a time: each figure, and then eight bytes of
 * the name. Only those that still tie go on to the next key. */

#include "wk-calls-private.h"
#include "wk-radix.h"

/* So few nodes, or those that tie in so many keys, are sorted by comparing them. */
#define MOST_COMPARED 8
#define MOST_KEYS 32

#define AHEAD 16

enum
{
  KEY_CHOSEN, /* the figure that the order is named after */
  KEY_TOTAL,
  KEY_NAME, /* and each one after it */
};

typedef struct
{
  const WkCalls *calls;
  WkCallOrder order;
  const WkCallNode *nodes;
  const char **names; /* of the nodes; NULL if those are few */
} Sort;

static gint64
figure_of (const Sort *sort, guint32 id, guint key)
{
  const WkCallNode *node = &sort->nodes[id];

  if (key == KEY_TOTAL || sort->order == WK_CALLS_BY_TOTAL)
    return node->total;
  return sort->order == WK_CALLS_BY_SELF ? node->self : node->calls;
}

static const char *
name_of (const Sort *sort, guint32 id)
{
  return sort->names != NULL ? sort->names[id] : wk_calls_name (sort->calls, sort->nodes[id].name);
}

/* For a pass over @ids, of which it fetches later names ahead. */
static const char *
name_in_turn (const Sort *sort, const guint32 *ids, gsize i, gsize count)
{
  if (i + AHEAD < count)
    __builtin_prefetch (name_of (sort, ids[i + AHEAD]));
  return name_of (sort, ids[i]);
}

static int
compare_nodes (guint32 a, guint32 b, gpointer sort)
{
  for (guint key = KEY_CHOSEN; key < KEY_NAME; key++)
    if (figure_of (sort, a, key) != figure_of (sort, b, key))
      return figure_of (sort, a, key) > figure_of (sort, b, key) ? -1 : 1;
  return strcmp (name_of (sort, a), name_of (sort, b));
}

/* Returns how many bytes the names share, given that they share @known. */
static gsize
measure_prefix (const Sort *sort, const guint32 *ids, gsize count, gsize known)
{
  const char *first = name_of (sort, ids[0]);
  gsize shared = known + strlen (first + known);

  for (gsize i = 1; i < count && shared > known; i++)
    {
      const char *name = name_in_turn (sort, ids, i, count);
      gsize length = known;

      while (length < shared && name[length] == first[length])
        length++;
      shared = length;
    }
  return shared;
}

/* Such keys are in the order of strcmp (). The low byte is 0 if @text ends within them. */
static gint64
key_of_text (const char *text)
{
  guint64 bytes = 0;

  for (int shift = 56; shift >= 0 && *text != '\0'; shift -= 8)
    bytes |= (guint64) (guchar) *text++ << shift;
  return (gint64) (bytes ^ (guint64) G_MININT64);
}

/* Sorts @ids, which tie in all before @key and in @shared bytes of their names. @keys has room for
 * twice @count. */
static void
sort_ties (Sort *sort, guint32 *ids, WkRadixKey *keys, gsize count, guint key, gsize shared)
{
  if (count <= MOST_COMPARED || key == MOST_KEYS)
    {
      wk_bulk_sort (ids, count, compare_nodes, sort);
      return;
    }

  if (key >= KEY_NAME)
    shared = measure_prefix (sort, ids, count, shared);
  for (gsize i = 0; i < count; i++)
    {
      keys[i].key = key >= KEY_NAME ? key_of_text (name_in_turn (sort, ids, i, count) + shared)
                                    : ~figure_of (sort, ids[i], key);
      keys[i].item = ids[i];
    }
  wk_radix_sort (keys, count);
  for (gsize i = 0; i < count; i++)
    ids[i] = (guint32) keys[i].item;

  /* From the back, since sorting a run overwrites the keys after it. */
  for (gsize end = count, first; end > 0; end = first)
    {
      const gint64 tied = keys[end - 1].key;

      for (first = end - 1; first > 0 && keys[first - 1].key == tied;)
        first--;
      if (end - first > 1 && (key < KEY_NAME || (tied & 0xff) != 0))
        sort_ties (sort, ids + first, keys + first, end - first, key + 1,
                   key >= KEY_NAME ? shared + sizeof tied : 0);
    }
}

guint32 *
wk_order_nodes (const WkCalls *calls, WkCallOrder order, const WkCallNode *nodes, guint32 count)
{
  guint32 *ids = wk_bulk_new0 (guint32, count);
  const gboolean has_keys = count > MOST_COMPARED;
  wk_autobulk WkRadixKey *keys = has_keys ? wk_bulk_new0 (WkRadixKey, 2 * (gsize) count) : NULL;
  wk_autobulk const char **names = has_keys ? wk_bulk_new0 (const char *, count) : NULL;

  for (guint32 i = 0; i < count; i++)
    ids[i] = i;
  for (guint32 i = 0; has_keys && i < count; i++)
    names[i] = wk_calls_name (calls, nodes[i].name);
  sort_ties (&(Sort){ calls, order, nodes, names }, ids, keys, count,
             order == WK_CALLS_BY_TOTAL ? KEY_TOTAL : KEY_CHOSEN, 0);
  return ids;
}
