#include "api/finish.hpp"

#include "io/text.hpp"

namespace fillnet {

Finisher::Finisher(const Column& column, bool round)
    : low_(column.bounds.low.value_or(
          std::min(column.low, column.bounds.high.value_or(column.low)))),
      high_(std::max(low_, column.bounds.high.value_or(column.high))) {
  if (!column.levels.empty()) {
    look_.places = 0;
  } else if (round) {
    look_ = column.look;
    // Bounds may reach past the values that were seen.
    if (!column.bounds.any()) choices_ = column.choices;
  }
}

double Finisher::operator()(double estimate) const {
  if (!std::isfinite(estimate)) fail("the model's estimate for a hole is not a finite number");
  const double value = std::clamp(estimate, low_, high_);
  if (!choices_.empty()) {
    return *std::ranges::min_element(choices_, {}, [&](double c) { return std::abs(c - value); });
  }
  const double rounded = round_like(value, look_);
  if (rounded >= low_ && rounded <= high_) return rounded;

  // Rounding crossed an end of the range: take the round number inside it, if there is one.
  const double end = rounded < low_ ? low_ : high_;
  if (look_.scientific) return end;
  const double step = std::copysign(std::pow(10.0, -look_.places), end - rounded);
  const double inside = round_like(rounded + step, look_);
  return inside >= low_ && inside <= high_ ? inside : end;
}

}  // namespace fillnet
