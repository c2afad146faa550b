/* Tells changes from noise. A row is worse or better only if a test says that chance does not
 * explain it, with so many tests made, and if it is large enough to matter. */

#include "wk-compare-private.h"

/* The chance aimed at, that two runs of one program get any verdict. The tables share it equally.
 */
#define FALSE_ALARMS 0.01
#define LEAST_RATIO 1.1
#define LEAST_PART_OF_LENGTH 1e-4
#define LEAST_OCCURRENCES 5

typedef struct
{
  const WkEntry *entry;
  const WkTally *before;
  const WkTally *after;
  double length_ratio;
  double n_tests;
  WkChange *change;
} Case;

/* Returns 1 or -1 if @after is larger or smaller by enough to matter, and else 0. */
static int
direction_of (double before, double after)
{
  if (before == after)
    return 0;
  return (after >= before * LEAST_RATIO) - (before >= after * LEAST_RATIO);
}

static void
set_scale (WkChange *change, double scale)
{
  const WkAmount before = change->sides[WK_BEFORE].figure;

  change->scale = scale;
  change->change = change->sides[WK_AFTER].figure -
                   (scale == 1 ? before : (WkAmount) roundl ((long double) before * scale));
}

static int
direction_of_change (const WkChange *change)
{
  const WkAmount after = change->sides[WK_AFTER].figure;

  return direction_of ((double) (after - change->change), (double) after);
}

/* Takes a test's result if it points the way that the figure went, and is the best so far. */
static void
weigh (const Case *c, WkGround ground, int direction, double p)
{
  WkChange *change = c->change;

  if (direction == 0 || direction != direction_of_change (change) || p * c->n_tests >= change->p)
    return;
  change->p = p * c->n_tests;
  if (change->p > FALSE_ALARMS)
    return;
  change->ground = ground;
  change->outcome = direction > 0 ? WK_OUTCOME_WORSE : WK_OUTCOME_BETTER;
}

/* ---- Parts ---- */

static WkSeries
series_of_parts (const WkTally *tally, double scale)
{
  WkSeries series = { 0 };

  for (guint i = 0; i < WK_N_PARTS; i++)
    wk_series_add (&series, tally->parts[i] * scale);
  return series;
}

static guint
count_busy_parts (const WkTally *tally)
{
  guint count = 0;

  for (guint i = 0; i < WK_N_PARTS; i++)
    count += tally->parts[i] > 0;
  return count;
}

static gboolean
is_one_off (const Case *c)
{
  return MAX (count_busy_parts (c->before), count_busy_parts (c->after)) < LEAST_OCCURRENCES;
}

/* What goes on all through the longer side grows with its length. Anything else may, or may have
 * happened once however long the recording. */
static double
choose_scale (const Case *c, double before, double after)
{
  if (count_busy_parts (c->length_ratio > 1 ? c->after : c->before) == WK_N_PARTS)
    return c->length_ratio;
  return wk_explained_ratio (before, after, c->length_ratio);
}

/* ---- Tests ---- */

/* Events that come in bursts count as fewer: by the variance of their parts over its mean. */
static void
test_counts (const Case *c, WkGround ground, double scale)
{
  double counts[WK_N_SIDES] = { 0 };
  double clumping = 1;

  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      const WkSeries parts = series_of_parts (&c->entry->sides[side], 1);

      counts[side] = round (wk_series_mean (&parts) * WK_N_PARTS);
      if (counts[side] > 0)
        clumping = fmax (clumping, wk_series_variance (&parts) / wk_series_mean (&parts));
    }
  weigh (c, ground, direction_of (counts[WK_BEFORE] * scale, counts[WK_AFTER]),
         wk_counts_p (counts[WK_BEFORE], counts[WK_AFTER], scale, clumping));
}

/* An app that is scrolled now and then does everything in bursts. Against its thread's pace, what
 * it does in each frame is steady all the same. The clumping is Pearson's, about that pace. */
static void
test_counts_at_pace (const Case *c)
{
  double paces[WK_N_SIDES] = { 0 };
  double counts[WK_N_SIDES];
  double clumping = 1;

  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      const WkTally *tally = &c->entry->sides[side];
      const double *pace = c->entry->pace->parts[side];
      double squares = 0;
      guint n_parts = 0;

      counts[side] = tally->figures.count;
      for (guint i = 0; i < WK_N_PARTS; i++)
        {
          paces[side] += pace[i];
          n_parts += pace[i] > 0;
        }
      if (n_parts < LEAST_OCCURRENCES)
        return;
      for (guint i = 0; i < WK_N_PARTS && counts[side] > 0; i++)
        {
          const double expected = counts[side] * pace[i] / paces[side];

          squares +=
              (tally->parts[i] - expected) * (tally->parts[i] - expected) / fmax (expected, 1);
        }
      clumping = fmax (clumping, squares / (n_parts - 1));
    }
  if (!is_one_off (c))
    weigh (c, WK_GROUND_COUNT,
           direction_of (counts[WK_BEFORE] / paces[WK_BEFORE], counts[WK_AFTER] / paces[WK_AFTER]),
           wk_counts_p (counts[WK_BEFORE], counts[WK_AFTER], paces[WK_AFTER] / paces[WK_BEFORE],
                        clumping));
}

