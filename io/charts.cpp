#include "io/charts.hpp"

#include <array>
#include <numeric>

#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr int kBins = 24;
constexpr double kTiny = 1e-300;
constexpr size_t kMostBars = 10;
constexpr int kMostSampledRows = 20'000;

// Every small chart has this frame, in SVG units.
constexpr double kWidth = 300;
constexpr double kHeight = 130;
constexpr double kLeft = 40;
constexpr double kRight = 292;
constexpr double kTop = 8;
constexpr double kBottom = 110;

std::string svg(double width, double height, std::string_view title, const std::string& body) {
  return fmt::format(
      R"(<svg viewBox="0 0 {0} {1}" width="{0}" role="img" aria-label="{2}">{3}</svg>)", width,
      height, html_text(title), body);
}

std::string rect(std::string_view style, double x, double y, double width, double height) {
  return fmt::format(R"(<rect class="{}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"/>)",
                     style, x, y, width, height);
}

std::string caption(std::string_view anchor, double x, double y, std::string_view text) {
  return fmt::format(R"(<text text-anchor="{}" x="{:.1f}" y="{:.1f}">{}</text>)", anchor, x, y,
                     html_text(text));
}

// Points run from 0 to 1 on both axes.
using Points = std::vector<std::pair<double, double>>;

std::string curve(std::string_view style, const Points& points) {
  std::string list;
  for (const auto& [x, y] : points) {
    list += fmt::format("{:.1f},{:.1f} ", std::lerp(kLeft, kRight, x), std::lerp(kBottom, kTop, y));
  }
  return fmt::format(R"(<polyline class="{}" points="{}"/>)", style, list);
}

using Ends = std::array<std::string, 2>;

std::string axes(const Ends& x, const Ends& y) {
  return curve("axis", {{0, 1}, {0, 0}, {1, 0}}) + caption("start", kLeft, kHeight - 6, x[0]) +
         caption("end", kRight, kHeight - 6, x[1]) + caption("end", kLeft - 4, kBottom, y[0]) +
         caption("end", kLeft - 4, kTop + 8, y[1]);
}

// Index 0 is the observed cells, and 1 the filled ones.
template <class T>
using Both = std::array<T, 2>;
constexpr Both<std::string_view> kStyles{"observed", "filled"};

Both<std::vector<double>> values_of(const Frame& given, const Frame& filled, int column) {
  const int cells = given.is_images() ? given.width() : 1;
  const int observed_step =
      static_cast<int>(int64_t{given.rows()} * cells / 10 / kMostSampledRows) | 1;
  Both<std::vector<double>> values;
  for (int i = 0; i < given.rows(); ++i) {
    for (int j = column; j < column + cells; ++j) {
      // Fills may be rare, so they are thinned only once there are plenty.
      const size_t side = is_hole(given.data[i][j]) ? 1 : 0;
      const bool wanted =
          i % observed_step == 0 || (side == 1 && values[1].size() < kMostSampledRows);
      if (wanted && !is_hole(filled.data[i][j])) values[side].push_back(filled.data[i][j]);
    }
  }
  return values;
}

template <class BinOf>
Both<std::vector<double>> shares_of(const Both<std::vector<double>>& values, size_t bins,
                                    BinOf bin_of) {
  Both<std::vector<double>> shares{std::vector<double>(bins), std::vector<double>(bins)};
  for (const size_t side : {0, 1}) {
    for (const double value : values[side]) {
      shares[side][bin_of(value)] += 1.0 / values[side].size();
    }
  }
  return shares;
}

std::string histogram(const Both<std::vector<double>>& values, const Column& column) {
  // The outer half per cent goes into the end bins, or one outlier would squash the rest.
  std::vector<double> all = values[0];
  all.insert(all.end(), values[1].begin(), values[1].end());
  std::ranges::sort(all);
  const size_t tail = all.size() / 200;
  const double low = all[tail];
  const double high = all[all.size() - 1 - tail];
  // Whole numbers need bins of a whole width, or some would catch more of them than others.
  const bool is_whole = column.role == Role::integer;
  const double span = std::max(high - low + (is_whole ? 1 : 0), kTiny);
  const double width = is_whole ? std::ceil(span / kBins) : span / kBins;
  const double bins = is_whole ? std::ceil(span / width) : kBins;
  const auto shares = shares_of(values, static_cast<size_t>(bins), [&](double value) {
    return static_cast<size_t>(std::clamp((value - low) / width + 1e-9, 0.0, bins - 1));
  });

  const double step = (kRight - kLeft) / bins;
  std::string body;
  for (const size_t side : {0, 1}) {
    // Each side has its own scale, or a few fills would flatten the observed shape.
    const double top = std::max(std::ranges::max(shares[side]), kTiny);
    for (size_t bin = 0; bin < shares[side].size(); ++bin) {
      const double height = shares[side][bin] / top * (kBottom - kTop);
      if (height == 0) continue;
      body += rect(kStyles[side], kLeft + step * (bin + 0.08 + 0.44 * side), kBottom - height,
                   0.42 * step, height);
    }
  }
  const auto end = [&](double value) { return fmt::format("{:.{}g}", value, is_whole ? 12 : 5); };
  return svg(kWidth, kHeight, "Histogram", body + axes({end(low), end(high)}, {}));
}

