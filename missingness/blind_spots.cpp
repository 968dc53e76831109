#include "missingness/blind_spots.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>

namespace fillnet {
namespace {

constexpr int64_t kMostCells = 200'000;
constexpr int64_t kMostPairs = 4'000'000;  // of columns
constexpr int kFewestRows = 200;
constexpr size_t kMostPerColumn = 8;
constexpr double kFalseAlarms = 1e-3;  // the chance of any in a table whose holes are random
constexpr double kFar = std::numeric_limits<double>::max();

class Finder {
 public:
  explicit Finder(const Data& data) : data_(data), spots_(data.columns()), holes_(data.columns()) {
    const auto wanted = std::max<int64_t>(kMostCells / data.columns(), kFewestRows);
    const int stride = static_cast<int>(data.rows() / wanted) | 1;
    for (int64_t i = 0; i < data.rows(); i += stride) sample_.push_back(static_cast<int>(i));
    for (const int i : sample_) {
      for (int j = 0; j < data.columns(); ++j) holes_[j] += is_hole(data[i][j]) ? 1 : 0;
    }
    for (const int levels : data.schema.levels) tests_ += std::max(levels, 2) * data.columns();
  }

  std::vector<BlindSpot> find() {
    const int step = 1 + static_cast<int>(int64_t{data_.columns()} * data_.columns() / kMostPairs);
    for (int by = 0; by < data_.columns(); by += step) search_by(by);
    std::vector<BlindSpot> all;
    for (const auto& spots : spots_) all.insert(all.end(), spots.begin(), spots.end());
    return all;
  }

 private:
  using Rows = std::span<const int>;

  void search_by(int by) {
    const auto value = [&](int row) { return data_[row][by]; };
    std::vector<int> sorted;
    std::ranges::copy_if(sample_, std::back_inserter(sorted),
                         [&](int i) { return !is_hole(value(i)); });
    std::ranges::sort(sorted, {}, value);

    if (data_.schema.levels[by] == 0) {
      for (int j = 0; j < data_.columns(); ++j) search_ends(j, by, sorted);
    }
    for (int level = 0; level < data_.schema.levels[by]; ++level) {
      const Rows rows(std::ranges::lower_bound(sorted, 1.0 * level, {}, value),
                      std::ranges::upper_bound(sorted, 1.0 * level, {}, value));
      for (int j = 0; j < data_.columns(); ++j) {
        if (std::ranges::all_of(rows, [&](int i) { return is_hole(data_[i][j]); })) {
          consider({j, by, 1.0 * level, 1.0 * level}, std::ssize(rows));
        }
      }
    }
  }

  // The rows below the lowest, and above the highest, in which column j is observed.
  void search_ends(int j, int by, Rows sorted) {
    const auto value = [&](int row) { return data_[row][by]; };
    const auto is_observed = [&](int row) { return !is_hole(data_[row][j]); };
    const auto first = std::ranges::find_if(sorted, is_observed);
    if (first == sorted.end()) return;
    const auto last = std::find_if(sorted.rbegin(), sorted.rend(), is_observed).base();

    const auto below = std::ranges::lower_bound(sorted.begin(), first, value(*first), {}, value);
    if (below != sorted.begin()) consider({j, by, -kFar, value(below[-1])}, below - sorted.begin());
    const auto above = std::ranges::upper_bound(last, sorted.end(), value(last[-1]), {}, value);
    if (above != sorted.end()) consider({j, by, value(*above), kFar}, sorted.end() - above);
  }

  void consider(BlindSpot spot, int64_t rows) {
    // The chance that so many rows, drawn without replacement, all have a hole.
    const double holes = holes_[spot.column];
    double alarms = tests_;
    for (int k = 0; k < rows && alarms > kFalseAlarms; ++k) {
      alarms *= (holes - k) / static_cast<double>(sample_.size() - k);
    }
    if (alarms > kFalseAlarms) return;

    spot.share = static_cast<double>(rows) / holes;
    std::vector<BlindSpot>& spots = spots_[spot.column];
    spots.insert(std::ranges::upper_bound(spots, spot.share, std::greater(), &BlindSpot::share),
                 spot);
    if (spots.size() > kMostPerColumn) spots.pop_back();
  }

  const Data& data_;
  std::vector<int> sample_;
  std::vector<std::vector<BlindSpot>> spots_;
  std::vector<int> holes_;
  double tests_ = 0;
};

}  // namespace

std::vector<BlindSpot> find_blind_spots(const Data& data) {
  if (data.schema.image || data.columns() < 2) return {};
  return Finder(data).find();
}

}  // namespace fillnet
