#include "wk-session.h"

#include "wk-carry.h"
#include "wk-navigate.h"
#include "wk-viewport.h"

#define MAX_HISTORY 200

/* Where the user was. */
typedef struct
{
  WkRange view;
  WkSelection selection;
  WkScrollSpot scroll; /* only in the history */
} Place;

struct _WkSession
{
  GObject parent_instance;

  WkTrace *trace;
  WkTrace *replaced;
  WkRange bounds;
  Place here;
  WkTrace *result; /* whose .result_row is selected, or NULL */
  WkRow result_row;
  GArray *history[2]; /* of Place, by WkHeading; the nearest last */
  gboolean has_mark;
  WkRange mark;
  WkNotes *notes;
  char *note;   /* the id of the current one, which may be gone */
  GArray *path; /* or NULL, and then so are its threads */
  GArray *path_threads;
  WkOrigins *origins;
};

enum
{
  TRACE_CHANGED,
  VIEW_CHANGED,
  SELECTION_CHANGED,
  MARKS_CHANGED,
  HISTORY_CHANGED,
  PATH_CHANGED,
  ORIGINS_CHANGED,
  NOTES_CHANGED,
  REVEAL,
  NOTE_SCROLL,
  RESTORE_SCROLL,
  ADD_TRACK,
  SHOW_PANE,
  MESSAGE,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (WkSession, wk_session, G_TYPE_OBJECT)

static void
place_clear (gpointer place)
{
  wk_selection_clear (&((Place *) place)->selection);
}

static void
place_carry (Place *place, const WkTrace *from, const WkTrace *to)
{
  WkSelection carried = wk_carry_selection (from, to, &place->selection);

  place_clear (place);
  place->selection = carried;
  place->scroll = (WkScrollSpot){ WK_NONE };
}

static void
announce_trace (WkSession *self)
{
  g_clear_pointer (&self->result, wk_trace_unref);
  g_clear_pointer (&self->origins, wk_origins_unref);
  for (guint signal = TRACE_CHANGED; signal <= HISTORY_CHANGED; signal++)
    g_signal_emit (self, signals[signal], 0);
}

static void
wk_session_finalize (GObject *object)
{
  WkSession *self = WK_SESSION (object);

  g_clear_pointer (&self->trace, wk_trace_unref);
  g_clear_pointer (&self->result, wk_trace_unref);
  place_clear (&self->here);
  g_array_unref (self->history[WK_HEADING_BACK]);
  g_array_unref (self->history[WK_HEADING_FORWARD]);
  wk_notes_free (self->notes);
  g_free (self->note);
  g_clear_pointer (&self->path, g_array_unref);
  g_clear_pointer (&self->path_threads, g_array_unref);
  g_clear_pointer (&self->origins, wk_origins_unref);

  G_OBJECT_CLASS (wk_session_parent_class)->finalize (object);
}

static void
wk_session_class_init (WkSessionClass *klass)
{
  static const struct
  {
    const char *name;
    GType argument;
  } table[N_SIGNALS] = {
    [TRACE_CHANGED] = { "trace-changed" },
    [VIEW_CHANGED] = { "view-changed" },
    [SELECTION_CHANGED] = { "selection-changed" },
    [MARKS_CHANGED] = { "marks-changed" },
    [HISTORY_CHANGED] = { "history-changed" },
    [REVEAL] = { "reveal" },
    [ADD_TRACK] = { "add-track", G_TYPE_POINTER },
    [SHOW_PANE] = { "show-pane", G_TYPE_STRING },
    [PATH_CHANGED] = { "path-changed" },
    [MESSAGE] = { "message", G_TYPE_STRING },
    [ORIGINS_CHANGED] = { "origins-changed" },
    [NOTE_SCROLL] = { "note-scroll", G_TYPE_POINTER },
    [RESTORE_SCROLL] = { "restore-scroll", G_TYPE_POINTER },
    [NOTES_CHANGED] = { "notes-changed" },
  };

  G_OBJECT_CLASS (klass)->finalize = wk_session_finalize;

  for (guint i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (table[i].name, WK_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, table[i].argument != 0, table[i].argument);
}

static void
wk_session_init (WkSession *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->history); i++)
    {
      self->history[i] = g_array_new (FALSE, TRUE, sizeof (Place));
      g_array_set_clear_func (self->history[i], place_clear);
    }
  self->notes = wk_notes_new ();
}

WkSession *
wk_session_new (void)
{
  return g_object_new (WK_TYPE_SESSION, NULL);
}

/* ---- The trace ---- */

WkTrace *
wk_session_get_trace (WkSession *self)
{
  return self->trace;
}

void
wk_session_set_trace (WkSession *self, WkTrace *trace)
{
  g_autoptr (WkTrace) old = self->trace;

  if (old == NULL && trace == NULL)
    return;

  wk_session_set_path (self, NULL, NULL);
  self->trace = trace != NULL ? wk_trace_ref (trace) : NULL;
  self->bounds = trace != NULL ? wk_view_bounds (trace) : (WkRange){ 0, 0 };
  self->here.view = self->bounds;
  place_clear (&self->here);
  g_array_set_size (self->history[WK_HEADING_BACK], 0);
  g_array_set_size (self->history[WK_HEADING_FORWARD], 0);
  self->has_mark = FALSE;
  announce_trace (self);
}

