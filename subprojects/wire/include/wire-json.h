/* Reads JSON without allocating or copying: a tokenizer for text that comes in chunks, and a
 * faster walk over an object that is in memory.
 *
 * Both take what programs really write besides strict JSON: a comma before a closing bracket, any
 * byte in a string, and any word as a value, such as NaN. */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* How many objects and arrays may be open. */
#define WIRE_JSON_MAX_DEPTH 1024

typedef enum
{
  WIRE_JSON_MORE, /* the bytes are used up */
  WIRE_JSON_ERROR,
  WIRE_JSON_OBJECT,
  WIRE_JSON_OBJECT_END,
  WIRE_JSON_ARRAY,
  WIRE_JSON_ARRAY_END,
  WIRE_JSON_KEY,
  WIRE_JSON_STRING,
  WIRE_JSON_WORD, /* a number, true, false or null */
} WireJsonKind;

/* Points into the caller's bytes. A key or string is without its quotes, and still escaped. */
typedef struct
{
  const char *text;
  size_t length;
  WireJsonKind kind;
  bool has_escapes;
  bool is_partial; /* it reaches the chunk's end, and the next token is its next piece */
} WireJsonToken;

/* ---- In chunks ---- */

typedef struct
{
  const char *at; /* the next byte; after an error, the wrong one */
  const char *end;
  uint32_t depth;
  uint8_t state;
  bool after_backslash;
  uint8_t is_object[WIRE_JSON_MAX_DEPTH / 8];
} WireJson;

/* Gets ready for any number of values, one after another. */
void wire_json_init (WireJson *json);

static inline void
wire_json_feed (WireJson *json, const char *at, const char *end)
{
  json->at = at;
  json->end = end;
}

/* Returns the token's kind. After an error, only wire_json_init () helps. */
WireJsonKind wire_json_next (WireJson *json, WireJsonToken *token);

/* Passes tokens until only @depth objects and arrays are open, and returns the kind of the last:
 * an end, an error or WIRE_JSON_MORE. More than @depth are open at first. */
WireJsonKind wire_json_leave (WireJson *json, uint32_t depth);

/* The longest escape: a surrogate pair. */
#define WIRE_JSON_MAX_ESCAPE 12

/* Writes the text from *@at to @end to @out with its escapes resolved to UTF-8, and returns the new
 * length, which is no greater. Half a surrogate pair becomes U+FFFD; an unknown escape stays as it
 * is. Unless @is_whole, it leaves *@at before an escape that may go on after @end. */
size_t wire_json_unescape (const char **at, const char *end, bool is_whole, char *out);

/* ---- Scanning ---- */

/* A call would force the position out of its register, at every token. */
#define WIRE_JSON_INLINE __attribute__ ((always_inline)) static inline

enum
{
  WIRE_JSON_IS_SPACE = 1,
  WIRE_JSON_IS_WORD = 2,
};

extern const uint8_t wire_json_classes[256];

WIRE_JSON_INLINE const char *
wire_json_skip_space (const char *at, const char *end)
{
  while (at < end && wire_json_classes[(uint8_t) *at] == WIRE_JSON_IS_SPACE)
    at++;
  return at;
}

#ifdef __SSE2__
/* Returns a bit for each of 16 bytes that is no digit and no point, and for all after them. */
WIRE_JSON_INLINE unsigned
wire_json_find_non_digits (const char *at)
{
  const __m128i bytes = _mm_loadu_si128 ((const __m128i *) at);
  const __m128i moved = _mm_add_epi8 (bytes, _mm_set1_epi8 (INT8_MAX - '9'));

  return ~(unsigned) _mm_movemask_epi8 (
      _mm_or_si128 (_mm_cmpgt_epi8 (moved, _mm_set1_epi8 (INT8_MAX - 10)),
                    _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('.'))));
}
#endif

WIRE_JSON_INLINE const char *
wire_json_skip_word (const char *at, const char *end)
{
#ifdef __SSE2__
  /* Most words are numbers. */
  if (end - at >= 16)
    at += (unsigned) __builtin_ctz (wire_json_find_non_digits (at));
#endif
  while (at < end && wire_json_classes[(uint8_t) *at] == WIRE_JSON_IS_WORD)
    at++;
  return at;
}

/* Returns the next quote or backslash, or @end. */
WIRE_JSON_INLINE const char *
wire_json_find_special (const char *at, const char *end)
{
#ifdef __SSE2__
  for (; end - at >= 16; at += 16)
    {
      const __m128i bytes = _mm_loadu_si128 ((const __m128i *) at);
      const int found =
          _mm_movemask_epi8 (_mm_or_si128 (_mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('"')),
                                           _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('\\'))));

      if (found != 0)
        return at + (unsigned) __builtin_ctz (found);
    }
#endif
  for (const uint64_t ones = UINT64_MAX / 255; end - at >= 8; at += 8)
    {
      uint64_t word;

      memcpy (&word, at, sizeof word);
      if ((((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones)) & ~word & ones * 0x80)
        break;
    }
  while (at < end && *at != '"' && *at != '\\')
    at++;
  return at;
}

/* Returns the closing quote of the string that @at is in. Without one, returns @end, or NULL if the
 * last byte begins an escape. */
WIRE_JSON_INLINE const char *
wire_json_skip_string (const char *at, const char *end, bool *has_escapes)
{
  for (; (at = wire_json_find_special (at, end)) < end && *at == '\\'; at += 2)
    {
      *has_escapes = true;
      if (end - at == 1)
        return NULL;
    }
  return at;
}

/* ---- An object in memory ---- */

typedef struct
{
  const char *at; /* at first just past the opening brace; after an error, the wrong byte */
  const char *end;
} WireJsonMembers;

