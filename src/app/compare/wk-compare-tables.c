/* The ranked tables. A worker filters and sorts their rows. */

#include <glib/gi18n.h>

#include "wk-compare-window-private.h"
#include "wk-pattern.h"
#include "wk-task.h"
#include "wk-text.h"

/* In digits. */
#define OWNER_WIDTH 12

static const WkChange *
change_at (const WkCompareWindow *self, guint row)
{
  return self->rows != NULL && row < self->rows->len ? self->rows->pdata[row] : NULL;
}

static gboolean
get_cell (guint row, guint column, WkTablePurpose purpose, GString *text, gpointer user_data)
{
  const WkCompareWindow *self = user_data;

  wk_change_append (change_at (self, row), self->columns[column], purpose == WK_TABLE_COPY, text);
  return TRUE;
}

static const char *
get_style (guint row, gpointer user_data)
{
  const WkChange *change = change_at (user_data, row);

  if (!wk_change_is_confirmed (change))
    return NULL;
  return change->outcome == WK_OUTCOME_WORSE ? "change-worse" : "change-better";
}

static void
update_caption (WkCompareWindow *self)
{
  const WkChange *change = change_at (self, wk_table_get_cursor (self->table));
  g_autofree char *row = change != NULL ? wk_change_describe (change) : g_strdup ("");
  g_autofree char *text = g_strjoin ("\n", wk_compare_table_caption (self->table_shown),
                                     g_strdelimit (row, "\r\n", ' '), NULL);

  gtk_label_set_text (self->caption, wk_text_unsteer (text));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->caption), text);
}

/* ---- Filtering and sorting ---- */

typedef struct
{
  WkComparison *comparison;
  WkCompareTable table;
  WkPattern *filter;
  guint column; /* or WK_NONE for the ranking */
  gboolean descending;
} Order;

static void
free_order (gpointer data)
{
  Order *order = data;

  wk_comparison_unref (order->comparison);
  wk_pattern_unref (order->filter);
  g_free (order);
}

static gboolean
matches (const WkChange *change, WkMatcher *matcher)
{
  g_autofree char *names = g_strjoin ("\n", change->title, change->thread, change->process, NULL);

  return wk_matcher_finds (matcher, names);
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const Order *order = user_data;
  const WkCell first = wk_change_cell (*(const WkChange *const *) a, order->column);
  const WkCell second = wk_change_cell (*(const WkChange *const *) b, order->column);

  return order->descending ? wk_cell_compare (&second, &first) : wk_cell_compare (&first, &second);
}

static void
sort_in_thread (GTask *task, gpointer source_object, gpointer data, GCancellable *cancellable)
{
  Order *order = data;
  g_autoptr (WkMatcher) matcher = wk_matcher_new (order->filter);
  GPtrArray *shown = g_ptr_array_new ();
  guint count;
  const WkChange *rows = wk_comparison_rows (order->comparison, order->table, &count);

  for (guint i = 0; i < count && !g_cancellable_is_cancelled (cancellable); i++)
    if (*wk_pattern_text (order->filter) == '\0' || matches (&rows[i], matcher))
      g_ptr_array_add (shown, (gpointer) &rows[i]);
  if (order->column != WK_NONE)
    g_ptr_array_sort_with_data (shown, compare_rows, order);
  g_task_return_pointer (task, shown, (GDestroyNotify) g_ptr_array_unref);
}

static void
set_rows (WkCompareWindow *self, GPtrArray *rows)
{
  G_GNUC_UNUSED g_autoptr (GPtrArray) old = self->rows;

  self->rows = rows;
  wk_table_reset (self->table, rows != NULL ? rows->len : 0);
  if (rows != NULL && rows->len > 0)
    wk_table_select_row (self->table, 0);
  gtk_widget_set_visible (GTK_WIDGET (self->placeholder), rows != NULL && rows->len == 0);
  gtk_label_set_text (self->placeholder, *gtk_editable_get_text (self->filter) != '\0'
                      ? _("No row matches the filter")
                      : _("Neither side has anything for this table"));
  update_caption (self);
}

