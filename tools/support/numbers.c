#include "support/numbers.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

bool parse_whole_number(const char *text, uint64_t most, uint64_t *number) {
    char *end = NULL;
    errno = 0;
    *number = strtoumax(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && !errno && *number <= most;
}

bool parse_size(const char *text, size_t *bytes) {
    size_t digits = strspn(text, "0123456789");
    unsigned shift = !strcasecmp(text + digits, "k") ? 10 : !strcasecmp(text + digits, "m") ? 20 : 0;
    uint64_t number = 0;
    if (!parse_whole_number(shift ? format_text("%.*s", (int)digits, text) : text, UINT32_MAX >> shift, &number))
        return REFUSE("expected a size below 4096m, such as 20480, 32k or 2m, but got '%s'", text);
    *bytes = (size_t)number << shift;
    return true;
}
