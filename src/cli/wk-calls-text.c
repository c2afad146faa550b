/* The views of `calls` that print stacks as text: the two trees, folded and DTrace stacks. */

#include <glib/gi18n.h>

#include "wk-cli-calls.h"
#include "wk-trace-cells.h"

/* Deeper rows give their depth as a number, or a deep tree's text would be mostly spaces. */
#define MOST_INDENTS 60
#define FLUSH_SIZE ((gsize) 64 * 1024)
#define DTRACE_INDENT "              "

/* ---- Top Down and Bottom Up ---- */

enum
{
  ID,
  PARENT_ID,
  DEPTH,
  NAME,
  MODULE,
  ORIGIN,
  UNIT,
  TOTAL,
  TOTAL_SHARE,
  SELF,
  SELF_SHARE,
  CHILDREN,
  CHILDREN_SHARE,
  CALLS,
  LABEL,
  N_COLUMNS
};

typedef struct
{
  const WkCliCallsJob *job;
  WkPrinter *printer;
  GArray *ids; /* (element-type gint64): by depth, of the last row */
  gint64 n_rows;
  GString *label;
  gboolean is_cut; /* by the depth */
  GError *error;
} Rows;

static WkCell
value_cell (const WkCallsInfo *info, gint64 value)
{
  WkCell cell = wk_measure_cell (&info->measure, value);

  cell.coarse = info->coarse;
  return cell;
}

static const char *
label_of (Rows *rows, const WkCallNode *node)
{
  const guint indents = node->depth - 1;

  g_string_printf (rows->label, "%*s", 2 * MIN (indents, MOST_INDENTS), "");
  if (indents > MOST_INDENTS)
    g_string_append_printf (rows->label, "[%u] ", indents);
  return g_string_append (rows->label, wk_calls_name (rows->job->calls, node->name))->str;
}

static gboolean
add_row (Rows *rows, const WkCallNode *node)
{
  const WkCalls *calls = rows->job->calls;
  const WkCallsInfo *info = wk_calls_info (calls);
  const WkCell cells[N_COLUMNS] = {
    [ID] = WK_INTEGER_CELL (rows->n_rows),
    [PARENT_ID] = node->depth > 1
                      ? WK_INTEGER_CELL (g_array_index (rows->ids, gint64, node->depth - 2))
                      : WK_NULL_CELL,
    [DEPTH] = WK_INTEGER_CELL (node->depth - 1),
    [NAME] = WK_TEXT_CELL (wk_calls_name (calls, node->name)),
    [MODULE] = wk_nonempty_text_cell (wk_trace_string (info->trace, node->module)),
    [ORIGIN] = wk_nonempty_text_cell (
        wk_origin_id (wk_origins_get (rows->job->origins, node->name, node->module))),
    [UNIT] = WK_TEXT_CELL (wk_unit_id (info->measure.unit)),
    [TOTAL] = value_cell (info, node->total),
    [TOTAL_SHARE] = WK_SHARE_CELL (wk_calls_share (calls, node->total)),
    [SELF] = value_cell (info, node->self),
    [SELF_SHARE] = WK_SHARE_CELL (wk_calls_share (calls, node->self)),
    [CHILDREN] = value_cell (info, node->total - node->self),
    [CHILDREN_SHARE] = WK_SHARE_CELL (wk_calls_share (calls, node->total - node->self)),
    [CALLS] = info->kind == WK_SOURCE_TIMED ? WK_INTEGER_CELL (node->calls) : WK_NULL_CELL,
    [LABEL] = WK_TEXT_CELL (label_of (rows, node)),
  };

  g_array_append_val (g_array_set_size (rows->ids, node->depth - 1), rows->n_rows);
  rows->n_rows++;
  return wk_printer_add_row (rows->printer, cells, &rows->error);
}

static WkVisit
visit_row (WkCallTree *tree, const WkCallNode *node, gpointer user_data)
{
  Rows *rows = user_data;

  if (!wk_cli_calls_shows (rows->job, node))
    return WK_VISIT_SKIP;
  if (node->parent != NULL && !add_row (rows, node))
    return WK_VISIT_STOP;
  rows->is_cut |= node->depth == rows->job->depth && node->has_children;
  return node->depth < rows->job->depth ? WK_VISIT_DESCEND : WK_VISIT_SKIP;
}

static gboolean
walk (const WkCliCallsJob *job,
      WkCallVisitor visit,
      gpointer user_data,
      GError **visit_error,
      GError **error)
{
  if (!wk_calls_walk (job->calls, job->shape, job->order, visit, user_data, wk_cli_cancellable (),
                      error))
    return FALSE;
  if (*visit_error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (visit_error));
  return FALSE;
}

