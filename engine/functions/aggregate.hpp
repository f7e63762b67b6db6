#pragma once

#include <functional>

#include "functions/arguments.hpp"
#include "functions/blob_shelf.hpp"
#include "functions/result.hpp"

namespace rsmap {

/// Turns a class into a SQL aggregate. `State` has a `name`, `add(Arguments)` and `result()`, which gives a packed BLOB
/// or an optional number, text or BLOB. With `remove(Arguments)` it is a window function too, and it may take the
/// connection's handle when it is constructed. What they throw becomes SQL's error.
template <class State>
class SqlAggregate {
 public:
  static void define(const Connection& connection, int argument_count, std::shared_ptr<BlobShelf> shelf = nullptr) {
    void (*current)(sqlite3_context*) = nullptr;
    void (*inverse)(sqlite3_context*, int, sqlite3_value**) = nullptr;
    if constexpr (requires { &State::remove; }) {
      current = report;
      inverse = call<&State::remove>;
    }
    sqlite3_create_window_function(connection.handle(), State::name, argument_count,
                                   SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, new Shelf(std::move(shelf)),
                                   call<&State::add>, finish, current, inverse,
                                   [](void* data) { delete static_cast<Shelf*>(data); });
  }

 private:
  using Shelf = std::shared_ptr<BlobShelf>;

  /// What SQLite keeps for each group, zeroed at first.
  struct Slot {
    State* state;
  };

  template <class Work>
  static void with_state(sqlite3_context* context, const Work& work) {
    auto* slot = static_cast<Slot*>(sqlite3_aggregate_context(context, sizeof(Slot)));
    if (!slot) return sqlite3_result_error_nomem(context);
    reporting_errors(context, State::name, [&] {
      if constexpr (std::is_constructible_v<State, sqlite3*>) {
        if (!slot->state) slot->state = new State(sqlite3_context_db_handle(context));
      } else {
        if (!slot->state) slot->state = new State();
      }
      work(*slot->state);
    });
  }

  template <auto method>
  static void call(sqlite3_context* context, int count, sqlite3_value** values) {
    with_state(context, [&](State& state) { std::invoke(method, state, Arguments(values, count)); });
  }

  static void report(sqlite3_context* context) {
    with_state(context, [&](State& state) {
      if constexpr (std::is_same_v<decltype(state.result()), std::string>) {
        (*static_cast<Shelf*>(sqlite3_user_data(context)))->set_result(context, state.result());
      } else if (const auto result = state.result()) {
        set_result(context, *result);
      }
    });
  }

  static void finish(sqlite3_context* context) {
    report(context);
    if (auto* slot = static_cast<Slot*>(sqlite3_aggregate_context(context, 0))) delete slot->state;
  }
};

}  // namespace rsmap
