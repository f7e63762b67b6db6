#include "plan/frame.hpp"

#include "sql/quote.hpp"

namespace rsmap {

Field* Source::find(std::string_view name) {
  for (Field& field : fields) {
    if (same_name(field.name, name)) return &field;
  }
  return nullptr;
}

std::string Source::sql(std::string_view column) const {
  return (alias.empty() ? "" : quote_name(alias) + ".") + quote_name(column);
}

}  // namespace rsmap
