#include "commands/commands.h"
#include <signal.h>

int main(int count, char **words) {
    signal(SIGXFSZ, SIG_IGN); /* so that a file size limit is a failed write, which is cleaned up after */
    return run_command_line(count, words);
}
