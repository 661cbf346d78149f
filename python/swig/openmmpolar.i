%module(package="openmmpolar._core", docstring="The classes and functions that SWIG wraps.") bindings

%pythonbegin %{
from . import arguments as _arguments, force_objects as _force_objects, reports as _reports
%}

%begin %{
#define PY_SSIZE_T_CLEAN
// At exit OpenMM may take the shared type table down before the last force dies, which SWIG would report as a leak.
#define SWIG_PYTHON_SILENT_MEMLEAK
%}

%{
#include "OpenMMPolar.h"
%}

%import(module="openmm") "openmm_types.i"

%include "typemaps.i"

// Results of these types become the data classes of _core/reports.py.
%import "openmmpolar/DeviceReport.h"
%import "openmmpolar/EnergyComponents.h"
%import "openmmpolar/SolverStatistics.h"

%include "forces.i"
%include "lifetime.i"

%pythonappend accelerate %{ _force_objects.keep_alive(val, system) %}
%pythonappend findForce %{ _force_objects.keep_alive(val, system) %}
%include "openmmpolar/Accelerate.h"

RELEASE_GIL(getDeviceReport)
RELEASE_GIL(probeDevice)
RELEASE_GIL(probeAllDevices)
%ignore OpenMMPolar::TeardownGuard;
%include "openmmpolar/Diagnostics.h"

// _core/minimization.py makes a context manager of this.
%rename(ScopeHandle) OpenMMPolar::MinimizationScope;
%include "openmmpolar/Minimization.h"

// A hook in _core/hooks.py uses these around Context.getState().
%rename(_EnergyOnlyScope) OpenMMPolar::EnergyOnlyScope;
%rename(_checkForces) OpenMMPolar::checkForces;
%include "openmmpolar/EnergyOnly.h"
