#include "trace/json.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Of the sequence that begins with a byte above ASCII; 0 if it is malformed. */
static size_t sequence_length(const uint8_t *at)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const size_t length = at[0] >= 0xf0 ? 4 : at[0] >= 0xe0 ? 3 : 2;
    uint32_t code = at[0] & (0xffU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (at[i] & 0x3fU);
    }
    const bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return at[0] >= 0xc0 && code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

void dw_json_string(FILE *out, const char *text)
{
    fputc('"', out);
    for (const uint8_t *at = (const uint8_t *)text; *at != '\0'; at++) {
        const size_t length = *at < 0x80 ? 1 : sequence_length(at);
        if (length == 0) {
            fputs("\\ufffd", out);
        } else if (*at < ' ' || strchr("\"\\<", *at) != NULL) {
            fprintf(out, "\\u%04x", *at);
        } else {
            fwrite(at, 1, length, out);
            at += length - 1;
        }
    }
    fputc('"', out);
}

void dw_json_member(FILE *out, const char *name, const char *text)
{
    fprintf(out, ",\"%s\":", name);
    dw_json_string(out, text);
}
