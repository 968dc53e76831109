// The sizes and schedules of imputeLM and its baselines.
#pragma once

#include "engine/trainer.hpp"
#include "models/model.hpp"

namespace fillnet {

// How long, and how, one network trains.
struct Schedule {
  int batch = 64;  // on each of the ranks
  int ranks = 1;
  int epochs = 10;
  int least_steps = 1;
  int most_steps = 1 << 30;
  float learning_rate = 3e-4f;
  bool decays = false;      // the learning rate, in a straight line to zero
  bool stops_early = true;  // on the held-out rows; otherwise they are simply left out

  int steps_for(size_t rows) const;

  // In proportion to the arithmetic of training so many weights.
  double work(double weights, size_t rows) const { return weights * steps_for(rows) * batch; }

  // The stage that trains these parameters on these rows.
  Stage stage(const std::string& name, const std::vector<Parameters*>&, const RowSplit&,
              std::function<void(const Step&)> step) const;
};

enum class PredictorKind { mlp, vae, gan };

// The defaults are the thesis's.
struct Recipe {
  std::vector<int> encoder = {2000, 700};  // the PDAE up to its code, if there is to be one
  PredictorKind predictor_kind = PredictorKind::mlp;
  std::vector<int> predictor = {2000, 2000, 2000};
  float predictor_dropout = 0.5f;
  std::vector<int> adae = {2000, 2000, 2000, 2000, 2000};
  std::vector<int> dae = {2000, 2000, 2000};
  std::vector<int> vae = {2000, 500};  // up to its code
  float kl_weight = 0;                 // of the VAE, and of a predictor that is one
  bool vae_denoises = false;           // whether it trains on corrupted rows, like the DAE

  Schedule mask_schedule;     // of the PDAE and the missingness predictor
  Schedule imputer_schedule;  // of the ADAE, the DAE and the VAE
  double held_out_share = 0.2;
  int most_held_out = 1 << 30;

  float corruption = 0.2f;  // the share of cells that the PDAE and the DAE hide
  Distribution placeholder = Distribution::normal(0, 1);  // for the PDAE and the predictor
  float least_hole_chance = 0;  // of the ADAE hiding a cell, whatever the predictor says
};

// The recipe for a user's data, which has this many features.
Recipe choose_recipe(const Data&, int features, const Settings&);

// An autoencoder's hidden widths, from those up to its code.
std::vector<int> mirrored(std::vector<int> widths);

// input, hidden..., output
std::vector<int> layer_widths(int input, std::vector<int> hidden, int output);

}  // namespace fillnet
