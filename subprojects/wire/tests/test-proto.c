#include "wire-packed.h"
#include "wire-stamped.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define BYTES(literal) bytes_of ((literal), sizeof (literal) - 1)

static WireBytes
bytes_of (const char *text, size_t size)
{
  return (WireBytes){ (const uint8_t *) text, (const uint8_t *) text + size };
}

/* 1: 150, 2: "hi", 3: 1.5 as a double, 4: 0.25 as a float, 1: -1, 2047: "" */
static const char sample[] = "\x08\x96\x01"
                             "\x12\x02hi"
                             "\x19\0\0\0\0\0\0\xf8\x3f"
                             "\x25\0\0\x80\x3e"
                             "\x08\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"
                             "\xfa\x7f\0";

static void
check_varint (uint64_t value, size_t padding)
{
  uint8_t buffer[2 * WIRE_LONGEST_VARINT];
  size_t size = 0;
  uint64_t read[2] = { 0 };
  WireBytes bytes[2];

  memset (buffer, 0xff, sizeof buffer);
  for (uint64_t rest = value; size == 0 || rest > 0; rest >>= 7)
    buffer[size++] = (uint8_t) (rest > 0x7f ? rest | 0x80 : rest);
  bytes[0] = bytes[1] = (WireBytes){ buffer, buffer + size + padding };
  assert_true (wire_varint (&bytes[0], &read[0]));
  assert_true (wire_wide_varint (&bytes[1], &read[1]));
  for (size_t i = 0; i < 2; i++)
    {
      assert_int_equal (read[i], value);
      assert_int_equal (wire_size (bytes[i]), padding);
    }
  bytes[0] = (WireBytes){ buffer, buffer + size - 1 };
  assert_false (wire_varint (&bytes[0], &read[0]));
  assert_ptr_equal (bytes[0].at, buffer);
}

static void
varints_of_every_length_are_read_with_any_room_after_them (void **state)
{
  for (unsigned bits = 0; bits < 64; bits++)
    for (size_t padding = 0; padding < WIRE_LONGEST_VARINT; padding++)
      {
        check_varint (UINT64_C (1) << bits, padding);
        check_varint (UINT64_MAX >> bits, padding);
        check_varint (UINT64_C (0x9e3779b97f4a7c15) >> bits, padding);
      }
}

static void
a_length_may_be_padded_as_recorders_do (void **state)
{
  assert_int_equal (wire_size (wire_find (BYTES ("\x0a\x82\x80\x80\0hi"), 1).bytes), 2);
}

static void
the_last_field_of_a_number_counts (void **state)
{
  WireField fields[6];

  assert_true (wire_read (BYTES (sample), fields, 6));
  assert_int_equal ((int32_t) fields[1].value, -1);
  assert_memory_equal (fields[2].bytes.at, "hi", 2);
  assert_true (wire_real (fields[3]) == 1.5 && wire_real (fields[4]) == 0.25);
  assert_int_equal (fields[5].number, 0);
  assert_int_equal (wire_find (BYTES (sample), 2047).type, WIRE_BYTES);
}

static void
a_field_of_another_type_reads_as_the_default (void **state)
{
  assert_true (wire_is_empty (wire_find (BYTES (sample), 1).bytes));
  assert_int_equal (wire_find (BYTES (sample), 2).value, 0);
  assert_true (wire_real (wire_find (BYTES (sample), 1)) == 0);
}

static void
a_message_is_whole_only_where_a_field_ends (void **state)
{
  static const char ends[sizeof sample] = {
    [3] = 1, [7] = 1, [16] = 1, [21] = 1, [32] = 1, [35] = 1
  };

  for (size_t size = 1; size < sizeof sample; size++)
    {
      /* A copy of just this size lets a sanitizer see a read past it. */
      uint8_t *copy = malloc (size);
      bool is_whole;

      memcpy (copy, sample, size);
      is_whole = wire_is_message ((WireBytes){ copy, copy + size });
      free (copy);
      assert_int_equal (is_whole, ends[size]);
    }
}

