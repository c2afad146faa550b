/* Wakeline's own part of wakeline-dat, with no damaged input for the libraries: the repair of a cut
 * file, a print format, and a record's line. Their input is the format's text, a NUL and a record.
 */

#include <fcntl.h>
#include <unistd.h>

#include "fuzz.h"
#include "wk-dat-repair.h"
#include "wk-dat-stream.h"
#include "wk-event-printer.h"
#include "wk-print-format.h"

#define LINE_SIZE 200

/* Its arguments are of every kind that Wakeline compiles. */
static const char event_format[] =
    "name: e\nID: 1\nformat:\n"
    "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
    "\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n"
    "\tfield:unsigned char common_preempt_count;\toffset:3;\tsize:1;\tsigned:0;\n"
    "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n"
    "\tfield:int a;\toffset:2;\tsize:4;\tsigned:1;\n"
    "\tfield:u64 b;\toffset:6;\tsize:8;\tsigned:0;\n"
    "\tfield:u16 list[2];\toffset:14;\tsize:4;\tsigned:0;\n"
    "\tfield:char comm[4];\toffset:18;\tsize:4;\tsigned:1;\n"
    "\tfield:__data_loc char[] name;\toffset:22;\tsize:4;\tsigned:1;\n"
    "\tfield:__rel_loc char[] near;\toffset:26;\tsize:4;\tsigned:1;\n"
    "\tfield:char buf[];\toffset:30;\tsize:0;\tsigned:1;\n\n"
    "print fmt: \"\", REC->a, REC->b, REC->list[1], (s8)REC->a, REC->b << REC->a, "
    "REC->a * REC->b, REC->a < 0 ? ~REC->a : REC->b >> REC->a, REC->comm, __get_str(name), "
    "__get_rel_str(near), REC->buf, REC->a ? \"yes\" : \"no\", "
    "__print_symbolic(REC->a, { 0, \"none\" }, { 1, \"one\" }), "
    "__print_flags(REC->b, \"|\", { 1, \"R\" }, { 6, \"W\" })\n";

static struct tep_event *
example_event (void)
{
  static struct tep_event *event;

  if (event == NULL)
    tep_parse_format (tep_alloc (), &event, event_format, strlen (event_format), "test");
  g_assert_nonnull (event->print_fmt.args);
  return event;
}

static void
print (const guint8 *data, gsize size)
{
  struct tep_event *event = example_event ();
  g_autofree char *text = g_strndup ((const char *) data, size);
  g_autofree char *out = g_malloc (LINE_SIZE);
  const gsize skipped = MIN (strlen (text) + 1, size);
  const struct tep_record record = { .data = (void *) (data + skipped),
                                     .size = (int) (size - skipped) };

  for (const struct tep_print_arg *args = event->print_fmt.args; args != NULL; args = args->next)
    {
      g_autoptr (WkPrintFormat) format = wk_print_format_new (event, text, args);
      WkPrintout line = { out, out + LINE_SIZE };

      if (format != NULL)
        wk_print_format_print (format, &record, &line);
      g_assert_null (memchr (out, '\n', line.at - out));
    }
}

static void
print_line (const guint8 *data, gsize size)
{
  static WkEventPrinter *printers[2];
  const gboolean counts_ticks = size % 2 != 0;
  const gsize room = 1 + data[size - 1] % LINE_SIZE;
  g_autofree char *out = g_malloc (room);
  WkPrintout line = { out, out + room };
  struct tep_record record = { .data = (void *) data,
                               .size = (int) size,
                               .cpu = data[size - 2],
                               .missed_events = (gint8) data[size - 3] };

  memcpy (&record.ts, data + size - sizeof record.ts, sizeof record.ts);
  if (printers[counts_ticks] == NULL)
    printers[counts_ticks] = wk_event_printer_new (example_event ()->tep, counts_ticks);
  wk_event_printer_print (printers[counts_ticks], &record, &line);
  g_assert_true (record.missed_events != 0 || memchr (out, '\n', line.at - out) == NULL);
}

static void
repair (const guint8 *data, gsize size)
{
  g_autofree char *path = fuzz_write ("trace", data, size);
  const int fd = open (path, O_RDONLY | O_CLOEXEC);
  const int repaired = wk_dat_repair_cut (fd);

  if (repaired >= 0)
    close (repaired);
  close (fd);
}

void
fuzz_dat_parts (const guint8 *data, gsize size)
{
  if (wk_dat_detect (data, size))
    repair (data, size);
  else if (size <= LINE_SIZE)
    print (data, size);
  if (size >= WK_RECORD_HEADER_SIZE && size <= LINE_SIZE)
    print_line (data, size);
}
