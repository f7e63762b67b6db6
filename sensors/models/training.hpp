#pragma once

#include "models/model_file.hpp"

namespace rsmap::sensors {

/// `choice` is a shipped model's name or a file's path. If it is empty, the database's first map decides.
ModelFile model_to_train(Database& database, const std::string& choice);

/// Trains on every map that the model applies to, and returns statements that store the weights. The database is spent.
std::string train(Database& database, const ModelFile& model);

}  // namespace rsmap::sensors
