#include "wk-call-table.h"

#include <glib/gi18n.h>

#include "wk-calls-job.h"
#include "wk-flame.h"
#include "wk-patience.h"
#include "wk-task.h"
#include "wk-theme.h"

static const struct
{
  const char *title;
  WkCallKey key;
  gboolean is_share;
} columns[] = {
  { N_ ("Function"), WK_BY_NAME },
  { N_ ("Total"), WK_BY_TOTAL },
  { N_ ("Total"), WK_BY_TOTAL, TRUE },
  /* Translators: the time spent in a function itself, not in those that it calls. */
  { N_ ("Self"), WK_BY_SELF },
  { N_ ("Self"), WK_BY_SELF, TRUE },
  /* Translators: the time spent in the functions that a function calls. */
  { N_ ("Children"), WK_BY_CHILDREN },
  { N_ ("Children"), WK_BY_CHILDREN, TRUE },
  { N_ ("Calls"), WK_BY_CALLS },
};

enum
{
  COLUMN_TOTAL = 1,
  COLUMN_SELF = 3,
};

struct _WkCallTable
{
  AdwBin parent_instance;

  WkTable *table;
  WkOrigins *origins;
  WkRowsSpec spec; /* what .rows will be once the job is done */
  guint sort_column;
  WkCallRows *rows;
  GCancellable *job;
  WkPatience patience;
};

typedef struct
{
  WkRowsSpec spec;
  WkCallRows *old;
  guint cursor;
  WkRowsChange change;
} Job;

G_DEFINE_FINAL_TYPE (WkCallTable, wk_call_table, ADW_TYPE_BIN)

/* ---- Cells ---- */

static const WkCallRow *
row_at (const WkCallTable *self, guint row)
{
  return &self->rows->rows[row];
}

static const WkCallsInfo *
info_of (const WkCallTree *tree)
{
  return wk_calls_info (wk_call_tree_calls (tree));
}

static gboolean
get_cell (guint row, guint column, WkTablePurpose purpose, GString *text, gpointer user_data)
{
  const guint most_copied_indent = 100;
  const WkCallTable *self = user_data;
  const WkCalls *calls = wk_call_tree_calls (self->rows->spec.tree);
  const WkCallsInfo *info = wk_calls_info (calls);
  const WkCallNode *node = row_at (self, row)->node;
  const gint64 value = wk_call_node_value (node, columns[column].key);

  if (columns[column].key == WK_BY_NAME)
    g_string_append_printf (
        text, "%*s%s",
        purpose == WK_TABLE_COPY ? 2 * (int) MIN (node->depth - 1, most_copied_indent) : 0, "",
        wk_calls_name (calls, node->name));
  else if (columns[column].is_share)
    wk_cell_append_readable (&WK_SHARE_CELL (wk_calls_share (calls, value)), text);
  else if (columns[column].key == WK_BY_CALLS)
    g_string_append_printf (text, "%" G_GINT64_FORMAT, value);
  else
    g_string_append (text, wk_measure_column (&info->measure, value, info->coarse).text);
  return TRUE;
}

static WkTableBranch
get_branch (guint row, gpointer user_data)
{
  const WkCallTable *self = user_data;
  const WkCallRow *shown = row_at (self, row);
  const WkPalette *palette = wk_theme_palette ();

  return (WkTableBranch){
    shown->node->depth - 1,
    shown->node->has_children,
    shown->expanded,
    wk_flame_color (palette, self->origins, wk_call_tree_calls (self->rows->spec.tree),
                    shown->node),
  };
}

static const char *
get_style (guint row, gpointer user_data)
{
  const WkCallTable *self = user_data;
  const WkCallSearch *search = self->rows->spec.search;

  return search != NULL && wk_call_search_matches (search, row_at (self, row)->node->name)
             ? "matched"
             : NULL;
}

