#include "wk-delta.h"

#include "wk-hash.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define WORD sizeof (guint64)
#define ITEMS_AT_ONCE 128
#define ITEMS_AHEAD 8

/* Items that are to be packed. */
typedef struct
{
  const guint8 *items;
  gsize size;
  const WkRadixKey *order;
  gsize count;
} Source;

struct WkDeltaCode
{
  /* Packs the items from @first to @end, and returns where they end. It may write the slack. */
  guint8 *(*pack) (guint8 *out, Source source, gsize first, gsize end);
  gsize (*unpack) (WkDeltaReader *reader, guint8 *items, gsize count, gint64 last_key);
};

static const guint8 zeroes[WK_DELTA_LARGEST_ITEM];

static inline guint64
word_at (const guint8 *bytes)
{
  return wk_word_at ((const char *) bytes);
}

static inline const guint8 *
item_at (Source source, gsize place)
{
  if (source.order == NULL)
    return source.items + place * source.size;
  if (place + ITEMS_AHEAD < source.count)
    __builtin_prefetch (source.items + source.order[place + ITEMS_AHEAD].item * source.size);
  return source.items + source.order[place].item * source.size;
}

static inline const guint8 *
item_before (Source source, gsize place)
{
  return place > 0 ? item_at (source, place - 1) : zeroes;
}

/* ---- For any processor. A word keeps all its bytes up to the highest that differs, as such a
 * piece is moved with no loop. So this code reads only what it has packed itself. ---- */

static guint8 *
pack_words (guint8 *out, Source source, gsize first, gsize end)
{
  const guint8 *previous = item_before (source, first);

  for (gsize place = first; place < end; place++)
    {
      const guint8 *item = item_at (source, place);
      guint8 *bits = out;

      out += source.size / WORD;
      for (gsize at = 0; at < source.size; at += WORD)
        {
          const guint64 change = word_at (item + at) ^ word_at (previous + at);
          const guint n_kept = WORD - __builtin_clzll (change | 1) / 8 - (change == 0);

          *bits++ = (1U << n_kept) - 1;
          memcpy (out, item + at, WORD);
          out += n_kept;
        }
      previous = item;
    }
  return out;
}

static gsize
unpack_words (WkDeltaReader *reader, guint8 *items, gsize count, gint64 last_key)
{
  const gsize size = reader->size;
  const guint8 *previous = reader->previous;
  gsize done = 0;

  for (; done < count; done++, previous = items, items += size)
    {
      const guint8 *bits = reader->next;
      const guint8 *in = bits + size / WORD;

      for (gsize at = 0; at < size; at += WORD)
        {
          const gsize n_kept = __builtin_ctz (~(guint) *bits++);
          const guint64 same = G_MAXUINT64 << 4 * n_kept << 4 * n_kept;
          const guint64 word = (word_at (previous + at) & same) | (word_at (in) & ~same);

          memcpy (items + at, &(guint64){ GUINT64_TO_LE (word) }, WORD);
          in += n_kept;
        }
      if (*(const gint64 *) items > last_key)
        break;
      reader->next = in;
    }
  return done;
}

static const WkDeltaCode words = { pack_words, unpack_words };

#ifdef __x86_64__

/* ---- For SSE4. A bit stands for a pair of bytes, so that a byte of bits picks the shuffle for a
 * whole register. This code too reads only what it has packed itself. ---- */

#define PAIRS_TARGET __attribute__ ((target ("sse4.1,popcnt")))
#define PIECE sizeof (__m128i)
#define NOT_KEPT 0x80

static struct
{
  _Alignas(PIECE) guint8 gather[256][PIECE];
  _Alignas(PIECE) guint8 scatter[256][PIECE];
} shuffles;

static gpointer
make_shuffles (gpointer unused)
{
  memset (&shuffles, NOT_KEPT, sizeof shuffles);
  for (guint bits = 0; bits < G_N_ELEMENTS (shuffles.gather); bits++)
    for (guint at = 0, n_kept = 0; at < PIECE; at++)
      if (bits >> at / 2 & 1)
        {
          shuffles.gather[bits][n_kept] = at;
          shuffles.scatter[bits][at] = n_kept++;
        }
  return NULL;
}

/* An item may end in half a piece. */
static inline __m128i
piece_at (const guint8 *item, gsize at, gsize size)
{
  return at + PIECE <= size ? _mm_loadu_si128 ((const void *) (item + at))
                            : _mm_loadl_epi64 ((const void *) (item + at));
}

static inline gsize
count_pieces (gsize size)
{
  return (size + PIECE - 1) / PIECE;
}

PAIRS_TARGET static guint8 *
pack_pairs (guint8 *out, Source source, gsize first, gsize end)
{
  const guint8 *previous = item_before (source, first);

  for (gsize place = first; place < end; place++)
    {
      const guint8 *item = item_at (source, place);
      guint8 *bits = out;

      out += count_pieces (source.size);
      for (gsize at = 0; at < source.size; at += PIECE)
        {
          const __m128i piece = piece_at (item, at, source.size);
          const __m128i same = _mm_cmpeq_epi16 (piece, piece_at (previous, at, source.size));
          const guint8 kept = ~_mm_movemask_epi8 (_mm_packs_epi16 (same, same));

          *bits++ = kept;
          _mm_storeu_si128 (
              (void *) out,
              _mm_shuffle_epi8 (piece, _mm_load_si128 ((const void *) shuffles.gather[kept])));
          out += (gsize) 2 * __builtin_popcount (kept);
        }
      previous = item;
    }
  return out;
}

