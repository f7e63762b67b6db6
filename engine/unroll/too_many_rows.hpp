#pragma once

#include "support/mistake.hpp"

namespace rsmap {

[[noreturn]] inline void refuse_too_many_rows(std::string_view template_name, std::int64_t rows, double memory_bytes) {
  constexpr double mebibyte = 1U << 20U;
  fail(
      "template {} has over {} rows, which is more than {:.0f} MiB of memory can hold. Is a join condition missing? "
      "If not, narrow the scope or raise the option memory",
      template_name, rows, memory_bytes / mebibyte);
}

}  // namespace rsmap
