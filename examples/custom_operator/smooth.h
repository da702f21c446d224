/* What the application does with the net, which is the same however it was made. */
#ifndef SMOOTH_H
#define SMOOTH_H

#include <snug/snug.h>

/* Prints two sensors' readings beside what the model makes of them. */
snug_status smooth_readings(snug_net *net);

#endif
