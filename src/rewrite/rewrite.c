#include "rewrite/rewrite.h"

#include "builder/bindings.h"

static void choose_listed_rules(const snug_builder *builder, const snug_rule *const *list, snug_rule_set *set) {
    for (; list && *list; list++)
        if ((*list)->required || !builder->keeps_every_tensor) set->rules[(*list)->id] = *list;
}

snug_rule_set snug_choose_rules(const snug_builder *builder) {
    snug_rule_set set = {{NULL}};
    for (size_t i = 0; i < builder->operator_count; i++)
        choose_listed_rules(builder, builder->operators[i]->rules, &set);
#ifdef SNUG_ALL_TARGETS
        /* A loaded program must not depend on where it is planned, so only compiled ones get rules that no operator
         * brings. */
#define RULE_ADDRESS(name) &snug_rule_##name,
    static const snug_rule *const every_rule[] = {SNUG_RULES(RULE_ADDRESS) NULL};
    if (builder->compiled) choose_listed_rules(builder, every_rule, &set);
#endif
    return set;
}

enum { NO_RULE_MATCHED = -1 };

/* Returns that, or a snug_status. */
static SNUG_OWN_FRAME int try_rules(snug_node *node, const snug_rule_set *set) {
    for (uint32_t id = 0; id < SNUG_RULE_COUNT; id++) {
        const snug_rule *rule = set->rules[id];
        snug_match match;
        match.count = 0;
        bool matches = rule && rule->match(node, &match);
        snug_status status = snug_node_status(node);
        if (status != SNUG_OK) return (int)status;
        if (matches) return (int)rule->emit(node, &match);
    }
    return NO_RULE_MATCHED;
}

snug_status snug_rewrite_or_prepare(snug_node *node, const snug_rule_set *set) {
    if (node->source.code == SNUG_CODE_BATCH_MATMUL) {
        const snug_binding *product = snug_own_binding(node, snug_int_at(node->source.outputs, 0));
        node->right_is_swapped = product->kind == SNUG_UNBOUND && product->planned.right_is_swapped;
    }
    int status = try_rules(node, set);
    return status == NO_RULE_MATCHED ? node->op->prepare(node) : (snug_status)status;
}
