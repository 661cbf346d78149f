add_library(OpenMMPolar SHARED
    src/Accelerate.cpp
    src/BufferedVdwForce.cpp
    src/BufferedVdwForceImpl.cpp
    src/ControlRules.cpp
    src/DampingRange.cpp
    src/Diagnostics.cpp
    src/DispersionCorrection.cpp
    src/Failures.cpp
    src/Minimization.cpp
    src/MultipoleControls.cpp
    src/MultipoleModel.cpp
    src/OpenMMPrivates.cpp
    src/PeriodicBox.cpp
    src/PmeModuli.cpp
    src/PmeParameters.cpp
    src/PolarForceImpl.cpp
    src/PolarizabilityProbe.cpp
    src/PolarizableMultipoleForce.cpp
    src/PolarizableMultipoleForceImpl.cpp
    src/PolarizableMultipoleForceInContext.cpp
    src/PolarizableMultipoleForceOptions.cpp
    src/PredictorSchedule.cpp
    src/ScaledPairs.cpp
    src/SiteParameters.cpp
    src/StockConversion.cpp
    src/SystemMoments.cpp
    src/TholePairs.cpp
    src/Validation.cpp
    src/VdwModel.cpp
    src/VdwTypes.cpp)
target_include_directories(OpenMMPolar PUBLIC include PRIVATE src)
target_link_libraries(OpenMMPolar PUBLIC OpenMM::OpenMM PRIVATE OpenMM::Amoeba)
polar_precompile(OpenMMPolar)
