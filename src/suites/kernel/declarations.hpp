// What a source declares, as far as its text tells without a compiler. A file that lacks its macros
// does not compile, and CUDA's compilers keep no names of parameters.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "system/lazy.hpp"

namespace kerngauge::suites::kernel {

/// A parameter, a member of a struct or a variable.
struct Declared {
  std::string name;
  std::string type;  ///< Without qualifiers, and with typedefs resolved: "unsigned int".
  bool is_pointer = false;
  bool is_const = false;    ///< The kernel cannot write through the pointer.
  bool is_written = false;  ///< The kernel may write the image.
  bool is_local = false;
  bool is_doubtful = false;  ///< Its type goes through a name that #if may change.
  std::string length;        ///< What stands in an array's brackets, as a product.
  std::string usual;         ///< Its default value or initializer.
};

struct KernelDefinition {
  std::string name;  ///< With its namespaces.
  std::vector<Declared> template_parameters, parameters;
  bool has_dynamic_shared = false;
  unsigned dimensions = 1;         ///< How many its own body uses.
  std::vector<std::string> group;  ///< The sides that `reqd_work_group_size` asks for.
};

struct StructDefinition {
  std::vector<Declared> members;
  std::uint64_t alignment = 1;
};

struct Declarations {
  explicit Declarations(std::string_view code);

  std::vector<KernelDefinition> kernels;
  std::vector<Declared> constants;  ///< CUDA's `__constant__` variables that have no initializer.
  std::map<std::string, StructDefinition> structs;
  /// Macros that have a number as their default under #ifndef, in the order of the file.
  std::vector<std::pair<std::string, std::string>> tunable_macros;
  std::map<std::string, std::string> aliases;  ///< Typedefs, and macros without parameters.
  std::set<std::string> doubtful;              ///< Names that are defined twice, or under #ifndef.

  /// The number of elements, which is 1 unless it is an array. It is 0 if the text does not tell.
  [[nodiscard]] std::uint64_t count_of(const Declared& declared) const;
};

/// A source with all its includes, which a null parts from it and from each other.
class SourceText {
 public:
  explicit SourceText(std::string all) : all_(std::move(all)) {}

  [[nodiscard]] const std::string& all() const { return all_; }
  [[nodiscard]] const Declarations& declarations() const;

 private:
  std::string all_;
  mutable system::Lazy<Declarations> declarations_;
};

}  // namespace kerngauge::suites::kernel
