#include "device/cuda/ptxas.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "device/backend.hpp"
#include "device/cuda/toolkit.hpp"
#include "system/scratch_folder.hpp"
#include "system/spawn.hpp"

namespace kerngauge::device::cuda {
namespace {

/// `clmad` came with CUDA 13.3, whose PTX has this version. Older PTX means the same under it.
constexpr int first_minor_with_clmad = 3;
constexpr const char* first_ptx_with_clmad = ".version 9.3";

std::vector<std::string> ptxas_files() {
  if (const char* named = std::getenv("KERNGAUGE_PTXAS"); named != nullptr && *named != '\0')
    return std::string_view(named) == "none" ? std::vector<std::string>()
                                             : std::vector<std::string>{named};
  std::vector<std::string> files;
  for (const std::string& folder : library_folders("lib64")) {
    if (!folder.empty()) files.push_back(folder + "../bin/ptxas");
  }
  return files;
}

}  // namespace

std::optional<Ptxas> Ptxas::at(const std::string& file) {
  Ptxas ptxas;
  ptxas.file_ = file;
  try {
    ptxas.build_ = system::output_of({file, "--version"});
  } catch (const std::system_error&) {
    return std::nullopt;
  }
  constexpr std::string_view lead = "release 13.";
  const std::size_t place = ptxas.build_.find(lead);
  if (place != std::string::npos)
    std::istringstream(ptxas.build_.substr(place + lead.size())) >> ptxas.minor_;
  return ptxas.minor_ >= first_minor_with_clmad ? std::optional(ptxas) : std::nullopt;
}

const Ptxas* Ptxas::with_clmad() {
  static const std::optional<Ptxas> found = []() -> std::optional<Ptxas> {
    for (const std::string& file : ptxas_files()) {
      if (auto ptxas = access(file.c_str(), X_OK) == 0 ? at(file) : std::nullopt) return ptxas;
    }
    return std::nullopt;
  }();
  return found ? &*found : nullptr;
}

std::string Ptxas::name() const { return fmt::format("ptxas 13.{}", minor_); }

std::string Ptxas::assemble(std::string ptx, const std::string& architecture) const {
  const std::size_t version = ptx.find("\n.version ") + 1;
  ptx.replace(version, ptx.find('\n', version) - version, first_ptx_with_clmad);

  const system::ScratchFolder folder;
  std::ofstream(folder / "kernel.ptx") << ptx.c_str();
  const std::string log = system::output_of(
      {file_, "--gpu-name", architecture, "-o", folder / "kernel.cubin", folder / "kernel.ptx"});
  if (auto cubin = folder.read("kernel.cubin")) return std::move(*cubin);
  throw CompileError(fmt::format("{} failed:\n{}", name(), log));
}

}  // namespace kerngauge::device::cuda
