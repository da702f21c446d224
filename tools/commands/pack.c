/* snug pack: the planner's packer, on any problem. */
#include "commands/commands.h"
#include "commands/request.h"
#include "formats/problem.h"
#include "support/files.h"
#include "support/progress.h"
#include <stdio.h>

enum { FITTING_EFFORT = 60, LOWERING_EFFORT = 2 };

static bool solve(const arguments *given, const packing_problem *problem) {
    snug_piece *pieces = problem->pieces;
    uint32_t count = problem->piece_count;
    uint32_t capacity = given->capacity.given ? (uint32_t)given->capacity.value : UINT32_MAX;
    uint32_t bound = snug_live_bound(pieces, count);
    if (bound == UINT32_MAX) return REFUSE("4 GiB or more are live at once, which is past the packer's limit");
    if (bound > capacity) return REFUSE("cannot fit in %u bytes: %u are live at once", capacity, bound);
    uint32_t height = snug_pack(pieces, count, allocate(snug_pack_work_bytes(count), 1));
    if (height == UINT32_MAX) return REFUSE("a first packing takes 4 GiB or more, which is past the packer's limit");
    if (height == bound || (given->capacity.given && height <= capacity)) return true;

    snug_search_limits limits =
        limits_with_progress(search_effort(given, given->capacity.given ? FITTING_EFFORT : LOWERING_EFFORT));
    void *work = allocate(snug_search_work_bytes(count), 1);
    snug_search_result result = SNUG_PACKED;
    if (given->capacity.given)
        result = snug_pack_search(pieces, count, capacity, &limits, work);
    else
        snug_pack_improve(pieces, count, &limits, work);
    clear_progress();
    if (result == SNUG_CANNOT_PACK)
        return REFUSE("cannot fit in %u bytes: no packing is that low, but one of %u exists", capacity, height);
    return result == SNUG_PACKED ||
           REFUSE("found no packing in %u bytes, only one in %u; more --effort may find one", capacity, height);
}

bool pack_command(const arguments *given) {
    const char *path = given->operands.words[0];
    buffer contents;
    packing_problem problem;
    if (!read_file(path, &contents)) return false;
    if (!parse_problem(contents.data, contents.size, &problem) || !solve(given, &problem)) return REFUSE_IN(path);
    fputs(solution_text(&problem).data, stdout);
    return true;
}
