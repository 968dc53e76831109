#include "models/mixture/tiles.hpp"

#include "engine/host_random.hpp"
#include "models/mixture/picture.hpp"

namespace fillnet::mixture {
namespace {

constexpr const char* kTiled = "tiles.side";
constexpr int kSide = 48;
constexpr int kMargin = 12;  // of a tile, which gives context and is not kept
constexpr int kReach = 6;    // how far into a hole one pass is trusted

ImageShape tile_of(ImageShape image) {
  return {std::min(image.height, kSide), std::min(image.width, kSide), image.channels};
}

Schema schema_of(ImageShape image) { return {std::vector<int>(image.values()), image}; }

// Random crops, mirrored at random. A third are taken around a hole, so that training meets the
// holes' shapes however rare they are.
Data random_crops(const Data& data, int count, Random random) {
  const ImageShape image = data.schema.image.value();
  const ImageShape tile = tile_of(image);
  auto generator = host_generator(random);
  const auto random_cell = [&](bool hole) {
    // Of that kind, unless those are too rare to be met by chance.
    size_t cell = generator() % data.values.size();
    for (int i = 0; i < 10'000 && is_hole(data.values[cell]) != hole; ++i)
      cell = generator() % data.values.size();
    return cell;
  };

  Data crops{schema_of(tile)};
  crops.values.resize(static_cast<size_t>(count) * crops.columns());
  for (int i = 0; i < count; ++i) {
    const size_t cell = random_cell(i % 3 == 2);
    const auto pixel = static_cast<int>(cell % data.columns() / image.channels);
    const auto start = [&](int inside, int side, int whole) {
      return std::clamp(inside - static_cast<int>(generator() % side), 0, whole - side);
    };
    const Crop crop{.top = start(pixel / image.width, tile.height, image.height),
                    .left = start(pixel % image.width, tile.width, image.width),
                    .upside_down = generator() % 2 == 0,
                    .mirrored = generator() % 2 == 0};
    cut(data[static_cast<int>(cell / data.columns())], image, crop, crops[i], tile);
  }
  return crops;
}

// Crops overlap, so none can be held out to tell when to stop.
Settings for_crops(Settings settings, const Data& data) {
  const bool fast = settings.effort == Effort::fast;
  const double usual = std::clamp(std::sqrt(static_cast<double>(data.values.size())), 500., 3000.);
  settings.network = Architecture::conv;
  settings.shares = {};  // the first has crops enough
  if (settings.batch == 0) settings.batch = 16;
  if (settings.steps == 0 && settings.epochs == 0)
    settings.steps = static_cast<int>(usual * (fast                              ? 0.7
                                               : settings.effort == Effort::best ? 8
                                                                                 : 2));
  return settings;
}

// Along one side: where a tile starts, and the stretch of the image that is taken from it.
struct Stretch {
  int start, first, last;
};

std::vector<Stretch> stretches(int whole, int side) {
  std::vector<Stretch> all;
  for (int first = 0; first < whole; first = all.back().last) {
    const int start = std::clamp(first - kMargin, 0, std::max(whole - side, 0));
    all.push_back({start, first, start + side >= whole ? whole : start + side - kMargin});
  }
  return all;
}

}  // namespace

bool uses_tiles(const Data& data, const Settings& settings) {
  const int pixels = data.schema.image.value().pixels();
  return uses_unet(data.schema, settings) &&
         (pixels > 128 * 128 || (data.rows() < 200 && pixels >= kSide * kSide));
}

void TiledMixture::start(bool tiled) {
  tiled_ = tiled;
  mixture_.emplace(schema_of(tiled ? tile_of(image_) : image_), device_);
}

std::vector<HeldOutCell> TiledMixture::fit(const Data& data, const Settings& settings,
                                           const Monitor& monitor) {
  start(uses_tiles(data, settings));
  if (!tiled_) return mixture_->fit(data, settings, monitor);
  const int count = settings.effort == Effort::best ? 8192 : 2048;
  mixture_->fit(random_crops(data, count, Random{settings.seed}.fork("crops")),
                for_crops(settings, data), monitor);
  return {};
}

// The inside of a large hole is taken from the image at half its size, where the hole is half as
// large. That leaves a rim, with values on both sides.
void TiledMixture::fill_image(std::span<double> image, ImageShape shape, const Predict& predict) {
  const std::vector<int> deep = holes_beyond(kReach, image, shape);
  if (!deep.empty() && deep.size() < image.size() && shape != shape.halved()) {
    std::vector<double> half = shrink(image, shape);
    fill_image(half, shape.halved(), [&](Data& tiles) { mixture_->fill(tiles); });
    for (const int cell : deep) image[cell] = enlarged_at(cell, half, shape);
  }

  // Each tile sees the image as it was, and none of another tile's fills.
  const ImageShape tile = tile_of(image_);
  const std::vector<double> given(image.begin(), image.end());
  const std::vector<Stretch> across = stretches(shape.width, tile.width);
  const std::vector<Stretch> down = stretches(shape.height, tile.height);
  const size_t count = across.size() * down.size();
  constexpr size_t kTilesAtOnce = 300;
  for (size_t first = 0; first < count; first += kTilesAtOnce) {
    Data tiles{schema_of(tile)};
    tiles.values.resize(std::min(kTilesAtOnce, count - first) * tiles.columns());
    const auto place = [&](int i) {
      return std::pair(down[(first + i) / across.size()], across[(first + i) % across.size()]);
    };
    for (int i = 0; i < tiles.rows(); ++i)
      cut(given, shape, {place(i).first.start, place(i).second.start}, tiles[i], tile);
    predict(tiles);
    for (int i = 0; i < tiles.rows(); ++i) {
      const auto [ys, xs] = place(i);
      for (int y = ys.first; y < ys.last; ++y) {
        std::copy_n(&tiles[i][tile.at(y - ys.start, xs.first - xs.start)],
                    (xs.last - xs.first) * shape.channels, &image[shape.at(y, xs.first)]);
      }
    }
  }
}

void TiledMixture::fill(Data& data) {
  if (!tiled_) return mixture_.value().fill(data);
  for (int row = 0; row < data.rows(); ++row)
    fill_image(data[row], image_, [&](Data& tiles) { mixture_->fill(tiles); });
}

void TiledMixture::draw(Data& data, int index, uint64_t seed) {
  if (!tiled_) return mixture_.value().draw(data, index, seed);
  auto seeds = host_generator({seed});
  for (int row = 0; row < data.rows(); ++row)
    fill_image(data[row], image_, [&](Data& tiles) { mixture_->draw(tiles, index, seeds()); });
}

Tensors TiledMixture::save() const {
  Tensors tensors = mixture_.value().save();
  if (tiled_) tensors[kTiled] = vector_tensor({kSide});
  return tensors;
}

void TiledMixture::load(const Tensors& tensors) {
  start(tensors.contains(kTiled));
  mixture_->load(tensors);
}

}  // namespace fillnet::mixture
