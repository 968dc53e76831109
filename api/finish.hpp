// From a model's estimate to a value that its column could hold.
#pragma once

#include <vector>

#include "io/frame.hpp"

namespace fillnet {

class Finisher {
 public:
  // A category is rounded whatever `round` says.
  explicit Finisher(const Column&, bool round = true);

  // Throws if the estimate is not finite, so that no such thing reaches a file.
  double operator()(double estimate) const;

 private:
  double low_;
  double high_;
  std::vector<double> choices_;
  Look look_;
};

}  // namespace fillnet
