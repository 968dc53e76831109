// The sizes, losses and schedules of GAMIN, GAIN and MisGAN.
#pragma once

#include "engine/trainer.hpp"
#include "kernels/adversarial.hpp"
#include "models/gan/design.hpp"
#include "models/gan/features.hpp"
#include "models/model.hpp"

namespace fillnet::gan {

enum class Method { gamin, gain, misgan };

struct Phase {
  int batch = 0;
  int steps = 0;
  float learning_rate = 0;
};

// The defaults are those of GAMIN's paper on MNIST.
struct Recipe {
  Design design;
  std::vector<int> critic = {512, 256};
  Contest contest = Contest::least_squares;
  float penalty = 0;         // on a critic's slope
  float placeholder = 0;     // tau: what a critic sees in a hole
  bool starts_well = false;  // He's weights, and generators that start at the mean row

  // The share of observed cells that the imputer of GAMIN or MisGAN is scored on, but not shown.
  // With none, it does best to copy its input, and only its slowness keeps it from doing so.
  float withheld = 0;

  Phase main;
  float beta1 = 0.5f;
  float beta2 = 0.9f;
  bool decays = false;  // the learning rate, in a straight line to zero
  double held_out_share = 0;

  struct Gamin {
    Phase warm_up;                     // of the generator against its critic, with no imputer
    float generator_rate = 1;          // after that, as a share of the others' learning rate
    int candidates = 10;               // s
    float adversarial = 0.2f;          // lambda 1
    float imputer_work = 0.1f;         // lambda 2
    float generator_observed = 0.1f;   // lambda 3
    float generator_work = 0.1f;       // lambda 4
    bool weighs_by_confidence = true;  // false is Table 5's "w/o loss"
  } gamin;

  float observed_weight = 0;  // GAIN and MisGAN: of the squared error on observed cells
  int critic_rounds = 1;      // MisGAN's, each on a batch of its own, for each of the generators'

  // The stage that trains these networks, each at its own share of the phase's learning rate.
  Stage stage(const std::string& name, const Phase&,
              const std::vector<std::pair<Parameters*, float>>& networks, const TrainingSet&,
              std::function<void(const Step&)> step) const;
};

// As published, for so many rows. Of the settings it takes the network and those that fix a size.
Recipe paper_recipe(Method, const Features&, int rows, const Settings&);

// What `fillnet` uses: minutes in place of hours.
Recipe choose_recipe(Method, const Features&, int rows, const Settings&);

}  // namespace fillnet::gan
