#include "models/model_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "models/shipped.hpp"

namespace rsmap::sensors {
namespace {

constexpr std::string_view map_line = "\n--map ";
constexpr std::string_view train_line = "\n--train ";

constexpr std::string_view include_line = "\n--include ";

/// The text with each `--include NAME` line replaced by that shipped query file.
std::string with_includes(const std::string& name, std::string text) {
  for (size_t at = 0; (at = text.find(include_line, at)) != std::string::npos; ++at) {
    const size_t start = at + include_line.size();
    const size_t end = std::min(text.find_first_of(" \r\n", start), text.size());
    const std::string included = text.substr(start, end - start);
    const auto found = shipped_files().find("queries/" + included);
    if (found == shipped_files().end())
      throw Error(fmt::format("{}: no shipped query file is called {}", name, included));
    text.replace(at + 1, end - at - 1, found->second);
  }
  return text;
}

}  // namespace

ModelFile::ModelFile(std::string name, std::string text, const char* weights)
    : name_(std::move(name)),
      text_(with_includes(name_, std::move(text))),
      weights_(weights),
      split_(text_.find(map_line)) {
  if (split_ == std::string::npos) {
    split_ = std::min(text_.find("\nINFER "), text_.size());
    return;
  }
  const size_t start = split_ + map_line.size();
  std::istringstream line(text_.substr(start, text_.find('\n', start) - start));
  if (!(line >> step_.emplace()) || !std::getline(line >> std::ws, condition_)) {
    throw Error(fmt::format("{}: --map needs a step and a condition, as in: --map 10 setting = 'indoor'", name_));
  }
}

ModelFile ModelFile::read(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path)) throw Error(fmt::format("cannot open the model {}", path));
  return {path, {std::istreambuf_iterator<char>(file), {}}};
}

std::vector<ModelFile> ModelFile::shipped() {
  std::vector<ModelFile> files;
  for (const auto& [name, text] : shipped_files()) {
    std::filesystem::path path(name);
    if (path.parent_path() != "queries" || path.stem().has_extension()) continue;
    const std::string file_name = path.filename();
    const auto weights = shipped_files().find(path.replace_extension(".weights.sql").native());
    ModelFile file(file_name, text, weights == shipped_files().end() ? "" : weights->second);
    if (file.step()) files.push_back(std::move(file));
  }
  std::ranges::stable_sort(files, {}, &ModelFile::step);
  return files;
}

bool ModelFile::can_train() const { return text_.find(train_line, split_) != std::string::npos; }

bool ModelFile::has_weights() const { return *weights_ != '\0' || text_.find("\nINSERT INTO rs_weight ") < split_; }

bool ModelFile::applies_to(Database& database, std::int64_t map_id) const {
  return database.prepare(fmt::format("SELECT 1 FROM map WHERE id = ? AND ({}\n)", condition_)).with(map_id).step();
}

void ModelFile::define(Database& database) const {
  database.run({std::string_view(text_).substr(0, split_), name_});
  database.run({weights_, "the weights of " + name_});
}

void ModelFile::run_procedure(Database& database) const {
  run_as_procedure(database, std::string_view(text_).substr(split_));
}

void ModelFile::run_training(Database& database) const {
  std::string procedure = text_.substr(split_);
  for (size_t at = 0; (at = procedure.find(train_line, at)) != std::string::npos; ++at) {
    // Spaces keep the columns that errors point to.
    procedure.replace(at + 1, train_line.size() - 1, train_line.size() - 1, ' ');
  }
  run_as_procedure(database, procedure);
}

std::string ModelFile::with_weights(std::string_view weights) const {
  return fmt::format("{}\n{}{}", text_.substr(0, split_), weights, text_.substr(split_));
}

void ModelFile::run_as_procedure(Database& database, std::string_view procedure) const {
  const auto lines_before = std::ranges::count(std::string_view(text_).substr(0, split_), '\n');
  database.run({procedure, name_, 1 + static_cast<int>(lines_before)});
}

}  // namespace rsmap::sensors
