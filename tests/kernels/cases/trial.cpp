#include "tests/kernels/cases/trial.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tests/kernels/cases/reference.hpp"

namespace fillnet::testing {
namespace {

constexpr uint64_t kSeed = 0x0123456789abcdef;
constexpr uint32_t kPurpose = 0x9e3779b9;

// SplitMix64's output function.
uint64_t scramble(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

// The last element, where edge cases lie, and then others at random.
At sample(Shape shape, int index) {
  if (index == 0) return {shape.members - 1, shape.rows - 1, shape.cols - 1};
  const auto pick = [&](int axis, int count) {
    return static_cast<int>(scramble(3 * index + axis) % count);
  };
  return {pick(0, shape.members), pick(1, shape.rows), pick(2, shape.cols)};
}

// The NaN that an output starts with has its sign bit set.
bool is_written_hole(double value) { return std::isnan(value) && !std::signbit(value); }

std::vector<Case>& table() {
  static std::vector<Case> cases;
  return cases;
}

}  // namespace

Values Trial::uniform(double low, double high) {
  return [low, high, source = scramble(++sources_)](At at) {
    const uint64_t place = (uint64_t{1} << 52) * at.member + (uint64_t{1} << 26) * at.row + at.col;
    return low + (high - low) * static_cast<double>(scramble(source + place) >> 11) * 0x1p-53;
  };
}

Values Trial::integers(int count) {
  return [real = uniform(0, count)](At at) { return std::floor(real(at)); };
}

Values Trial::with_holes(const Values& values, double share) {
  return [values, share, luck = uniform(0, 1)](At at) -> double {
    const int kind = (at.member + at.row) % 16;
    return kind == 2 || (kind != 3 && luck(at) < share) ? NAN : values(at);
  };
}

const Array& Trial::add(Shape shape, Type type, const Values& values, int accesses) {
  const Array& array = arrays_.emplace_back(stream_, shape, type, values, !options_.replayed);
  const double bytes = static_cast<double>(array.element_bytes()) * shape.all_rows() * shape.cols;
  bytes_ += accesses * bytes;
  if (accesses > 0) footprint_ += bytes;
  return array;
}

const Array& Trial::input(Shape shape, Type type, const Values& values) {
  return *inputs_.emplace_back(&add(shape, type, values, 1));
}

const Array& Trial::output(Shape shape, Type type) {
  return *unchecked_.emplace_back(&add(shape, type, {}, 1));
}

const Array& Trial::updated(Shape shape, Type type, const Values& values) {
  return *unchecked_.emplace_back(&add(shape, type, values, 2));
}

const Array& Trial::scratch(Shape shape) { return add(shape, Type::fp32, {}, 0); }

const Array& Trial::steps() {
  if (steps_ == nullptr) {
    steps_ = &input({1, 1, size_.members}, Type::int32, [](At at) { return 4 + 7 * at.col; });
  }
  return *steps_;
}

Random Trial::random() { return {.seed = kSeed, .purpose = kPurpose, .steps = steps()}; }

uint32_t Trial::word(int member, size_t index) const {
  const reference::Words counter{static_cast<uint32_t>(index / 4), static_cast<uint32_t>(member),
                                 static_cast<uint32_t>((*steps_)(0, 0, member)), kPurpose};
  return reference::philox(counter, kSeed)[index % 4];
}

uint32_t Trial::word(Shape shape, At at) const {
  return word(at.member, static_cast<size_t>(at.row) * shape.stride() + at.col);
}

void Trial::execute() {
  launch_();
  if (options_.replayed) {
    for (Array& array : arrays_) array.reset();
    const bool has_members = std::ranges::any_of(arrays_, [](auto& a) { return a.members > 1; });
    stream_.backend().capture(has_members ? size_.members : 1, launch_)(1);
  }
  for (Array& array : arrays_) array.fetch();
  for (const Array* input : inputs_) expect("an input", *input, std::cref(*input), kExactOrHole);
}

void Trial::expect(const char* name, const Array& array, const Values& reference,
                   Tolerance tolerance, const Values& slack) {
  std::erase(unchecked_, &array);
  if (array.is_bf16()) tolerance.relative += kBf16Rounding;
  const auto compare = [&](At at) {
    const double wanted = reference(at);
    if (tolerance.holes && std::isnan(wanted) && is_written_hole(array.now(at))) return;
    const double limit =
        tolerance.absolute + tolerance.relative * std::abs(wanted) + (slack ? slack(at) : 0);
    if (std::isfinite(wanted) && std::abs(array.now(at) - wanted) <= limit) return;
    throw std::runtime_error(fmt::format("{}[{}][{}][{}] is {:.9g}, but should be {:.9g}", name,
                                         at.member, at.row, at.col, array.now(at), wanted));
  };
  if (options_.samples == 0) return for_each_element(array, compare);
  for (int i = 0; i < options_.samples; ++i) compare(sample(array, i));
}

// bf16 operands are exact already, but TF32 drops 13 bits of each.
Tolerance Trial::product_tolerance(int depth) const {
  const bool tf32 = stream_.backend().precision() == Precision::tf32;
  return {.absolute = (tf32 ? 3e-3 : 5e-6) * std::sqrt(depth)};
}

void Trial::finish() const {
  if (!launch_) throw std::logic_error("the case ran no kernel");
  if (!unchecked_.empty()) throw std::logic_error("the case left a result unchecked");
}

const std::vector<Case>& all_cases() { return table(); }

bool Case::runs_on(const Stream& stream) const {
  return !rung || (stream.backend().gpu() != nullptr && (stream.uses_bf16() || !rung->needs_bf16));
}

Cases::Cases(const std::vector<Case>& cases) {
  table().insert(table().end(), cases.begin(), cases.end());
  std::ranges::stable_sort(table(), {}, [](const Case& entry) {
    return entry.rung ? entry.name.substr(0, entry.name.rfind('/')) : entry.name;
  });
}

}  // namespace fillnet::testing
