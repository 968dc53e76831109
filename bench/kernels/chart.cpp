#include "bench/kernels/chart.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/charts.hpp"

namespace fillnet::bench {
namespace {

constexpr double kWidth = 860;
constexpr double kPlotLeft = 80, kPlotRight = 830, kPlotTop = 50, kPlotBottom = 350;
constexpr double kBarsTop = 440, kBarHeight = 18, kBarLeft = 410, kFullBar = 250;
constexpr const char* kProductColour = "#c2571a";
constexpr const char* kCopyColour = "#2b6cb0";

std::string label(double x, double y, const std::string& words, const char* anchor = "start") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'>{}</text>\n", x, y, anchor,
                     html_text(words));
}

std::string line(double x1, double y1, double x2, double y2, const char* colour) {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke='{}'/>\n", x1, y1, x2, y2,
                     colour);
}

// Whole powers of ten round some values, laid out from one pixel to another.
struct LogAxis {
  LogAxis(const std::vector<double>& values, double from, double to)
      : low(static_cast<int>(std::floor(std::log10(std::ranges::min(values))))),
        high(static_cast<int>(std::floor(std::log10(std::ranges::max(values)))) + 1),
        from(from),
        to(to) {}

  double operator()(double value) const {
    return from + (to - from) * (std::log10(value) - low) / (high - low);
  }

  int low, high;
  double from, to;
};

double intensity_of(const Result& result) { return result.flops / result.bytes; }
double gflops_of(const Result& result) { return result.flops / result.timing.seconds * 1e-9; }

std::string grid(const LogAxis& x, const LogAxis& y) {
  std::string svg;
  for (int power = x.low; power <= x.high; ++power) {
    const double value = std::pow(10, power);
    svg += line(x(value), kPlotTop, x(value), kPlotBottom, "#ddd");
    svg += label(x(value), kPlotBottom + 16, fmt::format("{:.9g}", value), "middle");
  }
  for (int power = y.low; power <= y.high; ++power) {
    const double value = std::pow(10, power);
    svg += line(kPlotLeft, y(value), kPlotRight, y(value), "#ddd");
    svg += label(kPlotLeft - 6, y(value) + 4, fmt::format("{:.9g}", value), "end");
  }
  return svg + label(kPlotLeft - 6, kPlotTop - 12, "GFLOP/s", "end") +
         label((kPlotLeft + kPlotRight) / 2, kPlotBottom + 36, "operations per byte", "middle");
}

// Left of the ridge the memory limits a kernel, and right of it the arithmetic. Only products count
// their operations, so only they have a point. It bears the number of their bar.
std::string roofline(Roofs roofs, const std::vector<Result>& results) {
  const double bandwidth = roofs.bytes_per_second * 1e-9;
  const double peak = roofs.flops_per_second * 1e-9;
  const double ridge = peak / bandwidth;
  std::vector<double> intensities{1, ridge};
  std::vector<double> speeds{bandwidth, 1.3 * peak};  // with room for the roof's label
  for (const Result& result : results) {
    if (result.flops == 0) continue;
    intensities.push_back(intensity_of(result));
    speeds.push_back(gflops_of(result));
  }
  const LogAxis x(intensities, kPlotLeft, kPlotRight);
  const LogAxis y(speeds, kPlotBottom, kPlotTop);

  std::string svg = grid(x, y);
  svg += line(x(1), y(bandwidth), x(ridge), y(peak), kCopyColour);
  svg += line(x(ridge), y(peak), kPlotRight, y(peak), kProductColour);
  svg += label(x(1) + 8, y(bandwidth) + 14, fmt::format("copy: {:.0f} GB/s", bandwidth));
  svg += label(x(ridge), y(peak) - 6, fmt::format("large product: {:.0f} GFLOP/s", peak), "end");

  // Points that all but coincide write their numbers side by side.
  std::map<std::pair<long, long>, int> crowd;
  for (size_t i = 0; i < results.size(); ++i) {
    if (results[i].flops == 0) continue;
    const double across = x(intensity_of(results[i]));
    const double down = y(gflops_of(results[i]));
    const int before = crowd[{std::lround(across / 60), std::lround(down / 16)}]++;
    svg += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3.5'/>\n", across, down);
    svg += label(across - 6 - 18 * before, down + 12, std::to_string(i + 1), "end");
  }
  return svg;
}

std::string bar(const Result& result, size_t index) {
  const double top = kBarsTop + kBarHeight * static_cast<double>(index);
  const double length = kFullBar * std::min(result.share, 1.25);
  const char* const colour = result.ceiling == std::string("copy") ? kCopyColour : kProductColour;
  return label(36, top + 11, std::to_string(index + 1), "end") +
         label(44, top + 11, result.kernel) +
         label(kBarLeft - 8, top + 11, text_of(result.size), "end") +
         fmt::format("<rect x='{}' y='{}' width='{:.1f}' height='13' fill='{}'/>\n", kBarLeft, top,
                     length, colour) +
         label(kPlotRight, top + 11,
               fmt::format("{:.0f}% of {}", 100 * result.share, result.ceiling), "end");
}

}  // namespace

std::string chart(const std::string& device, Roofs roofs, const std::vector<Result>& results) {
  std::vector<Result> shown;
  for (const Result& result : results) {
    if (!shown.empty() && shown.back().kernel == result.kernel) shown.pop_back();
    if (result.share > 0) shown.push_back(result);
  }
  const double bottom = kBarsTop + kBarHeight * static_cast<double>(shown.size());

  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='12' fill='#222'>\n"
      "<rect width='100%' height='100%' fill='white'/>\n",
      kWidth, bottom + 16);
  svg += label(kWidth / 2, 24, "fillnet's kernels on " + device, "middle");
  svg += roofline(roofs, shown);
  for (size_t i = 0; i < shown.size(); ++i) svg += bar(shown[i], i);
  svg += label(kBarLeft + kFullBar, kBarsTop - 10, "ceiling", "middle");
  svg += line(kBarLeft + kFullBar, kBarsTop - 4, kBarLeft + kFullBar, bottom, "#222");
  return svg + "</svg>\n";
}

}  // namespace fillnet::bench
