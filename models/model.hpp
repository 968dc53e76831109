// What every imputation method offers.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/monitor.hpp"
#include "engine/tensors.hpp"
#include "kernels/options.hpp"
#include "missingness/data.hpp"

namespace fillnet {

enum class Effort { fast, normal, best };

// How the mixture method hides cells in training: as other rows have them missing, as imputeLM's
// missingness predictor says, or only at random.
enum class Masks { copy, learned, random };

// The networks of a method that has both kinds: fully connected, or convolutional.
enum class Architecture { automatic, mlp, conv };

// Data that is too large for memory is dealt into shares, each a uniform sample of its rows.
struct Shares {
  int count = 1;
  int rows = 0;  // in all of them, if there are several

  // These read the data again. The second gives every row once, a piece at a time.
  std::function<Data(int index)> read;
  std::function<void(const std::function<void(const Data&)>&)> for_each_piece;
};

// How a run trains. What is zero or empty follows from the method and the data's shape.
struct Settings {
  Effort effort = Effort::normal;
  int epochs = 0;  // with either of these, each network trains exactly that long,
  int steps = 0;   // on every row and with no validation
  int batch = 0;
  std::vector<int> hidden;
  float learning_rate = 0;
  Masks masks = Masks::copy;
  Architecture network = Architecture::automatic;
  uint64_t seed = 1;
  int draws = 0;  // how many multiple imputations the model is for; 0 for best guesses
  bool also_draws =
      false;  // a model for best guesses may be asked for draws too, as a saved one is

  // The Imputer sets these two.
  Shares shares;  // `fit` is given the first. A method may train on it alone, or use a Feed
  int ranks = 1;  // in the Monitor's team

  // The rows of a batch that one rank works on, and so sizes its buffers for.
  int own_batch(int whole) const { return (whole + ranks - 1) / ranks; }
};

// An observed cell that a network was asked to fill without having trained on it.
struct HeldOutCell {
  int column;
  double truth;
  double guess;
  double quantile;  // where the truth fell in the predicted distribution; NaN if there is none
};

class Model {
 public:
  virtual ~Model() = default;

  // Trains on `data`. Returns cells that it held out in the data's own hole patterns, if any.
  // In a table every column must have an observed cell.
  virtual std::vector<HeldOutCell> fit(const Data& data, const Settings&, const Monitor&) = 0;

  // For each of a table's numbers, the root mean square error that the model itself foresees at
  // these holes, unchecked. Empty, or 0, where it has no opinion.
  virtual std::vector<double> foreseen_errors(const Data&) { return {}; }

  // Replaces each hole by the best single guess. A row's fill depends on that row alone.
  virtual void fill(Data&) = 0;

  // Whether it has learned anything about a pixel that is a hole in every training image.
  virtual bool fills_unseen_pixels() const { return false; }

  // Replaces the holes by the random draw with this index (from 0), if the method can draw.
  virtual bool can_draw() const { return false; }
  virtual void draw(Data&, int index, uint64_t seed);

  // Whether it was trained in a way that makes this many draws too much alike for statistics.
  virtual bool draws_too_alike(int /*count*/) const { return false; }

  // Everything that was learned. `load` takes the place of `fit`, and throws if the tensors do not
  // suit the method and the schema.
  virtual Tensors save() const = 0;
  virtual void load(const Tensors&) = 0;
};

// The first is the default.
const std::vector<std::string>& method_names();

// Whether the method would cut these images into tiles. It can then learn from a single one, of any
// size.
bool works_in_tiles(const std::string& method, const Data& images, const Settings&);

std::unique_ptr<Model> make_model(const std::string& method, const Schema&, const DeviceOptions&);

}  // namespace fillnet
