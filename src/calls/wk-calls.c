/* A request, and the table of merged stacks that answers it. */

#include <glib/gi18n.h>

#include "wk-merger.h"
#include "wk-release.h"
#include "wk-sentences.h"

/* ---- Requests ---- */

WkCallRequest
wk_call_request (const WkTrace *trace, const WkCallSource *source)
{
  return (WkCallRequest){
    .source = source,
    .measure = source->measures[0].kind,
    .range = wk_trace_range (trace),
    .focus = WK_NONE,
  };
}

void
wk_call_request_clear (WkCallRequest *request)
{
  g_clear_pointer (&request->threads, g_array_unref);
  g_clear_pointer (&request->processes, g_array_unref);
  g_clear_pointer (&request->hidden, g_array_unref);
}

static GArray *
list_chosen (const guint8 *chosen, guint32 count)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 id = 0; id < count; id++)
    if (chosen[id])
      g_array_append_val (ids, id);
  return ids;
}

void
wk_call_owners_of (const WkTrace *trace, const GArray *tracks, GArray **threads, GArray **processes)
{
  g_autofree guint8 *by_utid = g_new0 (guint8, trace->n_threads + 1);
  g_autofree guint8 *by_upid = g_new0 (guint8, trace->n_processes + 1);

  *threads = *processes = NULL;
  if (tracks == NULL)
    return;
  for (guint i = 0; i < tracks->len; i++)
    {
      const WkTrack *track = &trace->tracks[g_array_index (tracks, WkTrackId, i)];

      if (wk_track_info (track->type)->scope == WK_SCOPE_THREAD)
        by_utid[track->owner] = TRUE;
      else if (track->type == WK_TRACK_PROCESS_ASYNC || track->type == WK_TRACK_PROCESS_SLICES ||
               track->type == WK_TRACK_PROCESS_HEAP)
        by_upid[track->owner] = TRUE;
    }
  *threads = list_chosen (by_utid, trace->n_threads);
  *processes = list_chosen (by_upid, trace->n_processes);
}

/* Returns a flag for each id below @count. */
static guint8 *
choose (const GArray *ids, guint32 count)
{
  guint8 *chosen = g_new0 (guint8, (gsize) count + 1);

  for (guint i = 0; ids != NULL && i < ids->len; i++)
    if (g_array_index (ids, guint32, i) < count)
      chosen[g_array_index (ids, guint32, i)] = TRUE;
  return chosen;
}

void
wk_owners_init (WkOwners *owners, const WkTrace *trace, const WkCallRequest *request)
{
  *owners = (WkOwners){ 0 };
  if (request->threads == NULL && request->processes == NULL)
    return;
  owners->threads = choose (request->threads, trace->n_threads);
  owners->processes = choose (request->processes, trace->n_processes);
  owners->heaps = choose (NULL, trace->n_processes);
  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    if (trace->threads[utid].upid != WK_NONE)
      owners->heaps[trace->threads[utid].upid] |= owners->threads[utid];
  for (WkUtid utid = 0; utid < trace->n_threads; utid++)
    {
      const WkUpid upid = trace->threads[utid].upid;

      owners->threads[utid] |= upid != WK_NONE && owners->processes[upid] && !owners->heaps[upid];
    }
  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    owners->heaps[upid] |= owners->processes[upid];
}

void
wk_owners_clear (WkOwners *owners)
{
  g_free (owners->threads);
  g_free (owners->processes);
  g_free (owners->heaps);
}

/* ---- Merging ---- */

static void
add_up (WkCalls *calls)
{
  WkCallsInfo *info = &calls->info;
  const WkSummary *summary = info->trace->summary;
  WkPath *root = &calls->paths[WK_ROOT_PATH];

  info->coarse = info->measure.unit == WK_UNIT_NANOSECONDS;
  for (WkPath *path = root + calls->n_paths - 1; path > root; path--)
    {
      path->total += path->self;
      calls->paths[path->parent].total += path->total;
      info->depth = MAX (info->depth, path->depth);
      info->coarse = info->coarse && path->self % WK_USEC == 0;
    }
  info->n_stacks = calls->n_paths - 1;
  info->total = root->total;
  info->whole_is_range = info->kind == WK_SOURCE_TIMED && summary->clock != WK_CLOCK_SYNTHETIC;
  info->whole = info->whole_is_range
                    ? wk_range_overlap (calls->range, summary->bounds.start, summary->bounds.end)
                    : root->total + root->self;
  root->self = 0;
}

