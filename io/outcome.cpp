#include "io/outcome.hpp"

#include <numeric>
#include <unordered_map>

#include "io/text.hpp"

namespace fillnet {
namespace {

std::string describe_error(Role role, double error) {
  return has_levels(role) ? percent(error) + " wrong" : "± " + brief(error);
}

}  // namespace

TextTable outcome_table(const std::vector<ColumnOutcome>& outcomes,
                        const std::string& count_heading) {
  TextTable table{{"column", "type", count_heading, "expected error", "with mean/mode"}};
  for (const ColumnOutcome& outcome : outcomes) {
    std::vector<std::string> row{outcome.label, std::string(role_name(outcome.role)), "0", "", ""};
    if (is_filled(outcome.role)) row[2] = with_commas(outcome.holes);
    if (is_modelled(outcome.role) && (outcome.holes > 0 || outcome.error.cells > 0)) {
      const ColumnError& error = outcome.error;
      row[3] = is_measured(error) ? describe_error(outcome.role, error.model) : "not measured";
      // A single image is its own mean.
      if (is_measured(error) || error.baseline > 0)
        row[4] = describe_error(outcome.role, error.baseline);
    }
    table.push_back(std::move(row));
  }
  return table;
}

std::string describe_images(size_t count, const ImageShape& shape) {
  return fmt::format("{} of {} x {}{}", counted(count, "image"), shape.height, shape.width,
                     shape.channels > 1 ? fmt::format(" x {}", shape.channels) : "");
}

std::string describe_size(const Contents& contents) {
  const size_t holes = std::accumulate(contents.holes.begin(), contents.holes.end(), size_t{0});
  const int rows = contents.rows();
  const int width = contents.frame.width();
  const auto& image = contents.frame.data.schema.image;
  const std::string size = image ? describe_images(rows, *image)
                                 : counted(rows, "row") + ", " + counted(width, "column");
  return fmt::format("{}, {} ({})", size, counted(holes, "hole"),
                     percent(static_cast<double>(holes) / rows / width));
}

std::string percent(double share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  const bool is_near_an_end = (share > 0 && share < 0.095) || (share > 0.99 && share < 1);
  return fmt::format("{:.{}f}%", 100 * share, is_near_an_end ? 1 : 0);
}

std::string brief(double value) {
  const double size = std::abs(value);
  if (size < 9.95 || size >= 1e12) return value == 0 ? "0" : fmt::format("{:#.2g}", value);
  return fmt::format("{}{}", value < 0 ? "-" : "", with_commas(std::llround(size)));
}

std::vector<HolePattern> commonest_patterns(const Frame& frame, size_t most) {
  std::unordered_map<std::vector<bool>, size_t> counts;
  std::vector<bool> holes(frame.width());
  for (int i = 0; i < frame.rows(); ++i) {
    for (int j = 0; j < frame.width(); ++j) holes[j] = frame.has_hole(i, j);
    ++counts[holes];
  }
  std::vector<HolePattern> patterns;
  patterns.reserve(counts.size());
  for (const auto& [pattern, rows] : counts) patterns.push_back({pattern, rows});
  const auto end = patterns.begin() + static_cast<ptrdiff_t>(std::min(most, patterns.size()));
  std::partial_sort(patterns.begin(), end, patterns.end(), [](const auto& a, const auto& b) {
    return a.rows != b.rows ? a.rows > b.rows : a.holes < b.holes;
  });
  patterns.erase(end, patterns.end());
  return patterns;
}

}  // namespace fillnet
