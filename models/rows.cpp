#include "models/rows.hpp"

#include <algorithm>
#include <numeric>

#include "engine/host_random.hpp"

namespace fillnet {
namespace {

std::vector<int> rows_where(const Data& data, bool has_holes) {
  std::vector<int> rows = first_rows(data.rows());
  std::erase_if(rows,
                [&](int row) { return std::ranges::any_of(data[row], is_hole) != has_holes; });
  return rows;
}

}  // namespace

std::vector<int> first_rows(int count) {
  std::vector<int> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

std::vector<int> complete_rows(const Data& data) { return rows_where(data, false); }
std::vector<int> incomplete_rows(const Data& data) { return rows_where(data, true); }

double hole_share(const Data& data, std::span<const int> rows) {
  int64_t holes = 0;
  for (const int row : rows) holes += std::ranges::count_if(data[row], is_hole);
  return rows.empty()
             ? 0
             : static_cast<double>(holes) / data.columns() / static_cast<double>(rows.size());
}

Buffer<float> upload_rows(Stream& stream, std::span<const int> rows, int cols,
                          const std::function<void(int, float*)>& write) {
  const auto count = static_cast<int>(rows.size());
  const int chunk = std::max((1 << 20) / cols, 1);
  Buffer<float> matrix(stream, {1, count, cols});
  std::vector<float> values;
  for (int first = 0; first < count; first += chunk) {
    const int size = std::min(chunk, count - first);
    values.assign(static_cast<size_t>(size) * cols, 0);
    for (int i = 0; i < size; ++i) write(rows[first + i], &values[static_cast<size_t>(i) * cols]);
    upload(stream, values, matrix.slice(first, size));
  }
  return matrix;
}

Trial hide_like_the_data(const Data& data, std::span<const int> rows, Random random) {
  // Few rows are used several times over, with other holes; of many, a sample is enough.
  constexpr size_t kMostCells = 400'000;
  const size_t count = std::min(rows.empty() ? 0 : round_up<size_t>(2000, rows.size()),
                                kMostCells / data.columns() + 1);
  const std::vector<int> donors = incomplete_rows(data);
  auto generator = host_generator(random);

  Trial trial{.data = {data.schema}};
  for (size_t i = 0; i < count; ++i) {
    const int row = trial.rows.emplace_back(rows[i % rows.size()]);
    const int donor = donors.empty() ? -1 : donors[generator() % donors.size()];
    for (int j = 0; j < data.columns(); ++j) {
      const bool hide = donor < 0 ? generator() % 5 == 0 : is_hole(data[donor][j]);
      trial.data.values.push_back(hide ? kHole : data[row][j]);
    }
  }
  return trial;
}

std::vector<HeldOutCell> held_out_cells(const Data& data, const Trial& trial, const Data& filled) {
  std::vector<HeldOutCell> cells;
  for (int i = 0; i < trial.data.rows(); ++i) {
    for (int j = 0; j < data.columns(); ++j) {
      const double truth = data[trial.rows[i]][j];
      if (is_hole(trial.data[i][j]) && !is_hole(truth))
        cells.push_back({j, truth, filled[i][j], kHole});
    }
  }
  return cells;
}

}  // namespace fillnet