void
wk_session_replace_trace (WkSession *self, WkTrace *trace)
{
  g_return_if_fail (self->trace != NULL && trace != NULL);

  wk_session_set_path (self, NULL, NULL);
  self->replaced = self->trace;
  self->trace = wk_trace_ref (trace);
  self->bounds = wk_view_bounds (trace);
  self->here.view = wk_view_clamp (self->here.view, self->bounds);
  place_carry (&self->here, self->replaced, trace);
  for (guint i = 0; i < G_N_ELEMENTS (self->history); i++)
    for (guint j = 0; j < self->history[i]->len; j++)
      place_carry (&g_array_index (self->history[i], Place, j), self->replaced, trace);

  announce_trace (self);
  g_clear_pointer (&self->replaced, wk_trace_unref);
}

WkTrace *
wk_session_get_replaced_trace (WkSession *self)
{
  return self->replaced;
}

void
wk_session_set_origins (WkSession *self, WkOrigins *origins)
{
  g_autoptr (WkOrigins) old = self->origins;

  self->origins = origins != NULL ? wk_origins_ref (origins) : NULL;
  if (origins != old)
    g_signal_emit (self, signals[ORIGINS_CHANGED], 0);
}

WkOrigins *
wk_session_get_origins (WkSession *self)
{
  return self->origins;
}

/* ---- The view and the selection ---- */

WkRange
wk_session_get_bounds (WkSession *self)
{
  return self->bounds;
}

void
wk_session_set_bounds (WkSession *self, WkRange bounds)
{
  self->bounds = bounds;
  wk_session_set_view (self, self->here.view);
}

WkRange
wk_session_get_view (WkSession *self)
{
  return self->here.view;
}

void
wk_session_set_view (WkSession *self, WkRange view)
{
  if (self->trace == NULL)
    return;

  view = wk_view_clamp (view, self->bounds);
  if (wk_range_equal (view, self->here.view))
    return;

  self->here.view = view;
  g_signal_emit (self, signals[VIEW_CHANGED], 0);
}

const WkSelection *
wk_session_get_selection (WkSession *self)
{
  return &self->here.selection;
}

gboolean
wk_session_get_selected_range (WkSession *self, WkRange *range)
{
  const WkSelection *selection = &self->here.selection;

  return selection->kind != WK_SELECTION_THREAD && selection->kind != WK_SELECTION_PROCESS &&
         wk_selection_get_range (self->trace, selection, range);
}

void
wk_session_select (WkSession *self, const WkSelection *selection)
{
  g_return_if_fail (self->trace != NULL || selection->kind == WK_SELECTION_NONE);

  wk_selection_copy (&self->here.selection, selection);
  g_clear_pointer (&self->result, wk_trace_unref);
  g_signal_emit (self, signals[SELECTION_CHANGED], 0);
}

void
wk_session_select_result (WkSession *self, WkTrace *result, WkRow row)
{
  wk_trace_ref (result);
  g_clear_pointer (&self->result, wk_trace_unref);
  place_clear (&self->here);
  self->result = result;
  self->result_row = row;
  g_signal_emit (self, signals[SELECTION_CHANGED], 0);
}

WkTrace *
wk_session_get_selected_result (WkSession *self, WkRow *row)
{
  *row = self->result_row;
  return self->result;
}

void
wk_session_go_to (WkSession *self, const WkSelection *selection)
{
  wk_session_remember (self);
  wk_session_select (self, selection);
  g_signal_emit (self, signals[REVEAL], 0);
}

void
wk_session_go_to_time (WkSession *self, WkTime time)
{
  WkTime width = self->here.view.end - self->here.view.start;

  wk_session_remember (self);
  self->has_mark = FALSE;
  wk_session_toggle_mark (self, (WkRange){ time, time });
  wk_session_set_view (self, (WkRange){ time - width / 2, time - width / 2 + width });
}

/* ---- History ---- */

static WkScrollSpot
note_scroll (WkSession *self)
{
  WkScrollSpot spot = { WK_NONE };

  g_signal_emit (self, signals[NOTE_SCROLL], 0, &spot);
  return spot;
}

/* A step to where the user already is would seem to do nothing. */
static void
drop_steps_to_here (WkSession *self, GArray *places)
{
  const WkScrollSpot scroll = note_scroll (self);

  while (places->len > 0)
    {
      const Place *last = &g_array_index (places, Place, places->len - 1);

      if (!wk_range_equal (last->view, self->here.view) || last->scroll.item != scroll.item ||
          last->scroll.offset != scroll.offset ||
          !wk_selection_equal (&last->selection, &self->here.selection))
        return;
      g_array_set_size (places, places->len - 1);
    }
}

