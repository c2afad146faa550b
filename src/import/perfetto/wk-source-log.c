/* Android's log. Each line has its own time, on the wall clock. */

#include <glib/gi18n.h>

#include "wk-source-kit.h"

#define PACKET_LOG 39

enum
{
  LOG_LINE = 1,
  LOG_STATS,
  STATS_FAILED = 2,
};

enum
{
  LINE_BUFFER = 1,
  LINE_PID,
  LINE_TID,
  LINE_UID,
  LINE_TIME,
  LINE_TAG,
  LINE_PRIORITY,
  LINE_MESSAGE,
  LINE_ARGUMENT,
  N_LINE_FIELDS
};

enum
{
  ARGUMENT_NAME = 1,
  ARGUMENT_INTEGER,
  ARGUMENT_REAL,
  ARGUMENT_TEXT,
  N_ARGUMENT_FIELDS
};

/* A line of the binary event log has values instead of a text. */
static WkStringId
spell_out (const WkPacket *packet, WireBytes line, WireBytes message)
{
  g_autoptr (GString) text =
      g_string_new_len ((const char *) message.at, (gssize) wire_size (message));
  WireField fields[N_ARGUMENT_FIELDS];
  char real[G_ASCII_DTOSTR_BUF_SIZE];
  WireField argument;

  while (wire_next_numbered (&line, LINE_ARGUMENT, &argument))
    {
      wire_read (argument.bytes, fields, N_ARGUMENT_FIELDS);
      if (text->len > 0)
        g_string_append_c (text, ' ');
      if (fields[ARGUMENT_NAME].number != 0)
        g_string_append_printf (text, "%.*s=", WK_TEXT_OF (fields[ARGUMENT_NAME].bytes));
      if (fields[ARGUMENT_TEXT].number != 0)
        g_string_append_printf (text, "\"%.*s\"", WK_TEXT_OF (fields[ARGUMENT_TEXT].bytes));
      else if (fields[ARGUMENT_INTEGER].number != 0)
        g_string_append_printf (text, "%" G_GINT64_FORMAT, (gint64) fields[ARGUMENT_INTEGER].value);
      else if (fields[ARGUMENT_REAL].number != 0)
        g_string_append (
            text, g_ascii_formatd (real, sizeof real, "%.7g", wire_real (fields[ARGUMENT_REAL])));
    }
  return wk_packet_literal (packet, text->str);
}

static gboolean
read_line (const WkPacket *packet, WireBytes line)
{
  WkRecord record = wk_packet_record (packet, wk_packet_literal (packet, "log"), line);
  WireField fields[N_LINE_FIELDS];
  guint64 priority;

  if (!wire_read (line, fields, N_LINE_FIELDS))
    return FALSE;
  if (!wk_packet_convert (packet, WK_CLOCK_ID_REALTIME, fields[LINE_TIME].value, &record.time))
    return TRUE;
  if ((gint32) fields[LINE_TID].value > 0)
    {
      record.tid = (gint32) fields[LINE_TID].value;
      record.pid = (gint32) fields[LINE_PID].value > 0 ? (gint32) fields[LINE_PID].value : WK_NO_ID;
      wk_packet_note_uid (packet, record.pid, fields[LINE_UID].value);
    }
  priority = fields[LINE_PRIORITY].value;
  record.kind = WK_RECORD_LOG;
  record.log.priority =
      priority == 0 ? WK_LOG_INFO : CLAMP (priority, WK_LOG_VERBOSE, WK_LOG_FATAL);
  record.log.tag = wk_packet_string (packet, fields[LINE_TAG].bytes);
  record.log.message = fields[LINE_ARGUMENT].number != 0
                           ? spell_out (packet, line, fields[LINE_MESSAGE].bytes)
                           : wk_packet_string (packet, fields[LINE_MESSAGE].bytes);
  wk_packet_add (packet, &record);
  return TRUE;
}

static gboolean
read_log (WkPacket *packet)
{
  guint64 *n_failed = packet->state; /* each report counts from the start */
  const WireField stats = wire_find (packet->payload, LOG_STATS);

  if (stats.number != 0)
    *n_failed = wire_find (stats.bytes, STATS_FAILED).value;
  return wk_packet_read_each (packet, packet->payload, LOG_LINE, read_line);
}

static gpointer
new_count (void)
{
  return g_new0 (guint64, 1);
}

static void
finish (WkPacket *packet)
{
  wk_packet_count (packet, WK_FAULT_PACKETS_LOST, *(guint64 *) packet->state,
                   N_ ("Lines of the log that the recorder could not read"));
}

static void
show_argument (WkFieldView *view, const char *prefix, const WireField *field)
{
  WireField fields[N_ARGUMENT_FIELDS];
  g_autofree char *key = NULL;

  wire_read (field->bytes, fields, N_ARGUMENT_FIELDS);
  key = g_strdup_printf ("%s.%.*s", prefix, WK_TEXT_OF (fields[ARGUMENT_NAME].bytes));
  if (fields[ARGUMENT_INTEGER].number != 0)
    wk_view_integer (view, key, (gint64) fields[ARGUMENT_INTEGER].value);
  else if (fields[ARGUMENT_REAL].number != 0)
    wk_view_real (view, key, wire_real (fields[ARGUMENT_REAL]));
  else
    wk_view_text (view, key, fields[ARGUMENT_TEXT].bytes);
}

static const char *const buffers[] = { "main",  "radio", "events",   "system",
                                       "crash", "stats", "security", "kernel" };

static const WkSchema line[] = {
  { LINE_BUFFER, "buffer", WK_ENUM (buffers) },
  { LINE_PID, "pid" },
  { LINE_TID, "tid" },
  { LINE_UID, "uid" },
  { LINE_TIME, "realtime_ns", WK_FIELD_UINT },
  { LINE_TAG, "tag", WK_FIELD_STRING },
  { LINE_PRIORITY, "prio" },
  { LINE_MESSAGE, "msg", WK_FIELD_STRING },
  { LINE_ARGUMENT, "args", .show = show_argument },
  { 0 },
};

static const WkSchema lines[] = {
  { LOG_LINE, "events", WK_FIELD_MESSAGE, TRUE, line },
  { 0 },
};

const WkDataSource wk_source_log = {
  .name = "android.log",
  .kinds = { { PACKET_LOG, read_log, lines } },
  .new_state = new_count,
  .finish = finish,
  .free_state = g_free,
};
