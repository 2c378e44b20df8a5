// What a source declares, as far as its text tells without a compiler. A file that lacks its macros
// does not compile, and CUDA's compilers keep no names of parameters.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace kerngauge::suites::kernel {

/// A parameter, a member of a struct or a variable.
struct Declared {
  std::string name;
  std::string type;  ///< Without qualifiers, and with typedefs resolved: "unsigned int".
  bool is_pointer = false;
  bool is_const = false;    ///< The kernel cannot write through the pointer.
  bool is_written = false;  ///< The kernel may write the image.
  bool is_local = false;
  std::string length;  ///< What stands in an array's brackets, as a product.
  std::string usual;   ///< Its default value or initializer.
};

struct KernelDefinition {
  std::string name;  ///< With its namespaces.
  std::vector<Declared> template_parameters, parameters;
  bool has_dynamic_shared = false;
  unsigned dimensions = 1;  ///< How many its own body uses.
};

struct Declarations {
  explicit Declarations(std::string_view code);

  std::vector<KernelDefinition> kernels;
  std::vector<Declared> constants;  ///< CUDA's `__constant__` variables that have no initializer.
  std::map<std::string, std::vector<Declared>> structs;
  /// Macros that have a number as their default under #ifndef, in the order of the file.
  std::vector<std::pair<std::string, std::string>> tunable_macros;
  std::map<std::string, std::string> aliases;  ///< Typedefs, and macros without parameters.
};

}  // namespace kerngauge::suites::kernel
