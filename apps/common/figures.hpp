// The results of an experiment.
#pragma once

#include <string>
#include <vector>

namespace fillnet {

struct Figure {
  Figure(std::string name, double value) : name(std::move(name)), values{value} {}
  Figure(std::string name, std::vector<double> values)
      : name(std::move(name)), values(std::move(values)) {}

  std::string name;
  std::vector<double> values;  // several make a list
};

using Figures = std::vector<Figure>;

// To standard output, as a line for each or as one JSON object.
void print_figures(const Figures&, bool json);

}  // namespace fillnet