std::string level_bars(const Both<std::vector<double>>& values, const Column& column) {
  constexpr double kRow = 19;
  constexpr double kStart = 110;
  const auto shares =
      shares_of(values, column.levels.size(), [](double v) { return static_cast<size_t>(v); });
  std::vector<size_t> order(column.levels.size());
  std::iota(order.begin(), order.end(), 0);
  if (column.role != Role::ordered || order.size() > kMostBars) {
    std::ranges::stable_sort(order, std::greater(),
                             [&](size_t k) { return shares[0][k] + shares[1][k]; });
  }
  const double longest = std::max(std::ranges::max(shares[0]), std::ranges::max(shares[1]));
  std::string body;
  double y = 2;
  for (const size_t level : std::span(order).first(std::min(order.size(), kMostBars))) {
    body += caption("end", kStart - 6, y + 12, printable(column.levels[level], 16));
    for (const size_t side : {0, 1}) {
      const double length = shares[side][level] / longest * (kRight - kStart - 34);
      body += rect(kStyles[side], kStart, y + 8.0 * side, length, 7);
    }
    body += caption("end", kWidth, y + 12, percent(shares[1][level]));
    y += kRow;
  }
  if (order.size() > kMostBars) {
    y += kRow;
    body += caption("start", kStart, y - 6, fmt::format("and {} more", order.size() - kMostBars));
  }
  return svg(kWidth, y, "Shares of the categories", body);
}

}  // namespace

std::string html_text(std::string_view text) {
  std::string html;
  for (const char c : printable(text)) {
    switch (c) {
      case '<': html += "&lt;"; break;
      case '>': html += "&gt;"; break;
      case '&': html += "&amp;"; break;
      case '"': html += "&quot;"; break;
      default: html += c;
    }
  }
  return html;
}

std::string distribution_chart(const Frame& given, const Frame& filled, int column) {
  const Both<std::vector<double>> values = values_of(given, filled, column);
  if (values[1].empty()) return "";
  const Column& described = filled.columns[column];
  return described.levels.empty() ? histogram(values, described) : level_bars(values, described);
}

std::string pattern_chart(const Frame& frame, const std::vector<HolePattern>& patterns,
                          const std::vector<int>& columns) {
  constexpr double kCell = 20;
  constexpr double kCounts = 130;
  constexpr size_t kLongestName = 22;
  std::string body;
  double top = 0;
  for (const int j : columns) {
    top = std::max(top, 16 + 4.6 * std::min(display_width(label(frame.columns, j)), kLongestName));
  }
  for (size_t c = 0; c < columns.size(); ++c) {
    body += fmt::format(
        R"x(<g transform="translate({} {:.0f}) rotate(-45)">{}</g>)x", kCounts + kCell * (c + 0.5),
        top - 5, caption("start", 0, 0, printable(label(frame.columns, columns[c]), kLongestName)));
  }
  double y = top;
  for (const HolePattern& pattern : patterns) {
    body += caption("end", kCounts - 8, y + 13,
                    fmt::format("{} ({})", counted(pattern.rows, "row"),
                                percent(static_cast<double>(pattern.rows) / frame.rows())));
    for (size_t c = 0; c < columns.size(); ++c) {
      body += rect(kStyles[pattern.holes[columns[c]] ? 1 : 0], kCounts + kCell * c, y, kCell - 2,
                   kCell - 2);
    }
    y += kCell;
  }
  return svg(std::round(kCounts + kCell * columns.size() + top), std::round(y), "Patterns of holes",
             body);
}

double coverage(std::span<const int> counts, double level) {
  const auto tail = std::lround((1 - level) / 2 * static_cast<double>(counts.size()));
  return std::accumulate(counts.begin() + tail, counts.end() - tail, 0.0) /
         std::accumulate(counts.begin(), counts.end(), 0.0);
}

std::string calibration_chart(std::span<const int> counts) {
  Points points;
  for (size_t bins = 0; bins <= counts.size(); bins += 2) {
    const double level = static_cast<double>(bins) / static_cast<double>(counts.size());
    points.emplace_back(level, coverage(counts, level));
  }
  return svg(kWidth, kHeight, "Coverage against the claimed level",
             axes({"claims 0%", "claims 100%"}, {"0%", "100%"}) +
                 curve("observed", {{0, 0}, {1, 1}}) + curve("filled", points));
}

std::string loss_chart(std::span<const Progress> reports) {
  Both<Points> curves;
  std::vector<double> losses;
  const auto steps = static_cast<double>(std::max<int64_t>(reports.back().step, 1));
  for (const Progress& report : reports) {
    for (const size_t side : {0, 1}) {
      const double loss = side == 0 ? report.loss : report.validation_loss;
      if (!std::isfinite(loss)) continue;
      curves[side].emplace_back(static_cast<double>(report.step) / steps, loss);
      losses.push_back(loss);
    }
  }
  if (losses.empty()) return "";
  const auto [low, high] = std::ranges::minmax(losses);
  std::string body = axes({"step 0", with_commas(reports.back().step)}, {brief(low), brief(high)});
  for (const size_t side : {0, 1}) {
    for (auto& [x, y] : curves[side]) y = high > low ? (y - low) / (high - low) : 0.5;
    body += curve(kStyles[side], curves[side]);
  }
  return svg(kWidth, kHeight, "Loss against steps", body);
}

}  // namespace fillnet
