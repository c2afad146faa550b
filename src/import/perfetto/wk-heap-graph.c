/* Types come after their objects, and objects refer to later ones. So the packets are read for the
 * names, the types, the objects' ids, and last the references. */

#include "wk-heap-graph.h"

#include "wk-bulk.h"
#include "wk-packet-reader.h"
#include "wk-source-kit.h"
#include "wk-source-symbols.h"

#define ROOT_OBJECTS 1
#define REFERENT "java.lang.ref.Reference.referent"
#define MOST_SUPERCLASSES 256

/* Keeps the sum of all objects in range. ART's are far smaller. */
#define LARGEST_OBJECT ((guint64) 1 << 32)

enum
{
  OBJECT_ID = 1,
  OBJECT_TYPE,
  OBJECT_SIZE,
  OBJECT_FIELDS,
  OBJECT_REFERENCES,
  OBJECT_REFERENCE_BASE,
  OBJECT_ID_DELTA,
  OBJECT_SPACE = 9,
  OBJECT_INTERNAL_REFERENCES,
  N_OBJECT_FIELDS
};

enum
{
  TYPE_ID = 1,
  TYPE_LOCATION,
  TYPE_NAME,
  TYPE_SIZE,
  TYPE_SUPERCLASS,
  TYPE_FIELDS,
  TYPE_KIND,
  N_TYPE_FIELDS
};

enum
{
  /* A soft reference holds on until memory runs out, so it counts as strong. */
  KIND_WEAK = 9,
  KIND_FINALIZER,
  KIND_PHANTOM,

  SPACE_ZYGOTE = 2,
  SPACE_BOOT_IMAGE,
};

typedef struct
{
  guint32 class;
  gboolean is_weak;
  guint64 size;
  guint64 superclass;
  guint64 n_fields; /* its own references, which come before its superclass's */
  guint64 referent; /* the place of that field among those, or .n_fields */
} Type;

typedef struct
{
  guint32 *at; /* in bulk */
  guint32 count;
} Nodes;

typedef struct
{
  const WkPacket *packet;
  gint32 pid;
  const WkGraphPart *parts;
  guint n_parts;

  WkIdMap locations; /* strings, by iid */
  WkIdMap referents; /* the iids of that field */
  GArray *types;
  WkIdMap types_by_id;
  GArray *classes;
  WkIdMap classes_by_name;

  /* Open addressing, which at 4 bytes a slot is a quarter of a WkIdMap. 0 is free. */
  guint32 *slots;
  guint slot_bits;
  guint64 *ids; /* by node */

  WkObjectGraph graph;
  Nodes roots;
  Nodes targets;

  /* What an object leaves out if it is as the one before it. */
  gboolean has_id;
  guint64 id;
  guint64 space;
} Reading;

/* Calls @read for each field @number of every part. Returns FALSE if it was cancelled. */
static gboolean
read_all (Reading *reading, guint32 number, void (*read) (Reading *reading, WireBytes item))
{
  reading->has_id = TRUE;
  reading->id = reading->space = 0;
  for (const WkGraphPart *part = reading->parts; part < reading->parts + reading->n_parts; part++)
    {
      WireField field;

      if (g_cancellable_is_cancelled (reading->packet->reader->import->cancellable))
        return FALSE;
      if (part->follows_loss)
        {
          reading->has_id = FALSE;
          reading->space = 0;
        }
      for (WireBytes rest = part->message; wire_next (&rest, &field);)
        if (field.number == number)
          read (reading, field.bytes);
    }
  return TRUE;
}

/* ---- Types ---- */

static void
read_location (Reading *reading, WireBytes entry)
{
  wk_id_map_set (&reading->locations, wire_find (entry, WK_INTERNED_IID).value,
                 wk_packet_string (reading->packet, wire_find (entry, WK_INTERNED_TEXT).bytes));
}

/* A field's name may follow its type and a space. */
static void
read_field_name (Reading *reading, WireBytes entry)
{
  const WireBytes name = wire_find (entry, WK_INTERNED_TEXT).bytes;
  const gsize length = strlen (REFERENT);

  if (wire_size (name) >= length && memcmp (name.end - length, REFERENT, length) == 0 &&
      (wire_size (name) == length || *(name.end - length - 1) == ' '))
    wk_id_map_set (&reading->referents, wire_find (entry, WK_INTERNED_IID).value, TRUE);
}

