"""Tinker's rules and defaults for van der Waals, multipoles and polarization, against their formulas."""

import itertools
import math

import numpy as np
import pytest
from openmm import app, unit

import openmmpolar
from openmmpolar import PolarizableMultipoleForce
from openmmpolar.tinker import TinkerFileError, TinkerWarning
from support.tinker_files import BOHR, COULOMB, context_of, energy_of, force_of, load_molecule, multipole, terms_of

pytestmark = pytest.mark.filterwarnings("error")

VDW = "vdwterm only\nvdw 1 1.5 0.1\nvdw 2 2.0 0.4\n"
IONS = "vdwterm none\n" + multipole("1", 1.0) + multipole("2", -1.0)
POLAR_IONS = IONS + "polarize 1 0.0 0.39\npolarize 2 2.0 0.39\n"
CHARGES = IONS + "polarizeterm none\n"


def pair(tmp_path, distance, key, **keywords):
    return load_molecule(tmp_path, "CO", [[0, 0, 0], [distance, 0, 0]], [], key, **keywords)


def lennard_jones(r, minimum, epsilon):
    return epsilon * ((minimum / r) ** 12 - 2 * (minimum / r) ** 6)


def halgren(r, minimum, epsilon, delta=0.07, gamma=0.12):
    rho = r / minimum
    return epsilon * ((1 + delta) / (rho + delta)) ** 7 * ((1 + gamma) / (rho**7 + gamma) - 2)


def taper(x):
    return 1 - x**3 * (10 - 15 * x + 6 * x**2)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", lennard_jones(3.2, 3.5, 0.2)),
        ("radiussize diameter", lennard_jones(3.2, 1.75, 0.2)),
        ("radiustype sigma\nepsilonrule arithmetic", lennard_jones(3.2, 3.5 * 2 ** (1 / 6), 0.25)),
        ("radiusrule geometric\nepsilonrule harmonic", lennard_jones(3.2, 2 * math.sqrt(3), 0.16)),
        ("vdwtype buffered-14-7\nradiusrule cubic-mean\nepsilonrule hhg", halgren(3.2, 3.64, 0.16 / 0.9)),
        ("vdwtype buffered-14-7\ndelta-halgren 0.1\ngamma-halgren 0.2", halgren(3.2, 3.5, 0.2, 0.1, 0.2)),
        ("radiussize diameter\nradiustype sigma\nvdwpr 2 1 3 0.7", lennard_jones(3.2, 3 * 2 ** (1 / 6), 0.7)),
        ("vdw 1 0.0 0.1\nepsilonrule arithmetic\nvdwpair 1 2 3 1", 0),
        ("vdw-cutoff 3.4", lennard_jones(3.2, 3.5, 0.2) * taper(0.14 / 0.34)),
        ("vdw-cutoff 9\ncutoff 4\nvdw-taper 0.5\na-axis 20", lennard_jones(3.2, 3.5, 0.2) * taper(0.6)),
        ("cutoff 4\ntaper 3.0", lennard_jones(3.2, 3.5, 0.2) * taper(0.2)),
        ("truncate\ncutoff 3.3", lennard_jones(3.2, 3.5, 0.2)),
        ("cutoff 3.1", 0),
    ],
)
def test_vdw_rules_and_tapers(tmp_path, settings, expected):
    assert energy_of(pair(tmp_path, 3.2, VDW + settings)) == pytest.approx(expected, abs=1e-12)


def test_vdw_by_type_with_reduction_and_scale_factors(tmp_path):
    positions = np.array([[0, 0, 0], [1.0, 0, 0], [1.5, 1.3, 0], [3.0, 1.5, 0.5]])
    key = 'vdwterm only\nvdwindex type\nvdw-14-scale 4.0\nvdw 1 1.5 0.1 0.8\nvdw 2 1.5 0.1 0.5\natom -1 9 S "" 16 32 1'
    model = load_molecule(tmp_path, "CCCC", positions, [(1, 2), (2, 3), (3, 4)], key, types=[1, 2, 2, 1])
    sites = [positions[parent] + 0.8 * (positions[atom] - positions[parent]) for atom, parent in ((0, 1), (3, 2))]
    assert energy_of(model) == pytest.approx(lennard_jones(math.dist(*sites), 3, 0.1) / 4)
    assert next(model.topology.atoms()).element.symbol == "S"


