#include "wk-id-map.h"

#include "wk-bulk.h"
#include "wk-large-pages.h"

#define FIRST_SIZE 4

/* A collision costs a mispredicted branch, so a map that is neither one of many tiny ones nor too
 * large for the cache is kept emptier. */
#define LEAST_SPARSE_SIZE 32
#define MOST_SPARSE_SIZE 4096

/* A larger map is in bulk, so that none keeps more than 16 MiB of memory. */
#define MOST_HELD_SIZE ((gsize) 1 << 20)

static void
free_slots (WkIdMapSlot *slots, gsize size)
{
  if (size > MOST_HELD_SIZE)
    wk_bulk_free (slots);
  else
    g_aligned_free (slots);
}

static gboolean
is_full (const WkIdMap *map)
{
  const gboolean is_sparse = map->mask >= LEAST_SPARSE_SIZE - 1 && map->mask < MOST_SPARSE_SIZE;

  return map->count >= map->mask / (is_sparse ? 8 : 2);
}

static void
grow (WkIdMap *map)
{
  WkIdMapSlot *old = map->slots;
  gsize old_size = old != NULL ? map->mask + 1 : 0;
  gsize size = MAX (FIRST_SIZE, old_size * 2);

  map->slots = size > MOST_HELD_SIZE ? wk_bulk_new0 (WkIdMapSlot, size)
                                     : wk_alloc_for_random_access (size * sizeof (WkIdMapSlot));
  map->mask = size - 1;
  map->shift = __builtin_clzll (map->mask);
  memset (map->slots, 0xff, size * sizeof (WkIdMapSlot));
  for (gsize i = 0; i < old_size; i++)
    if (old[i].value != WK_ID_MAP_ABSENT)
      *wk_id_map_slot (map, old[i].id) = old[i];
  free_slots (old, old_size);
}

void
wk_id_map_set (WkIdMap *map, guint64 id, guint64 value)
{
  WkIdMapSlot *slot;

  if (is_full (map))
    grow (map);
  slot = wk_id_map_slot (map, id);
  map->count += slot->value == WK_ID_MAP_ABSENT;
  *slot = (WkIdMapSlot){ id, value };
}

guint64
wk_id_map_take (WkIdMap *map, guint64 id)
{
  guint64 value = wk_id_map_get (map, id);
  gsize hole;

  if (value == WK_ID_MAP_ABSENT)
    return value;

  /* Whatever was pushed past the hole moves back into it, so that no probe stops short. */
  hole = wk_id_map_slot (map, id) - map->slots;
  for (gsize at = (hole + 1) & map->mask; map->slots[at].value != WK_ID_MAP_ABSENT;
       at = (at + 1) & map->mask)
    if (((at - wk_id_map_home (map, map->slots[at].id)) & map->mask) >= ((at - hole) & map->mask))
      {
        map->slots[hole] = map->slots[at];
        hole = at;
      }
  map->slots[hole].value = WK_ID_MAP_ABSENT;
  map->count--;
  return value;
}

void
wk_id_map_clear (WkIdMap *map)
{
  free_slots (map->slots, map->mask + 1);
  *map = (WkIdMap){ 0 };
}
