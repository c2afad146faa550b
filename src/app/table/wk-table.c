#include "wk-table-private.h"
#include "wk-widgets.h"

/* With less than its titles need, GtkColumnView gives its rows a negative height. */
#define MIN_HEIGHT 48

G_DEFINE_FINAL_TYPE (WkTable, wk_table, ADW_TYPE_BIN)

/* ---- Scrolling ---- */

GtkWidget *
wk_table_get_list (WkTable *self)
{
  GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (self->view));

  while (!GTK_IS_LIST_VIEW (child))
    child = gtk_widget_get_next_sibling (child);
  return child;
}

guint
wk_table_get_top_row (WkTable *self)
{
  return (guint) gtk_adjustment_get_value (self->adjustment);
}

void
wk_table_set_top_row (WkTable *self, guint row)
{
  gtk_adjustment_set_value (self->adjustment, row);
}

/* A hidden table has no slots. Else a new trace would destroy those of every table in one turn. */
void
wk_table_update (WkTable *self)
{
  guint top = MIN (wk_table_get_top_row (self), self->n_rows);
  guint room = gtk_widget_get_mapped (GTK_WIDGET (self)) ? self->page + 1 : 0;

  wk_table_slots_show (self->slots, top, MIN (room, self->n_rows - top));
  wk_table_fill_cells (self);
}

static void
configure_scrollbar (WkTable *self, double top)
{
  guint page = MIN (self->page, self->n_rows);

  g_signal_handlers_block_by_func (self->adjustment, wk_table_update, self);
  gtk_adjustment_configure (self->adjustment, CLAMP (top, 0, self->n_rows - page), 0, self->n_rows,
                            1, page, page);
  g_signal_handlers_unblock_by_func (self->adjustment, wk_table_update, self);
  gtk_widget_set_visible (self->scrollbar, page < self->n_rows);
  wk_table_update (self);
}

static gboolean
measure_page (gpointer user_data)
{
  WkTable *self = user_data;
  GtkWidget *list = wk_table_get_list (self);
  GtkWidget *row = gtk_widget_get_first_child (list);
  guint page;

  self->measure_source = 0;
  if (row != NULL && gtk_widget_get_allocated_height (row) > 0)
    self->row_height = gtk_widget_get_allocated_height (row);

  page = (guint) MAX (1, gtk_widget_get_height (list) / self->row_height);
  if (gtk_widget_get_height (list) > 0)
    self->page = page;
  configure_scrollbar (self, gtk_adjustment_get_value (self->adjustment));
  return G_SOURCE_REMOVE;
}

/* This may come during an allocation, when the model must not change. */
static void
on_room_changed (WkTable *self)
{
  if (self->measure_source == 0 && self->view != NULL)
    self->measure_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, measure_page, self, NULL);
}

static void
keep_list_still (GtkAdjustment *adjustment)
{
  gtk_adjustment_set_value (adjustment, 0);
}

void
wk_table_scroll_to_row (WkTable *self, guint row)
{
  guint top = wk_table_get_top_row (self);
  guint above = MIN (row, self->page / 2);

  if (row < self->n_rows && (row < top || row - top >= self->page))
    gtk_adjustment_set_value (self->adjustment, row - above);
}

/* ---- Rows ---- */

void
wk_table_set_cell_func (WkTable *self, WkTableCellFunc func, gpointer user_data)
{
  self->cell_func = func;
  self->cell_data = user_data;
}

void
wk_table_set_style_func (WkTable *self, WkTableStyleFunc func)
{
  self->style_func = func;
}

void
wk_table_reset (WkTable *self, guint n_rows)
{
  wk_table_stop_copy (self);
  gtk_bitset_remove_all (self->selected);
  self->cursor = self->anchor = WK_TABLE_NONE;
  self->n_rows = n_rows;
  configure_scrollbar (self, 0);
}

void
wk_table_set_n_rows (WkTable *self, guint n_rows)
{
  if (n_rows < self->n_rows)
    {
      wk_table_stop_copy (self);
      gtk_bitset_remove_range (self->selected, n_rows, self->n_rows - n_rows);
    }
  if (self->cursor >= n_rows || self->anchor >= n_rows)
    self->cursor = self->anchor = WK_TABLE_NONE;
  self->n_rows = n_rows;
  configure_scrollbar (self, gtk_adjustment_get_value (self->adjustment));
}

guint
wk_table_get_n_rows (WkTable *self)
{
  return self->n_rows;
}

void
wk_table_refresh (WkTable *self)
{
  wk_table_fill_cells (self);
  wk_table_resume_copy (self);
}

