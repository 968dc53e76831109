// Views of memory on a device. They own nothing, and kernels take them by value.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "kernels/maths.hpp"

namespace fillnet {

// The upper half of a float: its range, with 8 bits of precision.
struct Bf16 {
  uint16_t bits;

  Bf16() = default;
  FILLNET_HOST_DEVICE Bf16(float value) { *this = value; }

  // Assigning through a temporary Bf16 instead would keep GCC from vectorising the loop.
  FILLNET_HOST_DEVICE Bf16& operator=(float value) {
    const uint32_t word = to_bits(value);
    const uint32_t nearest_even = word + 0x7fff + ((word >> 16) & 1);
    bits = static_cast<uint16_t>((is_nan(value) ? 0x7fc00000 : nearest_even) >> 16);
    return *this;
  }
  FILLNET_HOST_DEVICE operator float() const { return from_bits(uint32_t{bits} << 16); }
};

template <class T>
constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
constexpr T round_up(T value, T multiple) {
  return divide_up(value, multiple) * multiple;
}

// One row-major matrix for each member of an ensemble, one after the other.
//
// Rows are padded so that each starts on a 16-byte boundary, whatever `cols` is. The padding is
// scratch space: kernels may read and write it, and it never reaches a result. So no vector load
// needs an edge case, and an element-wise kernel treats a member as one flat array.
struct Shape {
  int members = 0;
  int rows = 0;
  int cols = 0;

  constexpr int stride() const { return cols <= 8 ? 8 : (cols + 15) & ~15; }
  constexpr int all_rows() const { return members * rows; }
  constexpr size_t member_size() const { return static_cast<size_t>(rows) * stride(); }
  constexpr size_t size() const { return members * member_size(); }
  constexpr const Shape& shape() const { return *this; }
};

template <class T>
struct Matrix : Shape {
  T* data = nullptr;

  // Rows are counted through all the members.
  constexpr T* operator[](int row) const { return data + static_cast<size_t>(row) * stride(); }
  constexpr T* member(int index) const { return data + index * member_size(); }

  // Optional arguments of kernels are empty views.
  constexpr explicit operator bool() const { return data != nullptr; }

  template <std::same_as<const T> ReadOnly>
  constexpr operator Matrix<ReadOnly>() const {
    return {shape(), data};
  }

  // Some rows of a matrix that has one member.
  constexpr Matrix slice(int first, int count) const { return {{1, count, cols}, (*this)[first]}; }

  // The same memory, laid out for a smaller batch.
  constexpr Matrix with_rows(int count) const { return {{members, count, cols}, data}; }
};

// A matrix that a product reads or writes: bf16 or fp32, as the precision demands. The type is a
// flag so that no layer or model has to be a template.
struct Operand : Shape {
  void* data = nullptr;
  bool is_bf16 = false;

  Operand() = default;
  constexpr Operand(Matrix<float> matrix) : Shape(matrix), data(matrix.data) {}
  constexpr Operand(Matrix<Bf16> matrix) : Shape(matrix), data(matrix.data), is_bf16(true) {}

  template <class T>
  constexpr Matrix<T> as() const {
    return {shape(), static_cast<T*>(data)};
  }
  constexpr explicit operator bool() const { return data != nullptr; }
  constexpr size_t element_bytes() const { return is_bf16 ? sizeof(Bf16) : sizeof(float); }

  constexpr Operand with_rows(int count) const {
    Operand fewer = *this;
    fewer.rows = count;
    return fewer;
  }
};

}  // namespace fillnet
