#include "backends/continuous/algebra/ordering.hpp"

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>

namespace rsmap::continuous {

std::vector<int> minimum_degree_order(const Lists<int>& neighbours) {
  const auto count = static_cast<int>(neighbours.size());
  Eigen::SparseMatrix<char> pattern(count, count);
  pattern.resizeNonZeros(std::ssize(neighbours.items()));
  for (int variable = 0; variable <= count; ++variable)
    pattern.outerIndexPtr()[variable] = static_cast<int>(neighbours.offset(variable));
  std::copy(neighbours.items().begin(), neighbours.items().end(), pattern.innerIndexPtr());
  std::fill_n(pattern.valuePtr(), neighbours.items().size(), 1);
  Eigen::AMDOrdering<int>::PermutationType order;
  Eigen::AMDOrdering<int>()(pattern.selfadjointView<Eigen::Lower>(), order);
  return {order.indices().data(), order.indices().data() + count};
}

}  // namespace rsmap::continuous