def test_the_correction_is_off_by_default_and_counts_the_ligand_lambda_times(tmp_path):
    key = VDW + "vdwtype buffered-14-7\na-axis 30\nligand 2\nvdw-lambda 0.5\n"
    assert energy_of(pair(tmp_path, 14, key)) == 0
    width = (100 - 8.1) / 183
    r = 8.1 + width * (np.arange(183) + 0.5)
    weights = (1 - taper(np.minimum((r - 8.1) / 0.9, 1))) * r**2 * width * 2 * math.pi / 30**3
    expected = weights @ (halgren(r, 3, 0.1) + halgren(r, 4, 0.4) + 2 * 0.5 * halgren(r, 3.5, 0.2))
    assert energy_of(pair(tmp_path, 14, key + "vdw-correction")) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("shape", "lattice"),
    [
        ("a-axis 6\nc-axis 7", [[6, 0, 0], [0, 7, 0], [0, 0, 7]]),
        ("x-axis 12\noctahedron", [[12, 0, 0], [0, 12, 0], [6, 6, 6]]),
        ("a-axis 12\na-axis 50\ndodecahedron", [[12, 0, 0], [0, 12, 0], [6, 6, 12 / math.sqrt(2)]]),
        ("a-axis 8\ngamma 135", [[8, 0, 0], [-math.sqrt(32), math.sqrt(32), 0], [0, 0, 8]]),
    ],
)
def test_cells_of_any_shape_with_a_cutoff_beyond_half_of_them(tmp_path, shape, lattice):
    images = np.array(list(itertools.product(range(-4, 5), repeat=3))) @ lattice
    expected = 0
    for offset, share, *parameters in ((0, 0.5, 3, 0.1), (0, 0.5, 4, 0.4), (3.2, 1, 3.5, 0.2)):
        r = np.linalg.norm(images + np.array([offset, 0, 0]), axis=1)
        expected += share * lennard_jones(r[(r > 0) & (r < 10.7)], *parameters).sum()
    assert energy_of(pair(tmp_path, 3.2, f"{VDW}truncate\ncutoff 10.7\n{shape}")) == pytest.approx(expected)


def test_a_box_does_not_imply_ewald(tmp_path):
    assert energy_of(pair(tmp_path, 21.5, CHARGES + "a-axis 30")) == pytest.approx(-COULOMB / 8.5)
    assert energy_of(pair(tmp_path, 9.5, CHARGES + "a-axis 30")) == 0
    assert energy_of(pair(tmp_path, 9.5, CHARGES)) == pytest.approx(-COULOMB / 9.5)
    assert energy_of(pair(tmp_path, 9.5, CHARGES + "mpole-cutoff 9")) == 0
    # The box line beats the key.
    assert energy_of(pair(tmp_path, 21.5, CHARGES + "a-axis 30", box=[25] * 3)) == pytest.approx(-COULOMB / 3.5)


def test_ewald_gives_the_madelung_constant_of_cesium_chloride(tmp_path):
    model = load_molecule(tmp_path, "CO", [[0, 0, 0], [4, 4, 4]], [], CHARGES + "a-axis 8\newald\npme-grid 32")
    assert energy_of(model) == pytest.approx(-1.762674773 * COULOMB / math.sqrt(48), rel=1e-6)


@pytest.mark.parametrize(
    ("settings", "arguments", "alpha", "grid"),
    [
        ("", {}, 5.4459, [36, 50, 16]),
        ("pme-grid 21", {}, 5.4459, [24] * 3),
        ("pme-grid 64 33 9\newald-alpha 0.4", {}, 4.0, [64, 36, 16]),
        ("ewald-cutoff 5", {"nonbondedCutoff": 0.7, "pmeGridDimensions": (20, 20, 20)}, 5.4459, [20] * 3),
    ],
)
def test_ewalds_parameters(tmp_path, settings, arguments, alpha, grid):
    system = pair(tmp_path, 3, f"{CHARGES}ewald\n{settings}", box=[30, 40.1, 10]).createSystem(**arguments)
    found, *sizes = openmmpolar.findForce(system).getPMEParameters()
    assert (found, sizes) == (pytest.approx(alpha, abs=1e-4), grid)


def damped(a):
    """The polarization energy of two ions that are 2 Å apart, with Thole's damping and no mutual polarization."""
    return -0.5 * COULOMB * (1.0 + 2.0) * ((1 - math.exp(-a * 8 / math.sqrt(2.0))) / 4) ** 2


