// Each thread takes whole images, and works through their coarse lines a block at a time.
#include "kernels/convolution.hpp"

#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/product.hpp"

namespace fillnet {
namespace {

// Short runs are copied in whole chunks, which spill into memory that is written next or is spare.
constexpr int kChunk = 16;

// Coarse lines, counted through all the images.
struct Lines {
  int first, last;
};

// A block's patches take a quarter of the L2 cache, unless that leaves too few of them to pay for
// oneDNN's packing of the weights.
int lines_per_block(const Windows& windows, size_t element_bytes) {
  constexpr size_t kBytes = 256 << 10;
  constexpr size_t kLeastPatches = 256;
  const size_t patches = kBytes / (windows.patch().values() * element_bytes);
  return divide_up(static_cast<int>(std::max(patches, kLeastPatches)), windows.coarse.width);
}

// One thread's block of patches, and the fine image that it is at. That has a border of zeros wide
// enough for every window, so no loop has an edge case.
template <class T>
class Patches {
 public:
  explicit Patches(const Windows& windows)
      : w_(windows),
        padded_{
            std::max((w_.coarse.height - 1) * w_.stride + w_.height, w_.fine.height + w_.padding),
            std::max((w_.coarse.width - 1) * w_.stride + w_.width, w_.fine.width + w_.padding),
            w_.fine.channels},
        block_lines_(lines_per_block(w_, sizeof(T))) {
    const Shape block{1, block_lines_ * w_.coarse.width, w_.patch().values()};
    constexpr size_t kCacheLine = 64;
    const auto room = reinterpret_cast<uintptr_t>(
        cpu::scratch<T>(block.size() + padded_.values() + 2 * kChunk + kCacheLine));
    block_ = {block, reinterpret_cast<T*>(round_up(room, kCacheLine))};  // NOLINT(*-int-to-ptr)
    image_ = block_.data + block.size() + kChunk;
    clear_image();
  }

  // Calls body(lines, their patches, their rows of by_pixel(coarse)) for the images of a range.
  template <class Body>
  void for_each_block(int first, int last, Operand coarse, const Body& body) const {
    const int end = last * w_.coarse.height;
    const int count = end - first * w_.coarse.height;
    const int size = divide_up(count, divide_up(count, block_lines_));
    for (int line = end - count; line < end; line += size) {
      const Lines lines{line, std::min(line + size, end)};
      const int rows = (lines.last - line) * w_.coarse.width;
      cpu::with_type(by_pixel(coarse, w_.coarse.channels), [&](auto pixels) {
        body(lines, Operand(block_.with_rows(rows)),
             Operand(pixels.slice(line * w_.coarse.width, rows)));
      });
    }
  }

  void gather(Matrix<T> fine, Lines lines) const {
    cpu::vectorised([&] {
      for (int line = lines.first; line < lines.last; ++line) {
        const int y = line % w_.coarse.height;
        for (int i = 0; y == 0 && i < w_.fine.height; ++i) {
          std::memcpy(inside(i), fine[line / w_.coarse.height] + w_.fine.at(i, 0),
                      w_.fine.at(1, 0) * sizeof(T));
        }
        for_each_run(line - lines.first, y, [](T* patch, const T* image, int count) {
          for (int j = 0; j < count; j += kChunk)
            std::memcpy(patch + j, image + j, kChunk * sizeof(T));
        });
      }
    });
  }

  // Calls finish(image, y, sums) for each line of each fine image that these patches complete.
  template <class Finish>
  void scatter(Lines lines, const Finish& finish) const {
    cpu::vectorised([&] {
      for (int line = lines.first; line < lines.last; ++line) {
        const int y = line % w_.coarse.height;
        for_each_run(line - lines.first, y, [](const T* patch, T* image, int count) {
#pragma omp simd
          for (int j = 0; j < count; ++j) image[j] += patch[j];
        });
        if (y + 1 < w_.coarse.height) continue;
        for (int i = 0; i < w_.fine.height; ++i) finish(line / w_.coarse.height, i, inside(i));
        clear_image();
      }
    });
  }

 private:
  T* inside(int y) const { return image_ + padded_.at(y + w_.padding, w_.padding); }
  void clear_image() const { std::memset(image_, 0, padded_.values() * sizeof(T)); }

