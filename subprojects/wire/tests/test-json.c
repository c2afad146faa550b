/* Each reader writes a transcript of its tokens, and the transcripts are compared. */

#include "wire-json.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>
#include <yajl/yajl_parse.h>

#define N_ELEMENTS(array) (sizeof (array) / sizeof *(array))

typedef struct
{
  size_t length;
  char bytes[1 << 16];
} Text;

static uint64_t seed;

static size_t
below (size_t limit)
{
  seed = seed * 6364136223846793005U + 1442695040888963407U;
  return (size_t) (seed >> 33) % limit;
}

static void
append (Text *text, const void *bytes, size_t length)
{
  assert_true (text->length + length < sizeof text->bytes);
  memcpy (text->bytes + text->length, bytes, length);
  text->length += length;
  text->bytes[text->length] = '\0';
}

static void
put (Text *text, const char *string)
{
  append (text, string, strlen (string));
}

static int
note (void *transcript, const char *mark, const void *bytes, size_t length)
{
  put (transcript, mark);
  append (transcript, bytes, length);
  put (transcript, "|");
  return 1;
}

/* ---- Random documents ---- */

#define PUT_ONE_OF(text, ...)                                                                      \
  do                                                                                               \
    {                                                                                              \
      static const char *const choices[] = { __VA_ARGS__ };                                        \
      put (text, choices[below (N_ELEMENTS (choices))]);                                           \
    }                                                                                              \
  while (0)

static void
put_space (Text *text)
{
  PUT_ONE_OF (text, "", "", "", " ", "\r\n", "\n\t  ");
}

static void
put_string (Text *text)
{
  put_space (text);
  put (text, "\"");
  for (size_t n = below (7); n > 0; n--)
    PUT_ONE_OF (text, "a", "name", "longer than sixteen bytes", "\\\"", "\\\\", "\\/", "\\n\\t",
                "\\b\\f\\r", "\\u0041", "\\u00e9", "\\u5E27", "\\ud83d\\ude00", "\\uDBFF\\uDFFF",
                "帧", "},{", "[", ":", "u");
  put (text, "\"");
  put_space (text);
}

static void put_value (Text *text, int levels);

static void
put_nested (Text *text, bool is_object, int levels)
{
  put (text, is_object ? "{" : "[");
  for (size_t n = below (5); n > 0; n--)
    {
      if (is_object)
        {
          put_string (text);
          put (text, ":");
        }
      put_value (text, levels - 1);
      put (text, n > 1 ? "," : "");
    }
  put_space (text);
  put (text, is_object ? "}" : "]");
}

static void
put_value (Text *text, int levels)
{
  const size_t choice = below (levels > 0 ? 4 : 2);

  put_space (text);
  if (choice == 0)
    put_string (text);
  else if (choice == 1)
    PUT_ONE_OF (text, "0", "-12", "1700000000123456.789", "1e+5", "2.5E-3", "true", "false",
                "null");
  else
    put_nested (text, choice == 2, levels);
  put_space (text);
}

/* ---- yajl ---- */

static int
on_null (void *transcript)
{
  return note (transcript, "=", "null", 4);
}

static int
on_boolean (void *transcript, int value)
{
  return note (transcript, "=", value ? "true" : "false", value ? 4 : 5);
}

static int
on_number (void *transcript, const char *text, size_t length)
{
  return note (transcript, "=", text, length);
}

static int
on_string (void *transcript, const unsigned char *text, size_t length)
{
  return note (transcript, "'", text, length);
}

static int
on_key (void *transcript, const unsigned char *text, size_t length)
{
  return note (transcript, ":", text, length);
}

static int
on_object (void *transcript)
{
  return note (transcript, "", "{", 1);
}

static int
on_object_end (void *transcript)
{
  return note (transcript, "", "}", 1);
}

static int
on_array (void *transcript)
{
  return note (transcript, "", "[", 1);
}

static int
on_array_end (void *transcript)
{
  return note (transcript, "", "]", 1);
}

static void
read_with_yajl (const Text *document, Text *transcript)
{
  static const yajl_callbacks callbacks = { on_null,       on_boolean, NULL,        NULL,
                                            on_number,     on_string,  on_object,   on_key,
                                            on_object_end, on_array,   on_array_end };
  yajl_handle parser = yajl_alloc (&callbacks, NULL, transcript);

  transcript->length = 0;
  assert_int_equal (yajl_parse (parser, (const unsigned char *) document->bytes, document->length),
                    yajl_status_ok);
  assert_int_equal (yajl_complete_parse (parser), yajl_status_ok);
  yajl_free (parser);
}