static void
push_here (WkSession *self, WkHeading heading)
{
  GArray *places = self->history[heading];
  Place place = { .view = self->here.view, .scroll = note_scroll (self) };

  drop_steps_to_here (self, places);
  wk_selection_copy (&place.selection, &self->here.selection);
  g_array_append_val (places, place);
  if (places->len > MAX_HISTORY)
    g_array_remove_index (places, 0);
}

void
wk_session_remember (WkSession *self)
{
  push_here (self, WK_HEADING_BACK);
  g_array_set_size (self->history[WK_HEADING_FORWARD], 0);
  g_signal_emit (self, signals[HISTORY_CHANGED], 0);
}

gboolean
wk_session_can_retrace (WkSession *self, WkHeading heading)
{
  return self->history[heading]->len > 0;
}

void
wk_session_retrace (WkSession *self, WkHeading heading)
{
  GArray *places = self->history[heading];
  Place place = { 0 };

  drop_steps_to_here (self, places);
  if (places->len == 0)
    {
      g_signal_emit (self, signals[HISTORY_CHANGED], 0);
      return;
    }

  push_here (self, heading == WK_HEADING_BACK ? WK_HEADING_FORWARD : WK_HEADING_BACK);
  place.view = g_array_index (places, Place, places->len - 1).view;
  place.scroll = g_array_index (places, Place, places->len - 1).scroll;
  wk_selection_copy (&place.selection, &g_array_index (places, Place, places->len - 1).selection);
  g_array_set_size (places, places->len - 1);

  /* Revealing brings the track back; the view is then set to exactly what it was. */
  wk_session_select (self, &place.selection);
  g_signal_emit (self, signals[REVEAL], 0);
  g_signal_emit (self, signals[RESTORE_SCROLL], 0, &place.scroll);
  self->here.view = wk_view_clamp (place.view, self->bounds);
  g_signal_emit (self, signals[VIEW_CHANGED], 0);
  g_signal_emit (self, signals[HISTORY_CHANGED], 0);
  place_clear (&place);
}

/* ---- The mark and the notes ---- */

void
wk_session_toggle_mark (WkSession *self, WkRange range)
{
  self->has_mark = !self->has_mark || !wk_range_equal (self->mark, range);
  self->mark = range;
  g_signal_emit (self, signals[MARKS_CHANGED], 0);
}

void
wk_session_clear_mark (WkSession *self)
{
  self->has_mark = FALSE;
  g_signal_emit (self, signals[MARKS_CHANGED], 0);
}

gboolean
wk_session_get_mark (WkSession *self, WkRange *range)
{
  *range = self->mark;
  return self->has_mark;
}

const WkNotes *
wk_session_get_notes (WkSession *self)
{
  return self->notes;
}

void
wk_session_set_notes (WkSession *self, WkNotes *notes)
{
  wk_notes_free (self->notes);
  self->notes = notes;
  g_signal_emit (self, signals[NOTES_CHANGED], 0);
}

void
wk_session_merge_notes (WkSession *self, const WkNotes *notes)
{
  if (wk_notes_merge (self->notes, notes) > 0)
    g_signal_emit (self, signals[NOTES_CHANGED], 0);
}

void
wk_session_put_note (WkSession *self, const WkNote *note)
{
  wk_session_set_note (self, wk_notes_put (self->notes, note)->id);
}

const WkNote *
wk_session_get_note (WkSession *self)
{
  const guint index = wk_notes_index_of (self->notes, self->note);

  return index != WK_NONE ? wk_notes_get (self->notes, index) : NULL;
}

void
wk_session_set_note (WkSession *self, const char *id)
{
  g_free (self->note);
  self->note = g_strdup (id);
  g_signal_emit (self, signals[NOTES_CHANGED], 0);
}

void
wk_session_go_to_note (WkSession *self, const WkNote *note)
{
  const WkRange view = wk_view_reveal (self->here.view, wk_view_bounds (self->trace), note->range);

  if (!wk_range_equal (view, self->here.view))
    wk_session_remember (self);
  wk_session_set_view (self, view);
  wk_session_set_note (self, note->id);
}

/* ---- The path ---- */

void
wk_session_set_path (WkSession *self, GArray *path, GArray *threads)
{
  if (path == self->path)
    return;

  g_clear_pointer (&self->path, g_array_unref);
  g_clear_pointer (&self->path_threads, g_array_unref);
  if (path != NULL && path->len > 0)
    {
      self->path = g_array_ref (path);
      self->path_threads = g_array_ref (threads);
    }
  g_signal_emit (self, signals[PATH_CHANGED], 0);
}

const GArray *
wk_session_get_path (WkSession *self, const GArray **threads)
{
  if (threads != NULL)
    *threads = self->path_threads;
  return self->path;
}

/* ---- Requests ---- */

void
wk_session_add_track (WkSession *self, WkTrace *result)
{
  g_signal_emit (self, signals[ADD_TRACK], 0, result);
}

void
wk_session_show_pane (WkSession *self, const char *name)
{
  g_signal_emit (self, signals[SHOW_PANE], 0, name);
}

void
wk_session_message (WkSession *self, const char *text)
{
  g_signal_emit (self, signals[MESSAGE], 0, text);
}
