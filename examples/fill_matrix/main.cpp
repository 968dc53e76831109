// Fills the holes in a matrix. Its rows are x, 2x + 1 and x squared, so the right answers are
// known.
#include <cmath>
#include <cstdio>
#include <fillnet/fillnet.hpp>
#include <vector>

int main() {
  std::vector<double> values;
  for (int row = 0; row < 300; ++row) {
    const double x = row / 100.0;
    values.insert(values.end(), {x, 2 * x + 1, x * x});
  }
  double& hole = values[3 * 150 + 2];
  hole = NAN;

  fillnet::impute(values, 3, {.effort = "fast"});

  std::printf("1.5 squared is about %.2f\n", hole);
  return std::abs(hole - 2.25) < 0.2 ? 0 : 1;
}
