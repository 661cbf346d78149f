file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
target_sources(OpenMMPolar PRIVATE ${sources})
