/* Opens a trace: from its kept index if there is one, else by indexing it on all cores. */

#pragma once

#include "wk-trace.h"

typedef struct
{
  gboolean no_cache; /* index in unlinked files, and keep nothing */
  gboolean flushes;  /* take a large index to the disk while it is written; see wk-flush.h */
  /* The path of the methodMapping.txt that names a Matrix log's methods; other formats ignore it.
   * If NULL, one that lies beside the log, or in its archive, is used. */
  const char *mapping;

  /* Both may be NULL. They are called on loader threads, one call at a time. */

  /* Called often. @fraction is in [0, 1], or negative where the size is not known. */
  void (*progress) (double fraction, gpointer user_data);
  /* Called at most once, early, and only for a large file. Take a reference to keep @preview.
   * Its ids mean nothing in the whole trace; its times, tids and pids do. */
  void (*preview) (WkTrace *preview, gpointer user_data);
  gpointer user_data;
} WkLoadOptions;

/* Blocks until done. @path may be "-", and @options NULL. An error's message names the file. */
WkTrace *
wk_load (const char *path, const WkLoadOptions *options, GCancellable *cancellable, GError **error);

/* Whether the file is a methodMapping.txt, by its first bytes. It reads, so it is for a worker. */
gboolean wk_load_is_mapping (const char *path, GCancellable *cancellable);

/* Returns the path of the methodMapping.txt that lies beside the trace at @path, or NULL. */
char *wk_load_find_mapping (const char *path);

/* A translated sentence on what Wakeline opens, to follow an @error of wk_load (); or "" where it
 * would be beside the point. */
const char *wk_load_formats_hint (const GError *error);
