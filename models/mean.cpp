#include "models/mean.hpp"

#include <stdexcept>

#include "missingness/columns.hpp"

namespace fillnet {

std::vector<HeldOutCell> Mean::fit(const Data& data, const Settings& settings, const Monitor&) {
  TypicalValues typical(schema_);
  const auto add = [&](const Data& piece) { typical.add(piece); };
  if (settings.shares.count > 1) {
    settings.shares.for_each_piece(add);
  } else {
    add(data);
  }
  typical_ = typical.take();
  return {};
}

void Mean::fill(Data& data) {
  for (int i = 0; i < data.rows(); ++i) {
    const auto row = data[i];
    for (size_t j = 0; j < row.size(); ++j) {
      if (is_hole(row[j])) row[j] = typical_[j];
    }
  }
}

Tensors Mean::save() const { return {{"typical", vector_tensor(typical_)}}; }

void Mean::load(const Tensors& tensors) {
  typical_ = doubles(tensors, "typical", {schema_.columns()});
  for (int j = 0; j < schema_.columns(); ++j) {
    if (schema_.levels[j] > 0 && !(typical_[j] >= 0 && typical_[j] <= schema_.levels[j] - 1)) {
      throw std::runtime_error("the tensor 'typical' names a category that does not exist");
    }
  }
}

}  // namespace fillnet
