// Matrices that own their memory on the device. They start as zeros, and pass to kernels as views.
#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "engine/stream.hpp"
#include "kernels/matrix.hpp"

namespace fillnet {

// On the host, rows have no padding.
template <class T>
void upload(Stream& stream, std::span<const std::type_identity_t<T>> from, Matrix<T> to) {
  if (from.size() != static_cast<size_t>(to.all_rows()) * to.cols) {
    throw std::logic_error("upload: the sizes differ");
  }
  if (from.empty()) return;
  const size_t row_bytes = to.cols * sizeof(T);
  stream.backend().copy_rows(to.data, to.stride() * sizeof(T), from.data(), row_bytes, row_bytes,
                             to.all_rows());
}

template <class T>
std::vector<std::remove_const_t<T>> download(Stream& stream, Matrix<T> from) {
  std::vector<std::remove_const_t<T>> values(static_cast<size_t>(from.all_rows()) * from.cols);
  if (values.empty()) return values;
  const size_t row_bytes = from.cols * sizeof(T);
  stream.backend().copy_rows(values.data(), row_bytes, from.data, from.stride() * sizeof(T),
                             row_bytes, from.all_rows());
  return values;
}

template <class T>
void clear(Stream& stream, Matrix<T> matrix) {
  stream.backend().zero(matrix.data, matrix.size() * sizeof(T));
}

// Memory with a single owner.
class Allocation {
 public:
  Allocation() = default;
  Allocation(Stream& stream, size_t bytes)
      : memory_(bytes > 0 ? stream.backend().allocate(bytes) : nullptr) {}
  Allocation(Allocation&&) = default;
  Allocation& operator=(Allocation&&) = default;

  template <class T>
  T* as() const {
    return static_cast<T*>(memory_.get());
  }

 private:
  std::shared_ptr<void> memory_;  // which carries the back end's way to free it
};

template <class T>
class Buffer : public Matrix<T> {
 public:
  Buffer() = default;
  Buffer(Stream& stream, Shape shape)
      : Matrix<T>{shape}, memory_(stream, shape.size() * sizeof(T)) {
    this->data = memory_.as<T>();
  }
  Buffer(Stream& stream, Shape shape, std::span<const T> values) : Buffer(stream, shape) {
    upload<T>(stream, values, *this);
  }

 private:
  Allocation memory_;
};

// A matrix of one row.
template <class T>
Buffer<T> upload_row(Stream& stream, const std::vector<T>& values) {
  return {stream, {1, 1, static_cast<int>(values.size())}, values};
}

// Of the type that the stream's matrix products take, unless `bf16` says otherwise.
class OperandBuffer : public Operand {
 public:
  OperandBuffer() = default;
  OperandBuffer(Stream& stream, Shape shape) : OperandBuffer(stream, shape, stream.uses_bf16()) {}
  OperandBuffer(Stream& stream, Shape shape, bool bf16)
      : Operand(bf16 ? Operand(Matrix<Bf16>{shape}) : Operand(Matrix<float>{shape})),
        memory_(stream, shape.size() * element_bytes()) {
    data = memory_.as<void>();
  }

 private:
  Allocation memory_;
};

}  // namespace fillnet