PAIRS_TARGET static gsize
unpack_pairs (WkDeltaReader *reader, guint8 *items, gsize count, gint64 last_key)
{
  const gsize size = reader->size;
  const guint8 *previous = reader->previous;
  const guint8 *next = reader->next;
  gsize done = 0;

  for (; done < count; done++, previous = items, items += size)
    {
      const guint8 *bits = next;
      const guint8 *in = bits + count_pieces (size);

      for (gsize at = 0; at < size; at += PIECE)
        {
          const guint8 kept = *bits++;
          const __m128i shuffle = _mm_load_si128 ((const void *) shuffles.scatter[kept]);
          const __m128i piece =
              _mm_blendv_epi8 (_mm_shuffle_epi8 (_mm_loadu_si128 ((const void *) in), shuffle),
                               piece_at (previous, at, size), shuffle);

          if (at + PIECE <= size)
            _mm_storeu_si128 ((void *) (items + at), piece);
          else
            _mm_storel_epi64 ((void *) (items + at), piece);
          in += (gsize) 2 * __builtin_popcount (kept);
        }
      if (*(const gint64 *) items > last_key)
        break;
      next = in;
    }
  reader->next = next;
  return done;
}

static const WkDeltaCode pairs = { pack_pairs, unpack_pairs };

/* ---- For AVX-512, where an item is one register ---- */

#define VECTOR_TARGET __attribute__ ((target ("avx512f,avx512bw,avx512vbmi2,popcnt")))

static inline guint64
all_bits (gsize size)
{
  return G_MAXUINT64 >> (sizeof (__m512i) - size);
}

VECTOR_TARGET static guint8 *
pack_vectors (guint8 *out, Source source, gsize first, gsize end)
{
  const guint64 all = all_bits (source.size);
  __m512i previous = _mm512_maskz_loadu_epi8 (all, item_before (source, first));

  for (gsize place = first; place < end; place++)
    {
      const __m512i item = _mm512_maskz_loadu_epi8 (all, item_at (source, place));
      const guint64 bits = _mm512_cmpneq_epi8_mask (item, previous);

      memcpy (out, &bits, sizeof bits);
      out += source.size / WORD;
      _mm512_storeu_si512 (out, _mm512_maskz_compress_epi8 (bits, item));
      out += __builtin_popcountll (bits);
      previous = item;
    }
  return out;
}

VECTOR_TARGET static gsize
unpack_vectors (WkDeltaReader *reader, guint8 *items, gsize count, gint64 last_key)
{
  const gsize size = reader->size;
  const guint64 all = all_bits (size);
  const guint8 *next = reader->next;
  __m512i item = _mm512_maskz_loadu_epi8 (all, reader->previous);
  gsize done = 0;

  for (; done < count; done++, items += size)
    {
      const guint64 bits = word_at (next) & all;

      item = _mm512_mask_expand_epi8 (item, bits, _mm512_loadu_si512 (next + size / WORD));
      _mm512_mask_storeu_epi8 (items, all, item);
      if (_mm_cvtsi128_si64 (_mm512_castsi512_si128 (item)) > last_key)
        break;
      next += size / WORD + __builtin_popcountll (bits);
    }
  reader->next = next;
  return done;
}

static const WkDeltaCode vectors = { pack_vectors, unpack_vectors };

#endif

const WkDeltaCode *
wk_delta_code_of_kind (WkDeltaKind kind, gsize size)
{
  g_assert (size % WORD == 0 && size <= WK_DELTA_LARGEST_ITEM);
#ifdef __x86_64__
  if (kind == WK_DELTA_AVX512 && size <= sizeof (__m512i) && __builtin_cpu_supports ("avx512bw") &&
      __builtin_cpu_supports ("avx512vbmi2"))
    return &vectors;
  if (kind == WK_DELTA_SSE4 && __builtin_cpu_supports ("sse4.1") &&
      __builtin_cpu_supports ("popcnt"))
    {
      static GOnce once = G_ONCE_INIT;

      g_once (&once, make_shuffles, NULL);
      return &pairs;
    }
#endif
  return kind == WK_DELTA_PORTABLE ? &words : NULL;
}

const WkDeltaCode *
wk_delta_code (gsize size)
{
  const WkDeltaCode *code = NULL;

  for (WkDeltaKind kind = 0; code == NULL; kind++)
    code = wk_delta_code_of_kind (kind, size);
  return code;
}

void
wk_delta_append (const WkDeltaCode *code,
                 WkFileWriter *file,
                 const void *items,
                 gsize size,
                 const WkRadixKey *order,
                 gsize count)
{
  const gsize most = ITEMS_AT_ONCE * (size + size / WORD) + WK_DELTA_SLACK;

  for (gsize first = 0; first < count; first += ITEMS_AT_ONCE)
    {
      guint8 *room = wk_file_writer_reserve (file, most);
      const guint8 *end = code->pack (room, (Source){ items, size, order, count }, first,
                                      MIN (first + ITEMS_AT_ONCE, count));

      wk_file_writer_give_back (file, room + most - end);
    }
}

gboolean
wk_delta_map (WkFileWriter *file, WkMapping *mapping, GError **error)
{
  wk_file_writer_append (file, zeroes, WK_DELTA_SLACK);
  return wk_file_writer_map (file, mapping, error);
}

gsize
wk_delta_unpack (
    const WkDeltaCode *code, WkDeltaReader *reader, void *items, gsize count, gint64 last_key)
{
  gsize done;

  if (reader->previous == NULL)
    reader->previous = zeroes;
  done = code->unpack (reader, items, count, last_key);
  if (done > 0)
    reader->previous = (const guint8 *) items + (done - 1) * reader->size;
  return done;
}
