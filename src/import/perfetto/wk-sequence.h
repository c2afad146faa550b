/* The state that one writer's packets build up and rely on. */

#pragma once

#include "wire-proto.h"
#include "wk-id-map.h"
#include "wk-model.h"

/* Field 1 of every entry of InternedData, and the field that is the text of most. */
#define WK_INTERNED_IID 1
#define WK_INTERNED_TEXT 2

#define WK_INTERNED_KERNEL_SYMBOLS 26

typedef struct
{
  gsize offset; /* in WkSequence.bytes */
  gsize size;
  /* 0 until it has been asked for. */
  union
  {
    WkStringId name;
    guint32 number; /* of a part of a call stack; see wk-callstacks.c */
  };
} WkInternedEntry;

typedef struct WkSequence
{
  guint32 id;
  guint32 generation; /* unique in the trace */
  gboolean is_valid;
  guint32 n_losses;
  WireBytes defaults;       /* owned; or empty */
  guint64 defaults_version; /* grows when they change */
  guint32 default_clock;

  GArray *tables;
  GArray *entries;
  GString *bytes;
  gpointer slots[]; /* one for each data source */
} WkSequence;

WkSequence *wk_sequence_new (guint32 id, guint32 generation, guint n_slots);
/* The slots are the caller's to free. */
void wk_sequence_free (WkSequence *sequence);

/* Forgets the defaults and interned data, and makes the state valid. */
void wk_sequence_restart (WkSequence *sequence, guint32 generation);

void wk_sequence_set_defaults (WkSequence *sequence, WireBytes defaults);

/* @number is a field of InternedData. */
void wk_sequence_intern (WkSequence *sequence, guint32 number, guint64 iid, WireBytes entry);

/* Returns NULL if there is none. Both are valid until the sequence changes. */
WkInternedEntry *wk_sequence_find (const WkSequence *sequence, guint32 number, guint64 iid);
WireBytes wk_sequence_entry_bytes (const WkSequence *sequence, const WkInternedEntry *entry);
