#include <algorithm>
#include <filesystem>

#include "parse/options.hpp"
#include "statements/statements.hpp"
#include "support/mistake.hpp"

namespace rsmap {

namespace {

/// The length of the longest of the reader's extensions that `file_name` ends with, or 0.
size_t matched_length(const Reader& reader, std::string_view file_name) {
  size_t longest = 0;
  for (const std::string& extension : reader.extensions) {
    if (extension.size() < file_name.size() &&
        same_name(file_name.substr(file_name.size() - extension.size()), extension)) {
      longest = std::max(longest, extension.size());
    }
  }
  return longest;
}

}  // namespace

Result import_file(Context& context, const Node& statement) {
  const Node& file = statement.children[0];
  const std::filesystem::path path = file.content();
  const Node* name = statement.find(Kind::name);
  // A folder's extension is "/".
  std::error_code unreachable;
  const std::string file_name = std::filesystem::is_directory(path, unreachable)
                                    ? std::filesystem::canonical(path).filename().string() + '/'
                                    : path.filename().string();
  const Reader* chosen = nullptr;
  size_t longest = 1;
  Names known;
  for (const Reader& reader : context.session.readers) {
    known.insert(known.end(), reader.extensions.begin(), reader.extensions.end());
    // The latest wins a tie, so that an application can take an extension over.
    if (const size_t length = matched_length(reader, file_name); length >= longest) {
      chosen = &reader;
      longest = length;
    }
  }
  if (!chosen) {
    std::ranges::replace(known, std::string("/"), std::string("folders"));
    if (!std::filesystem::exists(path, unreachable) && !path.has_extension())
      fail_at(file.text, "there is no file or folder {}", path.string());
    fail_at(file.text, "cannot tell what kind of file this is; IMPORT reads {}", join(known));
  }
  const Import request{path.string(), name ? name->content() : file_name.substr(0, file_name.size() - longest),
                       Options(statement, chosen->options).values()};
  return chosen->read(*context.session.owner, request);
}

}  // namespace rsmap
