#include "wk-ftrace-tokenizer.h"

#include "wire-stamped.h"
#include "wk-ftrace-compact.h"
#include "wk-ftrace-payload.h"

#define LEAST_GROWTH 4096 /* records */

/* Of the kernel's common flags. */
#define IN_INTERRUPT (0x08 | 0x10)

struct WkFtraceTokenizer
{
  WkFtraceMemo memo;
  WkFtraceReader reader;
  WkStringId switch_name;
  WkStringId waking_name;

  /* Of the bundle that is being read. */
  const WkBundle *bundle;
  const guint8 *start;
  WkFtraceTokens *tokens;
  GArray *names; /* of its compact events */
};

void
wk_ftrace_tokens_empty (WkFtraceTokens *tokens)
{
  if (tokens->notes == NULL)
    tokens->notes = g_array_new (FALSE, FALSE, sizeof (WkFtraceNote));
  g_array_set_size (tokens->notes, 0);
  tokens->records.count = 0;
}

void
wk_ftrace_tokens_clear (WkFtraceTokens *tokens)
{
  wk_records_clear (&tokens->records);
  g_clear_pointer (&tokens->notes, g_array_unref);
}

WkFtraceTokenizer *
wk_ftrace_tokenizer_new (const WkPacketReader *reader, const WkFtrace *ftrace, WkStateLayout layout)
{
  WkFtraceTokenizer *tokenizer = g_aligned_alloc0 (1, sizeof *tokenizer, sizeof (WkMemoEntry));
  WkStringPool *strings = reader->import->strings;

  tokenizer->names = g_array_new (FALSE, FALSE, sizeof (WkStringId));
  tokenizer->switch_name =
      wk_string_pool_add_string (strings, wk_ftrace_type_for (WK_FTRACE_SWITCH)->name);
  tokenizer->waking_name =
      wk_string_pool_add_string (strings, wk_ftrace_type_for (WK_FTRACE_WAKING)->name);
  wk_ftrace_reader_init (&tokenizer->reader, reader, ftrace->described, layout);
  return tokenizer;
}

void
wk_ftrace_tokenizer_free (WkFtraceTokenizer *tokenizer)
{
  g_array_unref (tokenizer->names);
  wk_ftrace_reader_clear (&tokenizer->reader);
  g_aligned_free (tokenizer);
}

static void
note (WkFtraceTokenizer *tokenizer, WkFault fault, guint64 count)
{
  const WkFtraceNote added = { fault, count, tokenizer->bundle->packet_offset };

  if (count > 0)
    g_array_append_val (tokenizer->tokens->notes, added);
}

/* Returns room for @count records, which it does not count yet. */
static inline WkRecord *
make_room (WkRecords *records, gsize count)
{
  if (G_UNLIKELY (records->count + count > records->capacity))
    wk_records_reserve (records, LEAST_GROWTH);
  return records->items + records->count;
}

/* Sets all but the meaning. */
G_ALWAYS_INLINE static inline WkRecord *
stamp (WkRecord *record, guint64 time, guint64 place, gint32 tid)
{
  wk_record_claim_ahead (record);
  record->time = (WkTime) time;
  record->place = place;
  record->tid = tid;
  record->pid = WK_NO_ID;
  return record;
}

/* Makes it a raw event with the kernel's common @flags, or -1. */
G_ALWAYS_INLINE static inline WkRecord *
make_blank (WkRecord *record, guint16 cpu, gint flags)
{
  memset ((guint8 *) record + WK_MEMO_MEANING_AT, 0, sizeof *record - WK_MEMO_MEANING_AT);
  record->cpu = cpu;
  if (flags >= 0)
    record->flags = WK_RECORD_CONTEXT_KNOWN | (flags & IN_INTERRUPT ? WK_RECORD_IN_INTERRUPT : 0);
  return record;
}

static guint64
place_of (const WkFtraceTokenizer *tokenizer, const guint8 *at)
{
  return tokenizer->bundle->place + (at - tokenizer->start);
}

/* Returns FALSE if the event is damaged. @entry, if not NULL, is where the memo may keep it. */
static gboolean
parse_event (WkFtraceTokenizer *tokenizer,
             const WireStamped *event,
             WkMemoEntry *entry,
             WkRecord *record)
{
  WkFtraceHead head = { event->first, event->second };
  WkFault fault;

  if (G_UNLIKELY (!wk_ftrace_read_rest (event->rest, &head) || head.time > WK_TIME_MAX ||
                  head.tid > G_MAXINT32 || head.number == 0))
    {
      note (tokenizer, WK_FAULT_BAD_EVENT, 1);
      return FALSE;
    }
  stamp (record, head.time, place_of (tokenizer, event->start), (gint32) head.tid);
  make_blank (record, tokenizer->bundle->cpu, head.flags);
  fault = wk_ftrace_interpret (&tokenizer->reader, &head, record);
  if (G_UNLIKELY (fault != WK_N_FAULTS))
    {
      record->kind = WK_RECORD_RAW;
      note (tokenizer, fault, 1);
    }
  else if (entry != NULL && wk_ftrace_repeats (&tokenizer->reader, &head))
    wk_memo_entry_keep (entry, event->rest, record);
  return TRUE;
}

