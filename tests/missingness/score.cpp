#include "missingness/score.hpp"

#include <doctest/doctest.h>

#include "missingness/mask_measures.hpp"

namespace fillnet::testing {
namespace {

using doctest::Approx;

const Schema kNumberAndCategory{{0, 3}};
const Data kTruth{kNumberAndCategory, {1, 0, 3, 0, 8, 1, 10, 2, kHole, 2}};
const Data kHoles{kNumberAndCategory, {1, 0, 3, 0, kHole, kHole, kHole, kHole, kHole, 2}};

TEST_CASE("a fill is scored on the hidden cells that the truth has") {
  const Score score =
      score_fill(kTruth, kHoles, {kNumberAndCategory, {1, 0, 3, 0, 5, 1, 14, 0, 99, 2}});
  CHECK(score.cells == 4);
  CHECK(score.changed_cells == 0);
  CHECK(score.rmse.value() == Approx(std::sqrt((9 + 16) / 2.)));
  CHECK(score.share_wrong.value() == 0.5);
  CHECK(score.columns[0].typical_error == Approx(std::sqrt((36 + 64) / 2.)));
  CHECK(score.columns[1].typical_error == 1);
  CHECK(score.relative_error.value() == Approx(0.5));
}

TEST_CASE("with nothing hidden there is no figure") {
  const Score score = score_fill(kTruth, kTruth, kTruth);
  CHECK(score.cells == 0);
  CHECK(!(score.rmse || score.share_wrong || score.relative_error));
}

TEST_CASE("observed cells that the fill changed are counted") {
  Data filled = kTruth;
  filled[0][0] = 2;
  filled[1][1] = kHole;
  CHECK(score_fill(kTruth, kHoles, filled).changed_cells == 2);
}

TEST_CASE("a hole that is left, or a row that is lost, is an error") {
  CHECK_THROWS_WITH(score_fill(kTruth, kHoles, kHoles), "row 3 still has a hole");
  CHECK_THROWS(score_fill(kTruth, kHoles, {kNumberAndCategory, {1, 0}}));
}

TEST_CASE("mask measures") {
  Holes truth(2, 4);
  Holes learned(2, 4);
  truth.hidden = {1, 1, 0, 0, 0, 1, 1, 0};
  learned.hidden = {1, 0, 0, 1, 0, 0, 1, 1};
  CHECK(average_mask(truth) == std::vector{0.5, 1., 0.5, 0.});
  CHECK(runs_per_row(truth) == 1);
  CHECK(runs_per_row(learned) == 1.5);

  const MaskMeasures measures = compare_masks(truth, learned);
  CHECK(measures.rmse == Approx(std::sqrt(0.5)));
  CHECK(measures.correlation == Approx(-1));
  CHECK(measures.accuracy == 0.5);
  CHECK(compare_masks(truth, Holes(2, 4)).correlation == 0);
}

}  // namespace
}  // namespace fillnet::testing
