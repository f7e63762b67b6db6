#include "host.hpp"

// Without this, sqlite3ext.h would turn the functions' names into macros.
#define SQLITE_CORE
#include <sqlite3ext.h>

#include <atomic>
#include <cstdarg>

namespace rsmap::extension {
namespace {

std::atomic<const sqlite3_api_routines*> host = nullptr;

template <auto member>
struct Forwarder;

template <class Returned, class... Arguments, Returned (*sqlite3_api_routines::*member)(Arguments...)>
struct Forwarder<member> {
  static Returned call(Arguments... arguments) { return (host.load(std::memory_order_relaxed)->*member)(arguments...); }
};

}  // namespace

char* attach_to_host(const sqlite3_api_routines* routines) {
  constexpr int oldest_version = 3038000;
  if (routines->libversion_number() < oldest_version)
    return routines->mprintf("rsmap needs SQLite 3.38 or later, and this program has %s", routines->libversion());
  if (!routines->create_module_v2 || !routines->table_column_metadata || !routines->create_window_function)
    return routines->mprintf("rsmap needs a SQLite with virtual tables, window functions and column metadata");
  const sqlite3_api_routines* earlier = nullptr;
  if (host.compare_exchange_strong(earlier, routines) || earlier == routines) return nullptr;
  return routines->mprintf("this file already serves another copy of SQLite in this process: load a copy of the file");
}

}  // namespace rsmap::extension

using rsmap::extension::Forwarder;
using rsmap::extension::host;

extern "C" {

// An indirect function takes its signature from whatever its resolver returns, which spares writing each one out.
#define RSMAP_FORWARD(function, member)                                                  \
  using Signature_##function = decltype(Forwarder<&sqlite3_api_routines::member>::call); \
  [[gnu::used]] static Signature_##function* resolve_##function() {                      \
    return Forwarder<&sqlite3_api_routines::member>::call;                               \
  }                                                                                      \
  [[gnu::ifunc("resolve_" #function)]] Signature_##function forward_##function asm(#function);
#include "routines.inc"

// These take any number of arguments, and are forwarded in the form that the engine uses.

char* sqlite3_mprintf(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char* text = host.load()->vmprintf(format, arguments);
  va_end(arguments);
  return text;
}

int sqlite3_db_config(sqlite3* connection, int op, ...) {
  va_list arguments;
  va_start(arguments, op);
  const int setting = va_arg(arguments, int);
  int* result = va_arg(arguments, int*);
  va_end(arguments);
  return host.load()->db_config(connection, op, setting, result);
}

int sqlite3_vtab_config(sqlite3* connection, int op, ...) { return host.load()->vtab_config(connection, op); }

// Hosts do not hand this one over. Only a warm run sets the hook, and the extension, whose hooks are kept, has none.
void* sqlite3_preupdate_hook(sqlite3* /*connection*/, void* /*hook*/, void* /*state*/) { return nullptr; }
}
