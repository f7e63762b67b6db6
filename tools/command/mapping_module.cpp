#include "mapping_module.hpp"

#include <dlfcn.h>

#include <rsmap/error.hpp>

#include "../../sensors/import/importers.hpp"

namespace rsmap::command {
namespace {

/// The module is found through the executable's runpath, and stays loaded.
template <class Function>
Function* entry_point(const char* name) {
  void* module = dlopen("rsmap_mapping.so", RTLD_LAZY | RTLD_LOCAL);
  void* symbol = module ? dlsym(module, name) : nullptr;
  if (!symbol) throw Error(std::string("cannot load the mapping module: ") + dlerror());
  return reinterpret_cast<Function*>(symbol);
}

Result read_sensor_file(Database& database, const Import& request) {
  Reader reader;
  entry_point<void(Reader*)>("rsmap_sensor_reader")(&reader);
  return reader.read(database, request);
}

}  // namespace

int run_map(int argc, char** argv) { return entry_point<int(int, char**)>("rsmap_map_main")(argc, argv); }

int run_export(int argc, char** argv) { return entry_point<int(int, char**)>("rsmap_export_main")(argc, argv); }

int run_train(int argc, char** argv) { return entry_point<int(int, char**)>("rsmap_train_main")(argc, argv); }

Reader lazy_sensor_reader() { return sensors::describe_reader(read_sensor_file); }

}  // namespace rsmap::command
