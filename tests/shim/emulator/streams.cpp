// Streams, events and graphs. Work runs as late as CUDA allows: only when the host, or another
// stream, has to wait for it. So a missing wait reads stale data every time, and not once in a
// while.
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "tests/shim/emulator/emulator.hpp"

namespace emulator {
namespace {

struct Queue;

// The point that a queue reaches after `count` tasks.
struct Mark {
  std::weak_ptr<Queue> queue;
  size_t count = 0;
};

struct Queue {
  struct Task {
    Mark after;
    std::function<void()> work;
  };

  // A dry run only follows the waits.
  void run_to(size_t count, bool dry = false) {
    while (done < count) {
      const Task& task = tasks[done++];
      if (const auto other = task.after.queue.lock()) other->run_to(task.after.count, dry);
      if (task.work && !dry) task.work();
    }
  }
  void finish() { run_to(tasks.size()); }

  std::vector<Task> tasks;
  size_t done = 0;
  bool is_captured = false;
};

// A queue for each stream that took part in the capture, the origin's first.
using Queues = std::vector<std::shared_ptr<Queue>>;

void replay(const Queues& graph, bool dry) {
  for (const auto& queue : graph) queue->done = 0;
  graph[0]->run_to(graph[0]->tasks.size(), dry);
}

std::set<cudaStream_t> streams;
Queues capture;

}  // namespace
}  // namespace emulator

// The runtime's handles point to these.
struct CUstream_st {
  void join_capture() {
    captured = emulator::capture.emplace_back(std::make_shared<emulator::Queue>());
    captured->is_captured = true;
  }

  std::shared_ptr<emulator::Queue> live = std::make_shared<emulator::Queue>();
  std::shared_ptr<emulator::Queue> captured;
};
struct CUevent_st {
  emulator::Mark mark;
};
struct CUgraph_st {
  emulator::Queues queues;
};
struct CUgraphExec_st : CUgraph_st {};

namespace emulator {
namespace {

const std::shared_ptr<Queue>& queue_of(cudaStream_t stream) {
  if (!streams.contains(stream)) fail("work went to the default stream, which no graph captures");
  if (is_capturing() && !stream->captured) fail("work went to a stream outside the capture");
  return stream->captured ? stream->captured : stream->live;
}

template <class Handle>
cudaError_t destroy(Handle* handle) {
  delete handle;
  return cudaSuccess;
}

}  // namespace

void enqueue(cudaStream_t stream, std::function<void()> work) {
  queue_of(stream)->tasks.push_back({{}, std::move(work)});
}

bool is_capturing() { return !capture.empty(); }

void finish_all_streams() {
  for (cudaStream_t stream : streams) stream->live->finish();
}

}  // namespace emulator

using emulator::capture;
using emulator::destroy;
using emulator::queue_of;
using emulator::streams;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the names are NVIDIA's.

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  *stream = *streams.insert(new CUstream_st).first;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  stream->live->finish();
  streams.erase(stream);
  return destroy(stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  if (emulator::is_capturing()) return cudaErrorStreamCaptureUnsupported;
  queue_of(stream)->finish();
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) { return destroy(event); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  event->mark = {queue_of(stream), queue_of(stream)->tasks.size()};
  return cudaSuccess;
}

// Waiting for an event of a capture draws the stream into that capture.
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  const auto source = event->mark.queue.lock();
  if (source && source->is_captured != emulator::is_capturing())
    return cudaErrorStreamCaptureIsolation;
  if (emulator::is_capturing() && !stream->captured) stream->join_capture();
  queue_of(stream)->tasks.push_back({event->mark, {}});
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  if (emulator::is_capturing()) return cudaErrorStreamCaptureUnsupported;
  if (const auto queue = event->mark.queue.lock()) queue->run_to(event->mark.count);
  return cudaSuccess;
}

// The emulator's speed says nothing about a GPU's.
cudaError_t cudaEventElapsedTime(float*, cudaEvent_t, cudaEvent_t) { return cudaErrorNotSupported; }

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
  if (emulator::is_capturing()) return cudaErrorIllegalState;
  stream->join_capture();
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  *graph = nullptr;
  if (!emulator::is_capturing() || stream->captured != capture[0]) {
    return cudaErrorStreamCaptureUnmatched;
  }
  const emulator::Queues queues = std::exchange(capture, {});
  for (cudaStream_t each : streams) each->captured.reset();

  emulator::replay(queues, true);
  for (const auto& queue : queues) {
    if (queue->done < queue->tasks.size()) return cudaErrorStreamCaptureUnjoined;
  }
  *graph = new CUgraph_st{queues};
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroy(graph); }

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* instance, cudaGraph_t graph, unsigned long long) {
  *instance = new CUgraphExec_st{*graph};
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t instance) { return destroy(instance); }

cudaError_t cudaGraphLaunch(cudaGraphExec_t instance, cudaStream_t stream) {
  emulator::enqueue(stream, [queues = instance->queues] { emulator::replay(queues, false); });
  return cudaSuccess;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
