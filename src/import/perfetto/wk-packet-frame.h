/* Judges what stands where a packet should start. */

#pragma once

#include "wk-codec.h"
#include "wk-envelope.h"

/* The first byte of every packet: field 1 of the message Trace. */
#define WK_PACKET_TAG 0x0a

typedef enum
{
  WK_VERDICT_WHOLE,
  WK_VERDICT_PARTIAL, /* good as far as the bytes go */
  WK_VERDICT_DAMAGED,
} WkVerdict;

typedef struct
{
  WkVerdict verdict;
  guint64 size;         /* as it declares, with its tag and length; 0 if it does not */
  const WkCodec *codec; /* if it holds compressed packets */
  WireBytes compressed; /* as much of them as there is */
} WkPacketFrame;

/* @bytes are not empty. Sets @envelope, which is of use unless the packet is damaged. */
WkPacketFrame wk_packet_frame (WireBytes bytes, WkEnvelope *envelope);
