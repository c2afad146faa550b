/* A stable sort of 64-bit keys, in linear time. */

#pragma once

#include <glib.h>

typedef struct
{
  gint64 key;
  union
  {
    guint64 item;
    gpointer address;
  };
} WkRadixKey;

/* @keys has room for twice @count, which fits 32 bits. */
void wk_radix_sort (WkRadixKey *keys, gsize count);
