/* The file that holds a trace's notes and the user's place in it. docs/notes.md has its format.
 * The store is made of such files, and one can be sent along with a trace. All of this belongs on a
 * worker. */

#pragma once

#include "wk-identity.h"
#include "wk-layout-choices.h"
#include "wk-notes.h"
#include "wk-user-file.h"

#define WK_PLACE_SUFFIX ".wakeline"

extern const WkUserFormat wk_place_format;

/* What was too large for a file. */
typedef enum
{
  WK_LEFT_OUT_SELECTION = 1 << 0,
  WK_LEFT_OUT_TRACKS = 1 << 1, /* some of the choices */
} WkLeftOut;

/* Where the user is, in the ids of one tree and its trace. Either half may be missing. */
typedef struct
{
  gboolean has_view;
  WkRange view;
  int scroll;
  WkSelection selection;

  GArray *choices; /* (element-type WkChoice) (nullable) */

  WkLeftOut left_out; /* set by reading and by writing; the user must be told */
} WkViewpoint;

void wk_viewpoint_clear (WkViewpoint *viewpoint);

/* Sets the members of @root for the halves that @viewpoint has. A selection and tracks are left out
 * as far as they would make the file too large, and the file says so. */
void wk_viewpoint_write (WkViewpoint *viewpoint, const WkTree *tree, JsonObject *root);

/* Copies the members of @from to @root, so that each half that it has replaces the one there. */
void wk_viewpoint_overlay (JsonObject *root, JsonObject *from);

WkViewpoint wk_viewpoint_read (JsonObject *root, const WkTree *tree);

/* A file that has been read. */
typedef struct
{
  char *path;
  WkIdentity trace;
  WkNotes *notes;
  JsonObject *root;
} WkPlaceFile;

/* Fails as wk_user_file_read () does. */
WkPlaceFile *wk_place_file_read (const char *path, GError **error);
void wk_place_file_free (WkPlaceFile *file);

/* Whether it was made for @trace, or names no trace at all. */
gboolean wk_place_file_fits (const WkPlaceFile *file, const WkIdentity *trace);

/* Returns a translated sentence which says that it is for another trace, and for which. */
char *wk_place_file_describe_misfit (const WkPlaceFile *file);

/* Returns the path of the file beside it that is named like its trace, or NULL. */
char *wk_place_file_find_trace (const WkPlaceFile *file);

/* Writes a file to send along: with no deletions and no path. It never replaces the trace itself.
 */
gboolean wk_place_file_write (const char *path,
                              const WkIdentity *trace,
                              const WkNotes *notes,
                              WkViewpoint *viewpoint,
                              const WkTree *tree,
                              GError **error);

/* By the name alone, in any letter case. Any thread may ask. */
gboolean wk_place_file_has_suffix (const char *path);

/* By the name or by the first bytes. */
gboolean wk_place_file_sniff (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkPlaceFile, wk_place_file_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WkViewpoint, wk_viewpoint_clear)
