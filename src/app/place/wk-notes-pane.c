#include "wk-notes-pane.h"

#include <glib/gi18n.h>

#include "wk-table.h"
#include "wk-theme.h"
#include "wk-timeline-notes.h"

enum
{
  COLUMN_TEXT,
  COLUMN_START,
  COLUMN_DURATION,
  COLUMN_TIMESTAMP,
  COLUMN_COLOR,
  N_COLUMNS
};

struct _WkNotesPane
{
  AdwBin parent_instance;

  WkSession *session;

  /* From the template. */
  GtkStack *stack;
  WkTable *table;
  GtkWidget *add_button;
  GMenuModel *menu;
};

G_DEFINE_FINAL_TYPE (WkNotesPane, wk_notes_pane, ADW_TYPE_BIN)

/* Returns NULL for a row that has just gone. */
static const WkNote *
note_at (WkNotesPane *self, guint row)
{
  const WkNotes *notes = wk_session_get_notes (self->session);

  return row < wk_notes_count (notes) ? wk_notes_get (notes, row) : NULL;
}

static gboolean
get_cell (guint row, guint column, WkTablePurpose purpose, GString *text, gpointer user_data)
{
  WkNotesPane *self = user_data;
  const WkTrace *trace = wk_session_get_trace (self->session);
  const WkNote *note = note_at (self, row);

  if (note == NULL || trace == NULL)
    return TRUE;

  if (column == COLUMN_TEXT)
    {
      g_string_append (text, note->text);
      if (purpose == WK_TABLE_SHOW)
        g_string_replace (text, "\n", " ↵ ", 0);
    }
  else if (column == COLUMN_START)
    g_string_append (text, wk_note_offset (note, trace).text);
  else if (column == COLUMN_DURATION && note->range.end > note->range.start)
    g_string_append (text, wk_time_exact (note->range.end - note->range.start).text);
  else if (column == COLUMN_TIMESTAMP)
    g_string_append (text, wk_time_ftrace (note->range.start).text);
  else if (column == COLUMN_COLOR)
    g_string_append (text, wk_note_color_title (note->color));
  return TRUE;
}

static WkTableBranch
get_swatch (guint row, gpointer user_data)
{
  const WkNote *note = note_at (user_data, row);

  return (WkTableBranch){ .color = note != NULL
                                       ? wk_note_color_value (note->color, wk_theme_palette ())
                                       : 0 };
}

static void
on_notes_changed (WkNotesPane *self)
{
  const WkNotes *notes = wk_session_get_notes (self->session);
  const WkNote *note = wk_session_get_note (self->session);
  const guint row = note != NULL ? wk_notes_index_of (notes, note->id) : WK_TABLE_NONE;

  gtk_stack_set_visible_child_name (self->stack, wk_notes_count (notes) > 0 ? "notes" : "empty");
  wk_table_set_n_rows (self->table, wk_notes_count (notes));
  wk_table_refresh (self->table);
  if (row != wk_table_get_cursor (self->table))
    wk_table_select_row (self->table, row);
}

static void
on_cursor_changed (WkNotesPane *self, guint row)
{
  wk_session_go_to_note (self->session, note_at (self, row));
}

/* A right click selects a row with no signal, so the commands are told of it here. */
static void
run_on_row (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WkNotesPane *self = WK_NOTES_PANE (widget);
  const WkNote *note = note_at (self, wk_table_get_cursor (self->table));

  if (note == NULL)
    return;
  wk_session_set_note (self->session, note->id);
  gtk_widget_activate_action (
      widget, g_str_equal (action, "notes.edit") ? "win.edit-note" : "win.delete-note", NULL);
}

static void
on_row_activated (WkNotesPane *self)
{
  run_on_row (GTK_WIDGET (self), "notes.edit", NULL);
}

static gboolean
wk_notes_pane_grab_focus (GtkWidget *widget)
{
  WkNotesPane *self = WK_NOTES_PANE (widget);

  return gtk_widget_grab_focus (note_at (self, 0) != NULL ? GTK_WIDGET (self->table)
                                                          : self->add_button);
}

static void
wk_notes_pane_finalize (GObject *object)
{
  g_object_unref (WK_NOTES_PANE (object)->session);

  G_OBJECT_CLASS (wk_notes_pane_parent_class)->finalize (object);
}

static void
wk_notes_pane_class_init (WkNotesPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wk_notes_pane_finalize;
  widget_class->grab_focus = wk_notes_pane_grab_focus;

  g_type_ensure (WK_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/wakeline/Wakeline/notes-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WkNotesPane, stack);
  gtk_widget_class_bind_template_child (widget_class, WkNotesPane, table);
  gtk_widget_class_bind_template_child (widget_class, WkNotesPane, add_button);
  gtk_widget_class_bind_template_child (widget_class, WkNotesPane, menu);
  gtk_widget_class_bind_template_callback (widget_class, on_cursor_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);

  gtk_widget_class_install_action (widget_class, "notes.edit", NULL, run_on_row);
  gtk_widget_class_install_action (widget_class, "notes.delete", NULL, run_on_row);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Delete, 0, "notes.delete", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK,
                                       "win.undo-delete-note", NULL);
}

static void
wk_notes_pane_init (WkNotesPane *self)
{
  const WkTableColumn columns[N_COLUMNS] = {
    [COLUMN_TEXT] = { _("Note"), WK_COLUMN_EXPAND | WK_COLUMN_TREE, 24 },
                      [COLUMN_START] = {
                          _("Start"), WK_COLUMN_NUMBER }, [COLUMN_DURATION] = {
                                                               _("Duration"), WK_COLUMN_NUMBER },
                                                               [COLUMN_TIMESTAMP] = {
                                                                   _("Timestamp"),
                                                                      WK_COLUMN_NUMBER },
                                                                   [COLUMN_COLOR] = { _("Color") },
                                                                   };

  gtk_widget_init_template (GTK_WIDGET (self));
  wk_table_set_cell_func (self->table, get_cell, self);
  wk_table_set_branch_func (self->table, get_swatch);
  wk_table_set_columns (self->table, columns, N_COLUMNS);
  wk_table_set_extra_menu (self->table, self->menu);
}

GtkWidget *
wk_notes_pane_new (WkSession *session)
{
  WkNotesPane *self = g_object_new (WK_TYPE_NOTES_PANE, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_object (session, "notes-changed", G_CALLBACK (on_notes_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->table, "message", G_CALLBACK (wk_session_message), session,
                           G_CONNECT_SWAPPED);
  wk_theme_watch (self->table, G_CALLBACK (wk_table_refresh));
  on_notes_changed (self);
  return GTK_WIDGET (self);
}