static gboolean
has_enough (const Case *c)
{
  return MIN (c->before->figures.count, c->after->figures.count) >= LEAST_OCCURRENCES;
}

/* A CPU's frequency drifts for longer than from one slice to the next. This is how much more the
 * parts' means vary than those of independent slices would. */
static double
clumping_of_durations (const Case *c, const WkTally *tally)
{
  const double n_parts = count_busy_parts (tally);
  const double mean = wk_series_mean (&tally->logarithms);
  const double variance = wk_series_variance (&tally->logarithms);
  double squares = 0;

  if (c->entry->test != WK_TEST_OCCURRENCES || n_parts < LEAST_OCCURRENCES || variance == 0)
    return 0;
  for (guint i = 0; i < WK_N_PARTS; i++)
    squares += pow (tally->part_logarithms[i] - tally->parts[i] * mean, 2);
  return squares * n_parts / (n_parts - 1) / (variance * tally->figures.count);
}

/* Logarithms show a shift of the usual case despite outliers, and plain values a longer tail. */
static void
test_durations (const Case *c)
{
  WkSeries logarithms[WK_N_SIDES];
  WkSeries durations[WK_N_SIDES];

  if (!has_enough (c))
    return;
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      logarithms[side] = c->entry->sides[side].logarithms;
      durations[side] = c->entry->sides[side].durations;
      logarithms[side].clumping = durations[side].clumping =
          clumping_of_durations (c, &c->entry->sides[side]);
    }
  weigh (c, WK_GROUND_DURATION,
         direction_of (exp (wk_series_mean (&logarithms[WK_BEFORE])),
                       exp (wk_series_mean (&logarithms[WK_AFTER]))),
         wk_means_p (&logarithms[WK_BEFORE], &logarithms[WK_AFTER]));
  weigh (
      c, WK_GROUND_DURATION,
      direction_of (wk_series_mean (&durations[WK_BEFORE]), wk_series_mean (&durations[WK_AFTER])),
      wk_means_p (&durations[WK_BEFORE], &durations[WK_AFTER]));
}

/* Returns whether there were enough of them to say that nothing changed. */
static gboolean
test_occurrences (const Case *c)
{
  const double before = c->before->figures.count;
  const double after = c->after->figures.count;
  const double scale = choose_scale (c, before, after);

  set_scale (c->change, scale);
  test_durations (c);
  test_counts (c, WK_GROUND_COUNT, scale);
  test_counts_at_pace (c);
  if (wk_change_is_confirmed (c->change) || !has_enough (c))
    return FALSE;

  /* A sum can hide that each occurrence changed: a loop that takes twice as long runs half as
   * often, and any count varies by chance. */
  if (direction_of_change (c->change) == 0 || wk_counts_p (before, after, scale, 1) > FALSE_ALARMS)
    {
      set_scale (c->change, after / before);
      test_durations (c);
      if (!wk_change_is_confirmed (c->change))
        set_scale (c->change, scale);
    }
  return !is_one_off (c) || direction_of (before * scale, after) == 0;
}

/* A short side can fall within one busy phase of a long one, and look steady. So it must also
 * differ from any stretch of the long side that is as long as it is. */
static gboolean
test_time (const Case *c)
{
  const double scale = choose_scale (c, (double) c->before->own, (double) c->after->own);
  const WkSeries before = series_of_parts (c->before, scale);
  const WkSeries after = series_of_parts (c->after, 1);
  const WkSeries *longer = c->length_ratio > 1 ? &after : &before;
  const WkSeries *shorter = c->length_ratio > 1 ? &before : &after;
  const double stretch = fmax (1, WK_N_PARTS * fmin (c->length_ratio, 1 / c->length_ratio));

  set_scale (c->change, scale);
  if (is_one_off (c))
    return FALSE;
  weigh (c, WK_GROUND_TIME, direction_of_change (c->change),
         fmax (wk_means_p (&before, &after),
               wk_further_mean_p (longer, wk_series_mean (shorter), stretch)));
  return TRUE;
}

