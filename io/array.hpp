// A file of numbers in binary: .npy, IDX or a CIFAR-10 batch. Each is a header and then elements at
// fixed strides, so a hole is filled by overwriting its bytes in a copy.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/element.hpp"
#include "io/output.hpp"
#include "io/read_options.hpp"

namespace fillnet {

enum class ArrayFormat { npy, idx, cifar };

struct Axis {
  size_t size;
  size_t stride;  // in bytes
};

struct Array {
  ArrayFormat format;
  std::string bytes;
  size_t start;  // of the first element
  ElementType type;
  std::vector<Axis> axes;  // rows [x columns], or images x height x width [x channels]
};

// Sets the axes of elements that follow one another. Throws unless they fill the file exactly.
void set_packed_axes(Array&, const std::vector<size_t>& shape, bool first_axis_fastest);

// Of the options, `na`, `keep`, `ignore`, `number` and `bounds` apply.
Frame read_frame(const Array&, const ReadOptions&);

// Writes the cells that are a hole in just one of the two frames. Only floats can become holes.
void write_array(const Array&, const Frame& given, const Frame& filled, OutputFile&);

// Stacks the draws on a new first axis. CIFAR-10 has no header, so its batches follow one another.
void write_array_draws(const Array&, const Frame& given, int draws,
                       const std::function<Frame(int)>& draw, OutputFile&);

}  // namespace fillnet
