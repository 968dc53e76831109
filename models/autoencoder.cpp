#include "models/autoencoder.hpp"

#include <fmt/format.h>

#include "kernels/fill.hpp"
#include "models/denoiser.hpp"
#include "models/rows.hpp"

namespace fillnet {

void AutoencoderModel::check_network(const Settings& settings) {
  if (settings.network == Architecture::conv) {
    throw std::runtime_error("this method has no convolutional networks");
  }
}

std::vector<HeldOutCell> AutoencoderModel::fit(const Data& data, const Settings& settings,
                                               const Monitor& monitor) {
  check_network(settings);
  return fit(data, choose_recipe(data, Encoding::features_of(schema_), settings), settings.seed,
             monitor);
}

std::vector<HeldOutCell> AutoencoderModel::fit(const Data& data, const Recipe& recipe,
                                               uint64_t seed, const Monitor& monitor) {
  constexpr size_t kLeastCompleteRows = 20;
  const std::vector<int> complete = complete_rows(data);
  if (complete.size() < kLeastCompleteRows) {
    throw std::runtime_error(
        fmt::format("this method learns from complete rows and needs {}, but there are only {}",
                    kLeastCompleteRows, complete.size()));
  }
  const Random random{seed};
  const RowSplit split =
      split_rows(first_rows(static_cast<int>(complete.size())), recipe.held_out_share,
                 recipe.most_held_out, random.fork("split"));

  encoding_.emplace(schema_, Scaling(data));
  const std::vector<int> network = widths(recipe, encoding().features());
  const Schedule& schedule = recipe.imputer_schedule;
  stream_.emplace(device_, 6 * Mlp::weight_count(network) * schedule.batch *
                               schedule.steps_for(split.training.size()));
  build(network, schedule.batch, random);

  Trainer trainer(stream(), monitor, random);
  const Buffer<float> features = encoding().upload_features(stream(), data, complete);
  train({data, recipe, encoding(), trainer, complete, features, split});

  std::vector<int> held_out;
  for (const int row : split.validation) held_out.push_back(complete[row]);
  const Trial trial = hide_like_the_data(data, held_out, random.fork("trial"));
  Data filled = trial.data;
  fill(filled);
  return held_out_cells(data, trial, filled);
}

// Algorithm 1, lines 39-42.
void AutoencoderModel::fill(Data& data) {
  restore(
      data, [&](Operand input) { return best_guess(input); },
      [&](int row, std::span<float> features) { encoding().decode(features.data(), data[row]); });
}

// Every pass has the same number of rows, so the same sums in the same order give a row the same
// fill alone as among others.
void AutoencoderModel::restore(const Data& data, const std::function<Matrix<float>(Operand)>& pass,
                               const std::function<void(int, std::span<float>)>& use) {
  const size_t width = encoding().features();
  const Buffer<float> features(stream(), {1, kFillRows, encoding().features()});
  const OperandBuffer input(stream(), features);
  std::vector<float> encoded(kFillRows * width);

  const std::vector<int> rows = incomplete_rows(data);
  for (size_t first = 0; first < rows.size(); first += kFillRows) {
    const size_t count = std::min<size_t>(kFillRows, rows.size() - first);
    for (size_t i = 0; i < count; ++i) {
      encoding().encode(data[rows[first + i]], &encoded[i * width]);
    }
    upload<float>(stream(), encoded, features);
    stream().run(Convert{features, input});
    std::vector<float> restored = download(stream(), pass(input));
    for (size_t i = 0; i < count; ++i) use(rows[first + i], {&restored[i * width], width});
  }
}

Tensors AutoencoderModel::save() const {
  Tensors tensors;
  encoding().scaling().save(tensors);
  save_network(tensors);
  return tensors;
}

void AutoencoderModel::load(const Tensors& tensors) {
  encoding_.emplace(schema_, Scaling(schema_, tensors));
  const std::vector<int> network = saved_widths(tensors);
  if (network.front() != encoding().features() || network.back() != encoding().features()) {
    throw std::runtime_error("the saved network does not fit the saved columns");
  }
  stream_.emplace(device_, flops_to_fill(Mlp::weight_count(network)));
  build(network, 1, Random{});
  load_network(tensors);
}

}  // namespace fillnet
