/* SurfaceFlinger's layers at a time. Loading only notes the snapshot. Its fields are a line for
 * each layer: the visible ones from the top down, then the others, with the reason. */

#include "wk-source-kit.h"
#include "wk-three-way.h"

#define PACKET_LAYERS 93
#define FLAG_HIDDEN 1
#define OFFSCREEN_ROOT 0x7ffffffd
#define DEEPEST 256
#define MOST_COVERS 64

enum
{
  SNAPSHOT_TIME = 1,
  SNAPSHOT_WHERE,
  SNAPSHOT_LAYERS,
  LIST_LAYER = 1,
};

enum
{
  LAYER_ID = 1,
  LAYER_NAME = 2,
  LAYER_STACK = 9,
  LAYER_Z = 10,
  LAYER_POSITION = 11,
  LAYER_SIZE = 13,
  LAYER_IS_OPAQUE = 16,
  LAYER_COLOR = 20,
  LAYER_FLAGS = 22,
  LAYER_PARENT = 25,
  LAYER_RELATIVE_OF = 26,
  LAYER_BUFFER = 27,
  LAYER_COMPOSITION = 35,
  LAYER_SCREEN_BOUNDS = 46,
  LAYER_SHADOW = 49,
  LAYER_BLUR = 52,
  N_LAYER_FIELDS
};

enum
{
  X = 1, /* also a width, a left edge, and red */
  Y,
  RIGHT,
  BOTTOM,
  ALPHA = 4,
};

typedef struct Layer Layer;

struct Layer
{
  WireBytes name;
  gint32 id;
  gint32 parent_id;
  gint32
      anchor_id; /* whose children it is stacked among: its parent, or the one it is relative to */
  gint32 z;
  guint32 stack;
  guint64 composition;
  double left, top, right, bottom;
  double alpha;
  gboolean is_hidden;
  gboolean has_content;
  gboolean is_opaque;

  Layer *parent;
  Layer *topmost; /* of those that are stacked on it */
  Layer *below;   /* its next sibling */
  gboolean is_listed;
  const char *reason; /* why it is not seen, or NULL */
};

static void
read_bounds (Layer *layer, const WireField *fields)
{
  const WireBytes bounds = fields[LAYER_SCREEN_BOUNDS].bytes;
  const WireBytes size = fields[fields[LAYER_BUFFER].number != 0 ? LAYER_BUFFER : LAYER_SIZE].bytes;
  const WireBytes corner = bounds.at != NULL ? bounds : fields[LAYER_POSITION].bytes;

  layer->left = wire_real (wire_find (corner, X));
  layer->top = wire_real (wire_find (corner, Y));
  layer->right = bounds.at != NULL ? wire_real (wire_find (bounds, RIGHT))
                                   : layer->left + (gint32) wire_find (size, X).value;
  layer->bottom = bounds.at != NULL ? wire_real (wire_find (bounds, BOTTOM))
                                    : layer->top + (gint32) wire_find (size, Y).value;
}

static gint32
id_in (const WireField *field)
{
  return field->number != 0 ? (gint32) field->value : -1;
}

static Layer
read_layer (WireBytes bytes)
{
  WireField fields[N_LAYER_FIELDS];

  wire_read (bytes, fields, N_LAYER_FIELDS);

  const WireBytes color = fields[LAYER_COLOR].bytes;
  Layer layer = {
    .name = fields[LAYER_NAME].bytes,
    .id = (gint32) fields[LAYER_ID].value,
    .parent_id = id_in (&fields[LAYER_PARENT]),
    .anchor_id =
        id_in (&fields[id_in (&fields[LAYER_RELATIVE_OF]) > 0 ? LAYER_RELATIVE_OF : LAYER_PARENT]),
    .z = (gint32) fields[LAYER_Z].value,
    .stack = fields[LAYER_STACK].value,
    .composition = fields[LAYER_COMPOSITION].value,
    .alpha = color.at != NULL ? wire_real (wire_find (color, ALPHA)) : 1,
    .is_hidden =
        (fields[LAYER_FLAGS].value & FLAG_HIDDEN) || fields[LAYER_ID].value == OFFSCREEN_ROOT,
    /* A layer with no fill has a negative colour. */
    .has_content = wire_find (fields[LAYER_BUFFER].bytes, X).value != 0 ||
                   (color.at != NULL && wire_real (wire_find (color, X)) >= 0) ||
                   wire_real (fields[LAYER_SHADOW]) > 0 || fields[LAYER_BLUR].value != 0,
  };

  layer.is_opaque = fields[LAYER_IS_OPAQUE].value != 0 && layer.alpha >= 1;
  read_bounds (&layer, fields);
  return layer;
}