static void
what_no_writer_makes_is_damage (void **state)
{
  assert_false (wire_is_message (BYTES ("\0\0")));                   /* field 0 */
  assert_false (wire_is_message (BYTES ("\x0b\x0c")));               /* a group */
  assert_false (wire_is_message (BYTES ("\x0e\0\0\0\0")));           /* type 6 */
  assert_false (wire_is_message (BYTES ("\x80\x80\x80\x80\x10\0"))); /* field 2^29 */
  assert_false (wire_is_message (BYTES ("\x08\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\0")));
  assert_false (wire_is_message (BYTES ("\x0a\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01")));
  assert_true (wire_is_message ((WireBytes){ 0 }));
}

static void
repeated_numbers_may_be_packed_or_not (void **state)
{
  static const char message[] = "\x08\x01\x0a\0\x10\x09\x0a\x03\x02\x83\x01\x08\x04";
  static const uint64_t expected[] = { 1, 2, 131, 4 };
  WireNumbers numbers = { BYTES (message), 1, WIRE_VARINT };
  uint64_t values[5];
  uint64_t value;

  for (size_t i = 0; i < 4; i++)
    {
      assert_true (wire_next_number (&numbers, &value));
      assert_int_equal (value, expected[i]);
    }
  assert_false (wire_next_number (&numbers, &value));

  numbers = (WireNumbers){ BYTES (message), 1, WIRE_VARINT };
  assert_int_equal (wire_take_numbers (&numbers, values, 2), 2);
  assert_int_equal (wire_take_numbers (&numbers, values + 2, 3), 2);
  assert_memory_equal (values, expected, sizeof expected);
}

static uint32_t
next_random (uint64_t *seed)
{
  *seed = *seed * UINT64_C (6364136223846793005) + 1;
  return *seed >> 33;
}

/* The more bytes go on, the longer the varints are, up to ones that are damage. */
static void
unpacking_with_vectors_or_without_gives_what_one_by_one_does (void **state)
{
  enum
  {
    LONGEST = 150
  };
  uint64_t seed = 1;

  for (unsigned turn = 0; turn < 20000; turn++)
    {
      const size_t size = 1 + next_random (&seed) % LONGEST;
      const size_t most = next_random (&seed) % LONGEST;
      uint8_t *bytes = malloc (size);
      WireBytes rests[3];
      uint64_t values[3][LONGEST];
      size_t count = 0;

      for (size_t i = 0; i < size; i++)
        bytes[i] = (next_random (&seed) & 0x7f) | (next_random (&seed) % 10 < turn % 10 ? 0x80 : 0);
      rests[0] = rests[1] = rests[2] = (WireBytes){ bytes, bytes + size };
      while (count < most && wire_varint (&rests[0], &values[0][count]))
        count++;
      assert_int_equal (wire_unpack (&rests[1], values[1], most), count);
      assert_int_equal (wire_unpack_portably (&rests[2], values[2], most), count);
      for (size_t way = 1; way < 3; way++)
        {
          assert_ptr_equal (rests[way].at, rests[0].at);
          assert_memory_equal (values[way], values[0], count * sizeof **values);
        }
      free (bytes);
    }
}

/* Writes a varint of @size bytes, which is @value unless that is negative. */
static uint8_t *
put_varint (uint8_t *at, size_t size, int value, uint64_t *seed)
{
  for (size_t i = 0; i < size; i++, value >>= 7)
    *at++ = ((value < 0 ? next_random (seed) : (uint64_t) value) & 0x7f) | (i + 1 < size) << 7;
  return at;
}

/* Returns the end of a field that has about 60 bytes at most. */
static uint8_t *
put_stamped (uint8_t *at, uint64_t *seed)
{
  const size_t length_size = 1 + next_random (seed) % 5;
  uint8_t *const body = at + 1 + length_size;
  uint8_t *end = body;

  for (uint64_t number = 1; number <= 2 + next_random (seed) % 3; number++)
    if (next_random (seed) % 16 != 0)
      {
        *end++ = number << 3;
        end = put_varint (end, 1 + next_random (seed) % WIRE_LONGEST_VARINT, -1, seed);
      }
  *at = 2 << 3 | WIRE_BYTES;
  put_varint (at + 1, length_size, (int) (end - body), seed);
  return end;
}

