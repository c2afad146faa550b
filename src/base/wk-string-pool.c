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

/* So many requests are looked up under one lock. */
#define GROUP 128
#define SLOTS_AHEAD 16
#define USUAL_PROBES 4 /* which may reach into the next line of the cache */

/* The hash is kept beside the id so that a probe touches no other page. */
typedef struct
{
  guint32 id; /* 0 if free */
  guint32 hash;
} Slot;

typedef struct
{
  WkFileWriter *file;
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

static Slot *
find_free_slot (const WkMapping *slots, guint32 hash)
{
  while (home_of (slots, hash)->id != 0)
    hash++;
  return home_of (slots, hash);
}

/* Returns an errno. */
static int
move_slots_to_file (WkStringPool *pool, gsize size)
{
  const int fd = wk_file_open_unlinked (pool->folder, NULL);
  WkMapping grown = { 0 };
  const int code = fd >= 0 ? wk_mapping_grow (&grown, fd, size) : ENOSPC;

  if (fd >= 0)
    close (fd);
  if (code != 0)
    return code;
  memcpy (grown.data, pool->slots.data, pool->slots.size);
  wk_mapping_clear (&pool->slots);
  pool->slots = grown;
  return 0;
}

/* Adds free slots up to @count, and returns an errno. */
static int
extend_slots (WkStringPool *pool, gsize count)
{
  const gsize size = count * sizeof (Slot);
  void *data;

  if (count > MOST_SLOTS_IN_MEMORY)
    return move_slots_to_file (pool, size);
  data = pool->slots.size == 0
             ? mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
             : mremap (pool->slots.data, pool->slots.size, size, MREMAP_MAYMOVE);
  if (data == MAP_FAILED)
    return ENOMEM;
  /* Every new string reads a slot at random, which large pages make far cheaper. */
  madvise (data, size, MADV_HUGEPAGE);
  pool->slots = (WkMapping){ data, size };
  return 0;
}

/* Frees @count slots, copies the used ones to @used, and returns how many those are. */
static gsize
take_slots (Slot *slots, gsize count, Slot *used)
{
  gsize n_used = 0;

  /* Slots are used at random, so a branch on each would be slower. */
  for (gsize i = 0; i < count; n_used += slots[i++].id != 0)
    used[n_used] = slots[i];
  memset (slots, 0, count * sizeof *slots);
  return n_used;
}

static void
put_slots (const WkMapping *slots, const Slot *used, gsize count)
{
  for (gsize i = 0; i < count; i++)
    *find_free_slot (slots, used[i].hash) = used[i];
}

/* Doubles the table in place, since new memory costs more than the moving. Taken in their order,
 * slots go to the new half or no further than where they were, so no probe passes one that is
 * still to be moved. Those at the very start may have come round from the end, and wait. */
static void
grow_slots (WkStringPool *pool)
{
  const gsize count = pool->slots.size / sizeof (Slot);
  g_autofree Slot *waiting = NULL;
  gsize n_waiting = 0;
  Slot *slots;

  pool->failure = extend_slots (pool, 2 * count);
  if (pool->failure != 0)
    return;
  slots = pool->slots.data;
  while (slots[n_waiting].id != 0)
    n_waiting++;
  waiting = g_new (Slot, n_waiting + 1);
  take_slots (slots, n_waiting, waiting);
  for (gsize at = 0; at < count; at += GROUP)
    {
      Slot used[GROUP];

      put_slots (&pool->slots, used, take_slots (slots + at, GROUP, used));
    }
  put_slots (&pool->slots, waiting, n_waiting);
}

/* ---- With the lock held ---- */

/* Returns NULL after a failure. */
static const char *
text_of (WkStringPool *pool, guint32 id, gsize *length)
{
  const WkStringEntry *entry = wk_file_writer_peek (pool->entries.file, &pool->entries.view,
                                                    id * sizeof *entry, sizeof *entry);

  if (entry == NULL)
    return NULL;
  *length = entry->length;
  return wk_file_writer_peek (pool->bytes.file, &pool->bytes.view, entry->offset, *length + 1);
}

static int
find_failure (const WkStringPool *pool)
{
  if (pool->failure != 0)
    return pool->failure;
  return MAX (pool->entries.file->failure, pool->bytes.file->failure);
}

/* @slot is the free one for @hash. */
static guint32
append (WkStringPool *pool, const char *text, gsize length, guint32 hash, Slot *slot)
{
  if (pool->count == MOST_STRINGS)
    pool->failure = EFBIG;
  if (find_failure (pool) != 0)
    return 0;

  WK_FILE_WRITER_PUT (pool->entries.file, WkStringEntry,
                      (WkStringEntry){ wk_file_writer_size (pool->bytes.file), length });
  wk_file_writer_append (pool->bytes.file, text, length);
  WK_FILE_WRITER_PUT (pool->bytes.file, char, '\0');
  *slot = (Slot){ pool->count, hash };
  if (pool->count >= pool->slots.size / sizeof (Slot) / 8 * 5)
    grow_slots (pool);
  return pool->count++;
}

static guint32
find_or_append (WkStringPool *pool, const char *text, gsize length, guint32 hash)
{
  Slot *slot;

  if (length == 0)
    return 0;
  for (guint32 probe = hash; (slot = home_of (&pool->slots, probe))->id != 0; probe++)
    {
      gsize its_length;
      const char *its_text = slot->hash == hash ? text_of (pool, slot->id, &its_length) : NULL;

      if (its_text != NULL && its_length == length && memcmp (its_text, text, length) == 0)
        return slot->id;
    }
  return append (pool, text, length, hash, slot);
}

/* ---- The pool ---- */

WkStringPool *
wk_string_pool_new (WkFileWriter *entries, WkFileWriter *bytes, const char *folder, GError **error)
{
  g_autoptr (WkStringPool) pool = g_new (WkStringPool, 1);

  /* The lock is held for less time than it takes to go to sleep, so a waiter spins first. */
  *pool = (WkStringPool){
    PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, g_strdup (folder), { entries }, { bytes }
  };
  pool->failure = extend_slots (pool, FIRST_SLOTS);
  /* The empty string is never looked up, so it needs no slot of the table. */
  append (pool, "", 0, 0, &(Slot){ 0 });
  return wk_string_pool_check (pool, error) ? g_steal_pointer (&pool) : NULL;
}

void
wk_string_pool_free (WkStringPool *pool)
{
  wk_mapping_clear (&pool->entries.view);
  wk_mapping_clear (&pool->bytes.view);
  wk_mapping_clear (&pool->slots);
  pthread_mutex_destroy (&pool->lock);
  g_free (pool->folder);
  g_free (pool);
}

/* Whether @text is ASCII with no NUL. It says no to what is shorter than a word. */
static inline gboolean
is_plain (const char *text, gsize length)
{
  const guint64 ones = 0x0101010101010101;
  guint64 odd = 0;

  if (length < sizeof odd)
    return FALSE;
  for (gsize at = 0; at < length; at += sizeof odd)
    {
      const guint64 word = wk_word_at (text + MIN (at, length - sizeof odd));

      odd |= word | (word - ones);
    }
  return (odd & ones << 7) == 0;
}

/* Returns NULL if @text can be kept as it is. */
static GString *
mend (const char *text, gsize length)
{
  const gboolean is_cut = length > LONGEST_STRING;
  const char *end = text + MIN (length, LONGEST_STRING);
  const char *bad;
  GString *valid;

  if (!is_cut && (is_plain (text, length) || g_utf8_validate_len (text, length, NULL)))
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
  for (gsize i = 0, fetched = 0; i < count; i++)
    {
      const guint32 next_id = pool->count;

      for (; fetched < MIN (i + SLOTS_AHEAD, count); fetched++)
        {
          const Slot *home = home_of (&pool->slots, keys[fetched].hash);

          __builtin_prefetch (home, 1);
          __builtin_prefetch (home_of (&pool->slots, keys[fetched].hash + USUAL_PROBES), 1);
        }
      requests[i].id = find_or_append (pool, keys[i].text, keys[i].length, keys[i].hash);
      requests[i].is_new = requests[i].id == next_id;
    }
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
