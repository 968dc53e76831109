// The subcommands. main.cpp turns flags into these arguments, and each has a file of its own.
#pragma once

#include <limits>
#include <optional>
#include <string>

#include "io/read_options.hpp"
#include "missingness/ampute.hpp"
#include "models/model.hpp"

namespace fillnet {

struct TrainArguments {
  std::string data;
  std::string output;
  ReadOptions read{.most_rows = 0};
  std::string method = method_names().front();
  Settings settings;
  DeviceOptions device;
  bool resume = false;
  double checkpoint_seconds = Monitor{}.checkpoint_seconds;
  bool quiet = false;

  // The training flags as they were given. A checkpoint suits only a run with the same ones.
  std::string training_flags;

  Team* team = nullptr;  // under mpirun
  bool writes() const { return rank_in(team) == 0; }
};

struct ImputeArguments : TrainArguments {
  std::string model;
  int draws = 0;
  std::string report;
  bool no_round = false;
};

struct AmputeArguments {
  std::string data;
  std::string output;
  ReadOptions read;
  Amputation amputation;
  DeviceOptions device;
  bool quiet = false;
};

struct ScoreArguments {
  std::string truth;
  std::string holes;
  std::string filled;
  ReadOptions read;
  bool json = false;
};

struct InspectArguments {
  std::string file;
  ReadOptions read{.most_rows = 0};
};

struct PoolArguments {
  std::string estimates;
  std::optional<double> df;
};

void run_train(TrainArguments);
void run_impute(ImputeArguments);
void run_ampute(const AmputeArguments&);
void run_score(const ScoreArguments&);
void run_inspect(InspectArguments);
void run_pool(const PoolArguments&);

}  // namespace fillnet
