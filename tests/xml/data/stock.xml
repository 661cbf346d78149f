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
		<Particle mass="22.99"/>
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
			</Bonds>
		</Force>
		<Force aEwald="4.5" cutoffDistance=".7" ewaldErrorTolerance=".0001" forceGroup="1" mutualInducedMaxIterations="60" mutualInducedTargetEpsilon="1e-06" name="AmoebaMultipoleForce" nonbondedMethod="1" polarizationType="0" type="AmoebaMultipoleForce" version="4">
			<MultipoleParticleGridDimension d0="24" d1="24" d2="24"/>
			<ExtrapolationCoefficients c0="-.154" c1=".017" c2=".658" c3=".474"/>
			<MultipoleParticles>
				<Particle axisType="1" charge="-.51966" damp=".3069876537773821" multipoleAtomX="2" multipoleAtomY="-1" multipoleAtomZ="1" polarity=".000837" thole=".39">
					<Dipole d0="0" d1="0" d2=".00755612136145661"/>
					<Quadrupole q0=".000354030721138647" q1="0" q2="0" q3="0" q4="-.000390257077095699" q5="0" q6="0" q7="0" q8="3.62263559570525e-05"/>
					<Covalent12>
						<Cv v="1"/>
						<Cv v="2"/>
					</Covalent12>
					<Covalent13/>
					<Covalent14/>
					<Covalent15/>
					<PolarizationCovalent11>
						<Cv v="0"/>
						<Cv v="1"/>
						<Cv v="2"/>
					</PolarizationCovalent11>
					<PolarizationCovalent12/>
					<PolarizationCovalent13/>
					<PolarizationCovalent14/>
				</Particle>
				<Particle axisType="0" charge=".25983" damp=".28135001722695546" multipoleAtomX="2" multipoleAtomY="-1" multipoleAtomZ="0" polarity=".000496" thole=".39">
					<Dipole d0="-.00204209484794881" d1="0" d2="-.00307875299957662"/>
					<Quadrupole q0="-3.42848248982875e-05" q1="0" q2="-1.89485963908314e-06" q3="0" q4="-.000100240875192679" q5="0" q6="-1.89485963908314e-06" q7="0" q8=".000134525700090967"/>
					<Covalent12>
						<Cv v="0"/>
					</Covalent12>
					<Covalent13>
						<Cv v="2"/>
					</Covalent13>
					<Covalent14/>
					<Covalent15/>
					<PolarizationCovalent11>
						<Cv v="0"/>
						<Cv v="1"/>
						<Cv v="2"/>
					</PolarizationCovalent11>
					<PolarizationCovalent12/>
					<PolarizationCovalent13/>
					<PolarizationCovalent14/>
				</Particle>
				<Particle axisType="0" charge=".25983" damp=".28135001722695546" multipoleAtomX="1" multipoleAtomY="-1" multipoleAtomZ="0" polarity=".000496" thole=".39">
					<Dipole d0="-.00204209484794881" d1="0" d2="-.00307875299957662"/>
					<Quadrupole q0="-3.42848248982875e-05" q1="0" q2="-1.89485963908314e-06" q3="0" q4="-.000100240875192679" q5="0" q6="-1.89485963908314e-06" q7="0" q8=".000134525700090967"/>
					<Covalent12>
						<Cv v="0"/>
					</Covalent12>
					<Covalent13>
						<Cv v="1"/>
					</Covalent13>
					<Covalent14/>
					<Covalent15/>
					<PolarizationCovalent11>
						<Cv v="0"/>
						<Cv v="1"/>
						<Cv v="2"/>
					</PolarizationCovalent11>
					<PolarizationCovalent12/>
					<PolarizationCovalent13/>
					<PolarizationCovalent14/>
				</Particle>
				<Particle axisType="1" charge="-.51966" damp=".3069876537773821" multipoleAtomX="5" multipoleAtomY="-1" multipoleAtomZ="4" polarity=".000837" thole=".39">
					<Dipole d0="0" d1="0" d2=".00755612136145661"/>
					<Quadrupole q0=".000354030721138647" q1="0" q2="0" q3="0" q4="-.000390257077095699" q5="0" q6="0" q7="0" q8="3.62263559570525e-05"/>
					<Covalent12>
						<Cv v="4"/>
						<Cv v="5"/>
					</Covalent12>
					<Covalent13/>
					<Covalent14/>
					<Covalent15/>
					<PolarizationCovalent11>
						<Cv v="3"/>
						<Cv v="4"/>
						<Cv v="5"/>
					</PolarizationCovalent11>
					<PolarizationCovalent12/>
					<PolarizationCovalent13/>
					<PolarizationCovalent14/>
				</Particle>
				<Particle axisType="0" charge=".25983" damp=".28135001722695546" multipoleAtomX="5" multipoleAtomY="-1" multipoleAtomZ="3" polarity=".000496" thole=".39">
					<Dipole d0="-.00204209484794881" d1="0" d2="-.00307875299957662"/>
					<Quadrupole q0="-3.42848248982875e-05" q1="0" q2="-1.89485963908314e-06" q3="0" q4="-.000100240875192679" q5="0" q6="-1.89485963908314e-06" q7="0" q8=".000134525700090967"/>
					<Covalent12>
						<Cv v="3"/>
					</Covalent12>
					<Covalent13>
						<Cv v="5"/>
					</Covalent13>
					<Covalent14/>
					<Covalent15/>
					<PolarizationCovalent11>
						<Cv v="3"/>
						<Cv v="4"/>
						<Cv v="5"/>
					</PolarizationCovalent11>
					<PolarizationCovalent12/>
					<PolarizationCovalent13/>
					<PolarizationCovalent14/>
				</Particle>
				<Particle axisType="0" charge=".25983" damp=".28135001722695546" multipoleAtomX="4" multipoleAtomY="-1" multipoleAtomZ="3" polarity=".000496" thole=".39">
					<Dipole d0="-.00204209484794881" d1="0" d2="-.00307875299957662"/>
					<Quadrupole q0="-3.42848248982875e-05" q1="0" q2="-1.89485963908314e-06" q3="0" q4="-.000100240875192679" q5="0" q6="-1.89485963908314e-06" q7="0" q8=".000134525700090967"/>
					<Covalent12>
						<Cv v="3"/>
					</Covalent12>
					<Covalent13>
						<Cv v="4"/>
					</Covalent13>
					<Covalent14/>
					<Covalent15/>
					<PolarizationCovalent11>
						<Cv v="3"/>
						<Cv v="4"/>
						<Cv v="5"/>
					</PolarizationCovalent11>
					<PolarizationCovalent12/>
					<PolarizationCovalent13/>
					<PolarizationCovalent14/>
				</Particle>
				<Particle axisType="1" charge="-.51966" damp=".3069876537773821" multipoleAtomX="8" multipoleAtomY="-1" multipoleAtomZ="7" polarity=".000837" thole=".39">
					<Dipole d0="0" d1="0" d2=".00755612136145661"/>
					<Quadrupole q0=".000354030721138647" q1="0" q2="0" q3="0" q4="-.000390257077095699" q5="0" q6="0" q7="0" q8="3.62263559570525e-05"/>
					<Covalent12>
						<Cv v="8"/>
						<Cv v="7"/>
					</Covalent12>
					<Covalent13/>
					<Covalent14/>
					<Covalent15/>
					<PolarizationCovalent11>
						<Cv v="6"/>
						<Cv v="7"/>
						<Cv v="8"/>
					</PolarizationCovalent11>
					<PolarizationCovalent12/>
					<PolarizationCovalent13/>
					<PolarizationCovalent14/>
				</Particle>
				<Particle axisType="0" charge=".25983" damp=".28135001722695546" multipoleAtomX="8" multipoleAtomY="-1" multipoleAtomZ="6" polarity=".000496" thole=".39">
					<Dipole d0="-.00204209484794881" d1="0" d2="-.00307875299957662"/>
					<Quadrupole q0="-3.42848248982875e-05" q1="0" q2="-1.89485963908314e-06" q3="0" q4="-.000100240875192679" q5="0" q6="-1.89485963908314e-06" q7="0" q8=".000134525700090967"/>
					<Covalent12>
						<Cv v="6"/>
					</Covalent12>
					<Covalent13>
						<Cv v="8"/>
					</Covalent13>
					<Covalent14/>
					<Covalent15/>
					<PolarizationCovalent11>
						<Cv v="6"/>
						<Cv v="7"/>
						<Cv v="8"/>
					</PolarizationCovalent11>
					<PolarizationCovalent12/>
					<PolarizationCovalent13/>
					<PolarizationCovalent14/>
				</Particle>
				<Particle axisType="0" charge=".25983" damp=".28135001722695546" multipoleAtomX="7" multipoleAtomY="-1" multipoleAtomZ="6" polarity=".000496" thole=".39">
					<Dipole d0="-.00204209484794881" d1="0" d2="-.00307875299957662"/>
					<Quadrupole q0="-3.42848248982875e-05" q1="0" q2="-1.89485963908314e-06" q3="0" q4="-.000100240875192679" q5="0" q6="-1.89485963908314e-06" q7="0" q8=".000134525700090967"/>
					<Covalent12>
						<Cv v="6"/>
					</Covalent12>
					<Covalent13>
						<Cv v="7"/>
					</Covalent13>
					<Covalent14/>
					<Covalent15/>
					<PolarizationCovalent11>
						<Cv v="6"/>
						<Cv v="7"/>
						<Cv v="8"/>
					</PolarizationCovalent11>
					<PolarizationCovalent12/>
					<PolarizationCovalent13/>
					<PolarizationCovalent14/>
				</Particle>
				<Particle axisType="5" charge="1" damp=".22209061548523254" multipoleAtomX="-1" multipoleAtomY="-1" multipoleAtomZ="-1" polarity=".00012" thole=".39">
					<Dipole d0="0" d1="0" d2="0"/>
					<Quadrupole q0="0" q1="0" q2="0" q3="0" q4="0" q5="0" q6="0" q7="0" q8="0"/>
					<Covalent12/>
					<Covalent13/>
					<Covalent14/>
					<Covalent15/>
					<PolarizationCovalent11>
						<Cv v="9"/>
					</PolarizationCovalent11>
					<PolarizationCovalent12/>
					<PolarizationCovalent13/>
					<PolarizationCovalent14/>
				</Particle>
			</MultipoleParticles>
		</Force>
		<Force forceGroup="0" name="HarmonicBondForce" type="HarmonicBondForce" usesPeriodic="0" version="2">
			<Bonds>
				<Bond d=".15537" k="-6359.68" p1="1" p2="2"/>
				<Bond d=".15537" k="-6359.68" p1="4" p2="5"/>
				<Bond d=".15537" k="-6359.68" p1="7" p2="8"/>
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
			</Angles>
		</Force>
		<Force EpsilonCombiningRule="HHG" SigmaCombiningRule="CUBIC-MEAN" VdwCutoff=".9" alchemicalMethod="0" alpha=".7" forceGroup="2" method="1" n="5" name="AmoebaVdwForce" potentialFunction="0" type="AmoebaVdwForce" useTypes="1" version="5">
			<VdwParticles>
				<Particle isAlchemical="0" ivIndex="0" reductionFactor="1" scaleFactor="1" type="0">
					<ParticleExclusions>
						<excl index="0"/>
						<excl index="1"/>
						<excl index="2"/>
					</ParticleExclusions>
				</Particle>
				<Particle isAlchemical="0" ivIndex="0" reductionFactor=".91" scaleFactor="1" type="1">
					<ParticleExclusions>
						<excl index="0"/>
						<excl index="1"/>
						<excl index="2"/>
					</ParticleExclusions>
				</Particle>
				<Particle isAlchemical="0" ivIndex="0" reductionFactor=".91" scaleFactor="1" type="1">
					<ParticleExclusions>
						<excl index="0"/>
						<excl index="1"/>
						<excl index="2"/>
					</ParticleExclusions>
				</Particle>
				<Particle isAlchemical="0" ivIndex="3" reductionFactor="1" scaleFactor="1" type="0">
					<ParticleExclusions>
						<excl index="3"/>
						<excl index="4"/>
						<excl index="5"/>
					</ParticleExclusions>
				</Particle>
				<Particle isAlchemical="0" ivIndex="3" reductionFactor=".91" scaleFactor="1" type="1">
					<ParticleExclusions>
						<excl index="3"/>
						<excl index="4"/>
						<excl index="5"/>
					</ParticleExclusions>
				</Particle>
				<Particle isAlchemical="0" ivIndex="3" reductionFactor=".91" scaleFactor="1" type="1">
					<ParticleExclusions>
						<excl index="3"/>
						<excl index="4"/>
						<excl index="5"/>
					</ParticleExclusions>
				</Particle>
				<Particle isAlchemical="0" ivIndex="6" reductionFactor="1" scaleFactor="1" type="0">
					<ParticleExclusions>
						<excl index="8"/>
						<excl index="6"/>
						<excl index="7"/>
					</ParticleExclusions>
				</Particle>
				<Particle isAlchemical="0" ivIndex="6" reductionFactor=".91" scaleFactor="1" type="1">
					<ParticleExclusions>
						<excl index="8"/>
						<excl index="6"/>
						<excl index="7"/>
					</ParticleExclusions>
				</Particle>
				<Particle isAlchemical="0" ivIndex="6" reductionFactor=".91" scaleFactor="1" type="1">
					<ParticleExclusions>
						<excl index="8"/>
						<excl index="6"/>
						<excl index="7"/>
					</ParticleExclusions>
				</Particle>
				<Particle isAlchemical="0" ivIndex="9" reductionFactor="1" scaleFactor="1" type="2">
					<ParticleExclusions>
						<excl index="9"/>
					</ParticleExclusions>
				</Particle>
			</VdwParticles>
			<ParticleTypes>
				<Type epsilon=".46024" sigma=".17025"/>
				<Type epsilon=".056484" sigma=".13275"/>
				<Type epsilon="1.17152" sigma=".14775"/>
			</ParticleTypes>
			<TypePairs/>
		</Force>
	</Forces>
</System>
