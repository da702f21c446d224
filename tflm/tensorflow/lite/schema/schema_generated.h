/* The parts of a .tflite file that programs look at. Nothing here is checked: the model is trusted. */
#ifndef SNUG_TFLM_SCHEMA_SCHEMA_GENERATED_H
#define SNUG_TFLM_SCHEMA_SCHEMA_GENERATED_H

#include "tensorflow/lite/micro/compatibility.h"
#include "tensorflow/lite/schema/operator_table.h"
#include "tensorflow/lite/version.h"

/* The runtime's own list, which its messages link already. NULL for a code that it does not know. */
extern "C" const char *snug_builtin_name(uint32_t code);

namespace snug_tflm {

/* The classes below have no members: their `this` is a place in the file, which may be unaligned. */
template <typename T> T Read(const void *base, ptrdiff_t offset = 0) {
    T value;
    memcpy(&value, static_cast<const uint8_t *>(base) + offset, sizeof value);
    return value;
}

template <typename T> struct Element {
    static T At(const uint8_t *first, size_t index) { return Read<T>(first + index * sizeof(T)); }
};

template <typename T> struct Element<const T *> {
    static const T *At(const uint8_t *first, size_t index) {
        const uint8_t *offset = first + index * sizeof(uint32_t);
        return reinterpret_cast<const T *>(offset + Read<uint32_t>(offset));
    }
};

struct Table {
    template <typename T> T Field(unsigned slot) const {
        const uint8_t *table = reinterpret_cast<const uint8_t *>(this), *slots = table - Read<int32_t>(table);
        const unsigned entry = 4 + 2 * slot;
        const uint16_t offset = entry < Read<uint16_t>(slots) ? Read<uint16_t>(slots + entry) : 0;
        return offset ? Element<T>::At(table + offset, 0) : T{};
    }
};

} // namespace snug_tflm

namespace flatbuffers {

template <typename T> using Offset = const T *;

template <typename T> class Vector {
  public:
    uint32_t size() const { return snug_tflm::Read<uint32_t>(this); }
    uint32_t Length() const { return size(); }
    const uint8_t *Data() const { return reinterpret_cast<const uint8_t *>(this) + sizeof(uint32_t); }
    T Get(size_t index) const { return snug_tflm::Element<T>::At(Data(), index); }
    T operator[](size_t index) const { return Get(index); }
};

struct String : Vector<char> {
    const char *c_str() const { return reinterpret_cast<const char *>(Data()); }
};

} // namespace flatbuffers

namespace tflite {

#define SNUG_TFLM_ROW(method, name, op, code) BuiltinOperator_##name = (code),
enum BuiltinOperator : int32_t { BuiltinOperator_CUSTOM = 32, SNUG_TFLM_BUILTINS(SNUG_TFLM_ROW) };
#undef SNUG_TFLM_ROW

inline const char *EnumNameBuiltinOperator(BuiltinOperator code) {
    const char *name = snug_builtin_name(static_cast<uint32_t>(code));
    return name ? name : "";
}

enum TensorType : int8_t {
    TensorType_FLOAT32,
    TensorType_FLOAT16,
    TensorType_INT32,
    TensorType_UINT8,
    TensorType_INT64,
    TensorType_STRING,
    TensorType_BOOL,
    TensorType_INT16,
    TensorType_COMPLEX64,
    TensorType_INT8
};

struct OperatorCode : snug_tflm::Table {
    int8_t deprecated_builtin_code() const { return Field<int8_t>(0); }
    const flatbuffers::String *custom_code() const { return Field<const flatbuffers::String *>(1); }
    BuiltinOperator builtin_code() const { return Field<BuiltinOperator>(3); }
};

struct Operator : snug_tflm::Table {
    uint32_t opcode_index() const { return Field<uint32_t>(0); }
};

struct Tensor : snug_tflm::Table {
    const flatbuffers::Vector<int32_t> *shape() const { return Field<const flatbuffers::Vector<int32_t> *>(0); }
    TensorType type() const { return Field<TensorType>(1); }
    const flatbuffers::String *name() const { return Field<const flatbuffers::String *>(3); }
    bool is_variable() const { return Field<uint8_t>(5) != 0; }
};

struct SubGraph : snug_tflm::Table {
    template <typename T> using List = const flatbuffers::Vector<T> *;
    List<const Tensor *> tensors() const { return Field<List<const Tensor *>>(0); }
    List<int32_t> inputs() const { return Field<List<int32_t>>(1); }
    List<int32_t> outputs() const { return Field<List<int32_t>>(2); }
    List<const Operator *> operators() const { return Field<List<const Operator *>>(3); }
};

inline bool ModelBufferHasIdentifier(const void *file) {
    return file && memcmp(static_cast<const char *>(file) + 4, "TFL3", 4) == 0;
}

/* Stands at the start of the file, which is what Snug loads. What is no model has version 0 and nothing else. */
class Model {
    template <typename T> using List = const flatbuffers::Vector<const T *> *;

  public:
    uint32_t version() const { return RootField<uint32_t>(0); }
    List<OperatorCode> operator_codes() const { return RootField<List<OperatorCode>>(1); }
    List<SubGraph> subgraphs() const { return RootField<List<SubGraph>>(2); }
    const flatbuffers::String *description() const { return RootField<const flatbuffers::String *>(3); }

  private:
    template <typename T> T RootField(unsigned slot) const {
        const uint8_t *file = reinterpret_cast<const uint8_t *>(this);
        if (!ModelBufferHasIdentifier(file)) return T{};
        return snug_tflm::Element<const snug_tflm::Table *>::At(file, 0)->Field<T>(slot);
    }
};

inline const Model *GetModel(const void *file) { return static_cast<const Model *>(file); }

/* Old files set only the narrow field, and new ones saturate it. */
inline BuiltinOperator GetBuiltinCode(const OperatorCode *code) {
    const auto narrow = static_cast<BuiltinOperator>(code->deprecated_builtin_code());
    return code->builtin_code() > narrow ? code->builtin_code() : narrow;
}

} // namespace tflite

#endif
