#include "wk-place-store.h"

#include "wk-error.h"

#define NOTES_FOLDER "notes"
#define VIEWS_FOLDER "views"

struct WkPlaceStore
{
  WkTrace *trace;
  WkIdentity identity; /* its key is empty until it is asked for */
  gboolean has_synced;
};

WkPlaceStore *
wk_place_store_new (WkTrace *trace)
{
  WkPlaceStore *store = g_atomic_rc_box_new0 (WkPlaceStore);

  store->trace = wk_trace_ref (trace);
  return store;
}

WkPlaceStore *
wk_place_store_ref (WkPlaceStore *store)
{
  return g_atomic_rc_box_acquire (store);
}

static void
clear_store (gpointer data)
{
  WkPlaceStore *store = data;

  wk_trace_unref (store->trace);
  wk_identity_clear (&store->identity);
}

void
wk_place_store_unref (WkPlaceStore *store)
{
  g_atomic_rc_box_release_full (store, clear_store);
}

const WkIdentity *
wk_place_store_identity (WkPlaceStore *store)
{
  if (*store->identity.key == '\0')
    store->identity = wk_identity_of (store->trace);
  return &store->identity;
}

static char *
path_in (WkPlaceStore *store, const char *folder)
{
  g_autofree char *name =
      g_strdup_printf ("%s/%s.json", folder, wk_place_store_identity (store)->key);

  return wk_user_file_path (name);
}

char *
wk_place_store_notes_path (WkPlaceStore *store)
{
  return path_in (store, NOTES_FOLDER);
}

/* ---- Notes ---- */

/* A preview knows less of the trace than what is stored. Returns whether @root changed. */
static gboolean
describe_trace (JsonObject *root, const WkIdentity *trace)
{
  JsonObject *stored = wk_member_object (root, "trace");
  g_autoptr (JsonObject) now = wk_identity_to_json (trace, TRUE);

  if (stored != NULL && (trace->bytes == 0 || json_object_equal (stored, now)))
    return FALSE;
  json_object_set_object_member (root, "trace", g_steal_pointer (&now));
  return TRUE;
}

typedef struct
{
  const WkIdentity *trace;
  const WkNotes *changes;
  gboolean is_first;
} Sync;

static gboolean
merge_notes (JsonObject *root, gpointer user_data)
{
  const Sync *sync = user_data;
  g_autoptr (WkNotes) notes = wk_notes_from_json (wk_member_array (root, "notes"), NULL);
  const gboolean changed = sync->changes != NULL && wk_notes_merge (notes, sync->changes) > 0;
  /* Not each time, or two copies of a trace would answer each other's writes for ever. */
  const gboolean moved = (changed || (sync->is_first && !wk_notes_is_blank (notes))) &&
                         describe_trace (root, sync->trace);

  if (changed)
    json_object_set_array_member (root, "notes", wk_notes_to_json (notes, TRUE));
  return changed || moved;
}

WkNotes *
wk_place_store_sync (WkPlaceStore *store, const WkNotes *changes, char **notice, GError **error)
{
  g_autofree char *path = wk_place_store_notes_path (store);
  Sync sync = { wk_place_store_identity (store), changes, !store->has_synced };
  g_autoptr (GError) cause = NULL;
  g_autoptr (JsonObject) root =
      wk_user_file_update (path, &wk_place_format, merge_notes, &sync, notice, &cause);

  store->has_synced = TRUE;
  /* A folder that cannot be written may still be read. */
  if (root == NULL && changes == NULL)
    {
      g_clear_error (&cause);
      root = wk_user_file_read (path, &wk_place_format, &cause);
      if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
        return wk_notes_new ();
    }
  if (root != NULL)
    return wk_notes_from_json (wk_member_array (root, "notes"), NULL);
  g_propagate_error (error, g_steal_pointer (&cause));
  return NULL;
}

/* ---- Other files ---- */

/* Returns the stored notes of every other key, as WkPlaceFile. What is wrong with one of those is
 * told when its own trace is opened. */
static GPtrArray *
read_others (WkPlaceStore *store)
{
  g_autofree char *own = wk_place_store_notes_path (store);
  g_autofree char *folder = g_path_get_dirname (own);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  GPtrArray *files = g_ptr_array_new_with_free_func ((GDestroyNotify) wk_place_file_free);
  const char *name;

  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      WkPlaceFile *file = g_str_has_suffix (name, ".json") && !g_str_equal (path, own)
                              ? wk_place_file_read (path, NULL)
                              : NULL;

      if (file != NULL)
        g_ptr_array_add (files, file);
    }
  return files;
}

static gboolean
is_kin (const WkPlaceFile *file, const WkIdentity *trace)
{
  return wk_identity_same (&file->trace, trace) || wk_identity_grew (&file->trace, trace);
}

static gboolean
is_orphaned (const WkPlaceFile *file, const WkIdentity *trace)
{
  return trace->uri != NULL && g_strcmp0 (file->trace.uri, trace->uri) == 0 &&
         !is_kin (file, trace);
}

