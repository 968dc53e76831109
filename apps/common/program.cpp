#include "apps/common/program.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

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

}  // namespace

int run_program(const char* name, const std::function<int()>& work) {
  try {
    clean_up_on_signals();
    const int status = work();
    if (std::fflush(stdout) != 0) fail("cannot write to standard output");
    return status;
  } catch (const std::bad_alloc&) {
    fmt::print(stderr,
               "{}: out of memory. Try fewer rows or columns, or a smaller --hidden or --batch\n",
               name);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", name, printable(error.what()));
  }
  return kExitFailure;
}

}  // namespace fillnet
