// train_imputelm, from the outside.
#include <nlohmann/json.hpp>

#include "io/png.hpp"
#include "tests/cli/published_set.hpp"

namespace fillnet::test {
namespace {

const std::string kSmall = "train_imputelm --data . --width 40 --json --quiet ";

TEST_CASE("train_imputelm scores a fill on the hidden pixels, and draws its sheets") {
  const Shell shell;
  write_set(shell, "train", 1000);
  write_set(shell, "t10k", 200);
  const auto run = [&](const std::string& flags) {
    return nlohmann::json::parse(shell.succeeds(kSmall + flags).out);
  };

  const auto mean = run("--mechanism patch --method mean");
  CHECK(mean["hidden_share"] == 0.2);
  CHECK(mean["rmse"].get<double>() == doctest::Approx(0.5).epsilon(0.01));

  const auto imputelm = run("--mechanism fixed-patch --epochs 60 --mask-epochs 100 --sheets s");
  CHECK(imputelm["rmse"] < 0.1);
  CHECK(imputelm["simulated_runs"] == 1);
  CHECK(imputelm["mask_correlation"] > 0.9);
  CHECK(decode_png(shell.read("s.fills.png")).shape.height == 3 * (kSide + 2));
  CHECK(decode_png(shell.read("s.masks.png")).shape.height == 2 * (kSide + 2));
  CHECK(is_png(shell.read("s.weights.png")));

  const std::string mar = "--mechanism mar --method dae --true-masks --incomplete 0.3";
  CHECK(run(mar) == run(mar));
  CHECK(run(mar)["hidden_share"] != run(mar + " --seed 2")["hidden_share"]);
}

TEST_CASE("train_imputelm refuses a folder, a level or a variant that makes no sense") {
  const Shell shell;
  shell.fails(kSmall + "--mechanism mcar", 1, "neither MNIST's files");
  write_set(shell, "train", 100);
  shell.fails(kSmall + "--mechanism qmnar --level 0.5", 1, "a level from 0.1 to 0.3");
  shell.fails(kSmall + "--mechanism mcar --level 0.001", 1, "nothing is hidden");
  shell.fails(kSmall + "--mechanism mcar --incomplete 1", 1, "complete rows");
  shell.fails(kSmall + "--mechanism mcar --true-masks", 2, "--method dae");
  shell.fails(kSmall + "--mechanism mcar --method vae --code 5", 2, "--method imputelm");
  shell.fails(kSmall + "--mechanism mcar --network conv", 1, "no convolutional networks");
}

}  // namespace
}  // namespace fillnet::test