static gint64
last_change (const WkNotes *notes)
{
  gint64 last = -1;

  for (guint i = 0; notes != NULL && i < wk_notes_count (notes); i++)
    last = MAX (last, wk_notes_get (notes, i)->changed);
  return last;
}

/* Returns NULL, with no error, if there is none. */
static WkPlaceFile *
read_beside (WkPlaceStore *store, GError **error)
{
  g_autofree char *path = g_strconcat (store->trace->path, WK_PLACE_SUFFIX, NULL);

  if (wk_place_store_identity (store)->uri == NULL || !g_file_test (path, G_FILE_TEST_EXISTS))
    return NULL;
  return wk_place_file_read (path, error);
}

/* A recording of another time gets them as far from its start as they were from the old one's. */
static WkNotes *
copy_orphans (const WkPlaceFile *file, const WkIdentity *trace)
{
  const WkRange old = file->trace.bounds;
  const WkTime shift = trace->bounds.start - old.start;
  WkNotes *copies = wk_notes_copy (file->notes);

  if (file->trace.bytes != 0 && (old.end < trace->bounds.start || old.start > trace->bounds.end))
    wk_notes_shift (copies, shift);
  return copies;
}

WkFinds
wk_place_store_look_around (WkPlaceStore *store)
{
  const WkIdentity *trace = wk_place_store_identity (store);
  WkFinds finds = { wk_notes_new () };
  g_autoptr (GPtrArray) others = NULL;
  g_autoptr (WkPlaceFile) beside = NULL;
  const WkPlaceFile *orphaned = NULL;

  if (store->trace->summary->extent != WK_EXTENT_WHOLE)
    return finds;

  others = read_others (store);
  for (guint i = 0; i < others->len; i++)
    {
      const WkPlaceFile *file = others->pdata[i];

      if (is_kin (file, trace))
        wk_notes_merge (finds.notes, file->notes);
      else if (is_orphaned (file, trace) &&
               last_change (file->notes) > last_change (orphaned != NULL ? orphaned->notes : NULL))
        orphaned = file;
    }
  finds.orphans = orphaned != NULL ? copy_orphans (orphaned, trace) : NULL;

  beside = read_beside (store, &finds.error);
  if (beside != NULL && wk_place_file_fits (beside, trace))
    wk_notes_merge (finds.notes, beside->notes);
  else
    finds.misfit = g_steal_pointer (&beside);
  return finds;
}

void
wk_finds_clear (WkFinds *finds)
{
  g_clear_pointer (&finds->notes, wk_notes_free);
  g_clear_pointer (&finds->orphans, wk_notes_free);
  g_clear_pointer (&finds->misfit, wk_place_file_free);
  g_clear_error (&finds->error);
}

static gboolean
forget_uri (JsonObject *root, gpointer unused)
{
  JsonObject *trace = wk_member_object (root, "trace");

  if (trace != NULL)
    json_object_remove_member (trace, "uri");
  return trace != NULL;
}

gboolean
wk_place_store_disown (WkPlaceStore *store, GError **error)
{
  g_autoptr (GPtrArray) others = read_others (store);

  for (guint i = 0; i < others->len; i++)
    {
      const WkPlaceFile *file = others->pdata[i];
      g_autoptr (JsonObject) root = NULL;
      g_autofree char *notice = NULL;

      if (!is_orphaned (file, wk_place_store_identity (store)))
        continue;
      root = wk_user_file_update (file->path, &wk_place_format, forget_uri, NULL, &notice, error);
      if (root == NULL)
        return FALSE;
    }
  return TRUE;
}

/* ---- The viewpoint ---- */

static gboolean
set_members (JsonObject *root, gpointer user_data)
{
  wk_viewpoint_overlay (root, user_data);
  return TRUE;
}

WkViewpoint
wk_place_store_read_viewpoint (WkPlaceStore *store, const WkTree *tree)
{
  g_autofree char *path = path_in (store, VIEWS_FOLDER);
  g_autoptr (WkPlaceFile) own = wk_place_file_read (path, NULL);
  g_autoptr (WkPlaceFile) beside = read_beside (store, NULL);
  g_autoptr (JsonObject) root = json_object_new ();

  if (beside != NULL && wk_place_file_fits (beside, wk_place_store_identity (store)))
    wk_viewpoint_overlay (root, beside->root);
  if (own != NULL)
    wk_viewpoint_overlay (root, own->root);
  return wk_viewpoint_read (root, tree);
}

gboolean
wk_place_store_write_viewpoint (
    WkPlaceStore *store, WkViewpoint *viewpoint, const WkTree *tree, char **notice, GError **error)
{
  g_autofree char *path = path_in (store, VIEWS_FOLDER);
  g_autoptr (JsonObject) members = json_object_new ();
  g_autoptr (JsonObject) root = NULL;

  describe_trace (members, wk_place_store_identity (store));
  wk_viewpoint_write (viewpoint, tree, members);
  root = wk_user_file_update (path, &wk_place_format, set_members, members, notice, error);
  return root != NULL;
}
