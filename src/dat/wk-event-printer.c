#include "wk-event-printer.h"

#include "wk-print-format.h"

#define NANOSECONDS_PER_SECOND 1000000000
#define NANOSECOND_DIGITS 9
#define CPU_DIGITS 3
#define TASK_WIDTH 16
#define MAX_FIELDS 4

/* Bits of common_flags that libtraceevent has no name for. */
#define FLAG_PREEMPT_RESCHED 0x20
#define FLAG_NMI 0x40
#define FLAG_BH_OFF 0x80

/* The kernel prints these events of its own without their print formats. The first row whose
 * fields the event has is used. */
static const struct
{
  const char *event;
  const char *format;
  const char *fields[MAX_FIELDS];
} tracer_events[] = {
  { "print", "tracing_mark_write: %s", { "buf" } },
  { "function", "%ps <-%ps", { "ip", "parent_ip" } },
  { "funcgraph_entry", "funcgraph_entry: func=%ps depth=%d", { "func", "depth" } },
  { "funcgraph_exit",
    "funcgraph_exit: func=%ps depth=%d calltime=%llu rettime=%llu",
    { "func", "depth", "calltime", "rettime" } },
  { "funcgraph_exit", "funcgraph_exit: func=%ps depth=%d", { "func", "depth" } },
};

/* Those of trace_printk (), which go by the name of the function that called it. */
static const char *const nameless_events[] = { "bprint", "bputs", NULL };

typedef struct
{
  struct tep_event *event; /* NULL for an id that the file has no format for */
  WkPrintFormat *format;   /* NULL for one that is left to libtraceevent */
  gboolean needs_name;
} EventType;

struct WkEventPrinter
{
  struct tep_handle *tep;
  gboolean counts_ticks;
  struct trace_seq scratch;
  EventType *types[G_MAXUINT16 + 1]; /* by id, made on first use */
};

WkEventPrinter *
wk_event_printer_new (struct tep_handle *tep, gboolean counts_ticks)
{
  WkEventPrinter *printer = g_new0 (WkEventPrinter, 1);

  printer->tep = tep;
  printer->counts_ticks = counts_ticks;
  trace_seq_init (&printer->scratch);
  return printer;
}

void
wk_event_printer_free (WkEventPrinter *printer)
{
  for (gsize id = 0; id < G_N_ELEMENTS (printer->types); id++)
    if (printer->types[id] != NULL)
      {
        g_clear_pointer (&printer->types[id]->format, wk_print_format_free);
        g_free (printer->types[id]);
      }
  trace_seq_destroy (&printer->scratch);
  g_free (printer);
}

static WkPrintFormat *
compile_tracer_event (struct tep_event *event)
{
  WkPrintFormat *format = NULL;

  for (gsize row = 0; row < G_N_ELEMENTS (tracer_events) && format == NULL; row++)
    {
      struct tep_print_arg args[MAX_FIELDS];

      if (!g_str_equal (event->name, tracer_events[row].event))
        continue;
      for (gsize i = 0; i < MAX_FIELDS; i++)
        args[i] = (struct tep_print_arg){ .next = i + 1 < MAX_FIELDS ? &args[i + 1] : NULL,
                                          .type = TEP_PRINT_FIELD,
                                          .field.name = (char *) tracer_events[row].fields[i] };
      format = wk_print_format_new (event, tracer_events[row].format, args);
    }
  return format;
}

static EventType *
event_type_new (struct tep_event *event)
{
  EventType *type = g_new0 (EventType, 1);

  type->event = event;
  if (event == NULL)
    return type;

  if ((event->flags & TEP_EVENT_FL_ISFTRACE) != 0)
    {
      type->format = compile_tracer_event (event);
      if (type->format != NULL || g_strv_contains (nameless_events, event->name))
        return type;
    }

  type->needs_name = TRUE;
  if (event->print_fmt.format != NULL && (event->flags & TEP_EVENT_FL_FAILED) == 0)
    type->format = wk_print_format_new (event, event->print_fmt.format, event->print_fmt.args);
  return type;
}

static void
print_lost (const struct tep_record *record, WkPrintout *line)
{
  char text[sizeof "CPU: [LOST  EVENTS]\n" + 2 * WK_PRINTOUT_DIGITS];
  int length = record->missed_events > 0
                   ? g_snprintf (text, sizeof text, "CPU:%d [LOST %lld EVENTS]\n", record->cpu,
                                 record->missed_events)
                   : g_snprintf (text, sizeof text, "CPU:%d [LOST EVENTS]\n", record->cpu);

  wk_printout_add (line, text, length);
}

