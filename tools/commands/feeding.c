#include "commands/feeding.h"

#include "commands/request.h"

bool open_frontend(const arguments *given, const snug_net *net, const frontend **front) {
    *front = NULL;
    if (!given->frontend) return true;
    if (!snug_input_count(net)) return REFUSE("--frontend feeds input 0, but the model has no input");
    /* The other flags are about the model itself. */
    const arguments plain = {.target = given->target};
    snug_build_request request;
    snug_tensor fed = snug_input(net, 0);
    frontend *loaded = allocate(1, sizeof *loaded);
    *front = loaded;
    return make_request_for(&plain, given->frontend, false, &request) &&
           (load_frontend(&request, &fed, loaded) || REFUSE_IN(given->frontend));
}
