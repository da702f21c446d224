/* Tells a model that takes the samples of a sound from one that takes features made of them. */
#ifndef SNUG_TOOLS_FEATURES_H
#define SNUG_TOOLS_FEATURES_H

#include "planning/survey.h"

/* Why a tensor of the surveyed subgraph seems to take features, as a clause; NULL if nothing suggests it. */
const char *sign_of_features(const surveyed_model *surveyed, uint32_t index);

#endif
