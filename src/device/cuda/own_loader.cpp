#include "device/cuda/own_loader.hpp"

#include <fmt/format.h>

#include "device/cuda/own_compiler.hpp"
#include "device/cuda/parameters.hpp"
#include "device/cuda/ptx.hpp"

namespace kerngauge::device::cuda {

void OwnLoader::load(const Program& program, int driver_version, CudaKernel& kernel) {
  const OwnCode code = code_of(program, driver_version);
  kernel.facts = {.cached = code.cached, .compiler = code.compiler};
  kernel.module = module_of(program, code.image);
  // A cubin has no PTX, so the driver describes it.
  const bool is_cubin = program.source->language == Language::cubin;
  Interface& interface = kernel.interface;
  interface = is_cubin ? Interface{entry_named(program.entry, entries_in(*kernel.module))}
                       : code.interface_of(program);
  context_.call(&Driver::cuModuleGetFunction, &kernel.function, kernel.module->value,
                interface.symbol.c_str());
  if (is_cubin) {
    interface.parameters = parameters_of(kernel.function);
    describe_by_types(interface.symbol, interface.parameters);
  }
  locate_variables(program, kernel);
}

OwnCode OwnLoader::code_of(const Program& program, int driver_version) const {
  const Source& source = *program.source;
  if (source.language == Language::cubin)
    return {.compiler = "whatever made the cubin", .image = source.text};
  if (source.language != Language::ptx)
    return compile_own(program, device_, Nvrtc::choose(device_.compute_capability, driver_version),
                       driver_version);
  OwnCode code{.compiler = "the driver", .image = source.text, .ptx = source.text};
  const std::vector<std::string> symbols = Ptx(code.ptx).entries();
  for (const std::string& kernel : program.siblings) {
    const std::string symbol = entry_named(kernel, symbols);
    code.entries.push_back({symbol, symbol});
  }
  return code;
}

std::shared_ptr<Module> OwnLoader::module_of(const Program& program, const std::string& image) {
  // Other macros may give the same code, but they are another row, which starts afresh.
  Program whole = program;
  whole.entry = program.is_reference ? "reference" : "kernel";
  const std::string key = fingerprint({image, describe(whole)});
  const std::scoped_lock lock(mutex_);
  std::erase_if(modules_, [](const auto& known) { return known.second.expired(); });
  if (auto module = modules_[key].lock()) return module;
  auto module = std::make_shared<Module>(context_);
  const int status = context_.attempt(&Driver::cuModuleLoadData, &module->value, image.c_str());
  if (status != 0 && status != CUDA_ERROR_OUT_OF_MEMORY)
    throw CompileError(fmt::format("the driver cannot load the code of {} for sm_{}: {}",
                                   program.source->path.string(), device_.compute_capability,
                                   explain(status)));
  check(status, "cuModuleLoadData");
  modules_[key] = module;
  return module;
}

std::vector<std::string> OwnLoader::entries_in(const Module& module) const {
  if (!driver().cuFuncGetParamInfo)
    throw Unsupported("a .cubin needs a driver of CUDA 12.4 or later");
  unsigned count = 0;
  context_.call(&Driver::cuModuleGetFunctionCount, &count, module.value);
  std::vector<Handle> functions(count);
  if (count != 0)
    context_.call(&Driver::cuModuleEnumerateFunctions, functions.data(), count, module.value);
  std::vector<std::string> symbols;
  for (Handle function : functions) {
    const char* symbol = nullptr;
    context_.call(&Driver::cuFuncGetName, &symbol, function);
    symbols.emplace_back(symbol);
  }
  return symbols;
}

std::vector<Parameter> OwnLoader::parameters_of(Handle function) const {
  std::vector<Parameter> parameters;
  std::size_t offset = 0;
  std::size_t size = 0;
  while (context_.attempt(&Driver::cuFuncGetParamInfo, function, parameters.size(), &offset,
                          &size) == 0)
    parameters.push_back(parameter_of_size(static_cast<unsigned>(size)));
  return parameters;
}

void OwnLoader::locate_variables(const Program& program, CudaKernel& kernel) const {
  std::vector<Variable>& variables = kernel.interface.variables;
  if (program.source->language == Language::cubin) {
    for (const std::string& name : program.variables)
      variables.push_back({name, symbol_of_variable(name)});
  }
  for (Variable& variable : variables) {
    const auto names_it = [&](const std::string& name) { return is_name_of(name, variable.name); };
    Address address = 0;
    std::size_t bytes = 0;
    if (std::ranges::none_of(program.variables, names_it)) continue;
    context_.attempt(&Driver::cuModuleGetGlobal_v2, &address, &bytes, kernel.module->value,
                     variable.symbol.c_str());
    variable.address = address;
    variable.bytes = bytes;
  }
  // The driver has not found these.
  std::erase_if(variables, [](const Variable& variable) { return variable.bytes == 0; });
}

}  // namespace kerngauge::device::cuda
