// The mixture method for images, which it cuts into tiles where they are few or large.
//
// One photograph is one row, and too little to learn from. But a U-Net treats every place alike, so
// the photograph's crops make a data set of small images.
#pragma once

#include "models/mixture/mixture.hpp"

namespace fillnet::mixture {

// For a U-Net, and images that are too large for it to take whole or too few to teach it.
bool uses_tiles(const Data&, const Settings&);

class TiledMixture : public Model {
 public:
  TiledMixture(const Schema& schema, const DeviceOptions& device)
      : image_(schema.image.value()), device_(device) {}

  std::vector<HeldOutCell> fit(const Data&, const Settings&, const Monitor&) override;
  void fill(Data&) override;
  bool can_draw() const override { return true; }
  void draw(Data&, int index, uint64_t seed) override;
  bool fills_unseen_pixels() const override { return tiled_; }
  Tensors save() const override;
  void load(const Tensors&) override;

 private:
  using Predict = std::function<void(Data& tiles)>;

  void start(bool tiled);
  void fill_image(std::span<double> image, ImageShape, const Predict&);

  ImageShape image_;
  DeviceOptions device_;
  bool tiled_ = false;
  std::optional<Mixture> mixture_;  // of the tiles, or else of the whole images
};

}  // namespace fillnet::mixture
