#include "evaluating/evaluation.h"

#include "running/invoking.h"
#include "support/files.h"
#include "support/progress.h"
#include "support/system.h"
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* All that is made for one file, and released before the next. */
typedef struct file_result {
    input_frames frames;
    buffer verdicts;
    bool is_fatal; /* its failure is not the file's fault */
} file_result;

static bool read_example(const evaluation *job, const char *path, input_frames *frames) {
    path_kind kind = kind_of_path(path);
    if (kind == PATH_STREAM) return REFUSE("it is a pipe or a device");
    if (kind == PATH_FOLDER)
        return REFUSE("%s", list_folder(path, &(word_list){0}) ? "it is a link to a folder" : strerror(errno));
    buffer contents;
    snug_tensor input = snug_input(job->net, 0);
    if (!read_unguarded(path, &contents) || !decode_through(job->front, path, &contents, &input, &job->input, frames))
        return false;
    size_t stated = job->input.frame_count;
    return !stated || frames->count == stated ||
           REFUSE("expected %zu frame%s to match --frames, but got %zu", stated, plural(stated), frames->count);
}

/* A score for each class. A single score stands for both of its classes, and an index is a vote. */
static bool read_scores(const class_map *classes, const snug_tensor *output, const void *data, double *scores) {
    array values = frames_as_array(output, data, 1);
    double first = real_value(output, &values, 0);
    if (classes->kind == ANSWER_INDEX && !(first >= 0 && first < (double)classes->count))
        return REFUSE("the model answered class %.0f, but only %zu are known; name them all with --labels", first,
                      classes->count);
    for (size_t i = 0; i < classes->count; i++)
        scores[i] = classes->kind == ANSWER_SCORES  ? real_value(output, &values, i)
                    : classes->kind == ANSWER_INDEX ? (double)((double)i == first)
                                                    : first;
    return true;
}

static bool add_verdict(const double *scores, size_t count, verdict made, buffer *verdicts) {
    for (size_t i = 0; i < count; i++) {
        if (isnan(scores[i])) return REFUSE("the model's score for it is not a number");
        if (scores[i] > scores[made.predicted]) made.predicted = i;
    }
    made.expected_score = scores[made.expected];
    made.predicted_score = scores[made.predicted];
    made.margin = made.predicted_score > made.expected_score ? made.predicted_score - made.expected_score : 0;
    append(verdicts, &made, sizeof made);
    return true;
}

static double combined(combination how, double so_far, double score, size_t frame) {
    if (!frame || how == COMBINE_LAST || how == COMBINE_EACH) return score;
    if (how == COMBINE_MEAN) return so_far + score;
    return isnan(score) || score > so_far ? score : so_far;
}

static bool judge_file(const evaluation *job, verdict blank, file_result *result) {
    const class_map *classes = &job->classes;
    buffer answers;
    if (!read_example(job, blank.path, &result->frames) ||
        !invoke_from_reset(job->net, &result->frames, classes->output, &answers))
        return false;
    snug_tensor output = snug_output(job->net, classes->output);
    combination how = job->judging.combine;
    size_t frames = result->frames.count;
    double *scores = allocate(classes->count, sizeof *scores), *totals = allocate(classes->count, sizeof *totals);
    for (blank.frame = 0; blank.frame < frames; blank.frame++) {
        result->is_fatal = !read_scores(classes, &output, answers.data + blank.frame * output.bytes, scores);
        if (result->is_fatal) return REFUSE_IN(blank.path);
        for (size_t i = 0; i < classes->count; i++) totals[i] = combined(how, totals[i], scores[i], blank.frame);
        if (how == COMBINE_EACH && !add_verdict(totals, classes->count, blank, &result->verdicts)) return false;
    }
    for (size_t i = 0; how == COMBINE_MEAN && i < classes->count; i++) totals[i] /= (double)frames;
    return how == COMBINE_EACH || add_verdict(totals, classes->count, blank, &result->verdicts);
}

/* Most messages start with the path, which the report gives by itself. */
static const char *reason_for(const char *path) {
    const char *message = failure_message(), *place = format_text("%s: ", printable(path));
    const char *found = strstr(message, place);
    return found ? found + strlen(place) : message;
}

