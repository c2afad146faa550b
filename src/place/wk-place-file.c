#include "wk-place-file.h"

#include <glib/gi18n.h>

#include "wk-matrix-reports.h"
#include "wk-navigate.h"
#include "wk-save.h"
#include "wk-stored-selection.h"
#include "wk-stored-tracks.h"

static gboolean
check (JsonObject *root, GError **error)
{
  g_autoptr (WkNotes) notes = NULL;

  if (!wk_member_check_list (root, "notes", error) || !wk_member_check_list (root, "tracks", error))
    return FALSE;
  notes = wk_notes_from_json (wk_member_array (root, "notes"), error);
  return notes != NULL;
}

const WkUserFormat wk_place_format = { "wakeline-notes", 1, check };

/* ---- The viewpoint ---- */

void
wk_viewpoint_clear (WkViewpoint *viewpoint)
{
  wk_selection_clear (&viewpoint->selection);
  g_clear_pointer (&viewpoint->choices, g_array_unref);
}

static gsize
measure_object (JsonObject *object)
{
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), object);

  return wk_user_file_measure (node);
}

static JsonObject *
write_view (WkViewpoint *viewpoint, const WkTrace *trace, gsize selection_room)
{
  JsonObject *view = json_object_new ();
  g_autoptr (JsonObject) selection = wk_selection_to_json (trace, &viewpoint->selection);

  json_object_set_int_member (view, "start", viewpoint->view.start);
  json_object_set_int_member (view, "end", viewpoint->view.end);
  json_object_set_int_member (view, "scroll", viewpoint->scroll);
  if (selection != NULL && measure_object (selection) <= selection_room)
    json_object_set_object_member (view, "selection", g_steal_pointer (&selection));
  else if (viewpoint->selection.kind != WK_SELECTION_NONE)
    {
      json_object_set_boolean_member (view, "selection_left_out", TRUE);
      viewpoint->left_out |= WK_LEFT_OUT_SELECTION;
    }
  return view;
}

static void
write_tracks (WkViewpoint *viewpoint, const WkTree *tree, gsize room, JsonObject *root)
{
  guint n_kept;

  json_object_set_array_member (
      root, "tracks", wk_choices_to_json_within (tree, viewpoint->choices, room, &n_kept));
  if (n_kept < viewpoint->choices->len)
    {
      json_object_set_boolean_member (root, "tracks_left_out", TRUE);
      viewpoint->left_out |= WK_LEFT_OUT_TRACKS;
    }
}

/* Each half has a fixed share, since the store writes one without looking at the other. */
void
wk_viewpoint_write (WkViewpoint *viewpoint, const WkTree *tree, JsonObject *root)
{
  const gsize taken = measure_object (root);
  const gsize room = WK_USER_FILE_MAX_SIZE - MIN (taken, WK_USER_FILE_MAX_SIZE);

  viewpoint->left_out = 0;
  if (viewpoint->has_view)
    json_object_set_object_member (root, "view", write_view (viewpoint, tree->trace, room / 4));
  if (viewpoint->choices != NULL)
    write_tracks (viewpoint, tree, room / 3 * 2, root);
}

void
wk_viewpoint_overlay (JsonObject *root, JsonObject *from)
{
  JsonObjectIter iter;
  const char *name;
  JsonNode *node;

  if (json_object_has_member (from, "tracks"))
    json_object_remove_member (root, "tracks_left_out");
  json_object_iter_init (&iter, from);
  while (json_object_iter_next (&iter, &name, &node))
    json_object_set_member (root, name, json_node_copy (node));
}

WkViewpoint
wk_viewpoint_read (JsonObject *root, const WkTree *tree)
{
  JsonObject *view = wk_member_object (root, "view");
  JsonArray *tracks = wk_member_array (root, "tracks");
  const gint64 scroll = wk_member_int (view, "scroll", 0);
  WkViewpoint viewpoint = {
    .view = { wk_member_time (view, "start"), wk_member_time (view, "end") },
    .scroll = (int) CLAMP (scroll, 0, G_MAXINT / 2),
    .selection = wk_selection_from_json (tree->trace, wk_member_object (view, "selection")),
    .choices = tracks != NULL ? wk_choices_from_json (tree, tracks, NULL) : NULL,
  };

  viewpoint.has_view = viewpoint.view.start < viewpoint.view.end;
  if (wk_member_boolean (view, "selection_left_out", FALSE))
    viewpoint.left_out |= WK_LEFT_OUT_SELECTION;
  if (wk_member_boolean (root, "tracks_left_out", FALSE))
    viewpoint.left_out |= WK_LEFT_OUT_TRACKS;
  return viewpoint;
}

