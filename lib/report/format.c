#include "report/format.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define LARGEST_WRITTEN_OUT 1e15

static void add(struct formatted *out, const char *text)
{
    while (*text != '\0')
        out->text[out->size++] = *text++;
}

/* printf would take most of a large report's time. */
static void add_fixed(struct formatted *out, double value, int decimals, bool grouped)
{
    static const double scales[] = {1, 10, 100};
    uint64_t rest = (uint64_t)(value * scales[decimals] + 0.5);
    char reversed[sizeof out->text];
    size_t size = 0;
    for (int place = -decimals; rest > 0 || place <= 0; place++, rest /= 10) {
        if (place == 0 && decimals > 0)
            reversed[size++] = '.';
        else if (grouped && place > 0 && place % 3 == 0)
            reversed[size++] = ',';
        reversed[size++] = (char)('0' + rest % 10);
    }
    while (size > 0)
        out->text[out->size++] = reversed[--size];
}

static void add_three_digits(struct formatted *out, double value)
{
    if (value > 0 && value < 0.005)
        add(out, "<0.01");
    else
        add_fixed(out, value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, true);
}

static void add_seconds(struct formatted *out, double seconds)
{
    if (seconds == 0) {
        add(out, "0 s");
    } else if (seconds >= 0.9995) {
        add_fixed(out, seconds, seconds < 999.995 ? 2 : 0, true);
        add(out, " s");
    } else {
        static const char *const units[] = {" ms", " us", " ns"};
        size_t unit = 0;
        for (seconds *= 1000; seconds < 0.9995 && unit < 2; unit++)
            seconds *= 1000;
        add_three_digits(out, seconds);
        add(out, units[unit]);
    }
}

static void add_count(struct formatted *out, double count)
{
    if (count == floor(count) || count >= 1000)
        add_fixed(out, count, 0, true);
    else if (count >= 1)
        add_fixed(out, count, 1, true);
    else
        add_three_digits(out, count);
}

static void add_bytes(struct formatted *out, double bytes)
{
    static const char *const units[] = {" B", " kB", " MB", " GB", " TB", " PB"};
    size_t unit = 0;
    for (; bytes >= 999.5; unit++)
        bytes /= 1000;
    if (unit == 0)
        add_count(out, bytes);
    else
        add_three_digits(out, bytes);
    add(out, units[unit]);
}

struct formatted tbk_format(enum format format, double value)
{
    struct formatted out = {.size = 0};
    if (format == FORMAT_PERCENT)
        value *= 100;
    if (!(fabs(value) < LARGEST_WRITTEN_OUT)) {
        static const char *const units[FORMATS] = {
            [FORMAT_SECONDS] = " s", [FORMAT_BYTES] = " B", [FORMAT_PERCENT] = "%"};
        out.size = (unsigned char)snprintf(out.text, sizeof out.text, "%.2e%s", value,
                                           units[format] ? units[format] : "");
        return out;
    }
    add(&out, format == FORMAT_RANK ? "rank " : value < 0 ? "-" : "");
    value = fabs(value);
    switch (format) {
    case FORMAT_SECONDS:
        add_seconds(&out, value);
        break;
    case FORMAT_BYTES:
        add_bytes(&out, value);
        break;
    case FORMAT_PERCENT:
        add_fixed(&out, value, 1, true);
        add(&out, "%");
        break;
    case FORMAT_RATIO:
        add_fixed(&out, value, 2, true);
        break;
    case FORMAT_RANK:
        add_fixed(&out, value, 0, false);
        break;
    default:
        add_count(&out, value);
    }
    return out;
}

enum format tbk_format_of_unit(const char *unit)
{
    return strcmp(unit, "s") == 0      ? FORMAT_SECONDS
           : strcmp(unit, "B") == 0    ? FORMAT_BYTES
           : strcmp(unit, "rank") == 0 ? FORMAT_RANK
                                       : FORMAT_COUNT;
}
