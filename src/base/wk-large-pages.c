#include "wk-large-pages.h"

#include <sys/mman.h>

#include "wk-cache-line.h"

gpointer
wk_alloc_for_random_access (gsize size)
{
  gpointer memory = g_aligned_alloc (1, size, size < WK_LARGE_PAGE ? WK_CACHE_LINE : WK_LARGE_PAGE);

  if (size >= WK_LARGE_PAGE)
    madvise (memory, size / WK_LARGE_PAGE * WK_LARGE_PAGE, MADV_HUGEPAGE);
  return memory;
}
