#include "wk-notes.h"

#include <glib/gi18n.h>

#include "wk-error.h"
#include "wk-three-way.h"
#include "wk-user-file.h"

struct WkNotes
{
  GHashTable *by_id; /* owns every WkNote, the deleted ones too */
  GPtrArray *listed; /* the others, by time */
};

static void
free_note (gpointer data)
{
  WkNote *note = data;

  g_free (note->id);
  g_free (note->text);
  g_free (note);
}

WkNotes *
wk_notes_new (void)
{
  WkNotes *notes = g_new (WkNotes, 1);

  notes->by_id = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_note);
  notes->listed = g_ptr_array_new ();
  return notes;
}

WkNotes *
wk_notes_copy (const WkNotes *notes)
{
  WkNotes *copy = wk_notes_new ();

  wk_notes_merge (copy, notes);
  return copy;
}

void
wk_notes_free (WkNotes *notes)
{
  g_ptr_array_unref (notes->listed);
  g_hash_table_unref (notes->by_id);
  g_free (notes);
}

guint
wk_notes_count (const WkNotes *notes)
{
  return notes->listed->len;
}

const WkNote *
wk_notes_get (const WkNotes *notes, guint index)
{
  return notes->listed->pdata[index];
}

guint
wk_notes_index_of (const WkNotes *notes, const char *id)
{
  guint index;

  return id != NULL &&
                 g_ptr_array_find (notes->listed, g_hash_table_lookup (notes->by_id, id), &index)
             ? index
             : WK_NONE;
}

gboolean
wk_notes_is_blank (const WkNotes *notes)
{
  return g_hash_table_size (notes->by_id) == 0;
}

/* ---- Versions ---- */

static int
compare_ranges (const WkNote *a, const WkNote *b)
{
  return a->range.start != b->range.start ? WK_THREE_WAY (a->range.start, b->range.start)
                                          : WK_THREE_WAY (b->range.end, a->range.end);
}

static int
compare_places (gconstpointer first, gconstpointer second)
{
  const WkNote *a = *(const WkNote *const *) first;
  const WkNote *b = *(const WkNote *const *) second;

  return compare_ranges (a, b) != 0 ? compare_ranges (a, b) : strcmp (a->id, b->id);
}

static int
compare_contents (const WkNote *a, const WkNote *b)
{
  if (a->deleted || b->deleted)
    return WK_THREE_WAY (b->deleted, a->deleted);
  if (compare_ranges (a, b) != 0)
    return compare_ranges (a, b);
  return a->color != b->color ? WK_THREE_WAY (a->color, b->color) : g_strcmp0 (a->text, b->text);
}

/* Versions of the same moment are told apart by content, so that everyone picks the same. */
static gboolean
is_news (const WkNotes *notes, const WkNote *note)
{
  const WkNote *own = g_hash_table_lookup (notes->by_id, note->id);

  return own == NULL || (note->changed != own->changed ? note->changed > own->changed
                                                       : compare_contents (note, own) > 0);
}

/* It must be followed by relist (). */
static WkNote *
store (WkNotes *notes, const WkNote *note)
{
  WkNote *copy = g_memdup2 (note, sizeof *note);

  copy->id = note->id != NULL ? g_strdup (note->id) : g_uuid_string_random ();
  copy->text = g_strdup (note->deleted ? "" : note->text);
  g_hash_table_replace (notes->by_id, copy->id, copy);
  return copy;
}

static void
relist (WkNotes *notes)
{
  GHashTableIter iter;
  WkNote *note;

  g_ptr_array_set_size (notes->listed, 0);
  g_hash_table_iter_init (&iter, notes->by_id);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &note))
    if (!note->deleted)
      g_ptr_array_add (notes->listed, note);
  g_ptr_array_sort (notes->listed, compare_places);
}

/* The clock may have been set back, or be behind that of whoever sent the note. */
static gint64
next_stamp (const WkNotes *notes, const WkNote *note)
{
  const WkNote *own = note->id != NULL ? g_hash_table_lookup (notes->by_id, note->id) : NULL;

  return MAX (g_get_real_time (), MAX (note->changed, own != NULL ? own->changed : 0) + 1);
}

const WkNote *
wk_notes_put (WkNotes *notes, const WkNote *note)
{
  const gint64 stamp = next_stamp (notes, note);
  WkNote *stored = store (notes, note);

  stored->changed = stamp;
  /* A file can hold no other times, but a view may end just past the last. */
  stored->range.start = CLAMP (stored->range.start, 0, WK_TIME_MAX);
  stored->range.end = CLAMP (stored->range.end, stored->range.start, WK_TIME_MAX);
  relist (notes);
  return stored;
}

void
wk_notes_shift (WkNotes *notes, WkTime by)
{
  for (guint i = 0; i < notes->listed->len; i++)
    {
      WkRange *range = &((WkNote *) notes->listed->pdata[i])->range;

      *range = (WkRange){ CLAMP (range->start + by, 0, WK_TIME_MAX),
                          CLAMP (range->end + by, 0, WK_TIME_MAX) };
    }
  relist (notes);
}

WkNotes *
wk_notes_slice (const WkNotes *notes, guint first, guint end)
{
  WkNotes *slice = wk_notes_new ();

  for (guint i = first; i < end; i++)
    store (slice, wk_notes_get (notes, i));
  relist (slice);
  return slice;
}

WkNotes *
wk_notes_bury (const WkNotes *notes)
{
  WkNotes *deletions = wk_notes_new ();

  for (guint i = 0; i < wk_notes_count (notes); i++)
    store (deletions, &(WkNote){ .id = wk_notes_get (notes, i)->id,
                                 .changed = next_stamp (notes, wk_notes_get (notes, i)),
                                 .deleted = TRUE });
  return deletions;
}

