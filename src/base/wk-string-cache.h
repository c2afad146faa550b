/* One thread's recent strings, in front of a shared pool: a hit takes no lock.
 * It compares the text itself, so equal hashes are never taken for equal strings. */

#pragma once

#include "wk-hash.h"
#include "wk-string-pool.h"

#define WK_STRING_CACHE_ENTRIES 4096

typedef struct
{
  guint32 id;
  guint32 length;
  char text[120]; /* longer strings are not cached */
} WkStringCacheEntry;

/* All zeroes but for the pool is an empty cache. */
typedef struct
{
  WkStringPool *pool;
  WkStringCacheEntry entries[WK_STRING_CACHE_ENTRIES];
} WkStringCache;

static inline WkStringCacheEntry *
wk_string_cache_entry (WkStringCache *cache, const char *text, gsize length)
{
  return &cache->entries[wk_text_hash (text, length) % WK_STRING_CACHE_ENTRIES];
}

static inline gboolean
wk_string_cache_entry_holds (const WkStringCacheEntry *entry, const char *text, gsize length)
{
  return entry->length == length && wk_text_equal (entry->text, text, length);
}

static inline void
wk_string_cache_entry_set (WkStringCacheEntry *entry, const char *text, gsize length, guint32 id)
{
  if (length > sizeof entry->text)
    return;
  entry->id = id;
  entry->length = length;
  memcpy (entry->text, text, length);
}

/* For a @text that its own @entry does not hold. */
guint32 wk_string_cache_miss (WkStringCache *cache,
                              WkStringCacheEntry *entry,
                              const char *text,
                              gsize length);

static inline guint32
wk_string_cache_add (WkStringCache *cache, const char *text, gsize length)
{
  WkStringCacheEntry *entry;

  if (length > sizeof entry->text)
    return wk_string_pool_add (cache->pool, text, length);
  entry = wk_string_cache_entry (cache, text, length);
  return G_LIKELY (wk_string_cache_entry_holds (entry, text, length))
             ? entry->id
             : wk_string_cache_miss (cache, entry, text, length);
}
