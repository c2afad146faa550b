#include "wk-stored-tracks.h"

#include "wk-three-way.h"
#include "wk-user-file.h"

#define KEY(id) GUINT_TO_POINTER (id)

/* The bytes of an entry with a short name and one choice. */
#define SMALL_ENTRY 56

typedef struct
{
  const char *kind;
  const char *name;
  gint64 id; /* a pid or a tid, which another recording need not have; or 0 */
} Name;

static gint64
number_of (gint64 id)
{
  return wk_id_is_text (id) ? 0 : id;
}

static Name
name_of_process (const WkTrace *trace, const WkProcess *process)
{
  const WkStringId name = process->name != 0 || process->main_thread == WK_NONE
                              ? process->name
                              : trace->threads[process->main_thread].name;

  return (Name){ "process", wk_trace_string (trace, name), number_of (process->pid) };
}

static Name
name_of (const WkTree *tree, WkItemId id)
{
  static const char *const globals[WK_N_GLOBALS] = {
    [WK_GLOBALS_LOG] = "log",       [WK_GLOBALS_DISPLAY] = "display",
    [WK_GLOBALS_GPU] = "gpu",       [WK_GLOBALS_POWER] = "power",
    [WK_GLOBALS_SYSTEM] = "system", [WK_GLOBALS_BLOCK_IO] = "block_io",
    [WK_GLOBALS_CLOCKS] = "clocks", [WK_GLOBALS_THERMAL] = "thermal",
    [WK_GLOBALS_MEMORY] = "memory", [WK_GLOBALS_OTHER] = "other",
  };
  const WkTrace *trace = tree->trace;
  const WkItem *item = &tree->items[id];

  switch (item->kind)
    {
    case WK_ITEM_CPUS:
      return (Name){ "cpus", "" };
    case WK_ITEM_PROCESS:
      return name_of_process (trace, &trace->processes[item->id]);
    case WK_ITEM_KERNEL:
      return (Name){ "kernel_threads", "" };
    case WK_ITEM_STRANGERS:
      return (Name){ "other_threads", "" };
    case WK_ITEM_GLOBALS:
      return (Name){ "globals", globals[item->id] };
    case WK_ITEM_IDLERS:
      return (Name){ "idle_threads", "" };
    case WK_ITEM_GROUP:
      return (Name){ "group", wk_trace_string (trace, trace->groups[item->id].name) };
    case WK_ITEM_CPU:
      return (Name){ "cpu", "", item->id };
    case WK_ITEM_THREAD:
      return (Name){ "thread", wk_trace_string (trace, trace->threads[item->id].name),
                     number_of (trace->threads[item->id].tid) };
    default:
      return (Name){ wk_track_info (trace->tracks[item->id].type)->id,
                     wk_trace_string (trace, trace->tracks[item->id].name) };
    }
}

static char *
exact_key (Name name)
{
  return g_strdup_printf ("%s %" G_GINT64_FORMAT " %s", name.kind, name.id, name.name);
}

/* Returns NULL for what has only a number. Android puts the pid in the names of binder threads. */
static char *
loose_key (Name name, gint64 pid)
{
  g_autofree char *infix = g_strdup_printf (":%" G_GINT64_FORMAT "_", pid);
  GString *key;

  if (*name.name == '\0' || g_str_equal (name.name, "<...>"))
    return NULL;
  key = g_string_new (NULL);
  g_string_printf (key, "%s %s", name.kind, name.name);
  g_string_replace (key, infix, ":_", 1);
  return g_string_free (key, FALSE);
}

/* A thread may be idle in one recording and busy in the next, so the idle ones count as their
 * process's own. @parent is WK_NONE for the top level. */
static GArray *
list_members (const WkTree *tree, WkItemId parent)
{
  GArray *members = g_array_new (FALSE, FALSE, sizeof (WkItemId));
  const WkItemId end = parent != WK_NONE ? tree->items[parent].end : tree->n_items;

  for (WkItemId id = parent != WK_NONE ? parent + 1 : 0; id < end;
       id = tree->items[id].kind == WK_ITEM_IDLERS ? id + 1 : tree->items[id].end)
    g_array_append_val (members, id);
  return members;
}

/* ---- Writing ---- */

static void
write_number (JsonObject *entry, const char *member, gint64 number)
{
  if (number != 0)
    json_object_set_int_member (entry, member, number);
}

