// fillnet._native: the Imputer for Python. fillnet/_native.pyi lists what is here.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <omp.h>
#include <pthread.h>

#include <chrono>
#include <mutex>

#include "api/options.hpp"
#include "api/series.hpp"
#include "apps/common/progress_bar.hpp"

namespace nb = nanobind;

namespace fillnet {
namespace {

// Rows x columns, or images x height x width x channels.
using Values = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;

SeriesTable table_of(std::vector<Series> series, const Values& values) {
  SeriesTable table{std::move(series), {values.data(), values.size()}};
  const auto size = [&](size_t axis) { return static_cast<int>(values.shape(axis)); };
  if (values.ndim() == 4) table.image = {size(1), size(2), size(3)};
  return table;
}

// Names and categories from a model file may be in any encoding.
nb::object to_python(const std::string& text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

nb::list to_python(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(to_python(text));
  return list;
}

nb::tuple to_python(Fills fills) {
  auto* values = new std::vector<double>(std::move(fills.values));
  const nb::capsule owner(
      values, [](void* owned) noexcept { delete static_cast<std::vector<double>*>(owned); });
  nb::list levels;
  for (const auto& texts : fills.levels) levels.append(to_python(texts));
  return nb::make_tuple(nb::ndarray<nb::numpy, double>(values->data(), {values->size()}, owner),
                        levels);
}

// Lets Python act on Ctrl-C while the GIL is released. Taking it back may mean waiting for another
// thread, so that is done only now and then.
class Interrupts {
 public:
  void check() {
    if (Clock::now() < next_) return;
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    next_ = Clock::now() + std::chrono::milliseconds(200);
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point next_ = Clock::now();
};

// A trained Imputer that Python's threads may share.
class PythonModel {
 public:
  explicit PythonModel(Imputer imputer) : imputer_(std::move(imputer)) {}

  const ModelCard& card() const { return imputer_.card(); }

  std::string doubt_about_draws(int count) const { return imputer_.doubt_about_draws(count); }

  nb::bytes to_bytes() const {
    const std::string bytes = imputer_.to_bytes();
    return nb::bytes(bytes.data(), bytes.size());
  }

  void save(const nb::bytes& path) const { imputer_.save(path.c_str()); }

  // The outcomes, and then the best guesses or, with `draws`, that many sets of random ones.
  nb::tuple fill(std::vector<Series> series, const Values& values, const ImputeOptions& options,
                 std::optional<int> draws) {
    std::vector<ColumnOutcome> outcomes;
    std::vector<Fills> fills;
    {
      const nb::gil_scoped_release no_gil;
      const SeriesTable table = table_of(std::move(series), values);
      const Frame frame = read_frame(table, card().columns);
      const std::lock_guard lock(mutex_);
      outcomes = imputer_.explain(frame);
      Interrupts interrupts;
      for (int k = 0; k < draws.value_or(1); ++k) {
        interrupts.check();
        fills.push_back(
            find_fills(table, frame,
                       draws ? imputer_.sample(frame, k, options.seed, rounding_of(options))
                             : fill_in_blocks(frame, rounding_of(options), interrupts)));
      }
    }
    nb::list sets;
    for (Fills& set : fills) sets.append(to_python(std::move(set)));
    return nb::make_tuple(outcomes, sets);
  }

 private:
  // A row's fill depends on that row alone, so blocks give what the whole frame would.
  Frame fill_in_blocks(const Frame& frame, Rounding rounding, Interrupts& interrupts) {
    const int64_t block_rows = std::max(500'000 / frame.width(), 1024);
    Frame filled;
    filled.data.values.reserve(frame.data.values.size());
    for (int64_t first = 0; first < frame.rows(); first += block_rows) {
      interrupts.check();
      const int64_t last = std::min<int64_t>(first + block_rows, frame.rows());
      Frame block = imputer_.fill(
          slice_rows(frame, static_cast<int>(first), static_cast<int>(last)), rounding);
      filled.columns = std::move(block.columns);
      std::ranges::copy(block.data.values, std::back_inserter(filled.data.values));
    }
    return filled;
  }

  Imputer imputer_;
  std::mutex mutex_;  // a model fills through buffers of its own
};

PythonModel* train(std::vector<Series> series, const Values& values, const ImputeOptions& options,
                   bool verbose) {
  const nb::gil_scoped_release no_gil;
  Imputer imputer(options.method, device_of(options));
  const Settings settings = settings_of(options);
  Interrupts interrupts;
  ProgressBar bar(!verbose);
  const auto on_progress = [&](const Progress& progress) {
    interrupts.check();
    bar.show(progress);
  };
  imputer.fit(read_frame(table_of(std::move(series), values)), settings, {on_progress});
  bar.finish();
  return new PythonModel(std::move(imputer));
}

void bind_inputs(nb::module_& module) {
  nb::enum_<Role> roles(module, "Role");
  for (int k = 0; k <= static_cast<int>(Role::ignored); ++k) {
    roles.value(std::string(role_name(Role{k})).c_str(), Role{k});
  }
  nb::class_<Series>(module, "Series")
      .def(nb::init<>())
      .def_rw("name", &Series::name)
      .def_rw("role", &Series::role)
      .def_rw("levels", &Series::levels)
      .def_rw("levels_are_numbers", &Series::levels_are_numbers)
      .def_rw("float_size", &Series::float_size)
      .def_rw("hole_markers", &Series::hole_markers)
      .def_rw("kept_markers", &Series::kept_markers)
      .def(
          "set_bounds",
          [](Series& series, std::optional<double> low, std::optional<double> high) {
            series.bounds = {low, high};
          },
          nb::arg("low").none(), nb::arg("high").none());
  nb::class_<ImputeOptions>(module, "Options")
      .def(nb::init<>())
      .def_rw("method", &ImputeOptions::method)
      .def_rw("effort", &ImputeOptions::effort)
      .def_rw("epochs", &ImputeOptions::epochs)
      .def_rw("steps", &ImputeOptions::steps)
      .def_rw("batch", &ImputeOptions::batch)
      .def_rw("hidden", &ImputeOptions::hidden)
      .def_rw("learning_rate", &ImputeOptions::learning_rate)
      .def_rw("masks", &ImputeOptions::masks)
      .def_rw("network", &ImputeOptions::network)
      .def_rw("draws", &ImputeOptions::draws)
      .def_rw("also_draws", &ImputeOptions::also_draws)
      .def_rw("seed", &ImputeOptions::seed)
      .def_rw("device", &ImputeOptions::device)
      .def_rw("precision", &ImputeOptions::precision)
      .def_rw("threads", &ImputeOptions::threads)
      .def_rw("round", &ImputeOptions::round);
}

std::optional<double> only_if(bool is_known, double value) {
  return is_known ? std::optional(value) : std::nullopt;
}

void bind_outcome(nb::module_& module) {
  using Outcome = const ColumnOutcome&;
  nb::class_<ColumnOutcome>(module, "Outcome")
      .def_ro("label", &ColumnOutcome::label)
      .def_ro("role", &ColumnOutcome::role)
      .def_ro("holes", &ColumnOutcome::holes)
      .def_ro("extrapolated", &ColumnOutcome::extrapolated)
      .def_ro("remark", &ColumnOutcome::remark)
      .def_prop_ro("filled", [](Outcome o) { return is_filled(o.role) ? o.holes : 0; })
      .def_prop_ro("error", [](Outcome o) { return only_if(is_measured(o.error), o.error.model); })
      .def_prop_ro("baseline",
                   [](Outcome o) { return only_if(is_modelled(o.role), o.error.baseline); });
}

void bind_model(nb::module_& module) {
  const auto names = [](const PythonModel& model) {
    nb::list list;
    for (const Column& column : model.card().columns) list.append(to_python(column.name));
    return list;
  };
  nb::class_<PythonModel>(module, "Model")
      .def("fill", &PythonModel::fill, nb::arg("series"), nb::arg("values"), nb::arg("options"),
           nb::arg("draws").none())
      .def("doubt_about_draws", &PythonModel::doubt_about_draws)
      .def("to_bytes", &PythonModel::to_bytes)
      .def("save", &PythonModel::save)
      .def_prop_ro("names", names)
      .def_prop_ro("method", [](const PythonModel& model) { return model.card().method; })
      .def_prop_ro("pixels", [](const PythonModel& model) {
        const ImageShape image = model.card().image.value_or(ImageShape{});
        return image.values();
      });
  module.def("train", train);
  module.def("from_bytes", [](const nb::bytes& bytes, const ImputeOptions& options) {
    const nb::gil_scoped_release no_gil;
    return new PythonModel(Imputer::from_bytes({bytes.c_str(), bytes.size()}, device_of(options)));
  });
  module.def("load", [](const nb::bytes& path, const ImputeOptions& options) {
    return new PythonModel(Imputer::load(path.c_str(), device_of(options)));
  });
}

}  // namespace
}  // namespace fillnet

NB_MODULE(_native, module) {
  module.attr("version") = FILLNET_VERSION;
  fillnet::bind_inputs(module);
  fillnet::bind_outcome(module);
  fillnet::bind_model(module);

  // A forked child has none of OpenMP's threads, and would wait for them for ever.
  pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);

  // joblib's workers may end with objects alive, which is no leak.
  nb::set_leak_warnings(false);
}
