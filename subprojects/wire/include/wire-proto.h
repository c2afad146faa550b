/* Reads Protocol Buffers' wire format in place, with no schema and no allocation. Nothing here
 * reads outside the bytes that it is given, whatever they hold. */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define WIRE_LONGEST_VARINT 10
#define WIRE_LAST_FIELD_NUMBER ((1U << 29) - 1)

/* What is left to read of a message, a string or a packed array. All zeroes is empty. */
typedef struct
{
  const uint8_t *at;
  const uint8_t *end;
} WireBytes;

/* Groups, which are long deprecated, count as damage. */
typedef enum
{
  WIRE_VARINT = 0,
  WIRE_FIXED64 = 1,
  WIRE_BYTES = 2,
  WIRE_FIXED32 = 5,
} WireType;

/* A field has either a value or bytes, and the other is zero. So one that is absent, or is not of
 * the type that the reader expects, reads as the default. */
typedef struct
{
  uint32_t number; /* 0 if it is absent */
  WireType type;
  uint64_t value; /* cast it to the field's integer type */
  WireBytes bytes;
} WireField;

static inline size_t
wire_size (WireBytes bytes)
{
  return (uintptr_t) bytes.end - (uintptr_t) bytes.at;
}

static inline bool
wire_is_empty (WireBytes bytes)
{
  return bytes.at == bytes.end;
}

/* For wire_varint (). Returns the varint's end, or NULL. */
const uint8_t *wire_slow_varint (const uint8_t *at, const uint8_t *end, uint64_t *value);

/* Joins the seven low bits of each byte. */
static inline uint64_t
wire_squeeze (uint64_t word)
{
  word = (word & UINT64_C (0x007f007f007f007f)) | (word & UINT64_C (0x7f007f007f007f00)) >> 1;
  word = (word & UINT64_C (0x00003fff00003fff)) | (word & UINT64_C (0x3fff00003fff0000)) >> 2;
  return (word & UINT64_C (0x000000000fffffff)) | (word & UINT64_C (0x0fffffff00000000)) >> 4;
}

/* As wire_varint (), but with no branch on the length: for values that vary much. */
__attribute__ ((always_inline)) static inline bool
wire_wide_varint (WireBytes *bytes, uint64_t *value)
{
  const uint64_t more_bits = UINT64_C (0x8080808080808080);
  uint64_t word = more_bits;
  uint64_t stops;
  uint64_t slow_value;
  const uint8_t *after;

  if (wire_size (*bytes) >= sizeof word && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
    memcpy (&word, bytes->at, sizeof word);
  stops = ~word & more_bits;
  if (stops != 0)
    {
      *value = wire_squeeze (word & (stops ^ (stops - 1)));
      bytes->at += __builtin_ctzll (stops) / 8 + 1;
      return true;
    }
  after = wire_slow_varint (bytes->at, bytes->end, &slow_value);
  if (after == NULL)
    return false;
  *value = slow_value;
  bytes->at = after;
  return true;
}

/* Takes a varint off @bytes. Leaves them as they are if there is none. */
__attribute__ ((always_inline)) static inline bool
wire_varint (WireBytes *bytes, uint64_t *value)
{
  const size_t size = wire_size (*bytes);

  if (size >= 1 && bytes->at[0] < 0x80)
    *value = *bytes->at++;
  else if (size >= 2 && bytes->at[1] < 0x80)
    {
      *value = (bytes->at[0] & 0x7fU) | (uint64_t) bytes->at[1] << 7;
      bytes->at += 2;
    }
  else
    return wire_wide_varint (bytes, value);
  return true;
}

/* Takes a number of @type, which is not WIRE_BYTES, off @bytes. */
__attribute__ ((always_inline)) static inline bool
wire_number (WireBytes *bytes, WireType type, uint64_t *value)
{
  const size_t size = type == WIRE_FIXED64 ? 8 : 4;

  if (type == WIRE_VARINT)
    return wire_varint (bytes, value);
  if ((type != WIRE_FIXED64 && type != WIRE_FIXED32) || wire_size (*bytes) < size)
    return false;
  *value = 0;
  for (size_t i = 0; i < size; i++)
    *value |= (uint64_t) *bytes->at++ << 8 * i;
  return true;
}

/* Takes the next field off @message. Returns false at its end, and at damage, which it leaves in
 * @message. */
__attribute__ ((always_inline)) static inline bool
wire_next (WireBytes *message, WireField *field)
{
  WireBytes rest = *message;
  uint64_t tag;
  uint64_t value;

  if (wire_is_empty (rest) || !wire_varint (&rest, &tag) ||
      (tag >> 3) - 1 >= WIRE_LAST_FIELD_NUMBER)
    return false;
  if ((tag & 7) == WIRE_BYTES)
    {
      if (!wire_varint (&rest, &value) || value > wire_size (rest))
        return false;
      *field = (WireField){ (uint32_t) (tag >> 3), WIRE_BYTES, 0, { rest.at, rest.at + value } };
      rest.at += value;
    }
  else if (wire_number (&rest, (WireType) (tag & 7), &value))
    *field = (WireField){ (uint32_t) (tag >> 3), (WireType) (tag & 7), value, { NULL, NULL } };
  else
    return false;
  message->at = rest.at;
  return true;
}

/* Takes fields off @message up to the next one with @number: the loop over a repeated field. */
bool wire_next_numbered (WireBytes *message, uint32_t number, WireField *field);

/* Returns the last field with @number, which is the one that counts. */
WireField wire_find (WireBytes message, uint32_t number);

/* Sets @fields[N] to the last field with number N, for all N below @count. Returns false if
 * @message is damaged; the fields before the damage are set. */
bool wire_read (WireBytes message, WireField *fields, size_t count);

#define WIRE_TABLE_FIELDS 64

/* For reading many short messages of a type with many fields. All zeroes is empty. */
typedef struct
{
  uint64_t present;  /* a bit for each number */
  uint64_t repeated; /* the same, for those that came more than once */
  WireField fields[WIRE_TABLE_FIELDS];
} WireTable;

/* As wire_read (), but it clears only the fields that the message before had. */
bool wire_read_table (WireBytes message, WireTable *table);

/* Whether @bytes are a whole number of fields. It does not look inside them. */
bool wire_is_message (WireBytes bytes);

/* A field of type double or float. */
double wire_real (WireField field);

/* The value of a sint32 or sint64. */
static inline int64_t
wire_zigzag (uint64_t value)
{
  return (int64_t) (value >> 1 ^ (0 - (value & 1)));
}

/* The values of a repeated number, whether packed, not packed, or both by turns.
 * Start with `{ message, number, type }`. */
typedef struct
{
  WireBytes message;
  uint32_t number;
  WireType type; /* of one value */
  WireBytes packed;
} WireNumbers;

bool wire_next_number (WireNumbers *numbers, uint64_t *value);

/* Takes up to @most at once, which is several times as fast. Returns how many. */
size_t wire_take_numbers (WireNumbers *numbers, uint64_t *values, size_t most);
