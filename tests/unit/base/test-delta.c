#include "wk-delta.h"
#include "wk-test.h"

#define COUNT 700

/* Each differs from the one before in no byte, a few or all. Their keys rise. */
static guint8 *
make_items (gsize size)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (size);
  guint8 *items = g_malloc0_n (COUNT, size);

  for (gint64 i = 0; i < COUNT; i++)
    {
      guint8 *item = items + i * size;
      const guint32 chance = (guint32[]){ 0, 5, 30, 100 }[g_rand_int (rand) % 4];

      for (gsize at = 0; i > 0 && at < size; at++)
        item[at] = g_rand_int (rand) % 100 < chance ? g_rand_int (rand) : (item - size)[at];
      memcpy (item, &(gint64){ (i - COUNT / 2) * 1000 }, sizeof (gint64));
    }
  return items;
}

static WkMapping
pack (const WkDeltaCode *code, const guint8 *items, gsize size, const WkRadixKey *order)
{
  WkFileWriter file;
  WkMapping packed;

  assert_true (wk_file_writer_open (&file, NULL, NULL));
  wk_delta_append (code, &file, items, size, order, COUNT);
  assert_true (wk_delta_map (&file, &packed, NULL));
  wk_file_writer_clear (&file);
  return packed;
}

/* Reads them in steps, each of which a key or a count ends. */
static void
check_round_trip (const WkDeltaCode *packer, const WkDeltaCode *unpacker, gsize size)
{
  g_autofree guint8 *items = make_items (size);
  g_autofree guint8 *read = g_malloc_n (COUNT, size);
  WkMapping packed = pack (packer, items, size, NULL);
  WkDeltaReader reader = { packed.data, NULL, size };

  for (gsize done = 0, step = 0; done + step < COUNT; done += step++)
    {
      const gint64 next_key = *(const gint64 *) (items + (done + step) * size);

      assert_int_equal (
          wk_delta_unpack (unpacker, &reader, read + done * size, COUNT - done, next_key - 1),
          step);
      assert_memory_equal (read, items, (done + step + 1) * size);
    }
  reader = (WkDeltaReader){ packed.data, NULL, size };
  memset (read, 0xff, COUNT * size);
  assert_int_equal (wk_delta_unpack (unpacker, &reader, read, 1, G_MAXINT64), 1);
  assert_int_equal (wk_delta_unpack (unpacker, &reader, read + size, COUNT - 1, G_MAXINT64),
                    COUNT - 1);
  assert_memory_equal (read, items, COUNT * size);
  assert_ptr_equal (reader.next + WK_DELTA_SLACK, (const guint8 *) packed.data + packed.size);
  wk_mapping_clear (&packed);
}

static void
items_of_any_size_come_back (void **state)
{
  for (gsize size = 8; size <= WK_DELTA_LARGEST_ITEM; size += 8)
    for (WkDeltaKind kind = 0; kind < WK_N_DELTA_KINDS; kind++)
      {
        const WkDeltaCode *code = wk_delta_code_of_kind (kind, size);

        if (code != NULL || kind == WK_DELTA_PORTABLE)
          check_round_trip (code, code, size);
      }
}

static void
the_avx512_code_reads_what_the_portable_code_packed (void **state)
{
  if (wk_delta_code_of_kind (WK_DELTA_AVX512, 8) == NULL)
    skip ();
  for (gsize size = 8; wk_delta_code_of_kind (WK_DELTA_AVX512, size) != NULL; size += 8)
    check_round_trip (wk_delta_code_of_kind (WK_DELTA_PORTABLE, size),
                      wk_delta_code_of_kind (WK_DELTA_AVX512, size), size);
}

static void
items_are_packed_in_the_given_order_and_take_only_what_changed (void **state)
{
  /* Four bytes of bits and one of change; or two of bits and a pair. */
  static const gsize packed_sizes[] = {
    [WK_DELTA_AVX512] = 5, [WK_DELTA_SSE4] = 4, [WK_DELTA_PORTABLE] = 5
  };
  gint64 items[COUNT][4];
  gint64 read[COUNT][4];
  WkRadixKey order[COUNT];

  for (gsize i = 0; i < COUNT; i++)
    {
      order[i].item = COUNT - 1 - i;
      memcpy (items[i], (gint64[]){ 0, GINT64_TO_LE (1 + i % 200), -1, 0 }, sizeof *items);
    }
  for (WkDeltaKind kind = 0; kind < WK_N_DELTA_KINDS; kind++)
    {
      const WkDeltaCode *code = wk_delta_code_of_kind (kind, sizeof *items);
      WkMapping packed;

      if (code == NULL)
        continue;
      packed = pack (code, (const guint8 *) items, sizeof *items, order);
      /* The first one also has its −1. */
      assert_int_equal (packed.size, COUNT * packed_sizes[kind] + 8 + WK_DELTA_SLACK);
      wk_delta_unpack (code, &(WkDeltaReader){ packed.data, NULL, sizeof *items }, read, COUNT,
                       G_MAXINT64);
      for (gsize place = 0; place < COUNT; place++)
        assert_memory_equal (read[place], items[COUNT - 1 - place], sizeof *items);
      wk_mapping_clear (&packed);
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (items_of_any_size_come_back),
    cmocka_unit_test (the_avx512_code_reads_what_the_portable_code_packed),
    cmocka_unit_test (items_are_packed_in_the_given_order_and_take_only_what_changed),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
