#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_FOUND_STATUS = 127, SHOWN_OUTPUT_BYTES = 300 };

word_list split_words(const char *text) {
    word_list words = {0};
    char *rest = NULL;
    for (char *word = strtok_r(format_text("%s", text), " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        add_word(&words, word);
    return words;
}

static void become_program(word_list words, const char *folder, int output) {
    int nothing = open("/dev/null", O_RDONLY);
    add_word(&words, NULL);
    if (chdir(folder) == 0 && dup2(nothing, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
        dup2(output, STDERR_FILENO) >= 0)
        execvp(words.words[0], (char *const *)words.words);
    _exit(NOT_FOUND_STATUS);
}

bool run_program(word_list words, const char *folder, const char *packages, buffer *output) {
    int ends[2], status = 0;
    *output = (buffer){0};
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) return REFUSE("cannot start %s: %s", words.words[0], strerror(errno));
    if (child == 0) become_program(words, folder, ends[1]);
    close(ends[1]);
    char chunk[4096];
    for (ssize_t count; (count = read(ends[0], chunk, sizeof chunk)) > 0;) append(output, chunk, (size_t)count);
    close(ends[0]);
    if (waitpid(child, &status, 0) == child && status == 0) return true;
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND_STATUS)
        return REFUSE("%s was not found; on Debian, install %s", words.words[0], packages);
    size_t skipped = output->size > SHOWN_OUTPUT_BYTES ? output->size - SHOWN_OUTPUT_BYTES : 0;
    return REFUSE("%s failed: %s", words.words[0], printable(text_of(output) + skipped));
}
