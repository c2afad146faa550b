#include "wk-files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "wk-error.h"

#define SMALLEST_MAPPING ((gsize) 64 * 1024)
#define LEAST_DROPPED_ASIDE ((gsize) 4 * 1024 * 1024)

/* While memory is being unmapped, no other thread can map any, and so its malloc () may wait. */
#define MOST_UNMAPPED_AT_ONCE ((gsize) 16 * 1024 * 1024)

const char *
wk_file_temporary_folder (void)
{
  return g_getenv ("TMPDIR") == NULL && access ("/var/tmp", W_OK) == 0 ? "/var/tmp"
                                                                       : g_get_tmp_dir ();
}

int
wk_file_open_temporary (const char *folder, char **path, GError **error)
{
  int fd;

  if (folder == NULL)
    folder = wk_file_temporary_folder ();
  *path = g_build_filename (folder, "wakeline-XXXXXX", NULL);
  fd = g_mkstemp_full (*path, O_RDWR | O_CLOEXEC, 0600);
  if (fd < 0)
    wk_error_set_errno (error, errno, _("Cannot make a temporary file in %s"), folder);
  return fd;
}

int
wk_file_open_unlinked (const char *folder, GError **error)
{
  g_autofree char *path = NULL;
  const int fd = wk_file_open_temporary (folder, &path, error);

  if (fd >= 0)
    unlink (path);
  return fd;
}

gboolean
wk_file_set_write_error (GError **error, int code)
{
  return wk_error_set_errno (error, code, "%s", _("Cannot write the index"));
}

gssize
wk_file_read_at (int fd, void *buffer, gsize size, guint64 offset)
{
  gsize done = 0;

  while (done < size)
    {
      gssize got = pread (fd, (char *) buffer + done, size - done, (off_t) (offset + done));

      if (got == 0)
        break;
      if (got < 0 && errno != EINTR)
        return -1;
      done += MAX (got, 0);
    }
  return (gssize) done;
}

gboolean
wk_mapping_init (WkMapping *mapping, int fd, gsize size, GError **error)
{
  void *data = size > 0 ? mmap (NULL, size, PROT_READ, MAP_SHARED, fd, 0) : NULL;

  if (data == MAP_FAILED)
    return wk_error_set_errno (error, errno, "%s", _("Cannot map the index"));
  *mapping = (WkMapping){ data, size };
  return TRUE;
}

int
wk_mapping_grow (WkMapping *mapping, int fd, gsize size)
{
  void *data;
  int code;

  if (size <= mapping->size)
    return 0;
  size = MAX (MAX (size, SMALLEST_MAPPING), mapping->size * 2);
  code = posix_fallocate (fd, 0, (off_t) size);
  if (code != 0)
    return code;
  data = mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (data == MAP_FAILED)
    return errno;
  wk_mapping_clear (mapping);
  *mapping = (WkMapping){ data, size };
  return 0;
}

void
wk_mapping_clear (WkMapping *mapping)
{
  for (gsize done = 0; done < mapping->size; done += MOST_UNMAPPED_AT_ONCE)
    munmap ((char *) mapping->data + done, MIN (MOST_UNMAPPED_AT_ONCE, mapping->size - done));
  *mapping = (WkMapping){ 0 };
}

static void *
free_mapping (void *mapping)
{
  wk_mapping_clear (mapping);
  g_free (mapping);
  return NULL;
}

void
wk_mapping_drop (WkMapping *mapping)
{
  WkMapping *taken = g_memdup2 (mapping, sizeof *mapping);
  pthread_t thread;

  if (mapping->size >= LEAST_DROPPED_ASIDE &&
      pthread_create (&thread, NULL, free_mapping, taken) == 0)
    pthread_detach (thread);
  else
    free_mapping (taken);
  *mapping = (WkMapping){ 0 };
}
