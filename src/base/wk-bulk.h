/* Arrays that grow with the trace. They are on the heap while they and their sum are small, and
 * else in unlinked files, which the kernel can page out.
 *
 * Use them in code that has no way to fail: on a full disk they fall back on the heap. Where that
 * should be an error instead, use wk-scratch.h.
 *
 * A block is a plain pointer, and NULL is an empty one. Any thread may make or free one. */

#pragma once

#include <glib.h>

/* Returns a block of zeroes. */
gpointer wk_bulk_alloc (gsize size);
void wk_bulk_free (gpointer block);

#define wk_bulk_new0(type, count) ((type *) wk_bulk_alloc (sizeof (type) * (gsize) (count)))

/* Returns @block, perhaps moved, with what it held and room for @size bytes. It takes more than is
 * asked for, so it may be called for each element that is added. */
gpointer wk_bulk_reserve (gpointer block, gsize size);

/* Adds @value to an @array of @count elements. It sets both, and evaluates them more than once. */
#define wk_bulk_append(array, count, value)                                                        \
  G_STMT_START                                                                                     \
  {                                                                                                \
    (array) = wk_bulk_reserve ((gpointer) (array), ((gsize) (count) + 1) * sizeof *(array));       \
    (array)[(count)++] = (value);                                                                  \
  }                                                                                                \
  G_STMT_END

typedef int (*WkCompareIds) (guint32 first, guint32 second, gpointer user_data);

/* Keeps the order of ties. GLib's sorts would take as much again from the heap. */
void wk_bulk_sort (guint32 *ids, gsize count, WkCompareIds compare, gpointer user_data);

static inline void
wk_bulk_cleanup (void *variable)
{
  wk_bulk_free (*(gpointer *) variable);
}

/* As g_autofree. */
#define wk_autobulk __attribute__ ((cleanup (wk_bulk_cleanup)))
