/* An event is printed as the kernel would, and read by the rules for text, so that both formats
 * mean the same. Only the most frequent, and those that name symbols or system calls, are read from
 * their fields. */

#include "wk-ftrace-payload.h"

#define BINDER_ONE_WAY 0x1
#define IDLE_EXIT G_MAXUINT32

/* Fields, by event. */
enum
{
  PRINT_TEXT = 2,

  ZERO_FLAG = 1,
  ZERO_NAME,
  ZERO_PID,
  ZERO_VALUE,

  BLOCKED_TID = 1,
  BLOCKED_CALLER,
  BLOCKED_IO_WAIT,

  POWER_STATE = 1,
  POWER_CPU,

  RSS_MEMBER = 1,
  RSS_SIZE,
  RSS_IS_OWN,
  RSS_MEMORY_ID,

  BINDER_ID = 1,
  BINDER_IS_REPLY = 5,
  BINDER_FLAGS = 7,

  WORK_FUNCTION = 2,

  SYSCALL_NUMBER = 1,

  ENTRY_DEPTH = 1,
  ENTRY_FUNCTION,
  EXIT_DEPTH = 2,

  KPROBE_NAME = 1,
  KPROBE_TYPE,
};

guint32
wk_ftrace_work_out_state (WkStateLayout layout, guint64 bits)
{
  return layout == WK_STATE_LAYOUT_UNKNOWN ? WK_STATE_NUMERIC | (guint16) bits
                                           : wk_state_from_bits ((guint16) bits, layout);
}

void
wk_ftrace_reader_init (WkFtraceReader *reader,
                       const WkPacketReader *packets,
                       GHashTable *described,
                       WkStateLayout layout)
{
  reader->described = described;
  reader->symbols = &packets->kernel_symbols;
  reader->architecture = packets->architecture;
  reader->printer = (WkFtracePrinter){ g_string_new (NULL), layout };
  reader->strings.pool = packets->import->strings;
  for (guint bits = 0; bits < G_N_ELEMENTS (reader->states); bits++)
    reader->states[bits] = wk_ftrace_work_out_state (layout, bits);
}

void
wk_ftrace_reader_clear (WkFtraceReader *reader)
{
  g_string_free (reader->printer.text, TRUE);
}

/* On entry the record's kind and track are the rule's. */
typedef gboolean FieldReader (WkFtraceReader *reader, const WireField *fields, WkRecord *record);

static gboolean
read_print (WkFtraceReader *reader, const WireField *fields, WkRecord *record)
{
  return wk_parse_marker_event (&reader->strings, NULL, wk_ftrace_trim (fields[PRINT_TEXT].bytes),
                                record);
}

static gboolean
read_zero (WkFtraceReader *reader, const WireField *fields, WkRecord *record)
{
  const WkFtraceMarker marker = { wk_zero_letter (fields[ZERO_FLAG].value), fields[ZERO_PID].value,
                                  wk_ftrace_trim (fields[ZERO_NAME].bytes),
                                  fields[ZERO_VALUE].value };
  GString *text = reader->printer.text;

  text->len = 0;
  wk_ftrace_print_marker (text, &marker);
  return marker.letter != 0 &&
         wk_parse_marker_event (&reader->strings, NULL,
                                (WkSpan){ text->str, text->str + text->len }, record);
}

static gboolean
read_switch (WkFtraceReader *reader, const WireField *fields, WkRecord *record)
{
  const guint64 prev = fields[WK_SWITCH_PREV_TID].value;
  const guint64 next = fields[WK_SWITCH_NEXT_TID].value;

  record->sched.prev_tid = (gint32) prev;
  record->sched.prev_comm = wk_ftrace_comm (reader, prev, fields[WK_SWITCH_PREV_COMM].bytes);
  record->sched.prev_state = wk_ftrace_state (reader, fields[WK_SWITCH_PREV_STATE].value);
  record->sched.next_tid = (gint32) next;
  record->sched.next_comm = wk_ftrace_comm (reader, next, fields[WK_SWITCH_NEXT_COMM].bytes);
  record->sched.next_priority = (gint32) fields[WK_SWITCH_NEXT_PRIORITY].value;
  return prev <= G_MAXINT32 && next <= G_MAXINT32;
}

static gboolean
read_wakeup (WkFtraceReader *reader, const WireField *fields, WkRecord *record)
{
  const guint64 tid = fields[WK_WAKEUP_TID].value;
  const WireField *cpu = &fields[WK_WAKEUP_TARGET_CPU];

  record->task.tid = (gint32) tid;
  record->task.name = wk_ftrace_comm (reader, tid, fields[WK_WAKEUP_COMM].bytes);
  record->task.target_cpu = cpu->number != 0 ? wk_ftrace_target_cpu (cpu->value) : -1;
  return tid <= G_MAXINT32;
}

