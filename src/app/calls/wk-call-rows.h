/* The rows that Top Down or Bottom Up shows: a call tree, filtered, sorted and partly expanded.
 * A list is immutable and reference-counted; every change makes a new one, on a worker. */

#pragma once

#include "wk-call-tree.h"

typedef enum
{
  WK_BY_NAME,
  WK_BY_TOTAL,
  WK_BY_SELF,
  WK_BY_CHILDREN,
  WK_BY_CALLS,
} WkCallKey;

typedef enum
{
  WK_ROWS_KEEP,
  WK_ROWS_EXPAND, /* these three act on the cursor */
  WK_ROWS_COLLAPSE,
  WK_ROWS_EXPAND_HEAVIEST,
  WK_ROWS_COLLAPSE_ALL,
} WkRowsChange;

typedef struct
{
  WkCallTree *tree;
  WkCallSearch *search; /* (nullable) */
  WkCallKey key;
  gboolean descending;
} WkRowsSpec;

typedef struct
{
  const WkCallNode *node;
  gboolean expanded;
} WkCallRow;

typedef struct
{
  WkRowsSpec spec;
  WkCallRow *rows; /* a bulk block, in preorder and without the root */
  guint count;
  guint cursor; /* or WK_NONE */
} WkCallRows;

/* Takes over what was expanded in @old, which may be NULL or of another tree of the same trace, and
 * its row @cursor. Returns NULL when cancelled. */
WkCallRows *wk_call_rows_new (const WkRowsSpec *spec,
                              const WkCallRows *old,
                              guint cursor,
                              WkRowsChange change,
                              GCancellable *cancellable);
WkCallRows *wk_call_rows_ref (WkCallRows *rows);
void wk_call_rows_unref (WkCallRows *rows);

/* Both may be given a spec whose .tree is NULL. */
void wk_rows_spec_copy (WkRowsSpec *spec, const WkRowsSpec *source);
void wk_rows_spec_clear (WkRowsSpec *spec);

gint64 wk_call_node_value (const WkCallNode *node, WkCallKey key);
