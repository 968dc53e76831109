#include "io/model_file.hpp"

#include <climits>
#include <nlohmann/json.hpp>

#include "io/limits.hpp"
#include "io/safetensors.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

using Json = nlohmann::json;

constexpr const char* kFormat = "fillnet model";
constexpr int kMostPlaces = 1'500;

[[noreturn]] void refuse_card() { fail("its description of the columns is not valid"); }

// Each struct lists its fields once, for saving and for loading.
void each_field(Column& column, auto field) {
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

void each_field(ImageShape& image, auto field) {
  field("height", image.height);
  field("width", image.width);
  field("channels", image.channels);
}

void each_field(ColumnError& error, auto field) {
  field("cells", error.cells);
  field("model", error.model);
  field("baseline", error.baseline);
}

void each_field(BlindSpot& spot, auto field) {
  field("column", spot.column);
  field("by", spot.by);
  field("low", spot.low);
  field("high", spot.high);
  field("share", spot.share);
}

void each_field(ModelCard& card, auto field) {
  field("method", card.method);
  field("rows", card.rows);
  field("image", card.image);
  field("columns", card.columns);
  field("errors", card.errors);
  field("blind_spots", card.blind_spots);
  field("quantile_counts", card.quantile_counts);
  if (card.image) field("unseen_pixels", card.unseen_pixels);
}

// Members of a class may call one another in any order.
struct Saver {
  static Json save(int value) { return value; }
  static Json save(double value) { return value; }
  static Json save(bool value) { return value; }
  static Json save(char value) { return std::string(1, value); }
  static Json save(Role role) { return role_name(role); }

  // JSON strings are UTF-8, so text in any other encoding is a list of bytes.
  static Json save(const std::string& text) {
    return is_utf8(text) ? Json(text) : Json(std::vector<uint8_t>(text.begin(), text.end()));
  }

  template <class T>
  static Json save(const std::optional<T>& value) {
    return value ? save(*value) : Json();
  }

  template <class T>
  static Json save(T value) {
    if constexpr (requires { value.begin(); }) {
      Json list = Json::array();
      for (const auto& item : value) list.push_back(save(item));
      return list;
    } else {
      Json object;
      each_field(value, [&](const char* key, const auto& field) { object[key] = save(field); });
      return object;
    }
  }
};

struct Loader {
  static void load(const Json& json, double& value) { json.get_to(value); }
  static void load(const Json& json, bool& value) { json.get_to(value); }
  static void load(const Json& json, char& value) { value = json.get<std::string>()[0]; }

  static void load(const Json& json, int& value) {
    if (!json.is_number_integer() || json.get<int64_t>() < -1 || json.get<int64_t>() > INT_MAX) {
      refuse_card();
    }
    json.get_to(value);
  }

  static void load(const Json& json, Role& role) {
    const auto name = json.get<std::string>();
    for (role = Role::number; role_name(role) != name; role = Role{static_cast<int>(role) + 1}) {
      if (role == Role::ignored) refuse_card();
    }
  }

  static void load(const Json& json, std::string& text) {
    std::vector<int> bytes;
    if (!json.is_string()) load(json, bytes);
    text = json.is_string() ? json.get<std::string>() : std::string(bytes.begin(), bytes.end());
  }

  template <class T>
  static void load(const Json& json, std::optional<T>& value) {
    if (!json.is_null()) load(json, value.emplace(T{}));
  }

  template <class T>
  static void load(const Json& json, std::vector<T>& list) {
    for (const Json& item : json) load(item, list.emplace_back());
  }

  template <size_t N>
  static void load(const Json& json, std::array<int, N>& list) {
    for (size_t k = 0; k < N; ++k) load(json.at(k), list[k]);
  }

  template <class T>
  static void load(const Json& json, T& value) {
    each_field(value, [&](const char* key, auto& field) { load(json.at(key), field); });
  }
};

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
    const int cells = image->values();
    for (const int cell : card.unseen_pixels) {
      if (cell < 0 || cell >= cells) refuse_card();
    }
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
  return encode_safetensors(kFormat, {{"card", Saver::save(file.card).dump()}}, file.tensors);
}

ModelFile decode_model(std::string_view bytes) {
  TensorFile container = decode_safetensors(kFormat, bytes);
  ModelFile file{.tensors = std::move(container.tensors)};
  try {
    Loader::load(Json::parse(container.metadata["card"]), file.card);
  } catch (const Json::exception&) {
    refuse_card();
  }
  check(file.card);
  return file;
}

}  // namespace fillnet
