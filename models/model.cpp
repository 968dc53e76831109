#include "models/model.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "models/mean.hpp"

namespace fillnet {

void Model::draw(Data&, int, uint64_t) {
  throw std::runtime_error("this method gives one best guess for each hole, and no random draws");
}

const std::vector<std::string>& method_names() {
  static const std::vector<std::string> names{"mean"};
  return names;
}

std::unique_ptr<Model> make_model(const std::string& method, const Schema& schema,
                                  const DeviceOptions&) {
  if (method == "mean") return std::make_unique<Mean>(schema);
  throw std::runtime_error(fmt::format("there is no method called '{}'", method));
}

}  // namespace fillnet
