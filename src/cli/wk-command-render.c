#include "wk-cli.h"

#include <glib/gi18n.h>

#include "wk-error.h"
#include "wk-picture-file.h"

#define DEFAULT_WIDTH 1600
/* Without --height, a picture is as tall as its tracks, up to this. */
#define MAX_DEFAULT_HEIGHT 2400
#define MIN_SIDE 200
#define MAX_SCALE 8
/* In device pixels: the most that cairo's images can have on a side, and a gigabyte in all. */
#define MAX_SIDE 32767
#define MAX_PIXELS (1 << 28)

#define HEIGHT_OF_TRACKS G_MININT

typedef struct
{
  char *output;
  int width;
  int height;
  double scale;
  gboolean dark;
  WkPictureFormat format;
  gboolean color_blind;
  char *color_by_id;
  WkColorBy color_by;
} Options;

static void
options_clear (Options *options)
{
  g_free (options->output);
  g_free (options->color_by_id);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static gboolean
check_size (int width, int height, double scale, GError **error)
{
  if (!(scale >= 1 && scale <= MAX_SCALE))
    g_set_error (error, WK_ERROR, WK_ERROR_USAGE, _("--scale must be from 1 to %d"), MAX_SCALE);
  else if (MIN (width, height) < MIN_SIDE)
    g_set_error (error, WK_ERROR, WK_ERROR_USAGE,
                 _("--width and --height must be at least %d"), MIN_SIDE);
  else if (MAX (width, height) * scale > MAX_SIDE || width * scale * height * scale > MAX_PIXELS)
    g_set_error (error, WK_ERROR, WK_ERROR_USAGE,
                 _("The picture is too large: after scaling, it can have %d pixels on a side and "
                   "%d million in all"),
                    MAX_SIDE, MAX_PIXELS / 1000000);
  else
    return TRUE;
  return FALSE;
}

static gboolean
check_options (Options *options, const WkCli *cli, GError **error)
{
  if (options->color_by_id != NULL && !wk_color_by_parse (options->color_by_id, &options->color_by))
    return wk_cli_refuse (error, _("--color-by must be name, process, priority or duration"));
  if (options->output == NULL)
    return wk_cli_refuse (error, _("Name the picture to write with -o, such as -o timeline.png"));

  options->format = wk_picture_format_of (options->output);
  if (!wk_cli_check_output (cli, options->output, error))
    return FALSE;
  if (options->format == WK_N_PICTURE_FORMATS)
    return wk_cli_refuse (error, _("The picture’s name must end in .png, .svg or .pdf"));
  return check_size (options->width,
                     options->height == HEIGHT_OF_TRACKS ? MIN_SIDE : options->height,
                     options->scale, error);
}

static gboolean
write_picture (GOutputStream *stream, gpointer picture, GError **error)
{
  return wk_picture_file_write (picture, stream, wk_cli_cancellable (), error);
}

static WkCallTree *
merge_stacks (const WkCli *cli, GError **error)
{
  g_autoptr (GPtrArray) sources = wk_call_sources_new (cli->trace);
  g_autoptr (WkCalls) calls = NULL;
  WkCallRequest request = wk_call_request (cli->trace, sources->pdata[0]);

  request.threads = cli->threads;
  request.processes = cli->processes;
  calls = wk_calls_new (cli->trace, &request, wk_cli_cancellable (), error);
  return calls != NULL ? wk_call_tree_new (calls, WK_TREE_TOP_DOWN, wk_cli_cancellable (), error)
                       : NULL;
}

static gboolean
render_flame (const WkCli *cli, const Options *options, GError **error)
{
  g_autoptr (WkCallTree) tree = merge_stacks (cli, error);
  WkFlameSpec spec = {
    .tree = tree,
    .width = options->width,
    .height = options->height,
    .scale = options->scale,
    .dark = options->dark,
    .color_blind = options->color_blind,
  };

  if (tree == NULL)
    return FALSE;
  spec.view = wk_flame_view_of (wk_call_tree_root (tree));
  if (spec.height == HEIGHT_OF_TRACKS)
    spec.height = CLAMP (wk_flame_full_height (tree), MIN_SIDE, MAX_DEFAULT_HEIGHT);
  return check_size (spec.width, spec.height, spec.scale, error) &&
         wk_save (options->output, write_picture,
                  &(WkPictureFile){ options->format, .flame = &spec }, error);
}

static gboolean
render_timeline (const WkCli *cli, const Options *options, GError **error)
{
  g_autoptr (WkLayout) layout = wk_layout_new_for (cli->trace, cli->threads, cli->processes);
  WkSceneSpec spec = {
    .view = cli->from == NULL && cli->to == NULL
                ? wk_view_opening (cli->trace)
                : wk_view_clamp (cli->range, wk_view_bounds (cli->trace)),
    .width = options->width,
    .height = options->height,
    .scale = options->scale,
    .dark = options->dark,
    .color_blind = options->color_blind,
    .color_by = options->color_by,
    .is_static = TRUE,
  };

  /* A thread that was asked for is shown to its full depth. */
  for (guint i = 0; cli->tid != NULL && i < cli->threads->len; i++)
    wk_layout_set_expanded (
        layout, wk_layout_thread_item (layout, g_array_index (cli->threads, WkUtid, i)), TRUE);
  if (spec.height == HEIGHT_OF_TRACKS)
    spec.height = CLAMP (wk_scene_full_height (layout) + wk_legend_height (spec.color_by), MIN_SIDE,
                         MAX_DEFAULT_HEIGHT);
  if (!check_size (spec.width, spec.height, spec.scale, error))
    return FALSE;

  g_autoptr (WkScene) scene = wk_scene_new (layout, &spec);
  return wk_save (options->output, write_picture, &(WkPictureFile){ options->format, scene },
                  error);
}

static gboolean
render (const WkCli *cli, const Options *options, GError **error)
{
  if (cli->trace->summary->clock == WK_CLOCK_NONE && cli->trace->n_samples > 0)
    return render_flame (cli, options, error);
  return render_timeline (cli, options, error);
}

WkExit
wk_command_render (int argc, char **argv)
{
  g_auto (Options) options = { .width = DEFAULT_WIDTH, .height = HEIGHT_OF_TRACKS, .scale = 1 };
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output,
      N_ ("The picture to write: its name ends in .png, .svg or .pdf"), N_ ("OUT") },
    { "width", 0, 0, G_OPTION_ARG_INT, &options.width, N_ ("Width in pixels (default: 1600)"),
      "N" },
    { "height", 0, 0, G_OPTION_ARG_INT, &options.height,
      N_ ("Height in pixels (default: that of the tracks, up to 2400)"), "N" },
    { "scale", 0, 0, G_OPTION_ARG_DOUBLE, &options.scale,
      N_ ("Draw N times as finely, for a HiDPI screen or print"), "N" },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &options.dark, N_ ("Use the dark palette"), NULL },
    { "color-by", 0, 0, G_OPTION_ARG_STRING, &options.color_by_id,
      N_ ("Color tasks and slices by name (default), process, priority or duration"), N_ ("WHAT") },
    { "color-blind", 0, 0, G_OPTION_ARG_NONE, &options.color_blind,
      N_ ("Use the palette for color blindness"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  const WkCliSyntax syntax = {
    .arguments = N_ ("FILE -o OUT"),
    .summary = N_ ("Draw the timeline as a picture."),
    .options = WK_CLI_RANGE | WK_CLI_FILTER,
    .entries = entries,
  };
  g_auto (WkCli) cli = { 0 };
  g_autoptr (GError) error = NULL;

  if (!wk_cli_parse (&cli, &syntax, argc, argv, &error) ||
      !check_options (&options, &cli, &error) || !wk_cli_load (&cli, &error) ||
      !render (&cli, &options, &error))
    return wk_cli_fail (error);
  return WK_EXIT_DONE;
}
