// All of a network's weights, in one flat arena.
//
// The gradients, the bf16 copy and an optimiser's moments are arenas with the same layout, so one
// offset finds a tensor in each of them.
#pragma once

#include <string>
#include <vector>

#include "engine/buffer.hpp"
#include "engine/tensors.hpp"
#include "kernels/random.hpp"

namespace fillnet {

class Parameters {
 public:
  using Id = size_t;

  Parameters(Stream& stream, std::string name, int members)
      : stream_(stream), name_(std::move(name)), members_(members) {}

  // Layers declare their tensors; then the network allocates and initialises them all.
  Id declare(const std::string& name, int rows, int cols, Distribution initial);
  void allocate(Random);

  // A row that is saved with the weights, but that its layer keeps up to date and no optimiser.
  Id declare_statistic(const std::string& name, int cols, float initial);
  bool is_learned(Id id) const { return entries_[id].learned; }

  Matrix<float> values(Id id) const { return in(values_, id); }
  Matrix<float> gradients(Id id) const { return in(gradients_, id); }
  Bf16* rounded(Id) const;    // null unless the stream uses bf16
  Operand operand(Id) const;  // the copy that products read

  // The tensors from `first` to `last`, and the gaps after them, as one matrix.
  Matrix<float> values(Id first, Id last) const;

  // Tensors are called NETWORK.NAME, with the shape members x rows x cols.
  // Saving throws if a value is not finite, so that none can reach a file.
  void save(Tensors& tensors) const { save(values_, "", tensors); }
  void load(const Tensors&);
  void load_member(const Tensors&, int index);  // into a network of one member

  // Other arenas of this layout.
  Allocation make_arena() const { return {stream_, size_ * sizeof(float)}; }
  Matrix<float> in(const Allocation& arena, Id) const;
  void save(const Allocation& arena, const std::string& suffix, Tensors&) const;
  void load(const Allocation& arena, const std::string& suffix, const Tensors&) const;
  void copy_to(const Allocation& arena) const;
  void copy_from(const Allocation& arena);
  void average_into(const Allocation& arena, float share) const;
  void swap_with(const Allocation& arena);  // overwrites the gradients

  Stream& stream() const { return stream_; }
  int members() const { return members_; }
  size_t tensor_count() const { return entries_.size(); }
  size_t size() const { return size_; }  // of an arena, which starts with tensor 0

 private:
  struct Entry {
    std::string name;
    Shape shape;
    size_t offset;
    Distribution initial;
    bool learned = true;
  };

  void copy_arena(const Allocation& from, const Allocation& to) const;
  void round_to_bf16();

  Stream& stream_;
  std::string name_;
  int members_;
  std::vector<Entry> entries_;
  size_t size_ = 0;
  Allocation values_, gradients_, rounded_;
};

}  // namespace fillnet
