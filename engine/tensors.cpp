#include "engine/tensors.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace fillnet {
namespace {

[[noreturn]] void refuse(const std::string& name) {
  throw std::runtime_error(fmt::format("the tensor '{}' is missing or has the wrong shape", name));
}

template <class T>
const std::vector<T>& values_of(const Tensors& tensors, const std::string& name,
                                const std::vector<int64_t>& shape) {
  if (shape_of(tensors, name, shape.size()) != shape) refuse(name);
  const auto* values = std::get_if<std::vector<T>>(&tensors.at(name).values);
  if (values == nullptr) refuse(name);
  return *values;
}

}  // namespace

const std::vector<int64_t>& shape_of(const Tensors& tensors, const std::string& name, size_t rank) {
  const auto found = tensors.find(name);
  if (found == tensors.end() || found->second.shape.size() != rank) refuse(name);
  return found->second.shape;
}

const std::vector<float>& floats(const Tensors& tensors, const std::string& name,
                                 const std::vector<int64_t>& shape) {
  return values_of<float>(tensors, name, shape);
}

const std::vector<double>& doubles(const Tensors& tensors, const std::string& name,
                                   const std::vector<int64_t>& shape) {
  return values_of<double>(tensors, name, shape);
}

std::span<const float> floats_of_member(const Tensors& tensors, const std::string& name, int member,
                                        int rows, int cols) {
  const int64_t members = shape_of(tensors, name, 3)[0];
  if (member >= members) refuse(name);
  const size_t size = static_cast<size_t>(rows) * cols;
  return std::span(floats(tensors, name, {members, rows, cols})).subspan(member * size, size);
}

Tensor vector_tensor(std::vector<double> values) {
  const auto size = static_cast<int64_t>(values.size());
  return {{size}, std::move(values)};
}

}  // namespace fillnet
