// Model files: whole, damaged, newer, and as version 1 wrote them.
#include "api/imputer.hpp"
#include "io/safetensors.hpp"
#include "tests/io/helpers.hpp"

namespace fillnet::test {
namespace {

constexpr DeviceOptions kExact{Device::cpu, Precision::fp32, 1};

std::string small_model() {
  Imputer imputer("mean");
  imputer.fit(parse_dataset("gr\xF6\xDF"
                            "e,c\n1.5,a\n2.5,b\n",
                            {})
                  .frame);
  return imputer.to_bytes();
}

TEST_CASE("tensors and text come back as they were saved") {
  const Tensors tensors{{"a", {{3}, std::vector{1.F, 2.F, 3.F}}},
                        {"b", {{1, 2}, std::vector{0.1, -1e300}}},
                        {"none", {{0}, std::vector<float>{}}}};
  CHECK(decode_safetensors("test", encode_safetensors("test", {}, tensors)).tensors == tensors);
  CHECK(Imputer::from_bytes(small_model()).card().columns[0].name ==
        "gr\xF6\xDF"
        "e");
  CHECK(Imputer::from_bytes(small_model()).to_bytes() == small_model());
}

TEST_CASE("a file that is cut anywhere, or has any byte altered, is refused") {
  const std::string bytes = small_model();
  for (size_t at = 0; at < bytes.size(); ++at) {
    std::string altered = bytes;
    altered[at] ^= 1;
    CHECK_THROWS_AS(Imputer::from_bytes(altered), std::runtime_error);
    CHECK_THROWS_AS(Imputer::from_bytes(bytes.substr(0, at)), std::runtime_error);
  }
}

TEST_CASE("a newer or foreign file is refused by name") {
  const Scratch scratch;
  const auto check = [&](const std::string& bytes, std::string_view reason) {
    write_file(scratch / "m.safetensors", bytes);
    check_refusal([&] { Imputer::load(scratch / "m.safetensors"); }, {"m.safetensors", reason});
  };
  check(replace_all(small_model(), R"("version":"1")", R"("version":"2")"), "version 2");
  check(encode_safetensors("fillnet checkpoint", {}, {}), "not a fillnet model");
  check("a,b\n1,2\n", "not a fillnet model");
  ModelFile file = decode_model(small_model());
  file.card.method = "later";
  check(encode_model(file), "no method called 'later'");
  file.card.columns[1].high = 5;
  check(encode_model(file), "not valid");
}

// Beside each model in the folder is what it once made of the input.
void check_fixtures(const std::filesystem::path& folder, const std::filesystem::path& input) {
  int files = 0;
  for (std::filesystem::path path : std::filesystem::directory_iterator(folder)) {
    if (path.extension() != ".safetensors") continue;
    CAPTURE(path.string());
    ++files;
    Imputer imputer = Imputer::load(path, kExact);
    const ReadOptions options{.known = imputer.card().columns};
    const Dataset given = read_dataset(input, options);
    const Data expected =
        read_dataset(path.replace_extension(input.extension()), options).frame.data;
    const Data filled =
        parse_dataset(written(given, imputer.fill(given.frame, Rounding::none)), options)
            .frame.data;
    REQUIRE(filled.values.size() == expected.values.size());
    for (size_t k = 0; k < expected.values.size(); ++k) {
      CHECK(filled.values[k] == doctest::Approx(expected.values[k]).epsilon(1e-3));
    }
  }
  CHECK(files > 0);
}

TEST_CASE("version 1 files still give the fills that they gave") {
  const std::filesystem::path folder = FILLNET_SOURCE_DIR "/tests/fixtures";
  check_fixtures(folder / "v1", folder / "new.csv");
  check_fixtures(folder / "v1-images", folder / "v1-images/new.npy");
}

}  // namespace
}  // namespace fillnet::test
