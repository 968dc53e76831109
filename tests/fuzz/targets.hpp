// What the fuzzers run. Each may refuse its input by throwing std::runtime_error; anything else
// that goes wrong is a bug.
#pragma once

#include <string>

namespace fillnet::fuzz {

// Delimited text: separators, headers, numbers, dates and roles, then the writers.
void table(const std::string& bytes);

// .npy, IDX, CIFAR-10 and PNG.
void array(const std::string& bytes);

// A model file. Its checksum is repaired first, or nothing behind it would ever be reached.
void model(const std::string& bytes);

}  // namespace fillnet::fuzz
