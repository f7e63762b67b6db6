#pragma once

#include <pybind11/pybind11.h>

#include <deque>
#include <rsmap/value.hpp>

// Between SQL values and Python objects. All of it needs the GIL.
namespace rsmap::python {

namespace py = pybind11;

using Row = std::vector<Value>;

Value from_python(py::handle object);
py::object to_python(const Value& value);
py::tuple to_python(const Row& row);

/// One column as (NumPy's type code, data): "i8" or "f8" with a bytearray, in which NULL is NaN, or "O" with a list.
py::tuple column_to_python(const std::deque<Row>& rows, size_t column);

/// The values for a statement's parameters: by position or, from a mapping, by name.
struct Parameters {
  explicit Parameters(py::handle given);

  bool are_named;
  Row values;
  std::vector<std::string> names;
};

}  // namespace rsmap::python
