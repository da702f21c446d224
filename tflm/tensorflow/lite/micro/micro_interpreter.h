/* TFLM's interpreter, over a loaded net. docs/from-tflm.md says where the two differ. */
#ifndef SNUG_TFLM_MICRO_MICRO_INTERPRETER_H
#define SNUG_TFLM_MICRO_MICRO_INTERPRETER_H

#include "tensorflow/lite/kernels/internal/compatibility.h"
#include "tensorflow/lite/micro/micro_allocator.h"
#include "tensorflow/lite/micro/micro_op_resolver.h"
#include "tensorflow/lite/micro/micro_profiler.h"
#include "tensorflow/lite/micro/micro_resource_variable.h"
#include "tensorflow/lite/micro/micro_utils.h"
#include "tensorflow/lite/micro/tensor_views.h"

namespace tflite {

class MicroInterpreter {
    /* Matches a pointer to a reporter but not a plain `nullptr`, which is then no ambiguity. */
    template <typename T> using IfReporter = decltype(static_cast<ErrorReporter *>(static_cast<T *>(nullptr)));

  public:
    MicroInterpreter(const Model *model, const MicroOpResolver &resolver, uint8_t *arena, size_t bytes,
                     MicroResourceVariables *variables = nullptr, MicroProfilerInterface *profiler = nullptr,
                     bool preserve_all_tensors = false)
        : model_(model), resolver_(&resolver), variables_(variables), profiler_(profiler), own_(arena, bytes),
          keeps_tensors_(preserve_all_tensors) {}

    MicroInterpreter(const Model *model, const MicroOpResolver &resolver, MicroAllocator *allocator,
                     MicroResourceVariables *variables = nullptr, MicroProfilerInterface *profiler = nullptr)
        : MicroInterpreter(model, resolver, nullptr, 0, variables, profiler) {
        given_ = allocator;
        may_share_ = true;
    }

    /* The older forms, with an error reporter. */
    template <typename Reporter, typename = IfReporter<Reporter>, typename... Rest>
    MicroInterpreter(const Model *model, const MicroOpResolver &resolver, uint8_t *arena, size_t bytes,
                     Reporter *reporter, Rest... rest)
        : MicroInterpreter(model, resolver, arena, bytes) {
        Attach(reporter, rest...);
    }

    template <typename Reporter, typename = IfReporter<Reporter>, typename... Rest>
    MicroInterpreter(const Model *model, const MicroOpResolver &resolver, MicroAllocator *allocator, Reporter *reporter,
                     Rest... rest)
        : MicroInterpreter(model, resolver, allocator) {
        Attach(reporter, rest...);
    }

    /* Loads the model. Edge Impulse passes an argument, which changes nothing here. */
    TfLiteStatus AllocateTensors(bool = true) {
        if (net_) return kTfLiteOk;
        const bool has_variables = variables_ && HasResourceVariables();
        if (has_variables && variables_->net_ && !IsFree(variables_->net_))
            return Fail("two models cannot share resource variables; give each its own MicroResourceVariables");
        snug_error error;
        if (!LoadBestPlan(&error)) return Fail(error.message, AdviceOn(error));
        if (has_variables) variables_->net_ = net_;
        return kTfLiteOk;
    }

    TfLiteStatus Invoke() {
        TF_LITE_ENSURE_STATUS(AllocateTensors());
        const uint32_t inputs_before = watches_inputs_ ? SampleInputs() : 0;
        if (watches_inputs_ && inputs_were_lost_ && inputs_before == lost_inputs_) {
            Fail("warning: the last Invoke overwrote the inputs, and they were not written again; "
                 "a larger arena keeps them");
            watches_inputs_ = false;
        }
        snug_error error;
        error.message[0] = 0;
        snug_hooks hooks = {};
        hooks.user = this;
        hooks.step = profiler_ ? Profile : nullptr;
        hooks.error = &error;
        snug_set_hooks(net_, &hooks);
        const snug_status status = snug_invoke(net_);
        snug_set_hooks(net_, nullptr);
        if (watches_inputs_) {
            lost_inputs_ = SampleInputs();
            inputs_were_lost_ = lost_inputs_ != inputs_before;
        }
        if (status == SNUG_OK) return kTfLiteOk;
        if (status == SNUG_ERROR_NOT_READY) return kTfLiteAbort;
        Report("Snug: operator %d failed: %s", static_cast<int>(snug_failed_operator(net_)),
               error.message[0] ? error.message : snug_status_text(status));
        return kTfLiteError;
    }

    TfLiteStatus Reset() { return !net_ || snug_reset(net_) == SNUG_OK ? kTfLiteOk : Fail("the reset failed"); }
    TfLiteStatus ResetVariableTensors() { return Reset(); }

    TfLiteStatus ResetVariableTensor(int index, int subgraph = 0) {
        if (subgraph == 0 && snug_reset_variable(net_, index) == SNUG_OK) return kTfLiteOk;
        return Fail("that is not a variable tensor of the main subgraph");
    }

