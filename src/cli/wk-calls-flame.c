/* A flame graph as one SVG file. It draws the frames that are wide enough to see, and lists all of
 * them as escaped text, from which wk-flame.js draws a zoomed view. No text of a trace is script.
 */

#include <glib/gi18n.h>
#include <stdio.h>

#include "wk-call-style.h"
#include "wk-cli-calls.h"
#include "wk-cli-resources.h"
#include "wk-flame.h"
#include "wk-id-map.h"

#define MOST_FRAMES 500000
#define MOST_LEVELS 32768
#define FIRST_THINNING 1e-8
#define THINNING_STEP 3

/* In pixels. The script reads these from the picture. */
#define MARGIN 10
#define HEADER 78
#define ROW 18
#define CELL 7.25 /* of the monospace font */
#define PADDING 3
#define LEAST_WIDTH 0.5
#define LEAST_CELLS 3
#define SWATCH 10
#define TITLE_BASELINE 22
#define LEGEND_BASELINE 44
#define STATUS_BASELINE 66

#define N_FORMS 3

typedef struct
{
  guint32 depth;
  guint32 function;
  gint64 offset;
  gint64 total;
  gint64 calls;
  const char *change; /* (nullable): its figures in a differential graph */
} Frame;

typedef struct
{
  char *name;
  const char *forms[N_FORMS]; /* its ends: all of it, from its class on, and its method */
  WkColor color;
} Function;

typedef struct
{
  WkCliCallsJob *job;
  const WkCallsInfo *info;
  const WkPalette *palette;
  GArray *frames; /* in pre-order */
  GArray *functions;
  GStringChunk *changes;
  WkIdMap places; /* from a name and an origin, or a colour, to a place in .functions */
  gboolean has_origin[WK_N_ORIGINS];
  double thinning; /* a frame needs this share of all stacks for each level of its depth */
  gboolean is_partial;
  double scale; /* pixels for a unit */
  guint height;
  GString *out;
} Flame;

/* ---- Text ---- */

/* Two decimals, whatever the locale. */
static WkValueText
number (double value)
{
  WkValueText result;

  g_ascii_formatd (result.text, sizeof result.text, "%.2f", value);
  return result;
}

static WkValueText
css_color (WkColor color)
{
  WkValueText result;

  g_snprintf (result.text, sizeof result.text, "#%06x", color & 0xffffff);
  return result;
}

/* ---- Frames ---- */

static guint32
function_of (Flame *flame, const WkCallNode *node)
{
  const WkCliCallsJob *job = flame->job;
  const WkOrigin origin = job->diff != NULL
                              ? WK_ORIGIN_UNKNOWN
                              : wk_origins_get (job->origins, node->name, node->module);
  const WkColor heat =
      job->diff != NULL
          ? wk_flame_heat_color (flame->palette, wk_flame_diff_get (job->diff, node).heat)
          : 0;
  const guint64 key = (guint64) (job->diff != NULL ? heat : origin) << 32 | node->name;
  Function function = { 0 };

  if (wk_id_map_get (&flame->places, key) != WK_ID_MAP_ABSENT)
    return wk_id_map_get (&flame->places, key);
  function.name = wk_spell_out (job->diff != NULL ? wk_flame_diff_name (job->diff, node)
                                                  : wk_calls_name (job->calls, node->name));
  if (job->diff != NULL)
    function.color = heat;
  else if (node->parent == NULL)
    function.color = flame->palette->group;
  else if (origin == WK_ORIGIN_UNKNOWN)
    function.color = wk_palette_name (flame->palette, function.name);
  else
    function.color = wk_palette_code (flame->palette, origin, function.name);
  flame->has_origin[origin] = TRUE;
  wk_id_map_set (&flame->places, key, flame->functions->len);
  return g_array_append_val (flame->functions, function)->len - 1;
}

