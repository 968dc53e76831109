#include "io/png.hpp"

#include <png.h>

#include <cstring>
#include <span>

#include "io/limits.hpp"
#include "io/output.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr size_t kChunkName = 4;

// libpng's error handler must not return, and an exception is the C++ way not to.
[[noreturn]] void on_error(png_structp, png_const_charp message) {
  fail("the PNG is damaged: {}", printable(message));
}
void on_warning(png_structp, png_const_charp) {}

void keep_display_chunks(png_structp png) {
  constexpr std::string_view kNames{"gAMA\0cHRM\0sRGB\0iCCP\0pHYs\0eXIf\0", 6 * (kChunkName + 1)};
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS,
                              reinterpret_cast<png_const_bytep>(kNames.data()), 6);
}

class Decoder {
 public:
  explicit Decoder(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, on_error, on_warning)),
        info_(png_create_info_struct(png_)) {}
  ~Decoder() { png_destroy_read_struct(&png_, &info_, nullptr); }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  Picture read_header() {
    png_set_read_fn(png_, &rest_, take_bytes);
    keep_display_chunks(png_);
    png_read_info(png_, info_);
    png_set_expand(png_);
    png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);

    Picture picture{
        .shape{static_cast<int>(png_get_image_height(png_, info_)),
               static_cast<int>(png_get_image_width(png_, info_)), png_get_channels(png_, info_)},
        .bits = png_get_bit_depth(png_, info_)};
    check_image_size(1, picture.shape.height, picture.shape.width, picture.colours());
    png_unknown_chunkp chunks = nullptr;
    const size_t count = png_get_unknown_chunks(png_, info_, &chunks);
    for (const png_unknown_chunk& chunk : std::span(chunks, count)) {
      picture.chunks.emplace_back(chunk.name, chunk.name + kChunkName)
          .append(chunk.data, chunk.data + chunk.size);
    }
    return picture;
  }

  void read_samples(Picture& picture) {
    const size_t line_bytes = png_get_rowbytes(png_, info_);
    std::vector<png_byte> bytes(line_bytes * picture.shape.height);
    std::vector<png_bytep> lines;
    for (size_t at = 0; at < bytes.size(); at += line_bytes) lines.push_back(&bytes[at]);
    png_read_image(png_, lines.data());
    picture.samples.reserve(bytes.size() / (picture.bits / 8));
    for (size_t at = 0; at < bytes.size(); at += picture.bits / 8) {
      picture.samples.push_back(picture.bits == 8 ? bytes[at] : png_get_uint_16(&bytes[at]));
    }
  }

 private:
  static void take_bytes(png_structp png, png_bytep out, size_t size) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (size > rest.size()) png_error(png, "it is cut short");
    std::memcpy(out, rest.data(), size);
    rest.remove_prefix(size);
  }

  std::string_view rest_;
  png_structp png_;
  png_infop info_;
};

class Encoder {
 public:
  Encoder()
      : png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, on_error, on_warning)),
        info_(png_create_info_struct(png_)) {}
  ~Encoder() { png_destroy_write_struct(&png_, &info_); }
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;

  std::string encode(const Picture& picture) {
    std::string file;
    png_set_write_fn(png_, &file, append_bytes, [](png_structp) {});
    png_set_compression_level(png_, 4);  // a third of the default's time, for 1% more bytes
    write_header(picture);
    const size_t line_samples = size_t{1} * picture.shape.width * picture.shape.channels;
    std::vector<png_byte> line;
    for (int y = 0; y < picture.shape.height; ++y) {
      line.clear();
      for (size_t x = 0; x < line_samples; ++x) {
        const uint16_t sample = picture.samples.at(y * line_samples + x);
        if (picture.bits == 16) line.push_back(sample / 256);
        line.push_back(sample % 256);
      }
      png_write_row(png_, line.data());
    }
    png_write_end(png_, nullptr);
    return file;
  }

 private:
  static void append_bytes(png_structp png, png_bytep bytes, size_t size) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(bytes, bytes + size);
  }

  void write_header(const Picture& picture) {
    const int type = (picture.colours() == 3 ? PNG_COLOR_MASK_COLOR : 0) |
                     (picture.has_alpha() ? PNG_COLOR_MASK_ALPHA : 0);
    png_set_IHDR(png_, info_, picture.shape.width, picture.shape.height, picture.bits, type,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png_, info_);
    for (const std::string& chunk : picture.chunks) {
      const auto* name = reinterpret_cast<png_const_bytep>(chunk.data());
      png_write_chunk(png_, name, name + kChunkName, chunk.size() - kChunkName);
    }
  }

  png_structp png_;
  png_infop info_;
};

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

Picture decode_png_header(std::string_view bytes) { return Decoder(bytes).read_header(); }

Picture decode_png(std::string_view bytes) {
  Decoder decoder(bytes);
  Picture picture = decoder.read_header();
  decoder.read_samples(picture);
  return picture;
}

std::string encode_png(const Picture& picture) { return Encoder().encode(picture); }

void write_png(const std::string& path, const Picture& picture) {
  write_file(path, encode_png(picture));
}

}  // namespace fillnet
