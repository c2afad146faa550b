#include "wk-table-share.h"

#include <glib/gi18n.h>

#include "wk-cell.h"
#include "wk-dialogs.h"
#include "wk-saving.h"
#include "wk-table-private.h"
#include "wk-widgets.h"

#define FILL_KEY "wk-grid-func"

/* ---- Grids ---- */

WkTimeText
wk_grid_milliseconds (WkTime duration)
{
  g_autoptr (GString) digits = g_string_new (NULL);
  WkTimeText text;

  wk_cell_append_readable (
      &(WkCell){ WK_CELL_DURATION, duration % WK_USEC == 0, .integer = duration }, digits);
  g_strlcpy (text.text, digits->str, sizeof text.text);
  return text;
}

void
wk_grid_add_row (WkGrid *grid, ...)
{
  va_list texts;

  va_start (texts, grid);
  for (const char *text; (text = va_arg (texts, const char *)) != NULL;)
    g_ptr_array_add (grid->texts, g_strdup (text));
  va_end (texts);
  if (grid->n_columns == 0)
    grid->n_columns = grid->texts->len;
}

/* The caller frees its .texts. */
static WkGrid
grid_of (GtkWidget *pane)
{
  const WkGridFunc *fill = g_object_get_data (G_OBJECT (pane), FILL_KEY);
  WkGrid grid = { g_ptr_array_new_with_free_func (g_free) };

  (*fill) (pane, &grid);
  return grid;
}

static guint
count_rows (GtkWidget *table)
{
  WkGrid grid;
  guint count;

  if (WK_IS_TABLE (table))
    return wk_table_get_n_rows (WK_TABLE (table));
  grid = grid_of (table);
  count = grid.n_columns > 0 ? grid.texts->len / grid.n_columns - 1 : 0;
  g_ptr_array_unref (grid.texts);
  return count;
}

static void
write_grid (GtkWidget *pane, WkTextFormat format, const char *path)
{
  const WkGrid grid = grid_of (pane);
  g_autoptr (GPtrArray) texts = grid.texts;
  const char *const *cells = (const char *const *) texts->pdata;
  g_autofree gboolean *numbers = g_new (gboolean, grid.n_columns);
  g_autoptr (WkTableText) text = NULL;
  g_autofree char *message = NULL;

  if (grid.n_columns == 0)
    return;
  text = wk_table_text_new (pane, format, path, texts->len / grid.n_columns - 1);
  for (guint i = 0; i < grid.n_columns; i++)
    numbers[i] = (grid.numbers >> i & 1) != 0;
  wk_table_text_add_titles (text, cells, numbers, grid.n_columns);
  for (guint at = grid.n_columns; at < texts->len; at += grid.n_columns)
    wk_table_text_add_row (text, cells + at);
  message = wk_table_text_finish (text);
  if (message != NULL)
    wk_host_message (wk_host_around (pane), message);
}

/* ---- Copying and saving ---- */

/* A click to open the menu selects one row, so it takes more to mean a choice. */
static void
write_table (GtkWidget *widget, WkTextFormat format, const char *path)
{
  WkTable *table = WK_IS_TABLE (widget) ? WK_TABLE (widget) : NULL;
  GtkBitset *rows;

  if (table == NULL)
    {
      write_grid (widget, format, path);
      return;
    }
  rows = path == NULL && gtk_bitset_get_size (table->selected) > 1
             ? gtk_bitset_ref (table->selected)
             : gtk_bitset_new_range (0, table->n_rows);
  wk_table_start_copy (table, rows, format, path);
  gtk_bitset_unref (rows);
}

typedef struct
{
  GtkWidget *table; /* weak */
  WkTextFormat format;
} Choice;

static void
choice_free (gpointer data)
{
  Choice *choice = data;

  g_clear_weak_pointer (&choice->table);
  g_free (choice);
}

static char *
complete_name (const char *path, gpointer user_data)
{
  const Choice *choice = user_data;
  g_autofree char *name = g_ascii_strdown (path, -1);

  if (g_str_has_suffix (name, ".csv") || g_str_has_suffix (name, ".md"))
    return NULL;
  return g_strconcat (path, choice->format == WK_TEXT_CSV ? ".csv" : ".md", NULL);
}

static void
on_chosen (WkPage *page, const char *path, gpointer user_data)
{
  const Choice *choice = user_data;
  g_autofree char *name = g_ascii_strdown (path, -1);
  WkTextFormat format = choice->format;

  if (g_str_has_suffix (name, ".csv"))
    format = WK_TEXT_CSV;
  else if (g_str_has_suffix (name, ".md"))
    format = WK_TEXT_MARKDOWN;
  if (choice->table != NULL && gtk_widget_get_root (choice->table) != NULL)
    write_table (choice->table, format, path);
}

