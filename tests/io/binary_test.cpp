// .npy, IDX, CIFAR-10 and PNG.
#include <numeric>

#include "io/idx.hpp"
#include "io/npy.hpp"
#include "io/png.hpp"
#include "tests/io/helpers.hpp"

namespace fillnet::test {
namespace {

using namespace std::string_literals;
using Values = std::vector<double>;

std::string elements(const Values& values, ElementType type) {
  std::string bytes(values.size() * type.size, '\0');
  for (size_t k = 0; k < values.size(); ++k) store_element(values[k], type, &bytes[k * type.size]);
  return bytes;
}

std::string npy(const Values& values, const std::vector<size_t>& shape,
                ElementType type = {'f', 4}) {
  return npy_header(type, shape) + elements(values, type);
}

TEST_CASE("elements have the bytes that their types define") {
  CHECK(elements({1.5}, {'f', 2}) == "\x00\x3E"s);
  CHECK(elements({1.5}, {'f', 4, true}) == "\x3F\xC0\x00\x00"s);
  CHECK(elements({-2.4, 1e9}, {'i', 2, true}) == "\xFF\xFE\x7F\xFF");
  CHECK(elements({-3, 254.6}, {'u', 1}) == "\x00\xFF"s);
}

TEST_CASE("an .npy of any type comes back with only its holes changed") {
  for (const ElementType type : std::vector<ElementType>{
           {'f', 2}, {'f', 4}, {'f', 8, true}, {'i', 1}, {'u', 2, true}, {'i', 4}, {'u', 8}}) {
    const double hole = type.kind == 'f' ? kHole : 0;
    const Dataset dataset = parse_dataset(npy({1, 2, hole, 4, 5, hole}, {3, 2}, type), {.na{"0"}});
    CHECK(written(dataset) == npy({1, 2, 5, 4, 5, 4}, {3, 2}, type));
  }
}

TEST_CASE("Fortran order, and draws on a new first axis") {
  const auto fortran = [](const Values& values) {
    return replace_all(npy(values, {3, 2}), "False", "True ");
  };
  const Dataset dataset = parse_dataset(fortran({1, kHole, 5, 2, 4, 6}), {});
  CHECK(dataset.frame.data[0][1] == 2);
  CHECK(written(dataset) == fortran({1, 5, 5, 2, 4, 6}));
  CHECK(written_draws(dataset, 2) == npy({1, 2, 5, 4, 5, 6, 1, 2, 5, 4, 5, 6}, {2, 3, 2}));
}

TEST_CASE("images with their channels last or first") {
  Values values(60);
  std::iota(values.begin(), values.end(), 0);
  const Data last = parse_dataset(npy(values, {2, 2, 5, 3}), {}).frame.data;
  const Data first = parse_dataset(npy(values, {2, 3, 2, 5}), {}).frame.data;
  CHECK(last.schema.image == ImageShape{2, 5, 3});
  CHECK(first.schema == last.schema);
  CHECK(last[1][1] == 31);
  CHECK(first[1][1] == 40);

  const Scratch scratch;
  write_npy(last, scratch / "a.npy");
  CHECK(read_file(scratch / "a.npy") == npy(values, {2, 2, 5, 3}));
}

TEST_CASE("bad arrays are refused") {
  const std::string good = npy({1, 2, 3, 4}, {2, 2});
  check_refused(good.substr(0, good.size() - 1), {"cut short"});
  check_refused(good.substr(0, 30), {"cut short"});
  check_refused(good + "x", {"1 byte after"});
  check_refused(replace_all(good, "<f4", "<c8"), {"<c8"});
  check_refused(npy({}, {0, 2}), {"no data"});
  check_refused(npy({1}, {size_t{1} << 40, size_t{1} << 40}), {"cut short"});
  check_refused(npy({1}, {1, 1, 1, 1, 1}), {"5 dimensions"});
  check_refused(replace_all(good, "\x00\x00\x80\x40"s, "\x00\x00\x80\x7F"s),
                {"row 2, column 2", "inf"});
  check_refused(npy(Values(1), {1, 8000, 5001}, {'u', 1}).append(size_t{8000} * 5001 - 1, 0),
                {"40,000,000"});
}

TEST_CASE("IDX and CIFAR-10") {
  const Scratch scratch;
  const std::string images = "\0\0\x08\x03\0\0\0\x02\0\0\0\x01\0\0\0\x02\x01\x02\x00\xFF"s;
  write_file(scratch / "images.gz", images);
  write_file(scratch / "labels", "\0\0\x08\x01\0\0\0\x02\x07\x03"s);
  const LabelledImages mnist = read_idx(scratch / "images.gz", scratch / "labels");
  CHECK(mnist.images.values == Values{1, 2, 0, 255});
  CHECK(mnist.labels == std::vector{7, 3});
  CHECK(written_draws(parse_dataset(images, {.na{"0"}}), 1) ==
        "\0\0\x08\x04\0\0\0\x01\0\0\0\x02\0\0\0\x01\0\0\0\x02\x01\x02\xFF\xFF"s);

  write_file(scratch / "batch",
             "\x06" + std::string(1024, 'r') + std::string(1024, 'g') + std::string(1024, 'b'));
  const LabelledImages cifar = read_cifar(scratch / "batch");
  CHECK(cifar.labels == std::vector{6});
  CHECK(Values(cifar.images.values.begin(), cifar.images.values.begin() + 4) ==
        Values{'r', 'g', 'b', 'r'});
}

TEST_CASE("a folder of PNGs") {
  const Scratch scratch;
  std::filesystem::create_directories(scratch / "in/sub");
  const std::string resolution = "pHYs\0\0\x0B\x13\0\0\x0B\x13\x01"s;
  write_png(scratch / "in/a.png", {{1, 2, 4}, {1, 2, 3, 128, 9, 9, 9, 0}, 8, {resolution}});
  write_png(scratch / "in/b.PNG", {{1, 2, 1}, {10, 200}});
  write_png(scratch / "in/sub/c.png", {{1, 2, 2}, {514, 65535, 7, 0}, 16});
  write_file(scratch / "in/notes.txt", "not an image");

  const Dataset dataset = read_dataset(scratch / "in", {});
  CHECK(same_cells(dataset.frame.data, {{std::vector(6, 0), ImageShape{1, 2, 3}},
                                        {1, 2, 3, kHole, kHole, kHole, 10, 10, 10, 200, 200, 200, 2,
                                         2, 2, kHole, kHole, kHole}}));
  write_filled(dataset, filled_with_highest(dataset.frame), scratch / "out");
  const Picture a = decode_png(read_file(scratch / "out/a.png"));
  CHECK(a.samples == std::vector<uint16_t>{1, 2, 3, 128, 200, 200, 200, 255});
  CHECK(a.chunks == std::vector{resolution});
  CHECK(read_file(scratch / "out/b.PNG") == read_file(scratch / "in/b.PNG"));
  CHECK(decode_png(read_file(scratch / "out/sub/c.png")).samples ==
        std::vector<uint16_t>{514, 65535, 200 * 257, 65535});
  check_refusal([&] { check_output(dataset, scratch / "out", 0); }, {"exists"});

  write_png(scratch / "in/d.png", {{2, 1, 1}, {0, 0}});
  check_refusal([&] { read_dataset(scratch / "in", {}); }, {"d.png", "one size"});
  write_file(scratch / "in/d.png", read_file(scratch / "in/a.png").substr(0, 40));
  check_refusal([&] { read_dataset(scratch / "in", {}); }, {"d.png", "damaged"});
}

}  // namespace
}  // namespace fillnet::test
