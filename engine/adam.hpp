// The optimiser of one network, and what a backward pass does with that network's gradients.
#pragma once

#include "engine/parameters.hpp"
#include "kernels/adam.hpp"
#include "kernels/team.hpp"

namespace fillnet {

class Adam {
 public:
  // `steps` counts the updates made so far: on the device, one per member, advanced by the caller.
  Adam(Parameters&, const AdamSettings&, const uint32_t* steps, Team* = nullptr);

  // Applies the gradients that backward passes have stored: in a team, their mean over the ranks.
  void update() const;
  bool is_shared() const { return team_ != nullptr; }

  AdamTensor tensor(Parameters::Id) const;
  const AdamSettings& settings() const { return settings_; }
  const uint32_t* steps() const { return steps_; }

  void save(Tensors&) const;
  void load(const Tensors&);

 private:
  Parameters& parameters_;
  AdamSettings settings_;
  const uint32_t* steps_;
  Team* team_;
  Allocation means_, squares_;
};

struct WeightGradients {
  enum class Use { skip, store, add, apply };

  Use use;
  const Adam* adam = nullptr;
};

// Only the input's gradient is wanted, as when a generator learns through a discriminator.
inline WeightGradients skip_weights() { return {WeightGradients::Use::skip}; }

// For a later Adam::update, when a loss has several terms or gradients are averaged first.
inline WeightGradients store_gradients() { return {WeightGradients::Use::store}; }
inline WeightGradients add_gradients() { return {WeightGradients::Use::add}; }

// Each layer is updated at once, and its gradients never reach memory. This is the fastest.
// Ranks must average them first, so in a team they are stored, and applied at the end of the pass.
inline WeightGradients apply(const Adam& adam) {
  return {adam.is_shared() ? WeightGradients::Use::store : WeightGradients::Use::apply, &adam};
}

// Ends every network's backward pass. After it, the weights that `apply` changes have changed.
void finish_backward(Stream&, WeightGradients);

}  // namespace fillnet