static guint32
class_for (Reading *reading, guint64 type, WireBytes given_name, WkStringId location)
{
  const WkPacket *packet = reading->packet;
  g_autofree char *name = wire_is_empty (given_name)
                              ? g_strdup_printf ("[type %" G_GUINT64_FORMAT "]", type)
                              : g_strndup ((const char *) given_name.at, wire_size (given_name));
  g_autofree char *path = wk_string_pool_dup (packet->strings->pool, location);
  const WkStringId original = wk_deobfuscate_class (packet, name, path, reading->pid);
  const WkGraphClass class = { original != 0 ? original : wk_packet_literal (packet, name),
                               location };
  const guint64 key = (guint64) class.name << 32 | location;

  if (wk_id_map_get (&reading->classes_by_name, key) == WK_ID_MAP_ABSENT)
    {
      wk_id_map_set (&reading->classes_by_name, key, reading->classes->len);
      g_array_append_val (reading->classes, class);
    }
  return wk_id_map_get (&reading->classes_by_name, key);
}

static void
add_type (Reading *reading, guint64 id, Type type)
{
  wk_id_map_set (&reading->types_by_id, id, reading->types->len);
  g_array_append_val (reading->types, type);
}

/* Returns the place of the referent among the fields that @message lists, or else @count. */
static guint64
find_referent (const Reading *reading, WireBytes message, guint32 number, guint64 *count)
{
  WireNumbers fields = { message, number, WIRE_VARINT };
  guint64 place = G_MAXUINT64;
  guint64 iid;

  for (*count = 0; wire_next_number (&fields, &iid); (*count)++)
    if (wk_id_map_get (&reading->referents, iid) != WK_ID_MAP_ABSENT)
      place = *count;
  return MIN (place, *count);
}

static void
read_type (Reading *reading, WireBytes message)
{
  WireField fields[N_TYPE_FIELDS];
  guint64 location;
  Type type;

  wire_read (message, fields, N_TYPE_FIELDS);
  location = wk_id_map_get (&reading->locations, fields[TYPE_LOCATION].value);
  type.class = class_for (reading, fields[TYPE_ID].value, fields[TYPE_NAME].bytes,
                          location != WK_ID_MAP_ABSENT ? location : 0);
  type.is_weak = fields[TYPE_KIND].value >= KIND_WEAK && fields[TYPE_KIND].value <= KIND_PHANTOM;
  type.size = fields[TYPE_SIZE].value;
  type.superclass = fields[TYPE_SUPERCLASS].value;
  type.referent = find_referent (reading, message, TYPE_FIELDS, &type.n_fields);
  add_type (reading, fields[TYPE_ID].value, type);
}

static void
read_old_type (Reading *reading, WireBytes entry)
{
  const guint64 id = wire_find (entry, WK_INTERNED_IID).value;

  add_type (reading, id,
            (Type){ class_for (reading, id, wire_find (entry, WK_INTERNED_TEXT).bytes, 0) });
}

static const Type *
find_type (const Reading *reading, guint64 id)
{
  const guint64 place = wk_id_map_get (&reading->types_by_id, id);

  return place != WK_ID_MAP_ABSENT ? &g_array_index (reading->types, Type, place) : NULL;
}

/* Returns the place of the reference that a weak @object does not keep alive, or G_MAXUINT64. */
static guint64
referent_of (const Reading *reading, const Type *type, WireBytes object)
{
  guint64 before;
  const guint64 own = find_referent (reading, object, OBJECT_FIELDS, &before);

  if (before > 0)
    return own;
  for (guint depth = 0; type != NULL && depth < MOST_SUPERCLASSES; depth++)
    {
      if (type->referent < type->n_fields)
        return before + type->referent;
      before += type->n_fields;
      type = find_type (reading, type->superclass);
    }
  return G_MAXUINT64;
}

/* ---- Objects ---- */

static guint32 *
slot_of (const Reading *reading, guint64 id)
{
  const guint64 golden_ratio = 0x9e3779b97f4a7c15;
  const gsize mask = ((gsize) 1 << reading->slot_bits) - 1;
  gsize at = (id * golden_ratio) >> (64 - reading->slot_bits);

  while (reading->slots[at] != 0 && reading->ids[reading->slots[at]] != id)
    at = (at + 1) & mask;
  return &reading->slots[at];
}

