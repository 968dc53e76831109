// GAMIN, GAIN or MisGAN as an imputation method. None needs a complete row.
#pragma once

#include "models/gan/gan.hpp"

namespace fillnet::gan {

class GanModel final : public Model {
 public:
  GanModel(Method method, Schema schema, const DeviceOptions& device)
      : method_(method), schema_(std::move(schema)), device_(device) {}

  using RecipeMaker = std::function<Recipe(Method, const Features&, int rows, const Settings&)>;
  std::vector<HeldOutCell> fit(const Data&, const Settings&, const Monitor&) override;
  std::vector<HeldOutCell> fit(const Data&, const Settings&, const Monitor&, const RecipeMaker&);

  // The mean of several fills, which GAMIN weighs by its confidence in them.
  void fill(Data&) override;

  // GAMIN's draws with one seed are the same candidates, the most confident first.
  bool can_draw() const override { return true; }
  void draw(Data&, int index, uint64_t seed) override;
  void draw_unranked(Data&, int index, uint64_t seed);

  Tensors save() const override;
  void load(const Tensors&) override;

 private:
  // The ways to fill one row, on the host.
  struct Ways {
    std::span<const float> features, work, confidence;
  };
  using Key = std::function<uint32_t(int row)>;
  using Chooser = std::function<void(const Ways&, std::span<float> features)>;

  int fill_rows() const;
  void build(Random, std::vector<float> mean_row = {});
  void fill_by(Data&, int ways, Random, const Key&, const Chooser&);
  std::vector<HeldOutCell> try_on(const Data&, std::span<const int> rows, Random);

  Method method_;
  Schema schema_;
  DeviceOptions device_;
  std::optional<Features> features_;
  Recipe recipe_;
  std::optional<Stream> stream_;
  std::optional<Workshop> workshop_;
  std::unique_ptr<Gan> gan_;
};

}  // namespace fillnet::gan
