#include "apps/common/program.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

#include "apps/common/ranks.hpp"
#include "io/output.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

// A thread of its own takes the signals, since a handler may not lock or remove a folder.
void clean_up_on_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, signal);  // nohup stays in force
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals] {
    int signal = 0;
    sigwait(&signals, &signal);
    Draft::discard_all();
    if (isatty(STDERR_FILENO) != 0) std::fputc('\n', stderr);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    std::raise(signal);
  }).detach();

  std::signal(SIGXFSZ, SIG_IGN);  // a quota is then an error like a full disk
}

void report(const char* name, std::string_view error) {
  const Team* team = joined_ranks();
  if (size_of(team) == 1) return fmt::print(stderr, "{}: {}\n", name, error);
  // An error that every rank meets is then told once, by rank 0, which ends the others.
  if (team->rank > 0) std::this_thread::sleep_for(std::chrono::seconds(2));
  fmt::print(stderr, "{}: rank {}: {}\n", name, team->rank, error);
}

}  // namespace

int run_program(const char* name, const std::function<int()>& work) {
  int status = kExitFailure;
  try {
    clean_up_on_signals();
    const int result = work();
    if (std::fflush(stdout) != 0) fail("cannot write to standard output");
    status = result;
  } catch (const std::bad_alloc&) {
    report(name, "out of memory. Try a smaller --rows-in-memory, --hidden or --batch");
  } catch (const std::exception& error) {
    report(name, printable(error.what()));
  }
  if (Team* team = joined_ranks()) team->leave(status);
  return status;
}

}  // namespace fillnet
