/* What concerns the library as a whole. */
#include "exports.h"
#include "support/files.h"

const char *snugml_version(void) { return SNUG_VERSION; }
const char *snugml_failure(void) { return failure_message(); }

void snugml_finish(void) {
    discard_files();
    release_everything();
}
