#include "plan/skyline.h"

#include <string.h>

#include "plan/pack_util.h"

size_t snug_skyline_bytes(uint32_t count) {
    return count * (sizeof(snug_slab) + sizeof(snug_brick) + 2 * sizeof(uint32_t)) +
           (count + count % 2) * sizeof(uint16_t);
}

static uint16_t sections_before(const uint32_t *starts, uint32_t count, uint32_t time) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = (low + count) / 2;
        if (starts[middle] < time)
            low = middle + 1;
        else
            count = middle;
    }
    return (uint16_t)low;
}

static void add_brick(snug_skyline *skyline, uint32_t slab, uint32_t slab_end) {
    snug_brick brick = {.least_bytes = UINT32_MAX,
                        .first = skyline->slabs[slab].first,
                        .end = skyline->slabs[slab_end - 1].end,
                        .slab = (uint16_t)slab,
                        .slab_end = (uint16_t)slab_end};
    for (; slab < slab_end; slab++) {
        uint32_t bytes = skyline->slabs[slab].bytes;
        if (bytes > brick.bytes) brick.bytes = bytes;
        if (bytes && bytes < brick.least_bytes) brick.least_bytes = bytes;
    }
    if (brick.bytes) skyline->bricks[skyline->brick_count++] = brick;
}

snug_skyline snug_empty_skyline(const snug_piece *pieces, uint32_t count, void *work) {
    snug_skyline skyline = {.slabs = work};
    skyline.bricks = (snug_brick *)(skyline.slabs + count);
    skyline.tops = (uint32_t *)(skyline.bricks + count);
    skyline.loads = skyline.tops + count;
    skyline.sorted = (uint16_t *)(skyline.loads + count);

    uint32_t *starts = skyline.loads;
    for (uint32_t i = 0; i < count; i++) {
        skyline.sorted[i] = (uint16_t)i;
        skyline.tops[i] = pieces[i].first;
    }
    snug_sort_indices(skyline.sorted, count, skyline.tops, sizeof *skyline.tops);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t time = pieces[skyline.sorted[i]].first;
        if (i == 0 || time != starts[skyline.section_count - 1]) starts[skyline.section_count++] = time;
    }
    for (uint32_t i = 0; i < count; i++)
        skyline.slabs[i] = (snug_slab){pieces[i].bytes, sections_before(starts, skyline.section_count, pieces[i].first),
                                       sections_before(starts, skyline.section_count, pieces[i].end)};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t head = skyline.sorted[i];
        if (head == 0 || !pieces[head].joined) add_brick(&skyline, head, snug_buffer_end(pieces, count, head));
    }
    memset(skyline.tops, 0, count * sizeof *skyline.tops);
    return skyline;
}

snug_brick_group snug_first_brick_group(snug_skyline *skyline, uint32_t first, uint32_t end) {
    while (first < end && skyline->bricks[first].placed) first++;
    uint32_t after = first, reach = first < end ? skyline->bricks[first].end : 0;
    for (uint32_t i = first; i < end && skyline->bricks[i].first < reach; i++) {
        if (skyline->bricks[i].placed) continue;
        if (skyline->bricks[i].end > reach) reach = skyline->bricks[i].end;
        after = i + 1;
    }
    skyline->spent += after - first;
    return (snug_brick_group){(uint16_t)first, (uint16_t)after};
}

/* The part of a slab that takes room while `brick` is live; it is empty if first >= end. */
static snug_slab slab_beside(snug_slab slab, const snug_brick *brick) {
    if (slab.first < brick->first) slab.first = brick->first;
    if (slab.end > brick->end) slab.end = brick->end;
    if (slab.bytes == 0) slab.end = 0;
    return slab;
}

/* Raises to a placed brick's top the sections that it shares with `beside`. */
static void raise_tops(snug_skyline *skyline, const snug_brick *brick, const snug_brick *beside) {
    uint32_t *tops = skyline->tops;
    for (uint32_t i = brick->slab; i < brick->slab_end; i++) {
        snug_slab slab = slab_beside(skyline->slabs[i], beside);
        uint32_t top = brick->offset + slab.bytes;
        for (uint32_t s = slab.first; s < slab.end; s++) tops[s] = tops[s] > top ? tops[s] : top;
    }
    skyline->spent += (uint32_t)(beside->end - beside->first) / 8 + 1;
}

/* The highest top under a brick, in the sections that it shares with `beside`. */
static uint32_t highest_top(snug_skyline *skyline, const snug_brick *brick, const snug_brick *beside) {
    uint32_t highest = 0;
    for (uint32_t i = brick->slab; i < brick->slab_end; i++) {
        snug_slab slab = slab_beside(skyline->slabs[i], beside);
        for (uint32_t s = slab.first; s < slab.end; s++)
            if (skyline->tops[s] > highest) highest = skyline->tops[s];
    }
    skyline->spent += (uint32_t)(beside->end - beside->first) / 8 + 1;
    return highest;
}

void snug_drop_brick(snug_skyline *skyline, snug_brick_group group, snug_brick *brick) {
    brick->placed = true;
    raise_tops(skyline, brick, brick);
    for (snug_brick *other = skyline->bricks + group.first; other != skyline->bricks + group.end; other++) {
        if (other->placed || !snug_bricks_overlap(other, brick)) continue;
        uint32_t top = highest_top(skyline, other, brick);
        if (top > other->offset) other->offset = top;
    }
}

/* The old heights are worked out again, since a record of them could take quadratic memory. */
void snug_lift_brick(snug_skyline *skyline, snug_brick_group group, snug_brick *brick) {
    brick->placed = false;
    memset(skyline->tops + brick->first, 0, (size_t)(brick->end - brick->first) * sizeof *skyline->tops);
    for (const snug_brick *other = skyline->bricks; other != skyline->bricks + skyline->brick_count; other++) {
        if (other->first >= brick->end) break;
        if (other->placed && other->end > brick->first) raise_tops(skyline, other, brick);
    }
    skyline->spent += group.end / 4;
    for (snug_brick *other = skyline->bricks + group.first; other != skyline->bricks + group.end; other++)
        if (!other->placed && snug_bricks_overlap(other, brick) && other->offset <= brick->offset + brick->bytes)
            other->offset = highest_top(skyline, other, other);
}

uint32_t snug_add_brick_load(snug_skyline *skyline, const snug_brick *brick) {
    uint32_t greatest = 0, *loads = skyline->loads;
    for (uint32_t i = brick->slab; i < brick->slab_end; i++) {
        snug_slab slab = slab_beside(skyline->slabs[i], brick);
        for (uint32_t s = slab.first; s < slab.end; s++) {
            loads[s] += slab.bytes;
            if (loads[s] > greatest) greatest = loads[s];
        }
    }
    skyline->spent += (uint32_t)(brick->end - brick->first) / 8 + 1;
    return greatest;
}

void snug_sort_bricks(snug_skyline *skyline, uint32_t count) {
    snug_sort_indices(skyline->sorted, count, &skyline->bricks->key, sizeof *skyline->bricks);
    skyline->spent += 4 * (uint64_t)count;
}
