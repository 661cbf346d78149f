#ifndef OPENMMPOLAR_REFERENCE_RESULTS_H_
#define OPENMMPOLAR_REFERENCE_RESULTS_H_

// Sums the terms of any force, checks the sums, and hands them to the Context.

#include "openmmapi/src/core/Failures.h"
#include "openmmapi/src/forces/ForceLimit.h"
#include "runtime/Types.h"
#include <string>

namespace OpenMMPolar::Reference {

/** The sum of the sites' energies, times factor. Throws if it is not finite. */
double sumEnergy(const std::string& forceName, const Structure& structure, const std::vector<SiteTerms>& terms,
                 double factor);

/** Minus the sum of the sites' strain derivatives, times factor. Throws if it is not finite. */
Matrix3 sumVirial(const std::string& forceName, const Structure& structure, const std::vector<SiteTerms>& terms,
                  double factor);

/** Adds the forces -factor gradient to the Context's. If the limit refuses one, it throws and adds none. */
void addForces(OpenMM::ContextImpl& context, ForceLimit& limit, const char* forceName, const Structure& structure,
               const std::vector<SiteTerms>& terms, double factor);

} // namespace OpenMMPolar::Reference

#endif
