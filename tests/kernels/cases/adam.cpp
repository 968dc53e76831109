#include "kernels/adam.hpp"

#include "kernels/fused_update.hpp"
#include "tests/kernels/cases/reference.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

// Large values, so that every term of the formula shows. Some members are still warming up.
constexpr AdamSettings kAdam{.learning_rate = 0.1f,
                             .beta1 = 0.8f,
                             .beta2 = 0.99f,
                             .epsilon = 0.01f,
                             .weight_decay = 0.3f,
                             .warmup_steps = 8,
                             .decay_steps = 100};

// One tensor's part in a case.
class AdamArrays {
 public:
  AdamArrays(Trial& t, Shape shape, const Array& gradients)
      : t_(t),
        gradients_(gradients),
        weights_(t.updated(shape, Type::fp32, t.uniform(-1, 1))),
        means_(t.updated(shape, Type::fp32, t.uniform(-1, 1))),
        squares_(t.updated(shape, Type::fp32, t.uniform(0.1, 1))),
        rounded_(t.uses_bf16() ? &t.output(shape, Type::bf16) : nullptr) {}

  AdamTensor tensor() const {
    Bf16* const rounded = rounded_ == nullptr ? nullptr : static_cast<Bf16*>(*rounded_);
    return {weights_, rounded, gradients_, means_, squares_};
  }

  // Algorithm 2 of Loshchilov and Hutter, "Decoupled weight decay regularization" (2019).
  void expect(const Values& gradient, Tolerance tolerance) const {
    const double beta1 = kAdam.beta1;
    const double beta2 = kAdam.beta2;
    const auto mean = [&](At at) { return beta1 * means_(at) + (1 - beta1) * gradient(at); };
    const auto square = [&](At at) {
      return beta2 * squares_(at) + (1 - beta2) * std::pow(gradient(at), 2);
    };
    const auto weight = [&](At at) {
      const double step = t_.steps()(0, 0, at.member) + 1;
      const double rate = kAdam.learning_rate * std::min(step / kAdam.warmup_steps, 1.) *
                          (1 - (step - 1) / kAdam.decay_steps);
      const double spread = std::sqrt(square(at) / (1 - std::pow(beta2, step)));
      const double direction = mean(at) / (1 - std::pow(beta1, step)) / (spread + kAdam.epsilon);
      return weights_(at) - rate * (direction + kAdam.weight_decay * weights_(at));
    };
    t_.expect("means", means_, mean, tolerance);
    t_.expect("squares", squares_, square, tolerance);
    t_.expect("weights", weights_, weight, tolerance);
    if (rounded_ == nullptr) return;
    t_.expect(
        "rounded", *rounded_, [&](At at) { return weights_.now(at); }, kExact);
  }

 private:
  Trial& t_;
  const Array &gradients_, &weights_, &means_, &squares_;
  const Array* rounded_;
};

void adam_update(Trial& t) {
  const Array& gradients = t.input(t.shape(), Type::fp32, t.uniform(-2, 2));
  const AdamArrays state(t, t.shape(), gradients);

  t.run(AdamUpdate{kAdam, t.steps(), state.tensor()});

  state.expect(std::cref(gradients), {});
}

void fused_update(Trial& t) {
  const Size size = t.size();
  const int batch = size.depth;
  const Shape bias_shape{size.members, 1, size.cols};
  const Array& x = t.input({size.members, batch, size.rows}, Type::operand, t.uniform(-1, 1));
  const Array& dz = t.input({size.members, batch, size.cols}, Type::operand, t.uniform(-1, 1));
  const AdamArrays weights(t, size, t.scratch(size));
  const AdamArrays bias(t, bias_shape, t.scratch(bias_shape));

  t.run(FusedUpdate{x, dz, kAdam, t.steps(), weights.tensor(), bias.tensor()},
        2. * size.all_rows() * size.cols * batch);

  const auto weight_gradient = [&](At at) {
    return reference::sum(
        batch, [&](int i) { return x(at.member, i, at.row) * dz(at.member, i, at.col); });
  };
  const auto bias_gradient = [&](At at) {
    return reference::sum(batch, [&](int i) { return dz(at.member, i, at.col); });
  };
  weights.expect(weight_gradient, t.product_tolerance(batch));
  bias.expect(bias_gradient, t.product_tolerance(batch));
}

const Cases kAdamCases{
    {"adam_update", adam_update},
    {"fused_update", fused_update, Kind::update},
};

}  // namespace
}  // namespace fillnet::testing