static void
count_object (Reading *reading, WireBytes object)
{
  reading->graph.n_nodes++;
}

/* Sets .id and .space. Returns FALSE if it is damaged, or its id is a step from one that is lost.
 */
static gboolean
read_header (Reading *reading, WireBytes object, WireField *fields)
{
  if (!wire_read (object, fields, N_OBJECT_FIELDS))
    return reading->has_id = FALSE;
  if (fields[OBJECT_SPACE].number != 0)
    reading->space = fields[OBJECT_SPACE].value;
  reading->has_id |= fields[OBJECT_ID_DELTA].value == 0;
  reading->id = fields[OBJECT_ID_DELTA].value != 0 ? reading->id + fields[OBJECT_ID_DELTA].value
                                                   : fields[OBJECT_ID].value;
  return reading->has_id;
}

static void
number_object (Reading *reading, WireBytes object)
{
  WireField fields[N_OBJECT_FIELDS];

  if (read_header (reading, object, fields))
    {
      reading->ids[reading->graph.n_nodes] = reading->id;
      *slot_of (reading, reading->id) = reading->graph.n_nodes++;
    }
  else
    wk_packet_count (reading->packet, WK_FAULT_BAD_EVENT, 1, "android.java_hprof");
}

/* Appends the objects that field @number of @message lists, but for the one at @except. */
static void
read_references (
    const Reading *reading, WireNumbers ids, guint64 base, guint64 except, Nodes *nodes)
{
  guint64 id;

  for (guint64 place = 0; wire_next_number (&ids, &id); place++)
    {
      const guint32 node = id != 0 && place != except ? *slot_of (reading, base + id) : 0;

      if (node != 0)
        wk_bulk_append (nodes->at, nodes->count, node);
    }
}

static void
link_object (Reading *reading, WireBytes object)
{
  WkObjectGraph *graph = &reading->graph;
  const guint32 node = graph->n_nodes;
  WireField fields[N_OBJECT_FIELDS];
  const Type *type;
  guint64 type_id;

  if (!read_header (reading, object, fields))
    return;
  type_id = fields[OBJECT_TYPE].value;
  if (find_type (reading, type_id) == NULL)
    add_type (reading, type_id, (Type){ class_for (reading, type_id, (WireBytes){ 0 }, 0) });
  type = find_type (reading, type_id);

  graph->n_nodes++;
  graph->classes[node] = type->class;
  graph->sizes[node] = (gint64) MIN (
      fields[OBJECT_SIZE].value != 0 ? fields[OBJECT_SIZE].value : type->size, LARGEST_OBJECT);
  graph->firsts[node] = reading->targets.count;
  if (fields[OBJECT_REFERENCES].number != 0)
    read_references (reading, (WireNumbers){ object, OBJECT_REFERENCES, WIRE_VARINT },
                     fields[OBJECT_REFERENCE_BASE].value,
                     type->is_weak ? referent_of (reading, type, object) : G_MAXUINT64,
                     &reading->targets);
  if (fields[OBJECT_INTERNAL_REFERENCES].number != 0)
    read_references (reading, (WireNumbers){ object, OBJECT_INTERNAL_REFERENCES, WIRE_VARINT }, 0,
                     G_MAXUINT64, &reading->targets);
  /* The collector never frees these. */
  if (reading->space == SPACE_ZYGOTE || reading->space == SPACE_BOOT_IMAGE)
    wk_bulk_append (reading->roots.at, reading->roots.count, node);
}

/* ---- Roots ---- */

static void
read_root (Reading *reading, WireBytes root)
{
  read_references (reading, (WireNumbers){ root, ROOT_OBJECTS, WIRE_VARINT }, 0, G_MAXUINT64,
                   &reading->roots);
}

typedef struct
{
  const guint32 *classes;
  GPtrArray *names;
} RootOrder;

static int
compare_roots (guint32 a, guint32 b, gpointer data)
{
  const RootOrder *order = data;
  const guint32 left = order->classes[a];
  const guint32 right = order->classes[b];

  return left == right ? 0
                       : strcmp (g_ptr_array_index (order->names, left),
                                 g_ptr_array_index (order->names, right));
}

