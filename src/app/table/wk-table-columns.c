/* Columns: their cells, widths and sort arrows. */

#include "wk-table-private.h"
#include "wk-text.h"

#define CELL_PADDING 20 /* pixels: the theme's on both sides, and some air */
#define ARROW_WIDTH 18
#define MAX_SHOWN_CHARACTERS 1000

/* In digits: how far a column grows by itself. One that expands leaves room for the others. */
#define MAX_FITTED_WIDTH 50
#define MAX_FITTED_EXPANDING_WIDTH 24

/* ---- Widths ---- */

static int
text_width (const WkColumn *column, const char *text)
{
  g_autoptr (PangoLayout) layout =
      gtk_widget_create_pango_layout (GTK_WIDGET (column->table->view), text);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  int width;

  if (column->flags & WK_COLUMN_MONOSPACE)
    pango_attr_list_insert (attributes, pango_attr_family_new ("monospace"));
  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

static void
widen (WkColumn *column, int content)
{
  if (content + CELL_PADDING <= column->width)
    return;
  column->width = content + CELL_PADDING;
  gtk_column_view_column_set_fixed_width (column->view_column, column->width);
}

static void
fit (WkColumn *column, const char *text)
{
  int limit = column->flags & WK_COLUMN_EXPAND ? MAX_FITTED_EXPANDING_WIDTH : MAX_FITTED_WIDTH;
  int width;

  if (!column->fits ||
      gtk_column_view_column_get_fixed_width (column->view_column) != column->width)
    return;
  width = text_width (column, text);
  if (width + CELL_PADDING > column->width)
    widen (column, MIN (width, limit * text_width (column, "0")));
}

/* ---- Cells ---- */

static void
set_style (GtkWidget *cell, const char *style)
{
  const char *old = g_object_get_data (G_OBJECT (cell), "style");

  if (old == style)
    return;
  if (old != NULL)
    gtk_widget_remove_css_class (cell, old);
  if (style != NULL)
    gtk_widget_add_css_class (cell, style);
  g_object_set_data (G_OBJECT (cell), "style", (gpointer) style);
}

static void
fill_cell (WkColumn *column, GtkListItem *item, GString *text)
{
  WkTable *self = column->table;
  GtkWidget *child = gtk_list_item_get_child (item);
  const gboolean is_tree = (column->flags & WK_COLUMN_TREE) != 0;
  GtkInscription *cell = GTK_INSCRIPTION (is_tree ? gtk_widget_get_last_child (child) : child);
  guint64 row = (guint64) wk_table_get_top_row (self) + gtk_list_item_get_position (item);
  g_autofree char *line = NULL;

  g_string_truncate (text, 0);
  if (row >= self->n_rows || self->cell_func == NULL ||
      !self->cell_func ((guint) row, column->index, WK_TABLE_SHOW, text, self->cell_data))
    g_string_truncate (text, 0);
  line = wk_one_line (text->str, MAX_SHOWN_CHARACTERS);
  if (is_tree)
    wk_table_fill_branch (self, child, row);
  if (self->style_func != NULL && text->len > 0)
    set_style (GTK_WIDGET (cell), self->style_func ((guint) row, self->cell_data));

  if (g_strcmp0 (gtk_inscription_get_text (cell), line) != 0)
    {
      gtk_inscription_set_text (cell, line);
      fit (column, line);
    }
}

void
wk_table_fill_cells (WkTable *self)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < self->columns->len; i++)
    {
      WkColumn *column = self->columns->pdata[i];

      for (guint j = 0; j < column->items->len; j++)
        fill_cell (column, column->items->pdata[j], text);
    }
}

static gboolean
on_query_tooltip (
    GtkWidget *cell, int x, int y, gboolean keyboard, GtkTooltip *tooltip, WkColumn *column)
{
  const char *text = gtk_inscription_get_text (GTK_INSCRIPTION (cell));

  if (text == NULL || text_width (column, text) <= gtk_widget_get_width (cell))
    return FALSE;
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static void
on_setup (WkColumn *column, GtkListItem *item)
{
  gboolean is_number = (column->flags & WK_COLUMN_NUMBER) != 0;
  const GtkInscriptionOverflow overflow = column->flags & WK_COLUMN_NAME
                                              ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE
                                              : GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END;
  GtkWidget *cell =
      g_object_new (GTK_TYPE_INSCRIPTION, "xalign", is_number ? 1.0 : 0.0, "text-overflow",
                    overflow, "wrap-mode", PANGO_WRAP_CHAR, "has-tooltip", TRUE, NULL);

  gtk_widget_add_css_class (cell, "numeric");
  if (column->flags & WK_COLUMN_MONOSPACE)
    gtk_widget_add_css_class (cell, "monospace");
  g_signal_connect (cell, "query-tooltip", G_CALLBACK (on_query_tooltip), column);
  gtk_list_item_set_child (item,
                           column->flags & WK_COLUMN_TREE ? wk_table_new_branch (cell) : cell);
}

static void
on_bind (WkColumn *column, GtkListItem *item)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_ptr_array_add (column->items, item);
  fill_cell (column, item, text);
}

