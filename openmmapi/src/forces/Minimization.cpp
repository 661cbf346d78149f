#include "openmmpolar/Minimization.h"

namespace OpenMMPolar {

namespace {
thread_local int openScopes = 0;
} // namespace

MinimizationScope::MinimizationScope() {
    openScopes++;
}

MinimizationScope::~MinimizationScope() {
    openScopes--;
}

bool MinimizationScope::isActive() {
    return openScopes > 0;
}

} // namespace OpenMMPolar
