// A kernel's argument: a matrix on the device, and the values that it started with on the host.
//
// Its row padding holds NaN (or -1), and so does all of an output, so whatever a kernel should not
// have read, or should have written, shows in the result.
#pragma once

#include <functional>
#include <vector>

#include "engine/buffer.hpp"

namespace fillnet::testing {

// `operand` is bf16 or fp32, as the stream's products demand.
enum class Type { fp32, bf16, int32, operand };

struct At {
  int member, row, col;
};

// Counted through all the members.
inline int row_of(Shape shape, At at) { return at.member * shape.rows + at.row; }

// A value for every element. Several threads may ask at once.
using Values = std::function<double(At)>;

class Array : public Shape {
 public:
  // A guarded array lies between two sentinels. A bare one lets a sanitizer see stray reads too.
  Array(Stream&, Shape, Type, const Values& initial, bool guarded);

  // What the element held before the kernel ran.
  double operator()(At at) const { return read(before_, at); }
  double operator()(int member, int row, int col) const { return (*this)({member, row, col}); }

  // Puts the first values on the device again.
  void reset();

  // Reads the device's values, for `now`. Throws if a sentinel has changed.
  void fetch();
  double now(At at) const { return read(after_, at); }

  bool is_bf16() const { return type_ == Type::bf16; }
  size_t element_bytes() const { return is_bf16() ? 2 : 4; }

  // An array passes for whichever view a kernel takes.
  template <class T>
  operator T*() const {
    return reinterpret_cast<T*>(memory_.as<char>() + guard_bytes_);
  }
  template <class T>
  operator Matrix<T>() const {
    return {shape(), static_cast<T*>(*this)};
  }
  operator Operand() const;

 private:
  using Bytes = std::vector<unsigned char>;

  void fill(const Values&);
  size_t offset_of(At) const;
  double read(const Bytes&, At) const;
  void write(At, double value);

  Stream& stream_;
  Type type_;
  size_t guard_bytes_;
  Bytes before_, after_;  // sentinels included
  Allocation memory_;
};

template <class Body>
void for_each_element(Shape shape, const Body& body) {
  for (int member = 0; member < shape.members; ++member) {
    for (int row = 0; row < shape.rows; ++row) {
      for (int col = 0; col < shape.cols; ++col) body(At{member, row, col});
    }
  }
}

}  // namespace fillnet::testing
