// The kernels and variables that a text of PTX declares.
#pragma once

#include <map>
#include <string_view>

#include "device/own_kernel.hpp"

namespace kerngauge::device::cuda {

class Ptx {
 public:
  explicit Ptx(std::string_view text);

  /// The symbols of its kernels.
  [[nodiscard]] std::vector<std::string> entries() const;
  /// The declaration of each of a kernel's parameters, as in ".param .u64 f_param_0".
  [[nodiscard]] std::vector<std::string> parameters_of(const std::string& entry) const;
  /// All its variables, as that kernel uses them.
  [[nodiscard]] std::vector<Variable> variables_for(const std::string& entry) const;
  /// The symbol whose address a variable starts with. It is empty if there is no such variable.
  [[nodiscard]] std::string target_of(const std::string& variable) const;

 private:
  struct Function {
    bool is_entry;
    std::string head, body;
  };
  struct Declared {
    Variable variable;
    bool is_constant;
    std::string initializer;
  };

  void take(const std::string& statement);

  std::map<std::string, Function> functions_;
  std::vector<Declared> variables_;
};

/// The size and kind in a declaration such as ".param .f32 x" or ".const .align 4 .b8 x[36]".
Variable storage_in(const std::string& declaration);

/// What the source calls a symbol: "ns::f<int>" for "_ZN2ns1fIiEEvPT_".
std::string name_in_source(const std::string& symbol);

/// The symbol of a variable: "_ZN2ns1xE" for "ns::x".
std::string symbol_of_variable(std::string_view name);

/// Finds a kernel by its symbol or by its name in the source. Throws CompileError, with the names
/// that exist, unless exactly one matches.
std::string entry_named(const std::string& name, const std::vector<std::string>& symbols);

}  // namespace kerngauge::device::cuda
