#include "model/schema.h"

#include <string.h>

const char *snug_builtin_name(uint32_t code) {
#define NAME(name) #name "\0"
    /* One string rather than a table of pointers: names are wanted only for messages. */
    static const char names[] = SNUG_BUILTIN_CODES(NAME);
#undef NAME
    if (code >= SNUG_CODE_COUNT) return NULL;
    const char *name = names;
    while (code--) name += strlen(name) + 1;
    return name;
}
