// Searches for a small circuit of three-input gates for one S-box, and prints it as kernel text.
//
//   circuit_search des1..des8|aes|aes_inverse SEED DRAFTS MOVES
//
// Each draft is annealed for MOVES moves. The better half goes on for twice as many, and so on
// until one is left.
#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <string>
#include <vector>

#include "annealer.hpp"
#include "drafts.hpp"

namespace circuits {
namespace {

struct Effort {
  std::uint64_t seed, drafts, moves;
};

template <unsigned Words>
Network<Words> tournament(const Effort& effort, double hot, auto draft) {
  Random random(effort.seed);
  std::vector<Network<Words>> field;
  while (field.size() < effort.drafts) {
    try {
      field.push_back(draft(random));
    } catch (const std::length_error&) {
      continue;  // Another draw will fit.
    }
  }
  for (auto moves = effort.moves; field.size() > 1; moves *= 2) {
    for (auto& net : field) net = Annealer<Words>(net, random).run(moves, hot, hot / 20);
    std::ranges::stable_sort(field, {}, &Network<Words>::gates);
    field.resize(field.size() / 2);
  }
  return field.at(0);
}

template <unsigned Words>
std::string name(unsigned signal) {
  constexpr unsigned inputs = Network<Words>::inputs;
  return signal < inputs ? fmt::format("x[{}]", signal) : fmt::format("g{}", signal - inputs);
}

/// The table of `y ^ f(a, b)`, for a gate f that reads two signals at most, a and b.
unsigned accumulating_table(const Gate& gate, unsigned a) {
  unsigned table = 0;
  for (unsigned i = 0; i < 4; ++i) {
    unsigned entry = 0;
    for (const unsigned in : gate.in) entry = 2 * entry + (in == a ? i >> 1 : i & 1);
    table |= ((gate.table >> entry) & 1) << i;
  }
  return table | ((table ^ 0xf) << 4);
}

template <unsigned Words>
void print(const Network<Words>& net, const std::string& function) {
  fmt::print("KG_FUNCTION void {}(const u32* x, u32* y) {{\n", function);
  for (unsigned s = net.inputs; s < net.size; ++s) {
    const Gate& g = net.gate[s];
    const auto bit = std::ranges::find(net.outputs, s) - net.outputs.begin();
    if (net.accumulates && bit < std::ssize(net.outputs)) {
      const auto [a, b] = std::ranges::minmax(g.in);
      fmt::print("  y[{0}] = KG_GATE(0x{1:02x}, y[{0}], {2}, {3});\n", bit,
                 accumulating_table(g, a), name<Words>(a), name<Words>(b));
    } else {
      fmt::print("  const u32 {} = KG_GATE(0x{:02x}, {}, {}, {});\n", name<Words>(s), g.table,
                 name<Words>(g.in[0]), name<Words>(g.in[1]), name<Words>(g.in[2]));
    }
  }
  for (std::size_t bit = 0; !net.accumulates && bit < net.outputs.size(); ++bit) {
    fmt::print("  y[{}] = {};\n", bit, name<Words>(net.outputs[bit]));
  }
  fmt::print("}}\n");
}

void search(const std::string& box, const Effort& effort) {
  const auto report = [&](const auto& net) {
    fmt::print("// {} gates, from: circuit_search {} {} {} {}\n", net.gates(), box, effort.seed,
               effort.drafts, effort.moves);
    print(net, "sbox_" + box);
  };
  if (box == "aes" || box == "aes_inverse") {
    report(tournament<4>(effort, 0.004, [&](Random& r) { return aes_draft(box != "aes", r); }));
  } else if (box.size() == 4 && box >= "des1" && box <= "des8") {
    const auto index = static_cast<unsigned>(box[3] - '1');
    report(tournament<1>(effort, 0.02, [&](Random& r) { return des_draft(index, r); }));
  } else {
    throw std::invalid_argument("no S-box is called " + box);
  }
}

}  // namespace
}  // namespace circuits

int main(int argc, char** argv) try {
  const std::vector<std::string> args(argv + 1, argv + argc);
  if (args.size() != 4) {
    throw std::invalid_argument("expected des1..des8|aes|aes_inverse SEED DRAFTS MOVES");
  }
  circuits::search(args[0], {std::stoull(args[1]), std::stoull(args[2]), std::stoull(args[3])});
} catch (const std::exception& error) {
  std::fprintf(stderr, "circuit_search: %s\n", error.what());
  return 2;
}
