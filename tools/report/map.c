#include "report/map.h"
#include "builder/bindings.h"

#include <stdlib.h>
#include <string.h>

typedef struct map_maker {
    memory_map *map;
    const snug_graph *graph;
    const char **names; /* for each value; NULL if no tensor of the main subgraph stands for it */
    buffer blocks;
} map_maker;

/* The first tensor to stand for a value names it. */
static void note_names(void *user, const snug_builder *builder) {
    map_maker *maker = user;
    const snug_subgraph *subgraph = &builder->frames[0].subgraph;
    maker->names = allocate(snug_list_count(builder, SNUG_LIST_VALUES) + 1, sizeof *maker->names);
    snug_model model = builder->model;
    for (uint32_t i = subgraph->tensors.count; i--;) {
        const snug_binding *binding = snug_binding_of(builder, 0, (int32_t)i);
        if (binding->kind != SNUG_BOUND || !snug_value_of(builder, binding->ref)) continue;
        snug_model_tensor tensor;
        snug_read_tensor(&model, subgraph, i, &tensor);
        const char *name = snug_tensor_name(&tensor);
        maker->names[snug_ref_offset(binding->ref)] = *name ? name : format_text("tensor %u", i);
    }
}

static const char *step_title(const snug_program *program, const snug_graph_step *step) {
    if (!step->record_at) return "a step with nothing to do";
    const snug_step *record = snug_table_data(program, step->record_at);
    if (record->operator_index == SNUG_NONE) return "a step at the model's edge";
    const char *name = snug_builtin_name(record->builtin_code);
    return format_text("operator %u (%s)", record->operator_index, name ? name : "unknown");
}

static void add_block(map_maker *maker, map_block block) {
    if (block.bytes && block.first < block.end) append(&maker->blocks, &block, sizeof block);
}

static void add_work_block(map_maker *maker, const snug_buffer *work) {
    const snug_graph *graph = maker->graph;
    uint32_t pool = snug_pool_offset(graph, work->first), pool_end = pool + snug_pool_bytes(graph, work->first);
    uint32_t tensors = 0;
    size_t whole_bytes = 0;
    for (const snug_value *value = graph->values; pool < pool_end && value < graph->values + graph->value_count;
         value++) {
        if (!(value->flags & SNUG_VALUE_POOLED) || value->first < work->first || value->first >= work->end) continue;
        tensors++;
        whole_bytes += value->bytes;
    }
    add_block(maker, (map_block){work->offset, pool - work->offset, work->first, work->end, MAP_SCRATCH, "progress",
                                 "rows done by each step"});
    add_block(maker, (map_block){pool, pool_end - pool, work->first, work->end, MAP_RING, "pool of rows",
                                 format_text("for %u tensors of %s bytes in all", tensors, with_commas(whole_bytes))});
    add_block(maker, (map_block){pool_end, work->offset + work->bytes - pool_end, work->first, work->end, MAP_SCRATCH,
                                 "scratch", "kernels' working memory"});
}

static void add_buffer(void *user, const snug_buffer *stay) {
    map_maker *maker = user;
    if (stay->value == SNUG_NONE) {
        add_work_block(maker, stay);
        return;
    }
    const snug_value *root = &maker->graph->values[stay->value];
    bool boundary = root->first == 0 || root->last > maker->graph->step_count;
    const char *name = maker->names[stay->value];
    const char *detail = root->ring_rows    ? format_text("a ring of %u of its %u rows", root->ring_rows, root->rows)
                         : root->first == 0 ? "input"
                         : boundary         ? "output"
                                            : "whole";
    add_block(maker, (map_block){stay->offset, stay->bytes, stay->first, stay->end,
                                 root->ring_rows ? MAP_RING
                                 : boundary      ? MAP_BOUNDARY
                                                 : MAP_WHOLE,
                                 name ? name : "unnamed", detail});
}

static int compare_offsets(const void *a, const void *b) {
    const map_block *left = a, *right = b;
    if (left->offset != right->offset) return left->offset < right->offset ? -1 : 1;
    if (left->first != right->first) return left->first < right->first ? -1 : 1;
    /* qsort leaves ties in an order that differs between systems. */
    if (left->end != right->end) return left->end < right->end ? -1 : 1;
    if (left->bytes != right->bytes) return left->bytes < right->bytes ? -1 : 1;
    int by_name = strcmp(left->name, right->name);
    return by_name ? by_name : strcmp(left->detail, right->detail);
}