G_GNUC_NO_INLINE static void
add_events (WkFtraceTokenizer *tokenizer, const WireStamped *events, gsize count)
{
  WkRecords *records = &tokenizer->tokens->records;
  WkRecord *record = make_room (records, count);
  const guint16 cpu = tokenizer->bundle->cpu;
  const guint8 *start = tokenizer->start;
  const guint64 place = tokenizer->bundle->place;
  WkMemoEntry *entries[WK_FTRACE_GROUP];

  for (gsize i = 0; i < count; i++)
    entries[i] = G_LIKELY (wk_memo_fits (events[i].rest) && events[i].first <= WK_TIME_MAX &&
                           events[i].second <= G_MAXINT32)
                     ? wk_memo_fetch (&tokenizer->memo, events[i].rest)
                     : NULL;
  for (gsize i = 0; i < count; i++)
    if (entries[i] != NULL && wk_memo_entry_holds (entries[i], events[i].rest))
      {
        stamp (record, events[i].first, place + (events[i].start - start),
               (gint32) events[i].second);
        wk_memo_entry_recall (entries[i], record);
        (record++)->cpu = cpu;
      }
    else
      record += parse_event (tokenizer, &events[i], entries[i], record);
  records->count = record - records->items;
}

/* Returns how many of them are damaged. */
static guint
add_compact_events (WkFtraceTokenizer *tokenizer, const WkCompactBatch *batch, guint64 place)
{
  const WkStringId *names = (const WkStringId *) tokenizer->names->data;
  const guint n_names = tokenizer->names->len;
  const guint16 cpu = tokenizer->bundle->cpu;
  WkRecords *records = &tokenizer->tokens->records;
  WkRecord *next = make_room (records, batch->count);
  guint n_damaged = 0;

  for (guint i = 0; i < batch->count; i++)
    {
      const WkCompactEvent event = wk_compact_batch_event (batch, i);
      WkRecord *record;
      WkStringId name;

      if (G_UNLIKELY (event.time > WK_TIME_MAX || event.tid > G_MAXINT32 || event.name >= n_names))
        {
          n_damaged++;
          continue;
        }
      name = names[event.name] & -(guint32) (event.tid != 0);
      record = make_blank (stamp (next++, event.time, place + i, WK_NO_ID), cpu, event.flags);
      record->flags |= WK_RECORD_TASK_IMPLIED;
      if (event.is_switch)
        {
          record->kind = WK_RECORD_SWITCH;
          record->event = tokenizer->switch_name;
          record->sched.prev_state = wk_ftrace_state (&tokenizer->reader, event.prev_state);
          record->sched.next_tid = (gint32) event.tid;
          record->sched.next_comm = name;
          record->sched.next_priority = (gint32) event.priority;
        }
      else
        {
          record->kind = WK_RECORD_WAKING;
          record->event = tokenizer->waking_name;
          record->task.tid = (gint32) event.tid;
          record->task.name = name;
          record->task.target_cpu = wk_ftrace_target_cpu (event.target_cpu);
        }
    }
  records->count = next - records->items;
  return n_damaged;
}

G_GNUC_NO_INLINE static void
add_compact (WkFtraceTokenizer *tokenizer, WireBytes message)
{
  guint64 place = WK_PLACE_COMPACT | place_of (tokenizer, message.at);
  WkCompactBatch batch;
  WkCompact compact;
  WireBytes text;

  wk_compact_init (&compact, message);
  g_array_set_size (tokenizer->names, 0);
  while (wk_compact_next_name (&message, &text))
    {
      const WkStringId name = wk_intern (&tokenizer->reader.strings, wk_span_of_bytes (text));

      g_array_append_val (tokenizer->names, name);
    }
  for (; wk_compact_next (&compact, &batch); place += batch.count)
    compact.n_damaged += add_compact_events (tokenizer, &batch, place);
  note (tokenizer, WK_FAULT_BAD_EVENT, MAX (compact.n_damaged, (guint) !wire_is_empty (message)));
}

static void
add_loss (WkFtraceTokenizer *tokenizer)
{
  WkRecords *records = &tokenizer->tokens->records;
  WkRecord *record = stamp (make_room (records, 1), tokenizer->bundle->first, 0, WK_NO_ID);

  make_blank (record, tokenizer->bundle->cpu, -1)->kind = WK_RECORD_LOST;
  records->count++;
}

void
wk_ftrace_tokenizer_add (WkFtraceTokenizer *tokenizer,
                         const WkBundle *bundle,
                         WireBytes bytes,
                         WkFtraceTokens *tokens)
{
  WireStamped events[WK_FTRACE_GROUP];
  WireField field;

  tokenizer->bundle = bundle;
  tokenizer->start = bytes.at;
  tokenizer->tokens = tokens;
  tokenizer->reader.generation = bundle->generation;
  if (bundle->follows_loss)
    add_loss (tokenizer);
  for (const guint8 *at = bytes.at;; at = bytes.at)
    {
      const gsize count = wire_take_stamped (&bytes, WK_BUNDLE_EVENT, events, WK_FTRACE_GROUP);

      if (count > 0)
        add_events (tokenizer, events, count);
      else if (!wire_next (&bytes, &field))
        break;
      else if (field.number == WK_BUNDLE_EVENT)
        add_events (tokenizer, &(WireStamped){ at, G_MAXUINT64, 0, field.bytes }, 1);
      else if (field.number == WK_BUNDLE_COMPACT)
        add_compact (tokenizer, field.bytes);
    }
}
