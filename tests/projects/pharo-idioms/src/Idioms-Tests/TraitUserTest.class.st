Class {
	#name : 'TraitUserTest',
	#superclass : 'TestCase',
	#traits : 'TContainer @ {#testAll->#checkAll. #testOldItems->#testItems}',
	#classTraits : 'TContainer classTrait',
	#category : 'Idioms-Tests',
	#package : 'Idioms-Tests'
}

{ #category : 'helpers' }
TraitUserTest >> items [
	^ #()
]

{ #category : 'tests' }
TraitUserTest >> testItems [
	self assertEmpty: self items
]
