#include "wk-class-table.h"

#include <glib/gi18n.h>
#include <string.h>

#include "wk-labels.h"
#include "wk-pattern.h"
#include "wk-table-listing.h"

enum
{
  COLUMN_NAME,
  COLUMN_COUNT,
  COLUMN_SIZE,
  COLUMN_RETAINED,
  COLUMN_PROCESS,
  N_COLUMNS
};

struct WkClassTable
{
  WkTable *table;
  WkTrace *trace;
  GArray *classes; /* (element-type WkHeapClass) (nullable) */
  char *text;
  GArray *rows; /* (nullable): those of them that are listed */
};

static gint64
value_of (const WkHeapClass *class, guint column)
{
  const gint64 values[N_COLUMNS] = { 0, class->count, class->size, class->retained, class->upid };

  return values[column];
}

static gboolean
get_cell (guint row, guint column, WkTablePurpose purpose, GString *text, gpointer user_data)
{
  const WkClassTable *self = user_data;
  const WkHeapClass *class = &g_array_index (self->rows, WkHeapClass, row);
  g_autofree char *process =
      column == COLUMN_PROCESS ? wk_process_label (self->trace, class->upid) : NULL;

  if (column == COLUMN_NAME || column == COLUMN_PROCESS)
    g_string_append (text, process != NULL ? process : wk_trace_string (self->trace, class->name));
  else
    g_string_append_printf (text, "%" G_GINT64_FORMAT, value_of (class, column));
  return TRUE;
}

static int
compare_classes (gconstpointer first, gconstpointer second, gpointer user_data)
{
  const WkListing *listing = user_data;
  const WkHeapClass *a = first;
  const WkHeapClass *b = second;
  const guint column = listing->column;
  const int order = column == COLUMN_NAME ? strcmp (wk_trace_string (listing->trace, a->name),
                                                    wk_trace_string (listing->trace, b->name))
                                          : (value_of (a, column) > value_of (b, column)) -
                                                (value_of (a, column) < value_of (b, column));

  return listing->descending ? -order : order;
}

static GArray *
list_classes (const WkListing *listing)
{
  g_autoptr (WkPattern) pattern = wk_pattern_new (listing->text, WK_PATTERN_TEXT, NULL);
  g_autoptr (WkMatcher) matcher = pattern != NULL ? wk_matcher_new (pattern) : NULL;
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (WkHeapClass));

  for (guint i = 0; matcher != NULL && i < listing->items->len; i++)
    {
      const WkHeapClass *class = &g_array_index (listing->items, WkHeapClass, i);

      if (*listing->text == '\0' ||
          wk_matcher_finds (matcher, wk_trace_string (listing->trace, class->name)))
        g_array_append_vals (rows, class, 1);
    }
  g_array_sort_with_data (rows, compare_classes, (gpointer) listing);
  return rows;
}

static void
on_listed (WkTable *table, GArray *rows)
{
  WkClassTable *self = g_object_get_data (G_OBJECT (table), "classes");

  g_clear_pointer (&self->rows, g_array_unref);
  self->rows = rows;
  wk_table_reset (table, rows->len);
}

static void
sort (WkClassTable *self)
{
  if (self->classes != NULL)
    wk_table_start_listing (self->table, self->trace, self->classes, self->text, list_classes,
                            on_listed);
}

static void
drop_classes (WkClassTable *self)
{
  g_clear_pointer (&self->trace, wk_trace_unref);
  g_clear_pointer (&self->classes, g_array_unref);
  g_clear_pointer (&self->text, g_free);
  g_clear_pointer (&self->rows, g_array_unref);
}

void
wk_class_table_show (WkClassTable *self, WkTrace *trace, GArray *classes, const char *text)
{
  wk_table_cancel_listing (self->table);
  wk_table_reset (self->table, 0);
  drop_classes (self);
  if (classes == NULL)
    return;

  self->trace = wk_trace_ref (trace);
  self->classes = g_array_ref (classes);
  self->text = g_strdup (text);
  sort (self);
}

WkStringId
wk_class_table_get_cursor (WkClassTable *self)
{
  const guint row = wk_table_get_cursor (self->table);

  return row != WK_TABLE_NONE ? g_array_index (self->rows, WkHeapClass, row).name : WK_NONE;
}

static void
free_class_table (gpointer self)
{
  drop_classes (self);
  g_free (self);
}

WkClassTable *
wk_class_table_attach (WkTable *table)
{
  const WkColumnFlags number = WK_COLUMN_NUMBER | WK_COLUMN_SORTABLE;
  const WkTableColumn columns[N_COLUMNS] = {
    { _("Class"), WK_COLUMN_EXPAND | WK_COLUMN_SORTABLE },
      { _("Objects"), number }, { _("Size (bytes)"), number },
                                   { _("Retained (bytes)"), number },
                                     { _("Process"), WK_COLUMN_SORTABLE },
                                   };
  WkClassTable *self = g_new0 (WkClassTable, 1);

  self->table = table;
  g_object_set_data_full (G_OBJECT (table), "classes", self, free_class_table);
  wk_table_set_cell_func (table, get_cell, self);
  wk_table_set_columns (table, columns, N_COLUMNS);
  wk_table_set_sort (table, COLUMN_RETAINED, TRUE);
  g_signal_connect_swapped (table, "sort-changed", G_CALLBACK (sort), self);
  return self;
}
