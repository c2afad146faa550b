#include "wk-reason-tree.h"

#include <glib/gi18n.h>

#include "wk-hash.h"
#include "wk-labels.h"
#include "wk-phrases.h"
#include "wk-three-way.h"
#include "wk-time-sum.h"

/* Past these, new reasons are summed up as "other", and the cache starts again. */
#define MOST_BRANCHES 20000
#define MOST_CACHED 65536

/* All that a branch's text depends on. It has no padding. */
typedef struct
{
  const WkBranch *parent;
  gint64 number;
  guint32 facts[4];
} Key;

struct WkReasonTree
{
  const WkTrace *trace;
  gboolean names_threads;
  GPtrArray *branches; /* the first is the root */
  GHashTable *by_key;  /* spares making a text for each step */
  GHashTable *by_text; /* the parent's address, and the text */
};

static guint
hash_key (gconstpointer key)
{
  return (guint) XXH3_64bits (key, sizeof (Key));
}

static gboolean
keys_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (Key)) == 0;
}

static void
free_branch (gpointer data)
{
  WkBranch *branch = data;

  g_free (branch->reason.text);
  g_ptr_array_unref (branch->children);
  g_free (branch);
}

static WkBranch *
add_branch (WkReasonTree *tree, WkBranchKind kind)
{
  WkBranch *branch = g_new0 (WkBranch, 1);

  branch->kind = kind;
  branch->children = g_ptr_array_new ();
  g_ptr_array_add (tree->branches, branch);
  return branch;
}

