/* The table of merged stacks behind a WkCalls. */

#pragma once

#include "wk-bulk.h"
#include "wk-call-tree.h"

typedef guint32 WkPathId;

/* The empty stack. It is nobody's child or sibling, so as a link it means none. */
#define WK_ROOT_PATH ((WkPathId) 0)

/* Long loops look at their cancellable this often. */
#define WK_CALLS_CHECK_EVERY 65536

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
  guint32 n_children : 4; /* the merger counts no further than it needs to */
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

/* Returns a bulk block of the indexes of @nodes: by the figure of @order and then by total, the
 * largest first, and then by name. */
guint32 *
wk_order_nodes (const WkCalls *calls, WkCallOrder order, const WkCallNode *nodes, guint32 count);

/* ---- Stepping ---- */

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
