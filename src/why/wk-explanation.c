#include "wk-explanation.h"

#include <glib/gi18n.h>

#include "wk-id-map.h"
#include "wk-labels.h"
#include "wk-lookup.h"
#include "wk-missing.h"
#include "wk-phrases.h"
#include "wk-reason-tree.h"
#include "wk-sentences.h"
#include "wk-time-sum.h"

#define LONGEST_PATH 4096
#define MOST_SIBLINGS 12
/* The sentence names this many causes, each with at least one part in so many of the time. */
#define CAUSES_IN_GIST 3
#define LEAST_PART 8

typedef struct
{
  const WkTrace *trace;
  GCancellable *cancellable;
  WkExplanation *explanation;
  WkReasonTree *tree;
  WkIdMap seen; /* threads */
  WkStepFlags flags;
  gboolean lacks_states;
  gboolean lacks_reason; /* for an uninterruptible sleep */
  gboolean lacks_frequency;
} Explaining;

/* ---- The walk ---- */

static void
extend_path (GArray *path, const WkStep *step)
{
  const WkStretch stretch = { step->range, wk_step_thread (step), step->cause,
                              step->chain[step->length - 1].via };
  WkStretch *last = path->len > 0 ? &g_array_index (path, WkStretch, path->len - 1) : NULL;

  if (last != NULL && last->utid == stretch.utid && last->cause == stretch.cause &&
      last->range.end == stretch.range.start)
    last->range.end = stretch.range.end;
  else if (path->len < LONGEST_PATH)
    g_array_append_val (path, stretch);
}

static gboolean
add_step (const WkStep *step, gpointer user_data)
{
  Explaining *explaining = user_data;
  WkExplanation *explanation = explaining->explanation;
  const WkTime exited = explaining->trace->threads[wk_step_thread (step)].end;

  wk_time_add (&explanation->duration, step->range.end - step->range.start);
  wk_time_add (&explanation->totals[step->cause], step->range.end - step->range.start);
  wk_reason_tree_add (explaining->tree, step);
  extend_path (explanation->path, step);
  for (const WkHop *hop = step->chain; hop < step->chain + step->length; hop++)
    if (wk_id_map_get (&explaining->seen, hop->utid) == WK_ID_MAP_ABSENT)
      {
        wk_id_map_set (&explaining->seen, hop->utid, TRUE);
        g_array_append_val (explanation->threads, hop->utid);
      }

  explaining->flags |= step->flags;
  explaining->lacks_states |= step->kind == WK_STEP_UNKNOWN &&
                              !(step->flags & (WK_STEP_LOST | WK_STEP_UNBORN)) &&
                              (exited < 0 || step->range.start < exited);
  explaining->lacks_reason |= step->kind == WK_STEP_UNINTERRUPTIBLE &&
                              !(explaining->trace->data[step->state].flags & WK_ROW_IO_KNOWN);
  explaining->lacks_frequency |= step->kind == WK_STEP_RUNNING && step->frequency == 0;
  return !g_cancellable_is_cancelled (explaining->cancellable);
}

static gboolean
has_track (const WkTrace *trace, WkTrackType type)
{
  for (WkTrackId track = 0; track < trace->n_tracks; track++)
    if (trace->tracks[track].type == type)
      return TRUE;
  return FALSE;
}

static gboolean
has_event (const WkTrace *trace, const char *name)
{
  for (guint type = 0; type < trace->n_event_types; type++)
    if (g_str_equal (wk_trace_string (trace, trace->event_types[type].name), name))
      return TRUE;
  return FALSE;
}

