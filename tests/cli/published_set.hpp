// A made-up data set in MNIST's format.
#pragma once

#include "io/idx.hpp"
#include "tests/cli/shell.hpp"

namespace fillnet::test {

inline constexpr int kSide = 10;

// Each image is dark or bright all over, and that is its label.
inline void write_set(const Shell& shell, const std::string& part, size_t count) {
  std::string images = idx_header({'u', 1, true}, {count, kSide, kSide});
  std::string labels = idx_header({'u', 1, true}, {count});
  for (size_t i = 0; i < count; ++i) {
    images.append(kSide * kSide, i % 2 == 0 ? '\x00' : '\xff');
    labels.push_back(static_cast<char>(i % 2));
  }
  shell.write(part + "-images-idx3-ubyte.gz", images);
  shell.write(part + "-labels-idx1-ubyte", labels);
}

}  // namespace fillnet::test