void
wk_table_select_row (WkTable *self, guint row)
{
  gtk_bitset_remove_all (self->selected);
  self->cursor = self->anchor = row < self->n_rows ? row : WK_TABLE_NONE;
  if (row < self->n_rows)
    gtk_bitset_add (self->selected, row);
  wk_table_scroll_to_row (self, row);
  wk_table_update (self);
}

guint
wk_table_get_cursor (WkTable *self)
{
  return self->cursor;
}

/* ---- The object ---- */

static void
wk_table_dispose (GObject *object)
{
  WkTable *self = WK_TABLE (object);

  if (self->view != NULL)
    {
      wk_table_set_columns (self, NULL, 0);
      g_signal_handlers_disconnect_by_data (self->adjustment, self);
      g_signal_handlers_disconnect_by_data (gtk_scrolled_window_get_vadjustment (self->scroller),
                                            self);
      g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->view), self);
      self->view = NULL;
    }
  g_clear_handle_id (&self->measure_source, g_source_remove);
  g_clear_pointer (&self->menu, gtk_widget_unparent);
  g_clear_object (&self->extra_menu);
  G_OBJECT_CLASS (wk_table_parent_class)->dispose (object);
}

static void
wk_table_finalize (GObject *object)
{
  WkTable *self = WK_TABLE (object);

  g_ptr_array_unref (self->columns);
  gtk_bitset_unref (self->selected);
  g_object_unref (self->slots);
  G_OBJECT_CLASS (wk_table_parent_class)->finalize (object);
}

static void
add_signal (const char *name, GType argument)
{
  g_signal_new (name, WK_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                argument != G_TYPE_NONE, argument);
}

static void
wk_table_class_init (WkTableClass *class)
{
  G_OBJECT_CLASS (class)->dispose = wk_table_dispose;
  G_OBJECT_CLASS (class)->finalize = wk_table_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (class), "wktable");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (class), GTK_ACCESSIBLE_ROLE_TABLE);
  wk_table_class_init_input (GTK_WIDGET_CLASS (class));
  wk_install_style ("/org/wakeline/Wakeline/table.css");

  add_signal ("row-activated", G_TYPE_UINT);
  add_signal ("cursor-changed", G_TYPE_UINT);
  add_signal ("row-toggled", G_TYPE_UINT);
  add_signal ("sort-changed", G_TYPE_NONE);
  add_signal ("message", G_TYPE_STRING);
}

static void
build_children (WkTable *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *view = gtk_column_view_new (GTK_SELECTION_MODEL (g_object_ref (self->slots)));

  self->view = GTK_COLUMN_VIEW (view);
  gtk_column_view_set_reorderable (self->view, FALSE);
  gtk_widget_add_css_class (view, "data-table");

  self->scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, "vscrollbar-policy",
                    GTK_POLICY_EXTERNAL, "kinetic-scrolling", FALSE, "can-focus", FALSE, "hexpand",
                    TRUE, "vexpand", TRUE, "min-content-height", MIN_HEIGHT, NULL);
  self->adjustment = gtk_adjustment_new (0, 0, 0, 1, 1, 0);
  self->scrollbar = gtk_scrollbar_new (GTK_ORIENTATION_VERTICAL, self->adjustment);
  gtk_widget_set_visible (self->scrollbar, FALSE);

  gtk_widget_add_css_class (box, "view");
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->scroller));
  gtk_box_append (GTK_BOX (box), self->scrollbar);
  adw_bin_set_child (ADW_BIN (self), box);
}

static void
wk_table_init (WkTable *self)
{
  const int usual_row_height = 22;
  const guint usual_page = 8;
  GtkAdjustment *list_adjustment;

  self->selected = gtk_bitset_new_empty ();
  self->slots = wk_table_slots_new (self->selected);
  self->cursor = self->anchor = WK_TABLE_NONE;
  self->row_height = usual_row_height;
  self->page = usual_page;

  build_children (self);
  wk_table_init_columns (self);
  wk_table_init_input (self);

  list_adjustment = gtk_scrolled_window_get_vadjustment (self->scroller);
  g_signal_connect_swapped (list_adjustment, "changed", G_CALLBACK (on_room_changed), self);
  g_signal_connect (self, "map", G_CALLBACK (on_room_changed), NULL);
  g_signal_connect (self, "unmap", G_CALLBACK (on_room_changed), NULL);
  g_signal_connect (list_adjustment, "value-changed", G_CALLBACK (keep_list_still), self);
  g_signal_connect_swapped (self->adjustment, "value-changed", G_CALLBACK (wk_table_update), self);
}

GtkWidget *
wk_table_new (void)
{
  return g_object_new (WK_TYPE_TABLE, NULL);
}
