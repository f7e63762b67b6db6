#pragma once

#include <fmt/core.h>
#include <sqlite3.h>

#include <string>
#include <vector>

// How a SQL function hands back its value or its failure.
namespace rsmap {

inline void set_result(sqlite3_context* context, double number) { sqlite3_result_double(context, number); }
inline void set_result(sqlite3_context* context, std::int64_t number) { sqlite3_result_int64(context, number); }
inline void set_result(sqlite3_context* context, const std::string& text) {
  sqlite3_result_text64(context, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}
inline void set_result(sqlite3_context* context, const std::vector<unsigned char>& blob) {
  sqlite3_result_blob64(context, blob.data(), blob.size(), SQLITE_TRANSIENT);
}

/// Runs `work`, and turns what it throws into SQL's error.
template <class Work>
void reporting_errors(sqlite3_context* context, const char* function, const Work& work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    sqlite3_result_error_nomem(context);
  } catch (const std::exception& error) {
    sqlite3_result_error(context, fmt::format("{}(): {}", function, error.what()).c_str(), -1);
  }
}

}  // namespace rsmap