static void
add_notes (const Explaining *explaining, gboolean has_switches, GPtrArray *notes)
{
  const WkTrace *trace = explaining->trace;
  const gboolean is_of_program = wk_trace_is_of_program (trace);
  /* clang-format off */
  const struct
  {
    gboolean applies;
    const char *text;
  } all[] = {
    { !has_switches && is_of_program,
      _("The trace has no scheduling, so it cannot tell running from waiting. Only a system trace has that: record the program with Perfetto or ftrace.") },
    { !has_switches && !is_of_program,
      _("The trace has no scheduling, so it cannot tell running from waiting. Record the atrace category “sched”.") },
    { has_switches && explaining->lacks_states,
      _("A thread has no state before its first event in the trace. Start recording earlier.") },
    { has_switches && !has_track (trace, WK_TRACK_THREAD_WAKES),
      _("The trace has no wakeups, so waits for threads and for a CPU read as sleep. Record the event sched_waking.") },
    { (explaining->flags & WK_STEP_LOST) != 0,
      _("Events were lost in this time. Record with a larger buffer, or with fewer categories.") },
    { (explaining->flags & WK_STEP_UNCERTAIN) != 0,
      _("The trace does not show interrupts, so a waker may only be the thread that one landed on. Record with the option irq-info, or the category “irq”.") },
    { explaining->lacks_reason && !has_event (trace, "sched_blocked_reason"),
      _("The trace does not say which uninterruptible sleep is I/O. Record the event sched_blocked_reason.") },
    { explaining->lacks_frequency && !has_track (trace, WK_TRACK_CPU_FREQUENCY),
      _("The trace has no CPU frequencies, so little cores and limits cannot be told. Record the atrace category “freq”.") },
  };
  /* clang-format on */

  for (guint i = 0; i < G_N_ELEMENTS (all); i++)
    if (all[i].applies)
      g_ptr_array_add (notes, g_strdup (all[i].text));
}

/* ---- The tree ---- */

static const WkBranch *
child_at (const WkBranch *branch, guint place)
{
  return place < branch->children->len ? branch->children->pdata[place] : NULL;
}

static void list_children (const WkBranch *branch, guint depth, GArray *reasons);

/* An only child that goes on with its parent's phrase shares its row. */
static void
list_branch (const WkBranch *branch, guint depth, GArray *reasons)
{
  WkReason reason = branch->reason;
  GString *text = g_string_new (reason.text != NULL ? reason.text : _("otherwise"));

  while (branch->kind >= WK_BRANCH_ACTIVITY && branch->children->len == 1)
    {
      branch = child_at (branch, 0);
      if (branch->reason.text == NULL)
        continue;
      if (branch->kind == WK_BRANCH_DETAIL)
        g_string_append (g_string_append (text, _(", ")), branch->reason.text);
      else
        wk_append_sentence (text, "%s", branch->reason.text);
    }
  reason.depth = depth;
  reason.text = g_string_free (text, FALSE);
  g_array_append_val (reasons, reason);
  list_children (branch, depth + 1, reasons);
}

static void
list_children (const WkBranch *branch, guint depth, GArray *reasons)
{
  const guint count = branch->children->len;
  const guint shown =
      branch->kind == WK_BRANCH_ROOT || count <= MOST_SIBLINGS + 1 ? count : MOST_SIBLINGS;
  WkReason rest;

  for (guint i = 0; i < shown; i++)
    list_branch (child_at (branch, i), depth, reasons);
  if (shown == count)
    return;
  rest = child_at (branch, shown)->reason;
  for (guint i = shown + 1; i < count; i++)
    wk_time_add (&rest.time, child_at (branch, i)->reason.time);
  rest.depth = depth;
  rest.text = g_strdup_printf (
      ngettext ("for %u shorter reason", "for %u shorter reasons", count - shown), count - shown);
  g_array_append_val (reasons, rest);
}

/* ---- The sentence ---- */

/* Returns the child that has most of @branch's time, or NULL. */
static const WkBranch *
main_child (const WkBranch *branch)
{
  const WkBranch *child = child_at (branch, 0);

  return child != NULL && child->reason.text != NULL && child->reason.time > branch->reason.time / 2
             ? child
             : NULL;
}