    TfLiteStatus SetMicroExternalContext(void *context) {
        if (net_) return Fail("call SetMicroExternalContext before AllocateTensors");
        external_context_ = context;
        return kTfLiteOk;
    }

    const flatbuffers::Vector<int32_t> &inputs() const { return *Main()->inputs(); }
    const flatbuffers::Vector<int32_t> &outputs() const { return *Main()->outputs(); }
    size_t inputs_size() const { return Main() ? SizeOf(Main()->inputs()) : 0; }
    size_t outputs_size() const { return Main() ? SizeOf(Main()->outputs()) : 0; }
    size_t tensors_size() const { return Main() ? SizeOf(Main()->tensors()) : 0; }
    size_t operators_size() const { return Main() ? SizeOf(Main()->operators()) : 0; }

    TfLiteTensor *input(size_t index) const { return View("input", index, 0, snug_input_count(net_)); }
    TfLiteTensor *output(size_t index) const {
        return View("output", index, snug_input_count(net_), snug_output_count(net_));
    }
    TfLiteTensor *input_tensor(size_t index) const { return input(index); }
    TfLiteTensor *output_tensor(size_t index) const { return output(index); }
    template <typename T> T *typed_input_tensor(int index) const { return Typed<T>(input(static_cast<size_t>(index))); }
    template <typename T> T *typed_output_tensor(int index) const {
        return Typed<T>(output(static_cast<size_t>(index)));
    }

    /* Reaches more than inputs and outputs only with `preserve_all_tensors`. */
    TfLiteEvalTensor *GetTensor(int index, int subgraph = 0) const {
        for (size_t i = 0; subgraph == 0 && i < snug_tensor_count(net_); i++)
            if (snug_tensor_at(net_, i).index == index) return &views_[i];
        Report("Snug: tensor %d of subgraph %d is not kept", index, subgraph);
        return nullptr;
    }

    TfLiteStatus initialization_status() const { return kTfLiteOk; }
    size_t arena_used_bytes() const { return allocator().used_bytes(); }
    bool preserve_all_tensors() const { return keeps_tensors_; }

  protected:
    const MicroAllocator &allocator() const { return given_ ? *given_ : own_; }
    void OwnAllocator() { may_share_ = false; }

  private:
    struct Plan {
        size_t head_at;      /* where its activations start in the arena */
        size_t budget_bytes; /* 0 for the least RAM */
        bool keeps_inputs;
    };

    void Attach(ErrorReporter *reporter, MicroResourceVariables *variables = nullptr,
                MicroProfilerInterface *profiler = nullptr) {
        reporter_ = reporter;
        variables_ = variables;
        profiler_ = profiler;
    }

    template <typename Profiler, typename = decltype(&Profiler::EndEvent)>
    void Attach(ErrorReporter *reporter, Profiler *profiler) {
        Attach(reporter, nullptr, profiler);
    }

    /* The best is clear of every other model's activations, keeps its inputs, and spends the rest on speed. On an
     * allocator it spends only half, since more models may follow. The last resort is the least RAM. */
    bool LoadBestPlan(snug_error *error) {
        const size_t reserved = (inputs_size() + outputs_size()) * snug_tflm::kUsualViewBytes;
        const size_t top = allocator().tail_at_, heads = allocator().head_bytes_;
        const auto budget = [&](size_t room) {
            return room > reserved + 2 ? (room - reserved) / (may_share_ ? 2 : 1) : 1;
        };
        const Plan plans[] = {{heads, budget(top - heads), true}, {0, budget(top), false}, {0, 0, false}};
        for (const Plan &plan : plans) {
            const snug_status status = Load(plan, error);
            if (status != SNUG_ERROR_ARENA && status != SNUG_ERROR_BUDGET) return status == SNUG_OK;
        }
        return false;
    }

    /* Changes the allocator only if it succeeds. */
    snug_status Load(const Plan &plan, snug_error *error) {
        MicroAllocator &target = given_ ? *given_ : own_;
        MicroAllocator arena = target;
        snug_usage usage;
        snug_options options = {};
        options.error = error;
        options.usage = &usage;
        options.budget_bytes = plan.budget_bytes;
        options.keep_inputs = plan.keeps_inputs;
        options.keep_tensors = keeps_tensors_;
        options.custom_operators = resolver_->customs_;
        options.custom_operator_count = resolver_->custom_count_;
        options.external_context = external_context_;
        arena.tail_at_ -= arena.tail_at_ % SNUG_ALIGNMENT;
        snug_net *net;
        const snug_status status =
            snug_load_with(resolver_->operators_, resolver_->operator_count_, model_, SNUG_TRUSTED_MODEL_BYTES,
                           &options, arena.start_ + plan.head_at, arena.tail_at_ - plan.head_at, &net);
        if (status != SNUG_OK) return status;

        const size_t peak_bytes = plan.head_at + usage.peak_bytes + arena.tail_bytes();
        if (peak_bytes > arena.peak_bytes_) arena.peak_bytes_ = peak_bytes;
        if (plan.head_at + usage.head_bytes > arena.head_bytes_) arena.head_bytes_ = plan.head_at + usage.head_bytes;
        const size_t view_bytes = snug_tflm::ViewBytes(net);
        void *views = arena.Take(usage.tail_bytes + view_bytes, alignof(TfLiteTensor));
        if (!views) {
            const size_t missing = usage.tail_bytes + view_bytes - (arena.tail_at_ - arena.head_bytes_);
            MicroSnprintf(error->message, sizeof error->message, "the arena needs %u more bytes",
                          static_cast<unsigned>(MicroAllocator::RoundUp(missing)));
            error->needed_bytes = 0;
            return error->status = SNUG_ERROR_ARENA;
        }
        for (int category = 0; category < SNUG_CATEGORY_COUNT; category++)
            arena.Record(category, usage.categories[category]);
        arena.Record(SNUG_CATEGORY_TENSORS, {view_bytes, view_bytes, snug_tensor_count(net)});
        target = arena;
        net_ = net;
        views_ = snug_tflm::MakeViews(net, *Main(), views);
        watches_inputs_ = !plan.keeps_inputs && !keeps_tensors_;
        return SNUG_OK;
    }

