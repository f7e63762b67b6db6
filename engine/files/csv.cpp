#include "files/csv.hpp"

namespace rsmap {

Reader csv_reader() { return {}; }

}  // namespace rsmap