WkReasonTree *
wk_reason_tree_new (const WkTrace *trace, gboolean names_threads)
{
  WkReasonTree *tree = g_new (WkReasonTree, 1);

  *tree = (WkReasonTree){ trace, names_threads, g_ptr_array_new_with_free_func (free_branch),
                          g_hash_table_new_full (hash_key, keys_equal, g_free, NULL),
                          g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
  add_branch (tree, WK_BRANCH_ROOT);
  return tree;
}

void
wk_reason_tree_free (WkReasonTree *tree)
{
  g_ptr_array_unref (tree->branches);
  g_hash_table_unref (tree->by_key);
  g_hash_table_unref (tree->by_text);
  g_free (tree);
}

static guint32
name_of (const WkTrace *trace, WkRow slice)
{
  return slice != WK_NONE ? trace->data[slice].slice.name : WK_NONE;
}

static Key
key_of (const WkTrace *trace, WkBranchKind kind, const WkStep *step, const WkHop *hop)
{
  const guint32 what = (guint32) kind << 24 | step->kind << 16 | step->flags;
  const WkRowData *state = step->state != WK_NONE ? &trace->data[step->state] : NULL;

  switch (kind)
    {
    case WK_BRANCH_CAUSE:
      return (Key){ .facts = { kind, step->cause } };
    case WK_BRANCH_THREAD:
    case WK_BRANCH_HOP:
      return (Key){ .facts = { kind, hop->utid, hop->wait, name_of (trace, hop->slice) } };
    case WK_BRANCH_ACTIVITY:
      return (Key){ .facts = { what, name_of (trace, step->slice) } };
    case WK_BRANCH_PLACE:
      return (Key){ .number = step->limit,
                    .facts = { what, step->cpu, step->on_cpu,
                               state != NULL && (state->flags & WK_ROW_IO_KNOWN)
                                   ? state->thread.blocked_function
                                   : 0 } };
    default:
      return (Key){ .number = step->frequency, .facts = { what } };
    }
}

static char *
text_of (const WkTrace *trace, WkBranchKind kind, const WkStep *step, const WkHop *hop)
{
  g_autofree char *thread = NULL;

  switch (kind)
    {
    case WK_BRANCH_CAUSE:
      return g_strdup (wk_cause_title (step->cause));
    case WK_BRANCH_THREAD:
      thread = wk_thread_label (trace, hop->utid);
      /* Translators: a thread. It follows a duration. */
      return g_strdup_printf (_("on %s"), thread);
    case WK_BRANCH_HOP:
      return wk_phrase_of_hop (trace, hop);
    case WK_BRANCH_ACTIVITY:
      return wk_phrase_of_activity (trace, step);
    case WK_BRANCH_PLACE:
      return wk_phrase_of_place (trace, step);
    default:
      return wk_phrase_of_detail (step);
    }
}

/* Takes @text, which may be NULL. */
static WkBranch *
child_with_text (WkReasonTree *tree, WkBranch *parent, WkBranchKind kind, char *text)
{
  g_autofree char *name = g_strdup_printf ("%p%s", (void *) parent, text != NULL ? text : "");
  WkBranch *child = g_hash_table_lookup (tree->by_text, name);

  if (child != NULL ||
      (text != NULL && kind != WK_BRANCH_CAUSE && tree->branches->len >= MOST_BRANCHES))
    {
      g_free (text);
      return child != NULL ? child : child_with_text (tree, parent, kind, NULL);
    }
  child = add_branch (tree, kind);
  child->reason.text = text;
  g_ptr_array_add (parent->children, child);
  g_hash_table_insert (tree->by_text, g_steal_pointer (&name), child);
  return child;
}

static WkSelection
evidence_of (WkBranchKind kind, const WkStep *step, const WkHop *hop)
{
  WkRow row = step->state;

  if (kind == WK_BRANCH_CAUSE || kind == WK_BRANCH_THREAD)
    return evidence_of (step->length > 1 ? WK_BRANCH_HOP : WK_BRANCH_ACTIVITY, step,
                        step->chain + MIN (1, step->length - 1));
  if (kind == WK_BRANCH_HOP)
    row = hop->wait != WK_NONE ? hop->wait : hop->asleep;
  else if (kind == WK_BRANCH_ACTIVITY && step->kind != WK_STEP_RUNNABLE && step->slice != WK_NONE)
    row = step->slice;
  return row != WK_NONE ? (WkSelection){ WK_SELECTION_ROW, row }
                        : (WkSelection){ WK_SELECTION_THREAD, wk_step_thread (step) };
}

static void
count_step (WkBranch *branch, const WkStep *step, const WkHop *hop)
{
  const WkSelection evidence = evidence_of (branch->kind, step, hop);
  WkReason *reason = &branch->reason;
  WkRange *open = &branch->open_range;

  reason->cause = step->cause;
  wk_time_add (&reason->time, step->range.end - step->range.start);
  if (evidence.kind != branch->open.kind || evidence.id != branch->open.id ||
      open->end != step->range.start)
    open->start = step->range.start;
  branch->open = evidence;
  open->end = step->range.end;
  if (open->end - open->start > reason->range.end - reason->range.start)
    {
      reason->evidence = evidence;
      reason->range = *open;
      branch->utid = hop->utid;
    }
}

/* Returns NULL where there is no more to say. */
static WkBranch *
descend (WkReasonTree *tree, WkBranch *parent, WkBranchKind kind, const WkStep *step, guint place)
{
  const WkHop *hop = &step->chain[place];
  Key key = key_of (tree->trace, kind, step, hop);
  WkBranch *child;

  if (parent == NULL)
    return NULL;
  key.parent = parent;
  child = g_hash_table_lookup (tree->by_key, &key);
  if (child == NULL)
    {
      if (g_hash_table_size (tree->by_key) == MOST_CACHED)
        g_hash_table_remove_all (tree->by_key);
      child = child_with_text (tree, parent, kind, text_of (tree->trace, kind, step, hop));
      g_hash_table_insert (tree->by_key, g_memdup2 (&key, sizeof key), child);
    }
  count_step (child, step, hop);
  /* A CPU with no cluster has no place to name, but still a frequency. */
  return child->reason.text != NULL || kind == WK_BRANCH_PLACE ? child : NULL;
}

void
wk_reason_tree_add (WkReasonTree *tree, const WkStep *step)
{
  WkBranch *branch = descend (tree, tree->branches->pdata[0], WK_BRANCH_CAUSE, step, 0);

  if (tree->names_threads)
    branch = descend (tree, branch, WK_BRANCH_THREAD, step, 0);
  for (guint place = 1; place < step->length; place++)
    branch = descend (tree, branch, WK_BRANCH_HOP, step, place);
  for (WkBranchKind kind = WK_BRANCH_ACTIVITY; kind <= WK_BRANCH_DETAIL; kind++)
    branch = descend (tree, branch, kind, step, step->length - 1);
}

static int
longest_first (gconstpointer a, gconstpointer b)
{
  const WkTime first = (*(WkBranch *const *) a)->reason.time;
  const WkTime second = (*(WkBranch *const *) b)->reason.time;

  return WK_THREE_WAY (second, first);
}

const WkBranch *
wk_reason_tree_finish (WkReasonTree *tree)
{
  for (guint i = 0; i < tree->branches->len; i++)
    g_ptr_array_sort (((WkBranch *) tree->branches->pdata[i])->children, longest_first);
  return tree->branches->pdata[0];
}
