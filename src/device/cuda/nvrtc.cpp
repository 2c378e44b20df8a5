#include "device/cuda/nvrtc.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <memory>
#include <sstream>
#include <utility>

#include "device/compile_cache.hpp"
#include "device/cuda/parameters.hpp"
#include "device/cuda/ptxas.hpp"
#include "device/cuda/signature.cl.hpp"
#include "device/cuda/standard_headers.cl.hpp"
#include "device/cuda/toolkit.hpp"

namespace kerngauge::device::cuda {
namespace {

std::vector<std::string> candidate_files() {
  std::vector<std::string> files;
  for (const auto& folder : library_folders("lib64")) {
    for (const char* version : {"13", "12", "11.2"})
      files.push_back(folder + "libnvrtc.so." + version);
  }
  return files;
}

/// Names the newest NVRTC that serves both. NVRTC 13 dropped the GPUs before sm_75, and 12 those
/// before sm_50.
std::string how_to_get_nvrtc(unsigned compute_capability, int driver_version) {
  const int for_gpu = compute_capability >= 75 ? 13 : compute_capability >= 50 ? 12 : 11;
  const int major = std::clamp(driver_version / 1000, 11, for_gpu);
  return fmt::format(
      "Install the CUDA {0} toolkit or, by pip, {1}; or set KERNGAUGE_NVRTC to the libnvrtc.so of "
      "CUDA {0}",
      major, major == 13 ? "kerngauge[cuda]" : fmt::format("nvidia-cuda-nvrtc-cu{}", major));
}

constexpr std::array standard_headers{"assert.h",
                                      "cassert",
                                      "cfloat",
                                      "climits",
                                      "cmath",
                                      "cstddef",
                                      "cstdint",
                                      "cstdio",
                                      "cstdlib",
                                      "cuda.h",
                                      "cuda_runtime.h",
                                      "cuda_runtime_api.h",
                                      "device_launch_parameters.h",
                                      "float.h",
                                      "limits.h",
                                      "math.h",
                                      "stddef.h",
                                      "stdint.h",
                                      "stdio.h",
                                      "stdlib.h"};

/// The toolkit that NVRTC lies in comes first, as its headers are of its version.
std::vector<std::string> toolkit_options(const std::filesystem::path& nvrtc_folder) {
  std::vector<std::filesystem::path> roots{nvrtc_folder.parent_path()};
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const char* root = std::getenv(variable)) roots.emplace_back(root);
  }
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda"});
  for (const auto& root : roots) {
    const std::filesystem::path include = root / "include";
    if (exists(include / "cuda_fp16.h"))
      return {fmt::format("-I{}", include.string()), fmt::format("-I{}/cccl", include.string())};
  }
  return {};
}

/// Takes the declarations off what `Nvrtc::run` gave.
Binary parted(std::string whole, const Program& program) {
  Binary binary;
  std::size_t at = 0;
  for (const std::string& sibling : program.siblings) {
    const std::size_t end = whole.find('\n', at);
    if (sibling == program.entry) binary.declaration = whole.substr(at, end - at);
    at = end + 1;
  }
  binary.image = std::move(whole.erase(0, at));
  return binary;
}

std::vector<Nvrtc> load_installed() {
  const char* named = std::getenv("KERNGAUGE_NVRTC");
  if (named != nullptr && *named != '\0') return {Nvrtc(named)};
  std::vector<Nvrtc> found;
  for (const auto& file : candidate_files()) {
    if (system::SharedLibrary(file)) found.emplace_back(file);
  }
  return found;
}

}  // namespace