static gboolean
test_share (const Case *c)
{
  const gboolean of_late = c->entry->table == WK_COMPARE_LATE;
  const double before = c->before->figures.count;
  const double after = c->after->figures.count;

  if (of_late && before > 0 && after > 0)
    set_scale (c->change, after / before);
  if (!has_enough (c))
    return FALSE;
  test_counts (c, of_late ? WK_GROUND_COUNT : WK_GROUND_DURATION, after / before);
  return !is_one_off (c) ||
         (of_late && c->before->durations.count + c->after->durations.count == 0);
}

static gboolean
run_test (const Case *c)
{
  switch (c->entry->test)
    {
    case WK_TEST_OCCURRENCES:
      return test_occurrences (c);
    case WK_TEST_TIME:
      return test_time (c);
    case WK_TEST_SHARE:
      return test_share (c);
    default:
      test_durations (c);
      return has_enough (c);
    }
}

/* ---- Rows ---- */

static guint
count_tests (const WkEntry *entry)
{
  static const guint counts[] = {
    [WK_TEST_OCCURRENCES] = 4, [WK_TEST_DURATIONS] = 2, [WK_TEST_TIME] = 1, [WK_TEST_SHARE] = 1
  };
  const guint32 most =
      MAX (entry->sides[WK_BEFORE].figures.count, entry->sides[WK_AFTER].figures.count);

  return most >= LEAST_OCCURRENCES || entry->test == WK_TEST_TIME ? counts[entry->test] : 0;
}

static WkFigures
finish_figures (const WkTally *tally)
{
  const guint64 count = tally->durations.count;
  WkFigures figures = tally->figures;

  figures.mean = count > 0 ? (WkTime) ((tally->own + count / 2) / count) : 0;
  figures.deviation = llround (sqrt (wk_series_variance (&tally->durations)));
  return figures;
}

static WkChange
judge (const WkComparison *comparison, const WkEntry *entry, double n_tests)
{
  const WkRange range = comparison->request.ranges[WK_AFTER];
  const char *name = wk_stems_text (comparison->stems, entry->name);
  WkChange change = {
    .sides = { finish_figures (&entry->sides[WK_BEFORE]),
               finish_figures (&entry->sides[WK_AFTER]) },
    .p = 1,
    .process = wk_stems_text (comparison->stems, entry->process),
    .thread = wk_stems_text (comparison->stems, entry->thread),
    .name = name,
    .title = entry->title != NULL ? entry->title : name,
    .table = entry->table,
    .outcome = WK_OUTCOME_UNJUDGED,
  };
  const Case c = {
    entry,
    &entry->sides[WK_BEFORE],
    &entry->sides[WK_AFTER],
    wk_compare_length_ratio (&comparison->request),
    MAX (n_tests, 1),
    &change,
  };
  const gboolean is_sum = entry->test == WK_TEST_OCCURRENCES || entry->test == WK_TEST_TIME;
  gboolean had_enough;

  set_scale (&change, entry->test == WK_TEST_NONE ? c.length_ratio : 1);
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    if (entry->test == WK_TEST_NONE || !comparison->has[entry->table][side] ||
        wk_comparison_lacks (comparison, entry->type, side))
      return change;

  had_enough = run_test (&c);
  if (wk_change_is_confirmed (&change) && is_sum &&
      fabs ((double) change.change) < LEAST_PART_OF_LENGTH * (double) (range.end - range.start))
    {
      change.outcome = WK_OUTCOME_NOISE;
      change.ground = WK_GROUND_NONE;
    }
  else if (!wk_change_is_confirmed (&change))
    change.outcome = had_enough ? WK_OUTCOME_NOISE : WK_OUTCOME_TOO_FEW;
  return change;
}

void
wk_judge_entries (WkScan *scan)
{
  double n_tests[WK_N_COMPARE_TABLES] = { 0 };
  guint n_tables = 0;

  for (guint i = 0; i < scan->entries->len; i++)
    {
      const WkEntry *entry = scan->entries->pdata[i];

      n_tests[entry->table] += count_tests (entry);
    }
  for (WkCompareTable table = 0; table < WK_N_COMPARE_TABLES; table++)
    n_tables += n_tests[table] > 0;

  for (guint i = 0; i < scan->entries->len && !wk_scan_must_stop (scan); i++)
    {
      const WkEntry *entry = scan->entries->pdata[i];
      WkChange change;

      /* A cause that had no part in any start. */
      if (entry->table == WK_COMPARE_STARTUP_CAUSE &&
          entry->sides[WK_BEFORE].own + entry->sides[WK_AFTER].own == 0)
        continue;
      change = judge (scan->comparison, entry, n_tests[entry->table] * n_tables);
      g_array_append_val (scan->comparison->tables[entry->table], change);
    }
}
