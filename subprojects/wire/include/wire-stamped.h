/* A repeated message that starts with a stamp, as events do with their time and thread: the varint
 * field 1, and perhaps the varint field 2. Many are taken at a time. */

#pragma once

#include "wire-proto.h"

typedef struct
{
  const uint8_t *start; /* of its tag */
  uint64_t first;
  uint64_t second; /* or 0 */
  WireBytes rest;  /* what follows the stamp */
} WireStamped;

/* Takes up to @most fields with @number, which is below 16, off @message, and returns how many. It
 * stops before any other field, and before one with no stamp, which wire_next () can then take. */
size_t wire_take_stamped (WireBytes *message, uint32_t number, WireStamped *taken, size_t most);

/* The same in plain C. */
size_t
wire_take_stamped_portably (WireBytes *message, uint32_t number, WireStamped *taken, size_t most);