/* ---- The file ---- */

WkPlaceFile *
wk_place_file_read (const char *path, GError **error)
{
  JsonObject *root = wk_user_file_read (path, &wk_place_format, error);
  WkPlaceFile *file;

  if (root == NULL)
    return NULL;
  file = g_new (WkPlaceFile, 1);
  *file = (WkPlaceFile){ g_strdup (path), wk_identity_from_json (wk_member_object (root, "trace")),
                         wk_notes_from_json (wk_member_array (root, "notes"), NULL), root };
  return file;
}

void
wk_place_file_free (WkPlaceFile *file)
{
  g_free (file->path);
  wk_identity_clear (&file->trace);
  wk_notes_free (file->notes);
  json_object_unref (file->root);
  g_free (file);
}

gboolean
wk_place_file_fits (const WkPlaceFile *file, const WkIdentity *trace)
{
  return (*file->trace.key == '\0' && file->trace.bytes == 0) ||
         wk_identity_same (&file->trace, trace);
}

char *
wk_place_file_describe_misfit (const WkPlaceFile *file)
{
  g_autofree char *name = g_filename_display_basename (file->path);

  if (file->trace.name == NULL || file->trace.bytes == 0)
    return g_strdup_printf (_("“%s” was made for another trace."), name);
  /* Translators: two names of files, then two timestamps. */
  return g_strdup_printf (_("“%s” was made for another trace: “%s”, from %s to %s."), name,
                             file->trace.name, wk_time_ftrace (file->trace.bounds.start).text,
                             wk_time_ftrace (file->trace.bounds.end).text);
}

char *
wk_place_file_find_trace (const WkPlaceFile *file)
{
  g_autofree char *folder = g_path_get_dirname (file->path);
  g_autofree char *name = g_path_get_basename (file->trace.name != NULL ? file->trace.name : "");
  g_autofree char *named = g_build_filename (folder, name, NULL);
  g_autofree char *stem =
      wk_place_file_has_suffix (file->path)
          ? g_strndup (file->path, strlen (file->path) - strlen (WK_PLACE_SUFFIX))
          : NULL;

  if (stem != NULL && g_file_test (stem, G_FILE_TEST_IS_REGULAR))
    return g_steal_pointer (&stem);
  return g_file_test (named, G_FILE_TEST_IS_REGULAR) && !wk_place_file_sniff (named)
             ? g_steal_pointer (&named)
             : NULL;
}

gboolean
wk_place_file_write (const char *path,
                     const WkIdentity *trace,
                     const WkNotes *notes,
                     WkViewpoint *viewpoint,
                     const WkTree *tree,
                     GError **error)
{
  g_autoptr (JsonObject) root = wk_user_file_new_root (&wk_place_format);

  if (!wk_save_check_target (path, tree->trace->path, error) ||
      !wk_save_check_target (path, wk_trace_mapping (tree->trace), error))
    return FALSE;
  json_object_set_object_member (root, "trace", wk_identity_to_json (trace, FALSE));
  json_object_set_array_member (root, "notes", wk_notes_to_json (notes, FALSE));
  wk_viewpoint_write (viewpoint, tree, root);
  return wk_user_file_write (path, &wk_place_format, root, error);
}

gboolean
wk_place_file_has_suffix (const char *path)
{
  const char *dot = strrchr (path, '.');

  return dot != NULL && g_ascii_strcasecmp (dot, WK_PLACE_SUFFIX) == 0;
}

gboolean
wk_place_file_sniff (const char *path)
{
  return wk_place_file_has_suffix (path) || wk_user_file_sniff (path, &wk_place_format);
}
