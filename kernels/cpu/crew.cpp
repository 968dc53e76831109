#include "kernels/cpu/crew.hpp"

#include <omp.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <span>
#include <thread>
#include <vector>

namespace fillnet::cpu {
namespace {

enum class State { idle, offered, taken, dismissed };

// Where a caller and one helper meet.
struct alignas(64) Seat {
  std::atomic<State> state = State::idle;
  const std::function<void(int)>* job = nullptr;

  void set(State next) {
    state = next;
    state.notify_all();
  }

  void take_if_offered(int part) {
    State expected = State::offered;
    if (state != expected || !state.compare_exchange_strong(expected, State::taken)) return;
    (*job)(part);
    set(State::idle);
  }

  // Most waits are far shorter than a sleep. Longer ones give way to any other thread that can run.
  void wait_while(State unwanted) const {
    using namespace std::chrono_literals;
    using Clock = std::chrono::steady_clock;
    if (state != unwanted) return;
    for (const auto start = Clock::now(); state == unwanted;) {
      const auto waited = Clock::now() - start;
      if (waited > 1ms) return state.wait(unwanted);
      if (waited > 50us) std::this_thread::yield();
    }
  }
};

void help(const std::shared_ptr<Seat>& seat, int part) {
  while (seat->state != State::dismissed) {
    seat->wait_while(seat->state == State::taken ? State::taken : State::idle);
    seat->take_if_offered(part);
  }
}

// Helpers are detached, so that a forked process, which has lost them, still works and ends.
struct Crew {
  ~Crew() {
    for (const auto& seat : seats) seat->set(State::dismissed);
  }

  void grow_to(int helpers) {
    const auto before = static_cast<int>(seats.size());
    if (before >= helpers) return;
    while (std::ssize(seats) < helpers) seats.push_back(std::make_shared<Seat>());

    // A thread may run where its maker may. So if OpenMP has bound its own, each makes a helper.
    const bool bound = omp_get_proc_bind() != omp_proc_bind_false;
#pragma omp parallel for schedule(static, 1) num_threads(helpers + 1) if (bound)
    for (int part = 0; part <= helpers; ++part) {
      if (part <= before) continue;
      try {
        std::thread(help, seats[part - 1], part).detach();
      } catch (const std::system_error&) {  // with no more threads, the caller does that part
      }
    }
  }

  std::vector<std::shared_ptr<Seat>> seats;
  bool busy = false;
};

}  // namespace

void share_out(int parts, const std::function<void(int)>& job) {
  thread_local Crew crew;
  if (crew.busy) {  // the call comes from inside a job
    for (int part = 0; part < parts; ++part) job(part);
    return;
  }
  crew.grow_to(parts - 1);
  crew.busy = true;
  const std::span seats(crew.seats.data(), parts - 1);
  for (const auto& seat : seats) {
    seat->job = &job;
    seat->set(State::offered);
  }
  job(0);
  for (int part = 1; part < parts; ++part) seats[part - 1]->take_if_offered(part);
  for (const auto& seat : seats) seat->wait_while(State::taken);
  crew.busy = false;
}

}  // namespace fillnet::cpu
