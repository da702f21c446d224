/* Many operators only move, choose or average stored values, which is right only if they keep their quantization. The
 * converter does not always see to that. Where it differs, a step converts the values as a QUANTIZE would. */
#ifndef SNUG_LOAD_REQUANTIZE_H
#define SNUG_LOAD_REQUANTIZE_H

#include "rewrite/rewrite.h"

typedef snug_status snug_preparer(snug_node *node, const snug_rule_set *rules);

/* Calls `prepare`, with such steps before or after the node's own if it needs any. */
snug_status snug_prepare_requantized(snug_node *node, const snug_rule_set *rules, snug_preparer *prepare);

#endif
