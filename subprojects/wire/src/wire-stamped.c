#include "wire-stamped.h"

#include "wire-vectors.h"

#define FIRST_TAG (1 << 3 | WIRE_VARINT)
#define SECOND_TAG (2 << 3 | WIRE_VARINT)

static inline bool
take_tag (WireBytes *bytes, uint32_t tag)
{
  if (wire_is_empty (*bytes) || *bytes->at != tag)
    return false;
  bytes->at++;
  return true;
}

size_t
wire_take_stamped_portably (WireBytes *message, uint32_t number, WireStamped *taken, size_t most)
{
  size_t count = 0;

  for (WireBytes rest = *message; count < most; message->at = rest.at)
    {
      WireStamped one = { rest.at };
      uint64_t size;

      if (!take_tag (&rest, number << 3 | WIRE_BYTES) || !wire_varint (&rest, &size) ||
          size > wire_size (rest))
        break;
      one.rest = (WireBytes){ rest.at, rest.at + size };
      rest.at += size;
      if (!take_tag (&one.rest, FIRST_TAG) || !wire_wide_varint (&one.rest, &one.first) ||
          (take_tag (&one.rest, SECOND_TAG) && !wire_wide_varint (&one.rest, &one.second)))
        break;
      taken[count++] = one;
    }
  return count;
}

#ifdef __x86_64__

#define MORE_BITS UINT64_C (0x8080808080808080)

/* Each field's place waits for the length of the one before. */
#define BYTES_AHEAD 1024

/* A tag and a length of up to four bytes, and two tags with a word each. */
#define LONGEST_HEAD (1 + 4 + 2 * (1 + 8))

/* Returns the end of the varint at @at. *@stops is 0 if it is longer than a word. */
WIRE_VECTOR_TARGET static inline const uint8_t *
take_word (const uint8_t *at, uint64_t *value, uint64_t *stops)
{
  uint64_t word;

  memcpy (&word, at, sizeof word);
  *stops = ~word & MORE_BITS;
  *value = _pext_u64 (word & _blsmsk_u64 (*stops), ~MORE_BITS);
  return at + _tzcnt_u64 (*stops) / 8 + 1;
}

/* Takes those of the usual form that are not near the end. */
WIRE_VECTOR_TARGET static size_t
take_usual (WireBytes *message, uint32_t tag, WireStamped *taken, size_t most)
{
  const uint8_t *const end = message->end;
  const uint8_t *at = message->at;
  WireStamped *one = taken;

  for (; one < taken + most && end - at > LONGEST_HEAD && *at == tag; at = (one++)->rest.end)
    {
      const uint8_t *body = at + 2;
      const uint8_t *next;
      uint64_t size = at[1];
      uint64_t stops;

      __builtin_prefetch (at + BYTES_AHEAD);
      if (size >= 0x80)
        {
          body = take_word (at + 1, &size, &stops);
          if ((uint32_t) stops == 0)
            break;
        }
      next = take_word (body + 1, &one->first, &stops);
      if (size > (uint64_t) (end - body) || *body != FIRST_TAG || stops == 0 || *next != SECOND_TAG)
        break;
      next = take_word (next + 1, &one->second, &stops);
      if (stops == 0 || next > body + size)
        break;
      one->start = at;
      one->rest = (WireBytes){ next, body + size };
    }
  message->at = at;
  return one - taken;
}

size_t
wire_take_stamped (WireBytes *message, uint32_t number, WireStamped *taken, size_t most)
{
  size_t count = 0;

  if (!wire_has_vectors ())
    return wire_take_stamped_portably (message, number, taken, most);
  for (size_t n_odd = 1; n_odd > 0 && count < most; count += n_odd)
    {
      count += take_usual (message, number << 3 | WIRE_BYTES, taken + count, most - count);
      n_odd = wire_take_stamped_portably (message, number, taken + count, count < most);
    }
  return count;
}

#else

size_t
wire_take_stamped (WireBytes *message, uint32_t number, WireStamped *taken, size_t most)
{
  return wire_take_stamped_portably (message, number, taken, most);
}

#endif
