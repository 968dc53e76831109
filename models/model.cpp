#include "models/model.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "models/gan/gan_model.hpp"
#include "models/imputelm.hpp"
#include "models/mean.hpp"
#include "models/mixture/tiles.hpp"
#include "models/vae.hpp"

namespace fillnet {

void Model::draw(Data&, int, uint64_t) {
  throw std::runtime_error("this method gives one best guess for each hole, and no random draws");
}

const std::vector<std::string>& method_names() {
  static const std::vector<std::string> names{"mixture", "imputelm", "dae",    "vae",
                                              "gamin",   "gain",     "misgan", "mean"};
  return names;
}

bool works_in_tiles(const std::string& method, const Data& images, const Settings& settings) {
  return method == "mixture" && mixture::uses_tiles(images, settings);
}

std::unique_ptr<Model> make_model(const std::string& method, const Schema& schema,
                                  const DeviceOptions& device) {
  if (method == "mixture" && schema.image)
    return std::make_unique<mixture::TiledMixture>(schema, device);
  if (method == "mixture") return std::make_unique<mixture::Mixture>(schema, device);
  if (method == "imputelm") return std::make_unique<ImputeLm>(schema, device);
  if (method == "dae") return std::make_unique<Dae>(schema, device);
  if (method == "vae") return std::make_unique<Vae>(schema, device);
  const auto make_gan = [&](gan::Method kind) {
    return std::make_unique<gan::GanModel>(kind, schema, device);
  };
  if (method == "gamin") return make_gan(gan::Method::gamin);
  if (method == "gain") return make_gan(gan::Method::gain);
  if (method == "misgan") return make_gan(gan::Method::misgan);
  if (method == "mean") return std::make_unique<Mean>(schema);
  throw std::runtime_error(fmt::format("there is no method called '{}'", method));
}

}  // namespace fillnet
