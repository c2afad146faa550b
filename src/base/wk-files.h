/* File descriptors and mappings, with errors that a user can act on. */

#pragma once

#include <gio/gio.h>

/* $TMPDIR, or else /var/tmp, which unlike /tmp is on a disk. */
const char *wk_file_temporary_folder (void);

/* Opens a file that has no name, in @folder, or in that one if it is NULL. Returns -1 on an error.
 */
int wk_file_open_unlinked (const char *folder, GError **error);

/* The same, for a library that opens files by name. The caller unlinks *@path, and frees it. */
int wk_file_open_temporary (const char *folder, char **path, GError **error);

/* Says that the index cannot be written, for the errno @code. Returns FALSE. */
gboolean wk_file_set_write_error (GError **error, int code);

/* Returns how many bytes were read, fewer than @size only at the file's end; or -1 with errno. */
gssize wk_file_read_at (int fd, void *buffer, gsize size, guint64 offset);

typedef struct
{
  void *data; /* NULL if empty */
  gsize size;
} WkMapping;

/* Maps the first @size bytes for reading. The mapping outlives @fd. */
gboolean wk_mapping_init (WkMapping *mapping, int fd, gsize size, GError **error);

/* Grows a writable mapping of @fd, which may be empty, to at least @size; it may move. The space is
 * taken from the disk first, so a full disk is an errno, which is returned, and not a SIGBUS. */
int wk_mapping_grow (WkMapping *mapping, int fd, gsize size);

void wk_mapping_clear (WkMapping *mapping);

/* The same, for a mapping that alone keeps an unlinked file. Freeing a large file can wait seconds
 * for the disk, so another thread does that, and nobody waits for it. */
void wk_mapping_drop (WkMapping *mapping);
