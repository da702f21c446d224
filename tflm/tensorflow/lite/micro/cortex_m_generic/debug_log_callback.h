/* Sends the text of the default DebugLog to a function of the program's. */
#ifndef SNUG_TFLM_MICRO_CORTEX_M_GENERIC_DEBUG_LOG_CALLBACK_H
#define SNUG_TFLM_MICRO_CORTEX_M_GENERIC_DEBUG_LOG_CALLBACK_H

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*DebugLogCallback)(const char *text);
void RegisterDebugLogCallback(DebugLogCallback callback);

#ifdef __cplusplus
}
#endif

#endif
