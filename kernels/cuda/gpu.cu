#include "kernels/cuda/gpu.cuh"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace fillnet {
namespace {

Owned<cudaEvent_t> make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "create an event");
  return {event, cudaEventDestroy};
}

// Tensor cores multiply bf16 and TF32 from Ampere, compute capability 8.
Precision resolve(Precision wanted, const cudaDeviceProp& card) {
  if (wanted == Precision::automatic) return card.major >= 8 ? Precision::bf16 : Precision::fp32;
  if (wanted != Precision::fp32 && card.major < 8) {
    throw std::runtime_error(std::string(card.name) + " has no " + name_of(wanted) + "; use fp32");
  }
  return wanted;
}

}  // namespace

void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or the next launch would report it again
  throw std::runtime_error(std::string("CUDA failed to ") + what + ": " +
                           cudaGetErrorString(status));
}

bool gpu_is_present() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

std::unique_ptr<Backend> open_gpu(Precision precision) {
  int count = 0;
  check(cudaGetDeviceCount(&count), "find a GPU");
  return std::make_unique<Gpu>(precision);
}

Gpu::Lane::Lane() : reached(make_event(cudaEventDisableTiming)) {
  cudaStream_t created = nullptr;
  check(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking), "create a stream");
  stream = {created, cudaStreamDestroy};
}

void Gpu::Lane::wait_for(const Lane& other) const {
  check(cudaEventRecord(other.reached.get(), other.stream.get()), "record an event");
  check(cudaStreamWaitEvent(stream.get(), other.reached.get(), 0), "wait for an event");
}

Gpu::Gpu(Precision precision) {
  int device = 0;
  cudaDeviceProp card{};
  check(cudaGetDevice(&device), "choose a GPU");
  check(cudaGetDeviceProperties(&card, device), "describe the GPU");
  name_ = card.name;
  precision_ = resolve(precision, card);
}

std::string Gpu::description() const { return "cuda (" + name_ + ", " + name_of(precision_) + ")"; }

cudaStream_t Gpu::side_stream() {
  const Lane& side = sides_[forks_++ % sides_.size()];
  side.wait_for(main_);
  return side.stream.get();
}

void Gpu::join() {
  for (size_t i = 0; i < std::min(forks_, sides_.size()); ++i) main_.wait_for(sides_[i]);
  forks_ = 0;
}

std::shared_ptr<void> Gpu::allocate(size_t bytes) {
  void* data = nullptr;
  check(cudaMalloc(&data, bytes),
        ("find " + std::to_string((bytes >> 20) + 1) + " MB more on the GPU").c_str());
  std::shared_ptr<void> owner(data, cudaFree);
  zero(data, bytes);
  return owner;
}

void Gpu::zero(void* data, size_t bytes) {
  join();
  check(cudaMemsetAsync(data, 0, bytes, stream()), "clear memory");
}

void Gpu::copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                    size_t row_bytes, size_t rows) {
  join();
  // A plain copy is the faster one, and has no limit on the pitch.
  if (rows == 1 || (to_pitch == row_bytes && from_pitch == row_bytes)) {
    check(cudaMemcpyAsync(to, from, rows * row_bytes, cudaMemcpyDefault, stream()), "copy");
  } else {
    check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, row_bytes, rows, cudaMemcpyDefault,
                            stream()),
          "copy");
  }
  check(cudaStreamSynchronize(stream()), "finish its work");
}

Graph Gpu::capture(int, const std::function<void()>& work) {
  join();
  check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeThreadLocal), "begin a capture");
  std::exception_ptr error;
  try {
    work();
    join();
  } catch (...) {
    error = std::current_exception();
  }
  cudaGraph_t captured = nullptr;
  const cudaError_t status = cudaStreamEndCapture(stream(), &captured);
  const Owned<cudaGraph_t> graph(captured, [](cudaGraph_t done) {
    if (done != nullptr) cudaGraphDestroy(done);
  });
  if (error) {
    // The broken capture must not haunt later work.
    static_cast<void>(cudaGetLastError());
    forks_ = 0;
    std::rethrow_exception(error);
  }
  check(status, "end a capture");

  cudaGraphExec_t instance = nullptr;
  check(cudaGraphInstantiate(&instance, graph.get(), 0), "build a graph");
  return [ready = Owned<cudaGraphExec_t>(instance, cudaGraphExecDestroy),
          stream = main_.stream](int times) {
    for (int i = 0; i < times; ++i)
      check(cudaGraphLaunch(ready.get(), stream.get()), "run a graph");
  };
}

double Gpu::seconds_of(const std::function<void()>& work) {
  const auto start = make_event(cudaEventDefault);
  const auto stop = make_event(cudaEventDefault);
  check(cudaEventRecord(start.get(), stream()), "record an event");
  work();
  join();
  check(cudaEventRecord(stop.get(), stream()), "record an event");
  check(cudaEventSynchronize(stop.get()), "finish its work");
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "read a timer");
  return milliseconds * 1e-3;
}

}  // namespace fillnet
