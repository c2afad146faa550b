#pragma once

/* Gives -1, 0 or 1, for a sort. Unlike a difference, it cannot overflow. */
#define WK_THREE_WAY(a, b) (((a) > (b)) - ((a) < (b)))
