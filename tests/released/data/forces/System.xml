<?xml version="1.0" ?>
<System openmmVersion="8.6.1" type="System" version="1">
	<PeriodicBoxVectors>
		<A x="1.6" y="0" z="0"/>
		<B x=".5" y="1.7" z="0"/>
		<C x="-.6" y=".7" z="1.8"/>
	</PeriodicBoxVectors>
	<Particles>
		<Particle mass="12"/>
		<Particle mass="12"/>
		<Particle mass="12"/>
		<Particle mass="12"/>
		<Particle mass="12"/>
		<Particle mass="12"/>
		<Particle mass="12"/>
		<Particle mass="12"/>
		<Particle mass="12"/>
		<Particle mass="12"/>
		<Particle mass="12"/>
		<Particle mass="12"/>
		<Particle mass="12"/>
		<Particle mass="12"/>
		<Particle mass="12"/>
		<Particle mass="12"/>
		<Particle mass="12"/>
		<Particle mass="12"/>
		<Particle mass="23"/>
	</Particles>
	<Constraints/>
	<Forces>
		<Force cutoffDistance="0.7" directScales="0.25 0.65 0.85 1" ewaldAlpha="4" ewaldErrorTolerance="3e-04" extrapolationCoefficients="0.1 -0.2 1.1" fieldX="Ex" fieldY="Ey" fieldZ="Ez" forceGroup="1" maxIterations="77" mutualScales="0.35 0 0.75 1.2" name="multipoles &amp; &lt;more&gt;" nonbondedMethod="1" permanentScales="0.05 0.2 0.5 1" pmeGrid="12 12 14" polarIntraScales="0 0.15 0.4 0.6" polarScales="0.1 0.3 0.9 0.7" polarizationType="2" targetEpsilon="3e-07" type="PolarizableMultipoleForce" useDipolePredictor="0" version="2">
			<TholePairs count="5">
				<TholePair thole="0.9" type1="7" type2="300"/>
				<TholePair thole="0.05" type1="12" type2="12"/>
				<TholePair thole="0.15" type1="300" type2="7"/>
				<TholePair thole="0.55" type1="7" type2="12"/>
				<TholePair thole="0.2" type1="7" type2="99"/>
			</TholePairs>
			<GlobalParameters count="6">
				<Parameter default="0.7" name="a"/>
				<Parameter default="0.6" name="b"/>
				<Parameter default="0.8" name="ion"/>
				<Parameter default="60" name="Ex"/>
				<Parameter default="-110" name="Ey"/>
				<Parameter default="85" name="Ez"/>
			</GlobalParameters>
			<Derivatives count="6">
				<Derivative name="a"/>
				<Derivative name="b"/>
				<Derivative name="ion"/>
				<Derivative name="Ex"/>
				<Derivative name="Ey"/>
				<Derivative name="Ez"/>
			</Derivatives>
			<Scalings count="5">
				<Scaling multipoles="a" particles="0 1 2 3 4 5" polarizability="b"/>
				<Scaling multipoles="a" particles="4 5 6 7 8" polarizability=""/>
				<Scaling multipoles="b" particles="5 13" polarizability="a"/>
				<Scaling multipoles="" particles="14" polarizability="b"/>
				<Scaling multipoles="ion" particles="18" polarizability="ion"/>
			</Scalings>
			<Particles count="19">
				<Particle atomX="2" atomY="-1" atomZ="1" axisType="0" bond12="1" bond13="2" bond14="3" bond15="4" charge="-0.07677467048026267" dampingFactor="0.2775308464235998" dipole="-0.0009427493474799299 0.005945485942757658 -0.006935564521322425" group11="0 1 2 3" group12="4 5" group13="" group14="" polarizability="0.00045694882111890577" quadrupole="0.0001288475887402439 9.31213472905207e-05 -0.0002189214838170683 9.31213472905207e-05 -0.0002577684374828171 -5.5377290024682935e-05 -0.0002189214838170683 -5.5377290024682935e-05 0.00012892084874257324" thole="0.3643169744775806" tholeType="7"/>
				<Particle atomX="2" atomY="3" atomZ="0" axisType="0" bond12="0 2" bond13="3" bond14="4" bond15="5" charge="0.3304555579843551" dampingFactor="0.3086990710596069" dipole="-0.003223132468581777 0.0017751803758322168 -0.0001593895737778056" group11="0 1 2 3" group12="" group13="" group14="" polarizability="0.0008653901259248209" quadrupole="-0.00013916532342101316 -6.934416726304381e-05 0.00017705575803113227 -6.934416726304381e-05 -0.00014800498627638635 -3.181769598347645e-05 0.00017705575803113227 -3.181769598347645e-05 0.0002871703096973995" thole="0.42894250587527444" tholeType="300"/>
				<Particle atomX="3" atomY="-1" atomZ="1" axisType="1" bond12="1 3" bond13="0 4" bond14="5" bond15="" charge="0.19325535894658083" dampingFactor="0.29494834371524303" dipole="-0.004126520158819476 0.004042047965411461 -0.0015907198651554585" group11="0 1 2 3" group12="" group13="" group14="" polarizability="0.0006583786974506695" quadrupole="0.00025921327913847373 0.00010973608183208159 -0.00018264704487711957 0.00010973608183208159 -9.822782663460711e-05 0.00010785028225667 -0.00018264704487711957 0.00010785028225667 -0.00016098545250386662" thole="0.39347055371928563" tholeType="12"/>
				<Particle atomX="4" atomY="1" atomZ="2" axisType="2" bond12="2 4" bond13="1 5" bond14="0" bond15="" charge="0.28575649653281066" dampingFactor="0.3118335214017222" dipole="-0.01129748624554523 0.0031689675978499618 -0.005170263061428631" group11="0 1 2 3" group12="" group13="" group14="5 18" polarizability="0.0009194683706037546" quadrupole="0.00023318655920937095 2.1782659777956487e-05 -0.00036841224405556746 2.1782659777956487e-05 -0.00032781683253517576 -0.0001409213478530261 -0.00036841224405556746 -0.0001409213478530261 9.463027332580479e-05" thole="0.3435929842975483" tholeType="-1"/>
				<Particle atomX="5" atomY="2" atomZ="3" axisType="3" bond12="3 5" bond13="2" bond14="1" bond15="0" charge="-0.17636814305598117" dampingFactor="0.31954374008293795" dipole="8.980487567400951e-05 -0.00046644240489777326 0.002867814739288949" group11="4 5" group12="" group13="" group14="" polarizability="0.0010645887792022674" quadrupole="0.00015715729684818115 -7.533987887376479e-05 0.00011763666571654928 -7.533987887376479e-05 -0.00013552979789199435 -0.00019512267620752253 0.00011763666571654928 -0.00019512267620752253 -2.1627498956186753e-05" thole="0.3434265328466786" tholeType="7"/>
				<Particle atomX="-1" atomY="-1" atomZ="4" axisType="4" bond12="4" bond13="3" bond14="2" bond15="1" charge="-0.02635816085517287" dampingFactor="0.3340980420785466" dipole="-0.0021034070339866705 0.010104447164985708 0.001855199806209521" group11="4 5" group12="" group13="0 1 2" group14="" polarizability="0.0013907324342083817" quadrupole="0.0004926232134338532 8.654281623603446e-05 -9.192204979457011e-05 8.654281623603446e-05 9.037515674780716e-05 -3.375486338036992e-05 -9.192204979457011e-05 -3.375486338036992e-05 -0.0005829983701816605" thole="0.3043657907964089" tholeType="300"/>
				<Particle atomX="-1" atomY="-1" atomZ="-1" axisType="5" bond12="7" bond13="8" bond14="9" bond15="10" charge="-0.31290870206628385" dampingFactor="0.2851646410269679" dipole="-0.00363028893713853 -0.003577083630860715 -0.001096518978149894" group11="6" group12="10 11" group13="" group14="" polarizability="0.0005377421078425433" quadrupole="0.00019356670418902677 -0.00037471080738536527 -2.3657723854566084e-05 -0.00037471080738536527 -0.0005007532569593495 -0.00030351532895795243 -2.3657723854566084e-05 -0.00030351532895795243 0.00030718655277032266" thole="0.3812866965486542" tholeType="12"/>
				<Particle atomX="8" atomY="-1" atomZ="6" axisType="0" bond12="6 8" bond13="9" bond14="10" bond15="11" charge="-0.044149840038768554" dampingFactor="0.3056221385034072" dipole="-0.0002990639276713642 0.002843887971837706 0.008781200626580896" group11="7 8 9 10 11" group12="" group13="" group14="" polarizability="0.0008149085257214347" quadrupole="0.00026184015333492836 0.00010615479100926415 -0.0001525611251950931 0.00010615479100926415 0.00012960654922136508 0.00038592941200774213 -0.0001525611251950931 0.00038592941200774213 -0.00039144670255629346" thole="0.41689880336233315" tholeType="-1"/>
				<Particle atomX="9" atomY="6" atomZ="7" axisType="0" bond12="7 9" bond13="6 10" bond14="11" bond15="" charge="0.2511873583787262" dampingFactor="0.3323630993235718" dipole="-0.0039608653450273045 -0.0013294030286979122 -0.006899643738036687" group11="7 8 9 10 11" group12="" group13="" group14="" polarizability="0.001347959366932866" quadrupole="0.0001801480044655365 0.00019971791004869314 0.0003224171438940996 0.00019971791004869314 -0.00011754045173988209 -0.00018393222272874616 0.0003224171438940996 -0.00018393222272874616 -6.260755272565445e-05" thole="0.3045052849373853" tholeType="7"/>
				<Particle atomX="10" atomY="-1" atomZ="8" axisType="1" bond12="8 10" bond13="7 11" bond14="6" bond15="" charge="-0.15658912952402304" dampingFactor="0.3146097290394213" dipole="-0.005588817071863962 -0.0077487241163135346 -0.003494950634550521" group11="7 8 9 10 11" group12="" group13="" group14="6 18" polarizability="0.0009696899445477093" quadrupole="-0.0007487239719660829 0.000184667031923258 -0.0002671748306627324 0.000184667031923258 0.00048093216499577594 0.00030633670404143365 -0.0002671748306627324 0.00030633670404143365 0.00026779180697030695" thole="0.30088487543750614" tholeType="300"/>
				<Particle atomX="11" atomY="8" atomZ="9" axisType="2" bond12="9 11" bond13="8" bond14="7" bond15="6" charge="-0.14864610292884942" dampingFactor="0.28601743465938295" dipole="-0.008007116747580909 0.007353674746507765 -0.012026818965152453" group11="7 8 9 10 11" group12="" group13="" group14="" polarizability="0.0005474633396620979" quadrupole="-0.0002484898886241997 -1.5516148629981527e-05 0.00013646988411588872 -1.5516148629981527e-05 0.00016498690670086944 -0.0003529482276393964 0.00013646988411588872 -0.0003529482276393964 8.350298192333024e-05" thole="0.37701510684892126" tholeType="12"/>
				<Particle atomX="9" atomY="8" atomZ="10" axisType="3" bond12="10" bond13="9" bond14="8" bond15="7" charge="-0.022014208339858267" dampingFactor="0.3290465024275202" dipole="-0.004559144382473945 -0.0032047449826774622 0.003962933616259221" group11="7 8 9 10 11" group12="" group13="6" group14="" polarizability="0.0012692397743206884" quadrupole="0.00019395148733497797 0.00024433938178389063 0.00068233280924615 0.00024433938178389063 -0.00034950413694842417 0.00016285403842278534 0.00068233280924615 0.00016285403842278534 0.0001555526496134462" thole="0.3085943821626768" tholeType="-1"/>
				<Particle atomX="-1" atomY="-1" atomZ="13" axisType="4" bond12="13" bond13="14" bond14="15" bond15="16" charge="0.044793932547873325" dampingFactor="0.324156397345935" dipole="-0.0027536470620406883 0.0037245417927901704 -0.0019907682634572087" group11="12 13 14 15" group12="16 17" group13="" group14="" polarizability="0.001160185896862338" quadrupole="-0.00010576437550488248 -0.0003144423540402126 4.745025178962345e-05 -0.0003144423540402126 -2.7643972520593383e-05 0.00023198112712604445 4.745025178962345e-05 0.00023198112712604445 0.00013340834802547585" thole="0.3982588856965012" tholeType="7"/>
				<Particle atomX="-1" atomY="-1" atomZ="-1" axisType="5" bond12="12 14" bond13="15" bond14="16" bond15="17" charge="-0.15274962318147375" dampingFactor="0.31693603396012276" dipole="0.00379558504416536 -0.005421199046441244 0.006703612931127721" group11="12 13 14 15" group12="" group13="" group14="" polarizability="0.001013513910976691" quadrupole="0.00021804715567557673 -0.00021385361876482281 9.794776796155854e-05 -0.00021385361876482281 0.0002558856865785438 -0.0002249223055653827 9.794776796155854e-05 -0.0002249223055653827 -0.00047393284225412055" thole="0.4329585931573734" tholeType="300"/>
				<Particle atomX="15" atomY="-1" atomZ="13" axisType="0" bond12="13 15" bond13="12 16" bond14="17" bond15="" charge="0.1842699477745543" dampingFactor="0.2784320594220528" dipole="0.005295789891856559 0.0032387990013283668 -0.006687947524736213" group11="12 13 14 15" group12="" group13="" group14="" polarizability="0.00046592438214042384" quadrupole="-0.00029352613003143794 0.00026741283423011155 0.00024226270294711087 0.00026741283423011155 0.00025196922279702914 0.0003888234570301106 0.00024226270294711087 0.0003888234570301106 4.155690723440881e-05" thole="0.44477267126054376" tholeType="12"/>
				<Particle atomX="16" atomY="13" atomZ="14" axisType="0" bond12="14 16" bond13="13 17" bond14="12" bond15="" charge="-0.3801776539829138" dampingFactor="0.33404798869815566" dipole="0.0002622454174469033 -0.004736056147315603 -0.00030731209517534283" group11="12 13 14 15" group12="" group13="" group14="17 18" polarizability="0.0013894827748174284" quadrupole="0.0001177900999673745 0.0003328872584868002 2.935115053905835e-05 0.0003328872584868002 3.9662321094387516e-05 -7.975945237698664e-06 2.935115053905835e-05 -7.975945237698664e-06 -0.000157452421061762" thole="0.3130346763169519" tholeType="-1"/>
				<Particle atomX="17" atomY="-1" atomZ="15" axisType="1" bond12="15 17" bond13="14" bond14="13" bond15="12" charge="0.08479955733606381" dampingFactor="0.3300920713447958" dipole="0.00022823520911601446 -0.005077169974530794 -0.001863837382424287" group11="16 17" group12="" group13="" group14="" polarizability="0.0012936314265000908" quadrupole="0.0002219183181554766 3.798583109265843e-05 0.00015364819580104784 3.798583109265843e-05 -0.0003330539861836656 -0.0005009289712399182 0.00015364819580104784 -0.0005009289712399182 0.00011113566802818903" thole="0.4404579981540402" tholeType="7"/>
				<Particle atomX="15" atomY="14" atomZ="16" axisType="2" bond12="16" bond13="15" bond14="14" bond15="13" charge="0.3234318831559978" dampingFactor="0.281637050191541" dipole="-0.0003053926619366616 -2.4827007511397616e-05 -0.00041058702465949885" group11="16 17" group12="" group13="12 13 14" group14="" polarizability="0.0004990438659193515" quadrupole="-0.0004906401782365801 -0.00010427092541534034 6.249696592547615e-06 -0.00010427092541534034 0.0001407658871114905 2.164735402525172e-05 6.249696592547615e-06 2.164735402525172e-05 0.00034987429112508966" thole="0.4091196250880894" tholeType="300"/>
				<Particle atomX="-1" atomY="-1" atomZ="-1" axisType="5" bond12="" bond13="" bond14="" bond15="" charge="1" dampingFactor="0.30468307578901654" dipole="0 0 0" group11="" group12="" group13="" group14="" polarizability="8e-04" quadrupole="0 0 0 0 0 0 0 0 0" thole="0.39" tholeType="12"/>
			</Particles>
			<End/>
		</Force>
		<Force alchemicalMethod="1" cutoffDistance="0.6" epsilonCombiningRule="W-H" forceGroup="2" name="repulsion and dispersion" nonbondedMethod="1" potentialFunction="1" sigmaCombiningRule="GEOMETRIC" softcoreAlpha="0.45" softcorePower="3" type="BufferedVdwForce" useDispersionCorrection="0" useParticleTypes="0" version="2">
			<Derivatives count="1">
				<Derivative name="AmoebaVdwLambda"/>
			</Derivatives>
			<Types count="0"/>
			<TypePairs count="0"/>
			<Particles count="19">
				<Particle epsilon="0.2" exclusions="0 1 2 3 4 5" isAlchemical="0" parent="0" reductionFactor="0.9" scaleFactor="1" sigma="0.13" typeIndex="-1"/>
				<Particle epsilon="0.30000000000000004" exclusions="0 1 2 3 4 5" isAlchemical="0" parent="0" reductionFactor="0.9" scaleFactor="1" sigma="0.15" typeIndex="-1"/>
				<Particle epsilon="0.2" exclusions="0 1 2 3 4 5" isAlchemical="0" parent="2" reductionFactor="0.9" scaleFactor="1" sigma="0.17" typeIndex="-1"/>
				<Particle epsilon="0.30000000000000004" exclusions="0 1 2 3 4 5" isAlchemical="0" parent="2" reductionFactor="0.9" scaleFactor="1" sigma="0.13" typeIndex="-1"/>
				<Particle epsilon="0.2" exclusions="0 1 2 3 4 5" isAlchemical="0" parent="4" reductionFactor="0.9" scaleFactor="1" sigma="0.15" typeIndex="-1"/>
				<Particle epsilon="0.30000000000000004" exclusions="0 1 2 3 4 5" isAlchemical="0" parent="4" reductionFactor="0.9" scaleFactor="1" sigma="0.17" typeIndex="-1"/>
				<Particle epsilon="0.2" exclusions="6 7 8 9 10 11" isAlchemical="0" parent="6" reductionFactor="0.9" scaleFactor="1" sigma="0.13" typeIndex="-1"/>
				<Particle epsilon="0.30000000000000004" exclusions="6 7 8 9 10 11" isAlchemical="0" parent="6" reductionFactor="0.9" scaleFactor="1" sigma="0.15" typeIndex="-1"/>
				<Particle epsilon="0.2" exclusions="6 7 8 9 10 11" isAlchemical="0" parent="8" reductionFactor="0.9" scaleFactor="1" sigma="0.17" typeIndex="-1"/>
				<Particle epsilon="0.30000000000000004" exclusions="6 7 8 9 10 11" isAlchemical="0" parent="8" reductionFactor="0.9" scaleFactor="1" sigma="0.13" typeIndex="-1"/>
				<Particle epsilon="0.2" exclusions="6 7 8 9 10 11" isAlchemical="0" parent="10" reductionFactor="0.9" scaleFactor="1" sigma="0.15" typeIndex="-1"/>
				<Particle epsilon="0.30000000000000004" exclusions="6 7 8 9 10 11" isAlchemical="0" parent="10" reductionFactor="0.9" scaleFactor="1" sigma="0.17" typeIndex="-1"/>
				<Particle epsilon="0.2" exclusions="12 13 14 15 16 17" isAlchemical="0" parent="12" reductionFactor="0.9" scaleFactor="1" sigma="0.13" typeIndex="-1"/>
				<Particle epsilon="0.30000000000000004" exclusions="12 13 14 15 16 17" isAlchemical="0" parent="12" reductionFactor="0.9" scaleFactor="1" sigma="0.15" typeIndex="-1"/>
				<Particle epsilon="0.2" exclusions="12 13 14 15 16 17" isAlchemical="0" parent="14" reductionFactor="0.9" scaleFactor="1" sigma="0.17" typeIndex="-1"/>
				<Particle epsilon="0.30000000000000004" exclusions="12 13 14 15 16 17" isAlchemical="0" parent="14" reductionFactor="0.9" scaleFactor="1" sigma="0.13" typeIndex="-1"/>
				<Particle epsilon="0.2" exclusions="12 13 14 15 16 17" isAlchemical="0" parent="16" reductionFactor="0.9" scaleFactor="1" sigma="0.15" typeIndex="-1"/>
				<Particle epsilon="0.30000000000000004" exclusions="12 13 14 15 16 17" isAlchemical="0" parent="16" reductionFactor="0.9" scaleFactor="1" sigma="0.17" typeIndex="-1"/>
				<Particle epsilon="0.8" exclusions="" isAlchemical="1" parent="18" reductionFactor="0" scaleFactor="1" sigma="0.17" typeIndex="-1"/>
			</Particles>
			<End/>
		</Force>
	</Forces>
</System>
