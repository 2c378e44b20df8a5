#include "suites/kernel/placeholders.hpp"

#include "suites/kernel/configuration.hpp"

namespace kerngauge::suites::kernel {

std::string Placeholders::filled_in(std::string_view text, bool picks_data) {
  std::string filled;
  for (std::size_t close = 0; (close = text.find('}')) != std::string_view::npos;
       text.remove_prefix(close + 1)) {
    const std::size_t open = text.rfind('{', close);
    const auto axis =
        open == std::string_view::npos
            ? axes_.end()
            : std::ranges::find(axes_, text.substr(open + 1, close - open - 1), &Axis::name);
    if (axis == axes_.end()) {
      filled += text.substr(0, close + 1);
      continue;
    }
    axis->is_text = true;
    axis->picks_data |= picks_data;
    const results::Value* value = results::find(params_, axis->name);
    filled.append(text.substr(0, open))
        .append(text_of(value != nullptr ? *value : axis->values[0]));
  }
  return filled.append(text);
}

}  // namespace kerngauge::suites::kernel