/* ---- wire ---- */

/* Unescapes each piece as it comes. @held is what the piece before left over. */
static void
note_token (Text *transcript, const WireJsonToken *token, bool is_first, Text *held)
{
  const char *at = held->bytes;

  if (is_first && token->kind >= WIRE_JSON_KEY)
    put (transcript, token->kind == WIRE_JSON_KEY    ? ":"
                     : token->kind == WIRE_JSON_WORD ? "="
                                                     : "'");
  assert_true (token->has_escapes || memchr (token->text, '\\', token->length) == NULL);
  append (held, token->text, token->length);
  transcript->length += wire_json_unescape (&at, held->bytes + held->length, !token->is_partial,
                                            transcript->bytes + transcript->length);
  held->length -= (size_t) (at - held->bytes);
  assert_true (held->length < (token->is_partial ? WIRE_JSON_MAX_ESCAPE : 1));
  memmove (held->bytes, at, held->length);
  put (transcript, token->is_partial ? "" : "|");
}

/* Each chunk has an allocation of its own, so that a sanitizer sees a read past its end. */
static void
read_in_chunks (const char *document, size_t length, size_t longest, Text *transcript)
{
  static Text held;
  WireJsonToken token = { 0 };
  bool is_first = true;
  WireJson json;

  transcript->length = held.length = 0;
  put (transcript, "");
  wire_json_init (&json);
  for (size_t at = 0, size; at < length && token.kind != WIRE_JSON_ERROR; at += size)
    {
      char *chunk;

      size = 1 + below (longest);
      size = size < length - at ? size : length - at;
      chunk = memcpy (malloc (size), document + at, size);
      wire_json_feed (&json, chunk, chunk + size);
      for (; wire_json_next (&json, &token) > WIRE_JSON_ERROR; is_first = !token.is_partial)
        note_token (transcript, &token, is_first, &held);
      if (token.kind == WIRE_JSON_ERROR)
        note (transcript, "!", json.at, 1);
      free (chunk);
    }
}

static void
tokens_agree_with_yajl_however_the_text_is_cut (void **state)
{
  static const size_t longest[] = { 1, 5, 40, 1 << 20 };
  static Text document, expected, got;

  seed = 1;
  for (int round = 0; round < 2000; round++)
    {
      document.length = 0;
      put_nested (&document, round % 2, 4);
      read_with_yajl (&document, &expected);
      for (size_t i = 0; i < N_ELEMENTS (longest); i++)
        {
          read_in_chunks (document.bytes, document.length, longest[i], &got);
          assert_string_equal (got.bytes, expected.bytes);
        }
    }
}

static void
common_slips_are_read_and_others_are_errors_in_place (void **state)
{
  static const char *const cases[][2] = {
    { "[1,]", "[|=1|]|" },
    { "{\"a\":NaN,}", "{|:a|=NaN|}|" },
    { "{}[] \"x\"", "{|}|[|]|'x|" },
    { "\"a\x01\n\xff\"", "'a\x01\n\xff|" },
    { "\"C:\\dir\\u12\"", "'C:\\dir\\u12|" },
    { "\"\\ud83dx\\ude00\\ud83d\\u0041\"", "'\xef\xbf\xbdx\xef\xbf\xbd\xef\xbf\xbd"
                                           "A|" },
    { "[,]", "[|!,|" },
    { "[1 2]", "[|=1|!2|" },
    { "[1}", "[|=1|!}|" },
    { "{\"a\"}", "{|:a|!}|" },
    { "{\"a\":}", "{|:a|!}|" },
    { "{\"a\":]", "{|:a|!]|" },
    { "{a:1}", "{|!a|" },
    { "]", "!]|" },
    { "1,", "=1|!,|" },
  };
  static Text got;

  for (size_t i = 0; i < N_ELEMENTS (cases); i++)
    for (size_t longest = 1; longest < 100; longest *= 3)
      {
        read_in_chunks (cases[i][0], strlen (cases[i][0]), longest, &got);
        assert_string_equal (got.bytes, cases[i][1]);
      }
}

