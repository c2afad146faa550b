/* ART's dumps of a Java heap. Their packets wait in a file until the trace has been read: several
 * processes write at once, and the names of obfuscated classes come last. So only one graph is
 * built at a time. */

#include <glib/gi18n.h>

#include "wk-bulk.h"
#include "wk-error.h"
#include "wk-heap-graph.h"
#include "wk-packet-reader.h"
#include "wk-source-kit.h"

#define PACKET_GRAPH 56

/* A packet's payload in Source.file. */
typedef struct
{
  guint64 offset;
  guint64 size;
  gboolean follows_loss;
} Extent;

typedef struct
{
  WkRecord record;
  GArray *extents;
  guint64 size;
  guint64 next_index;
  gboolean is_open; /* its last packet is to be continued */
  gboolean lacks_packets;
} Dump;

typedef struct
{
  WkFileWriter file;
  GPtrArray *dumps;
} Source;

static void
free_dump (gpointer data)
{
  g_array_unref (((Dump *) data)->extents);
  g_free (data);
}

static gpointer
new_source (void)
{
  const Source source = { .dumps = g_ptr_array_new_with_free_func (free_dump) };

  return g_memdup2 (&source, sizeof source);
}

static void
free_source (gpointer data)
{
  Source *source = data;

  wk_file_writer_clear (&source->file);
  g_ptr_array_unref (source->dumps);
  g_free (source);
}

/* ---- Packets ---- */

/* Returns the sequence's dump if the packet goes on with it, else a new one. */
static Dump *
dump_for (const WkPacket *packet, const WireField *fields)
{
  const WireField *index = &fields[WK_GRAPH_INDEX];
  const WireField *pid = &fields[WK_GRAPH_PID];
  Dump *dump = *packet->sequence_state;
  WkRecord record =
      wk_packet_record (packet, wk_packet_literal (packet, "heap_graph"), packet->payload);

  record.time = MAX (record.time, 0);
  wk_record_mark_dump (packet, &record, (gint32) pid->value,
                       wk_packet_literal (packet, "Java heap"));
  if (dump != NULL && dump->is_open && (pid->number == 0 || record.pid == dump->record.pid) &&
      (index->number == 0 || index->value >= dump->next_index || packet->time < 0 ||
       packet->time == dump->record.time))
    return dump;

  dump = *packet->sequence_state = g_new0 (Dump, 1);
  dump->record = record;
  dump->extents = g_array_new (FALSE, FALSE, sizeof (Extent));
  g_ptr_array_add (((Source *) packet->state)->dumps, dump);
  return dump;
}

static gboolean
read_part (WkPacket *packet)
{
  Source *source = packet->state;
  Extent extent = { wk_file_writer_size (&source->file), wire_size (packet->payload) };
  WireField fields[WK_N_GRAPH_FIELDS];
  Dump *dump;

  if (!wire_read (packet->payload, fields, WK_N_GRAPH_FIELDS) ||
      fields[WK_GRAPH_PID].value > G_MAXINT32)
    return FALSE;
  if (packet->reader->error != NULL ||
      (source->dumps->len == 0 &&
       !wk_file_writer_open (&source->file, wk_packet_folder (packet), wk_packet_error (packet))))
    return TRUE;

  dump = dump_for (packet, fields);
  if (fields[WK_GRAPH_INDEX].number != 0)
    {
      extent.follows_loss = fields[WK_GRAPH_INDEX].value != dump->next_index;
      dump->next_index = fields[WK_GRAPH_INDEX].value;
    }
  dump->next_index++;
  dump->lacks_packets |= extent.follows_loss;
  dump->is_open = fields[WK_GRAPH_CONTINUED].value != 0;
  dump->size += extent.size;
  g_array_append_val (dump->extents, extent);
  if (dump->size > WK_LARGEST_HEAP_GRAPH)
    g_set_error_literal (wk_packet_error (packet), WK_ERROR, WK_ERROR_LIMIT,
                         _("A dump of a Java heap is larger than 2 GiB, which is the limit."));
  else if (extent.size > 0)
    wk_file_writer_append (&source->file, packet->payload.at, extent.size);
  return TRUE;
}

/* ---- The tree of paths ---- */

/* The objects whose shortest paths from the roots lead through the same classes. */
typedef struct
{
  WkCallsiteId callsite;
  guint32 class;
  gint64 count;
  gint64 size;
} Path;

typedef struct
{
  WkBuilder *builder;
  const WkGraphClass *classes;
  Path *paths; /* in bulk; the first is that of node 0 */
  guint32 n_paths;
  WkIdMap steps; /* from a path and a class to a path */
} PathTree;

static guint32
step (PathTree *tree, guint32 from, guint32 class)
{
  const Path *parent = &tree->paths[from];
  const guint64 key = (guint64) from << 32 | class;
  Path path = { .class = class };
  guint64 known;

  /* A linked list is one step, not as many as it has links. */
  if (parent->class == class)
    return from;
  known = wk_id_map_get (&tree->steps, key);
  if (known != WK_ID_MAP_ABSENT)
    return known;
  path.callsite = wk_builder_declare_callsite (
      tree->builder, parent->callsite, tree->classes[class].name, tree->classes[class].location);
  wk_id_map_set (&tree->steps, key, tree->n_paths);
  wk_bulk_append (tree->paths, tree->n_paths, path);
  return tree->n_paths - 1;
}

