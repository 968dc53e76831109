#pragma once

#include "apps/common/figures.hpp"
#include "missingness/mechanism.hpp"
#include "models/model.hpp"

namespace fillnet {

// Table 5's. Its "w/o conf" needs no training of its own, so every run reports it.
enum class Variant { none, no_substitution, no_loss, conditional };

struct GaminExperiment {
  std::string data;
  Mechanism mechanism = Mechanism::mcar;
  double rate = 0.9;
  std::string method = "gamin";
  Variant variant = Variant::none;
  bool follows_paper = false;
  Settings settings;
  int images = 0;
  DeviceOptions device;
  std::string sheet;
};

// One run of the paper: make holes, train, impute three times, and score.
Figures run_experiment(const GaminExperiment&, const Monitor&);

}  // namespace fillnet
