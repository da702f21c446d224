#include "commands/commands.h"
#include "support/system.h"

#ifdef _WIN32
int wmain(int count, wchar_t **words) {
    set_up_process();
    return run_command_line(count, words_in_utf8(count, words));
}
#else
int main(int count, char **words) {
    set_up_process();
    return run_command_line(count, words);
}
#endif