gboolean
wk_calls_write_tree (WkCliCallsJob *job, GError **error)
{
  const WkCallsInfo *info = wk_calls_info (job->calls);
  const WkPrinterColumn columns[N_COLUMNS] = {
    [ID] = { "id" },
    [PARENT_ID] = { "parent_id" },
    [DEPTH] = { "depth" },
    [NAME] = { "name" },
    [MODULE] = { "module" },
    [ORIGIN] = { "origin" },
    [UNIT] = { "unit" },
    [TOTAL] = { "total", N_ ("Total") },
    [TOTAL_SHARE] = { "total_share", "%" },
    [SELF] = { "self", N_ ("Self") },
    [SELF_SHARE] = { "self_share", "%" },
    [CHILDREN] = { "children", N_ ("Children") },
    [CHILDREN_SHARE] = { "children_share", "%" },
    [CALLS] = { "calls", info->kind == WK_SOURCE_TIMED ? N_ ("Calls") : NULL },
    [LABEL] = { NULL, info->kind == WK_SOURCE_JAVA_HEAP ? N_ ("Class") : N_ ("Function") },
  };
  const char *unit = wk_measure_column_unit (&info->measure);
  const char *const units[N_COLUMNS] = { [TOTAL] = unit, [SELF] = unit, [CHILDREN] = unit };
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GString) label = g_string_new (NULL);
  g_autoptr (WkPrinter) printer = wk_calls_printer_new (job, columns, units, N_COLUMNS);
  Rows rows = { job, printer, ids, .label = label };

  if (!walk (job, visit_row, &rows, &rows.error, error) || !wk_printer_finish (printer, error))
    return FALSE;
  if (rows.is_cut && job->options.depth == NULL)
    wk_cli_warn (_("Some chains of callers go further up; “--depth 0” shows them whole."));
  return TRUE;
}

/* ---- Folded and DTrace stacks ---- */

typedef struct Stacks Stacks;

struct Stacks
{
  const WkCliCallsJob *job;
  void (*append) (const Stacks *stacks, const char *value);
  GPtrArray *names; /* of the stack, from the root, as they are written */
  GString *out;
  GError *error;
};

static void
append_folded (const Stacks *stacks, const char *value)
{
  for (guint i = 0; i < stacks->names->len; i++)
    g_string_append_c (g_string_append (stacks->out, stacks->names->pdata[i]),
                       i + 1 < stacks->names->len ? ';' : ' ');
  g_string_append_c (g_string_append (stacks->out, value), '\n');
}

static void
append_dtrace (const Stacks *stacks, const char *value)
{
  g_string_append_c (stacks->out, '\n');
  for (guint i = stacks->names->len; i-- > 0;)
    g_string_append_c (
        g_string_append (g_string_append (stacks->out, DTRACE_INDENT), stacks->names->pdata[i]),
        '\n');
  g_string_append_printf (stacks->out, DTRACE_INDENT "  %s\n", value);
}

/* Folded stacks have no escapes: a semicolon would part the name, and a line that begins with a
 * number sign is a comment. */
static char *
written_name (const Stacks *stacks, const WkCallNode *node)
{
  GString *name = g_string_new (NULL);

  wk_append_for_terminal (name, wk_calls_name (stacks->job->calls, node->name));
  if (stacks->append == append_folded)
    {
      g_strdelimit (name->str, ";", ':');
      if (node->depth == 1 && name->str[strspn (name->str, " ")] == '#')
        g_string_prepend_c (name, '_');
    }
  return g_string_free (name, FALSE);
}

/* What is not shown under a node stays in it, so the stacks that are left keep their widths. */
static WkVisit
visit_stack (WkCallTree *tree, const WkCallNode *node, gpointer user_data)
{
  Stacks *stacks = user_data;
  const WkCallNode *children;
  gint64 rest = node->total;
  guint count;

  if (node->parent == NULL)
    return WK_VISIT_DESCEND;
  if (node->total == 0 || !wk_cli_calls_shows (stacks->job, node))
    return WK_VISIT_SKIP;
  g_ptr_array_set_size (stacks->names, (int) node->depth - 1);
  g_ptr_array_add (stacks->names, written_name (stacks, node));
  children = wk_call_tree_children (tree, node, &count);
  for (guint i = 0; i < count && wk_cli_calls_shows (stacks->job, &children[i]); i++)
    rest -= children[i].total;
  if (rest > 0)
    stacks->append (stacks,
                    wk_measure_plain (&wk_calls_info (stacks->job->calls)->measure, rest).text);
  return stacks->out->len < FLUSH_SIZE ||
                 wk_print_to (stacks->job->stream, stacks->out, &stacks->error)
             ? WK_VISIT_DESCEND
             : WK_VISIT_STOP;
}

static gboolean
write_stacks (const WkCliCallsJob *job,
              void (*append) (const Stacks *stacks, const char *value),
              GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) out = g_string_new (NULL);
  Stacks stacks = { job, append, names, out };

  return walk (job, visit_stack, &stacks, &stacks.error, error) &&
         wk_print_to (job->stream, out, error);
}

gboolean
wk_calls_write_folded (WkCliCallsJob *job, GError **error)
{
  return write_stacks (job, append_folded, error);
}

gboolean
wk_calls_write_dtrace (WkCliCallsJob *job, GError **error)
{
  return write_stacks (job, append_dtrace, error);
}
