// What imputeLM, the DAE and the VAE share: they train a network on the complete rows, and fill
// holes by one pass through it.
#pragma once

#include <optional>

#include "models/encoding.hpp"
#include "models/recipe.hpp"

namespace fillnet {

class AutoencoderModel : public Model {
 public:
  AutoencoderModel(Schema schema, const DeviceOptions& device)
      : schema_(std::move(schema)), device_(device) {}

  // Throws if convolutions are asked for.
  static void check_network(const Settings&);

  std::vector<HeldOutCell> fit(const Data&, const Settings&, const Monitor&) override;
  std::vector<HeldOutCell> fit(const Data&, const Recipe&, uint64_t seed, const Monitor&);
  void fill(Data&) override;
  Tensors save() const override;
  void load(const Tensors&) override;

 protected:
  struct Job {
    const Data& data;
    const Recipe& recipe;
    const Encoding& encoding;
    Trainer& trainer;
    const std::vector<int>& complete_rows;
    Matrix<float> complete;  // their features
    const RowSplit& split;   // of those features' rows
  };

  // The network's, from its input to its output.
  virtual std::vector<int> widths(const Recipe&, int features) const = 0;
  virtual std::vector<int> saved_widths(const Tensors&) const = 0;

  // Makes the network, with random weights. The others work on the last one made.
  virtual void build(const std::vector<int>& widths, int batch, Random) = 0;
  virtual void train(const Job&) = 0;
  virtual Matrix<float> best_guess(Operand features) = 0;
  virtual void save_network(Tensors&) const = 0;
  virtual void load_network(const Tensors&) = 0;

  // Sends the incomplete rows through `pass`, with zeros for holes, and each output to `use`.
  void restore(const Data&, const std::function<Matrix<float>(Operand)>& pass,
               const std::function<void(int row, std::span<float> features)>& use);

  Stream& stream() { return stream_.value(); }
  const Encoding& encoding() const { return encoding_.value(); }

 private:
  Schema schema_;
  DeviceOptions device_;
  std::optional<Encoding> encoding_;
  std::optional<Stream> stream_;
};

}  // namespace fillnet
