#include <glib/gi18n.h>

#include "wk-compare-private.h"
#include "wk-error.h"
#include "wk-three-way.h"

/* Lengths that are nearer count as equal, so that a change is the plain difference. */
#define LEAST_LENGTH_RATIO 1.05

/* ---- Requests ---- */

gboolean
wk_compare_includes (const WkCompareRequest *request, WkSide side, WkUpid upid)
{
  const WkTrace *trace = request->traces[side];
  g_autoptr (GString) stem = NULL;
  const char *name;

  if (request->process == NULL || upid == WK_NONE)
    return request->process == NULL;
  name = wk_trace_string (trace, trace->processes[upid].name);
  stem = g_string_new (NULL);
  wk_stem_text (name, WK_STEM_NAME, stem);
  return g_str_equal (name, request->process) || g_str_equal (stem->str, request->process);
}

gboolean
wk_compare_includes_startup (const WkCompareRequest *request, WkSide side, const WkStartup *startup)
{
  return startup->range.start >= request->ranges[side].start &&
         startup->range.start < request->ranges[side].end &&
         (wk_compare_includes (request, side, startup->upid) ||
          g_strcmp0 (request->process, wk_startup_package (request->traces[side], startup)) == 0);
}

WkTrackNames
wk_compare_track_names (const WkCompareRequest *request,
                        WkSide side,
                        WkStems *stems,
                        const WkTrack *track)
{
  const WkTrace *trace = request->traces[side];
  const WkScope scope = wk_track_info (track->type)->scope;
  WkTrackNames names = { scope == WK_SCOPE_PROCESS ? track->owner : WK_NONE };

  if (scope == WK_SCOPE_THREAD)
    {
      names.upid = trace->threads[track->owner].upid;
      names.thread =
          wk_stems_add (stems, wk_trace_string (trace, trace->threads[track->owner].name),
                        request->exact_names ? WK_STEM_EXACT : WK_STEM_THREAD);
    }
  if (names.upid != WK_NONE)
    names.process = wk_stems_add (stems, wk_trace_string (trace, trace->processes[names.upid].name),
                                  request->exact_names ? WK_STEM_EXACT : WK_STEM_NAME);
  return names;
}

WkStemRule
wk_compare_name_rule (const WkCompareRequest *request)
{
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    if (request->traces[side]->n_methods > 0 || request->traces[side]->n_matrix_reports > 0)
      return WK_STEM_EXACT;
  return request->exact_names ? WK_STEM_EXACT : WK_STEM_NAME;
}

/* A whole trace's range is a nanosecond longer than the trace. */
static double
length_of (const WkCompareRequest *request, WkSide side)
{
  const WkRange bounds = request->traces[side]->summary->bounds;

  return (double) MAX (1, wk_range_overlap (request->ranges[side], bounds.start, bounds.end));
}

double
wk_compare_length_ratio (const WkCompareRequest *request)
{
  const double ratio = length_of (request, WK_AFTER) / length_of (request, WK_BEFORE);

  for (WkSide side = 0; side < WK_N_SIDES; side++)
    if (request->traces[side]->summary->clock == WK_CLOCK_SYNTHETIC ||
        request->traces[side]->summary->clock == WK_CLOCK_NONE)
      return 1;
  return request->same_work || MAX (ratio, 1 / ratio) < LEAST_LENGTH_RATIO ? 1 : ratio;
}

double
wk_explained_ratio (double before, double after, double length_ratio)
{
  const double most = MAX (1, length_ratio);

  return before > 0 ? CLAMP (after / before, MIN (1, length_ratio), most) : most;
}

/* ---- Entries ---- */

WkOwner
wk_scan_owner (WkScan *scan, WkCompareTable table, WkStemId process, WkStemId thread)
{
  const guint64 key = (guint64) process << 32 | thread;

  if (wk_id_map_get (&scan->owners, key) == WK_ID_MAP_ABSENT)
    wk_id_map_set (&scan->owners, key, scan->owners.count);
  return (WkOwner){ wk_id_map_get (&scan->owners, key) * WK_N_COMPARE_TABLES + table, table,
                    process, thread };
}

WkEntry *
wk_scan_entry (WkScan *scan, const WkOwner *owner, WkStemId name, WkTest test)
{
  const guint64 key = (guint64) name << 32 | owner->id;
  const guint64 place = wk_id_map_get (&scan->places, key);
  WkEntry *entry;

  if (place != WK_ID_MAP_ABSENT)
    return scan->entries->pdata[place];
  entry = g_new (WkEntry, 1);
  *entry = (WkEntry){
    { { .figures.example = WK_NONE }, { .figures.example = WK_NONE } },
    NULL,
    owner->table,
    test,
    WK_N_TRACK_TYPES,
    owner->process,
    owner->thread,
    name,
  };
  wk_id_map_set (&scan->places, key, scan->entries->len);
  g_ptr_array_add (scan->entries, entry);
  return entry;
}

