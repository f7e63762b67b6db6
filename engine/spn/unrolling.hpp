#pragma once

#include "spn/template_rows.hpp"
#include "unroll/unroll.hpp"

namespace rsmap::spn {

/// Adds a clique for each connected part of the templates' rows, with the circuits that rs_weight holds. A template
/// that has none yet is uniform. Each template's size counts the pieces that it gives to all the decompositions.
void add_mixtures(const Connection& connection, std::span<const TemplateRows> templates, const UnrollOptions& options,
                  Unrolled& unrolled);

}  // namespace rsmap::spn