@pytest.mark.parametrize(
    ("first", "second", "more", "a"),
    [(0.39, 0.2, "", 0.2), (0.0, 0.2, "", 0.2), (0.0, 0.0, "", math.inf), (0.39, 0.2, "polpair 2 1 0.3", 0.3)],
)
def test_which_thole_parameter_damps_a_pair(tmp_path, first, second, more, a):
    key = f"{IONS}polarization direct\npolarize 1 1.0 {first}\npolarize 2 2.0 {second}\n{more}"
    assert terms_of(pair(tmp_path, 2, key)) == pytest.approx({"multipole": -COULOMB / 2, "polarization": damped(a)})


def test_switches_lambda_the_coulomb_constant_and_the_field(tmp_path):
    permanent, induced = -COULOMB / 3, -COULOMB / 81
    for settings, expected in [
        ("polarizeterm only", {"polarization": induced}),
        ("multipoleterm only", {"multipole": permanent}),
        ("electric 300\ndielectric 2", {"multipole": -50, "polarization": -150 / 81}),
        ("ligand 2\nele-lambda 0.5", {"multipole": permanent / 2, "polarization": induced / 2}),
    ]:
        assert terms_of(pair(tmp_path, 3, POLAR_IONS + settings)) == pytest.approx(expected), settings
    # The second ion counts where it lies within the box. 1 MV/cm is 0.2306 kcal/mol/Å/e.
    model = pair(tmp_path, 43, CHARGES + "a-axis 40\nexternal-field 100 0 0")
    assert energy_of(model) == pytest.approx(permanent + 3 * 23.060548)


def test_opt_has_tinkers_coefficients(tmp_path):
    def coefficients(settings):
        force = openmmpolar.findForce(pair(tmp_path, 3, POLAR_IONS + settings).createSystem())
        assert force.getPolarizationType() == force.Extrapolated
        return force.getExtrapolationCoefficients()

    assert coefficients("polarization OPT3") == (-0.132, 0.218, 0.637, 0.293)
    assert coefficients("polarization opt2\nopt-coeff 0.1 0.9") == (0.1, 0.9, 0)
    with pytest.raises(TinkerFileError, match=r"opt2\. Give its 3 with opt-coeff"):
        coefficients("polarization opt2")


#: Atom 1 has the neighbors 2, 3 and 4, and atom 2 also has 5 and 6.
TREE = np.array([[0, 0, 0], [1.4, 0, 0.2], [-0.5, 1.2, 0.1], [-0.4, -0.6, 1.1], [2, 1.1, 0], [2, -1, 0.5]])
TREE_BONDS = [(1, 2), (1, 3), (1, 4), (2, 5), (2, 6)]


def tree(tmp_path, records, prm=None):
    others = "".join(multipole(kind, 0.1) for kind in range(2, 7))
    return load_molecule(tmp_path, "CCCCCC", TREE, TREE_BONDS, f"multipoleterm only\n{others}{records}", prm=prm)


@pytest.mark.parametrize(
    ("heads", "chosen", "axis_type", "frame"),
    [
        (["1", "1 2", "1 2 5", "1 3 4", "1 2 3"], 3, "ZThenX", [2, 3, -1]),
        (["1", "1 2", "1 3 5", "1 2 6 5"], 3, "ZThenX", [1, 5, 4]),
        (["1 0 0", "1 2 9", "1 3"], 2, "ZOnly", [2, -1, -1]),
        (["1 9", "1 0 0"], 1, "NoAxisType", [-1, -1, -1]),
        (["1 2 -3"], 0, "Bisector", [1, 2, -1]),
        (["1 2 -3 -4"], 0, "ZBisect", [1, 2, 3]),
        (["1 2 3", "-1 6 -5"], 1, "Bisector", [5, 4, -1]),
    ],
)
def test_the_first_multipole_of_the_earliest_pass_wins(tmp_path, heads, chosen, axis_type, frame):
    model = tree(
        tmp_path,
        "".join(multipole(head, n) for n, head in enumerate(heads)),
        prm=multipole(heads[chosen].lstrip("-"), 9),
    )
    charge, _, _, *axes = openmmpolar.findForce(model.createSystem()).getMultipoleParameters(0)[:7]
    assert (charge._value, axes) == (chosen, [getattr(PolarizableMultipoleForce, axis_type), *frame])


