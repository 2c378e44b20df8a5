#include "fakes/gpus/host_kernel.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <boost/core/demangle.hpp>
#include <filesystem>
#include <fstream>
#include <regex>

#include "fakes/gpus/cuda_on_host.cu.hpp"

namespace kerngauge::test {
namespace {

/// With KG_SM at 0, the kernels take their portable forms, and only special registers need PTX.
std::string as_host_code(std::string source, const std::string& symbol) {
  for (const auto& [pattern, replacement] :
       {std::pair(R"(#define (KG_SM|KG_STARTS_EARLY) \d+)", "#define $1 0"),
        // These differ with the folder of a user's file, and would spoil the cache.
        {R"(#define KG_(FINGERPRINT|RUN) .*|#line .*)", ""},
        {R"(asm volatile\("mov.u\d+ %0, %%(\w+);" : "=."\((\w+)\)\);)", "$2 = host::$1();"},
        {R"(extern __shared__([^;\n]*\[\]))", "extern thread_local$1 __asm__(\"host_pool\")"}})
    source = std::regex_replace(source, std::regex(pattern), replacement);
  // A template's name comes with its result's type.
  const std::string name =
      std::regex_replace(boost::core::demangle(symbol.c_str()), std::regex(R"(^void |\(.*)"), "");
  return std::string(embedded::fakes_gpus_cuda_on_host) + source + "\nHOST_KERNEL((" + name +
         "))\n";
}

}  // namespace

HostKernel build_for_host(const std::string& source, const std::string& symbol) {
  const std::string code = as_host_code(source, symbol);
  const std::filesystem::path folder = std::getenv("KERNGAUGE_CACHE");
  const std::string library = folder / (std::to_string(std::hash<std::string>()(code)) + ".so");
  if (!std::filesystem::exists(library)) {
    const std::string draft = library + std::to_string(gettid());
    create_directories(folder);
    std::ofstream(draft + ".cpp") << code;
    const std::string command =
        "g++ -std=c++20 -O1 -w -shared -fPIC -fno-strict-aliasing -fno-gnu-unique "
        "-ffp-contract=off -o '" +
        draft + "' '" + draft + ".cpp'";
    const bool is_built = std::system(command.c_str()) == 0;
    std::filesystem::remove(draft + ".cpp");
    if (!is_built) return {};
    std::filesystem::rename(draft, library);
  }
  void* handle = dlopen(library.c_str(), RTLD_NOW);
  return handle != nullptr ? *static_cast<HostKernel*>(dlsym(handle, "host_kernel")) : HostKernel();
}

}  // namespace kerngauge::test
