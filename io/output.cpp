#include "io/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <mutex>
#include <random>
#include <set>
#include <utility>

#include "io/text.hpp"

namespace fillnet {
namespace {

namespace fs = std::filesystem;

struct Drafts {
  std::mutex mutex;
  std::set<fs::path> paths;
};

Drafts& drafts() {
  static Drafts all;
  return all;
}

void remove_quietly(const fs::path& path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

// Follows links, so that a rename replaces the file that they lead to.
fs::path resolved(const std::string& path) {
  std::error_code error;
  fs::path full = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) full = path;
  return full.has_filename() ? full : full.parent_path();
}

}  // namespace

Draft::Draft(const std::string& target)
    : target_(resolved(target)),
      path_(target_.parent_path() / fmt::format(".fillnet-{:08x}.part", std::random_device()())) {
  const std::lock_guard lock(drafts().mutex);
  drafts().paths.insert(path_);
}

Draft::~Draft() {
  const std::lock_guard lock(drafts().mutex);
  remove_quietly(path_);
  drafts().paths.erase(path_);
}

void Draft::commit() {
  const std::lock_guard lock(drafts().mutex);
  std::error_code error;
  fs::rename(path_, target_, error);
  if (error) fail("cannot write {}: {}", printable(target_.string()), error.message());
}

void Draft::discard_all() {
  drafts().mutex.lock();
  for (const fs::path& path : drafts().paths) remove_quietly(path);
}

OutputFile::OutputFile(const std::string& path)
    : name_(path), draft_(path), direct_(is_stream(path)) {
  struct stat old {};
  const bool replaces = !direct_ && stat(path.c_str(), &old) == 0;
  if (replaces && S_ISDIR(old.st_mode)) fail("cannot write {}: it is a folder", printable(path));
  if (replaces && access(path.c_str(), W_OK) != 0) refuse();

  if (path == "-") {
    descriptor_ = dup(STDOUT_FILENO);
  } else if (direct_) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_APPEND);
  } else {
    // A private file stays private when it is replaced.
    const mode_t mode = replaces ? old.st_mode & ACCESSPERMS : DEFFILEMODE;
    descriptor_ = open(draft_.path().c_str(), O_WRONLY | O_CREAT | O_EXCL, mode);
  }
  if (descriptor_ < 0) refuse();
  // "T" passes the bytes through. Level 1 is several times as fast as the usual 6.
  stream_ = gzdopen(dup(descriptor_), fold(path).ends_with(".gz") ? "wb1" : "wbT");
}

OutputFile::~OutputFile() {
  gzclose(stream_);
  close(descriptor_);
}

void OutputFile::write(std::string_view bytes) {
  if (gzfwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) refuse();
}

void OutputFile::commit() {
  if (gzclose(std::exchange(stream_, nullptr)) != Z_OK) refuse();
  if (direct_) return;
  if (fsync(descriptor_) != 0) refuse();
  draft_.commit();
}

void OutputFile::refuse() const {
  fail("cannot write {}: {}", printable(name_), std::strerror(errno));
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

bool is_stream(const std::string& path) {
  std::error_code absent;
  // These may lead to a plain file, which is the shell's to replace or to add to.
  const bool is_descriptor = path.starts_with("/dev/std") || path.starts_with("/dev/fd/");
  return path == "-" || is_descriptor || fs::is_other(path, absent);
}

void check_writable(const std::string& path) {
  if (!is_stream(path)) const OutputFile never_committed(path);
}

bool would_overwrite(const std::string& output, const std::string& input) {
  if (is_stream(output)) return false;
  const fs::path source = input == "-" ? "/dev/stdin" : input;
  std::error_code absent;
  for (fs::path path = resolved(output); path.has_relative_path(); path = path.parent_path()) {
    if (fs::equivalent(path, source, absent)) return true;
  }
  return input != "-" && resolved(output) == resolved(input);
}

}  // namespace fillnet
