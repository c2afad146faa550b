/* What a comparison says in words. */

#include <glib/gi18n.h>

#include "wk-compare-private.h"

#define PERCENT 100
#define SUSPECT_RATIO 4
#define SUSPECT_PART 0.1 /* of After's length */
#define LEAST_P 1e-9

static const struct
{
  const char *id;
  const char *title;
  const char *caption;
} tables[WK_N_COMPARE_TABLES] = {
  [WK_COMPARE_SLICE] = { "slice", N_ ("Slices"),
                         N_ ("Self time, so a slice does not grow with its children") },
  [WK_COMPARE_FRAME] = { "frame", N_ ("Frames"), N_ ("The durations of drawn frames") },
  [WK_COMPARE_LATE] = { "late", N_ ("Late Frames"), N_ ("How many frames were late, by cause") },
  [WK_COMPARE_STARTUP] = { "startup", N_ ("Startup Phases"), N_ ("The mean time of a start") },
  [WK_COMPARE_STARTUP_CAUSE] = { "startup-cause", N_ ("Startup Causes"),
                                 N_ ("The mean time of a start") },
  [WK_COMPARE_PROCESS] = { "process", N_ ("Processes"), N_ ("CPU time") },
  [WK_COMPARE_THREAD] = { "thread", N_ ("Threads"), N_ ("CPU time") },
  [WK_COMPARE_STATE] = { "state", N_ ("Thread States"), N_ ("Time off the CPU") },
  [WK_COMPARE_OTHER_SLICE] = { "other-slice", N_ ("Other Slices"),
                               N_ ("Self time of async slices, binder, system calls and "
                                   "interrupts") },
};

const char *
wk_compare_table_id (WkCompareTable table)
{
  return tables[table].id;
}

const char *
wk_compare_table_title (WkCompareTable table)
{
  return _(tables[table].title);
}

const char *
wk_compare_table_caption (WkCompareTable table)
{
  return _(tables[table].caption);
}

const char *
wk_outcome_id (WkOutcome outcome)
{
  static const char *const ids[WK_N_OUTCOMES] = { "worse", "better", "too_few", "noise",
                                                  "unjudged" };

  return ids[outcome];
}

const char *
wk_change_verdict (const WkChange *change)
{
  const gboolean is_worse = change->outcome == WK_OUTCOME_WORSE;
  const guint32 before = change->sides[WK_BEFORE].count;
  const guint32 after = change->sides[WK_AFTER].count;

  if (change->outcome == WK_OUTCOME_UNJUDGED)
    return C_ ("verdict", "Not judged");
  if (change->outcome == WK_OUTCOME_NOISE)
    return C_ ("verdict", "Noise");
  if (change->outcome == WK_OUTCOME_TOO_FEW && (before == 0) != (after == 0))
    return before == 0 ? C_ ("verdict", "Only after") : C_ ("verdict", "Only before");
  if (change->outcome == WK_OUTCOME_TOO_FEW)
    return C_ ("verdict", "Too few");
  if ((is_worse ? before : after) == 0)
    return is_worse ? C_ ("verdict", "New") : C_ ("verdict", "Gone");
  if (change->ground == WK_GROUND_DURATION)
    return is_worse ? C_ ("verdict", "Slower") : C_ ("verdict", "Faster");
  if (change->ground == WK_GROUND_COUNT)
    return is_worse ? C_ ("verdict", "More often") : C_ ("verdict", "Less often");
  return is_worse ? C_ ("verdict", "More time") : C_ ("verdict", "Less time");
}

/* ---- The sides ---- */

const char *
wk_side_title (WkSide side)
{
  return side == WK_BEFORE ? _("Before") : _("After");
}

/* With its folder where that is what tells the two apart. */
static char *
name_file (const WkCompareRequest *request, WkSide side)
{
  const char *path = request->traces[side]->path;
  const char *other = request->traces[!side]->path;
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *other_name = g_filename_display_basename (other);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *folder_name = g_filename_display_basename (folder);

  if (g_str_equal (path, other) || !g_str_equal (name, other_name))
    return g_steal_pointer (&name);
  return g_build_filename (folder_name, name, NULL);
}

char *
wk_compare_title (const WkCompareRequest *request)
{
  g_autofree char *before = name_file (request, WK_BEFORE);
  g_autofree char *after = name_file (request, WK_AFTER);

  if (request->traces[WK_BEFORE] == request->traces[WK_AFTER])
    return g_strdup_printf (_("Two regions of %s"), after);
  return g_strdup_printf ("%s → %s", before, after);
}

