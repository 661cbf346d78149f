<?xml version="1.0" ?>
<System openmmVersion="8.6.1" type="System" version="1">
	<PeriodicBoxVectors>
		<A x="2" y="0" z="0"/>
		<B x="0" y="2" z="0"/>
		<C x="0" y="0" z="2"/>
	</PeriodicBoxVectors>
	<Particles>
		<Particle mass="15.999"/>
		<Particle mass="1.008"/>
		<Particle mass="1.008"/>
		<Particle mass="15.999"/>
		<Particle mass="1.008"/>
		<Particle mass="1.008"/>
		<Particle mass="15.999"/>
		<Particle mass="1.008"/>
		<Particle mass="1.008"/>
		<Particle mass="15.999"/>
		<Particle mass="1.008"/>
		<Particle mass="1.008"/>
		<Particle mass="15.999"/>
		<Particle mass="1.008"/>
		<Particle mass="1.008"/>
		<Particle mass="15.999"/>
		<Particle mass="1.008"/>
		<Particle mass="1.008"/>
		<Particle mass="22.99"/>
		<Particle mass="35.453"/>
	</Particles>
	<Constraints/>
	<Forces>
		<Force energy="k*(d^2 + -25.5*d^3 + 379.3125*d^4); d=r-r0" forceGroup="0" name="AmoebaBondForce" type="CustomBondForce" usesPeriodic="0" version="3">
			<PerBondParameters>
				<Parameter name="r0"/>
				<Parameter name="k"/>
			</PerBondParameters>
			<GlobalParameters/>
			<EnergyParameterDerivatives/>
			<Bonds>
				<Bond p1="0" p2="1" param1=".09572" param2="232986.04"/>
				<Bond p1="0" p2="2" param1=".09572" param2="232986.04"/>
				<Bond p1="3" p2="4" param1=".09572" param2="232986.04"/>
				<Bond p1="3" p2="5" param1=".09572" param2="232986.04"/>
				<Bond p1="6" p2="7" param1=".09572" param2="232986.04"/>
				<Bond p1="6" p2="8" param1=".09572" param2="232986.04"/>
				<Bond p1="9" p2="10" param1=".09572" param2="232986.04"/>
				<Bond p1="9" p2="11" param1=".09572" param2="232986.04"/>
				<Bond p1="12" p2="13" param1=".09572" param2="232986.04"/>
				<Bond p1="12" p2="14" param1=".09572" param2="232986.04"/>
				<Bond p1="15" p2="16" param1=".09572" param2="232986.04"/>
				<Bond p1="15" p2="17" param1=".09572" param2="232986.04"/>
			</Bonds>
		</Force>
		<Force cutoffDistance="0.9" directScales="0 1 1 1" ewaldAlpha="3.5" ewaldErrorTolerance="1e-04" extrapolationCoefficients="-0.154 0.017 0.658 0.474" fieldX="" fieldY="" fieldZ="" forceGroup="1" maxIterations="60" mutualScales="1 1 1 1" name="AmoebaMultipoleForce" nonbondedMethod="1" permanentScales="0 0 0.4 0.8" pmeGrid="16 16 16" polarIntraScales="0 0 0.5 1" polarScales="0 0 1 1" polarizationType="0" targetEpsilon="1e-07" type="PolarizableMultipoleForce" useDipolePredictor="1" version="2">
			<TholePairs count="0"/>
			<GlobalParameters count="1">
				<Parameter default="1" name="ion"/>
			</GlobalParameters>
			<Derivatives count="0"/>
			<Scalings count="1">
				<Scaling multipoles="ion" particles="18" polarizability=""/>
			</Scalings>
			<Particles count="20">
				<Particle atomX="2" atomY="-1" atomZ="1" axisType="1" bond12="1 2" bond13="" bond14="" bond15="" charge="-0.51966" dampingFactor="0.3069876537773821" dipole="0 0 0.00755612136145661" group11="0 1 2" group12="" group13="" group14="" polarizability="0.000837" quadrupole="0.000354030721138647 0 0 0 -0.000390257077095699 0 0 0 3.62263559570525e-05" thole="0.39" tholeType="-1"/>
				<Particle atomX="2" atomY="-1" atomZ="0" axisType="0" bond12="0" bond13="2" bond14="" bond15="" charge="0.25983" dampingFactor="0.28135001722695546" dipole="-0.00204209484794881 0 -0.00307875299957662" group11="0 1 2" group12="" group13="" group14="" polarizability="0.000496" quadrupole="-3.42848248982875e-05 0 -1.89485963908314e-06 0 -0.000100240875192679 0 -1.89485963908314e-06 0 0.000134525700090967" thole="0.39" tholeType="-1"/>
				<Particle atomX="1" atomY="-1" atomZ="0" axisType="0" bond12="0" bond13="1" bond14="" bond15="" charge="0.25983" dampingFactor="0.28135001722695546" dipole="-0.00204209484794881 0 -0.00307875299957662" group11="0 1 2" group12="" group13="" group14="" polarizability="0.000496" quadrupole="-3.42848248982875e-05 0 -1.89485963908314e-06 0 -0.000100240875192679 0 -1.89485963908314e-06 0 0.000134525700090967" thole="0.39" tholeType="-1"/>
				<Particle atomX="5" atomY="-1" atomZ="4" axisType="1" bond12="4 5" bond13="" bond14="" bond15="" charge="-0.51966" dampingFactor="0.3069876537773821" dipole="0 0 0.00755612136145661" group11="3 4 5" group12="" group13="" group14="" polarizability="0.000837" quadrupole="0.000354030721138647 0 0 0 -0.000390257077095699 0 0 0 3.62263559570525e-05" thole="0.39" tholeType="-1"/>
				<Particle atomX="5" atomY="-1" atomZ="3" axisType="0" bond12="3" bond13="5" bond14="" bond15="" charge="0.25983" dampingFactor="0.28135001722695546" dipole="-0.00204209484794881 0 -0.00307875299957662" group11="3 4 5" group12="" group13="" group14="" polarizability="0.000496" quadrupole="-3.42848248982875e-05 0 -1.89485963908314e-06 0 -0.000100240875192679 0 -1.89485963908314e-06 0 0.000134525700090967" thole="0.39" tholeType="-1"/>
				<Particle atomX="4" atomY="-1" atomZ="3" axisType="0" bond12="3" bond13="4" bond14="" bond15="" charge="0.25983" dampingFactor="0.28135001722695546" dipole="-0.00204209484794881 0 -0.00307875299957662" group11="3 4 5" group12="" group13="" group14="" polarizability="0.000496" quadrupole="-3.42848248982875e-05 0 -1.89485963908314e-06 0 -0.000100240875192679 0 -1.89485963908314e-06 0 0.000134525700090967" thole="0.39" tholeType="-1"/>
				<Particle atomX="8" atomY="-1" atomZ="7" axisType="1" bond12="8 7" bond13="" bond14="" bond15="" charge="-0.51966" dampingFactor="0.3069876537773821" dipole="0 0 0.00755612136145661" group11="6 7 8" group12="" group13="" group14="" polarizability="0.000837" quadrupole="0.000354030721138647 0 0 0 -0.000390257077095699 0 0 0 3.62263559570525e-05" thole="0.39" tholeType="-1"/>
				<Particle atomX="8" atomY="-1" atomZ="6" axisType="0" bond12="6" bond13="8" bond14="" bond15="" charge="0.25983" dampingFactor="0.28135001722695546" dipole="-0.00204209484794881 0 -0.00307875299957662" group11="6 7 8" group12="" group13="" group14="" polarizability="0.000496" quadrupole="-3.42848248982875e-05 0 -1.89485963908314e-06 0 -0.000100240875192679 0 -1.89485963908314e-06 0 0.000134525700090967" thole="0.39" tholeType="-1"/>
				<Particle atomX="7" atomY="-1" atomZ="6" axisType="0" bond12="6" bond13="7" bond14="" bond15="" charge="0.25983" dampingFactor="0.28135001722695546" dipole="-0.00204209484794881 0 -0.00307875299957662" group11="6 7 8" group12="" group13="" group14="" polarizability="0.000496" quadrupole="-3.42848248982875e-05 0 -1.89485963908314e-06 0 -0.000100240875192679 0 -1.89485963908314e-06 0 0.000134525700090967" thole="0.39" tholeType="-1"/>
				<Particle atomX="11" atomY="-1" atomZ="10" axisType="1" bond12="10 11" bond13="" bond14="" bond15="" charge="-0.51966" dampingFactor="0.3069876537773821" dipole="0 0 0.00755612136145661" group11="9 10 11" group12="" group13="" group14="" polarizability="0.000837" quadrupole="0.000354030721138647 0 0 0 -0.000390257077095699 0 0 0 3.62263559570525e-05" thole="0.39" tholeType="-1"/>
				<Particle atomX="11" atomY="-1" atomZ="9" axisType="0" bond12="9" bond13="11" bond14="" bond15="" charge="0.25983" dampingFactor="0.28135001722695546" dipole="-0.00204209484794881 0 -0.00307875299957662" group11="9 10 11" group12="" group13="" group14="" polarizability="0.000496" quadrupole="-3.42848248982875e-05 0 -1.89485963908314e-06 0 -0.000100240875192679 0 -1.89485963908314e-06 0 0.000134525700090967" thole="0.39" tholeType="-1"/>
				<Particle atomX="10" atomY="-1" atomZ="9" axisType="0" bond12="9" bond13="10" bond14="" bond15="" charge="0.25983" dampingFactor="0.28135001722695546" dipole="-0.00204209484794881 0 -0.00307875299957662" group11="9 10 11" group12="" group13="" group14="" polarizability="0.000496" quadrupole="-3.42848248982875e-05 0 -1.89485963908314e-06 0 -0.000100240875192679 0 -1.89485963908314e-06 0 0.000134525700090967" thole="0.39" tholeType="-1"/>
				<Particle atomX="14" atomY="-1" atomZ="13" axisType="1" bond12="13 14" bond13="" bond14="" bond15="" charge="-0.51966" dampingFactor="0.3069876537773821" dipole="0 0 0.00755612136145661" group11="12 13 14" group12="" group13="" group14="" polarizability="0.000837" quadrupole="0.000354030721138647 0 0 0 -0.000390257077095699 0 0 0 3.62263559570525e-05" thole="0.39" tholeType="-1"/>
				<Particle atomX="14" atomY="-1" atomZ="12" axisType="0" bond12="12" bond13="14" bond14="" bond15="" charge="0.25983" dampingFactor="0.28135001722695546" dipole="-0.00204209484794881 0 -0.00307875299957662" group11="12 13 14" group12="" group13="" group14="" polarizability="0.000496" quadrupole="-3.42848248982875e-05 0 -1.89485963908314e-06 0 -0.000100240875192679 0 -1.89485963908314e-06 0 0.000134525700090967" thole="0.39" tholeType="-1"/>
				<Particle atomX="13" atomY="-1" atomZ="12" axisType="0" bond12="12" bond13="13" bond14="" bond15="" charge="0.25983" dampingFactor="0.28135001722695546" dipole="-0.00204209484794881 0 -0.00307875299957662" group11="12 13 14" group12="" group13="" group14="" polarizability="0.000496" quadrupole="-3.42848248982875e-05 0 -1.89485963908314e-06 0 -0.000100240875192679 0 -1.89485963908314e-06 0 0.000134525700090967" thole="0.39" tholeType="-1"/>
				<Particle atomX="17" atomY="-1" atomZ="16" axisType="1" bond12="16 17" bond13="" bond14="" bond15="" charge="-0.51966" dampingFactor="0.3069876537773821" dipole="0 0 0.00755612136145661" group11="15 16 17" group12="" group13="" group14="" polarizability="0.000837" quadrupole="0.000354030721138647 0 0 0 -0.000390257077095699 0 0 0 3.62263559570525e-05" thole="0.39" tholeType="-1"/>
				<Particle atomX="17" atomY="-1" atomZ="15" axisType="0" bond12="15" bond13="17" bond14="" bond15="" charge="0.25983" dampingFactor="0.28135001722695546" dipole="-0.00204209484794881 0 -0.00307875299957662" group11="15 16 17" group12="" group13="" group14="" polarizability="0.000496" quadrupole="-3.42848248982875e-05 0 -1.89485963908314e-06 0 -0.000100240875192679 0 -1.89485963908314e-06 0 0.000134525700090967" thole="0.39" tholeType="-1"/>
				<Particle atomX="16" atomY="-1" atomZ="15" axisType="0" bond12="15" bond13="16" bond14="" bond15="" charge="0.25983" dampingFactor="0.28135001722695546" dipole="-0.00204209484794881 0 -0.00307875299957662" group11="15 16 17" group12="" group13="" group14="" polarizability="0.000496" quadrupole="-3.42848248982875e-05 0 -1.89485963908314e-06 0 -0.000100240875192679 0 -1.89485963908314e-06 0 0.000134525700090967" thole="0.39" tholeType="-1"/>
				<Particle atomX="-1" atomY="-1" atomZ="-1" axisType="5" bond12="" bond13="" bond14="" bond15="" charge="1" dampingFactor="0.22209061548523254" dipole="0 0 0" group11="18" group12="" group13="" group14="" polarizability="0.00012" quadrupole="0 0 0 0 0 0 0 0 0" thole="0.39" tholeType="-1"/>
				<Particle atomX="-1" atomY="-1" atomZ="-1" axisType="5" bond12="" bond13="" bond14="" bond15="" charge="-1" dampingFactor="0.3984220189658448" dipole="0 0 0" group11="19" group12="" group13="" group14="" polarizability="0.004" quadrupole="0 0 0 0 0 0 0 0 0" thole="0.39" tholeType="-1"/>
			</Particles>
			<End/>
		</Force>
		<Force forceGroup="0" name="HarmonicBondForce" type="HarmonicBondForce" usesPeriodic="0" version="2">
			<Bonds>
				<Bond d=".15537" k="-6359.68" p1="1" p2="2"/>
				<Bond d=".15537" k="-6359.68" p1="4" p2="5"/>
				<Bond d=".15537" k="-6359.68" p1="7" p2="8"/>
				<Bond d=".15537" k="-6359.68" p1="10" p2="11"/>
				<Bond d=".15537" k="-6359.68" p1="13" p2="14"/>
				<Bond d=".15537" k="-6359.68" p1="16" p2="17"/>
			</Bonds>
		</Force>
		<Force energy="k*(d^2 + -0.014*d^3 + 5.6e-05*d^4 + -7e-07*d^5 + 2.2e-08*d^6); d=57.2957795130823*theta-theta0" forceGroup="0" name="AmoebaAngleForce" type="CustomAngleForce" usesPeriodic="0" version="3">
			<PerAngleParameters>
				<Parameter name="theta0"/>
				<Parameter name="k"/>
			</PerAngleParameters>
			<GlobalParameters/>
			<EnergyParameterDerivatives/>
			<Angles>
				<Angle p1="1" p2="0" p3="2" param1="108.5" param2=".0620690891498539"/>
				<Angle p1="4" p2="3" p3="5" param1="108.5" param2=".0620690891498539"/>
				<Angle p1="7" p2="6" p3="8" param1="108.5" param2=".0620690891498539"/>
				<Angle p1="10" p2="9" p3="11" param1="108.5" param2=".0620690891498539"/>
				<Angle p1="13" p2="12" p3="14" param1="108.5" param2=".0620690891498539"/>
				<Angle p1="16" p2="15" p3="17" param1="108.5" param2=".0620690891498539"/>
			</Angles>
		</Force>
		<Force alchemicalMethod="0" cutoffDistance="0.9" epsilonCombiningRule="HHG" forceGroup="2" name="AmoebaVdwForce" nonbondedMethod="1" potentialFunction="0" sigmaCombiningRule="CUBIC-MEAN" softcoreAlpha="0.7" softcorePower="5" type="BufferedVdwForce" useDispersionCorrection="0" useParticleTypes="1" version="2">
			<Derivatives count="0"/>
			<Types count="4">
				<Type epsilon="0.46024" sigma="0.17025"/>
				<Type epsilon="0.056484" sigma="0.13275"/>
				<Type epsilon="1.17152" sigma="0.14775"/>
				<Type epsilon="1.42256" sigma="0.206"/>
			</Types>
			<TypePairs count="0"/>
			<Particles count="20">
				<Particle epsilon="0" exclusions="0 1 2" isAlchemical="0" parent="0" reductionFactor="1" scaleFactor="1" sigma="1" typeIndex="0"/>
				<Particle epsilon="0" exclusions="0 1 2" isAlchemical="0" parent="0" reductionFactor="0.91" scaleFactor="1" sigma="1" typeIndex="1"/>
				<Particle epsilon="0" exclusions="0 1 2" isAlchemical="0" parent="0" reductionFactor="0.91" scaleFactor="1" sigma="1" typeIndex="1"/>
				<Particle epsilon="0" exclusions="3 4 5" isAlchemical="0" parent="3" reductionFactor="1" scaleFactor="1" sigma="1" typeIndex="0"/>
				<Particle epsilon="0" exclusions="3 4 5" isAlchemical="0" parent="3" reductionFactor="0.91" scaleFactor="1" sigma="1" typeIndex="1"/>
				<Particle epsilon="0" exclusions="3 4 5" isAlchemical="0" parent="3" reductionFactor="0.91" scaleFactor="1" sigma="1" typeIndex="1"/>
				<Particle epsilon="0" exclusions="8 6 7" isAlchemical="0" parent="6" reductionFactor="1" scaleFactor="1" sigma="1" typeIndex="0"/>
				<Particle epsilon="0" exclusions="8 6 7" isAlchemical="0" parent="6" reductionFactor="0.91" scaleFactor="1" sigma="1" typeIndex="1"/>
				<Particle epsilon="0" exclusions="8 6 7" isAlchemical="0" parent="6" reductionFactor="0.91" scaleFactor="1" sigma="1" typeIndex="1"/>
				<Particle epsilon="0" exclusions="9 10 11" isAlchemical="0" parent="9" reductionFactor="1" scaleFactor="1" sigma="1" typeIndex="0"/>
				<Particle epsilon="0" exclusions="9 10 11" isAlchemical="0" parent="9" reductionFactor="0.91" scaleFactor="1" sigma="1" typeIndex="1"/>
				<Particle epsilon="0" exclusions="9 10 11" isAlchemical="0" parent="9" reductionFactor="0.91" scaleFactor="1" sigma="1" typeIndex="1"/>
				<Particle epsilon="0" exclusions="12 13 14" isAlchemical="0" parent="12" reductionFactor="1" scaleFactor="1" sigma="1" typeIndex="0"/>
				<Particle epsilon="0" exclusions="12 13 14" isAlchemical="0" parent="12" reductionFactor="0.91" scaleFactor="1" sigma="1" typeIndex="1"/>
				<Particle epsilon="0" exclusions="12 13 14" isAlchemical="0" parent="12" reductionFactor="0.91" scaleFactor="1" sigma="1" typeIndex="1"/>
				<Particle epsilon="0" exclusions="16 17 15" isAlchemical="0" parent="15" reductionFactor="1" scaleFactor="1" sigma="1" typeIndex="0"/>
				<Particle epsilon="0" exclusions="16 17 15" isAlchemical="0" parent="15" reductionFactor="0.91" scaleFactor="1" sigma="1" typeIndex="1"/>
				<Particle epsilon="0" exclusions="16 17 15" isAlchemical="0" parent="15" reductionFactor="0.91" scaleFactor="1" sigma="1" typeIndex="1"/>
				<Particle epsilon="0" exclusions="18" isAlchemical="0" parent="18" reductionFactor="1" scaleFactor="1" sigma="1" typeIndex="2"/>
				<Particle epsilon="0" exclusions="19" isAlchemical="0" parent="19" reductionFactor="1" scaleFactor="1" sigma="1" typeIndex="3"/>
			</Particles>
			<End/>
		</Force>
	</Forces>
</System>
