#include "models/gan/workshop.hpp"

#include <fmt/format.h>

#include "engine/conv_critic.hpp"
#include "engine/conv_generator.hpp"
#include "engine/mlp.hpp"
#include "engine/unet.hpp"
#include "models/recipe.hpp"

namespace fillnet::gan {
namespace {

// Uniform weights within sqrt(6 / inputs) of zero have He's variance, 2 / inputs.
constexpr float kHeScale = 2.449f;

std::unique_ptr<Mlp> make_mlp(const Workshop& shop, Mlp::Design design, bool he) {
  if (he && shop.recipe.starts_well) design.initial_scale = kHeScale;
  return std::make_unique<Mlp>(shop.stream, design, shop.random);
}

// A network that ends in a row, and starts near the mean row.
std::unique_ptr<Mlp> make_row_mlp(const Workshop& shop, const std::string& name, int inputs,
                                  const std::vector<int>& hidden, int rows, bool he) {
  auto network = make_mlp(shop,
                          {.name = name,
                           .widths = layer_widths(inputs, hidden, shop.features.count()),
                           .last = Activation::sigmoid(),
                           .max_rows = rows},
                          he);
  if (!shop.recipe.starts_well || shop.mean_row.empty()) return network;
  std::vector<float> logits;
  for (const float mean : shop.mean_row) {
    const float chance = std::clamp(mean, 0.01f, 0.99f);
    logits.push_back(std::log(chance / (1 - chance)));
  }
  Tensors weights;
  network->parameters().save(weights);
  weights.at(fmt::format("{}.{}.bias", name, hidden.size())).values = logits;
  network->parameters().load(weights);
  return network;
}

ImageShape size_of(const Features& features) {
  if (!features.image())
    throw std::runtime_error("convolutional networks need images, not a table");
  return *features.image();
}

int depth_of(const std::vector<int>& widths) { return static_cast<int>(widths.size()); }

std::unique_ptr<Network> make_conv_generator(const Workshop& shop, const std::string& name,
                                             ImageShape size, int rows) {
  const Design& design = shop.recipe.design;
  return std::make_unique<ConvGenerator>(shop.stream,
                                         ConvGenerator::Design{.name = name,
                                                               .latent = design.latent,
                                                               .image = size,
                                                               .depth = depth_of(design.generator),
                                                               .width = design.generator.front(),
                                                               .max_rows = rows},
                                         shop.random);
}

std::unique_ptr<Network> make_unet(const Workshop& shop, const std::string& name, int rows) {
  const ImageShape size = size_of(shop.features);
  const std::vector<int>& widths = shop.recipe.design.imputer;
  return std::make_unique<UNet>(shop.stream,
                                UNet::Design{.name = name,
                                             .input = size,
                                             .output_channels = size.channels,
                                             .depth = depth_of(widths),
                                             .width = widths.front(),
                                             .max_rows = rows},
                                shop.random);
}

}  // namespace

std::unique_ptr<Network> Workshop::generator(int rows) const {
  if (recipe.design.is_convolutional)
    return make_conv_generator(*this, "generator", size_of(features), rows);
  return make_row_mlp(*this, "generator", recipe.design.latent, recipe.design.generator, rows,
                      true);
}

std::unique_ptr<Network> Workshop::mask_generator(int rows) const {
  if (recipe.design.is_convolutional) {
    const ImageShape size = size_of(features);
    return make_conv_generator(*this, "mask_generator", size.with_channels(1), rows);
  }
  return make_mlp(
      *this,
      {.name = "mask_generator",
       .widths = layer_widths(recipe.design.latent, recipe.design.generator, features.cells()),
       .last = Activation::sigmoid(),
       .max_rows = rows},
      true);
}

// The first layer, or a U-Net's way down, is Eq. 18's h.
std::unique_ptr<Network> Workshop::conditional_generator(int rows) const {
  if (recipe.design.is_convolutional) return make_unet(*this, "generator", rows);
  std::vector<int> hidden = recipe.design.generator;
  hidden.insert(hidden.begin(), recipe.design.latent);
  return make_row_mlp(*this, "generator", features.count(), hidden, rows, true);
}

std::unique_ptr<Network> Workshop::imputer(int rows) const {
  if (recipe.design.is_convolutional) return make_unet(*this, "imputer", rows);
  return make_row_mlp(*this, "imputer", features.count(), recipe.design.imputer, rows, false);
}

std::unique_ptr<Critic> Workshop::critic(const std::string& name, int rows) const {
  if (recipe.design.is_convolutional) {
    return std::make_unique<ConvCritic>(stream,
                                        ConvCritic::Design{.name = name,
                                                           .image = size_of(features),
                                                           .depth = depth_of(recipe.critic),
                                                           .width = recipe.critic.front(),
                                                           .max_rows = rows},
                                        random);
  }
  return make_mlp(
      *this,
      {.name = name, .widths = layer_widths(features.count(), recipe.critic, 1), .max_rows = rows},
      true);
}

std::unique_ptr<Network> Workshop::paired(const std::string& name, const std::vector<int>& hidden,
                                          Activation last, int rows) const {
  return make_mlp(*this,
                  {.name = name,
                   .widths = layer_widths(2 * features.count(), hidden, features.count()),
                   .last = last,
                   .max_rows = rows},
                  true);
}

}  // namespace fillnet::gan
