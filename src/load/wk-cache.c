#include "wk-cache.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

#include "wk-file-state.h"
#include "wk-hash.h"
#include "wk-index-version.h"
#include "wk-stamp.h"
#include "wk-tables.h"
#include "wk-three-way.h"

#define DRAFT_PREFIX "draft-"
#define MEGABYTE G_GUINT64_CONSTANT (1000000)
#define DEFAULT_CAP_MEGABYTES 20000

/* Every load looks at each index, so many small ones would slow it. */
#define MOST_INDEXES 100

/* A draft is lost if another process sweeps between its making and its locking. */
#define MOST_DRAFT_ATTEMPTS 8

struct WkCacheEntry
{
  int source_fd;
  char *path;
  char *mapping;
  char *root;
  char *folder;
  WkStamp stamp; /* for the file as it was when the entry was made */
  char *draft;
  int draft_fd;
};

static guint64
hash_path (const char *path)
{
  g_autofree char *real = realpath (path, NULL);

  return real != NULL ? XXH3_64bits (real, strlen (real)) : 0;
}

static gboolean
read_mapping_state (const char *path, WkFileState *state)
{
  const int fd =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? open (path, O_RDONLY | O_CLOEXEC) : -1;
  gboolean done;

  if (fd < 0)
    return FALSE;
  done = wk_file_state_init (state, fd);
  close (fd);
  return done;
}

/* Returns the path for the files' present content, or NULL. The trace's time of change goes to
 * @changed and not into the path, so that a file keeps its index when it is moved. */
static char *
folder_for (const WkCacheEntry *entry, gint64 *changed)
{
  struct
  {
    WkFileState source;
    WkFileState mapping;
    guint64 mapping_path; /* since the index records it */
    guint64 version;
  } key = { .version = XXH3_64bits (WK_INDEX_VERSION, sizeof WK_INDEX_VERSION) };
  XXH128_hash_t hash;

  if (!wk_file_state_init (&key.source, entry->source_fd) ||
      (entry->mapping != NULL && !read_mapping_state (entry->mapping, &key.mapping)))
    return NULL;
  if (entry->mapping != NULL)
    key.mapping_path = XXH3_64bits (entry->mapping, strlen (entry->mapping));
  *changed = key.source.changed;
  key.source.changed = 0;
  hash = XXH3_128bits (&key, sizeof key);
  return g_strdup_printf ("%s/%016llx%016llx", entry->root, (unsigned long long) hash.high64,
                          (unsigned long long) hash.low64);
}

char *
wk_cache_dup_folder (void)
{
  return g_build_filename (g_get_user_cache_dir (), "wakeline", "indexes", NULL);
}

WkCacheEntry *
wk_cache_entry_new (const char *path, int fd, const char *mapping)
{
  g_autoptr (WkCacheEntry) entry = g_new0 (WkCacheEntry, 1);

  entry->source_fd = fd;
  entry->path = g_strdup (path);
  entry->mapping = mapping != NULL ? g_canonicalize_filename (mapping, NULL) : NULL;
  entry->root = wk_cache_dup_folder ();
  entry->folder = folder_for (entry, &entry->stamp.source_changed);
  entry->stamp.source_path = hash_path (path);
  return entry->folder != NULL ? g_steal_pointer (&entry) : NULL;
}

/* Returns the size of the files in @folder, and removes them and it if told to. */
static guint64
sweep (const char *folder, gboolean remove)
{
  g_autoptr (GDir) listing =
      g_file_test (folder, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open (folder, 0, NULL);
  const char *name;
  guint64 size = 0;

  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      struct stat status;

      if (remove)
        g_unlink (path);
      else if (lstat (path, &status) == 0)
        size += status.st_size;
    }
  if (remove)
    g_rmdir (folder);
  return size;
}

void
wk_cache_entry_free (WkCacheEntry *entry)
{
  if (entry->draft != NULL)
    {
      sweep (entry->draft, TRUE);
      close (entry->draft_fd);
    }
  g_free (entry->path);
  g_free (entry->mapping);
  g_free (entry->root);
  g_free (entry->folder);
  g_free (entry->draft);
  g_free (entry);
}