char *
wk_compare_side_label (const WkCompareRequest *request, WkSide side)
{
  const WkSummary *summary = request->traces[side]->summary;
  const WkRange range = request->ranges[side];
  const WkTime length = wk_range_overlap (range, summary->bounds.start, summary->bounds.end);
  g_autofree char *file = name_file (request, side);
  GString *text = g_string_new (NULL);

  /* Translators: "Before" or "After", and a file's name. */
  g_string_printf (text, C_ ("side", "%s: %s"), wk_side_title (side), file);
  if (length < summary->bounds.end - summary->bounds.start)
    /* Translators: a region's length, and its start within the trace. */
    g_string_append_printf (g_string_append (text, " · "),
                            _("%s from +%s"), wk_time_brief (length).text,
                               wk_time_exact (range.start - summary->bounds.start).text);
  else if (summary->clock != WK_CLOCK_NONE)
    g_string_append_printf (text, " · %s", wk_time_brief (length).text);
  return g_string_free (text, FALSE);
}

/* ---- One row ---- */

char *
wk_change_label (const WkChange *change)
{
  const gboolean is_slice =
      change->table == WK_COMPARE_SLICE || change->table == WK_COMPARE_OTHER_SLICE;
  const gboolean has_thread = *change->thread != '\0' && change->table != WK_COMPARE_STARTUP &&
                              change->table != WK_COMPARE_STARTUP_CAUSE;
  g_autofree char *what = is_slice ? g_strdup_printf (_("“%s”"), change->title)
: *change->title == '\0'
      ? g_strdup (wk_compare_table_caption (change->table))
      : g_strdup_printf ("%s · %s", wk_compare_table_title (change->table), change->title);

  /* A main thread has the end of its process's name. */
  if (has_thread && *change->process != '\0' && !g_str_has_suffix (change->process, change->thread))
    /* Translators: a slice or a figure, a thread and its process. */
    return g_strdup_printf (_("%s on %s in %s"), what, change->thread, change->process);
  if (has_thread || *change->process != '\0')
    /* Translators: a slice or a figure, and a thread or a process. */
    return g_strdup_printf (C_ ("change", "%s in %s"), what,
                            *change->process != '\0' ? change->process : change->thread);
  return g_steal_pointer (&what);
}

static WkTimeText
brief (WkAmount time)
{
  return wk_time_brief ((WkTime) MIN (ABS (time), WK_TIME_MAX));
}

char *
wk_change_amount_text (const WkChange *change)
{
  const double share = wk_change_share (change);
  GString *text = g_string_new (change->change < 0 ? "−" : "+");

  if (change->table == WK_COMPARE_LATE)
    g_string_append_printf (text, "%" G_GINT64_FORMAT, (gint64) ABS (change->change));
  else
    g_string_append (text, brief (change->change).text);
  if (isfinite (share))
    g_string_append_printf (text, " (%s%.0f%%)", share < 0 ? "−" : "+", PERCENT * fabs (share));
  return g_string_free (text, FALSE);
}

char *
wk_change_describe (const WkChange *change)
{
  const WkFigures *before = &change->sides[WK_BEFORE];
  const WkFigures *after = &change->sides[WK_AFTER];
  g_autofree char *label = wk_change_label (change);
  GString *text = g_string_new (label);

  g_string_append_printf (g_string_append (text, " · "), _("longest: %s → %s"),
                                                            brief (before->longest).text,
                                                            brief (after->longest).text);
  if (change->table == WK_COMPARE_SLICE || change->table == WK_COMPARE_OTHER_SLICE)
    g_string_append_printf (g_string_append (text, " · "), _("with children: %s → %s"),
                                                              brief (before->total).text,
                                                              brief (after->total).text);
  if (before->n_unfinished + after->n_unfinished > 0)
    g_string_append_printf (g_string_append (text, " · "),
                            _("unfinished: %u → %u"), before->n_unfinished, after->n_unfinished);
  if (change->scale != 1)
    g_string_append_printf (g_string_append (text, " · "), _("Before is scaled by %.3f"),
                                                              change->scale);
  if (change->p < 1)
    g_string_append_printf (text, " · p %s %.2g", change->p < LEAST_P ? "<" : "=",
                            MAX (change->p, LEAST_P));
  return g_string_free (text, FALSE);
}

/* ---- All rows ---- */

/* The tables are in the order of how well a row of theirs says where to look. */
static const WkChange *
find_first (const WkComparison *comparison, guint chosen, WkOutcome outcome, guint *count)
{
  const WkChange *first = NULL;

  *count = 0;
  for (WkCompareTable table = 0; table < WK_N_COMPARE_TABLES; table++)
    for (guint i = 0; (chosen >> table & 1) && i < comparison->tables[table]->len; i++)
      {
        const WkChange *change = &g_array_index (comparison->tables[table], WkChange, i);

        if (change->outcome == outcome && (*count)++ == 0)
          first = change;
      }
  return first;
}

