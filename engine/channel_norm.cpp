#include "engine/channel_norm.hpp"

#include "engine/gradient_use.hpp"
#include "kernels/fill.hpp"
#include "kernels/pixel_sums.hpp"

namespace fillnet {

ChannelNorm::Room::Room(Stream& stream, int max_rows, int channels)
    : sums(stream, {1, max_rows, channels}),
      products(stream, sums),
      total_sums(stream, {1, 1, channels}),
      total_products(stream, total_sums) {}

ChannelNorm::ChannelNorm(Parameters& parameters, const std::string& name, const Design& design,
                         int max_rows)
    : parameters_(parameters),
      design_(design),
      gain_(parameters.declare(name + ".gain", 1, design.channels, Distribution::constant(1))),
      bias_(parameters.declare(name + ".shift", 1, design.channels, Distribution::constant(0))),
      moments_(parameters.stream(), max_rows, design.channels),
      gradient_sums_(parameters.stream(), max_rows, design.channels),
      tangent_sums_(parameters.stream(), design.over_batch ? 0 : max_rows, design.channels),
      mixed_sums_(parameters.stream(), design.over_batch ? 0 : max_rows, design.channels) {
  if (!design.over_batch) return;
  running_means_ = parameters.declare_statistic(name + ".mean", design.channels, 0);
  running_variances_ = parameters.declare_statistic(name + ".variance", design.channels, 1);
}

float ChannelNorm::group_size() const {
  const int pixels = normalised_.cols / design_.channels;
  return static_cast<float>(design_.over_batch ? normalised_.rows * pixels : pixels);
}

ChannelNorm::Sums ChannelNorm::sum(Operand a, Operand b, const Room& room) const {
  Stream& stream = parameters_.stream();
  const Sums each = room.of_images(a.rows);
  stream.run(PixelSums{a, b, each.sums, each.products});
  if (!design_.over_batch) return each;
  stream.run(ColumnSums{.input = each.sums, .sums = room.total_sums});
  stream.run(ColumnSums{.input = each.products, .sums = room.total_products});
  return {room.total_sums, room.total_products};
}

GroupSums ChannelNorm::group_sums(Sums of_groups) const {
  return {of_groups.sums, of_groups.products, fixed_statistics_ ? 0 : 1 / group_size()};
}

void ChannelNorm::forward(Operand input, Operand output, bool training) {
  Stream& stream = parameters_.stream();
  normalised_ = input;
  fixed_statistics_ = design_.over_batch && !training;
  Sums running;
  if (design_.over_batch)
    running = {parameters_.values(running_means_), parameters_.values(running_variances_)};

  const auto [means, variances] = fixed_statistics_ ? running : sum(input, input, moments_);
  if (!fixed_statistics_)
    stream.run(Moments{group_size(), means, variances, running.sums, running.products});
  variances_ = variances;
  stream.run(Normalise{means, variances, parameters_.values(gain_), parameters_.values(bias_),
                       design_.leak, input, output});
}

void ChannelNorm::backward(Operand gradient, Operand input_gradient, bool add_to_input_gradient,
                           WeightGradients how) {
  const Sums sums = sum(gradient, normalised_, gradient_sums_);
  parameters_.stream().run(NormaliseBackward{variances_, parameters_.values(gain_), normalised_,
                                             gradient, group_sums(sums), add_to_input_gradient,
                                             input_gradient});
  if (skips(how)) return;
  gradient_from_rows(parameters_, gain_, sums.products, how);
  gradient_from_rows(parameters_, bias_, sums.sums, how);
}

void ChannelNorm::pass_tangent(Operand tangent, Operand gradient, Operand output,
                               Operand input_gradient) {
  if (design_.over_batch) throw std::logic_error("a gradient penalty cannot pass batch norm");
  Stream& stream = parameters_.stream();
  const Matrix<float> gain = parameters_.values(gain_);
  const GroupSums tangent_sums = group_sums(sum(tangent, normalised_, tangent_sums_));
  stream.run(
      NormaliseBackward{variances_, gain, normalised_, tangent, tangent_sums, false, output});

  const Sums mixed = sum(gradient, tangent, mixed_sums_);
  const Matrix<float> gain_gradients = mixed.sums;  // which nothing else needs
  stream.run(NormaliseSecondOrder{.variances = variances_,
                                  .gain = gain,
                                  .normalised = normalised_,
                                  .d = gradient,
                                  .t = tangent,
                                  .d_sums = group_sums(gradient_sums_.of_images(gradient.rows)),
                                  .t_sums = tangent_sums,
                                  .d_t_sums = mixed.products,
                                  .input_gradient = input_gradient,
                                  .gain_gradients = gain_gradients});
  gradient_from_rows(parameters_, gain_, gain_gradients, store_gradients());
  stream.run(FillRandom{Distribution::constant(0), {}, parameters_.gradients(bias_)});
}

}  // namespace fillnet