/* ---- The order ---- */

/* Of two with one z, the younger is on top. */
static int
compare_heights (gconstpointer first, gconstpointer second)
{
  const Layer *a = first;
  const Layer *b = second;

  return a->z != b->z ? WK_THREE_WAY (a->z, b->z) : WK_THREE_WAY (a->id, b->id);
}

static Layer *
find_layer (GArray *layers, const WkIdMap *places, gint32 id)
{
  const guint64 place = id != -1 ? wk_id_map_get (places, id) : WK_ID_MAP_ABSENT;

  return place != WK_ID_MAP_ABSENT ? &g_array_index (layers, Layer, place) : NULL;
}

/* Returns the topmost of those that are stacked on no other. */
static Layer *
link_layers (GArray *layers)
{
  g_auto (WkIdMap) places = { 0 };
  Layer *topmost = NULL;

  g_array_sort (layers, compare_heights);
  for (guint i = 0; i < layers->len; i++)
    wk_id_map_set (&places, g_array_index (layers, Layer, i).id, i);
  for (guint i = 0; i < layers->len; i++)
    {
      Layer *layer = &g_array_index (layers, Layer, i);
      Layer *anchor = find_layer (layers, &places, layer->anchor_id);
      Layer **siblings = anchor != NULL ? &anchor->topmost : &topmost;

      layer->parent = find_layer (layers, &places, layer->parent_id);
      layer->below = *siblings;
      *siblings = layer;
    }
  return topmost;
}

/* A child with a negative z is below its parent. */
static void
list_from_top (Layer *layer, GPtrArray *order, guint depth)
{
  Layer *child = layer->topmost;

  if (layer->is_listed || depth == DEEPEST)
    return;
  layer->is_listed = TRUE;
  for (; child != NULL && child->z >= 0; child = child->below)
    list_from_top (child, order, depth + 1);
  g_ptr_array_add (order, layer);
  for (; child != NULL; child = child->below)
    list_from_top (child, order, depth + 1);
}

/* ---- What is seen ---- */

/* @covers are the opaque layers above it. */
static const char *
why_unseen (const Layer *layer, const GPtrArray *covers)
{
  const Layer *above = layer;

  for (guint depth = 0; above != NULL && depth < DEEPEST; above = above->parent, depth++)
    if (above->is_hidden)
      return above == layer ? "hidden" : "parent_hidden";
  if (!layer->has_content)
    return "no_content";
  if (layer->alpha <= 0)
    return "transparent";
  if (layer->right <= layer->left || layer->bottom <= layer->top)
    return "no_area";
  for (guint i = 0; i < covers->len; i++)
    {
      above = g_ptr_array_index (covers, i);
      if (above->stack == layer->stack && above->left <= layer->left && above->top <= layer->top &&
          above->right >= layer->right && above->bottom >= layer->bottom)
        return "covered";
    }
  return NULL;
}

static void
append_real (GString *text, const char *before, double value)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (g_string_append (text, before),
                   g_ascii_formatd (number, sizeof number, "%.6g", value));
}

static void
show_layer (WkFieldView *view, const Layer *layer, guint index)
{
  static const char *const compositions[] = { NULL,     "client",   "device",    "solid_color",
                                              "cursor", "sideband", "decoration" };
  g_autofree char *key =
      g_strdup_printf ("%s[%u]", layer->reason == NULL ? "visible" : "invisible", index);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "%.*s: z %d", WK_TEXT_OF (layer->name), layer->z);
  append_real (text, ", ", layer->right - layer->left);
  append_real (text, "×", layer->bottom - layer->top);
  append_real (text, " at (", layer->left);
  append_real (text, ", ", layer->top);
  g_string_append_c (text, ')');
  if (layer->alpha > 0 && layer->alpha < 1)
    append_real (text, ", alpha ", layer->alpha);
  if (layer->reason != NULL)
    g_string_append_printf (text, ", %s", layer->reason);
  else if (WK_NAME_IN (compositions, layer->composition) != NULL)
    g_string_append_printf (text, ", %s", compositions[layer->composition]);
  wk_view_string (view, key, text->str);
}

