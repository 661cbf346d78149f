#ifndef OPENMMPOLAR_CONVERSIONS_H_
#define OPENMMPOLAR_CONVERSIONS_H_

// Conversions between Python and C++ values, for the typemaps. The rules for input are in _core/arguments.py.

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "openmm/Vec3.h"
#include "openmmpolar/DeviceReport.h"
#include "openmmpolar/EnergyComponents.h"
#include "openmmpolar/SolverStatistics.h"
#include <array>
#include <exception>
#include <map>
#include <string>
#include <vector>

namespace OpenMMPolar::Python {

/** One argument of a wrapped call. */
struct Argument {
    PyObject* object;
    const char* name;
    /** The unit that C++ expects, as a key of UNITS in _core/arguments.py. */
    const char* unit = "1";
};

// Each of these returns false, with a Python exception set, if the argument does not convert.
bool fromPython(const Argument& argument, bool& value);
bool fromPython(const Argument& argument, int& value);
bool fromPython(const Argument& argument, double& value);
bool fromPython(const Argument& argument, std::string& value);
bool fromPython(const Argument& argument, std::vector<int>& values);
bool fromPython(const Argument& argument, std::vector<double>& values);
bool fromPython(const Argument& argument, std::vector<OpenMM::Vec3>& values);
bool fromPython(const Argument& argument, std::vector<std::map<std::string, double>>& states);

// Each of these returns a new reference, or null with a Python exception set. As in OpenMM, vectors become tuples,
// except that vectors of Vec3 become lists.
PyObject* toPython(bool value);
PyObject* toPython(int value);
PyObject* toPython(double value);
PyObject* toPython(const std::string& value);
PyObject* toPython(const std::vector<std::string>& values);
PyObject* toPython(const std::vector<int>& values);
PyObject* toPython(const std::vector<double>& values);
PyObject* toPython(const std::vector<std::vector<int>>& values);
PyObject* toPython(const std::vector<OpenMM::Vec3>& values);
PyObject* toPython(const OpenMM::Vec3& value);
PyObject* toPython(const std::array<OpenMM::Vec3, 3>& rows);
PyObject* toPython(const std::map<std::string, double>& values);
PyObject* toPython(const EnergyComponents& components);
PyObject* toPython(const std::vector<EnergyComponents>& values);
PyObject* toPython(const SolverStatistics& statistics);
PyObject* toPython(const KernelProfile& profile);
PyObject* toPython(const DeviceReport& report);

/** Sets the Python exception that stands for a C++ one: MemoryError or openmm.OpenMMException. */
void setPythonError(const std::exception_ptr& error);

} // namespace OpenMMPolar::Python

#endif
