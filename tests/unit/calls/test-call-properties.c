/* Random trees with recursion, held against a reference that lists the stack at every tick. */

#include "wk-world.h"

#define N_TRACES 12
#define REQUESTS_PER_TRACE 20
#define DEEP 10000

/* ---- The reference ---- */

typedef struct
{
  gint64 self;
  gint64 total;
  gint64 calls;
} Figures;

/* For each shape, from a node's letters, starting at the root, to its Figures. */
typedef struct
{
  GHashTable *nodes[WK_TREE_INVERTED + 1];
  gint64 total;
} Reference;

static void
clear_reference (Reference *reference)
{
  for (guint i = 0; i < G_N_ELEMENTS (reference->nodes); i++)
    g_hash_table_unref (reference->nodes[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reference, clear_reference)

static void
add_figures (Reference *reference, WkTreeShape shape, const char *key, gsize length, Figures more)
{
  g_autofree char *part = g_strndup (key, length);
  Figures *figures = g_hash_table_lookup (reference->nodes[shape], part);

  if (figures == NULL)
    g_hash_table_insert (reference->nodes[shape], g_steal_pointer (&part),
                         figures = g_new0 (Figures, 1));
  *figures = (Figures){ figures->self + more.self, figures->total + more.total,
                        figures->calls + more.calls };
}

static void
add_stack (Reference *reference, const WkAsk *ask, const char *whole, gint64 value, gint64 calls)
{
  char stack[WK_WORLD_MOST_DEPTH + 1] = "";
  gsize length = 0;

  for (const char *p = whole; *p != '\0'; p++)
    if (*p != ask->hidden && (length > 0 || ask->focus == '\0' || *p == ask->focus))
      stack[length++] = *p;
  if (whole[strlen (whole) - 1] == ask->hidden)
    calls = 0;
  if (length == 0 || (value == 0 && calls == 0))
    return;

  reference->total += value;
  for (gsize i = 1; i <= length; i++)
    add_figures (reference, WK_TREE_TOP_DOWN, stack, i,
                 i < length ? (Figures){ 0, value } : (Figures){ value, value, calls });
  g_strreverse (stack);
  for (gsize top = 0; top < length; top++)
    for (gsize i = 1; top + i <= length && strchr (stack, stack[top]) == stack + top; i++)
      if (top == 0 || value > 0)
        add_figures (reference, WK_TREE_BOTTOM_UP, stack + top, i,
                     top > 0 ? (Figures){ 0, value } : (Figures){ value, value, calls });
  for (gsize i = 1; i <= length && value > 0; i++)
    add_figures (reference, WK_TREE_INVERTED, stack, i, (Figures){ value, value });
}

static gboolean
touches (const WkWorld *world, const WkAsk *ask, int place)
{
  for (const WkWorldCall *call; place >= 0; place = call->caller)
    {
      call = &g_array_index (world->calls, WkWorldCall, place);
      if (call->caller >= 0 && call->start == ask->to &&
          g_array_index (world->calls, WkWorldCall, call->caller).end == ask->to)
        continue;
      if (call->start >= ask->to || (call->start < ask->from && call->end <= ask->from))
        return FALSE;
    }
  return TRUE;
}

static int
ticks_as_innermost (const WkWorld *world, const WkAsk *ask, int place)
{
  const WkWorldCall *calls = (const WkWorldCall *) world->calls->data;
  int count = 0;

  for (int tick = MAX (ask->from, calls[place].start); tick < MIN (ask->to, calls[place].end);
       tick++)
    {
      gboolean is_innermost = TRUE;

      for (guint i = place + 1; i < world->calls->len; i++)
        is_innermost &= calls[i].caller != place || tick < calls[i].start || tick >= calls[i].end;
      count += is_innermost;
    }
  return count;
}

static Reference
make_reference (const WkWorld *world, const WkAsk *ask, WkMeasureKind measure)
{
  Reference reference = { 0 };

  for (guint i = 0; i < G_N_ELEMENTS (reference.nodes); i++)
    reference.nodes[i] = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  for (int i = 0; i < (int) world->calls->len; i++)
    {
      const WkWorldCall *call = &g_array_index (world->calls, WkWorldCall, i);

      if (ask->tid != 0 && ask->tid != call->tid)
        continue;
      if (measure == WK_MEASURE_WALL)
        add_stack (&reference, ask, call->stack, ticks_as_innermost (world, ask, i) * WK_USEC,
                   touches (world, ask, i));
      else if (measure == WK_MEASURE_THREAD)
        add_stack (&reference, ask, call->stack, call->thread_self * WK_USEC, 1);
      else if (call->start >= ask->from && call->start < ask->to)
        add_stack (&reference, ask, call->stack,
                   measure == WK_MEASURE_SAMPLES ? 1 : call->end - call->start + 2, 0);
    }
  return reference;
}

/* ---- Comparing ---- */

static char *
key_of (const WkCalls *calls, const WkCallNode *node)
{
  char *key = g_strnfill (node->depth, ' ');

  for (; node->parent != NULL; node = node->parent)
    key[node->depth - 1] = *wk_calls_name (calls, node->name);
  return key;
}

static WkMatchFlags
expected_match (GHashTable *nodes, const char *key, char sought)
{
  const gsize length = strlen (key);
  WkMatchFlags flags = key[length - 1] == sought ? WK_MATCH_HERE : 0;
  GHashTableIter iter;
  gpointer other;

  flags |= memchr (key, sought, length - 1) != NULL ? WK_MATCH_ABOVE : 0;
  for (g_hash_table_iter_init (&iter, nodes); g_hash_table_iter_next (&iter, &other, NULL);)
    if (strncmp (other, key, length) == 0 && strchr ((char *) other + length, sought) != NULL)
      flags |= WK_MATCH_BELOW;
  return flags;
}

static void
check_children (WkCallTree *tree, const WkCallNode *node)
{
  const WkTreeShape shape = wk_call_tree_shape (tree);
  guint count;
  const WkCallNode *children = wk_call_tree_children (tree, node, &count);
  gint64 sum = 0;

  assert_int_equal (node->has_children, count > 0);
  for (guint i = 0; i < count; i++)
    {
      assert_true (i == 0 || children[i].total <= children[i - 1].total);
      assert_ptr_equal (wk_call_tree_child (tree, node, children[i].name), &children[i]);
      if (shape != WK_TREE_BOTTOM_UP)
        assert_int_equal (children[i].offset, node->offset + sum);
      sum +=
          shape == WK_TREE_BOTTOM_UP && node->parent == NULL ? children[i].self : children[i].total;
    }
  if (shape == WK_TREE_TOP_DOWN || node->parent == NULL)
    assert_int_equal (node->self + sum, node->total);
  else
    assert_true (sum <= node->total);
}

/* In pre-order. */
static const WkCallNode *
next_node (WkCallTree *tree, const WkCallNode *node)
{
  guint count;

  if (node->has_children)
    return wk_call_tree_children (tree, node, &count);
  for (; node->parent != NULL; node = node->parent)
    if (node + 1 < node->parent->children + node->parent->n_children)
      return node + 1;
  return NULL;
}

static WkVisit
count_node (WkCallTree *tree, const WkCallNode *node, gpointer count)
{
  *(guint *) count += node->parent != NULL;
  return WK_VISIT_DESCEND;
}

static void
check_tree (
    WkCalls *calls, WkTreeShape shape, GHashTable *nodes, const WkCallSearch *search, char sought)
{
  g_autoptr (WkCallTree) tree = wk_call_tree_new (calls, shape, NULL, NULL);
  const WkCallNode *root = wk_call_tree_root (tree);
  guint n_nodes = 0;
  guint n_walked = 0;

  check_children (tree, root);
  for (const WkCallNode *node = root; (node = next_node (tree, node)) != NULL; n_nodes++)
    {
      g_autofree char *key = key_of (calls, node);
      const Figures *expected = g_hash_table_lookup (nodes, key);

      assert_non_null (expected);
      assert_int_equal (node->self, expected->self);
      assert_int_equal (node->total, expected->total);
      if (shape != WK_TREE_INVERTED)
        assert_int_equal (node->calls, expected->calls);
      /* Before its children are made, or after. */
      if (n_nodes % 2 == 0)
        check_children (tree, node);
      assert_int_equal (wk_call_tree_match (tree, node, search),
                        expected_match (nodes, key, sought));
      check_children (tree, node);
    }
  assert_int_equal (n_nodes, g_hash_table_size (nodes));
  assert_true (wk_calls_walk (calls, shape, WK_CALLS_BY_SELF, count_node, &n_walked, NULL, NULL));
  assert_int_equal (n_walked, n_nodes);
}

static void
check_request (WkWorld *world, const WkAsk *ask, WkMeasureKind measure)
{
  g_auto (Reference) reference = make_reference (world, ask, measure);
  g_autoptr (WkCalls) calls = wk_world_merge (world, ask, measure);
  const char sought = wk_world_pick_letter (world, 1);
  g_autoptr (WkCallSearch) search =
      wk_call_search_new (calls, (char[]){ g_ascii_toupper (sought), '\0' }, NULL, NULL);
  const Figures *function =
      g_hash_table_lookup (reference.nodes[WK_TREE_BOTTOM_UP], (char[]){ sought, '\0' });

  assert_int_equal (wk_calls_info (calls)->total, reference.total);
  assert_int_equal (wk_call_search_total (search), function != NULL ? function->total : 0);
  for (WkTreeShape shape = 0; shape <= WK_TREE_INVERTED; shape++)
    check_tree (calls, shape, reference.nodes[shape], search, sought);
}

/* ---- Tests ---- */

static void
wall_time_is_that_of_the_stack_at_each_tick (void **state)
{
  for (guint32 seed = 0; seed < N_TRACES; seed++)
    {
      g_auto (WkWorld) world = wk_world_make (seed, FALSE);

      for (guint i = 0; i < REQUESTS_PER_TRACE; i++)
        {
          const WkAsk ask = wk_world_make_ask (&world);

          check_request (&world, &ask, WK_MEASURE_WALL);
        }
    }
}

static void
samples_and_periods_are_those_of_each_stack (void **state)
{
  for (guint32 seed = 0; seed < N_TRACES; seed++)
    {
      g_auto (WkWorld) world = wk_world_make (seed, TRUE);

      for (guint i = 0; i < REQUESTS_PER_TRACE; i++)
        {
          const WkAsk ask = wk_world_make_ask (&world);

          check_request (&world, &ask, i % 2 ? WK_MEASURE_SAMPLES : WK_MEASURE_EVENTS);
        }
    }
}

static void
thread_time_is_exact_where_no_call_is_cut (void **state)
{
  for (guint32 seed = 0; seed < N_TRACES; seed++)
    {
      g_auto (WkWorld) world = wk_world_make (seed, FALSE);
      WkAsk ask = wk_world_make_ask (&world);

      ask.from = 0;
      ask.to = G_MAXINT;
      check_request (&world, &ask, WK_MEASURE_THREAD);
    }
}

static void
thread_time_of_two_halves_adds_up_but_for_rounding (void **state)
{
  for (guint32 seed = 0; seed < N_TRACES; seed++)
    {
      g_auto (WkWorld) world = wk_world_make (seed, FALSE);
      const int middle = g_rand_int_range (world.random, 20, 150);
      g_autoptr (WkCalls) all = wk_world_merge (&world, &(WkAsk){ 0, G_MAXINT }, WK_MEASURE_THREAD);
      g_autoptr (WkCalls) first = wk_world_merge (&world, &(WkAsk){ 0, middle }, WK_MEASURE_THREAD);
      g_autoptr (WkCalls) second =
          wk_world_merge (&world, &(WkAsk){ middle, G_MAXINT }, WK_MEASURE_THREAD);

      assert_int_equal (wk_calls_info (all)->n_estimated, 0);
      assert_in_range (wk_calls_info (all)->total - wk_calls_info (first)->total -
                           wk_calls_info (second)->total,
                       0, wk_calls_info (first)->n_estimated);
    }
}

static guint
count_places (const WkWorld *world, const WkAsk *ask, char letter, gboolean sampled)
{
  guint count = 0;

  for (guint i = 0; i < world->calls->len; i++)
    {
      const WkWorldCall *call = &g_array_index (world->calls, WkWorldCall, i);

      count += (ask->tid == 0 || ask->tid == call->tid) && call->start < ask->to &&
               (call->start >= ask->from || (!sampled && call->end > ask->from)) &&
               (sampled ? strchr (call->stack, letter) != NULL
                        : call->stack[strlen (call->stack) - 1] == letter);
    }
  return count;
}

static void
stepping_meets_every_call_and_sample_once_either_way (void **state)
{
  for (guint32 seed = 0; seed < N_TRACES; seed++)
    {
      const gboolean sampled = seed % 2 == 1;
      g_auto (WkWorld) world = wk_world_make (seed, sampled);
      const WkAsk ask = wk_world_make_ask (&world);
      g_autoptr (WkCalls) calls =
          wk_world_merge (&world, &ask, sampled ? WK_MEASURE_SAMPLES : WK_MEASURE_WALL);
      g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (WkCallPlace));
      const WkStringId name = wk_world_name_of (&world, 'b');
      WkCallPlace place = { .range.start = ask.from * WK_USEC, .id = WK_NONE };

      while (wk_calls_step (calls, name, TRUE, &place, NULL))
        {
          assert_true (places->len == 0 ||
                       g_array_index (places, WkCallPlace, places->len - 1).range.start <=
                           place.range.start);
          assert_true (place.row == WK_NONE ? sampled
                                            : world.trace->data[place.row].slice.name == name);
          g_array_append_val (places, place);
        }
      assert_int_equal (places->len, count_places (&world, &ask, 'b', sampled));

      place = (WkCallPlace){ .range.start = G_MAXINT64, .id = WK_NONE };
      for (guint i = places->len; i-- > 0;)
        {
          assert_true (wk_calls_step (calls, name, FALSE, &place, NULL));
          assert_int_equal (place.id, g_array_index (places, WkCallPlace, i).id);
        }
      assert_false (wk_calls_step (calls, name, FALSE, &place, NULL));
    }
}

/* Each level has 2 µs of its own. */
static WkCalls *
merge_deep_stack (gboolean recursive)
{
  g_autoptr (GString) json = g_string_new ("[");
  g_autoptr (WkTrace) trace = NULL;
  g_autoptr (GPtrArray) sources = NULL;
  WkCallRequest request;

  for (int i = 0; i < DEEP; i++)
    g_string_append_printf (
        json, "%s{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":%d,\"name\":\"f%d\"}\n",
        i > 0 ? "," : "", i, 2 * (DEEP - i), recursive ? 0 : i);
  trace = wk_test_load_text (g_string_append (json, "]")->str);
  sources = wk_call_sources_new (trace);
  request = wk_call_request (trace, sources->pdata[0]);
  return wk_calls_new (trace, &request, NULL, NULL);
}

static void
a_stack_ten_thousand_deep_opens_to_its_end (void **state)
{
  for (int recursive = FALSE; recursive <= TRUE; recursive++)
    {
      g_autoptr (WkCalls) calls = merge_deep_stack (recursive);
      const WkStringId innermost =
          wk_trace_find_string (wk_calls_info (calls)->trace, recursive ? "f0" : "f9999");

      assert_int_equal (wk_calls_info (calls)->depth, DEEP);
      for (WkTreeShape shape = WK_TREE_TOP_DOWN; shape <= WK_TREE_BOTTOM_UP; shape++)
        {
          g_autoptr (WkCallTree) tree = wk_call_tree_new (calls, shape, NULL, NULL);
          const WkCallNode *node = wk_call_tree_root (tree);
          g_autofree char *stack = NULL;
          guint count;

          if (shape == WK_TREE_BOTTOM_UP)
            {
              node = wk_call_tree_child (tree, node, innermost);
              assert_int_equal (node->total, 2 * WK_USEC * (recursive ? DEEP : 1));
            }
          while (node->has_children)
            node = wk_call_tree_children (tree, node, &count);
          assert_int_equal (node->depth, DEEP);
          assert_int_equal (node->total, 2 * WK_USEC);
          stack = wk_call_tree_stack_text (tree, node);
          assert_true (g_str_has_prefix (stack, recursive ? "f0\nf0\n" : "f9999\nf9998\n"));
          assert_true (g_str_has_suffix (stack, "\nf0"));
        }
    }
}

static void
every_long_step_can_be_cancelled (void **state)
{
  g_auto (WkWorld) world = wk_world_make (1, FALSE);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  const WkCallRequest request = wk_call_request (world.trace, world.sources->pdata[0]);
  g_autoptr (WkCalls) calls = wk_calls_new (world.trace, &request, cancellable, NULL);
  g_autoptr (GError) error = NULL;
  WkCallPlace place = { .id = WK_NONE };

  g_cancellable_cancel (cancellable);
  assert_null (wk_calls_new (world.trace, &request, cancellable, &error));
  assert_true (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
  assert_null (wk_call_tree_new (calls, WK_TREE_BOTTOM_UP, cancellable, NULL));
  assert_null (wk_call_tree_new (calls, WK_TREE_INVERTED, cancellable, NULL));
  assert_null (wk_call_search_new (calls, "a", cancellable, NULL));
  assert_false (wk_calls_walk (calls, WK_TREE_TOP_DOWN, WK_CALLS_BY_TOTAL, count_node,
                               &(guint){ 0 }, cancellable, NULL));
  assert_false (wk_calls_step (calls, wk_world_name_of (&world, 'a'), TRUE, &place, cancellable));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (wall_time_is_that_of_the_stack_at_each_tick),
    cmocka_unit_test (samples_and_periods_are_those_of_each_stack),
    cmocka_unit_test (thread_time_is_exact_where_no_call_is_cut),
    cmocka_unit_test (thread_time_of_two_halves_adds_up_but_for_rounding),
    cmocka_unit_test (stepping_meets_every_call_and_sample_once_either_way),
    cmocka_unit_test (a_stack_ten_thousand_deep_opens_to_its_end),
    cmocka_unit_test (every_long_step_can_be_cancelled),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