/* Returns 0 if the recorder could not name it. */
static WkStringId
symbol (const WkFtraceReader *reader, guint64 iid)
{
  const guint64 key = wk_symbol_key (reader->generation, iid);
  const guint64 name = key != 0 ? wk_id_map_get (reader->symbols, key) : WK_ID_MAP_ABSENT;

  return name != WK_ID_MAP_ABSENT ? name : 0;
}

static WkStringId
symbol_or_address (WkFtraceReader *reader, const WireField *field)
{
  const WkStringId name = symbol (reader, field->value);

  if (name != 0)
    return name;
  g_string_truncate (reader->printer.text, 0);
  wk_ftrace_print_value (&reader->printer, field, WK_STYLE_SYMBOL);
  return wk_intern (&reader->strings, wk_span_of (reader->printer.text->str));
}

static gboolean
read_blocked_reason (WkFtraceReader *reader, const WireField *fields, WkRecord *record)
{
  record->task.tid = (gint32) fields[BLOCKED_TID].value;
  record->task.name = symbol (reader, fields[BLOCKED_CALLER].value);
  record->task.io_wait = fields[BLOCKED_IO_WAIT].value != 0;
  return fields[BLOCKED_TID].value <= G_MAXINT32;
}

static gboolean
read_cpu_counter (WkFtraceReader *reader, const WireField *fields, WkRecord *record)
{
  const guint32 state = fields[POWER_STATE].value;

  record->counter.owner = (gint32) fields[POWER_CPU].value;
  record->counter.integer =
      state == IDLE_EXIT && record->track == WK_TRACK_CPU_IDLE ? -1 : (gint64) state;
  return fields[POWER_CPU].value < WK_MOST_CPUS;
}

static gboolean
read_rss (WkFtraceReader *reader, const WireField *fields, WkRecord *record)
{
  const guint64 member = fields[RSS_MEMBER].value;

  if (member >= G_N_ELEMENTS (reader->rss_names) || wk_rss_counter_name (member) == NULL)
    return FALSE;
  if (reader->rss_names[member] == 0)
    reader->rss_names[member] =
        wk_intern (&reader->strings, wk_span_of (wk_rss_counter_name (member)));
  record->rss.name = reader->rss_names[member];
  record->rss.is_own = fields[RSS_IS_OWN].number == 0 || fields[RSS_IS_OWN].value != 0;
  record->rss.memory_id = (gint64) fields[RSS_MEMORY_ID].value;
  record->rss.bytes = (gint64) fields[RSS_SIZE].value;
  return TRUE;
}

static gboolean
read_binder (WkFtraceReader *reader, const WireField *fields, WkRecord *record)
{
  record->binder.id = (gint64) fields[BINDER_ID].value;
  record->binder.is_reply = fields[BINDER_IS_REPLY].value != 0;
  record->binder.is_one_way = (fields[BINDER_FLAGS].value & BINDER_ONE_WAY) != 0;
  return TRUE;
}

static gboolean
read_work_start (WkFtraceReader *reader, const WireField *fields, WkRecord *record)
{
  record->work.name = symbol_or_address (reader, &fields[WORK_FUNCTION]);
  return TRUE;
}

static gboolean
read_syscall (WkFtraceReader *reader, const WireField *fields, WkRecord *record)
{
  const guint64 number = fields[SYSCALL_NUMBER].value;
  WkStringId rare = 0;
  WkStringId *name =
      number < G_N_ELEMENTS (reader->syscall_names) ? &reader->syscall_names[number] : &rare;

  if (*name == 0)
    {
      g_autofree char *text = wk_syscall_name (reader->architecture, (gint64) number);

      *name = wk_intern (&reader->strings, wk_span_of (text));
    }
  wk_record_syscall (record, record->kind, *name);
  return TRUE;
}

static gboolean
read_call_entry (WkFtraceReader *reader, const WireField *fields, WkRecord *record)
{
  record->kind = WK_RECORD_CALL_BEGIN;
  record->call.name = symbol_or_address (reader, &fields[ENTRY_FUNCTION]);
  record->call.depth = fields[ENTRY_DEPTH].value;
  record->call.duration = -1;
  return fields[ENTRY_DEPTH].value <= G_MAXINT32;
}

static gboolean
read_call_exit (WkFtraceReader *reader, const WireField *fields, WkRecord *record)
{
  record->kind = WK_RECORD_CALL_END;
  record->call.depth = fields[EXIT_DEPTH].value;
  record->call.duration = -1;
  return fields[EXIT_DEPTH].value <= G_MAXINT32;
}

static gboolean
read_kprobe (WkFtraceReader *reader, const WireField *fields, WkRecord *record)
{
  static const WkRecordKind kinds[] = { WK_RECORD_RAW, WK_RECORD_BEGIN, WK_RECORD_END,
                                        WK_RECORD_INSTANT };

  if (fields[KPROBE_TYPE].value >= G_N_ELEMENTS (kinds))
    return FALSE;
  record->kind = kinds[fields[KPROBE_TYPE].value];
  record->section.name = record->section.key =
      wk_intern (&reader->strings, wk_span_of_bytes (fields[KPROBE_NAME].bytes));
  return TRUE;
}