static void
on_sorted (GObject *object, GAsyncResult *result, gpointer user_data)
{
  GPtrArray *rows = g_task_propagate_pointer (G_TASK (result), NULL);

  if (rows != NULL)
    set_rows (WK_COMPARE_WINDOW (object), rows);
}

/* The rows come ranked by their verdict, so that column leads back to the ranking. */
static void
sort (WkCompareWindow *self)
{
  gboolean descending;
  const guint sorted = wk_table_get_sort (self->table, &descending);
  guint column = sorted != WK_TABLE_NONE ? self->columns[sorted] : WK_NONE;
  Order *order;

  if (self->comparison == NULL)
    return;
  if (column != WK_NONE && g_strcmp0 (wk_compare_column (column)->id, "verdict") == 0)
    {
      column = WK_NONE;
      wk_table_set_sort (self->table, WK_TABLE_NONE, FALSE);
    }
  order = g_new (Order, 1);
  *order = (Order){ wk_comparison_ref (self->comparison), self->table_shown,
                    wk_pattern_new (gtk_editable_get_text (self->filter), WK_PATTERN_TEXT, NULL),
                    column, descending };
  wk_task_run (g_task_new (self, wk_cancellable_renew (&self->sorting), on_sorted, NULL),
               sort_in_thread, order, free_order);
}

/* ---- Choosing a table ---- */

/* Whose row it is comes last, so that a narrow window cuts off no figure. */
static void
set_up_columns (WkCompareWindow *self)
{
  WkTableColumn columns[WK_N_COMPARE_COLUMNS];
  g_autoptr (GPtrArray) titles = g_ptr_array_new_with_free_func (g_free);
  gboolean has_name = FALSE;

  for (guint pass = 0; pass < 2; pass++)
    for (guint i = 0; i < WK_N_COMPARE_COLUMNS; i++)
      {
        const WkCompareColumn *column = wk_compare_column (i);
        const gboolean is_name = !column->is_number && g_strcmp0 (column->id, "verdict") != 0;
        g_autofree char *title = wk_compare_column_title (i, self->table_shown);
        const gboolean is_owner = is_name && has_name && i != self->columns[0];

        if (title == NULL || is_owner != (pass == 1))
          continue;
        has_name |= is_name;
        self->columns[titles->len] = i;
        columns[titles->len] = (WkTableColumn){
          title,
          WK_COLUMN_SORTABLE | (is_name ? WK_COLUMN_EXPAND : 0) |
              (column->is_number ? WK_COLUMN_NUMBER : 0),
          is_owner ? OWNER_WIDTH : 0,
        };
        g_ptr_array_add (titles, g_steal_pointer (&title));
      }
  wk_table_set_columns (self->table, columns, titles->len);
}

static void
show_table (WkCompareWindow *self, WkCompareTable table)
{
  self->table_shown = table;
  gtk_toggle_button_set_active (self->tabs[table], TRUE);
  set_rows (self, NULL);
  set_up_columns (self);
  sort (self);
}

static void
on_tab_clicked (WkCompareWindow *self, GtkToggleButton *button)
{
  for (WkCompareTable table = 0; table < WK_N_COMPARE_TABLES; table++)
    if (self->tabs[table] == button && table != self->table_shown)
      show_table (self, table);
}

void
wk_compare_window_step_table (WkCompareWindow *self, int step)
{
  int table = self->table_shown;

  do
    table = (table + step + WK_N_COMPARE_TABLES) % WK_N_COMPARE_TABLES;
  while (table != (int) self->table_shown &&
         !gtk_widget_get_visible (GTK_WIDGET (self->tabs[table])));
  show_table (self, table);
  wk_compare_window_show_view (self, "tables");
}