static void
print_task (const WkEventPrinter *printer, struct tep_record *record, WkPrintout *line)
{
  int tid = tep_data_pid (printer->tep, record);
  const char *name = tep_data_comm_from_pid (printer->tep, tid);

  wk_printout_pad (line, ' ', TASK_WIDTH - (gssize) strnlen (name, TASK_WIDTH));
  wk_printout_add_text (line, name, TASK_WIDTH);
  wk_printout_add_char (line, '-');
  wk_printout_add_decimal (line, (guint) tid, 0);
  wk_printout_add (line, " [", strlen (" ["));
  wk_printout_add_decimal (line, (guint) record->cpu, CPU_DIGITS);
  wk_printout_add (line, "] ", strlen ("] "));
}

/* Picks from @letters by two bits of @flags: neither, the first, the second, both. */
static char
pick (const char *letters, int flags, int first, int second)
{
  return letters[((flags & first) != 0) + 2 * ((flags & second) != 0)];
}

static void
print_flags (const WkEventPrinter *printer, struct tep_record *record, WkPrintout *line)
{
  static const char depths[] = ".123456789abcdef";
  int flags = tep_data_flags (printer->tep, record);
  guint8 counts = (guint8) tep_data_preempt_count (printer->tep, record);
  const char text[] = {
    pick (".dbD", flags, TRACE_FLAG_IRQS_OFF, FLAG_BH_OFF),
    pick (".npN", flags, TRACE_FLAG_NEED_RESCHED, FLAG_PREEMPT_RESCHED),
    pick ((flags & FLAG_NMI) != 0 ? "zZzZ" : ".hsH", flags, TRACE_FLAG_HARDIRQ, TRACE_FLAG_SOFTIRQ),
    depths[counts & 0xf],
    depths[counts >> 4],
    ' ',
  };

  wk_printout_add (line, text, sizeof text);
}

static void
print_time (const WkEventPrinter *printer, guint64 time, WkPrintout *line)
{
  if (printer->counts_ticks)
    wk_printout_add_decimal (line, time, 0);
  else
    {
      wk_printout_add_decimal (line, time / NANOSECONDS_PER_SECOND, 0);
      wk_printout_add_char (line, '.');
      wk_printout_add_decimal (line, time % NANOSECONDS_PER_SECOND, NANOSECOND_DIGITS);
    }
  wk_printout_add (line, ": ", strlen (": "));
}

static void
print_with_library (WkEventPrinter *printer,
                    const struct tep_event *event,
                    struct tep_record *record,
                    WkPrintout *line)
{
  gboolean has_format = (event->flags & TEP_EVENT_FL_FAILED) == 0;
  const char *text;

  trace_seq_reset (&printer->scratch);
  tep_print_event (printer->tep, &printer->scratch, record, "%s",
                   has_format ? TEP_PRINT_INFO : TEP_PRINT_INFO_RAW);
  trace_seq_terminate (&printer->scratch);
  text = printer->scratch.buffer;
  wk_printout_add_text (line, text + strspn (text, " \t"), G_MAXSIZE);
}

void
wk_event_printer_print (WkEventPrinter *printer, struct tep_record *record, WkPrintout *line)
{
  guint16 id = (guint16) tep_data_type (printer->tep, record);
  const EventType *type;

  if (printer->types[id] == NULL)
    printer->types[id] = event_type_new (tep_find_event (printer->tep, id));
  type = printer->types[id];

  if (record->missed_events != 0)
    print_lost (record, line);
  print_task (printer, record, line);
  print_flags (printer, record, line);
  print_time (printer, record->ts, line);

  if (type->event == NULL)
    {
      wk_printout_add_text (line, "unknown_event: id=", G_MAXSIZE);
      wk_printout_add_decimal (line, id, 0);
      return;
    }
  if (type->needs_name)
    {
      wk_printout_add_text (line, type->event->name, G_MAXSIZE);
      wk_printout_add (line, ": ", strlen (": "));
    }
  if (type->format != NULL)
    wk_print_format_print (type->format, record, line);
  else
    print_with_library (printer, type->event, record, line);
}
