polar_add_plugin(OpenMMPolarReference
    src/ReferenceDipolePredictor.cpp
    src/ReferenceDipoleSolver.cpp
    src/ReferenceElectrostatics.cpp
    src/ReferenceFourier.cpp
    src/ReferenceKernelFactory.cpp
    src/ReferenceLocalFrames.cpp
    src/ReferenceMultipoleKernel.cpp
    src/ReferenceNeighbors.cpp
    src/ReferencePairPhysics.cpp
    src/ReferenceParameterDerivatives.cpp
    src/ReferencePmeGrid.cpp
    src/ReferenceRealSpace.cpp
    src/ReferenceReciprocalSpace.cpp
    src/ReferenceStructure.cpp
    src/ReferenceVdwKernel.cpp)
target_include_directories(OpenMMPolarReference SYSTEM PRIVATE "${OPENMM_INCLUDE_DIR}/openmm/reference")
