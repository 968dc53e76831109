// train_gamin, from the outside.
#include <nlohmann/json.hpp>
#include <set>

#include "io/png.hpp"
#include "tests/cli/published_set.hpp"

namespace fillnet::test {
namespace {

const std::string kGamin = "train_gamin --data . --json --quiet ";

TEST_CASE("train_gamin scores three imputations of the last seventh, and draws its sheet") {
  const Shell shell;
  write_set(shell, "train", 600);
  write_set(shell, "t10k", 100);
  const auto run = [&](const std::string& flags) {
    return nlohmann::json::parse(shell.succeeds(kGamin + flags).out);
  };

  const auto mean = run("--method mean --mechanism square --rate 0.85");
  CHECK(mean["hidden_share"] == 0.84);  // all but 4 x 4
  CHECK(mean["rmse"].get<double>() == doctest::Approx(0.5).epsilon(0.05));
  CHECK(mean["top3_rmse"] == mean["mean_image_rmse"]);
  CHECK(mean["whole_accuracy"] == 1);

  const std::string small = "--rate 0.7 --hidden 32 --steps 300 --batch 16 --lr 2e-3 ";
  const auto gamin = run(small + "--sheet s.png");
  CHECK(gamin["rmse"] < 0.25);
  CHECK(gamin["top3_rmse"] < gamin["rmse"]);
  CHECK(gamin["rmse"] < gamin["unranked_rmse"]);
  CHECK(gamin["top_k_accuracy"].size() == 3);
  CHECK(gamin["top_k_accuracy"][0] > 0.9);
  CHECK(decode_png(shell.read("s.png")).shape.height == 7 * (kSide + 2));

  std::set<double> errors;
  for (const char* flags :
       {"", "--variant no-subs", "--variant no-loss", "--variant cond", "--schedule paper",
        "--network conv", "--method gain", "--method misgan"}) {
    CHECK(errors
              .insert(run(std::string("--hidden 16 --steps 3 --images 70 ") + flags)["rmse"]
                          .get<double>())
              .second);
  }
}

// The crop of each photo is grey, and its margin white.
TEST_CASE("train_gamin crops and resizes a folder of faces") {
  const Shell shell;
  constexpr int kWidth = 178;
  constexpr int kHeight = 218;
  Picture photo{{kHeight, kWidth, 3}, std::vector<uint16_t>(size_t{kHeight} * kWidth * 3, 255)};
  for (ptrdiff_t y = 55; y < 55 + 108; ++y)
    std::fill_n(photo.samples.begin() + (y * kWidth + 35) * 3, 108 * 3, 51);
  for (int i = 0; i < 7; ++i) shell.write(fmt::format("{}.PNG", i), encode_png(photo));

  const auto figures =
      nlohmann::json::parse(shell.succeeds(kGamin + "--method mean --sheet sheet").out);
  CHECK(!figures.contains("top_k_accuracy"));
  const Picture sheet = decode_png(shell.read("sheet"));
  REQUIRE(sheet.shape.width == 64 + 2);
  for (const int corner : {0, 63})
    CHECK(sheet.samples[((66 + 1 + corner) * 66 + 1 + corner) * 3] == 51);

  shell.write("7.jpg", "not an image");
  shell.fails(kGamin, 1, "7.jpg cannot be read");
}

TEST_CASE("train_gamin refuses a folder, a rate or a variant that makes no sense") {
  const Shell shell;
  shell.fails(kGamin, 1, "neither MNIST");
  write_set(shell, "train", 100);
  shell.fails(kGamin + "--images 3", 1, "too few images");
  shell.fails(kGamin + "--rate 1", 1, "no observed pixel");
  shell.fails(kGamin + "--rate 0.01 --mechanism square", 1, "nothing is hidden");
  shell.fails(kGamin + "--method gain --network conv", 1, "no convolutional");
  shell.fails(kGamin + "--method gain --variant cond", 2, "--method gamin");
}

}  // namespace
}  // namespace fillnet::test
