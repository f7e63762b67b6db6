#include <filesystem>

#include "parse/options.hpp"
#include "statements/statements.hpp"
#include "support/mistake.hpp"

namespace rsmap {

Result import_file(Context& context, const Node& statement) {
  const Node& file = statement.children[0];
  const std::filesystem::path path = file.content();
  const Node* name = statement.find(Kind::name);
  // A compressed file is known by its last two extensions.
  const std::filesystem::path inner = same_name(path.extension().string(), ".gz") ? path.stem() : path.filename();
  const std::string extension = path.filename().string().substr(inner.stem().string().size());
  Names known;
  // The latest first, so that an application can take an extension over.
  for (auto reader = context.session.readers.rbegin(); reader != context.session.readers.rend(); ++reader) {
    known.insert(known.begin(), reader->extensions.begin(), reader->extensions.end());
    if (find_name(reader->extensions, extension) < 0) continue;
    const Import request{path.string(), name ? name->content() : inner.stem().string(),
                         Options(statement, reader->options).values()};
    return reader->read(*context.session.owner, request);
  }
  fail_at(file.text, "cannot tell what kind of file this is; IMPORT reads {}", join(known));
}

}  // namespace rsmap
