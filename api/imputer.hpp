// The public interface: learn from a frame with holes, then fill that frame or others like it.
//
//   Imputer imputer;
//   imputer.fit(frame);
//   Frame filled = imputer.fill(frame);
//
// Bad input throws std::runtime_error with a message for the user.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/contents.hpp"
#include "io/model_file.hpp"
#include "io/outcome.hpp"
#include "models/model.hpp"

namespace fillnet {

// Fills stay within their column's range either way.
enum class Rounding { like_column, none };

class Imputer {
 public:
  explicit Imputer(std::string method = method_names().front(), DeviceOptions = {});

  // Very many rows are dealt into shares, which the device has one at a time: see docs/scale.md.
  void fit(const Frame&, const Settings& = {}, const Monitor& = {});
  void fit(const Contents&, const Settings& = {}, const Monitor& = {});

  // The frame's columns are matched by name and its categories by spelling, so it may order them
  // differently and have more. A row's fill depends on that row alone.
  Frame fill(Frame, Rounding = Rounding::like_column);

  // The random draw with this index, from 0. Only for methods that can draw. The pieces of a
  // larger frame get draws of their own by saying where they start.
  Frame sample(Frame, int index, uint64_t seed, Rounding = Rounding::like_column,
               int first_row = 0);
  bool can_draw() const;

  // A warning for whoever takes this many draws, or nothing. Settings::draws or
  // Settings::also_draws prevents it.
  std::string doubt_about_draws(int count) const;

  // What `fill` does to each of the frame's columns, and how far to trust it.
  std::vector<ColumnOutcome> explain(const Frame&) const;
  std::vector<ColumnOutcome> explain(const Contents&) const;

  const ModelCard& card() const { return card_; }

  // The bytes of a model file.
  std::string to_bytes() const;
  static Imputer from_bytes(std::string_view, DeviceOptions = {});

  void save(const std::string& path) const;
  static Imputer load(const std::string& path, DeviceOptions = {});

 private:
  void fit_shares(const Frame& first, const Contents* all, Settings, const Monitor&);

  template <class Predict>
  Frame fill_with(Frame, Rounding, Predict);

  DeviceOptions device_;
  ModelCard card_;
  std::unique_ptr<Model> model_;  // null if no column needs one
};

}  // namespace fillnet
