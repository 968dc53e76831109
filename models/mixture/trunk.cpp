#include "models/mixture/trunk.hpp"

#include <fmt/format.h>

#include "kernels/interleave.hpp"
#include "kernels/smooth_fill.hpp"

namespace fillnet::mixture {
namespace {

constexpr int kBlocksPerLevel = 4;

UNet::Design unet_design(const Trunk::Design& design, const std::string& name = "") {
  const ImageShape image = design.unet_for.value();
  return {.name = name + ".unet",
          .input = image.with_channels(2 * image.channels),
          .output_channels = 2 * image.channels,
          .depth = design.blocks,
          .width = design.width,
          .last = Activation::none(),
          .max_rows = design.rows,
          .refines = true,
          .last_scale = 0.1f};
}

}  // namespace

Trunk::Trunk(Stream& stream, const std::string& name, const Design& design, Random random)
    : stream_(stream) {
  if (!design.unet_for) {
    mlp_.emplace(stream, name, design, random);
    return;
  }
  unet_.emplace(stream, unet_design(design, name), random);
  const Shape shape{1, design.rows, design.outputs};
  image_ = *design.unet_for;
  pyramids_ = {stream, {1, design.rows, SmoothFill::pyramid_floats(image_)}};
  smooth_logits_ = {stream, {1, design.rows, image_.values()}};
  outputs_ = {stream, shape};
  features_ = {stream, shape};
  gradient_ = {stream, shape};
}

// The head takes two images side by side, which to the U-Net are one with twice the channels.
Matrix<float> Trunk::from_cells(Matrix<const float> shown, const Dropout& dropout) {
  stream_.run(SmoothFill{image_, shown, pyramids_, features_, smooth_logits_});
  stream_.run(Deinterleave{unet_->forward(features_, dropout), smooth_logits_, outputs_});
  return outputs_;
}

void Trunk::backward(WeightGradients how) {
  if (mlp_) return mlp_->backward(how);
  stream_.run(Interleave{.halves = gradient_, .pairs = unet_->output_gradient()});
  unet_->backward(how);
}

Trunk::Design Trunk::design_in(const Layout& layout, const Tensors& tensors,
                               const std::string& name) {
  const auto weights = [&](int block) { return fmt::format("{}.unet.{}.weights", name, block); };
  if (!layout.schema.image || !tensors.contains(weights(0)))
    return {ResidualMlp::design_in(tensors, name)};

  int blocks = 0;
  while (tensors.contains(weights(blocks))) ++blocks;
  const int64_t width = shape_of(tensors, weights(0), 3)[2];
  const Design design{{.inputs = 2 * layout.cells(),
                       .width = static_cast<int>(std::clamp<int64_t>(width, 1, 1 << 12)),
                       .blocks = std::max(blocks / kBlocksPerLevel, 1),
                       .outputs = 2 * layout.cells()},
                      layout.schema.image};

  // Checked before any memory is taken for them.
  const ConvLayers layers = UNet::layers(unet_design(design));
  for (int i = 0; i < std::ssize(layers); ++i) {
    const Windows& windows = layers[i].convolution.windows;
    floats(tensors, weights(i), {1, windows.patch().values(), windows.coarse.channels});
  }
  return design;
}

double Trunk::multiply_adds(const Design& design) {
  return design.unet_for ? UNet::multiply_adds(unet_design(design))
                         : ResidualMlp::weight_count(design);
}

}  // namespace fillnet::mixture
