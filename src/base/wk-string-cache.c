#include "wk-string-cache.h"

guint32
wk_string_cache_keep (WkStringCache *cache, const char *text, gsize length, guint32 id)
{
  const guint32 hash = wk_text_hash (text, length);
  const gsize home = hash % WK_STRING_CACHE_ENTRIES;

  if (length == 0 || length > G_MAXUINT8)
    return id;
  if (cache->n_units * WK_STRING_CACHE_UNIT + length > sizeof cache->texts)
    {
      memset (cache->entries, 0, sizeof cache->entries);
      cache->n_units = 0;
    }
  if (cache->entries[home].length > 0)
    cache->entries[home ^ 1] = cache->entries[home];
  cache->entries[home] =
      (WkStringCacheEntry){ id, cache->n_units, length, wk_string_cache_tag (hash) };
  memcpy (cache->texts + cache->n_units * WK_STRING_CACHE_UNIT, text, length);
  cache->n_units += (length + WK_STRING_CACHE_UNIT - 1) / WK_STRING_CACHE_UNIT;
  return id;
}