WkCalls *
wk_calls_new (WkTrace *trace,
              const WkCallRequest *request,
              GCancellable *cancellable,
              GError **error)
{
  const WkCallSource *source = request->source;
  g_autoptr (WkCalls) calls = g_atomic_rc_box_new0 (WkCalls);
  g_autofree guint8 *hidden = request->hidden != NULL && request->hidden->len > 0
                                  ? choose (request->hidden, trace->n_strings)
                                  : NULL;
  WkMerger merger = { calls,
                      .hidden = hidden,
                      .focus = request->focus,
                      .alias = request->alias,
                      .alias_data = request->alias_data,
                      .cancellable = cancellable };
  gboolean merged;

  calls->info = (WkCallsInfo){ wk_trace_ref (trace), source->kind, source->measures[0] };
  for (guint i = 0; i < source->n_measures; i++)
    if (source->measures[i].kind == request->measure)
      calls->info.measure = source->measures[i];
  calls->track_types = source->track_types;
  calls->profile = source->profile;
  calls->range = request->range;
  wk_owners_init (&calls->owners, trace, request);
  wk_bulk_append (calls->paths, calls->n_paths, (WkPath){ .name = WK_NONE });

  merged = source->kind == WK_SOURCE_TIMED ? wk_merge_timed (&merger, error)
                                           : wk_merge_profile (&merger, error);
  wk_bulk_free (merger.children.slots);
  if (!merged || !wk_merger_check (&merger, error))
    return NULL;
  add_up (calls);
  return g_steal_pointer (&calls);
}

WkCalls *
wk_calls_ref (WkCalls *calls)
{
  return g_atomic_rc_box_acquire (calls);
}

static void
clear_calls (gpointer data)
{
  WkCalls *calls = data;

  wk_trace_unref (calls->info.trace);
  wk_owners_clear (&calls->owners);
  wk_bulk_free (calls->paths);
}

static void
release_calls (gpointer calls)
{
  g_atomic_rc_box_release_full (calls, clear_calls);
}

void
wk_calls_unref (WkCalls *calls)
{
  wk_release (calls, release_calls);
}

/* ---- Reading ---- */

const WkCallsInfo *
wk_calls_info (const WkCalls *calls)
{
  return &calls->info;
}

double
wk_calls_share (const WkCalls *calls, gint64 value)
{
  return calls->info.whole > 0 ? (double) value / (double) calls->info.whole : 0;
}

const char *
wk_calls_name (const WkCalls *calls, WkStringId name)
{
  if (name == WK_NONE)
    return _("All");
  if (name == 0)
    return calls->info.kind == WK_SOURCE_TIMED ? "[no name]" : "[no stack]";
  return wk_trace_string (calls->info.trace, name);
}

char *
wk_calls_caveats (const WkCalls *calls)
{
  const gulong unfinished = calls->info.n_unfinished;
  const gulong untimed = calls->info.n_untimed;
  const gulong estimated = calls->info.n_estimated;
  GString *text = g_string_new (NULL);

  if (unfinished > 0)
    g_string_append_printf (
        text,
        ngettext ("%lu call did not finish, and counts as far as it is drawn.",
                  "%lu calls did not finish, and count as far as they are drawn.", unfinished),
        unfinished);
  if (untimed > 0)
    wk_append_sentence (text,
                        ngettext ("%lu call has no thread time of its own.",
                                  "%lu calls have no thread time of their own.", untimed),
                        untimed);
  if (estimated > 0)
    wk_append_sentence (text,
                        ngettext ("The range cuts %lu call, whose thread time is prorated.",
                                  "The range cuts %lu calls, whose thread time is prorated.",
                                  estimated),
                        estimated);
  return g_string_free (text, text->len == 0);
}

gboolean
wk_calls_step (const WkCalls *calls,
               WkStringId name,
               gboolean forwards,
               WkCallPlace *place,
               GCancellable *cancellable)
{
  if (calls->info.kind == WK_SOURCE_TIMED)
    return wk_step_to_call (calls, name, forwards, place, cancellable);
  return calls->info.kind == WK_SOURCE_SAMPLES &&
         wk_step_to_sample (calls, name, forwards, place, cancellable);
}