/* Stores in @into the versions of @other that are news to @notes. */
static guint
gather_news (WkNotes *into, const WkNotes *notes, const WkNotes *other)
{
  GHashTableIter iter;
  gpointer note;
  guint count = 0;

  g_hash_table_iter_init (&iter, other->by_id);
  while (g_hash_table_iter_next (&iter, NULL, &note))
    if (is_news (notes, note))
      {
        store (into, note);
        count++;
      }
  relist (into);
  return count;
}

guint
wk_notes_merge (WkNotes *notes, const WkNotes *other)
{
  return gather_news (notes, notes, other);
}

WkNotes *
wk_notes_news (const WkNotes *notes, const WkNotes *other)
{
  WkNotes *news = wk_notes_new ();

  gather_news (news, notes, other);
  return news;
}

WkNotes *
wk_notes_revive (const WkNotes *notes, const WkNotes *other)
{
  WkNotes *news = wk_notes_new ();

  for (guint i = 0; i < wk_notes_count (other); i++)
    {
      const WkNote *note = wk_notes_get (other, i);
      const WkNote *own = g_hash_table_lookup (notes->by_id, note->id);

      if (own == NULL || note->changed > own->changed)
        store (news, note);
      /* Whoever edits the file leaves its stamps as they are. */
      else if (own->deleted || (note->changed == own->changed && compare_contents (note, own) != 0))
        store (news, note)->changed = next_stamp (notes, note);
    }
  relist (news);
  return news;
}

/* ---- JSON ---- */

static WkNoteColor
read_color (const char *id)
{
  for (WkNoteColor color = 0; id != NULL && color < WK_N_NOTE_COLORS; color++)
    if (g_ascii_strcasecmp (id, wk_note_color_id (color)) == 0)
      return color;
  return WK_NOTE_PURPLE;
}

/* Returns what is wrong with @node, or NULL. @note borrows its strings. */
static const char *
read_note (JsonNode *node, WkNote *note)
{
  JsonObject *object = JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL;

  if (object == NULL)
    return _("It is not an object");

  note->id = (char *) wk_member_string (object, "id");
  note->changed = wk_member_int (object, "changed", 0);
  /* Otherwise no edit could be later. */
  if (note->changed < 0 || note->changed > G_MAXINT64 / 2)
    note->changed = 0;
  note->deleted = wk_member_boolean (object, "deleted", FALSE);
  if (note->deleted)
    return note->id != NULL ? NULL : _("It has no “id”");

  note->range.start = wk_member_int (object, "start", -1);
  note->range.end = json_object_has_member (object, "end") ? wk_member_int (object, "end", -1)
                                                           : note->range.start;
  note->text = (char *) wk_member_string (object, "text");
  note->color = read_color (wk_member_string (object, "color"));
  if (note->range.start < 0 || note->range.start > WK_TIME_MAX)
    return _("Its “start” is not a time in whole nanoseconds");
  if (note->range.end < note->range.start || note->range.end > WK_TIME_MAX)
    return _("Its “end” is not a time in whole nanoseconds, at or after its “start”");
  return note->text != NULL ? NULL : _("It has no “text”");
}

/* A note that a script wrote is the same note each time that it is read. */
static char *
derive_id (const WkNote *note)
{
  g_autofree char *content = g_strdup_printf ("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s",
                                              note->range.start, note->range.end, note->text);

  return g_compute_checksum_for_string (G_CHECKSUM_SHA1, content, -1);
}

WkNotes *
wk_notes_from_json (JsonArray *array, GError **error)
{
  g_autoptr (WkNotes) notes = wk_notes_new ();

  for (guint i = 0; array != NULL && i < json_array_get_length (array); i++)
    {
      WkNote note = { 0 };
      const char *fault = read_note (json_array_get_element (array, i), &note);
      g_autofree char *derived = NULL;

      if (fault != NULL)
        {
          g_set_error (error, WK_ERROR, WK_ERROR_DAMAGED, _("Note %u: %s"), i + 1, fault);
          return NULL;
        }
      derived = note.id == NULL ? derive_id (&note) : NULL;
      note.id = note.id != NULL ? note.id : derived;
      if (is_news (notes, &note))
        store (notes, &note);
    }
  relist (notes);
  return g_steal_pointer (&notes);
}

static JsonObject *
write_note (const WkNote *note)
{
  JsonObject *object = json_object_new ();

  if (note->deleted)
    json_object_set_boolean_member (object, "deleted", TRUE);
  else
    {
      json_object_set_string_member (object, "text", note->text);
      json_object_set_int_member (object, "start", note->range.start);
      json_object_set_int_member (object, "end", note->range.end);
      json_object_set_string_member (object, "color", wk_note_color_id (note->color));
    }
  json_object_set_string_member (object, "id", note->id);
  json_object_set_int_member (object, "changed", note->changed);
  return object;
}

JsonArray *
wk_notes_to_json (const WkNotes *notes, gboolean with_deletions)
{
  JsonArray *array = json_array_new ();
  GHashTableIter iter;
  WkNote *note;

  for (guint i = 0; i < wk_notes_count (notes); i++)
    json_array_add_object_element (array, write_note (wk_notes_get (notes, i)));
  g_hash_table_iter_init (&iter, notes->by_id);
  while (with_deletions && g_hash_table_iter_next (&iter, NULL, (gpointer *) &note))
    if (note->deleted)
      json_array_add_object_element (array, write_note (note));
  return array;
}