/* Returns a descriptor that holds the lock on @folder, or -1 with errno. */
static int
lock_folder (const char *folder)
{
  const int fd = open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC | O_NOFOLLOW);
  int code;

  if (fd < 0 || flock (fd, LOCK_EX | LOCK_NB) == 0)
    return fd;
  code = errno;
  close (fd);
  errno = code;
  return -1;
}

static void
remove_abandoned_drafts (const char *root)
{
  g_autoptr (GDir) listing = g_dir_open (root, 0, NULL);
  const char *name;

  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    {
      g_autofree char *draft = g_build_filename (root, name, NULL);
      const int fd = g_str_has_prefix (name, DRAFT_PREFIX) ? lock_folder (draft) : -1;

      if (fd < 0)
        continue;
      sweep (draft, TRUE);
      close (fd);
    }
}

/* A file whose time of change differs was written to, unless a move explains it. */
static gboolean
is_stale (const WkStamp *kept, const WkStamp *now)
{
  return kept->source_changed != now->source_changed && kept->source_path == now->source_path;
}

static WkTrace *
open_and_verify (WkCacheEntry *entry, const WkStamp *kept, GCancellable *cancellable)
{
  /* Files that are as they were before the computer's last start come from the disk. */
  const gboolean is_on_disk = kept->files == wk_stamp_hash_files (entry->folder);
  g_autoptr (WkTrace) trace = NULL;

  entry->stamp.files = wk_stamp_prepare_files (entry->folder);
  entry->stamp.boot = is_on_disk ? WK_STAMP_ON_DISK : wk_stamp_boot ();
  trace = wk_trace_open (entry->folder, entry->path, entry->source_fd);
  return trace != NULL && wk_trace_verify (trace, cancellable, NULL) ? g_steal_pointer (&trace)
                                                                     : NULL;
}

WkTrace *
wk_cache_entry_open (WkCacheEntry *entry, GCancellable *cancellable)
{
  WkTrace *trace;
  WkStamp kept;

  remove_abandoned_drafts (entry->root);
  if (!wk_stamp_read (&kept, entry->folder) || is_stale (&kept, &entry->stamp))
    return NULL;
  trace = wk_trace_open (entry->folder, entry->path, entry->source_fd);
  if (trace == NULL)
    return NULL;

  /* Asking after the opening also shows if another process replaced the index during it. */
  entry->stamp.files = kept.files;
  entry->stamp.boot = kept.boot;
  if (!wk_stamp_vouches (&kept, entry->folder))
    {
      wk_trace_unref (trace);
      trace = open_and_verify (entry, &kept, cancellable);
    }
  if (trace == NULL)
    return NULL;
  if (memcmp (&kept, &entry->stamp, sizeof kept) != 0)
    wk_stamp_write (&entry->stamp, entry->folder);
  g_utime (entry->folder, NULL);
  return trace;
}

typedef struct
{
  char *folder;
  gint64 used; /* in nanoseconds */
  guint64 size;
} Index;

static int
newest_first (gconstpointer a, gconstpointer b)
{
  gint64 first = ((const Index *) a)->used;
  gint64 second = ((const Index *) b)->used;

  return WK_THREE_WAY (second, first);
}

static guint64
cap (void)
{
  const char *setting = g_getenv ("WAKELINE_CACHE_MB");
  guint64 megabytes;

  if (setting == NULL ||
      !g_ascii_string_to_unsigned (setting, 10, 0, G_MAXUINT32, &megabytes, NULL))
    megabytes = DEFAULT_CAP_MEGABYTES;
  return megabytes * MEGABYTE;
}

static void
clear_index (gpointer index)
{
  g_free (((Index *) index)->folder);
}