static WkVisit
add_frame (WkCallTree *tree, const WkCallNode *node, gpointer user_data)
{
  Flame *flame = user_data;
  Frame frame = { node->depth, 0, node->offset, node->total, node->calls };

  if (node->parent != NULL && node->total == 0)
    return WK_VISIT_SKIP;
  if (!wk_cli_calls_shows (flame->job, node) || node->depth > MOST_LEVELS ||
      (double) node->total < flame->thinning * node->depth * (double) flame->info->total)
    {
      flame->is_partial = TRUE;
      return WK_VISIT_SKIP;
    }
  frame.function = function_of (flame, node);
  if (flame->job->diff != NULL)
    {
      g_autofree char *change = wk_flame_diff_describe (flame->job->diff, node, "; ");

      frame.change = g_string_chunk_insert (flame->changes, change);
    }
  g_array_append_val (flame->frames, frame);
  return flame->frames->len <= MOST_FRAMES ? WK_VISIT_DESCEND : WK_VISIT_STOP;
}

static gboolean
list_frames (Flame *flame, GError **error)
{
  WkCliCallsJob *job = flame->job;

  for (;;)
    {
      if (!wk_calls_walk (job->calls, job->shape, WK_CALLS_BY_TOTAL, add_frame, flame,
                          wk_cli_cancellable (), error))
        return FALSE;
      if (flame->frames->len <= MOST_FRAMES)
        break;
      flame->thinning = MAX (FIRST_THINNING, flame->thinning * THINNING_STEP);
      g_array_set_size (flame->frames, 0);
      g_string_chunk_clear (flame->changes);
    }
  if (MIN (flame->info->depth, job->depth) > MOST_LEVELS)
    wk_cli_warn (_("A flame graph has at most 32,768 levels, so deeper frames are left out."));
  if (flame->thinning > 0)
    wk_cli_warn (
        _("A flame graph has at most 500,000 frames, so some narrow and deep ones are left out."));
  return TRUE;
}

/* As in the window, names are taken for code if any has an origin. */
static void
find_forms (Flame *flame)
{
  gboolean is_code = FALSE;

  for (WkOrigin origin = WK_ORIGIN_UNKNOWN + 1; origin < WK_N_ORIGINS; origin++)
    is_code |= flame->has_origin[origin];
  for (guint i = 0; i < flame->functions->len; i++)
    {
      Function *function = &g_array_index (flame->functions, Function, i);
      const WkNameParts parts = is_code ? wk_call_name_parts (function->name) : (WkNameParts){ 0 };

      function->forms[0] = function->name;
      function->forms[1] = function->name + parts.owner;
      function->forms[2] = function->name + parts.function;
    }
}

static const Function *
function_at (const Flame *flame, guint32 place)
{
  return &g_array_index (flame->functions, Function, place);
}

static double
width_of (const Flame *flame, const Frame *frame)
{
  return frame->depth > 0 ? (double) frame->total * flame->scale
                          : flame->job->options.width - 2 * MARGIN;
}

static char *
figures_of (const Flame *flame, const Frame *frame)
{
  const gint64 all = flame->info->total;
  GString *text;

  if (frame->change != NULL)
    return g_strdup (frame->change);
  text = g_string_new (wk_measure_exact (&flame->info->measure, frame->total).text);
  g_string_append_printf (text, ", %s%%",
                          number (all > 0 ? 100 * (double) frame->total / (double) all : 0).text);
  if (frame->calls > 0)
    g_string_append_printf (g_string_append (text, ", "),
                            ngettext ("%lu call", "%lu calls", frame->calls),
                            (gulong) frame->calls);
  return g_string_free (text, FALSE);
}

/* The longest form of the name that fits, or else the shortest, cut. */
static char *
label_of (const Function *function, double width)
{
  const double room = (width - 2 * PADDING) / CELL;
  const char *start = function->forms[N_FORMS - 1];
  const char *end = start;

  for (guint i = 0; i < N_FORMS; i++)
    if (wk_terminal_width (function->forms[i]) <= room)
      return g_strdup (function->forms[i]);
  if (room < LEAST_CELLS)
    return NULL;
  for (guint used = 1; *end != '\0'; end = g_utf8_next_char (end))
    {
      used += g_unichar_iswide (g_utf8_get_char (end)) ? 2 : 1;
      if (used > room)
        break;
    }
  return g_strdup_printf ("%.*s…", (int) (end - start), start);
}

/* ---- The picture ---- */

