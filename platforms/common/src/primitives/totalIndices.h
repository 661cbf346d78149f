// The sums over all sites that the host can ask for. This file is both C++ and kernel source.
#ifndef OPENMMPOLAR_COMMON_TOTALINDICES_H_
#define OPENMMPOLAR_COMMON_TOTALINDICES_H_

enum {
    // These are sums of terms that an evaluation leaves for each site.
    EnergyTotal,                       // kJ/mol
    VirialTotal,                       // kJ/mol, row by row
    DerivativeTotal = VirialTotal + 9, // of the energy by one parameter, kJ/mol
    NumSiteTerms,

    MovedTotal = NumSiteTerms,                // the atoms that are not where they were in the last evaluation
    ChargeDipoleTotal,                        // sum(q r), e nm
    SiteDipoleTotal = ChargeDipoleTotal + 3,  // sum(d)
    InducedDipoleTotal = SiteDipoleTotal + 3, // sum(mu_d)
    MeshStressTotal =
        InducedDipoleTotal + 3, // the convolution's virial, less the Coulomb constant: xx, xy, xz, yy, yz, zz
    NumTotals = MeshStressTotal + 6
};

// Each block leaves its share of a total, and the host adds those.
enum { MaxSummingBlocks = 128 };

#endif
