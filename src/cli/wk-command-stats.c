#include <glib/gi18n.h>

#include "wk-cli.h"
#include "wk-error.h"
#include "wk-sentences.h"
#include "wk-stats.h"

static const char *const kind_names[WK_N_STATS_KINDS + 1] = {
  [WK_STATS_PROCESS] = "process",
  [WK_STATS_THREAD] = "thread",
  [WK_STATS_CPU] = "cpu",
  [WK_STATS_STATE] = "state",
  [WK_STATS_THREAD_STATE] = "thread-state",
  [WK_STATS_SLICE] = "slice",
  [WK_STATS_COUNTER] = "counter",
  [WK_STATS_FRAME] = "frame",
  [WK_STATS_LOCK] = "lock",
  [WK_STATS_BINDER] = "binder",
};

static gboolean
parse_kind (const char *name, WkStatsKind *kind, GError **error)
{
  g_autofree char *choices = g_strjoinv (", ", (char **) kind_names);

  for (*kind = 0; *kind < WK_N_STATS_KINDS; (*kind)++)
    if (g_strcmp0 (name, kind_names[*kind]) == 0)
      return TRUE;
  g_set_error (error, WK_ERROR, WK_ERROR_USAGE,
               _("Choose a table with --by, one of: %s"), choices);
  return FALSE;
}

static gboolean
print_table (const WkStats *stats, WkFormat format, GError **error)
{
  const guint count = wk_stats_n_columns (stats);
  g_autofree WkPrinterColumn *columns = g_new (WkPrinterColumn, count);
  g_autofree WkCell *cells = g_new (WkCell, count);
  g_autoptr (WkPrinter) printer = NULL;

  for (guint i = 0; i < count; i++)
    {
      const WkStatsColumn *column = wk_stats_column (stats, i);

      columns[i] =
          (WkPrinterColumn){ column->id, column->title != NULL ? _(column->title) : NULL };
    }
  printer = wk_printer_new_choosing (format, columns, count);

  for (guint row = 0; row < wk_stats_n_rows (stats); row++)
    {
      for (guint i = 0; i < count; i++)
        cells[i] = wk_stats_cell (stats, row, i);
      if (g_cancellable_set_error_if_cancelled (wk_cli_cancellable (), error) ||
          !wk_printer_add_row (printer, cells, error))
        return FALSE;
    }
  return wk_printer_finish (printer, error);
}

static gboolean
print_stats (const WkCli *cli, WkStatsKind kind, GError **error)
{
  g_autoptr (GArray) tracks =
      cli->threads != NULL ? wk_tracks_of (cli->trace, cli->threads, cli->processes) : NULL;
  g_autoptr (WkStats) stats =
      wk_stats_new (cli->trace, kind, cli->range, tracks, wk_cli_cancellable (), error);

  if (stats == NULL || !print_table (stats, cli->format, error))
    return FALSE;
  if (cli->trace->n_samples > 0 && !(wk_stats_kinds_of (cli->trace, NULL) & 1U << kind))
    {
      g_autofree char *note =
          wk_join_sentences (_("The file has nothing for this table."), wk_cli_stacks_hint ());

      wk_cli_warn (note);
    }
  return TRUE;
}

WkExit
wk_command_stats (int argc, char **argv)
{
  g_autofree char *by = NULL;
  const GOptionEntry entries[] = {
    { "by", 0, 0, G_OPTION_ARG_FILENAME, &by, N_ ("What a row stands for"), N_ ("TABLE") },
    G_OPTION_ENTRY_NULL,
  };
  const WkCliSyntax syntax = {
    .arguments = N_ ("FILE --by TABLE"),
    .summary = N_ ("Sums up a trace, or a part of it, exactly."),
    .description = N_ ("Tables:\n"
                       "  process, thread, cpu   CPU time\n"
                       "  state                  time in each state, of all threads together\n"
                       "  thread-state           time in each state, of each thread\n"
                       "  slice                  slices by name\n"
                       "  counter                minimum, maximum and time-weighted mean\n"
                       "  frame                  frames by process\n"
                       "  lock                   waits for locks by site, main threads first\n"
                       "  binder                 binder calls by server and method"),
    .options = WK_CLI_JSON | WK_CLI_CSV | WK_CLI_RANGE | WK_CLI_FILTER,
    .entries = entries,
  };
  g_auto (WkCli) cli = { 0 };
  g_autoptr (GError) error = NULL;
  WkStatsKind kind;

  if (!wk_cli_parse (&cli, &syntax, argc, argv, &error) || !parse_kind (by, &kind, &error) ||
      !wk_cli_load (&cli, &error) || !print_stats (&cli, kind, &error))
    return wk_cli_fail (error);
  return WK_EXIT_DONE;
}