static void
update_tab (WkCompareWindow *self, WkCompareTable table)
{
  const guint n_worse = wk_comparison_count (self->comparison, table, WK_OUTCOME_WORSE);
  const guint n_better = wk_comparison_count (self->comparison, table, WK_OUTCOME_BETTER);
  g_autoptr (GString) label = g_string_new (wk_compare_table_title (table));
  g_autofree char *counts = g_strdup_printf (_("%u worse, %u better"), n_worse, n_better);
  guint count;

  if (n_worse > 0)
    g_string_append_printf (label, " ▲%u", n_worse);
  if (n_better > 0)
    g_string_append_printf (label, " ▼%u", n_better);
  wk_comparison_rows (self->comparison, table, &count);
  gtk_button_set_label (GTK_BUTTON (self->tabs[table]), label->str);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->tabs[table]), counts);
  gtk_widget_set_visible (GTK_WIDGET (self->tabs[table]), count > 0);
}

/* The table that the headline is of, or else the first. */
static WkCompareTable
find_headline_table (const WkComparison *comparison)
{
  for (WkOutcome outcome = WK_OUTCOME_WORSE; outcome <= WK_OUTCOME_BETTER; outcome++)
    for (WkCompareTable table = 0; table < WK_N_COMPARE_TABLES; table++)
      if (wk_comparison_count (comparison, table, outcome) > 0)
        return table;
  return 0;
}

void
wk_compare_window_update_tables (WkCompareWindow *self)
{
  g_cancellable_cancel (self->sorting);
  set_rows (self, NULL);
  if (self->comparison == NULL)
    return;
  for (WkCompareTable table = 0; table < WK_N_COMPARE_TABLES; table++)
    update_tab (self, table);
  if (!self->has_had_tables)
    show_table (self, find_headline_table (self->comparison));
  self->has_had_tables = TRUE;
  for (WkCompareTable table = 0; table < WK_N_COMPARE_TABLES; table++)
    if (!gtk_widget_get_visible (GTK_WIDGET (self->tabs[self->table_shown])) &&
        gtk_widget_get_visible (GTK_WIDGET (self->tabs[table])))
      show_table (self, table);
  sort (self);
}

static void
on_row_activated (WkCompareWindow *self, guint row)
{
  wk_compare_window_go_to_change (self, change_at (self, row));
  wk_compare_window_show_view (self, "timelines");
}

static void
on_filter_stopped (WkCompareWindow *self)
{
  gtk_editable_set_text (self->filter, "");
  gtk_widget_grab_focus (GTK_WIDGET (self->table));
}

void
wk_compare_window_init_tables (WkCompareWindow *self)
{
  for (WkCompareTable table = 0; table < WK_N_COMPARE_TABLES; table++)
    {
      self->tabs[table] = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "has-frame", FALSE, "visible",
                                        FALSE, "group", self->tabs[0], NULL);
      g_signal_connect_swapped (self->tabs[table], "clicked", G_CALLBACK (on_tab_clicked), self);
      gtk_box_append (self->tab_box, GTK_WIDGET (self->tabs[table]));
    }
  wk_table_set_cell_func (self->table, get_cell, self);
  wk_table_set_style_func (self->table, get_style);
  g_signal_connect_swapped (self->table, "sort-changed", G_CALLBACK (sort), self);
  g_signal_connect_swapped (self->table, "cursor-changed", G_CALLBACK (update_caption), self);
  g_signal_connect_swapped (self->table, "row-activated", G_CALLBACK (on_row_activated), self);
  g_signal_connect_swapped (self->table, "message", G_CALLBACK (wk_compare_window_show_message),
                            self);
  g_signal_connect_swapped (self->filter, "changed", G_CALLBACK (sort), self);
  g_signal_connect_swapped (self->filter, "stop-search", G_CALLBACK (on_filter_stopped), self);
  g_signal_connect_swapped (self->filter, "activate", G_CALLBACK (gtk_widget_grab_focus),
                            self->table);
  show_table (self, WK_COMPARE_SLICE);
}
