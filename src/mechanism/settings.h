#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/finding.h"
#include "base/node.h"
#include "base/shape.h"
#include "base/units.h"

// What a fabric's switches and NICs do with packets. A technology is nothing but a preset of these
// (catalog/technologies.yaml), and a user can change each alone.
namespace weft::mechanism {

enum class FlowControl : std::uint8_t { none, pfc, credits };
enum class Routing : std::uint8_t { ecmp, by_destination, adaptive, spray };
enum class CongestionControl : std::uint8_t { none, dcqcn };
enum class Switching : std::uint8_t { cut_through, store_and_forward };

inline constexpr Names<FlowControl, 3> flow_control_names{{"none", "pfc", "credits"}};
inline constexpr Names<Routing, 4> routing_names{{"ecmp", "static", "adaptive", "spray"}};
inline constexpr Names<CongestionControl, 2> congestion_control_names{{"none", "dcqcn"}};
inline constexpr Names<Switching, 2> switching_names{{"cut-through", "store-and-forward"}};

inline constexpr int most_lanes = 8;

struct Pfc {
  double alpha = 0.125;         // Without `xoff`, pause at this share of the free buffer.
  std::optional<Bytes> xoff{};  // Pause above this much from one port and lane.
  std::optional<Bytes> xon{};
  std::optional<Bytes> headroom{};  // Else sized from each link.
};

struct Ecn {
  Bytes min{150'000};
  Bytes max{1'500'000};
  double probability = 1;  // At `max`.
};

// The defaults are ConnectX firmware's; docs/simulation.md has the sources.
struct Dcqcn {
  double gain = 5.0 / 1024;
  Duration alpha_period = std::chrono::microseconds{1};
  Duration decrease_period = std::chrono::microseconds{4};
  Duration increase_period = std::chrono::microseconds{300};
  Duration cnp_interval = std::chrono::microseconds{4};
  Bytes byte_counter{32'767LL * 64};  // Zero turns it off.
  int fast_recovery_steps = 1;
  Rate additive_increase{5'000'000};
  Rate hyper_increase{50'000'000};
  Rate min_rate{1'000'000};
};

struct Settings {
  FlowControl flow_control = FlowControl::none;
  Routing routing = Routing::ecmp;
  CongestionControl congestion_control = CongestionControl::none;
  int queue_pairs = 1;  // For each flow and plane.
  int virtual_lanes = 1;

  Bytes mtu{4096};  // Payload, as RDMA counts it.
  Bytes header{};   // All that a data packet adds on the wire.
  Bytes ack_size{64};
  int ack_every = 16;  // Packets; the end of a message is always acknowledged.
  bool ack_priority = false;
  std::optional<bool> out_of_order{};
  Duration timeout = std::chrono::nanoseconds{4096LL << 14};  // A verbs timeout of 14.
  int retries = 7;

  Pfc pfc{};
  std::optional<Bytes> credit_buffer{};
  Ecn ecn{};
  Dcqcn dcqcn{};

  // These replace what the catalogue, the design or a topology file says.
  std::optional<Switching> switching{};
  std::optional<Bytes> buffer{};
  std::optional<Duration> switch_latency{};
  std::optional<Duration> nic_latency{};
  std::optional<Duration> link_delay{};

  [[nodiscard]] Bytes largest_packet() const { return std::max(mtu + header, ack_size); }

  // Routing that picks a path for each packet is of use only with NICs that accept the disorder.
  [[nodiscard]] bool accepts_out_of_order() const {
    return out_of_order.value_or(routing == Routing::adaptive || routing == Routing::spray);
  }
};

// The keys that set these, in a preset, in a fabric or after `replay --set`.
std::vector<Shape> fields();

// Changes what `keys` names, and ignores keys that are not among `fields()`.
void apply(const Node& keys, Settings& settings);

// Warnings about those of `keys` that have no effect under the final settings.
Findings idle_keys(const Node& keys, const Settings& settings);

}  // namespace weft::mechanism
