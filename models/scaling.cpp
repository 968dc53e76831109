#include "models/scaling.hpp"

#include <stdexcept>

#include "missingness/columns.hpp"

namespace fillnet {

Scaling::Scaling(const Data& data) : centres_(data.columns(), 0), scales_(data.columns(), 1) {
  const std::vector<ColumnSummary> columns = summarise_columns(data);
  if (data.schema.image) {
    const auto [low, high] = overall_range(columns);
    if (low > high) throw std::runtime_error("the images have no observed pixel");
    std::ranges::fill(centres_, low);
    if (high > low) std::ranges::fill(scales_, high - low);
    return;
  }
  for (int j = 0; j < data.columns(); ++j) {
    if (data.schema.levels[j] > 0) continue;
    centres_[j] = columns[j].typical;
    if (columns[j].spread > 0) scales_[j] = columns[j].spread;
  }
}

Scaling::Scaling(const Schema& schema, const Tensors& tensors)
    : centres_(doubles(tensors, "scaling.centres", {schema.columns()})),
      scales_(doubles(tensors, "scaling.scales", {schema.columns()})) {}

double Scaling::from_network(int column, float value) const {
  const double result = centres_[column] + scales_[column] * value;
  if (!std::isfinite(result)) throw std::runtime_error("the model gave a value that is not finite");
  return result;
}

void Scaling::save(Tensors& tensors) const {
  tensors["scaling.centres"] = vector_tensor(centres_);
  tensors["scaling.scales"] = vector_tensor(scales_);
}

}  // namespace fillnet
