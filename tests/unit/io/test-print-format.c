/* Compiled print formats against libtraceevent, on random records. */

#include <trace-cmd.h>

#include "wk-dat-writer.h"
#include "wk-print-format.h"
#include "wk-test.h"

#define RECORD_SIZE 4096
#define TEXT_OFFSET 4000
#define RECORDS_PER_FORMAT 20

/* No sign bit is set, because libtraceevent does not extend one. */
static void
fill_field (GRand *random, const struct tep_format_field *field, guint8 *data)
{
  guint8 *at = data + field->offset;
  guint32 location = GUINT32_TO_LE (TEXT_OFFSET | sizeof "text" << 16);

  if (field->offset + field->size >= TEXT_OFFSET)
    return;
  if ((field->flags & TEP_FIELD_IS_DYNAMIC) != 0)
    memcpy (at, &location, sizeof location);
  else if ((field->flags & TEP_FIELD_IS_ARRAY) != 0)
    for (int i = 0; i < field->size; i++)
      at[i] = (guint8) g_rand_int_range (random, 'a', 'z');
  else if (g_rand_boolean (random))
    at[0] = (guint8) g_rand_int_range (random, 0, 10);
  else
    for (int i = 0; i < MIN (field->size, 2); i++)
      at[i] = (guint8) g_rand_int_range (random, 1, G_MAXINT8);
}

static void
compare_once (GRand *random, struct tep_event *event, const WkPrintFormat *format)
{
  guint8 data[RECORD_SIZE] = { event->id & 0xff, event->id >> 8 };
  struct tep_record record = { .data = data, .size = sizeof data };
  char text[RECORD_SIZE];
  WkPrintout line = { text, text + sizeof text - 1 };
  g_autoptr (GString) expected = NULL;
  struct trace_seq library;

  memcpy (data + TEXT_OFFSET, "text", sizeof "text");
  for (const struct tep_format_field *field = event->format.fields; field != NULL;
       field = field->next)
    fill_field (random, field, data);

  wk_print_format_print (format, &record, &line);
  *line.at = '\0';
  trace_seq_init (&library);
  tep_print_event (event->tep, &library, &record, "%s", TEP_PRINT_INFO);
  expected = g_string_new (library.buffer);
  trace_seq_destroy (&library);

  g_string_replace (expected, "(nil)", "0x0", 0);
  assert_string_equal (text, g_strdelimit (expected->str, "\n\t", ' '));
}

/* Returns how many formats were compared. Those that match @left_out are not. */
static int
compare_all (struct tep_handle *tep, const char *left_out)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  int compared = 0;

  for (int i = 0; i < tep_get_events_count (tep); i++)
    {
      struct tep_event *event = tep_get_event (tep, i);
      g_autoptr (WkPrintFormat) format = NULL;

      if ((event->flags & TEP_EVENT_FL_FAILED) == 0 &&
          !g_regex_match_simple (left_out, event->print_fmt.format, 0, 0))
        format = wk_print_format_new (event, event->print_fmt.format, event->print_fmt.args);
      for (int record = 0; format != NULL && record < RECORDS_PER_FORMAT; record++)
        compare_once (random, event, format);
      compared += format != NULL;
    }
  return compared;
}

static void
each_operator_and_conversion_prints_as_in_libtraceevent (void **state)
{
  static const char *const prints[] = {
    "\"%d %u %x %ld %llx %hu\", REC->a, REC->a, REC->a, REC->b, REC->b, REC->b",
    "\"%05d|%-7u|%9lx|%8s|%-8s|\", REC->a, REC->a, REC->b, REC->name, __get_str(path)",
    "\"%lx %lx %lx\", REC->a | REC->b, REC->a & ~REC->b, (REC->a << 3) + (REC->b >> 1) * 5 - 1",
    "\"%d%d%d%d\", REC->a < REC->b, REC->a <= REC->b, REC->a > REC->b, REC->a >= REC->b",
    "\"%d%d%d%d\", REC->a == REC->b, REC->a != REC->b, REC->a && !REC->b, REC->a || REC->b",
    "\"%u %s\", (u8) REC->b, REC->a & 1 ? \"odd\" : REC->name",
    "\"%s\", __print_flags(REC->a, \"|\", { 1, \"A\" }, { 6, \"BC\" }, { 2, \"B\" })",
    "\"%s\", __print_symbolic(REC->a, { 0, \"ZERO\" }, { 1 << 1, \"TWO\" })",
  };
  static const char *const fields[] = {
    WK_DAT_FIELD ("unsigned short common_type", 0, 2, 0),
    WK_DAT_FIELD ("int a", 8, 4, 1) WK_DAT_FIELD ("long b", 16, 8, 1),
    WK_DAT_FIELD ("char name[6]", 24, 6, 1) WK_DAT_FIELD ("__data_loc char[] path", 32, 4, 1),
  };
  struct tep_handle *tep = tep_alloc ();

  tep_set_long_size (tep, sizeof (guint64));
  for (gsize i = 0; i < G_N_ELEMENTS (prints); i++)
    {
      g_autofree char *text =
          g_strdup_printf ("name: e\nID: %zu\nformat:\n%s\n%s%s\nprint fmt: %s\n", i + 1, fields[0],
                           fields[1], fields[2], prints[i]);

      assert_int_equal (tep_parse_event (tep, text, strlen (text), "test"), 0);
    }
  assert_int_equal (compare_all (tep, "^$"), G_N_ELEMENTS (prints));
  tep_free (tep);
}

static void
most_formats_of_a_real_kernel_compile_and_print_as_in_libtraceevent (void **state)
{
  const char *shared = g_getenv ("WK_SHARED");
  struct tracecmd_input *file;
  char path[PATH_MAX];

  if (shared == NULL || !g_file_test (shared, G_FILE_TEST_IS_DIR))
    skip ();

  g_snprintf (path, sizeof path, "%s/corpus/stalls/v7.dat", shared);
  file = tracecmd_open (path, TRACECMD_FL_LOAD_NO_PLUGINS);
  assert_non_null (file);
  /* libtraceevent does not know %c, and does not pad a symbolic value that has no name. */
  assert_true (compare_all (tracecmd_get_tep (file), "%c|%-[0-9]+s") >
               tep_get_events_count (tracecmd_get_tep (file)) * 3 / 4);
  tracecmd_close (file);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (each_operator_and_conversion_prints_as_in_libtraceevent),
    cmocka_unit_test (most_formats_of_a_real_kernel_compile_and_print_as_in_libtraceevent),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
