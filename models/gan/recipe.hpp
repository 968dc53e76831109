// The sizes, losses and schedules of GAMIN, GAIN and MisGAN.
#pragma once

#include "engine/trainer.hpp"
#include "kernels/adversarial.hpp"
#include "models/gan/features.hpp"
#include "models/model.hpp"

namespace fillnet::gan {

enum class Method { gamin, gain, misgan };

// What GAMIN puts in the holes before its imputer sees them: a generated row, uniform noise
// (Table 5's "w/o subs"), or a row that is generated from the observed cells (Eq. 18).
enum class Substitution { generated, uniform, conditional };

// What a saved model must remember. A network's widths are those of its hidden layers or, if it is
// convolutional, the channels at each halving of the image.
struct Design {
  bool is_convolutional = false;
  int latent = 128;
  std::vector<int> generator = {256, 512};
  std::vector<int> imputer = {784, 784};
  int candidates = 20;  // fills of a row, to rank or to average
  float noise = 1;      // uniform noise in a hole runs from 0 to this
  Substitution substitution = Substitution::generated;
  float sharpness = 100;  // gamma

  static Design load(const Tensors&);
  void save(Tensors&) const;
};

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
    float withheld = 0;  // the share of observed cells that the imputer is scored on but not shown
  } gamin;

  float gain_observed = 100;  // GAIN's alpha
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
