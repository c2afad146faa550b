/* Memory that grows with the trace or the result: on the heap while it is small, then in an
 * unlinked file, which the kernel can page out. All zeroes is an empty one.
 *
 * Use it where a full disk can be reported, which it then is. Elsewhere, use wk-bulk.h. */

#pragma once

#include "wk-files.h"

typedef struct
{
  void *data; /* moves when it grows */
  gsize size;
  WkMapping mapping; /* empty while on the heap */
  int fd;            /* of the mapping */
} WkScratch;

/* Makes it at least @size bytes, and keeps what it holds. */
gboolean wk_scratch_reserve (WkScratch *scratch, gsize size, GError **error);
void wk_scratch_clear (WkScratch *scratch);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WkScratch, wk_scratch_clear)
