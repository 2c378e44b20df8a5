#include "report/page/shell.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "chart.min.js.hpp"
#include "report/page/elements.js.hpp"
#include "report/page/plot.js.hpp"
#include "report/page/shell.html.hpp"
#include "report/page/style.css.hpp"
#include "report/page/table.js.hpp"

namespace kerngauge::report {

std::string page_of(std::string_view title, std::string_view data,
                    std::initializer_list<std::string_view> scripts) {
  // Only a '<' can end a script or begin a comment in it.
  std::string inert;
  inert.reserve(data.size());
  for (const char c : data) c == '<' ? inert += "\\u003c" : inert += c;
  using namespace embedded;
  return fmt::format(
      fmt::runtime(report_page_shell), fmt::arg("title", title),
      fmt::arg("style", report_page_style), fmt::arg("data", inert), fmt::arg("chart", chart_min),
      fmt::arg("scripts", fmt::format("{}{}{}{}", report_page_elements, report_page_table,
                                      report_page_plot, fmt::join(scripts, ""))));
}

}  // namespace kerngauge::report
