"""The model of features.py as dense matrices, from its formulas and from stock. All frames must be NoAxisType."""

import itertools

import numpy as np

from . import features
from .cases import MULTIPOLE_FIELDS, MULTIPOLE_GROUP, Stock, get_multipole, plain, set_multipole
from .features import Force
from .oracles import stock_run

COULOMB = 138.93545764438198
UNRELATED = 4


def _without_maps(case):
    case = case.copy().keeping({MULTIPOLE_GROUP})
    for i, relation in itertools.product(range(len(case.positions)), range(Stock.CovalentEnd)):
        case.multipoles.setCovalentMap(i, relation, [])
    case.multipoles.setPolarizationType(Stock.Direct)
    return case


def _nearest_relations(force, first):
    """For each pair, the nearest of the four relations from `first` on that holds, counted from 0."""
    result = np.full((force.getNumMultipoles(),) * 2, UNRELATED)
    for level, i in itertools.product(reversed(range(UNRELATED)), range(len(result))):
        others = list(force.getCovalentMap(i, first + level))
        result[i, others] = result[others, i] = level
    return result


class DenseModel:
    """Fields leave out Coulomb's constant. Under PME, a pair beyond the cutoff counts for nothing."""

    def __init__(self, case):
        self.case, force = case, case.multipoles
        sites = [get_multipole(force, i) for i in range(len(case.positions))]
        self.sites = {key: np.array([site[key] for site in sites]) for key in MULTIPOLE_FIELDS}
        self.external = np.array(list(features.FIELD.values())) / COULOMB
        self.bonds = _nearest_relations(force, Stock.Covalent12)
        groups = _nearest_relations(force, Stock.PolarizationCovalent11)
        factors = {kind: np.array([*values, 1.0]) for kind, values in features.SCALE_FACTORS.items()}
        self.polar = np.where(
            groups == 0, *(factors[kind][self.bonds] for kind in (Force.PolarIntraScale, Force.PolarScale))
        )
        self.direct, self.mutual = factors[Force.DirectScale][groups], factors[Force.MutualScale][groups]
        self.usual_thole = np.minimum.outer(self.sites["thole"], self.sites["thole"])
        self.thole, types = self.usual_thole.copy(), np.array(features.THOLE_TYPES)
        for first, second, thole in features.THOLE_PAIRS:
            chosen = np.outer(types == first, types == second)
            self.thole[chosen | chosen.T] = thole
        self.r = case.positions[:, None] - case.positions[None]  # from source j to target i
        self.within = ~np.eye(len(sites), dtype=bool)
        if force.usesPeriodicBoundaryConditions():
            for axis in (2, 1, 0):
                self.r -= np.round(self.r[..., [axis]] / case.box[axis, axis]) * case.box[axis]
            self.within &= np.linalg.norm(self.r, axis=-1) < plain(force.getCutoffDistance())

    def pair_field(self, scales, thole, charge, dipole, quadrupole):
        """The damped field at each site from these moments at all others."""
        r = self.r
        distance = np.where(self.within, np.linalg.norm(r, axis=-1), 1.0)
        x = thole * (distance / np.outer(self.sites["damping"], self.sites["damping"])) ** 3
        polynomials = {3: 1, 5: 1 + x, 7: 1 + x + 0.6 * x**2}
        g3, g5, g7 = (self.within * scales * (1 - p * np.exp(-x)) / distance**n for n, p in polynomials.items())
        qr = np.einsum("jab,ijb->ija", quadrupole.reshape(-1, 3, 3), r)
        radial = g3 * charge + 3 * g5 * (dipole * r).sum(-1) + 15 * g7 * (qr * r).sum(-1)
        return (radial[..., None] * r - g3[..., None] * dipole - 6 * g5[..., None] * qr).sum(1)

    def fixed_field(self, scales, kept=1.0):
        charge, dipole, quadrupole = ((self.sites[key].T * kept).T for key in features.MOMENTS)
        return self.pair_field(scales, self.thole, charge, dipole, quadrupole) + self.external

    def mutual_field(self, dipoles):
        return self.pair_field(self.mutual, self.thole, 0.0, dipoles, 0 * self.sites["quadrupole"])

    def response(self):
        """The matrix that turns fixed fields into induced dipoles, without periodic images."""
        alpha = np.diag(np.repeat(self.sites["polarizability"], 3))
        identity = np.eye(len(alpha))
        step = alpha @ np.array([self.mutual_field(unit.reshape(-1, 3)).ravel() for unit in identity]).T
        polarization = self.case.multipoles.getPolarizationType()
        if polarization == Stock.Mutual:
            return np.linalg.solve(identity - step, alpha)
        coefficients = (
            self.case.multipoles.getExtrapolationCoefficients() if polarization == Stock.Extrapolated else [1]
        )
        powers = [np.linalg.matrix_power(step, n) for n in range(len(coefficients))]
        return np.tensordot(coefficients, np.cumsum(powers, axis=0), 1) @ alpha

    def permanent_energy(self):
        """Stock gives the energy of each bond relation's pairs, as what it loses when they are excluded."""

        def energy_without(excluded):
            case = _without_maps(self.case)
            for i, row in enumerate(excluded & ~np.eye(len(excluded), dtype=bool)):
                set_multipole(case.multipoles, i, polarizability=0.0)
                case.multipoles.setCovalentMap(i, Stock.Covalent12, np.flatnonzero(row).tolist())
            return stock_run(case).energy()

        whole = energy_without(self.bonds < 0)
        factors = enumerate(features.SCALE_FACTORS[Force.PermanentScale])
        return whole + sum((factor - 1) * (whole - energy_without(self.bonds == level)) for level, factor in factors)

    def electric_field(self, induced, excluded):
        """In kJ/mol/nm/e. Stock gives it for unscaled pairs, with all images, and the formulas give the difference."""
        kept = np.isin(np.arange(len(induced)), excluded, invert=True)
        totals = self.sites | {"dipole": self.sites["dipole"] + induced}
        moments = {key: (totals[key].T * kept).T for key in features.MOMENTS}
        probe = _without_maps(self.case)
        for i in range(len(induced)):
            set_multipole(probe.multipoles, i, polarizability=1.0, **{k: v[i].tolist() for k, v in moments.items()})
        images = stock_run(probe).query("getInducedDipoles") - self.pair_field(1.0, self.usual_thole, **moments)
        return COULOMB * (images + self.fixed_field(self.direct, kept) + self.mutual_field(induced * kept[:, None]))
