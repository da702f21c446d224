/* The table of exact graph rewrites; see docs/rewrites.md. The rules are in rewrite/, a file each. They are declared
 * here so that an operator can name those that it brings into a device's build. */
#ifndef SNUG_BUILDER_RULES_H
#define SNUG_BUILDER_RULES_H

#include "builder/node.h"

/* Row X(name) stands for `snug_rule_name`. The first rule to match a node takes it: kept_slice must have the nodes
 * that it has narrowed, layout the readers of its views, and splice its slices. */
/* clang-format off */
#define SNUG_RULES(X) \
    X(carried_lists) \
    X(delay_line) \
    X(dequantized_weights) \
    X(detection_head) \
    X(dilation) \
    X(kept_slice) \
    X(layout) \
    X(lookup_table) \
    X(padding) \
    X(planar_input) \
    X(shared_weights) \
    X(sparse_weights) \
    X(splice) \
    X(runtime_window) \
    X(transposed_reduction)
/* clang-format on */

enum { SNUG_MAX_MATCHED = 16 };

/* What `match` found, for `emit`: the positions of operators that the pattern spans, in an order of the rule's own. */
typedef struct snug_match {
    uint16_t positions[SNUG_MAX_MATCHED];
    uint32_t count;
} snug_match;

struct snug_rule {
    /* Is asked about every node that is needed, in the model's order, so it should look at the node's code first. */
    bool (*match)(snug_node *node, snug_match *match);
    /* Takes the place of the operator's prepare. */
    snug_status (*emit)(snug_node *node, const snug_match *match);
    uint8_t id;    /* SNUG_RULE_ID(name) */
    bool required; /* some models cannot run without it, so it applies even when every tensor is to be kept */
};

#define SNUG_RULE_ID(name) SNUG_RULE_##name
#define SNUG_NUMBER_RULE(name) SNUG_RULE_ID(name),
#define SNUG_DECLARE_RULE(name) extern const snug_rule snug_rule_##name;
enum { SNUG_RULES(SNUG_NUMBER_RULE) SNUG_RULE_COUNT };
SNUG_RULES(SNUG_DECLARE_RULE)

/* For an operator's `rules`. A rule must match only patterns that contain an operator that names it, so that a model
 * gets the same program whichever other operators are listed. */
#define SNUG_BRINGS(...) ((const snug_rule *const[]){__VA_ARGS__, NULL})

#endif
