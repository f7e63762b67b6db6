#include "values.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace rsmap::python {
namespace {

py::object checked(PyObject* object) {
  if (!object) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(object);
}

bool fits_double(const Value& value) {
  constexpr std::int64_t limit = std::int64_t{1} << 53U;
  const auto* integer = std::get_if<std::int64_t>(&value);
  return integer ? *integer >= -limit && *integer <= limit
                 : value.index() == 0 || std::holds_alternative<double>(value);
}

double as_double(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return static_cast<double>(*integer);
  return value.index() == 0 ? NAN : std::get<double>(value);
}

template <class Read>
py::object pack(const std::deque<Row>& rows, const Read& read) {
  constexpr size_t width = sizeof read(rows[0]);
  py::object packed = checked(PyByteArray_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(rows.size() * width)));
  char* next = PyByteArray_AsString(packed.ptr());
  for (const Row& row : rows) {
    const auto number = read(row);
    std::memcpy(std::exchange(next, next + width), &number, width);
  }
  return packed;
}

}  // namespace

Value from_python(py::handle object) {
  PyObject* raw = object.ptr();
  if (raw == Py_None) return nullptr;
  if (PyFloat_Check(raw)) return PyFloat_AsDouble(raw);
  if (PyLong_Check(raw)) {
    const std::int64_t integer = PyLong_AsLongLong(raw);
    if (integer == -1 && PyErr_Occurred()) throw py::error_already_set();
    return integer;
  }
  if (PyUnicode_Check(raw)) return std::string(py::reinterpret_borrow<py::str>(raw));
  if (PyBytes_Check(raw)) return Blob(PyBytes_AsString(raw), PyBytes_AsString(raw) + PyBytes_Size(raw));
  return from_python(py::module_::import("rsmap.values").attr("adapt")(object));
}

py::object to_python(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return checked(PyLong_FromLongLong(*integer));
  if (const auto* real = std::get_if<double>(&value)) return checked(PyFloat_FromDouble(*real));
  if (const auto* text = std::get_if<std::string>(&value))
    return checked(PyUnicode_DecodeUTF8(text->data(), std::ssize(*text), nullptr));
  if (const auto* blob = std::get_if<Blob>(&value))
    return checked(PyBytes_FromStringAndSize(reinterpret_cast<const char*>(blob->data()), std::ssize(*blob)));
  return py::none();
}

py::tuple to_python(const Row& row) {
  py::tuple tuple(row.size());
  for (size_t i = 0; i < row.size(); ++i) PyTuple_SET_ITEM(tuple.ptr(), i, to_python(row[i]).release().ptr());
  return tuple;
}

py::tuple column_to_python(const std::deque<Row>& rows, size_t column) {
  const auto all = [&](const auto& test) {
    return std::all_of(rows.begin(), rows.end(), [&](const Row& row) { return test(row[column]); });
  };
  if (!all([](const Value& value) { return value.index() == 0; })) {
    if (all([](const Value& value) { return std::holds_alternative<std::int64_t>(value); }))
      return py::make_tuple("i8", pack(rows, [&](const Row& row) { return std::get<std::int64_t>(row[column]); }));
    if (all(fits_double))
      return py::make_tuple("f8", pack(rows, [&](const Row& row) { return as_double(row[column]); }));
  }
  py::list objects;
  for (const Row& row : rows) objects.append(to_python(row[column]));
  return py::make_tuple("O", objects);
}

Parameters::Parameters(py::handle given)
    : are_named(!PyTuple_Check(given.ptr()) && !PyList_Check(given.ptr()) && py::hasattr(given, "keys")) {
  if (PyUnicode_Check(given.ptr()) || PyBytes_Check(given.ptr()))
    throw py::type_error("parameters are a sequence or a mapping: write (value,) for a single one");
  for (const py::handle item : are_named ? given.attr("keys")() : py::reinterpret_borrow<py::object>(given)) {
    if (are_named) names.emplace_back(py::str(item));
    values.push_back(are_named ? from_python(py::object(given[item])) : from_python(item));
  }
}

}  // namespace rsmap::python