/* The process whose CPU time changed most, if it would be odd to call that nothing. */
static const WkChange *
find_suspect (const WkComparison *comparison, guint chosen)
{
  const GArray *rows = comparison->tables[WK_COMPARE_PROCESS];
  const WkRange after = comparison->request.ranges[WK_AFTER];

  for (guint i = 0; (chosen >> WK_COMPARE_PROCESS & 1) && i < rows->len; i++)
    {
      const WkChange *change = &g_array_index (rows, WkChange, i);
      const double ratio = 1 + wk_change_share (change);

      if (change->outcome != WK_OUTCOME_UNJUDGED && fmax (ratio, 1 / ratio) >= SUSPECT_RATIO &&
          fabs ((double) change->change) >= SUSPECT_PART * (double) (after.end - after.start))
        return change;
    }
  return NULL;
}

char *
wk_comparison_headline (const WkComparison *comparison, guint chosen)
{
  guint counts[WK_N_OUTCOMES];
  const WkChange *firsts[WK_N_OUTCOMES];
  const WkChange *first;
  g_autofree char *label = NULL;
  g_autofree char *amount = NULL;

  for (WkOutcome outcome = 0; outcome < WK_N_OUTCOMES; outcome++)
    firsts[outcome] = find_first (comparison, chosen, outcome, &counts[outcome]);
  first = firsts[counts[WK_OUTCOME_WORSE] > 0 ? WK_OUTCOME_WORSE : WK_OUTCOME_BETTER];

  if (first == NULL && counts[WK_OUTCOME_NOISE] + counts[WK_OUTCOME_TOO_FEW] == 0)
    return g_strdup (_("There are no slices, threads, frames or startups to compare."));
  if (first == NULL && counts[WK_OUTCOME_NOISE] == 0)
    return g_strdup (_("Nothing happened often enough to tell a change from noise."));
  if (first == NULL)
    first = find_suspect (comparison, chosen);
  if (first == NULL)
    return g_strdup (_("No change stands out from the noise."));

  label = wk_change_label (first);
  amount = wk_change_amount_text (first);
  if (!wk_change_is_confirmed (first))
    /* Translators: what changed, and by how much. */
    return g_strdup_printf (_("No change is confirmed. Large, but too uneven to test: %s, %s."),
                               label, amount);
  if (first->outcome == WK_OUTCOME_BETTER)
    /* Translators: what changed, and by how much. */
    return g_strdup_printf (_("No regression. Improved: %s, %s."), label, amount);
  /* Translators: what changed, and by how much. */
  return g_strdup_printf (_("Regression: %s, %s."), label, amount);
}

/* The titles of the tables, and of the kinds of slices in other tables, that @side has none of. */
static GString *
list_lacking (const WkComparison *comparison, WkSide side)
{
  GString *titles = g_string_new (NULL);

  for (WkCompareTable table = 0; table < WK_N_COMPARE_TABLES; table++)
    if (comparison->tables[table]->len > 0 && !comparison->has[table][side])
      g_string_append_printf (titles, "%s%s", titles->len > 0 ? ", " : "",
                              wk_compare_table_title (table));
  for (WkTrackType type = 0; type < WK_N_TRACK_TYPES; type++)
    if (wk_comparison_lacks (comparison, type, side) &&
        comparison->has[wk_compare_table_of (type)][side])
      g_string_append_printf (titles, "%s%s", titles->len > 0 ? ", " : "",
                              _(wk_track_info (type)->title));
  return titles;
}

GPtrArray *
wk_comparison_notes (const WkComparison *comparison)
{
  const WkCompareRequest *request = &comparison->request;
  const double ratio = wk_compare_length_ratio (request);
  GPtrArray *notes = g_ptr_array_new_with_free_func (g_free);

  if (ratio != 1)
    g_ptr_array_add (notes, g_strdup_printf (_("After is %.2f times as long as Before, so each change is from a Before that is scaled to match."),
                                                ratio));
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      const WkTrace *trace = request->traces[side];
      const char *name = wk_side_title (side);
      g_autoptr (GString) titles = list_lacking (comparison, side);
      gboolean has_gap = FALSE;

      if (titles->len > 0)
        /* Translators: "Before" or "After", and the titles of tables. */
        g_ptr_array_add (
            notes, g_strdup_printf (_("%s has no data for these, so they are not judged: %s."),
                                       name, titles->str));
      for (guint i = 0; i < trace->n_gaps; i++)
        has_gap |= wk_range_overlap (request->ranges[side], trace->gaps[i].range.start,
                                     trace->gaps[i].range.end) > 0;
      if (has_gap)
        /* Translators: "Before" or "After". */
        g_ptr_array_add (
            notes,
            g_strdup_printf (_("%s lost events, so its counts and sums may be too low."), name));
    }
  return notes;
}
