/* The tables do not say where a block ends. So this finds every offset in them and what it points at, and takes a block
 * to reach as far as the next one. Neighbours of one kind move together, and keep their alignment. */
#include "emit/weights.h"

#include "planning/customs.h"
#include "runtime/context.h"
#include "runtime/group.h"
#include "runtime/hop.h"
#include <string.h>

/* A block that is pointed at as both stays with the records. */
typedef enum block_kind { NO_BLOCK, WEIGHTS_BLOCK, RECORD_BLOCK } block_kind;

typedef struct offset_field {
    size_t position; /* of the field, from the start of the tables */
    bool is_ref;     /* a snug_ref, and not a plain offset */
} offset_field;

typedef struct table_survey {
    const planned_model *planned;
    const snug_options *options;
    const uint8_t *start;
    size_t bytes;
    uint8_t *kinds; /* for each byte, of the block that starts there */
    buffer fields;  /* of offset_field */
} table_survey;

static size_t position_of(const table_survey *survey, int32_t at) { return survey->bytes - (size_t)-at; }

static const void *note_block(table_survey *survey, int32_t at, block_kind kind) {
    size_t position = position_of(survey, at);
    if (survey->kinds[position] < kind) survey->kinds[position] = (uint8_t)kind;
    return survey->start + position;
}

static void note_field(table_survey *survey, const void *field, bool is_ref) {
    append(&survey->fields, &(offset_field){(size_t)((const uint8_t *)field - survey->start), is_ref},
           sizeof(offset_field));
}

/* The low bits of an entry's offset hold its kind. */
static const void *follow_offset(table_survey *survey, const int32_t *field) {
    note_field(survey, field, false);
    return note_block(survey, *field & -SNUG_ENTRY_KINDS, RECORD_BLOCK);
}

static const void *follow_ref(table_survey *survey, const snug_ref *field, block_kind kind) {
    uint32_t region = snug_ref_region(*field);
    if (region != SNUG_REGION_TABLES && region != SNUG_REGION_PLACE) return NULL;
    note_field(survey, field, true);
    return note_block(survey, snug_ref_offset(*field), region == SNUG_REGION_PLACE ? RECORD_BLOCK : kind);
}

static void survey_tensors(table_survey *survey, const snug_tensor_record *records, uint32_t count) {
    for (const snug_tensor_record *record = records; record < records + count; record++) {
        follow_ref(survey, &record->data, WEIGHTS_BLOCK);
        follow_ref(survey, &record->dims, RECORD_BLOCK);
        follow_ref(survey, &record->name, RECORD_BLOCK);
        follow_ref(survey, &record->channel_scales, RECORD_BLOCK);
    }
}

static void survey_step(table_survey *survey, const snug_step *step) {
    const snug_ref *operands = snug_step_operands(step);
    for (uint32_t i = 0; i < step->operand_count; i++) follow_ref(survey, &operands[i], WEIGHTS_BLOCK);
    const char *kernel = survey->planned->kernel_names[step->kernel];
    if (!strcmp(kernel, "snug_run_part"))
        follow_offset(survey, &((const snug_part_params *)snug_step_params(step))->step_at);
    if (!is_custom_symbol(survey->options, kernel)) return;
    const snug_custom_node *node = follow_ref(survey, &operands[SNUG_CUSTOM_NODE], RECORD_BLOCK);
    uint32_t count = 0;
    for (size_t role = 0; role < SNUG_CUSTOM_ROLES; role++) count += node->counts[role];
    follow_ref(survey, &node->options, RECORD_BLOCK);
    survey_tensors(survey, node->tensors, count);
}

static void survey_entry(table_survey *survey, const snug_entry *entry) {
    const void *record = follow_offset(survey, entry);
    if ((*entry & (SNUG_ENTRY_KINDS - 1)) != SNUG_ENTRY_GROUP) {
        survey_step(survey, record);
        return;
    }
    const snug_fused_group *group = record;
    const snug_group_step *steps = snug_group_steps(group);
    for (uint32_t i = 0; i < group->step_count; i++)
        if (steps[i].step_at) survey_step(survey, follow_offset(survey, &steps[i].step_at));
}

