/* A stable external sort of fixed-size items that start with a gint64 key. It sorts runs in a
 * bounded buffer, spills them to unlinked files, and merges them. Each file is dropped once its
 * items are out, so that what is made of them can have its place in the page cache. */

#pragma once

#include <gio/gio.h>

#include "wk-radix.h"

typedef struct WkSorter WkSorter;

/* @item_size is as for wk-delta.h. The buffer holds @run_items. @folder is as for
 * wk_file_open_unlinked (). */
WkSorter *wk_sorter_new (gsize item_size, guint run_items, const char *folder, GError **error);
void wk_sorter_free (WkSorter *sorter);

void wk_sorter_add (WkSorter *sorter, const void *items, gsize count);

/* Reports a failed spill early. */
gboolean wk_sorter_check (const WkSorter *sorter, GError **error);

/* Ends the adding. Sets @count, if not NULL, to the number of items. */
gboolean wk_sorter_finish (WkSorter *sorter, guint64 *count, GError **error);

/* Returns the next item in order, valid until the next call; NULL at the end. */
const void *wk_sorter_next (WkSorter *sorter);

/* Returns the addresses of up to @count next items, valid until the next call, and sets @count to
 * how many. Asked for any, it gives none only at the end. */
const WkRadixKey *wk_sorter_next_few (WkSorter *sorter, gsize *count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkSorter, wk_sorter_free)
