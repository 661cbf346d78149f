target_sources(OpenMMPolar PRIVATE
    src/BufferedVdwForceProxy.cpp
    src/PolarizableMultipoleForceProxy.cpp
    src/XmlElement.cpp)
