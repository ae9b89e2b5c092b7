Class {
	#name : 'SignTest',
	#superclass : 'ParametrizedTestCase',
	#instVars : [
		'number'
	],
	#category : 'Idioms-Tests',
	#package : 'Idioms-Tests'
}

{ #category : 'tests' }
SignTest class >> testParameters [
	^ ParametrizedTestMatrix new forSelector: #number addOptions: #(-1 1); yourself
]

{ #category : 'helpers' }
SignTest >> number: aNumber [
	number := aNumber
]

{ #category : 'tests' }
SignTest >> testEachCaseTakesABranch [
	number > 0
		ifTrue: [ self assert: number sign equals: 1 ]
		ifFalse: [ self assert: number sign equals: -1 ]
]

{ #category : 'tests' }
SignTest >> testNoCaseTakesTheBranch [
	number = 0 ifTrue: [
		self assert: number sign equals: 0 ] "expect: context-dependent branch-not-taken warning"
]