static void
on_unbind (WkColumn *column, GtkListItem *item)
{
  g_ptr_array_remove_fast (column->items, item);
}

/* ---- Sorting ---- */

/* GTK 4.8 does not say which column is sorted, but its sorter asks that column's first. */
static int
probe_column (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const WkColumn *column = user_data;

  column->table->probed_column = column->index;
  return GTK_ORDERING_SMALLER;
}

static void
on_sorter_changed (WkTable *self, GtkSorterChange change, GtkSorter *sorter)
{
  const WkColumn *column;
  gboolean descending;

  if (self->setting_sort)
    return;
  self->probed_column = WK_TABLE_NONE;
  descending = gtk_sorter_compare (sorter, self, self->slots) == GTK_ORDERING_LARGER;
  if (self->probed_column == WK_TABLE_NONE)
    return;

  column = self->columns->pdata[self->probed_column];
  if (column->index != self->sort_column)
    descending = (column->flags & WK_COLUMN_NUMBER) != 0;
  wk_table_set_sort (self, column->index, descending);
  g_signal_emit_by_name (self, "sort-changed");
}

void
wk_table_set_sort (WkTable *self, guint column, gboolean descending)
{
  self->sort_column = column < self->columns->len ? column : WK_TABLE_NONE;
  self->sort_descending = descending;

  /* Without the first call, the old column keeps its arrow. */
  self->setting_sort = TRUE;
  gtk_column_view_sort_by_column (self->view, NULL, GTK_SORT_ASCENDING);
  if (column < self->columns->len)
    gtk_column_view_sort_by_column (self->view,
                                    ((WkColumn *) self->columns->pdata[column])->view_column,
                                    descending ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
  self->setting_sort = FALSE;
}

guint
wk_table_get_sort (WkTable *self, gboolean *descending)
{
  if (descending != NULL)
    *descending = self->sort_descending;
  return self->sort_column;
}

/* ---- Columns ---- */

/* Puts the newest title above its numbers, with the arrow on its left. GTK has no call for it. */
static void
align_last_title_right (WkTable *self)
{
  GtkWidget *header = gtk_widget_get_first_child (GTK_WIDGET (self->view));
  GtkWidget *title = gtk_widget_get_last_child (header);
  GtkWidget *box = title != NULL ? gtk_widget_get_first_child (title) : NULL;

  if (box == NULL || !GTK_IS_BOX (box))
    return;
  gtk_widget_set_halign (box, GTK_ALIGN_END);
  gtk_box_reorder_child_after (GTK_BOX (box), gtk_widget_get_last_child (box), NULL);
}

static void
add_column (WkTable *self, const WkTableColumn *spec)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  WkColumn *column = g_new (WkColumn, 1);

  *column = (WkColumn){
    .table = self,
    .view_column = gtk_column_view_column_new (spec->title, factory),
    .index = self->columns->len,
    .flags = spec->flags,
    .fits = spec->width == 0,
    .items = g_ptr_array_new (),
  };
  g_ptr_array_add (self->columns, column);
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (on_setup), column);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (on_bind), column);
  g_signal_connect_swapped (factory, "unbind", G_CALLBACK (on_unbind), column);

  gtk_column_view_column_set_resizable (column->view_column, TRUE);
  gtk_column_view_column_set_expand (column->view_column, (spec->flags & WK_COLUMN_EXPAND) != 0);
  if (spec->flags & WK_COLUMN_SORTABLE)
    {
      g_autoptr (GtkSorter) sorter =
          GTK_SORTER (gtk_custom_sorter_new (probe_column, column, NULL));

      gtk_column_view_column_set_sorter (column->view_column, sorter);
    }
  widen (column,
         text_width (column, spec->title) + (spec->flags & WK_COLUMN_SORTABLE ? ARROW_WIDTH : 0));
  widen (column, (int) spec->width * text_width (column, "0"));

  gtk_column_view_append_column (self->view, column->view_column);
  if (spec->flags & WK_COLUMN_NUMBER)
    align_last_title_right (self);
}

static void
remove_column (gpointer data)
{
  WkColumn *column = data;

  gtk_column_view_remove_column (column->table->view, column->view_column);
  g_signal_handlers_disconnect_by_data (gtk_column_view_column_get_factory (column->view_column),
                                        column);
  g_object_unref (column->view_column);
  g_ptr_array_unref (column->items);
  g_free (column);
}

void
wk_table_set_columns (WkTable *self, const WkTableColumn *columns, guint n_columns)
{
  wk_table_reset (self, 0);
  wk_table_set_sort (self, WK_TABLE_NONE, FALSE);
  g_ptr_array_set_size (self->columns, 0);
  for (guint i = 0; i < n_columns; i++)
    add_column (self, &columns[i]);
  gtk_adjustment_set_value (gtk_scrolled_window_get_hadjustment (self->scroller), 0);
}

void
wk_table_init_columns (WkTable *self)
{
  self->columns = g_ptr_array_new_with_free_func (remove_column);
  self->sort_column = WK_TABLE_NONE;
  g_signal_connect_swapped (gtk_column_view_get_sorter (self->view), "changed",
                            G_CALLBACK (on_sorter_changed), self);
}
