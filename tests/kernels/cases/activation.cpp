#include "kernels/activation.hpp"

#include "tests/kernels/cases/reference.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

double activated(const Activation& activation, double z, bool dropped) {
  if (activation.is_sigmoid) return reference::logistic(z);
  const double rate = std::floor(activation.dropout * 256) / 256;
  return dropped ? 0 : (std::max(z, 0.) + activation.leak * std::min(z, 0.)) / (1 - rate);
}

void activate(Trial& t, Activation activation) {
  const Array& values = t.updated(t.shape(), Type::operand, t.uniform(-8, 8));

  t.run(Activate{activation, t.random(), values});

  t.expect("values", values, [&](At at) {
    const size_t index = static_cast<size_t>(at.row) * values.stride() + at.col;
    const uint32_t byte = (t.word(at.member, index / 4) >> (index % 4 * 8)) & 255;
    return activated(activation, values(at), byte < std::floor(activation.dropout * 256));
  });
}

void activate_backward(Trial& t, Activation activation) {
  const Values z = t.uniform(-3, 3);
  const Values luck = t.uniform(0, 1);
  const auto forward = [&](At at, double x) {
    return activated(activation, x, luck(at) < activation.dropout);
  };
  const Array& outputs =
      t.input(t.shape(), Type::operand, [&](At at) { return forward(at, z(at)); });
  const Array& gradients = t.updated(t.shape(), Type::operand, t.uniform(-1, 1));

  t.run(ActivateBackward{activation, outputs, gradients});

  // Rounding has moved the output, and with it the point where a sigmoid's slope is taken.
  t.expect("gradients", gradients, [&](At at) {
    const double x = activation.is_sigmoid ? std::log(outputs(at) / (1 - outputs(at))) : z(at);
    const auto output = [&](double moved) { return forward(at, moved); };
    return gradients(at) * reference::derivative(output, x, 1e-9);
  });
}

const Cases kActivationCases{
    {"activate/relu", [](Trial& t) { activate(t, Activation::relu()); }},
    {"activate/leaky+dropout", [](Trial& t) { activate(t, Activation::leaky(0.2f, 0.3f)); }},
    {"activate/sigmoid", [](Trial& t) { activate(t, Activation::sigmoid()); }},
    {"activate_backward/relu+dropout",
     [](Trial& t) { activate_backward(t, Activation::relu(0.5f)); }},
    {"activate_backward/leaky", [](Trial& t) { activate_backward(t, Activation::leaky(0.2f)); },
     Kind::memory, false},
    {"activate_backward/leaky+dropout",
     [](Trial& t) { activate_backward(t, Activation::leaky(0.2f, 0.3f)); }, Kind::memory, false},
    {"activate_backward/sigmoid", [](Trial& t) { activate_backward(t, Activation::sigmoid()); }},
};

}  // namespace
}  // namespace fillnet::testing
