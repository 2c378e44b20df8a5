// Each record lists its fields once, for writing and for reading.
#pragma once

#include "results/results.hpp"

namespace kerngauge::results {

template <class T, class Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

#define FIELD(name) visit(#name, record.name)

void fields(Is<Mismatch> auto& record, auto visit) {
  FIELD(index), FIELD(input), FIELD(expected), FIELD(got), FIELD(at), FIELD(sm), FIELD(address);
}
void fields(Is<AnswerMark> auto& record, auto visit) {
  FIELD(output), FIELD(count), FIELD(digest), FIELD(means), FIELD(slack);
}
void fields(Is<Check> auto& record, auto visit) {
  FIELD(reference), FIELD(checked), FIELD(total), FIELD(wrong), FIELD(stray_bytes);
  FIELD(mismatches), FIELD(scope), FIELD(distinct), FIELD(launches), FIELD(input_sets);
  FIELD(flaw), FIELD(remembers), FIELD(answers);
}
void fields(Is<StepTime> auto& record, auto visit) {
  FIELD(kernel), FIELD(median), FIELD(low), FIELD(high);
}
void fields(Is<Time> auto& record, auto visit) {
  FIELD(median), FIELD(low), FIELD(high), FIELD(clock), FIELD(samples), FIELD(host);
  FIELD(pieces), FIELD(span), FIELD(is_profile), FIELD(steps);
}
void fields(Is<Draw> auto& record, auto visit) { FIELD(resource), FIELD(per_s); }
void fields(Is<Peak> auto& record, auto visit) {
  FIELD(value), FIELD(resource), FIELD(benchmark), FIELD(params), FIELD(is_own);
}
void fields(Is<Rate> auto& record, auto visit) {
  FIELD(value), FIELD(unit), FIELD(limit), FIELD(limit_basis), FIELD(is_latency);
  FIELD(memory_bytes_per_s), FIELD(memory_share), FIELD(intensity), FIELD(arithmetic_limit);
  FIELD(limit_is_doubtful), FIELD(draws), FIELD(peak), FIELD(cycles);
}
void fields(Is<Comparison> auto& record, auto visit) { FIELD(name), FIELD(rate), FIELD(noisy); }
void fields(Is<Baseline> auto& record, auto visit) {
  FIELD(name), FIELD(one_thread), FIELD(all_threads), FIELD(threads), FIELD(one_thread_share);
  FIELD(all_threads_share), FIELD(slower);
}
void fields(Is<Kernel> auto& record, auto visit) {
  FIELD(name), FIELD(block), FIELD(grid), FIELD(compile_time), FIELD(cached), FIELD(registers);
  FIELD(shared_bytes), FIELD(private_bytes), FIELD(occupancy), FIELD(compiler);
}
void fields(Is<Transfers> auto& record, auto visit) {
  FIELD(upload_time), FIELD(download_time), FIELD(shown);
}
void fields(Is<Special> auto& record, auto visit) {
  FIELD(kind), FIELD(inputs), FIELD(differ), FIELD(example);
}
void fields(Is<Accuracy> auto& record, auto visit) {
  FIELD(range), FIELD(inputs), FIELD(exhaustive), FIELD(max_ulp), FIELD(at), FIELD(mean_ulp);
  FIELD(max_absolute), FIELD(absolute_at), FIELD(correctly_rounded), FIELD(bound), FIELD(rule);
  FIELD(over_bound), FIELD(unbounded), FIELD(flushed), FIELD(lost), FIELD(first_binade);
  FIELD(by_binade), FIELD(specials), FIELD(time), FIELD(bits), FIELD(reference_bits);
}
void fields(Is<Estimate> auto& record, auto visit) { FIELD(value), FIELD(low), FIELD(high); }
void fields(Is<PowerSample> auto& record, auto visit) {
  FIELD(time), FIELD(watts), FIELD(instant_watts), FIELD(celsius), FIELD(clock_hz);
}
void fields(Is<Energy> auto& record, auto visit) {
  FIELD(watts), FIELD(idle_watts), FIELD(per_unit), FIELD(over_idle), FIELD(rate), FIELD(start);
  FIELD(time), FIELD(steady), FIELD(sensor), FIELD(period), FIELD(instant_watts), FIELD(power_cap);
  FIELD(celsius), FIELD(clock_hz), FIELD(memory_clock_hz), FIELD(throttles), FIELD(other_processes);
  FIELD(marginal), FIELD(base_watts), FIELD(base_by_occupancy), FIELD(base_by_blocks),
      FIELD(predicted), FIELD(trace);
}
void fields(Is<Row> auto& record, auto visit) {
  FIELD(benchmark), FIELD(host), FIELD(device), FIELD(params), FIELD(defaults), FIELD(status);
  FIELD(message), FIELD(warnings), FIELD(check), FIELD(time), FIELD(rate), FIELD(baseline);
  FIELD(kernel), FIELD(transfers), FIELD(notes), FIELD(comparisons), FIELD(accuracy), FIELD(energy);
  FIELD(instructions), FIELD(stage), FIELD(reference_time), FIELD(speedup);
  FIELD(traits), FIELD(throttles), FIELD(probes);
}
void fields(Is<Throttle> auto& record, auto visit) {
  FIELD(cause), FIELD(share), FIELD(celsius), FIELD(memory_celsius);
}
void fields(Is<Xid> auto& record, auto visit) { FIELD(code), FIELD(count); }
void fields(Is<Vitals> auto& record, auto visit) {
  FIELD(corrected_errors), FIELD(uncorrected_errors), FIELD(earlier_uncorrected_errors);
  FIELD(remapping_pending), FIELD(remapping_failed), FIELD(throttles), FIELD(other_processes);
  FIELD(pcie_lanes), FIELD(pcie_most_lanes), FIELD(pcie_generation), FIELD(pcie_most_generation);
  FIELD(power_cap), FIELD(default_power_cap), FIELD(most_watts), FIELD(most_celsius), FIELD(trace);
  FIELD(time), FIELD(most_memory_celsius), FIELD(celsius_limit), FIELD(memory_celsius_limit);
  FIELD(xids), FIELD(pcie_replays), FIELD(nvlink_errors), FIELD(nvlinks), FIELD(active_nvlinks);
  FIELD(retired_pages), FIELD(retirement_pending), FIELD(needs_reset), FIELD(needs_reboot);
}
void fields(Is<Finding> auto& record, auto visit) {
  FIELD(verdict), FIELD(kind), FIELD(text), FIELD(action), FIELD(advice);
}
void fields(Is<Health> auto& record, auto visit) { FIELD(verdict), FIELD(findings), FIELD(vitals); }
void fields(Is<Device> auto& record, auto visit) {
  FIELD(id), FIELD(name), FIELD(host), FIELD(driver), FIELD(compiler), FIELD(uuid);
  FIELD(compute_units), FIELD(clock_hz), FIELD(memory_bytes), FIELD(memory_bytes_per_s);
  FIELD(is_gpu), FIELD(sharers), FIELD(health), FIELD(machine), FIELD(instruction_set);
}
void fields(Is<Outlier> auto& record, auto visit) {
  FIELD(host), FIELD(device), FIELD(benchmark), FIELD(params), FIELD(defaults), FIELD(rate);
  FIELD(typical), FIELD(unit), FIELD(devices), FIELD(verdict);
}
void fields(Is<Placing> auto& record, auto visit) {
  FIELD(params), FIELD(time), FIELD(energy), FIELD(bits), FIELD(max_ulp), FIELD(max_absolute);
}
void fields(Is<Ranking> auto& record, auto visit) {
  FIELD(device), FIELD(best), FIELD(within_noise), FIELD(front);
}
void fields(Is<Tuning> auto& record, auto visit) {
  FIELD(spec), FIELD(fingerprint), FIELD(objective), FIELD(configurations), FIELD(problem_axes);
  FIELD(rankings);
}
void fields(Is<Document> auto& record, auto visit) {
  FIELD(schema), FIELD(version), FIELD(command), FIELD(seed), FIELD(started), FIELD(complete);
  FIELD(devices), FIELD(tuning), FIELD(outliers), FIELD(has_mixed_seeds), FIELD(results);
}

#undef FIELD

template <class T>
concept Plain = std::is_arithmetic_v<T> || Is<T, std::string>;
template <class T>
concept Optional = Is<T, std::optional<typename T::value_type>>;
template <class T>
concept List = Is<T, std::vector<typename T::value_type>>;

}  // namespace kerngauge::results