static void
set_up_columns (WkCallTable *self, const WkCallsInfo *info)
{
  const guint count = G_N_ELEMENTS (columns) - (info->kind != WK_SOURCE_TIMED);
  const char *unit = wk_measure_column_unit (&info->measure);
  g_autoptr (GPtrArray) titles = g_ptr_array_new_with_free_func (g_free);
  WkTableColumn specs[G_N_ELEMENTS (columns)];

  for (guint i = 0; i < count; i++)
    {
      const char *title = _(columns[i].title);

      if (columns[i].is_share)
        g_ptr_array_add (titles, g_strdup_printf ("%s %%", title));
      else if (unit != NULL && columns[i].key != WK_BY_NAME && columns[i].key != WK_BY_CALLS)
        /* Translators: a column's title and its unit, such as “Total (ms)”. */
        g_ptr_array_add (titles, g_strdup_printf (C_ ("column", "%s (%s)"), title, unit));
      else
        g_ptr_array_add (titles, g_strdup (title));
      specs[i] = (WkTableColumn){ titles->pdata[i], WK_COLUMN_NUMBER | WK_COLUMN_SORTABLE };
    }
  specs[0].flags = WK_COLUMN_TREE | WK_COLUMN_EXPAND | WK_COLUMN_SORTABLE;
  specs[0].width = 34;
  if (info->kind == WK_SOURCE_JAVA_HEAP)
    specs[0].title = _("Class");
  wk_table_set_columns (self->table, specs, count);
  wk_table_set_sort (self->table, self->sort_column, self->spec.descending);
}

/* ---- Jobs ---- */

static void
free_job (gpointer data)
{
  Job *job = data;

  wk_rows_spec_clear (&job->spec);
  g_clear_pointer (&job->old, wk_call_rows_unref);
  g_free (job);
}

static void
list_in_thread (GTask *task, gpointer source_object, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  WkCallRows *rows = wk_call_rows_new (&job->spec, job->old, job->cursor, job->change, cancellable);

  if (rows != NULL)
    g_task_return_pointer (task, rows, (GDestroyNotify) wk_call_rows_unref);
  else
    g_task_return_error_if_cancelled (task);
}

/* The user may have moved on while the rows were listed. */
static guint
cursor_after (const WkCallTable *self, const Job *job, const WkCallRows *rows)
{
  const guint cursor = wk_table_get_cursor (self->table);

  if (cursor == job->cursor || cursor == WK_TABLE_NONE)
    return rows->cursor;
  for (guint i = 0; i < rows->count; i++)
    if (rows->rows[i].node == row_at (self, cursor)->node)
      return i;
  return rows->cursor;
}

static void
on_out_of_patience (gpointer self)
{
  wk_widget_set_faded (self, TRUE);
  gtk_widget_set_cursor_from_name (self, "progress");
}

static void
give_up_job (WkCallTable *self)
{
  g_cancellable_cancel (self->job);
  g_clear_object (&self->job);
  wk_patience_stop (&self->patience);
  wk_widget_set_faded (self, FALSE);
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
}

static void
on_listed (GObject *object, GAsyncResult *result, gpointer user_data)
{
  WkCallTable *self = WK_CALL_TABLE (object);
  const Job *job = g_task_get_task_data (G_TASK (result));
  WkCallRows *rows = g_task_propagate_pointer (G_TASK (result), NULL);
  WkCallRows *old = self->rows;
  guint top = wk_table_get_top_row (self->table);
  const WkCallsInfo *info;
  guint cursor;

  if (rows == NULL)
    return;
  give_up_job (self);
  cursor = cursor_after (self, job, rows);
  info = info_of (rows->spec.tree);
  self->rows = rows;

  wk_table_reset (self->table, 0);
  if (old == NULL || info_of (old->spec.tree)->measure.kind != info->measure.kind)
    set_up_columns (self, info);
  wk_table_reset (self->table, rows->count);
  if (job->change != WK_ROWS_KEEP)
    wk_table_set_top_row (self->table, top);
  wk_table_select_row (self->table, cursor);
  g_clear_pointer (&old, wk_call_rows_unref);
}

void
wk_call_table_change (WkCallTable *self, WkRowsChange change)
{
  Job *job;

  give_up_job (self);
  if (self->spec.tree == NULL)
    return;

  job = g_new0 (Job, 1);
  wk_rows_spec_copy (&job->spec, &self->spec);
  job->old = self->rows != NULL ? wk_call_rows_ref (self->rows) : NULL;
  job->cursor = wk_table_get_cursor (self->table);
  job->change = change;
  self->job = g_cancellable_new ();
  wk_patience_start (&self->patience, on_out_of_patience, self);
  wk_task_run (g_task_new (self, self->job, on_listed, NULL), list_in_thread, job, free_job);
}

