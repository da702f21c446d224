#include "emit/arduino.h"

#include "support/authorship.h"
#include "support/files.h"
#include "support/json_writer.h"
#include "support/system.h"
#include <ctype.h>
#include <string.h>
#include <strings.h>

/* By this sentence Snug knows the manifests that it may write again. */
#define DESCRIPTION "Neural networks that were written as C by snug compile."

enum { MAX_ARDUINO_NAME_LENGTH = 63 };

/* It starts with a letter, and has only characters that both tools allow. */
static const char *library_name(const char *library) {
    const char *name = restricted_to(file_name_of(resolved_path(library)), "_.-");
    return format_text("%.*s", MAX_ARDUINO_NAME_LENGTH,
                       isalpha((unsigned char)*name) ? name : format_text("Snug_%s", name));
}

/* An archive lets a sketch use several such libraries, each with its copy of the runtime. The specification asks for a
 * url, but a generated library has none. */
static buffer properties_text(const char *name) {
    buffer text = {0};
    append_text(&text,
                "name=%s\n"
                "version=" SNUG_VERSION "\n"
                "author=The Snug authors\n"
                "maintainer=The Snug authors\n"
                "sentence=" DESCRIPTION "\n"
                "paragraph=Each runs in one arena, with no heap, on the processor for which it was compiled.\n"
                "category=Data Processing\n"
                "url=\n"
                "architectures=*\n"
                "dot_a_linkage=true\n",
                name);
    return text;
}

static buffer manifest_text(const char *name) {
    json_writer json = {0};
    open_object(&json, NULL);
    put_text(&json, "name", name);
    put_text(&json, "version", SNUG_VERSION);
    put_text(&json, "description", DESCRIPTION);
    put_text(&json, "keywords", "tflite, inference, neural-network");
    put_text(&json, "frameworks", "*");
    put_text(&json, "platforms", "*");
    close_value(&json);
    return json.text;
}

static bool stage_manifest(const char *library, const char *file, buffer text) {
    const char *path = format_text("%s/%s", library, file);
    buffer present = present_contents(path);
    if (present.size && !strstr(present.data, DESCRIPTION))
        return REFUSE("will not overwrite %s: it is of a library that snug did not write; choose another --out", path);
    /* An author, a url or a licence that the user has filled in is kept. */
    return present.size || stage_file(path, &text);
}

bool stage_library_manifests(const char *library) {
    const char *name = library_name(library);
    return stage_folder(library) && stage_manifest(library, "library.properties", properties_text(name)) &&
           stage_manifest(library, "library.json", manifest_text(name));
}

/* Writes what streams and a camera need, and returns the lines that hand it to the net. */
static buffer append_hooks(buffer *text, const compiled_model *model) {
    buffer lines = {0};
    if (model->options->stream_input) {
        append_text(text, "/* Input 0 is asked for a few rows at a time. Put your own data here. */\n"
                          "static bool read_rows(void *, uint32_t, uint32_t, void *rows, size_t bytes) {\n"
                          "    memset(rows, 0, bytes);\n"
                          "    return true;\n"
                          "}\n\n");
        append_text(&lines, "    hooks.read_rows = read_rows;\n");
    } else if (model->options->camera) {
        append_text(text,
                    "/* Stands for your camera's frame. */\nstatic const uint8_t frame[%s_INPUT_0_BYTES] = {};\n\n",
                    in_capitals(model->name));
        append_text(&lines, "    hooks.frame = frame;\n");
    }
    if (model->options->stream_output) {
        append_text(text,
                    "/* Output 0 leaves a few rows at a time. Use them here. */\n"
                    "static bool write_rows(void *, uint32_t, uint32_t, const void *, size_t) { return true; }\n\n");
        append_text(&lines, "    hooks.write_rows = write_rows;\n");
    }
    return lines;
}

static void append_setup(buffer *text, const compiled_model *model) {
    buffer hooks = append_hooks(text, model);
    append_text(text,
                "void setup() {\n"
                "    Serial.begin(115200);\n"
                "    while (!Serial) {\n"
                "    }\n"
                "    snug_status status = snug_start(&%s_program, arena, sizeof arena, &net);\n"
                "    if (status != SNUG_OK) {\n"
                "        Serial.println(snug_status_text(status));\n"
                "        net = nullptr;\n"
                "        return;\n"
                "    }\n",
                model->name);
    if (hooks.size) append_text(text, "    static snug_hooks hooks;\n%s    snug_set_hooks(net, &hooks);\n", hooks.data);
    append_text(text, "}\n\n");
}

