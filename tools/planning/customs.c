#include "planning/customs.h"

#include "builder/lookup.h"
#include "support/numbers.h"
#include <string.h>

/* Ends a field at the next comma, and returns the field after it, or NULL. */
static char *cut_field(char *field) {
    char *comma = strchr(field, ',');
    if (comma) *comma++ = 0;
    return comma;
}

bool reserve_custom(const char *description, snug_options *options) {
    char *name = format_text("%s", description), *symbol = strrchr(name, '=');
    if (!symbol) return REFUSE("expected NAME=SYMBOL[,PERSISTENT[,SCRATCH[,TEMPORARY]]], but got '%s'", description);
    *symbol++ = 0;
    size_t sizes[3] = {0}, count = 0;
    for (char *field = cut_field(symbol), *next = NULL; field; field = next) {
        next = cut_field(field);
        if (count == COUNT_OF(sizes)) return REFUSE("expected at most three sizes, but got '%s'", description);
        if (!parse_size(field, &sizes[count++])) return false;
    }
    if (!is_identifier(symbol) || starts_with(symbol, "snug_"))
        return REFUSE("expected a C identifier that does not start with snug_, but got '%s'", symbol);
    if (snug_find_custom(options, name)) return REFUSE("'%s' is given twice", name);

    snug_reserved_operator *reserved = allocate(1, sizeof *reserved);
    *reserved = snug_reserve_operator(name, symbol,
                                      (snug_reservation){(uint32_t)sizes[0], (uint32_t)sizes[1], (uint32_t)sizes[2]});
    const snug_custom_operator **list = reallocate(
        (void *)options->custom_operators, (options->custom_operator_count + 1) * sizeof(snug_custom_operator *));
    list[options->custom_operator_count++] = &reserved->custom;
    options->custom_operators = list;
    return true;
}

bool is_custom_symbol(const snug_options *options, const char *kernel_name) {
    for (size_t i = 0; i < options->custom_operator_count; i++)
        if (!strcmp(((const snug_reserved_operator *)options->custom_operators[i])->symbol, kernel_name)) return true;
    return false;
}
