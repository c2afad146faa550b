/* Random calls with recursion, the trace that holds them, and random requests to merge it.
 * A function is a letter, and a stack a word with the outermost first. */

#pragma once

#include "wk-call-tree.h"
#include "wk-test.h"

#define WK_WORLD_MOST_DEPTH 9

typedef struct
{
  guint tid;
  char stack[WK_WORLD_MOST_DEPTH + 1];
  int start; /* microseconds */
  int end;
  int thread_self;
  int caller; /* its place, or -1 */
} WkWorldCall;

typedef struct
{
  GRand *random;
  GArray *calls;
  WkTrace *trace;
  GPtrArray *sources;
} WkWorld;

typedef struct
{
  int from;
  int to;
  guint tid; /* or 0 */
  char hidden;
  char focus;
} WkAsk;

/* If @sampled, the trace has a sample for each call in place of its slice. */
WkWorld wk_world_make (guint32 seed, gboolean sampled);
void wk_world_clear (WkWorld *world);

/* Returns a letter with this @chance, and else NUL. */
char wk_world_pick_letter (WkWorld *world, double chance);
WkStringId wk_world_name_of (const WkWorld *world, char letter);

WkAsk wk_world_make_ask (WkWorld *world);
WkCalls *wk_world_merge (const WkWorld *world, const WkAsk *ask, WkMeasureKind measure);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WkWorld, wk_world_clear)
