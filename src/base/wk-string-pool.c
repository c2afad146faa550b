#include "wk-string-pool.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "wk-hash.h"

#define MOST_STRINGS (G_MAXUINT32 / 4)
#define LONGEST_STRING ((gsize) 1024 * 1024)
#define FIRST_SLOTS ((gsize) 8192)
#define MOST_SLOTS_IN_MEMORY ((gsize) 8 * 1024 * 1024)

/* So many requests are looked up under one lock, with their slots fetched side by side. */
#define GROUP 64

/* The hash is kept beside the id so that a probe touches no other page. */
typedef struct
{
  guint32 id; /* 0 if free */
  guint32 hash;
} Slot;

typedef struct
{
  WkFileWriter file;
  WkMapping view;
} Part;

struct WkStringPool
{
  pthread_mutex_t lock;
  char *folder;
  Part entries;
  Part bytes;
  WkMapping slots;
  guint32 count;
  int failure; /* an errno */
};

/* ---- The hash table ---- */

static guint32
slot_mask (const WkMapping *slots)
{
  return slots->size / sizeof (Slot) - 1;
}

static Slot *
home_of (const WkMapping *slots, guint32 hash)
{
  return (Slot *) slots->data + (hash & slot_mask (slots));
}

static void
place (const WkMapping *slots, Slot slot)
{
  guint32 probe = slot.hash;

  while (home_of (slots, probe)->id != 0)
    probe++;
  *home_of (slots, probe) = slot;
}

/* Returns an errno. Every new string reads a slot at random, which large pages make far cheaper. */
static int
make_slots (const WkStringPool *pool, gsize count, WkMapping *slots)
{
  const gsize size = count * sizeof (Slot);
  void *data;

  if (count > MOST_SLOTS_IN_MEMORY)
    {
      const int fd = wk_file_open_unlinked (pool->folder, NULL);
      const int code = fd >= 0 ? wk_mapping_grow (slots, fd, size) : ENOSPC;

      if (fd >= 0)
        close (fd);
      return code;
    }
  data = mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED)
    return errno;
  madvise (data, size, MADV_HUGEPAGE);
  *slots = (WkMapping){ data, size };
  return 0;
}

/* Taken in their order, the slots also fill the new table nearly in order. */
static void
grow_slots (WkStringPool *pool)
{
  const gsize count = pool->slots.size / sizeof (Slot);
  const Slot *old = pool->slots.data;
  WkMapping grown = { 0 };

  pool->failure = make_slots (pool, MAX (2 * count, FIRST_SLOTS), &grown);
  if (pool->failure != 0)
    return;
  for (gsize i = 0; i < count; i++)
    if (old[i].id != 0)
      place (&grown, old[i]);
  wk_mapping_clear (&pool->slots);
  pool->slots = grown;
}

/* ---- With the lock held ---- */

/* Returns NULL after a failure. */
static const char *
text_of (WkStringPool *pool, guint32 id, gsize *length)
{
  const WkStringEntry *entry = wk_file_writer_peek (&pool->entries.file, &pool->entries.view,
                                                    id * sizeof *entry, sizeof *entry);

  if (entry == NULL)
    return NULL;
  *length = entry->length;
  return wk_file_writer_peek (&pool->bytes.file, &pool->bytes.view, entry->offset, *length + 1);
}

static int
find_failure (const WkStringPool *pool)
{
  if (pool->failure != 0)
    return pool->failure;
  return MAX (pool->entries.file.failure, pool->bytes.file.failure);
}

static guint32
append (WkStringPool *pool, const char *text, gsize length, guint32 hash)
{
  if (pool->count == MOST_STRINGS)
    pool->failure = EFBIG;
  if (pool->failure == 0 && pool->count >= pool->slots.size / sizeof (Slot) / 8 * 5)
    grow_slots (pool);
  if (find_failure (pool) != 0)
    return 0;

  WK_FILE_WRITER_PUT (&pool->entries.file, WkStringEntry,
                      (WkStringEntry){ wk_file_writer_size (&pool->bytes.file), length });
  wk_file_writer_append (&pool->bytes.file, text, length);
  WK_FILE_WRITER_PUT (&pool->bytes.file, char, '\0');
  place (&pool->slots, (Slot){ pool->count, hash });
  return pool->count++;
}

static guint32
find_or_append (WkStringPool *pool, const char *text, gsize length, guint32 hash)
{
  const Slot *slot;

  if (length == 0)
    return 0;
  for (guint32 probe = hash; (slot = home_of (&pool->slots, probe))->id != 0; probe++)
    {
      gsize its_length;
      const char *its_text = slot->hash == hash ? text_of (pool, slot->id, &its_length) : NULL;

      if (its_text != NULL && its_length == length && memcmp (its_text, text, length) == 0)
        return slot->id;
    }
  return append (pool, text, length, hash);
}

/* ---- The pool ---- */

