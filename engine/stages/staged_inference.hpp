#pragma once

#include "plan/outline.hpp"
#include "statements/solving.hpp"

namespace rsmap {

/// Searches through a staged model's hypotheses, and leaves the winner's rows and results in the database.
void infer_in_stages(Inference& inference, Node& statement, const Outline& outline);

}  // namespace rsmap
