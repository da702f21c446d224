/* Computes a tensor twice, where keeping it would set the peak. Only a host does this. Private to this folder.
 *
 * Squeeze-and-excite sums a whole tensor and then scales it by what comes of the sum, so the tensor stays whole in
 * between. If the few steps that make it are run again for the second reader, both copies can be rings, and only the
 * steps' own inputs stay. The same goes for a U-Net's first skip connection, which is much larger than the input. */
#ifndef SNUG_LOAD_RECOMPUTE_H
#define SNUG_LOAD_RECOMPUTE_H

#include "builder/builder.h"

/* Copies the steps behind such tensors, at up to `most` places, where the most is live first. Returns how many bytes
 * are live at the next such place, or 0 if there is none. */
uint32_t snug_recompute_tensors(snug_builder *builder, uint32_t most);

#endif
