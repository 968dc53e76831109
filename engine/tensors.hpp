// State on the host, as named tensors. Model files and checkpoints both hold these.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace fillnet {

struct Tensor {
  std::vector<int64_t> shape;
  std::variant<std::vector<float>, std::vector<double>> values;  // row-major

  bool operator==(const Tensor&) const = default;
};

using Tensors = std::map<std::string, Tensor>;

// These three throw if the tensor is absent or has another type, rank or shape.
const std::vector<int64_t>& shape_of(const Tensors&, const std::string& name, size_t rank);
const std::vector<float>& floats(const Tensors&, const std::string& name,
                                 const std::vector<int64_t>& shape);
const std::vector<double>& doubles(const Tensors&, const std::string& name,
                                   const std::vector<int64_t>& shape);

// One member's part of a tensor of members x rows x cols.
std::span<const float> floats_of_member(const Tensors&, const std::string& name, int member,
                                        int rows, int cols);

Tensor vector_tensor(std::vector<double> values);

}  // namespace fillnet
