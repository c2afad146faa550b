#include "wk-bulk.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "wk-files.h"
#include "wk-release.h"

#define MIB ((gsize) 1 << 20)

/* A process may have only so many mappings, so a block up to this size never takes one. */
#define ALWAYS_ON_HEAP (MIB / 4)
/* malloc () keeps what it is given back, by more the larger the blocks are. */
#define LARGEST_ON_HEAP (4 * MIB)
#define HEAP_BUDGET (32 * MIB)

#define FILE_STEP (2 * MIB)
/* It sets the size of the folios. Larger ones need memory that has long been free, which a virtual
 * machine must first get back from its host. */
#define ZEROES_AT_ONCE (MIB / 16)
#define MOST_INSERTED 8

/* It lies just before its block. */
typedef struct
{
  gsize size; /* its own included */
  gboolean in_file;
  int fd; /* of a file that can still grow, or -1 */
} Header;

/* Of the blocks on the heap that are over ALWAYS_ON_HEAP. */
static atomic_size_t heap_taken;

static Header *
header_of (gpointer block)
{
  return block != NULL ? (Header *) block - 1 : NULL;
}

static gsize
with_header (gsize size)
{
  g_assert (size <= G_MAXSSIZE);
  return sizeof (Header) + size;
}

/* ---- The heap ---- */

static gboolean
fits_on_heap (gsize size)
{
  return size <= ALWAYS_ON_HEAP || (size <= LARGEST_ON_HEAP && heap_taken + size <= HEAP_BUDGET);
}

static Header *
take_from_heap (gpointer memory, gsize size)
{
  Header *header = memory;

  *header = (Header){ size, FALSE, -1 };
  if (size > ALWAYS_ON_HEAP)
    heap_taken += size;
  return header;
}

static void
leave_heap (const Header *header)
{
  if (header != NULL && header->size > ALWAYS_ON_HEAP)
    heap_taken -= header->size;
}

/* ---- Files ---- */

/* Taking the space first keeps a full disk from being a SIGBUS. Writing makes the page cache in
 * large folios, which costs less than to fault it in by the page. */
static gboolean
extend_file (int fd, gsize from, gsize size)
{
  static char zeroes[ZEROES_AT_ONCE];

  if (posix_fallocate (fd, (off_t) from, (off_t) (size - from)) != 0)
    return FALSE;
  for (; from < size; from += sizeof zeroes)
    if (pwrite (fd, zeroes, MIN (sizeof zeroes, size - from), (off_t) from) < 0)
      return FALSE;
  return TRUE;
}

/* Returns NULL if there is no room. */
static Header *
new_file (gsize size, gboolean can_grow)
{
  const int fd = wk_file_open_unlinked (NULL, NULL);
  Header *header;

  if (fd < 0)
    return NULL;
  header = extend_file (fd, 0, size) ? mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                                     : MAP_FAILED;
  if (header == MAP_FAILED || !can_grow)
    close (fd);
  if (header == MAP_FAILED)
    return NULL;
  *header = (Header){ size, TRUE, can_grow ? fd : -1 };
  return header;
}

/* Returns NULL, and leaves @header as it was, if there is no room. */
static Header *
grow_file (Header *header, gsize size)
{
  if (header->fd < 0 || !extend_file (header->fd, header->size, size))
    return NULL;
  header = mremap (header, header->size, size, MREMAP_MAYMOVE);
  if (header == MAP_FAILED)
    return NULL;
  header->size = size;
  return header;
}

static void
drop_file (gpointer data)
{
  const Header header = *(Header *) data;

  wk_mapping_clear (&(WkMapping){ data, header.size });
  if (header.fd >= 0)
    close (header.fd);
}

/* ---- Blocks ---- */

gpointer
wk_bulk_alloc (gsize size)
{
  const gsize whole = with_header (size);
  Header *header = fits_on_heap (whole) ? NULL : new_file (whole, FALSE);

  return (header != NULL ? header : take_from_heap (g_malloc0 (whole), whole)) + 1;
}

void
wk_bulk_free (gpointer block)
{
  Header *header = header_of (block);

  if (header != NULL && header->in_file)
    wk_release (header, drop_file);
  else
    {
      leave_heap (header);
      g_free (header);
    }
}

/* Not inlined, so that a reservation that has room saves no registers. */
G_GNUC_NO_INLINE static Header *
grow (Header *old, gsize least)
{
  const gsize old_size = old != NULL ? old->size : 0;
  const gboolean in_file = old != NULL && old->in_file;
  const gsize heap_size = MAX (least, 2 * old_size);
  /* All of a file is written, and to grow it copies nothing, so it takes small steps. */
  const gsize file_size = (MAX (least, old_size + old_size / 16) / FILE_STEP + 1) * FILE_STEP;
  Header *header = in_file ? grow_file (old, file_size) : NULL;

  if (header != NULL)
    return header;
  header = fits_on_heap (heap_size) ? NULL : new_file (file_size, TRUE);
  if (header == NULL && !in_file)
    {
      leave_heap (old);
      return take_from_heap (g_realloc (old, heap_size), heap_size);
    }

  if (header == NULL)
    header = take_from_heap (g_malloc (heap_size), heap_size);
  if (old != NULL)
    {
      memcpy (header + 1, old + 1, old_size - sizeof (Header));
      wk_bulk_free (old + 1);
    }
  return header;
}

gpointer
wk_bulk_reserve (gpointer block, gsize size)
{
  Header *header = header_of (block);

  if (G_LIKELY (header != NULL && size <= header->size - sizeof (Header)))
    return block;
  return grow (header, with_header (size)) + 1;
}

/* ---- Sorting ---- */

typedef struct
{
  WkCompareIds compare;
  gpointer user_data;
  guint32 *spare; /* room for half of all */
} Sort;

static void
sort_by_insertion (const Sort *sort, guint32 *ids, gsize count)
{
  for (gsize i = 1; i < count; i++)
    {
      const guint32 moved = ids[i];
      gsize at = i;

      for (; at > 0 && sort->compare (ids[at - 1], moved, sort->user_data) > 0; at--)
        ids[at] = ids[at - 1];
      ids[at] = moved;
    }
}

static void
sort_by_merging (const Sort *sort, guint32 *ids, gsize count)
{
  const gsize half = count / 2;
  const guint32 *left = sort->spare;
  const guint32 *right;

  if (count <= MOST_INSERTED)
    {
      sort_by_insertion (sort, ids, count);
      return;
    }
  sort_by_merging (sort, ids, half);
  sort_by_merging (sort, ids + half, count - half);
  right = ids + half;
  if (sort->compare (right[-1], *right, sort->user_data) <= 0)
    return;

  memcpy (sort->spare, ids, half * sizeof *ids);
  for (guint32 *to = ids; to < right; to++)
    *to = right < ids + count && sort->compare (*left, *right, sort->user_data) > 0 ? *right++
                                                                                    : *left++;
}

void
wk_bulk_sort (guint32 *ids, gsize count, WkCompareIds compare, gpointer user_data)
{
  wk_autobulk guint32 *spare = count > MOST_INSERTED ? wk_bulk_new0 (guint32, count / 2) : NULL;

  sort_by_merging (&(Sort){ compare, user_data, spare }, ids, count);
}
