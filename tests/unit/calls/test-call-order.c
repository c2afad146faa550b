#include "wk-call-tree.h"
#include "wk-test.h"

typedef struct
{
  GString *text;
  int time;
} Script;

/* A call of @name, which spends @inner of its @duration in another function. */
static void
add_call (Script *script, const char *name, int duration, int inner)
{
  static const char format[] = "%c{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":%d,"
                               "\"name\":\"%s\"}\n";

  g_string_append_printf (script->text, format, script->time == 0 ? '[' : ',', script->time,
                          duration, name);
  if (inner > 0)
    g_string_append_printf (script->text, format, ',', script->time + 1, inner, "inner");
  script->time += 10;
}

static gint64
figure_of (const WkCallNode *node, WkCallOrder order)
{
  return order == WK_CALLS_BY_SELF ? node->self : order == WK_CALLS_BY_COUNT ? node->calls : 0;
}

static WkVisit
check_children (WkCallTree *tree, const WkCallNode *node, gpointer user_data)
{
  const WkCallOrder order = GPOINTER_TO_UINT (user_data);
  const WkCalls *calls = wk_call_tree_calls (tree);
  guint count;
  const WkCallNode *children = wk_call_tree_children (tree, node, &count);

  assert_true (node->parent != NULL || count > 500);
  for (guint i = 1; i < count; i++)
    {
      const WkCallNode *a = &children[i - 1];
      const WkCallNode *b = &children[i];

      if (figure_of (a, order) != figure_of (b, order))
        assert_true (figure_of (a, order) > figure_of (b, order));
      else if (a->total != b->total)
        assert_true (a->total > b->total);
      else
        assert_true (strcmp (wk_calls_name (calls, a->name), wk_calls_name (calls, b->name)) < 0);
    }
  return WK_VISIT_DESCEND;
}

static void
check_orders (Script *script)
{
  g_autoptr (GString) text = g_string_append (script->text, "]");
  g_autoptr (WkTrace) trace = wk_test_load_text (text->str);
  g_autoptr (GPtrArray) sources = wk_call_sources_new (trace);
  const WkCallRequest request = wk_call_request (trace, sources->pdata[0]);
  g_autoptr (WkCalls) calls = wk_calls_new (trace, &request, NULL, NULL);

  for (WkTreeShape shape = WK_TREE_TOP_DOWN; shape <= WK_TREE_INVERTED; shape++)
    for (WkCallOrder order = WK_CALLS_BY_TOTAL; order <= WK_CALLS_BY_COUNT; order++)
      assert_true (wk_calls_walk (calls, shape, order, check_children, GUINT_TO_POINTER (order),
                                  NULL, NULL));
}

static void
functions_that_tie_are_in_the_order_of_their_names_bytes (void **state)
{
  static const char *const parts[] = { "a",  "b",       "~",        "é",
                                       "卡", "1234567", "12345678", "org.example.shop." };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  Script script = { g_string_new (NULL) };

  for (guint i = 0; i < 20000; i++)
    {
      g_autoptr (GString) name = g_string_new (NULL);

      for (int n = g_rand_int_range (rand, 0, 8); n > 0; n--)
        g_string_append (name, parts[g_rand_int_range (rand, 0, G_N_ELEMENTS (parts))]);
      add_call (&script, name->str, g_rand_int_range (rand, 3, 5), g_rand_int_range (rand, 0, 2));
    }
  check_orders (&script);
}

static void
names_that_each_begin_the_next_are_in_order_of_length (void **state)
{
  Script script = { g_string_new (NULL) };

  for (guint i = 0; i < 1000; i++)
    {
      g_autofree char *name = g_strnfill (1 + i * 7 % 1000, 'x');

      add_call (&script, name, 1, 0);
    }
  check_orders (&script);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (functions_that_tie_are_in_the_order_of_their_names_bytes),
    cmocka_unit_test (names_that_each_begin_the_next_are_in_order_of_length),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
