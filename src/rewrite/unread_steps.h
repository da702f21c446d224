/* Takes back a step that was emitted before a rule could see that it is not needed. */
#ifndef SNUG_REWRITE_UNREAD_STEPS_H
#define SNUG_REWRITE_UNREAD_STEPS_H

#include "builder/builder.h"

/* False once there is control flow, which refers to steps by their numbers. */
bool snug_may_drop_steps(const snug_builder *builder);

/* Drops the step that makes an activation and nothing else, unless some step reads it. None may do so later. */
void snug_drop_unread_step(snug_builder *builder, snug_ref activation);

#endif
