#include "evaluating/summary.h"

#include "planning/describe.h"
#include <stdio.h>
#include <string.h>

enum { MOST_MATRIX_COLUMNS = 24, MOST_NAMED = 10 };

static size_t confused(const evaluation *done, size_t expected, size_t predicted) {
    return done->confusion[expected * done->classes.count + predicted];
}

typedef struct class_tally {
    size_t examples, predictions, correct;
    size_t commonest, commonest_wrong; /* of the answers to its examples; NO_CLASS if there is none */
} class_tally;

static class_tally tally_class(const evaluation *done, size_t index) {
    class_tally tally = {.correct = confused(done, index, index), .commonest = NO_CLASS, .commonest_wrong = NO_CLASS};
    size_t most = 0;
    for (size_t other = 0; other < done->classes.count; other++) {
        size_t count = confused(done, index, other);
        tally.examples += count;
        tally.predictions += confused(done, other, index);
        if (other == index || count <= most) continue;
        most = count;
        tally.commonest_wrong = other;
    }
    if (tally.examples) tally.commonest = most > tally.correct ? tally.commonest_wrong : index;
    return tally;
}

/* True if the model tells the folders apart well, but mostly under other numbers. */
static bool seems_misnumbered(const evaluation *done) {
    bool *taken = allocate(done->classes.count, sizeof *taken);
    size_t agreeing = 0, classes = 0;
    for (size_t i = 0; i < done->classes.count; i++) {
        size_t answer = tally_class(done, i).commonest;
        if (answer == NO_CLASS) continue;
        if (taken[answer]) return false;
        taken[answer] = true;
        agreeing += confused(done, i, answer);
        classes++;
    }
    return classes > 1 && 4 * agreeing >= 3 * done->judged && 4 * (agreeing - done->correct) >= done->judged;
}

static word_list find_warnings(const evaluation *done) {
    word_list warnings = {0};
    if (done->lowest_rate != done->highest_rate)
        add_word(&warnings, format_text("the files' rates range from %d to %d Hz; give the model's with --rate",
                                        done->lowest_rate, done->highest_rate));
    if (seems_misnumbered(done))
        add_word(&warnings, "the model tells the folders apart, but as other classes; if it was trained with them in "
                            "another order, give that order with --labels");
    return warnings;
}

static word_list unnamed_folders(const evaluation *done) {
    word_list names = {0};
    for (size_t i = 0; i < done->examples.folder_count; i++)
        if (done->classes.of_folder[i] == NO_CLASS) add_word(&names, done->examples.folders[i].name);
    return names;
}

static size_t shown_mistakes(const evaluation *done, size_t most) {
    return done->judged - done->correct < most ? done->judged - done->correct : most;
}

static const char *name_of(const evaluation *done, size_t index) { return printable(done->classes.names[index]); }

static void print_left_out(word_list names, const char *kind, const char *why) {
    if (!names.count) return;
    printf("Left out %s %s%s %s:", with_commas(names.count), kind, plural(names.count), why);
    for (size_t i = 0; i < names.count && i < MOST_NAMED; i++) printf("%s %s", i ? "," : "", printable(names.words[i]));
    printf("%s\n", names.count > MOST_NAMED ? ", ..." : "");
}

