/* A memory map as one HTML page that needs no script and no other file. */
#ifndef SNUG_TOOLS_PAGE_H
#define SNUG_TOOLS_PAGE_H

#include "report/map.h"

buffer map_page(const char *model_name, const char *headline, const memory_map *map);

#endif
