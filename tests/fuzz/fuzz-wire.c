/* The readers of subprojects/wire on their own. In a load they work inside large buffers, where
 * ASan would not see a read past the input's end. */

#include "fuzz.h"
#include "wire-decimal.h"
#include "wire-json.h"
#include "wire-packed.h"
#include "wire-stamped.h"

#define LONGEST_INPUT 512
#define N_FIELDS 8
#define MOST_TAKEN 40

static void
read_proto (WireBytes message)
{
  WireField fields[N_FIELDS];
  WireField field;
  guint64 value;

  g_assert_true (wire_read (message, fields, N_FIELDS) == wire_is_message (message));
  for (WireType type = WIRE_VARINT; type <= WIRE_FIXED64; type++)
    for (WireNumbers numbers = { message, 1, type }; wire_next_number (&numbers, &value);)
      ;
  while (wire_next (&message, &field))
    if (field.type == WIRE_BYTES)
      read_proto (field.bytes);
}

/* The vector code must do what the portable code does. */
static void
read_many (WireBytes message, gsize most)
{
  g_autofree guint64 *numbers = g_new (guint64, most);
  g_autofree WireStamped *fields = g_new (WireStamped, most);
  guint64 plain_numbers[MOST_TAKEN];
  WireStamped plain_fields[MOST_TAKEN];
  WireBytes rest = message;
  WireBytes plain_rest = message;
  gsize count = wire_unpack (&rest, numbers, most);
  gsize plain_count = wire_unpack_portably (&plain_rest, plain_numbers, most);

  g_assert_cmpmem (numbers, count * sizeof *numbers, plain_numbers, plain_count * sizeof *numbers);
  g_assert_true (rest.at == plain_rest.at);

  rest = plain_rest = message;
  count = wire_take_stamped (&rest, 2, fields, most);
  plain_count = wire_take_stamped_portably (&plain_rest, 2, plain_fields, most);
  g_assert_cmpmem (fields, count * sizeof *fields, plain_fields, plain_count * sizeof *fields);
  g_assert_true (rest.at == plain_rest.at);
}

/* Returns the last token's kind, with the text cut in two at @cut. */
static WireJsonKind
read_json (const char *text, gsize size, gsize cut)
{
  const gsize edges[] = { 0, cut, size };
  WireJsonKind kind = WIRE_JSON_MORE;
  WireJsonToken token;
  WireJson json;

  wire_json_init (&json);
  for (guint i = 0; i < 2 && kind == WIRE_JSON_MORE; i++)
    {
      const gsize length = edges[i + 1] - edges[i];
      g_autofree char *chunk = g_memdup2 (text + edges[i], length);

      if (length == 0)
        continue;
      wire_json_feed (&json, chunk, chunk + length);
      do
        kind = wire_json_next (&json, &token);
      while (kind != WIRE_JSON_MORE && kind != WIRE_JSON_ERROR);
    }
  return kind;
}

void
fuzz_wire (const guint8 *data, gsize size)
{
  const char *text = (const char *) data;
  WireJsonMembers members = { text + 1, text + size };
  g_autofree char *unescaped = NULL;
  const char *at = text;
  WireJsonToken key;
  WireJsonToken value;
  gint64 quick;
  gint64 number = 0;

  if (size > LONGEST_INPUT)
    return;
  read_proto ((WireBytes){ data, data + size });
  read_many ((WireBytes){ data, data + size }, 1 + data[size - 1] % MOST_TAKEN);

  g_assert_cmpint (read_json (text, size, 0), ==, read_json (text, size, data[size - 1] % size));
  while (wire_json_next_member (&members, &key, &value) == WIRE_JSON_KEY)
    {
      WireJsonMembers rest = members;

      if (wire_json_reach_token (&rest) && wire_json_take_key (&rest, &key) &&
          !wire_json_finish_like_number (&rest, &value))
        wire_json_finish_letter (&rest, &value);
    }
  unescaped = g_malloc (size);
  wire_json_unescape (&at, text + size, size % 2 == 0, unescaped);

  wire_decimal_parse (text, size, 9, &number);
  wire_decimal_parse (text, size, 0, &number);
  if (wire_decimal_parse_digits (text, size, &quick))
    g_assert_cmpint (quick, ==, number);
}
