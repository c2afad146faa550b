#include "wire-proto.h"

#include "wire-packed.h"

const uint8_t *
wire_slow_varint (const uint8_t *at, const uint8_t *end, uint64_t *value)
{
  const size_t size = wire_size ((WireBytes){ at, end });
  uint64_t word = 0;

  for (size_t i = 0; i < size && i < WIRE_LONGEST_VARINT; i++)
    {
      word |= (uint64_t) (at[i] & 0x7f) << 7 * i;
      if (at[i] < 0x80)
        {
          *value = word;
          return at + i + 1;
        }
    }
  return NULL;
}

bool
wire_next_numbered (WireBytes *message, uint32_t number, WireField *field)
{
  while (wire_next (message, field))
    if (field->number == number)
      return true;
  return false;
}

WireField
wire_find (WireBytes message, uint32_t number)
{
  WireField found = { 0 };
  WireField field;

  while (wire_next (&message, &field))
    if (field.number == number)
      found = field;
  return found;
}

bool
wire_read (WireBytes message, WireField *fields, size_t count)
{
  WireField field;

  memset (fields, 0, count * sizeof *fields);
  while (wire_next (&message, &field))
    if (field.number < count)
      fields[field.number] = field;
  return wire_is_empty (message);
}

bool
wire_read_table (WireBytes message, WireTable *table)
{
  uint64_t present = table->present;
  uint64_t repeated = 0;
  WireField field;

  for (; present != 0; present &= present - 1)
    table->fields[__builtin_ctzll (present)] = (WireField){ 0 };
  while (wire_next (&message, &field))
    if (field.number < WIRE_TABLE_FIELDS)
      {
        const uint64_t bit = UINT64_C (1) << field.number;

        repeated |= present & bit;
        present |= bit;
        table->fields[field.number] = field;
      }
  table->present = present;
  table->repeated = repeated;
  return wire_is_empty (message);
}

bool
wire_is_message (WireBytes bytes)
{
  WireField none;

  return wire_read (bytes, &none, 1);
}

double
wire_real (WireField field)
{
  const uint32_t low = (uint32_t) field.value;
  double wide = 0;
  float narrow;

  memcpy (&narrow, &low, sizeof narrow);
  if (field.type == WIRE_FIXED64)
    memcpy (&wide, &field.value, sizeof wide);
  return field.type == WIRE_FIXED32 ? narrow : wide;
}

bool
wire_next_number (WireNumbers *numbers, uint64_t *value)
{
  WireField field;

  while (!wire_number (&numbers->packed, numbers->type, value))
    {
      if (!wire_next_numbered (&numbers->message, numbers->number, &field))
        return false;
      numbers->packed = field.bytes;
      if (field.type == numbers->type)
        {
          *value = field.value;
          break;
        }
    }
  return true;
}

size_t
wire_take_numbers (WireNumbers *numbers, uint64_t *values, size_t most)
{
  size_t count = 0;

  while (count < most && wire_next_number (numbers, &values[count]))
    {
      count++;
      if (numbers->type == WIRE_VARINT)
        count += wire_unpack (&numbers->packed, values + count, most - count);
    }
  return count;
}
