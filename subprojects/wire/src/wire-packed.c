#include "wire-packed.h"

#include "wire-vectors.h"

size_t
wire_unpack_portably (WireBytes *bytes, uint64_t *values, size_t most)
{
  WireBytes rest = *bytes;
  size_t count = 0;

  while (count < most && wire_wide_varint (&rest, &values[count]))
    count++;
  *bytes = rest;
  return count;
}

#ifdef __x86_64__

#define BLOCK 32
#define WORD 8

/* Takes the varints that end in the first @size bytes of @block, after which a word can be read.
 * Their ends are found at once, so that none waits for the one before it. Returns the bytes used.
 */
WIRE_VECTOR_TARGET static inline size_t
unpack_block (const uint8_t *block, size_t size, uint64_t **values, const uint64_t *end)
{
  const uint32_t more = _mm256_movemask_epi8 (_mm256_loadu_si256 ((const __m256i *) block));
  uint64_t *value = *values;
  uint32_t start = 0;

  if (more == 0 && size == BLOCK && end - value >= BLOCK)
    {
      for (size_t i = 0; i < BLOCK; i += 4)
        _mm256_storeu_si256 ((__m256i *) (value + i),
                             _mm256_cvtepu8_epi64 (_mm_loadu_si32 (block + i)));
      *values += BLOCK;
      return BLOCK;
    }
  for (uint32_t ends = _bzhi_u32 (~more, size); ends != 0 && value < end; ends = _blsr_u32 (ends))
    {
      const uint32_t next = _tzcnt_u32 (ends) + 1;
      uint64_t word;

      if (next - start > WORD)
        break;
      memcpy (&word, block + start, sizeof word);
      *value++ = _pext_u64 (_bzhi_u64 (word, (uint64_t) (next - start) * 8),
                            UINT64_C (0x7f7f7f7f7f7f7f7f));
      start = next;
    }
  *values = value;
  return start;
}

WIRE_VECTOR_TARGET static size_t
unpack_with_avx2 (WireBytes *bytes, uint64_t *values, size_t most)
{
  WireBytes rest = *bytes;
  uint64_t *value = values;

  while (value < values + most && !wire_is_empty (rest))
    {
      size_t used;

      if (wire_size (rest) >= BLOCK + WORD)
        used = unpack_block (rest.at, BLOCK, &value, values + most);
      else
        {
          const size_t size = wire_size (rest) < BLOCK ? wire_size (rest) : BLOCK;
          uint8_t padded[BLOCK + WORD] = { 0 };

          used = unpack_block (memcpy (padded, rest.at, size), size, &value, values + most);
        }
      rest.at += used;
      /* One that is longer than a word, or damage. */
      if (used == 0 && !wire_wide_varint (&rest, value))
        break;
      value += used == 0;
    }
  *bytes = rest;
  return value - values;
}

size_t
wire_unpack (WireBytes *bytes, uint64_t *values, size_t most)
{
  return (wire_has_vectors () ? unpack_with_avx2 : wire_unpack_portably) (bytes, values, most);
}

#else

size_t
wire_unpack (WireBytes *bytes, uint64_t *values, size_t most)
{
  return wire_unpack_portably (bytes, values, most);
}

#endif
