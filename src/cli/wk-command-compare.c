#include <glib/gi18n.h>
#include <math.h>

#include "wk-cli-calls.h"
#include "wk-compare-output.h"
#include "wk-error.h"

#define PERCENT 100

typedef struct
{
  WkCli cli;

  /* As typed, or NULL. */
  char *from[WK_N_SIDES];
  char *to[WK_N_SIDES];
  char *mapping[WK_N_SIDES];
  char *process;
  GStrv table_ids;
  char *limit;
  char *output;
  char *source;
  gboolean is_strict;
  gboolean shows_all;
  gboolean dark;

  guint tables;
  WkTime most_time; /* the budget is one of these two; the other is negative */
  double most_share;
  WkCompareRequest request; /* it owns its traces */
  WkComparison *comparison;
} Command;

static void
clear_command (Command *command)
{
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      g_free (command->from[side]);
      g_free (command->to[side]);
      g_free (command->mapping[side]);
      g_clear_pointer (&command->request.traces[side], wk_trace_unref);
    }
  g_free (command->process);
  g_strfreev (command->table_ids);
  g_free (command->limit);
  g_free (command->output);
  g_free (command->source);
  g_clear_pointer (&command->comparison, wk_comparison_unref);
  wk_cli_clear (&command->cli);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Command, clear_command)

/* ---- Options ---- */

static gboolean
parse_table (Command *command, const char *id, GError **error)
{
  g_autoptr (GString) choices = g_string_new (NULL);

  for (WkCompareTable table = 0; table < WK_N_COMPARE_TABLES; table++)
    {
      if (g_ascii_strcasecmp (id, wk_compare_table_id (table)) == 0)
        {
          command->tables |= 1U << table;
          return TRUE;
        }
      g_string_append_printf (choices, "%s%s", table > 0 ? ", " : "", wk_compare_table_id (table));
    }
  g_set_error (error, WK_ERROR, WK_ERROR_USAGE,
               _("Choose a table with --by, one of: %s"), choices->str);
  return FALSE;
}

/* A bare number could be either, so it is refused. */
static gboolean
parse_limit (Command *command, GError **error)
{
  const char *text = command->limit;
  char *end;
  double number;

  command->most_time = -1;
  command->most_share = -1;
  if (text == NULL)
    return !command->is_strict || wk_cli_refuse (error, _("--strict goes with --max-regression"));
  number = g_ascii_strtod (text, &end);
  if (end > text && g_str_equal (end, "%") && number >= 0 && isfinite (number))
    command->most_share = number / PERCENT;
  else if (!g_str_has_suffix (text, "s") || !wk_time_parse (text, 0, &command->most_time, NULL))
    command->most_time = -1;
  return command->most_share >= 0 || command->most_time >= 0 ||
         wk_cli_refuse (
             error,
             /* xgettext:no-c-format */
             _("--max-regression takes a percentage or a time with a unit, such as 20% or 5ms"));
}

static void
replace (char **text, const char *value)
{
  g_free (*text);
  *text = g_strdup (value);
}

/* Makes the common options those of @side. */
static void
turn_to (Command *command, WkSide side)
{
  replace (&command->cli.from, command->from[side]);
  replace (&command->cli.to, command->to[side]);
  replace (&command->cli.mapping, command->mapping[side]);
}

/* What a side does not give for itself is as for both. */
static gboolean
settle_sides (Command *command, GError **error)
{
  WkCli *cli = &command->cli;
  WkTime time;

  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      if (command->from[side] == NULL)
        command->from[side] = g_strdup (cli->from);
      if (command->to[side] == NULL)
        command->to[side] = g_strdup (cli->to);
      if (command->mapping[side] == NULL)
        command->mapping[side] = g_strdup (cli->mapping);
      if ((command->from[side] != NULL && !wk_time_parse (command->from[side], 0, &time, error)) ||
          (command->to[side] != NULL && !wk_time_parse (command->to[side], 0, &time, error)))
        return FALSE;
    }
  command->process = g_steal_pointer (&cli->process);
  return TRUE;
}

