#include "backends/helium/kernels/move.h"

#include "backends/helium/kernels/blocks.h"
#include "backends/helium/kernels/target.h"
#include "kernels/portable/concatenate.h"
#include "kernels/portable/move.h"

#if SNUG_HAVE_HELIUM

snug_status snug_helium_rearrange(const snug_call *call) {
    return snug_copy_strided_with(call, snug_helium_copy_blocks);
}

snug_status snug_helium_concatenate(const snug_call *call) {
    return snug_concatenate_with(call, snug_helium_copy_blocks);
}

#endif
