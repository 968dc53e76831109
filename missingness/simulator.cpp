#include "missingness/simulator.hpp"

#include "missingness/by_place.hpp"
#include "missingness/by_value.hpp"

namespace fillnet {

std::unique_ptr<Simulator> make_simulator(Stream& stream, Mechanism mechanism, const Data& data,
                                          std::span<const int> rows, Random random) {
  switch (mechanism) {
    case Mechanism::mar:
    case Mechanism::mnar:
      return std::make_unique<MarSimulator>(stream, mechanism, data, rows, random);
    case Mechanism::qmnar: return std::make_unique<QuantileSimulator>(stream, data, rows, random);
    default: return std::make_unique<PlaceSimulator>(mechanism, data.schema, rows.size());
  }
}

void hide(const Holes& holes, std::span<const int> rows, Data& data) {
  const int channels = channels_of(data.schema);
  for (int i = 0; i < holes.rows; ++i) {
    double* cell = data[rows[i]].data();
    for (const uint8_t hidden : holes[i]) {
      if (hidden != 0) std::fill_n(cell, channels, kHole);
      cell += channels;
    }
  }
}

}  // namespace fillnet
