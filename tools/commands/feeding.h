/* What the commands that feed files to a model have in common. */
#ifndef SNUG_TOOLS_FEEDING_H
#define SNUG_TOOLS_FEEDING_H

#include "commands/arguments.h"
#include "running/frontend.h"

/* Loads --frontend to feed input 0 of `net`. Without that flag `*front` is NULL. */
bool open_frontend(const arguments *given, const snug_net *net, const frontend **front);

#endif