/* Their order breaks ties between paths, and so should be the same from dump to dump. */
static void
link_roots (Reading *reading)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  WkObjectGraph *graph = &reading->graph;
  RootOrder order = { graph->classes, names };
  const Nodes roots = reading->roots;
  Nodes *targets = &reading->targets;

  for (guint i = 0; i < reading->classes->len; i++)
    g_ptr_array_add (names,
                     wk_string_pool_dup (reading->packet->strings->pool,
                                         g_array_index (reading->classes, WkGraphClass, i).name));
  graph->firsts[graph->n_nodes] = targets->count;
  if (roots.count == 0)
    return;
  wk_bulk_sort (roots.at, roots.count, compare_roots, &order);

  targets->at =
      wk_bulk_reserve (targets->at, ((gsize) targets->count + roots.count) * sizeof *roots.at);
  memmove (targets->at + roots.count, targets->at, targets->count * sizeof *roots.at);
  memcpy (targets->at, roots.at, roots.count * sizeof *roots.at);
  for (guint32 node = 1; node <= graph->n_nodes; node++)
    graph->firsts[node] += roots.count;
}

/* ---- The graph ---- */

static gboolean
read_graph (Reading *reading)
{
  WkObjectGraph *graph = &reading->graph;

  graph->n_nodes = 1;
  if (!read_all (reading, WK_GRAPH_LOCATION, read_location) ||
      !read_all (reading, WK_GRAPH_FIELD_NAME, read_field_name) ||
      !read_all (reading, WK_GRAPH_OLD_TYPE, read_old_type) ||
      !read_all (reading, WK_GRAPH_TYPE, read_type) ||
      !read_all (reading, WK_GRAPH_OBJECT, count_object))
    return FALSE;

  reading->slot_bits = g_bit_storage (graph->n_nodes + graph->n_nodes / 2);
  reading->slots = wk_bulk_new0 (guint32, (gsize) 1 << reading->slot_bits);
  reading->ids = wk_bulk_new0 (guint64, graph->n_nodes);
  graph->firsts = wk_bulk_new0 (guint32, graph->n_nodes + 1);
  graph->classes = wk_bulk_new0 (guint32, graph->n_nodes);
  graph->sizes = wk_bulk_new0 (gint64, graph->n_nodes);
  graph->n_nodes = 1;
  if (!read_all (reading, WK_GRAPH_OBJECT, number_object))
    return FALSE;
  graph->n_nodes = 1;
  if (!read_all (reading, WK_GRAPH_OBJECT, link_object) ||
      !read_all (reading, WK_GRAPH_ROOT, read_root))
    return FALSE;
  link_roots (reading);
  return TRUE;
}

WkHeapGraph *
wk_heap_graph_new (const WkPacket *packet, gint32 pid, const WkGraphPart *parts, guint n_parts)
{
  g_autoptr (WkHeapGraph) graph = g_new0 (WkHeapGraph, 1);
  g_autoptr (GArray) types = g_array_new (FALSE, FALSE, sizeof (Type));
  g_autoptr (GArray) classes = g_array_new (FALSE, FALSE, sizeof (WkGraphClass));
  Reading reading = { packet, pid, parts, n_parts, .types = types, .classes = classes };
  const gboolean is_read = read_graph (&reading);

  graph->objects = reading.graph;
  graph->objects.n_classes = classes->len;
  graph->objects.targets = reading.targets.at;
  graph->classes = g_array_steal (classes, NULL);
  wk_id_map_clear (&reading.locations);
  wk_id_map_clear (&reading.referents);
  wk_id_map_clear (&reading.types_by_id);
  wk_id_map_clear (&reading.classes_by_name);
  wk_bulk_free (reading.roots.at);
  wk_bulk_free (reading.slots);
  wk_bulk_free (reading.ids);
  return is_read ? g_steal_pointer (&graph) : NULL;
}

void
wk_heap_graph_free (WkHeapGraph *graph)
{
  wk_bulk_free (graph->objects.firsts);
  wk_bulk_free (graph->objects.targets);
  wk_bulk_free (graph->objects.classes);
  wk_bulk_free (graph->objects.sizes);
  g_free (graph->classes);
  g_free (graph);
}