static JsonObject *
write_entry (Name name, guint nth, const WkChoice *choice)
{
  JsonObject *entry = json_object_new ();

  json_object_set_string_member (entry, "kind", name.kind);
  if (*name.name != '\0')
    json_object_set_string_member (entry, "name", name.name);
  write_number (entry, "id", name.id);
  write_number (entry, "nth", nth);
  if (choice == NULL)
    return entry;

  if (choice->fold != WK_FOLD_DEFAULT)
    json_object_set_boolean_member (entry, "expanded", choice->fold == WK_FOLD_EXPANDED);
  if (choice->hidden)
    json_object_set_boolean_member (entry, "hidden", TRUE);
  write_number (entry, "height", choice->stretch);
  write_number (entry, "pin", choice->pin);
  write_number (entry, "order", choice->rank);
  return entry;
}

/* Writes the choices from @next on that are below @parent, and moves @next past them. */
static JsonArray *
write_members (const WkTree *tree, WkItemId parent, const WkChoice **next, const WkChoice *end)
{
  g_autoptr (GArray) members = list_members (tree, parent);
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  JsonArray *entries = json_array_new ();

  for (guint i = 0; i < members->len && *next < end; i++)
    {
      const WkItemId id = g_array_index (members, WkItemId, i);
      const WkItemId past = tree->items[id].kind == WK_ITEM_IDLERS ? id + 1 : tree->items[id].end;
      const Name name = name_of (tree, id);
      char *key = exact_key (name);
      const guint nth = GPOINTER_TO_UINT (g_hash_table_lookup (counts, key));
      JsonObject *entry;

      g_hash_table_insert (counts, key, KEY (nth + 1));
      if ((*next)->item >= past)
        continue;

      entry = write_entry (name, nth, (*next)->item == id ? (*next)++ : NULL);
      if (*next < end && (*next)->item < past)
        json_object_set_array_member (entry, "tracks", write_members (tree, id, next, end));
      json_array_add_object_element (entries, entry);
    }
  return entries;
}

JsonArray *
wk_choices_to_json (const WkTree *tree, const GArray *choices)
{
  const WkChoice *next = (const WkChoice *) choices->data;

  return choices->len > 0 ? write_members (tree, WK_NONE, &next, next + choices->len)
                          : json_array_new ();
}

/* Lower is dearer. One command can fold every group, or give each a place. */
static guint
worth_of (const WkChoice *choice)
{
  if (choice->pin != 0 || choice->hidden || choice->stretch != 0)
    return 0;
  return choice->rank != 0 ? choice->rank : G_MAXUINT;
}

static int
compare_worths (gconstpointer a, gconstpointer b)
{
  return WK_THREE_WAY (worth_of (a), worth_of (b));
}

static int
compare_items (gconstpointer a, gconstpointer b)
{
  return WK_THREE_WAY (((const WkChoice *) a)->item, ((const WkChoice *) b)->item);
}

static void
keep_dearest (GArray *choices, gsize count)
{
  if (count >= choices->len)
    return;
  g_array_sort (choices, compare_worths);
  g_array_set_size (choices, count);
  g_array_sort (choices, compare_items);
}

JsonArray *
wk_choices_to_json_within (const WkTree *tree, const GArray *choices, gsize room, guint *n_kept)
{
  g_autoptr (GArray) kept = g_array_copy ((GArray *) choices);
  g_autoptr (JsonNode) node = json_node_new (JSON_NODE_ARRAY);

  /* JSON takes far more memory than its text, so none is made of what cannot fit. */
  keep_dearest (kept, room / SMALL_ENTRY);
  for (;;)
    {
      gsize size;

      json_node_take_array (node, wk_choices_to_json (tree, kept));
      size = wk_user_file_measure (node);
      *n_kept = kept->len;
      if (size <= room || kept->len == 0)
        return json_node_dup_array (node);
      keep_dearest (kept, (guint64) kept->len * room / size * 15 / 16);
    }
}

/* ---- Reading ---- */

static Name
read_name (JsonObject *entry)
{
  return (Name){ wk_member_text (entry, "kind"), wk_member_text (entry, "name"),
                 wk_member_int (entry, "id", 0) };
}

static guint
read_number (JsonObject *entry, const char *member)
{
  const gint64 number = wk_member_int (entry, member, 0);

  return (guint) CLAMP (number, 0, G_MAXINT);
}

/* Returns FALSE if @entry only leads to others. */
static gboolean
read_choice (JsonObject *entry, WkChoice *choice)
{
  if (wk_member_boolean (entry, "expanded", FALSE))
    choice->fold = WK_FOLD_EXPANDED;
  else if (!wk_member_boolean (entry, "expanded", TRUE))
    choice->fold = WK_FOLD_COLLAPSED;
  choice->hidden = wk_member_boolean (entry, "hidden", FALSE);
  choice->stretch = (int) read_number (entry, "height");
  choice->pin = read_number (entry, "pin");
  choice->rank = read_number (entry, "order");
  return !wk_choice_is_blank (choice);
}