/* An empty list has the offset of some other block, so it is noted but not followed. */
static const void *follow_list(table_survey *survey, const int32_t *field, uint32_t count) {
    if (count) return follow_offset(survey, field);
    note_field(survey, field, false);
    return survey->start;
}

static void survey_layout(table_survey *survey, const snug_layout *layout) {
    survey->kinds[(const uint8_t *)layout - survey->start] = RECORD_BLOCK;
    const snug_entry *entries = follow_list(survey, &layout->entries_at, layout->entry_count);
    for (uint32_t i = 0; i < layout->entry_count; i++) survey_entry(survey, &entries[i]);
    survey_tensors(survey, follow_list(survey, &layout->tensors_at, layout->tensor_count), layout->tensor_count);
    follow_list(survey, &layout->states_at, layout->state_count);
}

static void pad_like(buffer *bytes, size_t position) { extend(bytes, (position - bytes->size) % SNUG_ALIGNMENT); }

/* Deals the bytes out, leaves each one's kind in the survey, and returns each one's new position in its array. */
static const uint32_t *deal_bytes(table_survey *survey, program_image *image) {
    uint32_t *moved = allocate(survey->bytes + 1, sizeof *moved);
    uint8_t kind = RECORD_BLOCK;
    for (size_t i = 0; i < survey->bytes; i++) {
        if (survey->kinds[i]) kind = survey->kinds[i];
        survey->kinds[i] = kind;
        buffer *array = kind == WEIGHTS_BLOCK ? &image->weights : &image->tables;
        pad_like(array, i);
        moved[i] = (uint32_t)array->size;
        append(array, survey->start + i, 1);
    }
    pad_like(&image->weights, 0);
    pad_like(&image->tables, 0);
    survey->kinds[survey->bytes] = RECORD_BLOCK;
    moved[survey->bytes] = (uint32_t)image->tables.size;
    return moved;
}

static void relocate(const table_survey *survey, const uint32_t *moved, offset_field field, program_image *image) {
    uint32_t word = 0;
    memcpy(&word, survey->start + field.position, sizeof word);
    size_t target = position_of(survey, field.is_ref ? snug_ref_offset(word) : (int32_t)word);
    int32_t at = (int32_t)moved[target] - (int32_t)image->tables.size;
    if (survey->kinds[target] == WEIGHTS_BLOCK)
        word = field.is_ref ? snug_make_ref(SNUG_REGION_MODEL, (int32_t)moved[target]) : 0;
    else
        word = field.is_ref ? snug_make_ref(snug_ref_region(word), at) : (uint32_t)at;
    memcpy(image->tables.data + moved[field.position], &word, sizeof word);
}

static const uint8_t *start_of_tables(const planned_model *planned) {
    return planned->built.program->tables - planned->built.table_bytes;
}

program_image whole_image(const planned_model *planned) {
    const uint8_t *start = start_of_tables(planned);
    program_image image = {.layout_at = (size_t)((const uint8_t *)planned->built.program->layout - start)};
    append(&image.tables, start, planned->built.table_bytes);
    return image;
}

program_image image_with_weights_apart(const planned_model *planned, const snug_options *options) {
    const snug_layout *layout = planned->built.program->layout;
    size_t bytes = planned->built.table_bytes;
    table_survey survey = {planned, options, start_of_tables(planned), bytes, allocate(bytes + 1, 1), {0}};
    survey_layout(&survey, layout);
    program_image image = {0};
    const uint32_t *moved = deal_bytes(&survey, &image);
    const offset_field *fields = (const void *)survey.fields.data;
    for (size_t i = 0; i < survey.fields.size / sizeof *fields; i++) relocate(&survey, moved, fields[i], &image);
    image.layout_at = moved[(const uint8_t *)layout - survey.start];
    return image;
}
