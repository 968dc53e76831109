// The one card that the emulator has, and its error messages.
#include <cuda_runtime.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the names are NVIDIA's.

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) { return device == 0 ? cudaSuccess : cudaErrorInvalidDevice; }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* card, int) {
  *card = {.name = "emulator"};
  card->major = 9;
  card->multiProcessorCount = 4;
  return cudaSuccess;
}

// Every call reports its own error, and a bad launch ends the program.
cudaError_t cudaGetLastError() { return cudaSuccess; }

const char* cudaGetErrorString(cudaError_t status) {
  switch (status) {
    case cudaErrorMemoryAllocation: return "out of memory";
    case cudaErrorStreamCaptureUnsupported:
      return "operation not permitted when stream is capturing";
    case cudaErrorStreamCaptureUnjoined: return "capturing stream has unjoined work";
    case cudaErrorStreamCaptureIsolation: return "a wait would cross the edge of a capture";
    default: return "invalid call";
  }
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