static gboolean
check_options (Command *command, GError **error)
{
  WkCli *cli = &command->cli;
  const guint n_files = g_strv_length (cli->arguments);

  for (char **id = command->table_ids; id != NULL && *id != NULL; id++)
    if (!parse_table (command, *id, error))
      return FALSE;
  if (command->tables == 0)
    command->tables = WK_ALL_COMPARE_TABLES;
  if (!parse_limit (command, error) || !settle_sides (command, error))
    return FALSE;

  if (n_files > WK_N_SIDES ||
      (n_files == 1 && g_strcmp0 (command->from[WK_BEFORE], command->from[WK_AFTER]) == 0 &&
       g_strcmp0 (command->to[WK_BEFORE], command->to[WK_AFTER]) == 0))
    return wk_cli_refuse (error, _("Give two traces, or one with a region for each side, such as --before-to +1s --after-from +1s"));
  if (command->output == NULL && (command->source != NULL || command->dark))
    return wk_cli_refuse (error, _("--source and --dark go with --flame"));
  if (g_strcmp0 (command->output, "-") == 0)
    return wk_cli_refuse (error, _("--flame takes a file, since standard output has the tables"));
  for (WkSide side = 0; side < WK_N_SIDES && command->output != NULL; side++)
    {
      turn_to (command, side);
      if (!wk_cli_check_output (cli, command->output, error))
        return FALSE;
    }
  return TRUE;
}

/* ---- Loading ---- */

static gboolean
load_side (Command *command, WkSide side, GError **error)
{
  WkCli *cli = &command->cli;
  const char *path = cli->arguments[cli->arguments[1] != NULL ? side : 0];
  const gboolean is_loaded = side == WK_AFTER && g_str_equal (path, cli->arguments[0]) &&
                             g_strcmp0 (cli->mapping, command->mapping[side]) == 0;

  turn_to (command, side);
  if (is_loaded ? !wk_cli_find_range (cli, error) : !wk_cli_load_file (cli, path, error))
    {
      g_prefix_error (error, "%s: ", wk_side_title (side));
      return FALSE;
    }
  command->request.traces[side] = wk_trace_ref (cli->trace);
  command->request.ranges[side] = cli->range;
  return TRUE;
}

/* Pids differ between runs, so one stands for its name: that in the side before, if it is there. */
static const char *
find_process (const Command *command, gboolean by_pid, gint64 pid)
{
  WkCompareRequest request = command->request;

  request.process = command->process;
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    for (WkUpid upid = 0; upid < request.traces[side]->n_processes; upid++)
      {
        const WkProcess *process = &request.traces[side]->processes[upid];

        if (by_pid && process->pid == pid && process->name != 0)
          return wk_trace_string (request.traces[side], process->name);
        if (!by_pid && wk_compare_includes (&request, side, upid))
          return command->process;
      }
  return NULL;
}

static gboolean
choose_process (Command *command, GError **error)
{
  gint64 pid = 0;
  gboolean by_pid;

  if (command->process == NULL)
    return TRUE;
  by_pid = g_ascii_string_to_signed (command->process, 10, G_MININT64, G_MAXINT64, &pid, NULL);
  command->request.process = find_process (command, by_pid, pid);
  if (command->request.process == NULL)
    g_set_error (
        error, WK_ERROR, WK_ERROR_USAGE,
        _("Neither trace has a named process “%s”; “stats --by process” lists those that ran"),
           command->process);
  return command->request.process != NULL;
}

/* ---- The flame graph ---- */

static gboolean
write_flame (GOutputStream *stream, gpointer user_data, GError **error)
{
  WkCliCallsJob *job = user_data;

  job->stream = stream;
  return wk_calls_write_flame (job, error);
}