static void
append_frame (Flame *flame, const Frame *frame)
{
  const Function *function = function_at (flame, frame->function);
  const double x = MARGIN + (double) frame->offset * flame->scale;
  const guint y = flame->job->options.invert ? HEADER + frame->depth * ROW
                                             : flame->height - MARGIN - (frame->depth + 1) * ROW;
  g_autofree char *figures = figures_of (flame, frame);
  g_autofree char *label = label_of (function, width_of (flame, frame));

  wk_append_markup (flame->out,
                    "<g><title>%s (%s)</title><rect x=\"%s\" y=\"%u\" width=\"%s\" height=\"%d\" "
                    "fill=\"%s\"/>",
                    function->name, figures, number (x).text, y,
                    number (width_of (flame, frame)).text, ROW - 1,
                    css_color (function->color).text);
  if (label != NULL)
    wk_append_markup (flame->out, "<text x=\"%s\" y=\"%u\">%s</text>", number (x + PADDING).text,
                      y + ROW - 1 - PADDING - 1, label);
  wk_append_markup (flame->out, "</g>\n");
}

static void
append_start (Flame *flame, const char *title)
{
  const WkPalette *palette = flame->palette;

  wk_append_markup (flame->out,
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\">\n"
                    "<title>%s</title>\n",
                    flame->job->options.width, flame->height, title);
  wk_append_markup (flame->out,
                    "<style>\n"
                    "svg { background: %s; color-scheme: %s }\n"
                    "text { font-family: monospace; font-size: 12px; fill: %s; white-space: pre }\n"
                    "#title { font-family: sans-serif; font-size: 15px; font-weight: bold }\n"
                    "#frames text { pointer-events: none }\n"
                    "#frames rect { stroke: %s; stroke-width: 0.4 }\n"
                    "#frames g:hover rect { stroke: %s; stroke-width: 1 }\n"
                    ".live g { cursor: pointer }\n"
                    ".caller, .searched g { opacity: 0.5 }\n"
                    ".searched .match { opacity: 1 }\n"
                    ".match rect { fill: %s }\n"
                    ".match text { fill: %s }\n"
                    "</style>\n"
                    "<rect width=\"100%%\" height=\"100%%\" fill=\"%s\"/>\n",
                    css_color (palette->background).text,
                    flame->job->options.dark ? "dark" : "light", css_color (palette->text).text,
                    css_color (palette->background).text, css_color (palette->text).text,
                    css_color (palette->match).text, css_color (palette->on_match).text,
                    css_color (palette->background).text);
}

static void
append_header (Flame *flame, const char *title)
{
  g_autofree char *source = wk_spell_out (flame->job->request.source->title);
  g_autofree char *summary =
      g_strdup_printf ("%s · %s · %s", source, flame->info->measure.title,
                       wk_measure_exact (&flame->info->measure, flame->info->total).text);
  double x = MARGIN + CELL * (wk_terminal_width (summary) + LEAST_CELLS);

  wk_append_markup (flame->out,
                    "<g id=\"header\"><rect width=\"100%%\" height=\"%d\" fill=\"%s\"/>\n"
                    "<text id=\"title\" x=\"%d\" y=\"%d\">%s</text>\n"
                    "<text x=\"%d\" y=\"%d\">%s</text>\n"
                    "<text id=\"status\" x=\"%d\" y=\"%d\"/>\n",
                    HEADER - PADDING, css_color (flame->palette->background).text, MARGIN,
                    TITLE_BASELINE, title, MARGIN, LEGEND_BASELINE, summary, MARGIN,
                    STATUS_BASELINE);
  if (flame->job->diff != NULL)
    wk_append_markup (flame->out, "<text x=\"%s\" y=\"%d\">%s</text>\n", number (x).text,
                      LEGEND_BASELINE, wk_flame_diff_legend (flame->job->diff));
  for (WkOrigin origin = WK_ORIGIN_UNKNOWN + 1; origin < WK_N_ORIGINS; origin++)
    if (flame->has_origin[origin])
      {
        wk_append_markup (
            flame->out,
            "<rect x=\"%s\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/><text x=\"%s\" "
            "y=\"%d\">%s</text>\n",
            number (x).text, LEGEND_BASELINE - SWATCH + 1, SWATCH, SWATCH,
            css_color (flame->palette->origins[origin][1]).text, number (x + 2 * CELL).text,
            LEGEND_BASELINE, wk_origin_title (origin));
        x += CELL * (wk_terminal_width (wk_origin_title (origin)) + 4);
      }
  wk_append_markup (flame->out, "</g>\n");
}

