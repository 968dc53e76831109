// A file of numbers in binary: .npy, IDX or a CIFAR-10 batch. Each is a header and then elements at
// fixed strides, so a hole is filled by overwriting its bytes in a copy.
#pragma once

#include <string>
#include <vector>

#include "io/bytes.hpp"
#include "io/contents.hpp"
#include "io/element.hpp"
#include "io/output.hpp"

namespace fillnet {

enum class ArrayFormat { npy, idx, cifar };

struct Axis {
  size_t size;
  size_t stride;  // in bytes
};

struct Array {
  ArrayFormat format;
  Bytes bytes;
  size_t start;  // of the first element
  ElementType type;
  std::vector<Axis> axes;  // rows [x columns], or images x height x width [x channels]
};

// Sets the axes of elements that follow one another. Throws unless they fill the file exactly.
void set_packed_axes(Array&, const std::vector<size_t>& shape, bool first_axis_fastest);

// Of the options, `na`, `keep`, `ignore`, `number` and `bounds` apply.
Contents read_contents(const Array&, const ReadOptions&);

// The bytes of the piece that starts at this row, with the cells changed that are a hole in just
// one of the two frames. Only floats can become holes.
std::string filled_piece(const Array&, int first_row, const Frame& given, const Frame& filled);

// Draws are stacked on a new first axis. CIFAR-10 has no header, so its batches follow one another.
std::string stack_header(const Array&, int draws);
std::string stacked_piece(const Array&, int first_row, const Frame& given, const Frame& drawn);

}  // namespace fillnet
