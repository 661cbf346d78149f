<?xml version="1.0" ?>
<Force cutoffDistance="0.7" ewaldAlpha="4.1" ewaldErrorTolerance="0.00075" extrapolationCoefficients="0.25 -0.5 1.25" forceGroup="31" maxIterations="33" name="electrostatics" nonbondedMethod="1" pmeGrid="20 24 30" polarizationType="2" targetEpsilon="2e-07" type="PolarizableMultipoleForce" useDipolePredictor="0" version="1">
	<Particles count="2">
		<Particle atomX="-1" atomY="-1" atomZ="-1" axisType="5" bond12="" bond13="" bond14="" bond15="" charge="0" dampingFactor="0.3" dipole="0 0 0" group11="" group12="" group13="" group14="" polarizability="7e-04" quadrupole="0 0 0 0 0 0 0 0 0" thole="0.39"/>
		<Particle atomX="5" atomY="6" atomZ="4" axisType="2" bond12="0 10" bond13="1 10" bond14="2 10" bond15="3 10" charge="-0.5" dampingFactor="0.2" dipole="1 2 3" group11="4 10" group12="5 10" group13="6 10" group14="7 10" polarizability="0.3" quadrupole="1 2 3 4 5 6 7 8 9" thole="0.1"/>
	</Particles>
	<End/>
</Force>
