<?xml version="1.0" ?>
<State openmmVersion="8.6.1" stepCount="0" time="0" type="State" version="1">
	<PeriodicBoxVectors>
		<A x="2" y="0" z="0"/>
		<B x="0" y="2" z="0"/>
		<C x="0" y="0" z="2"/>
	</PeriodicBoxVectors>
	<Positions>
		<Position x=".9388" y=".7" z=".7239"/>
		<Position x=".9916" y=".7511" z=".7853"/>
		<Position x="1.0027" y=".6489" z=".6741"/>
		<Position x=".603" y=".9182" z=".6758"/>
		<Position x=".5284" y=".9548" z=".7233"/>
		<Position x=".6303" y=".9882" z=".6164"/>
		<Position x=".5856" y=".5627" z=".8602"/>
		<Position x=".5051" y=".5125" z=".8474"/>
		<Position x=".6102" y=".5459" z=".9511"/>
		<Position x=".7" y=".7" z=".7"/>
	</Positions>
</State>