  // A line of a window is one run of memory, in its patch and in the image alike.
  template <class Visit>
  void for_each_run(int line_in_block, int y, const Visit& visit) const {
    const int run = w_.patch().at(1, 0);
    const int across = w_.coarse.width;
    const int down = w_.height;
    const ptrdiff_t next_patch = block_.stride();
    const ptrdiff_t next_window = padded_.at(0, w_.stride);
    const ptrdiff_t next_line = padded_.at(1, 0);
    T* patch = block_[line_in_block * across];
    T* window = image_ + padded_.at(y * w_.stride, 0);
    for (int x = 0; x < across; ++x, patch += next_patch, window += next_window) {
      for (ptrdiff_t i = 0; i < down; ++i) visit(patch + i * run, window + i * next_line, run);
    }
  }

  Windows w_;
  ImageShape padded_;
  int block_lines_;
  Matrix<T> block_;
  T* image_;
};

void multiply(const Matmul& product) {
  const Operand& output = product.output;
  cpu::multiply_block(product, {0, 0, output.rows, 0, output.cols}, output.data, output.stride());
}

int threads_for(Share share, const Windows& windows, int images) {
  return std::min(images, cpu::threads_for(share, images * windows.multiply_adds() / 32));
}

}  // namespace

void run_on_cpu(const Convolve& k, Share share) {
  const int images = k.fine.rows;
  cpu::in_parallel(threads_for(share, k.windows, images), images, [&](int first, int last) {
    cpu::with_type(k.fine, [&]<class T>(Matrix<T> fine) {
      const Patches<T> patches(k.windows);
      patches.for_each_block(first, last, k.coarse, [&](Lines lines, Operand p, Operand c) {
        patches.gather(fine, lines);
        multiply({.a = p, .b = k.weights, .bias = k.bias, .output = c});
      });
    });
  });
}

void run_on_cpu(const ConvolveBack& k, Share share) {
  const int images = k.fine.rows;
  const ImageShape size = k.windows.fine;
  const int count = size.at(1, 0);
  cpu::in_parallel(threads_for(share, k.windows, images), images, [&](int first, int last) {
    const Patches<float> patches(k.windows);
    patches.for_each_block(first, last, k.coarse, [&](Lines lines, Operand p, Operand c) {
      multiply({.a = c, .b = k.weights, .transpose_b = true, .output = p});
      cpu::with_type(k.fine, [&](auto fine) {
        patches.scatter(lines, [&](int image, int y, float* sums) {
          auto* const to = fine[image] + size.at(y, 0);
          for (int j = 0; k.bias && j < count; j += size.channels) {
            for (int channel = 0; channel < size.channels; ++channel)
              sums[j + channel] += k.bias.data[channel];
          }
          cpu::with_constant(k.add_to_fine, [&](auto add) {
#pragma omp simd
            for (int j = 0; j < count; ++j) to[j] = add ? sums[j] + to[j] : sums[j];
          });
        });
      });
    });
  });
}

// The first thread's images are summed in the gradients themselves, and the others' beside them.
void run_on_cpu(const ConvolveWeights& k, Share share) {
  struct Sum {
    float value;  // a type of its own, for scratch space of its own
  };
  const int images = k.fine.rows;
  const int parts = threads_for(share, k.windows, images);
  const size_t size = k.gradients.size();
  auto* const others = reinterpret_cast<float*>(cpu::scratch<Sum>((parts - 1) * size));

  cpu::in_parallel(parts, parts, [&](int first_part, int last_part) {
    cpu::with_type(k.fine, [&]<class T>(Matrix<T> fine) {
      const Patches<T> patches(k.windows);
      for (int part = first_part; part < last_part; ++part) {
        const Matrix<float> sums{k.gradients.shape(),
                                 part == 0 ? k.gradients.data : others + (part - 1) * size};
        bool add = part == 0 && k.add_to_gradients;
        const auto add_block = [&](Lines lines, Operand p, Operand c) {
          patches.gather(fine, lines);
          multiply({.a = p, .transpose_a = true, .b = c, .add_to_output = add, .output = sums});
          add = true;
        };
        patches.for_each_block(images * part / parts, images * (part + 1) / parts, k.coarse,
                               add_block);
      }
    });
  });
  if (parts == 1) return;
  cpu::for_each_span(share, k.gradients, [&](cpu::Span span) {
    float* const sums = k.gradients.data + span.in_matrix;
    for (int part = 1; part < parts; ++part) {
      const float* const other = others + (part - 1) * size + span.in_matrix;
#pragma omp simd
      for (int i = 0; i < span.size; ++i) sums[i] += other[i];
    }
  });
}

}  // namespace fillnet
