/* Gives each distinct string a small number. The text is in files, and so is the hash table
 * once it is large, so that a name for every event needs no more memory as a trace grows. */

#pragma once

#include "wk-file-writer.h"

typedef struct
{
  guint64 offset : 43; /* of its NUL-terminated text */
  guint64 length : 21;
} WkStringEntry;

/* Any thread may use a pool. Id 0 is the empty string. */
typedef struct WkStringPool WkStringPool;

/* It appends the WkStringEntry of every id to @entries, and their text to @bytes. Both are empty,
 * and nothing else uses them until the pool is freed. @folder is as for wk_file_open_unlinked ().
 */
WkStringPool *
wk_string_pool_new (WkFileWriter *entries, WkFileWriter *bytes, const char *folder, GError **error);
void wk_string_pool_free (WkStringPool *pool);

/* Returns the id of @text without its NULs and invalid UTF-8. After a failure, returns 0. */
guint32 wk_string_pool_add (WkStringPool *pool, const char *text, gsize length);
guint32 wk_string_pool_add_string (WkStringPool *pool, const char *text);

typedef struct
{
  const char *text;
  gsize length;

  /* The answer. */
  guint32 id;
  gboolean is_new;
} WkStringRequest;

/* As wk_string_pool_add () on each, but several times as fast for strings that are new. */
void wk_string_pool_add_all (WkStringPool *pool, WkStringRequest *requests, gsize count);

/* Returns a copy, since the pool's text moves as it grows. */
char *wk_string_pool_dup (WkStringPool *pool, guint32 id);

/* Reports a full disk. */
gboolean wk_string_pool_check (WkStringPool *pool, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkStringPool, wk_string_pool_free)
