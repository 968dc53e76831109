#include "models/mixture/layout.hpp"

#include <algorithm>
#include <numeric>

#include "engine/trainer.hpp"
#include "kernels/table_head.hpp"
#include "models/rows.hpp"

namespace fillnet::mixture {
namespace {

template <class T>
Tensor to_tensor(const std::vector<T>& values) {
  return {{std::ssize(values)}, std::vector<float>(values.begin(), values.end())};
}

const std::vector<float>& any_floats(const Tensors& tensors, const std::string& name) {
  return floats(tensors, name, shape_of(tensors, name, 1));
}

std::vector<int> indices(const Tensors& tensors, const std::string& name, int limit) {
  std::vector<int> result;
  for (const float value : any_floats(tensors, name)) {
    if (!(value >= 0 && value < static_cast<float>(limit))) {
      throw std::runtime_error("the tensor '" + name + "' names a column that does not exist");
    }
    result.push_back(static_cast<int>(value));
  }
  return result;
}

}  // namespace

Layout::Layout(const Data& data, Random random)
    : schema(data.schema), scaling(data), columns(first_rows(data.columns())) {
  const std::vector<int> sample =
      split_rows(first_rows(data.rows()), 1, sample_size(), random).validation;
  usual_flag = 0.75f * static_cast<float>(1 - hole_share(data, sample));
  if (schema.image) {
    for (int cell = 0; cell < cells(); ++cell) add_ramp(cell, 0, 1);
    return;
  }

  const auto is_number = [&](int column) { return schema.levels[column] == 0; };
  const auto first_category = std::stable_partition(columns.begin(), columns.end(), is_number);
  const std::vector<int> number_columns(columns.begin(), first_category);
  const NumberColumns values = numbers_in(data, sample, number_columns);
  const int ramps = std::clamp(600 / std::max<int>(values.size(), 1), 2, 64);
  for (const int i : group_columns(values)) {
    columns[numbers()] = number_columns[i];
    describe_number(numbers(), values[i], ramps);
  }
}

NumberColumns Layout::numbers_in(const Data& data, std::span<const int> rows,
                                 std::span<const int> wanted) const {
  NumberColumns values(wanted.size());
  for (const int row : rows) {
    for (size_t i = 0; i < wanted.size(); ++i) {
      values[i].push_back(scaling.to_network(wanted[i], data[row][wanted[i]]));
    }
  }
  return values;
}

void Layout::add_ramp(int cell, float start, float end) {
  ramp_cells.push_back(cell);
  ramp_starts.push_back(start);
  ramp_slopes.push_back(1 / (end - start));
}

void Layout::describe_number(int cell, std::vector<float> values, int ramps) {
  std::erase_if(values, is_nan);
  std::ranges::sort(values);

  std::vector<float> distinct = values;
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());

  // Values that recur may each mean something of their own. Between others, few ramps will do.
  if (2 * distinct.size() > values.size()) ramps = std::max(ramps / 3, 2);

  // A spike or a whole number can take up several quantiles; it gets one ramp.
  float start = values.empty() ? 0 : values.front();
  for (int i = 1; i <= ramps && !values.empty(); ++i) {
    const float end = values[(values.size() - 1) * i / ramps];
    if (end - start < 1e-6f) continue;
    add_ramp(cell, start, end);
    start = end;
  }

  // Left free, the Gaussians would spend their effort on the steps of a rounded column.
  float step = 1;
  for (size_t i = 1; i < distinct.size(); ++i) step = std::min(step, distinct[i] - distinct[i - 1]);
  least_spreads.push_back(std::max(0.03f, 0.3f * step));
}

Layout::Layout(const Schema& saved_schema, const Tensors& tensors)
    : schema(saved_schema),
      scaling(schema, tensors),
      columns(indices(tensors, "layout.columns", cells())),
      least_spreads(any_floats(tensors, "layout.least_spreads")),
      ramp_cells(indices(tensors, "layout.ramp_cells", cells())),
      ramp_starts(floats(tensors, "layout.ramp_starts", {std::ssize(ramp_cells)})),
      ramp_slopes(floats(tensors, "layout.ramp_slopes", {std::ssize(ramp_cells)})),
      usual_flag(floats(tensors, "layout.usual_flag", {1})[0]) {
  check();
}

void Layout::check() const {
  std::vector<int> sorted = columns;
  std::ranges::sort(sorted);
  bool fits = sorted == first_rows(cells()) && numbers() <= (schema.image ? 0 : cells());
  for (int cell = 0; fits && cell < cells(); ++cell) {
    fits = (levels(cell) == 0) == (schema.image || cell < numbers());
  }
  if (!fits) throw std::runtime_error("the saved network does not fit the saved columns");
}

void Layout::save(Tensors& tensors) const {
  scaling.save(tensors);
  tensors["layout.columns"] = to_tensor(columns);
  tensors["layout.least_spreads"] = to_tensor(least_spreads);
  tensors["layout.ramp_cells"] = to_tensor(ramp_cells);
  tensors["layout.ramp_starts"] = to_tensor(ramp_starts);
  tensors["layout.ramp_slopes"] = to_tensor(ramp_slopes);
  tensors["layout.usual_flag"] = to_tensor(std::vector{usual_flag});
}

int Layout::features() const {
  return numbers() + cells() + static_cast<int>(ramp_cells.size()) +
         std::reduce(schema.levels.begin(), schema.levels.end());
}

std::vector<int> Layout::first_outputs() const {
  std::vector<int> firsts{0};
  for (int cell = 0; cell < cells(); ++cell) {
    firsts.push_back(firsts.back() + (cell < numbers() ? kOutputsPerNumber : levels(cell)));
  }
  return firsts;
}

void Layout::to_cells(std::span<const double> row, float* cells) const {
  for (const int column : columns) *cells++ = scaling.to_network(column, row[column]);
}

}  // namespace fillnet::mixture
