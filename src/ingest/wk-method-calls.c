/* Calls of a method trace. They nest strictly, so unlike spans they go straight onto their thread's
 * stack. Their extras are kept in the order of their entries, and completed at their exits. */

#include "wk-builder-private.h"

typedef struct
{
  WkTime thread_time; /* at its entry */
  guint32 number;     /* its extra's place */
  guint32 more_calls;
} OpenCall;

typedef struct
{
  WkStack *stack; /* NULL before its first entry */
  OpenCall *open; /* by depth, beside the stack's */
  guint room;
  WkTime thread_time; /* at its latest record */
} Thread;

struct WkMethodCalls
{
  WkFileWriter *extras; /* the table */
  guint32 n_calls;
  GArray *threads; /* by utid */
};

static void
clear_thread (gpointer thread)
{
  g_free (((Thread *) thread)->open);
}

static WkMethodCalls *
calls_of (WkBuilder *builder)
{
  WkMethodCalls *calls = builder->methods;

  if (G_LIKELY (calls != NULL))
    return calls;
  calls = builder->methods = g_new0 (WkMethodCalls, 1);
  calls->extras = wk_trace_writer_table (builder->writer, WK_TABLE_SLICE_EXTRAS);
  calls->threads = g_array_new (FALSE, TRUE, sizeof (Thread));
  g_array_set_clear_func (calls->threads, clear_thread);
  return calls;
}

void
wk_method_calls_free (WkMethodCalls *calls)
{
  g_array_unref (calls->threads);
  g_free (calls);
}

static inline Thread *
thread_of (WkMethodCalls *calls, const WkTask *task)
{
  if (G_UNLIKELY (task->utid >= calls->threads->len))
    g_array_set_size (calls->threads, task->utid + 1);
  return &g_array_index (calls->threads, Thread, task->utid);
}

void
wk_handle_method_enter (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  WkMethodCalls *calls = calls_of (builder);
  Thread *thread = thread_of (calls, task);
  guint depth;

  if (G_UNLIKELY (thread->stack == NULL))
    thread->stack = wk_builder_stack (builder, WK_TRACK_THREAD_SLICES, task, 0);
  depth = thread->stack->depth;
  thread->thread_time = record->method.thread_time;
  wk_stack_begin (thread->stack, &builder->sink, record->time, record->method.name,
                  record->method.name, builder->event);
  if (G_UNLIKELY (thread->stack->depth == depth))
    return;
  if (G_UNLIKELY (depth == thread->room))
    {
      thread->room = MAX (8, depth * 2);
      thread->open = g_renew (OpenCall, thread->open, thread->room);
    }
  thread->open[depth] =
      (OpenCall){ record->method.thread_time, calls->n_calls++, record->method.more_calls };
  WK_FILE_WRITER_PUT (calls->extras, WkSliceExtra, (WkSliceExtra){ 0 });
}

static inline void
complete (WkMethodCalls *calls, const Thread *thread, guint depth, WkEventId end_event)
{
  const OpenCall *call = &thread->open[depth];
  const gboolean is_timed = call->thread_time >= 0 && thread->thread_time >= call->thread_time;
  const WkSliceExtra extra = {
    .event = thread->stack->open[depth].event,
    .end_event = end_event,
    .thread_dur = is_timed ? thread->thread_time - call->thread_time : -1,
    .more_calls = call->more_calls,
  };

  wk_file_writer_patch (calls->extras, (guint64) call->number * sizeof extra, &extra, sizeof extra);
}

/* For the open calls from @depth on, whose exits will not come. */
static void
abandon (WkMethodCalls *calls, const Thread *thread, guint depth)
{
  for (; thread->stack != NULL && depth < thread->stack->depth; depth++)
    complete (calls, thread, depth, WK_NONE);
}

void
wk_handle_method_exit (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  Thread *thread = thread_of (calls_of (builder), task);
  WkStack *stack = &task->slices;
  int depth = (int) stack->depth - 1;

  thread->thread_time = record->method.thread_time;
  builder->summary.bounds.end = MAX (builder->summary.bounds.end, record->time);
  if (G_LIKELY (stack->n_dropped == 0))
    {
      if (record->method.name != 0 && depth >= 0 && stack->open[depth].key != record->method.name)
        depth = wk_stack_find (stack, record->method.name);
      if (G_UNLIKELY (depth < 0))
        {
          wk_builder_fault (builder, WK_FAULT_END_WITHOUT_BEGIN);
          return;
        }
      if (G_UNLIKELY ((guint) depth + 1 < stack->depth))
        {
          abandon (builder->methods, thread, depth + 1);
          wk_stack_cut (stack, &builder->sink, depth + 1, record->time);
        }
      complete (builder->methods, thread, depth,
                record->flags & WK_RECORD_SAME_EVENT ? WK_NONE : builder->event);
    }
  wk_stack_end (stack, &builder->sink, record->time);
}

void
wk_handle_method_cut (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  WkMethodCalls *calls = calls_of (builder);

  abandon (calls, thread_of (calls, task), 0);
  wk_stack_cut (&task->slices, &builder->sink, 0, record->time);
}

gboolean
wk_method_calls_finish (WkBuilder *builder, GError **error)
{
  WkMethodCalls *calls = builder->methods;

  if (calls == NULL)
    return TRUE;
  for (WkUtid utid = 0; utid < calls->threads->len; utid++)
    abandon (calls, &g_array_index (calls->threads, Thread, utid), 0);
  return wk_file_writer_redo_checksum (calls->extras, error);
}
