#include <glib/gi18n.h>

#include "wk-keeper-private.h"
#include "wk-timeline-notes.h"
#include "wk-window-private.h"

static void
edit (WkKeeper *keeper)
{
  WkPage *page = keeper->page;
  const WkNote *note = wk_session_get_note (page->session);
  GdkRectangle anchor;
  double x, y;

  if (note == NULL)
    return;

  wk_note_editor_load (keeper->editor);
  wk_page_show_popover (page, GTK_POPOVER (keeper->editor));
  if (wk_timeline_locate_note (page->timeline, note, &anchor) &&
      gtk_widget_translate_coordinates (GTK_WIDGET (page->timeline), GTK_WIDGET (page), anchor.x,
                                        anchor.y, &x, &y))
    gtk_popover_set_pointing_to (GTK_POPOVER (keeper->editor),
                                 &(GdkRectangle){ (int) x, (int) y, anchor.width, anchor.height });
}

/* The selection; else the time under the pointer, the mark or the middle of the view. */
static WkRange
choose_range (WkPage *page)
{
  const WkRange view = wk_session_get_view (page->session);
  WkRange range;

  if (wk_timeline_get_selected_range (page->timeline, &range) ||
      wk_timeline_get_pointed_time (page->timeline, &range) ||
      wk_session_get_mark (page->session, &range))
    return range;
  range.start = range.end = view.start + (view.end - view.start) / 2;
  return range;
}

static void
add (WkKeeper *keeper)
{
  WkPage *page = keeper->page;
  const WkNotes *notes = wk_session_get_notes (page->session);
  const WkNote *last = wk_session_get_note (page->session);
  WkRange selected;
  g_autofree char *name = wk_timeline_get_selected_range (page->timeline, &selected)
                              ? wk_timeline_dup_selected_name (page->timeline)
                              : NULL;
  WkNote note = { .range = choose_range (page),
                  .text = name != NULL ? name : (char *) "",
                  .color = last != NULL ? last->color : WK_NOTE_PURPLE };

  for (guint i = 0; i < wk_notes_count (notes); i++)
    if (memcmp (&wk_notes_get (notes, i)->range, &note.range, sizeof note.range) == 0)
      {
        wk_session_set_note (page->session, wk_notes_get (notes, i)->id);
        edit (keeper);
        return;
      }
  wk_session_put_note (page->session, &note);
  edit (keeper);
}

/* Deletes the notes from @first up to @end. */
static void
delete_notes (WkKeeper *keeper, guint first, guint end)
{
  WkSession *session = keeper->page->session;
  const WkNotes *notes = wk_session_get_notes (session);
  g_autofree char *text =
      g_strdup_printf (ngettext ("%u note deleted", "%u notes deleted", end - first), end - first);
  g_autoptr (WkNotes) deletions = NULL;
  WkNotes *deleted;

  if (first == end)
    return;

  deleted = wk_notes_slice (notes, first, end);
  deletions = wk_notes_bury (deleted);
  g_ptr_array_add (keeper->deletions, deleted);
  gtk_popover_popdown (GTK_POPOVER (keeper->editor));
  wk_session_merge_notes (session, deletions);
  if (wk_notes_count (notes) > 0)
    wk_session_set_note (session,
                         wk_notes_get (notes, MIN (first, wk_notes_count (notes) - 1))->id);
  wk_window_offer_undo (wk_window_of (keeper->page), text, "win.undo-delete-note");
}

static void
undo (WkKeeper *keeper)
{
  WkSession *session = keeper->page->session;
  g_autoptr (WkNotes) deleted = NULL;
  g_autoptr (WkNotes) revived = NULL;

  if (keeper->deletions->len == 0)
    {
      wk_session_message (session, _("No note has been deleted"));
      return;
    }
  deleted = g_ptr_array_steal_index (keeper->deletions, keeper->deletions->len - 1);
  revived = wk_notes_revive (wk_session_get_notes (session), deleted);
  wk_session_merge_notes (session, revived);
  wk_session_set_note (session, wk_notes_get (deleted, 0)->id);
}

/* It steps from the current note if that is in view, and else from the view. */
static void
step (WkSession *session, WkDirection direction)
{
  const WkNotes *notes = wk_session_get_notes (session);
  const WkNote *current = wk_session_get_note (session);
  const WkRange view = wk_session_get_view (session);
  const gboolean forward = direction == WK_FORWARD;
  guint index = 0;

  if (current != NULL && current->range.end >= view.start && current->range.start <= view.end)
    index = wk_notes_index_of (notes, current->id) + forward;
  else
    while (index < wk_notes_count (notes) &&
           wk_notes_get (notes, index)->range.start < (forward ? view.start : view.end))
      index++;

  index -= !forward;
  if (index < wk_notes_count (notes))
    wk_session_go_to_note (session, wk_notes_get (notes, index));
  else
    wk_session_message (session,
                        forward ? _("There is no later note") : _("There is no earlier note"));
}

void
wk_page_run_notes_command (WkPage *page, int command)
{
  WkKeeper *keeper = page->keeper;
  const WkNotes *notes = wk_session_get_notes (page->session);
  const WkNote *note = wk_session_get_note (page->session);
  const guint index = note != NULL ? wk_notes_index_of (notes, note->id) : 0;

  switch ((WkNotesCommand) command)
    {
    case WK_NOTES_ADD:
      add (keeper);
      break;
    case WK_NOTES_EDIT:
      edit (keeper);
      break;
    case WK_NOTES_DELETE:
      delete_notes (keeper, index, index + (note != NULL));
      break;
    case WK_NOTES_DELETE_ALL:
      wk_session_clear_mark (page->session);
      delete_notes (keeper, 0, wk_notes_count (notes));
      break;
    case WK_NOTES_UNDO:
      undo (keeper);
      break;
    case WK_NOTES_NEXT:
    case WK_NOTES_PREVIOUS:
      step (page->session, command == WK_NOTES_NEXT ? WK_FORWARD : WK_BACKWARD);
      break;
    case WK_NOTES_SHOW:
      wk_page_show_pane (page, "notes");
      gtk_widget_grab_focus (wk_page_get_top_pane (page));
      break;
    case WK_NOTES_SAVE:
      wk_keeper_choose_file (keeper, GTK_FILE_CHOOSER_ACTION_SAVE);
      break;
    case WK_NOTES_OPEN:
    default:
      wk_keeper_choose_file (keeper, GTK_FILE_CHOOSER_ACTION_OPEN);
      break;
    }
}

void
wk_keeper_init_editor (WkKeeper *keeper)
{
  keeper->editor = wk_note_editor_new (keeper->page->session);
  gtk_box_append (GTK_BOX (keeper->page), GTK_WIDGET (keeper->editor));
}
