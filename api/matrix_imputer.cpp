#include "api/options.hpp"
#include "api/series.hpp"
#include "include/fillnet/fillnet.hpp"
#include "io/text.hpp"

namespace fillnet {

struct MatrixImputer::State {
  ImputeOptions options;
  Imputer imputer;

  SeriesTable table_of(std::span<const double> values, size_t columns) const {
    if (columns > values.size()) fail("{} values do not make rows of {}", values.size(), columns);
    // A column that is declared a number has no value suspected of being a code for a hole.
    SeriesTable table{std::vector<Series>(columns, {.role = Role::number}), values};
    for (const size_t j : options.categories) {
      if (j >= columns) fail("categories holds {}, and the columns are 0 to {}", j, columns - 1);
      table.series[j].role = Role::category;
    }
    return table;
  }

  // Writes into the holes what `predict` puts into a frame.
  template <class Predict>
  void write_fills(std::span<double> values, size_t columns, Predict predict) const {
    const SeriesTable table = table_of(values, columns);
    const Frame frame = read_frame(table, imputer.card().columns);
    const Fills fills = find_fills(table, frame, predict(frame));
    for (size_t j = 0; j < columns; ++j) {
      if (!fills.levels[j].empty()) fail("the model fills column {} with words", j + 1);
    }
    for (size_t cell = 0; cell < values.size(); ++cell) {
      if (!is_hole(fills.values[cell])) values[cell] = fills.values[cell];
    }
  }
};

MatrixImputer::MatrixImputer(ImputeOptions options) {
  Imputer imputer(options.method, device_of(options));
  state_ = std::make_unique<State>(State{std::move(options), std::move(imputer)});
}

MatrixImputer::MatrixImputer(MatrixImputer&&) noexcept = default;
MatrixImputer& MatrixImputer::operator=(MatrixImputer&&) noexcept = default;
MatrixImputer::~MatrixImputer() = default;

void MatrixImputer::fit(std::span<const double> values, size_t columns) {
  const ImputeOptions& options = state_->options;
  Monitor monitor;
  if (options.on_progress) {
    monitor.on_progress = [&](const Progress& progress) { options.on_progress(progress.done); };
  }
  state_->imputer.fit(read_frame(state_->table_of(values, columns)), settings_of(options), monitor);
}

void MatrixImputer::fill(std::span<double> values, size_t columns) {
  state_->write_fills(values, columns, [&](const Frame& frame) {
    return state_->imputer.fill(frame, rounding_of(state_->options));
  });
}

void MatrixImputer::sample(std::span<double> values, size_t columns, int index) {
  if (index < 0) fail("a draw's index is 0 or more");
  state_->write_fills(values, columns, [&](const Frame& frame) {
    return state_->imputer.sample(frame, index, state_->options.seed, rounding_of(state_->options));
  });
}

void MatrixImputer::save(const std::string& path) const { state_->imputer.save(path); }

MatrixImputer MatrixImputer::load(const std::string& path, ImputeOptions options) {
  MatrixImputer loaded(std::move(options));
  loaded.state_->imputer = Imputer::load(path, device_of(loaded.state_->options));
  return loaded;
}

}  // namespace fillnet