static void
show_layers (WkFieldView *view, const char *key, const WireField *field)
{
  g_autoptr (GArray) layers = g_array_new (FALSE, FALSE, sizeof (Layer));
  g_autoptr (GPtrArray) order = g_ptr_array_new ();
  g_autoptr (GPtrArray) covers = g_ptr_array_new ();
  guint counts[2] = { 0 };
  WireField item;

  for (WireBytes rest = field->bytes; wire_next_numbered (&rest, LIST_LAYER, &item);)
    {
      const Layer layer = read_layer (item.bytes);

      g_array_append_val (layers, layer);
    }
  for (Layer *root = link_layers (layers); root != NULL; root = root->below)
    list_from_top (root, order, 0);
  /* Those in a loop have no root. */
  for (guint i = layers->len; i-- > 0;)
    list_from_top (&g_array_index (layers, Layer, i), order, 0);

  for (guint i = 0; i < order->len; i++)
    {
      Layer *layer = g_ptr_array_index (order, i);

      layer->reason = why_unseen (layer, covers);
      if (layer->reason != NULL)
        continue;
      show_layer (view, layer, counts[0]++);
      if (layer->is_opaque && covers->len < MOST_COVERS)
        g_ptr_array_add (covers, layer);
    }
  for (guint i = 0; i < order->len; i++)
    if (((Layer *) g_ptr_array_index (order, i))->reason != NULL)
      show_layer (view, g_ptr_array_index (order, i), counts[1]++);
}

/* ---- The packet ---- */

static gboolean
read_snapshot (WkPacket *packet)
{
  static const WkTrackKind kind = { WK_TRACK_LAYERS };
  WkRecord record =
      wk_packet_record (packet, wk_packet_literal (packet, "layers_snapshot"), packet->payload);
  const WireField time = wire_find (packet->payload, SNAPSHOT_TIME);
  const WkStringId cause =
      wk_packet_string (packet, wire_find (packet->payload, SNAPSHOT_WHERE).bytes);

  if (record.time < 0 && time.number != 0 &&
      !wk_packet_convert (packet, WK_CLOCK_ID_BOOTTIME, time.value, &record.time))
    return TRUE;
  record.kind = WK_RECORD_SPAN;
  record.track = wk_track_set_track (packet->state, packet, &kind, 0, 0);
  record.span.name = cause != 0 ? cause : record.event;
  record.span.thread_time = -1;
  wk_packet_add (packet, &record);
  return TRUE;
}

static const WkSchema display[] = {
  { 1, "id", WK_FIELD_UINT },
  { 2, "name", WK_FIELD_STRING },
  { 3, "layer_stack" },
  { 4, "", WK_MESSAGE ({ X, "width" }, { Y, "height" }) },
  { 5, "", WK_FIELD_HIDDEN },
  { 6, "", WK_FIELD_HIDDEN },
  { 7, "is_virtual" },
  { 8, "dpi_x", WK_FIELD_DOUBLE },
  { 9, "dpi_y", WK_FIELD_DOUBLE },
  { 0 },
};

static const WkSchema snapshot[] = {
  { SNAPSHOT_TIME, "elapsed_realtime_nanos" },
  { SNAPSHOT_WHERE, "where", WK_FIELD_STRING },
  { SNAPSHOT_LAYERS, "", .show = show_layers },
  { 4, "hwc_blob", WK_FIELD_STRING },
  { 5, "excludes_composition_state" },
  { 6, "missed_entries" },
  { 7, "displays", WK_FIELD_MESSAGE, TRUE, display },
  { 8, "vsync_id" },
  { 0 },
};

const WkDataSource wk_source_layers = {
  .name = "android.surfaceflinger.layers",
  .kinds = { { PACKET_LAYERS, read_snapshot, snapshot } },
  .new_state = wk_track_set_new,
  .free_state = wk_track_set_free,
};
