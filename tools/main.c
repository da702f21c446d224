#include "commands/commands.h"
#include "support/system.h"

int main(int count, char **words) {
    survive_file_size_limit();
    return run_command_line(count, words);
}
