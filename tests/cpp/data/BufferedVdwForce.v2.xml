<?xml version="1.0" ?>
<Force alchemicalMethod="2" cutoffDistance="0.8" epsilonCombiningRule="W-H" forceGroup="7" name="dispersion" nonbondedMethod="1" potentialFunction="1" sigmaCombiningRule="GEOMETRIC" softcoreAlpha="0.45" softcorePower="3" type="BufferedVdwForce" useDispersionCorrection="0" useParticleTypes="1" version="2">
	<Derivatives count="1">
		<Derivative name="AmoebaVdwLambda"/>
	</Derivatives>
	<Types count="2">
		<Type epsilon="0.46" sigma="0.17"/>
		<Type epsilon="0.056" sigma="0.13"/>
	</Types>
	<TypePairs count="1">
		<TypePair epsilon="0.2" sigma="0.31" type1="1" type2="0"/>
	</TypePairs>
	<Particles count="2">
		<Particle epsilon="0" exclusions="" isAlchemical="0" parent="0" reductionFactor="0" scaleFactor="1" sigma="1" typeIndex="0"/>
		<Particle epsilon="0" exclusions="0 1" isAlchemical="1" parent="0" reductionFactor="0.91" scaleFactor="0.5" sigma="1" typeIndex="1"/>
	</Particles>
	<End/>
</Force>