/* By the numbers of wk_ftrace_event_rows. */
static FieldReader *const field_readers[WK_FTRACE_NUMBERS] = {
  [WK_FTRACE_PRINT] = read_print,
  [WK_FTRACE_ZERO] = read_zero,
  [WK_FTRACE_SWITCH] = read_switch,
  [WK_FTRACE_WAKING] = read_wakeup,
  [17] = read_wakeup,  /* sched_wakeup */
  [114] = read_wakeup, /* sched_wakeup_new */
  [18] = read_blocked_reason,
  [11] = read_cpu_counter, /* cpu_frequency */
  [13] = read_cpu_counter, /* cpu_idle */
  [313] = read_rss,
  [50] = read_binder, /* binder_transaction */
  [51] = read_binder, /* binder_transaction_received */
  [58] = read_work_start,
  [329] = read_syscall, /* sys_enter */
  [330] = read_syscall, /* sys_exit */
  [437] = read_call_entry,
  [438] = read_call_exit,
  [542] = read_kprobe,
};

/* Pixel's display drivers give a thread's id for the pid. */
static gboolean
misstates_pid (WkSpan event)
{
  return wk_span_equals (event, "dpu_tracing_mark_write") ||
         wk_span_equals (event, "panel_write_generic");
}

static WkFault
read_as_text (WkFtraceReader *reader, const WkFtraceEvent *event, WkRecord *record)
{
  const WkFtraceType *type = event->type != NULL ? event->type : event->known;
  const WkEventRule *rule = type != NULL ? type->rule : wk_event_rule_for (event->name);
  const gboolean is_marker = wk_ftrace_is_marker (event->name);
  GString *text = reader->printer.text;

  if (rule->parse == wk_parse_unknown_event && !is_marker)
    return WK_N_FAULTS;
  text->len = 0;
  record->kind = rule->kind;
  record->track = rule->track;
  if (!wk_ftrace_print (&reader->printer, event) ||
      !(is_marker ? wk_parse_marker_event : rule->parse) (
          &reader->strings, rule, (WkSpan){ text->str, text->str + text->len }, record))
    return is_marker ? WK_FAULT_BAD_MARKER : WK_FAULT_BAD_PAYLOAD;
  if (record->kind >= WK_RECORD_BEGIN && record->kind <= WK_RECORD_INSTANT &&
      misstates_pid (event->name))
    record->section.pid = 0;
  return WK_N_FAULTS;
}

/* A symbol's number means another in the next generation; sizes and ids seldom come twice. */
static gboolean
reads_the_unrepeatable (FieldReader *read)
{
  return read == read_blocked_reason || read == read_work_start || read == read_call_entry ||
         read == read_rss || read == read_binder;
}

static void
meet_kind (WkFtraceReader *reader, guint32 number)
{
  const WkFtraceType *type = wk_ftrace_type_for (number);

  if (type == NULL)
    return;
  reader->kinds[number].type = type;
  reader->kinds[number].name = wk_intern (&reader->strings, wk_span_of (type->name));
  reader->kinds[number].has_meaning = field_readers[number] != NULL ||
                                      type->rule->parse != wk_parse_unknown_event ||
                                      wk_ftrace_is_marker (wk_span_of (type->name));
  reader->kinds[number].repeats =
      reader->kinds[number].has_meaning && !reads_the_unrepeatable (field_readers[number]);
}

WkFault
wk_ftrace_interpret (WkFtraceReader *reader, const WkFtraceHead *head, WkRecord *record)
{
  const guint32 number = head->number < WK_FTRACE_NUMBERS ? head->number : 0;
  WireField fields[WK_FTRACE_FORMAT_FIELDS];
  const WkFtraceType *type;
  WkFtraceEvent event;

  if (G_UNLIKELY (reader->kinds[number].name == 0))
    meet_kind (reader, number);
  type = reader->kinds[number].type;
  record->event = reader->kinds[number].name;
  if (type != NULL && !reader->kinds[number].has_meaning)
    return WK_N_FAULTS;
  if (type != NULL && field_readers[number] != NULL)
    {
      record->kind = type->rule->kind;
      record->track = type->rule->track;
      if (wire_read (head->message, fields, WK_FTRACE_FORMAT_FIELDS) &&
          field_readers[number](reader, fields, record))
        return WK_N_FAULTS;
      return number == WK_FTRACE_PRINT || number == WK_FTRACE_ZERO ? WK_FAULT_BAD_MARKER
                                                                   : WK_FAULT_BAD_PAYLOAD;
    }

  if (number == 0)
    type = g_hash_table_lookup (reader->described, GUINT_TO_POINTER (head->number));
  wk_ftrace_event_init (&event, head, type);
  if (record->event == 0)
    record->event = wk_intern (&reader->strings, event.name);
  return read_as_text (reader, &event, record);
}
