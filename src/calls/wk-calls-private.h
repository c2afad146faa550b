/* The table of merged stacks behind a WkCalls, and how it is filled. */

#pragma once

#include "wk-bulk.h"
#include "wk-call-tree.h"

typedef guint32 WkPathId;

/* The empty stack. It is nobody's child or sibling, so as a link it means none. */
#define WK_ROOT_PATH ((WkPathId) 0)

/* Long loops look at their cancellable this often. */
#define WK_CALLS_CHECK_EVERY 65536

/* A path with no more finds them by their links, which spares a miss in a large hash table. */
#define WK_FEW_CHILDREN 6

/* A stack: a function, reached by one chain of callers. */
typedef struct
{
  WkStringId name;
  WkPathId parent; /* a smaller id */
  WkPathId first_child;
  WkPathId next_sibling;
  gint64 self;
  gint64 calls;
  gint64 total;
  WkStringId module;
  guint32 depth : 28;
  guint32 n_children : 4; /* counted no further than one past WK_FEW_CHILDREN */
} WkPath;

/* Whom a request is about. All NULL means everyone. */
typedef struct
{
  guint8 *threads;   /* by utid */
  guint8 *processes; /* by upid: those asked for as a whole */
  guint8 *heaps;     /* by upid: those, and the processes of .threads */
} WkOwners;

struct WkCalls
{
  WkCallsInfo info;
  guint64 track_types;
  guint32 profile;
  WkRange range;
  WkOwners owners;
  WkPath *paths; /* a bulk block */
  guint32 n_paths;
};

static inline gboolean
wk_is_chosen (const guint8 *chosen, guint32 id)
{
  return chosen == NULL || (id != WK_NONE && chosen[id]);
}

void wk_owners_init (WkOwners *owners, const WkTrace *trace, const WkCallRequest *request);
void wk_owners_clear (WkOwners *owners);

static inline gboolean
wk_calls_cancelled (guint64 step, GCancellable *cancellable, GError **error)
{
  return G_UNLIKELY (step % WK_CALLS_CHECK_EVERY == 0) &&
         g_cancellable_set_error_if_cancelled (cancellable, error);
}

/* ---- Merging ---- */

typedef struct
{
  guint32 hash;  /* of its parent and name */
  WkPathId path; /* or WK_ROOT_PATH if the slot is free */
} WkChildSlot;

/* The paths whose parent has many children, by open addressing. Their keys are in the paths, so it
 * takes half the room of a WkIdMap. */
typedef struct
{
  WkChildSlot *slots; /* a bulk block */
  guint32 mask;
  guint32 count;
} WkChildIndex;

static inline guint32
wk_child_hash (WkPathId parent, WkStringId name)
{
  const guint64 golden_ratio = 0x9e3779b97f4a7c15;

  return (guint32) (((guint64) parent << 32 | (parent ^ name)) * golden_ratio >> 32);
}

typedef struct
{
  WkCalls *calls;
  WkChildIndex children;
  guint8 *hidden; /* by name, or NULL */
  WkStringId focus;
  WkStringId (*alias) (WkStringId name, gpointer alias_data);
  gpointer alias_data;
  gint64 sum;
  gboolean overflowed;
  GCancellable *cancellable;
} WkMerger;

WkPathId wk_merger_add (WkMerger *merger, WkPathId parent, WkStringId name, WkStringId module);

/* Returns the path of a call of @name from @parent; @parent itself if that call is hidden, or lies
 * outside the focus. The table may move. */
static inline WkPathId
wk_merger_enter (WkMerger *merger, WkPathId parent, WkStringId name, WkStringId module)
{
  const WkPath *paths = merger->calls->paths;

  if ((merger->hidden != NULL && merger->hidden[name]) ||
      (parent == WK_ROOT_PATH && merger->focus != WK_NONE && name != merger->focus))
    return parent;
  if (merger->alias != NULL)
    name = merger->alias (name, merger->alias_data);
  if (paths[parent].n_children > WK_FEW_CHILDREN)
    {
      const WkChildSlot *slots = merger->children.slots;
      const guint32 mask = merger->children.mask;
      const guint32 hash = wk_child_hash (parent, name);

      for (guint32 at = hash & mask; slots[at].path != WK_ROOT_PATH; at = (at + 1) & mask)
        if (slots[at].hash == hash && paths[slots[at].path].name == name &&
            paths[slots[at].path].parent == parent)
          return slots[at].path;
    }
  else
    for (WkPathId id = paths[parent].first_child; id != WK_ROOT_PATH; id = paths[id].next_sibling)
      if (paths[id].name == name)
        return id;
  return wk_merger_add (merger, parent, name, module);
}

/* @value is not negative. What the root is given is left out of the trees. */
static inline void
wk_merger_count (WkMerger *merger, WkPathId path, gint64 value)
{
  if (G_UNLIKELY (__builtin_add_overflow (merger->sum, value, &merger->sum)))
    merger->overflowed = TRUE;
  if (G_LIKELY (!merger->overflowed))
    merger->calls->paths[path].self += value;
}

/* Fails if cancelled, or past a limit. */
gboolean wk_merger_check (const WkMerger *merger, GError **error);

gboolean wk_merge_timed (WkMerger *merger, GError **error);
gboolean wk_merge_profile (WkMerger *merger, GError **error);

/* The two halves of wk_calls_step (). */
gboolean wk_step_to_call (const WkCalls *calls,
                          WkStringId name,
                          gboolean forwards,
                          WkCallPlace *place,
                          GCancellable *cancellable);
gboolean wk_step_to_sample (const WkCalls *calls,
                            WkStringId name,
                            gboolean forwards,
                            WkCallPlace *place,
                            GCancellable *cancellable);

/* ---- Searching ---- */

/* Where the matches of a path's stack are. */
typedef struct
{
  guint32 outermost;      /* a depth, or WK_NONE */
  guint32 innermost : 31; /* a depth, or 0 */
  guint32 is_below : 1;   /* a longer stack has a further match */
} WkPathMatch;

struct WkCallSearch
{
  WkCalls *calls;
  guint8 *verdicts;     /* a bulk block, by name */
  WkPathMatch *matches; /* another, by path */
  gint64 total;
  guint n_functions;
};

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WkOwners, wk_owners_clear)