/* Bytes that an input and the output that overwrites it share count once. */
static void measure_live_bytes(memory_map *map) {
    uint32_t *counted_to = allocate(map->slot_count, sizeof *counted_to);
    if (map->block_count) qsort(map->blocks, map->block_count, sizeof *map->blocks, compare_offsets);
    for (const map_block *block = map->blocks; block < map->blocks + map->block_count; block++) {
        uint32_t top = snug_align(block->offset + block->bytes);
        for (uint32_t time = block->first; time < block->end; time++) {
            if (top <= counted_to[time]) continue;
            map->slots[time].live_bytes += top - (block->offset > counted_to[time] ? block->offset : counted_to[time]);
            counted_to[time] = top;
        }
    }
    /* A step is a more useful answer than the slot before or after the invoke, so it wins a tie. */
    map->peak_time = map->slot_count > 2 ? 1 : 0;
    for (uint32_t time = 0; time < map->slot_count; time++)
        if (map->slots[time].live_bytes > map->slots[map->peak_time].live_bytes) map->peak_time = time;
}

static void stack_regions(memory_map *map, const snug_extras *extras) {
    map->regions[extras->region_count].bytes = map->head_bytes;
    for (uint32_t i = 0; i < extras->region_count; i++) {
        map->regions[i] = (map_region){NULL, map->head_bytes, extras->region_bytes[i]};
        map->head_bytes += extras->region_bytes[i];
        map->bound_bytes = map->slots[map->peak_time].live_bytes;
    }
}

static void note_plan(void *user, const snug_graph *graph, const snug_program *program) {
    map_maker *maker = user;
    memory_map *map = maker->map;
    uint32_t exit = graph->step_count + 1;
    *map = (memory_map){.slots = allocate(exit + 1, sizeof *map->slots),
                        .slot_count = exit + 1,
                        .head_bytes = graph->head_bytes,
                        .bound_bytes = graph->bound_bytes};
    map->slots[0] = (map_slot){"the inputs, before the first step", 0, 1, 0};
    map->slots[exit] = (map_slot){"the outputs, after the last step", exit, exit + 1, 0};
    for (uint32_t time = 1; time < exit; time++) {
        uint32_t group = snug_group_holding(graph, time);
        map->slots[time] =
            (map_slot){step_title(program, snug_step_at(graph, time)), group, graph->slots[group].group_end, 0};
    }
    maker->graph = graph;
    maker->blocks = (buffer){0};
    append(&maker->blocks, "", 0);
    snug_visit_buffers(graph, add_buffer, maker);
    map->blocks = (void *)maker->blocks.data;
    map->block_count = (uint32_t)(maker->blocks.size / sizeof *map->blocks);
    measure_live_bytes(map);
    stack_regions(map, snug_extras_of(program->layout));
}

bool plan_and_map(const snug_build_request *request, planned_model *planned, memory_map *map) {
    map_maker maker = {.map = map};
    snug_build_request watched = *request;
    watched.observe_steps = note_names;
    watched.observe = note_plan;
    watched.user = &maker;
    return plan_model(&watched, planned);
}

/* A plan with few passes may pass a limit that the real one stays within; then it is left out. */
static void add_saving(memory_map *map, const char *pass, const snug_build_request *request) {
    planned_model planned;
    if (!plan_model(request, &planned)) return;
    map->savings[map->saving_count++] = (map_saving){pass, planned.arena_bytes};
    release(planned.memory);
}

void measure_savings(const snug_build_request *request, size_t arena_bytes, memory_map *map) {
    static const struct {
        const char *name;
        uint32_t flag;
    } passes[] = {{"no pass", 0},
                  {"pack", SNUG_PASS_PACK},
                  {"order", SNUG_PASS_ORDER},
                  {"alias", SNUG_PASS_ALIAS},
                  {"overlap", SNUG_PASS_OVERLAP},
                  {"fuse", SNUG_PASS_FUSE}};
    snug_build_request partial = *request;
    partial.skipped_passes = SNUG_ALL_PASSES;
    partial.options.stream_input = false;
    partial.options.stream_output = NULL;
    partial.options.budget_bytes = 0;
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        partial.skipped_passes &= ~passes[i].flag;
        add_saving(map, passes[i].name, &partial);
    }
    partial.options.stream_input = request->options.stream_input;
    partial.options.stream_output = request->options.stream_output;
    if (request->options.stream_input || request->options.stream_output) add_saving(map, "stream", &partial);
    if (request->options.budget_bytes) map->savings[map->saving_count++] = (map_saving){"budget", arena_bytes};
}

const char *peak_text(const memory_map *map) {
    const map_slot *peak = &map->slots[map->peak_time];
    if (peak->group_end - peak->group_first == 1) return peak->title;
    return format_text("%u fused steps, from %s to %s", peak->group_end - peak->group_first,
                       map->slots[peak->group_first].title, map->slots[peak->group_end - 1].title);
}
