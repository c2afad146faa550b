/* Memory that is read at random. Once it is large, most reads would also miss the processor's table
 * of pages, so the kernel is asked for large ones. */

#pragma once

#include <glib.h>

#define WK_LARGE_PAGE ((gsize) 2 * 1024 * 1024)

/* Returns memory that starts at a line of the cache. Free it with g_aligned_free (). */
gpointer wk_alloc_for_random_access (gsize size);
