#include "wk-call-scope.h"

#include <glib/gi18n.h>

#include "wk-calls.h"
#include "wk-labels.h"
#include "wk-lookup.h"
#include "wk-navigate.h"
#include "wk-viewport.h"

gboolean
wk_selection_is_heap_dump (const WkTrace *trace, const WkSelection *selection)
{
  return selection->kind == WK_SELECTION_ROW &&
         wk_row_track (trace, selection->id)->type == WK_TRACK_PROCESS_HEAP;
}

gboolean
wk_selection_has_calls (const WkTrace *trace, const WkSelection *selection)
{
  if (selection->kind != WK_SELECTION_ROW)
    return selection->kind != WK_SELECTION_EVENT;
  return wk_selection_is_heap_dump (trace, selection) ||
         (wk_row_kind (trace, selection->id) != WK_ROW_COUNTER &&
          wk_row_end (trace, selection->id) > wk_row_start (trace, selection->id));
}

static GArray *
list_of (guint32 id)
{
  return g_array_append_val (g_array_new (FALSE, FALSE, sizeof id), id);
}

static guint
length_of (const GArray *array)
{
  return array != NULL ? array->len : 0;
}

static void
set_row (WkCallScope *scope, const WkTrace *trace, WkRow row)
{
  const WkTrack *track = wk_row_track (trace, row);
  const WkUtid utid = wk_row_thread (trace, row);

  if (track->type != WK_TRACK_PROCESS_HEAP)
    scope->range = wk_row_range (trace, row);
  if (wk_track_info (track->type)->scope == WK_SCOPE_PROCESS)
    scope->processes = list_of (track->owner);
  else if (utid != WK_NONE)
    scope->threads = list_of (utid);
}

void
wk_call_scope_set (WkCallScope *scope, const WkTrace *trace, const WkSelection *selection)
{
  wk_call_scope_clear (scope);
  scope->range = wk_trace_range (trace);
  if (!wk_selection_has_calls (trace, selection))
    return;

  wk_selection_copy (&scope->selection, selection);
  if (selection->kind == WK_SELECTION_ROW)
    set_row (scope, trace, selection->id);
  else if (selection->kind == WK_SELECTION_THREAD)
    scope->threads = list_of (selection->id);
  else if (selection->kind == WK_SELECTION_PROCESS)
    scope->processes = list_of (selection->id);
  else if (selection->kind == WK_SELECTION_REGION)
    {
      scope->range = selection->range;
      wk_call_owners_of (trace, selection->tracks, &scope->threads, &scope->processes);
    }

  /* A region of CPUs is about whoever ran. */
  if (length_of (scope->threads) + length_of (scope->processes) == 0)
    {
      g_clear_pointer (&scope->threads, g_array_unref);
      g_clear_pointer (&scope->processes, g_array_unref);
    }
}

void
wk_call_scope_clear (WkCallScope *scope)
{
  wk_selection_clear (&scope->selection);
  g_clear_pointer (&scope->threads, g_array_unref);
  g_clear_pointer (&scope->processes, g_array_unref);
}

static gboolean
is_whole (const WkCallScope *scope, const WkTrace *trace)
{
  return scope->range.start <= trace->summary->bounds.start &&
         scope->range.end > trace->summary->bounds.end;
}

WkRange
wk_call_scope_view (const WkCallScope *scope, const WkTrace *trace)
{
  return is_whole (scope, trace) ? wk_view_opening (trace) : scope->range;
}

char *
wk_call_scope_describe_time (const WkCallScope *scope, const WkTrace *trace)
{
  const WkRange bounds = trace->summary->bounds;
  const WkTime start = CLAMP (scope->range.start, bounds.start, bounds.end) - bounds.start;
  const WkTime end = CLAMP (scope->range.end, bounds.start, bounds.end) - bounds.start;
  g_autofree char *name = NULL;

  if (is_whole (scope, trace))
    return g_strdup (_("Whole trace"));
  if (scope->selection.kind != WK_SELECTION_ROW)
    /* Translators: a length of time, then where it starts. */
    return g_strdup_printf (_("%s from +%s"), wk_time_exact (end - start).text,
                               wk_time_brief (start).text);

  name = wk_row_label (trace, scope->selection.id);
  /* Translators: a length of time, and the name of the selected slice. */
  return g_strdup_printf (_("%s during %s"), wk_time_exact (end - start).text, name);
}

char *
wk_call_scope_describe_owners (const WkCallScope *scope, const WkTrace *trace, gboolean of_heap)
{
  const guint n_threads = length_of (scope->threads);
  const guint n_processes = length_of (scope->processes);
  g_autofree char *threads = NULL;
  g_autofree char *processes = NULL;

  if (n_threads + n_processes == 0)
    return g_strdup (of_heap ? _("all processes") : _("all threads"));

  threads = n_threads == 1
                ? wk_thread_label (trace, g_array_index (scope->threads, WkUtid, 0))
                : g_strdup_printf (ngettext ("%'u thread", "%'u threads", n_threads), n_threads);
  processes =
      n_processes == 1
          ? wk_process_label (trace, g_array_index (scope->processes, WkUpid, 0))
          : g_strdup_printf (ngettext ("%'u process", "%'u processes", n_processes), n_processes);
  if (n_threads > 0 && n_processes > 0)
    return g_strjoin (" · ", threads, processes, NULL);
  return g_strdup (n_threads > 0 ? threads : processes);
}
