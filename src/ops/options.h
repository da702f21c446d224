/* Slots of the options tables that are read in more than one file. */
#ifndef SNUG_OPS_OPTIONS_H
#define SNUG_OPS_OPTIONS_H

enum { SNUG_CONCATENATION_AXIS_SLOT, SNUG_CONCATENATION_ACTIVATION_SLOT };
enum { SNUG_HANDLE_CONTAINER_SLOT, SNUG_HANDLE_NAME_SLOT }; /* VAR_HANDLE */

#endif
