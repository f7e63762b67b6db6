#pragma once

#include <functional>
#include <optional>

#include "sql/connection.hpp"

namespace rsmap {

/// What a Statement steps through. An extended statement does its work on the first step, and then hands out its rows
/// as a plain query, so that both kinds are read alike.
class Cursor {
 public:
  explicit Cursor(Query query) : query_(std::move(query)) {}
  Cursor(const Connection& connection, std::function<Result()> work)
      : connection_(&connection), work_(std::move(work)) {}

  bool step();
  void reset();
  Query& query() { return query_; }

 private:
  const Connection* connection_ = nullptr;
  std::function<Result()> work_;
  Query query_;
  bool started_ = false;
  bool finished_ = false;
};

}  // namespace rsmap