static GHashTable *
new_index (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                (GDestroyNotify) g_ptr_array_unref);
}

/* Takes @key, which may be NULL. */
static void
add_to_index (GHashTable *index, char *key, WkItemId id)
{
  GPtrArray *ids = key != NULL ? g_hash_table_lookup (index, key) : NULL;

  if (ids != NULL)
    g_free (key);
  else if (key != NULL)
    g_hash_table_insert (index, key, ids = g_ptr_array_new ());
  if (ids != NULL)
    g_ptr_array_add (ids, KEY (id));
}

/* Returns the item below @parent for each of @entries, or WK_NONE. @pid is their process's. */
static WkItemId *
match (const WkTree *tree, WkItemId parent, JsonArray *entries, gint64 pid)
{
  const guint count = json_array_get_length (entries);
  g_autoptr (GArray) members = list_members (tree, parent);
  g_autoptr (GHashTable) exact = new_index ();
  g_autoptr (GHashTable) loose = new_index ();
  g_autoptr (GHashTable) taken = g_hash_table_new (NULL, NULL);
  WkItemId *items = g_new0 (WkItemId, count + 1);

  for (guint i = 0; i < members->len; i++)
    add_to_index (exact, exact_key (name_of (tree, g_array_index (members, WkItemId, i))),
                  g_array_index (members, WkItemId, i));
  for (guint i = 0; i < count; i++)
    {
      g_autofree char *key = exact_key (read_name (wk_element_object (entries, i)));
      const GPtrArray *ids = g_hash_table_lookup (exact, key);
      const guint nth = read_number (wk_element_object (entries, i), "nth");

      items[i] = ids != NULL && nth < ids->len && g_hash_table_add (taken, ids->pdata[nth])
                     ? GPOINTER_TO_UINT (ids->pdata[nth])
                     : WK_NONE;
    }

  /* Backwards, so that the first is the cheapest to take away. */
  for (guint i = members->len; i-- > 0;)
    {
      const WkItemId id = g_array_index (members, WkItemId, i);
      const gint64 own_pid = parent != WK_NONE ? name_of (tree, parent).id : 0;

      if (!g_hash_table_contains (taken, KEY (id)))
        add_to_index (loose, loose_key (name_of (tree, id), own_pid), id);
    }
  for (guint i = 0; i < count; i++)
    {
      g_autofree char *key = loose_key (read_name (wk_element_object (entries, i)), pid);
      GPtrArray *ids = key != NULL ? g_hash_table_lookup (loose, key) : NULL;

      if (items[i] == WK_NONE && ids != NULL && ids->len > 0)
        items[i] = GPOINTER_TO_UINT (g_ptr_array_steal_index (ids, ids->len - 1));
    }
  return items;
}

static void
read_members (const WkTree *tree, WkItemId parent, JsonArray *entries, gint64 pid, GArray *choices)
{
  const guint count = entries != NULL ? json_array_get_length (entries) : 0;
  g_autofree WkItemId *items = count > 0 ? match (tree, parent, entries, pid) : NULL;

  for (guint i = 0; i < count; i++)
    {
      JsonObject *entry = wk_element_object (entries, i);
      WkChoice choice = { items[i] };

      if (items[i] == WK_NONE)
        continue;
      if (read_choice (entry, &choice))
        g_array_append_val (choices, choice);
      if (tree->items[items[i]].kind != WK_ITEM_IDLERS)
        read_members (tree, items[i], wk_member_array (entry, "tracks"), read_name (entry).id,
                      choices);
    }
}

static guint
count_choices (JsonArray *entries)
{
  guint count = 0;

  for (guint i = 0; entries != NULL && i < json_array_get_length (entries); i++)
    count += (guint) read_choice (wk_element_object (entries, i), &(WkChoice){ 0 }) +
             count_choices (wk_member_array (wk_element_object (entries, i), "tracks"));
  return count;
}

GArray *
wk_choices_from_json (const WkTree *tree, JsonArray *array, guint *n_stored)
{
  GArray *choices = g_array_new (FALSE, FALSE, sizeof (WkChoice));

  read_members (tree, WK_NONE, array, 0, choices);
  if (n_stored != NULL)
    *n_stored = count_choices (array);
  return choices;
}
