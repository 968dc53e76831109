#include "models/gan/design.hpp"

#include <stdexcept>

namespace fillnet::gan {

void Design::save(Tensors& tensors) const {
  tensors["design.generator"] = vector_tensor({generator.begin(), generator.end()});
  tensors["design.imputer"] = vector_tensor({imputer.begin(), imputer.end()});
  tensors["design.counts"] = vector_tensor({is_convolutional ? 1. : 0., 1. * latent,
                                            1. * candidates, 1. * static_cast<int>(substitution)});
  tensors["design.scales"] = vector_tensor({noise, sharpness});
}

Design Design::load(const Tensors& tensors) {
  const auto checked = [](double count, int least, int most) {
    if (count >= least && count <= most) return static_cast<int>(count);
    throw std::runtime_error("the saved networks' design is not valid");
  };
  const auto widths = [&](const std::string& name) {
    std::vector<int> all;
    for (const double width : doubles(tensors, name, shape_of(tensors, name, 1))) {
      all.push_back(checked(width, 1, 1 << 20));
    }
    checked(static_cast<double>(all.size()), 1, 100);
    return all;
  };
  const std::vector<double>& counts = doubles(tensors, "design.counts", {4});
  const std::vector<double>& scales = doubles(tensors, "design.scales", {2});
  return {.is_convolutional = checked(counts[0], 0, 1) == 1,
          .latent = checked(counts[1], 1, 1 << 16),
          .generator = widths("design.generator"),
          .imputer = widths("design.imputer"),
          .candidates = checked(counts[2], 1, 1 << 16),
          .noise = static_cast<float>(scales[0]),
          .substitution = static_cast<Substitution>(checked(counts[3], 0, 2)),
          .sharpness = static_cast<float>(scales[1])};
}

}  // namespace fillnet::gan
