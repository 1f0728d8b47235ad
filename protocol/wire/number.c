/* Finds the shortest decimal inside a double's rounding interval, as Ryu does (Adams, 2018). From 1e-15 to 2^53 the
 * interval's ends fit 128 bits exactly, so that no table is needed; other numbers go through the C library. */
#include "wire/number.h"

#include "base/hash.h"
#include "wire/value.h"

#include <stdio.h>
#include <stdlib.h>

/* digits × 10^-places */
typedef struct decimal {
    uint64_t digits;
    int places;
} decimal;

/* Returns the number of digits, which it writes without a final zero. */
static size_t print_digits(uint64_t integer, char *text) {
    char digits[20];
    size_t at = sizeof digits;
    do {
        digits[--at] = (char)('0' + integer % 10);
        integer /= 10;
    } while (integer);
    memcpy(text, digits + at, sizeof digits - at);
    return sizeof digits - at;
}

size_t kerf_print_integer(uint64_t integer, char text[KERF_NUMBER_BYTES]) {
    size_t length = print_digits(integer, text);
    text[length] = '\0';
    return length;
}

/* The number is positive, below 2^53, and not whole. */
static bool shortest_decimal(double number, decimal *result) {
#ifdef __SIZEOF_INT128__
    __extension__ typedef unsigned __int128 wide;
    enum { MOST_PLACES = 31 }; /* 2^55 × 5^31 < 2^128 */
    uint64_t bits = kerf_double_bits(number), fraction = bits & (((uint64_t)1 << 52) - 1);
    int exponent = (int)(bits >> 52) - 1023;
    int places = 16 - (int)floor(exponent * 0.30102999566398120);
    if (places > MOST_PLACES) return false;

    wide five = 1;
    for (int i = 0; i + 8 <= places; i += 8) five *= 390625;
    for (int i = 0; i < places % 8; i++) five *= 5;
    wide middle = five * ((fraction | (uint64_t)1 << 52) << 2);
    int shift = 54 - exponent - places;
    /* Below a power of two, doubles lie twice as close. */
    uint64_t low = (uint64_t)((middle - (fraction ? 2 * five : five)) >> shift) + 1;
    uint64_t high = (uint64_t)((middle + 2 * five - 1) >> shift), scale = 1;
    for (; (low + 9) / 10 <= high / 10; places--) {
        low = (low + 9) / 10;
        high /= 10;
        scale *= 10;
    }
    uint64_t nearest = ((uint64_t)(middle >> (shift - 1)) + scale) / (2 * scale);
    *result = (decimal){nearest < low ? low : nearest > high ? high : nearest, places};
    return true;
#else
    (void)number;
    (void)result;
    return false;
#endif
}

static size_t print_decimal(decimal number, char *text) {
    enum { MOST_LEADING_ZEROS = 5 };
    char digits[20];
    size_t count = print_digits(number.digits, digits), places = (size_t)number.places;
    size_t zeros = places > count ? places - count : 0;
    if (places >= count && zeros <= MOST_LEADING_ZEROS) {
        memset(text, '0', 2 + zeros);
        text[1] = '.';
        memcpy(text + 2 + zeros, digits, count);
        return 2 + zeros + count;
    }
    size_t whole = zeros ? 1 : count - places, length = count + (whole < count);
    memcpy(text, digits, whole);
    text[whole] = '.';
    memcpy(text + whole + 1, digits + whole, count - whole);
    if (!zeros) return length;
    text[length++] = 'e';
    text[length++] = '-';
    return length + print_digits(zeros + 1, text + length);
}

static size_t print_slowly(double number, char *text, size_t room) {
    int length = snprintf(text, room, "%.15g", number);
    if (strtod(text, NULL) != number) length = snprintf(text, room, "%.17g", number);
    char *comma = strchr(text, ',');
    if (comma) *comma = '.';
    return (size_t)length;
}

size_t kerf_print_number(double number, char text[KERF_NUMBER_BYTES]) {
    size_t length = 0;
    if (signbit(number)) text[length++] = '-';
    double size = fabs(number);
    decimal shortest;
    if (size == 0 && length)
        length += print_decimal((decimal){0, 1}, text + length); /* many readers take "-0" for the integer 0 */
    else if (size <= KERF_MAX_EXACT_INTEGER && size == (double)(uint64_t)size)
        length += print_digits((uint64_t)size, text + length);
    else if (size <= KERF_MAX_EXACT_INTEGER && shortest_decimal(size, &shortest))
        length += print_decimal(shortest, text + length);
    else
        length += print_slowly(size, text + length, KERF_NUMBER_BYTES - length);
    text[length] = '\0';
    return length;
}
