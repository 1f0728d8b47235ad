/* Prints numbers so that they read back exactly, in any locale. */
#ifndef KERF_WIRE_NUMBER_H
#define KERF_WIRE_NUMBER_H

#include <stddef.h>
#include <stdint.h>

#define KERF_NUMBER_BYTES 32

/* Each returns the length, and ends the text with a zero. The number must be finite. */
size_t kerf_print_number(double number, char text[KERF_NUMBER_BYTES]);
size_t kerf_print_integer(uint64_t integer, char text[KERF_NUMBER_BYTES]);

#endif
