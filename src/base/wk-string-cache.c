#include "wk-string-cache.h"

/* A string that is displaced moves to the neighbouring entry, so that two strings with one hash do
 * not keep evicting each other. */
guint32
wk_string_cache_miss (WkStringCache *cache,
                      WkStringCacheEntry *entry,
                      const char *text,
                      gsize length)
{
  WkStringCacheEntry *neighbour = &cache->entries[(entry - cache->entries) ^ 1];

  if (length == 0)
    return 0;
  if (wk_string_cache_entry_holds (neighbour, text, length))
    return neighbour->id;
  if (entry->length > 0)
    *neighbour = *entry;
  wk_string_cache_entry_set (entry, text, length, wk_string_pool_add (cache->pool, text, length));
  return entry->id;
}
