// Convolution as a gather and a matrix product, with both of its gradients.
//
// Each pixel of a coarse image looks at one window of a fine image. With P the matrix that has a
// row for each window (the patches), and C the coarse images with a row for each pixel:
//
//   Convolve         C = P W + bias
//   ConvolveBack     P = C W', and each fine pixel adds up its places in P, and the bias
//   ConvolveWeights  dW = P' C
//
// The first two are each other's gradient, so the three serve a transposed convolution as well.
// Compute-bound. P is several times the size of the images, so the CPU makes it a block at a time,
// in its cache.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/image_shape.hpp"

namespace fillnet {

// Coarse pixel (y, x) has the window whose corner is (y, x) * stride - padding. Whatever it covers
// outside the fine image is zero, so the two sizes need not fit each other exactly.
struct Windows {
  ImageShape fine;    // with any number of channels
  ImageShape coarse;  // whose channels must suit by_pixel
  int height = 1;
  int width = 1;
  int stride = 1;
  int padding = 0;

  // A patch is laid out as an image. W has a row for each of its values.
  constexpr ImageShape patch() const { return {height, width, fine.channels}; }
  constexpr Shape patches(int images) const {
    return {1, images * coarse.pixels(), patch().values()};
  }
  constexpr double multiply_adds() const { return 1. * patch().values() * coarse.values(); }
};

// All matrices have one member, and a row for each image. Inputs are of the weights' type.
// `scratch` is room for the patches in fp32, which only a GPU needs.
struct Convolve {
  Windows windows;
  Operand fine;
  Operand weights;
  Operand bias;  // optional, of the output's type
  Operand coarse;
  float* scratch = nullptr;
};

struct ConvolveBack {
  Windows windows;
  Operand coarse;
  Operand weights;
  Matrix<const float> bias;  // optional
  bool add_to_fine = false;
  Operand fine;
  float* scratch = nullptr;
};

struct ConvolveWeights {
  Windows windows;
  Operand fine;
  Operand coarse;
  bool add_to_gradients = false;
  Matrix<float> gradients;
  float* scratch = nullptr;
};

void run_on_cpu(const Convolve&, Share);
void run_on_gpu(const Convolve&, Gpu&);
void run_on_cpu(const ConvolveBack&, Share);
void run_on_gpu(const ConvolveBack&, Gpu&);
void run_on_cpu(const ConvolveWeights&, Share);
void run_on_gpu(const ConvolveWeights&, Gpu&);

}  // namespace fillnet