Nvrtc::Nvrtc(const std::string& file) : api_{system::SharedLibrary(file)} {
  if (!api_.library || !api_.nvrtcGetSupportedArchs) {
    throw Unsupported(
        fmt::format("KERNGAUGE_NVRTC must name the library of NVRTC 11.2 or later: {}",
                    api_.library ? file + " is not one" : api_.library.failure()));
  }
  api_.nvrtcVersion(&major_, &minor_);
  int count = 0;
  api_.nvrtcGetNumSupportedArchs(&count);
  architectures_.resize(static_cast<std::size_t>(count));
  api_.nvrtcGetSupportedArchs(architectures_.data());
  Dl_info where{};
  dladdr(api_.library.find("nvrtcVersion"), &where);
  const std::filesystem::path path = where.dli_fname;
  folder_ = path.parent_path();
  build_ = fmt::format("{} {}", name(), file_size(path));
  // NVRTC asks the loader for this by name, and NVIDIA's wheels do not say that it lies beside it.
  const system::SharedLibrary builtins(path.parent_path() /
                                       fmt::format("libnvrtc-builtins.so.{}.{}", major_, minor_));
}

std::string Nvrtc::name() const { return fmt::format("NVRTC {}.{}", major_, minor_); }

bool Nvrtc::knows_clmad() const { return std::pair(major_, minor_) >= std::pair(13, 3); }

void Nvrtc::equip(DeviceInfo& device, std::optional<int> driver_version) const {
  const bool gpu_has_clmad = device.compute_capability >= 80;
  const bool could_assemble =
      gpu_has_clmad && !knows_clmad() && driver_version.value_or(13000) >= 13000 &&
      std::ranges::count(architectures_, static_cast<int>(device.compute_capability)) != 0;
  const Ptxas* const ptxas = could_assemble ? Ptxas::with_clmad() : nullptr;
  device.compiler = ptxas != nullptr ? fmt::format("{} and {}", name(), ptxas->name()) : name();
  device.carryless_multiply = gpu_has_clmad && (knows_clmad() || ptxas != nullptr);
}

const Nvrtc& Nvrtc::choose(unsigned compute_capability, int driver_version) {
  static const std::vector<Nvrtc> installed = load_installed();
  const Nvrtc* best = nullptr;
  const std::string remedy = how_to_get_nvrtc(compute_capability, driver_version);
  std::string obstacle = "NVRTC was not found. " + remedy;
  for (const Nvrtc& nvrtc : installed) {
    // Within a major version, a newer toolkit's cubins run on an older driver.
    if (nvrtc.major_ > driver_version / 1000) {
      obstacle = fmt::format(
          "{} is newer than the driver, which supports CUDA {}.{}. Update the driver, or get an "
          "older NVRTC. {}",
          nvrtc.name(), driver_version / 1000, driver_version % 1000 / 10, remedy);
    } else if (std::cmp_less(compute_capability, nvrtc.architectures_.at(0))) {
      obstacle = fmt::format("{} does not compile for sm_{}. {}", nvrtc.name(), compute_capability,
                             remedy);
    } else if (best == nullptr ||
               std::pair(nvrtc.major_, nvrtc.minor_) > std::pair(best->major_, best->minor_)) {
      best = &nvrtc;
    }
  }
  if (best == nullptr) throw Unsupported(obstacle);
  return *best;
}

const Nvrtc& Nvrtc::newest() {
  constexpr int any = std::numeric_limits<int>::max();
  return choose(any, any);
}

