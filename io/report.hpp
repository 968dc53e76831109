// One self-contained HTML page about a run: no scripts, and nothing fetched from anywhere.
#pragma once

#include <string>
#include <vector>

#include "engine/monitor.hpp"
#include "io/dataset.hpp"
#include "io/outcome.hpp"

namespace fillnet {

struct Report {
  const Dataset& dataset;
  const Frame& filled;
  bool is_draw;  // `filled` holds a random draw, and not the best guesses
  const ModelCard& card;
  const std::vector<ColumnOutcome>& outcomes;
  const std::vector<Progress>& history;  // empty if a saved model was applied
};

std::string report_page(const Report&);

}  // namespace fillnet
