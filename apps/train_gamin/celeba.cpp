#include "apps/train_gamin/celeba.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <filesystem>
#include <memory>

#include "io/text.hpp"

#if __has_include(<stb/stb_image.h>)
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#include <stb/stb_image.h>
#endif

namespace fillnet {
namespace {

constexpr int kCrop = 108;
constexpr int kSide = 64;
constexpr int kColours = 3;

struct Photo {
  int width = 0;
  int height = 0;
  std::unique_ptr<uint8_t, void (*)(void*)> samples{nullptr, std::free};
};

Photo read_photo(const std::string& path) {
#ifdef STB_IMAGE_IMPLEMENTATION
  Photo photo;
  photo.samples.reset(stbi_load(path.c_str(), &photo.width, &photo.height, nullptr, kColours));
  if (!photo.samples)
    fail("{} cannot be read as an image: {}", printable(path), stbi_failure_reason());
  return photo;
#else
  fail("{} needs a build with stb_image (the package libstb-dev)", printable(path));
#endif
}

// Takes a line of the crop to one of the result. As in Pillow, the bicubic filter (a = -1/2) is
// widened by the reduction, which keeps fine detail from aliasing.
Eigen::MatrixXd resizing_weights() {
  constexpr double kReduction = 1. * kCrop / kSide;
  Eigen::MatrixXd weights(kSide, kCrop);
  for (int to = 0; to < kSide; ++to) {
    for (int from = 0; from < kCrop; ++from) {
      const double x = std::min(std::abs((from + 0.5) / kReduction - (to + 0.5)), 2.);
      weights(to, from) = x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((2.5 - 0.5 * x) * x - 4) * x + 2;
    }
    weights.row(to) /= weights.row(to).sum();
  }
  return weights;
}

std::vector<std::string> photo_paths(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    const std::string ending = fold(entry.path().extension().string());
    if (ending == ".jpg" || ending == ".jpeg" || ending == ".png") paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

Data read_faces(const std::string& folder, int most) {
  std::vector<std::string> paths = photo_paths(folder);
  if (most > 0) paths.resize(std::min<size_t>(paths.size(), most));
  Data faces{
      {std::vector<int>(size_t{kSide} * kSide * kColours), ImageShape{kSide, kSide, kColours}}};
  faces.values.resize(paths.size() * faces.columns());

  const Eigen::MatrixXd weights = resizing_weights();
  for (int i = 0; i < faces.rows(); ++i) {
    const Photo photo = read_photo(paths[i]);
    if (std::min(photo.width, photo.height) < kCrop) {
      fail("{} is smaller than the {} x {} pixels that a face is cropped to", printable(paths[i]),
           kCrop, kCrop);
    }
    const ptrdiff_t corner =
        ptrdiff_t{photo.height - kCrop} / 2 * photo.width + (photo.width - kCrop) / 2;
    for (int colour = 0; colour < kColours; ++colour) {
      const Eigen::MatrixXd crop =
          Eigen::MatrixXd::NullaryExpr(kCrop, kCrop, [&](Eigen::Index y, Eigen::Index x) {
            return photo.samples.get()[(corner + y * photo.width + x) * kColours + colour] / 255.;
          });
      const Eigen::MatrixXd face = weights * crop * weights.transpose();
      for (int pixel = 0; pixel < kSide * kSide; ++pixel) {
        faces[i][pixel * kColours + colour] =
            std::clamp(face(pixel / kSide, pixel % kSide), 0., 1.);
      }
    }
  }
  return faces;
}

}  // namespace fillnet
