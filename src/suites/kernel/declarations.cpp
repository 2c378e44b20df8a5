#include "suites/kernel/declarations.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>

#include "suites/kernel/c_tokens.hpp"

namespace kerngauge::suites::kernel {
namespace {

using TokenRun = std::span<const std::string>;

constexpr unsigned most_alias_hops = 8;
constexpr std::size_t most_array_sides = 8;

std::string joined(TokenRun run) { return fmt::to_string(fmt::join(run, " ")); }
bool has(TokenRun run, std::string_view token) { return std::ranges::count(run, token) != 0; }
std::size_t place_in(TokenRun run, std::string_view token) {
  return static_cast<std::size_t>(std::ranges::find(run, token) - run.begin());
}

/// Parts the run at each `mark` that stands outside all brackets.
std::vector<TokenRun> parted_at(TokenRun run, std::string_view mark) {
  std::vector<TokenRun> parts;
  int depth = 0;
  for (std::size_t i = 0, first = 0; i <= run.size(); ++i) {
    if (i < run.size() && (depth != 0 || run[i] != mark)) {
      depth += run[i].find_first_of("([{<") == 0 ? 1 : run[i].find_first_of(")]}>") == 0 ? -1 : 0;
      continue;
    }
    if (i > first) parts.push_back(run.subspan(first, i - first));
    first = i + 1;
  }
  return parts;
}

/// What stands between the bracket at `open` and its partner.
TokenRun enclosed(TokenRun run, std::size_t open, std::string_view close) {
  std::size_t end = open;
  for (int depth = 0; end < run.size(); ++end) {
    depth += run[end] == run[open] ? 1 : run[end] == close ? -1 : 0;
    if (depth == 0) break;
  }
  return open < run.size() ? run.subspan(open + 1, end - open - 1) : TokenRun();
}

std::vector<std::string> without_attributes(TokenRun run) {
  static const std::set<std::string> attributes{"__attribute__",    "__launch_bounds__",
                                                "__cluster_dims__", "__maxnreg__",
                                                "__align__",        "alignas"};
  std::vector<std::string> rest;
  for (std::size_t i = 0; i < run.size(); ++i) {
    if (attributes.contains(run[i])) {
      i += enclosed(run, i + 1, ")").size() + 2;
    } else {
      rest.push_back(run[i]);
    }
  }
  return rest;
}

class DeclarationReader {
 public:
  explicit DeclarationReader(Declarations& found) : found_(found) {}

  void read_directive(TokenRun line) {
    if (line.size() == 2 && line[0] == "ifndef") guarded_ = line[1];
    if (line.size() < 3 || line[0] != "define" || has(line, "(")) return;
    const bool is_new = found_.aliases.emplace(line[1], joined(line.subspan(2))).second;
    if (!is_new || line[1] == guarded_) found_.doubtful.insert(line[1]);
    if (is_new && line[1] == guarded_ && line.size() == 3 &&
        line[2].find_first_not_of("0123456789") == std::string::npos)
      found_.tunable_macros.emplace_back(line[1], line[2]);
  }

  /// Goes into namespaces, and over every other pair of braces.
  void read_code(TokenRun code) {
    for (std::size_t i = 0, first = 0; i < code.size(); ++i) {
      if (code[i] != ";" && code[i] != "{" && code[i] != "}") continue;
      const TokenRun written = code.subspan(first, i - first);
      const std::vector<std::string> head = without_attributes(written);
      if (code[i] == "}" && !scopes_.empty()) scopes_.pop_back();
      if (code[i] == ";") read_statement(head);
      if (code[i] == "{" && (has(head, "namespace") || (head.size() == 1 && head[0] == "extern"))) {
        scopes_.push_back(
            head.size() > 1 ? fmt::format("{}::", fmt::join(TokenRun(head).subspan(1), "")) : "");
      } else if (code[i] == "{") {
        const TokenRun body = enclosed(code, i, "}");
        i += body.size() + 1;
        read_definition(head, written, body, i + 1 < code.size() ? code[i + 1] : "");
      }
      first = i + 1;
    }
  }