void
wk_table_share (GtkWidget *table, WkShare how)
{
  const gboolean is_csv = how == WK_SHARE_COPY_CSV || how == WK_SHARE_SAVE_CSV;
  const WkTextFormat format = is_csv ? WK_TEXT_CSV : WK_TEXT_MARKDOWN;
  GtkWidget *host = wk_host_around (table);
  g_autofree char *name = NULL;
  Choice *choice;

  if (count_rows (table) == 0)
    wk_host_message (host, _("The table has no rows"));
  else if (how == WK_SHARE_COPY_CSV || how == WK_SHARE_COPY_MARKDOWN)
    write_table (table, format, NULL);
  else
    {
      name = wk_saving_suggest_name (host, is_csv ? "-table.csv" : "-table.md");
      choice = g_new0 (Choice, 1);
      choice->format = format;
      g_set_weak_pointer (&choice->table, table);
      wk_show_save_dialog (host, _("Save the Table"), name,
                                    (WkSaveCallbacks){ complete_name, on_chosen, choice_free },
                                    choice);
    }
}

/* ---- Finding the table ---- */

static gboolean
is_table (GtkWidget *widget)
{
  return WK_IS_TABLE (widget) || g_object_get_data (G_OBJECT (widget), FILL_KEY) != NULL;
}

static GtkWidget *
find_shown (GtkWidget *widget)
{
  GtkWidget *found = NULL;

  if (!gtk_widget_get_mapped (widget))
    return NULL;
  if (is_table (widget))
    return widget;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_shown (child);
  return found;
}

GtkWidget *
wk_table_share_find (GtkWidget *within)
{
  for (GtkWidget *widget = gtk_root_get_focus (gtk_widget_get_root (within)); widget != NULL;
       widget = gtk_widget_get_parent (widget))
    if (is_table (widget) && gtk_widget_get_mapped (widget))
      return widget;
  return find_shown (within);
}

/* ---- Menus ---- */

static void
on_share (GSimpleAction *action, GVariant *how, gpointer table)
{
  wk_table_share (table, g_variant_get_int32 (how));
}

GMenuModel *
wk_table_share_new_menu (GtkWidget *table)
{
  static const char *const titles[] = {
    [WK_SHARE_COPY_CSV] = N_ ("Copy as CS_V"),
    [WK_SHARE_COPY_MARKDOWN] = N_ ("Copy as _Markdown"),
    [WK_SHARE_SAVE_CSV] = N_ ("_Save as CSV…"),
    [WK_SHARE_SAVE_MARKDOWN] = N_ ("Save as Mar_kdown…"),
  };
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  GMenu *menu = g_menu_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (group), &(GActionEntry){ "as", on_share, "i" }, 1,
                                   table);
  gtk_widget_insert_action_group (table, "share", G_ACTION_GROUP (group));
  for (guint i = 0; i < G_N_ELEMENTS (titles); i++)
    {
      g_autofree char *action = g_strdup_printf ("share.as(%u)", i);

      g_menu_append (menu, _(titles[i]), action);
    }
  return G_MENU_MODEL (menu);
}

/* The popover is the pane's own only while it is shown, so the pane need not know of it. */
static gboolean
drop_menu (gpointer menu)
{
  gtk_widget_unparent (menu);
  return G_SOURCE_REMOVE;
}

static void
on_menu_closed (GtkWidget *menu)
{
  g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, drop_menu, g_object_ref (menu), g_object_unref);
}

static void
show_menu (GtkWidget *pane, double x, double y)
{
  g_autoptr (GMenuModel) model = wk_table_share_new_menu (pane);
  GtkWidget *menu = wk_context_menu_new (pane, model);

  g_signal_connect (menu, "closed", G_CALLBACK (on_menu_closed), NULL);
  g_signal_connect_object (pane, "unrealize", G_CALLBACK (gtk_widget_unparent), menu,
                           G_CONNECT_SWAPPED);
  wk_context_menu_show (menu, x, y);
}

static void
on_pressed (GtkGesture *gesture, int n_presses, double x, double y, GtkWidget *pane)
{
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  show_menu (pane, x, y);
}

static gboolean
on_menu_key (GtkWidget *pane, GVariant *arguments, gpointer user_data)
{
  show_menu (pane, gtk_widget_get_width (pane) / 2.0, gtk_widget_get_height (pane) / 4.0);
  return TRUE;
}

void
wk_table_share_offer (GtkWidget *pane, WkGridFunc fill)
{
  GtkGesture *click = gtk_gesture_click_new ();
  GtkEventController *keys = gtk_shortcut_controller_new ();

  g_object_set_data_full (G_OBJECT (pane), FILL_KEY, g_memdup2 (&fill, sizeof fill), g_free);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), GDK_BUTTON_SECONDARY);
  g_signal_connect (click, "pressed", G_CALLBACK (on_pressed), pane);
  gtk_widget_add_controller (pane, GTK_EVENT_CONTROLLER (click));
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string ("Menu|<Shift>F10"),
                        gtk_callback_action_new (on_menu_key, NULL, NULL)));
  gtk_widget_add_controller (pane, keys);
}
