/* Slots of the options tables that are read in more than one file. */
#ifndef SNUG_OPS_OPTIONS_H
#define SNUG_OPS_OPTIONS_H

enum { SNUG_CONCATENATION_AXIS_SLOT, SNUG_CONCATENATION_ACTIVATION_SLOT };
enum { SNUG_HANDLE_CONTAINER_SLOT, SNUG_HANDLE_NAME_SLOT }; /* VAR_HANDLE */

/* Slots that the three convolutions share. Depthwise has its multiplier next, which its shapes make redundant. */
enum { CONV_PADDING, CONV_STRIDE_X, CONV_STRIDE_Y, CONV_ACTIVATION, CONV_DILATION_X, CONV_DILATION_Y, CONV_BIAS_TYPE };

enum { POOL_PADDING, POOL_STRIDE_X, POOL_STRIDE_Y, POOL_FILTER_X, POOL_FILTER_Y, POOL_ACTIVATION };

#endif
