/* What the commands share: options, loading, and the way they fail. A command reads:
 *
 *   g_auto (WkCli) cli = { 0 };
 *
 *   if (!wk_cli_parse (&cli, &syntax, argc, argv, &error) || !wk_cli_load (&cli, &error) ||
 *       !do_the_work (&cli, &error))
 *     return wk_cli_fail (error);
 *   return WK_EXIT_DONE; */

#pragma once

#include "wk-command.h"
#include "wk-printer.h"
#include "wk-save.h"
#include "wk-trace.h"

/* The common options that make sense for a command. All take --mapping and --no-cache. */
typedef enum
{
  WK_CLI_JSON = 1 << 0,
  WK_CLI_CSV = 1 << 1,
  WK_CLI_RANGE = 1 << 2, /* --from, --to */
  WK_CLI_PROCESS = 1 << 3,
  WK_CLI_TID = 1 << 4,
  WK_CLI_FILTER = WK_CLI_PROCESS | WK_CLI_TID,
} WkCliOptions;

/* Its strings are marked with N_() and not yet translated. */
typedef struct
{
  const char *arguments;       /* "FILE SQL" */
  const char *summary;         /* above the options in --help */
  const char *description;     /* below them, or NULL */
  guint n_arguments;           /* how many follow FILE */
  WkCliOptions options;        /* the common ones */
  const GOptionEntry *entries; /* the command's own, or NULL */
  gboolean own_notices;        /* it prints the trace's warnings as part of its result */
  gboolean takes_many_files;
  gboolean needs_times; /* it refuses a file that has stacks and no clock */
} WkCliSyntax;

typedef struct
{
  /* Set by wk_cli_parse (). */
  const WkCliSyntax *syntax;
  WkFormat format;
  GStrv arguments; /* FILE, then the others */
  char *from;      /* these five as typed, or NULL */
  char *to;
  char *process;
  char *tid;
  char *mapping;
  gboolean no_cache;

  /* Set by wk_cli_load (). */
  WkTrace *trace;
  WkRange range; /* never empty, and within wk_trace_range () */
  /* Ascending, and both NULL if nothing is filtered. As ids are reused and names repeat, an option
   * may mean several. */
  GArray *threads;   /* (element-type WkUtid): those that pass both options */
  GArray *processes; /* (element-type WkUpid): those of --process; NULL if --tid is given */
} WkCli;

/* Fails with WK_ERROR_USAGE. For --help it prints the help and exits. */
gboolean
wk_cli_parse (WkCli *cli, const WkCliSyntax *syntax, int argc, char **argv, GError **error);

/* Loads FILE, with a progress bar on a terminal, prints its warnings on standard error, and looks
 * up the range and the filter. */
gboolean wk_cli_load (WkCli *cli, GError **error);

/* The same for one of many files. It lets go of the one before. */
gboolean wk_cli_load_file (WkCli *cli, const char *path, GError **error);

/* Sets .range anew, from .from and .to. */
gboolean wk_cli_find_range (WkCli *cli, GError **error);

/* A sentence that leads from a command that has no use for samples to the one that has. */
const char *wk_cli_stacks_hint (void);

/* Fails if @path, which may be NULL, leads to a trace or a mapping that the command reads. */
gboolean wk_cli_check_output (const WkCli *cli, const char *path, GError **error);

/* A progress bar on standard error, if that is a terminal. Quick work shows none. */
typedef struct
{
  const char *label;
  gint64 next_draw;
  guint n_draws;
} WkCliBar;

WkCliBar wk_cli_bar (const char *label);

/* @user_data is the bar. @fraction is negative where it is not known. */
void wk_cli_bar_draw (double fraction, gpointer user_data);

/* Erases it. */
void wk_cli_bar_clear (WkCliBar *bar);

void wk_cli_clear (WkCli *cli);

/* Sets WK_ERROR_USAGE, and returns FALSE. */
gboolean wk_cli_refuse (GError **error, const char *message);

/* Prints @error on standard error and returns its exit status: usage for WK_ERROR_USAGE.
 * After Ctrl+C it does not return, but dies of the signal, so tidy up first. */
WkExit wk_cli_fail (const GError *error);

/* Prints "wakeline-cli: @text" on standard error, with control characters but newlines spelt out.
 */
void wk_cli_warn (const char *text);

/* Cancelled, from another thread, by Ctrl+C. Call it on the main thread.
 * Returns: (transfer none) */
GCancellable *wk_cli_cancellable (void);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WkCli, wk_cli_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WkCliBar, wk_cli_bar_clear)
