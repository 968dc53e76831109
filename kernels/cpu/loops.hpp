// The loop shapes of the CPU kernels. They deal out the work to threads, and compile the body once
// for each width of vector so that one binary runs well everywhere.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "kernels/backend.hpp"
#include "kernels/matrix.hpp"

namespace fillnet::cpu {

// Gives each thread one range of [0, count), with denormals flushed to zero: Adam's decaying
// moments would otherwise make a step two or three times slower. Exceptions reach the caller.
void in_parallel(int threads, int count, const std::function<void(int first, int last)>& body);

// How many of the threads are worth waking for about this many simple operations.
inline int threads_for(Share share, double operations) {
  return static_cast<int>(std::clamp<double>(operations / share.least_work, 1, share.threads));
}

// Calls body(member, part) for `parts` parts of each member in the share.
template <class Body>
void for_each_part(Share share, int members, int parts, double operations_per_member,
                   const Body& body) {
  const int first_member = std::max(share.member, 0);
  if (share.member != Share::kAllMembers) members = 1;
  const auto range = [&](int first, int last) {
    int member = first_member + first / parts;
    for (int i = first, part = first % parts; i < last; ++i) {
      body(member, part);
      if (++part == parts) part = 0, ++member;
    }
  };
  in_parallel(threads_for(share, operations_per_member * members), members * parts,
              std::cref(range));
}

enum class Vectors { baseline, avx2, avx512 };
Vectors best_vectors();

#ifdef __x86_64__
template <class Body>
[[gnu::flatten, gnu::target("avx512f,avx512vl,avx512bw,avx512dq,fma")]] void with_avx512(
    const Body& body) {
  body();
}

template <class Body>
[[gnu::flatten, gnu::target("avx2,fma")]] void with_avx2(const Body& body) {
  body();
}
#endif

// Inlines `body`, and all that it calls, into a function compiled for this CPU's vectors.
template <class Body>
void vectorised(const Body& body) {
#ifdef __x86_64__
  static const Vectors vectors = best_vectors();
  if (vectors == Vectors::avx512) return with_avx512(body);
  if (vectors == Vectors::avx2) return with_avx2(body);
#endif
  body();
}

// Calls body(member, first, last) for blocks of rows, which are counted through all the members.
template <class Body>
void for_each_block(Share share, Shape shape, int block_rows, const Body& body) {
  for_each_part(share, shape.members, divide_up(shape.rows, block_rows),
                static_cast<double>(shape.member_size()), [&](int member, int block) {
                  const int first = member * shape.rows + block * block_rows;
                  const int last = std::min(first + block_rows, (member + 1) * shape.rows);
                  vectorised([&] { body(member, first, last); });
                });
}

// Calls body(member, row) for each row, counted through all the members.
template <class Body>
void for_each_row(Share share, Shape shape, const Body& body) {
  for_each_block(share, shape, 8, [&](int member, int first, int last) {
    for (int row = first; row < last; ++row) body(member, row);
  });
}

// A run of elements within one member, padding included. It fits the L1 cache.
struct Span {
  static constexpr int kMaxSize = 2048;

  int member;
  size_t in_member;  // where it starts
  size_t in_matrix;
  int size;
};

template <class Body>
void for_each_span(Share share, Shape shape, const Body& body) {
  const size_t size = shape.member_size();
  const auto spans = static_cast<int>(divide_up<size_t>(size, Span::kMaxSize));
  for_each_part(share, shape.members, spans, static_cast<double>(size), [&](int member, int index) {
    const size_t start = size_t{Span::kMaxSize} * index;
    const auto count = static_cast<int>(std::min<size_t>(Span::kMaxSize, size - start));
    vectorised([&] { body(Span{member, start, member * size + start, count}); });
  });
}

// The calling thread's own room for `count` values, until it next asks for this type. It grows in a
// kernel's first run, and so costs a replayed step nothing.
template <class T>
[[gnu::noinline]] T* scratch(size_t count) {
  thread_local std::vector<T> room;
  if (room.size() < count) room.resize(count);
  return room.data();
}

// Calls `body` with the flag as a constant, so that a loop which tests it has no branch left.
template <class Body>
void with_constant(bool flag, const Body& body) {
  if (flag) return body(std::true_type{});
  body(std::false_type{});
}

// Calls `body` with the operand as the Matrix<Bf16> or Matrix<float> that it is.
template <class Body>
void with_type(Operand operand, const Body& body) {
  if (operand.is_bf16) return body(operand.as<Bf16>());
  body(operand.as<float>());
}

}  // namespace fillnet::cpu
