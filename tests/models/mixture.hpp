// Tables made to order, and a mixture fitted to one of them.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <functional>

#include "models/model.hpp"
#include "tests/models/tables.hpp"

namespace fillnet::testing {

inline const DeviceOptions kOneThread{.device = Device::cpu, .threads = 1};
inline const Settings kFast{.effort = Effort::fast};

class Dice {
 public:
  explicit Dice(uint64_t seed) : generator_(seed) {}

  double normal() { return normal_(generator_); }
  double uniform() { return std::uniform_real_distribution<double>()(generator_); }

 private:
  std::mt19937_64 generator_;
  std::normal_distribution<double> normal_;
};

using Row = std::vector<double>;

inline Data table_of(int rows, Schema schema, const std::function<Row(Dice&)>& make_row) {
  Dice dice(1);
  Data data{.schema = std::move(schema)};
  for (int i = 0; i < rows; ++i) {
    const Row row = make_row(dice);
    data.values.insert(data.values.end(), row.begin(), row.end());
  }
  return data;
}

// Numbers that are each one hidden value plus noise of this size.
inline Data noisy_copies(int rows, int columns, double noise) {
  return table_of(rows, {std::vector<int>(columns)}, [=](Dice& dice) {
    Row row(columns, dice.normal());
    for (double& value : row) value += noise * dice.normal();
    return row;
  });
}

inline Data with_random_holes(const Data& data, double rate) {
  Dice dice(2);
  return with_holes(data, [&](int, int) { return dice.uniform() < rate; });
}

// Whatever else a test asks, every hole must get a value that its column can hold.
inline void check_is_completion(const Data& holes, const Data& filled) {
  int faults = 0;
  for (size_t i = 0; i < holes.values.size(); ++i) {
    const double value = filled.values[i];
    const int levels = holes.schema.levels[i % holes.columns()];
    const bool valid = levels == 0 ? std::isfinite(value)
                                   : value == std::floor(value) && value >= 0 && value < levels;
    faults += valid && (is_hole(holes.values[i]) || value == holes.values[i]) ? 0 : 1;
  }
  CHECK(faults == 0);
}

struct Imputation {
  Imputation(Data complete, Data incomplete, const Settings& settings = kFast,
             const char* method = "mixture")
      : truth(std::move(complete)),
        holes(std::move(incomplete)),
        model(make_model(method, truth.schema, kOneThread)),
        held_out(model->fit(holes, settings, {})),
        filled(holes) {
    model->fill(filled);
    check_is_completion(holes, filled);
  }

  Data drawn(int index) const {
    Data data = holes;
    model->draw(data, index, 1);
    check_is_completion(holes, data);
    return data;
  }

  // A number's root mean square error, or the share of a category's holes that are wrong.
  double error(int col) const {
    if (truth.schema.levels[col] == 0) return error_in(col, truth, holes, filled);
    double wrong = 0;
    double count = 0;
    for (int row = 0; row < truth.rows(); ++row) {
      count += is_hole(holes[row][col]) ? 1 : 0;
      wrong += filled[row][col] == truth[row][col] ? 0 : 1;
    }
    return wrong / count;
  }

  // The error as a share of the mean's or the mode's, averaged over the columns.
  double relative_error() const {
    const Imputation plain(truth, holes, {}, "mean");
    double sum = 0;
    int count = 0;
    for (int col = 0; col < truth.columns(); ++col) {
      if (!(plain.error(col) > 0)) continue;  // it has no holes, or no room to improve
      sum += error(col) / plain.error(col);
      ++count;
    }
    return sum / count;
  }

  Data truth, holes;
  std::unique_ptr<Model> model;
  std::vector<HeldOutCell> held_out;
  Data filled;
};

}  // namespace fillnet::testing
