// Training progress on standard error: a bar with the time left on a terminal, and a plain line now
// and then in a log.
#pragma once

#include <chrono>
#include <string>

#include "engine/monitor.hpp"

namespace fillnet {

class ProgressBar {
 public:
  explicit ProgressBar(bool quiet = false);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(const Progress&);

  // Prints the last line, with the time taken. Nothing if there was no training.
  void finish();

 private:
  double seconds() const;
  void print(double done, const std::string& time);

  bool quiet_;
  bool on_terminal_;
  bool line_is_open_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double next_print_;  // in seconds
  std::string device_;

  // The first report. Speed is measured from there, as a resumed run starts part of the way.
  double first_done_ = 0;
  double first_seconds_ = 0;
};

}  // namespace fillnet
