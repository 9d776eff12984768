#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/shape.h"
#include "base/units.h"
#include "mechanism/settings.h"

namespace weft::catalog {

enum class Protocol : std::uint8_t { infiniband, ethernet };
inline constexpr Names<Protocol, 2> protocol_names{{"infiniband", "ethernet"}};

struct Entry {
  std::string name;
  std::string description{};
  std::vector<std::string> sources{};
  std::vector<std::string> estimated{};  // Keys whose values no source confirms.
};

// So many ports of one speed, from one cage or one NIC.
struct Mode {
  int ports = 1;
  Rate speed{};
};

struct Cages {
  int count = 0;
  std::string form{};
  int lanes = 0;
};

struct Switch : Entry {
  Protocol protocol = Protocol::ethernet;
  Cages cages{};
  std::vector<Mode> modes{};  // Those that every cage can use at once.
  int manager_ports = 0;      // Beside the cages, for fabric managers only.
  std::optional<Bytes> buffer{};
  std::optional<Duration> latency{};
  mechanism::Switching switching = mechanism::Switching::cut_through;
};

struct Nic : Entry {
  std::vector<Mode> infiniband{};
  std::vector<Mode> ethernet{};
  std::optional<Rate> pcie{};  // Each way.
  std::optional<Duration> latency{};

  [[nodiscard]] const std::vector<Mode>& modes(Protocol protocol) const {
    return protocol == Protocol::infiniband ? infiniband : ethernet;
  }
};

// NVLink or its like. In a rack-scale system it spans the rack.
struct ScaleUp {
  Rate bandwidth{};  // For each GPU, each way.
  double efficiency = 1;
  Duration latency{};

  bool operator==(const ScaleUp&) const = default;
};

// In a rack-scale system, one compute tray.
struct Server : Entry {
  int gpus = 0;
  std::string nic{};
  int nics = 0;
  Cages cages{};
  std::vector<int> nic_slots{};  // Where each NIC is on the faceplate, counting from 1.
  std::optional<ScaleUp> scale_up{};
  std::optional<int> trays_per_rack{};
};

struct Technology : Entry {
  Protocol protocol = Protocol::ethernet;
  std::vector<std::string> switches{};  // Tried in order when a fabric names none.
  mechanism::Settings mechanisms{};
  bool simulated = false;  // False while the preset has no mechanisms.
};

inline std::string to_string(const Mode& mode) {
  return std::to_string(mode.ports) + "x" + weft::to_string(mode.speed);
}

}  // namespace weft::catalog
