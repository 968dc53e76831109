#include "apps/common/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace fillnet {
namespace {

constexpr int kBarWidth = 20;
constexpr double kTerminalInterval = 0.1;
constexpr double kLogInterval = 10;

std::string describe_time(double seconds) {
  const int64_t whole = std::llround(seconds);
  if (seconds < 10) return fmt::format("{:.1f} s", seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace

ProgressBar::ProgressBar(bool quiet)
    : quiet_(quiet),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      next_print_(on_terminal_ ? 0 : kLogInterval) {}

ProgressBar::~ProgressBar() {
  if (line_is_open_) std::fputc('\n', stderr);
}

void ProgressBar::show(const Progress& progress) {
  const double now = seconds();
  if (device_.empty()) {
    device_ = progress.device;
    first_done_ = progress.done;
    first_seconds_ = now;
  }
  if (now < next_print_ || progress.done <= first_done_) return;
  // A log gets fewer lines the longer the run lasts.
  next_print_ = now + (on_terminal_ ? kTerminalInterval : std::max(kLogInterval, now / 4));
  const double speed = (progress.done - first_done_) / (now - first_seconds_);
  print(progress.done, describe_time(std::max(1 - progress.done, 0.0) / speed) + " left");
}

void ProgressBar::finish() {
  if (device_.empty()) return;
  print(1, describe_time(seconds()));
  if (line_is_open_) std::fputc('\n', stderr);
  line_is_open_ = false;
}

double ProgressBar::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void ProgressBar::print(double done, const std::string& time) {
  if (quiet_) return;
  const auto share = static_cast<int>(100 * done);
  if (!on_terminal_) {
    fmt::print(stderr, "training on {}  {}%  {}\n", device_, share, time);
    return;
  }
  std::string bar;
  for (int k = 0; k < kBarWidth; ++k) bar += k + 1 <= done * kBarWidth ? "━" : "·";
  fmt::print(stderr, "\rtraining on {}  {} {:3}%  {}\x1B[K", device_, bar, share, time);
  line_is_open_ = true;
}

}  // namespace fillnet
