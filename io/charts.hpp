// The report's charts, as inline SVG. Colours come from the page's style sheet.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/monitor.hpp"
#include "io/frame.hpp"
#include "io/outcome.hpp"

namespace fillnet {

// Safe between tags and in a quoted attribute.
std::string html_text(std::string_view);

// The observed beside the filled values of one entry of `columns`.
std::string distribution_chart(const Frame& given, const Frame& filled, int column);

// A row for each pattern, and a square for each of these columns.
std::string pattern_chart(const Frame&, const std::vector<HolePattern>&,
                          const std::vector<int>& columns);

// The share of held-out cells inside the central interval that claims to hold `level` of them.
double coverage(std::span<const int> quantile_counts, double level);
std::string calibration_chart(std::span<const int> quantile_counts);

// The reports of one stage of training.
std::string loss_chart(std::span<const Progress>);

}  // namespace fillnet