WkEntry *
wk_scan_fixed_entry (
    WkScan *scan, const WkOwner *owner, const char *id, const char *title, WkTest test)
{
  WkEntry *entry =
      wk_scan_entry (scan, owner, wk_stems_add (scan->comparison->stems, id, WK_STEM_EXACT), test);

  entry->title = title;
  return entry;
}

/* ---- The comparison ---- */

static WkAmount
size_of (const WkChange *change)
{
  return change->change < 0 ? -change->change : change->change;
}

/* What is not confirmed goes by its size alone, whatever the reason. */
static WkOutcome
class_of (const WkChange *change)
{
  return change->outcome == WK_OUTCOME_TOO_FEW ? WK_OUTCOME_NOISE : change->outcome;
}

/* The sort is stable, and the scans' order is the traces', so ties are the same in every run. */
static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  const WkChange *first = a;
  const WkChange *second = b;

  if (class_of (first) != class_of (second))
    return class_of (first) < class_of (second) ? -1 : 1;
  return WK_THREE_WAY (size_of (second), size_of (first));
}

static gboolean
fill (WkComparison *comparison, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) entries = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) paces = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  WkScan scan = { comparison, cancellable, entries, paces };

  for (WkSide side = 0; side < WK_N_SIDES; side++)
    {
      wk_scan_threads (&scan, side);
      wk_scan_startups (&scan, side);
    }
  wk_scan_frames (&scan);
  wk_id_map_clear (&scan.owners);
  wk_id_map_clear (&scan.places);
  if (entries->len > WK_COMPARE_MAX_ROWS)
    {
      g_set_error (
          error, WK_ERROR, WK_ERROR_LIMIT,
          _("The comparison would have more than %'d rows. Choose less time or one process."),
             WK_COMPARE_MAX_ROWS);
      return FALSE;
    }
  wk_judge_entries (&scan);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

WkComparison *
wk_comparison_new (const WkCompareRequest *request, GCancellable *cancellable, GError **error)
{
  g_autoptr (WkComparison) comparison = g_atomic_rc_box_new0 (WkComparison);

  comparison->request = *request;
  comparison->request.process = g_strdup (request->process);
  comparison->stems = wk_stems_new ();
  for (WkSide side = 0; side < WK_N_SIDES; side++)
    wk_trace_ref (request->traces[side]);
  for (WkCompareTable table = 0; table < WK_N_COMPARE_TABLES; table++)
    comparison->tables[table] = g_array_new (FALSE, FALSE, sizeof (WkChange));

  if (!fill (comparison, cancellable, error))
    return NULL;
  for (WkCompareTable table = 0; table < WK_N_COMPARE_TABLES; table++)
    g_array_sort (comparison->tables[table], compare_ranks);
  return g_steal_pointer (&comparison);
}

WkComparison *
wk_comparison_ref (WkComparison *comparison)
{
  return g_atomic_rc_box_acquire (comparison);
}

static void
clear_comparison (gpointer data)
{
  WkComparison *comparison = data;

  for (WkSide side = 0; side < WK_N_SIDES; side++)
    wk_trace_unref (comparison->request.traces[side]);
  for (WkCompareTable table = 0; table < WK_N_COMPARE_TABLES; table++)
    g_array_unref (comparison->tables[table]);
  g_free ((char *) comparison->request.process);
  wk_stems_free (comparison->stems);
}

void
wk_comparison_unref (WkComparison *comparison)
{
  g_atomic_rc_box_release_full (comparison, clear_comparison);
}

const WkCompareRequest *
wk_comparison_request (const WkComparison *comparison)
{
  return &comparison->request;
}

const WkChange *
wk_comparison_rows (const WkComparison *comparison, WkCompareTable table, guint *count)
{
  *count = comparison->tables[table]->len;
  return (const WkChange *) comparison->tables[table]->data;
}

guint
wk_comparison_count (const WkComparison *comparison, WkCompareTable table, WkOutcome outcome)
{
  guint n_rows;
  const WkChange *rows = wk_comparison_rows (comparison, table, &n_rows);
  guint count = 0;

  for (guint i = 0; i < n_rows; i++)
    count += rows[i].outcome == outcome;
  return count;
}

double
wk_change_share (const WkChange *change)
{
  const WkAmount expected = change->sides[WK_AFTER].figure - change->change;

  if (expected == 0)
    return change->change > 0 ? INFINITY : 0;
  return (double) change->change / (double) expected;
}