/* Passes the object or array at *@at, which is a member's value. Returns the same as
 * wire_json_leave (). */
WireJsonKind wire_json_skip_nested (const char **at, const char *end);

/* The steps of wire_json_next_member (). Each returns false where it is stuck. */

WIRE_JSON_INLINE bool
wire_json_reach_token (WireJsonMembers *members)
{
  if (members->at < members->end && (uint8_t) *members->at > ' ')
    return true;
  members->at = wire_json_skip_space (members->at, members->end);
  return members->at < members->end;
}

WIRE_JSON_INLINE bool
wire_json_take_string (WireJsonMembers *members, WireJsonKind kind, WireJsonToken *token)
{
  const char *text = members->at + 1;
  bool has_escapes = false;
  const char *quote = wire_json_skip_string (text, members->end, &has_escapes);

  if (quote == NULL || quote == members->end)
    {
      members->at = members->end;
      return false;
    }
  *token = (WireJsonToken){ text, (size_t) (quote - text), kind, has_escapes, false };
  members->at = quote + 1;
  return true;
}

WIRE_JSON_INLINE bool
wire_json_take_nested (WireJsonMembers *members, WireJsonToken *token)
{
  const char *text = members->at;
  const char *at = text;
  WireJsonKind last = WIRE_JSON_OBJECT_END;

  if (members->end - at >= 2 && at[0] == '{' && at[1] == '}')
    at += 2;
  else
    last = wire_json_skip_nested (&at, members->end);
  *token = (WireJsonToken){ text, (size_t) (at - text),
                            *text == '{' ? WIRE_JSON_OBJECT : WIRE_JSON_ARRAY, false, false };
  members->at = at;
  return last != WIRE_JSON_MORE && last != WIRE_JSON_ERROR;
}

WIRE_JSON_INLINE bool
wire_json_take_scalar (WireJsonMembers *members, WireJsonToken *token)
{
  const char *text = members->at;

  if (*text == '"')
    return wire_json_take_string (members, WIRE_JSON_STRING, token);
  members->at = wire_json_skip_word (text, members->end);
  *token = (WireJsonToken){ text, (size_t) (members->at - text), WIRE_JSON_WORD, false, false };
  return members->at > text;
}

/* The last member needs none. */
WIRE_JSON_INLINE bool
wire_json_take_comma (WireJsonMembers *members)
{
  if (!wire_json_reach_token (members))
    return false;
  if (*members->at != ',')
    return *members->at == '}';
  members->at++;
  return true;
}

/* Takes what follows a member's colon, with its comma. */
WIRE_JSON_INLINE bool
wire_json_finish_member (WireJsonMembers *members, WireJsonToken *value)
{
  return wire_json_reach_token (members) &&
         (*members->at == '{' || *members->at == '[' ? wire_json_take_nested (members, value)
                                                     : wire_json_take_scalar (members, value)) &&
         wire_json_take_comma (members);
}

/* These two do the same for a value of a known form, and else return false and change nothing.
 * Checking a length, unlike finding it, does not keep the processor from going on. */

/* A number as long as @value, which is an earlier one or all zeroes. */
WIRE_JSON_INLINE bool
wire_json_finish_like_number (WireJsonMembers *members, WireJsonToken *value)
{
#ifdef __SSE2__
  const char *text = members->at;
  const size_t length = value->length;

  if (members->end - text > 16 && length > 0 && length <= 16 && text[length] == ',' &&
      (wire_json_find_non_digits (text) & ((1U << length) - 1)) == 0)
    {
      *value = (WireJsonToken){ text, length, WIRE_JSON_WORD, false, false };
      members->at += length + 1;
      return true;
    }
#endif
  return false;
}

/* A string of one byte. */
WIRE_JSON_INLINE bool
wire_json_finish_letter (WireJsonMembers *members, WireJsonToken *value)
{
  const char *text = members->at;

  if (members->end - text < 4 || text[0] != '"' || text[1] == '"' || text[1] == '\\' ||
      text[2] != '"' || text[3] != ',')
    return false;
  *value = (WireJsonToken){ text + 1, 1, WIRE_JSON_STRING, false, false };
  members->at += 4;
  return true;
}

/* Takes a key and its colon. A byte must be left, as after wire_json_reach_token (). */
WIRE_JSON_INLINE bool
wire_json_take_key (WireJsonMembers *members, WireJsonToken *key)
{
  if (*members->at != '"' || !wire_json_take_string (members, WIRE_JSON_KEY, key) ||
      !wire_json_reach_token (members) || *members->at != ':')
    return false;
  members->at++;
  return true;
}

/* Says why a step is stuck. */
WIRE_JSON_INLINE WireJsonKind
wire_json_failure (const WireJsonMembers *members)
{
  return members->at == members->end ? WIRE_JSON_MORE : WIRE_JSON_ERROR;
}

/* Returns WIRE_JSON_KEY with the next member, WIRE_JSON_OBJECT_END past the closing brace, an
 * error, or WIRE_JSON_MORE if the object does not end in memory. A value that is an object or an
 * array is one token, with its brackets. It accepts exactly what the tokenizer does. */
WIRE_JSON_INLINE WireJsonKind
wire_json_next_member (WireJsonMembers *members, WireJsonToken *key, WireJsonToken *value)
{
  if (!wire_json_reach_token (members))
    return WIRE_JSON_MORE;
  if (*members->at == '}')
    {
      members->at++;
      return WIRE_JSON_OBJECT_END;
    }
  if (wire_json_take_key (members, key) && wire_json_finish_member (members, value))
    return WIRE_JSON_KEY;
  return wire_json_failure (members);
}
