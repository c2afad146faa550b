/* What is kept of one trace in the user's data folder: notes/KEY.json and views/KEY.json. They are
 * apart, so that moving about never rewrites the notes. Any number of stores, in any number of
 * processes, may be of the same trace.
 *
 * A store is reference-counted, and used by one thread at a time. All but making one waits for the
 * disk. Where there is a @notice, it is as for wk_user_file_update (). */

#pragma once

#include "wk-place-file.h"

typedef struct WkPlaceStore WkPlaceStore;

/* @trace may be a preview. */
WkPlaceStore *wk_place_store_new (WkTrace *trace);
WkPlaceStore *wk_place_store_ref (WkPlaceStore *store);
void wk_place_store_unref (WkPlaceStore *store);

/* The first call reads the trace's file, so it should come soon after the load. */
const WkIdentity *wk_place_store_identity (WkPlaceStore *store);

/* Returns a new string. */
char *wk_place_store_notes_path (WkPlaceStore *store);

/* Merges @changes, unless NULL, into the stored notes, and returns them all. */
WkNotes *
wk_place_store_sync (WkPlaceStore *store, const WkNotes *changes, char **notice, GError **error);

/* What other files have for this trace. A pointer is NULL if there is no such thing. */
typedef struct
{
  WkNotes *notes;      /* never NULL: of the same recording, and of the file beside the trace */
  WkNotes *orphans;    /* of the last other recording that was at the trace's path */
  WkPlaceFile *misfit; /* the file beside the trace, if it was made for another */
  GError *error;       /* why that file could not be read */
} WkFinds;

/* Finds nothing for a preview. */
WkFinds wk_place_store_look_around (WkPlaceStore *store);
void wk_finds_clear (WkFinds *finds);

/* Has the orphans found no more. They stay stored with their own recording. */
gboolean wk_place_store_disown (WkPlaceStore *store, GError **error);

/* The stored viewpoint. A half that is not stored comes from the file beside the trace. */
WkViewpoint wk_place_store_read_viewpoint (WkPlaceStore *store, const WkTree *tree);

/* A half that @viewpoint lacks stays as it is stored. */
gboolean wk_place_store_write_viewpoint (
    WkPlaceStore *store, WkViewpoint *viewpoint, const WkTree *tree, char **notice, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkPlaceStore, wk_place_store_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WkFinds, wk_finds_clear)
