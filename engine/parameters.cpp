#include "engine/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/fill.hpp"

namespace fillnet {
namespace {

constexpr size_t kAlignment = 128;  // elements: 256 bytes in bf16, which suits cuBLASLt

std::vector<int64_t> dimensions(Shape shape) { return {shape.members, shape.rows, shape.cols}; }

}  // namespace

Parameters::Id Parameters::declare(const std::string& name, int rows, int cols,
                                   Distribution initial) {
  const Shape shape{members_, rows, cols};
  entries_.push_back({name_ + "." + name, shape, size_, initial});
  size_ += round_up(shape.size(), kAlignment);
  return entries_.size() - 1;
}

Parameters::Id Parameters::declare_statistic(const std::string& name, int cols, float initial) {
  const Id id = declare(name, 1, cols, Distribution::constant(initial));
  entries_[id].learned = false;
  return id;
}

void Parameters::allocate(Random random) {
  values_ = make_arena();
  gradients_ = make_arena();
  if (stream_.uses_bf16()) rounded_ = {stream_, size_ * sizeof(Bf16)};
  for (Id id = 0; id < entries_.size(); ++id) {
    stream_.run(FillRandom{entries_[id].initial, random.fork(entries_[id].name), values(id)});
  }
  round_to_bf16();
}

Matrix<float> Parameters::in(const Allocation& arena, Id id) const {
  return {entries_[id].shape, arena.as<float>() + entries_[id].offset};
}

Matrix<float> Parameters::values(Id first, Id last) const {
  const size_t size = entries_[last].offset + entries_[last].shape.size() - entries_[first].offset;
  return {{1, static_cast<int>(divide_up(size, kAlignment)), kAlignment}, values(first).data};
}

Bf16* Parameters::rounded(Id id) const {
  return stream_.uses_bf16() ? rounded_.as<Bf16>() + entries_[id].offset : nullptr;
}

Operand Parameters::operand(Id id) const {
  if (stream_.uses_bf16()) return Matrix<Bf16>{entries_[id].shape, rounded(id)};
  return values(id);
}

void Parameters::round_to_bf16() {
  if (!stream_.uses_bf16()) return;
  for (Id id = 0; id < entries_.size(); ++id) stream_.run(Convert{values(id), operand(id)});
}

void Parameters::save(const Allocation& arena, const std::string& suffix, Tensors& tensors) const {
  for (Id id = 0; id < entries_.size(); ++id) {
    const std::string name = entries_[id].name + suffix;
    std::vector<float> values = download(stream_, in(arena, id));
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
      throw std::runtime_error(
          fmt::format("training diverged: '{}' is not finite. Try a lower learning rate", name));
    }
    tensors[name] = {dimensions(entries_[id].shape), std::move(values)};
  }
}

void Parameters::load(const Allocation& arena, const std::string& suffix,
                      const Tensors& tensors) const {
  for (Id id = 0; id < entries_.size(); ++id) {
    const Entry& entry = entries_[id];
    upload(stream_, floats(tensors, entry.name + suffix, dimensions(entry.shape)), in(arena, id));
  }
}

void Parameters::load(const Tensors& tensors) {
  load(values_, "", tensors);
  round_to_bf16();
}

void Parameters::load_member(const Tensors& tensors, int index) {
  for (Id id = 0; id < entries_.size(); ++id) {
    const Matrix<float> to = values(id);
    upload(stream_, floats_of_member(tensors, entries_[id].name, index, to.rows, to.cols), to);
  }
  round_to_bf16();
}

void Parameters::copy_arena(const Allocation& from, const Allocation& to) const {
  const size_t bytes = size_ * sizeof(float);
  stream_.backend().copy_rows(to.as<void>(), bytes, from.as<void>(), bytes, bytes, 1);
}

void Parameters::copy_to(const Allocation& arena) const { copy_arena(values_, arena); }

void Parameters::average_into(const Allocation& arena, float share) const {
  for (Id id = 0; id < entries_.size(); ++id)
    stream_.run(Average{values(id), share, in(arena, id)});
}

void Parameters::swap_with(const Allocation& arena) {
  copy_to(gradients_);
  copy_from(arena);
  copy_arena(gradients_, arena);
}

void Parameters::copy_from(const Allocation& arena) {
  copy_arena(arena, values_);
  round_to_bf16();
}

}  // namespace fillnet
