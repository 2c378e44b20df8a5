#include "suites/kernel/axis_use.hpp"

#include <fmt/format.h>

#include <cctype>
#include <utility>

namespace kerngauge::suites::kernel {
namespace {

void add_names(const std::optional<Formula>& formula, Names& names) {
  if (formula) names.merge(names_in(*formula));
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

/// Directly, or through scalars.
Names axes_among(Names names, const Spec& spec) {
  for (auto argument = spec.arguments.rbegin(); argument != spec.arguments.rend(); ++argument) {
    if (names.contains(argument->name)) add_names(argument->value, names);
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
  for (const Argument& argument : spec.arguments) add_names(argument.value, names);
  for (const Call& call : {spec.call, spec.reference.value_or(spec.call)}) {
    for (const auto* list : {&call.global, &call.local, &call.shared}) {
      for (const Formula& formula : *list) names.merge(names_in(formula));
    }
  }
  return names;
}

/// The identifiers of C code outside its comments.
struct Words {
  void add(std::string_view code) {
    const auto is_letter = [](char c) {
      return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
    };
    bool follows_hash = false;
    bool in_test = false;
    while (!code.empty()) {
      std::size_t size = 1;
      if (code.starts_with("//")) {
        size = code.find('\n');
      } else if (code.starts_with("/*")) {
        size = std::min(code.find("*/", 2), code.size() - 2) + 2;
      } else if (code.starts_with("\\\n")) {
        size = 2;
      } else if (is_letter(code[0])) {
        size = static_cast<std::size_t>(std::ranges::find_if_not(code, is_letter) - code.begin());
        const std::string word(code.substr(0, size));
        if (in_test) tested.insert(word);
        in_test |= std::exchange(follows_hash, false) && (word.starts_with("if") || word == "elif");
        all.insert(word);
      } else if (code[0] == '#' || code[0] == '\n') {
        follows_hash = code[0] == '#';
        in_test = false;
      }
      code.remove_prefix(std::min(size, code.size()));
    }
  }

  Names all;
  Names tested;  ///< By #if and its like.
};

}  // namespace

Names data_axes(const Spec& spec) {
  Names names;
  for (const Argument& argument : spec.arguments) {
    add_names(argument.count, names);
    add_names(argument.fill, names);
    add_names(argument.expected, names);
  }
  return axes_among(std::move(names), spec);
}

std::vector<std::string> problem_axes(const Spec& spec) {
  Names names;
  add_work_names(spec, names);
  for (const Argument& argument : spec.arguments) {
    if (!argument.is_output && !argument.is_scratch) add_names(argument.count, names);
  }
  const bool outputs_tell =
      axes_among(names, spec).empty() && !spec.bytes && !spec.ops && !spec.items;
  for (const Argument& argument : spec.arguments) {
    if (argument.is_output && outputs_tell) add_names(argument.count, names);
    add_names(argument.value, names);
    add_names(argument.fill, names);
  }
  names = axes_among(std::move(names), spec);
  names.insert("cache");
  return {names.begin(), names.end()};
}

std::vector<std::string> idle_axis_warnings(const Spec& spec, const std::string& code) {
  const Names in_formulas = names_in_formulas(spec);
  Words words;
  words.add(code);
  words.add(spec.call.kernel);
  if (spec.reference) words.add(spec.reference->kernel);
  for (const std::string& option : spec.options) words.add(option);
  // Code that was not read, or that pastes words together, may use any macro.
  const bool sees_all = spec.source->is_traced && code.find("##") == std::string::npos;
  std::vector<std::string> warnings;
  for (const Axis& axis : spec.axes) {
    const std::string& name = axis.name;
    if (!axis.is_macro() && words.tested.contains(name)) {
      warnings.push_back(
          fmt::format("the source tests {} with #if, but that axis never reaches it: only an axis "
                      "with no small "
                      "letter is a macro",
                      name));
    } else if (!in_formulas.contains(name) &&
               !(axis.is_macro() && (words.all.contains(name) || !sees_all))) {
      warnings.push_back(fmt::format(
          "nothing uses the axis {}, so its values all run the same code{}", name,
          words.all.contains(name) ? "; only an axis with no small letter is a macro" : ""));
    }
  }
  return warnings;
}

}  // namespace kerngauge::suites::kernel