/* Returns the indexes in @root but @left_out, which may be NULL. */
static GArray *
list_indexes (const char *root, const char *left_out)
{
  g_autoptr (GDir) listing = g_dir_open (root, 0, NULL);
  GArray *indexes = g_array_new (FALSE, FALSE, sizeof (Index));
  const char *name;

  g_array_set_clear_func (indexes, clear_index);
  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    {
      g_autofree char *folder = g_build_filename (root, name, NULL);
      struct stat status;

      if (lstat (folder, &status) == 0 && S_ISDIR (status.st_mode) &&
          g_strcmp0 (folder, left_out) != 0 && !g_str_has_prefix (name, DRAFT_PREFIX))
        {
          Index index = { .used = status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec,
                          .size = sweep (folder, FALSE) };

          index.folder = g_steal_pointer (&folder);
          g_array_append_val (indexes, index);
        }
    }
  return indexes;
}

/* Removes the least recently used indexes but the entry's own, down to the cap. A process that has
 * one of them open keeps its mappings. */
static void
trim (const WkCacheEntry *entry)
{
  g_autoptr (GArray) indexes = list_indexes (entry->root, entry->folder);
  guint64 total = sweep (entry->folder, FALSE);

  g_array_sort (indexes, newest_first);
  for (guint i = 0; i < indexes->len; i++)
    {
      const Index *index = &g_array_index (indexes, Index, i);

      total += index->size;
      if (total > cap () || i + 1 >= MOST_INDEXES)
        sweep (index->folder, TRUE);
    }
}

WkCacheUsage
wk_cache_measure (void)
{
  g_autofree char *root = wk_cache_dup_folder ();
  g_autoptr (GArray) indexes = list_indexes (root, NULL);
  WkCacheUsage usage = { .n_indexes = indexes->len, .cap = cap () };

  for (guint i = 0; i < indexes->len; i++)
    usage.size += g_array_index (indexes, Index, i).size;
  return usage;
}

void
wk_cache_clear (void)
{
  g_autofree char *root = wk_cache_dup_folder ();
  g_autoptr (GArray) indexes = list_indexes (root, NULL);

  remove_abandoned_drafts (root);
  for (guint i = 0; i < indexes->len; i++)
    sweep (g_array_index (indexes, Index, i).folder, TRUE);
}

void
wk_cache_flush (GCancellable *cancellable)
{
  g_autofree char *root = wk_cache_dup_folder ();
  g_autoptr (GArray) indexes = list_indexes (root, NULL);

  g_array_sort (indexes, newest_first);
  for (guint i = 0; i < indexes->len; i++)
    wk_stamp_make_lasting (g_array_index (indexes, Index, i).folder, cancellable);
}

/* Returns FALSE if another process has taken the new @draft for abandoned. Where folders cannot be
 * locked, none is. */
static gboolean
claim_draft (WkCacheEntry *entry, const char *draft)
{
  entry->draft_fd = lock_folder (draft);
  if (entry->draft_fd < 0)
    return errno != EWOULDBLOCK && errno != ENOENT;
  if (g_file_test (draft, G_FILE_TEST_IS_DIR))
    return TRUE;
  close (entry->draft_fd);
  return FALSE;
}

const char *
wk_cache_entry_draft (WkCacheEntry *entry)
{
  if (g_mkdir_with_parents (entry->root, 0700) != 0)
    return NULL;
  sweep (entry->folder, TRUE);
  trim (entry);
  for (guint attempt = 0; attempt < MOST_DRAFT_ATTEMPTS && entry->draft == NULL; attempt++)
    {
      g_autofree char *draft = g_build_filename (entry->root, DRAFT_PREFIX "XXXXXX", NULL);

      if (g_mkdtemp_full (draft, 0700) == NULL)
        return NULL;
      if (claim_draft (entry, draft))
        entry->draft = g_steal_pointer (&draft);
    }
  return entry->draft;
}

void
wk_cache_entry_publish (WkCacheEntry *entry)
{
  gint64 changed;
  g_autofree char *now = folder_for (entry, &changed);

  if (g_strcmp0 (now, entry->folder) != 0)
    return;
  entry->stamp.files = wk_stamp_prepare_files (entry->draft);
  entry->stamp.boot = wk_stamp_boot ();
  if (wk_stamp_write (&entry->stamp, entry->draft) && g_rename (entry->draft, entry->folder) == 0)
    trim (entry);
}
