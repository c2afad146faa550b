/* Functions that the linker puts in place of others, which meson.build lists. They make a load
 * repeatable, several times as fast under ASan, and let that see more. */

#include <errno.h>
#include <pthread.h>
#include <sanitizer/allocator_interface.h>
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#include "fuzz.h"
#include "wk-files.h"

FUZZ_STAND_IN (int, pthread_create, (pthread_t *, const pthread_attr_t *, GThreadFunc, gpointer));
FUZZ_STAND_IN (guint, wk_pipeline_workers, (void) );
FUZZ_STAND_IN (int, wk_file_open_unlinked, (const char *, GError **) );
FUZZ_STAND_IN (gboolean, wk_mapping_init, (WkMapping *, int, gsize, GError **) );
FUZZ_STAND_IN (void, wk_mapping_clear, (WkMapping *) );
FUZZ_STAND_IN (void, wk_mapping_drop, (WkMapping *) );
FUZZ_STAND_IN (gpointer, g_malloc, (gsize));
FUZZ_STAND_IN (gpointer, g_malloc_n, (gsize, gsize));
FUZZ_STAND_IN (void, g_free, (gpointer));

/* ---- One thread ---- */

static gboolean threads_are_forbidden;

void
fuzz_forbid_threads (gboolean forbid)
{
  threads_are_forbidden = forbid;
}

int
wrap_pthread_create (pthread_t *thread, const pthread_attr_t *how, GThreadFunc func, gpointer data)
{
  return threads_are_forbidden ? EAGAIN : real_pthread_create (thread, how, func, data);
}

guint
wrap_wk_pipeline_workers (void)
{
  return 1;
}

/* ---- Tables on the heap, since ASan does not see a read past the end of a mapped one ---- */

int
wrap_wk_file_open_unlinked (const char *folder, GError **error)
{
  return memfd_create ("table", MFD_CLOEXEC);
}

gboolean
wrap_wk_mapping_init (WkMapping *mapping, int fd, gsize size, GError **error)
{
  *mapping = (WkMapping){ real_g_malloc (size), size };
  g_assert_cmpint (wk_file_read_at (fd, mapping->data, size, 0), ==, size);
  return TRUE;
}

void
wrap_wk_mapping_clear (WkMapping *mapping)
{
  if (mapping->data != NULL && __sanitizer_get_ownership (mapping->data))
    real_g_free (g_steal_pointer (&mapping->data));
  real_wk_mapping_clear (mapping);
}

void
wrap_wk_mapping_drop (WkMapping *mapping)
{
  wrap_wk_mapping_clear (mapping);
}

/* ---- Large buffers, kept poisoned for the next load, since ASan would map each one afresh ---- */

#define SMALLEST_SPARE ((gsize) 64 * 1024)
#define N_SPARES 128

static WkMapping spares[N_SPARES];

gpointer
wrap_g_malloc (gsize size)
{
  for (guint i = 0; size >= SMALLEST_SPARE && i < N_SPARES; i++)
    if (spares[i].data != NULL && spares[i].size == size)
      {
        ASAN_UNPOISON_MEMORY_REGION (spares[i].data, size);
        return g_steal_pointer (&spares[i].data);
      }
  return real_g_malloc (size);
}

gpointer
wrap_g_malloc_n (gsize count, gsize size)
{
  gsize total;

  return g_size_checked_mul (&total, count, size) ? wrap_g_malloc (total)
                                                  : real_g_malloc_n (count, size);
}

void
wrap_g_free (gpointer data)
{
  static guint next;
  const gsize size = data != NULL ? __sanitizer_get_allocated_size (data) : 0;

  if (size < SMALLEST_SPARE)
    {
      real_g_free (data);
      return;
    }
  g_assert_false (__asan_address_is_poisoned (data));
  ASAN_POISON_MEMORY_REGION (data, size);
  next = (next + 1) % N_SPARES;
  real_g_free (spares[next].data);
  spares[next] = (WkMapping){ data, size };
}
