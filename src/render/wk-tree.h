/* Every item of a trace, in the order shown. Immutable and reference-counted. Items are numbered in
 * preorder, so those below an item are the ones up to its .end. */

#pragma once

#include "wk-layout.h"
#include "wk-origins.h"

typedef enum
{
  WK_ITEM_CPUS,
  WK_ITEM_PROCESS,   /* .id is a upid */
  WK_ITEM_KERNEL,    /* the kernel's threads */
  WK_ITEM_STRANGERS, /* threads whose process is not known */
  WK_ITEM_GLOBALS,   /* .id is a WkGlobals */
  WK_ITEM_IDLERS,    /* the threads of its parent that hardly ran; .id is how many */
  WK_ITEM_GROUP,     /* tracks that the trace itself puts together; .id is a WkGroupId */
  WK_ITEM_CPU,       /* .id is its number */
  WK_ITEM_THREAD,    /* .id is a utid */
  WK_ITEM_TRACK,     /* .id is a track */
} WkItemKind;

typedef enum
{
  WK_GLOBALS_LOG,
  WK_GLOBALS_DISPLAY,
  WK_GLOBALS_GPU,
  WK_GLOBALS_POWER,
  WK_GLOBALS_SYSTEM,
  WK_GLOBALS_BLOCK_IO,
  WK_GLOBALS_CLOCKS,
  WK_GLOBALS_THERMAL,
  WK_GLOBALS_MEMORY,
  WK_GLOBALS_OTHER,
  WK_N_GLOBALS
} WkGlobals;

typedef struct
{
  WkItemKind kind;
  guint32 id;
  WkItemId parent; /* or WK_NONE */
  WkItemId end;
  guint8 depth;
  guint8 starts_expanded;
  guint16 left_out; /* of a thread, a bit for each of its tracks that is not shown */

  /* Of its strip at its own height, so that arranging reads no tracks. */
  int heights[2]; /* collapsed, expanded */
  gboolean can_expand;
} WkItem;

typedef struct
{
  WkTrace *trace;
  WkItem *items;
  guint32 n_items;
  WkItemId *track_items;   /* by WkTrackId; these three hold WK_NONE for what is not shown */
  WkItemId *thread_items;  /* by WkUtid */
  WkItemId *process_items; /* by WkUpid */
  GArray *frame_tracks;    /* (element-type WkTrackId): those that the overview shows */
  guint n_cpus;            /* that the trace mentions */
  WkOrigins *origins;      /* found from the trace; NULL if no track shows code */
  gboolean is_chart;
} WkTree;

/* See wk_layout_new_for () and wk_layout_new_chart (). */
WkTree *wk_tree_new (WkTrace *trace, const GArray *threads, const GArray *processes);
WkTree *wk_tree_new_chart (WkTrace *trace, const WkCallRequest *request, WkOrigins *origins);
WkTree *wk_tree_ref (WkTree *tree);
void wk_tree_unref (WkTree *tree);

static inline gboolean
wk_item_is_group (const WkItem *item)
{
  return item->kind < WK_ITEM_CPU;
}

static inline gboolean
wk_tree_has_children (const WkTree *tree, WkItemId id)
{
  return id < tree->n_items && tree->items[id].end > id + 1;
}

/* Appends the tracks of item @id, without those of the items below it. */
void wk_tree_append_tracks (const WkTree *tree, WkItemId id, GArray *tracks);

/* May be WK_NONE. A raw event is shown on its thread, else on its CPU. */
WkItemId wk_tree_selection_item (const WkTree *tree, const WkSelection *selection);

/* Both return a new string. The long one makes sense away from the item's group. */
char *wk_item_label (const WkTrace *trace, const WkItem *item);
char *wk_item_long_label (const WkTrace *trace, const WkItem *item);

/* Returns a new string that names the same item in another load of the same file. */
char *wk_tree_item_key (const WkTree *tree, WkItemId id);
