/* Each line of assembly becomes a string, and each question about the processor stays for the C preprocessor. Headers
 * come first, once each. Of C's macros, assembly may use only those of kernels/layout.h. */
#include "emit/assembly.h"

#include "emit/emit.h"
#include "emit/sources.h"
#include "support/paths.h"
#include <stdio.h>
#include <string.h>

enum { MAX_NESTING = 16 };

typedef enum branch { PASSED_ON, TAKEN, SKIPPED } branch;

typedef struct translation {
    buffer *text;
    branch open[MAX_NESTING];
    size_t depth;
    word_list includes;
} translation;

const char *assembly_holder(const char *backend_name) { return format_text("snug_hold_%s_assembly", backend_name); }

/* Those that are not blank, without comments or indentation. */
static word_list lines_of(const source_file *source) {
    char *text = format_text("%s", source->text), *rest = NULL;
    for (char *start = text, *end = NULL; (start = strstr(start, "/*")) && (end = strstr(start, "*/"));)
        memset(start, ' ', (size_t)(end + 2 - start));
    word_list lines = {0};
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        line += strspn(line, " ");
        for (char *end = line + strlen(line); end > line && end[-1] == ' ';) *--end = 0;
        if (*line) add_word(&lines, line);
    }
    return lines;
}

static bool is_skipping(const translation *work) {
    for (size_t i = 0; i < work->depth; i++)
        if (work->open[i] == SKIPPED) return true;
    return false;
}

static bool is_include_guard(const char *line) {
    return (starts_with(line, "#ifndef SNUG_") || starts_with(line, "#define SNUG_")) &&
           !strcmp(line + strlen(line) - strlen("_H"), "_H");
}

static void open_branch(translation *work, const char *line) {
    static const char known[] = "defined(__ASSEMBLER__)";
    const char *at = strstr(line, known);
    branch opened = PASSED_ON;
    if (is_skipping(work) || !strcmp(line, "#ifdef __ASSEMBLER__") || is_include_guard(line))
        opened = TAKEN;
    else if (!strcmp(line, "#ifndef __ASSEMBLER__"))
        opened = SKIPPED;
    else
        append_text(work->text, "%s\n", at ? format_text("%.*s1%s", (int)(at - line), line, at + strlen(known)) : line);
    work->open[work->depth++] = opened;
}

static void continue_branch(translation *work, const char *line) {
    branch *innermost = &work->open[work->depth - 1];
    if (*innermost == PASSED_ON)
        append_text(work->text, "%s\n", line);
    else
        *innermost = *innermost == TAKEN ? SKIPPED : TAKEN;
    if (starts_with(line, "#endif")) work->depth--;
}

static void append_statement(buffer *text, const char *line) {
    char type[64], field[64], number[64];
    if (sscanf(line, "SNUG_FIELD(%63[^,], %63[^,], %63[^,],", type, field, number) == 3)
        line = format_text(".equ %s.%s, %s", type, field, number);
    else if (sscanf(line, "SNUG_SIZE(%63[^,], %63[^;]", type, number) == 2)
        line = format_text(".equ %s.size, (%s", type, number);
    append_text(text, "\"");
    for (const char *at = line; *at; at++) append_text(text, strchr("\\\"?", *at) ? "\\%c" : "%c", *at);
    append_text(text, "\\n\"\n");
}

static bool take_line(translation *work, const char *line) {
    if (starts_with(line, "#if") && work->depth < MAX_NESTING)
        open_branch(work, line);
    else if ((starts_with(line, "#el") || starts_with(line, "#endif")) && work->depth)
        continue_branch(work, line);
    else if (is_skipping(work) || is_include_guard(line))
        return true;
    else if (starts_with(line, "#include \""))
        add_word(&work->includes, format_text("%.*s", (int)strlen(strchr(line, '"') + 2), strchr(line, '"') + 1));
    else if (*line == '#')
        return REFUSE("cannot turn '%s' into C", line);
    else
        append_statement(work->text, line);
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the runtime's own includes */
static bool append_file(buffer *text, const char *path, word_list *done) {
    const source_file *source = find_source(path);
    if (!source) return REFUSE("this command does not carry %s", path);
    if (!strcmp(file_name_of(path), "target.h") || !strcmp(path, "kernels/layout.h") || has_word(done, path))
        return true;
    add_word(done, path);
    buffer own = {0};
    translation work = {.text = &own};
    word_list lines = lines_of(source);
    for (size_t i = 0; i < lines.count; i++)
        if (!take_line(&work, lines.words[i])) return REFUSE_IN(path);
    for (size_t i = 0; i < work.includes.count; i++)
        if (!append_file(text, work.includes.words[i], done)) return false;
    append_text(text, "/* %s */\n%s", path, text_of(&own));
    return true;
}

/* The statement is in a function, since clang's -flto forgets the processor's extensions outside one. */
bool assembly_as_c(const char *backend_name, buffer *text) {
    const char *folder = format_text("backends/%s/kernels/", backend_name), *holder = assembly_holder(backend_name);
    const char *condition = NULL;
    buffer strings = {0};
    word_list done = {0};
    for (const source_file *source = embedded_sources; source < embedded_sources + embedded_source_count; source++) {
        if (!starts_with(source->path, folder) || !has_extension(source->path, ".S")) continue;
        if (!condition) condition = strstr(source->text, "#if SNUG_HAVE_");
        if (!append_file(&strings, source->path, &done)) return false;
    }
    if (!condition) return REFUSE("the assembly in %s does not say for which processors it is", folder);
    append_text(text, "#include \"snug/%starget.h\"\n\n", folder);
    append_text(text, "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n\n");
    append_text(text, "void %s(void);\n__attribute__((used)) void %s(void) {\n", holder, holder);
    append_text(text, "%.*s\n", (int)(strlen("#if ") + strcspn(condition + strlen("#if "), " \n")), condition);
    append_text(text, "__asm__(\".pushsection .text\\n\"\n%s\".popsection\\n\");\n#endif\n}\n", strings.data);
    return true;
}
