// What _core/force_objects.py needs to know of a force's lifetime. Python holds each C++ object in a capsule.

%{
#include "openmmapi/src/interop/Removal.h"

using SharedRecord = std::shared_ptr<const OpenMMPolar::ForceLifetime::Record>;

template <class Value>
static PyObject* toCapsule(Value value, const char* name) {
    return PyCapsule_New(new Value(std::move(value)), name, [](PyObject* capsule) {
        delete static_cast<Value*>(PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule)));
    });
}
%}

%inline %{
/** The Record of one of the plugin's forces, or None for another force. */
PyObject* _shareRecord(OpenMM::Force& force) {
    const OpenMMPolar::ForceLifetime* lifetime = OpenMMPolar::ForceLifetime::of(force);
    return lifetime == nullptr ? SWIG_Py_Void() : toCapsule(lifetime->share(), "Record");
}

/** Tells whether a Record's force exists. */
PyObject* _forceExists(PyObject* record) {
    const auto* shared = static_cast<SharedRecord*>(PyCapsule_GetPointer(record, "Record"));
    return shared == nullptr ? nullptr : PyBool_FromLong((*shared)->forceExists);
}

/** Removes a force. Returns the owner of the forces that it had retired, or None. */
PyObject* _removeForce(OpenMM::System& system, const OpenMM::Force& force) {
    OpenMMPolar::ForceLifetime::Forces retired = OpenMMPolar::removeForce(system, force);
    return retired.empty() ? SWIG_Py_Void() : toCapsule(std::move(retired), "Forces");
}
%}
