<?xml version="1.0" ?>
<Force cutoffDistance="0.7" directScales="3 3.25 3.5 3.75" ewaldAlpha="4.1" ewaldErrorTolerance="0.00075" extrapolationCoefficients="0.25 -0.5 1.25" fieldX="" fieldY="E &lt;y&gt;" fieldZ="lambda" forceGroup="31" maxIterations="33" mutualScales="4 4.25 4.5 4.75" name="electrostatics" nonbondedMethod="1" permanentScales="0 0.25 0.5 0.75" pmeGrid="20 24 30" polarIntraScales="2 2.25 2.5 2.75" polarScales="1 1.25 1.5 1.75" polarizationType="2" targetEpsilon="2e-07" type="PolarizableMultipoleForce" useDipolePredictor="1" version="2">
	<TholePairs count="1">
		<TholePair thole="0.2" type1="349" type2="7"/>
	</TholePairs>
	<GlobalParameters count="2">
		<Parameter default="0.5" name="lambda"/>
		<Parameter default="-20" name="E &lt;y&gt;"/>
	</GlobalParameters>
	<Derivatives count="2">
		<Derivative name="E &lt;y&gt;"/>
		<Derivative name="lambda"/>
	</Derivatives>
	<Scalings count="2">
		<Scaling multipoles="lambda" particles="1 0" polarizability=""/>
		<Scaling multipoles="" particles="1" polarizability="lambda"/>
	</Scalings>
	<Particles count="2">
		<Particle atomX="-1" atomY="-1" atomZ="-1" axisType="5" bond12="" bond13="" bond14="" bond15="" charge="0" dampingFactor="0.3" dipole="0 0 0" group11="" group12="" group13="" group14="" polarizability="7e-04" quadrupole="0 0 0 0 0 0 0 0 0" thole="0.39" tholeType="-1"/>
		<Particle atomX="-1" atomY="-1" atomZ="-1" axisType="5" bond12="" bond13="" bond14="" bond15="" charge="0" dampingFactor="0.3" dipole="0 0 0" group11="" group12="" group13="" group14="" polarizability="7e-04" quadrupole="0 0 0 0 0 0 0 0 0" thole="0.39" tholeType="349"/>
	</Particles>
	<End/>
</Force>