static void print_method(const evaluation *done) {
    static const char *const combinations[] = {[COMBINE_MEAN] = "by the mean of each score",
                                               [COMBINE_MAX] = "by the highest of each score",
                                               [COMBINE_LAST] = "by the last",
                                               [COMBINE_EACH] = "frame by frame"};
    const class_map *classes = &done->classes;
    if (classes->source == CLASSES_BY_LABELS)
        printf("Classes: the folders' names, looked up in %s\n", printable(classes->labels));
    else if (classes->source == CLASSES_BY_NUMBERS)
        printf("Classes: the folders' names, taken as numbers\n");
    else
        printf("Classes: the folders in sorted order (see --labels)\n");
    snug_tensor output = snug_output(done->net, classes->output);
    if (snug_output_count(done->net) > 1) printf("Answers: output %zu, %s\n", classes->output, tensor_text(&output));
    if (classes->kind == ANSWER_ONE_SCORE)
        printf("One score: above %g it means class 1, %s%s\n", done->judging.threshold, name_of(done, 1),
               done->judging.has_threshold ? "" : " (see --threshold)");
    if (done->sample_path) printf("Read, for example, %s: %s\n", printable(done->sample_path), done->sample_note);
    if (done->has_several_frames)
        printf("A file of several frames is judged %s (see --combine)\n", combinations[done->judging.combine]);
    print_left_out(unnamed_folders(done), "folder", "that no label names");
    print_left_out(done->examples.strays, "file", "outside the classes' folders");
}

static const char *percent_text(size_t part, size_t whole) {
    return whole ? format_text("%.1f%%", 100.0 * (double)part / (double)whole) : "-";
}

/* Names come last on a line, since their width on a terminal is not known. */
static void print_classes(const evaluation *done) {
    size_t count = done->classes.count, *used = allocate(count, sizeof *used), used_count = 0, largest = count;
    class_tally *tallies = allocate(count, sizeof *tallies);
    for (size_t i = 0; i < count; i++) {
        tallies[i] = tally_class(done, i);
        if (tallies[i].examples || tallies[i].predictions) used[used_count++] = i;
        if (tallies[i].examples > largest) largest = tallies[i].examples;
    }
    size_t columns = used_count <= MOST_MATRIX_COLUMNS ? used_count : 0;
    int width = 2 + (int)strlen(format_text("%zu", largest));
    printf("\n%s\n\n  class", columns ? "Confusion matrix, with a row for each true class and a column for each answer:"
                                      : "Each true class (--json has the confusion matrix):");
    for (size_t j = 0; j < columns; j++) printf("%*zu", width, used[j]);
    printf("  %8s %7s %9s\n", "examples", "recall", "precision");
    for (const size_t *row = used; row < used + used_count; row++) {
        class_tally tally = tallies[*row];
        if (!columns && !tally.examples) continue;
        printf("  %5zu", *row);
        for (size_t j = 0; j < columns; j++) printf("%*zu", width, confused(done, *row, used[j]));
        printf("  %8zu %7s %9s  %s", tally.examples, percent_text(tally.correct, tally.examples),
               percent_text(tally.correct, tally.predictions), name_of(done, *row));
        if (!columns && tally.commonest_wrong != NO_CLASS)
            printf(" (%zu taken for %s)", confused(done, *row, tally.commonest_wrong),
                   name_of(done, tally.commonest_wrong));
        printf("\n");
    }
}

static void print_mistake(const evaluation *done, const verdict *wrong) {
    printf("  %s", printable(wrong->path));
    if (done->judging.combine == COMBINE_EACH) printf(", frame %zu", wrong->frame);
    printf(": %s taken for %s", name_of(done, wrong->expected), name_of(done, wrong->predicted));
    if (done->classes.kind == ANSWER_SCORES)
        printf(", which scored %.4g against %.4g", wrong->predicted_score, wrong->expected_score);
    if (done->classes.kind == ANSWER_ONE_SCORE) printf(", with a score of %.4g", wrong->predicted_score);
    printf("\n");
}

void print_evaluation(const evaluation *done, size_t most_mistakes) {
    print_method(done);
    print_classes(done);
    size_t shown = shown_mistakes(done, most_mistakes), unreadable = done->unreadable.count;
    if (shown) printf("\nWorst mistakes, %zu of %s:\n", shown, with_commas(done->judged - done->correct));
    for (size_t i = 0; i < shown; i++) print_mistake(done, &done->mistakes[i]);
    if (unreadable) printf("\nUnreadable files:\n");
    for (size_t i = 0; i < unreadable; i++)
        printf("  %s: %s\n", printable(done->unreadable.words[i]), done->reasons.words[i]);
    printf("\nAccuracy: %s, %s of %s %s%s", percent_text(done->correct, done->judged), with_commas(done->correct),
           with_commas(done->judged), done->judging.combine == COMBINE_EACH ? "frame" : "file", plural(done->judged));
    if (unreadable) printf(", not counting %s unreadable file%s", with_commas(unreadable), plural(unreadable));
    printf("\n");
    word_list warnings = find_warnings(done);
    for (size_t i = 0; i < warnings.count; i++) printf("Warning: %s\n", warnings.words[i]);
}