static const WkCallSource *
choose_source (const Command *command, const GPtrArray *sources, GError **error)
{
  g_autoptr (GString) choices = g_string_new (NULL);

  for (guint i = 0; i < sources->len; i++)
    {
      const WkCallSource *source = sources->pdata[i];

      if (command->source == NULL || g_ascii_strcasecmp (command->source, source->id) == 0)
        return source;
      g_string_append_printf (choices, "%s%s", i > 0 ? ", " : "", source->id);
    }
  if (sources->len == 0)
    g_set_error_literal (error, WK_ERROR, WK_ERROR_EMPTY,
                         _("The two sides have no kind of call stack in common."));
  else
    g_set_error (error, WK_ERROR, WK_ERROR_USAGE, _("--source takes one of: %s"), choices->str);
  return NULL;
}

static gboolean
save_flame (const Command *command, GError **error)
{
  g_autoptr (GPtrArray) sources = wk_compare_sources_new (&command->request);
  const WkCallSource *source = choose_source (command, sources, error);
  g_autoptr (WkFlameDiff) diff =
      source != NULL ? wk_flame_diff_new (command->comparison, source, wk_cli_cancellable (), error)
                     : NULL;
  g_autofree char *title = wk_compare_title (&command->request);
  WkCliCallsJob job = {
    .cli.trace = command->request.traces[WK_AFTER],
    .options = { .title = title, .width = WK_FLAME_WIDTH, .dark = command->dark },
    .shape = WK_TREE_TOP_DOWN,
    .depth = G_MAXUINT32,
    .request.source = source,
    .diff = diff,
  };

  if (diff == NULL)
    return FALSE;
  job.calls = wk_call_tree_calls (wk_flame_diff_tree (diff));
  return wk_save (command->output, write_flame, &job, error);
}

/* ---- The budget ---- */

static gboolean
is_over_budget (const Command *command, const WkChange *change)
{
  if (change->outcome != WK_OUTCOME_WORSE &&
      !(command->is_strict && change->outcome == WK_OUTCOME_TOO_FEW))
    return FALSE;
  if (command->most_share >= 0)
    return wk_change_share (change) > command->most_share;
  return change->table != WK_COMPARE_LATE && change->change > command->most_time;
}

static WkExit
check_budget (const Command *command)
{
  g_autofree char *text = NULL;
  guint n_judged = 0;

  for (WkCompareTable table = 0; table < WK_N_COMPARE_TABLES; table++)
    {
      guint count;
      const WkChange *rows = wk_comparison_rows (command->comparison, table, &count);

      for (guint i = 0; i < count && (command->tables >> table & 1); i++)
        {
          g_autofree char *label = NULL;
          g_autofree char *amount = NULL;

          n_judged += rows[i].outcome != WK_OUTCOME_UNJUDGED &&
                      (command->is_strict || rows[i].outcome != WK_OUTCOME_TOO_FEW);
          if (!is_over_budget (command, &rows[i]))
            continue;
          label = wk_change_label (&rows[i]);
          amount = wk_change_amount_text (&rows[i]);
          /* Translators: the limit, what changed, and by how much. */
          text = g_strdup_printf (_("--max-regression %s was exceeded: %s, %s"), command->limit,
                                     label, amount);
          wk_cli_warn (text);
          return WK_EXIT_OVER_BUDGET;
        }
    }
  if (n_judged == 0)
    wk_cli_warn (_("--max-regression was not checked: no row could be judged. --strict counts those with too few occurrences."));
  return WK_EXIT_DONE;
}

/* ---- Running ---- */

static gboolean
run (Command *command, GError **error)
{
  g_autoptr (GPtrArray) notes = NULL;

  if (!load_side (command, WK_BEFORE, error) || !load_side (command, WK_AFTER, error) ||
      !choose_process (command, error))
    return FALSE;
  command->comparison = wk_comparison_new (&command->request, wk_cli_cancellable (), error);
  if (command->comparison == NULL || (command->output != NULL && !save_flame (command, error)))
    return FALSE;
  if (command->output == NULL && command->request.traces[WK_AFTER]->n_samples > 0)
    wk_cli_warn (
        _("Samples and heaps are compared only in the flame graph: add --flame diff.svg"));
  if (command->cli.format == WK_FORMAT_TEXT)
    return wk_print_comparison_text (command->comparison, command->tables, command->shows_all,
                                     error);

  notes = wk_comparison_notes (command->comparison);
  for (guint i = 0; i < notes->len; i++)
    wk_cli_warn (notes->pdata[i]);
  return wk_print_comparison_rows (command->comparison, command->tables, command->cli.format,
                                   error);
}

