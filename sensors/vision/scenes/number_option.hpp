#pragma once

#include <fmt/core.h>

#include "import/job.hpp"

namespace rsmap::sensors {

/// The option's value, if it was given, which must lie within these bounds.
inline std::optional<double> option_within(const ImportJob& job, const std::string& option, double least, double most) {
  const std::optional<double> value = job.number(option);
  if (!value || (*value >= least && *value <= most)) return value;
  throw Error(fmt::format("{} must be from {} to {}", option, least, most));
}

}  // namespace rsmap::sensors
