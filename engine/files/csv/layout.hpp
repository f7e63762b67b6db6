#pragma once

#include "files/csv/options.hpp"
#include "files/csv/records.hpp"

namespace rsmap::csv {

/// Where the table is in a file, and how it is split.
struct Layout {
  char delimiter;
  /// A name for each cell of a row. Without a header they are column1, column2 and so on.
  Names names;
  bool has_header;
  Text body;
  /// Lines that were taken for titles.
  std::string warning;
};

Layout find_layout(Text text, const Options& options);

/// Reads the rows of data. Each has at least one cell for each of the layout's names.
class RowReader : public RecordReader {
 public:
  explicit RowReader(const Layout& layout) : RecordReader(layout.body, layout.delimiter), layout_(layout) {}
  bool next_row();

 private:
  const Layout& layout_;
};

}  // namespace rsmap::csv
