#include "models/mixture/learned_masks.hpp"

#include "models/missingness_predictor.hpp"
#include "models/rows.hpp"

namespace fillnet::mixture {

Buffer<float> learn_keep_chances(Trainer& trainer, const Data& data, const Layout& layout,
                                 const Settings& settings, double share) {
  Stream& stream = trainer.stream();
  const Encoding encoding(data.schema, layout.scaling);
  Recipe recipe = choose_recipe(data, encoding.features(),
                                {.effort = settings.effort, .ranks = settings.ranks});
  recipe.placeholder = Distribution::constant(0);  // as in the rows whose chances are wanted

  // The PDAE should learn from complete rows, but here there need not be any.
  constexpr size_t kEnoughRows = 100;
  const std::vector<int> rows = first_rows(data.rows());
  const std::vector<int> complete = complete_rows(data);
  const RowSplit split =
      split_rows(complete.size() >= kEnoughRows ? complete : rows, recipe.held_out_share,
                 recipe.most_held_out, trainer.random().fork("split"));

  const Buffer<float> features = encoding.upload_features(stream, data, rows);
  MissingnessPredictor predictor(trainer, encoding, recipe);
  predictor.train_encoder(features, split, share / 2);
  predictor.train_predictor(data, incomplete_rows(data), share / 2);

  const std::vector<float> chances = download<float>(stream, predictor.keep_chances(features));
  return upload_rows(stream, rows, layout.cells(), [&](size_t row, float* cells) {
    for (const int column : layout.columns) *cells++ = chances[row * layout.cells() + column];
  });
}

}  // namespace fillnet::mixture