/* A line for each function and each frame, with tabs between its fields. */
static void
append_data (Flame *flame)
{
  wk_append_markup (
      flame->out,
      "<metadata id=\"settings\" data-margin=\"%d\" data-header=\"%d\" data-row=\"%d\" "
      "data-cell=\"%s\" data-padding=\"%d\" data-least-width=\"%s\" data-least-cells=\"%d\" "
      "data-inverted=\"%d\" data-search=\"%s\" data-reset=\"%s\" data-matched=\"%s\"/>\n",
      MARGIN, HEADER, ROW, number (CELL).text, PADDING, number (LEAST_WIDTH).text, LEAST_CELLS,
      flame->job->options.invert,
      _("Search"), _("Reset Zoom"),
                       flame->is_partial ? _("Matched: at least %s") : _("Matched: %s"));
  wk_append_markup (flame->out, "<metadata id=\"functions\">");
  for (guint i = 0; i < flame->functions->len; i++)
    {
      const Function *function = function_at (flame, i);

      wk_append_markup (flame->out, "%s\t%s", css_color (function->color).text, function->name);
      for (guint form = 1; form < N_FORMS; form++)
        if (function->forms[form] != function->name)
          wk_append_markup (flame->out, "\t%s", function->forms[form]);
      wk_append_markup (flame->out, "\n");
    }
  wk_append_markup (flame->out, "</metadata>\n<metadata id=\"stacks\">");
  for (guint i = 0; i < flame->frames->len; i++)
    {
      const Frame *frame = &g_array_index (flame->frames, Frame, i);
      g_autofree char *figures = figures_of (flame, frame);

      g_string_append_printf (flame->out, "%u\t%u\t%" G_GINT64_FORMAT "\t", frame->depth,
                              frame->function, frame->total);
      wk_append_markup (flame->out, "%s\n", figures);
    }
  wk_append_markup (flame->out, "</metadata>\n");
}

static void
append_picture (Flame *flame)
{
  const WkCliCallsJob *job = flame->job;
  g_autofree char *file = g_filename_display_basename (job->cli.trace->path);
  g_autofree char *title = wk_spell_out (job->options.title != NULL ? job->options.title
                                                                    : g_str_equal (file, "-")
                                             ? _("Flame Graph")
                                             : file);
  g_autoptr (GBytes) script = g_resource_lookup_data (
      wk_cli_get_resource (), "/org/wakeline/cli/wk-flame.js", G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  const Frame *frames = (const Frame *) flame->frames->data;

  flame->scale = (job->options.width - 2 * MARGIN) / (double) MAX (1, flame->info->total);
  for (guint i = 0; i < flame->frames->len; i++)
    if (width_of (flame, &frames[i]) >= LEAST_WIDTH)
      flame->height = MAX (flame->height, HEADER + (frames[i].depth + 1) * ROW + MARGIN);

  append_start (flame, title);
  wk_append_markup (flame->out, "<g id=\"frames\">\n");
  for (guint i = 0; i < flame->frames->len; i++)
    if (width_of (flame, &frames[i]) >= LEAST_WIDTH)
      append_frame (flame, &frames[i]);
  wk_append_markup (flame->out, "</g>\n");
  append_header (flame, title);
  append_data (flame);
  g_string_append_printf (flame->out, "<script><![CDATA[\n%s]]></script>\n</svg>\n",
                          (const char *) g_bytes_get_data (script, NULL));
}

static void
clear_function (gpointer function)
{
  g_free (((Function *) function)->name);
}

gboolean
wk_calls_write_flame (WkCliCallsJob *job, GError **error)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (Function));
  g_autoptr (GStringChunk) changes = g_string_chunk_new (BUFSIZ);
  g_autoptr (GString) out = g_string_new (NULL);
  Flame flame = { job,
                  wk_calls_info (job->calls),
                  wk_palette_get (job->options.dark),
                  frames,
                  functions,
                  changes,
                  .out = out };
  gboolean listed;

  g_array_set_clear_func (functions, clear_function);
  listed = list_frames (&flame, error);
  wk_id_map_clear (&flame.places);
  if (!listed)
    return FALSE;
  find_forms (&flame);
  append_picture (&flame);
  return wk_print_to (job->stream, out, error);
}
