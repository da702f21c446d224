/* Locks a tracker with a POSIX mutex:
 *
 *     static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
 *     snug_tracker_hooks hooks = snug_pthread_hooks(&mutex); */
#ifndef SNUG_PTHREAD_H
#define SNUG_PTHREAD_H

#include <pthread.h>
#include <snug/buffers.h>

static inline void snug_pthread_lock(void *mutex) { pthread_mutex_lock((pthread_mutex_t *)mutex); }
static inline void snug_pthread_unlock(void *mutex) { pthread_mutex_unlock((pthread_mutex_t *)mutex); }

/* The mutex outlives the tracker. A `release` hook that is added gets it as its `user`. */
static inline snug_tracker_hooks snug_pthread_hooks(pthread_mutex_t *mutex) {
    snug_tracker_hooks hooks = {mutex, snug_pthread_lock, snug_pthread_unlock, NULL};
    return hooks;
}

#endif
