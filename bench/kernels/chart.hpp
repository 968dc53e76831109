// The results as a picture: a roofline, and under it each kernel's share of its ceiling.
#pragma once

#include "bench/kernels/measure.hpp"

namespace fillnet::bench {

// An SVG document. It shows each kernel at the last size that it was timed at.
std::string chart(const std::string& device, Roofs, const std::vector<Result>&);

}  // namespace fillnet::bench
