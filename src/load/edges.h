/* Moves a model's edges inwards. An option names the code that does so, so only those who use it link it. */
#ifndef SNUG_LOAD_EDGES_H
#define SNUG_LOAD_EDGES_H

#include "builder/node.h"

struct snug_edges {
    /* Comes before anything reads the inputs and outputs of frames[0], and replaces those two lists. */
    snug_status (*choose)(snug_node *main);
};

#endif