/* The C type in which the sketch reads a tensor, or NULL if Serial cannot print its values. */
static const char *element_type(snug_type type) {
    switch (type) {
    case SNUG_FLOAT32: return "float";
    case SNUG_BOOL: return "bool";
    case SNUG_INT8:
    case SNUG_UINT8:
    case SNUG_INT16:
    case SNUG_UINT16:
    case SNUG_INT32: return format_text("%s_t", snug_type_name(type));
    default: return NULL;
    }
}

static void append_output(buffer *text, const snug_tensor *tensor, uint32_t position) {
    const char *type = element_type(tensor->type);
    if (!type) return;
    append_text(text,
                "\n"
                "    snug_tensor output%u = snug_output(net, %u);\n"
                "    Serial.print(\"Output %u:\");\n"
                "    for (size_t i = 0; i < snug_element_count(&output%u) && i < SHOWN_VALUES; i++) {\n"
                "        %s stored = static_cast<const %s *>(output%u.data)[i];\n"
                "        Serial.print(\" \");\n",
                position, position, position, position, type, type, position);
    if (tensor->scale != 0 && tensor->type != SNUG_FLOAT32)
        append_text(text,
                    "        Serial.print(output%u.scale * static_cast<float>(stored - output%u.zero_point), 4);\n",
                    position, position);
    else
        append_text(text, "        Serial.print(%s);\n",
                    tensor->type == SNUG_FLOAT32 ? "stored, 4" : "static_cast<long>(stored)");
    append_text(text, "    }\n    Serial.println();\n");
}

static void append_loop(buffer *text, const compiled_model *model) {
    const snug_program *program = model->planned->built.program;
    append_text(text, "void loop() {\n"
                      "    if (!net) return;\n"
                      "    /* Put your own data here, before every invoke. snug_quantize stores real numbers. */\n"
                      "    for (size_t i = 0; i < snug_input_count(net); i++) {\n"
                      "        snug_tensor input = snug_input(net, i);\n"
                      "        if (input.data) memset(input.data, 0, input.bytes);\n"
                      "    }\n\n"
                      "    unsigned long start = micros();\n"
                      "    snug_status status = snug_invoke(net);\n"
                      "    unsigned long took = micros() - start;\n"
                      "    if (status != SNUG_OK) {\n"
                      "        Serial.println(snug_status_text(status));\n"
                      "        delay(1000);\n"
                      "        return;\n"
                      "    }\n"
                      "    Serial.print(\"Microseconds: \");\n"
                      "    Serial.println(took);\n");
    for (uint32_t i = model->options->stream_output ? 1 : 0; i < program->layout->output_count; i++) {
        snug_tensor tensor = planned_tensor(program, program->layout->input_count + i);
        append_output(text, &tensor, i);
    }
    append_text(text, "    delay(1000);\n}\n");
}

bool stage_example_sketch(const compiled_model *model, const char *library) {
    const char *name = model->name, *folder = format_text("%s/examples/%s", library, name);
    if (strlen(name) > MAX_ARDUINO_NAME_LENGTH || !strcasecmp(name, "Arduino"))
        return REFUSE("--name: expected at most %d characters and not Arduino, but got '%s'", MAX_ARDUINO_NAME_LENGTH,
                      name);
    if (model->shared_name) return true;
    buffer text = {0};
    append_text(&text,
                MADE_BY_SNUG " for %s. Save a copy before you edit it. */\n"
                             "#include <%s.h>\n\n"
                             "enum { SHOWN_VALUES = 16 };\n\n"
                             "alignas(16) static uint8_t arena[%s_ARENA_BYTES];\n"
                             "static snug_net *net;\n\n",
                model->target.name, name, in_capitals(name));
    append_setup(&text, model);
    append_loop(&text, model);
    return stage_folder(folder) && stage_file(format_text("%s/%s.ino", folder, name), &text);
}