#define TEXT_OPTION(name, field, help, value)                                                      \
  {                                                                                                \
    name, 0, 0, G_OPTION_ARG_FILENAME, &command.field, help, value                                 \
  }
#define FLAG_OPTION(name, field, help)                                                             \
  {                                                                                                \
    name, 0, 0, G_OPTION_ARG_NONE, &command.field, help                                            \
  }

WkExit
wk_command_compare (int argc, char **argv)
{
  g_auto (Command) command = { 0 };
  const GOptionEntry entries[] = {
    { "by", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &command.table_ids,
      N_ ("Only this table; may be repeated"), N_ ("TABLE") },
    FLAG_OPTION ("all", shows_all, N_ ("Print every row")),
    TEXT_OPTION ("before-from", from[WK_BEFORE], N_ ("As --from, for one side"), N_ ("TIME")),
    TEXT_OPTION ("before-to", to[WK_BEFORE], N_ ("As --to, for one side"), N_ ("TIME")),
    TEXT_OPTION ("after-from", from[WK_AFTER], N_ ("As --from, for one side"), N_ ("TIME")),
    TEXT_OPTION ("after-to", to[WK_AFTER], N_ ("As --to, for one side"), N_ ("TIME")),
    TEXT_OPTION ("before-mapping", mapping[WK_BEFORE], N_ ("As --mapping, for one side"),
                 N_ ("FILE")),
    TEXT_OPTION ("after-mapping", mapping[WK_AFTER], N_ ("As --mapping, for one side"),
                 N_ ("FILE")),
    FLAG_OPTION ("same-work", request.same_work,
                 N_ ("Both sides did one job: make no allowance for their lengths")),
    FLAG_OPTION ("exact-names", request.exact_names,
                 N_ ("Keep apart names that differ in their numbers")),
    TEXT_OPTION ("max-regression", limit,
                 /* xgettext:no-c-format */
                 N_ ("Exit with 3 if a row is worse by more than this: 20% or 5ms"), N_ ("LIMIT")),
    FLAG_OPTION ("strict", is_strict, N_ ("Hold rows with too few occurrences to that limit too")),
    { "flame", 'o', 0, G_OPTION_ARG_FILENAME, &command.output,
      N_ ("Also write a differential flame graph, as SVG"), N_ ("FILE") },
    TEXT_OPTION ("source", source, N_ ("Which calls, samples or heap"), N_ ("SOURCE")),
    FLAG_OPTION ("dark", dark, N_ ("Draw the flame graph in dark colours")),
    G_OPTION_ENTRY_NULL,
  };
  const WkCliSyntax syntax = {
    .arguments = N_ ("BEFORE AFTER"),
    .summary =
        N_ ("Ranks what changed between two traces or two regions, and tells it from noise."),
    .description = N_ ("Tables:\n"
                       "  slice, other-slice       self time, on threads and elsewhere\n"
                       "  frame, late              percentiles, and late frames by cause\n"
                       "  startup, startup-cause   the phases and causes of starts\n"
                       "  process, thread          CPU time\n"
                       "  state                    threads’ time off the CPU\n"
                       "\n"
                       "For two regions of one trace, give it once."),
    .options = WK_CLI_JSON | WK_CLI_CSV | WK_CLI_RANGE | WK_CLI_PROCESS,
    .entries = entries,
    .takes_many_files = TRUE,
  };
  g_autoptr (GError) error = NULL;

  if (!wk_cli_parse (&command.cli, &syntax, argc, argv, &error) ||
      !check_options (&command, &error) || !run (&command, &error))
    return wk_cli_fail (error);
  return command.limit != NULL ? check_budget (&command) : WK_EXIT_DONE;
}
