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
  device.cuda_version = static_cast<unsigned>(1000 * major_ + 10 * minor_);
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

int Nvrtc::nearest_to(const DeviceInfo& device) const {
  return *std::prev(
      std::ranges::upper_bound(architectures_, static_cast<int>(device.compute_capability)));
}

std::vector<std::string> Nvrtc::options_of(const Program& program,
                                           const std::string& architecture) const {
  std::vector options{fmt::format("--gpu-architecture={}", architecture)};
  std::ranges::move(options_for(program), std::back_inserter(options));
  // NVRTC 13.0's own cache answers --use_fast_math with what it compiled without it.
  if (std::pair(major_, minor_) >= std::pair(12, 9)) options.emplace_back("--no-cache");
  return options;
}

Binary Nvrtc::compile(const Program& program, const DeviceInfo& device) const {
  const std::string source = source_text(program, device);
  const int nearest = nearest_to(device);
  const bool needs_ptxas =
      device.carryless_multiply && !knows_clmad() && source.find("clmad.") != std::string::npos;
  const Ptxas* const ptxas = needs_ptxas ? Ptxas::with_clmad() : nullptr;
  const bool native = std::cmp_equal(nearest, device.compute_capability) && ptxas == nullptr;
  const std::string target = fmt::format("{}{}", nearest, program.architecture_specific ? "a" : "");
  std::vector<std::string> options =
      options_of(program, fmt::format("{}_{}", native ? "sm" : "compute", target));
  options.emplace_back("--std=c++17");  // It is the default only from NVRTC 12 on.
  if (program.architecture_specific && major_ < 12) {
    throw Unsupported(
        fmt::format("{} takes NVRTC 12 or later, and this is {}", program.entry, name()));
  }
  const CacheEntry entry(cache_folder(), {source, fmt::to_string(fmt::join(options, " ")),
                                          ptxas != nullptr ? build_ + ptxas->build() : build_});
  if (auto image = entry.load())
    return {.image = std::move(*image), .cached = true, .stored = true};
  Binary binary{run(program, source, options, native).image};
  if (ptxas != nullptr) binary.image = ptxas->assemble(std::move(binary.image), "sm_" + target);
  binary.stored = entry.store(binary.image);
  return binary;
}

OwnCode Nvrtc::compile_own(const Program& program, const DeviceInfo& device) const {
  const std::string source =
      source_text(program, device).append(embedded::device_cuda_signature.text);
  const int nearest = nearest_to(device);
  const bool native = std::cmp_equal(nearest, device.compute_capability);
  std::vector<std::string> options =
      options_of(program, fmt::format("{}_{}", native ? "sm" : "compute", nearest));
  std::ranges::move(toolkit_options(folder_), std::back_inserter(options));
  options.insert(options.end(), {"--device-as-default-execution-space", "--ptxas-options=-v"});
  const CacheEntry entry(cache_folder(),
                         {source, fmt::to_string(fmt::join(options, " ")),
                          fmt::to_string(fmt::join(program.siblings, "\n")), build_});
  return through_cache(entry, [&] { return run(program, source, options, native); });
}

OwnCode Nvrtc::run(const Program& wanted, const std::string& source,
                   const std::vector<std::string>& options, bool native) const {
  const auto check = [&](int status, const std::string& log = "") {
    if (status == 0) return;
    require_shared_fits(log);
    throw CompileError(
        fmt::format("{}: {}\n{}", name(), api_.nvrtcGetErrorString(status), first_errors_in(log)));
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
  OwnCode code{.compiler = name(),
               .log = fetch(api_.nvrtcGetProgramLogSize, api_.nvrtcGetProgramLog)};
  check(status, code.log);
  const auto lowered = [&](const std::string& expression) {
    const char* symbol = nullptr;
    check(api_.nvrtcGetLoweredName(program, expression.c_str(), &symbol));
    return symbol;
  };
  for (const std::string& entry : wanted.siblings)
    code.entries.push_back({lowered(entry), lowered(signature_of(entry))});
  if (wanted.source || !native) code.ptx = fetch(api_.nvrtcGetPTXSize, api_.nvrtcGetPTX).c_str();
  code.image = native ? fetch(api_.nvrtcGetCUBINSize, api_.nvrtcGetCUBIN) : code.ptx;
  return code;
}

}  // namespace kerngauge::device::cuda
