#include "io/pieces.hpp"

#include <exception>

namespace fillnet {

void Block::append(const std::vector<double>& other_values, const std::vector<bool>& other_kept,
                   size_t first, size_t count) {
  const size_t start = values.size();
  values.insert(values.end(), other_values.data() + first, other_values.data() + first + count);
  if (kept.empty() && other_kept.empty()) return;
  kept.resize(values.size());
  for (size_t i = 0; i < count && !other_kept.empty(); ++i) kept[start + i] = other_kept[first + i];
}

void side_by_side(int count, const std::function<void(int)>& work) {
  std::vector<std::exception_ptr> errors(count);
#pragma omp parallel for num_threads(count) if (count > 1)
  for (int i = 0; i < count; ++i) {
    try {
      work(i);
    } catch (...) {
      errors[i] = std::current_exception();
    }
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace fillnet
