#include "io/published_set.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <stdexcept>

namespace fillnet {
namespace {

namespace fs = std::filesystem;

// Empty if there is no such file.
std::string find_file(const fs::path& folder, const std::string& name) {
  for (const fs::path& path : {folder / name, folder / (name + ".gz")}) {
    if (fs::is_regular_file(path)) return path.string();
  }
  return {};
}

constexpr double kWhite = 255;

double grey_of(const double* pixel, int channels) {
  if (channels < 3) return pixel[0];
  return 0.2989 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2];  // ITU-R BT.601
}

// In place, as the first part is nearly all of a set.
void make_grey(Data& images) {
  ImageShape& shape = *images.schema.image;
  const size_t pixels = images.values.size() / shape.channels;
  for (size_t i = 0; i < pixels; ++i) {
    images.values[i] = grey_of(&images.values[i * shape.channels], shape.channels);
  }
  images.values.resize(pixels);
  images.schema.levels.resize(images.columns() / shape.channels);
  shape.channels = 1;
}

void append(LabelledImages part, Colours colours, LabelledImages& set) {
  if (!part.images.schema.image) throw std::runtime_error("a file of the data set holds no images");
  if (colours == Colours::made_grey) make_grey(part.images);
  for (double& value : part.images.values) value /= kWhite;
  if (set.labels.empty()) {
    set = std::move(part);
    return;
  }
  if (part.images.schema != set.images.schema) {
    throw std::runtime_error("the files of the data set hold images of different sizes");
  }
  std::vector<double>& values = set.images.values;
  values.insert(values.end(), part.images.values.begin(), part.images.values.end());
  set.labels.insert(set.labels.end(), part.labels.begin(), part.labels.end());
}

std::string mnist_file(const fs::path& folder, const std::string& part) {
  return find_file(folder, part + "-images-idx3-ubyte");
}

std::vector<std::string> cifar_files(const fs::path& folder) {
  std::vector<std::string> paths;
  for (int batch = 1; batch <= 6; ++batch) {
    paths.push_back(
        find_file(folder, batch < 6 ? fmt::format("data_batch_{}.bin", batch) : "test_batch.bin"));
  }
  std::erase(paths, "");
  return paths;
}

}  // namespace

bool holds_published_set(const std::string& folder) {
  return !mnist_file(folder, "train").empty() || !mnist_file(folder, "t10k").empty() ||
         !cifar_files(folder).empty();
}

LabelledImages read_published_set(const std::string& folder, int most, Colours colours) {
  LabelledImages set;
  const auto wants_more = [&] { return most == 0 || set.images.rows() < most; };
  for (const std::string part : {"train", "t10k"}) {
    const std::string images = mnist_file(folder, part);
    const std::string labels = find_file(folder, part + "-labels-idx1-ubyte");
    if (images.empty() || !wants_more()) continue;
    if (labels.empty()) throw std::runtime_error(fmt::format("{} has no labels beside it", images));
    append(read_idx(images, labels), colours, set);
  }
  if (set.labels.empty()) {
    for (const std::string& path : cifar_files(folder)) {
      if (wants_more()) append(read_cifar(path), colours, set);
    }
  }
  if (set.labels.empty()) {
    throw std::runtime_error(
        fmt::format("{} has neither MNIST's files, such as train-images-idx3-ubyte.gz, nor "
                    "CIFAR-10's, such as test_batch.bin",
                    folder));
  }

  if (!wants_more()) {
    set.labels.resize(most);
    set.images.values.resize(static_cast<size_t>(most) * set.images.columns());
    set.images.values.shrink_to_fit();
  }
  return set;
}

}  // namespace fillnet
