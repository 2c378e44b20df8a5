// What a user says that one launch of their code does.
#pragma once

#include "measure/workload.hpp"

namespace kerngauge::measure {

struct Amounts {
  std::optional<double> bytes, ops, items;

  /// Its rate counts operations, else items, else bytes. With none of them, it is a latency.
  [[nodiscard]] Work work() const {
    const auto& [amount, unit] = ops     ? std::pair{*ops, "op/s"}
                                 : items ? std::pair{*items, "item/s"}
                                 : bytes ? std::pair{*bytes, "B/s"}
                                         : std::pair{1.0, "launch/s"};
    return {.amount = amount, .unit = unit, .is_latency = !ops && !items && !bytes};
  }
  [[nodiscard]] device::Cost cost() const { return {.memory_bytes = bytes.value_or(0)}; }
};

}  // namespace kerngauge::measure
