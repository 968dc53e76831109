#include "api/imputer.hpp"

#include "api/assessment.hpp"
#include "api/binding.hpp"
#include "api/finish.hpp"
#include "io/input.hpp"
#include "io/limits.hpp"
#include "io/output.hpp"
#include "io/text.hpp"
#include "missingness/unseen_pixels.hpp"

namespace fillnet {
namespace {

// Spreads the seeds of successive chunks over all 64 bits.
constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

// A network that takes a photograph whole would use up the memory.
void check_method_takes(const Data& data, const std::string& method, const Settings& settings) {
  constexpr int kMostValues = 1 << 20;
  if (!data.schema.image || data.columns() <= kMostValues || method == "mean") return;
  if (works_in_tiles(method, data, settings)) return;
  fail("images of more than {} values need --method mixture with --network conv",
       with_commas(kMostValues));
}

void fill_constants(Frame& frame, const ModelCard& card, const Binding& binding) {
  for (size_t k = 0; k < card.columns.size(); ++k) {
    const int j = binding.position(k);
    if (card.columns[k].role != Role::constant || j < 0) continue;
    const double value = binding.to_frame(k, Finisher(card.columns[k])(card.columns[k].low));
    for (int i = 0; i < frame.rows(); ++i) {
      if (frame.has_hole(i, j)) frame.data[i][j] = value;
    }
  }
}

Shares shares_of(const Contents& all, const Binding& binding, bool sees_every_column) {
  const auto as_seen = [&binding, sees_every_column](Frame frame) {
    return sees_every_column ? std::move(frame.data) : binding.gather_all(frame);
  };
  const auto for_each_piece = [&all, as_seen](const std::function<void(const Data&)>& visit) {
    all.for_each_piece([&](Frame piece) { visit(as_seen(std::move(piece))); });
  };
  return {all.shares, all.rows(), [&all, as_seen](int index) { return as_seen(all.share(index)); },
          for_each_piece};
}

}  // namespace

Imputer::Imputer(std::string method, DeviceOptions device)
    : device_(device), card_{std::move(method)} {
  if (std::ranges::count(method_names(), card_.method) == 0) {
    fail("this fillnet has no method called {}", in_quotes(card_.method));
  }
}

void Imputer::fit(const Frame& frame, const Settings& settings, const Monitor& monitor) {
  const int most_rows = rows_held_to_train(std::max(frame.width(), 1), frame.is_images());
  if (frame.rows() > most_rows) return fit(dealt_contents(frame, most_rows), settings, monitor);
  fit_shares(frame, nullptr, settings, monitor);
}

void Imputer::fit(const Contents& contents, const Settings& settings, const Monitor& monitor) {
  fit_shares(contents.frame, contents.shares > 1 ? &contents : nullptr, settings, monitor);
}

void Imputer::fit_shares(const Frame& first, const Contents* all, Settings settings,
                         const Monitor& monitor) {
  ModelCard card{card_.method, all != nullptr ? all->rows() : first.rows(), first.data.schema.image,
                 first.columns};
  card.errors.resize(card.columns.size());
  const Binding binding(card, first);
  std::unique_ptr<Model> model;
  if (binding.schema().columns() > 0) {
    // Where the model sees every column, a copy would only double the memory.
    const bool is_whole = binding.schema() == first.data.schema;
    const Data part = is_whole ? Data{} : binding.gather_all(first);
    const Data& data = is_whole ? first.data : part;

    check_method_takes(data, card.method, settings);
    settings.ranks = size_of(monitor.team);
    if (all != nullptr) settings.shares = shares_of(*all, binding, is_whole);
    model = make_model(card.method, data.schema, device_);
    std::vector<HeldOutCell> held_out = model->fit(data, settings, monitor);
    const auto foreseen = held_out.empty() ? std::vector<double>{} : model->foreseen_errors(data);
    record_errors(std::move(held_out), foreseen, data, binding, card);
    card.blind_spots = find_blind_spots(data);
    if (!model->fills_unseen_pixels()) card.unseen_pixels = find_unseen_pixels(data);
  }
  card_ = std::move(card);
  model_ = std::move(model);
}

template <class Predict>
Frame Imputer::fill_with(Frame frame, Rounding rounding, Predict predict) {
  const Binding binding(card_, frame);
  std::vector<Finisher> finishers;
  for (size_t k = 0; k < card_.columns.size(); ++k) {
    Column column = card_.columns[k];
    const int j = binding.position(k);
    if (j >= 0 && frame.columns[j].bounds.any()) column.bounds = frame.columns[j].bounds;
    finishers.emplace_back(column, rounding == Rounding::like_column);
  }

  binding.for_each_chunk(frame, [&](const std::vector<int>& rows, Data& chunk) {
    predict(chunk);
    for (int r = 0; r < chunk.rows(); ++r) {
      if (card_.image && !card_.unseen_pixels.empty()) {
        fill_from_neighbours(chunk[r], *card_.image, unseen_holes(card_, frame, rows[r]));
      }
      for (int m = 0; m < chunk.columns(); ++m) {
        const auto [k, j] = binding.link(m);
        if (j < 0 || !frame.has_hole(rows[r], j)) continue;
        frame.data[rows[r]][j] = binding.to_frame(k, finishers[k](chunk[r][m]));
      }
    }
  });
  fill_constants(frame, card_, binding);
  binding.describe_filled(frame);
  return frame;
}

Frame Imputer::fill(Frame frame, Rounding rounding) {
  return fill_with(std::move(frame), rounding, [&](Data& chunk) { model_->fill(chunk); });
}

Frame Imputer::sample(Frame frame, int index, uint64_t seed, Rounding rounding, int first_row) {
  seed += first_row * kGoldenRatio;
  return fill_with(std::move(frame), rounding, [&](Data& chunk) {
    model_->draw(chunk, index, seed);
    seed += kGoldenRatio;
  });
}

bool Imputer::can_draw() const {
  return model_ ? model_->can_draw() : make_model(card_.method, {{0, 0}}, device_)->can_draw();
}

std::string Imputer::doubt_about_draws(int count) const {
  if (!model_ || !model_->draws_too_alike(count)) return "";
  return fmt::format(
      "the model does not show that it was trained for {}, so intervals from them may be too "
      "narrow. Train it again for that many",
      counted(count, "draw"));
}

std::vector<ColumnOutcome> Imputer::explain(const Frame& frame) const {
  return explain_columns(card_, frame, count_holes(frame), count_extrapolations(card_, frame));
}

std::vector<ColumnOutcome> Imputer::explain(const Contents& contents) const {
  std::vector<size_t> extrapolated = count_extrapolations(card_, contents.frame);
  if (contents.shares > 1 && can_extrapolate(card_)) {
    std::ranges::fill(extrapolated, 0);
    contents.for_each_piece([&](const Frame& piece) {
      std::ranges::transform(count_extrapolations(card_, piece), extrapolated, extrapolated.begin(),
                             std::plus());
    });
  }
  return explain_columns(card_, contents.frame, contents.holes, extrapolated);
}

std::string Imputer::to_bytes() const {
  if (card_.columns.empty()) fail("the imputer has not been fitted");
  return encode_model({card_, model_ ? model_->save() : Tensors{}});
}

Imputer Imputer::from_bytes(std::string_view bytes, DeviceOptions device) {
  ModelFile file = decode_model(bytes);
  Imputer imputer(file.card.method, device);
  imputer.card_ = std::move(file.card);
  if (const Schema schema = model_schema(imputer.card_); schema.columns() > 0) {
    imputer.model_ = make_model(imputer.card_.method, schema, device);
    imputer.model_->load(file.tensors);
  }
  return imputer;
}

void Imputer::save(const std::string& path) const { write_file(path, to_bytes()); }

Imputer Imputer::load(const std::string& path, DeviceOptions device) {
  return naming_file(path, [&] { return from_bytes(read_file(path), device); });
}

}  // namespace fillnet
