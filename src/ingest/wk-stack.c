#include "wk-stack.h"

void
wk_summary_count (WkSummary *summary, WkFault fault, guint64 count, WkEventId event)
{
  if (summary->faults[fault].count == 0)
    summary->faults[fault].first_event = event;
  summary->faults[fault].count += count;
}

static void
add_lane (WkStack *stack, const WkStackSink *sink)
{
  const guint depth = stack->n_lanes++;

  /* The array doubles whenever its length is a power of two. */
  if ((depth & (depth - 1)) == 0)
    stack->open = g_renew (WkOpenSlice, stack->open, MAX (1, depth * 2));
  stack->open[depth].row = (WkRowRef){ wk_lanes_add_lane (
      sink->lanes, stack->track, depth > 0 ? stack->open[depth - 1].row.lane : WK_NONE) };
}

WkRowRef
wk_stack_begin (WkStack *stack,
                const WkStackSink *sink,
                WkTime time,
                WkStringId name,
                guint32 key,
                WkEventId event)
{
  WkOpenSlice *slice;

  if (stack->depth == WK_MOST_OPEN_SLICES)
    {
      stack->n_dropped++;
      wk_summary_count (sink->summary, WK_FAULT_TOO_DEEP, 1, event);
      return (WkRowRef){ WK_NONE };
    }
  if (stack->depth == stack->n_lanes)
    add_lane (stack, sink);
  stack->latest = MAX (stack->latest, time);
  slice = &stack->open[stack->depth++];
  *slice = (WkOpenSlice){ stack->latest, name, key, event, slice->row };
  return slice->row;
}

static void
close_top (WkStack *stack, const WkStackSink *sink, WkTime time, WkRowFlags flags)
{
  WkOpenSlice *slice = &stack->open[--stack->depth];
  WkWholeRow row = {
    .start = slice->start,
    .end = stack->latest = MAX (stack->latest, time),
    .data = { .event = slice->event, .flags = flags, .depth = stack->depth },
  };

  row.data.slice.name = slice->name;
  row.data.slice.parent = stack->depth > 0 ? slice[-1].row.index : WK_NONE;
  wk_lanes_add_row (sink->lanes, slice->row.lane, &row);
  slice->row.index++;
  sink->summary->n_slices++;
  if (flags != 0)
    wk_summary_count (sink->summary,
                      flags & WK_ROW_CUT ? WK_FAULT_SLICE_CUT : WK_FAULT_SLICE_UNFINISHED, 1,
                      slice->event);
}

gboolean
wk_stack_end (WkStack *stack, const WkStackSink *sink, WkTime time)
{
  if (stack->depth == 0)
    return FALSE;
  if (stack->n_dropped > 0)
    stack->n_dropped--;
  else
    close_top (stack, sink, time, 0);
  return TRUE;
}

WkRowRef
wk_stack_instant (
    WkStack *stack, const WkStackSink *sink, WkTime time, WkStringId name, WkEventId event)
{
  WkRowRef row = wk_stack_begin (stack, sink, time, name, 0, event);

  wk_stack_end (stack, sink, time);
  return row;
}

void
wk_stack_cut (WkStack *stack, const WkStackSink *sink, guint depth, WkTime time)
{
  for (; stack->depth > depth; stack->n_dropped = 0)
    close_top (stack, sink, time, WK_ROW_UNFINISHED | WK_ROW_CUT);
}

int
wk_stack_find (const WkStack *stack, guint32 key)
{
  int depth = (int) stack->depth - 1;

  while (depth >= 0 && stack->open[depth].key != key)
    depth--;
  return depth;
}

gboolean
wk_stack_end_key (WkStack *stack, const WkStackSink *sink, WkTime time, guint32 key)
{
  int depth;

  /* The keys of dropped slices are not kept, so the end is taken for the innermost's. */
  if (stack->n_dropped > 0)
    return wk_stack_end (stack, sink, time);
  depth = wk_stack_find (stack, key);
  if (depth < 0)
    return FALSE;
  wk_stack_cut (stack, sink, depth + 1, time);
  return wk_stack_end (stack, sink, time);
}

void
wk_stack_finish (WkStack *stack, const WkStackSink *sink)
{
  while (stack->depth > 0)
    close_top (stack, sink, sink->summary->bounds.end, WK_ROW_UNFINISHED);
}

void
wk_stack_clear (WkStack *stack)
{
  g_clear_pointer (&stack->open, g_free);
}
