#include <pthread.h>

#include "wk-string-cache.h"
#include "wk-test.h"

#define N_THREADS 8
#define N_TEXTS 10007 /* a prime, so that any stride visits all */

typedef struct
{
  WkFileWriter entries;
  WkFileWriter bytes;
  WkStringPool *pool;
} Fixture;

static int
make_pool (void **state)
{
  Fixture *fixture = *state = g_new0 (Fixture, 1);

  if (wk_file_writer_open (&fixture->entries, NULL, NULL) &&
      wk_file_writer_open (&fixture->bytes, NULL, NULL))
    fixture->pool = wk_string_pool_new (&fixture->entries, &fixture->bytes, NULL, NULL);
  return fixture->pool == NULL;
}

static int
free_pool (void **state)
{
  g_autofree Fixture *fixture = *state;

  wk_string_pool_free (fixture->pool);
  wk_file_writer_clear (&fixture->entries);
  wk_file_writer_clear (&fixture->bytes);
  return 0;
}

/* Distinct texts of many lengths, most of which differ only in one place. */
static char *
text_for (guint number)
{
  const int before = (int) (number % 7 * (number % 13));
  const int after = (int) (number % 5 * (number % 17));

  return g_strdup_printf ("%*s%u%*s", before, "", number, after, "");
}

static void
assert_text (WkStringPool *pool, guint32 id, const char *expected)
{
  g_autofree char *text = wk_string_pool_dup (pool, id);

  assert_string_equal (text, expected);
}

typedef struct
{
  WkStringCache cache;
  guint stride;
  guint32 ids[N_TEXTS];
  guint n_wrong; /* cmocka's assertions are for the main thread */
  pthread_t thread;
} Adder;

static void *
add_all (void *data)
{
  Adder *adder = data;

  for (guint i = 0; i < N_TEXTS; i++)
    {
      const guint number = i * adder->stride % N_TEXTS;
      g_autofree char *text = text_for (number);
      guint32 id = wk_string_cache_add (&adder->cache, text, strlen (text));
      g_autofree char *copy = wk_string_pool_dup (adder->cache.pool, id);

      adder->ids[number] = id;
      adder->n_wrong += !g_str_equal (copy, text);
      adder->n_wrong += wk_string_cache_add (&adder->cache, text, strlen (text)) != id;
    }
  return NULL;
}

static void
many_threads_get_one_id_for_each_text (void **state)
{
  WkStringPool *pool = ((Fixture *) *state)->pool;
  g_autofree Adder *adders = g_new0 (Adder, N_THREADS);

  for (guint i = 0; i < N_THREADS; i++)
    {
      adders[i].cache.pool = pool;
      adders[i].stride = 1 + i / 2 * 1000;
      assert_int_equal (pthread_create (&adders[i].thread, NULL, add_all, &adders[i]), 0);
    }
  for (guint i = 0; i < N_THREADS; i++)
    pthread_join (adders[i].thread, NULL);

  for (guint i = 0; i < N_THREADS; i++)
    {
      assert_int_equal (adders[i].n_wrong, 0);
      assert_memory_equal (adders[i].ids, adders[0].ids, sizeof adders[0].ids);
    }
  assert_int_equal (wk_string_pool_add_string (pool, "one more"), N_TEXTS + 1);
  assert_true (wk_string_pool_check (pool, NULL));
}

static void
a_cache_tells_apart_texts_that_differ_in_any_one_byte (void **state)
{
  WkStringPool *pool = ((Fixture *) *state)->pool;
  g_autofree WkStringCache *cache = g_new0 (WkStringCache, 1);

  cache->pool = pool;
  for (gsize length = 0; length < 140; length++)
    for (gsize place = 0; place < length; place++)
      {
        g_autofree char *text = g_strnfill (length, 'a');

        assert_text (pool, wk_string_cache_add (cache, text, length), text);
        text[place] = 'b';
        assert_text (pool, wk_string_cache_add (cache, text, length), text);
      }
}

static void
nuls_and_broken_characters_are_left_out (void **state)
{
  WkStringPool *pool = ((Fixture *) *state)->pool;
  const guint32 id = wk_string_pool_add_string (pool, "线程");

  assert_text (pool, id, "线程");
  assert_int_equal (wk_string_pool_add_string (pool, "线程\xe6\xb1"), id);
  assert_int_equal (wk_string_pool_add (pool, "\xff线\0程", 8), id);
  assert_int_equal (wk_string_pool_add_string (pool, "\xff"), 0);
  assert_int_equal (wk_string_pool_add_string (pool, NULL), 0);
  assert_text (pool, 0, "");
}

static void
an_odd_byte_is_left_out_wherever_it_is (void **state)
{
  static const char odd[] = { '\0', '\x80', '\xff' };
  WkStringPool *pool = ((Fixture *) *state)->pool;

  for (gsize length = 2; length < 30; length++)
    for (gsize place = 0; place < length * sizeof odd; place++)
      {
        g_autofree char *text = g_strnfill (length, '\x7f');
        const guint32 without = wk_string_pool_add (pool, text, length - 1);

        text[place % length] = odd[place / length];
        assert_int_equal (wk_string_pool_add (pool, text, length), without);
      }
}

/* So many that the table grows several times, and the text is written out in several pieces. */
static void
texts_added_together_get_the_ids_that_they_would_alone (void **state)
{
  enum
  {
    COUNT = 100000
  };
  WkStringPool *pool = ((Fixture *) *state)->pool;
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  g_autofree WkStringRequest *requests = g_new (WkStringRequest, COUNT);
  guint32 latest = 0;

  for (guint i = 0; i < COUNT; i++)
    {
      char *text =
          i % 1000 == 0 ? g_strdup (i % 2000 == 0 ? "" : "\xff") : text_for (i - i % 3 / 2);

      g_ptr_array_add (texts, text);
      requests[i] = (WkStringRequest){ text, strlen (text), G_MAXUINT32 };
    }
  wk_string_pool_add_all (pool, requests, COUNT);
  for (guint i = 0; i < COUNT; i++)
    {
      assert_text (pool, requests[i].id, i % 1000 == 0 ? "" : requests[i].text);
      assert_int_equal (wk_string_pool_add_string (pool, requests[i].text), requests[i].id);
      assert_int_equal (requests[i].is_new, requests[i].id > latest);
      latest = MAX (latest, requests[i].id);
    }
}

#define POOL_TEST(test) cmocka_unit_test_setup_teardown (test, make_pool, free_pool)

int
main (void)
{
  const struct CMUnitTest tests[] = {
    POOL_TEST (many_threads_get_one_id_for_each_text),
    POOL_TEST (a_cache_tells_apart_texts_that_differ_in_any_one_byte),
    POOL_TEST (texts_added_together_get_the_ids_that_they_would_alone),
    POOL_TEST (nuls_and_broken_characters_are_left_out),
    POOL_TEST (an_odd_byte_is_left_out_wherever_it_is),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