WkStringPool *
wk_string_pool_new (const char *folder, GError **error)
{
  g_autoptr (WkStringPool) pool = g_new (WkStringPool, 1);

  /* The lock is held for less time than it takes to go to sleep, so a waiter spins first. */
  *pool = (WkStringPool){ PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, g_strdup (folder) };
  if (!wk_file_writer_open (&pool->entries.file, folder, error) ||
      !wk_file_writer_open (&pool->bytes.file, folder, error))
    return NULL;
  append (pool, "", 0, 0);
  return wk_string_pool_check (pool, error) ? g_steal_pointer (&pool) : NULL;
}

static void
clear_part (Part *part)
{
  wk_mapping_clear (&part->view);
  wk_file_writer_clear (&part->file);
}

void
wk_string_pool_free (WkStringPool *pool)
{
  clear_part (&pool->entries);
  clear_part (&pool->bytes);
  wk_mapping_clear (&pool->slots);
  pthread_mutex_destroy (&pool->lock);
  g_free (pool->folder);
  g_free (pool);
}

/* Returns NULL if @text can be kept as it is. */
static GString *
mend (const char *text, gsize length)
{
  const gboolean is_cut = length > LONGEST_STRING;
  const char *end = text + MIN (length, LONGEST_STRING);
  const char *bad;
  GString *valid;

  if (!is_cut && g_utf8_validate_len (text, length, NULL))
    return NULL;

  /* Mostly a name that the kernel cut inside a character: a replacement mark would be noise. */
  valid = g_string_sized_new (end - text);
  for (; text < end; text = MIN (bad + 1, end))
    {
      g_utf8_validate_len (text, end - text, &bad);
      g_string_append_len (valid, text, bad - text);
    }
  return g_string_append (valid, is_cut ? "…" : "");
}

static void
add_group (WkStringPool *pool, WkStringRequest *requests, gsize count)
{
  struct
  {
    GString *mended;
    const char *text;
    gsize length;
    guint32 hash;
  } keys[GROUP];

  for (gsize i = 0; i < count; i++)
    {
      const GString *mended = keys[i].mended = mend (requests[i].text, requests[i].length);

      keys[i].text = mended != NULL ? mended->str : requests[i].text;
      keys[i].length = mended != NULL ? mended->len : requests[i].length;
      keys[i].hash = (guint32) XXH3_64bits (keys[i].text, keys[i].length);
    }
  pthread_mutex_lock (&pool->lock);
  for (gsize i = 0; i < count; i++)
    __builtin_prefetch (home_of (&pool->slots, keys[i].hash), 1);
  for (gsize i = 0; i < count; i++)
    requests[i].id = find_or_append (pool, keys[i].text, keys[i].length, keys[i].hash);
  pthread_mutex_unlock (&pool->lock);
  for (gsize i = 0; i < count; i++)
    if (keys[i].mended != NULL)
      g_string_free (keys[i].mended, TRUE);
}

void
wk_string_pool_add_all (WkStringPool *pool, WkStringRequest *requests, gsize count)
{
  for (gsize done = 0; done < count; done += GROUP)
    add_group (pool, requests + done, MIN (GROUP, count - done));
}

guint32
wk_string_pool_add (WkStringPool *pool, const char *text, gsize length)
{
  WkStringRequest request = { text, length };

  if (length > 0)
    add_group (pool, &request, 1);
  return request.id;
}

guint32
wk_string_pool_add_string (WkStringPool *pool, const char *text)
{
  return text != NULL ? wk_string_pool_add (pool, text, strlen (text)) : 0;
}

char *
wk_string_pool_dup (WkStringPool *pool, guint32 id)
{
  const char *text;
  gsize length;
  char *copy;

  pthread_mutex_lock (&pool->lock);
  text = text_of (pool, id, &length);
  copy = g_strdup (text != NULL ? text : "");
  pthread_mutex_unlock (&pool->lock);
  return copy;
}

gboolean
wk_string_pool_check (WkStringPool *pool, GError **error)
{
  int failure;

  pthread_mutex_lock (&pool->lock);
  failure = find_failure (pool);
  pthread_mutex_unlock (&pool->lock);
  return failure == 0 || wk_file_set_write_error (error, failure);
}

static void
copy_part (Part *part, WkFileWriter *to)
{
  const gsize size = wk_file_writer_size (&part->file);
  const void *all = wk_file_writer_peek (&part->file, &part->view, 0, size);

  if (all != NULL)
    wk_file_writer_append (to, all, size);
}

gboolean
wk_string_pool_write (WkStringPool *pool,
                      WkFileWriter *entries,
                      WkFileWriter *bytes,
                      GError **error)
{
  pthread_mutex_lock (&pool->lock);
  copy_part (&pool->entries, entries);
  copy_part (&pool->bytes, bytes);
  pthread_mutex_unlock (&pool->lock);
  return wk_string_pool_check (pool, error);
}