 private:
  [[nodiscard]] Declared declared_by(TokenRun run) const {
    static const std::vector<std::string> qualifiers =
        CTokens(
            "const volatile restrict __restrict __restrict__ __grid_constant__ static struct "
            "__device__ __constant__ KG_GLOBAL __global global __constant constant __local local "
            "__read_only read_only __write_only write_only __read_write read_write std : * &")
            .code;
    Declared declared{.usual = joined(run.subspan(std::min(place_in(run, "=") + 1, run.size())))};
    run = run.first(place_in(run, "="));
    std::vector<std::string> sides;
    while (has(run, "[") && sides.size() < most_array_sides) {
      const auto open =
          static_cast<std::size_t>(std::find(run.rbegin(), run.rend(), "[").base() - run.begin()) -
          1;
      sides.push_back(fmt::format("({})", joined(enclosed(run, open, "]"))));
      run = run.first(open);
    }
    declared.length = fmt::to_string(fmt::join(sides, " * "));
    declared.is_pointer = has(run, "*");
    const TokenRun pointee = run.first(place_in(run, "*"));
    declared.is_const = has(pointee, "const") || has(run, "__constant") || has(run, "constant");
    declared.is_written = std::ranges::any_of(run, [](const auto& word) {
      return word.ends_with("write_only") || word.ends_with("read_write");
    });
    declared.is_local = has(run, "__local") || has(run, "local");
    std::vector<std::string> words;
    std::ranges::remove_copy_if(run, std::back_inserter(words),
                                [](const auto& word) { return has(qualifiers, word); });
    if (words.size() > 1 && is_identifier(words.back())) {
      declared.name = words.back();
      words.pop_back();
    }
    declared.type = joined(words);
    for (unsigned hop = 0; hop < most_alias_hops && found_.aliases.contains(declared.type); ++hop) {
      declared.is_doubtful |= found_.doubtful.contains(declared.type);
      declared.type = found_.aliases.at(declared.type);
    }
    return declared;
  }

  [[nodiscard]] std::vector<Declared> list_in(TokenRun run) const {
    std::vector<Declared> list;
    for (const TokenRun part : parted_at(run, ",")) list.push_back(declared_by(part));
    return list;
  }

  /// In `float a, b;` the second has the type of the first.
  [[nodiscard]] std::vector<Declared> variables_in(TokenRun statement) const {
    std::vector<Declared> list = list_in(statement);
    for (std::size_t i = 1; i < list.size(); ++i) {
      list[i].name = std::exchange(list[i].type, list[0].type);
      list[i].is_doubtful = list[0].is_doubtful;
    }
    return list;
  }

  void add_alias(const std::string& name, const Declared& of) {
    if (of.is_pointer || !of.length.empty()) return;
    if (!found_.aliases.emplace(name, of.type).second || of.is_doubtful)
      found_.doubtful.insert(name);
  }

  void read_statement(TokenRun statement) {
    if (statement.size() < 3) return;
    if (statement[0] == "using" && statement[2] == "=") {
      add_alias(statement[1], declared_by(statement.subspan(3)));
    } else if (statement[0] == "typedef") {
      const Declared alias = declared_by(statement.subspan(1));
      add_alias(alias.name, alias);
    } else if (has(statement, "__constant__") && !has(statement, "=") &&
               !has(statement, "extern")) {
      std::ranges::move(variables_in(statement), std::back_inserter(found_.constants));
    }
  }

  /// `written` is the head with its attributes, and `next` the token after the body.
  void read_definition(TokenRun head, TokenRun written, TokenRun body, const std::string& next) {
    if (has(head, "struct") && !has(head, "(")) {
      read_members(head[0] == "typedef" ? next : head.back(), written, body);
    } else {
      read_kernel(head, written, body);
    }
  }

