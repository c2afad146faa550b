#include "wk-sequence.h"

#include "wk-envelope.h"

/* InternedData has about fifty fields, and they are searched one by one. */
#define MOST_TABLES 256

typedef struct
{
  guint32 number;
  WkIdMap entries; /* by iid */
} Table;

static void
clear_table (gpointer table)
{
  wk_id_map_clear (&((Table *) table)->entries);
}

WkSequence *
wk_sequence_new (guint32 id, guint32 generation, guint n_slots)
{
  WkSequence *sequence = g_malloc0 (sizeof *sequence + n_slots * sizeof (gpointer));

  sequence->id = id;
  sequence->generation = generation;
  sequence->tables = g_array_new (FALSE, FALSE, sizeof (Table));
  g_array_set_clear_func (sequence->tables, clear_table);
  sequence->entries = g_array_new (FALSE, FALSE, sizeof (WkInternedEntry));
  sequence->bytes = g_string_new (NULL);
  return sequence;
}

void
wk_sequence_free (WkSequence *sequence)
{
  g_free ((gpointer) sequence->defaults.at);
  g_array_unref (sequence->tables);
  g_array_unref (sequence->entries);
  g_string_free (sequence->bytes, TRUE);
  g_free (sequence);
}

void
wk_sequence_restart (WkSequence *sequence, guint32 generation)
{
  sequence->generation = generation;
  sequence->is_valid = TRUE;
  wk_sequence_set_defaults (sequence, (WireBytes){ 0 });
  g_array_set_size (sequence->tables, 0);
  g_array_set_size (sequence->entries, 0);
  g_string_truncate (sequence->bytes, 0);
}

void
wk_sequence_set_defaults (WkSequence *sequence, WireBytes defaults)
{
  const guint8 *copy = g_memdup2 (defaults.at, wire_size (defaults));

  g_free ((gpointer) sequence->defaults.at);
  sequence->defaults = (WireBytes){ copy, copy != NULL ? copy + wire_size (defaults) : NULL };
  sequence->defaults_version++;
  /* The field has the same number as in a packet. */
  sequence->default_clock = wire_find (defaults, WK_PACKET_CLOCK).value;
}

static Table *
find_table (const WkSequence *sequence, guint32 number)
{
  for (guint i = 0; i < sequence->tables->len; i++)
    if (g_array_index (sequence->tables, Table, i).number == number)
      return &g_array_index (sequence->tables, Table, i);
  return NULL;
}

void
wk_sequence_intern (WkSequence *sequence, guint32 number, guint64 iid, WireBytes entry)
{
  const WkInternedEntry added = { sequence->bytes->len, wire_size (entry) };
  Table *table = find_table (sequence, number);

  if (table == NULL)
    {
      const Table empty = { number };

      if (sequence->tables->len == MOST_TABLES)
        return;
      g_array_append_val (sequence->tables, empty);
      table = &g_array_index (sequence->tables, Table, sequence->tables->len - 1);
    }
  wk_id_map_set (&table->entries, iid, sequence->entries->len);
  g_array_append_val (sequence->entries, added);
  g_string_append_len (sequence->bytes, (const char *) entry.at, (gssize) added.size);
}

WkInternedEntry *
wk_sequence_find (const WkSequence *sequence, guint32 number, guint64 iid)
{
  const Table *table = find_table (sequence, number);
  const guint64 place = table != NULL ? wk_id_map_get (&table->entries, iid) : WK_ID_MAP_ABSENT;

  return place != WK_ID_MAP_ABSENT ? &g_array_index (sequence->entries, WkInternedEntry, place)
                                   : NULL;
}

WireBytes
wk_sequence_entry_bytes (const WkSequence *sequence, const WkInternedEntry *entry)
{
  const guint8 *at = (const guint8 *) sequence->bytes->str + entry->offset;

  return (WireBytes){ at, at + entry->size };
}