static void note_reading(evaluation *job, const char *path, const input_frames *frames) {
    job->file_count++;
    job->has_several_frames = job->has_several_frames || frames->count > 1;
    if (frames->rate > job->highest_rate) job->highest_rate = frames->rate;
    if (frames->rate && (!job->lowest_rate || frames->rate < job->lowest_rate)) job->lowest_rate = frames->rate;
    if (job->sample_path || !frames->note.size) return;
    job->sample_path = path;
    job->sample_note = format_text("%s", frames->note.data);
}

static bool try_file(evaluation *job, const char *path, size_t expected, buffer *verdicts) {
    file_result result = {0};
    void *start = mark_memory();
    bool ok = judge_file(job, (verdict){.path = path, .expected = expected}, &result);
    if (result.is_fatal) return false;
    void *end = mark_memory();
    if (ok) {
        append(verdicts, result.verdicts.data, result.verdicts.size);
        note_reading(job, path, &result.frames);
    } else {
        add_word(&job->unreadable, path);
        add_word(&job->reasons, format_text("%s", reason_for(path)));
    }
    release_between(start, end);
    return true;
}

/* A score that stays between 0 and 1 is taken for a probability, and any other for a logit. */
static void apply_threshold(judging_options *judging, verdict *verdicts, size_t count) {
    const double rounding = 0.001; /* of a quantized probability's scale */
    if (!judging->has_threshold) judging->threshold = 0.5;
    for (size_t i = 0; !judging->has_threshold && i < count; i++)
        if (fabs(verdicts[i].predicted_score - 0.5) > 0.5 + rounding) judging->threshold = 0;
    for (verdict *each = verdicts; each < verdicts + count; each++) {
        each->predicted = each->predicted_score > judging->threshold;
        each->margin = fabs(each->predicted_score - judging->threshold);
    }
}

static int by_falling_margin(const void *left, const void *right) {
    const verdict *a = left, *b = right;
    if (a->margin < b->margin || a->margin > b->margin) return a->margin < b->margin ? 1 : -1;
    int order = strcmp(a->path, b->path);
    return order ? order : (a->frame > b->frame) - (a->frame < b->frame);
}

static void count_verdicts(evaluation *job, verdict *verdicts, size_t count) {
    size_t classes = job->classes.count;
    if (job->classes.kind == ANSWER_ONE_SCORE) apply_threshold(&job->judging, verdicts, count);
    job->confusion = allocate(classes * classes, sizeof *job->confusion);
    job->mistakes = verdicts;
    for (const verdict *each = verdicts; each < verdicts + count; each++) {
        job->confusion[each->expected * classes + each->predicted]++;
        if (each->expected != each->predicted) job->mistakes[job->judged - job->correct] = *each;
        job->correct += each->expected == each->predicted;
        job->judged++;
    }
    qsort(job->mistakes, job->judged - job->correct, sizeof *job->mistakes, by_falling_margin);
}

bool evaluate(evaluation *job) {
    const dataset *examples = &job->examples;
    size_t total = 0, done = 0;
    for (size_t i = 0; i < examples->folder_count; i++)
        if (job->classes.of_folder[i] != NO_CLASS) total += examples->folders[i].files.count;
    if (!total) return REFUSE("%s: the folders of the classes hold no files", examples->path);
    buffer verdicts = {0};
    bool ok = true;
    for (size_t i = 0; i < examples->folder_count; i++) {
        const word_list *files = &examples->folders[i].files;
        for (size_t j = 0; ok && job->classes.of_folder[i] != NO_CLASS && j < files->count; j++) {
            show_files_done(done++, total);
            ok = try_file(job, files->words[j], job->classes.of_folder[i], &verdicts);
        }
    }
    clear_progress();
    if (!ok) return false;
    if (!verdicts.data)
        return REFUSE("no file could be read, of %zu; %s: %s", total, job->unreadable.words[0], job->reasons.words[0]);
    count_verdicts(job, (void *)verdicts.data, verdicts.size / sizeof(verdict));
    return true;
}
