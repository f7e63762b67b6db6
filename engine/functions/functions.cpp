#include "functions/functions.hpp"

namespace rsmap {

void register_functions(const Connection& /*connection*/) {}

}  // namespace rsmap
