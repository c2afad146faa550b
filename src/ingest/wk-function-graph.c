/* function_graph's calls. It prints durations to the nanosecond, but times to the microsecond or
 * not at all, so calls that nest in truth overlap as printed. Durations are kept, and starts move
 * by the least that makes them nest: forward, past the previous call's end, as they come; then,
 * once the outermost call has ended, back, so that each ends within its caller. */

#include "wk-builder-private.h"

/* An outermost call may never end. Calls that straddle such a flush are only clamped. */
#define MOST_STEPS 16384

typedef enum
{
  ENTER,
  LEAVE,
  CUT,
} StepKind;

typedef struct
{
  WkTime time;
  WkTime duration; /* of a LEAVE */
  WkStringId name;
  WkEventId event;
  StepKind kind;
} Step;

typedef struct
{
  WkTime start;
  guint32 depth; /* as printed */
} OpenCall;

struct WkGraphCalls
{
  WkStack *stack;
  GArray *steps; /* not yet on the stack */
  GArray *open;
  WkTime cursor;
};

void
wk_graph_calls_free (WkGraphCalls *tree)
{
  g_array_unref (tree->steps);
  g_array_unref (tree->open);
  g_free (tree);
}

static void
pull_back (WkGraphCalls *tree)
{
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (WkTime));
  WkTime limit = WK_TIME_MAX;

  for (guint i = tree->steps->len; i-- > 0;)
    {
      Step *step = &g_array_index (tree->steps, Step, i);

      if (step->kind == ENTER && starts->len > 0)
        {
          step->time = MIN (step->time, g_array_index (starts, WkTime, starts->len - 1));
          g_array_set_size (starts, starts->len - 1);
        }
      limit = step->time = MIN (step->time, limit);
      if (step->kind != ENTER)
        {
          WkTime start = step->time - step->duration;

          g_array_append_val (starts, start);
        }
    }
}

void
wk_graph_calls_flush (WkGraphCalls *tree, const WkStackSink *sink)
{
  if (tree == NULL)
    return;
  pull_back (tree);
  for (guint i = 0; i < tree->steps->len; i++)
    {
      const Step *step = &g_array_index (tree->steps, Step, i);

      if (step->kind == ENTER)
        wk_stack_begin (tree->stack, sink, MAX (step->time, sink->summary->bounds.start),
                        step->name, 0, step->event);
      else if (step->kind == CUT && tree->stack->n_dropped == 0)
        wk_stack_cut (tree->stack, sink, tree->stack->depth - 1, step->time);
      else
        wk_stack_end (tree->stack, sink, step->time);
    }
  g_array_set_size (tree->steps, 0);
}

static const OpenCall *
innermost (const WkGraphCalls *tree)
{
  return tree->open->len > 0 ? &g_array_index (tree->open, OpenCall, tree->open->len - 1) : NULL;
}

static void
enter (WkGraphCalls *tree, const WkRecord *record, WkEventId event)
{
  OpenCall call = { MAX (tree->cursor, record->time), record->call.depth };
  Step step = { .time = call.start, .name = record->call.name, .event = event, .kind = ENTER };

  tree->cursor = call.start;
  g_array_append_val (tree->open, call);
  g_array_append_val (tree->steps, step);
}

static void
leave (WkGraphCalls *tree, StepKind kind, WkTime duration)
{
  Step step = { .time = tree->cursor, .duration = duration, .kind = kind };

  if (kind == LEAVE)
    tree->cursor = step.time = MIN (innermost (tree)->start + duration, WK_TIME_MAX);
  g_array_set_size (tree->open, tree->open->len - 1);
  g_array_append_val (tree->steps, step);
}

/* Returns NULL for an end where there has been no call. */
static WkGraphCalls *
tree_for (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  /* Each CPU has an idle task of its own, though all have tid 0. */
  gboolean on_cpu = task == NULL || task->utid == WK_UTID_IDLE;
  WkGraphCalls **tree =
      on_cpu ? &builder->cores[record->cpu]->calls : &wk_task_kernel (task)->calls;

  if (*tree == NULL && record->kind != WK_RECORD_CALL_END)
    {
      *tree = g_new0 (WkGraphCalls, 1);
      (*tree)->stack = wk_builder_stack (
          builder, on_cpu ? WK_TRACK_CPU_FUNCTIONS : WK_TRACK_THREAD_FUNCTIONS, task, record->cpu);
      (*tree)->steps = g_array_new (FALSE, FALSE, sizeof (Step));
      (*tree)->open = g_array_new (FALSE, FALSE, sizeof (OpenCall));
    }
  return *tree;
}

static void
apply (WkBuilder *builder, WkGraphCalls *tree, const WkRecord *record)
{
  const gboolean is_end = record->kind == WK_RECORD_CALL_END;
  WkTime duration = record->call.duration;

  while (innermost (tree) != NULL && innermost (tree)->depth >= record->call.depth + is_end)
    leave (tree, CUT, 0);
  if (!is_end)
    enter (tree, record, builder->event);
  if (record->kind == WK_RECORD_CALL_BEGIN)
    return;
  if (innermost (tree) == NULL || innermost (tree)->depth != record->call.depth)
    {
      wk_builder_fault (builder, WK_FAULT_END_WITHOUT_BEGIN);
      return;
    }
  /* Without the duration column, the times are all there is. */
  if (duration < 0)
    duration = MAX (record->time, tree->cursor) - innermost (tree)->start;
  leave (tree, LEAVE, duration);
}

void
wk_handle_call (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  WkGraphCalls *tree = tree_for (builder, record, task);
  WkSummary *summary = &builder->summary;

  if (tree == NULL)
    {
      wk_builder_fault (builder, WK_FAULT_END_WITHOUT_BEGIN);
      return;
    }
  apply (builder, tree, record);
  summary->bounds.end = MAX (summary->bounds.end, tree->cursor);
  if (summary->clock == WK_CLOCK_SYNTHETIC)
    builder->event_floor = summary->bounds.end;
  if (tree->open->len == 0 || tree->steps->len >= MOST_STEPS)
    wk_graph_calls_flush (tree, &builder->sink);
}
