// fillnet's C++ interface. A matrix is row-major doubles, with NaN in its holes.
//
//   std::vector<double> values = ...;
//   fillnet::impute(values, columns);
//
// Bad input throws std::runtime_error, with a message for the user.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#define FILLNET_API __attribute__((visibility("default")))

namespace fillnet {

// These are the command line's flags, and take its words. What is zero or empty follows from the
// method and the data's shape.
struct ImputeOptions {
  std::string method = "mixture";
  std::string effort = "normal";
  int epochs = 0;
  int steps = 0;
  int batch = 0;
  std::vector<int> hidden{};
  double learning_rate = 0;
  std::string masks = "copy";
  std::string network{};
  int draws = 0;            // how many multiple imputations to train for; 0 for best guesses
  bool also_draws = false;  // train both for best guesses and for any number of draws
  std::uint64_t seed = 1;

  std::string device = "auto";
  std::string precision = "auto";
  int threads = 0;

  // The columns, from 0, whose numbers are labels and not amounts.
  std::vector<std::size_t> categories{};

  // Whether whole numbers stay whole, and a column of ten or fewer values gets only those.
  bool round = true;

  // Called with the share of the training that is done. It may throw to end the training.
  std::function<void(double)> on_progress{};
};

// Learns from one matrix, and fills it or others with the same columns. Only holes change, and a
// column that had no value in training keeps its holes. Use an object from one thread at a time.
class FILLNET_API MatrixImputer {
 public:
  explicit MatrixImputer(ImputeOptions options = {});
  MatrixImputer(MatrixImputer&&) noexcept;
  MatrixImputer& operator=(MatrixImputer&&) noexcept;
  ~MatrixImputer();

  void fit(std::span<const double> values, std::size_t columns);

  // Writes the best single guess into each hole.
  void fill(std::span<double> values, std::size_t columns);

  // Writes the random draw with this index, from 0, into the holes. For statistics, train with
  // `draws` or `also_draws`: other models' draws are too much alike.
  void sample(std::span<double> values, std::size_t columns, int index);

  // The command line's model files.
  void save(const std::string& path) const;
  static MatrixImputer load(const std::string& path, ImputeOptions options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Trains on the matrix, and fills it.
inline void impute(std::span<double> values, std::size_t columns,
                   const ImputeOptions& options = {}) {
  MatrixImputer imputer(options);
  imputer.fit(values, columns);
  imputer.fill(values, columns);
}

}  // namespace fillnet