static json_t *texts_json(word_list texts) {
    json_t *list = json_array();
    for (size_t i = 0; i < texts.count; i++) json_array_append_new(list, json_text(texts.words[i]));
    return list;
}

static json_t *classes_json(const evaluation *done) {
    json_t *list = json_array();
    for (size_t i = 0; i < done->classes.count; i++) {
        class_tally tally = tally_class(done, i);
        json_array_append_new(list, json_pack("{so so so so so}", "class", json_count(i), "label",
                                              json_text(done->classes.names[i]), "examples", json_count(tally.examples),
                                              "correct", json_count(tally.correct), "predictions",
                                              json_count(tally.predictions)));
    }
    return list;
}

static json_t *confusion_json(const evaluation *done) {
    json_t *rows = json_array(), *zero = json_count(0); /* shared, since a large matrix is mostly zeros */
    for (size_t i = 0; i < done->classes.count; i++) {
        json_t *row = json_array();
        for (size_t j = 0; j < done->classes.count; j++)
            json_array_append_new(row, confused(done, i, j) ? json_count(confused(done, i, j)) : json_incref(zero));
        json_array_append_new(rows, row);
    }
    json_decref(zero);
    return rows;
}

static json_t *answer_json(const evaluation *done, size_t index, double score) {
    return json_pack("{so so so}", "class", json_count(index), "label", json_text(done->classes.names[index]), "score",
                     json_finite(score));
}

json_t *evaluation_json(const evaluation *done, size_t most_mistakes) {
    static const char *const sources[] = {
        [CLASSES_BY_LABELS] = "labels", [CLASSES_BY_NUMBERS] = "numbers", [CLASSES_BY_ORDER] = "sorted"};
    static const char *const combinations[] = COMBINATION_NAMES;
    json_t *mistakes = json_array(), *unreadable = json_array();
    for (const verdict *each = done->mistakes; each < done->mistakes + shown_mistakes(done, most_mistakes); each++)
        json_array_append_new(mistakes,
                              json_pack("{so so* so so}", "file", json_text(each->path), "frame",
                                        done->judging.combine == COMBINE_EACH ? json_count(each->frame) : NULL,
                                        "expected", answer_json(done, each->expected, each->expected_score),
                                        "predicted", answer_json(done, each->predicted, each->predicted_score)));
    for (size_t i = 0; i < done->unreadable.count; i++)
        json_array_append_new(unreadable, json_pack("{so so}", "file", json_text(done->unreadable.words[i]), "reason",
                                                    json_text(done->reasons.words[i])));
    json_t *result =
        json_pack("{sf so so so ss so ss so*}", "accuracy", (double)done->correct / (double)done->judged, "correct",
                  json_count(done->correct), "examples", json_count(done->judged), "files",
                  json_count(done->file_count), "classes_from", sources[done->classes.source], "output",
                  json_count(done->classes.output), "combine", combinations[done->judging.combine], "threshold",
                  done->classes.kind == ANSWER_ONE_SCORE ? json_real(done->judging.threshold) : NULL);
    json_object_update_new(result,
                           json_pack("{so so so so so so so}", "classes", classes_json(done), "confusion",
                                     confusion_json(done), "mistakes", mistakes, "unreadable", unreadable,
                                     "ignored_folders", texts_json(unnamed_folders(done)), "ignored_files",
                                     texts_json(done->examples.strays), "warnings", texts_json(find_warnings(done))));
    return result;
}
