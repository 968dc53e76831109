#include "io/model_file.hpp"

#include <nlohmann/json.hpp>

#include "io/limits.hpp"
#include "io/safetensors.hpp"
#include "io/text.hpp"

namespace fillnet {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageShape, height, width, channels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnError, cells, model, baseline)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BlindSpot, column, by, low, high, share)

namespace {

using Json = nlohmann::json;

constexpr const char* kFormat = "fillnet model";
constexpr int kMostPlaces = 1'500;

[[noreturn]] void refuse_card() { fail("its description of the columns is not valid"); }

// Each of these copies one field in one direction, so that `exchange` can list the fields once.
struct Saver {
  Json& json;

  template <class T>
  void operator()(const char* key, const T& value) {
    json[key] = value;
  }
  template <class T>
  void operator()(const char* key, const std::optional<T>& value) {
    if (value) json[key] = *value;
  }
  void operator()(const char* key, const Role& role) { json[key] = role_name(role); }
  void operator()(const char* key, const char& c) { json[key] = std::string(1, c); }
  void operator()(const char* key, const std::string& text) { json[key] = of_text(text); }
  void operator()(const char* key, const std::vector<std::string>& texts) {
    json[key] = Json::array();
    for (const std::string& text : texts) json[key].push_back(of_text(text));
  }

  // JSON strings are UTF-8, so text in any other encoding is a list of bytes.
  static Json of_text(const std::string& text) {
    return is_utf8(text) ? Json(text) : Json(std::vector<uint8_t>(text.begin(), text.end()));
  }
};

struct Loader {
  const Json& json;

  template <class T>
  void operator()(const char* key, T& value) const {
    json.at(key).get_to(value);
  }
  template <class T>
  void operator()(const char* key, std::optional<T>& value) const {
    if (json.contains(key)) value = json[key].get<T>();
  }
  void operator()(const char* key, Role& role) const {
    const auto name = json.at(key).get<std::string>();
    for (role = Role::number; role_name(role) != name; role = Role{static_cast<int>(role) + 1}) {
      if (role == Role::ignored) refuse_card();
    }
  }
  void operator()(const char* key, char& c) const { c = json.at(key).get<std::string>()[0]; }
  void operator()(const char* key, std::string& text) const { text = to_text(json.at(key)); }
  void operator()(const char* key, std::vector<std::string>& texts) const {
    for (const Json& text : json.at(key)) texts.push_back(to_text(text));
  }

  static std::string to_text(const Json& text) {
    if (text.is_string()) return text;
    const auto bytes = text.get<std::vector<uint8_t>>();
    return {bytes.begin(), bytes.end()};
  }
};

void exchange_column(auto field, auto& column) {
  field("name", column.name);
  field("role", column.role);
  field("levels", column.levels);
  field("low", column.low);
  field("high", column.high);
  field("choices", column.choices);
  field("bound_low", column.bounds.low);
  field("bound_high", column.bounds.high);
  field("hole_markers", column.hole_markers);
  field("kept_markers", column.kept_markers);
  field("places", column.look.places);
  field("padding", column.look.padding);
  field("scientific", column.look.scientific);
  field("point", column.look.point);
  field("group", column.look.group);
  field("prefix", column.look.prefix);
  field("suffix", column.look.suffix);
  field("quoted", column.look.quoted);
}

void exchange_card(auto field, auto& card) {
  field("method", card.method);
  field("rows", card.rows);
  field("image", card.image);
  field("errors", card.errors);
  field("blind_spots", card.blind_spots);
  field("quantile_counts", card.quantile_counts);
}

bool is_valid(const Column& column) {
  const Look& look = column.look;
  const auto levels = static_cast<double>(column.levels.size());
  const bool indexes_levels = column.low >= 0 && column.high < levels && !column.bounds.any() &&
                              column.choices.empty() && !is_numeric(column.role);
  return column.low <= column.high && column.levels.size() <= kMaxCategories &&
         (levels == 0 ? !has_levels(column.role) : indexes_levels) && has(".,", look.point) &&
         look.places <= kMostPlaces && look.padding >= 0 && look.padding <= kMostPlaces;
}

void check(const ModelCard& card) {
  check_table_size(1, card.columns.size());
  if (const auto& image = card.image) {
    if (card.columns.size() != 1 || !card.columns[0].levels.empty()) refuse_card();
    if (std::min({image->height, image->width, image->channels}) < 1) refuse_card();
    check_image_size(1, image->height, image->width, image->channels);
  }
  const auto seen = std::ranges::count_if(card.columns, is_modelled, &Column::role);
  const auto is_inside = [&](const BlindSpot& spot) {
    return std::min(spot.column, spot.by) >= 0 && std::max(spot.column, spot.by) < seen;
  };
  if (card.errors.size() != card.columns.size() || !std::ranges::all_of(card.columns, is_valid) ||
      !std::ranges::all_of(card.blind_spots, is_inside)) {
    refuse_card();
  }
}

}  // namespace

std::string encode_model(const ModelFile& file) {
  Json card;
  exchange_card(Saver{card}, file.card);
  for (const Column& column : file.card.columns) {
    exchange_column(Saver{card["columns"].emplace_back()}, column);
  }
  return encode_safetensors(kFormat, {{"card", card.dump()}}, file.tensors);
}

ModelFile decode_model(std::string_view bytes) {
  TensorFile container = decode_safetensors(kFormat, bytes);
  ModelFile file{.tensors = std::move(container.tensors)};
  try {
    const Json card = Json::parse(container.metadata["card"]);
    exchange_card(Loader{card}, file.card);
    for (const Json& column : card.at("columns")) {
      exchange_column(Loader{column}, file.card.columns.emplace_back());
    }
  } catch (const Json::exception&) {
    refuse_card();
  }
  check(file.card);
  return file;
}

}  // namespace fillnet