/* A breadth-first search. Returns the paths, in bulk. */
static Path *
find_paths (WkBuilder *builder, const WkHeapGraph *heap, guint32 *count, GCancellable *cancellable)
{
  const WkObjectGraph *graph = &heap->objects;
  const Path top = { WK_NONE, WK_NONE };
  PathTree tree = { builder, heap->classes };
  wk_autobulk guint32 *queue = wk_bulk_new0 (guint32, graph->n_nodes);
  wk_autobulk guint32 *paths = wk_bulk_new0 (guint32, graph->n_nodes);

  wk_bulk_append (tree.paths, tree.n_paths, top);
  for (guint32 at = 0, end = 1; at < end && !wk_is_cancelled_at (at, cancellable); at++)
    for (guint32 edge = graph->firsts[queue[at]]; edge < graph->firsts[queue[at] + 1]; edge++)
      {
        const guint32 node = graph->targets[edge];
        Path *path;

        if (paths[node] != 0)
          continue;
        queue[end++] = node;
        paths[node] = step (&tree, paths[queue[at]], graph->classes[node]);
        path = &tree.paths[paths[node]];
        path->count++;
        path->size += graph->sizes[node];
      }
  wk_id_map_clear (&tree.steps);
  *count = tree.n_paths;
  return tree.paths;
}

/* ---- Records ---- */

static void
add_records (const WkPacket *packet, WkRecord record, const WkHeapGraph *graph)
{
  GCancellable *cancellable = packet->reader->import->cancellable;
  g_autofree gint64 *retained = wk_retained_by_class (&graph->objects, cancellable);
  g_autofree Path *of_class = g_new0 (Path, graph->objects.n_classes + 1);
  wk_autobulk Path *paths = NULL;
  guint32 n_paths;

  if (retained == NULL)
    return;
  paths = find_paths (packet->builder, graph, &n_paths, cancellable);
  wk_packet_add_meaning (packet, &record);

  record.kind = WK_RECORD_SAMPLE;
  record.sample.profile = wk_builder_declare_profile (packet->builder, WK_PROFILE_JAVA_HEAP, 0, 0);
  for (guint i = 1; i < n_paths; i++)
    {
      const Path *path = &paths[i];

      of_class[path->class].count += record.sample.count = path->count;
      of_class[path->class].size += record.sample.weight = path->size;
      record.sample.callsite = path->callsite;
      wk_packet_add (packet, &record);
    }

  record.kind = WK_RECORD_HEAP_CLASS;
  for (guint32 class = 0; class < graph->objects.n_classes; class ++)
    if (of_class[class].count > 0)
      {
        record.heap_class.name = graph->classes[class].name;
        record.heap_class.count = of_class[class].count;
        record.heap_class.size = of_class[class].size;
        record.heap_class.retained = retained[class];
        wk_packet_add (packet, &record);
      }
}

static void
add_dump (const WkPacket *packet, const Dump *dump, const guint8 *file)
{
  g_autofree WkGraphPart *parts = g_new0 (WkGraphPart, dump->extents->len);
  g_autoptr (WkHeapGraph) graph = NULL;

  for (guint i = 0; i < dump->extents->len; i++)
    {
      const Extent *extent = &g_array_index (dump->extents, Extent, i);

      parts[i].follows_loss = extent->follows_loss;
      if (extent->size > 0)
        parts[i].message =
            (WireBytes){ file + extent->offset, file + extent->offset + extent->size };
    }
  wk_packet_count (packet, WK_FAULT_HEAP_DUMP_PARTIAL, dump->is_open || dump->lacks_packets,
                   "android.java_hprof");
  graph = wk_heap_graph_new (packet, dump->record.pid, parts, dump->extents->len);
  if (graph != NULL)
    add_records (packet, dump->record, graph);
}

static void
finish (WkPacket *packet)
{
  Source *source = packet->state;
  WkMapping file = { 0 };

  if (packet->reader->error != NULL || source->dumps->len == 0 ||
      !wk_file_writer_map (&source->file, &file, wk_packet_error (packet)))
    return;
  for (guint i = 0; i < source->dumps->len && packet->reader->error == NULL; i++)
    {
      add_dump (packet, g_ptr_array_index (source->dumps, i), file.data);
      wk_builder_check (packet->builder, wk_packet_error (packet));
    }
  wk_mapping_clear (&file);
}

static const WkSchema graph[] = {
  { WK_GRAPH_PID, "pid" },
  { WK_GRAPH_BYTES_ALLOCATED, "heap_bytes_allocated" },
  { WK_GRAPH_OBJECT, "", WK_FIELD_HIDDEN },
  { WK_GRAPH_OLD_TYPE, "", WK_FIELD_HIDDEN },
  { WK_GRAPH_FIELD_NAME, "", WK_FIELD_HIDDEN },
  { WK_GRAPH_CONTINUED, "", WK_FIELD_HIDDEN },
  { WK_GRAPH_INDEX, "", WK_FIELD_HIDDEN },
  { WK_GRAPH_ROOT, "", WK_FIELD_HIDDEN },
  { WK_GRAPH_LOCATION, "", WK_FIELD_HIDDEN },
  { WK_GRAPH_TYPE, "", WK_FIELD_HIDDEN },
  { 0 },
};

const WkDataSource wk_source_java_heap = {
  .name = "android.java_hprof",
  .kinds = { { PACKET_GRAPH, read_part, graph, .checks_itself = TRUE } },
  .new_state = new_source,
  .finish = finish,
  .free_state = free_source,
};
