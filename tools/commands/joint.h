/* Plans one or more models for a shared arena, as `plan` and `compile` both do. */
#ifndef SNUG_TOOLS_JOINT_H
#define SNUG_TOOLS_JOINT_H

#include "commands/arguments.h"
#include "load/placement.h"
#include "report/map.h"
#include "sharing/tenant.h"

typedef struct joint_model {
    const char *path;
    snug_build_request request;
    snug_placement placement;
    planned_model planned;
    memory_map map;
    snug_rent rent;
} joint_model;

typedef struct joint_region {
    const char *name;
    size_t capacity, used_bytes;
} joint_region;

typedef struct joint_plan {
    joint_model *models;
    size_t model_count;
    joint_region regions[SNUG_MAX_REGIONS];
    size_t region_count;                    /* 0 without --region */
    size_t working_bytes, persistent_bytes; /* as sharing.h counts them */
} joint_plan;

/* True if the flags ask for anything that needs a shared arena. */
bool wants_shared_arena(const arguments *given);

bool plan_jointly(const arguments *given, bool compile, joint_plan *joint);

static inline size_t joint_arena_bytes(const joint_plan *joint) {
    return joint->working_bytes + joint->persistent_bytes;
}

#endif
