#ifndef OPENMMPOLAR_VDWTYPES_H_
#define OPENMMPOLAR_VDWTYPES_H_

#include "openmmapi/src/core/Validation.h"
#include "openmmapi/src/vdw/VdwModel.h"
#include <map>
#include <utility>
#include <vector>

namespace OpenMMPolar {

/** Numbers the van der Waals types that particles use, and combines their parameters. Throws on bad values. */
class VdwTypes {
public:
    /** A radius in nm and a well depth in kJ/mol. */
    struct Type {
        double sigma, epsilon;
    };
    using Rule = double (*)(const Type&, const Type&);

    /** The force must outlive this object. */
    explicit VdwTypes(const BufferedVdwForce& force);

    /** The number for a particle that has one of the force's types. */
    int useType(const Validator& particle, int typeIndex);
    /** The number for a particle that has its own parameters. Equal parameters share a number. */
    int useParameters(const Validator& particle, double sigma, double epsilon);
    int getNumInUse() const { return static_cast<int>(inUse.size()); }
    /** VdwModel::pairParameters for the types in use, with the force's type pairs applied. */
    std::vector<VdwPairParameters> combine() const;

private:
    void check(const Validator& validator, const Type& type) const;
    int add(const Validator& particle, const Type& type);
    void applyTypePairs(std::vector<VdwPairParameters>& table) const;

    const BufferedVdwForce& force;
    Rule sigmaRule, epsilonRule;
    std::vector<Type> declared, inUse;
    std::vector<int> numberOfDeclared; ///< -1 while no particle has the type
    std::map<std::pair<double, double>, int> numberOfParameters;
};

} // namespace OpenMMPolar

#endif