def test_a_threefold_frame_takes_its_x_axis_from_the_z_atom(tmp_path):
    model = tree(tmp_path, multipole("1 -2 -3 -4", 0.0, dipole=(1, 0, 0)))
    units = TREE[1:4] / np.linalg.norm(TREE[1:4], axis=1, keepdims=True)
    z = units.sum(axis=0) / np.linalg.norm(units.sum(axis=0))
    x = units[0] - (units[0] @ z) * z
    context = context_of(model)
    dipole = openmmpolar.findForce(context.getSystem()).getLabFramePermanentDipoles(context)[0]
    assert np.array(dipole) == pytest.approx(BOHR * x / np.linalg.norm(x))


def test_polarization_groups(tmp_path):
    key = "polarizeterm only\n" + "".join(multipole(kind, 0.1) for kind in range(1, 7))
    lists = {1: "3", 2: "5", 3: "1", 4: "", 5: "2", 6: ""}

    def load():
        records = "".join(f"polarize {kind} 1.0 0.39 {others}\n" for kind, others in lists.items())
        return load_molecule(tmp_path, "CCCCCC", TREE, TREE_BONDS, key + records)

    force = force_of(load().createSystem(), PolarizableMultipoleForce)
    assert force.getCovalentMaps(3) == ((0,), (1, 2), (4, 5), (), (3,), (0, 2), (1, 4), (5,))
    lists[6] = "2"
    with pytest.raises(TinkerFileError, match="List type 6 in the polarize record of type 2"):
        load()


def test_a_missing_nonbonded_record_gets_a_warning_with_the_atoms(tmp_path):
    with pytest.warns(TinkerWarning) as caught:
        model = pair(tmp_path, 3, multipole("1", 1.0) + "polarize 1 1.0 0.39\nvdw 1 2 0.1")
    for warning, record in zip(caught, ("multipole", "polarize", "vdw"), strict=True):
        assert f"no {record} record" in str(warning.message)
        assert "atom 2 (O; type 2, class 2)" in str(warning.message)
    assert terms_of(model) == {}


def test_arguments_override_the_key(tmp_path):
    model = pair(
        tmp_path, 3, POLAR_IONS + "vdwterm\nvdw 1 2 0.1\nvdw 2 2 0.1\na-axis 30\nvdw-cutoff 12\npolar-eps 1e-3"
    )
    system = model.createSystem(nonbondedMethod=app.PME, nonbondedCutoff=8 * unit.angstrom, polarization="direct")
    multipoles, vdw = openmmpolar.findForce(system), force_of(system, openmmpolar.BufferedVdwForce)
    assert (multipoles.getNonbondedMethod(), multipoles.getPolarizationType()) == (multipoles.PME, multipoles.Direct)
    assert [force.getCutoffDistance()._value for force in (multipoles, vdw)] == pytest.approx([0.8, 0.8])
    assert openmmpolar.findForce(model.createSystem()).getMutualInducedTargetEpsilon() == 1e-3
    assert not model.createSystem(nonbondedMethod=app.NoCutoff).usesPeriodicBoundaryConditions()
    for arguments, error, message in [
        ({"nonbondedMethod": app.LJPME}, ValueError, "nonbondedMethod is LJPME"),
        ({"aEwald": 3}, ValueError, "aEwald would have no effect"),
        ({"polarization": "direct", "mutualInducedMaxIterations": 0}, ValueError, "Iterations would have no effect"),
        ({"nonbondedCutoff": -1}, ValueError, "positive"),
        ({"vdwCutoff": 1 * unit.picosecond}, TypeError, "vdwCutoff"),
        ({"cutoff": 1}, TypeError, "no argument 'cutoff'"),
    ]:
        with pytest.raises(error, match=message):
            model.createSystem(**arguments)


@pytest.mark.parametrize(
    ("angles", "shape", "cause"),
    [((60, 60, 60), "", ""), ((90, 90, 120), "", ""), ((90, 90, 50), "", "skewed"), ((90,) * 3, "octahedron", "octa")],
)
def test_ewalds_mesh_is_tinkers_or_a_warning_says_so(tmp_path, angles, shape, cause):
    key = f"multipoleterm only\newald\n{shape}\n" + multipole("1", 1.0)
    model = load_molecule(tmp_path, "O", [(0, 0, 0)], [], key, box=(20, 20, 20, *angles))
    if cause:
        with pytest.warns(TinkerWarning, match=f"line 2: Tinker lays Ewald's mesh .* in this {cause}"):
            model.createSystem()
        return
    a, b, c = np.array(model.topology.getPeriodicBoxVectors()._value)
    assert np.degrees(np.arccos(np.array([b @ c, a @ c, a @ b]) / 4)) == pytest.approx(angles)
    assert energy_of(model) < 0
