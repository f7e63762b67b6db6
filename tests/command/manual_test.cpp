// Runs the SQL of README.md and docs/. docs/commands.md says how a page is written for that.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <iterator>
#include <regex>
#include <set>
#include <sstream>

#include "support/workspace.hpp"

namespace rsmap::test {
namespace {

namespace fs = std::filesystem;

const fs::path root = RSMAP_SOURCE_DIR;
const std::string marker = "-- next block --";

struct Page {
  /// With each statement on the line that it has in the page, so that errors point there.
  std::string script;
  /// What is shown below each block, if anything.
  std::vector<std::string> outputs;
};

Page read_page(std::istream&& text) {
  enum class Within { prose, sql, output, other };
  Page page;
  Within within = Within::prose;
  for (std::string line; std::getline(text, line); page.script += '\n') {
    if (within == Within::prose && (line == "```sql" || line == "<!-- set-up")) {
      within = Within::sql;
      page.script += ".print '" + marker + "'";
      page.outputs.emplace_back();
    } else if (within == Within::prose && line.starts_with("```")) {
      within = line == "```output" && !page.outputs.empty() ? Within::output : Within::other;
    } else if (line == "```" || (line == "-->" && within == Within::sql)) {
      if (within == Within::sql) page.script += ';';
      within = Within::prose;
    } else if (within == Within::sql) {
      page.script += line;
    } else if (within == Within::output) {
      page.outputs.back() += line + '\n';
    }
  }
  return page;
}

/// Less the rules of tables and the bars of charts, whose lengths follow from the rest.
std::vector<std::string> words_of(const std::string& text) {
  static const std::regex drawn("─|│|┌|┬|┐|├|┼|┤|└|┴|┘| [-+]+(?= )");
  std::istringstream stream(std::regex_replace(text, drawn, " "));
  return {std::istream_iterator<std::string>(stream), {}};
}

/// Learned numbers may differ a little.
bool agree(const std::string& shown, const std::string& printed) {
  if (shown == printed) return true;
  char* shown_end = nullptr;
  char* printed_end = nullptr;
  const double wanted = std::strtod(shown.c_str(), &shown_end);
  const double got = std::strtod(printed.c_str(), &printed_end);
  return *shown_end == 0 && *printed_end == 0 && shown.find('.') != std::string::npos &&
         std::abs(got - wanted) <= 0.02 * std::max(1.0, std::abs(wanted));
}

/// What is wrong with the page, or nothing.
std::string check_page(const Page& page, const std::string& name) {
  Workspace here;
  for (const char* folder : {"docs", "queries", "schema"})
    fs::copy(root / folder, here.path(folder), fs::copy_options::recursive);
  here.write(name, page.script);
  const Outcome outcome = here.rsmap({"sql", "manual.db", name});
  if (outcome.status != 0) return outcome.err;
  size_t begin = 0;
  for (const std::string& shown : page.outputs) {
    begin = outcome.out.find(marker, begin) + marker.size();
    const std::string printed = outcome.out.substr(begin, outcome.out.find(marker, begin) - begin);
    const std::vector<std::string> wanted = words_of(shown);
    const std::vector<std::string> got = words_of(shown.empty() ? "" : printed);
    if (wanted.size() > got.size() || !std::equal(wanted.rbegin(), wanted.rend(), got.rbegin(), agree))
      return fmt::format("{} shows\n{}where the command prints{}", name, shown, printed);
  }
  return "";
}

}  // namespace

TEST_CASE("every SQL block of the manual runs, and prints what the page shows") {
  std::set<fs::path> paths{root / "README.md"};
  for (const auto& entry : fs::recursive_directory_iterator(root / "docs")) {
    if (entry.path().extension() == ".md") paths.insert(entry.path());
  }
  size_t blocks = 0;
  for (const fs::path& path : paths) {
    const Page page = read_page(std::ifstream(path));
    blocks += page.outputs.size();
    if (!page.outputs.empty()) CHECK(check_page(page, path.filename()) == "");
  }
  CHECK(blocks > 30);
}

TEST_CASE("a page whose SQL fails, or prints something else, is found out") {
  const auto problem = [](const std::string& text) { return check_page(read_page(std::istringstream(text)), "a.md"); };
  const std::string start = "<!-- set-up\nCREATE TABLE t AS SELECT 0.5 AS x\n-->\n```sql\nSELECT * FROM t\n```\n";
  CHECK(problem(start + "```output\nx\n0.501\n```\n") == "");
  CHECK(contains(problem(start + "```output\nx\n0.6\n```\n"), "where the command prints"));
  CHECK(contains(problem(start + "```sql\nSELECT oops\n```\n"), "a.md:8:8: no such column"));
}

}  // namespace rsmap::test
