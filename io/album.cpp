#include "io/album.hpp"

#include <numeric>

#include "io/input.hpp"
#include "io/limits.hpp"
#include "io/output.hpp"
#include "io/png.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

namespace fs = std::filesystem;

// 1 for 8 bits and 257 for 16.
double steps_per_unit(const Picture& picture) { return picture.white() / 255.0; }

template <class Decode>
Picture decode_file(const Album::File& file, Decode decode) {
  if (file.name.empty()) return decode(file.bytes);
  return naming_file(file.name, [&] { return decode(file.bytes); });
}

bool is_transparent(const Picture& picture, size_t pixel_start) {
  return picture.has_alpha() && picture.samples[pixel_start + picture.colours()] == 0;
}

ImageShape common_shape(const Album& album) {
  ImageShape shape;
  for (const Album::File& file : album.files) {
    const Picture picture = decode_file(file, decode_png_header);
    if (shape.height == 0) shape = {picture.shape.height, picture.shape.width};
    if (picture.shape.height != shape.height || picture.shape.width != shape.width) {
      fail("{} is {} x {} pixels and {} is {} x {}. The images must be of one size",
           printable(file.name), picture.shape.width, picture.shape.height,
           printable(album.files[0].name), shape.width, shape.height);
    }
    shape.channels = std::max(shape.channels, picture.colours());
  }
  check_image_size(album.files.size(), shape.height, shape.width, shape.channels);
  check_cells(album.files.size(), shape.values());
  return shape;
}

std::string filled_png(const Album::File& file, std::span<const double> row, int channels) {
  Picture picture = decode_file(file, decode_png);
  bool changed = false;
  for (size_t at = 0, cell = 0; cell < row.size(); at += picture.shape.channels, cell += channels) {
    if (!is_transparent(picture, at) || is_hole(row[cell])) continue;
    const auto pixel = row.subspan(cell, channels);
    const double grey = std::accumulate(pixel.begin(), pixel.end(), 0.0) / channels;
    for (int c = 0; c < picture.colours(); ++c) {
      const double value = std::clamp(picture.colours() == channels ? pixel[c] : grey, 0.0, 255.0);
      picture.samples[at + c] = std::lround(value * steps_per_unit(picture));
    }
    picture.samples[at + picture.colours()] = picture.white();
    changed = true;
  }
  return changed ? encode_png(picture) : file.bytes;
}

void write_files(const Album& album, const Frame& filled, const fs::path& folder) {
  const int channels = filled.data.schema.image.value().channels;
  for (int i = 0; i < filled.rows(); ++i) {
    const Album::File& file = album.files[i];
    const fs::path path = folder / (file.name.empty() ? "image.png" : file.name);
    fs::create_directories(path.parent_path());
    write_file(path, filled_png(file, filled.data[i], channels));
  }
}

}  // namespace

Album open_album(const std::string& folder, Notes& notes) {
  Album album;
  size_t others = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    // macOS leaves a "._NAME.png", which is no image, beside each file.
    const std::string name = fold(entry.path().filename().string());
    if (!entry.is_regular_file() || name.starts_with('.')) continue;
    if (name.ends_with(".png")) {
      album.files.push_back({entry.path().lexically_relative(folder)});
    } else {
      ++others;
    }
  }
  if (album.files.empty()) fail("the folder holds no PNG files");
  if (others > 0) notes.push_back(counted(others, "other file") + " left out: only PNGs are read");
  std::ranges::sort(album.files, {}, &Album::File::name);
  for (Album::File& file : album.files) {
    file.bytes = naming_file(file.name, [&] { return read_file(fs::path(folder) / file.name); });
  }
  return album;
}

Frame read_frame(const Album& album, const ReadOptions& options) {
  std::vector<Column> columns{{"pixels"}};
  apply_options(options, columns);
  if (!options.na.empty() || !options.keep.empty() || has_levels(columns[0].role)) {
    fail("the holes of a PNG are its transparent pixels, and the table flags do not apply");
  }
  const ImageShape shape = common_shape(album);
  std::vector<double> values;
  values.reserve(album.files.size() * shape.values());
  for (const Album::File& file : album.files) {
    const Picture picture = decode_file(file, decode_png);
    for (size_t at = 0; at < picture.samples.size(); at += picture.shape.channels) {
      for (int c = 0; c < shape.channels; ++c) {
        const double sample = picture.samples[at + c % picture.colours()];
        values.push_back(is_transparent(picture, at) ? kHole : sample / steps_per_unit(picture));
      }
    }
  }
  return make_frame(std::move(columns), std::move(values), shape);
}

void check_new_folder(const std::string& path) {
  if (is_stream(path)) fail("a folder of images cannot be written to {}", printable(path));
  if (fs::exists(path) && !(fs::is_directory(path) && fs::is_empty(path))) {
    fail("{} exists. Remove it, or name a new folder with -o", printable(path));
  }
  const Draft never_committed(path);
  std::error_code error;
  fs::create_directory(never_committed.path(), error);
  if (error) fail("cannot write {}: {}", printable(path), error.message());
}

void write_album(const Album& album, const Frame& filled, const std::string& path) {
  if (!album.is_folder()) {
    const int channels = filled.data.schema.image.value().channels;
    write_file(path, filled_png(album.files[0], filled.data[0], channels));
    return;
  }
  Draft folder(path);
  write_files(album, filled, folder.path());
  folder.commit();
}

void write_album_draws(const Album& album, int draws, const std::function<Frame(int)>& draw,
                       const std::string& path) {
  Draft folder(path);
  for (int k = 0; k < draws; ++k) {
    write_files(album, draw(k), folder.path() / std::to_string(k + 1));
  }
  folder.commit();
}

}  // namespace fillnet
