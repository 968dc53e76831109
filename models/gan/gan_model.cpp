#include "models/gan/gan_model.hpp"

#include <fmt/format.h>

#include "engine/host_random.hpp"
#include "models/questions.hpp"
#include "models/rows.hpp"

namespace fillnet::gan {
namespace {

// Roughly, of the imputer. It decides only whether a GPU is worth starting.
double weight_count(const Design& design, const Features& features) {
  return 3. * design.imputer.front() * std::max(design.imputer.front(), features.count());
}

}  // namespace

std::vector<HeldOutCell> GanModel::fit(const Data& data, const Settings& settings,
                                       const Monitor& monitor) {
  return fit(data, settings, monitor, choose_recipe);
}

std::vector<HeldOutCell> GanModel::fit(const Data& data, const Settings& settings,
                                       const Monitor& monitor, const RecipeMaker& make_recipe) {
  constexpr int kMostHeldOut = 500;
  constexpr int kMostFeatures = 256 * 256 * 3;
  if (Encoding::features_of(schema_) > kMostFeatures) {
    throw std::runtime_error(
        "this method takes images of up to 256 x 256 x 3 values, and rows of as many. mixture "
        "takes larger ones");
  }
  gan_.reset();
  recipe_ = make_recipe(method_, features_.emplace(data), data.rows(), settings);
  stream_.emplace(device_, 20 * weight_count(recipe_.design, *features_) * recipe_.main.steps *
                               recipe_.main.batch * recipe_.design.candidates);

  const Random random{settings.seed};
  const RowSplit split = split_rows(first_rows(data.rows()), recipe_.held_out_share, kMostHeldOut,
                                    random.fork("split"));
  const TrainingSet set(*stream_, *features_, data, split.training);
  build(random, set.means);
  Trainer trainer(*stream_, monitor, random);
  for (const Stage& stage : gan_->stages(set)) trainer.train(stage);
  return try_on(data, split.validation, random.fork("trials"));
}

// Every pass outside training has this many rows of data, so a row gets the same sums in the same
// order alone as among others.
int GanModel::fill_rows() const {
  const int most_fills = std::clamp((1 << 20) / features_->count(), 1, 640);
  return std::max(most_fills / recipe_.design.candidates, 1);
}

void GanModel::build(Random random, std::vector<float> mean_row) {
  const Workshop& shop =
      workshop_.emplace(Workshop{*stream_, *features_, recipe_, random, std::move(mean_row)});
  const auto make = method_ == Method::gamin  ? make_gamin
                    : method_ == Method::gain ? make_gain
                                              : make_misgan;
  gan_ = make(shop, fill_rows() * recipe_.design.candidates);
}

// A row's noise follows from the source and the row's key.
void GanModel::fill_by(Data& data, int ways, Random random, const Key& key_of,
                       const Chooser& choose) {
  const int size = fill_rows();
  const size_t width = features_->count();
  const size_t cells = features_->cells();
  const Batch batch(*stream_, *features_, size);
  std::vector<float> values(size * width);
  std::vector<float> masks(size * cells);
  std::vector<uint32_t> keys(size);
  std::vector<float> chosen(width);

  const std::vector<int> rows = incomplete_rows(data);
  for (size_t first = 0; first < rows.size(); first += size) {
    const auto some = std::span(rows).subspan(first, std::min<size_t>(size, rows.size() - first));
    for (size_t i = 0; i < some.size(); ++i) {
      features_->encode(data[some[i]], &values[i * width]);
      features_->encode_mask(data[some[i]], &masks[i * cells]);
      keys[i] = key_of(some[i]);
    }
    upload<float>(*stream_, values, batch.values);
    upload<float>(*stream_, masks, batch.cell_mask);
    batch.spread(batch.cell_mask, batch.mask);

    const Fills fills = gan_->impute(batch, ways, {random, keys});
    const std::vector<float> features = download(*stream_, fills.rows);
    const std::vector<float> work = download(*stream_, fills.work);
    const std::vector<float> confidence = download(*stream_, fills.confidence);
    for (size_t i = 0; i < some.size(); ++i) {
      const auto own = [&](const std::vector<float>& all) {
        return std::span(all).subspan(i * all.size() / size, all.size() / size);
      };
      choose({own(features), own(work), own(confidence)}, chosen);
      features_->fill_holes(chosen, data[some[i]]);
    }
  }
}

void GanModel::fill(Data& data) {
  const int ways = recipe_.design.candidates;
  const auto hash_of = [&](int row) {
    Random hash;
    for (const double value : data[row])
      hash = hash.fork(is_hole(value) ? 1 : to_bits(static_cast<float>(value)));
    return hash.purpose;
  };
  fill_by(data, ways, {}, hash_of, [&](const Ways& all, std::span<float> mean) {
    std::ranges::fill(mean, 0);
    for (int i = 0; i < ways; ++i) {
      const float weight =
          all.confidence.empty() ? 1.f / static_cast<float>(ways) : all.confidence[i];
      for (size_t j = 0; j < mean.size(); ++j)
        mean[j] += weight * all.features[i * mean.size() + j];
    }
  });
}

void GanModel::draw(Data& data, int index, uint64_t seed) {
  if (method_ != Method::gamin) return draw_unranked(data, index, seed);
  const int ways = recipe_.design.candidates;
  if (index >= ways) {
    throw std::runtime_error(fmt::format(
        "this GAMIN ranks {} candidates, and has no more draws. Train it with a larger -m", ways));
  }
  fill_by(data, ways, {seed}, std::identity{}, [&](const Ways& all, std::span<float> chosen) {
    std::vector<int> ranking = first_rows(ways);
    std::ranges::stable_sort(ranking, {}, [&](int i) { return all.work[i]; });
    std::copy_n(&all.features[ranking[index] * chosen.size()], chosen.size(), chosen.begin());
  });
}

void GanModel::draw_unranked(Data& data, int index, uint64_t seed) {
  fill_by(data, 1, Random{seed + (uint64_t{1} << 32) * (index + 1)}, std::identity{},
          [](const Ways& only, std::span<float> chosen) {
            std::ranges::copy(only.features, chosen.begin());
          });
}

// Asks for observed cells of these rows, one at a time.
std::vector<HeldOutCell> GanModel::try_on(const Data& data, std::span<const int> rows,
                                          Random random) {
  auto generator = host_generator(random);
  const size_t most = std::clamp(400'000 / data.columns(), 20, 10'000);
  const std::vector<Question> questions = QuestionMaker(data, random).about(rows, most, generator);

  Data asked{data.schema};
  for (const auto& [row, columns, companions] : questions) {
    asked.values.insert(asked.values.end(), data[row].begin(), data[row].end());
    const std::span<double> copy = asked[asked.rows() - 1];
    copy[columns.front()] = kHole;
    for (const int other : companions) copy[other] = kHole;
  }
  fill(asked);

  std::vector<HeldOutCell> cells;
  for (int i = 0; i < asked.rows(); ++i) {
    const int column = questions[i].asked.front();
    cells.push_back({column, data[questions[i].row][column], asked[i][column], kHole});
  }
  return cells;
}

Tensors GanModel::save() const {
  Tensors tensors;
  features_->save(tensors);
  recipe_.design.save(tensors);
  for (const Parameters* network : gan_->saved_networks()) network->save(tensors);
  return tensors;
}

void GanModel::load(const Tensors& tensors) {
  gan_.reset();
  features_.emplace(schema_, tensors);
  recipe_ = {.design = Design::load(tensors)};
  stream_.emplace(
      device_, flops_to_fill(weight_count(recipe_.design, *features_) * recipe_.design.candidates));
  build({});
  for (Parameters* network : gan_->saved_networks()) network->load(tensors);
}

}  // namespace fillnet::gan