static char *
timed (WkTime time, const char *phrase)
{
  /* Translators: a duration, and what it was spent on: "9 ms", "running “inflate”". */
  return g_strdup_printf (C_ ("duration and activity", "%s %s"), wk_time_brief (time).text, phrase);
}

/* Takes @clause. */
static char *
spent_by (const WkTrace *trace, WkUtid utid, char *clause)
{
  g_autofree char *thread = wk_thread_label (trace, utid);
  g_autofree char *taken = clause;

  /* Translators: a thread, and a clause such as "9 ms running “inflate”". */
  return g_strdup_printf (_("%s spent %s"), thread, taken);
}

/* Takes both. */
static char *
with_aside (char *clause, char *aside)
{
  g_autofree char *first = clause;
  g_autofree char *second = aside;

  return g_strdup_printf (C_ ("clause and aside", "%s (%s)"), first, second);
}

/* The core is worth naming only where it is the cause. */
static char *
activity_clause (const WkBranch *activity)
{
  const WkBranch *place = main_child (activity);
  g_autofree char *phrase = NULL;

  if (place == NULL || activity->reason.cause == WK_CAUSE_OWN_WORK)
    return timed (activity->reason.time, activity->reason.text);
  phrase = wk_join_sentences (activity->reason.text, place->reason.text);
  return timed (place->reason.time, phrase);
}

/* A wait, and what the thread at the far end of it did. */
static char *
clause_of (const WkTrace *trace, const WkBranch *branch)
{
  const WkBranch *last = branch;
  const WkBranch *next;
  char *wait;

  if (branch->kind != WK_BRANCH_HOP)
    return activity_clause (branch);
  wait = timed (branch->reason.time, branch->reason.text);
  while ((next = main_child (last)) != NULL && next->kind == WK_BRANCH_HOP)
    last = next;
  if (next == NULL && last == branch)
    return wait;
  if (next == NULL)
    /* Translators: a wait, and the wait that it led to. */
    return with_aside (wait, timed (last->reason.time, last->reason.text));
  return with_aside (wait, spent_by (trace, last->utid, activity_clause (next)));
}

/* Where a cause's own words say more than those of its steps. */
static gboolean
speaks_for_itself (WkCause cause)
{
  return cause == WK_CAUSE_PREVIOUS_FRAME || cause == WK_CAUSE_COMPOSITOR ||
         cause == WK_CAUSE_GPU_FENCE || cause == WK_CAUSE_BUFFER_WAIT;
}

/* With no states to go by, the slices still tell where the time went. Takes @clause. */
static char *
with_longest_slice (char *clause, const WkBranch *branch)
{
  const WkBranch *child;

  for (guint i = 0; (child = child_at (branch, i)) != NULL; i++)
    if (child->kind == WK_BRANCH_ACTIVITY && child->reason.text != NULL &&
        child->reason.evidence.kind == WK_SELECTION_ROW)
      return with_aside (clause, activity_clause (child));
  return clause;
}

static char *
cause_clause (const WkTrace *trace, const WkBranch *branch, WkUtid asked)
{
  const WkCause cause = branch->reason.cause;
  const WkBranch *child = main_child (branch);
  char *clause;

  if (speaks_for_itself (cause))
    return timed (branch->reason.time, wk_phrase_of_cause (cause));
  /* With these causes, a wait can only be the UI thread's for its own RenderThread. */
  while (child != NULL && (child->kind == WK_BRANCH_THREAD ||
                           (child->kind == WK_BRANCH_HOP && cause <= WK_CAUSE_CPU_CONTENTION)))
    {
      branch = child;
      child = main_child (branch);
    }
  clause = child != NULL ? clause_of (trace, child)
                         : timed (branch->reason.time, wk_phrase_of_cause (cause));
  if (child == NULL && cause == WK_CAUSE_UNKNOWN)
    clause = with_longest_slice (clause, branch);
  return branch->kind != WK_BRANCH_CAUSE && branch->utid != asked
             ? spent_by (trace, branch->utid, clause)
             : clause;
}

