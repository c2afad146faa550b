/* Small JSON files that hold what a user made, and so must never be lost or half written. Each is
 * an object with a "format" and a "version". Reading and writing wait for the disk and for other
 * processes, so they belong on a worker. An error's message names the file. */

#pragma once

#include <json-glib/json-glib.h>

#include "wk-time.h"

#define WK_USER_FILE_MAX_SIZE ((gsize) 16 * 1024 * 1024)

typedef struct
{
  const char *name; /* the value of "format", such as "wakeline-notes" */
  gint64 version;   /* the one that is written, and the newest that is read */
  /* May be NULL. Fails with WK_ERROR_DAMAGED, and the cause, unless @root has the right shape. */
  gboolean (*check) (JsonObject *root, GError **error);
} WkUserFormat;

/* Returns the path of @name, which may have folders, in $XDG_DATA_HOME/wakeline. */
char *wk_user_file_path (const char *name);

/* Returns a root that has only "format" and "version". */
JsonObject *wk_user_file_new_root (const WkUserFormat *format);

/* Reads UTF-8 or UTF-16. Fails with G_IO_ERROR_NOT_FOUND if there is no such file,
 * G_IO_ERROR_NOT_SUPPORTED if it is of a newer version, WK_ERROR_DAMAGED if it is not of @format,
 * or another error if it cannot be read. */
JsonObject *wk_user_file_read (const char *path, const WkUserFormat *format, GError **error);

/* Whether the first bytes of the file name @format. It looks into no pipe. */
gboolean wk_user_file_sniff (const char *path, const WkUserFormat *format);

/* Replaces the file at once, and returns when that is on the disk. It takes no lock. What
 * wk_user_file_read () would refuse is an error, and leaves the file as it was. */
gboolean
wk_user_file_write (const char *path, const WkUserFormat *format, JsonObject *root, GError **error);

/* Returns the fewest bytes that @node takes in a file. */
gsize wk_user_file_measure (JsonNode *node);

/* Changes @root in place, so that members it does not know survive. Returns whether it did. */
typedef gboolean (*WkUserEdit) (JsonObject *root, gpointer user_data);

/* Reads the file, or starts a new root, has @edit change it, writes it if it did, and returns the
 * root. No other thread or process comes between. A file of a newer version is left alone, and is
 * an error. A damaged one is renamed and started afresh; then @notice is set, even on an error, to
 * a translated sentence that the user must see. */
JsonObject *wk_user_file_update (const char *path,
                                 const WkUserFormat *format,
                                 WkUserEdit edit,
                                 gpointer user_data,
                                 char **notice,
                                 GError **error);

/* ---- Members of a file that anyone may have edited ---- */

/* @object may be NULL. Each returns NULL, or @fallback, unless the member has that type. */
JsonObject *wk_member_object (JsonObject *object, const char *name);
JsonArray *wk_member_array (JsonObject *object, const char *name);
const char *wk_member_string (JsonObject *object, const char *name);
gint64 wk_member_int (JsonObject *object, const char *name, gint64 fallback);
gboolean wk_member_boolean (JsonObject *object, const char *name, gboolean fallback);

/* These fall back on "" and on 0. A time is brought within [0, WK_TIME_MAX]. */
const char *wk_member_text (JsonObject *object, const char *name);
WkTime wk_member_time (JsonObject *object, const char *name);

/* Returns NULL unless that element is an object. */
JsonObject *wk_element_object (JsonArray *array, guint index);

/* Fails with WK_ERROR_DAMAGED if the member is there, but is no array. */
gboolean wk_member_check_list (JsonObject *object, const char *name, GError **error);
