/* The stage between the model and the operators: offers each node to the rules of builder/rules.h. */
#ifndef SNUG_REWRITE_REWRITE_H
#define SNUG_REWRITE_REWRITE_H

#include "builder/rules.h"

/* The rules that a build applies, by id. Those that it does not are NULL. */
typedef struct snug_rule_set {
    const snug_rule *rules[SNUG_RULE_COUNT];
} snug_rule_set;

snug_rule_set snug_choose_rules(const snug_builder *builder);

/* Emits a node by the first rule that matches it, or else by its operator. */
snug_status snug_rewrite_or_prepare(snug_node *node, const snug_rule_set *set);

#endif