static char *
make_gist (const WkTrace *trace, const WkBranch *root, const WkExplanation *explanation)
{
  g_autoptr (GPtrArray) clauses = g_ptr_array_new_null_terminated (CAUSES_IN_GIST, g_free, TRUE);

  for (guint i = 0; i < root->children->len; i++)
    {
      const WkBranch *branch = child_at (root, i);
      const gboolean is_blamed = branch->reason.cause == explanation->cause;

      if (is_blamed ||
          (i < CAUSES_IN_GIST && branch->reason.time >= explanation->duration / LEAST_PART))
        g_ptr_array_insert (
            clauses, is_blamed ? 0 : -1,
            cause_clause (trace, branch, g_array_index (explanation->threads, WkUtid, 0)));
    }
  /* Translators: it stands between the clauses of a sentence. */
  return g_strjoinv (_("; "), (char **) clauses->pdata);
}

static char *
make_summary (const WkTrace *trace, const WkQuestion *question, const WkExplanation *explanation)
{
  const WkTimeText duration = wk_time_brief (explanation->duration);
  const WkFrame *frame = question->frame != WK_NONE ? wk_row_frame (trace, question->frame) : NULL;

  if (frame == NULL)
    /* Translators: a duration, and the clauses that explain it. */
    return g_strdup_printf (_("%s in all: %s."), duration.text, explanation->gist);
  return g_strdup_printf (_("%s against a budget of %s: %s."), duration.text,
                             wk_time_brief (frame->budget).text, explanation->gist);
}

/* ---- Explanations ---- */

static void
clear_reason (gpointer reason)
{
  g_free (((WkReason *) reason)->text);
}

static gboolean
asks_several_threads (const WkQuestion *questions, guint count)
{
  for (const WkQuestion *question = questions; question < questions + count; question++)
    for (guint i = 0; i < question->n_legs; i++)
      if (question->legs[i].utid != questions->legs[0].utid)
        return TRUE;
  return FALSE;
}

WkExplanation *
wk_explain (const WkTrace *trace,
            const WkQuestion *questions,
            guint count,
            GCancellable *cancellable)
{
  g_autoptr (WkExplanation) explanation = g_new0 (WkExplanation, 1);
  g_autoptr (WkReasonTree) tree =
      wk_reason_tree_new (trace, asks_several_threads (questions, count));
  Explaining explaining = { trace, cancellable, explanation, tree };
  const WkBranch *root;
  gboolean done = TRUE;

  explanation->reasons = g_array_new (FALSE, FALSE, sizeof (WkReason));
  g_array_set_clear_func (explanation->reasons, clear_reason);
  explanation->path = g_array_new (FALSE, FALSE, sizeof (WkStretch));
  explanation->threads = g_array_new (FALSE, FALSE, sizeof (WkUtid));
  explanation->notes = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; done && i < count; i++)
    done = wk_why_walk (trace, &questions[i], add_step, &explaining);
  wk_id_map_clear (&explaining.seen);
  if (!done)
    return NULL;

  root = wk_reason_tree_finish (tree);
  explanation->cause = wk_cause_to_blame (explanation->totals);
  explanation->gist = make_gist (trace, root, explanation);
  if (count == 1)
    explanation->summary = make_summary (trace, questions, explanation);
  list_children (root, 0, explanation->reasons);
  explanation->has_scheduling = has_track (trace, WK_TRACK_CPU_SCHED);
  add_notes (&explaining, explanation->has_scheduling, explanation->notes);
  return g_steal_pointer (&explanation);
}

void
wk_explanation_free (WkExplanation *explanation)
{
  g_free (explanation->gist);
  g_free (explanation->summary);
  g_array_unref (explanation->reasons);
  g_array_unref (explanation->path);
  g_array_unref (explanation->threads);
  g_ptr_array_unref (explanation->notes);
  g_free (explanation);
}
