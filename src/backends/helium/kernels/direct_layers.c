#include "backends/helium/kernels/direct_layers.h"

#include "backends/helium/kernels/direct.h"
#include "backends/helium/kernels/im2col.h"
#include "backends/helium/kernels/strided_copy.h"

#if SNUG_HAVE_HELIUM

static void begin_direct_product(const snug_call *call, snug_helium_product *product) {
    const snug_helium_direct *direct = call->params;
    product->filters = snug_operand(call, SNUG_HELIUM_FILTERS);
    product->requant = snug_operand(call, SNUG_HELIUM_SCRATCH);
    product->depth = product->filter_step = product->input_step = direct->depth;
    product->output_step = direct->channels;
    product->channels = 0;
    product->quant = direct->quant;
}

/* Moves the product on to its next block of channels, which starts at `first`. */
static void advance_direct_product(const snug_helium_direct *direct, snug_helium_product *product, uint32_t first,
                                   uint32_t block) {
    product->filters = (const int8_t *)product->filters + product->channels * direct->depth;
    product->channels = snug_helium_least(block, direct->channels - first);
}

static void find_direct_requant(const snug_helium_channels *channels, const snug_helium_product *product,
                                uint32_t first) {
    uint32_t room = snug_helium_groups(product->channels) * SNUG_HELIUM_GROUP;
    snug_helium_requant_lists requant = {product->requant, product->requant + room,
                                         (int8_t *)(product->requant + 2 * room)};
    snug_helium_sum_filters(requant.sums, product);
    snug_helium_find_requant(channels, first, product->channels, &requant);
}

/* Adds the product's part of the depth to the sums of each block of channels, and makes outputs if given a place. Sums
 * that are still wanted afterwards must all be in one block. */
static void multiply_direct_vector(const snug_call *call, snug_helium_product *product, uint32_t block,
                                   const int8_t *input, bool starts, int8_t *output) {
    const snug_helium_direct *direct = call->params;
    bool replaces = starts && direct->quant.in_zero == INT8_MIN;
    snug_helium_channels channels;
    if (output) channels = snug_helium_find_channels(call, &direct->scales, direct->quant.in_zero == INT8_MIN ? -1 : 1);
    for (uint32_t first = 0; first < direct->channels; first += block) {
        advance_direct_product(direct, product, first, block);
        if (starts && !replaces)
            snug_helium_fill(product->requant, 0, snug_helium_groups(product->channels) * SNUG_HELIUM_VECTOR);
        snug_helium_accumulate(product->requant, product, input, replaces);
        if (output)
            snug_helium_finish_sums(&channels, first, product->channels,
                                    &(snug_helium_sums){product->requant, output + first, &direct->quant});
    }
}

snug_status snug_helium_direct_pointwise_s8(const snug_call *call) {
    const snug_helium_direct *direct = call->params;
    int8_t *output = snug_first_row(call, SNUG_HELIUM_OUTPUT, direct->row_items * direct->channels);
    const int8_t *input = snug_first_row(call, SNUG_HELIUM_INPUT, direct->row_items * direct->depth);
    uint32_t pixels = snug_row_count(call) * direct->row_items;
    snug_helium_product product;
    begin_direct_product(call, &product);
    if (pixels == 1) { /* which does not repay a pass to sum the weights; scratch holds more than twice its sums */
        multiply_direct_vector(call, &product, 2u * direct->block, input, true, output);
        return SNUG_OK;
    }
    snug_helium_channels channels = snug_helium_find_channels(call, &direct->scales, -direct->quant.in_zero);
    for (uint32_t first = 0; first < direct->channels; first += direct->block) {
        advance_direct_product(direct, &product, first, direct->block);
        find_direct_requant(&channels, &product, first);
        snug_helium_multiply_direct(input, output + first, pixels, &product);
    }
    return SNUG_OK;
}

snug_status snug_helium_direct_im2col_s8(const snug_call *call) {
    const snug_helium_direct_conv *conv = call->params;
    const snug_helium_direct *direct = &conv->direct;
    snug_helium_channels channels = snug_helium_find_channels(call, &direct->scales, -direct->quant.in_zero);
    snug_helium_convolution job;
    begin_direct_product(call, &job.product);
    snug_helium_begin_convolution(&job, call, &conv->window, snug_helium_multiply_direct, conv->capacity);
    job.output = snug_first_row(call, SNUG_HELIUM_OUTPUT, direct->row_items * direct->channels);
    job.scratch = (int8_t *)job.product.requant + snug_helium_requant_bytes(direct);
    job.channels /= conv->groups;
    uint32_t group_outputs = direct->channels / conv->groups;
    for (uint32_t first = 0; first < direct->channels; first += job.product.channels) {
        job.first_channel = (uint16_t)(first / group_outputs * job.channels);
        advance_direct_product(direct, &job.product, first,
                               snug_helium_least(direct->block, group_outputs - first % group_outputs));
        find_direct_requant(&channels, &job.product, first);
        snug_helium_convolve_im2col(&job);
        job.output += job.product.channels;
    }
    return SNUG_OK;
}

snug_status snug_helium_direct_dense_s8(const snug_call *call) {
    const snug_helium_direct *direct = call->params;
    const int8_t *input = snug_first_row(call, SNUG_HELIUM_INPUT, direct->row_items);
    int32_t *carry = snug_operand(call, SNUG_HELIUM_CARRY);
    snug_helium_product product;
    begin_direct_product(call, &product);
    product.filters = (const int8_t *)product.filters + call->first_row * direct->row_items;
    product.depth = snug_row_count(call) * direct->row_items;
    if (carry) product.requant = carry;
    bool finishes = call->end_row * direct->row_items == direct->depth;
    multiply_direct_vector(call, &product, carry ? direct->channels : direct->block, input, call->first_row == 0,
                           finishes ? snug_operand(call, SNUG_HELIUM_OUTPUT) : NULL);
    return SNUG_OK;
}

#endif