static void
nesting_past_the_limit_is_an_error (void **state)
{
  char brackets[WIRE_JSON_MAX_DEPTH + 1];
  WireJsonToken token;
  WireJson json;

  memset (brackets, '[', sizeof brackets);
  wire_json_init (&json);
  wire_json_feed (&json, brackets, brackets + sizeof brackets);
  assert_int_equal (wire_json_next (&json, &token), WIRE_JSON_ARRAY);
  assert_int_equal (wire_json_leave (&json, 0), WIRE_JSON_ERROR);
  assert_ptr_equal (json.at, brackets + WIRE_JSON_MAX_DEPTH);
}

static void
assert_same_token (const WireJsonToken *a, const WireJsonToken *b)
{
  assert_int_equal (a->kind, b->kind);
  assert_ptr_equal (a->text, b->text);
  assert_int_equal (a->length, b->length);
  assert_int_equal (a->has_escapes, b->has_escapes);
}

static WireJsonKind
compare_members (const char *object, const char *end)
{
  WireJsonMembers members = { object + 1, end };
  WireJsonToken key, value, token;
  WireJsonKind kind;
  WireJson json;

  wire_json_init (&json);
  wire_json_feed (&json, object, end);
  wire_json_next (&json, &token);
  while ((kind = wire_json_next_member (&members, &key, &value)) == WIRE_JSON_KEY)
    {
      wire_json_next (&json, &token);
      assert_same_token (&key, &token);
      if (wire_json_next (&json, &token) < WIRE_JSON_KEY)
        {
          assert_true (wire_json_leave (&json, 1) > WIRE_JSON_ERROR);
          token.length = (size_t) (json.at - token.text);
        }
      assert_same_token (&value, &token);
    }
  assert_int_equal (kind, wire_json_leave (&json, 0));
  assert_ptr_equal (members.at, json.at);
  return kind;
}

/* Whole, cut or with a wrong byte, an object gives both readers the same tokens and the same end.
 */
static void
members_agree_with_tokens (void **state)
{
  static const char wrong[] = "{}[]\",:\\ x\x01";
  static Text document;
  int endings[WIRE_JSON_OBJECT_END + 1] = { 0 };

  seed = 2;
  for (int round = 0; round < 9000; round++)
    {
      char *copy;

      document.length = 0;
      put_nested (&document, true, 3);
      if (round % 3 == 1)
        document.length = 1 + below (document.length);
      else if (round % 3 == 2)
        document.bytes[1 + below (document.length - 1)] = wrong[below (sizeof wrong - 1)];
      copy = memcpy (malloc (document.length), document.bytes, document.length);
      endings[compare_members (copy, copy + document.length)]++;
      free (copy);
    }
  assert_true (endings[WIRE_JSON_MORE] > 1000);
  assert_true (endings[WIRE_JSON_ERROR] > 1000);
  assert_true (endings[WIRE_JSON_OBJECT_END] >= 3000);
}

static void
a_value_of_a_known_form_is_read_as_any_other (void **state)
{
  static const char letters[] = "0123456789.,,,\"\"\"\"\\/:e}";
  int n_taken[2] = { 0 };

  seed = 3;
  for (int round = 0; round < 200000; round++)
    {
      const size_t length = 1 + below (24);
      const bool is_number = round % 2 != 0;
      char *text = malloc (length);
      WireJsonMembers quick = { text, text + length };
      WireJsonMembers plain = quick;
      WireJsonToken value = { .length = below (20) };
      WireJsonToken expected;

      for (size_t i = 0; i < length; i++)
        text[i] =
            letters[below (is_number && i < value.length && below (30) > 0 ? strlen ("0123456789.")
                                                                           : sizeof letters - 1)];
      if (is_number ? wire_json_finish_like_number (&quick, &value)
                    : wire_json_finish_letter (&quick, &value))
        {
          assert_true (wire_json_finish_member (&plain, &expected));
          assert_same_token (&value, &expected);
          n_taken[is_number]++;
        }
      assert_ptr_equal (quick.at, plain.at);
      free (text);
    }
  assert_true (n_taken[false] > 100);
#ifdef __SSE2__
  assert_true (n_taken[true] > 100);
#endif
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (tokens_agree_with_yajl_however_the_text_is_cut),
    cmocka_unit_test (common_slips_are_read_and_others_are_errors_in_place),
    cmocka_unit_test (nesting_past_the_limit_is_an_error),
    cmocka_unit_test (members_agree_with_tokens),
    cmocka_unit_test (a_value_of_a_known_form_is_read_as_any_other),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
