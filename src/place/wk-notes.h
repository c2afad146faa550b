/* The notes on one trace. Copies of a set are edited apart and merged: of two versions of a note
 * the later wins, and a deletion is a version like any other. So merging in any order, any number
 * of times, gives the same set. A set belongs to one thread at a time. */

#pragma once

#include <json-glib/json-glib.h>

#include "wk-note-style.h"

typedef struct
{
  char *id;
  WkRange range; /* an instant if it starts where it ends */
  char *text;    /* plain, perhaps of several lines */
  WkNoteColor color;
  gint64 changed; /* microseconds since 1970 */
  gboolean deleted;
} WkNote;

typedef struct WkNotes WkNotes;

WkNotes *wk_notes_new (void);
WkNotes *wk_notes_copy (const WkNotes *notes);
void wk_notes_free (WkNotes *notes);

/* These see only the notes that are not deleted, in the order of their times. A note is valid until
 * the set changes. */
guint wk_notes_count (const WkNotes *notes);
const WkNote *wk_notes_get (const WkNotes *notes, guint index);

/* Returns WK_NONE if there is no such note. @id may be NULL. */
guint wk_notes_index_of (const WkNotes *notes, const char *id);

/* Whether it has neither notes nor deletions. */
gboolean wk_notes_is_blank (const WkNotes *notes);

/* Makes a copy of @note the latest version, and returns it. If its id is NULL, it is a new note. */
const WkNote *wk_notes_put (WkNotes *notes, const WkNote *note);

/* Takes over the versions in @other that are later than its own. Returns how many. */
guint wk_notes_merge (WkNotes *notes, const WkNotes *other);

/* Moves all notes in time. This makes no new versions. */
void wk_notes_shift (WkNotes *notes, WkTime by);

/* Returns copies of the notes from @first up to @end. */
WkNotes *wk_notes_slice (const WkNotes *notes, guint first, guint end);

/* Returns the versions that delete all of @notes. */
WkNotes *wk_notes_bury (const WkNotes *notes);

/* Returns the versions in @other that are later than those in @notes. */
WkNotes *wk_notes_news (const WkNotes *notes, const WkNotes *other);

/* Returns the versions that give @notes all the notes of @other, also those that it has deleted.
 * What it has edited since stays. */
WkNotes *wk_notes_revive (const WkNotes *notes, const WkNotes *other);

/* @array may be NULL. Fails with WK_ERROR_DAMAGED, and says which note is wrong and how. */
WkNotes *wk_notes_from_json (JsonArray *array, GError **error);
JsonArray *wk_notes_to_json (const WkNotes *notes, gboolean with_deletions);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkNotes, wk_notes_free)