    static const char *AdviceOn(const snug_error &error) {
        if (error.status == SNUG_ERROR_MISSING_OPERATOR) return " (is each in the resolver?)";
        return error.status == SNUG_ERROR_ARENA && error.needed_bytes ? "; add 128 for each input and output" : "";
    }

    /* True of memory that loading is about to reuse, so that the net which lay there is gone. */
    bool IsFree(const void *memory) const {
        return reinterpret_cast<uintptr_t>(memory) - reinterpret_cast<uintptr_t>(allocator().start_) <
               allocator().tail_at_;
    }

    /* A hash of some bytes of each input, spread over all of it. */
    uint32_t SampleInputs() const {
        enum : uint32_t { kSamples = 32, kFnvPrime = 16777619 };
        uint32_t hash = 0;
        for (const TfLiteTensor *view = views_; view < views_ + snug_input_count(net_); view++)
            for (size_t at = 0; at < view->bytes; at += view->bytes / kSamples | 1)
                hash = (hash ^ view->data.uint8[at]) * kFnvPrime;
        return hash;
    }

    static void Profile(void *user, const snug_step_event *event) {
        auto *self = static_cast<MicroInterpreter *>(user);
        if (event->finished)
            self->profiler_->EndEvent(self->event_);
        else
            self->event_ = self->profiler_->BeginEvent(self->NameOf(*event));
    }

    /* An event does not say which subgraph it is in, so a custom name is known only where there is one. */
    const char *NameOf(const snug_step_event &event) const {
        const auto code = static_cast<BuiltinOperator>(event.builtin_code);
        if (code != BuiltinOperator_CUSTOM || model_->subgraphs()->size() > 1 ||
            event.operator_index >= operators_size())
            return EnumNameBuiltinOperator(code);
        const uint32_t opcode = Main()->operators()->Get(event.operator_index)->opcode_index();
        const flatbuffers::String *name = model_->operator_codes()->Get(opcode)->custom_code();
        return name ? name->c_str() : "";
    }

    template <typename List> static size_t SizeOf(const List *list) { return list ? list->size() : 0; }

    const SubGraph *Main() const {
        return model_ && SizeOf(model_->subgraphs()) ? model_->subgraphs()->Get(0) : nullptr;
    }

    bool HasResourceVariables() const {
        for (size_t i = 0; model_ && i < SizeOf(model_->operator_codes()); i++)
            if (GetBuiltinCode(model_->operator_codes()->Get(i)) == BuiltinOperator_VAR_HANDLE) return true;
        return false;
    }

    TfLiteTensor *View(const char *kind, size_t index, size_t first, size_t count) const {
        if (index < count) return &views_[first + index];
        Report("Snug: there is no %s %u%s", kind, static_cast<unsigned>(index),
               net_ ? "" : " until AllocateTensors has succeeded");
        return nullptr;
    }

    template <typename T> static T *Typed(TfLiteTensor *tensor) {
        return tensor && tensor->type == typeToTfLiteType<T>() ? GetTensorData<T>(tensor) : nullptr;
    }

    template <typename... Arguments> void Report(const char *format, Arguments... arguments) const {
        if (reporter_)
            reporter_->Report(format, arguments...);
        else
            MicroPrintf(format, arguments...);
    }

    TfLiteStatus Fail(const char *message, const char *advice = "") const {
        Report("Snug: %s%s", message, advice);
        return kTfLiteError;
    }

    const Model *model_;
    const MicroOpResolver *resolver_;
    MicroResourceVariables *variables_;
    MicroProfilerInterface *profiler_;
    ErrorReporter *reporter_ = nullptr;
    void *external_context_ = nullptr;
    MicroAllocator own_, *given_ = nullptr;
    snug_net *net_ = nullptr;
    TfLiteTensor *views_ = nullptr; /* in the order of snug_tensor_at */
    uint32_t event_ = 0, lost_inputs_ = 0;
    bool keeps_tensors_, may_share_ = false, watches_inputs_ = false, inputs_were_lost_ = false;
};

} // namespace tflite

#endif