static void
sort_by (WkCallTable *self, guint column, gboolean descending)
{
  self->sort_column = column;
  self->spec.key = columns[column].key;
  self->spec.descending = descending;
}

void
wk_call_table_show (WkCallTable *self, WkCallTree *tree, WkCallSearch *search, WkOrigins *origins)
{
  g_autoptr (WkOrigins) old_origins = self->origins;

  self->origins = origins != NULL ? wk_origins_ref (origins) : NULL;
  if (tree == self->spec.tree && search == self->spec.search)
    {
      if (origins != old_origins)
        wk_table_refresh (self->table);
      return;
    }

  wk_rows_spec_copy (&self->spec,
                     &(WkRowsSpec){ tree, search, self->spec.key, self->spec.descending });
  if (self->rows != NULL &&
      (tree == NULL || info_of (tree)->trace != info_of (self->rows->spec.tree)->trace))
    {
      wk_table_set_columns (self->table, NULL, 0);
      g_clear_pointer (&self->rows, wk_call_rows_unref);
    }
  /* Whoever turns to Bottom Up asks where the time itself went. */
  if (tree != NULL && (self->sort_column == WK_TABLE_NONE ||
                       (self->spec.key == WK_BY_CALLS && info_of (tree)->kind != WK_SOURCE_TIMED)))
    sort_by (self, wk_call_tree_shape (tree) == WK_TREE_TOP_DOWN ? COLUMN_TOTAL : COLUMN_SELF,
             TRUE);
  wk_call_table_change (self, WK_ROWS_KEEP);
}

/* ---- The user ---- */

static void
on_sort_changed (WkCallTable *self)
{
  gboolean descending;
  const guint column = wk_table_get_sort (self->table, &descending);

  sort_by (self, column, descending);
  wk_call_table_change (self, WK_ROWS_KEEP);
}

static void
on_row_toggled (WkCallTable *self, guint row)
{
  wk_call_table_change (self, row_at (self, row)->expanded ? WK_ROWS_COLLAPSE : WK_ROWS_EXPAND);
}

const WkCallNode *
wk_call_table_get_cursor (WkCallTable *self, WkCallTree **tree)
{
  if (wk_table_get_cursor (self->table) == WK_TABLE_NONE)
    return NULL;
  *tree = self->rows->spec.tree;
  return row_at (self, wk_table_get_cursor (self->table))->node;
}

WkTable *
wk_call_table_get_table (WkCallTable *self)
{
  return self->table;
}

gboolean
wk_call_table_is_busy (WkCallTable *self)
{
  return self->job != NULL;
}

/* ---- The object ---- */

static void
wk_call_table_dispose (GObject *object)
{
  WkCallTable *self = WK_CALL_TABLE (object);

  if (self->table != NULL)
    wk_call_table_show (self, NULL, NULL, NULL);
  self->table = NULL;
  G_OBJECT_CLASS (wk_call_table_parent_class)->dispose (object);
}

static void
wk_call_table_class_init (WkCallTableClass *class)
{
  G_OBJECT_CLASS (class)->dispose = wk_call_table_dispose;
}

static void
wk_call_table_init (WkCallTable *self)
{
  self->table = WK_TABLE (wk_table_new ());
  self->sort_column = WK_TABLE_NONE;
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->table));
  wk_table_set_cell_func (self->table, get_cell, self);
  wk_table_set_branch_func (self->table, get_branch);
  wk_table_set_style_func (self->table, get_style);
  g_signal_connect_swapped (self->table, "sort-changed", G_CALLBACK (on_sort_changed), self);
  g_signal_connect_swapped (self->table, "row-toggled", G_CALLBACK (on_row_toggled), self);
  g_signal_connect_swapped (self->table, "row-activated", G_CALLBACK (on_row_toggled), self);
  wk_theme_watch (self->table, G_CALLBACK (wk_table_refresh));
}
