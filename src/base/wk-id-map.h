/* A map from 64-bit ids to 64-bit values, for lookups that happen at every event.
 * Open addressing with linear probing. A map of all zeroes is empty. */

#pragma once

#include <glib.h>

/* Not a value: what a lookup gives for an id that is absent. */
#define WK_ID_MAP_ABSENT G_MAXUINT64

typedef struct
{
  guint64 id;
  guint64 value;
} WkIdMapSlot;

typedef struct
{
  WkIdMapSlot *slots;
  gsize mask;
  gsize count;
  guint shift; /* leaves the top bits of a hash, which spread consecutive ids evenly */
} WkIdMap;

static inline gsize
wk_id_map_home (const WkIdMap *map, guint64 id)
{
  const guint64 golden_ratio = 0x9e3779b97f4a7c15;

  return (gsize) (((id ^ id >> 32) * golden_ratio) >> map->shift);
}

/* Returns the slot of @id, or the free one where it would go. The map has slots. */
static inline WkIdMapSlot *
wk_id_map_slot (const WkIdMap *map, guint64 id)
{
  gsize at = wk_id_map_home (map, id);

  while (map->slots[at].id != id && map->slots[at].value != WK_ID_MAP_ABSENT)
    at = (at + 1) & map->mask;
  return &map->slots[at];
}

static inline guint64
wk_id_map_get (const WkIdMap *map, guint64 id)
{
  return map->slots != NULL ? wk_id_map_slot (map, id)->value : WK_ID_MAP_ABSENT;
}

void wk_id_map_set (WkIdMap *map, guint64 id, guint64 value);

/* Removes @id, and returns what its value was. */
guint64 wk_id_map_take (WkIdMap *map, guint64 id);

void wk_id_map_clear (WkIdMap *map);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WkIdMap, wk_id_map_clear)
