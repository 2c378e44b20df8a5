#include "suites/kernel/axis_use.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "suites/kernel/c_tokens.hpp"
#include "suites/kernel/python_reference.hpp"

namespace kerngauge::suites::kernel {
namespace {

void add_names(const std::optional<Formula>& formula, Names& names) {
  if (formula) names.merge(names_in(*formula));
}

void add_names(const std::vector<Formula>& formulas, Names& names) {
  for (const Formula& formula : formulas) names.merge(names_in(formula));
}

void add_names(const Origin& origin, Names& names) {
  if (const auto* formula = std::get_if<Formula>(&origin)) names.merge(names_in(*formula));
  if (const auto* uniform = std::get_if<Uniform>(&origin)) {
    names.merge(names_in(uniform->low));
    names.merge(names_in(uniform->high));
  }
}

void add_work_names(const Spec& spec, Names& names) {
  for (const auto* formula : {&spec.bytes, &spec.ops, &spec.items}) add_names(*formula, names);
}

/// What a Python reference takes, and the axes that pick a type or a file.
void add_names_outside_formulas(const Spec& spec, Names& names) {
  if (spec.python && spec.python->running) {
    const Names& parameters = spec.python->running->parameters();
    names.insert(parameters.begin(), parameters.end());
  }
  for (const Axis& axis : spec.axes) {
    if (axis.picks_data) names.insert(axis.name);
  }
}

/// Directly, or through scalars, structs and the sizes of arrays.
Names axes_among(Names names, const Spec& spec) {
  std::map<std::string, Names> sources;
  for (const Argument& argument : spec.arguments) {
    if (const Array* array = argument.array())
      add_names(array->shape, sources[argument.name + ".size"]);
    for (const Scalar& scalar : argument.scalars()) {
      sources[argument.name].insert(scalar.name);
      sources[scalar.name].merge(names_in(scalar.value));
    }
  }
  for (std::vector<std::string> open(names.begin(), names.end()); !open.empty();) {
    const Names& next = sources[open.back()];
    open.pop_back();
    for (const std::string& name : next) {
      if (names.insert(name).second) open.push_back(name);
    }
  }
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::count(spec.axes, name, &Axis::name) == 0;
  });
  return names;
}

Names names_in_formulas(const Spec& spec) {
  Names names = data_axes(spec);
  add_work_names(spec, names);
  add_names(spec.where, names);
  for (const Argument& argument : spec.arguments) {
    for (const Scalar& scalar : argument.scalars()) names.merge(names_in(scalar.value));
  }
  for (const Step* step : spec.all_steps()) {
    for (const auto* list : {&step->global, &step->local, &step->shared}) add_names(*list, names);
  }
  return names;
}

/// Steps hand each other scalars that only tell how the job is split. So where a spec has steps or
/// a reference, only the scalars that the answer is made from count.
void add_scalars_of_job(const Spec& spec, Names& names) {
  const bool all_count = spec.steps.size() == 1 && spec.reference.empty() && !spec.python;
  for (const Argument& argument : spec.arguments) {
    if (const Array* array = argument.array()) {
      if (!all_count) add_names(array->expected, names);
    } else if (all_count || spec.passes(argument, spec.reference)) {
      names.insert(argument.name);
    }
  }
}

/// The identifiers of C code outside its comments.
struct Words {
  void add(std::string_view code) {
    const CTokens tokens(code);
    all.insert(tokens.code.begin(), tokens.code.end());
    for (const std::vector<std::string>& line : tokens.directives) {
      all.insert(line.begin(), line.end());
      if (!line.empty() && (line[0].starts_with("if") || line[0] == "elif"))
        tested.insert(line.begin() + 1, line.end());
    }
  }

  Names all;
  Names tested;  ///< By #if and its like.
};

}  // namespace

Names data_axes(const Spec& spec) {
  Names names;
  for (const Argument& argument : spec.arguments) {
    if (const Array* array = argument.array()) {
      add_names(array->shape, names);
      add_names(array->fill, names);
      add_names(array->expected, names);
    }
  }
  add_names_outside_formulas(spec, names);
  return axes_among(std::move(names), spec);
}

std::vector<std::string> problem_axes(const Spec& spec) {
  Names names;
  add_work_names(spec, names);
  for (const Argument& argument : spec.arguments) {
    if (argument.array() != nullptr && argument.array()->is_input())
      add_names(argument.array()->shape, names);
  }
  const bool outputs_tell =
      axes_among(names, spec).empty() && !spec.bytes && !spec.ops && !spec.items;
  for (const Argument& argument : spec.arguments) {
    if (const Array* array = argument.array()) {
      if (array->is_output && outputs_tell) add_names(array->shape, names);
      add_names(array->fill, names);
    }
  }
  add_scalars_of_job(spec, names);
  add_names_outside_formulas(spec, names);
  names = axes_among(std::move(names), spec);
  names.insert("cache");
  return {names.begin(), names.end()};
}

std::vector<std::string> idle_axis_warnings(const Spec& spec) {
  constexpr const char* macro_rule =
      "an axis is a macro if 'macros' lists it or, without that key, if it has no small letter";
  const Names in_formulas = names_in_formulas(spec);
  Words words;
  bool sees_all = true;
  std::set<const SourceText*> read;
  for (const Step* step : spec.all_steps()) {
    if (is_compiled(step->source->language)) continue;
    words.add(step->kernel);
    for (std::string option : step->options) {
      std::erase(option, '"');  // Quotes may only keep a macro's text together.
      words.add(option);
    }
    if (!read.insert(step->text.get()).second) continue;
    words.add(step->text->all());
    // Code that was not read, or that pastes words together, may use any macro.
    sees_all &= step->source->is_traced && step->text->all().find("##") == std::string::npos;
  }
  std::vector<std::string> warnings;
  for (const Axis& axis : spec.axes) {
    const std::string& name = axis.name;
    if (axis.is_text) continue;
    if (!axis.is_macro && words.tested.contains(name)) {
      warnings.push_back(fmt::format(
          "the source tests {} with #if, but that axis never reaches it: {}", name, macro_rule));
    } else if (!in_formulas.contains(name) &&
               !(axis.is_macro && (words.all.contains(name) || !sees_all))) {
      warnings.push_back(
          fmt::format("nothing uses the axis {}, so its values all run the same code", name));
      if (words.all.contains(name)) warnings.back() += fmt::format("; {}", macro_rule);
    }
  }
  return warnings;
}

}  // namespace kerngauge::suites::kernel
