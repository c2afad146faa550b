/* Writes a file whole or not at all. It waits for the disk, so it belongs on a worker. */

#pragma once

#include <gio/gio.h>

typedef gboolean (*WkWriteFunc) (GOutputStream *stream, gpointer user_data, GError **error);

/* Replaces the file at @path with what @write writes, by a rename. A failure leaves what had that
 * name before, or nothing. A link is followed, and a device or a pipe is written to. */
gboolean wk_save (const char *path, WkWriteFunc write, gpointer user_data, GError **error);

/* Fails with WK_ERROR_USAGE if @path leads to the file at @input, which may be "-" or NULL. */
gboolean wk_save_check_target (const char *path, const char *input, GError **error);
