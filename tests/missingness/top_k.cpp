#include "missingness/top_k.hpp"

#include <doctest/doctest.h>

namespace fillnet {
namespace {

TEST_CASE("top-k RMSE takes each row's best imputation, on its holes alone") {
  const Schema schema{{0, 0}};
  const Data truth{schema, {0, 0, 0, 0, 0, 0}};
  const Data holed{schema, {kHole, 0, kHole, kHole, 0, 0}};
  const Data imputations[] = {{schema, {1, 9, 4, 4, 9, 9}}, {schema, {3, 9, 2, -2, 9, 9}}};
  const TopRmse rmse = top_k_rmse(truth, holed, imputations);
  CHECK(rmse.mean == doctest::Approx(2.5));
  CHECK(rmse.least == doctest::Approx(1.5));
}

TEST_CASE("top-k accuracy counts a row once any guess is right") {
  const std::vector<int> guesses[] = {{0, 0, 0, 0}, {0, 1, 1, 1}, {2, 2, 2, 2}};
  CHECK(top_k_accuracy(std::vector{0, 1, 2, 3}, guesses) == std::vector{0.25, 0.5, 0.75});
}

// Both sets lie along a line, so each covariance is singular and the two do not commute. With
// variances a and b, the cross term is 2 sqrt(a b) cos(angle).
TEST_CASE("the Frechet distance has its closed form") {
  const std::vector<float> across{-1, 0, 0, 0, 1, 0};
  const std::vector<float> slanted{-3, 6, 0, 10, 3, 14};
  CHECK(frechet_distance(across, slanted, 2) == doctest::Approx(100 + 1 + 25 - 2 * 5 * 0.6));
  CHECK(frechet_distance(slanted, slanted, 2) == doctest::Approx(0));
}

}  // namespace
}  // namespace fillnet
