/* Ties the ends of arrows to spans. Which span a flow means depends on ends that come after it, so
 * flows wait in a file, and are bound while the spans are nested. */

#include "wk-spans-private.h"

static guint32
keep_range (WkSpans *spans, WkOpenSpan *open)
{
  if (open->range == WK_NONE)
    {
      open->range = wk_file_writer_size (&spans->ranges) / sizeof (WkRange);
      WK_FILE_WRITER_PUT (&spans->ranges, WkRange, (WkRange){ open->start, WK_SPAN_NO_END });
    }
  return open->range;
}

/* A call that is shorter than the clock's tick holds nothing by its times. That a flow is its own
 * shows only in the order: it comes straight after. */
static gboolean
follows_empty_span (const WkSpans *spans, const WkTask *task, WkTime time)
{
  const WkPairedSpan *span = wk_span_file_peek (&spans->file, spans->touched);

  return span != NULL && task != NULL && span->strand == task->strand && span->start == time &&
         span->end == time && span->end_event == WK_NONE;
}

void
wk_handle_flow (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  WkSpans *spans = builder->spans;
  WkOpenSpan *top = task != NULL ? wk_strand_top (wk_strand_at (spans, task->strand)) : NULL;
  WkWaitingFlow flow = {
    .time = record->time,
    .id = record->flow.id,
    .event = builder->event,
    .utid = task != NULL ? task->utid : WK_NONE,
    .span = top != NULL ? top->id : WK_NONE,
    .role = record->flow.role,
    .binding = record->flow.binding,
  };

  if (flow.binding == WK_FLOW_ATTACHED)
    flow.span = spans->touched_by == builder->event ? spans->touched : WK_NONE;
  else if (flow.binding == WK_FLOW_ENCLOSING && follows_empty_span (spans, task, flow.time))
    {
      flow.binding = WK_FLOW_ATTACHED;
      flow.span = spans->touched;
    }
  else if (flow.binding == WK_FLOW_ENCLOSING && top != NULL)
    flow.range = keep_range (spans, top);
  WK_FILE_WRITER_PUT (&spans->flows, WkWaitingFlow, flow);
}

static void
add_arrow (WkSpans *spans, WkSpanId from, WkSpanId to)
{
  const WkSpanId pair[] = { from, to };

  if (from != to)
    wk_file_writer_append (&spans->arrows, pair, sizeof pair);
}

static void
await_next (WkSpans *spans, WkStrand *strand, WkTime time, WkSpanId from)
{
  if (strand->first != WK_NONE && strand->first_start == time)
    {
      add_arrow (spans, from, strand->first);
      return;
    }
  if (strand->awaiting == NULL)
    strand->awaiting = g_array_new (FALSE, FALSE, sizeof (WkSpanId));
  g_array_append_val (strand->awaiting, from);
}

void
wk_flows_end_awaiting (WkSpans *spans, WkStrand *strand)
{
  for (guint i = 0; i < strand->awaiting->len; i++)
    add_arrow (spans, g_array_index (strand->awaiting, WkSpanId, i), strand->first);
  g_array_set_size (strand->awaiting, 0);
}

/* Returns FALSE if it leads nowhere. */
static gboolean
try_to_bind (WkBuilder *builder, WkNesting *nesting, const WkWaitingFlow *flow)
{
  WkSpans *spans = builder->spans;
  const WkTask *task =
      flow->utid != WK_NONE ? g_ptr_array_index (builder->tasks, flow->utid) : NULL;
  const guint32 strand = task != NULL ? task->strand : 0;
  const gboolean leaves = flow->role == WK_FLOW_START || flow->role == WK_FLOW_STEP;
  const guint64 from = flow->role == WK_FLOW_END ? wk_id_map_take (&spans->origins, flow->id)
                                                 : wk_id_map_get (&spans->origins, flow->id);
  WkSpanId span = flow->span;

  if (!leaves && from == WK_ID_MAP_ABSENT)
    return FALSE;
  if (flow->binding == WK_FLOW_NEXT && strand != 0)
    {
      await_next (spans, wk_strand_at (spans, strand), flow->time, from);
      return TRUE;
    }
  if (flow->binding == WK_FLOW_ENCLOSING && strand != 0)
    span = wk_nesting_find_holder (nesting, strand, flow);
  if (span == WK_NONE)
    {
      if (flow->role == WK_FLOW_START)
        wk_id_map_take (&spans->origins, flow->id);
      return FALSE;
    }
  if (flow->role != WK_FLOW_START && from != WK_ID_MAP_ABSENT)
    add_arrow (spans, from, span);
  if (leaves)
    wk_id_map_set (&spans->origins, flow->id, span);
  return TRUE;
}

static void
bind_or_count (WkBuilder *builder, WkNesting *nesting, const WkWaitingFlow *flow)
{
  if (!try_to_bind (builder, nesting, flow))
    wk_summary_count (&builder->summary, WK_FAULT_FLOW_UNMATCHED, 1, flow->event);
}

/* Of one time, a file may give an arrow's end before its start, so such an end goes last. */
void
wk_flows_bind (WkBuilder *builder, WkNesting *nesting, const WkWaitingFlow *flows, gsize count)
{
  g_autoptr (GPtrArray) early = NULL;

  for (gsize i = 0; i < count; i++)
    if (count == 1 || flows[i].role == WK_FLOW_START ||
        wk_id_map_get (&builder->spans->origins, flows[i].id) != WK_ID_MAP_ABSENT)
      bind_or_count (builder, nesting, &flows[i]);
    else
      {
        if (early == NULL)
          early = g_ptr_array_new ();
        g_ptr_array_add (early, (gpointer) &flows[i]);
      }
  for (guint i = 0; early != NULL && i < early->len; i++)
    bind_or_count (builder, nesting, g_ptr_array_index (early, i));
}

void
wk_flows_finish (WkBuilder *builder)
{
  WkSpans *spans = builder->spans;

  for (guint32 i = 1; i < spans->n_strands; i++)
    {
      const GArray *awaiting = wk_strand_at (spans, i)->awaiting;

      if (awaiting != NULL && awaiting->len > 0)
        wk_summary_count (&builder->summary, WK_FAULT_FLOW_UNMATCHED, awaiting->len, WK_NONE);
    }
  wk_id_map_clear (&spans->origins);
}
