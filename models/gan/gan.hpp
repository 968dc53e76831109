// What GAMIN, GAIN and MisGAN each provide. GanModel does the rest.
#pragma once

#include "kernels/fill.hpp"
#include "kernels/loss.hpp"
#include "kernels/substitute.hpp"
#include "models/gan/workshop.hpp"

namespace fillnet::gan {

// The randomness of one pass through the generators.
struct Noise {
  Random random;

  // Outside training, one for each row of data, which then draws alike wherever it is in a batch.
  std::span<const uint32_t> keys;

  void draw(Stream& stream, Distribution distribution, Operand output) const {
    if (keys.empty()) return stream.run(FillRandom{distribution, random, output});
    const int each = output.rows / static_cast<int>(keys.size());
    for (int row = 0; row < std::ssize(keys); ++row) {
      stream.run(FillRandom{distribution, random.fork(keys[row]), slice(output, row * each, each)});
    }
  }
};

// Several ways to fill each row of a batch, in successive rows.
struct Fills {
  Matrix<const float> rows;  // only the holes' features count
  Matrix<float> work;        // rows of data x ways, if the method ranks them
  Matrix<float> confidence;  // likewise
};

// The gradient of `weight` times the guesses' mean squared error on the observed cells. The values'
// holes are zeros, and so are the masked guesses', which therefore add no error.
inline void observed_error(Stream& stream, Matrix<const float> guesses, Matrix<float> values,
                           Matrix<float> mask, float weight, Matrix<float> gradient,
                           float* row_losses) {
  stream.run(Substitute{.kept = guesses, .mask = mask, .output = gradient});
  stream.run(Mse{gradient, values, weight, gradient, row_losses});
}

class Gan {
 public:
  virtual ~Gan() = default;

  // The stages hold the critics, and whatever else only training needs.
  virtual std::vector<Stage> stages(const TrainingSet&) = 0;

  virtual Fills impute(const Batch&, int ways, const Noise&) = 0;

  // Those that `impute` needs.
  virtual std::vector<Parameters*> saved_networks() = 0;
};

// `most_fills` bounds the rows times the ways of any `impute`. The workshop must outlive the GAN.
std::unique_ptr<Gan> make_gamin(const Workshop&, int most_fills);
std::unique_ptr<Gan> make_gain(const Workshop&, int most_fills);
std::unique_ptr<Gan> make_misgan(const Workshop&, int most_fills);

}  // namespace fillnet::gan
