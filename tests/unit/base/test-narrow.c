#include "wk-narrow.h"
#include "wk-test.h"

#define COUNT (40 * WK_NARROW_BLOCK + 17)

typedef struct
{
  WkFileWriter heads;
  WkFileWriter body;
  WkNarrowWriter writer;
} Files;

static void
add (WkNarrowWriter *writer, guint64 value)
{
  writer->values[writer->count] = value;
  wk_narrow_writer_advance (writer, 1);
}

static void
open_files (Files *files)
{
  assert_true (wk_file_writer_open (&files->heads, NULL, NULL));
  assert_true (wk_file_writer_open (&files->body, NULL, NULL));
  wk_narrow_writer_init (&files->writer, &files->heads, &files->body);
}

static void
close_files (Files *files)
{
  wk_file_writer_clear (&files->heads);
  wk_file_writer_clear (&files->body);
}

static void
assert_holds (Files *files, const guint64 *values, gsize count)
{
  WkMapping heads = { 0 };
  WkMapping body = { 0 };

  wk_narrow_writer_flush (&files->writer);
  assert_true (wk_file_writer_map (&files->heads, &heads, NULL));
  assert_true (wk_file_writer_map (&files->body, &body, NULL));
  assert_int_equal (wk_narrow_count (&heads, &body), count);
  for (gsize i = 0; i < count; i++)
    assert_int_equal (wk_narrow_get (&(WkNarrowColumn){ heads.data, body.data }, i), values[i]);
  wk_mapping_clear (&heads);
  wk_mapping_clear (&body);
}

static guint64
random_bits (GRand *random)
{
  return (guint64) g_rand_int (random) << 32 | g_rand_int (random);
}

static void
values_of_any_spread_come_back_wherever_the_writing_pauses (void **state)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (8);
  g_autofree guint64 *values = g_new (guint64, COUNT);

  for (guint n_bits = 0; n_bits <= 64; n_bits++)
    {
      const guint64 base = random_bits (random);
      Files files;

      open_files (&files);
      assert_holds (&files, values, 0);
      for (gsize i = 0; i < COUNT; i++)
        {
          values[i] = base + (n_bits > 0 ? random_bits (random) >> (64 - n_bits) : 0);
          add (&files.writer, values[i]);
          if (g_rand_int_range (random, 0, 300) == 0 || i + 1 == WK_NARROW_BLOCK)
            assert_holds (&files, values, i + 1);
        }
      assert_holds (&files, values, COUNT);
      close_files (&files);
    }
}

static void
times_that_are_microseconds_apart_take_under_half_the_room (void **state)
{
  Files files;

  open_files (&files);
  for (guint64 i = 0; i < COUNT; i++)
    add (&files.writer, G_GUINT64_CONSTANT (86400000000000) + i * 5000);
  wk_narrow_writer_flush (&files.writer);
  assert_true (wk_file_writer_size (&files.heads) + wk_file_writer_size (&files.body) <
               COUNT * sizeof (guint64) / 2);
  close_files (&files);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (values_of_any_spread_come_back_wherever_the_writing_pauses),
    cmocka_unit_test (times_that_are_microseconds_apart_take_under_half_the_room),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
