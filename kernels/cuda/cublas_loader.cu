#include <dlfcn.h>

#include <stdexcept>
#include <string>

#include "kernels/cuda/cublas.cuh"

namespace fillnet::cuda {

void* find_cublas_function(const char* name) {
  static const std::string file = "libcublasLt.so." + std::to_string(CUBLAS_VER_MAJOR);
  static void* const library = dlopen(file.c_str(), RTLD_LAZY);
  if (library == nullptr)
    throw std::runtime_error("the GPU needs " + file + ", which did not load");
  void* const function = dlsym(library, name);
  if (function == nullptr) throw std::runtime_error(file + " has no function " + name);
  return function;
}

}  // namespace fillnet::cuda
