/* One thread's recent strings, in front of a shared pool: a hit takes no lock.
 * It compares the text itself, so equal hashes are never taken for equal strings.
 *
 * A load streams so much through the processor's cache that this stays there only if it is dense.
 * So entries are small, and their texts lie end to end. When those fill their room, all are
 * forgotten. */

#pragma once

#include "wk-hash.h"
#include "wk-string-pool.h"

#define WK_STRING_CACHE_ENTRIES 8192
#define WK_STRING_CACHE_UNIT ((gsize) 4)

typedef struct
{
  guint32 id;
  guint16 at;    /* in units */
  guint8 length; /* longer strings are not cached */
  guint8 tag;    /* further bits of the hash, which spare most misses a look at the text */
} WkStringCacheEntry;

/* All zeroes but for the pool is an empty cache. */
typedef struct
{
  WkStringPool *pool;
  gsize n_units;
  WkStringCacheEntry entries[WK_STRING_CACHE_ENTRIES];
  char texts[G_MAXUINT16 * WK_STRING_CACHE_UNIT];
} WkStringCache;

static inline guint8
wk_string_cache_tag (guint32 hash)
{
  return hash >> 24;
}

/* Returns the id of @text, or 0 if it is not cached. It may be in either of two neighbouring
 * entries, so that two strings with one home, but not one tag, can both stay. */
G_ALWAYS_INLINE static inline guint32
wk_string_cache_find (const WkStringCache *cache, const char *text, gsize length)
{
  const guint32 hash = wk_text_hash (text, length);
  const guint8 tag = wk_string_cache_tag (hash);
  const gsize home = hash % WK_STRING_CACHE_ENTRIES;
  const WkStringCacheEntry *entry = &cache->entries[home ^ (cache->entries[home].tag != tag)];

  return G_LIKELY (entry->tag == tag && entry->length == length &&
                   wk_text_equal (cache->texts + entry->at * WK_STRING_CACHE_UNIT, text, length))
             ? entry->id
             : 0;
}

/* Remembers that @text is @id, and returns that. */
guint32 wk_string_cache_keep (WkStringCache *cache, const char *text, gsize length, guint32 id);

static inline guint32
wk_string_cache_add (WkStringCache *cache, const char *text, gsize length)
{
  const guint32 id = wk_string_cache_find (cache, text, length);

  if (G_LIKELY (id != 0) || length == 0)
    return id;
  return wk_string_cache_keep (cache, text, length, wk_string_pool_add (cache->pool, text, length));
}
