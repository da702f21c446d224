#include "support/process.h"

#include "support/system.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_FOUND_STATUS = 127, SHOWN_OUTPUT_BYTES = 300, INTERRUPT_CHECK_MILLISECONDS = 50 };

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
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (setpgid(0, 0) == 0 && chdir(folder) == 0 && setenv("TMPDIR", ".", 1) == 0 && dup2(nothing, STDIN_FILENO) >= 0 &&
        dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0)
        execvp(words.words[0], (char *const *)words.words);
    _exit(NOT_FOUND_STATUS);
}

/* The pipe closes when the last process of the child's group has ended, so none of them writes a file after this. */
static void collect_output(pid_t child, int from, buffer *output) {
    char chunk[4096];
    for (;;) {
        if (is_interrupted()) kill(-child, SIGKILL);
        if (poll(&(struct pollfd){.fd = from, .events = POLLIN}, 1, INTERRUPT_CHECK_MILLISECONDS) <= 0) continue;
        ssize_t count = read(from, chunk, sizeof chunk);
        if (count <= 0) return;
        append(output, chunk, (size_t)count);
    }
}

static bool run_to_end(word_list words, const char *folder, buffer *output, int *status) {
    int ends[2];
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) return REFUSE("cannot start %s: %s", words.words[0], strerror(errno));
    if (child == 0) become_program(words, folder, ends[1]);
    setpgid(child, child); /* on both sides, since either may come first */
    close(ends[1]);
    collect_output(child, ends[0], output);
    close(ends[0]);
    if (waitpid(child, status, 0) != child) return REFUSE("cannot wait for %s: %s", words.words[0], strerror(errno));
    return !is_interrupted() || REFUSE("interrupted");
}

bool run_program(word_list words, const char *folder, const char *packages, buffer *output) {
    int status = 0;
    *output = (buffer){0};
    defer_interrupts();
    bool ended = run_to_end(words, folder, output, &status);
    allow_interrupts();
    if (!ended || status == 0) return ended;
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND_STATUS)
        return REFUSE("%s was not found; on Debian, install %s", words.words[0], packages);
    size_t skipped = output->size > SHOWN_OUTPUT_BYTES ? output->size - SHOWN_OUTPUT_BYTES : 0;
    return REFUSE("%s failed: %s", words.words[0], printable(text_of(output) + skipped));
}