  void read_members(const std::string& name, TokenRun written, TokenRun body) {
    StructDefinition definition;
    for (const TokenRun member : parted_at(body, ";")) {
      if (!has(member, "("))
        std::ranges::move(variables_in(member), std::back_inserter(definition.members));
    }
    for (const char* word : {"alignas", "__align__", "aligned"})
      definition.alignment = std::max<std::uint64_t>(
          definition.alignment,
          std::strtoull(joined(enclosed(written, place_in(written, word) + 1, ")")).c_str(),
                        nullptr, 10));
    if (!found_.structs.emplace(name, std::move(definition)).second || has(written, "template"))
      found_.doubtful.insert(name);
  }

  void read_kernel(TokenRun head, TokenRun written, TokenRun body) {
    const TokenRun templated =
        has(head, "template") ? enclosed(head, place_in(head, "<"), ">") : TokenRun();
    const TokenRun rest = templated.empty() ? head : TokenRun(templated.end(), head.end());
    const std::size_t open = place_in(rest, "(");
    const auto marks_it = [&](const char* word) { return has(rest.first(open), word); };
    if (open < 2 || open == rest.size() || !is_identifier(rest[open - 1]) ||
        std::ranges::none_of(std::array{"__global__", "__kernel", "kernel", "KG_KERNEL"}, marks_it))
      return;
    found_.kernels.push_back({fmt::format("{}{}", fmt::join(scopes_, ""), rest[open - 1]),
                              list_in(templated), list_in(enclosed(rest, open, ")"))});
    std::erase_if(found_.kernels.back().parameters,
                  [](const Declared& one) { return one.type == "void" && !one.is_pointer; });
    for (const TokenRun side :
         parted_at(enclosed(written, place_in(written, "reqd_work_group_size") + 1, ")"), ","))
      found_.kernels.back().group.push_back(joined(side));
    read_body(body, found_.kernels.back());
  }

  static void read_body(TokenRun body, KernelDefinition& kernel) {
    for (std::size_t i = 0; i + 2 < body.size(); ++i) {
      kernel.has_dynamic_shared |=
          (body[i] == "extern" && body[i + 1] == "__shared__") || body[i] == "KG_LOCAL_POOL";
      if (body[i] != "blockIdx" && body[i] != "threadIdx" &&
          !(body[i].starts_with("get_") && body[i].ends_with("_id")))
        continue;
      const std::string& side = body[i + 2];
      kernel.dimensions = std::max(kernel.dimensions, side == "z" || side == "2"   ? 3U
                                                      : side == "y" || side == "1" ? 2U
                                                                                   : 1U);
    }
  }

  Declarations& found_;
  std::string guarded_;
  std::vector<std::string> scopes_;
};

}  // namespace

Declarations::Declarations(std::string_view code) {
  const CTokens tokens(code);
  DeclarationReader reader(*this);
  for (const std::vector<std::string>& line : tokens.directives) reader.read_directive(line);
  reader.read_code(tokens.code);
}

std::uint64_t Declarations::count_of(const Declared& declared) const {
  constexpr std::uint64_t most = 1U << 24;
  std::uint64_t count = 1;
  for (const std::string& token : CTokens(declared.length).code) {
    if (token == "(" || token == ")" || token == "*") continue;
    const std::string& number =
        aliases.contains(token) && !doubtful.contains(token) ? aliases.at(token) : token;
    if (number.find_first_not_of("0123456789") != std::string::npos) return 0;
    count *= std::min<std::uint64_t>(std::strtoull(number.c_str(), nullptr, 10), most);
    if (count >= most) return 0;
  }
  return count;
}

const Declarations& SourceText::declarations() const {
  // The source's own text comes first, and its declarations need those of its includes.
  const std::size_t own = std::min(all_.find('\0'), all_.size());
  return declarations_.get(
      [&] { return Declarations(all_.substr(own) + '\n' + all_.substr(0, own)); });
}

}  // namespace kerngauge::suites::kernel
