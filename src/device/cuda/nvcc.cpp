#include "device/cuda/nvcc.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <sstream>

#include "device/cuda/ptx.hpp"
#include "device/cuda/signature.cl.hpp"
#include "device/cuda/toolkit.hpp"
#include "system/scratch_folder.hpp"
#include "system/spawn.hpp"

namespace kerngauge::device::cuda {
namespace {

std::vector<std::string> nvcc_files() {
  if (const char* named = std::getenv("KERNGAUGE_NVCC"); named != nullptr && *named != '\0')
    return {named};
  std::vector<std::string> files;
  for (const std::string& folder : library_folders("lib64"))
    files.push_back(folder.empty() ? "nvcc" : folder + "../bin/nvcc");
  return files;
}

/// A user may write "-arch sm_90a" as one option, and may so replace our architecture.
std::vector<std::string> nvcc_options(const Program& program, const DeviceInfo& device) {
  std::vector<std::string> words;
  bool has_architecture = false;
  for (const std::string& option : options_for(program)) {
    for (const char* flag : {"-arch", "--gpu-architecture", "-gencode", "--generate-code"})
      has_architecture |= option.starts_with(flag);
    const std::size_t space = option.find(' ');
    const bool has_value =
        space < option.find('=') && !option.starts_with("-I") && !option.starts_with("-D");
    words.push_back(has_value ? option.substr(0, space) : option);
    if (has_value) words.push_back(option.substr(space + 1));
  }
  if (!has_architecture) words.push_back(fmt::format("-arch=sm_{}", device.compute_capability));
  return words;
}

/// Taking a kernel's address makes the instance of a template, and the PTX then has its symbol.
std::string addresses_of(const std::vector<std::string>& kernels) {
  std::string text =
      fmt::format("#line 1 \"the spec's kernel\"\n{}", embedded::device_cuda_signature.text);
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    text += fmt::format(
        "__device__ void* kg_entry_{0} = (void*){1};\n"
        "__device__ void* kg_signature_{0} = (void*)kg_signature<decltype({1})>;\n",
        i, kernels[i]);
  }
  return text;
}

/// The files in a rule for make, less the rule's target and the source itself.
std::vector<std::string> stamps_in(std::string rule) {
  boost::replace_all(rule, "\\\n", "\n");
  boost::replace_all(rule, "\\ ", " ");
  std::istringstream lines(rule);
  std::string line;
  std::getline(lines, line);
  std::vector<std::string> stamps;
  while (std::getline(lines >> std::ws, line))
    stamps.push_back(stamp_of(line.substr(0, line.find_last_not_of(' ') + 1)));
  return stamps;
}

}  // namespace

std::vector<Nvcc> Nvcc::installed() {
  constexpr std::string_view lead = "release ";
  std::vector<Nvcc> found;
  for (const std::string& file : nvcc_files()) {
    Nvcc nvcc;
    nvcc.file_ = file;
    try {
      nvcc.build_ = system::output_of({file, "--version"});
    } catch (const std::system_error&) {
      continue;
    }
    const std::size_t place = nvcc.build_.find(lead);
    if (place == std::string::npos) continue;
    char point = 0;
    std::istringstream(nvcc.build_.substr(place + lead.size())) >> nvcc.major_ >> point >>
        nvcc.minor_;
    found.push_back(std::move(nvcc));
  }
  return found;
}

const Nvcc* Nvcc::find(int driver_version) {
  static const std::vector<Nvcc> all = installed();
  const auto found = std::ranges::find_if(
      all, [&](const Nvcc& nvcc) { return nvcc.major_ <= driver_version / 1000; });
  return found == all.end() ? nullptr : &*found;
}

const char* Nvcc::how_to_get() {
  return "install the CUDA toolkit of your driver's major version, or set KERNGAUGE_NVCC to its "
         "nvcc";
}

std::string Nvcc::name() const { return fmt::format("nvcc {}.{}", major_, minor_); }

OwnCode Nvcc::compile(const Program& program, const DeviceInfo& device) const {
  // nvcc lists the files that it read, so its code can be cached whatever names them.
  auto traced = std::make_shared<Source>(*program.source);
  traced->is_traced = true;
  Program listed = program;
  listed.source = traced;
  const bool is_ptx = traced->language == Language::ptx;
  const std::string source = is_ptx ? traced->text : source_text(listed, device);
  const std::vector<std::string> options = nvcc_options(program, device);
  const std::string addresses = addresses_of(program.siblings);

  const auto by_names = [&] {
    OwnCode code = run(source, is_ptx, options);
    const std::vector<std::string> symbols = Ptx(code.ptx).entries();
    for (const std::string& kernel : program.siblings) {
      const std::string symbol = entry_named(kernel, symbols);
      code.entries.push_back({symbol, symbol});
    }
    return code;
  };
  const auto by_addresses = [&] {
    OwnCode code = run(source + addresses, false, options);
    const Ptx ptx(code.ptx);
    for (std::size_t i = 0; i < program.siblings.size(); ++i) {
      code.entries.push_back({ptx.target_of(fmt::format("kg_entry_{}", i)),
                              ptx.target_of(fmt::format("kg_signature_{}", i))});
      if (code.entries.back().symbol.empty() || code.entries.back().signature.empty())
        throw CompileError(program.siblings[i] + " is not a __global__ function");
    }
    return code;
  };
  const CacheEntry entry(cache_folder(),
                         {source, addresses, fmt::to_string(fmt::join(options, "\n")), build_});
  return through_cache(entry, [&] {
    if (is_ptx) return by_names();
    try {
      return by_addresses();
    } catch (const CompileError&) {
      // A kernel has no one address if a host function has its name too.
      const auto is_instance = [](const std::string& kernel) { return kernel.ends_with('>'); };
      if (std::ranges::any_of(program.siblings, is_instance)) throw;
    }
    return by_names();
  });
}

OwnCode Nvcc::run(const std::string& source, bool is_ptx,
                  const std::vector<std::string>& options) const {
  const system::ScratchFolder folder;
  const std::string input = folder / (is_ptx ? "kernel.ptx" : "kernel.cu");
  std::ofstream(input) << source;
  std::vector<std::string> command{file_, "-cubin", "-Xptxas=-v",
                                   input, "-o",     folder / "out.cubin"};
  if (!is_ptx)
    command.insert(command.end(),
                   {"--keep", "--keep-dir", folder.path(), "-MD", "-MF", folder / "rule"});
  command.insert(command.end(), options.begin(), options.end());
  OwnCode code{.compiler = name(), .log = system::output_of(std::move(command))};
  auto image = folder.read("out.cubin");
  auto ptx = folder.read("kernel.ptx");
  require_shared_fits(code.log);
  if (!image || !ptx) throw CompileError(fmt::format("{}:\n{}", name(), first_errors_in(code.log)));
  code.image = std::move(*image);
  code.ptx = std::move(*ptx);
  code.stamps = stamps_in(folder.read("rule").value_or(""));
  return code;
}

}  // namespace kerngauge::device::cuda