static void
check_stamped (WireBytes bytes, const WireStamped *taken, size_t count)
{
  for (const WireStamped *one = taken; one < taken + count; one++)
    {
      WireField field = { 0 };
      WireField first = { 0 };
      WireField second = { 0 };

      assert_ptr_equal (one->start, bytes.at);
      assert_true (wire_next (&bytes, &field) && wire_next (&field.bytes, &first));
      if (!wire_is_empty (field.bytes) && *field.bytes.at == 2 << 3)
        assert_true (wire_next (&field.bytes, &second));
      assert_true (field.number == 2 && first.number == 1 && first.type == WIRE_VARINT);
      assert_true (one->first == first.value && one->second == second.value);
      assert_memory_equal (&one->rest, &field.bytes, sizeof one->rest);
    }
}

/* Half of the messages have a damaged byte, and most are cut short. */
static void
stamps_are_the_same_with_vectors_or_without_as_field_by_field (void **state)
{
  enum
  {
    MOST = 8,
    TURNS = 20000
  };
  uint64_t seed = 1;
  size_t n_taken = 0;

  for (unsigned turn = 0; turn < TURNS; turn++)
    {
      const size_t most = next_random (&seed) % (MOST + 1);
      uint8_t whole[MOST * 64];
      uint8_t *end = whole;
      WireStamped taken[2][MOST];
      WireBytes rests[2];
      uint8_t *bytes;
      size_t size;
      size_t count;

      for (size_t i = 0; i < MOST; i++)
        end = put_stamped (end, &seed);
      size = 1 + next_random (&seed) % (end - whole);
      bytes = memcpy (malloc (size), whole, size);
      bytes[next_random (&seed) % size] ^= turn % 2 * next_random (&seed);
      rests[0] = rests[1] = (WireBytes){ bytes, bytes + size };
      n_taken += count = wire_take_stamped (&rests[0], 2, taken[0], most);
      assert_int_equal (wire_take_stamped_portably (&rests[1], 2, taken[1], most), count);
      assert_ptr_equal (rests[0].at, count > 0 ? taken[0][count - 1].rest.end : bytes);
      assert_ptr_equal (rests[1].at, rests[0].at);
      for (size_t way = 0; way < 2; way++)
        check_stamped ((WireBytes){ bytes, bytes + size }, taken[way], count);
      free (bytes);
    }
  assert_true (n_taken > TURNS);
}

static void
a_table_holds_only_the_last_message (void **state)
{
  WireField fields[WIRE_TABLE_FIELDS];
  WireTable table = { 0 };

  assert_true (wire_read_table (BYTES (sample), &table));
  assert_true (wire_read (BYTES (sample), fields, WIRE_TABLE_FIELDS));
  assert_memory_equal (table.fields, fields, sizeof fields);
  assert_int_equal (table.repeated, 1 << 1);

  assert_false (wire_read_table (BYTES ("\x10\x07\x18"), &table));
  assert_false (wire_read (BYTES ("\x10\x07\x18"), fields, WIRE_TABLE_FIELDS));
  assert_memory_equal (table.fields, fields, sizeof fields);
  assert_int_equal (table.present, 1 << 2);
  assert_int_equal (table.repeated, 0);
}

static void
zigzag_alternates_in_sign (void **state)
{
  assert_int_equal (wire_zigzag (3), -2);
  assert_int_equal (wire_zigzag (4), 2);
  assert_true (wire_zigzag (UINT64_MAX) == INT64_MIN);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (varints_of_every_length_are_read_with_any_room_after_them),
    cmocka_unit_test (a_length_may_be_padded_as_recorders_do),
    cmocka_unit_test (the_last_field_of_a_number_counts),
    cmocka_unit_test (a_field_of_another_type_reads_as_the_default),
    cmocka_unit_test (a_message_is_whole_only_where_a_field_ends),
    cmocka_unit_test (what_no_writer_makes_is_damage),
    cmocka_unit_test (repeated_numbers_may_be_packed_or_not),
    cmocka_unit_test (unpacking_with_vectors_or_without_gives_what_one_by_one_does),
    cmocka_unit_test (stamps_are_the_same_with_vectors_or_without_as_field_by_field),
    cmocka_unit_test (a_table_holds_only_the_last_message),
    cmocka_unit_test (zigzag_alternates_in_sign),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
