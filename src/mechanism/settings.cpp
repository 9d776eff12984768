#include "mechanism/settings.h"

#include <fmt/core.h>

namespace weft::mechanism {
namespace {

using namespace std::chrono_literals;
using namespace shapes;

Shape threshold() { return size(Bytes{1}, mebibytes(65'536)); }
Shape period() { return time(100ns, 1s); }

Shape pfc_shape() {
  return record({
      field("alpha", number(1.0 / 1024, 128),
            "without xoff, pause a port's lane when it holds this share of the free buffer"),
      field("xoff", threshold(), "pause a port's lane when it holds more than this"),
      field("xon", threshold(), "resume at this; two packets under the pause level by default"),
      field("headroom", size(Bytes{0}, mebibytes(65'536)),
            "room for what arrives after a pause; sized from each link by default"),
  });
}

Shape ecn_shape() {
  return record({
      field("min", threshold(), "queue length at which marking starts"),
      field("max", threshold(), "queue length above which every packet is marked"),
      field("probability", number(0, 1), "chance of a mark at max"),
  });
}

Shape dcqcn_shape() {
  return record({
      field("gain", number(1e-6, 1), "g, the weight of each period in alpha"),
      field("alpha_period", period(), "how often alpha is updated"),
      field("decrease_period", period(), "least time between rate cuts"),
      field("increase_period", period(), "time between rate increases"),
      field("cnp_interval", time(0s, 1s), "least time between CNPs for one queue pair"),
      field("byte_counter", size(Bytes{0}, mebibytes(65'536)),
            "bytes between rate increases; 0 leaves them to the timer"),
      field("fast_recovery_steps", integer(1, 31), "F, increases before the target rate grows"),
      field("additive_increase", speed(), "growth of the target rate"),
      field("hyper_increase", speed(), "faster growth of the target rate"),
      field("min_rate", speed(), "lowest rate"),
  });
}

void apply_pfc(const Node& keys, Pfc& pfc) {
  if (keys.find("alpha") && !keys.find("xoff")) pfc.xoff.reset();
  if (keys.find("alpha") || keys.find("xoff")) pfc.xon.reset();
  keys.read("alpha", pfc.alpha);
  keys.read("xoff", pfc.xoff);
  keys.read("xon", pfc.xon);
  keys.read("headroom", pfc.headroom);
  if (pfc.xon && !pfc.xoff)
    throw InputError(keys["xon"].at, "'xon' is given without 'xoff'", "give both, or neither");
  if (pfc.xon && *pfc.xon >= *pfc.xoff)
    throw InputError(
        keys["xon"].at,
        fmt::format("xon ({}) is not below xoff ({})", to_string(*pfc.xon), to_string(*pfc.xoff)),
        "lower xon or raise xoff");
}

void apply_ecn(const Node& keys, Ecn& ecn) {
  keys.read("min", ecn.min);
  keys.read("max", ecn.max);
  keys.read("probability", ecn.probability);
  if (ecn.min > ecn.max)
    throw InputError(keys.at,
                     fmt::format("the ECN min ({}) is above the max ({})", to_string(ecn.min),
                                 to_string(ecn.max)),
                     "give both, with min the lower");
}

void apply_dcqcn(const Node& keys, Dcqcn& dcqcn) {
  keys.read("gain", dcqcn.gain);
  keys.read("alpha_period", dcqcn.alpha_period);
  keys.read("decrease_period", dcqcn.decrease_period);
  keys.read("increase_period", dcqcn.increase_period);
  keys.read("cnp_interval", dcqcn.cnp_interval);
  keys.read("byte_counter", dcqcn.byte_counter);
  keys.read("fast_recovery_steps", dcqcn.fast_recovery_steps);
  keys.read("additive_increase", dcqcn.additive_increase);
  keys.read("hyper_increase", dcqcn.hyper_increase);
  keys.read("min_rate", dcqcn.min_rate);
}

}  // namespace

std::vector<Shape> fields() {
  return {
      field("flow_control", choice(flow_control_names), "how a full switch stops its neighbour"),
      field("routing", choice(routing_names), "how a switch picks among shortest paths"),
      field("congestion_control", choice(congestion_control_names), "how senders slow down"),
      field("queue_pairs", integer(1, 128), "queue pairs that share each flow, in each plane"),
      field("virtual_lanes", integer(1, most_lanes),
            "lanes (lossless priorities) with their own queues and flow control"),
      field("mtu", size(Bytes{256}, Bytes{16'384}), "payload of a full packet"),
      field("header", size(Bytes{0}, Bytes{1024}), "all that a data packet adds on the wire"),
      field("ack_size", size(Bytes{1}, Bytes{256}), "an acknowledgement or CNP on the wire"),
      field("ack_every", integer(1, 65'536), "packets for each acknowledgement"),
      field("ack_priority", flag(), "acknowledgements pass queued data and ignore flow control"),
      field("out_of_order", flag(),
            "NICs place packets that arrive early; on by default with adaptive and spray"),
      field("timeout", time(1us, 20s), "silence after which a sender goes back and resends"),
      field("retries", integer(0, 255), "timeouts in a row before a flow fails"),
      field("pfc", pfc_shape(), "pause thresholds and headroom"),
      field("credit_buffer", threshold(), "with credits, what each port and lane advertises"),
      field("ecn", ecn_shape(), "marking thresholds"),
      field("dcqcn", dcqcn_shape(), "DCQCN's timers and steps"),
      field("switching", choice(switching_names), "replaces the switches' own"),
      field("buffer", size(kibibytes(64), mebibytes(1 << 20)),
            "replaces each switch's whole packet buffer"),
      field("switch_latency", time(0s, 1ms), "replaces the switches' own"),
      field("nic_latency", time(0s, 1ms), "replaces the NICs' own, at each end"),
      field("link_delay", time(1ns, 1s), "replaces every link's delay: cable, PHY and FEC"),
  };
}

void apply(const Node& keys, Settings& settings) {
  flow_control_names.read(keys, "flow_control", settings.flow_control);
  routing_names.read(keys, "routing", settings.routing);
  congestion_control_names.read(keys, "congestion_control", settings.congestion_control);
  switching_names.read(keys, "switching", settings.switching);
  keys.read("queue_pairs", settings.queue_pairs);
  keys.read("virtual_lanes", settings.virtual_lanes);
  keys.read("mtu", settings.mtu);
  keys.read("header", settings.header);
  keys.read("ack_size", settings.ack_size);
  keys.read("ack_every", settings.ack_every);
  keys.read("ack_priority", settings.ack_priority);
  keys.read("out_of_order", settings.out_of_order);
  keys.read("timeout", settings.timeout);
  keys.read("retries", settings.retries);
  keys.read("credit_buffer", settings.credit_buffer);
  keys.read("buffer", settings.buffer);
  keys.read("switch_latency", settings.switch_latency);
  keys.read("nic_latency", settings.nic_latency);
  keys.read("link_delay", settings.link_delay);
  if (const Node* pfc = keys.find("pfc")) apply_pfc(*pfc, settings.pfc);
  if (const Node* ecn = keys.find("ecn")) apply_ecn(*ecn, settings.ecn);
  if (const Node* dcqcn = keys.find("dcqcn")) apply_dcqcn(*dcqcn, settings.dcqcn);

  // Credits count whole blocks of 64 bytes.
  const Bytes least = settings.largest_packet() + Bytes{63};
  if (settings.credit_buffer && *settings.credit_buffer < least)
    throw InputError((keys.find("credit_buffer") ? keys["credit_buffer"] : keys).at,
                     fmt::format("a credit buffer of {} cannot hold one packet",
                                 to_string(*settings.credit_buffer)),
                     fmt::format("give at least {} B", least.count));
}

Findings idle_keys(const Node& keys, const Settings& settings) {
  Findings findings;
  const auto check = [&](std::string_view key, bool applies, std::string_view needs) {
    if (applies || keys.find(key) == nullptr) return;
    findings.push_back({Severity::warning, "key-not-used", to_string(keys[key].key_at),
                        fmt::format("'{}' has no effect without {}", key, needs),
                        "set that too, or remove the key"});
  };
  const bool dcqcn = settings.congestion_control == CongestionControl::dcqcn;
  check("pfc", settings.flow_control == FlowControl::pfc, "flow_control: pfc");
  check("credit_buffer", settings.flow_control == FlowControl::credits, "flow_control: credits");
  check("ecn", dcqcn, "congestion_control: dcqcn");
  check("dcqcn", dcqcn, "congestion_control: dcqcn");
  return findings;
}

}  // namespace weft::mechanism
