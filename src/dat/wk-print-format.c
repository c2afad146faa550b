#include "wk-print-format.h"

#define MAX_WIDTH 256

/* Conversions that printf () has no letter for. */
#define FUNCTION 'f'        /* %ps */
#define FUNCTION_OFFSET 'F' /* %pS */

/* Some text, and the conversion after it. The last step has no conversion. */
typedef struct
{
  GString *text;
  WkExpression *argument;
  char conversion;
  guint size; /* of a number, in bytes */
  int width;
  gboolean pad_with_zeros;
  gboolean pad_after;
} Step;

struct WkPrintFormat
{
  struct tep_handle *tep;
  GArray *steps;
};

static void
step_clear (gpointer data)
{
  Step *step = data;

  g_string_free (step->text, TRUE);
  wk_expression_free (step->argument);
}

void
wk_print_format_free (WkPrintFormat *format)
{
  g_array_unref (format->steps);
  g_free (format);
}

/* Reads up to the next conversion, and returns what follows its percent sign, or NULL. */
static const char *
parse_text (const char *at, GString *text)
{
  for (; *at != '\0'; at++)
    {
      char c = *at;

      if (c == '%' && *++at != '%')
        return at;
      if (c == '\\' && at[1] != '\0')
        c = strchr ("nrt", *++at) != NULL ? ' ' : *at;
      g_string_append_c (text, wk_printout_flatten (c));
    }
  return NULL;
}

static const char *
parse_size (const char *at, guint long_size, Step *step)
{
  const struct
  {
    const char *modifier;
    guint size;
  } sizes[] = {
    { "hh", 1 },        { "h", 2 },         { "ll", 8 },        { "L", 8 },
    { "l", long_size }, { "z", long_size }, { "p", long_size },
  };

  step->size = sizeof (guint32);
  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    if (g_str_has_prefix (at, sizes[i].modifier))
      {
        step->size = sizes[i].size;
        return *at == 'p' ? at : at + strlen (sizes[i].modifier);
      }
  return at;
}

/* Returns what follows the conversion, or NULL if it is not known. */
static const char *
parse_conversion (const char *at, guint long_size, Step *step)
{
  for (; *at == '0' || *at == '-'; at++)
    *(*at == '0' ? &step->pad_with_zeros : &step->pad_after) = TRUE;
  for (; g_ascii_isdigit (*at) && step->width < MAX_WIDTH; at++)
    step->width = step->width * 10 + g_ascii_digit_value (*at);

  at = parse_size (at, long_size, step);
  if (*at == '\0' || strchr ("diuxcsp", *at) == NULL)
    return NULL;

  step->conversion = *at++;
  if (step->conversion != 'p' || !g_ascii_isalnum (*at))
    return at;
  if (strchr ("sfSF", *at) == NULL)
    return NULL;
  step->conversion = g_ascii_islower (*at) ? FUNCTION : FUNCTION_OFFSET;
  return at + 1;
}

WkPrintFormat *
wk_print_format_new (struct tep_event *event, const char *format, const struct tep_print_arg *args)
{
  g_autoptr (WkPrintFormat) self = g_new0 (WkPrintFormat, 1);
  /* The kernel's long, where tep_get_long_size () may be that of the recording program. */
  guint long_size = tep_get_header_page_size (event->tep) == sizeof (guint32) ? sizeof (guint32)
                                                                              : sizeof (guint64);

  self->tep = event->tep;
  self->steps = g_array_new (FALSE, TRUE, sizeof (Step));
  g_array_set_clear_func (self->steps, step_clear);

  for (;; args = args->next)
    {
      Step *step;

      g_array_set_size (self->steps, self->steps->len + 1);
      step = &g_array_index (self->steps, Step, self->steps->len - 1);
      step->text = g_string_new (NULL);
      format = parse_text (format, step->text);
      if (format == NULL)
        return g_steal_pointer (&self);

      format = parse_conversion (format, long_size, step);
      if (format == NULL || args == NULL)
        return NULL;
      step->argument = step->conversion == 's' ? wk_expression_new_text (event, args)
                                               : wk_expression_new_number (event, args);
      if (step->argument == NULL)
        return NULL;
    }
}

static void
print_function (struct tep_handle *tep, guint64 address, gboolean with_offset, WkPrintout *line)
{
  const char *name = tep_find_function (tep, address);

  if (name == NULL)
    {
      wk_printout_add_hex (line, address);
      return;
    }

  wk_printout_add_text (line, name, G_MAXSIZE);
  if (with_offset)
    {
      wk_printout_add_char (line, '+');
      wk_printout_add_hex (line, address - tep_find_function_address (tep, address));
    }
}

static void
print_number (const WkPrintFormat *self, const Step *step, guint64 value, WkPrintout *line)
{
  gboolean is_signed = step->conversion == 'd' || step->conversion == 'i';
  int zeros_to = step->pad_with_zeros && !step->pad_after ? step->width : 0;
  char digits[WK_PRINTOUT_DIGITS];
  char *end = digits + sizeof digits;
  const char *start;

  value = wk_narrow (value, step->size, is_signed);
  switch (step->conversion)
    {
    case 'c':
      if ((char) value != '\0')
        wk_printout_add_char (line, wk_printout_flatten ((char) value));
      break;
    case 'p':
      wk_printout_add_hex (line, value);
      break;
    case FUNCTION:
    case FUNCTION_OFFSET:
      print_function (self->tep, value, step->conversion == FUNCTION_OFFSET, line);
      break;
    case 'x':
      start = wk_printout_digits (end, value, 16);
      wk_printout_pad (line, '0', zeros_to - (end - start));
      wk_printout_add (line, start, end - start);
      break;
    default:
      if (is_signed && (gint64) value < 0)
        {
          wk_printout_add_char (line, '-');
          value = -value;
          zeros_to--;
        }
      wk_printout_add_decimal (line, value, zeros_to);
    }
}

/* Pads what was printed from @start with spaces. */
static void
widen (const Step *step, char *start, WkPrintout *line)
{
  gssize length = line->at - start;

  wk_printout_pad (line, ' ', step->width - length);
  if (!step->pad_after)
    {
      memmove (line->at - length, start, length);
      memset (start, ' ', line->at - start - length);
    }
}

void
wk_print_format_print (const WkPrintFormat *format,
                       const struct tep_record *record,
                       WkPrintout *line)
{
  for (const Step *step = &g_array_index (format->steps, Step, 0);; step++)
    {
      char *start;

      wk_printout_add (line, step->text->str, step->text->len);
      if (step->argument == NULL)
        return;

      start = line->at;
      if (step->conversion == 's')
        wk_expression_print (step->argument, record, line);
      else
        print_number (format, step, wk_expression_number (step->argument, record), line);
      if (line->at - start < step->width)
        widen (step, start, line);
    }
}