Binary Nvrtc::compile(const Program& program, const DeviceInfo& device) const {
  std::string source = source_text(program, device);
  if (program.source) source += embedded::device_cuda_signature.text;
  const int wanted = static_cast<int>(device.compute_capability);
  const int nearest = *std::prev(std::ranges::upper_bound(architectures_, wanted));
  const bool needs_ptxas = device.carryless_multiply && !knows_clmad() && !program.source &&
                           source.find("clmad.") != std::string::npos;
  const Ptxas* const ptxas = needs_ptxas ? Ptxas::with_clmad() : nullptr;
  const bool native = nearest == wanted && ptxas == nullptr;
  const std::string target = fmt::format("{}{}", nearest, program.architecture_specific ? "a" : "");
  std::vector options{fmt::format("--gpu-architecture={}_{}", native ? "sm" : "compute", target)};
  std::ranges::move(options_for(program), std::back_inserter(options));
  if (program.source) {
    std::ranges::move(toolkit_options(folder_), std::back_inserter(options));
    options.emplace_back("--device-as-default-execution-space");
  }
  // NVRTC 13.0's own cache answers --use_fast_math with what it compiled without it.
  if (std::pair(major_, minor_) >= std::pair(12, 9)) options.emplace_back("--no-cache");
  if (program.architecture_specific && major_ < 12) {
    throw Unsupported(
        fmt::format("{} takes NVRTC 12 or later, and this is {}", program.entry, name()));
  }
  const CacheEntry entry(
      cache_folder(),
      {source, fmt::format("{}{}", fmt::join(options, " "), fmt::join(program.siblings, "\n")),
       ptxas != nullptr ? build_ + ptxas->build() : build_});
  std::optional<std::string> whole = entry.load();
  const bool cached = whole.has_value();
  if (!cached) whole = run(program, source, options, native);
  if (!cached && ptxas != nullptr) whole = ptxas->assemble(std::move(*whole), "sm_" + target);
  const bool stored = cached || entry.store(*whole);
  Binary binary = parted(std::move(*whole), program);
  binary.cached = cached;
  binary.stored = stored;
  return binary;
}

std::string Nvrtc::run(const Program& wanted, const std::string& source,
                       const std::vector<std::string>& options, bool native) const {
  const auto check = [&](int status, const std::string& log = "") {
    if (status == 0) return;
    if (log.find("uses too much shared data") != std::string::npos) throw Unsupported(log.c_str());
    throw CompileError(
        fmt::format("{}: {}\n{}", name(), api_.nvrtcGetErrorString(status), log.c_str()));
  };
  Handle program = nullptr;
  const std::string stand_in(embedded::device_cuda_standard_headers.text);
  const std::vector headers(standard_headers.size(), stand_in.c_str());
  check(api_.nvrtcCreateProgram(&program, source.c_str(), "kernel",
                                wanted.source ? static_cast<int>(headers.size()) : 0,
                                headers.data(), standard_headers.data()));
  const auto destroy = [&](Handle* handle) { api_.nvrtcDestroyProgram(handle); };
  const std::unique_ptr<Handle, decltype(destroy)> owner(&program, destroy);
  const auto fetch = [&](const auto& get_size, const auto& get) {
    std::size_t size = 0;
    check(get_size(program, &size));
    std::string bytes(size, '\0');
    check(get(program, bytes.data()));
    return bytes;
  };
  const auto signature_of = [](const std::string& entry) {
    return fmt::format("kg_signature<decltype({})>", entry);
  };
  for (const std::string& entry : wanted.siblings) {
    check(api_.nvrtcAddNameExpression(program, entry.c_str()));
    check(api_.nvrtcAddNameExpression(program, signature_of(entry).c_str()));
  }
  std::vector<const char*> words(options.size());
  std::ranges::transform(options, words.begin(), [](const auto& word) { return word.c_str(); });
  const int status =
      api_.nvrtcCompileProgram(program, static_cast<int>(words.size()), words.data());
  check(status, fetch(api_.nvrtcGetProgramLogSize, api_.nvrtcGetProgramLog));
  const auto lowered = [&](const std::string& expression) {
    const char* symbol = nullptr;
    check(api_.nvrtcGetLoweredName(program, expression.c_str(), &symbol));
    return symbol;
  };
  std::string declarations;
  for (const std::string& entry : wanted.siblings) {
    declarations += declaration_in(fetch(api_.nvrtcGetPTXSize, api_.nvrtcGetPTX), lowered(entry),
                                   lowered(signature_of(entry))) +
                    "\n";
  }
  return declarations + (native ? fetch(api_.nvrtcGetCUBINSize, api_.nvrtcGetCUBIN)
                                : fetch(api_.nvrtcGetPTXSize, api_.nvrtcGetPTX));
}

}  // namespace kerngauge::device::cuda
