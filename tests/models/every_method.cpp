// What models/model.hpp promises, for each method in method_names().
#include <algorithm>

#include "models/model.hpp"
#include "tests/devices.hpp"
#include "tests/models/tables.hpp"

namespace fillnet::testing {
namespace {

const Settings kBrief{.steps = 4, .batch = 16, .hidden = {24, 24}};

std::unique_ptr<Model> briefly_trained(const std::string& method, const Data& data,
                                       const DeviceOptions& options, const Monitor& monitor = {}) {
  std::unique_ptr<Model> model = make_model(method, data.schema, options);
  model->fit(data, kBrief, monitor);
  return model;
}

Data filled_by(Model& model, Data data) {
  model.fill(data);
  return data;
}

TEST_ON_DEVICES("a method fills every hole and nothing else, alike when loaded and row by row") {
  const Data data = with_scattered_holes(related_table(60));
  for (const std::string& method : method_names()) {
    CAPTURE(method);
    const auto model = briefly_trained(method, data, options);
    const Data filled = filled_by(*model, data);
    CHECK(std::ranges::equal(data.values, filled.values, [](double before, double after) {
      return is_hole(before) ? std::isfinite(after) : after == before;
    }));

    const auto loaded = make_model(method, data.schema, options);
    loaded->load(model->save());
    CHECK(loaded->save() == model->save());
    CHECK(filled_by(*loaded, data).values == filled.values);

    for (const int row : {1, 35, 37}) {
      const Data alone{data.schema, {data[row].begin(), data[row].end()}};
      CHECK(std::ranges::equal(filled_by(*loaded, alone).values, filled[row]));
    }
  }
}

TEST_CASE("a method gives the same bytes again, also when resumed from any checkpoint") {
  const Data data = with_scattered_holes(related_table(60));
  const DeviceOptions cpu{Device::cpu};
  for (const std::string& method : method_names()) {
    CAPTURE(method);
    std::vector<Tensors> checkpoints{{}};
    const Monitor saving{
        .on_checkpoint = [&](const Tensors& state) { checkpoints.push_back(state); },
        .checkpoint_seconds = 0};
    const Tensors unbroken = briefly_trained(method, data, cpu, saving)->save();
    for (const Tensors& checkpoint : checkpoints) {
      CHECK(briefly_trained(method, data, cpu, {.resume = checkpoint})->save() == unbroken);
    }
  }
}

TEST_CASE("a method refuses saved tensors that are incomplete, or of another table") {
  const Data data = with_scattered_holes(related_table(60));
  const DeviceOptions cpu{Device::cpu};
  for (const std::string& method : method_names()) {
    CAPTURE(method);
    const Tensors saved = briefly_trained(method, data, cpu)->save();
    CHECK_THROWS(make_model(method, {.levels = {0, 0}}, cpu)->load(saved));
    CHECK_THROWS(make_model(method, data.schema, cpu)->load({}));
  }
  CHECK_THROWS_WITH(make_model("magic", data.schema, cpu), doctest::Contains("magic"));
}

// Both back ends draw the same batches, masks and noise, so only rounding tells the runs apart.
TEST_CASE("gpu: a method's training, replay included, agrees with the CPU's" * on_gpu()) {
  const Data data = with_scattered_holes(related_table(60));
  for (const DeviceOptions& options : precisions_of(Device::cuda)) {
    for (const std::string& method : method_names()) {
      INFO(method, " in ", doctest::String(name_of(options.precision)));
      const auto train = [&](const DeviceOptions& where, std::vector<double>& losses) {
        const Monitor monitor{
            .on_progress = [&](const Progress& now) { losses.push_back(now.loss); }};
        std::vector<double> weights;
        for (const auto& [name, tensor] : briefly_trained(method, data, where, monitor)->save()) {
          const auto* values = std::get_if<std::vector<float>>(&tensor.values);
          if (values != nullptr) weights.insert(weights.end(), values->begin(), values->end());
        }
        return weights;
      };
      std::vector<double> losses;
      std::vector<double> cpu_losses;
      const double limit = drift_in(options.precision);
      CHECK(distance(train(options, losses), train({Device::cpu, Precision::fp32}, cpu_losses)) <
            limit);
      // A Wasserstein critic's loss is a small difference of large sums.
      CHECK(distance(losses, cpu_losses) < (method == "misgan" ? 10 : 1) * limit);
    }
  }
}

}  // namespace
}  // namespace fillnet::testing
