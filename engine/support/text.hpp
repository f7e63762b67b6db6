#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rsmap {

using Names = std::vector<std::string>;

/// Folds ASCII letters only, as SQLite does for names.
std::string lower(std::string_view text);
bool same_name(std::string_view a, std::string_view b);
/// The position of `name` in `names`, ignoring letter case, or -1.
int find_name(const Names& names, std::string_view name);
std::string join(const Names& parts, std::string_view separator = ", ");

/// "; did you mean 'x'?" for the nearest of `valid`, or nothing if there are none.
std::string did_you_mean(std::string_view wrong, const Names& valid);
/// The same, but only if the nearest is close enough to be a slip of the fingers.
std::string did_you_mean_if_close(std::string_view wrong, const Names& valid);

}  // namespace rsmap
